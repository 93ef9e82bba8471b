//! A run whose loop belongs to the caller.

use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::choose::RawEngine;
use super::engine::{Iterate, Iterates, Quality, TracePoint};
use super::origin::Past;
use super::{Algorithm, Solution, Solver};
use crate::{Budget, Error, Game, Profile, Result};

/// A run that is stepped by hand. The game is compiled once, by [`Solver::start`].
///
/// ```
/// use parlour::{Algorithm, Solver, games::Kuhn};
///
/// let game = Kuhn::new(2)?;
/// let mut run = Solver::new(&game).algorithm(Algorithm::Cfr).start()?;
/// run.advance(10)?;
/// assert!((run.measure()?.average - 0.1373975876).abs() < 1e-9);
/// # Ok::<(), parlour::Error>(())
/// ```
pub struct Run<'a, G: Game> {
    engine: RawEngine<'a, G>,
    pool: Option<ThreadPool>,
    budget: Budget,
    target: f64,
    past: Past<G>,
    spent: Duration,
}

fn within<T: Send>(pool: Option<&ThreadPool>, work: impl FnOnce() -> T + Send) -> T {
    match pool {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

impl<'a, G: Game> Solver<'a, G> {
    /// Sets up a [`Run`] of an update rule on the whole tree, of the tuned solver, or of sampling. The
    /// caller decides when it ends, so the iterations are no limit, and the time only for this call.
    pub fn start(self) -> Result<Run<'a, G>> {
        self.validate()?;
        let (Self { game, mut options, additions, origin, .. }, started) = (self, Instant::now());
        if matches!(options.algorithm, Algorithm::Exact | Algorithm::Search | Algorithm::Logit) {
            return Err(Error::option("algorithm", format!("{} has no steps", options.algorithm)));
        }
        options.sample_target(game);
        options.budget = options.limits.budget(started);
        let pool = options.limits.pool()?;
        let (engine, past) =
            within(pool.as_ref(), || origin.raw_engine(game, &options, &additions))?;
        let target = engine.flat_form().map_or(options.target(), |flat| options.target_for(flat.0));
        let budget = Budget::new().memory(options.limits.memory).stop_handle(options.limits.stop);
        let spent =
            Duration::try_from_secs_f64(past.seconds).unwrap_or_default() + started.elapsed();
        Ok(Run { engine, pool, budget, target, past, spent })
    }
}

impl<G: Game> Run<'_, G> {
    /// Runs one iteration.
    pub fn step(&mut self) -> Result<()> {
        self.advance(1)
    }

    /// Runs this many iterations. The solver's stop handle ends them early, with [`Error::Stopped`].
    pub fn advance(&mut self, iterations: u64) -> Result<()> {
        let (Self { engine, pool, budget, spent, .. }, started) = (self, Instant::now());
        let steps =
            || (0..iterations).try_for_each(|_| budget.check().and_then(|()| engine.step(budget)));
        let result = within(pool.as_ref(), steps);
        *spent += started.elapsed();
        result
    }

    /// The iterations so far.
    pub fn iterations(&self) -> u64 {
        self.past.iterations + self.engine.iterations()
    }

    fn iterates(&self) -> &dyn Iterates<G> {
        self.engine.iterates().expect("a raw engine shows its iterates")
    }

    /// The average strategy.
    pub fn average(&self) -> Result<Profile<G>> {
        self.iterates().profile(Iterate::Average)
    }

    /// The last iterate: what the next iteration starts from.
    pub fn last(&self) -> Result<Profile<G>> {
        self.iterates().profile(Iterate::Last)
    }

    /// The rule's cumulative regret for each action, where `player` sees `view`. `None` if the game
    /// has no such information set, if sampling has not met it, or on a tree that grows.
    pub fn regrets(&self, player: usize, view: &G::View) -> Option<&[f64]> {
        self.iterates().regrets(player, view)
    }

    /// The exact NashConv of the average and of the last iterate.
    pub fn measure(&self) -> Result<TracePoint> {
        self.iterates().measure(self.iterations(), self.spent.as_secs_f64(), &self.budget)
    }

    /// The rule's answer, or a warm start that is still better, as a solution, which can be saved and resumed.
    pub fn solution(&self) -> Result<Solution<G>> {
        let outcome =
            self.past.best(self.engine.outcome(&Budget::new().memory(self.budget.memory))?);
        if let Quality::Unknown = outcome.quality {
            return Err(Error::unsupported("no exact best response was affordable"));
        }
        let seconds = self.spent.as_secs_f64();
        let mut solution =
            Solution::new(outcome, self.target, self.iterations(), seconds, Vec::new());
        self.past.sign(&mut solution.summary);
        Ok(Solution {
            checkpoint: self.engine.can_resume().then(|| self.engine.checkpoint()),
            ..solution
        })
    }
}

impl<G: Game> std::fmt::Debug for Run<'_, G> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Run").field("iterations", &self.iterations()).finish_non_exhaustive()
    }
}
