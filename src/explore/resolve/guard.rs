//! Keeps a re-solve for one of two seats safe, by exact best responses.
//!
//! Each of the opponent's hands has a *slack*: how much more it may win from a point on without
//! winning more in the whole game than against the saved strategy, plus the tolerance. The slack
//! starts as the tolerance, and grows by all that the opponent's moves give away, as in the reach
//! subgame solving of Brown and Sandholm. It is counted for a range that sums to 1, so the seat's
//! own actions and those of chance share it in proportion to how often they are taken.

use crate::eval::public::{Cost, Walker, dot};
use crate::explore::decisions::{Arrival, Plan};
use crate::explore::lines::Lines;
use crate::explore::point::{Mix, Point};
use crate::game::public::Hands;
use crate::{Budget, Result, Turn};

/// The share of the payoffs' range that a best response may gain from all re-solves in one round.
const TOLERANCE: f64 = 2.5e-4;
/// The share of the slack that a re-solve aims to use. The rest is room for its error.
const USED_SLACK: f64 = 0.75;
/// The most work for a best response to a strategy that plays every line.
const MAX_WORK: f64 = 2e7;
/// The slack of a hand that cannot be here, as a multiple of the payoffs' range.
const AMPLE: f64 = 1e3;

/// Whether there is one opponent, whose exact best response is affordable.
pub(super) fn applies(lines: &Lines, at: &Arrival) -> bool {
    lines.policies.len() == 2
        && (lines.is_in_bulk(at.seat)
            || Cost::estimate(lines.rules, |_| true, MAX_WORK).work() <= MAX_WORK)
}

/// The limits at one turn of the seat.
pub(super) struct Guard<'a> {
    lines: &'a Lines<'a>,
    at: &'a Arrival,
    /// What each of the opponent's hands can win if nothing changes.
    exposure: &'a [f64],
    slack: Vec<f64>,
}

impl<'a> Guard<'a> {
    pub fn new(lines: &'a Lines<'a>, at: &'a Arrival) -> Result<Self> {
        Ok(Self { lines, at, exposure: exposure(lines, at)?, slack: slack(lines, at)? })
    }

    /// What the re-solve should hold each of the opponent's hands to.
    pub fn ceilings(&self) -> Vec<f64> {
        self.exposure.iter().zip(&self.slack).map(|(now, slack)| now + USED_SLACK * slack).collect()
    }

    /// The `blend` with the largest share of new play that is found to be safe when `plan` follows
    /// it, and how much less each of the opponent's hands can then win.
    pub fn safest(
        &self,
        blend: impl Fn(f64) -> Mix,
        plan: Option<&Plan>,
    ) -> Result<Option<(Mix, Vec<f64>)>> {
        let mut share = 1.0;
        for _ in 0..4 {
            let mix = blend(share);
            let saving = self.saving(&mix, plan)?;
            // A best response's value is convex in the strategy, so this much less would do.
            let room = (saving.iter().zip(&self.slack))
                .filter(|(saving, slack)| *saving + *slack < 0.0)
                .map(|(saving, slack)| slack.max(0.0) / -saving)
                .reduce(f64::min);
            match room {
                Some(room) => share *= 0.99 * room,
                None => return Ok(Some((mix, saving))),
            }
        }
        Ok(None)
    }

    fn saving(&self, mix: &Mix, plan: Option<&Plan>) -> Result<Vec<f64>> {
        let (Self { lines, at, .. }, mut saving) = (self, self.exposure.to_vec());
        for (action, _) in mix.rows() {
            let (chance, range) = lines.range_after(at, mix, action);
            if chance > 0.0 {
                let point = lines.advance(&at.point, action);
                let plan = plan.map(|plan| plan.after(action));
                let values = respond(lines, at.seat, &point, &range, plan.as_ref())?;
                saving.iter_mut().zip(values).for_each(|(saving, value)| *saving -= chance * value);
            }
        }
        Ok(saving)
    }
}

/// What each of the opponent's hands wins from `point` on by a best response.
fn respond(
    lines: &Lines,
    seat: usize,
    point: &Point,
    range: &[f64],
    plan: Option<&Plan>,
) -> Result<Vec<f64>> {
    let (policies, spots) = lines.stance(seat, point, plan);
    let worst_case = (lines.worst_case)(seat);
    let rules = worst_case.as_deref().map_or(lines.rules, |rules| rules);
    let mut walker = Walker::new(rules, &policies, 1 - seat, true);
    walker.at.cursor.seek(&point.path);
    walker = walker.merging(Budget::new().memory);
    walker.at.set_reach(seat, range.iter().copied());
    let mut values = vec![0.0; point.ranges[1 - seat].prior.len()];
    walker.add_values(&spots, &mut values);
    walker.finish().map(|()| values)
}

fn exposure<'a>(lines: &Lines, at: &'a Arrival) -> Result<&'a [f64]> {
    if let Some(known) = at.exposure.get() {
        return Ok(known);
    }
    let values = respond(lines, at.seat, &at.point, &at.range, at.plan.as_ref())?;
    Ok(at.exposure.get_or_init(|| values))
}

fn slack(lines: &Lines, at: &Arrival) -> Result<Vec<f64>> {
    let (opponent, stake) = (1 - at.seat, (lines.stake)()?);
    let (Some(before), Some(&action)) = (&at.before, at.point.path.last()) else {
        let mut slack = vec![TOLERANCE * stake; at.point.ranges[opponent].prior.len()];
        if let Hands::Chosen(_) = lines.rules.hands(opponent) {
            let values = exposure(lines, at)?;
            let best = values.iter().copied().fold(f64::MIN, f64::max);
            slack.iter_mut().zip(values).for_each(|(slack, value)| *slack += best - value);
        }
        return Ok(slack);
    };
    let (mut slack, cursor) = (slack(lines, before)?, lines.cursor(&before.point.path));
    if cursor.turn() != Turn::Player(opponent) {
        let saving = before.decision.get().map_or(&[][..], |decision| &decision.saving);
        slack.iter_mut().zip(saving).for_each(|(slack, saving)| *slack += saving);
        return Ok(slack);
    }
    let (best, taken) = (exposure(lines, before)?, exposure(lines, at)?);
    let redealt = cursor.redeal(action).map(|fresh| dot(fresh, taken));
    for (hand, slack) in slack.iter_mut().enumerate() {
        *slack += match cursor.legal_hands(action).is_none_or(|legal| legal[hand]) {
            true => best[hand] - redealt.unwrap_or_else(|| taken[hand]),
            false => AMPLE * stake,
        };
    }
    if redealt.is_some() {
        slack = vec![slack.into_iter().fold(f64::MAX, f64::min); taken.len()];
    }
    Ok(slack)
}
