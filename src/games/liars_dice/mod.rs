//! Liar's Dice: bid on how many of everyone's hidden dice show a face, or call the last bid.

mod bids;
mod bots;
mod dice;
mod matches;
mod options;
mod packed;
mod patterns;
mod payoffs;
mod public;
mod reading;
mod round;
mod table;

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use bids::Bid;
pub use bots::Bot;
pub use dice::Dice;
pub use matches::{
    Match, MatchBuilder, MatchKind, MatchState, MatchView, RoundOutcome, Rules, Standing,
};
pub use options::{Builder, Raise, Wild};
pub use patterns::PatternValue;
pub use round::{Action, State, Table, View};

use crate::{Error, Result};
use bids::Ladder;
use dice::HandSet;
use options::Options;
use payoffs::Payoffs;

/// One round of Liar's Dice. Player 0 opens. Cloning it is cheap.
///
/// ```
/// use parlour::Solver;
/// use parlour::games::liars_dice::{LiarsDice, Wild};
///
/// let game = LiarsDice::builder().dice([1, 1]).wild(Wild::Top).build()?;
/// let solution = Solver::new(&game).target(1e-5).solve()?;
/// assert!(solution.bounds()?.contains(-7.0 / 258.0));
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Builder", into = "Builder")]
pub struct LiarsDice {
    shared: Arc<Shared>,
    payoffs: Arc<Payoffs>,
}

/// The tables that do not depend on the payoffs.
struct Shared {
    builder: Builder,
    options: Options,
    ladder: Ladder,
    /// By the number of dice; empty for a number that nobody can hold.
    hand_sets: Vec<HandSet>,
    /// For each rung, the chance that the bid is true when no die is known.
    odds: Vec<f64>,
    priorities: Vec<f64>,
}

impl LiarsDice {
    /// The default options, to change and then [`build`](Builder::build).
    pub fn builder() -> Builder {
        Builder::default()
    }

    fn new(builder: Builder, options: Options) -> Self {
        let Options { ref dice, ref faces, wild, reroll, .. } = options;
        let ladder = Ladder::new(&options);
        let hand_set = |size: usize| {
            let is_held = dice
                .iter()
                .any(|&first| size == first || (reroll && size > 0 && size + 2 <= first));
            if is_held {
                HandSet::new(size, faces.clone(), wild, reroll)
            } else {
                HandSet::default()
            }
        };
        let hand_sets = (0..=dice.iter().copied().max().unwrap_or(0)).map(hand_set).collect();
        let odds: Vec<f64> = ladder
            .bids
            .iter()
            .map(|bid| chance_of(&options, bid.face(), bid.quantity(), options.total_dice()))
            .collect();
        // Each higher bid that is likely enough to be made multiplies the lines that can follow.
        let mut lines = vec![1.0; odds.len()];
        for rung in (0..odds.len()).rev() {
            let follow = |&next: &u16| 0.5 * odds[usize::from(next)] * lines[usize::from(next)];
            lines[rung] = 1.0 + ladder.raises(Some(rung as u16)).iter().map(follow).sum::<f64>();
        }
        let priorities = lines.into_iter().map(f64::recip).collect();
        let payoffs = Arc::new(Payoffs::for_stakes(&options));
        Self {
            shared: Arc::new(Shared { builder, options, ladder, hand_sets, odds, priorities }),
            payoffs,
        }
    }

    /// The same rules with no more `dice` than now, for a later round of a match.
    fn with_dice(&self, dice: &[usize], is_palifico: bool, calza: bool) -> Self {
        if dice == self.dice() && !is_palifico && calza == self.shared.options.calza {
            return self.clone();
        }
        let Shared { builder, options, .. } = &*self.shared;
        let wild = options.wild.filter(|_| !is_palifico);
        let options = Options { dice: dice.to_vec(), wild, is_palifico, calza, ..options.clone() };
        Self::new(
            builder.clone().dice(dice.iter().copied()).palifico(is_palifico).calza(calza),
            options,
        )
    }

    /// The number of dice that each player starts with.
    pub fn dice(&self) -> &[usize] {
        &self.shared.options.dice
    }

    /// The faces of a die: from 1, or from 0 on banknotes.
    pub fn faces(&self) -> RangeInclusive<u8> {
        self.shared.options.faces.clone()
    }

    /// Every hand of `size` dice with its probability, if a player can hold that many.
    pub fn rolls(&self, size: usize) -> impl Iterator<Item = (Dice, f64)> + '_ {
        let set = self.shared.hand_sets.get(size).into_iter();
        set.flat_map(|set| set.hands.iter().copied().zip(set.prior.iter().copied()))
    }

    /// How many of `dice` count as `face`, wild ones included.
    #[inline]
    pub fn matching(&self, dice: &Dice, face: u8) -> u8 {
        dice.matching(face, self.shared.options.wild)
    }

    /// The chance that `bid` is true if the `known` dice are in play and all others are random.
    pub fn odds(&self, bid: Bid, known: &Dice) -> f64 {
        let missing = bid.quantity().saturating_sub(self.matching(known, bid.face()));
        let options = &self.shared.options;
        chance_of(options, bid.face(), missing, options.total_dice().saturating_sub(known.len()))
    }
}

/// The chance that at least `quantity` of so many random `dice` count as `face`.
fn chance_of(options: &Options, face: u8, quantity: u8, dice: usize) -> f64 {
    if quantity == 0 {
        return 1.0;
    }
    chances_of_counts(options, options.sides(face), dice).iter().skip(quantity.into()).sum()
}

/// For each count, the chance that so many of these random `dice` show one of some `sides`.
fn chances_of_counts(options: &Options, sides: u8, dice: usize) -> public::Counts {
    let hit = f64::from(sides) / options.faces.len() as f64;
    (0..dice).fold(smallvec::smallvec![1.0], |counts: public::Counts, _| {
        public::convolve(&counts, &[1.0 - hit, hit])
    })
}

impl TryFrom<Builder> for LiarsDice {
    type Error = Error;

    fn try_from(builder: Builder) -> Result<Self> {
        builder.build()
    }
}

impl From<LiarsDice> for Builder {
    fn from(game: LiarsDice) -> Self {
        game.shared.builder.clone()
    }
}

/// The game and its options, on one line.
impl fmt::Display for LiarsDice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.shared.options.fmt(f)
    }
}

impl fmt::Debug for LiarsDice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("LiarsDice").field(&self.shared.options).finish()
    }
}
