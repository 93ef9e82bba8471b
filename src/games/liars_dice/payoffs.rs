//! What each player gets when a bid is called.

use num_rational::BigRational;

use super::options::Options;
use crate::Number;

/// The end of a round. The caller is the player after the bidder.
#[derive(Clone, Copy)]
pub(super) struct Call {
    pub bidder: usize,
    pub is_calza: bool,
}

impl Call {
    /// Those that can end a round, the plain ones first.
    pub fn all(players: usize, has_calza: bool) -> impl Iterator<Item = Self> {
        let kinds = [false, true].into_iter().take(1 + usize::from(has_calza));
        kinds.flat_map(move |is_calza| (0..players).map(move |bidder| Self { bidder, is_calza }))
    }

    /// The winner and the loser.
    pub fn result(self, players: usize, surplus: i32) -> (usize, usize) {
        let (bidder, caller) = (self.bidder, (self.bidder + 1) % players);
        let is_right = if self.is_calza { surplus == 0 } else { surplus < 0 };
        if is_right { (caller, bidder) } else { (bidder, caller) }
    }
}

/// Each player's payoff for each call and each *surplus*, the count less the bid's quantity. Any
/// rule of this shape keeps the showdown linear.
#[derive(Debug)]
pub(super) struct Payoffs {
    players: usize,
    dice: usize,
    exact: Vec<Number>,
    floats: Vec<f64>,
    pub constant_sum: Option<f64>,
}

impl Payoffs {
    /// Tabulates `payoff(call, surplus, player)`.
    pub fn new(
        options: &Options,
        constant_sum: Option<f64>,
        payoff: impl Fn(Call, i32, usize) -> Number,
    ) -> Self {
        let (players, dice, mut exact) = (options.dice.len(), options.total_dice(), Vec::new());
        for call in Call::all(players, options.calza) {
            for player in 0..players {
                exact.extend(
                    (-(dice as i32)..dice as i32).map(|surplus| payoff(call, surplus, player)),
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
        Self::new(options, Some(0.0), |call, surplus, player| {
            let (winner, loser) = call.result(players, surplus);
            let sweeps = options.everyone_loses && surplus == 0 && !call.is_calza;
            let payoff = match (sweeps, player == winner) {
                (true, true) => &sweep,
                (true, false) => &loss,
                (false, true) => &win,
                (false, false) if player == loser => &loss,
                (false, false) => &cut,
            };
            payoff.clone()
        })
    }

    fn index(&self, call: Call, player: usize, surplus: i32) -> usize {
        let call = usize::from(call.is_calza) * self.players + call.bidder;
        (call * self.players + player) * 2 * self.dice + (self.dice as i32 + surplus) as usize
    }

    #[inline]
    pub fn exact(&self, call: Call, player: usize, surplus: i32) -> Number {
        self.exact[self.index(call, player, surplus)].clone()
    }

    /// `player`'s payoffs for this surplus and each higher one.
    pub fn upwards_of(&self, call: Call, player: usize, surplus: i32) -> &[f64] {
        &self.floats[self.index(call, player, surplus)..]
    }
}
