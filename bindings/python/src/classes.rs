//! The classes and the function that Python sees. `_native.pyi` has their types.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use parlour::formats::Destination;
use parlour::formats::gambit::{GambitGame, TableOptions};
use parlour::formats::saved::{SavedSolution, StoredGame};
use parlour::{Budget, jobs};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::call::{KeptPool, Watch, detached, pooled};
use crate::erased::{AnyGame, Erased, Extras, Origin, Solved, Start, Steps, typed};
use crate::errors::{Fault, Result};
use crate::executor::Cluster;
use crate::keywords::Keywords;
use crate::live::Live;
use crate::options::{Limits, Options};
use crate::search::Questions;
use crate::{concepts, games};

/// How long a run steps before Python gets a chance to see Ctrl-C.
const SLICE: Duration = Duration::from_millis(50);

type Given<'a, 'py> = &'a Bound<'py, PyDict>;

#[pyclass(frozen, module = "parlour._native")]
pub struct Game(Arc<Held>);

#[allow(clippy::large_enum_variant, reason = "there is one for a whole game")]
enum Held {
    Stored(StoredGame),
    Live(Live),
}

impl Held {
    fn rules(&self) -> &dyn AnyGame {
        match self {
            Self::Stored(game) => game,
            Self::Live(game) => game,
        }
    }
}

#[derive(FromPyObject)]
enum WarmStart {
    Profile(Py<Profile>),
    File(PathBuf),
}

impl WarmStart {
    fn start(&self) -> Start<'_> {
        match self {
            Self::Profile(profile) => Start::Profile(&profile.get().0),
            Self::File(path) => Start::File(path),
        }
    }
}

#[pyclass(frozen, module = "parlour._native")]
pub struct Profile(pub Erased);

#[pyclass(frozen, module = "parlour._native")]
pub struct Solution(pub Solved);

impl Game {
    fn rules(&self) -> &dyn AnyGame {
        self.0.rules()
    }

    pub fn stored(&self) -> Result<&StoredGame> {
        match &*self.0 {
            Held::Stored(game) => Ok(game),
            Held::Live(_) => Err(Fault::unsupported(
                "this needs the game's tree, and the game has not been walked; it can only be sampled",
            )),
        }
    }

    fn options(&self, given: Given) -> Result<Options> {
        let options = Options::new(given)?;
        if self.stored().is_ok() { Ok(options) } else { options.for_live_game() }
    }

    fn of(game: StoredGame) -> Self {
        Self(Arc::new(Held::Stored(game)))
    }
}

#[pymethods]
impl Game {
    #[staticmethod]
    fn built_in(name: &str, options: Given) -> Result<Self> {
        Keywords::read(options, |given| games::built_in(name, given)).map(Self::of)
    }

    #[staticmethod]
    fn read(path: PathBuf, table: Given, watch: &Watch) -> Result<Self> {
        let mut options = TableOptions::default();
        Keywords::read(table, |given| {
            (options.layout, options.labels) = (given.parsed("layout")?, given.parsed("labels")?);
            (options.decimal, options.totals) = (given.parsed("decimal")?, given.parsed("totals")?);
            options.delimiter = given.parsed("delimiter")?;
            Ok(())
        })?;
        let budget = Budget::new().stop_handle(watch.stop.clone());
        let read = || GambitGame::read_with(path, &options, &budget);
        detached(table.py(), || Ok(Self::of(StoredGame::Gambit(read()?))))
    }

    #[staticmethod]
    fn parse(py: Python, text: &str) -> Result<Self> {
        detached(py, || Ok(Self::of(StoredGame::Gambit(text.parse()?))))
    }

    #[staticmethod]
    fn from_json(py: Python, text: &str) -> Result<Self> {
        detached(py, || Ok(Self::of(serde_json::from_str(text)?)))
    }

    #[staticmethod]
    fn live(stepper: Py<PyAny>, title: String, players: usize) -> Self {
        Self(Arc::new(Held::Live(Live { stepper, title, players })))
    }

    fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string(self.stored()?)?)
    }

    fn to_efg(&self, py: Python) -> Result<String> {
        pooled(py, None, || self.rules().efg())
    }

    pub fn title(&self) -> String {
        self.rules().name()
    }

    /// Whether logit and sequential equilibria take it as it is.
    fn has_public_concepts(&self) -> bool {
        matches!(self.stored(), Ok(StoredGame::SevenFields(_)))
    }

    fn constant_sum(&self) -> Option<f64> {
        parlour::Game::constant_sum(self.stored().ok()?)
    }

    /// Whether its actions are public, and its only secrets are hands.
    fn is_public(&self) -> bool {
        use parlour::Game;
        self.stored().is_ok_and(|game| game.public_form().is_some() || game.staged_form().is_some())
    }

    fn players(&self) -> usize {
        self.rules().player_count()
    }

    /// What reading corrected, or `None` if the game is not in Gambit's form.
    fn warnings(&self) -> Option<Vec<String>> {
        if let Ok(StoredGame::Gambit(game)) = self.stored() {
            Some(game.warnings().to_vec())
        } else {
            None
        }
    }

    fn solve(
        &self,
        options: Given,
        resume: Option<PathBuf>,
        warm_start: Option<WarmStart>,
        autosave: Option<(PathBuf, bool)>,
        executor: Option<Py<PyAny>>,
        watch: &Watch,
    ) -> Result<Solution> {
        let (py, options) = (options.py(), self.options(options)?);
        let origin = Origin {
            resume: resume.as_deref(),
            warm_start: warm_start.as_ref().map(WarmStart::start),
        };
        let autosave = autosave.map(|(path, force)| Destination::from(path).force(force));
        let extras = Extras { origin, autosave, executor: executor.map(Cluster) };
        pooled(py, options.limits.threads, || self.rules().solve(&options, extras, watch))
            .map(Solution)
    }

    fn sweep(
        &self,
        py: Python,
        runs: Vec<Bound<PyDict>>,
        executor: Option<Py<PyAny>>,
        watch: &Watch,
    ) -> Result<Vec<Solution>> {
        let runs = runs.iter().map(|run| self.options(run)).collect::<Result<Vec<_>>>()?;
        let found = pooled(py, None, || self.rules().sweep(&runs, executor.map(Cluster), watch))?;
        Ok(found.into_iter().map(Solution).collect())
    }

    fn start(
        &self,
        options: Given,
        resume: Option<PathBuf>,
        warm_start: Option<WarmStart>,
        watch: &Watch,
    ) -> Result<Run> {
        let (py, options) = (options.py(), self.options(options)?);
        let threads = options.limits.threads;
        let steps = pooled(py, threads, || {
            Stepping::try_new(self.0.clone(), |game| {
                let origin = Origin {
                    resume: resume.as_deref(),
                    warm_start: warm_start.as_ref().map(WarmStart::start),
                };
                game.rules().start_run(&options, origin, watch)
            })
        })?;
        Ok(Run { steps: Mutex::new(steps), pool: KeptPool::new(threads), threads })
    }

    /// The game and the solution in a file. `game` takes the place of the file's own.
    #[staticmethod]
    fn load(path: PathBuf, game: Option<&Self>, limits: Given) -> Result<(Self, Solution)> {
        let (py, limits) = (limits.py(), Limits::new(limits)?);
        pooled(py, limits.threads, || {
            let file = SavedSolution::read(path)?.memory(limits.memory);
            let game = game.map(|game| Self(game.0.clone()));
            let game = game.or_else(|| file.game().cloned().map(Self::of)).ok_or_else(|| {
                Fault::unsupported("the file is for a game defined in Rust; open it there")
            })?;
            let solved = game.rules().load(&file)?;
            Ok((game, Solution(solved)))
        })
    }

    fn save(&self, py: Python, solution: &Solution, path: PathBuf, force: bool) -> Result<()> {
        let destination = Destination::from(path).force(force);
        pooled(py, None, || self.rules().save(&solution.0.solution, destination))
    }

    fn uniform(&self) -> Profile {
        Profile(self.rules().uniform())
    }

    fn tabulated(&self, mixes: Vec<Vec<f64>>, limits: Given, watch: &Watch) -> Result<Profile> {
        let (py, budget) = (limits.py(), Limits::new(limits)?.budget(watch));
        pooled(py, Some(1), || self.rules().tabulated(mixes, &budget)).map(Profile)
    }

    /// Of a game that is not walked: the probabilities of so many actions at the view with this name.
    fn probabilities(
        &self,
        profile: &Profile,
        player: usize,
        view: String,
        actions: u32,
    ) -> Result<Vec<f64>> {
        let Held::Live(game) = &*self.0 else {
            return Err(Fault::unsupported("the game has been walked"));
        };
        let profile: &parlour::Profile<Live> = typed(&profile.0)?;
        Ok(profile.probabilities(game, player, &view, &Vec::from_iter(0..actions))?)
    }

    fn evaluate(&self, profiles: Vec<Py<Profile>>, limits: Given, watch: &Watch) -> Result<String> {
        let (py, limits) = (limits.py(), Limits::new(limits)?);
        self.stored()?;
        let profiles: Vec<Erased> = profiles.iter().map(|own| own.get().0.clone()).collect();
        pooled(py, limits.threads, || self.rules().evaluate(&profiles, limits.budget(watch)))
    }

    /// The strategy list, with fractions if `solution` knows them.
    fn entries(
        &self,
        profile: &Profile,
        solution: Option<&Solution>,
        first: Option<usize>,
        limits: Given,
        watch: &Watch,
    ) -> Result<String> {
        let (py, budget) = (limits.py(), Limits::new(limits)?.budget(watch));
        let of = solution.map_or(&profile.0, |solution| &solution.0.solution);
        pooled(py, Some(1), || self.rules().list(of, first, &budget))
    }

    fn after(&self, py: Python, profile: &Profile, history: Vec<String>) -> Result<String> {
        detached(py, || Ok(self.rules().after(&profile.0, &history)?.to_string()))
    }

    fn concept(
        &self,
        name: &str,
        numbers: Vec<Vec<f64>>,
        limits: Given,
        watch: &Watch,
    ) -> Result<(Vec<Solution>, String)> {
        let (py, limits) = (limits.py(), Limits::new(limits)?);
        let budget = limits.budget(watch);
        let find = || match self.stored()? {
            game @ StoredGame::Gambit(_) => concepts::find(game, name, &numbers, &budget),
            game => concepts::one_profile(game, name, &numbers, &budget),
        };
        let (found, facts) = pooled(py, limits.threads, find)?;
        Ok((found.into_iter().map(Solution).collect(), facts.to_string()))
    }

    fn search(&self, questions: Given, limits: Given, watch: &Watch) -> Result<String> {
        let (py, limits) = (limits.py(), Limits::new(limits)?);
        let questions = Keywords::read(questions, Questions::read)?;
        let StoredGame::SoLongSucker(game) = self.stored()? else {
            return Err(Fault::unsupported("search takes So Long Sucker; solve takes any game"));
        };
        pooled(py, limits.threads, || Ok(questions.answer(game, &limits, watch)?.to_string()))
    }
}

