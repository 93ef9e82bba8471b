//! A game of two sides to which a question about a coalition reduces.

use std::convert::Infallible;

/// A position in the contest between a coalition and all the other players, in a form that is
/// cheaper to search than the game itself. One of the sides wins; there is no chance and no draw.
///
/// It need not follow the game move for move. All that counts is that the same side can force a
/// win. See [`PerfectInformation::contest`](super::PerfectInformation::contest).
pub trait Contest: Copy {
    /// Whether the coalition is the side to choose.
    fn coalition_acts(&self) -> bool;

    /// Whether the side to choose wins, if that is known without search, as it is at an ending.
    fn settled(&self) -> Option<bool>;

    /// Appends the positions that the side to choose can bring about. A side with none loses.
    fn moves(&self, out: &mut Vec<Self>);

    /// Positions may share a key only if the side to choose wins in both or in neither.
    fn key(&self) -> [u64; 2];

    /// A guess at how easily the side to choose wins, and below zero, loses. It only steers the
    /// search, which takes differences of up to 100 for noise, and sizes past 30,000 for alike.
    fn promise(&self) -> i32 {
        0
    }
}

/// The type behind the `None` of a game that has no contests.
impl Contest for Infallible {
    fn coalition_acts(&self) -> bool {
        match *self {}
    }

    fn settled(&self) -> Option<bool> {
        match *self {}
    }

    fn moves(&self, _: &mut Vec<Self>) {
        match *self {}
    }

    fn key(&self) -> [u64; 2] {
        match *self {}
    }
}
