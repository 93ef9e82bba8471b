//! Liar's Dice on the command line: its flags, what the opener bids, and the values by score.

use parlour::games::liars_dice::{
    Builder, Dice, LiarsDice, Match, MatchBuilder, MatchKind, PatternValue, Raise, Wild,
};
use parlour::{Algorithm, Error, Evaluator, Game, Profile, ScoreValue, Solution};
use serde_json::{Value, json};

use crate::games::{Presented, whole_number};
use crate::output::{self, Failure};

/// The hands shown: so many of the likeliest, spread from low faces to high.
const TYPICAL_HANDS: usize = 6;

#[derive(clap::Args)]
pub struct Args {
    /// The dice of each of 2 to 6 players [default: 5,5]
    #[arg(long, value_name = "N,N", value_delimiter = ',', allow_hyphen_values = true, value_parser = whole_number, action = clap::ArgAction::Set)]
    dice: Option<Vec<usize>>,
    /// The faces of a die, from 2 to 10 [default: 6]
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = whole_number)]
    faces: Option<usize>,
    /// Which bids outrank which: quantity, max, face, perudo or bluff
    #[arg(long, value_name = "RULE", default_value = "quantity")]
    raise: Raise,
    /// The face that counts as any: none, ones or top [default: ones for perudo, top for bluff, else none]
    #[arg(long, value_name = "FACE")]
    wild: Option<Wild>,
    /// What the loser pays [default: 1]
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    stake: Option<f64>,
    /// What each neutral player gets of the stake [default: 0]
    #[arg(long, value_name = "C", allow_hyphen_values = true)]
    cut: Option<f64>,
    /// All the others pay a bidder whose called bid is exactly right
    #[arg(long)]
    everyone_loses: bool,
    /// Before bidding, a player may lay open two or more dice and roll the rest again
    #[arg(long)]
    reroll: bool,
    /// Two players hold serial numbers of so many digits instead of dice [default: 7]
    #[arg(long, value_name = "DIGITS", num_args = 0..=1, default_missing_value = "7", allow_negative_numbers = true, value_parser = whole_number)]
    banknotes: Option<usize>,
    /// Play a match of many rounds: dice, bluff, tavern or last-standing
    #[arg(long = "match", value_name = "KIND")]
    kind: Option<MatchKind>,
    /// The mugs of a tavern match [default: 11]
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = whole_number)]
    mugs: Option<usize>,
    /// What drinking a mug is worth in a tavern match, where one costs 1 [default: 1]
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    thirst: Option<f64>,
    /// The drinks at which each player of a last-standing match passes out [default: 3 each]
    #[arg(long, value_name = "N,N", value_delimiter = ',', allow_hyphen_values = true, value_parser = whole_number, action = clap::ArgAction::Set)]
    limits: Option<Vec<usize>>,
}

impl Args {
    /// The match, if the flags ask for one.
    pub fn match_builder(&self) -> Result<Option<MatchBuilder>, Failure> {
        let Some(kind) = self.kind else {
            let strays = [
                (self.mugs.is_some(), "--mugs needs --match tavern"),
                (self.thirst.is_some(), "--thirst needs --match tavern"),
                (self.limits.is_some(), "--limits needs --match last-standing"),
            ];
            let stray = strays.into_iter().find(|&(is_given, _)| is_given);
            return stray.map_or(Ok(None), |(_, cause)| Err(Failure::Input(cause.into())));
        };
        let builder = Match::builder(kind).round(self.builder());
        let builder = self.mugs.into_iter().fold(builder, MatchBuilder::mugs);
        let builder = self.thirst.into_iter().fold(builder, MatchBuilder::thirst);
        Ok(Some(self.limits.clone().into_iter().fold(builder, MatchBuilder::limits)))
    }

    /// The single round, or the first one of the match.
    pub fn builder(&self) -> Builder {
        let mut builder = LiarsDice::builder()
            .raise(self.raise)
            .everyone_loses(self.everyone_loses)
            .reroll(self.reroll);
        if let Some(dice) = self.dice.clone() {
            builder = builder.dice(dice);
        }
        if let Some(faces) = self.faces {
            builder = builder.faces(faces);
        }
        if let Some(wild) = self.wild {
            builder = builder.wild(wild);
        }
        if let Some(stake) = self.stake {
            builder = builder.stake(stake);
        }
        if let Some(cut) = self.cut {
            builder = builder.cut(cut);
        }
        if let Some(digits) = self.banknotes {
            builder = builder.banknotes(digits);
        }
        builder
    }
}

impl Presented for LiarsDice {
    fn title(&self) -> String {
        self.to_string()
    }

    fn highlights(&self, solution: &Solution<Self>) -> Result<String, Failure> {
        let mut parts = vec![first_moves(self, solution.profile())?];
        if self.players() > 2 {
            parts.push(players(self, solution));
        }
        parts.extend(patterns(self, solution)?.map(|both| pattern_table(&both)));
        Ok(parts.join("\n"))
    }

    fn details(&self, solution: &Solution<Self>) -> Result<Option<Value>, Failure> {
        Ok(patterns(self, solution)?.map(|both| json!({ "patterns": both })))
    }
}

impl Presented for Match {
    fn title(&self) -> String {
        self.to_string()
    }

