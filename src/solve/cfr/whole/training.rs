//! The iterations of a rule. Nothing here knows a game, so it is compiled once.

use std::sync::Arc;

use super::learner::{Learner, Playing, jumps};
use super::payoffs::{Payoffs, Plan, Segment};
use super::state::{Probabilities, WholeState};
use super::sweep::{CompiledRule, Sweep};
use crate::solve::cfr::random_weights;
use crate::solve::engine::{Iterate, foreign};
use crate::solve::rules::{Scheme, Sets, Updates};
use crate::solve::tuning::flat::{FIRST_ATTEMPT, HUGE_SEQUENCES, PARALLEL_SEQUENCES};
use crate::tree::{Decisions, normalise, zeros};
use crate::{Error, Result, parallel};

/// Makes one player expect, with some `confidence`, a known opponent in place of the learning one.
pub(crate) struct Tilt {
    pub player: usize,
    pub confidence: f64,
    /// What each of the player's sequences earns against the known opponent.
    pub utilities: Vec<f64>,
}

impl Tilt {
    fn apply(&self, player: usize, first: usize, utilities: &mut [f64]) {
        if player == self.player {
            for (utility, known) in utilities.iter_mut().zip(&self.utilities[first..]) {
                *utility = (1.0 - self.confidence) * *utility + self.confidence * known;
            }
        }
    }
}

/// What is fixed about one player.
struct Shape {
    decisions: Arc<Decisions>,
    segments: Vec<Segment>,
    /// Empty while the plans are.
    jumps: Vec<u32>,
}

/// What one pass over a player's segments does, in this order.
#[derive(Clone, Copy, Default)]
struct Pass {
    /// Runs the rule: its prediction if true, and else its update.
    predicts: Option<bool>,
    /// Adds the old plan to the average with the first weight, makes the new plan, and adds that
    /// with the second.
    weights: Option<[f64; 2]>,
}

pub(crate) struct Training<'a> {
    pub(super) state: WholeState,
    pub tilt: Option<Tilt>,
    rule: Box<dyn CompiledRule + 'a>,
    gamma: Option<f64>,
    scheme: Scheme,
    payoffs: Arc<dyn Payoffs + 'a>,
    shapes: Vec<Shape>,
    /// These two are empty until a pass needs them.
    plans: Vec<Plan>,
    /// Zero between passes.
    utilities: Vec<f64>,
}

/// Cuts the first `count` numbers off `rest`.
fn take<'a>(rest: &mut &'a mut [f64], count: usize) -> &'a mut [f64] {
    rest.split_off_mut(..count).unwrap_or_default()
}

impl<'a> Training<'a> {
    /// A `state` without learners is given its first ones.
    pub(super) fn new(
        decisions: &[Arc<Decisions>],
        payoffs: Arc<dyn Payoffs + 'a>,
        state: WholeState,
        own_rule: Option<Box<dyn CompiledRule + 'a>>,
    ) -> Result<Self> {
        let (rule, gamma) = state.recipe.rule(&state.parameters, own_rule)?;
        let scheme = state.parameters.updates.into_iter().fold(rule.scheme(), Scheme::updates);
        let shape = |(player, own): (usize, &Arc<Decisions>)| Shape {
            decisions: own.clone(),
            segments: payoffs.segments(player),
            jumps: Vec::new(),
        };
        let shapes: Vec<_> = decisions.iter().enumerate().map(shape).collect();
        let (plans, utilities) = (Vec::new(), Vec::new());
        let mut training =
            Self { state, tilt: None, rule, gamma, scheme, payoffs, shapes, plans, utilities };
        if training.state.iterations == 0 && training.state.learners.is_empty() {
            training.start_afresh();
        } else if !training.state.fits(decisions, scheme.memory) {
            return Err(foreign());
        }
        Ok(training)
    }

