//! What each player gets when a bid is called.

use num_rational::BigRational;

use super::options::Options;
use crate::Number;

/// Each player's payoff for each bidder and each *surplus*, the count less the bid's quantity. The
/// caller is the next player. Any rule of this shape keeps the showdown linear.
#[derive(Debug)]
pub(super) struct Payoffs {
    players: usize,
    dice: usize,
    exact: Vec<Number>,
    floats: Vec<f64>,
    pub constant_sum: Option<f64>,
}

impl Payoffs {
    /// Tabulates `payoff(bidder, surplus, player)` for a game with this many dice in all.
    pub fn new(
        players: usize,
        dice: usize,
        constant_sum: Option<f64>,
        payoff: impl Fn(usize, i32, usize) -> Number,
    ) -> Self {
        let mut exact = Vec::new();
        for bidder in 0..players {
            for player in 0..players {
                exact.extend(
                    (-(dice as i32)..dice as i32).map(|surplus| payoff(bidder, surplus, player)),
                );
            }
        }
        Self {
            players,
            dice,
            floats: exact.iter().map(Number::to_f64).collect(),
            exact,
            constant_sum,
        }
    }

    /// The payoffs of a single round for a stake.
    pub fn for_stakes(options: &Options) -> Self {
        let players = options.dice.len();
        let exact = |amount: f64| Number::from(amount).to_rational().unwrap_or_default();
        let times =
            |amount: f64, count: usize| exact(amount) * BigRational::from_integer(count.into());
        let loss = Number::from(-exact(options.stake));
        let cut = Number::from(exact(options.cut));
        let win = Number::from(exact(options.stake) - times(options.cut, players - 2));
        let sweep = Number::from(times(options.stake, players - 1));
        Self::new(players, options.total_dice(), Some(0.0), |bidder, surplus, player| {
            let caller = (bidder + 1) % players;
            let (winner, loser) = if surplus >= 0 { (bidder, caller) } else { (caller, bidder) };
            let payoff = match (options.everyone_loses && surplus == 0, player == winner) {
                (true, true) => &sweep,
                (true, false) => &loss,
                (false, true) => &win,
                (false, false) if player == loser => &loss,
                (false, false) => &cut,
            };
            payoff.clone()
        })
    }

    fn index(&self, bidder: usize, player: usize, surplus: i32) -> usize {
        (bidder * self.players + player) * 2 * self.dice + (self.dice as i32 + surplus) as usize
    }

    #[inline]
    pub fn exact(&self, bidder: usize, player: usize, surplus: i32) -> Number {
        self.exact[self.index(bidder, player, surplus)].clone()
    }

    /// `player`'s payoffs for this surplus and each higher one.
    pub fn upwards_of(&self, bidder: usize, player: usize, surplus: i32) -> &[f64] {
        &self.floats[self.index(bidder, player, surplus)..]
    }
}
