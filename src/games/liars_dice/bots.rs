//! Simple opponents.

use super::{Action, Bid, LiarsDice, Match, MatchView, View, chances_of_counts};
use crate::{Strategy, names};

/// Chances that differ by less than this are a tie.
const TIE: f64 = 1e-12;

/// A simple opponent, for a single round or a [`Match`].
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bot {
    /// Picks evenly among the legal actions.
    Random,
    /// Calls a bid that is likelier false than true, judged by its own hand and any open dice.
    /// Otherwise it makes the raise that is likeliest true, the lowest on a tie. It never rerolls.
    Odds,
}

const BOTS: [(&str, Bot); 2] = [("random", Bot::Random), ("odds", Bot::Odds)];
names::named!(Bot, "bot", BOTS);

fn move_by_odds(game: &LiarsDice, view: &View, actions: &[Action]) -> Action {
    let (mut known, mut standing) = (game.hand(view), None);
    for action in game.history(view) {
        match action {
            Action::Bid(bid) => standing = Some(bid),
            Action::LayOpen(dice) => known = known.plus(&dice),
            _ => {}
        }
    }
    let options = &game.shared.options;
    let unknown = options.total_dice().saturating_sub(known.len());
    let [single, double] = [1, 2].map(|sides| chances_of_counts(options, sides, unknown));
    let odds = |bid: Bid| -> f64 {
        let counts = if options.sides(bid.face()) == 1 { &single } else { &double };
        let missing = bid.quantity().saturating_sub(game.matching(&known, bid.face()));
        counts.iter().skip(missing.into()).sum()
    };
    if standing.is_some_and(|bid| odds(bid) < 0.5 - TIE) && actions.contains(&Action::Call) {
        return Action::Call;
    }
    let raises = actions.iter().filter_map(|&action| match action {
        Action::Bid(bid) => Some((action, odds(bid))),
        _ => None,
    });
    let best = raises.reduce(|best, next| if next.1 > best.1 * (1.0 + TIE) { next } else { best });
    best.map_or(Action::Call, |(action, _)| action)
}

impl Strategy<LiarsDice> for Bot {
    fn probabilities(
        &self,
        game: &LiarsDice,
        _: usize,
        view: &View,
        actions: &[Action],
    ) -> Vec<f64> {
        match self {
            Self::Random => vec![1.0 / actions.len() as f64; actions.len()],
            Self::Odds => {
                let chosen = move_by_odds(game, view, actions);
                actions.iter().map(|&action| f64::from(action == chosen)).collect()
            }
        }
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
