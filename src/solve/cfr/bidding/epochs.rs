//! The epochs of one round: iterate, review the averages, grow.

use serde::{Deserialize, Serialize};

use super::duel;
use super::graph::{Graph, Payoffs};
use super::grow::Growth;
use super::kernels;
use super::openings;
use super::progress::Progress;
use super::steps::{Step, Steps};
use super::traverse::{Candidates, Traversal, scratch_of};
use super::tree::{Branch, RESPONSE, Responders, STRATEGY, Tree, plays};
use super::walk::{Candidate, Task};
use crate::parallel;
use crate::solve::cfr::public::simd::vector::{Block, Isa, ZERO, with_isa};
use crate::solve::cfr::random_weights;
use crate::solve::tuning::bidding as tuning;

/// A round's rules. Its payoffs sum to zero, and differ by at most 2.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub graph: &'a Graph,
    pub payoffs: &'a Payoffs,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Learner {
    /// One tree, or with two players one for each responder, since they share no strategy.
    pub trees: Vec<Tree>,
    pub quiet_openings: usize,
    seed: u64,
    steps: Steps,
    /// The NashConv before this epoch, if the strategies did not grow then.
    waited_from: Option<f64>,
    /// Whether the strategies gained raises before this epoch.
    has_grown: bool,
    progress: Progress,
    /// The epochs for which the lowest raise above the quiet openings is still tried.
    favoured_epochs: u8,
    /// The factor on growth, and on the time that a new raise has to prove itself. Once no opening
    /// is quiet, each stall doubles it.
    patience: u8,
    /// Whether the memory limit has held the tree back.
    pub was_limited: bool,
}

/// What the end of an epoch finds.
pub struct Review {
    /// What each player gets by a best response to the average strategies.
    pub best_responses: Vec<f64>,
    /// What the stored responses get in all. More iterations will not bring NashConv far below it.
    floor: f64,
    candidates: Vec<Candidates>,
}

impl Review {
    /// About what the strategies would gain by one more raise at each node after the opening.
    fn promise(&self) -> f64 {
        let all = self.candidates.iter().flatten().flatten();
        let is_later = |one: &&Candidate| one.is_first && (one.node > 0 || one.after.is_some());
        all.filter(is_later).map(|one| f64::from(one.gain)).sum()
    }
}

impl Learner {
    pub fn new(graph: &Graph, seed: u64) -> Self {
        Self::with_quiet(graph, seed, openings::first_quiet(graph))
    }

    fn with_quiet(graph: &Graph, seed: u64, quiet_openings: usize) -> Self {
        let tree = |responders| Tree { responders, ..Tree::default() };
        let mut learner = Self {
            trees: responders(graph).into_iter().map(tree).collect(),
            quiet_openings,
            seed,
            steps: Steps::default(),
            has_grown: false,
            progress: Progress::default(),
            favoured_epochs: openings::favoured_epochs(graph, quiet_openings),
            waited_from: None,
            patience: 1,
            was_limited: false,
        };
        learner.rebuild(graph, Vec::new(), 0.0);
        learner
    }

    /// Checks that a learner from a file can go on.
    pub fn fits(&self, graph: &Graph) -> bool {
        let has_averages =
            |part: &Branch| part.averages[RESPONSE].len() == part.regrets[RESPONSE].len();
        self.trees.iter().map(|tree| tree.responders).eq(responders(graph))
            && graph.quiet_openings(self.quiet_openings) == self.quiet_openings
            && self.patience > 0
            && self.steps.is_sound()
            && self.trees.iter().all(|tree| tree.fits(graph))
            && (self.steps.is_between_epochs() || self.parts().all(has_averages))
    }

    /// The index for the constants that differ between two players and more.
    fn table(&self) -> usize {
        usize::from(self.trees.len() == 1)
    }

    fn parts(&self) -> impl Iterator<Item = &Branch> {
        self.trees.iter().flat_map(Tree::parts)
    }

    pub fn rows(&self) -> usize {
        self.parts().map(|part| part.rows(STRATEGY) + part.rows(RESPONSE)).sum()
    }

