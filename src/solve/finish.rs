//! Where `auto` turns from CFR to a method that cannot cycle, and mends its play off the path.
//!
//! The answer depends only on the game and the seed, and the run of CFR is kept beside it. So a
//! saved run goes on as it would have.

use std::time::{Duration, Instant};

use super::engine::{Outcome, Quality};
use super::off_path::Mender;
use super::options::{DEFAULT_TARGET, Options, default_target};
use super::tuning::exact::MAX_REFINED;
use super::tuning::finish::{MAX_ENDINGS, MAX_EXACT_TABLE, MAX_SEQUENCES, STALL, TINY_SEQUENCES};
use super::{Algorithm, Progress, Solution, exact, small};
use crate::eval::off_path::greatest_gain;
use crate::eval::public::{Policy, off_path};
use crate::limits::unless_stopped;
use crate::strategy::Part;
use crate::tree::SequenceForm;
use crate::{Budget, Error, Game, Result};

/// Measuring credibility on the public tree may take this long, and one part in so many of the run.
const LEAST_CREDIBILITY_TIME: Duration = Duration::from_millis(250);
const CREDIBILITY_SHARE: u32 = 25;

pub(super) struct Finish<G: Game> {
    /// Whether to turn when CFR has not reached the target after [`STALL`] iterations.
    on_stall: bool,
    /// Whether to turn even when it has, for exact figures and sensible play off the path.
    on_target: bool,
    /// Whether to turn if CFR's play off the path cannot be mended.
    on_threat: bool,
    tries_exact: bool,
    found: Option<Solution<G>>,
}

impl<G: Game> Finish<G> {
    /// `flat` has the engine's form, and whether it was left to `auto` in a game in which CFR may
    /// cycle. `earlier` is the method that gave the answer of a resumed run.
    pub fn new(
        flat: Option<(&SequenceForm, bool)>,
        options: &Options,
        earlier: Option<Algorithm>,
    ) -> Self {
        let is_small = |(form, _): &(&SequenceForm, bool)| {
            form.all_sequences() <= MAX_SEQUENCES && form.endings.len() <= MAX_ENDINGS
        };
        let Some((form, may_cycle)) = flat.filter(is_small) else {
            return Self {
                on_stall: false,
                on_target: false,
                on_threat: false,
                tries_exact: false,
                found: None,
            };
        };
        let has_turned = matches!(earlier, Some(Algorithm::Exact | Algorithm::Logit));
        let is_free = options.algorithm == Algorithm::Auto
            && options.iterations.is_none()
            && earlier.is_none();
        let restates = |target| [DEFAULT_TARGET, default_target(form)].contains(&target);
        let is_default = is_free && options.target.is_none_or(restates) && options.seed == 0;
        let is_large_table = form.is_table() && form.all_sequences() > MAX_EXACT_TABLE;
        Self {
            on_stall: has_turned || is_free || may_cycle,
            on_target: has_turned || (is_default && form.all_sequences() <= TINY_SEQUENCES),
            on_threat: form.all_sequences() <= MAX_REFINED,
            tries_exact: form.constant_sum.is_some() || !is_large_table,
            found: None,
        }
    }

    /// Turns if it is due, but only once. Returns whether the target is now reached.
    pub fn consider(
        &mut self,
        game: &G,
        options: &Options,
        started: Instant,
        iterations: u64,
        converged: bool,
    ) -> Result<bool> {
        if !(if converged { self.on_target } else { self.on_stall && iterations >= STALL }) {
            return Ok(converged);
        }
        self.turn(game, options, started)?;
        Ok(converged || self.found.as_ref().is_some_and(Solution::converged))
    }

    fn turn(&mut self, game: &G, options: &Options, started: Instant) -> Result<()> {
        (self.on_stall, self.on_target, self.on_threat) = (false, false, false);
        // Each method leaves half of the time to what follows it.
        let halved = |algorithm| {
            let mut options = Options { algorithm, iterations: None, ..options.clone() };
            let used = started.elapsed();
            options.limits.time =
                options.limits.time.map(|all| used + all.saturating_sub(used) / 2);
            options
        };
        if self.tries_exact {
            let exact = optional(exact::solve(game, &halved(Algorithm::Exact), started))?;
            self.found = exact.filter(Solution::converged);
        }
        if self.found.is_none() {
            self.found = optional(small::by_logit(game, &halved(Algorithm::Logit), started))?;
        }
        Ok(())
    }

