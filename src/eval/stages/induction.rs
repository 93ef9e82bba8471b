//! Backward induction over the scores. Rounds with the same rules, strategies and scaled payoffs
//! are walked only once.

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::profile::{Identity, StageProfile, chances};
use crate::eval::{Evaluation, public};
use crate::game::stages::PlannedRound;
use crate::{Game, Result};

/// The figures of every score, by its index in the plan.
pub(crate) struct Induction {
    pub values: Vec<Vec<f64>>,
    pub best: Vec<Vec<f64>>,
    /// The probability of each outcome.
    pub chances: Vec<Vec<f64>>,
    constant_sum: Option<f64>,
}

impl Induction {
    /// The game from the score with this index on.
    pub fn evaluation(&self, index: usize) -> Evaluation {
        Evaluation::new(self.values[index].clone(), self.best[index].clone(), self.constant_sum)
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
) -> Result<Vec<f64>> {
    let stages = staged.form.stages;
    let Some(seat) = question.policies.iter().position(Option::is_none) else {
        return staged.with_policies(index, round, &*round.unpaid(stages), |policies| {
            chances(stages, round.kind, round.next.len(), policies)
        });
    };
    if question.payoffs.iter().all(|&bits| bits == 0) {
        return Ok(vec![0.0]);
    }
    let payoffs: Vec<f64> = question.payoffs.iter().copied().map(f64::from_bits).collect();
    let rules = round.paying(stages, &payoffs);
    staged.with_policies(index, round, &*rules, |policies| {
        Ok(vec![public::value(&*rules, policies, seat, true)?])
    })
}

pub(crate) fn induce<G: Game>(staged: &StageProfile<G>) -> Result<Induction> {
    let plan = &staged.plan;
    let (mut values, mut best) = (plan.payoffs.clone(), plan.payoffs.clone());
    let mut all_chances = vec![Vec::new(); plan.scores.len()];
    let mut answers = FxHashMap::<Question, Vec<f64>>::default();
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
        let found: Vec<Vec<f64>> = (open.par_iter().with_max_len(1))
            .map(|&(question, stage)| answer(staged, question, stage))
            .collect::<Result<_>>()?;
        answers.extend(open.into_iter().map(|(question, _)| question.clone()).zip(found));

        for ((index, round), questions) in plan.level(level).zip(&asked) {
            let chances = &answers[&questions[0]];
            for player in 0..values[index].len() {
                values[index][player] = round.expectation(&values, player, chances);
                best[index][player] = match round.seats.iter().position(|&own| own == player) {
                    None => round.expectation(&best, player, chances),
                    Some(seat) => {
                        let scale = Scale::of(&round.continuation_values(&best, player));
                        scale.low + scale.range * answers[&questions[1 + seat]][0]
                    }
                };
            }
            all_chances[index].clone_from(chances);
        }
    }
    let constant_sum = staged.form.stages.constant_sum();
    Ok(Induction { values, best, chances: all_chances, constant_sum })
}
