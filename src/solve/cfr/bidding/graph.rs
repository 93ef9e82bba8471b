//! The public states of a bidding game, as tables. Many histories lead to one state.

use serde::{Deserialize, Serialize};

use crate::game::public::Step;
use crate::solve::cfr::public::simd::vector::{Block, Groups, LANES};

pub const MAX_PLAYERS: usize = 6;
pub const MAX_FACES: usize = 16;
/// The state before the first bid.
pub const ROOT: StateId = 0;

pub type StateId = u16;

#[derive(Serialize, Deserialize)]
pub struct Graph {
    pub hands: Vec<Hands>,
    pub states: Vec<State>,
    /// The number of different groupings that calls use. In Liar's Dice each face has one.
    pub faces: usize,
}

/// The hands of one player.
#[derive(Serialize, Deserialize)]
pub struct Hands {
    pub count: usize,
    pub prior: Vec<Block>,
    /// At most [`LANES`].
    pub groups: usize,
    /// For each face, the group of each hand.
    pub by_face: Vec<Vec<Groups>>,
}

/// The group of each hand, padded to whole blocks.
pub fn group_blocks(of_hand: &[u8]) -> Vec<Groups> {
    let lanes = |hands: &[u8]| {
        Groups(std::array::from_fn(|lane| hands.get(lane).map_or(0, |&group| group.into())))
    };
    of_hand.chunks(LANES).map(lanes).collect()
}

/// A standing bid and the player to answer it.
#[derive(Default, Serialize, Deserialize)]
pub struct State {
    pub mover: usize,
    pub raises: Vec<Raise>,
    /// The game's default action: the call, or at the root an opening.
    pub default: Step,
    pub face: usize,
    /// The chance that the bid is true, when no hand is known.
    pub odds: f32,
    /// The same for each of the opener's groups.
    pub opener_odds: Block,
    /// For each of the mover's groups, a guess at how often it calls.
    pub calls: Block,
    /// How eagerly the tree grows by this bid.
    pub priority: f32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Raise {
    pub action: Step,
    pub to: StateId,
}

impl Graph {
    pub fn players(&self) -> usize {
        self.hands.len()
    }

    #[inline(always)]
    pub fn state(&self, id: StateId) -> &State {
        &self.states[usize::from(id)]
    }

    #[inline(always)]
    pub fn blocks(&self, player: usize) -> usize {
        self.hands[player].prior.len()
    }

    /// The number of values that the sum of all players' groups can take.
    pub fn totals(&self) -> usize {
        1 + self.hands.iter().map(|hands| hands.groups - 1).sum::<usize>()
    }

    /// The action that leads from one state to another.
    pub fn action(&self, from: StateId, to: StateId) -> Option<Step> {
        self.state(from).raises.iter().find(|raise| raise.to == to).map(|raise| raise.action)
    }

    /// The first raise after the `skipped` ones that is more likely false than true, or else the
    /// last.
    pub fn doubtful_raise(&self, from: StateId, skipped: usize) -> Option<StateId> {
        let raises = &self.state(from).raises[skipped..];
        let doubtful = raises.iter().find(|raise| self.state(raise.to).odds < 0.5);
        doubtful.or(raises.last()).map(|raise| raise.to)
    }

    /// `most`, if so many of the first openings can share one answer, and else 0.
    pub fn quiet_openings(&self, most: usize) -> usize {
        let root = self.state(ROOT);
        let quiet = &root.raises[..most.min(root.raises.len() - 1)];
        let Some(last) = quiet.last().map(|last| self.state(last.to)) else { return 0 };
        let answers_alike = |opening: &Raise| {
            self.state(opening.to).mover == last.mover
                && last.raises.iter().all(|answer| self.action(opening.to, answer.to).is_some())
        };
        let can_share = last.mover != root.mover && !last.raises.is_empty();
        if can_share && quiet.iter().all(answers_alike) { quiet.len() } else { 0 }
    }
}

/// What a call pays: for each state and player, by the sum of all players' groups.
pub struct Payoffs {
    tables: Vec<f32>,
    players: usize,
    /// The length of a table, with room for reading whole blocks past its end.
    stride: usize,
    /// Whether, of two raises on one face that are called, the lower is never worse for its bidder.
    pub is_monotone: bool,
}

impl Payoffs {
    /// Tabulates `payoff(state, player, total)`.
    pub fn new(graph: &Graph, payoff: impl Fn(usize, usize, usize) -> f32) -> Self {
        let (players, totals) = (graph.players(), graph.totals());
        let stride = totals + 2 * LANES;
        let mut tables = vec![0.0; graph.states.len() * players * stride];
        for (index, table) in tables.chunks_exact_mut(stride).enumerate().skip(players) {
            for (total, slot) in table[..totals].iter_mut().enumerate() {
                *slot = payoff(index / players, index % players, total);
            }
        }
        let mut payoffs = Self { tables, players, stride, is_monotone: false };
        payoffs.is_monotone = graph.states.iter().all(|state| payoffs.favours_low(graph, state));
        payoffs
    }

    #[inline(always)]
    pub fn table(&self, state: StateId, player: usize) -> &[f32] {
        &self.tables[(usize::from(state) * self.players + player) * self.stride..][..self.stride]
    }

    fn favours_low(&self, graph: &Graph, state: &State) -> bool {
        let mut lower = [None; MAX_FACES];
        state.raises.iter().all(|raise| {
            let table = self.table(raise.to, state.mover);
            let before = lower[graph.state(raise.to).face].replace(table);
            before.is_none_or(|low| low.iter().zip(table).fold(true, |all, (a, b)| all & (a >= b)))
        })
    }
}
