//! The options of a solve, and the loop that runs a method until one of them says stop.

use std::time::{Duration, Instant};

use super::options::Options;
use super::{Algorithm, Progress, Solution, Spread, choose, exact};
use crate::{Bytes, Error, Game, Result, StopHandle, TreeKind};

/// The time limit when nothing else says when to stop.
const DEFAULT_TIME: Duration = Duration::from_secs(60);

/// What the solver calls back, so that a long run can be saved on the way.
pub(crate) trait Saver<G: Game>: Send {
    /// Fails if saving cannot work. It is called before any solving.
    fn probe(&self) -> Result<()>;

    /// Whether to save now, in a run that has this much time `left`.
    fn is_due(&self, left: Duration) -> bool;

    fn save(&mut self, game: &G, so_far: &dyn Fn() -> Result<Solution<G>>) -> Result<()>;
}

type Hook<'a> = Box<dyn FnMut(&Progress) + Send + 'a>;

/// Finds an equilibrium, and proves how close it is.
///
/// It stops at the first of the target, the time and the iterations, with the best result so far.
/// With none of the three set, it stops at a NashConv of 0.001 or after 60 seconds.
///
/// ```
/// use parlour::{Solver, games::Kuhn};
///
/// let game = Kuhn::new(2)?;
/// let solution = Solver::new(&game).target(1e-6).solve()?;
/// assert!(solution.bounds()?.contains(-1.0 / 18.0));
/// # Ok::<(), parlour::Error>(())
/// ```
#[must_use]
pub struct Solver<'a, G: Game> {
    game: &'a G,
    options: Options,
    on_progress: Option<Hook<'a>>,
    earlier: Option<Solution<G>>,
    saver: Option<Box<dyn Saver<G> + 'a>>,
}

impl<'a, G: Game> Solver<'a, G> {
    /// A solver with the default options.
    pub fn new(game: &'a G) -> Self {
        Self { game, options: Options::default(), on_progress: None, earlier: None, saver: None }
    }

    /// Stops once the NashConv, in payoff units, is at most this. The default is 0.001.
    pub fn target(mut self, nash_conv: f64) -> Self {
        self.options.target = Some(nash_conv);
        self
    }

    /// Stops after this long.
    pub fn time(mut self, time: Duration) -> Self {
        self.options.limits.time = Some(time);
        self
    }

    /// Stops after this many iterations; after this many further ones when resuming.
    pub fn iterations(mut self, iterations: u64) -> Self {
        self.options.iterations = Some(iterations);
        self
    }

    /// The method. The default is [`Algorithm::Auto`].
    pub fn algorithm(mut self, algorithm: Algorithm) -> Self {
        self.options.algorithm = algorithm;
        self
    }

    /// The form of the game that CFR works on. The default is [`TreeKind::Auto`].
    pub fn tree(mut self, tree: TreeKind) -> Self {
        self.options.tree = tree;
        self
    }

