//! Who can take a seat in the arena.

use std::cell::RefCell;
use std::fmt;
use std::path::Path;
use std::time::Duration;

use super::agent::{Agent, Program};
use crate::formats::saved::SavedSolution;
use crate::play::player::TablePlayer;
use crate::strategy::Part;
use crate::{Error, Game, Profile, Result, Solver, Strategy, Uniform};

/// A game that the table player cannot play is solved for so many iterations, within this time.
const SHORT_SOLVE: (u64, Duration) = (1000, Duration::from_secs(15));

type Policy<'a, G> =
    Box<dyn Fn(&G, usize, &<G as Game>::View, &[<G as Game>::Action]) -> Result<Vec<f64>> + 'a>;

pub(super) enum Kind<'a, G: Game> {
    Table(TablePlayer<'a, G>),
    /// A mix for each view. It `is_by_rounds` if it ignores the earlier rounds of a match.
    Policy {
        policy: Policy<'a, G>,
        is_by_rounds: bool,
    },
    Agent(RefCell<Box<dyn Agent + 'a>>),
    Lbr,
}

/// A player in an [`Arena`](super::Arena). It takes every seat in turn.
pub struct Entrant<'a, G: Game> {
    pub(super) name: String,
    pub(super) kind: Kind<'a, G>,
}

impl<'a, G: Game> Entrant<'a, G> {
    /// The table player.
    pub fn table_player(name: impl Into<String>, player: TablePlayer<'a, G>) -> Self {
        Self { name: name.into(), kind: Kind::Table(player) }
    }

    /// A strategy, such as a bot. It is also asked about hands that it does not hold, which cuts the
    /// variance, so its answer must depend on the view alone.
    pub fn strategy(name: impl Into<String>, strategy: impl Strategy<G> + 'a) -> Self {
        let is_by_rounds = strategy.is_uniform() || strategy.ignores_earlier_rounds();
        let policy: Policy<G> = Box::new(move |game, player, view, actions| {
            Ok(strategy.probabilities(game, player, view, actions))
        });
        Self { name: name.into(), kind: Kind::Policy { policy, is_by_rounds } }
    }

    /// In each seat, that seat's strategy in `profile`.
    pub fn profile(name: impl Into<String>, profile: Profile<G>) -> Self {
        let is_by_rounds = profile.parts.iter().all(|part| match part {
            Part::Custom(strategy) => strategy.ignores_earlier_rounds(),
            part => matches!(part, Part::Uniform | Part::Staged(_)),
        });
        let policy: Policy<G> = Box::new(move |game, player, view, actions| {
            profile.probabilities(game, player, view, actions)
        });
        Self { name: name.into(), kind: Kind::Policy { policy, is_by_rounds } }
    }

    /// A black box, such as a [`Program`].
    pub fn agent(name: impl Into<String>, agent: impl Agent + 'a) -> Self {
        Self { name: name.into(), kind: Kind::Agent(RefCell::new(Box::new(agent))) }
    }

    /// A local best response (Lisý and Bowling, arXiv 1612.07547), in a game with public actions. It
    /// asks the others what they do with every hand, and looks one lap of the table ahead.
    ///
    /// What it wins beyond an even share estimates a lower bound on how far they can be exploited.
    pub fn lbr() -> Self {
        Self { name: "lbr".into(), kind: Kind::Lbr }
    }

    /// The entrant that the command means by `entry`: `advice`, `lbr`, `random`, one of the game's
    /// own [bots](crate::game::presentation::Presenter::bots), `exec:COMMAND`, which starts that
    /// program, or the path of a saved solution.
    ///
    /// `advice` is the table player, which may `think` so long. Any other game is solved briefly.
    pub fn named(game: &'a G, entry: &str, think: Duration) -> Result<Self>
    where
        G: 'static,
    {
        let mut bots = game.presenter().map(|it| it.bots(think)).unwrap_or_default();
        let (entry, word) = (entry.trim(), entry.trim().to_lowercase());
        if let Some(index) = bots.iter().position(|(name, _)| *name == word) {
            let bot = bots.swap_remove(index).1;
            let policy: Policy<G> =
                Box::new(move |_, player, view, actions| bot(player, view, actions));
            return Ok(Self {
                name: entry.into(),
                kind: Kind::Policy { policy, is_by_rounds: true },
            });
        }
        Ok(match (word.as_str(), entry.strip_prefix("exec:")) {
            (_, Some(command)) => Self::agent(entry, Program::start(command)?),
            ("lbr", _) => Self::lbr(),
            ("random", _) => Self::strategy(entry, Uniform),
            ("advice", _) => match TablePlayer::new(game) {
                Ok(player) => Self::table_player(entry, player.think(think)),
                Err(_) => {
                    let solver = Solver::new(game).iterations(SHORT_SOLVE.0).time(SHORT_SOLVE.1);
                    Self::profile(entry, solver.solve()?.profile().clone())
                }
            },
            _ if Path::new(entry).exists() => {
                Self::profile(entry, SavedSolution::read(entry)?.profile(game)?)
            }
            _ => return Err(unknown(entry, bots.iter().map(|bot| &*bot.0).collect())),
        })
    }
}

fn unknown(entry: &str, bots: Vec<&str>) -> Error {
    let mut names = vec!["advice", "lbr", "random"];
    names.extend(bots.iter().filter(|bot| !["advice", "random"].contains(bot)));
    let names = names.join(", ");
    Error::option("entry", format!("{entry:?} is no file, no exec:COMMAND and none of {names}"))
}

impl<G: Game> fmt::Debug for Entrant<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entrant").field("name", &self.name).finish_non_exhaustive()
    }
}
