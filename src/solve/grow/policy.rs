//! The growth policy: when the strategies gain actions, which ones, and which are dropped.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::draft::Growth;
use super::graph::StateId;
use super::missing::{Candidate, Terms};
use super::openings;
use super::progress::Progress;
use super::setting::Setting;
use super::support::{Played, Support};
use super::tree::{RESPONSE, STRATEGY};
use super::tuning;
use crate::game::public::Step;
use crate::solve::cfr::random_weights;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Policy {
    pub seed: u64,
    /// Whether the histories after a strategy's redeal share a branch.
    pub shares: bool,
    pub quiet_openings: Step,
    /// The iteration at which a patient policy last freed some of them.
    pub freed_at: u64,
    /// Whether the strategies gained actions before this epoch.
    pub has_grown: bool,
    /// Whether the memory limit has held the tree back.
    pub was_limited: bool,
    /// That of the last review, and whether the strategies then waited with growing.
    nash_conv: f64,
    has_waited: bool,
    /// What a strategy's candidate had to gain then.
    least_gain: f64,
    progress: Progress,
    /// The epochs for which the lowest raise above the quiet openings is still tried.
    favoured_epochs: u8,
    /// The stalls that freed no opening. Each doubles the time that a new action has to prove itself.
    /// A low NashConv counts as the first.
    stalls: u8,
}

/// What the end of an epoch finds.
pub struct Review {
    /// What each player gets by a best response to the average strategies. Without a constant sum,
    /// what they gain by it.
    pub best_responses: Vec<f64>,
    /// With a constant sum, what the stored responses get in all. More iterations will not bring
    /// NashConv far below this *floor*.
    pub floor: Option<f64>,
    /// Those of each tree.
    pub candidates: Vec<Vec<Candidate>>,
    pub played: Vec<Vec<Played>>,
}

/// How large the trees of a learner are.
#[derive(Clone, Copy)]
pub struct Size {
    pub rows: [usize; 2],
    pub blocks: usize,
    /// The most branches of one tree that learn from a start of their own.
    pub roots: usize,
    pub iterations: u64,
    /// That of the policy.
    pub freed_at: u64,
    pub is_duel: bool,
}

impl Size {
    /// A larger tree, and a finer strategy, take longer to settle after growth.
    pub fn shortest_epoch(self) -> f64 {
        let rows = (self.rows[0] + self.rows[1]) as f64 / self.roots as f64;
        let (of_rows, age) = match self.is_large_duel() {
            true => {
                let age = self.iterations as f64 - tuning::RENEWAL * self.freed_at as f64;
                (tuning::TABLE_PACE, tuning::TABLE_PACE * age)
            }
            false => (self.pace(), self.iterations as f64),
        };
        let shared = if self.roots > 1 { tuning::SHARED_PACE.into() } else { 1.0 };
        (tuning::EPOCH_FACTOR * of_rows * rows.sqrt())
            .max(tuning::LEAST_EPOCH * self.pace() * shared)
            .max(tuning::EPOCH_SHARE * age)
    }

    fn is_small(self) -> bool {
        self.blocks < tuning::SMALL_BLOCKS
    }

    fn is_large_duel(self) -> bool {
        self.is_duel && self.roots == 1 && !self.is_small()
    }

    /// A duel needs all the actions that good play uses. More players have many equilibria, and
    /// short steps find a small one.
    fn pace(self) -> f64 {
        if self.is_duel { 1.0 } else { tuning::TABLE_PACE }
    }
}

impl Review {
    /// About what the strategies would gain by one more action at each node after the opening.
    fn promise(&self) -> f64 {
        let is_later =
            |one: &&Candidate| one.is_first && (one.branch + one.node > 0 || one.after.is_some());
        self.candidates.iter().flatten().filter(is_later).map(|one| f64::from(one.gain)).sum()
    }
}

impl Policy {
    pub fn new(seed: u64, shares: bool) -> Self {
        Self { seed, shares, ..Self::default() }
    }

    /// Prepares for new trees. Those that are `bare` must first try their lowest raises.
    pub fn begin(&mut self, setting: Setting, quiet_openings: Step, is_bare: bool) {
        let favoured = openings::favoured_epochs(setting, quiet_openings)
            * if self.shares { tuning::SHARED_PACE.pow(2) } else { 1 };
        let (favoured_epochs, shares) =
            (favoured * u8::from(is_bare), self.shares && setting.is_duel());
        *self = Self { quiet_openings, favoured_epochs, ..Self::new(self.seed, shares) };
    }

