//! `parlour info`: a game's size, and the figures of uniform play that fingerprint its rules.

use std::time::Duration;

use parlour::{Bytes, Error, Evaluator, Game, Profile, Search, Size};
use serde_json::json;

use crate::games::{GameArgs, Presented, Task};
use crate::output::{self, Failure, Output};

/// How long to search a game of perfect information before calling it too large.
const SEARCH_TIME: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
#[command(subcommand_value_name = "GAME", subcommand_help_heading = "Games")]
pub struct Args {
    #[command(subcommand)]
    game: GameArgs,
    /// The most memory to spend on evaluating uniform play
    #[arg(long, global = true, value_name = "SIZE", default_value = "1G")]
    memory: Bytes,
}

pub fn run(args: Args, output: Output) -> Result<(), Failure> {
    args.game.run(Info { memory: args.memory, output })
}

struct Info {
    memory: Bytes,
    output: Output,
}

impl Info {
    /// The values and the NashConv of uniform play, unless the game is too large.
    fn uniform<G: Game>(&self, game: &G) -> Result<Option<(Vec<f64>, f64)>, Failure> {
        if let Some(game) = game.perfect_information() {
            let search = Search::new(game).memory(self.memory).time(SEARCH_TIME);
            let play = search.uniform_play(&game.start())?;
            return Ok(play.map(|play| (play.values().to_vec(), play.nash_conv())));
        }
        match Evaluator::new(game).memory(self.memory).evaluate(&Profile::uniform(game)) {
            Ok(found) => Ok(Some((found.values().to_vec(), found.nash_conv()))),
            Err(Error::TooLarge { .. }) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }
}

impl Task for Info {
    fn run<G: Presented>(self, game: G) -> Result<(), Failure> {
        let size = Size::estimate(&game)?;
        let uniform = self.uniform(&game)?;
        let json = json!({
            "players": game.players(),
            "estimated_size": size,
            "uniform": uniform.as_ref().map(|(values, nash_conv)| {
                json!({ "values": values, "nash_conv": nash_conv })
            }),
        });
        self.output.print(&json, || {
            let mut rows = vec![
                ["Game".into(), game.title()],
                ["Players".into(), game.players().to_string()],
                ["Estimated size".into(), size.to_string()],
            ];
            if game.public_form().is_some() || game.staged_form().is_some() {
                let text = "needs no flat tree: it stores what it plays, within --memory";
                rows.push(["Solving".into(), text.into()]);
            }
            match &uniform {
                Some((values, nash_conv)) => rows.extend([
                    ["Uniform values".into(), output::values(values)],
                    ["Uniform NashConv".into(), format!("{nash_conv:.9} payoff units")],
                ]),
                None => rows.push(["Uniform play".into(), "too large to evaluate".into()]),
            }
            Ok(output::table(&rows))
        })
    }
}
