//! Turns an equilibrium of CFR into one whose play off the path is a best reply there.
//!
//! CFR learns nothing at a set that the others never lead to, so what it plays there may be a
//! blunder or an empty threat. The remedies are tried from the cheapest on, and one is taken only if
//! `eval` finds that it still meets the target.

use super::tuning::off_path::*;
use crate::eval::off_path::{Met, Way, expected, gain, greatest_gain, has_forced_beliefs, sweep};
use crate::eval::{Evaluation, flat};
use crate::tree::{SequenceForm, normalise};
use crate::{Budget, Result};

type Probabilities = Vec<Vec<f64>>;

pub(super) struct Mended {
    pub probabilities: Probabilities,
    pub evaluation: Evaluation,
    /// The most that a player still gains at a set off the path.
    pub gain: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    /// The sets off the path learn, each as if it were always reached.
    OffPath,
    /// All do so.
    Everywhere,
    /// Only those with forced beliefs do so, and the others learn as in CFR.
    ByReach,
}

pub(super) struct Mender<'a> {
    pub form: &'a SequenceForm,
    /// The NashConv to keep to.
    pub target: f64,
    /// The gain up to which play counts as a best reply.
    pub tolerance: f64,
    pub budget: &'a Budget,
}

impl Mender<'_> {
    /// An equilibrium with better play off the path than `start`, if one is found.
    pub fn mend(&self, start: &Probabilities) -> Result<Option<Mended>> {
        let replied = self.best_replies(start.clone(), &|_, met, _| met.way != Way::OnPath)?;
        let mut mended = self.checked(&replied)?;
        // Where two players share a sum, no threat changes the value, so a long search gains little.
        let is_duel = self.form.is_two_player_constant_sum();
        if !is_duel && !self.is_settled(&mended) {
            mended = self.checked(&self.best_replies(replied, &|_, _, _| true)?)?;
        }
        for scope in [Scope::OffPath, Scope::Everywhere] {
            if !is_duel && !self.is_settled(&mended) {
                mended = self.regret_matching(start.clone(), scope)?;
            }
        }
        if self.is_settled(&mended) {
            return Ok(mended);
        }
        // From here on, a set that several mistakes lead to keeps whatever beliefs deter them.
        let forced = self.with_forced_replies(start.clone())?;
        mended = self.checked(&forced)?;
        if !is_duel && (mended.is_none() || self.forced_gain(&forced) > self.tolerance) {
            mended = self.regret_matching(start.clone(), Scope::ByReach)?.or(mended);
        } else if is_duel
            && self.form.endings.len() <= SMALL_DUEL
            && self.forced_gain(&forced) > self.tolerance
        {
            mended = self.regret_matching(start.clone(), Scope::OffPath)?.or(mended);
        }
        if mended.is_none() {
            let cleaned = self.without_blunders(start.clone())?;
            mended = self.checked(&self.undeterred(cleaned, &|_, _| false)?)?;
        }
        Ok(mended)
    }

    fn is_settled(&self, mended: &Option<Mended>) -> bool {
        mended.as_ref().is_some_and(|mended| mended.gain <= self.tolerance)
    }

    /// `None` unless the profile meets the target.
    fn checked(&self, probabilities: &Probabilities) -> Result<Option<Mended>> {
        self.budget.check()?;
        let evaluation = flat::evaluate(self.form, probabilities)?;
        Ok((evaluation.nash_conv() <= self.target).then(|| {
            let gain = greatest_gain(self.form, probabilities);
            Mended { probabilities: probabilities.clone(), evaluation, gain }
        }))
    }

    fn work_of(&self, rounds: usize) -> usize {
        rounds * self.form.endings.len() * self.form.players()
    }

    /// The players in turn take the best action wherever it gains, until nobody changes. With
    /// perfect information that is backward induction, and needs a round for each move of a line.
    fn best_replies(
        &self,
        mut mix: Probabilities,
        is_free: &dyn Fn(usize, &Met, f64) -> bool,
    ) -> Result<Probabilities> {
        let mut before = usize::MAX;
        for round in 1..=self.form.most_moves() + 1 {
            let mut changes = 0;
            for player in 0..self.form.players() {
                self.budget.check()?;
                sweep(self.form, &mut mix, player, &mut |met, mix| {
                    let Met { way, values, .. } = met;
                    // On the path, a mix that is nearly indifferent holds the equilibrium up.
                    let least =
                        self.tolerance * if way == Way::OnPath { PATH_INERTIA } else { 1.0 };
                    let gained = gain(values, mix);
                    if gained > least && is_free(player, &met, gained) {
                        take_best(values, mix);
                        changes += 1;
                    }
                });
            }
            let has_stalled = changes as f64 > FALL * before as f64;
            if changes == 0 || (has_stalled && self.work_of(round) > FREE_WORK) {
                break;
            }
            before = changes;
        }
        Ok(mix)
    }

    /// Best replies at the sets off the path whose beliefs are forced, and no blunders at the rest.
    fn with_forced_replies(&self, mix: Probabilities) -> Result<Probabilities> {
        let mix = self.without_blunders(mix)?;
        let is_forced = has_forced_beliefs(self.form, &mix, self.tolerance);
        self.undeterred(mix, &|player, met| is_forced[player][met.set.sequences().start])
    }

    /// Best replies at the sets that are free, and wherever one choice alone would miss the target,
    /// as it may once the threat that deterred another is gone.
    fn undeterred(
        &self,
        mix: Probabilities,
        is_free: &dyn Fn(usize, &Met) -> bool,
    ) -> Result<Probabilities> {
        let owners = self.form.decisions.iter().zip(&mix);
        let plans: Vec<_> = owners.map(|(own, mix)| own.plan(mix)).collect();
        self.best_replies(mix, &|player, met, gained| {
            let reach = plans[player][met.set.parent as usize] * met.reach;
            is_free(player, met) || reach * gained > self.target
        })
    }

    /// The most that a player gains at those sets.
    fn forced_gain(&self, mix: &Probabilities) -> f64 {
        let (mut copy, mut most) = (mix.clone(), 0.0);
        for (player, is_forced) in
            has_forced_beliefs(self.form, mix, self.tolerance).iter().enumerate()
        {
            sweep(self.form, &mut copy, player, &mut |met, mix| {
                if is_forced[met.set.sequences().start] {
                    most = gain(met.values, mix).max(most);
                }
            });
        }
        most
    }

    /// Predictive regret matching, for play that has to mix. It goes on for as long as doubling the
    /// rounds lowers the error.
    fn regret_matching(&self, mut mix: Probabilities, scope: Scope) -> Result<Option<Mended>> {
        let mut regrets: Probabilities = mix.iter().map(|own| vec![0.0; own.len()]).collect();
        let (mut sums, mut before) = (regrets.clone(), f64::INFINITY);
        let is_forced = has_forced_beliefs(self.form, &mix, self.tolerance);
        for round in 1..=MOST_ROUNDS {
            for (player, regrets) in regrets.iter_mut().enumerate() {
                self.budget.check()?;
                sweep(self.form, &mut mix, player, &mut |met, mix| {
                    let actions = met.set.sequences();
                    let weight = match scope {
                        Scope::OffPath if met.way == Way::OnPath => return,
                        Scope::ByReach if !is_forced[player][actions.start] => met.reach,
                        _ => 1.0,
                    };
                    match_regrets(met.values, weight, &mut regrets[actions], mix);
                });
                let weight = (round * round) as f64;
                let plan = self.form.decisions[player].plan(&mix[player]);
                for ((sum, share), reach) in sums[player].iter_mut().zip(&mix[player]).zip(plan) {
                    *sum += weight
                        * if scope != Scope::ByReach {
                            *share
                        } else {
                            reach + f64::EPSILON * share
                        };
                }
            }
            if round < FIRST_CHECK || !round.is_power_of_two() {
                continue;
            }
            let mut error = f64::INFINITY;
            for weights in [&mix, &sums] {
                let owners = self.form.decisions.iter().zip(weights);
                let mut found: Probabilities =
                    owners.map(|(own, weights)| own.normalised(weights)).collect();
                let mut own_error = flat::evaluate(self.form, &found)?.nash_conv() - self.target;
                if scope != Scope::ByReach {
                    own_error = own_error.max(greatest_gain(self.form, &found) - self.tolerance);
                } else if own_error <= 0.0 {
                    found = self.with_forced_replies(found)?;
                }
                if own_error <= 0.0
                    && let Some(mended) = self.checked(&found)?
                {
                    return Ok(Some(mended));
                }
                error = error.min(own_error + self.target);
            }
            if error > DOUBLING_GAIN * before && round >= self.free_rounds() {
                break;
            }
            before = error;
        }
        Ok(None)
    }

    fn free_rounds(&self) -> usize {
        (FREE_WORK / self.work_of(1)).min(FREE_ROUNDS)
    }

    /// Changes only what deters nobody: play after a player's own mistake, and actions that lose to
    /// another whatever the player believes.
    fn without_blunders(&self, mut mix: Probabilities) -> Result<Probabilities> {
        let mut is_out: Vec<_> = mix.iter().map(|own| vec![false; own.len()]).collect();
        self.form.mark_plainly_dominated(&mut is_out);
        for (player, is_out) in is_out.iter().enumerate() {
            self.budget.check()?;
            let plan = self.form.decisions[player].plan(&mix[player]);
            sweep(self.form, &mut mix, player, &mut |Met { set, way, values, .. }, mix| {
                if plan[set.parent as usize] == 0.0 || is_out[set.parent as usize] {
                    take_best(values, mix);
                } else if way != Way::OnPath {
                    let lost =
                        mix.iter_mut().zip(&is_out[set.sequences()]).filter(|(_, out)| **out);
                    let lost: f64 = lost.map(|(share, _)| std::mem::take(share)).sum();
                    mix[best(values)] += lost;
                    normalise(mix);
                }
            });
        }
        Ok(mix)
    }
}

fn best(values: &[f64]) -> usize {
    (0..values.len()).reduce(|a, b| if values[b] > values[a] { b } else { a }).unwrap_or(0)
}

fn take_best(values: &[f64], mix: &mut [f64]) {
    mix.fill(0.0);
    mix[best(values)] = 1.0;
}

fn match_regrets(values: &[f64], weight: f64, regrets: &mut [f64], mix: &mut [f64]) {
    let value = expected(values, mix);
    let after = |regret: f64, own: f64| (regret + weight * (own - value)).max(0.0);
    regrets.iter_mut().zip(values).for_each(|(regret, &own)| *regret = after(*regret, own));
    let scores = regrets.iter().zip(values).map(|(&regret, &own)| after(regret, own));
    if scores.clone().any(|score| score > 0.0) {
        mix.iter_mut().zip(scores).for_each(|(share, score)| *share = score);
        normalise(mix);
    }
}
