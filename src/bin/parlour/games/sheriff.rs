//! Sheriff on the command line.

use parlour::Budget;
use parlour::formats::saved::StoredGame;
use parlour::games::sheriff::{Options, Sheriff};

use super::shown::{Chosen, GameFlags, Shown};
use crate::args::{amount, whole_number};
use crate::failure::Failure;

/// Sheriff: a smuggler bargains over a bribe
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Flags {
    /// What the smuggler gets for each item that is not inspected
    #[arg(long, value_name = "X", default_value_t = Options::default().item_value, value_parser = amount)]
    item_value: f64,
    /// What the smuggler pays for each item that is found
    #[arg(long, value_name = "X", default_value_t = Options::default().item_penalty, value_parser = amount)]
    item_penalty: f64,
    /// What the sheriff pays for inspecting a legal cargo
    #[arg(long, value_name = "X", default_value_t = Options::default().sheriff_penalty, value_parser = amount)]
    sheriff_penalty: f64,
    /// The most illegal items
    #[arg(long, value_name = "N", default_value_t = Options::default().max_items, value_parser = whole_number)]
    max_items: usize,
    /// The highest bribe
    #[arg(long, value_name = "N", default_value_t = Options::default().max_bribe, value_parser = whole_number)]
    max_bribe: usize,
    /// The rounds of bargaining, of which only the last binds
    #[arg(long, value_name = "N", default_value_t = Options::default().num_rounds, value_parser = whole_number)]
    num_rounds: usize,
}

impl GameFlags for Flags {
    fn choose(self, _: &Budget) -> Result<Chosen, Failure> {
        let mut own = Options::default();
        (own.item_value, own.item_penalty) = (self.item_value, self.item_penalty);
        (own.sheriff_penalty, own.num_rounds) = (self.sheriff_penalty, self.num_rounds);
        (own.max_items, own.max_bribe) = (self.max_items, self.max_bribe);
        Ok(StoredGame::Sheriff(Sheriff::new(own)?).into())
    }
}

impl Shown for Sheriff {}
