//! A run: its iterations, and the best average of each player so far.

use serde::{Deserialize, Serialize};

use super::form::{Form, with_width};
use super::learner::{Learner, Plan, best_response, is_strategy};
use crate::solve::cfr::random_weights;
use crate::solve::simd::squared::{self, GAMMA};
use crate::solve::simd::vector::{Block, Isa, ZERO, with_isa};
use crate::solve::tuning::narrow as tuning;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct NarrowState {
    learners: [Learner; 2],
    pub iterations: u64,
    /// The iteration of the last flush, whose weight in the average is 1, and of the next check.
    flushed: u64,
    next_check: u64,
    /// For each player, a probability for each sequence and hand.
    pub best: [Vec<Block>; 2],
}

pub struct Run {
    pub form: Form,
    pub state: NarrowState,
    /// What each player gets by a best response to the other's best strategy, in scaled payoffs.
    pub best_responses: [f64; 2],
    plans: [Plan; 2],
    values: Vec<Block>,
}

impl NarrowState {
    /// With seed 0 the first strategy is uniform, and with any other it is random.
    pub fn new(form: &Form, seed: u64) -> Self {
        let mut random = random_weights(seed, 0);
        let mut weight = || if seed == 0 { 1.0 } else { random() };
        let learners = form.players.each_ref().map(|own| Learner::new(own, &mut weight));
        let best = [0, 1].map(|player| learners[player].average(&form.players[player]));
        Self { learners, iterations: 0, flushed: 0, next_check: 1, best }
    }

    /// A run that plays these strategies, one probability for each sequence and hand.
    pub fn playing(form: &Form, best: [Vec<Block>; 2]) -> Self {
        // The first iteration weighs 1, so the start holds its own for some thirty.
        let learner =
            |player: usize| Learner::playing(&form.players[player], best[player].clone(), 2e5);
        Self { learners: [0, 1].map(learner), iterations: 0, flushed: 0, next_check: 1, best }
    }

    /// Checks that a run from a file can go on.
    pub fn fits(&self, form: &Form) -> bool {
        let fits = |player: usize| {
            let own = &form.players[player];
            self.learners[player].fits(own) && is_strategy(own, &self.best[player])
        };
        (self.flushed..self.flushed.saturating_add(tuning::FLUSH_INTERVAL))
            .contains(&self.iterations)
            && (self.iterations + 1..1 << 60).contains(&self.next_check)
            && fits(0)
            && fits(1)
    }
}

impl Run {
    pub fn new(form: Form, state: NarrowState) -> Self {
        let plans = form.players.each_ref().map(Plan::new);
        let sequences = form.players[0].sequences.max(form.players[1].sequences);
        let values = vec![ZERO; sequences * form.width];
        let mut run = Self { form, state, best_responses: [0.0; 2], plans, values };
        run.best_responses =
            [0, 1].map(|player| run.respond(player, &run.state.best[1 - player].clone()));
        run
    }

    /// Runs at most `most` iterations, and at least one. Returns whether they ended with a check.
    pub fn advance(&mut self, most: u64) -> bool {
        let state = &self.state;
        let flush = state.next_check.min(state.flushed + tuning::FLUSH_INTERVAL);
        let end = flush.min(state.iterations.saturating_add(most.max(1)));
        with_width!(self.form, |WIDTH| with_isa!(|isa| isa.enter(
            #[inline(always)]
            || self.iterate::<_, WIDTH>(isa, end)
        )));
        if end == flush {
            let factor = self.weight().recip();
            self.state.learners.iter_mut().for_each(|learner| learner.flush(factor));
            self.state.flushed = end;
        }
        let is_due = end == self.state.next_check;
        if is_due {
            self.state.next_check += (end / tuning::CHECK_SHARE).max(tuning::LEAST_CHECK_INTERVAL);
            self.check();
        }
        is_due
    }

    /// That of the present iteration in the average.
    fn weight(&self) -> f64 {
        (self.state.iterations as f64 / self.state.flushed.max(1) as f64).powi(GAMMA)
    }

    #[inline(always)]
    fn iterate<I: Isa, const WIDTH: usize>(&mut self, isa: I, end: u64) {
        self.state.learners[1].play::<I, WIDTH>(
            isa,
            &self.form.players[1],
            &mut self.plans[1],
            0.0,
        );
        while self.state.iterations < end {
            self.state.iterations += 1;
            let (discount, weight) =
                (squared::discount(self.state.iterations) as f32, self.weight() as f32);
            for (player, learner) in self.state.learners.iter_mut().enumerate() {
                let (seat, other) = ((&self.form, player), &self.plans[1 - player]);
                learner.update::<I, WIDTH>(isa, seat, other, discount, &mut self.values);
                learner.play::<I, WIDTH>(
                    isa,
                    &self.form.players[player],
                    &mut self.plans[player],
                    weight,
                );
            }
        }
    }

    /// What a strategy guarantees does not depend on the other, so each is kept on its own.
    fn check(&mut self) {
        for player in 0..2 {
            let average = self.state.learners[player].average(&self.form.players[player]);
            let found = self.respond(1 - player, &average);
            if found < self.best_responses[1 - player] {
                (self.state.best[player], self.best_responses[1 - player]) = (average, found);
            }
        }
    }

    fn respond(&mut self, player: usize, strategy: &[Block]) -> f64 {
        let (plan, values) = (&mut self.plans[1 - player], &mut self.values);
        with_width!(self.form, |WIDTH| with_isa!(|isa| isa.enter(
            #[inline(always)]
            || best_response::<_, WIDTH>(isa, (&self.form, player), strategy, plan, values)
        )))
    }
}
