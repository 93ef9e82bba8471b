//! What the game tells the search: which moves need trying, and which look best.

use super::position::{COLOURS, Phase, Position};
use super::rules::{Action, Deals};
use crate::game::PlayerSet;

// The weights of the move order, fitted to make proofs of the openings small.
const ALIVE: i32 = 25;
const OWN_CHIP: i32 = 32;
const ANY_OWN_CHIP: i32 = 10;
const ALLYS_CHIP: i32 = 21;
const OTHER_CHIP: i32 = 6;
const MOVING_WITH_NO_CHIP: i32 = -5;
/// Counts for either side: moves that start a pile give little away.
const PILE: i32 = 10;
const TOPPING_A_PILE: i32 = -5;
/// For each chip under a side's colour: if the mover can capture it now, if the side holds the
/// colour, and if not.
const CHIP_TO_CAPTURE: [i32; 3] = [32, 11, 2];

impl Position {
    /// Visits the positions the acting player can bring about, with a placing and its pass taken
    /// as one move.
    #[inline]
    pub(super) fn for_each_successor(
        &self,
        deals: Deals,
        side: Option<PlayerSet>,
        mut visit: impl FnMut(Self),
    ) {
        if self.phase == Phase::Place {
            return self.for_each_placing(|colour, _, pile| {
                let mut placed = *self;
                placed.place(colour, pile, deals);
                match placed.phase {
                    Phase::Pass(players) => {
                        players
                            .iter()
                            .for_each(|to| visit(placed.after(Action::Pass { to }, deals)));
                    }
                    _ => visit(placed),
                }
            });
        }
        let side = side.filter(|_| deals == Deals::All && matches!(self.phase, Phase::Deal(_)));
        self.for_each_action(deals, |action| {
            if side.is_none_or(|side| !self.is_needless_deal(action, side)) {
                visit(self.after(action, deals));
            }
        });
    }

    /// With all deals, a prisoner never harms its holder, who has a go in which to kill it before
    /// it can matter. So between two sides nobody need hand an opponent a prisoner, and nobody
    /// need kill one but a mover who wants to go out and leave the game to an ally.
    #[inline]
    fn is_needless_deal(&self, action: Action, side: PlayerSet) -> bool {
        let actor = self.actor();
        match action {
            Action::Kill { .. } => {
                let has_ally = side & self.living != PlayerSet::only(actor);
                !(actor == self.mover() && self.hands[actor][actor] == 0 && has_ally)
            }
            Action::Give { colour, to } => !side.contains(to) && colour != to,
            _ => false,
        }
    }

    /// A guess at the lead of `side` over the other living players.
    #[inline]
    pub(super) fn promise(&self, deals: Deals, side: PlayerSet) -> i32 {
        let Phase::Pass(players) = self.phase else {
            return self.lead(side);
        };
        let leads = players.iter().map(|to| self.after(Action::Pass { to }, deals).lead(side));
        if side.contains(self.mover()) { leads.max() } else { leads.min() }.unwrap_or(0)
    }

    #[inline]
    fn lead(&self, side: PlayerSet) -> i32 {
        let mover = self.mover();
        let sign = |player: usize| if side.contains(player) { 1 } else { -1 };
        let (mut lead, mut playable) = (0, PlayerSet::EMPTY);
        for player in self.living.iter() {
            let allies =
                if side.contains(player) { self.living & side } else { self.living - side };
            let hand = self.hands[player % COLOURS].map(i32::from);
            let (own, all) = (hand[player % COLOURS], hand.iter().sum::<i32>());
            let allied: i32 = (0..COLOURS).map(|c| hand[c] * i32::from(allies.contains(c))).sum();
            let chips = OWN_CHIP * own + ALLYS_CHIP * (allied - own) + OTHER_CHIP * (all - allied);
            lead += sign(player) * (ALIVE + chips + ANY_OWN_CHIP * i32::from(own > 0));
            playable = playable | (self.colours_held(player % COLOURS) & allies);
        }
        for pile in self.piles.iter() {
            let top = pile.chip(pile.len - 1);
            lead += PILE;
            if self.living.contains(top) {
                let now = self.hands[mover][top] > 0 && sign(top) == sign(mover);
                let delay = if now { 0 } else { 2 - usize::from(playable.contains(top)) };
                lead +=
                    sign(top) * (TOPPING_A_PILE + CHIP_TO_CAPTURE[delay] * (pile.len as i32 - 1));
            }
        }
        let doomed_chip = OTHER_CHIP * i32::from(matches!(self.phase, Phase::Kill(_)));
        lead + sign(mover)
            * (MOVING_WITH_NO_CHIP * i32::from(self.is_empty_handed(mover)) - doomed_chip)
    }
}
