//! Strategies of a game in stages: one on the public tree for each score and seat.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::PublicStrategy;
use crate::game::public::{Hands, Rules};
use crate::game::stages::{Plan, Stages};
use crate::{Budget, Error, Result};

/// It holds all seats, since equal rounds share their strategies whoever sits where.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct StagedStrategy {
    /// For each different round, one strategy for each seat.
    rounds: Vec<Vec<Arc<PublicStrategy>>>,
    round_of_score: BTreeMap<u64, usize>,
}

impl StagedStrategy {
    /// Stores a round's strategies, and returns their number.
    pub fn add_round(&mut self, seats: Vec<Arc<PublicStrategy>>) -> usize {
        self.rounds.push(seats);
        self.rounds.len() - 1
    }

    /// Plays the stored `round` at `score`.
    pub fn assign(&mut self, score: u64, round: usize) {
        self.round_of_score.insert(score, round);
    }

    /// The strategies that take the default actions throughout a round.
    pub fn defaults(rules: &dyn Rules) -> Vec<Arc<PublicStrategy>> {
        let of_seat = |seat| {
            let mut strategy = PublicStrategy::default();
            if let Hands::Chosen(hands) = rules.hands(seat) {
                strategy.choice = vec![1.0; hands];
            }
            Arc::new(strategy)
        };
        (0..rules.players()).map(of_seat).collect()
    }

    /// The number of actions that the seats have stored, in all different rounds.
    pub fn own_actions(&self) -> usize {
        self.rounds.iter().flatten().map(|seat| seat.own_actions()).sum()
    }

    pub fn get(&self, score: u64, seat: usize) -> Option<&Arc<PublicStrategy>> {
        self.rounds.get(*self.round_of_score.get(&score)?)?.get(seat)
    }

    /// Checks that this covers every score of the game, as one from a file need not.
    pub fn validate(&self, stages: &dyn Stages, plan: &Plan) -> Result<()> {
        self.validate_within(stages, plan, &Budget::new())
    }

    pub fn validate_within(&self, stages: &dyn Stages, plan: &Plan, budget: &Budget) -> Result<()> {
        let mut seen = FxHashSet::default();
        for (index, round) in plan.forwards() {
            let score = plan.scores[index];
            if seen.insert((round.kind, self.round_of_score.get(&score))) {
                budget.check()?;
                let rules = round.unpaid(stages);
                for seat in 0..round.seats.len() {
                    let strategy = self.get(score, seat).ok_or_else(|| missing(stages, score))?;
                    strategy.validate(&*rules, seat)?;
                }
            }
        }
        Ok(())
    }
}

pub(super) fn missing(stages: &dyn Stages, score: u64) -> Error {
    Error::strategy(format!("it has no play for the score {}", stages.score_label(score)))
}
