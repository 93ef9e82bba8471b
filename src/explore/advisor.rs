//! Advice from a profile, for people and for the computer's own moves.

use super::lines::{self, Bidding, Lines};
use super::weigh::Situation;
use super::{Advice, AdvisedAction, cast, dice, fields};
use crate::games::liars_dice::View;
use crate::games::{LiarsDice, SevenFields};
use crate::{Error, Game, Profile, Result};

/// Says what to do at an information set. It is given views, so it never sees another's hand.
///
/// In Liar's Dice and seven fields it also finds the value of each action, and has a sensible
/// answer where the strategy has none. In other games it gives the strategy's mix; there
/// [`Evaluator::study`](crate::Evaluator::study) has the values.
#[derive(Debug)]
pub struct Advisor<'a, G: Game> {
    game: &'a G,
    profile: &'a Profile<G>,
}

/// A question to an [`Advisor`].
struct Question<'a, G: Game> {
    advisor: &'a Advisor<'a, G>,
    player: usize,
    view: &'a G::View,
    actions: Vec<G::Action>,
}

impl<G: Game + 'static> Question<'_, G> {
    /// What `answer` makes of the situation, if the game is a `B`.
    fn put_to<B: Bidding, T>(
        &self,
        answer: impl FnOnce(&B, &B::View, &Situation<B>) -> Result<T>,
    ) -> Option<Result<T>> {
        let (game, profile) = self.advisor.parts::<B>()?;
        let (view, actions) = (cast(self.view)?, cast::<Vec<B::Action>>(&self.actions)?);
        Some(Lines::with(game, profile, |lines| {
            answer(game, view, &Situation::new(lines, self.player, view, actions)?)
        }))
    }
}

impl<'a, G: Game + 'static> Advisor<'a, G> {
    /// An error if `profile` was made for another game.
    pub fn new(game: &'a G, profile: &'a Profile<G>) -> Result<Self> {
        lines::validate(game, profile)?;
        Ok(Self { game, profile })
    }

    /// Advises whoever acts after `history`, holding `hand`, both as people type them.
    ///
    /// | Game | `hand` | `history` |
    /// |---|---|---|
    /// | Liar's Dice | the hidden dice in any order: `3,5` | `1x3, open 5 5, 2 x 5` |
    /// | Seven fields | the cards picked: `7` | `bid 1, show 5` |
    pub fn ask(&self, hand: &str, history: &str) -> Result<Advice> {
        if let Some((game, profile)) = self.parts::<LiarsDice>() {
            let (player, view, actions) = dice::read_situation(game, hand, history)?;
            Lines::with(game, profile, |lines| {
                let situation = Situation::new(lines, player, &view, &actions)?;
                with_bid(game, &view, &situation.without_earlier_hands()?)
            })
        } else if let Some((game, profile)) = self.parts::<SevenFields>() {
            let (player, view, actions) =
                Lines::with(game, profile, |lines| fields::read_situation(lines, hand, history))?;
            Advisor { game, profile }.advise(player, &view, &actions)
        } else {
            Err(Error::unsupported(
                "a hand and bids describe only Liar's Dice and seven fields; a report shows every \
                 information set of this game",
            ))
        }
    }

    /// Advises `player`, who sees `view` and has these legal `actions`.
    pub fn advise(&self, player: usize, view: &G::View, actions: &[G::Action]) -> Result<Advice> {
        let question = Question { advisor: self, player, view, actions: actions.to_vec() };
        (question.put_to(with_bid))
            .or_else(|| question.put_to::<SevenFields, _>(|_, _, situation| situation.advice()))
            .unwrap_or_else(|| self.mix_alone(player, view, actions))
    }

    /// The probabilities with which the computer takes each of `actions`: the strategy's wherever
    /// the solver found an answer, even to a move off the path, and the advised ones elsewhere.
    pub fn play(&self, player: usize, view: &G::View, actions: &[G::Action]) -> Result<Vec<f64>> {
        let question = Question { advisor: self, player, view, actions: actions.to_vec() };
        (question.put_to::<LiarsDice, _>(|_, _, situation| situation.play()))
            .or_else(|| question.put_to::<SevenFields, _>(|_, _, situation| situation.play()))
            .unwrap_or_else(|| self.profile.probabilities(self.game, player, view, actions))
    }

    /// The index of the one of `actions` that a person means by `text`, such as `3 X 6`.
    pub fn find_action(&self, text: &str, actions: &[G::Action]) -> Option<usize> {
        let standard = match (cast::<LiarsDice>(self.game), cast::<SevenFields>(self.game)) {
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
            view: self.game.view_label(view),
            on_path: true,
            note: None,
            standing_bid: None,
            actions: actions.iter().zip(mix).map(describe).collect(),
        })
    }
}

fn with_bid(game: &LiarsDice, view: &View, situation: &Situation<LiarsDice>) -> Result<Advice> {
    let standing_bid = dice::standing_bid(game, view, &situation.point);
    Ok(Advice { standing_bid, ..situation.advice()? })
}
