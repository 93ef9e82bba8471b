//! Advice from a profile, for people and for the computer's own moves.

use super::lines::{self, Bidding, Lines};
use super::matches::{self, Round, Scores};
use super::weigh::{Setting, Situation};
use super::{Advice, AdvisedAction, cast, dice, fields};
use crate::games::liars_dice::{Match, MatchView};
use crate::games::{LiarsDice, SevenFields};
use crate::{Error, Game, Profile, Result};

/// Says what to do at an information set. It is given views, so it never sees another's hand.
///
/// In Liar's Dice, its matches and seven fields it also finds the value of each action, and has a
/// sensible answer where the strategy has none. In other games it gives the strategy's mix; there
/// [`Evaluator::study`](crate::Evaluator::study) has the values.
#[derive(Debug)]
pub struct Advisor<'a, G: Game> {
    game: &'a G,
    profile: &'a Profile<G>,
    /// Only for a match that was solved round by round.
    scores: Option<Scores>,
}

/// What to find out about a situation, in whichever bidding game it arises.
trait Question {
    type Answer;

    fn answer<B: Bidding>(situation: &Situation<B>) -> Result<Self::Answer>;
}

struct WhatToAdvise;

impl Question for WhatToAdvise {
    type Answer = Advice;

    fn answer<B: Bidding>(situation: &Situation<B>) -> Result<Advice> {
        situation.advice()
    }
}

struct WhatToPlay;

impl Question for WhatToPlay {
    type Answer = Vec<f64>;

    fn answer<B: Bidding>(situation: &Situation<B>) -> Result<Vec<f64>> {
        situation.play()
    }
}

