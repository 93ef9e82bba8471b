//! Jobs that travel as bytes give the results of those that stay on the threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parlour::games::Kuhn;
use parlour::games::liars_dice::{LiarsDice, Match, Rules};
use parlour::jobs::{self, Executor, Failure, Handle, Keeper, Kept};
use parlour::{Algorithm, Budget, Error, Solution, Solver, StopHandle};

type Batch = Vec<Vec<u8>>;

struct By<F>(F);

impl<F: Fn(Batch, &Budget) -> Result<Batch, Failure> + Send + Sync> Executor for By<F> {
    fn run(&self, jobs: Batch, budget: &Budget) -> Result<Batch, Failure> {
        self.0(jobs, budget)
    }
}

fn by(run: impl Fn(Batch, &Budget) -> Result<Batch, Failure> + Send + Sync) -> impl Executor {
    By(run)
}

fn answers(batch: Batch) -> Result<Batch, Failure> {
    batch.iter().map(|job| Ok(jobs::work(job)?)).collect()
}

/// Keeps each round itself. Every third one travels as bytes first.
#[derive(Default)]
struct Keeping(AtomicUsize);

impl Executor for Keeping {
    fn run(&self, _: Batch, _: &Budget) -> Result<Batch, Failure> {
        Err("a keeper gets all jobs of a match".into())
    }

    fn keeper(&self) -> Option<&dyn Keeper> {
        Some(self)
    }
}

impl Keeper for Keeping {
    fn run_kept(
        &self,
        jobs: Vec<(Option<Handle>, Vec<u8>)>,
        _: &Budget,
    ) -> Result<Vec<(Handle, Vec<u8>)>, Failure> {
        let work = |(handle, job): (Option<Handle>, Vec<u8>)| {
            let earlier = handle.as_ref().map(|handle| handle.downcast_ref().unwrap());
            let (mut kept, answer) = Kept::work(earlier, &job)?;
            if earlier.is_some() {
                assert!(job.len() < 1000, "it holds no tree");
                assert!(Kept::work(Some(&kept), &job).is_err(), "that is another round");
            }
            if self.0.fetch_add(1, Relaxed).is_multiple_of(3) {
                kept = Kept::from_bytes(&kept.to_bytes()?)?;
            }
            Ok((Arc::new(kept) as Handle, answer))
        };
        jobs.into_iter().map(work).collect()
    }
}

fn perudo() -> Match {
    Rules::Perudo.builder(LiarsDice::builder().dice([2, 2, 2, 2]).faces(3)).build().unwrap()
}

/// The sections of a saved file after its header: the strategies, and the solver's state.
fn stored(game: &Match, solution: &Solution<Match>) -> [Vec<u8>; 2] {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match.parlour");
    solution.save(game, &path).unwrap();
    let bytes = std::fs::read(path).unwrap();
    let (body, ending) = bytes.split_last_chunk::<28>().unwrap();
    let length = |section: usize| u64::from_le_bytes(ending.as_chunks().0[section]) as usize;
    let (strategies, state) = body[12 + length(0)..].split_at(length(1));
    assert_eq!(state.len(), length(2));
    [strategies.to_vec(), state.to_vec()]
}

/// The answers may differ, since each is the best that its own run's checks have seen.
fn assert_ends_as_an_unbroken_run(game: &Match, resumed: &Solution<Match>) {
    let unbroken = Solver::new(game).iterations(200).solve().unwrap();
    assert!(stored(game, resumed)[1] == stored(game, &unbroken)[1]);
}

#[test]
fn a_match_is_the_same_through_an_executor() {
    let (game, widest) = (perudo(), Arc::new(AtomicUsize::new(0)));
    for iterations in [2, 7, 1003] {
        let solver = || Solver::new(&game).iterations(iterations).seed(3);
        let seen = widest.clone();
        let executor = by(move |batch, _| {
            seen.fetch_max(batch.len(), Relaxed);
            answers(batch)
        });
        let (here, away) =
            (solver().solve().unwrap(), solver().executor(executor).solve().unwrap());
        assert_eq!(here.nash_conv().unwrap(), away.nash_conv().unwrap());
        assert!(stored(&game, &here) == stored(&game, &away), "{iterations} iterations");
    }
    assert!(widest.load(Relaxed) > 1);
}