    /// About the nanoseconds of one iteration.
    pub fn work(&self, graph: &Graph) -> usize {
        let of_part = |part: &Branch| 8 * part.blocks() + 80 * part.edges.len();
        self.parts().map(of_part).sum::<usize>() * (graph.players() - 1)
    }

    /// The memory between two epochs, and during one. Each counts two copies of the strategies.
    pub fn bytes(&self) -> [usize; 2] {
        let blocks = |play: usize| self.parts().map(|part| part.regrets[play].len()).sum::<usize>();
        let [strategies, responses] =
            [STRATEGY, RESPONSE].map(|play| blocks(play) * size_of::<Block>());
        let resting = 4 * strategies
            + responses
            + 50 * self.parts().map(|part| part.edges.len()).sum::<usize>();
        [resting, resting + responses + (strategies + responses) / 2]
    }

    /// The iterations left in this epoch, or else those of the next.
    pub fn epoch_length(&self) -> u64 {
        self.steps.epoch_length(self.shortest_epoch())
    }

    /// A larger tree, and a finer strategy, take longer to settle after growth.
    fn shortest_epoch(&self) -> f64 {
        (tuning::EPOCH_FACTOR[self.table()] * (self.rows() as f64).sqrt())
            .max(tuning::LEAST_EPOCH[self.table()])
            .max(tuning::EPOCH_SHARE * self.steps.iterations() as f64)
    }

    /// Runs at most `most` iterations, and at least one. Returns whether the epoch is over.
    pub fn iterate(&mut self, setting: Setting, most: u64) -> bool {
        if self.steps.is_between_epochs() {
            let blocks: usize = self.parts().map(Branch::blocks).sum();
            let parts = self.trees.iter_mut().flat_map(Tree::parts_mut).collect();
            parallel::for_each_if(blocks >= tuning::LEAST_SHARED_BLOCKS, parts, |part| {
                part.averages[RESPONSE] = vec![ZERO; part.regrets[RESPONSE].len()];
            });
        }
        let steps = self.steps.take(self.epoch_length(), most, self.has_grown);
        let players = setting.graph.players();
        with_isa!(|isa| {
            parallel::map(&mut self.trees, |tree| {
                let traversal = traversal(isa, setting, tree, self.quiet_openings);
                for &Step { discounts, weights: [of_strategies, of_responses], .. } in &steps {
                    for (player, play) in turns(tree, players) {
                        let weights = match play {
                            RESPONSE => [of_strategies, 0.0],
                            _ => [0.0, of_responses],
                        };
                        let discount = discounts[play];
                        if players == 2 {
                            let weight = weights[1 - play];
                            duel::Update { traversal, player, play, discount, weight }.run(tree);
                        } else {
                            traversal.run(tree, player, play, Task::Update { discount, weights });
                        }
                    }
                }
            })
        });
        self.steps.is_between_epochs()
    }

    /// Follows the last iteration of an epoch.
    pub fn review(&mut self, setting: Setting) -> Review {
        let (graph, players) = (setting.graph, setting.graph.players());
        let reviews: Vec<(Vec<f64>, f64, Candidates)> = with_isa!(|isa| {
            let review = |tree: &mut Tree| {
                let traversal = traversal(isa, setting, tree, self.quiet_openings);
                tree.parts_mut().for_each(|part| complete_averages(isa, graph, part));
                let (mut best, mut floor) = (vec![0.0; players], 0.0);
                let mut candidates = vec![Vec::new(); 1 + tree.branches.len()];
                for (player, play) in turns(tree, players) {
                    let (value, found) = traversal.run(tree, player, play, Task::Review);
                    candidates.iter_mut().zip(found).for_each(|(all, found)| all.extend(found));
                    match play {
                        RESPONSE => best[player] = value,
                        _ => floor -= value / (players - 1) as f64,
                    }
                }
                (best, floor, candidates)
            };
            parallel::map(&mut self.trees, review)
        });
        Review {
            best_responses: (0..players)
                .map(|player| reviews.iter().map(|one| one.0[player]).sum())
                .collect(),
            floor: reviews.iter().map(|one| one.1).sum(),
            candidates: reviews.into_iter().map(|one| one.2).collect(),
        }
    }