    /// Forgets all but the locks. Seed 0 begins from uniform play, as the textbook algorithms do.
    pub fn start_afresh(&mut self) {
        let state = &mut self.state;
        let mut random = random_weights(state.seed, state.attempt);
        let is_uniform = state.seed == 0 && state.attempt == 0;
        state.learners.resize_with(self.shapes.len(), Learner::default);
        for (player, Shape { decisions, .. }) in self.shapes.iter().enumerate() {
            let weight = |_| if is_uniform { 1.0 } else { random() };
            let weights: Vec<f64> = (0..decisions.sequences()).map(weight).collect();
            let mut strategy = decisions.normalised(&weights);
            for (set, _) in decisions.sets.iter().zip(&state.locked[player]).filter(|set| *set.1) {
                let kept = &state.learners[player].strategy[set.sequences()];
                strategy[set.sequences()].copy_from_slice(kept);
            }
            state.memories[player] = vec![0.0; self.scheme.memory * strategy.len()];
            state.learners[player] = Learner::new(strategy);
        }
        (state.age, state.next_check) = (0, 1);
        self.make_plans(f64::from(self.scheme.faces_average));
    }

    /// Takes these probabilities at all sets that are not locked, with the regrets and the age of a
    /// run that had found them.
    pub(super) fn start_from(&mut self, mut probabilities: Probabilities) {
        for (player, own) in probabilities.iter_mut().enumerate() {
            let sets = self.shapes[player].decisions.sets.iter().zip(&self.state.locked[player]);
            for (set, _) in sets.filter(|set| *set.1) {
                own[set.sequences()]
                    .copy_from_slice(&self.state.learners[player].strategy[set.sequences()]);
            }
        }
        // The others tremble, so that sets off the path have something at stake too.
        let trembling = |(shape, own): (&Shape, &Vec<f64>)| {
            shape.decisions.normalised(&own.iter().map(|share| share + 0.01).collect::<Vec<_>>())
        };
        let plans = self
            .plans_of(&self.shapes.iter().zip(&probabilities).map(trembling).collect::<Vec<_>>());
        let mut all_at_stake = 0.0;
        for (player, own) in probabilities.iter().enumerate() {
            // The best and the worst that each sequence can earn.
            let mut best = self.utilities_against(player, &plans);
            let (mut worst, learner) = (best.clone(), &mut self.state.learners[player]);
            for set in self.shapes[player].decisions.sets.iter().rev() {
                let high = best[set.sequences()].iter().copied().fold(f64::MIN, f64::max);
                let low = worst[set.sequences()].iter().copied().fold(f64::MAX, f64::min);
                (best[set.parent as usize], worst[set.parent as usize]) =
                    (best[set.parent as usize] + high, worst[set.parent as usize] + low);
                set.sequences()
                    .for_each(|sequence| learner.regrets[sequence] = own[sequence] * (high - low));
            }
            learner.strategy.clone_from(own);
            learner.average.fill(0.0);
            all_at_stake += best[0] - worst[0];
        }
        // The gap of these rules falls about as the square of the iterations.
        let age = (all_at_stake / self.gap(&probabilities))
            .sqrt()
            .min(FIRST_ATTEMPT as f64 / 2.0)
            .max(1.0) as u64;
        let weight = |age| {
            self.gamma.map_or_else(|| self.rule.weight(age), |gamma| (age as f64).powf(gamma))
        };
        let total = (1..=age).map(weight).sum();
        (self.state.age, self.state.next_check) = (age, age + 1);
        self.make_plans(total);
    }

    /// Makes a set keep these probabilities, from the next fresh start on.
    pub(super) fn lock(&mut self, player: usize, set: usize, probabilities: &[f64]) {
        let sets = &self.shapes[player].decisions.sets;
        self.state.locked[player].resize(sets.len(), false);
        self.state.locked[player][set] = true;
        self.state.learners[player].strategy[sets[set].sequences()].copy_from_slice(probabilities);
    }

    fn make_plans(&mut self, weight: f64) {
        if self.plans.is_empty() {
            let plan = |shape: &Shape| Plan {
                reach: zeros(shape.decisions.sequences()),
                played: vec![Vec::new(); shape.segments.len()],
            };
            self.plans = self.shapes.iter().map(plan).collect();
            self.utilities = zeros(self.most_sequences());
            self.shapes.iter_mut().for_each(|shape| shape.jumps = jumps(&shape.decisions));
        }
        self.pass_all(Pass { predicts: None, weights: Some([0.0, weight]) });
    }

    /// In a huge game, leaves the memory that only iterations need to a check.
    pub(super) fn make_room(&mut self) {
        if self.is_huge() {
            (self.plans, self.utilities) = (Vec::new(), Vec::new());
            self.shapes.iter_mut().for_each(|shape| shape.jumps = Vec::new());
        }
    }

