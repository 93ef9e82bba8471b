//! Compiles a [`Game`] to its sequence form, and checks its information sets on the way.

use std::sync::Arc;

use indexmap::IndexSet;
use num_rational::BigRational;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::batch::{Batch, Visit};
use super::endings::Builder;
use super::size::{SEQUENCE_BYTES, solver_bytes};
use super::{
    Catalogue, Decisions, EMPTY_SEQUENCE, InformationSet, Scalar, SequenceForm, Size, Tree,
};
use crate::game::walk::{Walk, describe, describe_choices};
use crate::{Budget, Bytes, Error, Game, Result, Turn, parallel};

/// The bytes for a view's slot in the hash table, and for what it holds on the heap.
const VIEW_OVERHEAD: usize = 96;
/// A new set's actions are compared with this many earlier lists.
const RECENT_LISTS: usize = 8;

impl<G: Game> Tree<G> {
    /// Compiles `game`, unless it and a solver's work on it need more than `memory`.
    pub fn compile(game: &G, memory: Bytes) -> Result<Self> {
        Self::compile_within(game, &Budget::new().memory(memory))
    }
}

impl<G: Game, T: Scalar> Tree<G, T> {
    /// The same within a budget, for floats or fractions.
    pub fn compile_within(game: &G, budget: &Budget) -> Result<Self> {
        let size = Size::estimate(game)?;
        size.require(budget.memory)?;
        let tree = Self::compile_shifted(game, size, &[], budget)?;
        let medians = T::crowded(tree.form.endings.payoffs());
        if medians.iter().all(Option::is_none) {
            return Ok(tree);
        }
        drop(tree);
        let shifts = exact_payoffs(game, medians, budget)?;
        let mut tree = Self::compile_shifted(game, size, &shifts, budget)?;
        tree.form.shifts = shifts.into_iter().map(f64::from_exact).collect();
        Ok(tree)
    }

    fn compile_shifted(
        game: &G,
        size: Size,
        shifts: &[BigRational],
        budget: &Budget,
    ) -> Result<Self> {
        let (mut compiler, mut pace) = (Compiler::new(game, budget, size), budget.pace());
        let (mut walk, mut asked, mut next) =
            (Walk::new(game), Batch::new(shifts), Batch::new(shifts));
        let (mut goes_on, mut added) = (asked.fill(game, &mut walk, &mut pace), Ok(()));
        while let Ok(true) = goes_on {
            let mut ask = || goes_on = next.fill(game, &mut walk, &mut pace);
            parallel::join(&mut ask, &mut || added = compiler.add(&asked));
            std::mem::replace(&mut added, Ok(()))?;
            std::mem::swap(&mut asked, &mut next);
        }
        // The first fault in preorder is the one to report.
        compiler.add(&asked)?;
        goes_on.map(|_| compiler.finish())
    }
}

/// For each player, a payoff that rounds to their one of `floats`, or else 0.
fn exact_payoffs<G: Game>(
    game: &G,
    mut floats: Vec<Option<f64>>,
    budget: &Budget,
) -> Result<Vec<BigRational>> {
    let (mut walk, mut exact) = (Walk::new(game), vec![BigRational::default(); floats.len()]);
    while floats.iter().any(Option::is_some) && walk.advance()? {
        budget.check()?;
        let node = walk.node();
        for (player, payoff) in node.floats().enumerate().filter(|_| node.turn == Turn::Over) {
            if floats[player].take_if(|float| *float == payoff).is_some() {
                exact[player] = node.exact_numbers().swap_remove(player);
            }
        }
    }
    Ok(exact)
}

/// A node on the path from the root.
struct Ancestor<T> {
    /// The probability that chance plays to it.
    chance: T,
    mover: Mover<T>,
    /// The index of the move that the path takes from it.
    choice: u32,
}

enum Mover<T> {
    /// The probabilities, and the moves of chance so far with this one.
    Chance(Vec<T>, usize),
    Player(usize, InformationSet),
}

struct PlayerSets<G: Game> {
    decisions: Decisions,
    views: IndexSet<G::View, FxBuildHasher>,
    lists: Vec<u32>,
    actions: Vec<G::Action>,
    /// For each number of actions, the latest lists of that many.
    recent_lists: FxHashMap<usize, SmallVec<[u32; RECENT_LISTS]>>,
    /// The set after the one that was met last.
    expected: usize,
}

impl<G: Game> PlayerSets<G> {
    /// The index of the set with this view, and whether it is new.
    #[inline]
    fn find(&mut self, view: &G::View) -> (usize, bool) {
        // Another deal mostly meets the sets in the same order, and a guess spares a cache miss.
        let found = match self.views.get_index(self.expected) {
            Some(expected) if expected == view => (self.expected, false),
            _ => match self.views.get_index_of(view) {
                Some(known) => (known, false),
                None => self.views.insert_full(view.clone()),
            },
        };
        self.expected = found.0 + 1;
        found
    }

    /// Notes the actions of a new set, and returns the bytes that this takes.
    fn list(&mut self, actions: &[G::Action]) -> usize {
        let (recent, before) =
            (self.recent_lists.entry(actions.len()).or_default(), self.actions.len());
        let is_same = |&start: &u32| self.actions[start as usize..][..actions.len()] == *actions;
        let start = recent.iter().copied().find(is_same).unwrap_or_else(|| {
            recent.truncate(RECENT_LISTS - 1);
            recent.insert(0, before as u32);
            self.actions.extend_from_slice(actions);
            before as u32
        });
        self.lists.push(start);
        (self.actions.len() - before) * size_of::<G::Action>()
    }
}

