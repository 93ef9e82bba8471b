//! CFR on the flat tree, for any game that fits in memory. The players update in turn.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::payoff_matrix::PayoffMatrix;
use super::random_weights;
use crate::eval::{self, Evaluation};
use crate::parallel;
use crate::solve::cfr::rule::{Coefficients, Rule};
use crate::solve::engine::{Engine, Outcome};
use crate::solve::tuning::flat::{
    ATTEMPT_GROWTH, CHECK_SHARE, FIRST_ATTEMPT, MAX_PREDICTED_SEQUENCES, MIN_CHECK_INTERVAL,
};
use crate::tree::{Decisions, EMPTY_SEQUENCE, SequenceForm, Tree};
use crate::{Budget, Error, Game, Profile, Result};

/// All that a run needs to go on.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct FlatState {
    rule: Rule,
    seed: u64,
    /// Whether to start afresh now and then, for games in which CFR may circle for ever.
    restarts: bool,
    iterations: u64,
    attempt: u64,
    /// The iterations since the last fresh start.
    age: u64,
    next_check: u64,
    learners: Vec<Learner>,
    best: Option<Checked>,
}

/// One player's numbers, one for each sequence.
#[derive(Clone, Serialize, Deserialize)]
struct Learner {
    regrets: Vec<f64>,
    strategy: Vec<f64>,
    /// The weighted sum of the realisation plans so far.
    average: Vec<f64>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Checked {
    probabilities: Vec<Vec<f64>>,
    evaluation: Evaluation,
}

impl FlatState {
    /// With no `rule`, picks the one that suits the game.
    pub fn new(form: &SequenceForm, rule: Option<Rule>, seed: u64) -> Self {
        let sequences: usize = form.decisions.iter().map(|own| own.sequences()).sum();
        let predicts = !form.is_two_player_constant_sum() || sequences <= MAX_PREDICTED_SEQUENCES;
        Self {
            rule: rule.unwrap_or(if predicts { Rule::PcfrPlus } else { Rule::Dcfr }),
            seed,
            restarts: rule.is_none() && !form.is_two_player_constant_sum(),
            iterations: 0,
            attempt: 0,
            age: 0,
            next_check: 1,
            learners: first_learners(form, seed, 0),
            best: None,
        }
    }

    fn fits(&self, form: &SequenceForm) -> bool {
        let learner_fits = |(own, learner): (&std::sync::Arc<Decisions>, &Learner)| {
            own.is_strategy(&learner.strategy)
                && [learner.regrets.len(), learner.average.len()] == [own.sequences(); 2]
                && learner.regrets.iter().all(|regret| regret.is_finite())
                && learner.average.iter().all(|weight| (0.0..1e300).contains(weight))
        };
        let best_fits = |Checked { probabilities, .. }: &Checked| {
            probabilities.len() == form.players()
                && form.decisions.iter().zip(probabilities).all(|(own, mix)| own.is_strategy(mix))
        };
        self.learners.len() == form.players()
            && form.decisions.iter().zip(&self.learners).all(learner_fits)
            && self.best.iter().all(best_fits)
    }
}

/// Seed 0 begins from uniform play, as the textbook algorithms do.
fn first_learners(form: &SequenceForm, seed: u64, attempt: u64) -> Vec<Learner> {
    let mut random = random_weights(seed, attempt);
    let is_uniform = seed == 0 && attempt == 0;
    let learner = |decisions: &std::sync::Arc<Decisions>| {
        let zeros = vec![0.0; decisions.sequences()];
        let weights: Vec<f64> =
            zeros.iter().map(|_| if is_uniform { 1.0 } else { random() }).collect();
        Learner { strategy: decisions.normalised(&weights), regrets: zeros.clone(), average: zeros }
    };
    form.decisions.iter().map(learner).collect()
}

impl Learner {
    fn update(&mut self, decisions: &Decisions, step: &Coefficients<f64>, utilities: &mut [f64]) {
        for set in decisions.sets.iter().rev() {
            let own = set.sequences();
            let value = match &utilities[own.clone()] {
                &[forced] => forced,
                values => {
                    step.update_set(values, &mut self.regrets[own.clone()], &mut self.strategy[own])
                }
            };
            utilities[set.parent as usize] += value;
        }
    }

    /// Writes the current realisation plan, and adds it to the average.
    fn play(&mut self, decisions: &Decisions, weight: f64, plan: &mut [f64]) {
        decisions.write_plan(&self.strategy, plan);
        self.average.iter_mut().zip(plan).for_each(|(sum, reach)| *sum += weight * *reach);
    }
}

/// The part of a run that knows no game, so that it is compiled once.
struct Run {
    state: FlatState,
    matrices: Vec<PayoffMatrix>,
    plans: Vec<Vec<f64>>,
    utilities: Vec<f64>,
}

impl Run {
    fn new(form: &SequenceForm, state: FlatState) -> Self {
        let matrix = |player| PayoffMatrix::new(form, player);
        let matrices = parallel::map(0..form.players(), matrix);
        let mut run = Self { state, matrices, plans: Vec::new(), utilities: Vec::new() };
        run.plans = eval::flat::plans(form, &run.current());
        run
    }

