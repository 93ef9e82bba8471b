//! The epochs of one round: iterate, review the averages, copy the trees.

use std::sync::Arc;

use itertools::izip;
use serde::{Deserialize, Serialize};

use super::attach::attach;
use super::choice::Choice;
use super::copy::copy;
use super::graph::{CHANCE, ROOT};
use super::import::{self, Start};
use super::missing::{Candidate, Found, Terms};
use super::openings;
use super::policy::{Policy, Review, Size};
use super::setting::Setting;
use super::split::restore_defaults;
use super::steps::{Step, Steps};
use super::support::Support;
use super::traverse::{Task, Traversal};
use super::tree::{Branch, Edge, Node, RESPONSE, Responders, STRATEGY, Tree, plays};
use super::tuning;
use super::walk::Update;
use crate::solve::cfr::random_weights;
use crate::solve::simd::rows::{self, LEAST_REGRET};
use crate::solve::simd::vector::{Block, Isa, ZERO, with_isa};
use crate::strategy::PublicStrategy;
use crate::{Budget, Result, parallel};

#[derive(Clone, Serialize, Deserialize)]
pub struct Learner {
    /// One tree, or in a duel one for each responder, since they share no strategy. There are none
    /// before the first iteration.
    pub trees: Vec<Tree>,
    pub policy: Policy,
    steps: Steps,
    /// Whether an epoch has ended, and a stop has cut its review short.
    awaits_review: bool,
}

impl Learner {
    /// If it `shares`, a strategy in a duel forgets at its redeal all that the public state does
    /// not show.
    pub fn new(seed: u64, shares: bool) -> Self {
        let (policy, steps) = (Policy::new(seed, shares), Steps::default());
        Self { trees: Vec::new(), policy, steps, awaits_review: false }
    }

    /// Starts again from the default actions.
    pub fn plant(&mut self, setting: Setting, quiet_openings: crate::game::public::Step) {
        let (graph, seed) = (setting.graph, self.policy.seed);
        let mut random = random_weights(seed, 0);
        let mut choice = |player: usize| {
            let hands = usize::from(graph.chooses[player])
                * graph.hands_of(&graph.states[ROOT], player).count;
            let weights: Vec<f64> =
                (0..hands).map(|_| if seed == 0 { 1.0 } else { random() }).collect();
            Choice::new(&weights, if seed == 0 { LEAST_REGRET } else { rows::REGRET_UNIT })
        };
        let choices: Vec<Choice> = (0..graph.players()).map(&mut choice).collect();
        let tree = |responders| Tree { responders, choices: choices.clone(), ..Tree::default() };
        self.trees = responders(setting).into_iter().map(tree).collect();
        self.steps = Steps::default();
        self.policy.begin(setting, quiet_openings, true);
        self.copy_trees(setting, Vec::new(), Vec::new());
    }

    /// Plays as `strategies` do, as if it had found them. Their NashConv is in scaled payoffs.
    pub fn start_from(
        &mut self,
        setting: Setting,
        strategies: &[Arc<PublicStrategy>],
        nash_conv: f64,
    ) {
        let quiet_openings = import::quiet_openings(setting, strategies, self.policy.shares);
        self.steps = Steps::after((tuning::ITERATIONS_TO_ONE / nash_conv.max(1e-4)) as u64);
        let start = Start {
            strategies,
            quiet_openings,
            shares: self.policy.shares,
            weight: self.steps.total_weight(),
        };
        self.trees = parallel::map(responders(setting), |responders| {
            import::import(setting, start, responders)
        });
        self.policy.begin(setting, quiet_openings, false);
        self.copy_trees(setting, Vec::new(), Vec::new());
    }

    /// Restores what a file leaves out. Returns whether the learner can go on.
    pub fn attach(&mut self, setting: Setting) -> bool {
        let has_averages =
            |part: &Branch| part.averages[RESPONSE].len() == part.regrets[RESPONSE].len();
        let quiet = self.policy.quiet_openings;
        self.steps.is_sound()
            && if self.trees.is_empty() {
                !self.awaits_review
            } else {
                self.trees.iter().map(|tree| tree.responders).eq(responders(setting))
                    && (setting.is_duel() || !self.policy.shares)
                    && openings::can_share(setting, ROOT, quiet) == quiet
                    && parallel::map(&mut self.trees, |tree| attach(setting, tree))
                        .iter()
                        .all(|&fits| fits)
                    && (self.is_between_epochs() || self.branches().all(has_averages))
            }
    }

