//! Monte Carlo tree search (UCT), in which each player plays for their own win.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::game::{Contest, PerfectInformation, PlayerSet};
use crate::games::so_long_sucker::{Action, SoLongSucker, State};
use crate::{Game, Turn};

/// The weight of trying a move that has had few games.
const EXPLORATION: f32 = 0.5;
/// In a playout, a player takes the most promising of this many random moves.
const SAMPLED_MOVES: usize = 3;
/// Past this many nodes the tree stops growing, and only its counts go on.
const MOST_NODES: usize = 1 << 21;

struct Node {
    state: State,
    children: std::ops::Range<usize>,
    games: u32,
    /// For the player who chooses this node.
    wins: u32,
}

pub(super) struct Tree<'a> {
    game: &'a SoLongSucker,
    /// The root, then a node for each of its actions, then the rest.
    nodes: Vec<Node>,
    moves: Vec<State>,
}

impl<'a> Tree<'a> {
    pub fn new(game: &'a SoLongSucker, root: &State, actions: &[Action]) -> Self {
        let moves = actions.iter().map(|action| game.next(root, action)).collect();
        let mut tree = Self { game, nodes: vec![Node::new(*root)], moves };
        tree.adopt_moves(0);
        tree
    }

    /// How many games began with the root's action of this index. The best has most.
    pub fn games(&self, action: usize) -> u32 {
        self.nodes[1 + action].games
    }

    /// Plays one game, down the tree and then on to the end.
    pub fn grow(&mut self, random: &mut ChaCha8Rng) {
        let (mut line, mut at) = (Vec::new(), 0);
        while let Turn::Player(actor) = self.game.turn(&self.nodes[at].state) {
            if self.nodes[at].children.is_empty() {
                if self.nodes[at].games < 4 || self.nodes.len() > MOST_NODES {
                    break;
                }
                let (game, state) = (self.game, self.nodes[at].state);
                self.list_moves(&state);
                self.moves.sort_by_cached_key(|next| !game.promise(next, PlayerSet::only(actor)));
                self.adopt_moves(at);
            }
            at = self.select(at);
            line.push((at, actor));
        }
        let winner = self.play_out(self.nodes[at].state, random);
        self.nodes[0].games += 1;
        for (index, actor) in line {
            self.nodes[index].games += 1;
            self.nodes[index].wins += u32::from(winner == Some(actor));
        }
    }

    fn adopt_moves(&mut self, parent: usize) {
        self.nodes[parent].children = self.nodes.len()..self.nodes.len() + self.moves.len();
        self.nodes.extend(self.moves.drain(..).map(Node::new));
    }

    /// The child with the highest upper confidence bound, or the first that has had no game.
    fn select(&self, parent: usize) -> usize {
        let Node { children, games, .. } = &self.nodes[parent];
        let spread = EXPLORATION * (*games as f32).max(1.0).ln().sqrt();
        let bound = |&child: &usize| match self.nodes[child] {
            Node { games: 0, .. } => f32::INFINITY,
            Node { games, wins, .. } => wins as f32 / games as f32 + spread / (games as f32).sqrt(),
        };
        // Bounds are not negative, so their bits are in their order.
        children.clone().rev().max_by_key(|child| bound(child).to_bits()).unwrap_or(children.start)
    }

    /// Below the root nobody is expected to part with a prisoner.
    fn list_moves(&mut self, state: &State) {
        self.moves.clear();
        match state.position().is_dealing() {
            true => self.moves.push(self.game.next(state, &Action::EndGo)),
            false => self.game.successors(state, None, &mut self.moves),
        }
    }

    fn play_out(&mut self, mut state: State, random: &mut ChaCha8Rng) -> Option<usize> {
        let game = self.game;
        while let Turn::Player(actor) = game.turn(&state) {
            let (living, alone) = (state.position().living(), PlayerSet::only(actor));
            // Between the last two, a count often names the winner.
            if living.len() == 2
                && let Some(contest) = game.contest(&state, alone)
                && let Some(wins) = contest.settled()
            {
                return if wins == contest.coalition_acts() { alone } else { living - alone }
                    .iter()
                    .next();
            }
            self.list_moves(&state);
            let sample =
                (0..SAMPLED_MOVES).map(|_| &self.moves[random.random_range(0..self.moves.len())]);
            state = match self.moves[..] {
                [only] => only,
                _ => *sample.max_by_key(|next| game.promise(next, alone))?,
            };
        }
        state.position().winner()
    }
}

impl Node {
    fn new(state: State) -> Self {
        Self { state, children: 0..0, games: 0, wins: 0 }
    }
}
