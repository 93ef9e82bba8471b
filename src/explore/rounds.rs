//! Turns a game and a profile into [`Lines`]: of the whole game if it has a public form, or of one
//! round if it is played in stages.

use std::sync::{Arc, OnceLock};

use super::caution::payoff_range;
use super::decisions::Memory;
use super::lines::{Labels, Lines, Lookups, counting_uniform};
use super::scores::Scores;
use crate::eval::public::{Seats, require_first_hand, validate};
use crate::game::Place;
use crate::play::{Round, TablePlayer};
use crate::strategy::Part;
use crate::{Budget, Evaluator, Game, Profile, Result};

/// A game, with a profile that has been checked against it.
pub(super) struct Rounds<'a, G: Game> {
    pub game: &'a G,
    pub profile: &'a Profile<G>,
    scores: Option<Scores<'a>>,
    memory: Memory,
    table_player: Option<TablePlayer<'a, G>>,
    payoff_range: OnceLock<f64>,
}

impl<'a, G: Game> Rounds<'a, G> {
    /// A game in stages is evaluated here, unless its strategy may depend on earlier rounds.
    pub fn new(game: &'a G, profile: &'a Profile<G>, budget: &Budget) -> Result<Self> {
        validate(game, profile)?;
        let is_by_rounds = |part: &Part<G>| matches!(part, Part::Uniform | Part::Staged(_));
        let presenter = game.presenter().and_then(|presenter| presenter.score_presenter());
        let scores = match presenter.zip(game.staged_form()) {
            Some((presenter, form)) if profile.parts.iter().all(is_by_rounds) => {
                let rows = Evaluator::new(game).budget(budget.clone()).scores(profile)?;
                Some(Scores::new(presenter, form.stages, rows))
            }
            _ => None,
        };
        Ok(Self { scores, ..Self::without_scores(game, profile) })
    }

    /// For a checked profile whose values by score could not be found.
    pub fn without_scores(game: &'a G, profile: &'a Profile<G>) -> Self {
        Self {
            game,
            profile,
            scores: None,
            memory: Memory::default(),
            table_player: table_player(game),
            payoff_range: OnceLock::new(),
        }
    }

    pub fn scores(&self) -> Option<&Scores<'a>> {
        self.scores.as_ref()
    }

    /// The score, the seat and the place of a view, if the game has a public form or rounds.
    pub fn locate(&self, player: usize, view: &G::View) -> Option<(Option<u64>, usize, Place)> {
        match self.scores().and(self.game.staged_form()) {
            Some(form) => {
                (form.locate)(self.game, player, view).map(|at| (Some(at.score), at.seat, at.place))
            }
            None => {
                Some((None, player, (self.game.public_form()?.locate)(self.game, player, view)?))
            }
        }
    }

    /// Calls `work` with the round at `score`, or without a score with the whole game. `None` if
    /// the game's presenter does not offer that.
    pub fn with_lines<T>(
        &self,
        score: Option<u64>,
        work: impl FnOnce(&Lines) -> Result<T>,
    ) -> Result<Option<T>> {
        let (mut work, mut answer) = (Some(work), None);
        let mut call = |lines: &Lines| answer = work.take().map(|work| work(lines));
        match score {
            Some(score) => self.visit_round(score, &mut call)?,
            None => drop(self.visit_game(self.round_of_player(None)?.as_deref(), &mut call)),
        }
        answer.transpose()
    }

    fn round_of_player(&self, score: Option<u64>) -> Result<Option<Arc<Round<'a>>>> {
        let has_round = score.is_some() || self.game.public_form().is_some();
        self.table_player.as_ref().filter(|_| has_round).map(|it| it.rounds.at(score)).transpose()
    }

    fn visit_game(&self, table_player: Option<&Round>, work: &mut dyn FnMut(&Lines)) -> Option<()> {
        let (game, profile) = (self.game, self.profile);
        let (presenter, form) = (game.presenter()?, game.public_form()?);
        let (hands, lookups) = (presenter.hand_presenter()?, &Lookups::unlimited());
        let seats = counting_uniform(Seats::of_game(game, &form, profile));
        let ask = |player: usize, place: &Place| {
            let at_view = |view: &G::View, actions: &[G::Action]| {
                lookups.spend()?;
                profile.probabilities(game, player, view, actions)
            };
            if let Place::Turn { path, hand } = place
                && remembers_earlier_hands(&profile.parts[player])
                && let Some(mix) =
                    presenter.average_over_earlier_hands(player, path, *hand, &at_view)?
            {
                return Ok(Some(mix));
            }
            lookups.spend()?;
            (seats.ask)(player, place)
        };
        let is_stored = |part: &Part<G>| matches!(part, Part::Table(_) | Part::Public(_));
        let stores = |player: usize, place: &Place| match &profile.parts[player] {
            Part::Uniform => false,
            Part::Sampled(sampled) if require_first_hand(form.rules, player, place).is_ok() => {
                (form.view_at)(game, player, place)
                    .is_some_and(|(at, _)| sampled.get(&at).is_some())
            }
            _ => true,
        };
        let stake = || match self.payoff_range.get() {
            Some(&known) => Ok(known),
            None => payoff_range(game).map(|range| *self.payoff_range.get_or_init(|| range)),
        };
        seats.visit(&ask, &mut |policies| {
            work(&Lines {
                rules: form.rules,
                worst_case: &|_| None,
                score: None,
                stake: &stake,
                stores: &stores,
                memory: &self.memory,
                table_player,
                presenter: hands,
                players: &(0..game.players()).collect::<Vec<_>>(),
                minds_losing: &vec![true; game.players()],
                labels: &|player, place| self.labels((form.view_at)(game, player, place)),
                policies,
                ask: &ask,
                lookups,
                is_bounded: profile.parts.iter().all(is_stored),
            })
        });
        Some(())
    }

    fn visit_round(&self, score: u64, work: &mut dyn FnMut(&Lines)) -> Result<()> {
        let Some((scores, form)) = self.scores().zip(self.game.staged_form()) else {
            return Ok(());
        };
        let (round, viewer) = (scores.round(score)?, (form.viewer)(self.game, score));
        let seats = Seats::of_round(self.game, &form, self.profile, score, &round.players);
        let labels: &Labels = &|seat, place| self.labels(viewer(seat, place));
        let table_player = self.round_of_player(Some(score))?;
        scores.visit(&round, seats, labels, (&self.memory, table_player.as_deref()), work);
        Ok(())
    }

    fn labels(&self, found: Option<(G::View, Vec<G::Action>)>) -> Vec<String> {
        let actions = found.iter().flat_map(|(_, actions)| actions);
        actions.map(|action| self.game.action_label(action)).collect()
    }
}

/// The table player, in a game where it takes the place of a saved strategy. Among three or more no
/// re-solve is safe, and an equilibrium is no guide to good play.
pub(super) fn table_player<G: Game>(game: &G) -> Option<TablePlayer<'_, G>> {
    TablePlayer::new(game).ok().filter(|_| game.players() > 2)
}

/// Whether a strategy is keyed by whole views, which also hold the hands before a redeal.
pub(super) fn remembers_earlier_hands<G: Game>(part: &Part<G>) -> bool {
    matches!(part, Part::Table(_) | Part::Sampled(_) | Part::Custom(_))
}
