//! A round as a [`Game`]: its states, actions and views.

use std::fmt;

use smallvec::SmallVec;

use super::options::MAX_PLAYERS;
use super::{Bid, Dice, LiarsDice};
use crate::game::{Presentation, PublicForm};
use crate::{Game, Number, Turn};

/// A move in [`LiarsDice`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// Chance gives a player these hidden dice.
    Roll(Dice),
    /// Open the bidding, or raise.
    Bid(Bid),
    /// Challenge the standing bid.
    Call,
    /// Lay these dice open and roll the other hidden ones again. A bid must follow.
    LayOpen(Dice),
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Roll(dice) => write!(f, "roll {dice}"),
            Self::Bid(bid) => bid.fmt(f),
            Self::Call => f.pad("call"),
            Self::LayOpen(dice) => write!(f, "open {dice}"),
        }
    }
}

/// What every player of [`LiarsDice`] knows, as far as it bears on the rest of the round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Table {
    /// The rung of the standing bid.
    pub(super) standing: Option<u16>,
    pub(super) mover: u8,
    pub(super) phase: Phase,
    /// The number of each player's hidden dice.
    pub(super) hidden: [u8; MAX_PLAYERS],
    pub(super) open: Dice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Phase {
    Free,
    MustBid,
    Called,
}

/// The numbers of the public actions so far. Short histories need no allocation.
pub(super) type Path = SmallVec<[u16; 12]>;

/// A point of play in [`LiarsDice`].
#[derive(Clone, Debug)]
pub struct State {
    table: Table,
    path: Path,
    /// Each roll so far: who made it, and its number among the hands of its size.
    rolls: SmallVec<[(u8, u32); 4]>,
    /// Whether the mover has laid dice open and has yet to roll.
    is_rerolling: bool,
}

/// What a player of [`LiarsDice`] sees. [`LiarsDice::hand`] and [`LiarsDice::history`] read it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct View {
    pub(super) path: Path,
    /// The numbers of the player's own rolls. The last is the present hand.
    pub(super) rolls: SmallVec<[u32; 2]>,
}

impl LiarsDice {
    /// Who rolls next, if it is chance's turn.
    fn roller(&self, state: &State) -> Option<u8> {
        match state.rolls.len() {
            rolled if rolled < self.players() => Some(rolled as u8),
            _ => state.is_rerolling.then_some(state.table.mover),
        }
    }

    fn hand_number(state: &State, player: u8) -> usize {
        state
            .rolls
            .iter()
            .rfind(|(roller, _)| *roller == player)
            .map_or(0, |&(_, hand)| hand as usize)
    }

    pub(super) fn view_of(state: &State, player: u8) -> View {
        let own = state.rolls.iter().filter(|(roller, _)| *roller == player);
        View { path: Path::from_slice(&state.path), rolls: own.map(|&(_, hand)| hand).collect() }
    }

    /// After the call: the bidder, and the count less the quantity that was bid.
    pub(super) fn surplus(&self, state: &State) -> (usize, i32) {
        let (bidder, bid, open_surplus) = self.called_bid(&state.table);
        let matching = |seat: usize| {
            let hand =
                &self.hand_set(&state.table, seat).hands[Self::hand_number(state, seat as u8)];
            i32::from(self.matching(hand, bid.face()))
        };
        (bidder, open_surplus + (0..self.players()).map(matching).sum::<i32>())
    }

    /// The hidden dice of `player`; none before their first roll or during a reroll.
    pub fn hidden_dice(&self, state: &State, player: usize) -> Dice {
        if player >= state.rolls.len().min(self.players())
            || self.roller(state) == Some(player as u8)
        {
            return Dice::default();
        }
        self.hand_set(&state.table, player).hands[Self::hand_number(state, player as u8)]
    }
}

impl Game for LiarsDice {
    type State = State;
    type Action = Action;
    type View = View;

    fn players(&self) -> usize {
        self.shared.options.dice.len()
    }

    fn start(&self) -> State {
        State {
            table: self.first_table(),
            path: Path::new(),
            rolls: SmallVec::new(),
            is_rerolling: false,
        }
    }

    fn turn(&self, state: &State) -> Turn {
        match state.table.phase {
            Phase::Called => Turn::Over,
            _ if self.roller(state).is_some() => Turn::Chance,
            _ => Turn::Player(state.table.mover.into()),
        }
    }

    fn actions(&self, state: &State) -> Vec<Action> {
        match self.roller(state) {
            Some(roller) => self
                .hand_set(&state.table, roller.into())
                .hands
                .iter()
                .copied()
                .map(Action::Roll)
                .collect(),
            None => self.actions_with(&state.table, Self::hand_number(state, state.table.mover)),
        }
    }

    fn chances(&self, state: &State) -> Vec<Number> {
        self.hand_set(&state.table, self.roller(state).unwrap_or(0).into()).chances()
    }

    fn next(&self, state: &State, action: &Action) -> State {
        let (path, rolls) = (Path::from_slice(&state.path), SmallVec::from_slice(&state.rolls));
        let mut next = State {
            table: state.table,
            path,
            rolls,
            is_rerolling: matches!(action, Action::LayOpen(_)),
        };
        if let (Action::Roll(dice), Some(roller)) = (action, self.roller(state)) {
            let hand = self.hand_set(&state.table, roller.into()).index_of(dice);
            next.rolls.push((roller, hand.expect("the roll is one of the legal actions") as u32));
        } else {
            let number = self.number_of(&state.table, action).expect("the action is legal");
            next.path.push(number as u16);
            next.table = self.after(&state.table, number);
        }
        next
    }

    fn view(&self, state: &State) -> View {
        Self::view_of(state, state.table.mover)
    }

    fn payoff(&self, state: &State, player: usize) -> Number {
        let (bidder, surplus) = self.surplus(state);
        self.payoffs.exact(bidder, player, surplus)
    }

    fn action_label(&self, action: &Action) -> String {
        action.to_string()
    }

    fn view_label(&self, view: &View) -> String {
        let history: String =
            self.history(view).iter().map(|action| format!(" {action}")).collect();
        let hands: Vec<String> = self.own_rolls(view).iter().map(Dice::to_string).collect();
        format!("{}:{history}", hands.join(" then "))
    }

    fn constant_sum(&self) -> Option<f64> {
        self.payoffs.constant_sum
    }

    fn public_form(&self) -> Option<PublicForm<'_, Self>> {
        Some(PublicForm::new(self))
    }

    fn presenter(&self) -> Option<Presentation<'_, Self>> {
        Some(self)
    }
}
