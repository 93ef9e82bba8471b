//! `parlour info`: a game's size, and the figures of uniform play that fingerprint its rules.

use parlour::formats::saved::StoredGame;
use parlour::game::presentation::signed;
use parlour::{Budget, Bytes, Error, Evaluator, Game, Profile, Size};
use serde_json::json;

use crate::failure::Failure;
use crate::games::{GameArgs, Task, Uniform, shown, title};
use crate::output::{self, Output};
use crate::progress;

const DEFAULT_MEMORY: Bytes = Bytes::new(1 << 30);

#[derive(clap::Args)]
#[command(subcommand_value_name = "GAME", subcommand_help_heading = "Games")]
pub struct Args {
    #[command(subcommand)]
    game: GameArgs,
    /// The most memory to spend on evaluating uniform play [default: 1G]
    #[arg(long, global = true, value_name = "SIZE")]
    memory: Option<Bytes>,
}

pub fn run(args: Args, output: Output) -> Result<(), Failure> {
    let chosen = args.game.choose(&args.memory.into_iter().fold(Budget::new(), Budget::memory))?;
    chosen.run(Info { memory: args.memory.unwrap_or(DEFAULT_MEMORY), output })
}

struct Info {
    memory: Bytes,
    output: Output,
}

impl Info {
    /// The values and the NashConv of uniform play, unless the game is too large.
    fn uniform(&self, game: &StoredGame) -> Uniform {
        if let Some(searched) = shown(game).uniform_by_search(self.memory) {
            return searched;
        }
        match Evaluator::new(game).memory(self.memory).evaluate(&Profile::uniform(game)) {
            Ok(found) => Ok(Some((found.values().to_vec(), found.nash_conv()))),
            Err(Error::TooLarge { .. }) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }
}

impl Task for Info {
    fn run(self, game: &'static StoredGame) -> Result<(), Failure> {
        let size = progress::during("estimating the size", || Size::estimate(game))?;
        let uniform = progress::during("evaluating uniform play", || self.uniform(game))?;
        let grows = game.public_form().is_some() || game.staged_form().is_some();
        self.print(Facts { title: title(game), players: game.players(), size, grows, uniform })
    }
}

struct Facts {
    title: String,
    players: usize,
    size: Size,
    /// Whether the solver grows a tree, and so needs no flat one.
    grows: bool,
    /// The values and the NashConv.
    uniform: Option<(Vec<f64>, f64)>,
}

impl Info {
    fn print(&self, Facts { title, players, size, grows, uniform }: Facts) -> Result<(), Failure> {
        let json = json!({
            "game": title,
            "players": players,
            "estimated_size": size,
            "uniform": uniform.as_ref().map(|(values, nash_conv)| {
                json!({ "values": values, "nash_conv": nash_conv })
            }),
        });
        self.output.print(&json, || {
            let mut rows = vec![
                ["Game".into(), title],
                ["Players".into(), players.to_string()],
                ["Estimated size".into(), size.to_string()],
            ];
            if grows {
                let text = "needs no flat tree: it works on the public tree, within --memory";
                rows.push(["Solving".into(), text.into()]);
            }
            match &uniform {
                Some((values, nash_conv)) => rows.extend([
                    ["Uniform values".into(), output::values(values)],
                    [
                        "Uniform NashConv".into(),
                        format!("{} payoff units", &signed(*nash_conv, 9)[1..]),
                    ],
                ]),
                None => rows.push(["Uniform play".into(), "too large to evaluate".into()]),
            }
            Ok(output::table(&rows))
        })
    }
}
