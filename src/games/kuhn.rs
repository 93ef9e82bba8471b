//! Kuhn poker for two or more players.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::game::Presentation;
use crate::{Error, Game, Number, Result, Turn};

const MAX_PLAYERS: usize = 10;

/// Kuhn poker. Each of `n` players antes 1 and gets one of `n + 1` cards. They pass in turn until
/// one bets 1; each other player then calls or folds once. The highest card still in takes the pot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "usize", into = "usize")]
pub struct Kuhn {
    players: usize,
}

/// A move in [`Kuhn`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Action {
    /// Chance deals this card; 0 is the lowest.
    Deal(u8),
    /// Check, or fold to a bet.
    Pass,
    /// Bet, or call a bet.
    Bet,
}

/// A point of play in [`Kuhn`].
#[derive(Clone, Copy, Debug, Default)]
pub struct State {
    cards: [u8; MAX_PLAYERS],
    dealt: usize,
    betting: Betting,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Betting {
    turns: u8,
    /// One bit a turn, set for a bet.
    bets: u32,
}

impl Betting {
    fn actions(self) -> impl Iterator<Item = Action> {
        (0..self.turns)
            .map(move |turn| if self.bets >> turn & 1 == 1 { Action::Bet } else { Action::Pass })
    }
}

/// What a player of [`Kuhn`] sees: their card and the betting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct View {
    card: u8,
    betting: Betting,
}

impl View {
    /// The player's card; 0 is the lowest.
    pub fn card(&self) -> u8 {
        self.card
    }

    /// The players' actions so far.
    pub fn history(&self) -> Vec<Action> {
        self.betting.actions().collect()
    }
}

/// The card, then `p` for each pass and `b` for each bet.
impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |action| if action == Action::Bet { 'b' } else { 'p' };
        write!(f, "{}{}", self.card, self.betting.actions().map(letter).collect::<String>())
    }
}

impl Kuhn {
    /// The game for two to ten players.
    pub fn new(players: usize) -> Result<Self> {
        if !(2..=MAX_PLAYERS).contains(&players) {
            let reason = format!("Kuhn poker takes 2 to {MAX_PLAYERS} players, not {players}");
            return Err(Error::option("players", reason));
        }
        Ok(Self { players })
    }
}

impl TryFrom<usize> for Kuhn {
    type Error = Error;

    fn try_from(players: usize) -> Result<Self> {
        Self::new(players)
    }
}

impl From<Kuhn> for usize {
    fn from(game: Kuhn) -> Self {
        game.players
    }
}

impl Game for Kuhn {
    type State = State;
    type Action = Action;
    type View = View;

    fn players(&self) -> usize {
        self.players
    }

    fn start(&self) -> State {
        State::default()
    }

    fn turn(&self, state: &State) -> Turn {
        let Betting { turns, bets } = state.betting;
        let first_bet = if bets == 0 { 0 } else { bets.trailing_zeros() as usize };
        if state.dealt < self.players {
            Turn::Chance
        } else if usize::from(turns) < first_bet + self.players {
            Turn::Player(usize::from(turns) % self.players)
        } else {
            Turn::Over
        }
    }

    fn actions(&self, state: &State) -> Vec<Action> {
        if state.dealt == self.players {
            return vec![Action::Pass, Action::Bet];
        }
        let dealt = &state.cards[..state.dealt];
        (0..=self.players as u8).filter(|card| !dealt.contains(card)).map(Action::Deal).collect()
    }

    fn next(&self, state: &State, action: &Action) -> State {
        let mut next = *state;
        if let Action::Deal(card) = *action {
            next.cards[state.dealt] = card;
            next.dealt += 1;
        } else {
            next.betting.bets |= u32::from(*action == Action::Bet) << state.betting.turns;
            next.betting.turns += 1;
        }
        next
    }

    fn view(&self, state: &State) -> View {
        let player = usize::from(state.betting.turns) % self.players;
        View { card: state.cards[player], betting: state.betting }
    }

    fn payoff(&self, state: &State, player: usize) -> Number {
        let bets = state.betting.bets;
        let has_bet = |seat: usize| (bets | bets >> self.players) >> seat & 1 == 1;
        let contenders = (0..self.players).filter(|&seat| bets == 0 || has_bet(seat));
        let wins = contenders.max_by_key(|&seat| state.cards[seat]) == Some(player);
        let pot = self.players as i32 + bets.count_ones() as i32;
        (i32::from(wins) * pot - 1 - i32::from(has_bet(player))).into()
    }

    fn action_label(&self, action: &Action) -> String {
        match action {
            Action::Deal(card) => format!("card {card}"),
            Action::Pass => "pass".into(),
            Action::Bet => "bet".into(),
        }
    }

    fn view_label(&self, view: &View) -> String {
        view.to_string()
    }

    fn constant_sum(&self) -> Option<f64> {
        Some(0.0)
    }

    fn presenter(&self) -> Option<Presentation<'_, Self>> {
        Some(self)
    }
}
