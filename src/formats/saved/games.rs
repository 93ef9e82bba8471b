//! The list of built-in games, which a saved file holds whole.

use std::any::Any;
use std::mem::discriminant;

use serde::{Deserialize, Serialize};

use crate::Game;
use crate::formats::gambit::GambitGame;
use crate::games::{self, liars_dice};

/// Calls the macro `$then` with the one list of built-in games. Saved files and the command both
/// take their games from it.
///
/// A line has the game's name in files and its variant of [`StoredGame`]; then, if it has one, its
/// subcommand and the module of its flags in `bin/parlour/games`. A game needs `Clone`, `Debug` and
/// serde, with a `Deserialize` that validates. Its name and its JSON must never change, though the
/// JSON may gain fields that have defaults. New games go last.
#[doc(hidden)]
#[macro_export]
macro_rules! built_in_games {
    ($then:ident) => {
        $then! {
            "kuhn" => Kuhn(games::Kuhn), Kuhn in kuhn;
            "leduc" => Leduc(games::Leduc), Leduc in leduc;
            "liars-dice" => LiarsDice(games::LiarsDice), LiarsDice in liars_dice;
            "liars-dice-match" => LiarsDiceMatch(liars_dice::Match);
            "seven-fields" => SevenFields(games::SevenFields), SevenFields in seven_fields;
            "so-long-sucker" => SoLongSucker(games::SoLongSucker), SoLongSucker in so_long_sucker;
            "gambit" => Gambit(GambitGame), File in file;
            "goofspiel" => Goofspiel(games::Goofspiel), Goofspiel in goofspiel;
            "holdem" => Holdem(games::Holdem), Holdem in holdem;
            "battleship" => Battleship(games::Battleship), Battleship in battleship;
            "sheriff" => Sheriff(games::Sheriff), Sheriff in sheriff;
        }
    };
}
pub(super) use built_in_games;

/// Declares [`StoredGame`] from the list.
macro_rules! stored_games {
    ($($name:literal => $variant:ident($game:ty) $(, $command:ident in $module:ident)?;)*) => {
        /// Any built-in game, as a saved file holds it. It is a [`Game`] itself.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[serde(tag = "kind", content = "rules")]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "there is one for a whole file")]
        pub enum StoredGame {
            $(
                #[doc = concat!("A [`", stringify!($game), "`].")]
                #[serde(rename = $name)]
                $variant($game),
            )*
        }

        impl StoredGame {
            /// The stored form of `game`, if it is one of these types.
            pub(super) fn of(game: &dyn Any) -> Option<Self> {
                game.downcast_ref().cloned()$(.or_else(|| game.downcast_ref::<$game>().cloned().map(Self::$variant)))*
            }

            fn own_title(&self) -> Option<String> {
                match self {
                    $(Self::$variant(game) => game.presenter().map(|own| own.title()),)*
                }
            }
        }
    };
}

built_in_games!(stored_games);

impl StoredGame {
    /// Whether a few options say which game this is. A Gambit game has many spellings.
    pub(super) fn has_options(&self) -> bool {
        !matches!(self, Self::Gambit(_))
    }

    /// False if the options show that `game` is another one. The fingerprint decides the rest.
    pub(super) fn may_be(&self, game: &dyn Any) -> bool {
        // The JSON tells a default from the same value spelt out. The title does not.
        let is_same = |other: Self| {
            discriminant(&other) == discriminant(self) && other.own_title() == self.own_title()
        };
        !self.has_options() || Self::of(game).is_some_and(is_same)
    }

    /// Whether `game` is this built-in game, with any options.
    pub(super) fn is_kind_of(&self, game: &dyn Any) -> bool {
        Self::of(game).is_some_and(|other| discriminant(&other) == discriminant(self))
    }
}
