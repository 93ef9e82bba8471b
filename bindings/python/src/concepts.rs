//! Lists of equilibria, and other kinds.

use parlour::equilibria::{Dominance, LogitFit};
use parlour::formats::saved::StoredGame;
use parlour::{Budget, equilibria};
use serde_json::{Value, json};

use crate::erased::Solved;
use crate::errors::{Fault, Result};

/// The profiles of a concept, and whatever else is known of them. `numbers` has the precision of
/// `logit`, or the counts of `fit`.
pub fn find(
    game: &StoredGame,
    concept: &str,
    numbers: &[Vec<f64>],
    budget: &Budget,
) -> Result<(Vec<Solved>, Value)> {
    let (solutions, facts) = match concept {
        "all" | "pure" => {
            let list = if concept == "all" { equilibria::all } else { equilibria::pure };
            let found = list(game, budget)?;
            (found.solutions, json!({ "complete": found.complete, "continua": found.continua }))
        }
        "sequential" | "logit" => return one_profile(game, concept, numbers, budget),
        "fit" => {
            let LogitFit { lambda, interval, log_likelihood, equilibrium, .. } =
                equilibria::fit_logit(game, numbers, budget)?;
            let facts = json!({ "precision": lambda, "interval": interval, "log_likelihood": log_likelihood, "gap": equilibrium.gap });
            (vec![equilibrium.solution], facts)
        }
        "strict" | "weak" => {
            let kind = if concept == "weak" { Dominance::Weak } else { Dominance::Strict };
            (Vec::new(), json!(equilibria::dominated(game, kind, budget)?))
        }
        "correlated" => (Vec::new(), json!(equilibria::correlated(game, budget)?)),
        "coarse-correlated" => (Vec::new(), json!(equilibria::coarse_correlated(game, budget)?)),
        _ => return Err(Fault::option(format!("there is no concept {concept:?}"))),
    };
    Ok((solutions.into_iter().map(Solved::new).collect(), facts))
}

/// The concepts that also work on a built-in game's public tree.
pub fn one_profile(
    game: &StoredGame,
    concept: &str,
    numbers: &[Vec<f64>],
    budget: &Budget,
) -> Result<(Vec<Solved>, Value)> {
    let (solution, facts) = match numbers.concat()[..] {
        [precision] if concept == "logit" => {
            let found = equilibria::logit(game, precision, budget)?;
            (found.solution, json!({ "gap": found.gap }))
        }
        _ => {
            let found = equilibria::sequential(game, budget)?;
            (found.solution, json!({ "gap": found.gap, "beliefs": found.beliefs }))
        }
    };
    Ok((vec![Solved::new(solution)], facts))
}
