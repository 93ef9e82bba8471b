//! The builder that holds the options of a solve.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::cfr::whole::Additions;
use super::driver::{self, DEFAULT_TIME, Driver, Hook, Saver, in_place_of};
use super::executor::Executor;
use super::locks::{GivenLock, require_no_conflict};
use super::options::Options;
use super::origin::Origin;
use super::rules::{UpdateRule, Updates};
use super::{Algorithm, Progress, Solution, Spread, Summary, exact, small};
use crate::{Bytes, Error, Game, Profile, Result, StopHandle, TreeKind};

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
    pub(super) game: &'a G,
    pub(super) options: Options,
    pub(super) additions: Additions<'a, G>,
    on_progress: Option<Hook<'a>>,
    pub(super) origin: Origin<G>,
    saver: Option<Box<dyn Saver<G> + 'a>>,
}

impl<'a, G: Game> Solver<'a, G> {
    /// A solver with the default options.
    pub fn new(game: &'a G) -> Self {
        let (options, additions) = Default::default();
        Self { game, options, additions, on_progress: None, origin: Origin::Nothing, saver: None }
    }

    /// Stops once the NashConv, in payoff units, is at most this. The default is 0.001, or a
    /// thousandth of the payoffs' typical difference if that is below 1.
    pub fn target(mut self, nash_conv: f64) -> Self {
        self.options.target = Some(nash_conv);
        self
    }

    /// Ends after about this long, with the final check. If not even the first check fits, the
    /// NashConv is unknown, or the error is [`Error::Stopped`].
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

    /// Runs an update rule of your own, on the whole flat or public tree.
    pub fn rule(mut self, rule: impl UpdateRule + Clone + 'a) -> Self {
        self.additions.set_rule(rule);
        self.algorithm(Algorithm::Custom)
    }

    /// The exponent of the discount on positive regrets in DCFR, DCFR+ and PDCFR+, or the
    /// temperature of magnetic mirror descent.
    pub fn alpha(mut self, alpha: f64) -> Self {
        self.options.parameters.alpha = Some(alpha);
        self
    }

    /// The exponent of the discount on negative regrets in DCFR.
    pub fn beta(mut self, beta: f64) -> Self {
        self.options.parameters.beta = Some(beta);
        self
    }

    /// Makes iteration t weigh t to this power in the average, under any named or own update rule.
    pub fn gamma(mut self, gamma: f64) -> Self {
        self.options.parameters.gamma = Some(gamma);
        self
    }

    /// The step size of magnetic mirror descent.
    pub fn eta(mut self, eta: f64) -> Self {
        self.options.parameters.eta = Some(eta);
        self
    }

    /// The order in which the players update, under any named or own update rule.
    pub fn updates(mut self, updates: Updates) -> Self {
        self.options.parameters.updates = Some(updates);
        self
    }

    /// Runs to the last of these iterations, whatever the target, and puts the raw figures at each
    /// of them in [`Summary::trace`](crate::Summary::trace).
    pub fn trace(mut self, iterations: impl IntoIterator<Item = u64>) -> Self {
        self.options.trace = iterations.into_iter().collect();
        self.options.trace.sort_unstable();
        self.options.trace.dedup();
        self
    }

    /// Makes `player` keep to these `probabilities` on seeing `view`, and solves for the rest. The
    /// NashConv then counts only what the players gain at the information sets that are free.
    pub fn lock(
        mut self,
        player: usize,
        view: G::View,
        probabilities: impl Into<Vec<f64>>,
    ) -> Self {
        self.additions.locks.push(GivenLock { player, view, probabilities: probabilities.into() });
        self
    }

    /// The form of the game that CFR works on. The default is [`TreeKind::Auto`].
    pub fn tree(mut self, tree: TreeKind) -> Self {
        self.options.tree = tree;
        self
    }

    /// Keeps a sampling method from walking the whole tree for its checks, as in a game whose rules
    /// are slow. The NashConv is then only [estimated](crate::Estimate).
    pub fn only_sample(mut self) -> Self {
        self.options.only_samples = true;
        self
    }

