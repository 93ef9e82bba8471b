//! Leduc poker for two players.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::game::{Hands, Place, Presentation, PublicForm, PublicGame};
use crate::{Game, Number, Turn};

const CARDS: u8 = 6;
const RAISES_PER_ROUND: u8 = 2;

/// Leduc poker. The deck has two each of three ranks. Each player antes 1 and gets a card; a
/// betting round with raises of 2 follows, then a board card, then a round with raises of 4. A
/// round has at most two raises. Pairing the board wins, or else the higher rank.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Leduc {}

/// A move in [`Leduc`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Action {
    /// Chance deals this card, from 0 to 5. Its rank is half its number.
    Deal(u8),
    /// Give up the pot. Legal only against a raise.
    Fold,
    /// Check, or match a raise.
    Call,
    /// Match and raise.
    Raise,
}

/// What both players of [`Leduc`] see.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Table {
    /// The betting, and the board card's deal.
    history: SmallVec<[Action; 9]>,
    board: Option<u8>,
    /// What each player has put in beyond the ante.
    bets: [u8; 2],
    round_turns: u8,
    round_raises: u8,
}

impl Table {
    fn mover(&self) -> usize {
        usize::from(self.round_turns % 2)
    }

    fn has_folded(&self) -> bool {
        self.history.last() == Some(&Action::Fold)
    }

    fn turn(&self) -> Turn {
        let is_settled = self.round_turns >= 2 && self.bets[0] == self.bets[1];
        match (is_settled, self.board) {
            _ if self.has_folded() => Turn::Over,
            (true, Some(_)) => Turn::Over,
            (true, None) => Turn::Chance,
            (false, _) => Turn::Player(self.mover()),
        }
    }

    fn betting_actions(&self) -> &'static [Action] {
        match self.round_raises {
            0 => &[Action::Call, Action::Raise],
            RAISES_PER_ROUND => &[Action::Fold, Action::Call],
            _ => &[Action::Fold, Action::Call, Action::Raise],
        }
    }

    fn after(&self, action: Action) -> Self {
        let mut next = self.clone();
        next.history.push(action);
        let (mover, standing) = (self.mover(), self.bets[0].max(self.bets[1]));
        match action {
            Action::Deal(card) => {
                (next.board, next.round_turns, next.round_raises) = (Some(card), 0, 0);
                return next;
            }
            Action::Fold => return next,
            Action::Call => next.bets[mover] = standing,
            Action::Raise => {
                next.bets[mover] = standing + if self.board.is_some() { 4 } else { 2 };
                next.round_raises += 1;
            }
        }
        next.round_turns += 1;
        next
    }

    fn payoff(&self, player: usize, own: u8, other: u8) -> i32 {
        let strength = |card: u8| (Some(card / 2) == self.board.map(|board| board / 2), card / 2);
        let result = match self.has_folded() {
            true if self.mover() == player => Ordering::Less,
            true => Ordering::Greater,
            false => strength(own).cmp(&strength(other)),
        };
        result as i32 * (1 + i32::from(self.bets[0].min(self.bets[1])))
    }
}

/// A point of play in [`Leduc`].
#[derive(Clone, Debug, Default)]
pub struct State {
    cards: [Option<u8>; 2],
    table: Table,
}

impl State {
    /// The card of `player`, once it is dealt.
    pub fn card(&self, player: usize) -> Option<u8> {
        *self.cards.get(player)?
    }
}

/// What a player of [`Leduc`] sees: their card and the table.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct View {
    card: u8,
    table: Table,
}

impl View {
    /// The player's card, from 0 to 5. Its rank is half its number.
    pub fn card(&self) -> u8 {
        self.card
    }

    /// The betting so far, with the deal of the board card in its place.
    pub fn history(&self) -> &[Action] {
        &self.table.history
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Deal(card) => {
                let rank = ['J', 'Q', 'K'].get(usize::from(card / 2)).unwrap_or(&'?');
                write!(f, "{rank}{}", if card % 2 == 0 { 's' } else { 'h' })
            }
            Self::Fold => f.write_str("fold"),
            Self::Call => f.write_str("call"),
            Self::Raise => f.write_str("raise"),
        }
    }
}

impl Leduc {
    /// The game.
    pub fn new() -> Self {
        Self {}
    }
}

