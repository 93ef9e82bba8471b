//! A profile to start from, in the forms that the engines need.

use std::sync::Arc;

use crate::eval::public::{Policy, Seats, evaluate_stored, tabulate, validate};
use crate::game::public::Rules;
use crate::game::stages::Plan;
use crate::game::{PublicForm, StagedForm};
use crate::strategy::{Part, PublicStrategy, StagedStrategy};
use crate::{Budget, Evaluation, Game, Profile, Result};

pub(crate) struct Start<'a, G: Game> {
    pub game: &'a G,
    pub profile: &'a Profile<G>,
    /// The profile's figures, if they have been found.
    pub evaluation: Option<&'a Evaluation>,
}

impl<G: Game> Start<'_, G> {
    pub fn public_strategies(&self, budget: &Budget) -> Result<Vec<Arc<PublicStrategy>>> {
        let form = PublicForm::of(self.game)?;
        validate(self.game, self.profile)?;
        let stored = |part: &Part<G>| match part {
            Part::Public(strategy) => Some(strategy.clone()),
            _ => None,
        };
        match self.profile.parts.iter().map(stored).collect() {
            Some(all) => Ok(all),
            None => of_seats(&Seats::of_game(self.game, &form, self.profile), form.rules, budget),
        }
    }

    /// The figures of its [`public_strategies`](Self::public_strategies).
    pub fn evaluate(
        &self,
        strategies: &[Arc<PublicStrategy>],
        budget: &Budget,
    ) -> Result<Evaluation> {
        let is_stored = self.profile.parts.iter().all(|part| matches!(part, Part::Public(_)));
        match self.evaluation.filter(|_| is_stored) {
            Some(known) => Ok(known.clone()),
            None => evaluate_stored(PublicForm::of(self.game)?.rules, strategies, budget),
        }
    }

    pub fn staged_strategy(&self, plan: &Plan, budget: &Budget) -> Result<Arc<StagedStrategy>> {
        let (form, parts) = (StagedForm::of(self.game)?, &self.profile.parts);
        if let Some(Part::Staged(first)) = parts.first()
            && parts.iter().all(|part| matches!(part, Part::Staged(own) if Arc::ptr_eq(own, first)))
        {
            first.validate_within(form.stages, plan, budget)?;
            return Ok(first.clone());
        }
        let mut strategy = StagedStrategy::default();
        for (index, round) in plan.forwards() {
            let score = plan.scores[index];
            let seats = Seats::of_round(self.game, &form, self.profile, score, &round.seats);
            let stored = strategy.add_round(of_seats(&seats, &*round.unpaid(form.stages), budget)?);
            strategy.assign(score, stored);
        }
        Ok(Arc::new(strategy))
    }
}

fn of_seats(seats: &Seats, rules: &dyn Rules, budget: &Budget) -> Result<Vec<Arc<PublicStrategy>>> {
    seats.with_policies(&seats.ask, |policies| {
        let of_seat = |(seat, policy): (usize, &Policy)| match policy {
            Policy::Stored(strategy) => {
                strategy.validate(rules, seat).map(|()| Arc::new((*strategy).clone()))
            }
            _ => tabulate(rules, policies[seat], seat, budget).map(Arc::new),
        };
        policies.iter().enumerate().map(of_seat).collect()
    })
}