    /// The number of threads; by default those of the current rayon pool. It never changes the
    /// result of a given number of iterations.
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.limits.threads = Some(threads);
        self
    }

    /// The seed of the first strategy and of any sampling. Seed 0, the default, starts from even
    /// play; others start at random, and may end at other equilibria.
    pub fn seed(mut self, seed: u64) -> Self {
        self.options.seed = seed;
        self
    }

    /// The most memory to use. The default is [`Bytes::DEFAULT_LIMIT`].
    pub fn memory(mut self, memory: impl Into<Bytes>) -> Self {
        self.options.limits.memory = memory.into();
        self
    }

    /// Stops when `handle` is triggered.
    pub fn stop_handle(mut self, handle: StopHandle) -> Self {
        self.options.limits.stop = handle;
        self
    }

    /// Calls `hook` after each check of the NashConv.
    pub fn on_progress(mut self, hook: impl FnMut(&Progress) + Send + 'a) -> Self {
        self.on_progress = Some(Box::new(hook));
        self
    }

    /// Goes on from `earlier`, with its method and seed, exactly as if it had never stopped.
    pub fn resume(mut self, earlier: Solution<G>) -> Self {
        self.earlier = Some(earlier);
        self
    }

    pub(crate) fn saver(mut self, saver: impl Saver<G> + 'a) -> Self {
        self.saver = Some(Box::new(saver));
        self
    }

    /// Runs the solver.
    pub fn solve(mut self) -> Result<Solution<G>> {
        let started = Instant::now();
        let options = &mut self.options;
        if !(options.target().is_finite() && options.target() >= 0.0) {
            let reason =
                format!("{} is not a NashConv of 0 or more, in payoff units", options.target());
            return Err(Error::option("target", reason));
        }
        if options.target.is_none() && options.iterations.is_none() {
            options.limits.time.get_or_insert(DEFAULT_TIME);
        }
        self.saver.iter().try_for_each(|saver| saver.probe())?;
        if let Some(Solution { summary, .. }) = &self.earlier
            && ![Algorithm::Auto, summary.algorithm].contains(&options.algorithm)
        {
            let reason = format!("the run to resume uses {}", summary.algorithm);
            return Err(Error::option("algorithm", reason));
        }
        if matches!(options.algorithm, Algorithm::Exact | Algorithm::Search)
            && self.earlier.is_none()
        {
            return options.limits.install(|| exact::solve(self.game, options, started));
        }
        options.limits.clone().install(|| self.iterate(started))
    }

    /// Runs the solver once for each of `seeds`, since a game of three or more players can have
    /// equilibria of different values. The target and the limits apply to each run. A triggered
    /// stop handle ends the present run and skips the rest.
    ///
    /// ```
    /// use parlour::{Solver, games::Kuhn};
    ///
    /// let game = Kuhn::new(3)?;
    /// let spread = Solver::new(&game).solve_seeds(0..4)?;
    /// assert!(spread.ranges().iter().all(|[low, high]| low <= high));
    /// # Ok::<(), parlour::Error>(())
    /// ```
    pub fn solve_seeds(mut self, seeds: impl IntoIterator<Item = u64>) -> Result<Spread<G>> {
        if self.earlier.is_some() {
            return Err(Error::option("seeds", "a resumed run keeps the one seed that it has"));
        }
        let mut spread: Option<Spread<G>> = None;
        for seed in seeds {
            let hook = self.on_progress.as_mut().map(|hook| Box::new(hook) as Hook);
            let solver = Solver {
                game: self.game,
                options: Options { seed, ..self.options.clone() },
                on_progress: hook,
                earlier: None,
                // Only the first run saves itself, so that no worse one replaces its file.
                saver: self.saver.take().map(|saver| saver as Box<dyn Saver<G>>),
            };
            let solution = solver.solve()?;
            match &mut spread {
                Some(spread) => spread.add(seed, solution),
                None => spread = Some(Spread::new(seed, solution)),
            }
            if self.options.limits.stop.is_stopped() {
                break;
            }
        }
        spread.ok_or_else(|| Error::option("seeds", "at least one is needed"))
    }

    fn iterate(mut self, started: Instant) -> Result<Solution<G>> {
        let options = &mut self.options;
        let earlier_seconds = self.earlier.as_ref().map_or(0.0, |earlier| earlier.summary.seconds);
        // Only a regular check ends a run, so that a pause does not change where it ends.
        let mut converged = self.earlier.as_ref().is_some_and(|earlier| {
            earlier.ends_with_check && earlier.nash_conv().is_ok_and(|x| x <= options.target())
        });
        let (mut engine, mut history) = match self.earlier {
            None => (choose::start(self.game, options)?, Vec::new()),
            Some(Solution { checkpoint: Some(checkpoint), history, profile, .. }) => {
                drop(profile);
                (choose::resume(self.game, options, checkpoint)?, history)
            }
            Some(_) => return Err(Error::unsupported("this solution holds no run to resume")),
        };
        if !engine.has_checks() && options.iterations.is_none() {
            options.limits.time.get_or_insert(DEFAULT_TIME);
        }
        let seconds = || earlier_seconds + started.elapsed().as_secs_f64();
        let last = engine.iterations().saturating_add(options.iterations.unwrap_or(u64::MAX));

        while !converged && engine.iterations() < last {
            let finish = started.elapsed() + engine.time_to_finish();
            if options.limits.stop.is_stopped()
                || options.limits.time.is_some_and(|time| finish >= time)
            {
                break;
            }
            let left = options.limits.time.map_or(Duration::MAX, |time| time - finish);
            if let Some(saver) = self.saver.as_mut().filter(|saver| saver.is_due(left)) {
                saver.save(self.game, &|| {
                    let (outcome, target) = (engine.interim_outcome()?, options.target());
                    let so_far = Solution::new(
                        outcome,
                        target,
                        engine.iterations(),
                        seconds(),
                        history.clone(),
                    );
                    Ok(Solution { checkpoint: Some(engine.checkpoint()), ..so_far })
                })?;
            }
            if let Some(nash_conv) = engine.advance(last - engine.iterations())? {
                let (iterations, bounds) = (engine.iterations(), engine.bounds());
                let progress = Progress { iterations, seconds: seconds(), nash_conv, bounds };
                if let Some(hook) = &mut self.on_progress {
                    hook(&progress);
                }
                history.push(progress);
                converged = nash_conv <= options.target();
            }
        }
        let outcome = engine.outcome()?;
        let mut solution =
            Solution::new(outcome, options.target(), engine.iterations(), seconds(), history);
        solution.checkpoint = Some(engine.into_checkpoint());
        Ok(solution)
    }
}