#[test]
fn workers_that_keep_their_rounds_find_the_same_strategies_and_the_run_goes_on_without_them() {
    let (game, folder) = (perudo(), tempfile::tempdir().unwrap());
    let solver = || Solver::new(&game).iterations(503).seed(3);
    let here = solver().solve().unwrap();
    let away = solver().executor(Keeping::default()).solve().unwrap();
    assert_eq!(
        (here.values(), here.nash_conv().unwrap()),
        (away.values(), away.nash_conv().unwrap())
    );
    assert!(2 * stored(&game, &away).concat().len() < stored(&game, &here).concat().len());

    let path = folder.path().join("run");
    away.save(&game, &path).unwrap();
    let saved = Solution::load(&game, &path).unwrap();
    let resumed = Solver::new(&game).resume(saved).iterations(500).solve().unwrap();
    assert!(resumed.nash_conv().unwrap() < away.nash_conv().unwrap());
}

#[test]
fn a_run_that_is_stopped_while_it_waits_can_go_on() {
    let (game, stop, batches) = (perudo(), StopHandle::new(), AtomicUsize::new(0));
    let solver = Solver::new(&game).iterations(200).stop_handle(stop.clone());
    let executor = by(move |batch, budget| {
        if batches.fetch_add(1, Relaxed) < 9 {
            return answers(batch);
        }
        stop.stop();
        loop {
            budget.check()?;
            std::thread::yield_now();
        }
    });
    let first = solver.executor(executor).solve().unwrap();
    let left = 200 - first.summary().iterations;
    assert!((1..200).contains(&left));
    let resumed = Solver::new(&game).resume(first).iterations(left).solve().unwrap();
    assert_ends_as_an_unbroken_run(&game, &resumed);
}

#[test]
fn a_run_whose_job_fails_is_saved_first() {
    let (game, folder, batches) = (perudo(), tempfile::tempdir().unwrap(), AtomicUsize::new(0));
    let path = folder.path().join("run");
    let executor = by(move |batch, _| match batches.fetch_add(1, Relaxed) {
        ..9 => answers(batch),
        _ => Err("no workers".into()),
    });
    let solver = Solver::new(&game).iterations(200).autosave(&path, std::time::Duration::MAX);
    assert!(matches!(solver.executor(executor).solve(), Err(Error::Job { .. })));
    let saved = Solution::load(&game, &path).unwrap();
    let left = 200 - saved.summary().iterations;
    assert!((1..200).contains(&left));
    let resumed = Solver::new(&game).resume(saved).iterations(left).solve().unwrap();
    assert_ends_as_an_unbroken_run(&game, &resumed);
}

#[test]
fn faulty_answers_are_errors() {
    type Spoil = fn(&mut Batch);
    let faults: [(Spoil, &str); 4] = [
        (|batch| batch[0][30] ^= 1, "damaged"),
        (|batch| batch[0].clear(), "damaged"),
        (|batch| batch.reverse(), "another job"),
        (|batch| batch.truncate(1), "answers came back"),
    ];
    let game = perudo();
    for (spoil, words) in faults {
        let executor = by(move |batch, _| {
            let mut batch = answers(batch)?;
            spoil(&mut batch);
            Ok(batch)
        });
        let error = Solver::new(&game).iterations(50).executor(executor).solve().unwrap_err();
        assert!(matches!(error, Error::Job { .. }) && error.to_string().contains(words), "{error}");
    }
    let failing = Solver::new(&game).executor(by(|_, _| Err("no workers".into())));
    assert_eq!(failing.solve().unwrap_err().to_string(), "a job failed: no workers");
    assert!(matches!(jobs::work(b"not a job"), Err(Error::Job { .. })));
}

#[test]
fn a_sweep_is_the_same_through_an_executor_that_has_its_game() {
    let (game, other, budget) = (Kuhn::new(3).unwrap(), Kuhn::new(2).unwrap(), Budget::new());
    let solvers = || {
        let solver = || Solver::new(&game).iterations(20);
        [solver().seed(5), solver().algorithm(Algorithm::Dcfr).alpha(1.0).trace([2, 20])]
    };
    let with = |game: &Kuhn| {
        let game = game.clone();
        by(move |batch, _| batch.iter().map(|job| Ok(jobs::work_on(&game, job)?)).collect())
    };
    let away = jobs::solve_all_on(&with(&game), solvers(), &budget).unwrap();
    let threaded = jobs::solve_all(solvers()).unwrap();
    for ((solver, away), threaded) in solvers().into_iter().zip(away).zip(threaded) {
        let alone = solver.solve().unwrap();
        assert_eq!(threaded.values(), alone.values());
        // The evaluation here need not take the same tree as the solver's.
        assert!(away.values().iter().zip(alone.values()).all(|(a, b)| (a - b).abs() < 1e-12));
        assert_eq!(away.summary().trace.len(), alone.summary().trace.len());
    }
    let error = jobs::solve_all_on(&with(&other), solvers(), &budget).unwrap_err();
    assert!(error.to_string().contains("another game"), "{error}");
}
