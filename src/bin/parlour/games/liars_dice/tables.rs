//! What `solve` shows of Liar's Dice: the opening bids, the values of patterns, and those by score.

use parlour::games::liars_dice::{Dice, LiarsDice, Match, MatchKind, PatternValue};
use parlour::{Algorithm, Error, Evaluator, Game, Profile, ScoreValue};
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::games::shown::{Found, Shown};
use crate::output;

/// The hands shown: so many of the likeliest, spread from low faces to high.
const TYPICAL_HANDS: usize = 6;

impl Shown for LiarsDice {
    fn details_key(&self) -> Option<&'static str> {
        Some("patterns")
    }

    fn highlights(&self, found: &Found) -> Result<String, Failure> {
        let mut parts = vec![first_moves(self, &found.profile.of_game(found.game)?)?];
        if self.players() > 2 {
            parts.push(players(self, found));
        }
        parts.extend(patterns(self, found)?.map(|both| pattern_table(&both)));
        Ok(parts.join("\n"))
    }

    fn details(&self, found: &Found) -> Result<Option<Value>, Failure> {
        Ok(patterns(self, found)?.map(|both| json!(both)))
    }
}

impl Shown for Match {
    fn details_key(&self) -> Option<&'static str> {
        Some("scores")
    }

    fn highlights(&self, found: &Found) -> Result<String, Failure> {
        let Some(scores) = scores(found)? else { return Ok(String::new()) };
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
            let counts = standing.counts().iter().map(u8::to_string).collect::<Vec<_>>().join(":");
            rows.push([
                match standing.calzas() {
                    0 => counts,
                    calzas => format!("{counts} after {calzas} calza"),
                },
                format!("{opener}{}", if standing.is_palifico() { ", palifico" } else { "" }),
                format!("{:6.2}%", 100.0 * reach),
                format!("{:.1e}", evaluation.nash_conv()),
                output::values(evaluation.values()),
            ]);
        }
        let opening = found.profile.of_game::<Self>(found.game)?.round_at(self, first.score())?;
        Ok(format!("{}\n{}", first_moves(self.first_round(), &opening)?, output::table(&rows)))
    }

    fn details(&self, found: &Found) -> Result<Option<Value>, Failure> {
        let row = |row: &ScoreValue| {
            let standing = self.standing(row.score)?;
            Some(json!({
                "counts": standing.counts(),
                "opener": standing.opener(),
                "palifico": standing.is_palifico(),
                "calzas": standing.calzas(),
                "reach": row.reach,
                "values": row.evaluation.values(),
                "nash_conv": row.evaluation.nash_conv(),
                "bounds": row.evaluation.bounds(),
            }))
        };
        let rows = scores(found)?.map(|all| all.iter().filter_map(row).collect::<Vec<_>>());
        Ok(Some(json!(rows)))
    }
}

/// The values by score, unless the match was solved as one tree.
fn scores(found: &Found) -> Result<Option<Vec<ScoreValue>>, Failure> {
    match Evaluator::new(found.game).budget(found.budget.clone()).scores(&found.profile) {
        Err(Error::Unsupported { .. }) => Ok(None),
        scores => Ok(Some(scores?)),
    }
}

fn players(game: &LiarsDice, found: &Found) -> String {
    let mut rows = vec![["Player", "Dice", "Value"].map(String::from)];
    for (player, (dice, &value)) in game.dice().iter().zip(&found.summary.values).enumerate() {
        rows.push([player.to_string(), dice.to_string(), output::values(&[value])]);
    }
    output::table(&rows)
        + "With three or more players, equilibria can differ in value; try --seeds 5.\n"
}

/// On banknotes, each player's value of each pattern of digits. A sampled strategy plays every line,
/// which makes exact figures too slow.
fn patterns(game: &LiarsDice, found: &Found) -> Result<Option<[Vec<PatternValue>; 2]>, Failure> {
    if *game.faces().start() != 0 || found.summary.algorithm == Algorithm::Mccfr {
        return Ok(None);
    }
    let profile = found.profile.of_game(found.game)?;
    let of_player = |player| game.pattern_values_within(&profile, player, &found.budget);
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
