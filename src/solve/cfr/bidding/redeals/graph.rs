//! The public states of a duel with redeals, read from the game as they are needed.
//!
//! There are millions of them, and a run meets few. Arrays of two hold the strategy's entry and
//! then the response's.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::tables::Tables;
use crate::Turn;
use crate::game::public::{Cursor, Defaults, Rules, StateKey, Step};
use crate::solve::cfr::bidding::tree::{RESPONSE, STRATEGY};
use crate::solve::tuning::redeals as tuning;

pub type StateId = u32;

/// The state before the first bid.
pub const ROOT: StateId = 0;
const UNKNOWN: StateId = StateId::MAX;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Call,
    Raise,
    Redeal,
}

#[derive(Clone, Copy, Default)]
pub struct Move {
    pub action: Step,
    pub kind: Kind,
    /// Which of the mover's groupings the claim uses.
    pub face: u8,
    /// The number of the redeal, or of the claim that is called now or next.
    pub index: u32,
}

/// A state, with what every walk needs to know of it.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub state: StateId,
    /// The kind of play that moves.
    pub mover: u8,
    /// The numbers of the players' sets of hands.
    pub hands: [u8; 2],
}

#[derive(Clone)]
pub struct State {
    pub place: Place,
    /// The state and the action by which it was first met.
    origin: (StateId, Step),
    /// Its moves lie in this order: the call if there is one, the raises, the redeals.
    bounds: [u32; 4],
    /// The faces of its raises, one bit each.
    pub faces: u16,
    /// Whether, of two raises on one face that are called, the lower is never worse for its bidder.
    pub is_monotone: bool,
}

impl State {
    pub fn moves(&self, kind: Kind) -> Range<usize> {
        self.bounds[kind as usize] as usize..self.bounds[kind as usize + 1] as usize
    }
}

pub struct Graph<'g> {
    cursor: Box<dyn Cursor<'g> + 'g>,
    /// The player whose strategy is sought.
    player: usize,
    pub tables: Tables,
    pub states: Vec<State>,
    pub moves: Vec<Move>,
    /// For each move, the game's priority and the state after it.
    pub priorities: Vec<f32>,
    targets: Vec<StateId>,
    ids: FxHashMap<StateKey, StateId>,
    /// The way to the first state that was no turn of a bidding game. Walks mean nothing after one.
    pub fault: Option<Vec<Step>>,
}

impl<'g> Graph<'g> {
    /// `None` unless the game begins as a duel with a constant sum in which the players raise,
    /// call, or have their hand redealt and then raise.
    pub fn new(rules: &'g dyn Rules, player: usize) -> Option<Self> {
        let (tables, hands) = Tables::new(rules, player)?;
        let mut graph = Self {
            cursor: rules.cursor(),
            player,
            tables,
            states: Vec::new(),
            moves: Vec::new(),
            priorities: Vec::new(),
            targets: Vec::new(),
            ids: FxHashMap::default(),
            fault: None,
        };
        graph.add_state((ROOT, 0), hands, true);
        graph.fault.is_none().then_some(graph)
    }

    #[inline(always)]
    pub fn state(&self, id: StateId) -> &State {
        &self.states[id as usize]
    }

    /// The index of the move that takes this action.
    pub fn find(&self, id: StateId, action: Step) -> Option<usize> {
        let bounds = self.state(id).bounds;
        (bounds[0] as usize..bounds[3] as usize).find(|&index| self.moves[index].action == action)
    }

    /// The raises of a state that share one answer, if `most` openings of the response are quiet.
    #[inline(always)]
    pub fn quiet(&self, id: StateId, most: usize) -> Range<usize> {
        let (state, raises) = (self.state(id), self.state(id).moves(Kind::Raise));
        let is_opening = usize::from(state.place.mover) == RESPONSE
            && state.origin.0 == ROOT
            && state.moves(Kind::Call).is_empty();
        raises.start..raises.start + if is_opening && most < raises.len() { most } else { 0 }
    }

    /// The number of openings up to the last that is true with these odds.
    pub fn safe_openings(&self, odds: f32) -> usize {
        let root = self.state(ROOT);
        let is_safe =
            |raise: &Move| self.tables.claim(raise.index).odds_of(root.place.mover.into()) >= odds;
        self.moves[root.moves(Kind::Raise)].iter().rposition(is_safe).map_or(0, |last| last + 1)
    }

    /// The first raise that is more likely false than true, or else the last.
    pub fn doubtful_raise(&self, id: StateId) -> Option<usize> {
        let raises = self.state(id).moves(Kind::Raise);
        let is_doubtful = |&index: &usize| self.tables.claim(self.moves[index].index).odds < 0.5;
        raises.clone().find(is_doubtful).or(raises.last())
    }

    pub fn bytes(&self) -> usize {
        let of_state = size_of::<State>() + 2 * size_of::<StateKey>();
        self.states.len() * of_state + self.moves.len() * (size_of::<Move>() + 8)
    }

    /// The state after the raise or redeal with this index, which is one of the state `id`.
    #[inline(always)]
    pub fn after(&mut self, id: StateId, index: usize) -> StateId {
        if self.targets[index] == UNKNOWN {
            self.targets[index] = self.explore(id, self.moves[index]);
        }
        self.targets[index]
    }