    /// The tree that holds the strategy of `player`.
    pub fn tree_of(&self, player: usize) -> &Tree {
        &self.trees[if self.trees.len() == 2 { 1 - player } else { 0 }]
    }

    fn is_between_epochs(&self) -> bool {
        self.steps.is_between_epochs() && !self.awaits_review
    }

    fn branches(&self) -> impl Iterator<Item = &Branch> {
        self.trees.iter().flat_map(|tree| &tree.branches)
    }

    fn blocks(&self) -> usize {
        self.branches().map(Branch::blocks).sum()
    }

    pub fn size(&self) -> Size {
        let rows = |play: usize| self.branches().map(|part| part.rows[play] as usize).sum();
        let roots = self
            .trees
            .iter()
            .map(|tree| 1 + tree.branches.len().saturating_sub(tree.first_shared))
            .max();
        Size {
            rows: [STRATEGY, RESPONSE].map(rows),
            blocks: self.blocks(),
            roots: roots.unwrap_or(1),
            iterations: self.steps.iterations(),
            freed_at: self.policy.freed_at,
            is_duel: self.trees.len() == 2,
        }
    }

    /// About the nanoseconds of one iteration.
    pub fn work(&self) -> usize {
        let walks = self.trees.first().map_or(1, |tree| tree.choices.len().max(2) - 1);
        let all: usize =
            self.branches().map(|part| 8 * part.blocks() + 80 * part.edges.len()).sum();
        walks * if self.policy.shares { all / 2 } else { all }
    }

    /// The memory between two epochs, and during one. Each counts two copies of the strategies.
    pub fn bytes(&self) -> [usize; 2] {
        let blocks =
            |play: usize| self.branches().map(|part| part.regrets[play].len()).sum::<usize>();
        let [strategies, responses] =
            [STRATEGY, RESPONSE].map(|play| blocks(play) * size_of::<Block>());
        let links = |part: &Branch| {
            2 * size_of::<Edge>() * part.edges.len() + size_of::<Node>() * part.nodes.len()
        };
        let resting = 4 * strategies + responses + self.branches().map(links).sum::<usize>();
        [resting, resting + responses + (strategies + responses) / 2]
    }

    /// The iterations left in this epoch, or else those of the next.
    pub fn epoch_length(&self) -> u64 {
        if self.awaits_review { 0 } else { self.steps.epoch_length(self.size().shortest_epoch()) }
    }

    /// Runs at most `most` iterations, and at least one unless a review is awaited. Returns whether
    /// the epoch is over.
    pub fn iterate(&mut self, setting: Setting, most: u64) -> bool {
        if self.awaits_review {
            return true;
        } else if self.trees.is_empty() {
            self.plant(setting, openings::first_quiet(setting, self.policy.shares));
        }
        if self.steps.is_between_epochs() {
            let is_large = self.blocks() >= tuning::LEAST_PARALLEL_BLOCKS;
            let parts = self.trees.iter_mut().flat_map(|tree| &mut tree.branches).collect();
            parallel::for_each_if(is_large, parts, |part| {
                part.averages[RESPONSE] = vec![ZERO; part.regrets[RESPONSE].len()];
            });
        }
        let steps = self.steps.take(self.epoch_length(), most, self.policy.has_grown);
        let stride = self.policy.stride(self.size());
        parallel::map(&mut self.trees, |tree| {
            let turns = turns(setting, tree);
            for &Step { number, discounts, weights } in &steps {
                for &(player, play, responders) in &turns {
                    let mut update =
                        Update { discount: discounts[play], weights, ..Update::default() };
                    update.weights[play] = 0.0;
                    if play == RESPONSE {
                        (update.stride, update.skips) =
                            (stride as f32, !number.is_multiple_of(stride));
                    }
                    Traversal { setting, player, play, responders, task: Task::Update(update) }
                        .run(tree);
                }
            }
        });
        self.awaits_review = self.steps.is_between_epochs();
        self.awaits_review
    }

