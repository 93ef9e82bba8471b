//! The computer's side of the table. It is given views and never a state, so it sees no other hand.

use parlour::explore::Advisor;
use parlour::{Game, Result};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

/// A player's turn, as that player sees it.
pub struct Prompt<G: Game> {
    pub player: usize,
    pub view: G::View,
    pub actions: Vec<G::Action>,
}

pub trait Computer<G: Game> {
    /// The index of the action to take.
    fn choose(&self, prompt: &Prompt<G>, random: &mut ChaCha8Rng) -> Result<usize>;

    fn hint(&self, prompt: &Prompt<G>) -> Result<String>;

    /// The index of the action that the person has typed.
    fn understand(&self, text: &str, actions: &[G::Action]) -> Option<usize>;
}

/// Draws an index by its probability.
pub fn draw(probabilities: &[f64], random: &mut ChaCha8Rng) -> usize {
    let mut point = random.random::<f64>();
    let passes = |probability: &f64| {
        point -= probability;
        point < 0.0
    };
    let last = || probabilities.iter().rposition(|&probability| probability > 0.0);
    probabilities.iter().position(passes).or_else(last).unwrap_or(0)
}

impl<G: Game> Computer<G> for Advisor<'_, G> {
    fn choose(&self, prompt: &Prompt<G>, random: &mut ChaCha8Rng) -> Result<usize> {
        Ok(draw(&self.play(prompt.player, &prompt.view, &prompt.actions)?, random))
    }

    fn hint(&self, prompt: &Prompt<G>) -> Result<String> {
        Ok(self.advise(prompt.player, &prompt.view, &prompt.actions)?.to_string())
    }

    fn understand(&self, text: &str, actions: &[G::Action]) -> Option<usize> {
        self.find_action(text, actions)
    }
}
