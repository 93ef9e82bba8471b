//! The methods of the built-in games that read a profile. They are here so that `games` holds
//! only rules.

mod matrix;
mod patterns;
mod seats;
