//! `parlour export`: a game as a Gambit file.

use parlour::Budget;
use parlour::formats::gambit::{to_efg, to_named_nfg, to_nfg};
use parlour::formats::saved::StoredGame;
use serde_json::json;

use crate::failure::Failure;
use crate::games::{GameArgs, Task, title};
use crate::output::Output;
use crate::progress;

#[derive(clap::Args)]
#[command(subcommand_value_name = "GAME", subcommand_help_heading = "Games")]
pub struct Args {
    #[command(subcommand)]
    game: GameArgs,
    /// The kind of file
    #[arg(long, global = true, default_value = "efg", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// The tree
    Efg,
    /// The table of pure strategies
    Nfg,
    /// The same with the strategies' names, which Gambit reads and OpenSpiel does not
    NamedNfg,
}

pub fn run(args: Args, output: Output) -> Result<(), Failure> {
    args.game.choose(&Budget::new())?.run(Export(output, args.format))
}

struct Export(Output, Format);

impl Task for Export {
    fn run(self, game: &'static StoredGame) -> Result<(), Failure> {
        let (key, text) = progress::during("writing the game", || match self.1 {
            Format::Efg => to_efg(game, &title(game)).map(|text| ("efg", text)),
            Format::Nfg => to_nfg(game, &title(game)).map(|text| ("nfg", text)),
            Format::NamedNfg => to_named_nfg(game, &title(game)).map(|text| ("nfg", text)),
        })?;
        self.0.print(&json!({ key: text }), || Ok(text))
    }
}
