//! Reads a game's public states into a [`Graph`].

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::Ordering::Relaxed;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::graph::{
    CHANCE, Ending, EndingId, Graph, Grouped, Hands, HandsId, MAX_SERIES, Move, ROOT, State,
    StateId,
};
use super::pages::Pages;
use super::sums;
use crate::Turn;
use crate::game::Grouping;
use crate::game::public::{self, Cursor, Defaults, Rules, StateKey, Step};
use crate::solve::simd::vector::{floats, floats_mut, group_blocks, padded};

/// The numbers of what has been read. The game's own tables are known by their addresses, so it
/// serves one value of the rules alone.
#[derive(Default)]
pub struct Index {
    hands: FxHashMap<(usize, usize), HandsId>,
    groupings: FxHashMap<(HandsId, usize), u32>,
    masks: FxHashMap<(usize, usize), u32>,
    endings: FxHashMap<u64, EndingId>,
    moves: FxHashMap<MoveKey, u32>,
    states: FxHashMap<StateKey, StateId>,
    /// The moves by a hash of the state that they lead to, in the order of reading. Many states
    /// list the same moves, so the next one is mostly found without a search or a showdown.
    moves_to: IndexMap<u64, u32, FxBuildHasher>,
    expected: usize,
}

type MoveKey = (Option<EndingId>, Option<u8>, Option<u32>, Option<HandsId>, u32);
/// The ending and the caller of a [`Move`].
type Settled = (Option<EndingId>, Option<u8>);
type HandsIds = SmallVec<[HandsId; 4]>;

impl Index {
    fn known_move(&mut self, hash: u64) -> Option<u32> {
        let is_expected = self.moves_to.get_index(self.expected).is_some_and(|own| *own.0 == hash);
        let at = if is_expected { self.expected } else { self.moves_to.get_index_of(&hash)? };
        self.expected = at + 1;
        Some(self.moves_to[at])
    }
}

pub struct Reader<'a> {
    graph: &'a Graph,
    index: &'a mut Index,
    cursor: Box<dyn Cursor<'a> + 'a>,
    /// The players whose payoffs tell an ending from all others.
    telling: usize,
}

/// The number of `key`. A new one gets the entry that `make` gives.
fn number<K: Hash + Eq, T>(
    known: &mut FxHashMap<K, u32>,
    pages: &Pages<T>,
    key: K,
    make: impl FnOnce() -> T,
) -> u32 {
    let new = known.len() as u32;
    *known.entry(key).or_insert_with(|| {
        pages.get_or_init(new, make);
        new
    })
}

/// The graph of `rules` after `history`, with its root. The players have `all` these hands there.
pub fn start(rules: &dyn Rules, history: &[Step], all: &[public::Hands]) -> (Graph, Index) {
    let chooses = all.iter().map(|hands| matches!(hands, public::Hands::Chosen(_))).collect();
    let quiet_openings = if history.is_empty() { rules.quiet_openings() } else { Vec::new() };
    let graph = Graph { history: history.into(), chooses, quiet_openings, ..Graph::default() };
    let mut index = Index::default();
    let mut reader = Reader::new(&graph, &mut index, rules);
    reader.cursor.seek(history);
    let hands = all.iter().map(|&hands| match hands {
        public::Hands::Dealt(prior) => reader.hands(prior.as_ptr().addr(), prior),
        public::Hands::Chosen(count) => reader.hands(0, &vec![1.0 / count as f64; count]),
    });
    let hands = hands.collect();
    reader.state((ROOT, 0), hands);
    drop(reader);
    (graph, index)
}

impl<'a> Reader<'a> {
    pub fn new(graph: &'a Graph, index: &'a mut Index, rules: &'a dyn Rules) -> Self {
        let is_duel = rules.players() == 2 && rules.constant_sum().is_some();
        let telling = if is_duel { 1 } else { rules.players() };
        Self { graph, index, cursor: rules.cursor(), telling }
    }

    /// The state after an action that does not end play.
    pub fn after(&mut self, id: StateId, action: Step) -> StateId {
        let state = &self.graph.states[id];
        self.cursor.seek(&self.graph.path_to(id));
        self.cursor.push(action);
        let hands =
            hands_after(&state.hands, state.mover, self.graph.move_of(state, action).redeal);
        let found = self.state((id, action), hands);
        state.set_successor(action, found);
        found
    }

