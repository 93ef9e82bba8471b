//! What an evaluation on the public tree may cost, given how the strategies are held.

use std::sync::atomic::{AtomicU64, Ordering};

use super::public::{self, Cost, MAX_WORK, Policy};
use crate::game::public::Rules;
use crate::strategy::Part;
use crate::{Error, Game, Result};

/// Some seconds' worth.
const MAX_QUESTIONS: u64 = 5_000_000;

/// Whether a strategy is known to try every action. One in code may play anything, but most play
/// few actions, so those are tried out under an [`Allowance`].
pub(crate) fn roams<G: Game>(part: &Part<G>) -> bool {
    matches!(part, Part::Uniform | Part::Table(_) | Part::Sampled(_))
}

/// Refuses best responses that would take too long, if the players `roam` as listed.
pub(crate) fn require_affordable(
    rules: &dyn Rules,
    roam: impl Iterator<Item = bool>,
) -> Result<()> {
    let stand_in = |roams| if roams { Policy::Uniform } else { Policy::Default };
    let policies: Vec<Policy> = roam.map(stand_in).collect();
    (0..policies.len()).try_for_each(|player| public::require_affordable(rules, &policies, player))
}

/// How often strategies in code may still be asked, in a game too large to ask them everywhere.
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
