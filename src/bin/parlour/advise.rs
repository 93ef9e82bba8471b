//! `parlour advise`: what a saved strategy does with one hand after one history.

use std::path::PathBuf;

use parlour::Bytes;
use parlour::explore::Advisor;
use parlour::formats::saved::SavedSolution;
use serde_json::json;

use crate::games::{self, Presented, Task};
use crate::output::{self, Failure, Output};

#[derive(clap::Args)]
pub struct Args {
    /// A file written by `solve --save`, for Liar's Dice or seven fields
    file: PathBuf,
    /// The hidden dice of the player to act, in any order, or that player's cards
    #[arg(long, value_name = "3,5", required = true, num_args = 1..)]
    hand: Vec<String>,
    /// The actions so far, as in "1x3, open 5 5, 2x5" or "bid 1, show 5" [default: none]
    #[arg(long, value_name = "1x3,2x5", num_args = 1..)]
    bids: Vec<String>,
    /// In a match, each player's dice or mugs [default: as in the first round]
    #[arg(long, value_name = "2:1")]
    score: Option<String>,
    /// The player who opens the round at that score
    #[arg(long, value_name = "N", requires = "score", allow_hyphen_values = true, value_parser = games::whole_number)]
    opener: Option<usize>,
    /// The most memory to use
    #[arg(long, value_name = "SIZE", default_value = "4G", allow_hyphen_values = true)]
    memory: Bytes,
}

pub fn run(args: Args, output: Output) -> Result<(), Failure> {
    let file = SavedSolution::read(&args.file)?.memory(args.memory);
    games::run_stored(file.game().cloned(), Advise { file, args, output })
}

struct Advise {
    file: SavedSolution,
    args: Args,
    output: Output,
}

impl Task for Advise {
    fn run<G: Presented>(self, game: G) -> Result<(), Failure> {
        let (profile, nash_conv) = (self.file.profile(&game)?, self.file.summary().nash_conv);
        let (hand, bids) = (self.args.hand.join(" "), self.args.bids.join(" "));
        let advisor = Advisor::new(&game, &profile)?;
        let opens =
            self.args.opener.map_or(String::new(), |player| format!(", player {player} opens"));
        let advice = match self.args.score {
            Some(score) => advisor.ask_at(&(score + &opens), &hand, &bids)?,
            None => advisor.ask(&hand, &bids)?,
        };
        let mut json = json!(advice);
        json["nash_conv"] = json!(nash_conv);
        self.output.print(&json, || {
            let head = output::table(&[
                ["Game".into(), game.title()],
                ["NashConv".into(), nash_conv.map_or("unknown".into(), output::nash_conv)],
                [
                    "To act".into(),
                    format!(
                        "player {}, who sees {}",
                        advice.player,
                        advice.view.trim_end_matches(':')
                    ),
                ],
            ]);
            Ok(format!("{head}\n{advice:#}"))
        })
    }
}
