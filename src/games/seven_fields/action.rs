//! The moves of the game.

use std::fmt;

use super::Cards;

/// A move in [`SevenFields`](super::SevenFields).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// Secretly take these cards, one for each of the player's seats.
    Pick(Cards),
    /// Bid this much for the right to step.
    Raise(usize),
    /// Show this card, and take no more turns with this seat.
    Reveal(u8),
    /// As the holder of the bid, show the last card and stay on its field.
    Stay,
    /// The same, but move one field down.
    StepDown,
    /// The same, but move one field up.
    StepUp,
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pick(cards) => write!(f, "pick {cards}"),
            Self::Raise(bid) => write!(f, "bid {bid}"),
            Self::Reveal(field) => write!(f, "show {field}"),
            Self::Stay => f.write_str("stay"),
            Self::StepDown => f.write_str("step down"),
            Self::StepUp => f.write_str("step up"),
        }
    }
}
