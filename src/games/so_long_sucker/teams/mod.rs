//! The game with all deals as two teams play it, which needs no deals at all: a team's prisoners
//! are one pool, open to whichever member has the move. `docs/search.md` has the arguments.

#[cfg(test)]
mod fit;
mod key;
mod moves;
mod order;
mod pile;
mod race;

pub(super) use moves::Teams;

use crate::game::Contest;
use moves::Step;

impl Contest for Teams {
    #[inline]
    fn coalition_acts(&self) -> bool {
        (self.side(self.mover()) == 1) != (self.step == Step::Leave)
    }

    #[inline]
    fn settled(&self) -> Option<bool> {
        match self.step {
            Step::Won => Some(true),
            Step::Move => self.by_counting(),
            Step::Kill(_) | Step::Leave => None,
        }
    }

    #[inline]
    fn moves(&self, out: &mut Vec<Self>) {
        self.choices(out);
    }

    #[inline]
    fn key(&self) -> [u64; 2] {
        self.spell()
    }

    #[inline]
    fn promise(&self) -> i32 {
        self.rate(order::WEIGHTS) / order::NOISE
    }
}
