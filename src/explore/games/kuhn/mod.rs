//! Presents Kuhn poker. Its labels say all there is to say, so it needs only a title.

use crate::Game;
use crate::game::presentation::Presenter;
use crate::games::kuhn::{Action, Kuhn, State, View};

impl Presenter<State, Action, View> for Kuhn {
    fn title(&self) -> String {
        format!("Kuhn poker, {} players", self.players())
    }
}
