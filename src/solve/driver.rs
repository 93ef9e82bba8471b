//! The loop that runs an engine until the target, the iterations, the time or a stop ends it.

use std::time::{Duration, Instant};

use super::cfr::sampling::quick_estimate;
use super::cfr::whole::Additions;
use super::choose::AnyEngine;
use super::engine::{Outcome, Quality, TracePoint};
use super::finish::{Finish, credibility};
use super::options::Options;
use super::origin::{Origin, Past};
use super::{Algorithm, Progress, Solution};
use crate::limits::{Limits, unless_stopped};
use crate::{Budget, Error, Game, Result};

/// The time limit when nothing else says when to stop.
pub(super) const DEFAULT_TIME: Duration = Duration::from_secs(60);

// A run ends within its time plus 10% plus a second, and within two seconds of a stop. These
// margins give most of that to the final check, and the rest to an estimate, saving and printing.
const OVERRUN_SHARE: f64 = 0.05;
const OVERRUN: Duration = Duration::from_millis(700);
const GRACE: Duration = Duration::from_millis(1200);
/// How long a step may go on after the end. One that is cut short cannot be repeated bit for bit.
const STEP_GRACE: Duration = Duration::from_millis(250);
/// If the final check ends before this share of the time, the run goes on.
const LEAST_USED: f64 = 0.88;

/// What the solver calls back, so that a long run can be saved on the way.
pub(crate) trait Saver<G: Game>: Send {
    /// Fails if saving cannot work. It is called before any solving.
    fn probe(&self) -> Result<()>;

    /// Whether to save now, in a run that has this much time `left`.
    fn is_due(&self, left: Duration) -> bool;

    fn save(&mut self, game: &G, so_far: &dyn Fn() -> Result<Solution<G>>) -> Result<()>;
}

pub(super) type Hook<'a> = Box<dyn FnMut(&Progress) + Send + 'a>;

/// The budget within which a run that began at `started` must have its result.
pub(super) fn finishing_budget(limits: &Limits, started: Instant) -> Budget {
    let time = limits.time.map(|time| time.saturating_add(time.mul_f64(OVERRUN_SHARE) + OVERRUN));
    Limits { time, ..limits.clone() }.budget(started).with_grace(GRACE)
}

/// How the variant begins where the tuned solver ran although `algorithm` was asked for.
pub(super) fn in_place_of(algorithm: Algorithm) -> String {
    format!("in place of {algorithm}, which needs the whole tree")
}

pub(super) struct Driver<'a, G: Game> {
    pub game: &'a G,
    pub options: Options,
    pub additions: Additions<'a, G>,
    pub on_progress: Option<Hook<'a>>,
    pub saver: Option<Box<dyn Saver<G> + 'a>>,
    pub started: Instant,
}

/// A run in progress.
struct Run<'a, G: Game> {
    engine: AnyEngine<'a, G>,
    past: Past<G>,
    last_iteration: u64,
    converged: bool,
    finish: Finish<G>,
    /// The most time to keep for the outcome, once an outcome has been timed.
    reserve: Duration,
    trace: Vec<TracePoint>,
    /// The time that measuring the trace has taken.
    measuring: Duration,
}

impl<G: Game> Run<'_, G> {
    fn iterations(&self) -> u64 {
        self.past.iterations + self.engine.iterations()
    }
}

impl<'a, G: Game> Driver<'a, G> {
    pub fn run(mut self, origin: Origin<G>) -> Result<Solution<G>> {
        let mut run = self.start(origin)?;
        let outcome = loop {
            let ran_out_of_time = match self.iterate(&mut run) {
                Err(failure @ Error::Job { .. }) => {
                    // The failure is the error to report, whatever becomes of the save.
                    let _ = self.save(&run, &self.options.budget.at_most(GRACE));
                    return Err(failure);
                }
                ended => ended?,
            };
            let before = Instant::now();
            let outcome = run.engine.outcome(&self.options.budget)?;
            // An engine can only guess how long its outcome takes. Now that is known.
            let reserve = before.elapsed().mul_f64(1.2);
            let (time, now) =
                (self.options.limits.time.unwrap_or_default(), self.started.elapsed());
            if !ran_out_of_time || now >= time.mul_f64(LEAST_USED) || now + reserve >= time {
                break run.past.best(outcome);
            }
            run.reserve = reserve;
        };
        let form =
            run.engine.flat_form().map(|(form, _)| form).filter(|_| run.engine.is_own_choice());
        let (outcome, gain) =
            run.finish.mend(self.game, form, outcome, &self.options, self.started)?;
        let mut solution = self.solution(&run, outcome)?;
        solution.summary.off_path_gain = gain;
        let mut solution = run.finish.better_of(solution);
        if solution.summary.off_path_gain.is_none() && self.game.players() > 2 {
            let (form, used) =
                (run.engine.flat_form().map(|(form, _)| form), self.started.elapsed());
            solution.summary.off_path_gain =
                credibility(self.game, form, &solution, used, &self.options.budget)?;
        }
        Ok(Solution {
            checkpoint: run.engine.can_resume().then(|| run.engine.into_checkpoint()),
            ..solution
        })
    }

