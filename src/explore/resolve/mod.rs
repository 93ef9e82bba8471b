//! The one strategy behind advice, play and reports in a duel: the saved one, solved again where it
//! has no answer.
//!
//! What a seat plays at a point depends only on the saved strategies and the path, so the advice
//! along a line of play is a strategy like any other. With two seats, [`guard`] proves that it
//! gives a best response no more than the saved strategy does.

mod guard;
mod repair;
mod subgame;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock, PoisonError};

use super::decisions::{Arrival, Decision, Origin, Plan};
use super::lines::{Lines, RARE, place};
use super::point::{Mix, Point};
use crate::eval::public::{Policy, Walker};
use crate::game::public::Step;
use crate::strategy::Spot;
use crate::{Error, Result, Turn};
use guard::Guard;
use subgame::Subgame;

/// The most numbers to remember of the points met so far.
const MAX_REMEMBERED: usize = 1 << 24;
/// About what it takes to find that a subgame is too large.
const WORK_TO_GIVE_UP: usize = 1_000_000;
/// A re-solve gives the others' hands this share of their prior: whoever leaves the stored tree
/// may not have kept to the strategy before.
const DOUBT: f64 = 0.5;

impl Lines<'_> {
    /// What `seat` plays at its turn after `path`.
    pub fn decision(&self, seat: usize, path: &[Step]) -> Result<Arc<Decision>> {
        let found = self.decision_within(seat, path, usize::MAX)?;
        Ok(found.expect("no limit is reached"))
    }

    /// The same, or `None` if that takes a re-solve and `most_work` has been done already.
    pub fn decision_within(
        &self,
        seat: usize,
        path: &[Step],
        most_work: usize,
    ) -> Result<Option<Arc<Decision>>> {
        let Some(round) = self.table_player else {
            return self.decide(&*self.arrival(seat, path)?, most_work);
        };
        if self.memory.work() >= most_work && !path.is_empty() {
            return Ok(None);
        }
        let before = round.work();
        let mix = round.decision(path).map(|decision| Mix::clone(&decision.mix));
        self.memory.work.fetch_add(round.work() - before, Relaxed);
        let (repaired, range, saving) = Default::default();
        let origin = Origin::Player;
        Ok(mix.map(|mix| Arc::new(Decision { mix, origin, repaired, range, plan: None, saving })))
    }

    fn arrival(&self, seat: usize, path: &[Step]) -> Result<Arc<Arrival>> {
        let known = || self.memory.arrivals.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (self.score, seat, path.to_vec());
        if let Some(arrival) = known().get(&key) {
            return Ok(arrival.clone());
        }
        let (before, point, range, plan) = match path.split_last() {
            Some((&action, earlier)) => {
                let before = self.arrival(seat, earlier)?;
                let (point, range, plan) = self.step(&before, action)?;
                (Some(before), point, range, plan)
            }
            None => {
                let point = self.root()?;
                (None, point.clone(), point.ranges[seat].belief.clone(), None)
            }
        };
        if self.memory.numbers.fetch_add(16 * range.len() + 64, Relaxed) > MAX_REMEMBERED {
            self.memory.numbers.store(0, Relaxed);
            known().clear();
        }
        let (decision, exposure) = (OnceLock::new(), OnceLock::new());
        let arrival = Arc::new(Arrival { seat, before, point, range, plan, decision, exposure });
        known().insert(key, arrival.clone());
        Ok(arrival)
    }

    /// The point, the seat's range and its plan after one more action.
    fn step(&self, from: &Arrival, action: Step) -> Result<(Point, Arc<[f64]>, Option<Plan>)> {
        let point = match self.mix(&from.point)? {
            Some(saved) => {
                let strays = saved.frequency(&from.point, action) <= RARE;
                self.after(&from.point, &saved, action, strays)
            }
            None => self.advance(&from.point, action),
        };
        if self.cursor(&from.point.path).turn() != Turn::Player(from.seat) {
            let plan = from.plan.as_ref().map(|plan| plan.after(action));
            return Ok((point, from.range.clone(), plan));
        }
        let decision = self.decide(from, usize::MAX)?.expect("no limit is reached");
        let (_, range) = self.range_after(from, &decision.mix, action);
        Ok((point, range.into(), decision.plan.as_ref().map(|plan| plan.after(action))))
    }

    /// How often the seat takes `action` under `mix`, and its range afterwards.
    fn range_after(&self, at: &Arrival, mix: &Mix, action: Step) -> (f64, Vec<f64>) {
        let chance = |hand: usize| mix.of(action).map_or(0.0, |row| row[hand] * at.range[hand]);
        let mut range: Vec<f64> = (0..at.range.len()).map(chance).collect();
        let total: f64 = range.iter().sum();
        match self.cursor(&at.point.path).redeal(action) {
            Some(fresh) => range = fresh.iter().map(|p| p * f64::from(total > 0.0)).collect(),
            None if total > 0.0 => range.iter_mut().for_each(|share| *share /= total),
            None => {}
        }
        (total, range)
    }

    /// The policies and spots for a walk in which `seat` keeps to `plan` and the others to defaults.
    fn stance<'p>(
        &'p self,
        seat: usize,
        point: &Point,
        plan: Option<&'p Plan>,
    ) -> (Vec<Policy<'p>>, Vec<Spot>) {
        let seats = self.policies.len();
        let (mut policies, mut spots) = (vec![Policy::Default; seats], vec![Spot::OUTSIDE; seats]);
        (policies[seat], spots[seat]) = match plan {
            Some(plan) => (Policy::Stored(&plan.strategy), plan.spot),
            None => (self.policies[seat], point.spots[seat]),
        };
        (policies, spots)
    }

    fn decide(&self, at: &Arrival, most_work: usize) -> Result<Option<Arc<Decision>>> {
        if let Some(known) = at.decision.get() {
            return Ok(Some(known.clone()));
        }
        let (policies, spots) = self.stance(at.seat, &at.point, at.plan.as_ref());
        let mut walker = Walker::new(self.rules, &policies, at.seat, false);
        walker.at.cursor.seek(&at.point.path);
        if walker.at.cursor.turn() != Turn::Player(at.seat) {
            return Err(Error::strategy("the view belongs to another game"));
        }
        let hands = at.range.len();
        let mut mix = Mix::read(&mut walker, &spots, hands)?;
        let repaired = repair::repair(self, &at.point, &mut mix);
        let origin = (at.plan.as_ref())
            .map_or(Origin::Saved, |plan| Origin::Resolved { is_guarded: plan.is_guarded });
        let (range, plan) = (at.range.clone(), at.plan.clone());
        let mut decision = Decision { mix, origin, repaired, range, plan, saving: Vec::new() };

        let takes_default = matches!(policies[at.seat], Policy::Stored(_));
        let open: Vec<bool> = match policies[at.seat] {
            _ if walker.at.cursor.actions() == 1 => Vec::new(),
            Policy::Stored(own) => vec![own.node(spots[at.seat]).is_none(); hands],
            _ => (0..hands).map(|h| !(self.stores)(at.seat, &place(&at.point.path, h))).collect(),
        };
        if open.contains(&true) {
            let (ranges, stake) = (self.ranges_to_solve(at), (self.stake)()?);
            let worst_case = (self.worst_case)(at.seat);
            let rules = worst_case.as_deref().map_or(self.rules, |rules| rules);
            let subgame = Subgame::new(rules, &at.point.path, ranges);
            self.memory
                .work
                .fetch_add(subgame.as_ref().map_or(WORK_TO_GIVE_UP, Subgame::work), Relaxed);
            match subgame {
                Some(subgame) if takes_default && subgame.is_settled(stake) => {}
                Some(_) if self.memory.work() >= most_work => return Ok(None),
                Some(subgame) => self.resolve(at, subgame, &open, &mut decision)?,
                None => decision.origin = Origin::Unsolved { is_guarded: guard::applies(self, at) },
            }
        }
        Ok(Some(at.decision.get_or_init(|| Arc::new(decision)).clone()))
    }

    fn ranges_to_solve(&self, at: &Arrival) -> Vec<Vec<f64>> {
        let blend = |main: &[f64], prior: &[f64], share: f64| {
            main.iter().zip(prior).map(|(main, p)| (1.0 - share) * main + share * p).collect()
        };
        let mut ranges: Vec<Vec<f64>> =
            at.point.ranges.iter().map(|range| blend(&range.belief, &range.prior, DOUBT)).collect();
        // A hand that the advice never brings here needs an answer too.
        let share = if at.range.iter().any(|&share| share > 0.0) { 1e-4 } else { 1.0 };
        ranges[at.seat] = blend(&at.range, &at.point.ranges[at.seat].prior, share);
        ranges
    }

    /// Gives the `open` hands the play of the solved subgame, or as much of it as is safe.
    fn resolve(
        &self,
        at: &Arrival,
        subgame: Subgame,
        open: &[bool],
        decision: &mut Decision,
    ) -> Result<()> {
        let is_guarded = guard::applies(self, at) && at.plan.as_ref().is_none_or(|p| p.is_guarded);
        let has_range = at.range.iter().any(|&share| share > 0.0);
        let guard = (is_guarded && has_range).then(|| Guard::new(self, at)).transpose()?;
        let (strategy, mut solved, work) = subgame.solve(guard.as_ref().map(Guard::ceilings))?;
        self.memory.work.fetch_add(work, Relaxed);
        self.memory.numbers.fetch_add(strategy.own_actions() * open.len(), Relaxed);
        repair::repair(self, &at.point, &mut solved);

        let plan = Plan { spot: strategy.root(), strategy: Arc::new(strategy), is_guarded };
        let plan = if open.contains(&false) { at.plan.clone() } else { Some(plan) };
        let blend = |share: f64| {
            let of_hand = |hand: usize| if at.range[hand] > 0.0 { share } else { 1.0 };
            decision.mix.blend(&solved, |hand| f64::from(open[hand]) * of_hand(hand))
        };
        let safe = match guard {
            Some(guard) => guard.safest(blend, plan.as_ref())?,
            None => Some((blend(1.0), Vec::new())),
        };
        match safe {
            Some((mix, saving)) => {
                (decision.mix, decision.saving, decision.plan) = (mix, saving, plan);
                decision.origin = Origin::Resolved { is_guarded };
            }
            None => (decision.mix, decision.origin) = (blend(0.0), Origin::Unsolved { is_guarded }),
        }
        Ok(())
    }
}
