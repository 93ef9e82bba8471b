//! A round that scores with nearly the same payoffs share, and the work on it.

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock, Weak};

use serde::{Deserialize, Serialize};

use super::kinds::{Kind, Kinds};
use super::stakes::Stakes;
use crate::eval::public::{Policy, evaluate_stored};
use crate::eval::stages::chances;
use crate::game::public::Rules;
use crate::game::stages::{PlannedRound, RoundRules, Stages};
use crate::solve::engine::foreign;
use crate::solve::executor::{Contents, Handle};
use crate::solve::grow::{Learner, Payoffs, Round, Setting, Source, outcome_chances};
use crate::strategy::PublicStrategy;
use crate::{Budget, Result};

/// Stakes that are closer than this differ by rounding alone.
pub const SAME_STAKES: f64 = 1e-9;

#[derive(Clone, Serialize, Deserialize)]
pub struct Shared {
    /// Until it has started, and while it is away, it holds strategies but no trees.
    pub round: Arc<Round>,
    #[serde(skip)]
    pub away: Option<Arc<Away>>,
    has_started: bool,
    /// The index of the score whose payoffs it follows. No other score of it has a lower level.
    pub owner: usize,
    pub stakes: Stakes,
    /// The probability of each outcome.
    pub chances: Vec<f64>,
    /// About the nanoseconds that its epochs have taken.
    pub work: f64,
    /// How much its scaled NashConv counts in that of the match.
    pub weight: f64,
    /// The kind whose graph its trees refer to.
    #[serde(skip)]
    attached: Weak<Kind>,
}

/// The trees of a round that a worker keeps.
pub struct Away {
    pub handle: AssertUnwindSafe<Handle>,
    /// That of the job which made them.
    pub answer: Contents,
    pub load: Load,
}

/// What the schedule needs to know of a round's trees. [`Learner`] explains the figures.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Load {
    pub work: usize,
    pub bytes: [usize; 2],
    pub epoch_length: u64,
    pub was_limited: bool,
}

impl Load {
    pub fn of(learner: &Learner) -> Self {
        Self {
            work: learner.work(),
            bytes: learner.bytes(),
            epoch_length: learner.epoch_length(),
            was_limited: learner.policy.was_limited,
        }
    }
}

/// What a round needs while it runs.
pub struct Table<'a> {
    stages: &'a dyn Stages,
    number: u64,
    pub kind: Arc<Kind>,
    pub payoffs: Payoffs,
    stakes: Stakes,
    paying: OnceLock<RoundRules>,
}

impl Source for Table<'_> {
    fn rules(&self) -> &dyn Rules {
        &*self.kind.rules
    }

    fn paying(&self) -> &dyn Rules {
        let sum = self.payoffs.is_zero_sum.then_some(0.0);
        &**self.paying.get_or_init(|| self.stages.round(self.number, &self.stakes.0, sum))
    }
}

impl Table<'_> {
    pub fn setting(&self) -> Setting<'_> {
        self.kind.known.setting(&self.payoffs, Some(self))
    }

    /// Runs `round`. If that ends an epoch, gives the probability of each outcome.
    pub fn run(
        &self,
        round: &mut Round,
        iterations: u64,
        has_room: bool,
        budget: &Budget,
    ) -> Result<Option<Vec<f64>>> {
        let (setting, outcomes) = (self.setting(), self.stakes.0[0].len());
        if !round.run(setting, iterations, room(has_room), budget)? {
            return Ok(None);
        } else if let Some(found) = outcome_chances(setting, &round.strategies, outcomes) {
            return Ok(Some(found));
        }
        // The epoch is over, so this must not be cut short.
        let (policies, unlimited) =
            (policies(&round.strategies), Budget::new().memory(budget.memory));
        let found = chances(self.stages, self.number, outcomes, &policies, &unlimited)?;
        Ok(Some(found.iter().map(|chance| chance.value.clamp(0.0, 1.0)).collect()))
    }
}

/// The share by which a round may grow. The match as a whole keeps to the memory.
pub fn room(has_room: bool) -> f64 {
    if has_room { f64::INFINITY } else { -1.0 }
}

fn policies(strategies: &[Arc<PublicStrategy>]) -> Vec<Policy<'_>> {
    strategies.iter().map(|own| Policy::Stored(own)).collect()
}

