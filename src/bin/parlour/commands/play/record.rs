//! `play --record`: writes the game to a file as it is played.

use parlour::explore::SuckerRecord;
use parlour::formats::Destination;
use parlour::games::SoLongSucker;
use parlour::games::so_long_sucker::{Action, State};
use parlour::{Game, Result};

pub struct Recorder<'a> {
    game: &'a SoLongSucker,
    destination: Destination,
    state: State,
    actions: Vec<Action>,
}

impl<'a> Recorder<'a> {
    pub fn new(game: &'a SoLongSucker, destination: Destination) -> Self {
        Self { game, destination, state: game.start(), actions: Vec::new() }
    }

    /// Adds the legal action of this index. A file is kept up to date, so Ctrl-C loses nothing.
    pub fn note(&mut self, index: usize) -> Result<()> {
        let action = self.game.actions(&self.state)[index];
        self.state = self.game.next(&self.state, &action);
        self.actions.push(action);
        if self.is_stream() { Ok(()) } else { self.write() }
    }

    /// A pipe or a device gets the game once, at its end.
    pub fn finish(&self) -> Result<()> {
        if self.is_stream() { self.write() } else { Ok(()) }
    }

    fn is_stream(&self) -> bool {
        self.destination.path().metadata().is_ok_and(|found| !found.is_file())
    }

    fn write(&self) -> Result<()> {
        SuckerRecord::write(self.game, &self.actions, self.destination.clone())
    }
}
