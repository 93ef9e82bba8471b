//! A game in progress, behind an interface without its types, so the dialogue is compiled once.

use parlour::game::presentation::printable;
use parlour::{Game, Number, Result, Turn};
use rand_chacha::ChaCha8Rng;

use crate::computer::{Computer, Prompt};

/// Actions are named by their index among the legal ones.
pub trait Table {
    fn names(&self) -> Vec<String>;
    fn restart(&mut self);
    fn turn(&self) -> Turn;
    fn chances(&self) -> Vec<f64>;
    fn payoffs(&self) -> Vec<f64>;
    /// Takes an action, and returns what `person` sees of it.
    fn take(&mut self, action: usize, person: usize) -> String;
    /// What is revealed at the end.
    fn ending(&self) -> String;
    /// What `player`, whose turn it is, is shown.
    fn offer(&self, player: usize) -> Offer;
    /// The computer's move for `player`.
    fn choose(&self, player: usize, random: &mut ChaCha8Rng) -> Result<usize>;
    fn hint(&self, player: usize) -> Result<String>;
    /// The action that a person means by `text`.
    fn understand(&self, text: &str) -> Option<usize>;
}

/// A turn, in words.
pub struct Offer {
    pub scene: String,
    pub labels: Vec<String>,
    /// The legal actions in a sentence, if the game has one for them.
    pub sentence: Option<String>,
    /// Whether the only action is taken without asking.
    pub is_forced: bool,
}

pub struct Typed<'a, G: Game> {
    game: &'a G,
    computer: &'a dyn Computer<G>,
    state: G::State,
    /// The labels of the actions so far.
    history: Vec<String>,
}

impl<'a, G: Game> Typed<'a, G> {
    pub fn new(game: &'a G, computer: &'a dyn Computer<G>) -> Self {
        Self { game, computer, state: game.start(), history: Vec::new() }
    }

    fn prompt(&self, player: usize) -> Prompt<G> {
        Prompt {
            player,
            view: self.game.view(&self.state),
            actions: self.game.actions(&self.state),
        }
    }

    fn label(&self, action: &G::Action) -> String {
        printable(&self.game.action_label(action))
    }
}

impl<G: Game> Table for Typed<'_, G> {
    fn names(&self) -> Vec<String> {
        let name = |player| match self.game.presenter() {
            Some(presenter) => printable(&presenter.player_name(player)),
            None => format!("Player {player}"),
        };
        (0..self.game.players()).map(name).collect()
    }

    fn restart(&mut self) {
        *self = Self::new(self.game, self.computer);
    }

    fn turn(&self) -> Turn {
        self.game.turn(&self.state)
    }

    fn chances(&self) -> Vec<f64> {
        self.game.chances(&self.state).iter().map(Number::to_f64).collect()
    }

    fn payoffs(&self) -> Vec<f64> {
        let payoff = |player| self.game.payoff(&self.state, player).to_f64();
        (0..self.game.players()).map(payoff).collect()
    }

    fn take(&mut self, action: usize, person: usize) -> String {
        let action = &self.game.actions(&self.state)[action];
        let told =
            self.game.presenter().map(|presenter| presenter.tell(&self.state, action, person));
        self.state = self.game.next(&self.state, action);
        self.history.push(self.label(action));
        told.unwrap_or_default()
    }

    fn ending(&self) -> String {
        let told = self.game.presenter().and_then(|presenter| presenter.ending(&self.state));
        told.unwrap_or_else(|| format!("The game went: {}.", self.history.join(", ")))
    }

    fn offer(&self, player: usize) -> Offer {
        let (Prompt { view, actions, .. }, presenter) =
            (self.prompt(player), self.game.presenter());
        let label = || format!("You are at {}", printable(&self.game.view_label(&view)));
        Offer {
            scene: presenter.and_then(|presenter| presenter.scene(&view)).unwrap_or_else(label),
            labels: actions.iter().map(|action| self.label(action)).collect(),
            sentence: presenter.and_then(|presenter| presenter.options(&actions)),
            is_forced: actions.len() == 1 && presenter.is_some_and(|own| own.skips_forced_moves()),
        }
    }

    fn choose(&self, player: usize, random: &mut ChaCha8Rng) -> Result<usize> {
        self.computer.choose(&self.prompt(player), random)
    }

    fn hint(&self, player: usize) -> Result<String> {
        self.computer.hint(&self.prompt(player))
    }

    fn understand(&self, text: &str) -> Option<usize> {
        self.computer.understand(text, &self.game.actions(&self.state))
    }
}