    /// Those of the next review, for a tree with no shared branches and no dropped edges.
    pub fn terms(&self, size: Size) -> Terms<'static> {
        static NONE: LazyLock<FxHashMap<StateId, usize>> = LazyLock::new(FxHashMap::default);
        // The next review sets a new threshold, which may be lower.
        let least_gain = [self.least_gain / 3.0, tuning::LEAST_RESPONSE_GAIN * self.nash_conv];
        let least_priority = if self.is_patient() { 0.0 } else { tuning::LEAST_PRIORITY };
        Terms {
            least_gain: least_gain.map(|gain| gain as f32),
            least_priority,
            lists_played: size.is_large_duel() && !self.shares,
            shared: &NONE,
            dropped: &[],
        }
    }

    /// Until then the policy keeps the trees small, and from then on it looks for rarer lines.
    fn is_patient(&self) -> bool {
        self.stalls > 0
    }

    fn patience(&self) -> u8 {
        1 << self.stalls.min(6)
    }

    /// Whether the run is down to its fine points on so small a tree that spare rows cost little.
    fn can_spare_rows(&self, size: Size) -> bool {
        size.is_duel && size.is_small() && self.nash_conv < 3.0 * tuning::FINE_NASH_CONV
    }

    /// The responses visit the lines that they do not play in one of so many iterations.
    pub fn stride(&self, size: Size) -> u64 {
        let rows = size.rows[STRATEGY] + size.rows[RESPONSE];
        let has_few_hands = size.is_duel && size.blocks <= tuning::FEW_BLOCKS * rows;
        if self.shares || has_few_hands { tuning::UNPLAYED_STRIDE } else { 1 }
    }

    /// Leaves the chosen candidates in `review`. The trees may grow by the share `room`. Returns a
    /// number of quiet openings if they should rather start again with that.
    pub fn choose(
        &mut self,
        setting: Setting,
        review: &mut Review,
        size: Size,
        room: f64,
    ) -> Option<Step> {
        let (nash_conv, promise) =
            (review.best_responses.iter().sum::<f64>().max(0.0), review.promise());
        let floor = review.floor.unwrap_or(promise.min(nash_conv));
        // Outside duels play can circle, and then more iterations do not help.
        let circles =
            !size.is_duel && self.has_waited && nash_conv > tuning::CIRCLING * self.nash_conv;
        self.nash_conv = nash_conv;
        let due = tuning::DUE / if self.can_spare_rows(size) || self.shares { 2.0 } else { 1.0 };
        let is_due = floor > due * nash_conv || circles;
        self.has_waited = !is_due;
        self.was_limited |= is_due && room <= 0.0;
        self.progress.note(nash_conv, size.iterations);
        // Play is worse while it is forced, and that is no stall.
        if self.is_patient() && size.is_large_duel() && self.favoured_epochs > 0 {
            self.progress.wait_from(size.iterations);
        }

        let is_close = nash_conv < tuning::PATIENT_NASH_CONV[usize::from(self.shares)];
        if (self.shares || size.is_large_duel()) && is_close {
            self.stalls = self.stalls.max(1);
        }
        let quiet = self.quiet_openings;
        // With little room, a pause is due to the memory.
        let may_stall =
            is_due && room > 0.5 && (!self.shares || size.iterations > tuning::SHARED_STALL);
        let floor_of_stall = review.floor.unwrap_or(nash_conv);
        if may_stall && self.progress.take_stall(size.iterations, floor_of_stall, promise) {
            let fewer = self.answer_stall(setting, floor, promise);
            if fewer.is_some() {
                return fewer;
            }
        }
        let has_freed = quiet != self.quiet_openings;
        if has_freed && self.is_patient() {
            self.freed_at = size.iterations;
        }
        let rows = size.rows[STRATEGY] as f64;
        self.least_gain =
            tuning::LEAST_GAIN * nash_conv / rows / f64::from(self.patience()).powi(3);
        let quota =
            if is_due && room > 0.0 { self.quota(size, floor / nash_conv - due, room) } else { 0 };
        let is_kept = |one: &Candidate| match one.play {
            RESPONSE => room > -tuning::RESPONSE_ROOM,
            _ => f64::from(one.gain) > self.least_gain,
        };
        review.candidates.iter_mut().for_each(|all| all.retain(is_kept));
        self.has_grown = self.keep_best(&mut review.candidates, quota, size) || has_freed;
        None
    }

    fn answer_stall(&mut self, setting: Setting, floor: f64, promise: f64) -> Option<Step> {
        if self.quiet_openings == 0 || (self.shares && !self.is_patient()) {
            self.stalls += u8::from(self.stalls < u8::MAX);
            // The lowest opening may have been dropped before it had its subtree, and then it never
            // promises anything again.
            if setting.is_duel() && self.stalls >= 2 && promise < tuning::PROMISING_SHARE * floor {
                self.favoured_epochs = 2 * self.patience().min(15);
            }
            return None;
        }
        let fewer = openings::fewer_quiet(setting, self.quiet_openings, floor);
        // Low openings are taken up sooner by strategies that have not settled without them.
        if setting.is_duel() && openings::needs_lower_level(setting, self.quiet_openings, floor) {
            return Some(fewer);
        }
        // A lower level doubles the tree, and the last freed opening may just need more time.
        if setting.is_duel() && fewer + 1 < self.quiet_openings && !self.is_patient() {
            self.stalls += 1;
            return None;
        }
        (self.quiet_openings, self.favoured_epochs) =
            (fewer, openings::favoured_epochs(setting, fewer));
        None
    }

    /// How many actions the strategies may gain, if the floor's share of the NashConv passes what
    /// makes growth due by `excess`.
    fn quota(&self, size: Size, excess: f64, room: f64) -> usize {
        let rows = size.rows[STRATEGY] as f64;
        let factor = if self.is_patient() && !self.shares { 2.0 } else { 1.0 };
        let usual = tuning::LEAST_QUOTA + tuning::GROWTH * size.pace() * factor * rows;
        // Where the NashConv is zero, the excess is no number. With shared branches it is always
        // large, and says little.
        let excess =
            if excess > 0.0 { excess.min(if self.shares { 0.1 } else { 1.0 }) } else { 0.0 };
        let hurry = 1.0 + tuning::HURRY * size.pace().powi(2) * excess;
        (usual * hurry).min((tuning::ROOM_SHARE * room * rows).max(1.0)) as usize
    }

    /// Keeps the responses' candidates, and the best `quota` of the strategies'. Returns whether any
    /// of those is kept.
    fn keep_best(&self, candidates: &mut [Vec<Candidate>], quota: usize, size: Size) -> bool {
        let (mut scores, mut random) = (Vec::new(), random_weights(self.seed, size.iterations));
        for candidate in candidates.iter_mut().flatten().filter(|one| one.play == STRATEGY) {
            if self.seed != 0 {
                candidate.score *= 0.5 + random() as f32;
            }
            scores.push(candidate.score);
        }
        // Actions that tie with the last of the quota come too, or symmetric ones would never come.
        let least = match quota.checked_sub(1) {
            None => f32::INFINITY,
            Some(last) if last < scores.len() => {
                *scores.select_nth_unstable_by(last, |a, b| b.total_cmp(a)).1
            }
            Some(_) => 0.0,
        };
        candidates
            .iter_mut()
            .for_each(|all| all.retain(|one| one.play == RESPONSE || one.score >= least));
        scores.iter().any(|&score| score >= least)
    }

    /// For each tree, what its strategy gets from the response in the other. It follows `choose`.
    pub fn supports(&self, review: &Review, room: f64) -> Vec<Support> {
        let may_grow = room > 0.0 && (self.is_patient() || !self.has_waited);
        let played = review.played.iter().rev().filter(|_| may_grow);
        played.map(|played| Support::new(played, tuning::LEAST_SUPPORT * self.nash_conv)).collect()
    }

    /// For each kind of play, whether unused edges go an epoch sooner. In a large duel rows cost most
    /// of the time; a small one would stall that way.
    fn drops_early(&self, size: Size) -> [bool; 2] {
        let saves_rows = size.is_large_duel() && !self.is_patient();
        // The strategies wait for the responses, which may need two new raises in a row. One that
        // dropped the second before it took up the first would keep them waiting for ever.
        [saves_rows, saves_rows && !self.has_waited]
    }

    /// What the next copy of the trees does.
    pub fn growth(&mut self, size: Size, rescale: f32) -> Growth {
        let spares = self.can_spare_rows(size);
        let share = (self.nash_conv / tuning::FINE_NASH_CONV).min(1.0) as f32
            * if spares { tuning::SPARE_ROWS.0 } else { 1.0 };
        let favoured = Step::from(self.favoured_epochs > 0)
            * if self.shares { tuning::SHARED_PACE.into() } else { 1 };
        self.favoured_epochs = self.favoured_epochs.saturating_sub(1);
        let drops_early = self.drops_early(size);
        let [strategies, responses] = [STRATEGY, RESPONSE].map(|play| match self.shares {
            true => tuning::SHARED_IDLE_EPOCHS[usize::from(self.is_patient())][play],
            false => tuning::IDLE_EPOCHS[play] - u8::from(drops_early[play]),
        });
        let factor = if self.shares && !self.is_patient() {
            tuning::SHARED_PACE.pow(2).into()
        } else {
            1.0 / size.pace().powi(2) as f32
        };
        Growth {
            quiet_openings: self.quiet_openings,
            favoured,
            unused: [tuning::UNUSED[STRATEGY] * factor, tuning::UNUSED[RESPONSE]]
                .map(|most| most * share),
            idle_epochs: [
                strategies * self.patience(),
                responses * if spares { tuning::SPARE_ROWS.1 } else { 1 },
            ],
            keeps_unreached: size.is_duel && !drops_early[RESPONSE],
            shares: self.shares,
            rescale,
        }
    }
}
