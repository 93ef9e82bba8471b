//! Good play at a real table, and an arena that measures it.
//!
//! An equilibrium of three or more players protects nobody from two others who stray. The
//! [`TablePlayer`] is for that case, and for any game that has not been solved.
//!
//! ```
//! use parlour::games::liars_dice::{Bot, LiarsDice};
//! use parlour::play::{Arena, Entrant, TablePlayer};
//!
//! let game = LiarsDice::builder().dice([3, 3, 3]).build()?;
//! let standings = Arena::new(&game)
//!     .with(Entrant::table_player("ours", TablePlayer::new(&game)?))
//!     .with(Entrant::strategy("odds", Bot::Odds))
//!     .with(Entrant::strategy("random", Bot::Random))
//!     .games(60)
//!     .run()?;
//! assert!(standings.results[0].mean > standings.results[2].mean);
//! # Ok::<(), parlour::Error>(())
//! ```

mod arena;
mod beliefs;
mod blueprint;
mod mix;
mod player;
mod ranges;
mod round;
mod scores;
mod search;

pub use arena::{Agent, Answer, Arena, Entrant, Played, Program, Question, Standing, Standings};
pub use blueprint::{Blueprint, Fit};
pub(crate) use mix::Mix;
pub(crate) use player::Seated;
pub use player::TablePlayer;
pub(crate) use round::Round;
