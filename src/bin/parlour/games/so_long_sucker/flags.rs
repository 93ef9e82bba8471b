//! The flags that name a position.

use parlour::Budget;
use parlour::formats::saved::StoredGame;
use parlour::games::so_long_sucker::{Deals, SoLongSucker};

use super::search::{Asked, Questions};
use crate::failure::Failure;
use crate::games::shown::{Chosen, GameFlags};

/// So Long Sucker, from an opening or a position
#[derive(clap::Args)]
pub struct Flags {
    /// The number of players in the opening, from 2 to 4
    #[arg(long, value_name = "N", default_value_t = 4, allow_negative_numbers = true)]
    players: usize,
    /// Each player's chips in the opening
    #[arg(long, value_name = "K", default_value_t = 7, allow_negative_numbers = true)]
    chips: usize,
    /// Hands, piles, mover and latest placers, as in "R:ry,B:y,Y: ry,b Y BRY"
    #[arg(long, value_name = "TEXT", num_args = 1.., conflicts_with_all = ["players", "chips"])]
    position: Vec<String>,
    /// When prisoners may be killed or given away: all, rescue or none
    #[arg(long, value_name = "FORM", default_value = "all")]
    deals: Deals,
    #[command(flatten)]
    questions: Questions,
}

impl GameFlags for Flags {
    fn choose(self, _: &Budget) -> Result<Chosen, Failure> {
        let game = if self.position.is_empty() {
            SoLongSucker::opening(self.players, self.chips)?
        } else {
            let position = self.position.join(" ").parse();
            SoLongSucker::new(
                position.map_err(|e| Failure::Input(format!("invalid position: {e}")))?,
            )
        };
        let game = game.deals(self.deals);
        let search = Box::new(Asked { game: game.clone(), questions: self.questions });
        Ok(Chosen { search: Some(search), ..StoredGame::SoLongSucker(game).into() })
    }
}