    fn current(&self) -> Vec<Vec<f64>> {
        self.state.learners.iter().map(|learner| learner.strategy.clone()).collect()
    }

    fn advance(&mut self, form: &SequenceForm) -> Result<Option<Evaluation>> {
        let state = &mut self.state;
        state.iterations += 1;
        state.age += 1;
        let (step, weight) = (state.rule.step(state.age), state.rule.weight(state.age));
        for (player, learner) in state.learners.iter_mut().enumerate() {
            let decisions = &form.decisions[player];
            self.utilities.resize(decisions.sequences(), 0.0);
            self.matrices[player].multiply(&self.plans, &mut self.utilities);
            learner.update(decisions, &step, &mut self.utilities);
            learner.play(decisions, weight, &mut self.plans[player]);
        }
        if state.age < state.next_check {
            return Ok(None);
        }
        state.next_check = state.age + (state.age / CHECK_SHARE).max(MIN_CHECK_INTERVAL);
        let best = self.state.best.take();
        let best = self.better_of(form, best)?;
        let evaluation = best.evaluation.clone();
        self.state.best = Some(best);
        self.restart_if_due(form);
        Ok(Some(evaluation))
    }

    fn restart_if_due(&mut self, form: &SequenceForm) {
        let state = &mut self.state;
        if state.restarts
            && state.age as f64 >= FIRST_ATTEMPT as f64 * ATTEMPT_GROWTH.powf(state.attempt as f64)
        {
            state.attempt += 1;
            (state.age, state.next_check) = (0, 1);
            state.learners = first_learners(form, state.seed, state.attempt);
            self.plans = eval::flat::plans(form, &self.current());
        }
    }

    /// The best of `best`, the average and, under the predictive rule, the last iterate, which
    /// often converges there, and sooner.
    fn better_of(&self, form: &SequenceForm, best: Option<Checked>) -> Result<Checked> {
        let check = |probabilities: Vec<Vec<f64>>| {
            let evaluation = eval::flat::evaluate(form, &probabilities)?;
            Ok::<_, Error>(Checked { probabilities, evaluation })
        };
        let average = || {
            let of = |(own, learner): (&std::sync::Arc<Decisions>, &Learner)| {
                let is_fresh = learner.average[EMPTY_SEQUENCE as usize] == 0.0;
                own.normalised(if is_fresh { &learner.strategy } else { &learner.average })
            };
            check(form.decisions.iter().zip(&self.state.learners).map(of).collect())
        };
        let last = || (self.state.rule == Rule::PcfrPlus).then(|| check(self.current()));
        let (average, last) = rayon::join(average, last);
        Ok([last.transpose()?, best].into_iter().flatten().fold(average?, |kept, other| {
            if other.evaluation.nash_conv() < kept.evaluation.nash_conv() { other } else { kept }
        }))
    }
}

pub(crate) struct FlatEngine<G: Game> {
    tree: Tree<G>,
    run: Run,
    /// Whether the last iteration ended with a check.
    is_checked: bool,
    /// How long the last iteration with a check took.
    check_time: Duration,
}

impl<G: Game> FlatEngine<G> {
    pub fn new(tree: Tree<G>, mut state: FlatState) -> Result<Self> {
        if !state.fits(&tree.form) {
            return Err(Error::strategy("the run to resume belongs to another game"));
        }
        // Stored figures are not trusted.
        if let Some(best) = &mut state.best {
            best.evaluation = eval::flat::evaluate(&tree.form, &best.probabilities)?;
        }
        Ok(Self {
            run: Run::new(&tree.form, state),
            tree,
            is_checked: false,
            check_time: Duration::ZERO,
        })
    }

    pub fn state(&self) -> FlatState {
        self.run.state.clone()
    }

    pub fn into_state(self) -> FlatState {
        self.run.state
    }
}

impl<G: Game> Engine<G> for FlatEngine<G> {
    fn iterations(&self) -> u64 {
        self.run.state.iterations
    }

    fn advance(&mut self, _most: u64, _: &Budget) -> Result<Option<f64>> {
        let started = Instant::now();
        let evaluation = self.run.advance(&self.tree.form)?;
        self.is_checked = evaluation.is_some();
        if self.is_checked {
            self.check_time = started.elapsed();
        }
        Ok(evaluation.map(|evaluation| evaluation.nash_conv()))
    }

    fn bounds(&self) -> Option<crate::Bounds> {
        self.run.state.best.as_ref()?.evaluation.bounds()
    }

    fn flat_form(&self) -> Option<(&SequenceForm, bool)> {
        Some((&self.tree.form, self.run.state.restarts))
    }

    fn time_to_finish(&self) -> Duration {
        self.check_time
    }

    fn outcome(&self, _: &Budget) -> Result<Outcome<G>> {
        let best = match self.run.state.best.clone() {
            Some(best) if self.is_checked => best,
            best => self.run.better_of(&self.tree.form, best)?,
        };
        let profile = Profile::from_sequences(&self.tree, best.probabilities);
        Ok(Outcome::new(profile, best.evaluation, self.run.state.rule.algorithm()))
    }
}
