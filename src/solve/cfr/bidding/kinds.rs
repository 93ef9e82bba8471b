//! The kinds of round in a match, and what their outcomes pay at a score.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::compile::compile;
use super::graph::{Graph, Payoffs};
use crate::game::public::Rules;
use crate::game::stages::{Plan, PlannedRound, RoundRules, Stages};
use crate::solve::tuning::bidding as tuning;
use crate::{Budget, Bytes, Error, Result, parallel};

pub struct Kinds {
    kinds: FxHashMap<u64, (Arc<Kind>, RoundRules)>,
    /// For each score, its level in the plan.
    pub level_of: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Kind {
    pub graph: Graph,
    pub outcomes: usize,
    /// For each state and each total, the outcome of a call.
    outcome_of: Vec<u16>,
}

/// For each seat, what each outcome pays. Each seat's mean is 0, and all lie between -1 and 1.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stakes(Vec<Vec<f64>>);

impl Kinds {
    /// The tables may take half of the `memory`.
    pub fn require_memory(plan: &Plan, memory: Bytes) -> Result<()> {
        let kinds: FxHashSet<u64> = plan.forwards().map(|(_, round)| round.kind).collect();
        let needed = Bytes::new(2 * kinds.len() as u64 * tuning::BYTES_A_KIND);
        if needed.get() <= memory.get() {
            return Ok(());
        }
        let size =
            format!("the rounds of this match need {needed}, past the memory limit of {memory}");
        Err(Error::too_large(size, "try more memory"))
    }

    /// `None` unless every round is a bidding game in which the seats' payoffs have a constant sum.
    pub fn new(stages: &dyn Stages, plan: &Plan, budget: &Budget) -> Result<Option<Self>> {
        let firsts: FxHashMap<u64, &PlannedRound> =
            plan.forwards().map(|(_, round)| (round.kind, round)).collect();
        let fits =
            firsts.len() <= tuning::MOST_KINDS && Self::require_memory(plan, budget.memory).is_ok();
        if !fits || stages.constant_sum().is_none() || onlookers_care(plan) {
            return Ok(None);
        }
        let compiled = parallel::all(parallel::map(firsts, |(kind, round)| {
            budget.check().map(|()| Some((kind, Kind::new(stages, round)?)))
        }))?;
        let mut level_of = vec![0; plan.scores.len()];
        for (level, scores) in plan.levels.iter().enumerate() {
            scores.iter().for_each(|&score| level_of[score] = level);
        }
        Ok(compiled.into_iter().collect::<Option<_>>().map(|kinds| Self { kinds, level_of }))
    }

    pub fn get(&self, kind: u64) -> &Arc<Kind> {
        &self.kinds[&kind].0
    }

    pub fn rules(&self, kind: u64) -> &dyn Rules {
        &*self.kinds[&kind].1
    }

    /// `score` must have a round.
    pub fn of_score(&self, plan: &Plan, score: usize) -> &Kind {
        self.get(plan.rounds[score].as_ref().expect("the score has a round").kind)
    }
}

/// Whether a round can change the payoff of a player who has no seat in it.
fn onlookers_care(plan: &Plan) -> bool {
    let (mut least, mut most) = (plan.payoffs.clone(), plan.payoffs.clone());
    (0..plan.levels.len()).flat_map(|level| plan.level(level)).any(|(score, round)| {
        (0..plan.payoffs[score].len()).any(|player| {
            let ends = |values: &[Vec<f64>]| round.continuation_values(values, player).into_iter();
            least[score][player] = ends(&least).fold(f64::INFINITY, f64::min);
            most[score][player] = ends(&most).fold(f64::NEG_INFINITY, f64::max);
            least[score][player] < most[score][player] && !round.seats.contains(&player)
        })
    })
}

impl Kind {
    fn new(stages: &dyn Stages, round: &PlannedRound) -> Option<(Arc<Self>, RoundRules)> {
        let outcomes = u16::try_from(round.next.len()).ok()?;
        // A round that pays the number of its outcome shows which call leads to which.
        let numbers: Vec<f64> = (0..outcomes).map(f64::from).collect();
        let rules = stages.round(round.kind, &vec![numbers; round.seats.len()], Some(0.0));
        let compiled = compile(&*rules)?;
        let outcome =
            |paid: f64| Some(paid as u16).filter(|&o| o < outcomes && f64::from(o) == paid);
        let outcome_of =
            compiled.payoffs_of(&*rules, 0).into_iter().map(outcome).collect::<Option<_>>()?;
        let kind = Self { graph: compiled.graph, outcomes: outcomes.into(), outcome_of };
        Some((Arc::new(kind), rules))
    }

    /// Whether these can be the probabilities of the outcomes.
    pub fn takes(&self, chances: &[f64]) -> bool {
        chances.len() == self.outcomes && chances.iter().all(|chance| (0.0..=1.0).contains(chance))
    }

    pub fn payoffs(&self, stakes: &Stakes) -> Payoffs {
        let totals = self.graph.totals();
        Payoffs::new(&self.graph, |state, seat, total| {
            stakes.0[seat][usize::from(self.outcome_of[state * totals + total])] as f32
        })
    }

    /// The probability of each outcome, from those of each state and total.
    pub fn outcome_chances(&self, calls: &[f64]) -> Vec<f64> {
        let (mut chances, all) = (vec![0.0; self.outcomes], calls.iter().sum::<f64>());
        for (&outcome, chance) in self.outcome_of.iter().zip(calls) {
            chances[usize::from(outcome)] += chance;
        }
        chances.into_iter().map(|chance: f64| (chance / all).min(1.0)).collect()
    }
}

impl Stakes {
    /// The stakes of a round with these `values` at the next scores, and their scale. All seats
    /// have one scale, which keeps the sum constant.
    pub fn new(round: &PlannedRound, values: &[Vec<f64>]) -> (Self, f64) {
        let centred = |&player: &usize| {
            let payoffs = round.continuation_values(values, player);
            let mean = payoffs.iter().sum::<f64>() / payoffs.len() as f64;
            payoffs.iter().map(|payoff| payoff - mean).collect()
        };
        let mut stakes: Vec<Vec<f64>> = round.seats.iter().map(centred).collect();
        let scale = stakes.iter().flatten().fold(0.0, |most: f64, stake| most.max(stake.abs()));
        let size =
            round.next.iter().flat_map(|&next| &values[next]).fold(0.0, |a: f64, b| a.max(b.abs()));
        // Differences that are only rounding must not be blown up.
        let factor = if scale > 1e-12 * size { scale.recip() } else { 0.0 };
        stakes.iter_mut().flatten().for_each(|stake| *stake *= factor);
        (Self(stakes), scale)
    }

    pub fn fits(&self, kind: &Kind) -> bool {
        let seat_fits =
            |seat: &Vec<f64>| seat.len() == kind.outcomes && seat.iter().all(|x| x.abs() < 2.0);
        self.0.len() == kind.graph.players() && self.0.iter().all(seat_fits)
    }

    /// For each seat, the most by which an outcome pays otherwise under `other`.
    pub fn changes<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = f64> + 'a {
        let seats = self.0.iter().zip(&other.0);
        seats.map(|(a, b)| a.iter().zip(b).fold(0.0, |most: f64, (a, b)| most.max((a - b).abs())))
    }

    pub fn distance(&self, other: &Self) -> f64 {
        self.changes(other).sum()
    }
}