impl<'a, G: Game + 'static> Advisor<'a, G> {
    /// An error if `profile` was made for another game. A match is evaluated here, once.
    pub fn new(game: &'a G, profile: &'a Profile<G>) -> Result<Self> {
        lines::validate(game, profile)?;
        let rows = cast(game).zip(cast(profile)).map(|(game, own)| matches::by_score(game, own));
        Ok(Self { game, profile, scores: rows.transpose()?.flatten().map(Scores::new) })
    }

    /// Advises whoever acts after `history`, holding `hand`, both as people type them. In a match
    /// this is about the first round.
    ///
    /// | Game | `hand` | `history` |
    /// |---|---|---|
    /// | Liar's Dice | the hidden dice in any order: `3,5` | `1x3, open 5 5, 2 x 5` |
    /// | Seven fields | the cards picked: `7` | `bid 1, show 5` |
    pub fn ask(&self, hand: &str, history: &str) -> Result<Advice> {
        let setting = Setting::plain(self.game.players());
        if let Some((game, profile)) = self.parts::<LiarsDice>() {
            ask_round(game, profile, &setting, hand, history)
        } else if let Some((game, profile)) = self.parts::<SevenFields>() {
            Lines::with(game, profile, |lines| {
                let (player, view, actions) = fields::read_situation(lines, hand, history)?;
                Situation::new(lines, &setting, player, &view, &actions)?.advice()
            })
        } else if self.parts::<Match>().is_some() {
            self.ask_at("", hand, history)
        } else {
            Err(Error::unsupported(
                "a hand and bids describe only Liar's Dice and seven fields; a report shows the \
                 information sets of this game",
            ))
        }
    }

    /// The same at a `score` of a match, such as `2:1, player 0 opens`, or `2:1` if only one player
    /// can open there. The values are those of the whole match.
    pub fn ask_at(&self, score: &str, hand: &str, history: &str) -> Result<Advice> {
        let only_matches = || Error::option("score", "only a match of Liar's Dice has one");
        let (game, profile) = self.parts::<Match>().ok_or_else(only_matches)?;
        let scores = self.scores.as_ref().ok_or_else(|| {
            Error::unsupported(
                "this match was solved as one tree, so its strategy depends on the earlier rounds; \
                 solve it with the algorithm auto",
            )
        })?;
        let standing = scores.read(game, score)?;
        let round = scores.round(game, profile, &standing)?;
        match ask_round(&round.game, &round.profile, &round.setting, hand, history) {
            Ok(advice) => Ok(Advice { view: format!("({standing}) {}", advice.view), ..advice }),
            Err(Error::InvalidOption { option, reason }) if reason.contains("player") => {
                Err(Error::option(option, format!("{reason} (counting from the opener)")))
            }
            Err(error) => Err(error),
        }
    }

    /// Advises `player`, who sees `view` and has these legal `actions`.
    pub fn advise(&self, player: usize, view: &G::View, actions: &[G::Action]) -> Result<Advice> {
        let advice = match self.put::<WhatToAdvise>(player, view, actions) {
            Some(advice) => advice?,
            None => self.mix_alone(player, view, actions)?,
        };
        Ok(Advice { view: self.game.view_label(view), ..advice })
    }

    /// The probabilities with which the computer takes each of `actions`: the strategy's wherever
    /// the solver found an answer, even to a move off the path, and the advised ones elsewhere.
    pub fn play(&self, player: usize, view: &G::View, actions: &[G::Action]) -> Result<Vec<f64>> {
        self.put::<WhatToPlay>(player, view, actions)
            .unwrap_or_else(|| self.profile.probabilities(self.game, player, view, actions))
    }

    /// The index of the one of `actions` that a person means by `text`, such as `3 X 6`.
    pub fn find_action(&self, text: &str, actions: &[G::Action]) -> Option<usize> {
        let round = cast::<LiarsDice>(self.game).or(cast(self.game).map(Match::first_round));
        let standard = match (round, cast::<SevenFields>(self.game)) {
            (Some(game), _) => dice::read_action(game, text),
            (_, Some(game)) => fields::read_action(game, text),
            _ => None,
        };
        let wanted = standard.as_deref().unwrap_or(text).trim();
        let labels: Vec<_> = actions.iter().map(|action| self.game.action_label(action)).collect();
        (labels.iter().position(|label| label == wanted))
            .or_else(|| labels.iter().position(|label| label.eq_ignore_ascii_case(wanted)))
    }

    fn parts<B: Game + 'static>(&self) -> Option<(&'a B, &'a Profile<B>)> {
        cast(self.game).zip(cast(self.profile))
    }

    /// The answer, if this is a bidding game.
    fn put<Q: Question>(
        &self,
        player: usize,
        view: &G::View,
        actions: &[G::Action],
    ) -> Option<Result<Q::Answer>> {
        let (setting, actions) = (Setting::plain(self.game.players()), &actions.to_vec());
        if let Some((game, profile)) = self.parts::<LiarsDice>() {
            Some(put::<Q, _>(
                game,
                profile,
                &setting,
                player,
                cast(view)?,
                cast::<Vec<_>>(actions)?,
            ))
        } else if let Some((game, profile)) = self.parts::<SevenFields>() {
            Some(put::<Q, _>(
                game,
                profile,
                &setting,
                player,
                cast(view)?,
                cast::<Vec<_>>(actions)?,
            ))
        } else {
            let ((game, profile), view) = (self.parts::<Match>()?, cast::<MatchView>(view)?);
            let actions = cast::<Vec<_>>(actions)?;
            let round = self.scores.as_ref()?.round(game, profile, &view.standing());
            Some(round.and_then(|Round { game, profile, setting }| {
                put::<Q, _>(&game, &profile, &setting, player, view.round(), actions)
            }))
        }
    }

    fn mix_alone(&self, player: usize, view: &G::View, actions: &[G::Action]) -> Result<Advice> {
        let mix = self.profile.probabilities(self.game, player, view, actions)?;
        let describe = |(action, probability)| AdvisedAction {
            action: self.game.action_label(action),
            probability,
            advised: probability,
            value: None,
            fallback_value: None,
        };
        Ok(Advice {
            player,
            view: String::new(),
            on_path: true,
            note: None,
            standing_bid: None,
            actions: actions.iter().zip(mix).map(describe).collect(),
        })
    }
}

fn put<Q: Question, B: Bidding>(
    game: &B,
    profile: &Profile<B>,
    setting: &Setting,
    player: usize,
    view: &B::View,
    actions: &[B::Action],
) -> Result<Q::Answer> {
    let seat = setting.seats.iter().position(|&seated| seated == player);
    let seat =
        seat.ok_or_else(|| Error::strategy(format!("player {player} is not at the table")))?;
    Lines::with(game, profile, |lines| {
        Q::answer(&Situation::new(lines, setting, seat, view, actions)?)
    })
}

fn ask_round(
    game: &LiarsDice,
    profile: &Profile<LiarsDice>,
    setting: &Setting,
    hand: &str,
    history: &str,
) -> Result<Advice> {
    let (seat, view, actions) = dice::read_situation(game, hand, history)?;
    Lines::with(game, profile, |lines| {
        Situation::new(lines, setting, seat, &view, &actions)?.without_earlier_hands()?.advice()
    })
}
