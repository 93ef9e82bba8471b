//! CFR on the public tree, with a vector of hands at each node.
//!
//! Only a part of the tree is stored, and it grows by the actions that best responses gain from.
//! This is the sequence-form double oracle of Bošanský, Kiekintveld, Lisý and Pěchouček (JAIR,
//! 2014), with CFR in place of the linear programme.
//!
//! Outside the stored part, a strategy takes the game's default action. So it is a strategy of the
//! whole game, and `eval::public` gives its exact NashConv.

mod best;
mod engine;
mod growth;
mod opening;
mod restricted;
mod run;
pub(crate) mod simd;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use engine::{PublicEngine, memory_for_trees};
pub(crate) use run::PublicState;