impl Shared {
    /// `strategies` are those of a warm start, or none.
    pub fn new(owner: usize, stakes: Stakes, strategies: Vec<Arc<PublicStrategy>>) -> Self {
        let (seats, outcomes) = (stakes.0.len(), stakes.0[0].len());
        Self {
            round: Arc::new(Round::waiting(strategies, seats)),
            away: None,
            has_started: false,
            owner,
            stakes,
            chances: vec![1.0 / outcomes as f64; outcomes],
            work: 0.0,
            weight: 0.0,
            attached: Weak::new(),
        }
    }

    /// Checks a round from a file. Its trees are checked when it next runs.
    pub fn fits(&self, planned: &PlannedRound, kinds: &Kinds) -> bool {
        let is_bare = !self.has_started && self.round.strategies.is_empty();
        (0.0..1e30).contains(&self.work)
            && self.stakes.fits(planned)
            && self.takes(&self.chances)
            && (is_bare || self.round.has_strategies_of(&*kinds.get(planned).rules))
    }

    /// Whether these can be the probabilities of its outcomes.
    pub fn takes(&self, chances: &[f64]) -> bool {
        chances.len() == self.stakes.0[0].len()
            && chances.iter().all(|chance| (0.0..=1.0).contains(chance))
    }

    /// Makes it ready to run.
    pub fn prepare<'a>(
        &mut self,
        planned: &PlannedRound,
        kinds: &Kinds<'a>,
        seed: u64,
        budget: &Budget,
    ) -> Result<Table<'a>> {
        budget.check()?;
        let (stages, kind, stakes) = (kinds.stages, kinds.get(planned), self.stakes.clone());
        let payoffs = Payoffs::of_stakes(stakes.0.clone(), kinds.is_zero_sum);
        let table =
            Table { stages, number: planned.kind, kind, payoffs, stakes, paying: OnceLock::new() };
        if !self.has_started {
            let mut round = Round::new(table.rules(), seed);
            if !self.round.strategies.is_empty() {
                round.strategies.clone_from(&self.round.strategies);
                let found = evaluate_stored(table.paying(), &round.strategies, budget)?;
                round.start_from(table.setting(), table.payoffs.best_responses(&found));
            }
            (self.round, self.has_started) = (Arc::new(round), true);
        } else if self.attached.as_ptr() != Arc::as_ptr(&table.kind)
            && !Arc::make_mut(&mut self.round).learner.attach(table.setting())
        {
            return Err(foreign());
        }
        self.attached = Arc::downgrade(&table.kind);
        Ok(table)
    }

    pub fn load(&self) -> Load {
        self.away.as_ref().map_or_else(|| Load::of(&self.round.learner), |away| away.load)
    }

    /// The memory between two epochs.
    pub fn resting_bytes(&self) -> usize {
        self.away.as_ref().map_or_else(|| self.round.learner.bytes(), |away| away.load.bytes)[0]
    }

    pub fn add_work(&mut self, iterations: u64) {
        // A round that has no tree yet costs something too.
        self.work += (self.load().work.max(1000) as u64 * iterations) as f64;
    }

    /// Takes the round that a job has made of it.
    pub fn replace(&mut self, round: Round, away: Option<Away>) {
        (self.round, self.away, self.attached) = (Arc::new(round), away.map(Arc::new), Weak::new());
    }

    /// Lets go of trees that are away. It will then go on by a warm start from its strategies.
    pub fn leave_worker(&mut self) {
        if self.away.take().is_some() {
            self.has_started = false;
        }
    }

    /// A copy for another score.
    pub fn copy_for(&self, owner: usize, weight: f64) -> Self {
        Self { owner, weight, ..self.clone() }
    }

    /// Takes new payoffs. A best response can have gained as much as they have changed.
    pub fn restake(&mut self, stakes: &Stakes) {
        if self.stakes.distance(stakes) > SAME_STAKES {
            let round = Arc::make_mut(&mut self.round);
            let changes = self.stakes.changes(stakes);
            round.best_responses.iter_mut().zip(changes).for_each(|(best, change)| *best += change);
            self.stakes = stakes.clone();
        }
    }
}
