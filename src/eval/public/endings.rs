//! The endings of the public tree that a profile leads to, for figures other than payoffs.

use smallvec::SmallVec;

use super::{Policy, Walker, first_reach, with_policies};
use crate::game::public::{PublicForm, PublicGame, Step};
use crate::strategy::Spot;
use crate::{Budget, Profile, Result, Turn};

/// Lines of play that are less likely than this are not followed.
const NEGLIGIBLE: f64 = 1e-11;
/// In units of one hand at one node: a few seconds.
const MAX_WORK: usize = 300_000_000;
const NODE_WORK: usize = 30;
/// Asking a strategy about a hand costs this many times as much as reading it.
const LOOKUP_WORK: usize = 100;

/// An ending, with how each player comes to it.
pub(crate) struct Ending<'a, Public> {
    pub public: &'a Public,
    pub probability: f64,
    /// For each player, weights in proportion to the probability of each hand.
    pub hands: &'a [&'a [f64]],
}

/// Visits all but the least likely endings. Returns false if it gave up because they are too many.
pub(crate) fn visit_endings<G: PublicGame>(
    game: &G,
    profile: &Profile<G>,
    budget: &Budget,
    visit: impl FnMut(Ending<G::Public>),
) -> Result<bool> {
    with_policies(game, &PublicForm::new(game), profile, |policies| {
        let mut walker = Walker::new(game, policies, 0, false).within(budget);
        for (player, &policy) in policies.iter().enumerate() {
            walker.at.set_reach(player, first_reach(game, policy, player)?.into_iter());
        }
        let spots = walker.root_spots();
        let mut tour = Tour { game, policies, walker, visit, work: 0 };
        tour.enter(&game.public_start(), &spots, 1.0);
        tour.walker.fault.map_or(Ok(tour.work <= MAX_WORK), Err)
    })
}

struct Tour<'g, G, Visit> {
    game: &'g G,
    policies: &'g [Policy<'g>],
    walker: Walker<'g>,
    visit: Visit,
    work: usize,
}

impl<G: PublicGame, Visit: FnMut(Ending<G::Public>)> Tour<'_, G, Visit> {
    fn enter(&mut self, public: &G::Public, spots: &[Spot], probability: f64) {
        self.work += NODE_WORK;
        match self.game.public_turn(public) {
            _ if self.work > MAX_WORK || !self.walker.goes_on(1000) => {}
            Turn::Over => {
                let hands: SmallVec<[&[f64]; 10]> =
                    (0..self.policies.len()).map(|player| self.walker.at.reach(player)).collect();
                (self.visit)(Ending { public, probability, hands: &hands });
            }
            Turn::Chance => {
                for action in 0..self.walker.at.cursor.actions() {
                    let chance = self.walker.at.cursor.chance(action);
                    self.follow(public, spots, action, probability * chance);
                }
            }
            Turn::Player(mover) => self.enter_turn(mover, public, spots, probability),
        }
    }

    fn enter_turn(&mut self, mover: usize, public: &G::Public, spots: &[Spot], probability: f64) {
        let hands = self.walker.at.reach(mover).len();
        let is_asked = matches!(self.policies[mover], Policy::Lookup(_));
        self.work += hands * if is_asked { LOOKUP_WORK } else { 1 };
        let total: f64 = self.walker.at.reach(mover).iter().sum();
        let mix = self.walker.mix(spots, mover, hands);
        let (actions, mixes) = self.walker.spelled_out(mix, hands);
        for (&action, mix) in actions.iter().zip(mixes.chunks_exact(hands)) {
            let redeal = self.walker.at.cursor.redeal(action);
            if let Some(before) = self.walker.at.narrow(mover, mix, redeal) {
                let share = self.walker.at.reach(mover).iter().sum::<f64>() / total;
                self.follow(public, spots, action, probability * share);
                self.walker.at.restore(mover, before);
            }
        }
        self.walker.at.recycle(mixes);
    }

    fn follow(&mut self, public: &G::Public, spots: &[Spot], action: Step, probability: f64) {
        if probability >= NEGLIGIBLE {
            self.walker.at.cursor.push(action);
            let next = self.game.public_next(public, action.into());
            self.enter(&next, &self.walker.spots_after(spots, action), probability);
            self.walker.at.cursor.pop();
        }
    }
}
