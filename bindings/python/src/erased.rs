//! The library's generic calls behind traits that Python's classes can hold.
//!
//! There are two types of game: a `StoredGame`, and one whose rules stay in Python. Matrices, and
//! games in Python that have been walked, arrive as Gambit's text.

use std::any::Any;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use parlour::formats::Destination;
use parlour::formats::gambit::to_efg;
use parlour::formats::saved::SavedSolution;
use parlour::{Budget, Evaluator, Game, Profile, Run, Solution, Solver, jobs};
use serde_json::{Value, json};

use crate::call::Watch;
use crate::errors::{Fault, Result};
use crate::executor::Cluster;
use crate::keywords::With;
use crate::options::Options;
use crate::strategies;

const AUTOSAVE_INTERVAL: Duration = Duration::from_secs(5);

/// A `Profile` or a `Solution` of some type of game.
pub type Erased = Arc<dyn Any + Send + Sync>;

pub struct Solved {
    pub solution: Erased,
    pub profile: Erased,
    /// The summary and the history.
    pub figures: Value,
}

impl Solved {
    pub fn new<G: Game + Any>(solution: Solution<G>) -> Self {
        let figures = json!([solution.summary(), solution.history()]);
        Self {
            profile: Arc::new(solution.profile().clone()),
            solution: Arc::new(solution),
            figures,
        }
    }
}

/// What a run begins from.
pub struct Origin<'a> {
    pub resume: Option<&'a Path>,
    pub warm_start: Option<Start<'a>>,
}

pub enum Start<'a> {
    File(&'a Path),
    Profile(&'a Erased),
}

/// What a solve has besides its options.
pub struct Extras<'a> {
    pub origin: Origin<'a>,
    pub autosave: Option<Destination>,
    pub executor: Option<Cluster>,
}

pub trait AnyGame: Send + Sync {
    fn name(&self) -> String;
    fn player_count(&self) -> usize;
    fn efg(&self) -> Result<String>;
    fn solve(&self, options: &Options, extras: Extras, watch: &Watch) -> Result<Solved>;
    fn sweep(&self, runs: &[Options], on: Option<Cluster>, watch: &Watch) -> Result<Vec<Solved>>;
    fn work(&self, job: &[u8]) -> Result<Vec<u8>>;
    fn start_run(&self, options: &Options, origin: Origin, watch: &Watch) -> Result<Steps<'_>>;
    fn load(&self, file: &SavedSolution) -> Result<Solved>;
    fn save(&self, solution: &Erased, path: Destination) -> Result<()>;
    fn uniform(&self) -> Erased;
    fn tabulated(&self, mixes: Vec<Vec<f64>>, budget: &Budget) -> Result<Erased>;
    /// Evaluates the profile in which each player plays as in their own one of `profiles`.
    fn evaluate(&self, profiles: &[Erased], budget: Budget) -> Result<String>;
    /// The strategy list of a profile or a solution.
    fn list(&self, of: &Erased, first: Option<usize>, budget: &Budget) -> Result<String>;
    fn after(&self, profile: &Erased, history: &[String]) -> Result<Value>;
}

pub fn typed<T: Any>(erased: &Erased) -> Result<&T> {
    erased.downcast_ref().ok_or_else(|| Fault::strategy("it belongs to another game"))
}

fn solver_from<'a, G: Game + Any>(
    game: &'a G,
    options: &Options,
    origin: Origin,
    watch: &Watch,
) -> Result<Solver<'a, G>> {
    let read = |path| SavedSolution::read(path).map(|file| file.memory(options.limits.memory));
    let earlier = origin.resume.map(|path| read(path)?.solution(game)).transpose()?;
    let start = match origin.warm_start {
        Some(Start::File(path)) => Some(read(path)?.start(game)?),
        Some(Start::Profile(profile)) => Some(typed::<Profile<G>>(profile)?.clone()),
        None => None,
    };
    Ok(options.solver(game, watch)?.with(earlier, Solver::resume).with(start, Solver::warm_start))
}

impl<G: Game + Any + Send> AnyGame for G {
    fn name(&self) -> String {
        self.presenter().map(|own| own.title()).unwrap_or_default()
    }

    fn player_count(&self) -> usize {
        self.players()
    }

    fn efg(&self) -> Result<String> {
        Ok(to_efg(self, &self.name())?)
    }

