//! Advice from a profile, for people and for the computer's own moves.

use std::fmt;

use super::rounds::{Rounds, remembers_earlier_hands};
use super::situation::{Question, Situation};
use super::{Advice, AdvisedAction, Source};
use crate::{Budget, Error, Evaluator, Game, Profile, Result};

/// Says what to do at an information set. It is given views, so it never sees another's hand.
///
/// In a game with a [`HandPresenter`](crate::game::presentation::HandPresenter), such as Liar's
/// Dice, seven fields and Leduc poker, it also finds the value of each action, and solves the
/// subgame where the strategy has no answer. With two players and a constant sum, a best response
/// then gains no more than against the strategy, but for 0.025% of the payoffs' range a round. In
/// other games it gives the strategy's mix; there [`Evaluator::study`] has the values.
pub struct Advisor<'a, G: Game> {
    rounds: Rounds<'a, G>,
    budget: Budget,
    /// Why a match could not be evaluated, if it could not.
    unevaluated: Option<String>,
}

/// Whether a view's hands from before a redeal are the real ones. A person types only the last.
#[derive(Clone, Copy, PartialEq)]
enum EarlierHands {
    Known,
    Unknown,
}

impl<'a, G: Game> Advisor<'a, G> {
    /// An error if `profile` was made for another game. A match is evaluated here, once.
    pub fn new(game: &'a G, profile: &'a Profile<G>) -> Result<Self> {
        Self::within(game, profile, &Budget::new())
    }

    /// The same, with every evaluation held to `budget`. Where that is too little for a match, its
    /// advice is the strategy's mix without values.
    pub fn within(game: &'a G, profile: &'a Profile<G>, budget: &Budget) -> Result<Self> {
        let (rounds, unevaluated) = match Rounds::new(game, profile, budget) {
            Err(error @ (Error::Stopped { .. } | Error::TooLarge { .. })) => {
                (Rounds::without_scores(game, profile), Some(error.to_string()))
            }
            rounds => (rounds?, None),
        };
        Ok(Self { rounds, budget: budget.clone(), unevaluated })
    }

    /// The NashConv of the profile, by exact best responses. `None` if those do not fit the budget.
    pub fn nash_conv(&self) -> Result<Option<f64>> {
        if let Some(scores) = self.rounds.scores() {
            return Ok(Some(scores.rows[0].evaluation.nash_conv()));
        }
        let evaluator = Evaluator::new(self.rounds.game).budget(self.budget.clone());
        match evaluator.evaluate(self.rounds.profile) {
            Err(Error::TooLarge { .. } | Error::Stopped { .. }) => Ok(None),
            found => Ok(Some(found?.nash_conv())),
        }
    }

    /// Advises whoever acts after `history`, holding `hand`, both as people type them. In a match
    /// this is about the first round.
    ///
    /// | Game | `hand` | `history` |
    /// |---|---|---|
    /// | Liar's Dice | the hidden dice in any order: `3,5` | `1x3, open 5 5, 2 x 5` |
    /// | Seven fields | the cards picked: `7` | `bid 1, show 5` |
    /// | Leduc poker | the card: `K` or `Kh` | `raise, call, Q, check` |
    pub fn ask(&self, hand: &str, history: &str) -> Result<Advice> {
        if self.has_scores() && self.unevaluated.is_none() {
            self.ask_at("", hand, history)
        } else {
            self.read(None, hand, history)
        }
    }

    /// The same at a `score` of a match, such as `2:1, player 0 opens`, or `2:1` if only one player
    /// can open there. The values are those of the whole match.
    pub fn ask_at(&self, score: &str, hand: &str, history: &str) -> Result<Advice> {
        if !self.has_scores() {
            return Err(Error::option("score", "only a match has one"));
        }
        if let Some(reason) = &self.unevaluated {
            return Err(Error::unsupported(format!("the scores were not evaluated: {reason}")));
        }
        let scores = self.rounds.scores().ok_or_else(|| {
            Error::unsupported(
                "this match was solved as one tree, so its strategy depends on the earlier rounds; \
                 solve it with the algorithm auto",
            )
        })?;
        self.read(Some(scores.read(score)?), hand, history)
    }

