//! The kinds of round in a match, each with its graph.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::game::public::Hands;
use crate::game::stages::{Plan, PlannedRound, RoundRules, SCORE_BYTES, Stages};
use crate::solve::grow::{Known, require_fit};
use crate::{Budget, Bytes, Error, Result};

/// The kinds of round whose sizes stand for all.
const SAMPLED_KINDS: usize = 32;
/// What a kind of round takes, as a fixed part and a part for each hand of each seat: first for its
/// smallest tree with the strategies kept of it, and then for its graph with the game's tables.
const KIND_BYTES: [[usize; 2]; 2] = [[8_000, 200], [250_000, 100]];

/// A graph up to this size counts by that estimate. For a job it is read whole, and earlier, which
/// must not change the run.
const SMALL_GRAPH_BYTES: usize = 4 << 20;

pub struct Kinds<'a> {
    pub stages: &'a dyn Stages,
    /// Empty if the graphs do not fit in memory. Each is then read again whenever its round runs.
    kept: FxHashMap<u64, OnceLock<Arc<Kind>>>,
    usual_bytes: usize,
    /// Whether the seats' payoffs have a constant sum in every round.
    pub is_zero_sum: bool,
    /// Whether seats choose their hands.
    pub has_choices: bool,
    /// What is left of the memory for the trees and the graphs.
    pub memory: f64,
    /// For each score, its level in the plan.
    pub level_of: Vec<usize>,
}

pub struct Kind {
    pub known: Known,
    /// A round that pays the number of its outcome, which shows where each ending leads.
    pub rules: RoundRules,
}

impl<'a> Kinds<'a> {
    /// Refuses a match whose rounds cannot fit in memory, before any is solved.
    pub fn new(stages: &'a dyn Stages, plan: &Plan, budget: &Budget) -> Result<Self> {
        let mut seen = FxHashSet::default();
        let kinds: Vec<&PlannedRound> = plan
            .forwards()
            .map(|(_, round)| round)
            .filter(|round| seen.insert(round.kind))
            .collect();
        // The first round is solved last, and tends to be the largest.
        let first = kinds.first().map(|first| require_fit(&*first.unpaid(stages), budget));
        let left = first.transpose()?.unwrap_or(budget.memory).get();
        let (mut hands, mut has_choices) = (Vec::new(), false);
        for kind in kinds.iter().step_by(kinds.len().div_ceil(SAMPLED_KINDS).max(1)) {
            budget.check()?;
            let rules = kind.unpaid(stages);
            let all = (0..rules.players()).map(|seat| rules.hands(seat));
            has_choices |= all.clone().any(|hands| matches!(hands, Hands::Chosen(_)));
            hands.push(all.map(Hands::count).sum());
        }
        let hands = hands.iter().sum::<usize>() / hands.len().max(1);
        let [trees, graphs] =
            KIND_BYTES.map(|[fixed, each]| (kinds.len() * (fixed + each * hands)) as u64);
        // A small game is within what any process needs, however low the limit is.
        let scores = plan.scores.len() as u64 * SCORE_BYTES;
        let fixed = (trees + scores).saturating_sub(4 << 20);
        if fixed > left {
            let (count, limit) = (kinds.len(), budget.memory);
            let needed = Bytes::new(fixed + limit.get() - left);
            return Err(Error::too_large(
                format!(
                    "{count} kinds of round need about {needed}, past the memory limit of {limit}"
                ),
                "try more memory, smaller rounds or a shorter match",
            ));
        }
        let mut level_of = vec![0; plan.scores.len()];
        for (level, scores) in plan.levels.iter().enumerate() {
            scores.iter().for_each(|&score| level_of[score] = level);
        }
        let kept = seen.into_iter().filter(|_| 2 * graphs <= left - fixed);
        Ok(Self {
            stages,
            kept: kept.map(|kind| (kind, OnceLock::new())).collect(),
            usual_bytes: graphs as usize / kinds.len().max(1),
            is_zero_sum: stages.constant_sum().is_some() && !onlookers_care(plan),
            has_choices,
            memory: left.saturating_sub(scores.saturating_sub(4 << 20)) as f64,
            level_of,
        })
    }

    pub fn get(&self, round: &PlannedRound) -> Arc<Kind> {
        let read = || {
            let numbers: Vec<f64> = (0..round.next.len()).map(|outcome| outcome as f64).collect();
            let rules = self.stages.round(round.kind, &vec![numbers; round.seats.len()], Some(0.0));
            Arc::new(Kind { known: Known::new(&*rules), rules })
        };
        self.kept.get(&round.kind).map_or_else(read, |kept| kept.get_or_init(read).clone())
    }

    /// The memory of the graphs that are kept.
    pub fn bytes(&self) -> usize {
        let kinds = self.kept.values().filter_map(OnceLock::get);
        let read = kinds.map(|kind| kind.known.graph.bytes.load(Relaxed));
        self.kept.len() * self.usual_bytes
            + read.filter(|&own| own > SMALL_GRAPH_BYTES).sum::<usize>()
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
