//! Simple opponents.

mod seen;

use smallvec::{SmallVec, smallvec};

use super::{Action, Bid, LiarsDice, Match, MatchView, View};
use crate::{Strategy, names};
use seen::Seen;

/// Chances that differ by less than this are a tie.
const TIE: f64 = 1e-12;

/// A simple opponent, for a single round or a [`Match`]. Only `Random` ever rerolls.
///
/// ```
/// use parlour::games::liars_dice::{Bot, LiarsDice};
/// use parlour::{Profile, evaluate};
///
/// let game = LiarsDice::builder().dice([1, 1]).build()?;
/// let profile = Profile::uniform(&game).with_player(1, Bot::Odds)?;
/// assert!(evaluate(&game, &profile)?.values()[1] > 0.5);
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum Bot {
    /// Picks evenly among the legal actions.
    Random,
    /// Calls a bid that is likelier false than true, judged by its own hand and any open dice.
    /// Otherwise it makes the raise that is likeliest true, the lowest on a tie.
    Odds,
    /// As [`Odds`](Self::Odds), but takes each player who has bid a face to hold one for sure.
    Believer,
    /// Calls only below a chance of 0.4. Three raises in ten are any of the lowest six.
    Bluffer,
    /// Calls or makes the likeliest raise, whichever is likelier to be right.
    Cautious,
    /// Calls only below a chance of 0.35, and jumps to the highest raise with a chance of 0.55.
    Bold,
    /// Goes by expected counts. It calls a bid that is 0.75 too high, and bids its own best face.
    Counter,
    /// Raises on the face that stands while that has a chance of 0.3, and calls by lot: never above
    /// a chance of 0.6, and always below 0.2.
    Follower,
    /// Reads from the size of each bid how many of the face its bidder holds, and picks evenly
    /// among the raises that are then nearly the likeliest.
    Reader,
}

names::named!(Bot, "bot");

impl Bot {
    /// All the bots.
    pub fn all() -> impl Iterator<Item = Self> {
        <Self as strum::VariantArray>::VARIANTS.iter().copied()
    }

    /// How often it calls, and the raises among which it otherwise picks, with their shares.
    fn plan(self, seen: &Seen, raises: &[Bid]) -> (f64, Shares) {
        let odds = seen.odds(|face| match self {
            Self::Believer => seen.bidders(face),
            Self::Reader => seen.implied(face),
            _ => 0,
        });
        let standing = seen.standing.map_or(1.0, |bid| odds.of(bid));
        let below = |limit: f64| f64::from(standing < limit - TIE);
        let likeliest = |below: f64| {
            let (mut best, mut most) = (None, -1.0);
            for &bid in raises {
                let chance = odds.of(bid);
                if chance > most * (1.0 + TIE) && chance < below {
                    (best, most) = (Some(bid), chance);
                }
            }
            best
        };
        let all = || raises.iter().copied();
        let safest = likeliest(f64::MAX).unwrap_or(raises[0]);
        let only = |bid: Option<Bid>| smallvec![(bid.unwrap_or(safest), 1.0)];
        match self {
            Self::Random | Self::Odds | Self::Believer => (below(0.5), only(None)),
            Self::Cautious => (below(1.0 - odds.of(safest)), only(None)),
            Self::Bold => (below(0.35), only(all().rfind(|&bid| odds.of(bid) >= 0.55))),
            Self::Bluffer => {
                let lowest = &raises[..raises.len().min(6)];
                let bluffs = lowest.iter().map(|&bid| (bid, 0.3 / lowest.len() as f64));
                (below(0.4), bluffs.chain([(safest, 0.7)]).collect())
            }
            Self::Counter => {
                let spare = |bid: &Bid| seen.expected(bid.face()) - f64::from(bid.quantity());
                let best = seen
                    .game
                    .faces()
                    .max_by(|&a, &b| seen.expected(a).total_cmp(&seen.expected(b)));
                let on_best = all().find(|bid| Some(bid.face()) == best && spare(bid) < 2.0);
                let calls = seen.standing.is_some_and(|bid| spare(&bid) < -0.75);
                (f64::from(calls), only(on_best.filter(|bid| spare(bid) > -1.0)))
            }
            Self::Follower => {
                let face = seen.standing.map(Bid::face);
                let same = all().find(|bid| Some(bid.face()) == face);
                let calls = ((0.6 - standing) / 0.4).clamp(0.0, 1.0);
                let opening = || likeliest(0.9);
                (
                    calls,
                    only(if face.is_some() {
                        same.filter(|&it| odds.of(it) > 0.3)
                    } else {
                        opening()
                    }),
                )
            }
            Self::Reader => {
                let near = all().filter(|&bid| odds.of(bid) >= 0.85 * odds.of(safest)).take(8);
                let near: Shares = near.map(|bid| (bid, 0.0)).collect();
                let shares = near.iter().map(|&(bid, _)| (bid, 1.0 / near.len() as f64));
                (below(0.45), shares.collect())
            }
        }
    }
}

type Shares = SmallVec<[(Bid, f64); 8]>;

impl Strategy<LiarsDice> for Bot {
    fn probabilities(
        &self,
        game: &LiarsDice,
        _: usize,
        view: &View,
        actions: &[Action],
    ) -> Vec<f64> {
        if *self == Self::Random {
            return vec![1.0 / actions.len() as f64; actions.len()];
        }
        let bid = |action: &Action| if let Action::Bid(bid) = action { Some(*bid) } else { None };
        let raises: SmallVec<[Bid; 128]> = actions.iter().filter_map(bid).collect();
        let (calls, shares) = match raises.is_empty() {
            true => (1.0, Shares::new()),
            false => self.plan(&Seen::new(game, view), &raises),
        };
        let (mut mix, call) =
            (vec![0.0; actions.len()], actions.iter().position(|it| *it == Action::Call));
        let calls = call.map_or(0.0, |_| calls);
        let places =
            shares.iter().map(|&(bid, _)| actions.iter().position(|it| *it == Action::Bid(bid)));
        for (place, (_, share)) in places.flatten().zip(&shares) {
            mix[place] += (1.0 - calls) * share;
        }
        call.into_iter().for_each(|call| mix[call] = calls);
        mix
    }

    fn is_uniform(&self) -> bool {
        *self == Self::Random
    }
}

impl Strategy<Match> for Bot {
    fn probabilities(
        &self,
        game: &Match,
        player: usize,
        view: &MatchView,
        actions: &[Action],
    ) -> Vec<f64> {
        let round = game.round_at(&view.standing());
        round.map_or_else(Vec::new, |round| {
            self.probabilities(&round, player, view.round(), actions)
        })
    }

    fn is_uniform(&self) -> bool {
        *self == Self::Random
    }

    fn ignores_earlier_rounds(&self) -> bool {
        true
    }
}