    fn solve(&self, options: &Options, extras: Extras, watch: &Watch) -> Result<Solved> {
        let solver = solver_from(self, options, extras.origin, watch)?
            .with(extras.autosave, |solver, path| solver.autosave(path, AUTOSAVE_INTERVAL))
            .with(extras.executor, Solver::executor);
        Ok(Solved::new(solver.solve()?))
    }

    fn sweep(&self, runs: &[Options], on: Option<Cluster>, watch: &Watch) -> Result<Vec<Solved>> {
        let solver =
            |run: &Options| Ok(run.solver(self, watch)?.with(run.limits.threads, Solver::threads));
        let solvers = runs.iter().map(solver).collect::<Result<Vec<_>>>()?;
        let budget = Budget::new().stop_handle(watch.stop.clone());
        let solutions = match on {
            Some(executor) => jobs::solve_all_on(&executor, solvers, &budget)?,
            None => jobs::solve_all(solvers)?,
        };
        Ok(solutions.into_iter().map(Solved::new).collect())
    }

    fn work(&self, job: &[u8]) -> Result<Vec<u8>> {
        Ok(jobs::work_on(self, job)?)
    }

    fn start_run(&self, options: &Options, origin: Origin, watch: &Watch) -> Result<Steps<'_>> {
        Ok(Box::new((self, solver_from(self, options, origin, watch)?.start()?)))
    }

    fn load(&self, file: &SavedSolution) -> Result<Solved> {
        Ok(Solved::new(file.solution(self)?))
    }

    fn save(&self, solution: &Erased, path: Destination) -> Result<()> {
        Ok(typed::<Solution<G>>(solution)?.save(self, path)?)
    }

    fn uniform(&self) -> Erased {
        Arc::new(Profile::uniform(self))
    }

    fn tabulated(&self, mixes: Vec<Vec<f64>>, budget: &Budget) -> Result<Erased> {
        Ok(Arc::new(strategies::from_list(self, mixes, budget)?))
    }

    fn evaluate(&self, profiles: &[Erased], budget: Budget) -> Result<String> {
        let mut profile = Profile::uniform(self);
        for (player, own) in profiles.iter().enumerate() {
            profile = profile.with_player_from(player, typed(own)?)?;
        }
        Ok(serde_json::to_string(&Evaluator::new(self).budget(budget).evaluate(&profile)?)?)
    }

    fn list(&self, of: &Erased, first: Option<usize>, budget: &Budget) -> Result<String> {
        let sets = strategies::sets(self, first, budget)?;
        let list = match of.downcast_ref() {
            Some(solution) => sets.of_solution(solution)?,
            None => sets.of_profile(typed(of)?)?,
        };
        Ok(serde_json::to_string(&list)?)
    }

    fn after(&self, profile: &Erased, history: &[String]) -> Result<Value> {
        strategies::after(self, typed(profile)?, history)
    }
}

pub type Steps<'a> = Box<dyn AnyRun + Send + 'a>;

pub trait AnyRun {
    fn step(&mut self) -> Result<()>;
    fn iterations(&self) -> u64;
    fn profile(&self, last: bool) -> Result<Erased>;
    /// In the order of a strategy list.
    fn regrets(&self, budget: &Budget) -> Result<Vec<Option<Vec<f64>>>>;
    fn measure(&self) -> Result<String>;
    fn solution(&self) -> Result<Solved>;
}

impl<G: Game + Any> AnyRun for (&G, Run<'_, G>) {
    fn step(&mut self) -> Result<()> {
        Ok(self.1.step()?)
    }

    fn iterations(&self) -> u64 {
        self.1.iterations()
    }

    fn profile(&self, last: bool) -> Result<Erased> {
        Ok(Arc::new(if last { self.1.last()? } else { self.1.average()? }))
    }

    fn regrets(&self, budget: &Budget) -> Result<Vec<Option<Vec<f64>>>> {
        let sets = strategies::sets(self.0, None, budget)?;
        Ok(sets.views().map(|(player, view)| self.1.regrets(player, view).map(Vec::from)).collect())
    }

    fn measure(&self) -> Result<String> {
        Ok(serde_json::to_string(&self.1.measure()?)?)
    }

    fn solution(&self) -> Result<Solved> {
        Ok(Solved::new(self.1.solution()?))
    }
}