impl Game for Leduc {
    type State = State;
    type Action = Action;
    type View = View;

    fn players(&self) -> usize {
        2
    }

    fn start(&self) -> State {
        State::default()
    }

    fn turn(&self, state: &State) -> Turn {
        if state.cards[1].is_none() { Turn::Chance } else { state.table.turn() }
    }

    fn actions(&self, state: &State) -> Vec<Action> {
        if self.turn(state) != Turn::Chance {
            return state.table.betting_actions().to_vec();
        }
        (0..CARDS).filter(|&card| !state.cards.contains(&Some(card))).map(Action::Deal).collect()
    }

    fn next(&self, state: &State, action: &Action) -> State {
        match (state.cards, *action) {
            ([None, _], Action::Deal(card)) => State { cards: [Some(card), None], ..state.clone() },
            ([first, None], Action::Deal(card)) => {
                State { cards: [first, Some(card)], ..state.clone() }
            }
            (cards, action) => State { cards, table: state.table.after(action) },
        }
    }

    fn view(&self, state: &State) -> View {
        let card = state.cards[state.table.mover()].unwrap_or_default();
        View { card, table: state.table.clone() }
    }

    fn payoff(&self, state: &State, player: usize) -> Number {
        let card = |seat: usize| state.cards[seat].unwrap_or_default();
        state.table.payoff(player, card(player), card(1 - player)).into()
    }

    fn action_label(&self, action: &Action) -> String {
        action.to_string()
    }

    fn view_label(&self, view: &View) -> String {
        let history: String = view.history().iter().map(|action| format!(" {action}")).collect();
        format!("{}:{history}", Action::Deal(view.card))
    }

    fn constant_sum(&self) -> Option<f64> {
        Some(0.0)
    }

    fn public_form(&self) -> Option<PublicForm<'_, Self>> {
        Some(PublicForm::new(self))
    }

    fn presenter(&self) -> Option<Presentation<'_, Self>> {
        Some(self)
    }
}

impl Table {
    fn public_action(&self, number: usize) -> Action {
        if self.turn() == Turn::Chance {
            Action::Deal(number as u8)
        } else {
            self.betting_actions()[number]
        }
    }
}

impl PublicGame for Leduc {
    type Public = Table;

    fn hands(&self, _player: usize) -> Hands<'_> {
        Hands::Dealt(&[1.0 / CARDS as f64; CARDS as usize])
    }

    fn public_start(&self) -> Table {
        Table::default()
    }

    fn public_turn(&self, table: &Table) -> Turn {
        table.turn()
    }

    fn public_actions(&self, table: &Table) -> usize {
        if table.turn() == Turn::Chance { CARDS.into() } else { table.betting_actions().len() }
    }

    fn public_next(&self, table: &Table, action: usize) -> Table {
        table.after(table.public_action(action))
    }

    fn showdown(&self, table: &Table, player: usize, reach: &[&[f64]], values: &mut [f64]) {
        // Each card is really drawn from those that are left, not from all six.
        let likelier = 6.0 / 5.0 * if table.board.is_some() { 6.0 / 4.0 } else { 1.0 };
        for (own, value) in (0..).zip(values) {
            let is_dealt =
                |other: u8| other != own && table.board != Some(other) && table.board != Some(own);
            let others = (0..).zip(reach[1 - player]).filter(|&(other, _)| is_dealt(other));
            *value = likelier
                * others
                    .map(|(other, reach)| reach * f64::from(table.payoff(player, own, other)))
                    .sum::<f64>();
        }
    }

    fn locate(&self, _player: usize, view: &View) -> Option<Place> {
        let mut table = Table::default();
        let mut path = Vec::new();
        for &action in view.history() {
            path.push(
                (0..self.public_actions(&table))
                    .find(|&number| table.public_action(number) == action)?,
            );
            table = table.after(action);
        }
        Some(Place::Turn { path, hand: view.card.into() })
    }

    fn view_at(&self, _player: usize, place: &Place) -> Option<(View, Vec<Action>)> {
        let Place::Turn { path, hand } = place else { return None };
        let table =
            path.iter().fold(Table::default(), |table, &action| self.public_next(&table, action));
        let (card, actions) = (*hand as u8, table.betting_actions().to_vec());
        (table.board != Some(card)).then_some((View { card, table }, actions))
    }
}
