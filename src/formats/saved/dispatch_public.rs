//! [`StoredGame`] as a public game, so that a [`Subgame`](crate::Subgame) can be made of any.

use super::games::StoredGame;
use crate::game::{DefaultAction, Grouping, Hands, Place, PublicGame, Ranking};
use crate::games::{Holdem, Leduc, LiarsDice, SevenFields};
use crate::{Game, Turn};

/// What everyone knows in a [`StoredGame`].
#[derive(Clone, Hash)]
pub struct StoredPublic(AnyPublic);

macro_rules! stored_publics {
    ($($game:ident),*) => {
        #[derive(Clone, Hash)]
        enum AnyPublic {
            $($game(<$game as PublicGame>::Public),)*
            Absent,
        }

        /// Evaluates `$work` with the game and its own state, or else `$otherwise`.
        macro_rules! with_public {
            ($stored:expr, $public:expr, |$own:ident, $state:ident| $work:expr, $otherwise:expr) => {
                match ($stored, &$public.0) {
                    $((StoredGame::$game($own), AnyPublic::$game($state)) => $work,)*
                    _ => $otherwise,
                }
            };
        }

        impl StoredGame {
            fn first_public(&self) -> AnyPublic {
                match self {
                    $(Self::$game(own) if own.public_form().is_some() => AnyPublic::$game(own.public_start()),)*
                    _ => AnyPublic::Absent,
                }
            }

            fn public_after(&self, public: &AnyPublic, action: usize) -> AnyPublic {
                match (self, public) {
                    $((Self::$game(own), AnyPublic::$game(at)) => AnyPublic::$game(own.public_next(at, action)),)*
                    _ => AnyPublic::Absent,
                }
            }
        }
    };
}

stored_publics!(Holdem, Leduc, LiarsDice, SevenFields);

/// A game without a [public form](Game::public_form) has no hands here, and is over at once.
#[deny(clippy::missing_trait_methods, reason = "a default would hide the game's own method")]
impl PublicGame for StoredGame {
    type Public = StoredPublic;

    fn hands(&self, player: usize) -> Hands<'_> {
        self.public_form().map_or(Hands::Dealt(&[]), |form| form.rules.hands(player))
    }

    fn public_start(&self) -> StoredPublic {
        StoredPublic(self.first_public())
    }

    fn public_turn(&self, public: &StoredPublic) -> Turn {
        with_public!(self, public, |own, at| own.public_turn(at), Turn::Over)
    }

    fn public_actions(&self, public: &StoredPublic) -> usize {
        with_public!(self, public, |own, at| own.public_actions(at), 0)
    }

    fn public_next(&self, public: &StoredPublic, action: usize) -> StoredPublic {
        StoredPublic(self.public_after(&public.0, action))
    }

    fn showdown(&self, public: &StoredPublic, player: usize, reach: &[&[f64]], values: &mut [f64]) {
        with_public!(self, public, |own, at| own.showdown(at, player, reach, values), ());
    }

    fn locate(&self, player: usize, view: &Self::View) -> Option<Place> {
        (self.public_form()?.locate)(self, player, view)
    }

    fn view_at(&self, player: usize, place: &Place) -> Option<(Self::View, Vec<Self::Action>)> {
        (self.public_form()?.view_at)(self, player, place)
    }

    fn deal_weights(&self, public: &StoredPublic, player: usize, reach: &[&[f64]], to: &mut [f64]) {
        with_public!(self, public, |own, at| own.deal_weights(at, player, reach, to), ());
    }

    fn ranking(&self, public: &StoredPublic, player: usize) -> Option<(&Ranking, [f64; 3])> {
        with_public!(self, public, |own, at| own.ranking(at, player), None)
    }

    fn public_chance(&self, public: &StoredPublic, action: usize) -> f64 {
        with_public!(self, public, |own, at| own.public_chance(at, action), 0.0)
    }

    fn legal_hands(&self, public: &StoredPublic, action: usize) -> Option<&[bool]> {
        with_public!(self, public, |own, at| own.legal_hands(at, action), None)
    }

    fn redeal(&self, public: &StoredPublic, action: usize) -> Option<&[f64]> {
        with_public!(self, public, |own, at| own.redeal(at, action), None)
    }

    fn grouping(&self, public: &StoredPublic, player: usize) -> Option<&Grouping> {
        with_public!(self, public, |own, at| own.grouping(at, player), None)
    }

    fn default_action(&self, public: &StoredPublic) -> DefaultAction {
        with_public!(self, public, |own, at| own.default_action(at), DefaultAction::ByHand)
    }

    fn default_action_of(&self, public: &StoredPublic, hand: usize) -> usize {
        with_public!(self, public, |own, at| own.default_action_of(at, hand), 0)
    }

    fn priority(&self, public: &StoredPublic, action: usize) -> f64 {
        with_public!(self, public, |own, at| own.priority(at, action), 1.0)
    }

    fn summary(&self, public: &StoredPublic) -> Option<Vec<u8>> {
        with_public!(self, public, |own, at| own.summary(at), None)
    }

    fn revealed(&self, public: &StoredPublic, player: usize) -> Option<u64> {
        with_public!(self, public, |own, at| own.revealed(at, player), None)
    }

    fn quiet_openings(&self) -> Vec<usize> {
        self.public_form().map(|form| form.rules.quiet_openings()).unwrap_or_default()
    }

    fn claimed_total(&self, public: &StoredPublic) -> Option<usize> {
        with_public!(self, public, |own, at| own.claimed_total(at), None)
    }
}
