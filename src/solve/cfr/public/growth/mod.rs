//! The oracle of the double oracle: a best response finds the missing actions that gain most, and
//! they join the restricted game.

mod candidates;
mod expand;
pub(crate) mod response;
