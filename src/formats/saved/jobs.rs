//! Independent jobs: the rounds of a match, and whole solves for seeds or sweeps.
//!
//! By default they run on rayon's threads. An [`Executor`] gets them as bytes instead, takes them
//! to wherever [`work`] or [`work_on`] is called, and brings the answers back. The result is the
//! same, and is evaluated here like any other. With a [`Keeper`], the trees of a match stay with the
//! workers.
//!
//! ```
//! use parlour::jobs::{self, Executor, Failure};
//! use parlour::{Budget, Solver, games::Kuhn};
//!
//! /// A real one would send the bytes away.
//! struct Here(Kuhn);
//!
//! impl Executor for Here {
//!     fn run(&self, jobs: Vec<Vec<u8>>, _: &Budget) -> Result<Vec<Vec<u8>>, Failure> {
//!         jobs.iter().map(|job| Ok(jobs::work_on(&self.0, job)?)).collect()
//!     }
//! }
//!
//! let game = Kuhn::new(3)?;
//! let seeds = || (0..3).map(|seed| Solver::new(&game).seed(seed).iterations(50));
//! let away = jobs::solve_all_on(&Here(game.clone()), seeds(), &Budget::new())?;
//! assert!((away[2].nash_conv()? - jobs::solve_all(seeds())?[2].nash_conv()?).abs() < 1e-12);
//! # Ok::<(), parlour::Error>(())
//! ```

use std::any::Any;

pub use crate::solve::{Executor, Failure, Handle, Keeper, Kept};

use super::figures;
use super::fingerprint::Fingerprint;
use super::games::StoredGame;
use super::strategies::{self, StoredPart};
use crate::solve::{Checkpoint, Contents, Request, exchange, work_on_round};
use crate::{Budget, Bytes, Error, Game, Result, Solution, Solver, parallel};

/// The game in JSON, its fingerprint, and the options.
type SolveJob = (String, Fingerprint, Request);
/// The figures in JSON, the strategies, and the solver's state.
type Solved = (String, Vec<StoredPart<'static>>, Option<Checkpoint>);

/// Does a job that [`Solver::executor`] handed out, on the current rayon pool. It needs no game.
pub fn work(job: &[u8]) -> Result<Vec<u8>> {
    match Contents::of(job)? {
        Contents::Solve => Err(Error::job("a whole solve needs its game, so call work_on")),
        _ => work_on_round(job),
    }
}

/// Does any job of `game`, also one that [`solve_all_on`] handed out.
pub fn work_on<G: Game + Any>(game: &G, job: &[u8]) -> Result<Vec<u8>> {
    if Contents::of(job)? != Contents::Solve {
        return work(job);
    }
    let (stored, fingerprint, request): SolveJob = Contents::Solve.decode(job)?;
    let stored: Option<StoredGame> = serde_json::from_str(&stored).map_err(Error::job)?;
    if !(stored.is_none_or(|stored| stored.may_be(game)) && fingerprint.matches(game)?) {
        return Err(Error::job("it is for another game, or other options"));
    }
    let found = request.solver(game).solve()?;
    let figures = serde_json::to_string(&(&found.summary, &found.history, found.ends_with_check));
    let parts = strategies::store(&found.profile)?;
    Contents::answer_to(job).encode(&(figures.map_err(Error::job)?, parts, &found.checkpoint))
}

/// The game to give to [`work_on`], if the job is a whole solve of a built-in game or a file.
pub fn game_of(job: &[u8]) -> Result<Option<StoredGame>> {
    if Contents::of(job)? != Contents::Solve {
        return Ok(None);
    }
    serde_json::from_str(&Contents::Solve.decode::<SolveJob>(job)?.0).map_err(Error::job)
}

/// Runs `solvers` side by side, as many at once as the current rayon pool has threads. Each keeps
/// to its own limits, and gets one thread unless it asks for more.
pub fn solve_all<'a, G: Game + 'a>(
    solvers: impl IntoIterator<Item = Solver<'a, G>>,
) -> Result<Vec<Solution<G>>> {
    // A rayon thread that waits starts other jobs, whose time would count against this one's.
    let alone = |solver: Solver<'a, G>| {
        let solve = || solver.threads_unless_given(1).solve();
        let ended = std::thread::scope(|scope| scope.spawn(solve).join());
        ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    };
    parallel::all(parallel::map(solvers, alone))
}

/// The same, with each solve as a job of `executor`. Each strategy that comes back is evaluated
/// here, and those figures take the place of the worker's.
///
/// Hooks, stop handles and autosaves stay behind; `budget` limits the wait and the evaluations.
pub fn solve_all_on<'a, G: Game + Any>(
    executor: &dyn Executor,
    solvers: impl IntoIterator<Item = Solver<'a, G>>,
    budget: &Budget,
) -> Result<Vec<Solution<G>>> {
    let (mut jobs, mut asked) = (Vec::new(), Vec::new());
    for solver in solvers {
        let (game, request) = Request::of(&solver)?;
        let stored = serde_json::to_string(&StoredGame::of(game)).map_err(Error::job)?;
        asked.push((game, request.memory()));
        jobs.push(Contents::Solve.encode(&(stored, Fingerprint::new(game, false)?, request))?);
    }
    let answers = exchange(executor, jobs, budget)?.into_iter().zip(asked);
    answers
        .map(|((contents, bytes), (game, memory))| {
            evaluated(game, contents.decode(&bytes)?, memory, budget)
        })
        .collect()
}

fn evaluated<G: Game>(
    game: &G,
    (claimed, parts, checkpoint): Solved,
    memory: Bytes,
    budget: &Budget,
) -> Result<Solution<G>> {
    let (summary, history, ends_with_check) = serde_json::from_str(&claimed).map_err(Error::job)?;
    let profile = strategies::restore(game, parts, memory)?;
    let exact_choices = Vec::new();
    let mut solution =
        Solution { profile, summary, history, ends_with_check, checkpoint, exact_choices };
    if solution.summary.nash_conv.is_some() {
        return figures::renew(game, solution, &budget.clone().memory(memory));
    }
    figures::withdraw_claims(&mut solution.summary);
    Ok(solution)
}
