//! Refuses evaluations on the public tree that would take too long.

use std::sync::atomic::{AtomicU64, Ordering};

use super::cost::{Cost, MAX_WORK};
use crate::game::public::Rules;
use crate::strategy::Part;
use crate::{Error, Game, Result};

/// How often one evaluation may call strategies in code: some seconds of work.
const MAX_QUESTIONS: u64 = 5_000_000;

/// Whether a strategy is known to play every action. One in code may do so too, but most play few
/// actions, so those are tried under an [`Allowance`].
pub(crate) fn has_full_support<G: Game>(part: &Part<G>) -> bool {
    match part {
        Part::Custom(strategy) => strategy.has_full_support(),
        _ => matches!(part, Part::Uniform | Part::Table(_) | Part::Sampled(_)),
    }
}

/// Refuses best responses that would take too long. `full_support` says for each player whether
/// they play every action. The others, and any that it leaves out, take default actions.
pub(crate) fn require_affordable(rules: &dyn Rules, full_support: &[bool]) -> Result<()> {
    for player in 0..rules.players() {
        let tries_all = |mover| mover == player || full_support.get(mover) == Some(&true);
        let cost = Cost::estimate(rules, tries_all, MAX_WORK);
        if cost.work() > MAX_WORK {
            let nodes = match cost.nodes {
                nodes if nodes <= MAX_WORK => format!("about {nodes:.1e}"),
                nodes if nodes.is_finite() => format!("at least {nodes:.1e}"),
                _ => "far too many".into(),
            };
            return Err(Error::too_large(
                format!("an exact best response walks {nodes} nodes of the public tree"),
                "try the algorithm auto or mccfr, or a smaller game",
            ));
        }
    }
    Ok(())
}

/// [`require_affordable`] for the strategies of a profile.
pub(crate) fn require_affordable_against<G: Game>(
    rules: &dyn Rules,
    parts: &[Part<G>],
) -> Result<()> {
    // A walk that merges histories keeps to a limit of its own.
    let is_stored = |part: &Part<G>| matches!(part, Part::Public(_));
    if parts.iter().all(is_stored) && rules.cursor().summary().is_some() {
        return Ok(());
    }
    require_affordable(rules, &parts.iter().map(has_full_support).collect::<Vec<_>>())
}

/// Counts the calls of strategies in code, in a game too large to call them at every node.
pub(crate) struct Allowance(Option<AtomicU64>);

impl Allowance {
    pub fn new<G: Game>(rules: &dyn Rules, parts: &[Part<G>]) -> Self {
        let is_limited = parts.iter().any(|part| matches!(part, Part::Custom(_)))
            && Cost::estimate(rules, |_| true, MAX_WORK).work() > MAX_WORK;
        Self(is_limited.then(AtomicU64::default))
    }

    pub fn spend(&self) -> Result<()> {
        match &self.0 {
            Some(asked) if asked.fetch_add(1, Ordering::Relaxed) >= MAX_QUESTIONS => {
                Err(Error::too_large(
                    format!("a strategy in code would be asked more than {MAX_QUESTIONS} times"),
                    "try an estimate, or a smaller game",
                ))
            }
            _ => Ok(()),
        }
    }
}
