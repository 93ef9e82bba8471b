//! The walk that turns a [`Game`] into a [`Tree`], checking the rules of the trait on the way.
//!
//! It keeps its own stack, so a long game cannot overflow the thread's.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::size::{SEQUENCE_BYTES, ending_bytes};
use super::{Catalogue, Decisions, EMPTY_SEQUENCE, InformationSet, SequenceForm, Size, Tree};
use crate::game::walk::{MAX_DEPTH, too_deep};
use crate::{Bytes, Error, Game, Result, Turn};

/// How far a sum of chance probabilities may be from 1 through rounding alone.
const CHANCE_TOLERANCE: f64 = 1e-9;
/// How far, relative to the payoffs, their sum may vary through rounding alone.
const SUM_TOLERANCE: f64 = 1e-14;
/// An allowance for the hash table's slot and for what a view holds on the heap.
const VIEW_OVERHEAD: usize = 96;

impl<G: Game> Tree<G> {
    /// Compiles `game`, unless it and a solver's work on it need more than `memory`.
    pub fn compile(game: &G, memory: Bytes) -> Result<Self> {
        let size = Size::estimate(game)?;
        size.require(memory)?;
        let mut compiler = Compiler::new(game, memory, size);
        compiler.enter(game.start(), 1.0)?;
        while let Some((state, chance)) = compiler.advance() {
            compiler.enter(state, chance)?;
        }
        Ok(compiler.finish())
    }
}

struct Frame<G: Game> {
    state: G::State,
    actions: Vec<G::Action>,
    /// The number of actions taken so far.
    taken: usize,
    chance: f64,
    mover: Mover,
}

enum Mover {
    Chance(Vec<f64>),
    Player(usize, InformationSet),
}

struct PlayerSets<G: Game> {
    decisions: Decisions,
    views: IndexSet<G::View, FxBuildHasher>,
    actions: Vec<G::Action>,
}

struct Compiler<'a, G: Game> {
    game: &'a G,
    memory: Bytes,
    size: Size,
    used: u64,
    stack: Vec<Frame<G>>,
    /// Each player's sequence at the state being entered.
    current: Vec<u32>,
    players: Vec<PlayerSets<G>>,
    form: SequenceForm,
}

impl<'a, G: Game> Compiler<'a, G> {
    fn new(game: &'a G, memory: Bytes, size: Size) -> Self {
        let no_sets = |_| PlayerSets {
            decisions: Decisions::default(),
            views: IndexSet::default(),
            actions: Vec::new(),
        };
        let endings = size.endings() as usize;
        Self {
            game,
            memory,
            size,
            used: 0,
            stack: Vec::new(),
            current: vec![EMPTY_SEQUENCE; game.players()],
            players: (0..game.players()).map(no_sets).collect(),
            form: SequenceForm {
                decisions: Vec::new(),
                chance: Vec::with_capacity(endings),
                sequences: Vec::with_capacity(endings * game.players()),
                payoffs: Vec::with_capacity(endings * game.players()),
                constant_sum: None,
            },
        }
    }

    /// The next state in preorder, and the probability that chance plays to it.
    fn advance(&mut self) -> Option<(G::State, f64)> {
        loop {
            let frame = self.stack.last_mut()?;
            let index = frame.taken;
            let Some(action) = frame.actions.get(index) else {
                if let Mover::Player(player, set) = frame.mover {
                    self.current[player] = set.parent;
                }
                self.stack.pop();
                continue;
            };
            frame.taken += 1;
            let chance = match &frame.mover {
                Mover::Chance(chances) => frame.chance * chances[index],
                Mover::Player(player, set) => {
                    self.current[*player] = set.first + index as u32;
                    frame.chance
                }
            };
            return Some((self.game.next(&frame.state, action), chance));
        }
    }

    fn enter(&mut self, state: G::State, chance: f64) -> Result<()> {
        let turn = self.game.turn(&state);
        if turn == Turn::Over {
            return self.add_ending(&state, chance);
        }
        if self.stack.len() >= MAX_DEPTH {
            return Err(too_deep());
        }
        let actions = self.game.actions(&state);
        if actions.is_empty() {
            return Err(self.invalid("no action is legal, but the game is not over".into()));
        }
        let mover = match turn {
            Turn::Player(player) => Mover::Player(player, self.set_of(player, &state, &actions)?),
            _ => Mover::Chance(self.chances(&state, actions.len())?),
        };
        self.stack.push(Frame { state, actions, taken: 0, chance, mover });
        Ok(())
    }

    fn chances(&self, state: &G::State, actions: usize) -> Result<Vec<f64>> {
        let chances: Vec<f64> = self.game.chances(state).iter().map(|p| p.to_f64()).collect();
        let total: f64 = chances.iter().sum();
        if chances.len() != actions {
            let count = chances.len();
            Err(self.invalid(format!("chance has {actions} actions but {count} probabilities")))
        } else if let Some(bad) = chances.iter().find(|p| p.is_nan() || **p < 0.0) {
            Err(self.invalid(format!("chance has the probability {bad}")))
        } else if (total - 1.0).abs() > CHANCE_TOLERANCE {
            Err(self.invalid(format!("the probabilities of chance sum to {total}, not 1")))
        } else {
            Ok(chances)
        }
    }