    /// Advises `player`, who sees `view` and has these legal `actions`.
    pub fn advise(&self, player: usize, view: &G::View, actions: &[G::Action]) -> Result<Advice> {
        self.advice(player, view, actions, EarlierHands::Known)
    }

    /// The advised probability of each of `actions`, without the work of finding their values.
    pub fn play(&self, player: usize, view: &G::View, actions: &[G::Action]) -> Result<Vec<f64>> {
        let mix = self.rounds.profile.probabilities(self.rounds.game, player, view, actions)?;
        let Some((score, question)) = self.question(player, view, actions, &mix) else {
            return Ok(mix);
        };
        let played =
            self.rounds.with_lines(score, |lines| Situation::new(lines, question)?.play())?;
        Ok(played.unwrap_or(mix))
    }

    /// The index of the one of `actions` that a person means by `text`, such as `3 X 6`.
    pub fn find_action(&self, text: &str, actions: &[G::Action]) -> Option<usize> {
        let standard =
            self.rounds.game.presenter().and_then(|presenter| presenter.read_action(text));
        let (wanted, labels) = (standard.as_deref().unwrap_or(text).trim(), self.labels(actions));
        (labels.iter().position(|label| label == wanted))
            .or_else(|| labels.iter().position(|label| label.eq_ignore_ascii_case(wanted)))
    }

    fn has_scores(&self) -> bool {
        self.rounds.game.presenter().is_some_and(|presenter| presenter.score_presenter().is_some())
    }

    fn labels(&self, actions: &[G::Action]) -> Vec<String> {
        actions.iter().map(|action| self.rounds.game.action_label(action)).collect()
    }

    fn read(&self, score: Option<u64>, hand: &str, history: &str) -> Result<Advice> {
        let presenter = self.rounds.game.presenter().ok_or_else(Error::no_hands)?;
        let (player, view, actions) = presenter.read_situation(score, hand, history)?;
        self.advice(player, &view, &actions, EarlierHands::Unknown)
    }

    fn advice(
        &self,
        player: usize,
        view: &G::View,
        actions: &[G::Action],
        earlier: EarlierHands,
    ) -> Result<Advice> {
        let Rounds { game, profile, .. } = self.rounds;
        let mix = profile.probabilities(game, player, view, actions)?;
        let averages =
            earlier == EarlierHands::Unknown && remembers_earlier_hands(&profile.parts[player]);
        let mut advice = None;
        if let Some((score, mut question)) = self.question(player, view, actions, &mix) {
            advice = self.rounds.with_lines(score, |lines| {
                if averages && let Some(mean) = (lines.ask)(question.seat, &question.place)? {
                    question.mix = mean;
                }
                Situation::new(lines, question)?.advice()
            })?;
        }
        let advice = advice.unwrap_or_else(|| mix_alone(player, self.labels(actions), mix));
        Ok(Advice { view: game.view_label(view), ..advice })
    }

    /// The information set and its score, if the game can say where it lies in a public tree.
    fn question(
        &self,
        player: usize,
        view: &G::View,
        actions: &[G::Action],
        mix: &[f64],
    ) -> Option<(Option<u64>, Question)> {
        let (score, seat, place) = self.rounds.locate(player, view)?;
        let game = self.rounds.game;
        let has_bound = game.players() == 2 && game.constant_sum().is_some();
        let (actions, mix) = (self.labels(actions), mix.to_vec());
        Some((score, Question { seat, place, actions, mix, has_bound }))
    }
}

impl<G: Game> fmt::Debug for Advisor<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Advisor").field("profile", self.rounds.profile).finish_non_exhaustive()
    }
}

/// Advice that is only the strategy's mix.
fn mix_alone(player: usize, labels: Vec<String>, mix: Vec<f64>) -> Advice {
    let describe = |(action, probability)| AdvisedAction {
        action,
        probability,
        advised: probability,
        value: None,
        fallback_value: None,
    };
    Advice {
        player,
        view: String::new(),
        on_path: true,
        source: Source::Saved,
        keeps_bound: true,
        note: None,
        standing_bid: None,
        actions: labels.into_iter().zip(mix).map(describe).collect(),
    }
}
