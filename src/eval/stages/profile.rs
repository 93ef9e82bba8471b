//! A stage profile: a profile of a game in stages, read as one policy for each seat at each score.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::eval::Rounded;
use crate::eval::public::{self, Cost, MAX_WORK, Policy, Seats};
use crate::game::StagedForm;
use crate::game::public::Rules;
use crate::game::stages::{Plan, PlannedRound, Stages};
use crate::game::walk::CHANCE_TOLERANCE;
use crate::strategy::Part;
use crate::{Budget, Error, Game, Profile, Result};

/// The most work for all the rounds together, beyond what stored trees add: about a minute.
const MAX_TOTAL_WORK: f64 = 12.0 * MAX_WORK;

/// Policies with equal identities play alike.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Identity {
    Uniform,
    /// The address of a stored strategy.
    Stored(usize),
    /// A strategy in code, which may play otherwise at each score.
    Asked(u64),
}

pub(crate) struct StageProfile<'a, G: Game> {
    game: &'a G,
    pub form: StagedForm<'a, G>,
    profile: &'a Profile<G>,
    pub plan: Plan,
    pub budget: &'a Budget,
}

impl<'a, G: Game> StageProfile<'a, G> {
    /// Refuses strategies that do not fit, and an evaluation that would take too long.
    pub fn new(
        game: &'a G,
        form: StagedForm<'a, G>,
        profile: &'a Profile<G>,
        budget: &'a Budget,
    ) -> Result<Self> {
        let plan = Plan::within(form.stages, budget)?;
        let mut valid = Vec::new();
        for part in &profile.parts {
            if let Part::Staged(strategy) = part
                && !valid.contains(&Arc::as_ptr(strategy))
            {
                strategy.validate_within(form.stages, &plan, budget)?;
                valid.push(Arc::as_ptr(strategy));
            }
        }
        let staged = Self { game, form, profile, plan, budget };
        if profile.parts.iter().any(public::has_full_support) {
            staged.require_affordable()?;
        }
        Ok(staged)
    }

    fn require_affordable(&self) -> Result<()> {
        let all_full = self.profile.parts.iter().all(public::has_full_support);
        let (mut kinds, mut total) = (FxHashMap::default(), 0.0);
        for (_, round) in self.plan.forwards() {
            let full_support: Vec<bool> = round
                .seats
                .iter()
                .map(|&seated| public::has_full_support(&self.profile.parts[seated]))
                .collect();
            let key = (round.kind, full_support.clone());
            let is_new = !kinds.contains_key(&key);
            if is_new {
                self.budget.check()?;
                let rules = round.unpaid(self.form.stages);
                public::require_affordable(&*rules, &full_support)?;
                let work = |seat: usize| {
                    Cost::estimate(&*rules, |mover| mover == seat || full_support[mover], MAX_WORK)
                        .work()
                };
                kinds.insert(key.clone(), (0..full_support.len()).map(work).sum::<f64>());
            }
            // The uniform strategy is the same in every seat, and two outcomes allow just two kinds
            // of payoffs.
            total += kinds[&key]
                * match (all_full, round.next.len() <= 2) {
                    (true, true) => 2.0 * f64::from(is_new),
                    (true, false) => 1.0 / full_support.len() as f64,
                    (false, _) => 1.0,
                };
            if total > MAX_TOTAL_WORK {
                let scores = self.plan.forwards().count();
                return Err(Error::too_large(
                    format!(
                        "exact best responses to uniform play at {scores} scores take too long"
                    ),
                    "try smaller rounds or a shorter match",
                ));
            }
        }
        Ok(())
    }

    pub(super) fn identities(&self, index: usize, round: &PlannedRound) -> Vec<Identity> {
        let score = self.plan.scores[index];
        let identify = |(seat, &player): (usize, &usize)| match self.bulk(score, seat, player) {
            Some(Policy::Stored(strategy)) => Identity::Stored(std::ptr::from_ref(strategy).addr()),
            Some(_) => Identity::Uniform,
            None => Identity::Asked(score),
        };
        round.seats.iter().enumerate().map(identify).collect()
    }

    /// The policy of a seat, unless it must be asked view by view.
    fn bulk(&self, score: u64, seat: usize, player: usize) -> Option<Policy<'a>> {
        public::bulk_policy(&self.profile.parts[player], Some(score), seat)
    }

    /// Calls `work` with the policy of each seat at the score with this index.
    pub fn with_policies<T>(
        &self,
        index: usize,
        round: &PlannedRound,
        rules: &dyn Rules,
        work: impl FnOnce(&[Policy]) -> Result<T>,
    ) -> Result<T> {
        let score = self.plan.scores[index];
        let seats = Seats::of_round(self.game, &self.form, self.profile, score, &round.seats);
        public::with_seats(&seats, rules, &self.profile.parts, work)
    }
}

/// The probability of each of a round's `outcomes`: the value of the round that pays 1 for it
/// alone.
pub(crate) fn chances(
    stages: &dyn Stages,
    kind: u64,
    outcomes: usize,
    policies: &[Policy],
    budget: &Budget,
) -> Result<Vec<Rounded>> {
    let chance = |outcome: usize| {
        let payoffs: Vec<f64> = (0..outcomes).map(|other| f64::from(other == outcome)).collect();
        public::value(
            &*stages.round(kind, &vec![payoffs; policies.len()], None),
            policies,
            0,
            false,
            budget,
        )
    };
    let mut chances = (0..outcomes - 1).map(chance).collect::<Result<Vec<_>>>()?;
    let rest = 1.0 - chances.iter().map(|chance| chance.value).sum::<f64>();
    let mut last = Rounded::new(rest.max(0.0), 1.0, outcomes);
    last.allowance += chances.iter().map(|chance| chance.allowance).sum::<f64>();
    chances.push(last);
    if let Some(bad) =
        chances.iter().map(|chance| chance.value).chain([rest]).find(|&p| p < -CHANCE_TOLERANCE)
    {
        let reason = format!("in a round of kind {kind}, an outcome has the probability {bad}");
        return Err(Error::InvalidGame { history: String::new(), reason });
    }
    Ok(chances)
}