    /// The number of threads; by default those of the current rayon pool. It never changes the
    /// result of a given number of iterations.
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.limits.threads = Some(threads);
        self
    }

    pub(crate) fn threads_unless_given(mut self, threads: usize) -> Self {
        self.options.limits.threads.get_or_insert(threads);
        self
    }

    /// Hands the rounds of a large match of a bidding game to `executor`, as [jobs](crate::jobs).
    /// It never changes the result of a given number of iterations. Other games are solved here.
    pub fn executor(mut self, executor: impl Executor + 'static) -> Self {
        self.options.executor = Some(Arc::new(executor));
        self
    }

    /// The seed of the first strategy and of any sampling. Seed 0, the default, starts from even
    /// play; others start at random, and may end at other equilibria.
    pub fn seed(mut self, seed: u64) -> Self {
        (self.options.seed, self.options.has_seed) = (seed, true);
        self
    }

    /// The most memory to use. The default is [`Bytes::DEFAULT_LIMIT`].
    pub fn memory(mut self, memory: impl Into<Bytes>) -> Self {
        self.options.limits.memory = memory.into();
        self
    }

    /// Ends within about two seconds after `handle` is triggered.
    pub fn stop_handle(mut self, handle: StopHandle) -> Self {
        self.options.limits.stop = handle;
        self
    }

    /// Calls `hook` after each check of the NashConv.
    pub fn on_progress(mut self, hook: impl FnMut(&Progress) + Send + 'a) -> Self {
        self.on_progress = Some(Box::new(hook));
        self
    }

    /// Goes on from `earlier`, with its method, tree and seed, exactly as if it had never stopped.
    /// Asking for others is an error. A run of a solver that this release no longer has goes on as
    /// a [warm start](Self::warm_start) from its strategy.
    pub fn resume(mut self, earlier: Solution<G>) -> Self {
        self.origin = Origin::Run(Box::new(earlier));
        self
    }

    /// Starts a new run from `profile`, which may come from any method, or from a game with the
    /// same tree and other payoffs. The answer is no worse than a stored profile was. The direct
    /// methods need no start, and ignore it. It takes the place of [`resume`](Self::resume).
    ///
    /// ```
    /// use parlour::{Algorithm, Solver, games::Kuhn};
    ///
    /// let game = Kuhn::new(2)?;
    /// let rough = Solver::new(&game).algorithm(Algorithm::Mccfr).iterations(100).solve()?;
    /// let fine = Solver::new(&game).warm_start(rough.profile().clone()).target(1e-6).solve()?;
    /// assert!(fine.converged());
    /// # Ok::<(), parlour::Error>(())
    /// ```
    pub fn warm_start(mut self, profile: Profile<G>) -> Self {
        self.origin = Origin::Profile(profile);
        self
    }

    pub(crate) fn saver(mut self, saver: impl Saver<G> + 'a) -> Self {
        self.saver = Some(Box::new(saver));
        self
    }

    /// Refuses options that make no sense, or not together.
    pub(super) fn validate(&self) -> Result<()> {
        let options = &self.options;
        if !(options.target().is_finite() && options.target() >= 0.0) {
            let reason =
                format!("{} is not a NashConv of 0 or more, in payoff units", options.target());
            return Err(Error::option("target", reason));
        }
        if let Some(earlier) = self.origin.summary() {
            require_same_run(options, earlier)?;
        } else if options.algorithm == Algorithm::ParlourCfr {
            let reason = "parlour-cfr is what auto picks where it applies; ask for auto";
            return Err(Error::option("algorithm", reason));
        }
        require_no_conflict(self.game, &self.additions.locks)?;
        let resumed = self.origin.summary().map(|earlier| earlier.algorithm);
        let algorithm = resumed.unwrap_or(options.algorithm);
        options.parameters.validate(algorithm)?;
        let is_direct =
            matches!(options.algorithm, Algorithm::Exact | Algorithm::Search | Algorithm::Logit);
        if resumed.is_none() && (algorithm == Algorithm::Custom) != self.additions.has_rule() {
            Err(Error::option(
                "algorithm",
                "custom goes with a rule of your own, given from Rust or Python",
            ))
        } else if is_direct && !options.trace.is_empty() {
            Err(Error::option("trace", format!("the algorithm {algorithm} has no iterates")))
        } else if (is_direct || algorithm.samples()) && !self.additions.is_empty() {
            Err(Error::option("algorithm", format!("{algorithm} takes no locks and no rule")))
        } else {
            Ok(())
        }
    }

    /// Runs the solver.
    pub fn solve(mut self) -> Result<Solution<G>> {
        let started = Instant::now();
        self.validate()?;
        let options = &mut self.options;
        if options.target.is_none() && options.iterations.is_none() && options.trace.is_empty() {
            options.limits.time.get_or_insert(DEFAULT_TIME);
        }
        self.saver.iter().try_for_each(|saver| saver.probe())?;
        options.budget = driver::finishing_budget(&options.limits, started);
        let Self { game, options, additions, on_progress, origin, saver } = self;
        let is_new = origin.summary().is_none();
        options.limits.clone().install(|| match options.algorithm {
            Algorithm::Exact | Algorithm::Search if is_new => exact::solve(game, &options, started),
            Algorithm::Logit if is_new => small::by_logit(game, &options, started),
            _ => Driver { game, options, additions, on_progress, saver, started }.run(origin),
        })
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
        if self.origin.summary().is_some() {
            return Err(Error::option("seeds", "a resumed run keeps the one seed that it has"));
        }
        let mut spread: Option<Spread<G>> = None;
        for seed in seeds {
            let hook = self.on_progress.as_mut().map(|hook| Box::new(hook) as Hook);
            let solver = Solver {
                game: self.game,
                options: Options { seed, ..self.options.clone() },
                additions: self.additions.clone(),
                on_progress: hook,
                origin: match &self.origin {
                    Origin::Profile(profile) => Origin::Profile(profile.clone()),
                    _ => Origin::Nothing,
                },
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
}

/// Refuses a method, a tree or a seed that a resumed run would ignore.
fn require_same_run(options: &Options, earlier: &Summary) -> Result<()> {
    let (tree, name) = match earlier.public_edges {
        Some(_) => (TreeKind::Public, "the public tree"),
        None if earlier.algorithm.samples() => (TreeKind::Auto, "sampling"),
        None => (TreeKind::Flat, "the flat tree"),
    };
    let gave_way = options.algorithm.gives_way()
        && earlier
            .variant
            .as_ref()
            .is_some_and(|own| own.starts_with(&in_place_of(options.algorithm)));
    let is_same = [Algorithm::Auto, earlier.algorithm].contains(&options.algorithm) || gave_way;
    let (option, kept) = if !is_same {
        ("algorithm", earlier.algorithm.to_string())
    } else if ![TreeKind::Auto, tree].contains(&options.tree) {
        ("tree", name.into())
    } else if options.has_seed && earlier.seed != Some(options.seed) {
        let unknown = || "its own seed; leave this one out".into();
        ("seed", earlier.seed.map_or_else(unknown, |seed| format!("the seed {seed}")))
    } else {
        return Ok(());
    };
    Err(Error::option(option, format!("the run to resume uses {kept}")))
}
