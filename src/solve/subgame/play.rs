//! A subgame history by history, derived from its public tree. Hands are dealt independently, and a
//! payoff carries the weight of its deal.

use super::Subgame;
use super::terms::{Action, View};
use crate::game::public::{PublicForm, PublicGame};
use crate::{Game, Number, Turn};

/// A point of play in a [`Subgame`].
#[derive(Clone, Debug, Default)]
pub struct State {
    path: Vec<usize>,
    /// Each deal so far: the player, the hand, and the number of hands that it was one of.
    deals: Vec<[usize; 3]>,
    /// A player who has given up their hand, with the probabilities of the next.
    redeal: Option<(usize, Vec<f64>)>,
}

impl State {
    /// The present hand of `player`, and the number of hands.
    fn hand(&self, player: usize) -> (usize, usize) {
        self.deals.iter().rfind(|deal| deal[0] == player).map_or((0, 1), |deal| (deal[1], deal[2]))
    }
}

impl<G: PublicGame> Subgame<'_, G> {
    /// The player who gets a hand now, if any does, and the probability of each.
    fn dealing<'s>(&'s self, state: &'s State) -> Option<(usize, &'s [f64])> {
        let first = self.ranges.get(state.deals.len()).map(|range| (state.deals.len(), &range[..]));
        first.or(state.redeal.as_ref().map(|(player, prior)| (*player, &prior[..])))
    }
}

impl<G: PublicGame> Game for Subgame<'_, G> {
    type State = State;
    type Action = Action;
    type View = View;

    fn players(&self) -> usize {
        self.game.players()
    }

    fn start(&self) -> State {
        State::default()
    }

    fn turn(&self, state: &State) -> Turn {
        match self.dealing(state) {
            Some(_) => Turn::Chance,
            None => self.public_turn(&self.state_after(&state.path)),
        }
    }

    fn actions(&self, state: &State) -> Vec<Action> {
        if let Some((_, prior)) = self.dealing(state) {
            return (0..prior.len()).map(Action::Deal).collect();
        }
        let public = self.state_after(&state.path);
        match self.public_turn(&public) {
            Turn::Player(mover) => self.legal_actions(&public, state.hand(mover).0),
            _ => (0..self.public_actions(&public)).map(Action::Public).collect(),
        }
    }

    fn chances(&self, state: &State) -> Vec<Number> {
        if let Some((_, prior)) = self.dealing(state) {
            return prior.iter().copied().map(Number::from).collect();
        }
        let public = self.state_after(&state.path);
        (0..self.public_actions(&public)).map(|at| self.public_chance(&public, at).into()).collect()
    }

    fn next(&self, state: &State, action: &Action) -> State {
        let mut next = State { redeal: None, ..state.clone() };
        match *action {
            Action::Deal(hand) => {
                next.deals
                    .extend(self.dealing(state).map(|(player, prior)| [player, hand, prior.len()]));
            }
            Action::Public(action) => {
                let public = self.state_after(&state.path);
                if let Turn::Player(mover) = self.public_turn(&public) {
                    next.redeal = self.redeal(&public, action).map(|prior| (mover, prior.to_vec()));
                }
                next.path.push(action);
            }
        }
        next
    }

    fn view(&self, state: &State) -> View {
        let turn = self.turn(state);
        let own = state.deals.iter().filter(|deal| Turn::Player(deal[0]) == turn);
        View { path: state.path.clone(), hands: own.map(|deal| deal[1]).collect() }
    }

    fn payoff(&self, state: &State, player: usize) -> Number {
        let public = self.state_after(&state.path);
        let place = |seat: usize| match (self.grouping(&public, seat), state.hand(seat)) {
            (Some(groups), (hand, _)) => (groups.of_hand()[hand].into(), groups.groups()),
            (None, hand) => hand,
        };
        let certain = |(at, count)| (0..count).map(|other| f64::from(other == at)).collect();
        let reach: Vec<Vec<f64>> = (0..self.players()).map(place).map(certain).collect();
        let mut values = vec![0.0; reach[player].len()];
        self.showdown(
            &public,
            player,
            &Vec::from_iter(reach.iter().map(Vec::as_slice)),
            &mut values,
        );
        values[place(player).0].into()
    }

    fn constant_sum(&self) -> Option<f64> {
        self.game.constant_sum()
    }

    fn public_form(&self) -> Option<PublicForm<'_, Self>> {
        Some(PublicForm::new(self))
    }
}