    /// Follows the last iteration of an epoch.
    pub fn review(&mut self, setting: Setting, budget: &Budget) -> Result<Review> {
        let (players, terms) = (setting.graph.players(), self.policy.terms(self.size()));
        let reviews = parallel::map(&mut self.trees, |tree| {
            with_isa!(|isa| complete_averages(isa, setting, tree));
            let shared = (tree.first_shared..tree.branches.len())
                .map(|at| (tree.branches[at].nodes[0].state, at));
            let (shared, dropped) = (shared.collect(), std::mem::take(&mut tree.dropped));
            let terms = Some(Terms { shared: &shared, dropped: &dropped, ..terms });
            let (mut gains, mut floor, mut all) = (vec![0.0; players], 0.0, Found::default());
            for (player, play, responders) in turns(setting, tree) {
                let mut traversal = Traversal {
                    setting,
                    player,
                    play,
                    responders,
                    task: Task::Review(terms, budget),
                };
                let (value, found) = traversal.run(tree);
                all.append(found);
                if play == RESPONSE {
                    gains[player] += value;
                } else if setting.payoffs.is_zero_sum {
                    floor -= value / (players.max(2) - 1) as f64;
                } else {
                    (traversal.responders, traversal.task) =
                        (1 << player, Task::Review(None, budget));
                    gains[player] -= traversal.run(tree).0 / f64::from(tuning::OWN_WEIGHT);
                }
            }
            tree.dropped = dropped;
            all.candidates.sort_by_key(|one| (one.branch, one.node));
            (gains, floor, all)
        });
        budget.check()?;
        let best_responses =
            (0..players).map(|player| reviews.iter().map(|one| one.0[player]).sum()).collect();
        let floor = setting.payoffs.is_zero_sum.then(|| reviews.iter().map(|one| one.1).sum());
        let (candidates, played) =
            reviews.into_iter().map(|(.., found)| (found.candidates, found.played)).unzip();
        Ok(Review { best_responses, floor, candidates, played })
    }

    /// Ends an epoch. The strategies gain actions if that is due, and at most the share `room`.
    pub fn grow(&mut self, setting: Setting, mut review: Review, room: f64) {
        self.awaits_review = false;
        match self.policy.choose(setting, &mut review, self.size(), room) {
            Some(quiet_openings) => self.plant(setting, quiet_openings),
            None => {
                let supports = self.policy.supports(&review, room);
                self.copy_trees(setting, review.candidates, supports);
            }
        }
    }

    fn copy_trees(
        &mut self,
        setting: Setting,
        mut chosen: Vec<Vec<Candidate>>,
        mut supports: Vec<Support>,
    ) {
        let size = self.size();
        let rescale = self.steps.end_epoch(self.policy.has_grown.then(|| size.shortest_epoch()));
        let growth = self.policy.growth(size, rescale);
        chosen.resize(self.trees.len(), Vec::new());
        supports.resize_with(self.trees.len(), Support::default);
        let trees = izip!(std::mem::take(&mut self.trees), &chosen, &supports);
        self.trees = parallel::map(trees, |(tree, chosen, support)| {
            copy(setting, tree, (chosen, support), growth)
        });
    }
}

/// The responders of each tree. A lone player's strategy is stored for one who is not there.
fn responders(setting: Setting) -> Vec<Responders> {
    let players = setting.graph.players().max(2) as u32;
    if setting.is_duel() {
        vec![1, 2]
    } else {
        vec![Responders::MAX >> (Responders::BITS - players)]
    }
}

/// The player, the kind of play and the responders of each update on `tree`. Each update sees the
/// results of those before it.
fn turns(setting: Setting, tree: &Tree) -> Vec<(usize, usize, Responders)> {
    let players = setting.graph.players();
    let all = if players == 1 { 1 } else { tree.responders };
    let of_player = |player: usize| [(player, RESPONSE, 1u32 << player), (player, STRATEGY, all)];
    let mut turns: Vec<_> = (0..players).flat_map(of_player).collect();
    turns.retain(|&(player, play, _)| plays(tree.responders, player as u8)[play]);
    // In a duel the response comes first, since the shared branches hold its values.
    turns.sort_by_key(|&(_, play, _)| {
        setting.is_duel() && tree.first_shared < tree.branches.len() && play == STRATEGY
    });
    turns
}

/// Lets the responses take the default action with hands that have no average. A lone player has
/// nobody to keep an average for, and needs none.
fn complete_averages<I: Isa>(isa: I, setting: Setting, tree: &mut Tree) {
    let graph = setting.graph;
    for Branch { nodes, edges, averages, regrets, .. } in &mut tree.branches {
        if graph.players() == 1 {
            averages[STRATEGY] =
                regrets[STRATEGY].iter().map(|&regret| rows::sharpened(regret)).collect();
        }
        isa.enter(
            #[inline(always)]
            || {
                for node in nodes.iter().filter(|node| node.mover != CHANCE) {
                    let blocks = node.row_blocks(graph);
                    let own = &mut averages[RESPONSE][node.block_range(RESPONSE, blocks)];
                    rows::keep_positive(isa, own, blocks);
                    if node.is_split {
                        restore_defaults::<false>(graph, (node, edges), RESPONSE, own);
                    }
                }
            },
        );
    }
}
