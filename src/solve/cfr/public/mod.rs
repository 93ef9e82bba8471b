//! CFR on the public tree, with a vector of hands at each node.
//!
//! Only a part of the tree is stored, and it grows by the actions that best responses gain from.
//! This is the sequence-form double oracle of Bošanský, Kiekintveld, Lisý and Pěchouček (JAIR,
//! 2014), with CFR in place of the linear programme.
//!
//! Outside the stored part, a strategy takes the game's default action. So it is a strategy of the
//! whole game, and `eval::public` gives its exact NashConv.

mod best;
mod growth;
mod opening;
mod restricted;
mod run;
pub(crate) mod simd;
#[cfg(test)]
mod tests;
mod tree;

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub(crate) use run::PublicState;

use crate::eval::public::{self as eval, Cost, Policy};
use crate::game::public::Rules;
use crate::solve::engine::{Engine, Outcome};
use crate::strategy::{Part, PublicStrategy};
use crate::{Bounds, Bytes, Evaluation, Game, Profile, Result};

pub(crate) struct PublicEngine<'g> {
    rules: &'g dyn Rules,
    pub state: PublicState,
    memory: Bytes,
    /// How long the last call that ended an epoch took.
    check_time: Duration,
    /// How long one takes once the players use all their hands, which at first they may not.
    least_check_time: OnceCell<Duration>,
}

impl<'g> PublicEngine<'g> {
    pub fn new(rules: &'g dyn Rules, state: PublicState, memory: Bytes) -> Self {
        Self { rules, state, memory, check_time: Duration::ZERO, least_check_time: OnceCell::new() }
    }

    /// [`Engine::advance`], for callers that have no game type.
    pub fn run(&mut self, most: u64) -> Result<Option<f64>> {
        if !self.state.iterate(self.rules, most) {
            return Ok(None);
        }
        let started = Instant::now();
        let nash_conv = self.state.end_epoch(self.rules, self.memory);
        self.check_time = started.elapsed();
        Ok(Some(nash_conv))
    }

    /// The best strategies so far, and what `eval` makes of them.
    pub fn evaluated(&self) -> Result<(Vec<Arc<PublicStrategy>>, Evaluation)> {
        let strategies = self.state.best_strategies(self.rules);
        let policies: Vec<Policy> =
            strategies.iter().map(|strategy| Policy::Stored(strategy)).collect();
        let evaluation = eval::evaluate(self.rules, &policies)?;
        Ok((strategies, evaluation))
    }

    pub fn state(&self) -> PublicState {
        self.state.clone()
    }

    pub fn into_state(self) -> PublicState {
        self.state
    }
}

impl<G: Game> Engine<G> for PublicEngine<'_> {
    fn iterations(&self) -> u64 {
        self.state.iterations()
    }

    fn advance(&mut self, most: u64) -> Result<Option<f64>> {
        self.run(most)
    }

    fn bounds(&self) -> Option<Bounds> {
        self.state.bounds(self.rules)
    }

    fn time_to_finish(&self) -> Duration {
        if self.state.iterations() == 0 {
            return Duration::ZERO;
        }
        let least = *self.least_check_time.get_or_init(|| {
            let response =
                |player| Cost::estimate(self.rules, |mover| mover == player, 1e30).work();
            let work: f64 = (0..self.rules.players()).map(response).sum();
            Duration::from_nanos((2.0 * work) as u64 / rayon::current_num_threads() as u64)
        });
        // An epoch may end in the next call, and the outcome best-response passes and evaluates
        // once more.
        self.check_time.max(least) * (12 + self.state.repeats() as u32) / 5
    }

    fn outcome(&self) -> Result<Outcome<G>> {
        let (strategies, evaluation) = self.evaluated()?;
        let profile = Profile { parts: strategies.into_iter().map(Part::Public).collect() };
        let mut outcome = Outcome::new(profile, evaluation, self.state.rule().algorithm());
        outcome.public_edges = Some(self.state.edges() as u64);
        outcome.memory_limited = self.state.is_memory_limited();
        Ok(outcome)
    }
}