    fn start(&mut self, origin: Origin<G>) -> Result<Run<'a, G>> {
        let options = &mut self.options;
        options.sample_target(self.game);
        let (engine, past) = origin.any_engine(self.game, options, &self.additions)?;
        let done = past.iterations + engine.iterations();
        let finish = Finish::new(
            engine.flat_form().filter(|_| options.trace.is_empty()),
            options,
            past.algorithm,
        );
        if let Some((form, _)) = engine.flat_form() {
            options.target = Some(options.target_for(form));
        }
        let converged = options.trace.is_empty()
            && past.nash_conv.is_some_and(|nash_conv| nash_conv <= options.target());
        if options.trace.first().is_some_and(|&first| first < done) {
            let reason = format!("the run to resume is at iteration {done}");
            return Err(Error::option("trace", reason));
        } else if !options.trace.is_empty() && !engine.has_checks() {
            return Err(Error::too_large(
                "a trace needs exact best responses, which do not fit the limits",
                "allow more time or memory, or try a smaller game",
            ));
        }
        if !engine.has_checks() && options.iterations.is_none() && options.limits.time.is_none() {
            options.limits.time = Some(DEFAULT_TIME);
            options.budget = finishing_budget(&options.limits, self.started);
        }
        let last_iteration = done.saturating_add(options.iterations.unwrap_or(u64::MAX));
        let last_iteration =
            options.trace.last().map_or(last_iteration, |&last| last.min(last_iteration));
        Ok(Run {
            engine,
            past,
            last_iteration,
            converged,
            finish,
            reserve: Duration::MAX,
            trace: Vec::new(),
            measuring: Duration::ZERO,
        })
    }

    /// Advances until a limit is reached. Returns whether it was the time.
    fn iterate(&mut self, run: &mut Run<G>) -> Result<bool> {
        let steps = self.options.budget.with_grace(STEP_GRACE);
        loop {
            let (game, done) = (self.game, run.iterations());
            run.converged =
                run.finish.consider(game, &self.options, self.started, done, run.converged)?;
            if self.options.trace.get(run.trace.len()) == Some(&done) {
                unless_stopped(self.measure(run))?;
            }
            if run.converged || done >= run.last_iteration {
                break;
            }
            let Limits { time, stop, .. } = &self.options.limits;
            let reserve = run.engine.time_to_finish().min(run.reserve);
            let left = time.map_or(Duration::MAX, |time| {
                time.saturating_sub(self.started.elapsed() + reserve)
            });
            if stop.is_stopped() || left.is_zero() {
                return Ok(!stop.is_stopped());
            }
            if self.saver.as_ref().is_some_and(|saver| saver.is_due(left)) {
                self.save(run, &self.options.budget.clone())?;
            }
            let budget = steps.at_most(left.saturating_add(STEP_GRACE));
            let most = run.last_iteration - run.iterations();
            if !self.options.trace.is_empty() {
                unless_stopped(run.engine.step(&budget))?;
            } else if let Some(nash_conv) =
                unless_stopped(run.engine.advance(most, &budget))?.flatten()
            {
                let (iterations, bounds) = (run.iterations(), run.engine.bounds());
                let (seconds, confirmed) = (self.seconds(run), run.engine.is_confirmed());
                let (nash_conv, bounds, confirmed) = match run.past.better_than(nash_conv) {
                    Some(start) => (start.nash_conv(), start.bounds(), true),
                    None => (nash_conv, bounds, confirmed),
                };
                let progress = Progress { iterations, seconds, nash_conv, bounds, confirmed };
                if let Some(hook) = &mut self.on_progress {
                    hook(&progress);
                }
                run.past.history.push(progress);
                run.converged = nash_conv <= self.options.target();
            }
        }
        Ok(false)
    }

    /// Hands the run so far to the saver, if there is one. `budget` is for its evaluation.
    fn save(&mut self, run: &Run<G>, budget: &Budget) -> Result<()> {
        let Some(mut saver) = self.saver.take() else { return Ok(()) };
        let saved = saver.save(self.game, &|| {
            let so_far = self.solution(run, run.past.best(run.engine.interim_outcome(budget)?))?;
            Ok(Solution {
                checkpoint: run.engine.can_resume().then(|| run.engine.checkpoint()),
                ..so_far
            })
        });
        self.saver = Some(saver);
        saved
    }

    /// Adds a point to the trace.
    fn measure(&mut self, run: &mut Run<G>) -> Result<()> {
        let Some(iterates) = run.engine.iterates() else { return Ok(()) };
        let (before, seconds) = (Instant::now(), self.seconds(run) - run.measuring.as_secs_f64());
        let point = iterates.measure(run.iterations(), seconds, &self.options.budget)?;
        let (iterations, nash_conv) = (point.iteration, point.average);
        let seconds = self.seconds(run);
        let progress = Progress { iterations, seconds, nash_conv, bounds: None, confirmed: true };
        if let Some(hook) = &mut self.on_progress {
            hook(&progress);
        }
        run.past.history.push(progress);
        run.trace.push(point);
        run.measuring += before.elapsed();
        Ok(())
    }

    fn seconds(&self, run: &Run<G>) -> f64 {
        run.past.seconds + self.started.elapsed().as_secs_f64()
    }

    fn solution(&self, run: &Run<G>, mut outcome: Outcome<G>) -> Result<Solution<G>> {
        let options = &self.options;
        if let Quality::Unknown = outcome.quality {
            let mut estimate =
                quick_estimate(self.game, &outcome.profile, options.seed, options.limits.memory)?;
            estimate.reason = Some(match options.limits.stop.is_stopped() {
                true => "the run was stopped before an exact best response was complete".into(),
                false => "the time ran out before an exact best response was complete".into(),
            });
            outcome.quality = Quality::Estimated(estimate);
        }
        let (iterations, history) = (run.iterations(), run.past.history.clone());
        if outcome.algorithm == Algorithm::ParlourCfr && options.algorithm.gives_way() {
            let own = outcome.variant.unwrap_or_default();
            outcome.variant = Some(format!("{}; {own}", in_place_of(options.algorithm)));
        }
        let mut solution =
            Solution::new(outcome, options.target(), iterations, self.seconds(run), history);
        run.past.sign(&mut solution.summary);
        solution.summary.trace.clone_from(&run.trace);
        Ok(solution)
    }
}
