//! Presents a match: its scores, and each round as a round of its own.

use std::time::Duration;

use serde_json::{Value, json};

use super::{narration, picture, reading};
use crate::game::StagedGame;
use crate::game::presentation::{HandPresenter, NamedBot, Presenter, ScorePresenter};
use crate::games::liars_dice::{
    Action, Match, MatchKind, MatchState, MatchView, RoundOutcome, Standing,
};
use crate::{Error, Game, Result, Turn};

impl Presenter<MatchState, Action, MatchView> for Match {
    fn title(&self) -> String {
        self.to_string()
    }

    fn read_situation(
        &self,
        score: Option<u64>,
        hand: &str,
        history: &str,
    ) -> Result<(usize, MatchView, Vec<Action>)> {
        let score = score.unwrap_or(self.first_score());
        let found =
            self.standing(score).and_then(|at| Some((self.round_at(&at)?, self.seats(&at))));
        let (round, seats) =
            found.ok_or_else(|| Error::option("score", "no round is played there"))?;
        match reading::read_situation(&round, hand, history) {
            Ok((seat, view, actions)) => Ok((seats[seat], self.join_view(score, view), actions)),
            Err(Error::InvalidOption { option, reason }) if reason.contains("player") => {
                Err(Error::option(option, format!("{reason} (counting from the opener)")))
            }
            Err(error) => Err(error),
        }
    }

    fn read_action(&self, text: &str) -> Option<String> {
        reading::read_action(self.first_round(), text)
    }

    fn typed_view_label(&self, view: &MatchView) -> Option<String> {
        let round = self.round_at(&view.standing())?.typed_view_label(view.round())?;
        Some(format!("({}) {round}", view.standing()))
    }

    fn score_presenter(&self) -> Option<&dyn ScorePresenter> {
        Some(self)
    }

    fn bots(&self, _: Duration) -> Vec<NamedBot<'_, MatchView, Action>> {
        super::bots(self)
    }

    fn scene(&self, view: &MatchView) -> Option<String> {
        Some(narration::scene(&self.round_at(&view.standing())?, view.round()))
    }

    fn options(&self, actions: &[Action]) -> Option<String> {
        narration::options(actions)
    }

    fn score(&self, state: &MatchState) -> Option<u64> {
        Some(state.standing().score())
    }

    fn picture(
        &self,
        state: &MatchState,
        taken: &[(Turn, Action)],
        viewer: Option<usize>,
    ) -> Option<Value> {
        let at = state.standing();
        let mut picture =
            picture::picture(&self.round_at(&at)?, state.round(), taken, viewer, &self.seats(&at));
        picture["mugs"] = json!((!is_for_dice(self)).then(|| at.counts()));
        picture["isPalifico"] = at.is_palifico().into();
        Some(picture)
    }

    fn tell(&self, state: &MatchState, action: &Action, person: usize) -> String {
        let Some(round) = self.round_at(&state.standing()) else { return String::new() };
        let told =
            narration::tell(&round, state.round(), action, person, &self.seats(&state.standing()));
        if !matches!(action, Action::Call | Action::Calza) {
            return told;
        }
        let after = self.next(state, action).standing();
        match after.opener() {
            Some(opener) if after.is_palifico() => format!(
                "{told}\n\n{}. Player {opener} opens a palifico round: nothing is wild, and a raise \
                 keeps the face.",
                tally(self, &after)
            ),
            Some(opener) => format!("{told}\n\n{}. Player {opener} opens.", tally(self, &after)),
            None => format!("{told}\n{}. The match is over.", tally(self, &after)),
        }
    }

    fn ending(&self, _: &MatchState) -> Option<String> {
        Some(String::new())
    }
}

