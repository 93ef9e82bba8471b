//! The inputs of the move order: a position as the set of facts that hold in it.

use super::super::position::COLOURS;
use super::super::rules::Deals;
use super::moves::{Step, Teams, size};

/// The estimate of a position that is won at once. More makes the search change lines sooner.
pub(super) const SCALE: f32 = 600.0;
/// The sizes that the mover's team and the other can have.
pub(super) const LINE_UPS: usize = 6;

// Where each kind of input begins, and how many values its counts have.
const STEP: usize = 0;
const RECENCY: usize = STEP + 6;
const SEATING: usize = RECENCY + 8;
const OWN: usize = SEATING + 8;
const MOST_OWN: usize = 8;
const SINGLES: usize = OWN + COLOURS * MOST_OWN;
const MOST: usize = 4;
const PRISONERS: usize = SINGLES + COLOURS * MOST;
const BURIED: usize = PRISONERS + COLOURS * COLOURS * MOST;
const MOST_BURIED: usize = 3;
const PILES: usize = BURIED + COLOURS * COLOURS * MOST_BURIED;
const PILE_SHAPES: usize = 4 * 3 * 3 * 2;
/// Each input has a number of one byte.
pub(super) const INPUTS: usize = 256;

/// The inputs that are on. One that is listed twice counts twice.
#[derive(Clone, Copy)]
pub(super) struct Features {
    pub line_up: u8,
    count: u8,
    /// Three are on the move, and no chip adds more than one.
    inputs: [u8; 34],
}

impl Features {
    #[inline(always)]
    pub fn inputs(&self) -> &[u8] {
        &self.inputs[..usize::from(self.count)]
    }

    #[inline]
    fn add(&mut self, input: usize) {
        self.inputs[usize::from(self.count)] = input as u8;
        self.count += 1;
    }

    /// A count past `most` is told in parts.
    #[inline]
    fn add_count(&mut self, first: usize, count: u8, most: usize) {
        let mut count = usize::from(count);
        while count > most {
            self.add(first + most - 1);
            count -= most;
        }
        // Without a branch, which could not be foreseen.
        self.inputs[usize::from(self.count)] = (first + count - 1) as u8;
        self.count += u8::from(count > 0);
    }
}

impl Teams {
    #[inline]
    pub(super) fn features(&self) -> Features {
        const { assert!(PILES + PILE_SHAPES <= INPUTS) };
        let (roles, side) = (self.roles(), self.side(self.mover()));
        let (ours, theirs) = (size(self.team(side)), size(self.team(1 - side)));
        let line_up = ([0, 0, 3, 5][ours % 4] + theirs.max(1) - 1) as u8;
        let mut features = Features { line_up, count: 0, inputs: [0; 34] };
        features.add(match self.step {
            Step::Move | Step::Won => STEP,
            Step::Kill(_) => STEP + 1,
            Step::Leave => STEP + 2,
            Step::Rescue(asked) => STEP + 2 + roles.role[usize::from(asked) % COLOURS],
        });
        features.add(RECENCY + self.recency(&roles));
        if self.deals == Deals::Rescue {
            features.add(SEATING + self.seating(&roles));
        }
        let pools = match self.deals {
            Deals::All => [side, 1 - side, 2, 3],
            _ => roles.colour,
        };
        for (role, colour) in roles.colour.into_iter().enumerate() {
            features.add_count(OWN + MOST_OWN * role, self.own[colour % COLOURS], MOST_OWN);
            features.add_count(SINGLES + MOST * role, self.singles[colour % COLOURS], MOST);
            let pool = self.pools[pools[role] % COLOURS];
            if pool != [0; COLOURS] {
                for (chip, colour) in roles.colour.into_iter().enumerate() {
                    let first = PRISONERS + MOST * (COLOURS * role + chip);
                    features.add_count(first, pool[colour % COLOURS], MOST);
                }
            }
        }
        for pile in self.long_piles() {
            // Each colour from the top down is numbered among those that are not above it.
            let [top, second, third, fourth] = [0, 1, 2, 3].map(|at| roles.role[pile.colour(at)]);
            let colours = size(pile.colours());
            let lower = [0, 1 + usize::from(third > fourth)][usize::from(colours > 2)];
            let order = (3 * top + second - usize::from(second > top)) * 3 + lower;
            features.add(PILES + 2 * order + usize::from(colours > 3));
            if pile.len() as usize > colours {
                for (role, colour) in roles.colour.into_iter().enumerate() {
                    let first = BURIED + MOST_BURIED * (COLOURS * top + role);
                    features.add_count(first, pile.count(colour).saturating_sub(1), MOST_BURIED);
                }
            }
        }
        features
    }
}
