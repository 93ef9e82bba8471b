//! Advice from a profile, for people and for the computer's own moves.

use std::fmt;
use std::time::Duration;

use super::rounds::{Rounds, remembers_earlier_hands, table_player};
use super::situation::{Question, Situation};
use super::{Advice, AdvisedAction, Source, table};
use crate::eval::public::validate;
use crate::play::TablePlayer;
use crate::{Budget, Error, Evaluator, Game, Profile, Result};

/// Says what to do at an information set. It is given views, so it never sees another's hand.
///
/// With three or more players and public actions, or [without a profile](Self::unsolved), the advice
/// is that of the [`TablePlayer`].
///
/// In a duel with a [`HandPresenter`](crate::game::presentation::HandPresenter), such as Liar's
/// Dice, seven fields and Leduc poker, it also finds the value of each action, and solves the
/// subgame where the strategy has no answer. With a constant sum, a best response then gains no
/// more than against the strategy, but for 0.025% of the payoffs' range a round. In other games it
/// gives the strategy's mix; there [`Evaluator::study`] has the values.
pub struct Advisor<'a, G: Game> {
    game: &'a G,
    guide: Guide<'a, G>,
    budget: Budget,
}

enum Guide<'a, G: Game> {
    Saved {
        rounds: Box<Rounds<'a, G>>,
        /// Why a match could not be evaluated, if it could not.
        unevaluated: Option<String>,
    },
    Player(TablePlayer<'a, G>, Option<&'a Profile<G>>),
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
        let guide = match table_player(game) {
            Some(player) => {
                validate(game, profile).map(|()| Guide::Player(player, Some(profile)))?
            }
            None => match Rounds::new(game, profile, budget) {
                Err(error @ (Error::Stopped { .. } | Error::TooLarge { .. })) => {
                    let rounds = Rounds::without_scores(game, profile).into();
                    Guide::Saved { rounds, unevaluated: Some(error.to_string()) }
                }
                rounds => Guide::Saved { rounds: rounds?.into(), unevaluated: None },
            },
        };
        Ok(Self { game, guide, budget: budget.clone() })
    }

    /// The advice of the [`TablePlayer`], which needs no solve. An error if it cannot play the game.
    pub fn unsolved(game: &'a G) -> Result<Self> {
        if game.presenter().is_some_and(|presenter| presenter.needs_solve()) {
            return Err(Error::unsupported("advice in this game needs a solution; solve it first"));
        }
        Ok(Self {
            game,
            guide: Guide::Player(TablePlayer::new(game)?, None),
            budget: Budget::new(),
        })
    }

    /// Lets the table player [think](TablePlayer::think) so long, where the advice is its own.
    #[must_use]
    pub fn think(self, time: Duration) -> Self {
        let Guide::Player(player, profile) = self.guide else { return self };
        Self { guide: Guide::Player(player.think(time), profile), ..self }
    }

    /// Whether the advice is that of the table player.
    #[doc(hidden)]
    pub fn is_table_player(&self) -> bool {
        matches!(self.guide, Guide::Player(..))
    }

    /// The NashConv of the profile, by exact best responses. `None` if those do not fit the budget,
    /// or if there is no profile.
    pub fn nash_conv(&self) -> Result<Option<f64>> {
        if let Guide::Saved { rounds, .. } = &self.guide
            && let Some(scores) = rounds.scores()
        {
            return Ok(Some(scores.rows[0].evaluation.nash_conv()));
        }
        let Some(profile) = self.profile() else { return Ok(None) };
        match Evaluator::new(self.game).budget(self.budget.clone()).evaluate(profile) {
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
        if self.has_scores() && matches!(self.guide, Guide::Saved { unevaluated: None, .. }) {
            self.ask_at("", hand, history)
        } else {
            self.read(None, hand, history)
        }
    }

    /// The same at a `score` of a match, such as `2:1, player 0 opens`, or `2:1` if only one player
    /// can open there. The values are those of the whole match.
    pub fn ask_at(&self, score: &str, hand: &str, history: &str) -> Result<Advice> {
        self.read(self.read_score(score)?, hand, history)
    }

    pub(super) fn read_score(&self, score: &str) -> Result<Option<u64>> {
        if !self.has_scores() {
            return Err(Error::option("score", "only a match has one"));
        }
        let rounds = match &self.guide {
            Guide::Player(..) => return table::read_score(self.game, score),
            Guide::Saved { unevaluated: Some(reason), .. } => {
                return Err(Error::unsupported(format!("the scores were not evaluated: {reason}")));
            }
            Guide::Saved { rounds, .. } => rounds,
        };
        let scores = rounds.scores().ok_or_else(|| {
            Error::unsupported(
                "this match was solved as one tree, so its strategy depends on the earlier rounds; \
                 solve it with the algorithm auto",
            )
        })?;
        scores.read(score).map(Some)
    }

    /// Calls `work` with the public play at `score`, or of the whole game, if the game presents
    /// that. It also gets what people call the actions.
    #[cfg(feature = "serve")]
    pub(super) fn visit(
        &self,
        score: Option<u64>,
        work: &mut dyn FnMut(&super::lines::Lines, &super::lines::Labels),
    ) -> Result<()> {
        let (game, Some(presenter)) = (self.game, self.game.presenter()) else { return Ok(()) };
        let viewer = score.zip(game.staged_form()).map(|(score, it)| (it.viewer)(game, score));
        let names = |seat: usize, place: &crate::game::Place| {
            let found = match &viewer {
                Some(viewer) => viewer(seat, place),
                None => game.public_form().and_then(|form| (form.view_at)(game, seat, place)),
            };
            found
                .map(|(_, actions)| super::report::names::action_names(game, &actions))
                .unwrap_or_default()
        };
        let own = match &self.guide {
            Guide::Player(own, _) => own,
            Guide::Saved { rounds, .. } => {
                let visit = |lines: &super::lines::Lines| {
                    work(lines, &names);
                    Ok(())
                };
                return rounds.with_lines(score, visit).map(drop);
            }
        };
        let of_round = score.and_then(|score| presenter.score_presenter()?.round_presenter(score));
        if let Some(hands) = of_round.as_deref().or(presenter.hand_presenter()) {
            table::visit(&*own.rounds.at(score)?, hands, &names, work);
        }
        Ok(())
    }

    /// Advises `player`, who sees `view` and has these legal `actions`.
    pub fn advise(&self, player: usize, view: &G::View, actions: &[G::Action]) -> Result<Advice> {
        self.advice(player, view, actions, EarlierHands::Known)
    }

    /// The advised probability of each of `actions`, without the work of finding their values.
    pub fn play(&self, player: usize, view: &G::View, actions: &[G::Action]) -> Result<Vec<f64>> {
        let rounds = match &self.guide {
            Guide::Player(own, _) => return own.play(player, view, actions),
            Guide::Saved { rounds, .. } => rounds,
        };
        let mix = rounds.profile.probabilities(self.game, player, view, actions)?;
        let Some((score, question)) = self.question(rounds, player, view, actions, &mix) else {
            return Ok(mix);
        };
        let played = rounds.with_lines(score, |lines| Situation::new(lines, question)?.play())?;
        Ok(played.unwrap_or(mix))
    }

    /// The index of the one of `actions` that a person means by `text`, such as `3 X 6`.
    #[doc(hidden)]
    pub fn find_action(&self, text: &str, actions: &[G::Action]) -> Option<usize> {
        let standard = self.game.presenter().and_then(|presenter| presenter.read_action(text));
        let (wanted, labels) = (standard.as_deref().unwrap_or(text).trim(), self.labels(actions));
        (labels.iter().position(|label| label == wanted))
            .or_else(|| labels.iter().position(|label| label.eq_ignore_ascii_case(wanted)))
    }

    fn profile(&self) -> Option<&'a Profile<G>> {
        match &self.guide {
            Guide::Saved { rounds, .. } => Some(rounds.profile),
            Guide::Player(_, profile) => *profile,
        }
    }

    fn has_scores(&self) -> bool {
        self.game.presenter().is_some_and(|presenter| presenter.score_presenter().is_some())
    }

    fn labels(&self, actions: &[G::Action]) -> Vec<String> {
        actions.iter().map(|action| self.game.action_label(action)).collect()
    }

    pub(super) fn read(&self, score: Option<u64>, hand: &str, history: &str) -> Result<Advice> {
        let presenter = self.game.presenter().ok_or_else(Error::no_hands)?;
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
        let mut advice = match &self.guide {
            Guide::Saved { rounds, .. } => {
                self.saved_advice(rounds, player, view, actions, earlier)?
            }
            Guide::Player(own, profile) => {
                let saved = |it: &Profile<G>| it.probabilities(self.game, player, view, actions);
                let (at, saved) = (own.seated(player, view)?, profile.map(saved).transpose()?);
                let presenter = self.game.presenter();
                let of_round =
                    presenter.and_then(|it| it.score_presenter()?.round_presenter(at.round.score?));
                let hands = of_round.as_deref().or(presenter.and_then(|it| it.hand_presenter()));
                table::advice(&at, hands, self.labels(actions), saved)?
            }
        };
        let presenter = self.game.presenter();
        let names = presenter.and_then(|it| it.action_names(actions)).unwrap_or_default();
        advice.actions.iter_mut().zip(names).for_each(|(action, name)| action.action = name);
        let typed = presenter.filter(|_| earlier == EarlierHands::Unknown);
        let label = typed.and_then(|it| it.typed_view_label(view));
        Ok(Advice { view: label.unwrap_or_else(|| self.game.view_label(view)), ..advice })
    }

    fn saved_advice(
        &self,
        rounds: &Rounds<G>,
        player: usize,
        view: &G::View,
        actions: &[G::Action],
        earlier: EarlierHands,
    ) -> Result<Advice> {
        let Rounds { game, profile, .. } = *rounds;
        let mix = profile.probabilities(game, player, view, actions)?;
        let averages =
            earlier == EarlierHands::Unknown && remembers_earlier_hands(&profile.parts[player]);
        let mut advice = None;
        if let Some((score, mut question)) = self.question(rounds, player, view, actions, &mix) {
            advice = rounds.with_lines(score, |lines| {
                if averages && let Some(mean) = (lines.ask)(question.seat, &question.place)? {
                    question.mix = mean;
                }
                Situation::new(lines, question)?.advice()
            })?;
        }
        Ok(advice.unwrap_or_else(|| mix_alone(player, self.labels(actions), mix)))
    }

    /// The information set and its score, if the game can say where it lies in a public tree.
    fn question(
        &self,
        rounds: &Rounds<G>,
        player: usize,
        view: &G::View,
        actions: &[G::Action],
        mix: &[f64],
    ) -> Option<(Option<u64>, Question)> {
        let (score, seat, place) = rounds.locate(player, view)?;
        let game = self.game;
        let has_bound = game.players() == 2 && game.constant_sum().is_some();
        let (actions, mix) = (self.labels(actions), mix.to_vec());
        Some((score, Question { seat, place, actions, mix, has_bound }))
    }
}

impl<G: Game> fmt::Debug for Advisor<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Advisor").field("profile", &self.profile()).finish_non_exhaustive()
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
