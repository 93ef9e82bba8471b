//! The score of a match, how a round changes it, and what it pays in the end.

use std::fmt;
use std::sync::Arc;

use num_rational::BigRational;

use super::Match;
use super::layout::{CALZA, Counts, Layout, PALIFICO, Verdict};
use super::options::Goal;
use crate::games::liars_dice::options::MAX_PLAYERS;
use crate::{Game, Number};

/// The score of a [`Match`] between two rounds. It prints as `2:1, player 0 opens`, or as
/// `2:1:3, player 1 opens, palifico`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Standing {
    counts: Counts,
    players: u8,
    opener: Option<u8>,
    is_palifico: bool,
    /// The right calls of calza so far, in a match for dice.
    calzas: u8,
}

impl Standing {
    /// Each player's dice in a match for dice, and otherwise the mugs that each has drunk.
    pub fn counts(&self) -> &[u8] {
        &self.counts[..self.players.into()]
    }

    /// Who opens the next round, unless the match is over.
    pub fn opener(&self) -> Option<usize> {
        self.opener.map(usize::from)
    }

    /// Whether the next round is a [palifico](super::MatchBuilder::palifico) round.
    pub fn is_palifico(&self) -> bool {
        self.is_palifico
    }

    /// The right calls of calza so far, in a match for dice.
    pub fn calzas(&self) -> usize {
        self.calzas.into()
    }

    /// The number by which the solver knows this score. [`Match::standing`] is the inverse.
    pub fn score(&self) -> u64 {
        let mut bytes = [0; 8];
        bytes[..MAX_PLAYERS].copy_from_slice(&self.counts);
        bytes[MAX_PLAYERS] = self.opener.map_or(0, |opener| opener + 1);
        bytes[MAX_PLAYERS + 1] = self.calzas << 1 | u8::from(self.is_palifico);
        u64::from_le_bytes(bytes)
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = self.counts().iter().map(u8::to_string).collect::<Vec<_>>().join(":");
        let counts = match self.calzas {
            0 => counts,
            calzas => format!("{counts} after {calzas} calza"),
        };
        f.pad(&match self.opener {
            Some(opener) if self.is_palifico => {
                format!("{counts}, player {opener} opens, palifico")
            }
            Some(opener) => format!("{counts}, player {opener} opens"),
            None => counts,
        })
    }
}

/// One way for a round of a [`Match`] to end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RoundOutcome {
    /// The player who was right about the last bid.
    pub winner: usize,
    /// The players who give up dice or drink.
    pub losers: Vec<usize>,
    /// The score afterwards.
    pub next: Standing,
}

impl Match {
    /// The score before the first round.
    pub fn first_standing(&self) -> Standing {
        let mut counts = Counts::default();
        if let Goal::KeepDice = self.shared.goal {
            counts.iter_mut().zip(self.first_round().dice()).for_each(|(c, &dice)| *c = dice as u8);
        }
        Standing {
            counts,
            players: self.players() as u8,
            opener: Some(0),
            is_palifico: false,
            calzas: 0,
        }
    }

    /// The standing with the number `score`, if that is one of this match.
    pub fn standing(&self, score: u64) -> Option<Standing> {
        let bytes = score.to_le_bytes();
        let counts = std::array::from_fn(|i| if i < self.players() { bytes[i] } else { 0 });
        let opener = bytes[MAX_PLAYERS].checked_sub(1);
        let (is_palifico, calzas) = (bytes[MAX_PLAYERS + 1] & 1 != 0, bytes[MAX_PLAYERS + 1] >> 1);
        let standing =
            Standing { counts, players: self.players() as u8, opener, is_palifico, calzas };
        let counts = || standing.counts().iter().map(|&count| usize::from(count));
        let is_in_range = match &self.shared.goal {
            Goal::KeepDice => {
                counts().zip(self.first_round().dice()).all(|(left, &first)| left <= first)
            }
            Goal::Tavern { mugs, .. } => counts().sum::<usize>() <= *mugs,
            Goal::LastStanding { limits } => counts().zip(limits).all(|(had, &limit)| had <= limit),
        };
        let has_right_opener = match standing.opener() {
            Some(opener) => {
                opener < self.players()
                    && self.dice_of(&standing, opener) > 0
                    && !self.is_over(&standing)
            }
            None => self.is_over(&standing),
        };
        let is_possible = is_in_range
            && usize::from(calzas) <= self.shared.builder.most_calzas()
            && has_right_opener;
        (standing.score() == score
            && is_possible
            && (!is_palifico || self.allows_palifico(&standing)))
        .then_some(standing)
    }

    /// The standings with these counts at which a round is played, whoever opens it.
    pub(crate) fn standings_with(
        &self,
        counts: &[u8],
        calzas: u8,
    ) -> impl Iterator<Item = Standing> {
        let counts = std::array::from_fn(|player| counts.get(player).copied().unwrap_or(0));
        let rounds = (0..self.players() as u8).flat_map(|opener| [(opener, false), (opener, true)]);
        rounds.filter_map(move |(opener, is_palifico)| {
            let opener = Some(opener);
            self.standing(
                Standing { counts, opener, is_palifico, calzas, ..self.first_standing() }.score(),
            )
        })
    }

