//! Advice in a match of Liar's Dice: each round is a game whose payoffs are the values of the
//! scores that it leads to.

use rustc_hash::FxHashMap;

use super::weigh::Setting;
use crate::game::{Stage, StagedGame};
use crate::games::liars_dice::{LiarsDice, Match, MatchKind, RoundOutcome, Standing};
use crate::{Error, Evaluator, Game, Profile, Result, ScoreValue};

/// Each player's value at every score.
#[derive(Debug)]
pub(super) struct Scores(FxHashMap<u64, Vec<f64>>);

/// One round, played for the match.
pub(super) struct Round {
    pub game: LiarsDice,
    pub profile: Profile<LiarsDice>,
    pub setting: Setting,
}

/// The figures of every score, unless the match was solved as one tree.
pub(super) fn by_score(game: &Match, profile: &Profile<Match>) -> Result<Option<Vec<ScoreValue>>> {
    match profile.round_at(game, game.first_score()) {
        Err(Error::Unsupported { .. }) => Ok(None),
        _ => Evaluator::new(game).scores(profile).map(Some),
    }
}

impl Scores {
    pub fn new(rows: Vec<ScoreValue>) -> Self {
        Self(rows.iter().map(|row| (row.score, row.evaluation.values().to_vec())).collect())
    }

    pub fn round(&self, game: &Match, profile: &Profile<Match>, at: &Standing) -> Result<Round> {
        let is_known = self.0.contains_key(&at.score());
        let (true, Stage::Round { kind, seats, .. }) = (is_known, game.stage(at.score())) else {
            return Err(Error::option("score", format!("no round is played at {at}")));
        };
        let outcomes = game.outcomes(at);
        let value = |outcome: &RoundOutcome, player: usize| self.0[&outcome.next.score()][player];
        let prospects = |&player: &usize| outcomes.iter().map(|one| value(one, player)).collect();
        let payoffs: Vec<Vec<f64>> = seats.iter().map(prospects).collect();
        // A drinker may want to lose, and under the rules of Bluff a raise can cost more dice.
        let dreads_losing = |&player: &usize| {
            let mut losses = outcomes.iter().filter(|one| one.losers.contains(&player));
            let is_worst = |loss: &RoundOutcome| {
                let mut wins = outcomes.iter().filter(|one| one.winner == player);
                wins.all(|win| value(win, player) >= value(loss, player))
            };
            game.kind() != MatchKind::Bluff && losses.all(is_worst)
        };
        Ok(Round {
            game: game.round(kind, &payoffs, None),
            profile: profile.round_at(game, at.score())?,
            setting: Setting { dreads_losing: seats.iter().map(dreads_losing).collect(), seats },
        })
    }

    /// The standing that `text` names: a count for each player, then the opener unless only one
    /// is possible. No text names the first.
    pub fn read(&self, game: &Match, text: &str) -> Result<Standing> {
        if text.trim().is_empty() {
            return Ok(game.first_standing());
        }
        let words = text.split(|c: char| !c.is_ascii_digit()).filter(|word| !word.is_empty());
        let numbers: Vec<usize> = words.map(|word| word.parse().unwrap_or(usize::MAX)).collect();
        let is_named = |standing: &Standing| {
            let counts = standing.counts().iter().map(|&count| usize::from(count));
            let all: Vec<usize> = counts.chain(standing.opener()).collect();
            all.len() > game.players() && (numbers == all || numbers == all[..game.players()])
        };
        let named: Vec<_> =
            self.0.keys().filter_map(|&s| game.standing(s)).filter(is_named).collect();
        let reason = match named[..] {
            [only] => return Ok(only),
            [] => {
                format!("no round is played at {text:?}; the first is at {}", game.first_standing())
            }
            _ => format!("more than one player can open at {}; name the opener", text.trim()),
        };
        Err(Error::option("score", reason))
    }
}