    /// CFR's `outcome` with best replies off the path, and what a player still gains there. `form`
    /// is that of a run on the flat tree that was left to `auto`.
    pub fn mend(
        &mut self,
        game: &G,
        form: Option<&SequenceForm>,
        mut outcome: Outcome<G>,
        options: &Options,
        started: Instant,
    ) -> Result<(Outcome<G>, Option<f64>)> {
        let (target, budget) = (options.target(), &options.budget);
        let has_answer = self.found.as_ref().is_some_and(Solution::converged);
        let is_due = |form: &&SequenceForm| {
            let is_reached =
                matches!(&outcome.quality, Quality::Exact(own) if own.nash_conv() <= target);
            is_reached
                && !has_answer
                && !form.is_table()
                && options.trace.is_empty()
                && budget.check().is_ok()
        };
        let Some((form, start)) =
            form.filter(is_due).and_then(|form| Some((form, outcome.profile.tables()?)))
        else {
            return Ok((outcome, None));
        };
        let (mut gain, tolerance) = (greatest_gain(form, &start), default_target(form).max(target));
        let mender = Mender { form, target, tolerance, budget };
        if gain > tolerance
            && let Some(mended) = unless_stopped(mender.mend(&start))?.flatten()
        {
            outcome.profile = outcome.profile.with_tables(mended.probabilities);
            (outcome.quality, gain) = (mended.evaluation.into(), mended.gain);
        }
        if gain > tolerance && self.on_threat {
            self.turn(game, options, started)?;
        }
        Ok((outcome, Some(gain)))
    }

    /// The better answer, with the history of `run`.
    pub fn better_of(self, run: Solution<G>) -> Solution<G> {
        let Some(mut found) = self.found else { return run };
        let Some(nash_conv) = found.summary.nash_conv else { return run };
        // Of two answers that reach the target, CFR's may be careless off the path.
        if !found.converged() && run.summary.nash_conv.is_some_and(|own| own < nash_conv) {
            return run;
        }
        let (iterations, seconds) = (run.summary.iterations, run.summary.seconds);
        (found.summary.iterations, found.summary.seconds) = (iterations, seconds);
        (found.summary.seed, found.summary.warm_start) = (run.summary.seed, run.summary.warm_start);
        found.history = run.history;
        found.history.pop_if(|last| last.iterations == iterations);
        found.history.push(Progress {
            iterations,
            seconds,
            nash_conv,
            bounds: found.summary.bounds,
            confirmed: true,
        });
        Solution { ends_with_check: found.converged(), ..found }
    }
}

/// `None` if a method does not apply, or does not fit the limits.
pub(super) fn optional<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Unsupported { .. } | Error::TooLarge { .. } | Error::Stopped { .. }) => Ok(None),
        result => result.map(Some),
    }
}

/// What a player gains off the path of `solution`. On the public tree only some points are looked
/// at, within a small share of the time `used` so far.
pub(super) fn credibility<G: Game>(
    game: &G,
    flat: Option<&SequenceForm>,
    solution: &Solution<G>,
    used: Duration,
    budget: &Budget,
) -> Result<Option<f64>> {
    if solution.summary.nash_conv.is_none() || budget.check().is_err() {
        return Ok(None);
    } else if let Some(form) = flat.filter(|form| !form.is_table()) {
        return Ok(solution.profile.tables().map(|tables| greatest_gain(form, &tables)));
    }
    let policies: Option<Vec<Policy>> = (solution.profile.parts.iter())
        .map(|part| if let Part::Public(own) = part { Some(Policy::Stored(own)) } else { None })
        .collect();
    let Some((form, policies)) = game.public_form().zip(policies) else {
        return Ok(None);
    };
    let budget = budget.at_most(LEAST_CREDIBILITY_TIME + used / CREDIBILITY_SHARE);
    Ok(optional(off_path::greatest_gain(form.rules, &policies, &budget))?.flatten())
}