    fn highlights(&self, solution: &Solution<Self>) -> Result<String, Failure> {
        let Some(scores) = scores(self, solution)? else { return Ok(String::new()) };
        let counted = match self.kind() {
            MatchKind::Dice | MatchKind::Bluff => "Dice",
            _ => "Drunk",
        };
        let heading = [counted, "Opener", "Reached", "NashConv", "Values from there on"];
        let mut rows = vec![heading.map(String::from)];
        let standings = scores.iter().filter_map(|row| Some((self.standing(row.score)?, row)));
        let mut standings: Vec<_> = standings.collect();
        let first = self.first_standing();
        standings.sort_by_cached_key(|(standing, _)| {
            let counts = standing.counts().iter().zip(first.counts());
            let lost: Vec<usize> = counts.map(|(now, first)| now.abs_diff(*first).into()).collect();
            (lost.iter().sum::<usize>(), lost, standing.opener())
        });
        for (standing, ScoreValue { reach, evaluation, .. }) in standings {
            let Some(opener) = standing.opener() else { continue };
            rows.push([
                standing.counts().iter().map(u8::to_string).collect::<Vec<_>>().join(":"),
                opener.to_string(),
                format!("{:6.2}%", 100.0 * reach),
                format!("{:.1e}", evaluation.nash_conv()),
                output::values(evaluation.values()),
            ]);
        }
        let opening = solution.profile().round_at(self, first.score())?;
        Ok(format!("{}\n{}", first_moves(self.first_round(), &opening)?, output::table(&rows)))
    }

    fn details(&self, solution: &Solution<Self>) -> Result<Option<Value>, Failure> {
        let row = |row: &ScoreValue| {
            let standing = self.standing(row.score)?;
            Some(json!({
                "counts": standing.counts(),
                "opener": standing.opener(),
                "reach": row.reach,
                "values": row.evaluation.values(),
                "nash_conv": row.evaluation.nash_conv(),
                "bounds": row.evaluation.bounds(),
            }))
        };
        let rows =
            scores(self, solution)?.map(|all| all.iter().filter_map(row).collect::<Vec<_>>());
        Ok(Some(json!({ "scores": rows })))
    }
}

/// The values by score, unless the match was solved as one tree.
fn scores(game: &Match, solution: &Solution<Match>) -> Result<Option<Vec<ScoreValue>>, Failure> {
    match Evaluator::new(game).scores(solution.profile()) {
        Err(Error::Unsupported { .. }) => Ok(None),
        scores => Ok(Some(scores?)),
    }
}

fn players(game: &LiarsDice, solution: &Solution<LiarsDice>) -> String {
    let mut rows = vec![["Player", "Dice", "Value"].map(String::from)];
    for (player, (dice, &value)) in game.dice().iter().zip(solution.values()).enumerate() {
        rows.push([player.to_string(), dice.to_string(), output::values(&[value])]);
    }
    output::table(&rows)
        + "With three or more players, equilibria can differ in value; try --seeds 5.\n"
}

/// On banknotes, each player's value of each pattern of digits. A sampled strategy plays every line,
/// which makes exact figures too slow.
fn patterns(
    game: &LiarsDice,
    solution: &Solution<LiarsDice>,
) -> Result<Option<[Vec<PatternValue>; 2]>, Failure> {
    if *game.faces().start() != 0 || solution.summary().algorithm == Algorithm::Mccfr {
        return Ok(None);
    }
    let of_player = |player| game.pattern_values(solution.profile(), player);
    Ok(Some([of_player(0)?, of_player(1)?]))
}

fn pattern_table([opener, other]: &[Vec<PatternValue>; 2]) -> String {
    let heading = ["Digits", "Chance", "As opener", "At best", "As second", "At best"];
    let mut rows = vec![heading.map(String::from).to_vec()];
    for first in opener {
        let mut row = vec![first.pattern.clone(), format!("{:8.4}%", 100.0 * first.probability)];
        for own in [first].into_iter().chain(other.iter().find(|own| own.pattern == first.pattern))
        {
            row.extend([own.value, own.best_response_value].map(|value| format!("{value:+.4}")));
        }
        rows.push(row);
    }
    output::table(&rows) + "\"At best\" is what a best response to the other's strategy gets.\n"
}

fn first_moves(game: &LiarsDice, profile: &Profile<LiarsDice>) -> Result<String, Failure> {
    let mut rows = vec![["Hand".into(), "The opener's first move".into()]];
    for hand in typical_hands(game) {
        let (player, view, actions) = game.situation(&hand, &[])?;
        let mix = profile.probabilities(game, player, &view, &actions)?;
        rows.push([hand.to_string(), output::mix(actions.iter().zip(mix))]);
    }
    Ok(output::table(&rows))
}

fn typical_hands(game: &LiarsDice) -> Vec<Dice> {
    let mut hands: Vec<(usize, (Dice, f64))> = game.rolls(game.dice()[0]).enumerate().collect();
    hands.sort_by(|a, b| b.1.1.total_cmp(&a.1.1));
    hands.truncate((hands.len() / 2).max(TYPICAL_HANDS));
    hands.sort_by_key(|&(order, _)| order);
    let shown = TYPICAL_HANDS.min(hands.len());
    (0..shown).map(|place| hands[place * (hands.len() - 1) / (shown - 1)].1.0).collect()
}
