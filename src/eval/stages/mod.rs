//! Values and best responses in a game in stages, by backward induction over the scores.
//!
//! The opponents' strategies depend only on the score and the current round, so remembering earlier
//! rounds cannot help a player. The best response at a score is therefore the best response in its
//! round, with the best-response values of the next scores as payoffs. This is exact.

mod induction;
mod profile;
mod scores;

pub(crate) use induction::induce;
pub(crate) use profile::{StageProfile, chances};
pub use scores::ScoreValue;

use std::sync::Arc;

use super::{Evaluator, TreeKind, public};
use crate::game::StagedForm;
use crate::game::stages::PlannedRound;
use crate::parallel;
use crate::strategy::{Part, StagedStrategy};
use crate::{Error, Game, Profile, Result};

fn plays_round_by_round<G: Game>(part: &Part<G>) -> bool {
    match part {
        Part::Uniform | Part::Staged(_) => true,
        Part::Custom(strategy) => strategy.ignores_earlier_rounds(),
        _ => false,
    }
}

impl<G: Game> Evaluator<'_, G> {
    /// Whether `profile` is evaluated stage by stage. Other strategies need the game as one tree.
    pub(super) fn goes_by_stages(&self, profile: &Profile<G>) -> bool {
        self.tree != TreeKind::Flat
            && self.game.staged_form().is_some()
            && profile.parts.iter().all(plays_round_by_round)
    }

    pub(super) fn stage_profile<'s>(
        &'s self,
        profile: &'s Profile<G>,
    ) -> Result<StageProfile<'s, G>> {
        let form = StagedForm::of(self.game)?;
        profile.require_players_of(self.game)?;
        if let Some(player) = profile.parts.iter().position(|part| !plays_round_by_round(part)) {
            return Err(Error::unsupported(format!(
                "player {player}'s strategy may depend on earlier rounds, so a score has no one value"
            )));
        }
        StageProfile::new(self.game, form, profile, &self.budget)
    }

    /// A best response of `player` that depends on the score and the present round alone.
    pub(super) fn staged_response(&self, profile: &Profile<G>, player: usize) -> Result<Part<G>> {
        let staged = self.stage_profile(profile)?;
        let (best, plan, stages) = (induce(&staged)?.best, &staged.plan, staged.form.stages);
        let rounds: Vec<(usize, &PlannedRound)> = plan.forwards().collect();
        let budget =
            &self.budget.clone().memory(self.budget.memory.get() / rounds.len().max(1) as u64);
        let respond = |&(index, round): &(usize, &PlannedRound)| {
            budget.check()?;
            let rules = round.paying(stages, &round.continuation_values(&best, player));
            let mut seats = StagedStrategy::defaults(&*rules);
            if let Some(seat) = round.seats.iter().position(|&seated| seated == player) {
                seats[seat] =
                    Arc::new(staged.with_policies(index, round, &*rules, |policies| {
                        public::respond(&*rules, policies, seat, budget)
                    })?);
            }
            Ok::<_, Error>((plan.scores[index], seats))
        };
        let mut response = StagedStrategy::default();
        for found in parallel::map(&rounds, respond) {
            let (score, seats) = found?;
            let round = response.add_round(seats);
            response.assign(score, round);
        }
        Ok(Part::Staged(Arc::new(response)))
    }
}