/// It is aligned to share no cache line with what the other thread writes.
#[repr(align(128))]
struct Compiler<'a, G: Game, T> {
    game: &'a G,
    memory: Bytes,
    /// The part of the memory that is free for the tree.
    room: u64,
    size: Size,
    used: u64,
    path: Vec<Ancestor<T>>,
    /// Each player's sequence at the current node.
    current: Vec<u32>,
    players: Vec<PlayerSets<G>>,
    endings: Builder<T>,
    chance_depth: usize,
}

impl<'a, G: Game, T: Scalar> Compiler<'a, G, T> {
    fn new(game: &'a G, budget: &Budget, size: Size) -> Self {
        let no_sets = |_| PlayerSets {
            decisions: Decisions::default(),
            views: IndexSet::default(),
            lists: Vec::new(),
            actions: Vec::new(),
            recent_lists: FxHashMap::default(),
            expected: 0,
        };
        Self {
            game,
            memory: budget.memory,
            room: budget.room(),
            size,
            used: 0,
            path: Vec::new(),
            current: vec![EMPTY_SEQUENCE; game.players()],
            players: (0..game.players()).map(no_sets).collect(),
            endings: Builder::new(game.players()),
            chance_depth: 0,
        }
    }

    fn add(&mut self, batch: &Batch<G, T>) -> Result<()> {
        let (mut views, mut actions, mut numbers) = (0, &batch.actions[..], &batch.numbers[..]);
        for visit in &batch.visits {
            let chance = self.follow(visit);
            let mover = match visit.turn {
                Turn::Over => {
                    let payoffs = numbers.split_off(..visit.count).unwrap_or_default();
                    self.endings.push(chance, &self.current, payoffs);
                    self.spend(solver_bytes(self.players.len()))?;
                    continue;
                }
                Turn::Player(player) => {
                    let actions = actions.split_off(..visit.count).unwrap_or_default();
                    views += 1;
                    Mover::Player(player, self.set_of(player, &batch.views[views - 1], actions)?)
                }
                Turn::Chance => {
                    let chances = numbers.split_off(..visit.count).unwrap_or_default();
                    Mover::Chance(chances.to_vec(), self.count_chance())
                }
            };
            self.path.push(Ancestor { chance, mover, choice: 0 });
        }
        Ok(())
    }

    /// Follows the move to a node, and returns the probability that chance plays to it.
    #[inline]
    fn follow(&mut self, visit: &Visit) -> T {
        while self.path.len() > visit.depth as usize {
            if let Some(Ancestor { mover: Mover::Player(player, set), .. }) = self.path.pop() {
                self.current[player] = set.parent;
            }
        }
        let Some(parent) = self.path.last_mut() else { return T::one() };
        parent.choice = visit.choice;
        match &parent.mover {
            Mover::Chance(chances, _) => {
                self.endings.follow_chance();
                parent.chance.clone() * chances[visit.choice as usize].clone()
            }
            Mover::Player(player, set) => {
                self.current[*player] = set.first + visit.choice;
                parent.chance.clone()
            }
        }
    }

    /// The moves of chance so far, with one more.
    fn count_chance(&mut self) -> usize {
        let above = self.path.iter().rev().find_map(|node| match node.mover {
            Mover::Chance(_, depth) => Some(depth),
            Mover::Player(..) => None,
        });
        let depth = above.unwrap_or(0) + 1;
        self.chance_depth = self.chance_depth.max(depth);
        depth
    }

    #[inline]
    fn set_of(
        &mut self,
        player: usize,
        view: &G::View,
        actions: &[G::Action],
    ) -> Result<InformationSet> {
        let (own, parent) = (&mut self.players[player], self.current[player]);
        let (index, is_new) = own.find(view);
        if is_new {
            if u32::try_from(own.decisions.sequences() + actions.len()).is_err() {
                return Err(self.size.refusal(self.memory));
            }
            let set = own.decisions.add(parent as usize, actions.len());
            let sequences = actions.len() * SEQUENCE_BYTES + own.list(actions);
            self.spend(sequences + size_of::<G::View>() + VIEW_OVERHEAD)?;
            return Ok(set);
        }
        let set = own.decisions.sets[index];
        let listed = &own.actions[own.lists[index] as usize..][..set.sequences().len()];
        let same_actions = listed == actions;
        if same_actions && set.parent == parent {
            Ok(set)
        } else {
            Err(self.mismatch(player, view, same_actions))
        }
    }

    #[cold]
    fn mismatch(&self, player: usize, view: &G::View, same_actions: bool) -> Error {
        let information_set = self.game.view_label(view);
        let choices: Vec<_> = self.path.iter().map(|node| node.choice).collect();
        let history = describe_choices(self.game, &choices);
        let other_history = first_history(self.game, player, view);
        if same_actions {
            return Error::ImperfectRecall { player, information_set, history, other_history };
        }
        let reason = format!(
            "player {player}'s information set {information_set} has other actions than it has \
             after [{other_history}]"
        );
        Error::InvalidGame { history, reason }
    }

    /// The estimate can be too low, so the real use is counted as well.
    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.used += bytes as u64;
        if self.used + self.endings.bytes as u64 > self.room {
            Err(self.size.refusal(self.memory))
        } else {
            Ok(())
        }
    }

    fn finish(self) -> Tree<G, T> {
        let catalogue = |PlayerSets { decisions, views, lists, actions, .. }: PlayerSets<G>| {
            Arc::new(Catalogue { decisions: Arc::new(decisions), views, lists, actions })
        };
        let catalogues: Vec<_> = self.players.into_iter().map(catalogue).collect();
        let decisions = catalogues.iter().map(|own| own.decisions.clone()).collect();
        let bytes = self.used + self.endings.bytes as u64;
        let form = SequenceForm::new(decisions, self.endings.finish(), self.chance_depth, bytes);
        Tree { form, catalogues }
    }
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
    describe(game, history.iter())
}