    /// Ends an epoch. The strategies gain raises if that is due, and at most the share `room`.
    pub fn grow(&mut self, graph: &Graph, mut review: Review, room: f64) {
        let has_room = room > 0.0;
        let nash_conv = review.best_responses.iter().sum::<f64>().max(0.0);
        // With three or more players, play can circle, and then more iterations do not help.
        let has_settled =
            self.waited_from.is_some_and(|before| nash_conv > tuning::SETTLED * before);
        let due = if self.is_small_duel(nash_conv) { tuning::SMALL_DUE } else { tuning::DUE };
        let is_due = review.floor > due * nash_conv || (has_settled && graph.players() > 2);
        self.waited_from = (!is_due).then_some(nash_conv);
        self.was_limited |= is_due && !has_room;
        self.progress.note(nash_conv, self.steps.iterations());

        let (grows, mut is_refined) = (is_due && has_room, false);
        if is_due
            && room > tuning::STALL_ROOM
            && self.progress.take_stall(self.steps.iterations(), review.floor, review.promise())
        {
            if self.quiet_openings == 0 {
                self.patience = self.patience.saturating_mul(2);
                // The lowest opening may have been dropped before it had its subtree, and then it
                // never promises anything again.
                if graph.players() == 2
                    && self.patience >= tuning::RETRY_PATIENCE
                    && review.promise() < tuning::PROMISING_SHARE * review.floor
                {
                    self.favoured_epochs =
                        self.patience.saturating_mul(2).min(tuning::LONGEST_RETRY);
                }
            } else {
                let quiet = openings::fewer_quiet(graph, self.quiet_openings, review.floor);
                // Low openings are taken up sooner by strategies that have not settled without
                // them.
                if graph.players() == 2
                    && openings::is_high(graph, self.quiet_openings, review.floor)
                {
                    return *self = Self::with_quiet(graph, self.seed, quiet);
                }
                (self.quiet_openings, is_refined) = (quiet, true);
                self.favoured_epochs = openings::favoured_epochs(graph, quiet);
            }
        }
        let rows = self.parts().map(|part| part.rows(STRATEGY)).sum::<usize>() as f64;
        let quota = if grows { self.quota(rows, review.floor / nash_conv - due, room) } else { 0 };
        let least_gain = tuning::LEAST_GAIN * nash_conv / rows / f64::from(self.patience).powi(3);
        for part in review.candidates.iter_mut().flatten() {
            part.retain(|one| one.play == RESPONSE || f64::from(one.gain) > least_gain);
        }
        self.has_grown = self.choose(&mut review.candidates, quota) || is_refined;
        self.rebuild(graph, review.candidates, nash_conv);
    }

    /// Whether the run is down to its fine points on so small a tree that spare rows cost little.
    fn is_small_duel(&self, nash_conv: f64) -> bool {
        self.trees.len() == 2
            && nash_conv < tuning::SMALL_NASH_CONV
            && self.parts().map(Branch::blocks).sum::<usize>() < tuning::SMALL_BLOCKS
    }

    /// How many raises strategies of so many `rows` may gain, if the share of the NashConv that is
    /// due to missing ones has this `excess`.
    fn quota(&self, rows: f64, excess: f64, room: f64) -> usize {
        let boldness = f64::from(self.patience.min(tuning::MOST_BOLDNESS));
        let urgency = tuning::URGENCY[self.table()] * excess.clamp(0.0, 1.0);
        let usual = tuning::LEAST_QUOTA + tuning::GROWTH[self.table()] * boldness * rows;
        let most = tuning::ROOM_SHARE * room * rows;
        // Where the NashConv is zero, the urgency is no number.
        (usual * (1.0 + urgency.max(0.0))).min(most.max(1.0)) as usize
    }

