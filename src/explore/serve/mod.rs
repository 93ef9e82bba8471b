//! The live page: play, advice at a real table, every line of play, and a solve to watch.
//!
//! The page keeps its position in its address and sends all of it with each question, so the server
//! holds only the open games and their strategies. The answers have the shapes that
//! `../page/live/types.d.ts` declares.
//!
//! ```no_run
//! use parlour::explore::serve::{Served, Server};
//! use parlour::games::LiarsDice;
//!
//! let game = LiarsDice::builder().dice([5, 5, 5]).build()?;
//! let server = Server::local(0)?.game(Served::new(game));
//! println!("{}", server.address());
//! server.run()?;
//! # Ok::<(), parlour::Error>(())
//! ```

mod gate;
mod hint;
mod host;
mod http;
mod offer;
mod play;
mod point;
mod question;
mod searcher;
mod served;
mod site;
mod table;
mod tree;
mod typed;

pub use http::Server;
pub use offer::Offer;
pub use served::Served;
