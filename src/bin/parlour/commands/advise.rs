//! `parlour advise`: what a saved strategy does with one hand after one history.

use parlour::explore::{Advice, Advisor, caution};
use parlour::formats::saved::SavedSolution;
use serde_json::json;

use crate::args::{Saved, whole_number};
use crate::failure::Failure;
use crate::games::{Chosen, Shown, Task, title};
use crate::output::{self, Output};
use crate::progress;

const REMEDY: &str = "To improve it: parlour solve --resume FILE --save FILE";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    saved: Saved,
    /// The hidden dice of the player to act, in any order, or that player's cards
    #[arg(long, value_name = "3,5", required = true, num_args = 1..)]
    hand: Vec<String>,
    /// The actions so far, as in "1x3, open 5 5, 2x5", "bid 1, show 5" or "raise, call, Q" [default: none]
    #[arg(long, value_name = "1x3,2x5", num_args = 1..)]
    bids: Vec<String>,
    /// In a match, each player's dice or mugs [default: as in the first round]
    #[arg(long, value_name = "2:1")]
    score: Option<String>,
    /// The player who opens the round at that score
    #[arg(long, value_name = "N", requires = "score", allow_hyphen_values = true, value_parser = whole_number)]
    opener: Option<usize>,
}

pub fn run(args: Args, output: Output) -> Result<(), Failure> {
    let file = args.saved.read()?;
    Chosen::in_file(&file)?.run(Advise { file, args, output })
}

struct Advise {
    file: SavedSolution,
    args: Args,
    output: Output,
}

impl Task for Advise {
    fn run<G: Shown>(self, game: &'static G) -> Result<(), Failure> {
        let spinner = progress::spinner("weighing the actions");
        let (args, profile) = (&self.args, self.file.profile(game)?);
        let advisor = Advisor::within(game, &profile, &args.saved.budget(&self.file))?;
        let (hand, bids) = (args.hand.join(" "), args.bids.join(" "));
        let advice = match args.score_in_words() {
            Some(score) => advisor.ask_at(&score, &hand, &bids)?,
            None => advisor.ask(&hand, &bids)?,
        };
        spinner.set_message("evaluating the strategy");
        let nash_conv = advisor.nash_conv()?;
        drop(spinner);
        self.print(title(game), &advice, nash_conv, caution(game, nash_conv)?)
    }
}

impl Args {
    fn score_in_words(&self) -> Option<String> {
        let opens = self.opener.map(|player| format!(", player {player} opens"));
        Some(self.score.clone()? + &opens.unwrap_or_default())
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
            let mut rows = vec![["Game".into(), title], ["NashConv".into(), distance]];
            rows.extend(caution.map(|caution| ["Warning".into(), format!("{caution} {REMEDY}")]));
            let view = advice.view.trim_end_matches(':');
            rows.push(["To act".into(), format!("player {}, who sees {view}", advice.player)]);
            Ok(format!("{}\n{advice:#}", output::table(&rows)))
        })
    }
}
