//! Battleship for people.

use itertools::Itertools;

use crate::game::presentation::Presenter;
use crate::games::battleship::{Action, Battleship, State, View};
use crate::{Game, Turn};

impl Presenter<State, Action, View> for Battleship {
    fn title(&self) -> String {
        let own = self.options();
        format!(
            "Battleship, {} by {}, ships of sizes {} and values {}, {} shots {} repeats, loss multiplier {}",
            own.board_width,
            own.board_height,
            own.ship_sizes.iter().join(","),
            own.ship_values.iter().join(","),
            own.num_shots,
            if own.allow_repeated_shots { "with" } else { "without" },
            own.loss_multiplier,
        )
    }

    fn tell(&self, state: &State, action: &Action, person: usize) -> String {
        let Action::Shoot(cell) = *action else { return String::new() };
        let (label, result) = (self.action_label(action), self.result_of(state, cell));
        match self.turn(state) {
            Turn::Player(player) if player != person => {
                format!("Player {player}: {label}, {result}")
            }
            _ => format!("You {label}: {result}."),
        }
    }
}
