//! A subgame's public tree: the game's own, with the gadget's choice before it if there is one.

use super::Subgame;
use super::terms::{Action, View};
use crate::game::public::{DefaultAction, Grouping, Hands, Place, PublicGame};
use crate::{Game, Turn};

/// The numbers of the gadget's two actions.
const TERMINATE: usize = 0;
pub(super) const FOLLOW: usize = 1;

/// What everyone knows in a [`Subgame`].
#[derive(Clone, Debug, Hash)]
pub struct Public<State>(Phase<State>);

#[derive(Clone, Debug, Hash)]
enum Phase<State> {
    Gadget,
    Terminated,
    Inside(State),
}

impl<State> Public<State> {
    pub(super) fn inside(&self) -> Option<&State> {
        if let Phase::Inside(state) = &self.0 { Some(state) } else { None }
    }
}

impl<G: PublicGame> Subgame<'_, G> {
    pub(super) fn state_after(&self, path: &[usize]) -> Public<G::Public> {
        path.iter().fold(self.public_start(), |state, &action| self.public_next(&state, action))
    }

    pub(super) fn legal_actions(&self, public: &Public<G::Public>, hand: usize) -> Vec<Action> {
        let is_legal =
            |&action: &usize| self.legal_hands(public, action).is_none_or(|all| all[hand]);
        (0..self.public_actions(public)).filter(is_legal).map(Action::Public).collect()
    }
}

impl<G: PublicGame> PublicGame for Subgame<'_, G> {
    type Public = Public<G::Public>;

    fn hands(&self, player: usize) -> Hands<'_> {
        Hands::Dealt(&self.ranges[player])
    }

    fn public_start(&self) -> Self::Public {
        Public(if self.gadget.is_some() { Phase::Gadget } else { Phase::Inside(self.root_state()) })
    }

    fn public_turn(&self, public: &Self::Public) -> Turn {
        match (&public.0, &self.gadget) {
            (Phase::Inside(state), _) => self.game.public_turn(state),
            (Phase::Gadget, Some(gadget)) => Turn::Player(gadget.opponent),
            _ => Turn::Over,
        }
    }

    fn public_actions(&self, public: &Self::Public) -> usize {
        public.inside().map_or(2, |state| self.game.public_actions(state))
    }

    fn public_next(&self, public: &Self::Public, action: usize) -> Self::Public {
        Public(match public.inside() {
            Some(state) => Phase::Inside(self.game.public_next(state, action)),
            None if action == FOLLOW => Phase::Inside(self.root_state()),
            None => Phase::Terminated,
        })
    }

    fn showdown(&self, public: &Self::Public, player: usize, reach: &[&[f64]], values: &mut [f64]) {
        if let Some(state) = public.inside() {
            self.game.showdown(state, player, reach, values);
            self.rescale(state, player, reach, values);
        } else if let Some(gadget) = &self.gadget {
            let (other, sum) = (reach[1 - player], self.constant_sum().unwrap_or(0.0));
            if player == gadget.opponent {
                let mass: f64 = other.iter().sum();
                values
                    .iter_mut()
                    .zip(&gadget.alternatives)
                    .for_each(|(value, own)| *value = mass * own);
            } else {
                values.fill(
                    other.iter().zip(&gadget.alternatives).map(|(r, own)| r * (sum - own)).sum(),
                );
            }
        }
    }

    fn locate(&self, _player: usize, view: &View) -> Option<Place> {
        Some(Place::Turn { path: view.path.clone(), hand: *view.hands.last()? })
    }

    fn view_at(&self, _player: usize, place: &Place) -> Option<(View, Vec<Action>)> {
        let Place::Turn { path, hand } = place else { return None };
        let view = View { path: path.clone(), hands: vec![*hand] };
        Some((view, self.legal_actions(&self.state_after(path), *hand)))
    }

    fn public_chance(&self, public: &Self::Public, action: usize) -> f64 {
        public.inside().map_or(0.0, |state| self.game.public_chance(state, action))
    }

    fn legal_hands(&self, public: &Self::Public, action: usize) -> Option<&[bool]> {
        self.game.legal_hands(public.inside()?, action)
    }

    fn redeal(&self, public: &Self::Public, action: usize) -> Option<&[f64]> {
        self.game.redeal(public.inside()?, action)
    }

    fn grouping(&self, public: &Self::Public, player: usize) -> Option<&Grouping> {
        self.game.grouping(public.inside()?, player)
    }

    fn default_action(&self, public: &Self::Public) -> DefaultAction {
        public
            .inside()
            .map_or(DefaultAction::Always(TERMINATE), |state| self.game.default_action(state))
    }

    fn default_action_of(&self, public: &Self::Public, hand: usize) -> usize {
        public.inside().map_or(TERMINATE, |state| self.game.default_action_of(state, hand))
    }

    fn priority(&self, public: &Self::Public, action: usize) -> f64 {
        public.inside().map_or(1.0, |state| self.game.priority(state, action))
    }
}
