//! The games that the command knows, and their flags.

use std::path::PathBuf;

use clap::Subcommand;
use parlour::formats::gambit::GambitGame;
use parlour::formats::saved::StoredGame;
use parlour::games::{Kuhn, Leduc, SoLongSucker};
use parlour::{Game, Solution};

use crate::output::{self, Failure};
use crate::so_long_sucker::{self, Questions};

#[derive(Subcommand)]
pub enum GameArgs {
    /// So Long Sucker, from an opening or a position
    SoLongSucker(so_long_sucker::Args),
    /// Liar's Dice
    LiarsDice(crate::liars_dice::Args),
    /// The seven-field game
    SevenFields(crate::seven_fields::Args),
    /// Kuhn poker
    Kuhn {
        /// The number of players, from 2 to 10
        #[arg(long, default_value_t = 2)]
        players: usize,
    },
    /// Leduc poker
    Leduc,
    /// A game in a Gambit file
    File {
        /// An .efg or .nfg file
        path: PathBuf,
    },
}

/// Reads a count, with a plainer complaint than the standard library's.
pub fn whole_number(text: &str) -> Result<usize, String> {
    text.trim().parse().map_err(|_| "expected a whole number, 0 or more".into())
}

/// A game that the command can talk about.
pub trait Presented: Game + 'static {
    /// One line that names the game and its options.
    fn title(&self) -> String;

    /// What people want to know about the strategy, beyond its value.
    fn highlights(&self, _solution: &Solution<Self>) -> Result<String, Failure> {
        Ok(String::new())
    }

    /// The same for scripts, as further keys of the JSON object.
    fn details(&self, _solution: &Solution<Self>) -> Result<Option<serde_json::Value>, Failure> {
        Ok(None)
    }
}

/// A command's work, for whichever game it is given.
pub trait Task: Sized {
    fn run<G: Presented>(self, game: G) -> Result<(), Failure>;

    /// So Long Sucker is searched, and so has answers of its own.
    fn run_so_long_sucker(self, game: SoLongSucker, questions: &Questions) -> Result<(), Failure> {
        questions.refuse()?;
        self.run(game)
    }
}

impl GameArgs {
    pub fn run(self, task: impl Task) -> Result<(), Failure> {
        match self {
            Self::SoLongSucker(args) => task.run_so_long_sucker(args.game()?, &args.questions),
            Self::Kuhn { players } => task.run(Kuhn::new(players)?),
            Self::LiarsDice(args) => match args.match_builder()? {
                Some(builder) => task.run(builder.build()?),
                None => task.run(args.builder().build()?),
            },
            Self::SevenFields(args) => task.run(args.builder().build()?),
            Self::Leduc => task.run(Leduc::new()),
            Self::File { path } => {
                let game = GambitGame::read(path)?;
                game.warnings().iter().for_each(|line| output::note(&format!("warning: {line}")));
                task.run(game)
            }
        }
    }
}

/// Runs `task` on the game that a saved file holds.
pub fn run_stored(game: Option<StoredGame>, task: impl Task) -> Result<(), Failure> {
    match game {
        Some(StoredGame::Kuhn(game)) => task.run(game),
        Some(StoredGame::Leduc(game)) => task.run(game),
        Some(StoredGame::LiarsDice(game)) => task.run(game),
        Some(StoredGame::LiarsDiceMatch(game)) => task.run(game),
        Some(StoredGame::SevenFields(game)) => task.run(game),
        Some(StoredGame::SoLongSucker(game)) => task.run(game),
        Some(StoredGame::Gambit(game)) => task.run(game),
        _ => Err(Failure::Input(
            "the file is for a game defined in Rust; open it there with Solution::load".into(),
        )),
    }
}

impl Presented for Kuhn {
    fn title(&self) -> String {
        format!("Kuhn poker, {} players", self.players())
    }
}

impl Presented for GambitGame {
    fn title(&self) -> String {
        GambitGame::title(self).into()
    }
}

impl Presented for Leduc {
    fn title(&self) -> String {
        "Leduc poker".into()
    }
}
