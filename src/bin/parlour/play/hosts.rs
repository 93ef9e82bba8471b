//! How each game is told to the person who plays it.

use parlour::Game;
use parlour::games::seven_fields::{self, SevenFields};
use parlour::games::so_long_sucker::{self, CHIP_LETTERS, PLAYER_NAMES, SoLongSucker};

use crate::output::printable;

pub trait Host<G: Game> {
    const SKIPS_FORCED_MOVES: bool = false;

    /// The players that a person can be, the usual one first.
    fn seats(&self, game: &G) -> Vec<usize> {
        (0..game.players()).collect()
    }

    fn name(&self, player: usize) -> String {
        format!("Player {player}")
    }

    /// What the person knows on their turn.
    fn scene(&self, view: &G::View) -> String;

    /// The legal actions in a sentence, or `None` for a numbered list.
    fn options(&self, _actions: &[G::Action]) -> Option<String> {
        None
    }

    /// What the person in `seat` sees of an action; empty if nothing.
    fn tell(&self, state: &G::State, action: &G::Action, seat: usize) -> String;

    /// What comes to light at the end.
    fn ending(&self, _state: &G::State, _history: &[G::Action]) -> String {
        String::new()
    }
}

pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// All of a few items, or the first and the last of many.
pub fn range(items: &[impl ToString]) -> String {
    match items {
        [first, _, _, .., last] => format!("{} to {}", first.to_string(), last.to_string()),
        few => listed(few.iter().map(ToString::to_string)),
    }
}

pub fn sentence(parts: impl IntoIterator<Item = String>) -> Option<String> {
    let parts: Vec<String> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    Some(format!("Your move: {}.", parts.join("; ")))
}

/// A game that says nothing of what is public, so the person is shown only their own views.
pub struct Plain<'a, G>(pub &'a G);

impl<G: Game> Host<G> for Plain<'_, G> {
    fn scene(&self, view: &G::View) -> String {
        format!("You are at {}", printable(&self.0.view_label(view)))
    }

    fn tell(&self, _: &G::State, _: &G::Action, _: usize) -> String {
        String::new()
    }

    fn ending(&self, _: &G::State, history: &[G::Action]) -> String {
        let labels = history.iter().map(|action| printable(&self.0.action_label(action)));
        format!("The game went: {}.", listed(labels))
    }
}

impl Host<Self> for SevenFields {
    fn scene(&self, view: &seven_fields::View) -> String {
        match self.cards(view) {
            Some(cards) => format!("You picked {cards}."),
            None => "Everyone picks in secret.".into(),
        }
    }

    fn options(&self, actions: &[seven_fields::Action]) -> Option<String> {
        use seven_fields::Action::{Pick, Raise};
        let (many, others): (Vec<&seven_fields::Action>, Vec<_>) =
            actions.iter().partition(|action| matches!(action, Pick(_) | Raise(_)));
        sentence([range(&many), listed(others)])
    }

    fn tell(&self, state: &seven_fields::State, action: &seven_fields::Action, _: usize) -> String {
        match (action, state.table().seat_to_act()) {
            (seven_fields::Action::Pick(_), _) | (_, None) => String::new(),
            (_, Some(seat)) => format!("Seat {seat}: {action}"),
        }
    }

    fn ending(&self, state: &seven_fields::State, _: &[seven_fields::Action]) -> String {
        let fields = self.final_fields(state).unwrap_or_default();
        let winners = self.winners(&fields, state.table().holder()).unwrap_or_default();
        let winners = listed(winners.iter().map(|seat| format!("seat {seat}")));
        format!("The seats end on {}. The win goes to {winners}.", listed(fields))
    }
}

impl Host<Self> for SoLongSucker {
    const SKIPS_FORCED_MOVES: bool = true;

    fn seats(&self, _: &Self) -> Vec<usize> {
        let mut living: Vec<usize> = self.position().living().iter().collect();
        living.sort_by_key(|&player| player != self.position().mover());
        living
    }

    fn name(&self, player: usize) -> String {
        PLAYER_NAMES[player].into()
    }

    fn scene(&self, view: &so_long_sucker::State) -> String {
        let position = view.position();
        let hand = |player: usize| {
            let counts = position.hand(player).into_iter().zip(CHIP_LETTERS);
            let chips: String = counts.flat_map(|(count, chip)| vec![chip; count]).collect();
            format!("{} {}", PLAYER_NAMES[player], if chips.is_empty() { "-" } else { &chips })
        };
        let pile = |(index, pile): (usize, &Vec<usize>)| {
            format!("{}: {}", index + 1, pile.iter().map(|&c| CHIP_LETTERS[c]).collect::<String>())
        };
        let piles = listed(position.piles().iter().enumerate().map(pile));
        format!(
            "Hands: {}\nPiles, bottom first: {}\nYour move, by its number:",
            listed(position.living().iter().map(hand)),
            if piles.is_empty() { "none" } else { &piles }
        )
    }

    fn tell(
        &self,
        state: &so_long_sucker::State,
        action: &so_long_sucker::Action,
        _: usize,
    ) -> String {
        self.narrate(state, &[*action]).iter().map(|sentence| format!("{sentence}.\n")).collect()
    }
}
