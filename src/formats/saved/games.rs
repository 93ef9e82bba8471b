//! The games that a saved file holds whole.

use std::any::Any;

use serde::{Deserialize, Serialize};

use crate::formats::gambit::GambitGame;
use crate::games::liars_dice::Match;
use crate::games::{Kuhn, Leduc, LiarsDice, SevenFields, SoLongSucker};

/// Declares [`StoredGame`] from a list of names in the file, variants and types.
macro_rules! stored_games {
    ($($name:literal => $variant:ident($game:ty),)*) => {
        /// The game in a saved file.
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
                None$(.or_else(|| game.downcast_ref::<$game>().cloned().map(Self::$variant)))*
            }
        }
    };
}

// A game needs `Clone`, `Debug` and serde, with a `Deserialize` that validates. Its name and its
// JSON must never change, though the JSON may gain fields that have defaults.
stored_games! {
    "kuhn" => Kuhn(Kuhn),
    "leduc" => Leduc(Leduc),
    "liars-dice" => LiarsDice(LiarsDice),
    "liars-dice-match" => LiarsDiceMatch(Match),
    "seven-fields" => SevenFields(SevenFields),
    "so-long-sucker" => SoLongSucker(SoLongSucker),
    "gambit" => Gambit(GambitGame),
}

impl StoredGame {
    /// Whether a few options say which game this is. A Gambit game has many spellings.
    pub(super) fn has_options(&self) -> bool {
        !matches!(self, Self::Gambit(_))
    }

    /// False if the options show that `game` is another one. The fingerprint decides the rest.
    pub(super) fn may_be(&self, game: &dyn Any) -> bool {
        let json = |game: &Self| serde_json::to_value(game).ok();
        !self.has_options() || Self::of(game).is_some_and(|other| json(&other) == json(self))
    }
}