    pub fn iterate(&mut self) {
        if self.plans.is_empty() {
            self.make_plans(0.0);
        }
        self.state.iterations += 1;
        self.state.age += 1;
        let age = self.state.age;
        self.rule.begin(age);
        let weight =
            self.gamma.map_or_else(|| self.rule.weight(age), |gamma| (age as f64).powf(gamma));
        let weights = Some(if self.scheme.averages_next { [0.0, weight] } else { [weight, 0.0] });
        if self.scheme.is_extragradient {
            self.pass_all(Pass { predicts: Some(true), weights: None });
            self.make_plans(0.0);
        }
        if self.scheme.updates == Updates::Alternating {
            self.pass_all(Pass { predicts: Some(false), weights });
        } else {
            self.pass_all(Pass { predicts: Some(false), weights: None });
            self.pass_all(Pass { predicts: None, weights });
        }
    }

    fn pass_all(&mut self, pass: Pass) {
        (0..self.shapes.len()).for_each(|player| self.pass(player, pass));
    }

    fn pass(&mut self, player: usize, pass: Pass) {
        if !(self.scheme.is_all_at_once && pass.predicts == Some(false)) {
            return self.pass_segments(player, pass);
        }
        self.pass_segments(player, Pass { weights: None, ..pass });
        self.update_all(player);
        self.pass_segments(player, Pass { predicts: None, ..pass });
    }

    /// Hands the rule the values that a sweep has left, without that of the empty sequence.
    fn update_all(&mut self, player: usize) {
        let (sets, locked) = (&self.shapes[player].decisions.sets, &self.state.locked[player]);
        let Learner { regrets, strategy, .. } = &mut self.state.learners[player];
        let before = if locked.is_empty() { Vec::new() } else { strategy.clone() };
        let sizes: Vec<u32> = sets.iter().map(|set| set.sequences().len() as u32).collect();
        let (values, regrets) = (&self.utilities[1..strategy.len()], &mut regrets[1..]);
        self.rule.update_all(Sets {
            player,
            sizes: &sizes,
            values,
            regrets,
            strategy: &mut strategy[1..],
        });
        self.utilities.fill(0.0);
        for (index, set) in sets.iter().enumerate() {
            let mix = &mut strategy[set.sequences()];
            if locked.get(index) == Some(&true) {
                mix.copy_from_slice(&before[set.sequences()]);
            } else if !mix.iter().any(|score| score.is_nan()) {
                mix.iter_mut().for_each(|score| *score = score.max(0.0));
                normalise(mix);
            }
        }
    }

    fn pass_segments(&mut self, player: usize, pass: Pass) {
        let averages = (self.scheme.faces_average && pass.predicts.is_some()).then(|| {
            let plan = |Learner { average, .. }: &Learner| {
                Plan::unlisted(average.iter().map(|sum| sum / average[0]).collect())
            };
            self.state.learners.iter().map(plan).collect::<Vec<_>>()
        });
        let mut plan = std::mem::take(&mut self.plans[player]);
        let (others, shape) = (averages.as_ref().unwrap_or(&self.plans), &self.shapes[player]);
        let Learner { regrets, strategy, average } = &mut self.state.learners[player];
        let memory = &mut self.state.memories[player];
        let mut rest = [&mut self.utilities, regrets, strategy, average, &mut plan.reach]
            .map(Vec::as_mut_slice);
        let (mut memory, locked) = (&mut memory[..], &self.state.locked[player]);
        let parts = shape.segments.iter().zip(&mut plan.played).map(|(segment, played)| {
            let count = segment.sequences.len();
            let numbers = rest.each_mut().map(|rest| take(rest, count));
            (segment, played, numbers, take(&mut memory, count * self.scheme.memory))
        });
        let work = |(segment, played, numbers, memory): (&Segment, _, [&mut [f64]; 5], _)| {
            let [utilities, regrets, strategy, average, reach] = numbers;
            let (first, sets) =
                (segment.sequences.start, &shape.decisions.sets[..segment.sets.end]);
            if let Some(predicts) = pass.predicts {
                self.payoffs.add_utilities(player, first, others, utilities);
                self.tilt.iter().for_each(|tilt| tilt.apply(player, first, utilities));
                let locked = locked.get(segment.sets.clone()).unwrap_or_default();
                let (sets, strategy) = (&sets[segment.sets.start..], &mut *strategy);
                let keeps_values = self.scheme.is_all_at_once && !predicts;
                let sweep = Sweep {
                    sets,
                    locked,
                    first,
                    utilities,
                    regrets,
                    strategy,
                    memory,
                    keeps_values,
                };
                self.rule.sweep(sweep, predicts);
            }
            if let Some([old, new]) = pass.weights {
                let mut playing = Playing { first, reach, played, average };
                if old != 0.0 {
                    playing.add_to_average(old);
                }
                playing.follow(strategy, sets, &shape.jumps, segment.sets.start);
                if new != 0.0 {
                    playing.add_to_average(new);
                }
            }
        };
        if shape.segments.len() > 1 {
            parallel::map(parts, work);
        } else {
            parts.for_each(work);
        }
        self.plans[player] = plan;
    }

