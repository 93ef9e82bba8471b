//! The presenter of each built-in game, one folder a game.

mod battleship;
mod holdem;
mod kuhn;
mod leduc;
mod liars_dice;
mod seven_fields;
mod sheriff;
pub(super) mod so_long_sucker;

mod cards;
mod public;
mod words;
