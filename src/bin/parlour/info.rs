//! `parlour info`: a game's size, and the figures of uniform play that fingerprint its rules.

use parlour::{Bytes, Error, Evaluator, Profile, Size};
use serde_json::json;

use crate::games::{GameArgs, Presented, Task};
use crate::output::{self, Failure, Output};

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

impl Task for Info {
    fn run<G: Presented>(self, game: G) -> Result<(), Failure> {
        let size = Size::estimate(&game)?;
        let uniform =
            match Evaluator::new(&game).memory(self.memory).evaluate(&Profile::uniform(&game)) {
                Err(Error::TooLarge { .. }) => None,
                evaluation => Some(evaluation?),
            };
        let json = json!({
            "players": game.players(),
            "estimated_size": size,
            "uniform": uniform.as_ref().map(|uniform| {
                json!({ "values": uniform.values(), "nash_conv": uniform.nash_conv() })
            }),
        });
        self.output.print(&json, || {
            let mut rows = vec![
                ["Game".into(), game.title()],
                ["Players".into(), game.players().to_string()],
                ["Estimated size".into(), size.to_string()],
            ];
            match &uniform {
                Some(uniform) => rows.extend([
                    ["Uniform values".into(), output::values(uniform.values())],
                    ["Uniform NashConv".into(), format!("{:.9} payoff units", uniform.nash_conv())],
                ]),
                None => rows.push(["Uniform play".into(), "too large to evaluate".into()]),
            }
            Ok(output::table(&rows))
        })
    }
}
