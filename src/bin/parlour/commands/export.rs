//! `parlour export`: a game as a Gambit file.

use parlour::Budget;
use parlour::formats::gambit::to_efg;
use serde_json::json;

use crate::failure::Failure;
use crate::games::{GameArgs, Shown, Task, title};
use crate::output::Output;
use crate::progress;

#[derive(clap::Args)]
#[command(subcommand_value_name = "GAME", subcommand_help_heading = "Games")]
pub struct Args {
    #[command(subcommand)]
    game: GameArgs,
}

pub fn run(args: Args, output: Output) -> Result<(), Failure> {
    args.game.choose(&Budget::new())?.run(Export(output))
}

struct Export(Output);

impl Task for Export {
    fn run<G: Shown>(self, game: &'static G) -> Result<(), Failure> {
        let text = progress::during("writing the tree", || to_efg(game, &title(game)))?;
        self.0.print(&json!({ "efg": text }), || Ok(text))
    }
}
