//! The capability of presenting a game to people: in advice, in reports and in play.
//!
//! A game implements [`Presenter`] and hands it over from [`Game::presenter`](crate::Game::presenter).
//! Only the title is required, and each further method adds something:
//!
//! | To get | Implement |
//! |---|---|
//! | Advice for a typed hand and history | [`Presenter::read_situation`] |
//! | The value of each action, in a game with a public form | [`HandPresenter`] |
//! | A report with a chart of hands by actions | [`Chart`] |
//! | All this for each round of a game in stages | [`ScorePresenter`] |
//! | A game told in its own words | [`Presenter::scene`] and [`Presenter::tell`] |
//!
//! Nothing here knows a strategy: [`explore`](crate::explore) computes the figures.

mod chart;
mod hands;
mod presenter;
mod scores;
mod text;

pub use chart::{Cell, Chart, Look};
pub use hands::{HandPresenter, StandingBid};
pub use presenter::{NamedBot, Presenter};
pub use scores::ScorePresenter;
pub use text::{printable, signed};

pub(crate) use text::steers_terminal;