    fn spend(&self, bytes: usize) {
        self.graph.bytes.fetch_add(bytes, Relaxed);
    }

    /// The state at the cursor.
    fn state(&mut self, origin: (StateId, Step), hands: HandsIds) -> StateId {
        let mut key = self.cursor.key();
        key.extend(hands.iter().map(|&id| id as u8));
        if let Some(&known) = self.index.states.get(&key) {
            return known;
        }
        let (mover, count) = match self.cursor.turn() {
            Turn::Player(mover) => (mover as u8, self.graph.hands[hands[mover]].count),
            _ => (CHANCE, 0),
        };
        let actions = (0..self.cursor.actions())
            .map(|action| MAX_SERIES as u32 * self.read_move(action, (mover, count), &hands))
            .collect();
        let (default, defaults) =
            if mover == CHANCE { (0, [].into()) } else { self.defaults(count) };
        let (raises, series, successors) = Default::default();
        let mut state =
            State { mover, hands, actions, raises, series, default, defaults, origin, successors };
        self.find_raises(&mut state);
        self.spend(2 * size_of::<(State, StateKey)>() + 6 * state.actions.len());
        number(&mut self.index.states, &self.graph.states, key, || state)
    }

    /// A hand that may not take its default action gets its first legal one.
    fn defaults(&mut self, hands: usize) -> (Step, Box<[Step]>) {
        let mut all = match self.cursor.defaults(hands) {
            Defaults::ByHand(all) => all.to_vec(),
            Defaults::Always(action) => vec![action],
        };
        let (cursor, count) = (&*self.cursor, self.cursor.actions());
        let is_legal = |action: Step, hand: usize| {
            action < count && cursor.legal_hands(action).is_none_or(|legal| legal[hand])
        };
        if all[0] >= count || cursor.legal_hands(all[0]).is_some() {
            all.resize(hands, all[0]);
        }
        for (hand, action) in all.iter_mut().enumerate().filter(|(hand, a)| !is_legal(**a, *hand)) {
            *action = (0..count).find(|&other| is_legal(other, hand)).unwrap_or(0);
        }
        (all[0], if all.iter().all(|&action| action == all[0]) { [].into() } else { all.into() })
    }

    fn find_raises(&self, state: &mut State) {
        let mut series = SmallVec::<[&[u32]; MAX_SERIES]>::new();
        for action in 0..state.count() {
            let taken = self.graph.move_of(state, action);
            let is_plain = taken.mask.is_none() && taken.redeal.is_none() && state.mover != CHANCE;
            let ending = taken.ending.filter(|_| is_plain && taken.caller.is_some());
            let Some(sums) = ending.and_then(|id| self.graph.endings[id].sums.as_ref()) else {
                if series.is_empty() {
                    continue;
                }
                break;
            };
            let known = series.iter().position(|&groupings| groupings == sums.groupings);
            let own = known.unwrap_or(series.len());
            if own == MAX_SERIES {
                break;
            } else if series.is_empty() {
                state.raises.start = action;
            }
            series.extend(known.is_none().then_some(&sums.groupings[..]));
            state.actions[usize::from(action)] += own as u32;
            state.raises.end = action + 1;
        }
        state.series = series.len() as u8;
    }

    fn read_move(&mut self, action: Step, (mover, count): (u8, usize), hands: &HandsIds) -> u32 {
        let (mut mask, mut redeal) = (None, None);
        let weight = if mover == CHANCE {
            self.cursor.chance(action) as f32
        } else {
            mask = self.cursor.legal_hands(action).map(|legal| self.mask(legal, count));
            redeal = self.cursor.redeal(action).map(|new| self.hands(new.as_ptr().addr(), new));
            self.cursor.priority(action) as f32
        };
        let (depth, hands) = (self.cursor.path().len(), hands_after(hands, mover, redeal));
        self.cursor.push(action);
        let own = (mover, mask, redeal, weight.to_bits());
        let hash = FxBuildHasher.hash_one((self.cursor.hashed(), &hands, own));
        let known = self.index.known_move(hash);
        let settled = if known.is_none() { self.settle(&hands) } else { (None, None) };
        self.cursor.rewind(depth);
        if let Some(known) = known {
            return known;
        }
        let (ending, caller) = if settled.1 == Some(mover) { (None, None) } else { settled };
        let key = (ending, caller, mask, redeal, weight.to_bits());
        let make = || Move { ending, caller, mask, redeal, weight };
        let id = number(&mut self.index.moves, &self.graph.moves, key, make);
        self.spend(40);
        self.index.moves_to.insert(hash, id);
        id
    }

