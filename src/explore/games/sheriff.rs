//! Sheriff for people.

use crate::game::presentation::Presenter;
use crate::games::sheriff::{Action, History, Sheriff};
use crate::{Game, Turn};

impl Presenter<History, Action, History> for Sheriff {
    fn title(&self) -> String {
        let own = self.options();
        format!(
            "Sheriff, {} rounds, up to {} items of value {} and penalty {}, bribes up to {}, sheriff's penalty {}",
            own.num_rounds,
            own.max_items,
            own.item_value,
            own.item_penalty,
            own.max_bribe,
            own.sheriff_penalty,
        )
    }

    fn player_name(&self, player: usize) -> String {
        if player == 0 { "Smuggler" } else { "Sheriff" }.into()
    }

    fn tell(&self, state: &History, action: &Action, person: usize) -> String {
        match self.turn(state) {
            Turn::Player(player) if player != person && !matches!(action, Action::Load(_)) => {
                format!("{}: {action}", self.player_name(player))
            }
            _ => String::new(),
        }
    }
}
