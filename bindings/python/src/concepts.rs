//! Lists of equilibria, and other kinds, for a game in Gambit's form.

use parlour::formats::gambit::GambitGame;
use parlour::{Budget, equilibria};
use serde_json::{Value, json};

use crate::erased::Solved;
use crate::errors::{Fault, Result};

/// The profiles of a concept, and whatever else is known of them.
pub fn find(
    game: &GambitGame,
    concept: &str,
    precision: f64,
    budget: &Budget,
) -> Result<(Vec<Solved>, Value)> {
    let (solutions, facts) = match concept {
        "all" | "pure" => {
            let list = if concept == "all" { equilibria::all } else { equilibria::pure };
            let found = list(game, budget)?;
            (found.solutions, json!({ "complete": found.complete }))
        }
        "sequential" => {
            let found = equilibria::sequential(game, budget)?;
            (vec![found.solution], json!({ "gap": found.gap, "beliefs": found.beliefs }))
        }
        "logit" => {
            let found = equilibria::logit(game, precision, budget)?;
            (vec![found.solution], json!({ "gap": found.gap }))
        }
        "correlated" => (Vec::new(), json!(equilibria::correlated(game, budget)?)),
        "coarse-correlated" => (Vec::new(), json!(equilibria::coarse_correlated(game, budget)?)),
        _ => return Err(Fault::option(format!("there is no concept {concept:?}"))),
    };
    Ok((solutions.into_iter().map(Solved::new).collect(), facts))
}
