//! An endgame as a [`Game`]: its states and views.

use super::cards::{Hole, strength};
use super::table::{Action, Phase};
use super::{Holdem, Table};
use crate::game::{Presentation, PublicForm};
use crate::{Game, Number, Turn};

/// A point of play in [`Holdem`].
#[derive(Clone, Debug, Default)]
pub struct State {
    holes: [Option<Hole>; 2],
    table: Table,
    history: Vec<Action>,
}

/// What a player of [`Holdem`] sees.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct View {
    pub(super) hole: Hole,
    pub(super) history: Vec<Action>,
}

impl State {
    /// The cards of `player`, once they are dealt.
    pub fn hole(&self, player: usize) -> Option<Hole> {
        *self.holes.get(player)?
    }

    /// What both have added to the pot.
    pub(crate) fn bets(&self) -> u32 {
        self.table.paid.iter().sum()
    }
}

impl View {
    /// The player's own cards.
    pub fn hole(&self) -> Hole {
        self.hole
    }

    /// The public actions so far, the river included.
    pub fn history(&self) -> &[Action] {
        &self.history
    }
}

impl Holdem {
    /// The hands that the next player may be dealt, each with its weight.
    fn deals(&self, state: &State) -> impl Iterator<Item = (Hole, i64)> {
        let first = state.holes[0];
        let weights =
            if first.is_none() { &self.shared.first_weights } else { &self.shared.weights[1] };
        let all = self.holes().iter().copied().zip(weights.iter().copied());
        all.filter(move |&(hole, weight)| {
            weight > 0 && first.is_none_or(|first| hole.avoids(&first.0))
        })
    }
}

impl Game for Holdem {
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
        if state.holes[1].is_none() { Turn::Chance } else { state.table.turn() }
    }

    fn actions(&self, state: &State) -> Vec<Action> {
        if state.holes[1].is_none() {
            return self.deals(state).map(|(hole, _)| Action::Deal(hole)).collect();
        } else if state.table.phase != Phase::River {
            return self.betting_actions(&state.table).to_vec();
        }
        let is_free = |card: &_| state.holes.iter().flatten().all(|hole| !hole.0.contains(card));
        self.shared.rivers.iter().copied().filter(is_free).map(Action::River).collect()
    }

    fn chances(&self, state: &State) -> Vec<Number> {
        if state.holes[1].is_some() {
            let cards = self.shared.rivers.len() - 4;
            return vec![Number::ratio(1, cards as i64); cards];
        }
        let total = self.deals(state).map(|(_, weight)| weight).sum();
        self.deals(state).map(|(_, weight)| Number::ratio(weight, total)).collect()
    }

    fn next(&self, state: &State, action: &Action) -> State {
        let mut next = State { table: self.after(&state.table, *action), ..state.clone() };
        match *action {
            Action::Deal(hole) => next.holes[usize::from(state.holes[0].is_some())] = Some(hole),
            action => next.history.push(action),
        }
        next
    }

    fn view(&self, state: &State) -> View {
        let hole = state.holes[usize::from(state.table.mover)].expect("the cards are dealt");
        View { hole, history: state.history.clone() }
    }

    fn payoff(&self, state: &State, player: usize) -> Number {
        let [own, other] = [player, 1 - player].map(|player| {
            let hole = state.holes[player].into_iter().flat_map(Hole::cards);
            strength(self.board().iter().copied().chain(state.table.river).chain(hole))
        });
        let result = (1 - own.cmp(&other) as i8) as usize;
        Number::ratio(self.doubled_payoffs(&state.table, player)[result], 2)
    }

    fn action_label(&self, action: &Action) -> String {
        action.to_string()
    }

    fn view_label(&self, view: &View) -> String {
        let history: Vec<String> = view.history.iter().map(|action| format!(" {action}")).collect();
        format!("{}:{}", view.hole, history.join(","))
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