    /// The players of the next round, from its opener on. None once the match is over.
    pub fn seats(&self, standing: &Standing) -> Vec<usize> {
        let players = self.players();
        let all = standing.opener().into_iter().flat_map(|opener| opener..opener + players);
        all.map(|seat| seat % players).filter(|&p| self.dice_of(standing, p) > 0).collect()
    }

    /// The ways in which the next round can end, in the order of
    /// [`ScoreValue::outcomes`](crate::ScoreValue::outcomes). None once the match is over.
    pub fn outcomes(&self, standing: &Standing) -> Vec<RoundOutcome> {
        let Some(layout) = self.layout_at(standing) else { return Vec::new() };
        let seats = self.seats(standing);
        let outcome = |verdict: &Verdict| RoundOutcome {
            winner: seats[verdict.winner],
            losers: (0..seats.len()).filter(|&s| verdict.losses[s] > 0).map(|s| seats[s]).collect(),
            next: self.after(standing, &seats, verdict),
        };
        layout.verdicts.iter().map(outcome).collect()
    }

    /// The layout of the next round, unless the match is over.
    pub(super) fn layout_at(&self, standing: &Standing) -> Option<Arc<Layout>> {
        let standing = self.standing(standing.score())?;
        let dice = self.seats(&standing).into_iter().map(|player| self.dice_of(&standing, player));
        let kind = dice.rev().fold(0, |kind, dice| kind << 8 | u64::from(dice));
        let has_calza = usize::from(standing.calzas) < self.shared.builder.most_calzas();
        let marks = u64::from(standing.is_palifico) * PALIFICO + u64::from(has_calza) * CALZA;
        (kind != 0).then(|| self.layout(kind | marks))
    }

    pub(super) fn dice_of(&self, standing: &Standing, player: usize) -> u8 {
        match self.shared.goal {
            Goal::KeepDice => standing.counts[player],
            _ => self.first_round().dice()[player] as u8,
        }
    }

    pub(super) fn after(&self, before: &Standing, seats: &[usize], verdict: &Verdict) -> Standing {
        let mut after = *before;
        for (&player, loss) in seats.iter().zip(verdict.losses) {
            match self.shared.goal {
                Goal::KeepDice => after.counts[player] -= loss,
                _ => after.counts[player] += loss,
            }
        }
        if verdict.regains {
            let caller = seats[verdict.winner];
            after.counts[caller] =
                (after.counts[caller] + 1).min(self.first_round().dice()[caller] as u8);
            after.calzas += 1;
        }
        let in_turn = seats.iter().cycle().skip(verdict.opener).take(seats.len());
        let opener = in_turn.copied().find(|&player| self.dice_of(&after, player) > 0);
        after.opener = opener.filter(|_| !self.is_over(&after)).map(|opener| opener as u8);
        after.calzas *= u8::from(after.opener.is_some());
        let has_just_fallen = opener.is_some_and(|opener| before.counts[opener] == 2);
        after.is_palifico = has_just_fallen && self.allows_palifico(&after);
        after
    }

    /// Whether the opener has fallen to one die, and enough players are still in.
    fn allows_palifico(&self, standing: &Standing) -> bool {
        let players_in = standing.counts().iter().filter(|&&dice| dice > 0).count();
        let has_fallen =
            |opener: usize| standing.counts[opener] == 1 && self.first_round().dice()[opener] > 1;
        self.shared.builder.palifico.is_some_and(|least| players_in >= least)
            && standing.opener().is_some_and(has_fallen)
    }

    fn is_over(&self, standing: &Standing) -> bool {
        let counts = standing.counts().iter().map(|&count| usize::from(count));
        match &self.shared.goal {
            Goal::KeepDice => counts.filter(|&dice| dice > 0).count() == 1,
            Goal::Tavern { mugs, .. } => counts.sum::<usize>() == *mugs,
            Goal::LastStanding { limits } => counts.zip(limits).any(|(had, &limit)| had == limit),
        }
    }

    /// What `player` gets when the match ends with `standing`.
    pub(super) fn final_payoff(&self, standing: &Standing, player: usize) -> Number {
        let (counts, own) = (standing.counts(), standing.counts[player]);
        match &self.shared.goal {
            Goal::KeepDice => Number::from(i32::from(own > 0)),
            Goal::LastStanding { limits } if usize::from(own) == limits[player] => Number::from(-1),
            Goal::LastStanding { .. } => Number::ratio(1, counts.len() as i64 - 1),
            &Goal::Tavern { mugs, thirst } => {
                let most = counts.iter().copied().max().unwrap_or(0);
                let payers = counts.iter().filter(|&&count| count == most).count();
                let paid = if own == most { mugs } else { 0 };
                let thirst = Number::from(thirst).to_rational().unwrap_or_default();
                let drunk = thirst * BigRational::from_integer(own.into());
                Number::from(drunk - BigRational::new(paid.into(), payers.into()))
            }
        }
    }
}
