//! The last one or two betting rounds of heads-up no-limit hold'em.

mod cards;
mod options;
mod play;
mod public;
mod range;
mod table;

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use cards::{Card, Hole};
pub use options::Builder;
pub use play::{State, View};
pub use table::{Action, Table};

use crate::game::Ranking;
use crate::{Error, Result};

/// A hold'em endgame from a given board. Player 0 acts first in each round, and payoffs are chips.
/// Cloning it is cheap.
///
/// ```
/// use parlour::{Solver, games::Holdem};
///
/// let ranges = [Some("AA,76s"), Some("KK")];
/// let game = Holdem::builder().board("4s8hJcQh2s").stack(500).bets([]).ranges(ranges).build()?;
/// assert!(Solver::new(&game).target(0.01).solve()?.values()[0] > 0.0);
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Builder", into = "Builder")]
pub struct Holdem {
    shared: Arc<Shared>,
}

struct Shared {
    options: Builder,
    board: Vec<Card>,
    /// The cards that the river may be; none if it is on the board.
    rivers: Vec<Card>,
    /// Those that either player may hold.
    hands: Vec<Hole>,
    weights: [Vec<i64>; 2],
    priors: [Vec<f64>; 2],
    /// For each hand of player 0, its weight times that of all hands that it can meet.
    first_weights: Vec<i64>,
    /// The chance that two hands drawn by the priors share no card.
    chance_to_meet: f64,
    /// One for each of `rivers`, and last that of the board alone.
    rankings: Vec<Ranking>,
}

impl Holdem {
    /// The default options, to change and then [`build`](Builder::build).
    pub fn builder() -> Builder {
        Builder::default()
    }

    fn new(options: Builder, board: Vec<Card>) -> Result<Self> {
        let of_player = |option, range: &Option<String>| {
            range
                .as_ref()
                .map_or(Ok(vec![1; Hole::all().count()]), |text| range::weights(option, text))
        };
        let all =
            [of_player("range0", &options.ranges[0])?, of_player("range1", &options.ranges[1])?];
        let is_held = |&(index, hole): &(usize, Hole)| {
            hole.avoids(&board) && all[0][index] + all[1][index] > 0
        };
        let (indices, hands): (Vec<usize>, Vec<Hole>) =
            Hole::all().enumerate().filter(is_held).unzip();
        let weights = all.map(|own| indices.iter().map(|&index| own[index]).collect::<Vec<_>>());
        let totals = weights.each_ref().map(|own| own.iter().sum::<i64>());
        let mut by_card = [0; 52];
        for (hole, weight) in hands.iter().zip(&weights[1]) {
            hole.0.iter().for_each(|card| by_card[usize::from(card.0)] += weight);
        }
        let met = |(hand, hole): (usize, &Hole)| {
            let blocked: i64 = hole.0.iter().map(|card| by_card[usize::from(card.0)]).sum();
            weights[0][hand] * (totals[1] - blocked + weights[1][hand])
        };
        let first_weights: Vec<i64> = hands.iter().enumerate().map(met).collect();
        let deals = first_weights.iter().sum::<i64>();
        if deals == 0 {
            let option = if totals[0] == 0 { "range0" } else { "range1" };
            return Err(Error::option(
                option,
                "it leaves no pair of hands that avoid the board and each other",
            ));
        }
        let rivers: Vec<Card> =
            Card::all().filter(|card| board.len() == 4 && !board.contains(card)).collect();
        let ranking = |river: Option<Card>| {
            let ranked = |hole: &Hole| {
                let strength = cards::strength(board.iter().chain(&river).chain(&hole.0).copied());
                hole.avoids(river.as_slice()).then_some((hole.0.map(|card| card.0), strength))
            };
            Ranking::new(hands.iter().map(ranked))
        };
        let rankings =
            rivers.iter().copied().map(Some).chain([None]).map(ranking).collect::<Result<_>>()?;
        let priors = [0, 1].map(|player| {
            weights[player].iter().map(|&own| own as f64 / totals[player] as f64).collect()
        });
        let chance_to_meet = deals as f64 / totals[0] as f64 / totals[1] as f64;
        let shared = Shared {
            options,
            board,
            rivers,
            hands,
            weights,
            priors,
            first_weights,
            chance_to_meet,
            rankings,
        };
        Ok(Self { shared: Arc::new(shared) })
    }

    /// The cards that lie open at the start.
    pub fn board(&self) -> &[Card] {
        &self.shared.board
    }

    /// The chips in the pot at the start.
    pub fn pot(&self) -> u32 {
        self.shared.options.pot
    }

    /// The hands that either player may hold, by their numbers on the public tree.
    pub fn holes(&self) -> &[Hole] {
        &self.shared.hands
    }
}

impl TryFrom<Builder> for Holdem {
    type Error = Error;

    fn try_from(builder: Builder) -> Result<Self> {
        builder.build()
    }
}

impl From<Holdem> for Builder {
    fn from(game: Holdem) -> Self {
        game.shared.options.clone()
    }
}

/// The game and its options, on one line.
impl fmt::Display for Holdem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Builder { pot, stack, bets, raises, ranges, .. } = &self.shared.options;
        let board: String = self.board().iter().map(Card::to_string).collect();
        write!(f, "Hold'em on {board}, pot {pot}, stacks {stack}")?;
        for (name, sizes) in [("bets", bets), ("raises", raises)] {
            let sizes: String = sizes.iter().map(|size| format!("{size} or ")).collect();
            write!(f, ", {name} {sizes}all-in")?;
        }
        let mut given =
            ranges.iter().enumerate().filter_map(|(player, own)| Some((player, own.as_ref()?)));
        given.try_for_each(|(player, range)| write!(f, ", range{player} {range}"))
    }
}

impl fmt::Debug for Holdem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Holdem").field(&self.shared.options).finish()
    }
}
