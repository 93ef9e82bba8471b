//! `parlour advise`: what to do with one hand after one history.

use std::path::{Path, PathBuf};
use std::time::Duration;

use parlour::explore::{Advice, Advisor, Source, caution};
use parlour::formats::saved::{SavedSolution, StoredGame};
use parlour::{Budget, Bytes};
use serde_json::json;

use crate::args::{Saved, seconds, whole_number};
use crate::failure::Failure;
use crate::games::{Chosen, GameArgs, Task, title};
use crate::output::{self, Output};
use crate::progress;

const REMEDY: &str = "To improve it: parlour solve --resume FILE --save FILE";

#[derive(clap::Args)]
#[command(subcommand_value_name = "GAME", subcommand_help_heading = "Games")]
#[command(subcommand_precedence_over_arg = true)]
pub struct Args {
    #[command(subcommand)]
    game: Option<GameArgs>,
    /// A file written by `solve --save`, in place of GAME
    file: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Options of advise")]
struct Flags {
    /// The hidden dice of the player to act, in any order, or that player's cards
    #[arg(long, global = true, value_name = "3,5", num_args = 1..)]
    hand: Vec<String>,
    /// The actions so far, as in "1x3, open 5 5, 2x5", "bid 1, show 5" or "raise, call, Q" [default: none]
    #[arg(long, global = true, value_name = "1x3,2x5", num_args = 1..)]
    bids: Vec<String>,
    /// In a match, each player's dice or mugs [default: as in the first round]
    #[arg(long, global = true, value_name = "2:1")]
    score: Option<String>,
    /// The player who opens the round at that score
    #[arg(long, global = true, value_name = "N", allow_hyphen_values = true, value_parser = whole_number)]
    opener: Option<usize>,
    /// Let the table player think this long [default: it answers at once]
    #[arg(long, global = true, value_name = "SECONDS", allow_hyphen_values = true, value_parser = seconds)]
    think: Option<Duration>,
    /// The most memory to use for a saved strategy
    #[arg(
        long,
        global = true,
        value_name = "SIZE",
        default_value = "4G",
        value_parser = crate::args::memory,
        allow_hyphen_values = true
    )]
    memory: Bytes,
    /// The most time for its exact evaluation [default: none, or 10 if the solver made none]
    #[arg(long, global = true, value_name = "SECONDS", allow_hyphen_values = true, value_parser = seconds)]
    time: Option<Duration>,
}

pub fn run(Args { game, file, mut flags }: Args, output: Output) -> Result<(), Failure> {
    let file = file.or_else(|| game.is_none().then(|| flags.take_file()).flatten());
    let saved = file.map(|file| Saved { file, memory: flags.memory, time: flags.time });
    if flags.hand.is_empty() {
        return Err(Failure::Input("name the hand of the player to act with --hand".into()));
    }
    let file = saved.as_ref().map(Saved::read).transpose()?;
    let chosen = match (game, &file) {
        (Some(game), _) => game.choose(&Budget::new())?,
        (None, Some(file)) => Chosen::in_file(file)?,
        (None, None) => {
            return Err(Failure::Input("name a game or a saved file; see --help".into()));
        }
    };
    chosen.run(Advise { saved: saved.zip(file), flags, output })
}

struct Advise {
    saved: Option<(Saved, SavedSolution)>,
    flags: Flags,
    output: Output,
}

impl Task for Advise {
    fn run(self, game: &'static StoredGame) -> Result<(), Failure> {
        let profile;
        let (spinner, flags) = (progress::spinner("weighing the actions"), &self.flags);
        let advisor = match &self.saved {
            Some((saved, file)) => {
                profile = file.profile(game)?;
                Advisor::within(game, &profile, &saved.budget(file))?
            }
            None => Advisor::unsolved(game)?,
        };
        let advisor = advisor.think(flags.think.unwrap_or_default());
        let (hand, bids) = (flags.hand.join(" "), flags.bids.join(" "));
        let advice = match flags.score_in_words() {
            Some(score) => advisor.ask_at(&score, &hand, &bids)?,
            None => advisor.ask(&hand, &bids)?,
        };
        spinner.set_message("evaluating the strategy");
        let nash_conv = advisor.nash_conv()?;
        drop(spinner);
        let caution = if advisor.is_table_player() { None } else { caution(game, nash_conv)? };
        self.print(title(game), &advice, nash_conv, caution)
    }
}

impl Flags {
    /// The file, if it follows a flag that takes many words.
    fn take_file(&mut self) -> Option<PathBuf> {
        let is_file =
            |word: &mut String| Path::new(word).is_file() || Path::new(word).extension().is_some();
        let lists = [&mut self.hand, &mut self.bids].into_iter().filter(|words| words.len() > 1);
        lists.filter_map(|words| words.pop_if(is_file)).next().map(PathBuf::from)
    }

    fn score_in_words(&self) -> Option<String> {
        let opens = self.opener.map(|player| format!("player {player} opens"));
        let parts: Vec<String> = self.score.iter().cloned().chain(opens).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}

impl Advise {
    fn print(
        &self,
        title: String,
        advice: &Advice,
        nash_conv: Option<f64>,
        caution: Option<&str>,
    ) -> Result<(), Failure> {
        let mut json = json!(advice);
        json["nash_conv"] = json!(nash_conv);
        self.output.print(&json, || {
            let mut distance = output::nash_conv(nash_conv);
            if nash_conv.is_some() && !advice.keeps_bound {
                distance += ", for the saved strategy and not for this advice";
            }
            let mut rows = vec![["Game".into(), title]];
            rows.extend(self.saved.as_ref().map(|_| ["NashConv".into(), distance]));
            if advice.source == Source::Player {
                let source = "the table player; its values are estimates";
                rows.push(["Advice".into(), source.into()]);
            }
            rows.extend(caution.map(|caution| ["Warning".into(), format!("{caution} {REMEDY}")]));
            let view = advice.view.trim_end_matches(':');
            rows.push(["To act".into(), format!("player {}, who sees {view}", advice.player)]);
            Ok(format!("{}\n{advice:#}", output::table(&rows)))
        })
    }
}