    /// Keeps the responses' candidates, and the best `quota` of the strategies'. Returns whether
    /// any of those is kept.
    fn choose(&self, candidates: &mut [Candidates], quota: usize) -> bool {
        let (mut scores, mut random) =
            (Vec::new(), random_weights(self.seed, self.steps.iterations()));
        for candidate in
            candidates.iter_mut().flatten().flatten().filter(|one| one.play == STRATEGY)
        {
            if self.seed != 0 {
                candidate.score *= 0.5 + random() as f32;
            }
            scores.push(candidate.score);
        }
        let least = least_score(scores, quota);
        for part in candidates.iter_mut().flatten() {
            part.retain(|candidate| candidate.play == RESPONSE || candidate.score > least);
            part.sort_by_key(|candidate| candidate.node);
        }
        candidates.iter().flatten().flatten().any(|candidate| candidate.play == STRATEGY)
    }

    fn rebuild(&mut self, graph: &Graph, mut chosen: Vec<Candidates>, nash_conv: f64) {
        let is_small = self.is_small_duel(nash_conv);
        let kept = if is_small { tuning::SMALL_UNUSED_SHARE } else { 1.0 };
        let share = (nash_conv as f32 / tuning::UNUSED_BELOW).min(1.0) * kept;
        let unused = tuning::UNUSED[self.table()].map(|most| most * share);
        let rescale = self.steps.end_epoch(self.has_grown.then(|| self.shortest_epoch()));
        let quiet_openings = self.quiet_openings;
        let favours_lowest = self.favoured_epochs > 0;
        self.favoured_epochs = self.favoured_epochs.saturating_sub(1);
        let mut idle_epochs =
            if is_small { tuning::SMALL_IDLE_EPOCHS } else { tuning::IDLE_EPOCHS };
        idle_epochs[STRATEGY] = idle_epochs[STRATEGY].saturating_mul(self.patience);
        chosen.resize(self.trees.len(), Vec::new());
        with_isa!(|isa| {
            let growth =
                Growth { isa, graph, quiet_openings, favours_lowest, unused, idle_epochs, rescale };
            let trees = std::mem::take(&mut self.trees).into_iter().zip(&chosen);
            self.trees = parallel::map(trees, |(tree, chosen)| growth.apply(tree, chosen))
        });
    }
}

fn traversal<'a, I: Isa>(
    isa: I,
    Setting { graph, payoffs }: Setting<'a>,
    tree: &Tree,
    quiet_openings: usize,
) -> Traversal<'a, I> {
    let scratch = tree.branches.iter().map(|branch| scratch_of(graph, branch)).max().unwrap_or(0);
    Traversal { isa, graph, payoffs, quiet_openings, scratch }
}

/// The score that at most `quota` of the `scores` pass.
pub fn least_score(mut scores: Vec<f32>, quota: usize) -> f32 {
    match quota < scores.len() {
        true => *scores.select_nth_unstable_by(quota, |a, b| b.total_cmp(a)).1,
        false => 0.0,
    }
}

/// The responders of each tree.
fn responders(graph: &Graph) -> Vec<Responders> {
    if graph.players() == 2 { vec![1, 2] } else { vec![(1 << graph.players()) - 1] }
}

/// The updates of one iteration on `tree`. Each sees the results of those before it.
fn turns(tree: &Tree, players: usize) -> Vec<(usize, usize)> {
    let takes_part = |&(player, play): &(usize, usize)| plays(tree.responders, player)[play];
    let all = (0..players).flat_map(|player| [(player, RESPONSE), (player, STRATEGY)]);
    all.filter(takes_part).collect()
}

/// Lets the responses take the default action with hands that have no average.
fn complete_averages<I: Isa>(isa: I, graph: &Graph, part: &mut Branch) {
    isa.enter(
        #[inline(always)]
        || {
            for node in &part.nodes {
                let blocks = graph.blocks(graph.state(node.state).mover);
                let rows = &mut part.averages[RESPONSE][node.block_range(RESPONSE, blocks)];
                kernels::keep_positive(isa, rows, blocks);
            }
        },
    );
}