    /// Follows one default action, if the state at the cursor needs that to end.
    fn settle(&mut self, hands: &HandsIds) -> Settled {
        let caller = match self.cursor.turn() {
            Turn::Over => return (Some(self.ending(hands)), None),
            Turn::Chance => return (None, None),
            Turn::Player(caller) => caller as u8,
        };
        let Defaults::Always(action) = self.cursor.defaults(0) else { return (None, None) };
        let cursor = &mut self.cursor;
        if action >= cursor.actions()
            || cursor.legal_hands(action).is_some()
            || cursor.redeal(action).is_some()
        {
            return (None, None);
        }
        cursor.push(action);
        match cursor.turn() {
            Turn::Over => (Some(self.ending(hands)), Some(caller)),
            _ => (None, None),
        }
    }

    /// The ending at the cursor. Endings are the same if they answer one arbitrary reach alike.
    fn ending(&mut self, hands: &HandsIds) -> EndingId {
        let (graph, cursor) = (self.graph, &*self.cursor);
        let grouping = |(player, &set): (usize, &HandsId)| {
            cursor.grouping(player).filter(|own| own.of_hand().len() == graph.hands[set].count)
        };
        let groupings: Option<SmallVec<[&Grouping; 6]>> =
            hands.iter().enumerate().map(grouping).collect();
        let key = match &groupings {
            Some(groupings) => sums::fingerprint(cursor, groupings, self.telling),
            None => cursor.hashed(),
        };
        let key = FxBuildHasher.hash_one((key, hands));
        if let Some(&known) = self.index.endings.get(&key) {
            return known;
        }
        let sums = groupings.and_then(|groupings| {
            let all = groupings.iter().zip(hands).map(|(own, &set)| self.grouping(set, own));
            let groupings = all.collect();
            sums::tabulate(&*self.cursor, graph, groupings)
        });
        let numbers = sums.iter().flat_map(|sums| &sums.tables).map(Vec::len).sum::<usize>();
        self.spend(300 + 80 * hands.len() + 8 * numbers);
        let ending = Ending { path: self.cursor.path().to_vec(), hands: hands.clone(), sums };
        number(&mut self.index.endings, &graph.endings, key, || ending)
    }

    fn hands(&mut self, address: usize, prior: &[f64]) -> HandsId {
        let make = || {
            self.graph.bytes.fetch_add(4 * prior.len(), Relaxed);
            Hands { count: prior.len(), prior: padded(prior.iter().copied()) }
        };
        number(&mut self.index.hands, &self.graph.hands, (address, prior.len()), make)
    }

    fn mask(&mut self, legal: &[bool], count: usize) -> u32 {
        let make = || {
            // The padding may take every action, so that its values stay in range.
            let mut mask = padded((0..count).map(|hand| f64::from(legal[hand])));
            floats_mut(&mut mask)[count..].fill(1.0);
            mask
        };
        number(&mut self.index.masks, &self.graph.masks, (legal.as_ptr().addr(), count), make)
    }

    fn grouping(&mut self, set: HandsId, grouping: &Grouping) -> u32 {
        let slot = self.index.groupings.keys().filter(|&&(other, _)| other == set).count();
        let make = || {
            let mut prior = vec![0.0; grouping.groups()];
            for (&group, &p) in grouping.of_hand().iter().zip(floats(&self.graph.hands[set].prior))
            {
                prior[usize::from(group)] += f64::from(p);
            }
            self.graph.bytes.fetch_add(4 * grouping.of_hand().len(), Relaxed);
            Grouped { of_hand: group_blocks(grouping.of_hand()).into(), prior: prior.into(), slot }
        };
        number(&mut self.index.groupings, &self.graph.groupings, (set, grouping.id()), make)
    }
}

fn hands_after(hands: &HandsIds, mover: u8, redeal: Option<HandsId>) -> HandsIds {
    let mut after = HandsIds::from_slice(hands);
    if let Some(new) = redeal {
        after[usize::from(mover)] = new;
    }
    after
}
