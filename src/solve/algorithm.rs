//! The names of the solving methods.

use serde::{Deserialize, Serialize};

/// A solving method. It prints and parses as its name on the command line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Algorithm {
    /// The fastest method that applies to the game.
    #[default]
    Auto,
    /// Counterfactual regret minimisation.
    Cfr,
    /// CFR+, which forgets negative regret.
    #[serde(rename = "cfr+")]
    CfrPlus,
    /// Discounted CFR.
    Dcfr,
    /// Predictive CFR+.
    #[serde(rename = "pcfr+")]
    PcfrPlus,
    /// Monte Carlo CFR with external sampling, for games too large to compile.
    Mccfr,
    /// Backward induction, for games of perfect information.
    Search,
    /// An answer in exact fractions.
    Exact,
    /// Follows the logit equilibria to their limit, for small games of any number of players.
    Logit,
}

const NAMES: [(&str, Algorithm); 9] = [
    ("auto", Algorithm::Auto),
    ("cfr", Algorithm::Cfr),
    ("cfr+", Algorithm::CfrPlus),
    ("dcfr", Algorithm::Dcfr),
    ("pcfr+", Algorithm::PcfrPlus),
    ("mccfr", Algorithm::Mccfr),
    ("search", Algorithm::Search),
    ("exact", Algorithm::Exact),
    ("logit", Algorithm::Logit),
];

crate::names::named!(Algorithm, "algorithm", NAMES);
