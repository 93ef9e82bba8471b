//! The game as a [`Game`]: its states, actions and views.

use smallvec::SmallVec;

use super::options::MAX_SEATS;
use super::{Action, Cards, Payoff, SevenFields, Table};
use crate::game::{Presentation, PublicForm};
use crate::{Game, Number, Turn};

/// The numbers of the public actions so far.
pub(super) type Path = SmallVec<[u16; 12]>;

/// A point of play in [`SevenFields`].
#[derive(Clone, Debug)]
pub struct State {
    /// The number of each player's hand, as far as they have picked.
    picks: SmallVec<[u16; MAX_SEATS]>,
    table: Table,
    path: Path,
}

impl State {
    /// What everyone knows.
    pub fn table(&self) -> &Table {
        &self.table
    }
}

/// What a player of [`SevenFields`] sees. [`SevenFields::cards`] and [`SevenFields::history`] read it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct View {
    /// The player, and the number of the hand once it is picked.
    pub(super) player: u8,
    pub(super) hand: Option<u16>,
    pub(super) path: Path,
}

impl SevenFields {
    fn picker(&self, state: &State) -> Option<usize> {
        Some(state.picks.len()).filter(|&picked| picked < self.players())
    }

    /// The viewer's cards, shown ones included, once they are picked.
    pub fn cards(&self, view: &View) -> Option<Cards> {
        self.teams.get(usize::from(view.player))?.hands.hands.get(usize::from(view.hand?)).copied()
    }

    /// The public actions so far, each with the seat that took it.
    pub fn history(&self, view: &View) -> Vec<(usize, Action)> {
        let replay = view.path.iter().scan(Table::new(self.seats()), |table, &number| {
            let seat = table.seat_to_act().filter(|_| usize::from(number) < self.choices(table))?;
            let action = self.action(table, number.into());
            *table = table.after(action);
            Some((seat, action))
        });
        replay.collect()
    }

    /// The field on which each seat ends, once the game is over.
    pub fn final_fields(&self, state: &State) -> Option<Vec<u8>> {
        let stepped = self.holders_card(state).saturating_add_signed(state.table.step.unwrap_or(0));
        let field = |seat| state.table.shown(seat).unwrap_or(stepped);
        (self.turn(state) == Turn::Over).then(|| (0..self.seats()).map(field).collect())
    }

    pub(super) fn holders_card(&self, state: &State) -> u8 {
        let team = state.table.holder().map(|holder| self.team_of[holder]);
        team.map_or(1, |team| self.lowest_hidden(&state.table, team, state.picks[team].into()))
    }
}

impl Game for SevenFields {
    type State = State;
    type Action = Action;
    type View = View;

    fn players(&self) -> usize {
        self.teams.len()
    }

    fn start(&self) -> State {
        State { picks: SmallVec::new(), table: Table::new(self.seats()), path: Path::new() }
    }

    fn turn(&self, state: &State) -> Turn {
        let bidder = || state.table.seat_to_act().map(|seat| self.team_of[seat]);
        self.picker(state).or_else(bidder).map_or(Turn::Over, Turn::Player)
    }

    fn actions(&self, state: &State) -> Vec<Action> {
        match self.picker(state) {
            Some(team) => self.picks(team),
            None => {
                self.actions_with(&state.table, state.picks[self.team_to_act(&state.table)].into())
            }
        }
    }

    fn next(&self, state: &State, action: &Action) -> State {
        let mut next = state.clone();
        if let Action::Pick(cards) = action {
            let hands = &self.hand_set(state.picks.len()).hands;
            next.picks.push(hands.partition_point(|hand| hand < cards) as u16);
        } else {
            next.path.push(self.number_of(&state.table, *action) as u16);
            next.table = state.table.after(*action);
        }
        next
    }

    fn view(&self, state: &State) -> View {
        let player = self.picker(state).unwrap_or(self.team_to_act(&state.table));
        View {
            player: player as u8,
            hand: state.picks.get(player).copied(),
            path: Path::from_slice(&state.path),
        }
    }

    fn payoff(&self, state: &State, player: usize) -> Number {
        let table = &state.table;
        let (own, winners) =
            self.share(table, player, self.holders_card(state), table.step.unwrap_or(0));
        let (pot, cost) = self.pot_and_cost(table, player);
        Number::ratio(i64::from(pot * own) - i64::from(cost * winners), winners.into())
    }

    fn action_label(&self, action: &Action) -> String {
        action.to_string()
    }

    fn view_label(&self, view: &View) -> String {
        let Some(cards) = self.cards(view) else { return "before the pick".into() };
        let turn = |(seat, action)| format!("; seat {seat}: {action}");
        format!("holding {cards}{}", self.history(view).into_iter().map(turn).collect::<String>())
    }

    fn constant_sum(&self) -> Option<f64> {
        Some(if self.options.payoff == Payoff::Prize { 1.0 } else { 0.0 })
    }

    fn public_form(&self) -> Option<PublicForm<'_, Self>> {
        Some(PublicForm::new(self))
    }

    fn presenter(&self) -> Option<Presentation<'_, Self>> {
        Some(self)
    }
}
