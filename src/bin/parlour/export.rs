//! `parlour export`: a game as a Gambit file.

use parlour::formats::gambit::to_efg;
use serde_json::json;

use crate::games::{GameArgs, Presented, Task};
use crate::output::{Failure, Output};

#[derive(clap::Args)]
#[command(subcommand_value_name = "GAME", subcommand_help_heading = "Games")]
pub struct Args {
    #[command(subcommand)]
    game: GameArgs,
}

pub fn run(args: Args, output: Output) -> Result<(), Failure> {
    args.game.run(Export(output))
}

struct Export(Output);

impl Task for Export {
    fn run<G: Presented>(self, game: G) -> Result<(), Failure> {
        let text = to_efg(&game, &game.title())?;
        self.0.print(&json!({ "efg": text }), || Ok(text))
    }
}
