//! The game as two teams play it. With all deals it needs no deals at all: a team's prisoners are
//! one pool, open to whichever member has the move. `docs/search.md` has the arguments.

#[cfg(test)]
mod fit;
mod key;
mod moves;
mod network;
mod order;
mod pile;
mod race;

pub(super) use moves::Teams;

use crate::game::Contest;
use moves::Step;

impl Contest for Teams {
    #[inline]
    fn coalition_acts(&self) -> bool {
        self.chooser() == 1
    }

    #[inline]
    fn settled(&self) -> Option<bool> {
        match self.step {
            Step::Won => Some(true),
            Step::Move => self.by_counting(),
            Step::Kill(_) | Step::Leave | Step::Rescue(_) => None,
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
        (self.rate(network::Network::fitted(self.deals)) * order::SCALE) as i32
    }
}
