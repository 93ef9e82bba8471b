//! Backward induction over the scores. Rounds with the same rules, strategies and scaled payoffs
//! are walked only once.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::profile::{Identity, StageProfile, chances};
use crate::eval::constant_sum::require_sum;
use crate::eval::evaluation::roundings;
use crate::eval::{Evaluation, Rounded, public};
use crate::game::stages::{Plan, PlannedRound, Stages};
use crate::parallel;
use crate::tree::Scalar;
use crate::{Error, Game, Result};

/// The figures of every score, by its index in the plan.
pub(crate) struct Induction {
    pub values: Vec<Vec<f64>>,
    pub best: Vec<Vec<f64>>,
    /// The probability of each outcome.
    pub chances: Vec<Vec<f64>>,
    /// The most by which rounding can have moved the figures of each score.
    allowances: Vec<f64>,
    /// The size of the largest final payoff.
    scale: f64,
    constant_sum: Option<f64>,
}

impl Induction {
    /// The game from the score with this index on.
    pub fn evaluation(&self, index: usize) -> Result<Evaluation> {
        let rounded =
            |&value| Rounded { value, allowance: self.allowances[index], scale: self.scale };
        let [values, best] = [&self.values, &self.best]
            .map(|all| all[index].iter().map(rounded).collect::<Vec<_>>());
        Evaluation::new(&values, &best, self.constant_sum)
    }
}

/// The positive affine map that takes some payoffs onto 0 to 1. It changes no best response.
#[derive(Clone, Copy)]
pub(crate) struct Scale {
    pub low: f64,
    pub range: f64,
}

impl Scale {
    pub fn of(payoffs: &[f64]) -> Self {
        let low = payoffs.iter().copied().fold(f64::INFINITY, f64::min);
        Self { low, range: payoffs.iter().copied().fold(low, f64::max) - low }
    }

    pub fn apply(self, payoff: f64) -> f64 {
        if self.range > 0.0 { (payoff - self.low) / self.range } else { 0.0 }
    }
}

/// What one or a few walks of a round find out.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Question {
    kind: u64,
    /// `None` for the seat that responds. With no such seat, it asks for the outcomes' chances.
    policies: Vec<Option<Identity>>,
    /// The bits of the responder's scaled payoffs.
    payoffs: Vec<u64>,
}

/// The question of the chances, then that of each seat's best response.
fn questions(round: &PlannedRound, identities: &[Identity], best: &[Vec<f64>]) -> Vec<Question> {
    let policies: Vec<_> = identities.iter().copied().map(Some).collect();
    let mut questions = vec![Question { kind: round.kind, policies, payoffs: Vec::new() }];
    for (seat, &player) in round.seats.iter().enumerate() {
        let (continuation, mut question) =
            (round.continuation_values(best, player), questions[0].clone());
        let scale = Scale::of(&continuation);
        question.policies[seat] = None;
        question.payoffs = continuation.iter().map(|&x| scale.apply(x).to_bits()).collect();
        questions.push(question);
    }
    questions
}

fn answer<G: Game>(
    staged: &StageProfile<G>,
    question: &Question,
    (index, round): (usize, &PlannedRound),
) -> Result<Vec<Rounded>> {
    staged.budget.check()?;
    let stages = staged.form.stages;
    let Some(seat) = question.policies.iter().position(Option::is_none) else {
        return staged.with_policies(index, round, &*round.unpaid(stages), |policies| {
            chances(stages, round.kind, round.next.len(), policies, staged.budget)
        });
    };
    if question.payoffs.iter().all(|&bits| bits == 0) {
        return Ok(vec![Rounded::default()]);
    }
    let payoffs: Vec<f64> = question.payoffs.iter().copied().map(f64::from_bits).collect();
    let rules = round.paying(stages, &payoffs);
    staged.with_policies(index, round, &*rules, |policies| {
        Ok(vec![public::value(&*rules, policies, seat, true, staged.budget)?])
    })
}

/// The sum of the final payoffs, if it is constant. An error if the game declares another.
fn constant_sum(stages: &dyn Stages, plan: &Plan) -> Result<Option<f64>> {
    let mut all = Vec::new();
    for index in (0..plan.scores.len()).filter(|&index| plan.rounds[index].is_none()) {
        require_sum(plan.payoffs[index].iter().copied(), stages.constant_sum()).map_err(
            |reason| {
                let history = format!("up to the score {}", stages.score_label(plan.scores[index]));
                Error::InvalidGame { history, reason }
            },
        )?;
        all.extend(&plan.payoffs[index]);
    }
    Ok(stages
        .constant_sum()
        .or_else(|| f64::constant_sum(all.chunks_exact(stages.players().max(1)))))
}

pub(crate) fn induce<G: Game>(staged: &StageProfile<G>) -> Result<Induction> {
    let plan = &staged.plan;
    let (mut values, mut best) = (plan.payoffs.clone(), plan.payoffs.clone());
    let mut all_chances = vec![Vec::new(); plan.scores.len()];
    let constant_sum = constant_sum(staged.form.stages, plan)?;
    let size = plan.payoffs.iter().flatten().fold(0.0, |size: f64, payoff| size.max(payoff.abs()));
    let gap =
        |payoffs: &[f64]| constant_sum.map_or(0.0, |sum| (payoffs.iter().sum::<f64>() - sum).abs());
    let mut allowances: Vec<f64> = plan.payoffs.iter().map(|payoffs| gap(payoffs)).collect();
    let mut answers = FxHashMap::<Question, Vec<Rounded>>::default();
    for level in 0..plan.levels.len() {
        let asked: Vec<Vec<Question>> = (plan.level(level))
            .map(|(index, round)| questions(round, &staged.identities(index, round), &best))
            .collect();
        let mut open = IndexMap::with_hasher(FxBuildHasher);
        for (stage, questions) in plan.level(level).zip(&asked) {
            for question in questions.iter().filter(|question| !answers.contains_key(question)) {
                open.entry(question).or_insert(stage);
            }
        }
        let open: Vec<_> = open.into_iter().collect();
        let found: Vec<Vec<Rounded>> =
            parallel::all(parallel::map(&open, |&(question, stage)| {
                answer(staged, question, stage)
            }))?;
        answers.extend(open.into_iter().map(|(question, _)| question.clone()).zip(found));

        for ((index, round), questions) in plan.level(level).zip(&asked) {
            let chances: &Vec<f64> =
                &answers[&questions[0]].iter().map(|chance| chance.value).collect();
            // The answers are in units of the range of the payoffs. A score also inherits the error
            // of its continuation values, and adds that of scaling them and of their weighted sum.
            let own: f64 = questions
                .iter()
                .flat_map(|question| &answers[question])
                .map(|found| found.allowance)
                .sum();
            let inherited = round.next.iter().map(|&next| allowances[next]).fold(0.0, f64::max);
            allowances[index] = inherited + size * (2.0 * own + roundings(round.next.len() + 6));
            for player in 0..values[index].len() {
                values[index][player] = round.expectation(&values, player, chances);
                best[index][player] = match round.seats.iter().position(|&own| own == player) {
                    None => round.expectation(&best, player, chances),
                    Some(seat) => {
                        let scale = Scale::of(&round.continuation_values(&best, player));
                        scale.low + scale.range * answers[&questions[1 + seat]][0].value
                    }
                };
            }
            all_chances[index].clone_from(chances);
        }
    }
    Ok(Induction { values, best, chances: all_chances, allowances, scale: size, constant_sum })
}
