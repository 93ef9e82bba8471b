//! More than one Nash equilibrium of a small game: all of them, and other kinds.
//!
//! Each answer comes with a gap that is computed apart from the method that found it.
//!
//! ```
//! use parlour::formats::gambit::GambitGame;
//! use parlour::{Budget, equilibria};
//!
//! let game: GambitGame = "3 2, 0 0 \n 0 0, 2 3".parse()?;
//! let found = equilibria::all(&game, &Budget::new())?;
//! assert_eq!((found.solutions.len(), found.complete), (3, true));
//! assert_eq!(equilibria::correlated(&game, &Budget::new())?.values.iter().sum::<f64>(), 5.0);
//! # Ok::<(), parlour::Error>(())
//! ```

mod all;
mod continuum;
mod correlated;
mod dominance;
mod fit;
mod public;
mod quantal;
mod sequential;
mod supports;

pub use all::{Equilibria, all, pure};
pub use continuum::Continuum;
pub use correlated::{Correlated, Draw, coarse_correlated, correlated};
pub use dominance::{Dominance, Elimination, Removal, dominated};
pub use fit::{LogitFit, fit_logit};
pub use quantal::{Quantal, logit};
pub use sequential::{Belief, Sequential, sequential};
