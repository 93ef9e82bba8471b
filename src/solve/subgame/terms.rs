//! A subgame's actions and views, in the numbers of the public tree.

/// A move in a [`Subgame`](super::Subgame).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Chance gives a player the hand with this number.
    Deal(usize),
    /// The public action with this number. In the gadget, 0 ends the game and 1 enters the subgame.
    Public(usize),
}

/// What a player of a [`Subgame`](super::Subgame) sees.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct View {
    /// The public actions within the subgame.
    pub(super) path: Vec<usize>,
    /// The hands that the player has had. The last is the present one.
    pub(super) hands: Vec<usize>,
}
