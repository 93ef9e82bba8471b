//! The flags and tables of each game, and the choice among them.

mod battleship;
mod file;
mod goofspiel;
mod holdem;
mod kuhn;
mod leduc;
mod liars_dice;
mod seven_fields;
mod sheriff;
mod so_long_sucker;

mod shown;

use parlour::Budget;
use parlour::explore::serve::Served;
use parlour::formats::saved::{SavedSolution, StoredGame};

pub use shown::{Chosen, Found, SearchFiles, Shown, Uniform, title};
pub use so_long_sucker::{check_proof, resumed as resumed_search, review_game};

use crate::failure::Failure;
use shown::GameFlags;

/// A command's work, for whichever game it is given.
pub trait Task {
    /// Whether it heeds `--report`.
    const WRITES_PAGE: bool = false;

    fn run(self, game: &'static StoredGame) -> Result<(), Failure>;
}

/// Makes the subcommands and [`shown`] from the library's list of built-in games.
macro_rules! command_line {
    ($($name:literal => $variant:ident($game:ty) $(, $command:ident in $module:ident)?;)*) => {
        #[derive(clap::Subcommand)]
        pub enum GameArgs {
            $($($command($module::Flags),)?)*
        }

        impl GameArgs {
            /// The game that the flags name. A file is read within `budget`.
            pub fn choose(self, budget: &Budget) -> Result<Chosen, Failure> {
                match self {
                    $($(Self::$command(flags) => flags.choose(budget),)?)*
                }
            }
        }

        /// The game's own additions to the commands.
        pub fn shown(game: &StoredGame) -> &dyn Shown {
            match game {
                $(StoredGame::$variant(game) => game,)*
                _ => unreachable!("StoredGame comes from the same list"),
            }
        }
    };
}

parlour::built_in_games!(command_line);

impl Chosen {
    /// The game that a saved file holds.
    pub fn in_file(file: &SavedSolution) -> Result<Self, Failure> {
        let cause = "the file is for a game defined in Rust; open it there with Solution::load";
        file.game().cloned().map(Self::from).ok_or_else(|| Failure::Input(cause.into()))
    }

    pub fn served(self) -> Result<Served, Failure> {
        self.search.iter().try_for_each(|search| search.refuse_questions(false))?;
        Ok(Served::new(self.game))
    }

    pub fn run<T: Task>(self, task: T) -> Result<(), Failure> {
        self.search.iter().try_for_each(|search| search.refuse_questions(T::WRITES_PAGE))?;
        // The game lives until the process ends, so a thread that is left behind can borrow it.
        task.run(Box::leak(Box::new(self.game)))
    }
}