impl ScorePresenter for Match {
    /// A score is a count for each player, and then the opener, unless only one is possible.
    /// `after 1 calza` gives the right calls of calza so far.
    /// The word `palifico` picks the palifico round, where the same dice also allow a plain one.
    fn read_score(&self, text: &str, possible: &[u64]) -> Result<u64> {
        let (numbers, calzas) = (numbers_of_score(self, text), split_calzas(text).1);
        let is_named = |standing: &Standing| {
            let counts = standing.counts().iter().map(|&count| usize::from(count));
            let all: Vec<usize> = counts.chain(standing.opener()).collect();
            all.len() > self.players()
                && standing.calzas() == calzas
                && (numbers == all || numbers == all[..self.players()])
        };
        let mut named: Vec<_> =
            possible.iter().filter_map(|&s| self.standing(s)).filter(is_named).collect();
        let asks_palifico = text.to_lowercase().contains("palifico");
        let has_plain: Vec<_> =
            named.iter().filter(|at| !at.is_palifico()).map(Standing::opener).collect();
        named.retain(|at| match at.is_palifico() {
            true => asks_palifico || !has_plain.contains(&at.opener()),
            false => !asks_palifico,
        });
        let reason = match named[..] {
            [only] => return Ok(only.score()),
            [] => {
                format!("no round is played at {text:?}; the first is at {}", self.first_standing())
            }
            _ => format!("more than one player can open at {}; name the opener too", text.trim()),
        };
        Err(Error::option("score", reason))
    }

    fn scores_like(&self, text: &str) -> Vec<u64> {
        let numbers = numbers_of_score(self, text).into_iter().take(self.players());
        let counts: Vec<u8> = numbers.map(|count| count.try_into().unwrap_or(u8::MAX)).collect();
        let calzas = split_calzas(text).1.try_into().unwrap_or(u8::MAX);
        self.standings_with(&counts, calzas).map(|standing| standing.score()).collect()
    }

    fn counted(&self) -> &str {
        if is_for_dice(self) { "dice" } else { "mugs" }
    }

    fn counts(&self, score: u64) -> Vec<usize> {
        let counts = |at: Standing| at.counts().iter().map(|&count| count.into()).collect();
        self.standing(score).map(counts).unwrap_or_default()
    }

    fn round_presenter(&self, score: u64) -> Option<Box<dyn HandPresenter + '_>> {
        Some(Box::new(self.round_at(&self.standing(score)?)?))
    }

    /// A drinker may want to lose, and under the rules of Bluff a raise can cost more dice.
    fn minds_losing(&self, score: u64, player: usize, value: &dyn Fn(u64) -> f64) -> bool {
        let outcomes = self.standing(score).map(|at| self.outcomes(&at)).unwrap_or_default();
        let mut losses = outcomes.iter().filter(|one| one.losers.contains(&player));
        let is_worst = |loss: &RoundOutcome| {
            let mut wins = outcomes.iter().filter(|one| one.winner == player);
            wins.all(|win| value(win.next.score()) >= value(loss.next.score()))
        };
        self.kind() != MatchKind::Bluff && losses.all(is_worst)
    }
}

/// The counts in `text`, and then the opener. An opener alone goes with the first round's counts.
fn numbers_of_score(game: &Match, text: &str) -> Vec<usize> {
    let text = split_calzas(text).0;
    let words = text.split(|c: char| !c.is_ascii_digit()).filter(|word| !word.is_empty());
    let numbers: Vec<usize> = words.map(|word| word.parse().unwrap_or(usize::MAX)).collect();
    match numbers[..] {
        [opener] if text.contains("opens") => {
            [game.counts(game.first_score()), vec![opener]].concat()
        }
        _ => numbers,
    }
}

/// The text without `after N calza`, and that number.
fn split_calzas(text: &str) -> (String, usize) {
    let text = text.to_lowercase();
    let found = text.split_once("after").and_then(|(before, rest)| {
        let (count, rest) = rest.split_once("calza")?;
        Some((format!("{before} {rest}"), count.trim().parse().unwrap_or(usize::MAX)))
    });
    found.unwrap_or((text, 0))
}

fn is_for_dice(game: &Match) -> bool {
    matches!(game.kind(), MatchKind::Dice | MatchKind::Bluff)
}

fn tally(game: &Match, standing: &Standing) -> String {
    let counts: Vec<String> = standing.counts().iter().map(u8::to_string).collect();
    format!("{} {}", if is_for_dice(game) { "Dice left" } else { "Mugs drunk" }, counts.join(":"))
}
