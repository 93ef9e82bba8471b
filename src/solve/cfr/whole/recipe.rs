//! Which rule a run uses, in a form that can be saved.

use serde::{Deserialize, Serialize};

use super::sweep::CompiledRule;
use crate::solve::Algorithm;
use crate::solve::options::Parameters;
use crate::solve::rules::blended::Blended;
use crate::solve::rules::fictitious::FictitiousPlay;
use crate::solve::rules::ireg::IregPrmPlus;
use crate::solve::rules::mirror::MagneticMirrorDescent;
use crate::solve::rules::predictive::Predictive;
use crate::solve::rules::scheduled::{Exponents, Matching, hyperparameter_schedule};
use crate::{Error, Result};

/// Where the schedule of γ begins, in the variant that its paper recommends.
const FIRST_GAMMA: f64 = 30.0;

/// Saved files hold the number of the variant, so a new one goes last.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Recipe {
    /// Saved files have a byte here, which is not used.
    Predictive(u8),
    Blended,
    Published(Algorithm),
    /// The caller's rule of this name.
    Own(String),
    /// A published rule whose schedule lasts so many iterations.
    Scheduled(Algorithm, u64),
}

/// A rule, and the exponent of its weights if that replaces [`UpdateRule::weight`].
///
/// [`UpdateRule::weight`]: crate::rules::UpdateRule::weight
pub(super) type Weighted<'a> = (Box<dyn CompiledRule + 'a>, Option<f64>);

impl Recipe {
    /// `own` is the rule that the caller has given.
    pub fn rule<'a>(
        &self,
        given: &Parameters,
        own: Option<Box<dyn CompiledRule + 'a>>,
    ) -> Result<Weighted<'a>> {
        let rule: Box<dyn CompiledRule> = match (self, own) {
            (Self::Own(name), Some(own)) if own.name() == *name => own,
            (Self::Own(name), _) => {
                let reason = format!("the run to resume needs your own rule {name:?} again");
                return Err(Error::option("rule", reason));
            }
            (_, Some(_)) => return Err(Error::option("rule", "the run to resume uses another")),
            (Self::Predictive(_), _) => Box::new(Predictive),
            (Self::Blended, _) => Box::new(Blended::default()),
            (&Self::Scheduled(algorithm, length), _) => {
                let gamma = given.gamma.unwrap_or(FIRST_GAMMA);
                return Ok((Box::new(hyperparameter_schedule(algorithm, length, gamma)?), None));
            }
            (Self::Published(algorithm), _) => return published(*algorithm, given),
        };
        Ok((rule, given.gamma))
    }

    /// Whether the answer is the best profile met, and not simply the latest.
    pub fn keeps_best(&self) -> bool {
        matches!(self, Self::Predictive(_) | Self::Blended)
    }

    pub fn algorithm(&self) -> Algorithm {
        match self {
            Self::Predictive(_) => Algorithm::PcfrPlus,
            Self::Blended => Algorithm::ParlourCfr,
            Self::Published(algorithm) | Self::Scheduled(algorithm, _) => *algorithm,
            Self::Own(_) => Algorithm::Custom,
        }
    }

    /// What sets it apart from the published rule of that name.
    pub fn variant(&self) -> Option<String> {
        match self {
            Self::Predictive(_) => {
                Some("averaged after each update; the best profile so far".into())
            }
            Self::Blended => Some(
                "discounted regrets with prediction and blended values, and no updates where the \
                 opponent never plays; the best profile so far"
                    .into(),
            ),
            Self::Published(_) => None,
            Self::Scheduled(_, length) => Some(format!("scheduled for {length} iterations")),
            Self::Own(name) => Some(name.clone()),
        }
    }
}

/// The defaults are those of each rule's paper.
fn published<'a>(algorithm: Algorithm, given: &Parameters) -> Result<Weighted<'a>> {
    let exponents = Exponents { alpha: given.alpha, beta: given.beta, gamma: given.gamma };
    let (rule, gamma): (Box<dyn CompiledRule>, f64) =
        match (Matching::new(algorithm, exponents), algorithm) {
            (Some((Matching::Discounted(rule), gamma)), _) => (Box::new(rule), gamma),
            (Some((Matching::Clipped(rule), gamma)), _) => (Box::new(rule), gamma),
            (_, Algorithm::IregPrmPlus) => (Box::new(IregPrmPlus), 0.0),
            (_, Algorithm::FictitiousPlay) => (Box::new(FictitiousPlay), 0.0),
            // Its paper tunes both for each game.
            (_, Algorithm::Mmd) => {
                let step = given.eta.unwrap_or(0.1);
                (
                    Box::new(MagneticMirrorDescent {
                        temperature: given.alpha.unwrap_or(0.05),
                        step,
                    }),
                    0.0,
                )
            }
            _ => return Err(Error::option("algorithm", format!("{algorithm} is no update rule"))),
        };
    Ok((rule, Some(given.gamma.unwrap_or(gamma))))
}