    #[inline(never)]
    fn explore(&mut self, id: StateId, taken: Move) -> StateId {
        let (mut path, mut at) = (vec![taken.action], id);
        while at != ROOT {
            let (before, action) = self.state(at).origin;
            path.push(action);
            at = before;
        }
        path.reverse();
        self.cursor.seek(&path);
        let new = self.states.len() as StateId;
        let found = *self.ids.entry(self.cursor.key()).or_insert(new);
        let Place { mut hands, mover, .. } = self.state(id).place;
        let is_redealt = taken.kind == Kind::Redeal;
        if is_redealt {
            hands[usize::from(mover)] = self.tables.redeals[taken.index as usize].hands;
        }
        if found == new {
            self.add_state((id, taken.action), hands, !is_redealt);
        }
        let state = self.state(found);
        let is_bound = state.moves(Kind::Call).is_empty() && state.moves(Kind::Redeal).is_empty();
        let keeps_turn = state.place.mover == mover;
        if state.place.hands != hands || keeps_turn != is_redealt || is_bound != is_redealt {
            self.fault.get_or_insert(path);
            self.add_dead_end(hands, if is_redealt { mover } else { 1 - mover });
            return self.states.len() as StateId - 1;
        }
        found
    }

    /// Reads the state at the cursor.
    fn add_state(&mut self, origin: (StateId, Step), hands: [u8; 2], may_redeal: bool) {
        let first = self.moves.len();
        match self.read(origin, hands, may_redeal) {
            Some(state) => self.states.push(state),
            None => {
                self.fault.get_or_insert_with(|| self.cursor.path().to_vec());
                self.moves.truncate(first);
                self.priorities.truncate(first);
                self.add_dead_end(hands, 0);
            }
        }
        self.targets.resize(self.moves.len(), UNKNOWN);
    }

    /// Stands in for a faulty state, so that the walk which met it can end.
    fn add_dead_end(&mut self, hands: [u8; 2], mover: u8) {
        let (state, first) = (self.states.len() as StateId, self.moves.len() as u32);
        self.moves.push(Move::default());
        self.priorities.push(0.0);
        self.targets.resize(self.moves.len(), UNKNOWN);
        self.states.push(State {
            place: Place { state, mover, hands },
            origin: (ROOT, 0),
            bounds: [first, first + 1, first + 1, first + 1],
            faces: 0,
            is_monotone: true,
        });
    }

    fn read(&mut self, origin: (StateId, Step), hands: [u8; 2], may_redeal: bool) -> Option<State> {
        let Turn::Player(player @ (0 | 1)) = self.cursor.turn() else { return None };
        let Defaults::Always(default) = self.cursor.defaults(0) else { return None };
        let mover = if player == self.player { STRATEGY } else { RESPONSE };
        let place = Place { state: self.states.len() as StateId, mover: mover as u8, hands };
        let (mut found, mut lower) = (Vec::new(), [None; u16::BITS as usize]);
        let (mut faces, mut is_monotone) = (0, true);
        for action in 0..self.cursor.actions() {
            let one = self.read_move(place, action)?;
            if one.kind == Kind::Raise {
                let before = lower[usize::from(one.face)].replace(one.index);
                let claim = self.tables.claim(one.index);
                let before = before.map(|low| self.tables.claim(low));
                let is_worse = before.is_none_or(|low| low.beats(claim, mover));
                // The strategy calls a hopeless bid, so a higher one adds nothing.
                if is_worse && before.is_some_and(|low| low.odds_of(mover) < tuning::HOPELESS) {
                    continue;
                }
                is_monotone &= is_worse;
                faces |= 1 << one.face;
            }
            let fits = match one.kind {
                Kind::Call => action == default,
                Kind::Raise => true,
                Kind::Redeal => may_redeal && action != default,
            };
            fits.then(|| found.push((one, self.cursor.priority(action) as f32)))?;
        }
        found.iter().any(|(one, _)| one.kind != Kind::Redeal).then_some(())?;
        let mut bounds = [u32::try_from(self.moves.len()).ok()?; 4];
        for kind in [Kind::Call, Kind::Raise, Kind::Redeal] {
            for &(one, priority) in found.iter().filter(|(one, _)| one.kind == kind) {
                self.moves.push(one);
                self.priorities.push(priority);
            }
            bounds[kind as usize + 1] = self.moves.len() as u32;
        }
        Some(State { place, origin, bounds, faces, is_monotone })
    }

    fn read_move(&mut self, place: Place, action: Step) -> Option<Move> {
        let (cursor, mover) = (&mut *self.cursor, usize::from(place.mover));
        if let Some(prior) = cursor.redeal(action) {
            let legal = cursor.legal_hands(action);
            let index = self.tables.add_redeal(place.hands[mover], legal, prior)?;
            return Some(Move { action, kind: Kind::Redeal, face: 0, index });
        }
        cursor.legal_hands(action).is_none().then_some(())?;
        let depth = cursor.path().len();
        cursor.push(action);
        let kind = if cursor.turn() == Turn::Over { Kind::Call } else { Kind::Raise };
        let index = (cursor.settle(None) && cursor.path().len() <= depth + 2)
            .then(|| {
                self.tables.add_claim(cursor, place.hands, mover ^ usize::from(kind == Kind::Call))
            })
            .flatten();
        cursor.rewind(depth);
        let face = self.tables.grouping(self.tables.claim(index?), mover).face;
        Some(Move { action, kind, face, index: index? })
    }
}