    /// The iterate that is the rule's answer.
    pub fn answer(&self) -> Iterate {
        if self.scheme.returns_last { Iterate::Last } else { Iterate::Average }
    }

    fn most_sequences(&self) -> usize {
        self.shapes.iter().map(|shape| shape.decisions.sequences()).max().unwrap_or(0)
    }

    pub(super) fn is_huge(&self) -> bool {
        self.most_sequences() > HUGE_SEQUENCES
    }

    fn is_large(&self) -> bool {
        self.most_sequences() > PARALLEL_SEQUENCES
    }

    pub fn probabilities(&self, iterate: Iterate) -> Result<Probabilities> {
        let is_trusted = self.state.recipe.keeps_best();
        let of = |(shape, learner): (&Shape, &Learner)| match iterate {
            _ if !(is_trusted || learner.fits(&shape.decisions)) => Err(Error::strategy(format!(
                "by iteration {}, the update rule has given probabilities that are no \
                 distribution, a regret that is no number, or a weight that is negative or infinite",
                self.state.iterations
            ))),
            Iterate::Average => Ok(learner.average_strategy(&shape.decisions)),
            Iterate::Last => Ok(shape.decisions.normalised(&learner.strategy)),
        };
        let players = self.shapes.iter().zip(&self.state.learners);
        parallel::all(parallel::map_if(self.is_large(), players, of))
    }

    fn plans_of(&self, probabilities: &[Vec<f64>]) -> Vec<Plan> {
        let plan = |(shape, own): (&Shape, &Vec<f64>)| Plan::unlisted(shape.decisions.plan(own));
        parallel::map_if(self.is_large(), self.shapes.iter().zip(probabilities), plan)
    }

    fn utilities_against(&self, player: usize, plans: &[Plan]) -> Vec<f64> {
        let mut utilities = zeros(self.shapes[player].decisions.sequences());
        for Segment { sequences, .. } in &self.shapes[player].segments {
            let own = &mut utilities[sequences.clone()];
            self.payoffs.add_utilities(player, sequences.start, plans, own);
        }
        utilities
    }

    /// What each sequence of `player` earns at once against the others' `probabilities`.
    pub fn utilities(&self, player: usize, probabilities: &[Vec<f64>]) -> Vec<f64> {
        self.utilities_against(player, &self.plans_of(probabilities))
    }

    /// Each player's value, and that of a best response that keeps to the locks. It is quicker
    /// than `eval`, and has no allowance for rounding.
    pub fn responses(&self, probabilities: &[Vec<f64>]) -> Vec<[f64; 2]> {
        let plans = self.plans_of(probabilities);
        parallel::map_if(self.is_large(), 0..plans.len(), |player| {
            let mut values = self.utilities_against(player, &plans);
            self.tilt.iter().for_each(|tilt| tilt.apply(player, 0, &mut values));
            let value = values.iter().zip(&plans[player].reach).map(|(u, p)| u * p).sum();
            for (index, set) in self.shapes[player].decisions.sets.iter().enumerate().rev() {
                let own = values[set.sequences()].iter();
                values[set.parent as usize] += match self.state.locked[player].get(index) {
                    Some(true) => {
                        own.zip(&probabilities[player][set.sequences()]).map(|(u, p)| u * p).sum()
                    }
                    _ => own.fold(f64::NEG_INFINITY, |best, &u| if u > best { u } else { best }),
                };
            }
            [value, values[0]]
        })
    }

    /// What the players together gain by those responses.
    pub fn gap(&self, probabilities: &[Vec<f64>]) -> f64 {
        self.responses(probabilities).iter().map(|[value, best]| (best - value).max(0.0)).sum()
    }
}
