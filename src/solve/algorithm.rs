//! The names of the solving methods.

use serde::{Deserialize, Serialize};

/// A solving method. It prints and parses as its name on the command line.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum Algorithm {
    /// The fastest method that applies to the game.
    #[default]
    Auto,
    /// Counterfactual regret minimisation.
    Cfr,
    /// CFR+, which forgets negative regret.
    #[serde(rename = "cfr+")]
    #[strum(serialize = "cfr+")]
    CfrPlus,
    /// Discounted CFR.
    Dcfr,
    /// Predictive CFR+.
    #[serde(rename = "pcfr+")]
    #[strum(serialize = "pcfr+")]
    PcfrPlus,
    /// Monte Carlo CFR with external sampling, for games too large to compile.
    Mccfr,
    /// Backward induction, for games of perfect information.
    Search,
    /// An answer in exact fractions.
    Exact,
    /// Follows the logit equilibria to their limit, for small games of any number of players.
    Logit,
    /// CFR+ with discounted regrets.
    #[serde(rename = "dcfr+")]
    #[strum(serialize = "dcfr+")]
    DcfrPlus,
    /// Predictive CFR+ with discounted regrets.
    #[serde(rename = "pdcfr+")]
    #[strum(serialize = "pdcfr+")]
    PdcfrPlus,
    /// Predictive CFR+ with a third of the prediction.
    #[serde(rename = "sapcfr+")]
    #[strum(serialize = "sapcfr+")]
    SapcfrPlus,
    /// Extragradient predictive regret matching, with regrets whose norm never falls.
    #[serde(rename = "ireg-prm+")]
    #[strum(serialize = "ireg-prm+")]
    IregPrmPlus,
    /// Magnetic mirror descent. Its answer is the last iterate, which nears a logit equilibrium.
    Mmd,
    /// Extensive-form fictitious play.
    #[serde(rename = "fictitious-play")]
    FictitiousPlay,
    /// Monte Carlo CFR with outcome sampling.
    #[serde(rename = "outcome-sampling")]
    OutcomeSampling,
    /// The rule that [`Solver::rule`](crate::Solver::rule) was given.
    Custom,
    /// Parlour's own update rules, which [`Auto`](Self::Auto) picks where they apply. They follow
    /// no paper, and cannot be asked for by name.
    #[serde(rename = "parlour-cfr")]
    ParlourCfr,
    /// Discounted CFR with hyperparameter schedules.
    #[serde(rename = "hs-dcfr")]
    HsDcfr,
    /// Predictive CFR+ with a hyperparameter schedule.
    #[serde(rename = "hs-pcfr+")]
    #[strum(serialize = "hs-pcfr+")]
    HsPcfrPlus,
}

impl Algorithm {
    /// Whether it is a published update rule, for the whole tree.
    pub(crate) fn is_update_rule(self) -> bool {
        use Algorithm::*;
        !matches!(
            self,
            Auto | Mccfr | OutcomeSampling | Search | Exact | Logit | Custom | ParlourCfr
        )
    }

    /// Whether the tuned solver runs in its place on a public tree that does not fit whole.
    pub(crate) fn gives_way(self) -> bool {
        matches!(self, Self::Cfr | Self::CfrPlus | Self::Dcfr | Self::PcfrPlus)
    }

    /// Whether it discounts positive regrets, by the exponent α.
    pub(crate) fn has_discount(self) -> bool {
        matches!(self, Self::Dcfr | Self::DcfrPlus | Self::PdcfrPlus)
    }

    pub(crate) fn samples(self) -> bool {
        matches!(self, Self::Mccfr | Self::OutcomeSampling)
    }
}

crate::names::named!(Algorithm, "algorithm");
