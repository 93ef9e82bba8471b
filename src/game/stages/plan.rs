//! All the scores of a game in stages, in the order of backward induction.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{RoundRules, Stage, Stages};
use crate::{Budget, Bytes, Error, Result};

const MAX_SCORES: usize = 250_000;
/// About what a plan, a solver and an evaluation together hold for each score.
pub(crate) const SCORE_BYTES: u64 = 1000;

/// Scores are known by their index here. The first score has index 0.
pub(crate) struct Plan {
    pub scores: Vec<u64>,
    /// For each score its round, unless the game is over.
    pub rounds: Vec<Option<PlannedRound>>,
    /// For each score the final payoffs; zeros where a round is still to play.
    pub payoffs: Vec<Vec<f64>>,
    /// The scores with a round, by the most rounds that can follow. A level leads only to lower
    /// ones.
    pub levels: Vec<Vec<usize>>,
}

pub(crate) struct PlannedRound {
    pub kind: u64,
    pub seats: Vec<usize>,
    /// The index of the score after each outcome.
    pub next: Vec<usize>,
}

impl PlannedRound {
    /// The round in which every seat gets the same `payoffs`, one an outcome.
    pub fn paying(&self, stages: &dyn Stages, payoffs: &[f64]) -> RoundRules {
        stages.round(self.kind, &vec![payoffs.to_vec(); self.seats.len()], None)
    }

    /// The round, for questions in which payoffs do not matter.
    pub fn unpaid(&self, stages: &dyn Stages) -> RoundRules {
        self.paying(stages, &vec![0.0; self.next.len()])
    }

    /// What `player` has after each outcome, by a table of values for each score and player.
    pub fn continuation_values(&self, values: &[Vec<f64>], player: usize) -> Vec<f64> {
        self.next.iter().map(|&next| values[next][player]).collect()
    }

    /// What `player` can expect if the outcomes have these `chances`.
    pub fn expectation(&self, values: &[Vec<f64>], player: usize, chances: &[f64]) -> f64 {
        self.next.iter().zip(chances).map(|(&next, chance)| chance * values[next][player]).sum()
    }
}

impl Plan {
    pub fn new(stages: &dyn Stages, memory: Bytes) -> Result<Self> {
        Self::within(stages, &Budget::new().memory(memory))
    }

    pub fn within(stages: &dyn Stages, budget: &Budget) -> Result<Self> {
        let players = stages.players();
        let fault = |score: u64, reason: &str| Error::InvalidGame {
            history: format!("up to the score {}", stages.score_label(score)),
            reason: reason.into(),
        };
        let mut scores = IndexSet::<u64, FxBuildHasher>::from_iter([stages.first_score()]);
        let (mut rounds, mut payoffs, mut shapes) = (Vec::new(), Vec::new(), FxHashMap::default());
        while let Some(&score) = scores.get_index(rounds.len()) {
            require_room(scores.len(), budget.memory)?;
            budget.check()?;
            match stages.stage(score) {
                Stage::Over(paid)
                    if paid.len() == players && paid.iter().all(|x| x.is_finite()) =>
                {
                    rounds.push(None);
                    payoffs.push(paid);
                }
                Stage::Over(_) => return Err(fault(score, "each player needs a finite payoff")),
                Stage::Round { kind, seats, next } => {
                    let shape = (seats.len(), next.len());
                    let sits_once = |(seat, player): (usize, &usize)| {
                        *player < players && !seats[..seat].contains(player)
                    };
                    if seats.is_empty() || !seats.iter().enumerate().all(sits_once) {
                        return Err(fault(score, "the seats of a round need different players"));
                    } else if next.is_empty() || *shapes.entry(kind).or_insert(shape) != shape {
                        let reason = "rounds of one kind need equal numbers of seats and outcomes";
                        return Err(fault(score, reason));
                    }
                    let next = next.into_iter().map(|next| scores.insert_full(next).0).collect();
                    rounds.push(Some(PlannedRound { kind, seats, next }));
                    payoffs.push(vec![0.0; players]);
                }
            }
        }
        let levels =
            levels(&rounds).map_err(|index| fault(scores[index], "a score can come twice"))?;
        Ok(Self { scores: scores.into_iter().collect(), rounds, payoffs, levels })
    }

    /// The scores of one level, with their rounds.
    pub fn level(&self, level: usize) -> impl Iterator<Item = (usize, &PlannedRound)> + Clone {
        self.levels[level].iter().filter_map(|&index| Some((index, self.rounds[index].as_ref()?)))
    }

    /// All scores with a round, each before those that it leads to.
    pub fn forwards(&self) -> impl Iterator<Item = (usize, &PlannedRound)> {
        (0..self.levels.len()).rev().flat_map(|level| self.level(level))
    }

    /// The probability of each score, from the `chance` of an outcome at a score.
    pub fn reach(&self, chance: impl Fn(usize, usize) -> f64) -> Vec<f64> {
        let mut reach = vec![0.0; self.scores.len()];
        reach[0] = 1.0;
        for (index, round) in self.forwards() {
            for (outcome, &next) in round.next.iter().enumerate() {
                reach[next] += reach[index] * chance(index, outcome);
            }
        }
        reach
    }
}

fn require_room(scores: usize, memory: Bytes) -> Result<()> {
    if scores > MAX_SCORES {
        let size = format!("the game has more than the limit of {MAX_SCORES} scores");
        Err(Error::too_large(size, "try fewer players or a shorter match"))
    } else if scores as u64 * SCORE_BYTES > memory.get() {
        let size = format!("{scores} or more scores need more than the memory limit of {memory}");
        Err(Error::too_large(size, "try more memory, fewer players or a shorter match"))
    } else {
        Ok(())
    }
}

/// Peels the scores off from the end. The error is a score from which play can go on for ever.
fn levels(rounds: &[Option<PlannedRound>]) -> Result<Vec<Vec<usize>>, usize> {
    let mut before = vec![Vec::new(); rounds.len()];
    let mut waiting = vec![0; rounds.len()];
    for (index, round) in rounds.iter().enumerate() {
        for &next in round.iter().flat_map(|round| &round.next) {
            before[next].push(index);
            waiting[index] += 1;
        }
    }
    let mut levels = Vec::new();
    let mut known: Vec<usize> = (0..rounds.len()).filter(|&index| waiting[index] == 0).collect();
    loop {
        let mut level = Vec::new();
        for &index in known.iter().flat_map(|&next| &before[next]) {
            waiting[index] -= 1;
            level.extend((waiting[index] == 0).then_some(index));
        }
        if level.is_empty() {
            return waiting.iter().position(|&count| count > 0).map_or(Ok(levels), Err);
        }
        levels.push(level.clone());
        known = level;
    }
}
