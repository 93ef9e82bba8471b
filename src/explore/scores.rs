//! The values by score of a game in stages. A round's payoffs are the values of the scores that it
//! leads to, so advice in a round has the values of the whole game.

use std::cell::OnceCell;

use indexmap::IndexMap;

use super::decisions::Memory;
use super::lines::{Labels, Lines, Lookups, counting_uniform};
use crate::eval::public::{Ask, Seats};
use crate::game::Stage;
use crate::game::presentation::ScorePresenter;
use crate::game::stages::Stages;
use crate::{Error, Result, ScoreValue, play};

/// The round that is played at a score.
pub(super) struct Round {
    score: u64,
    kind: u64,
    /// The player in each seat.
    pub players: Vec<usize>,
    /// The score after each outcome.
    next: Vec<u64>,
}

/// The figures at every score of a game in stages.
pub(super) struct Scores<'a> {
    pub presenter: &'a dyn ScorePresenter,
    stages: &'a dyn Stages,
    /// The first score comes first.
    pub rows: IndexMap<u64, ScoreValue>,
}

impl<'a> Scores<'a> {
    pub fn new(
        presenter: &'a dyn ScorePresenter,
        stages: &'a dyn Stages,
        rows: Vec<ScoreValue>,
    ) -> Self {
        Self { presenter, stages, rows: rows.into_iter().map(|row| (row.score, row)).collect() }
    }

    pub fn first(&self) -> u64 {
        self.stages.first_score()
    }

    pub fn round(&self, score: u64) -> Result<Round> {
        let stage = self.rows.contains_key(&score).then(|| self.stages.stage(score));
        let Some(Stage::Round { kind, seats: players, next }) = stage else {
            let label = self.stages.score_label(score);
            return Err(Error::option("score", format!("no round is played at {label}")));
        };
        Ok(Round { score, kind, players, next })
    }

    /// The player in the first seat.
    pub fn opener(&self, score: u64) -> Option<usize> {
        self.round(score).ok()?.players.first().copied()
    }

    /// The score that a person means by `text`. No text means the first.
    pub fn read(&self, text: &str) -> Result<u64> {
        if text.trim().is_empty() {
            return Ok(self.first());
        }
        let rounds = self.rows.values().filter(|row| !row.is_final());
        self.presenter.read_score(text, &rounds.map(|row| row.score).collect::<Vec<_>>())
    }

    /// Calls `work` with the lines of `round`, if the game presents that round.
    pub fn visit(
        &self,
        round: &Round,
        seats: Seats,
        labels: &Labels,
        (memory, table_player): (&Memory, Option<&play::Round>),
        work: &mut dyn FnMut(&Lines),
    ) {
        let Round { score, kind, ref players, ref next } = *round;
        let Some(presenter) = self.presenter.round_presenter(score) else { return };
        let values = |&player: &usize| next.iter().map(|&next| self.value(next, player)).collect();
        let payoffs: Vec<Vec<f64>> = players.iter().map(values).collect();
        let rules = self.stages.round(kind, &payoffs, None);
        // What an opponent wins from a score on by a best response, if there is just one.
        let threat = |seat: usize, next: u64| {
            let opponent = players[usize::from(seat == 0)];
            self.rows[&next].evaluation.best_response_values()[opponent]
        };
        let built = [OnceCell::new(), OnceCell::new()];
        let worst_case = |seat: usize| {
            let signed = |sign: f64| next.iter().map(|&next| sign * threat(seat, next)).collect();
            let signs = if seat == 0 { [-1.0, 1.0] } else { [1.0, -1.0] };
            let build = || self.stages.round(kind, &signs.map(signed), None);
            (players.len() == 2).then(|| built[seat].get_or_init(build).clone())
        };
        let minds_losing = |(seat, &player): (usize, &usize)| {
            self.presenter.minds_losing(score, player, &|next| self.value(next, player))
                && (players.len() != 2
                    || self.presenter.minds_losing(score, player, &|next| -threat(seat, next)))
        };
        let stake = widest_range(&payoffs);
        let (seats, lookups) = (counting_uniform(seats), &Lookups::unlimited());
        let ask: &Ask = &|seat, place| lookups.spend().and_then(|()| (seats.ask)(seat, place));
        seats.visit(ask, &mut |policies| {
            work(&Lines {
                rules: &*rules,
                worst_case: &worst_case,
                score: Some(score),
                stake: &|| Ok(stake),
                stores: &|_, _| false,
                memory,
                table_player,
                presenter: &*presenter,
                players,
                minds_losing: &players.iter().enumerate().map(minds_losing).collect::<Vec<_>>(),
                labels,
                policies,
                ask,
                lookups,
                is_bounded: seats.bulk.iter().all(Option::is_some),
            })
        });
    }

    fn value(&self, score: u64, player: usize) -> f64 {
        self.rows[&score].evaluation.values()[player]
    }
}

/// The widest range of one seat's payoffs.
fn widest_range(payoffs: &[Vec<f64>]) -> f64 {
    let range = |own: &Vec<f64>| {
        own.iter().copied().fold(f64::MIN, f64::max) - own.iter().copied().fold(f64::MAX, f64::min)
    };
    payoffs.iter().map(range).fold(1e-12, f64::max)
}
