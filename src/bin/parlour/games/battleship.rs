//! Battleship on the command line.

use clap::builder::BoolishValueParser;
use parlour::Budget;
use parlour::formats::saved::StoredGame;
use parlour::games::battleship::{Battleship, Options};

use super::shown::{Chosen, GameFlags, Shown};
use crate::args::{amount, whole_number};
use crate::failure::Failure;

/// Battleship
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Flags {
    /// The columns
    #[arg(long, value_name = "N", default_value_t = Options::default().board_width, value_parser = whole_number)]
    board_width: usize,
    /// The rows
    #[arg(long, value_name = "N", default_value_t = Options::default().board_height, value_parser = whole_number)]
    board_height: usize,
    /// The length of each ship [default: 2]
    #[arg(long, value_name = "N,N", value_parser = |text: &str| list(text, whole_number))]
    ship_sizes: Option<List<usize>>,
    /// What sinking each ship wins [default: 1 each]
    #[arg(long, value_name = "X,X", value_parser = |text: &str| list(text, amount))]
    ship_values: Option<List<f64>>,
    /// The shots of each player
    #[arg(long, value_name = "N", default_value_t = Options::default().num_shots, value_parser = whole_number)]
    num_shots: usize,
    /// Whether a player may shoot at a cell again
    #[arg(long, value_name = "true|false", default_value_t = true, num_args = 0..=1, default_missing_value = "true", hide_possible_values = true, action = clap::ArgAction::Set, value_parser = BoolishValueParser::new())]
    allow_repeated_shots: bool,
    /// A lost ship costs its value times this
    #[arg(long, value_name = "X", default_value_t = Options::default().loss_multiplier, value_parser = amount)]
    loss_multiplier: f64,
}

#[derive(Clone)]
struct List<T>(Vec<T>);

/// Reads `2,3`, or `[2;3]` as OpenSpiel writes it.
fn list<T>(text: &str, read: fn(&str) -> Result<T, String>) -> Result<List<T>, String> {
    let words = text.trim().trim_matches(['[', ']']).split([',', ';', ' ']);
    words.filter(|word| !word.is_empty()).map(read).collect::<Result<_, _>>().map(List)
}

impl GameFlags for Flags {
    fn choose(self, _: &Budget) -> Result<Chosen, Failure> {
        let mut own = Options::default();
        (own.board_width, own.board_height) = (self.board_width, self.board_height);
        own.ship_sizes = self.ship_sizes.map_or(own.ship_sizes, |sizes| sizes.0);
        own.ship_values = self.ship_values.map_or(own.ship_values, |values| values.0);
        (own.num_shots, own.allow_repeated_shots) = (self.num_shots, self.allow_repeated_shots);
        own.loss_multiplier = self.loss_multiplier;
        Ok(StoredGame::Battleship(Battleship::new(own)?).into())
    }
}

impl Shown for Battleship {}