    fn set_of(
        &mut self,
        player: usize,
        state: &G::State,
        actions: &[G::Action],
    ) -> Result<InformationSet> {
        let count = self.players.len();
        let Some(own) = self.players.get_mut(player) else {
            return Err(self.invalid(format!("player {player} acts in a game of {count} players")));
        };
        let parent = self.current[player];
        let (index, is_new) = own.views.insert_full(self.game.view(state));
        if is_new {
            let first = own.decisions.sequences();
            let Ok(end) = u32::try_from(first + actions.len()) else {
                return Err(self.size.refusal(self.memory));
            };
            let set = InformationSet { parent, first: first as u32, end };
            own.decisions.sets.push(set);
            own.actions.extend_from_slice(actions);
            let sequences = actions.len() * (SEQUENCE_BYTES + size_of::<G::Action>());
            self.spend(sequences + size_of::<G::View>() + VIEW_OVERHEAD)?;
            return Ok(set);
        }
        let set = own.decisions.sets[index];
        let same_actions = own.actions[set.first as usize - 1..set.end as usize - 1] == *actions;
        if same_actions && set.parent == parent {
            Ok(set)
        } else {
            Err(self.mismatch(player, index, same_actions))
        }
    }

    #[cold]
    fn mismatch(&self, player: usize, set: usize, same_actions: bool) -> Error {
        let view = &self.players[player].views[set];
        let information_set = self.game.view_label(view);
        let other_history = first_history(self.game, player, view);
        if same_actions {
            let history = self.history();
            return Error::ImperfectRecall { player, information_set, history, other_history };
        }
        self.invalid(format!(
            "player {player}'s information set {information_set} has other actions than it has \
             after [{other_history}]"
        ))
    }

    fn add_ending(&mut self, state: &G::State, chance: f64) -> Result<()> {
        self.spend(ending_bytes(self.players.len()))?;
        for player in 0..self.players.len() {
            let payoff = self.game.payoff(state, player).to_f64();
            if !payoff.is_finite() {
                return Err(self.invalid(format!("player {player}'s payoff is {payoff}")));
            }
            self.form.payoffs.push(payoff);
            self.form.sequences.push(self.current[player]);
        }
        self.form.chance.push(chance);
        Ok(())
    }

    /// The estimate can be too low, so the real use is counted as well.
    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.used += bytes as u64;
        if self.used > self.memory.get() { Err(self.size.refusal(self.memory)) } else { Ok(()) }
    }

    fn history(&self) -> String {
        join_labels(self.game, self.stack.iter().map(|frame| &frame.actions[frame.taken - 1]))
    }

    #[cold]
    fn invalid(&self, reason: String) -> Error {
        Error::InvalidGame { history: self.history(), reason }
    }

    fn finish(mut self) -> Tree<G> {
        self.form.constant_sum = constant_sum(&self.form.payoffs, self.players.len());
        let catalogue = |own: PlayerSets<G>| {
            let decisions = Arc::new(own.decisions);
            Arc::new(Catalogue { decisions, views: own.views, actions: own.actions })
        };
        let catalogues: Vec<_> = self.players.into_iter().map(catalogue).collect();
        self.form.decisions = catalogues.iter().map(|own| own.decisions.clone()).collect();
        Tree { form: self.form, catalogues }
    }
}

fn constant_sum(payoffs: &[f64], players: usize) -> Option<f64> {
    let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
    let mut most_precise = (f64::INFINITY, 0.0);
    for ending in payoffs.chunks_exact(players) {
        let sum: f64 = ending.iter().sum();
        let slack = SUM_TOLERANCE * ending.iter().map(|payoff| payoff.abs()).sum::<f64>();
        (low, high) = (low.max(sum - slack), high.min(sum + slack));
        if slack < most_precise.0 {
            most_precise = (slack, sum);
        }
    }
    (low <= high).then_some(most_precise.1)
}

fn join_labels<'a, G: Game>(game: &G, actions: impl Iterator<Item = &'a G::Action>) -> String {
    actions.map(|action| game.action_label(action)).collect::<Vec<_>>().join(", ")
}

/// Finds the first history of an information set again. Only errors need it, so none is stored.
fn first_history<G: Game>(game: &G, player: usize, view: &G::View) -> String {
    let mut history = Vec::new();
    let mut pending = vec![(game.start(), 0, None)];
    while let Some((state, depth, action)) = pending.pop() {
        history.truncate(depth);
        history.extend(action);
        match game.turn(&state) {
            Turn::Over => continue,
            Turn::Player(mover) if mover == player && game.view(&state) == *view => break,
            _ => {}
        }
        for action in game.actions(&state).into_iter().rev() {
            pending.push((game.next(&state, &action), history.len(), Some(action)));
        }
    }
    join_labels(game, history.iter())
}
