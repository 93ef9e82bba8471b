//! Leduc poker.

mod public;
mod table;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use table::{Action, Table};

use self::table::{MAX_PLAYERS, USUAL_RAISES, card_name, strength};
use super::options::require_within;
use crate::game::{Presentation, PublicForm, Ranking};
use crate::{Error, Game, Number, Result, Turn};

const MAX_RANKS: usize = 100;
/// With more, a bet would not fit a byte.
const MAX_RAISES: usize = 40;

/// Leduc poker. The deck has two cards of each rank. Each player antes 1 and gets a card; a betting
/// round with raises of 2 follows, then a board card, then a round with raises of 4. A round has at
/// most two raises, unless it is [told otherwise](Self::max_raises). Pairing the board wins, or else the higher rank, and equal hands share the pot.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Options", into = "Options")]
pub struct Leduc {
    players: u8,
    ranks: u8,
    max_raises: u8,
    prior: Arc<[f64]>,
    /// One for each board card, and then the one without a board.
    rankings: Arc<[Ranking]>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Options {
    players: usize,
    ranks: usize,
    max_raises: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { players: 2, ranks: 3, max_raises: USUAL_RAISES.into() }
    }
}

impl TryFrom<Options> for Leduc {
    type Error = Error;

    fn try_from(Options { players, ranks, max_raises }: Options) -> Result<Self> {
        Self::with(players, ranks)?.max_raises(max_raises)
    }
}

impl From<Leduc> for Options {
    fn from(game: Leduc) -> Self {
        Self { players: game.players.into(), ranks: game.ranks(), max_raises: game.raises() }
    }
}

impl Default for Leduc {
    fn default() -> Self {
        Self::new()
    }
}

impl PartialEq for Leduc {
    fn eq(&self, other: &Self) -> bool {
        (self.players, self.ranks, self.max_raises)
            == (other.players, other.ranks, other.max_raises)
    }
}

impl Eq for Leduc {}

impl std::fmt::Debug for Leduc {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Leduc")
            .field("players", &self.players)
            .field("ranks", &self.ranks)
            .field("max_raises", &self.max_raises)
            .finish()
    }
}

/// A point of play in [`Leduc`].
#[derive(Clone, Debug, Default)]
pub struct State {
    cards: [u8; MAX_PLAYERS],
    dealt: u8,
    table: Table,
}

impl State {
    /// The card of `player`, once it is dealt.
    pub fn card(&self, player: usize) -> Option<u8> {
        self.cards().get(player).copied()
    }

    /// What all have put in beyond the antes.
    pub(crate) fn bets(&self) -> u32 {
        self.table.bets.iter().map(|&bet| u32::from(bet)).sum()
    }

    fn cards(&self) -> &[u8] {
        &self.cards[..self.dealt.into()]
    }
}

/// What a player of [`Leduc`] sees: their card and the table.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct View {
    card: u8,
    table: Table,
}

impl View {
    /// The player's card, counted from 0. Its rank is half its number.
    pub fn card(&self) -> u8 {
        self.card
    }

    /// The betting so far, with the deal of the board card in its place.
    pub fn history(&self) -> &[Action] {
        &self.table.history
    }
}

impl Leduc {
    /// The usual game, of two players and three ranks.
    pub fn new() -> Self {
        Self::with(2, 3).expect("the usual options are valid")
    }

    /// The game of 2 to 6 players and up to 100 ranks. It is usual to have one rank more than players.
    pub fn with(players: usize, ranks: usize) -> Result<Self> {
        require_within("players", players, 2..=MAX_PLAYERS)?;
        require_within("ranks", ranks, players / 2 + 1..=MAX_RANKS)?;
        let cards = 2 * ranks as u8;
        let ranking = |board: Option<u8>| {
            let hand = |card| (Some(card) != board).then(|| ([card], strength(card, board)));
            Ranking::new((0..cards).map(hand))
        };
        Ok(Self {
            players: players as u8,
            ranks: ranks as u8,
            max_raises: USUAL_RAISES,
            prior: vec![1.0 / f64::from(cards); cards.into()].into(),
            rankings: (0..cards).map(Some).chain([None]).map(ranking).collect::<Result<_>>()?,
        })
    }

    /// The same game with from 1 to 40 raises allowed in a round, the first bet included.
    pub fn max_raises(self, raises: usize) -> Result<Self> {
        require_within("max raises", raises, 1..=MAX_RAISES)?;
        Ok(Self { max_raises: raises as u8, ..self })
    }

    /// The raises that are allowed in a round.
    pub fn raises(&self) -> usize {
        self.max_raises.into()
    }

    /// The number of ranks.
    pub fn ranks(&self) -> usize {
        self.ranks.into()
    }

    fn cards(&self) -> u8 {
        2 * self.ranks
    }
}

impl Game for Leduc {
    type State = State;
    type Action = Action;
    type View = View;

    fn players(&self) -> usize {
        self.players.into()
    }

    fn start(&self) -> State {
        State { table: Table::new(self.max_raises), ..State::default() }
    }

    fn turn(&self, state: &State) -> Turn {
        if state.dealt < self.players { Turn::Chance } else { state.table.turn(self.players) }
    }

    fn actions(&self, state: &State) -> Vec<Action> {
        if self.turn(state) != Turn::Chance {
            return state.table.betting_actions().to_vec();
        }
        (0..self.cards()).filter(|card| !state.cards().contains(card)).map(Action::Deal).collect()
    }

    fn next(&self, state: &State, action: &Action) -> State {
        match *action {
            Action::Deal(card) if state.dealt < self.players => {
                let mut next = State { dealt: state.dealt + 1, ..state.clone() };
                next.cards[usize::from(state.dealt)] = card;
                next
            }
            action => State { table: state.table.after(action, self.players), ..*state },
        }
    }

    fn view(&self, state: &State) -> View {
        View { card: state.cards[usize::from(state.table.mover)], table: state.table.clone() }
    }

    fn payoff(&self, state: &State, player: usize) -> Number {
        let (numerator, denominator) = state.table.payoff(player, state.cards());
        Number::ratio(numerator, denominator)
    }

    fn action_label(&self, action: &Action) -> String {
        match *action {
            Action::Deal(card) => card_name(card, self.ranks),
            _ => action.to_string(),
        }
    }

    fn view_label(&self, view: &View) -> String {
        let history = view.history().iter().map(|action| format!(" {}", self.action_label(action)));
        format!("{}:{}", card_name(view.card, self.ranks), history.collect::<String>())
    }

    fn constant_sum(&self) -> Option<f64> {
        Some(0.0)
    }

    /// With more players, the public tree's solver would tabulate every combination of hands, and
    /// the flat tree is faster.
    fn public_form(&self) -> Option<PublicForm<'_, Self>> {
        (self.players == 2).then(|| PublicForm::new(self))
    }

    fn presenter(&self) -> Option<Presentation<'_, Self>> {
        Some(self)
    }
}
