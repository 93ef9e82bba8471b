//! Hold'em endgames on the command line.

use parlour::Budget;
use parlour::formats::saved::StoredGame;
use parlour::games::holdem::{Builder, Holdem};

use super::shown::{Chosen, GameFlags, Shown};
use crate::args::amount;
use crate::failure::Failure;

/// A river, or a turn and river, of heads-up no-limit hold'em
#[derive(clap::Args)]
pub struct Flags {
    /// Five cards for a river, or four for a turn and river [default: 4s8hTc9h2s]
    #[arg(long, value_name = "CARDS")]
    board: Option<String>,
    /// The chips in the pot [default: 500]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pot: Option<u32>,
    /// The chips that each player has left [default: 19750]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    stack: Option<u32>,
    /// The first bet of a round, as fractions of the pot; all-in is always a choice [default: 0.5,1]
    #[arg(long, value_name = "X,X", allow_hyphen_values = true, value_parser = sizes)]
    bets: Option<Sizes>,
    /// A raise above the call, as fractions of the pot after the call [default: 1]
    #[arg(long, value_name = "X,X", allow_hyphen_values = true, value_parser = sizes)]
    raises: Option<Sizes>,
    /// The hands of player 0, such as 66+,A8s+,KQo:0.5 [default: every hand]
    #[arg(long, value_name = "RANGE")]
    range0: Option<String>,
    /// The hands of player 1 [default: every hand]
    #[arg(long, value_name = "RANGE")]
    range1: Option<String>,
}

#[derive(Clone)]
struct Sizes(Vec<f64>);

/// Reads `0.5,1`, `1/2 1` or `50%,100%`.
fn sizes(text: &str) -> Result<Sizes, String> {
    let size = |word: &str| {
        word.strip_suffix('%').map_or(amount(word), |share| Ok(amount(share)? / 100.0))
    };
    text.split([',', ' '])
        .filter(|word| !word.is_empty())
        .map(size)
        .collect::<Result<_, _>>()
        .map(Sizes)
}

impl GameFlags for Flags {
    fn choose(self, _: &Budget) -> Result<Chosen, Failure> {
        let builder = Holdem::builder().ranges([self.range0.as_deref(), self.range1.as_deref()]);
        let builder = self.board.into_iter().fold(builder, Builder::board);
        let builder = self.pot.into_iter().fold(builder, Builder::pot);
        let builder = self.stack.into_iter().fold(builder, Builder::stack);
        let builder = self.bets.into_iter().map(|sizes| sizes.0).fold(builder, Builder::bets);
        let builder = self.raises.into_iter().map(|sizes| sizes.0).fold(builder, Builder::raises);
        Ok(StoredGame::Holdem(builder.build()?).into())
    }
}

impl Shown for Holdem {}