#[pymethods]
impl Solution {
    fn figures(&self) -> String {
        self.0.figures.to_string()
    }

    fn profile(&self) -> Profile {
        Profile(self.0.profile.clone())
    }
}

self_cell::self_cell! {
    /// A run, with the game that it borrows.
    struct Stepping {
        owner: Arc<Held>,
        #[not_covariant]
        dependent: Steps,
    }
}

#[pyclass(frozen, module = "parlour._native")]
pub struct Run {
    steps: Mutex<Stepping>,
    pool: KeptPool,
    threads: Option<usize>,
}

impl Run {
    fn using<T>(&self, work: impl FnOnce(&mut Steps) -> Result<T>) -> Result<T> {
        let broken = |_| Fault::Named("Error", "the run has failed before".into());
        self.steps.lock().map_err(broken)?.with_dependent_mut(|_, steps| work(steps))
    }
}

#[pymethods]
impl Run {
    /// Runs at most `most` iterations, and returns soon with their number.
    fn advance(&self, py: Python, most: u64) -> Result<u64> {
        let advance = |run: &mut Steps| {
            let (started, mut done) = (Instant::now(), 0);
            while done < most && (done == 0 || started.elapsed() < SLICE) {
                run.step()?;
                done += 1;
            }
            Ok(done)
        };
        detached(py, || self.pool.get()?.install(|| self.using(advance)))
    }

    fn iterations(&self, py: Python) -> Result<u64> {
        detached(py, || self.using(|run| Ok(run.iterations())))
    }

    fn profile(&self, py: Python, last: bool) -> Result<Profile> {
        pooled(py, self.threads, || self.using(|run| run.profile(last))).map(Profile)
    }

    fn regrets(&self, limits: Given, watch: &Watch) -> Result<Vec<Option<Vec<f64>>>> {
        let (py, budget) = (limits.py(), Limits::new(limits)?.budget(watch));
        pooled(py, Some(1), || self.using(|run| run.regrets(&budget)))
    }

    fn measure(&self, py: Python) -> Result<String> {
        pooled(py, self.threads, || self.using(|run| run.measure()))
    }

    fn solution(&self, py: Python) -> Result<Solution> {
        pooled(py, self.threads, || self.using(|run| run.solution())).map(Solution)
    }
}

/// Does a job, on one thread: an executor has a worker for each core.
#[pyfunction]
pub fn work<'py>(py: Python<'py>, job: &[u8]) -> Result<Bound<'py, PyBytes>> {
    let answer = pooled(py, Some(1), || match jobs::game_of(job)? {
        Some(game) => game.work(job),
        None => Ok(jobs::work(job)?),
    })?;
    Ok(PyBytes::new(py, &answer))
}
