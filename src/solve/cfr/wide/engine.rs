//! The solver for wide duels as an [`Engine`].

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::form::Form;
use super::run::{Run, WideState};
use super::strategies::{export, import};
use crate::eval::public::evaluate_stored;
use crate::limits::unless_stopped;
use crate::solve::engine::{Engine, Outcome, foreign};
use crate::solve::options::Options;
use crate::solve::warm::Start;
use crate::strategy::PublicStrategy;
use crate::{Bounds, Budget, Evaluation, Game, Result, parallel};

/// A check comes after each such part of the run so far. It costs most of an iteration, so a larger
/// number notices the target sooner but slows the run.
const CHECK_SHARE: u64 = 32;
/// About how many checks of the solver's own an exact evaluation costs.
const CHECKS_AN_EVALUATION: u32 = 12;

type Evaluated = (Vec<Arc<PublicStrategy>>, Evaluation);

pub(crate) struct WideEngine<'g> {
    run: Run<'g>,
    target: f64,
    bounds: Option<Bounds>,
    check_time: Duration,
    /// What `eval` has found, if no iteration has run since.
    evaluated: Option<Evaluated>,
}

impl<'g> WideEngine<'g> {
    /// Starts a run, or goes on with an `earlier` one.
    pub fn new(form: Form<'g>, options: &Options, earlier: Option<WideState>) -> Result<Self> {
        let state = match earlier {
            Some(state) if state.fits(&form) => state,
            Some(_) => return Err(foreign()),
            None => WideState::new(&form, options.seed),
        };
        let (run, target) = (Run::new(form, state), options.target());
        Ok(Self { run, target, bounds: None, check_time: Duration::ZERO, evaluated: None })
    }

    fn strategies(&self) -> Vec<Arc<PublicStrategy>> {
        let (form, state) = (&self.run.form, &self.run.state);
        parallel::map(0..2, |player| Arc::new(export(form, state, player)))
    }

    fn evaluate(&self, strategies: &[Arc<PublicStrategy>], budget: &Budget) -> Result<Evaluation> {
        let rules = self.run.form.rules;
        parallel::all(parallel::map(0..2, |player| strategies[player].validate(rules, player)))?;
        evaluate_stored(rules, strategies, budget)
    }

    pub fn state(&self) -> WideState {
        self.run.state.clone()
    }

    pub fn into_state(self) -> WideState {
        self.run.state
    }
}

impl<G: Game> Engine<G> for WideEngine<'_> {
    fn iterations(&self) -> u64 {
        self.run.state.iterations
    }

    fn start_from(&mut self, start: &Start<G>, budget: &Budget) -> Result<()> {
        let strategies = start.public_strategies(budget)?;
        let (nash_conv, Run { form, state, .. }) =
            (start.evaluate(&strategies, budget)?.nash_conv(), &mut self.run);
        // The gap of this rule falls about as the square of the iterations.
        state.head_start = (form.scale / nash_conv).sqrt().clamp(1.0, 1000.0) as u64;
        (0..2).for_each(|player| import(form, state, player, &strategies[player]));
        Ok(())
    }

    fn advance(&mut self, _most: u64, budget: &Budget) -> Result<Option<f64>> {
        self.evaluated = None;
        self.run.iterate();
        let iterations = self.run.state.iterations;
        if iterations > 1
            && !iterations.is_multiple_of((iterations / CHECK_SHARE).max(8).next_power_of_two())
        {
            return Ok(None);
        }
        let started = Instant::now();
        let [first, second] = self.run.best_responses();
        let low = self.run.form.rules.constant_sum().unwrap_or(0.0) - second;
        (self.bounds, self.check_time) = (Some([low, first].into()), started.elapsed());
        if first - low > self.target {
            return Ok(Some(first - low));
        }
        let strategies = self.strategies();
        let found = self.evaluate(&strategies, budget)?;
        self.bounds = found.bounds();
        Ok(Some(self.evaluated.insert((strategies, found)).1.nash_conv()))
    }

    fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }

    fn is_confirmed(&self) -> bool {
        self.evaluated.is_some()
    }

    fn time_to_finish(&self) -> Duration {
        self.check_time * CHECKS_AN_EVALUATION
    }

    fn outcome(&self, budget: &Budget) -> Result<Outcome<G>> {
        let (strategies, evaluation) = match self.evaluated.clone() {
            Some((strategies, found)) => (strategies, Some(found)),
            None => {
                let strategies = self.strategies();
                let found = unless_stopped(self.evaluate(&strategies, budget))?;
                (strategies, found)
            }
        };
        Ok(Outcome::on_public_tree(strategies, evaluation, "on the whole public tree"))
    }
}
