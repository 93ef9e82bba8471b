//! The solver for small duels as an [`Engine`].

use std::sync::Arc;

use super::compile::{export, import};
use super::form::Form;
use super::run::{NarrowState, Run};
use crate::eval::public::evaluate_stored;
use crate::game::public::Rules;
use crate::limits::unless_stopped;
use crate::solve::engine::{Engine, Outcome, foreign};
use crate::solve::options::Options;
use crate::solve::tuning::narrow::ROUNDING;
use crate::solve::warm::Start;
use crate::strategy::PublicStrategy;
use crate::{Bounds, Budget, Evaluation, Game, Result};

type Evaluated = ([Arc<PublicStrategy>; 2], Evaluation);

pub(crate) struct NarrowEngine<'g> {
    rules: &'g dyn Rules,
    run: Run,
    target: f64,
    /// What `eval` has found, if the best strategies are still the same.
    evaluated: Option<Evaluated>,
}

impl<'g> NarrowEngine<'g> {
    /// Starts a run, or goes on with an `earlier` one.
    pub fn new(
        rules: &'g dyn Rules,
        form: Form,
        options: &Options,
        earlier: Option<NarrowState>,
    ) -> Result<Self> {
        let state = match earlier {
            Some(state) if state.fits(&form) => state,
            Some(_) => return Err(foreign()),
            None => NarrowState::new(&form, options.seed),
        };
        Ok(Self { rules, run: Run::new(form, state), target: options.target(), evaluated: None })
    }

    /// The bounds by the solver's own arithmetic, widened by `slack` in scaled payoffs.
    fn ends(&self, slack: f64) -> [f64; 2] {
        let [first, second] =
            self.run.best_responses.map(|best| self.run.form.scale * (best + slack));
        [self.rules.constant_sum().unwrap_or(0.0) - second, first]
    }

    fn strategies(&self) -> [Arc<PublicStrategy>; 2] {
        let Run { form, state, .. } = &self.run;
        [0, 1].map(|player| Arc::new(export(self.rules, (form, player), &state.best[player])))
    }

    fn evaluate(&self, budget: &Budget) -> Result<Evaluated> {
        if let Some(known) = &self.evaluated {
            return Ok(known.clone());
        }
        let strategies = self.strategies();
        let evaluation = evaluate_stored(self.rules, &strategies, budget)?;
        Ok((strategies, evaluation))
    }

    pub fn state(&self) -> NarrowState {
        self.run.state.clone()
    }

    pub fn into_state(self) -> NarrowState {
        self.run.state
    }
}

impl<G: Game> Engine<G> for NarrowEngine<'_> {
    fn iterations(&self) -> u64 {
        self.run.state.iterations
    }

    fn start_from(&mut self, start: &Start<G>, budget: &Budget) -> Result<()> {
        let (stored, form) = (start.public_strategies(budget)?, self.run.form.clone());
        let strategies = [0, 1].map(|player| import(self.rules, (&form, player), &stored[player]));
        let state = NarrowState::playing(&form, strategies);
        self.run = Run::new(form, state);
        Ok(())
    }

    fn advance(&mut self, most: u64, budget: &Budget) -> Result<Option<f64>> {
        let before = self.run.best_responses;
        if !self.run.advance(most) {
            return Ok(None);
        }
        self.evaluated.take_if(|_| self.run.best_responses != before);
        let ([low, high], [lower, higher]) = (self.ends(0.0), self.ends(ROUNDING));
        if high - low > self.target && self.evaluated.is_none() {
            return Ok(Some(higher - lower));
        }
        Ok(Some(self.evaluated.insert(self.evaluate(budget)?).1.nash_conv()))
    }

    fn bounds(&self) -> Option<Bounds> {
        match &self.evaluated {
            Some((_, evaluation)) => evaluation.bounds(),
            None => Some(self.ends(ROUNDING).into()),
        }
    }

    fn outcome(&self, budget: &Budget) -> Result<Outcome<G>> {
        let (strategies, evaluation) = unless_stopped(self.evaluate(budget))?.unzip();
        let strategies = strategies.unwrap_or_else(|| self.strategies());
        Ok(Outcome::on_public_tree(
            strategies.into(),
            evaluation,
            "tuned, with squared regrets; the best profile so far",
        ))
    }
}
