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
use crate::solve::rules::regret::{Clipped, Discounted};
use crate::{Error, Result};

/// Saved files hold the number of the variant, so a new one goes last.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Recipe {
    /// Saved files have a byte here, which is not used.
    Predictive(u8),
    Blended,
    Published(Algorithm),
    /// The caller's rule of this name.
    Own(String),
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
                let reason = format!("the run to resume needs the rule {name:?}, given from Rust");
                return Err(Error::option("rule", reason));
            }
            (_, Some(_)) => return Err(Error::option("rule", "the run to resume uses another")),
            (Self::Predictive(_), _) => Box::new(Predictive),
            (Self::Blended, _) => Box::new(Blended::default()),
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
            Self::Published(algorithm) => *algorithm,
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
            Self::Own(name) => Some(name.clone()),
        }
    }
}

/// The defaults are those of each rule's paper.
fn published<'a>(algorithm: Algorithm, given: &Parameters) -> Result<Weighted<'a>> {
    let alpha = |default| given.alpha.unwrap_or(default);
    let (rule, gamma): (Box<dyn CompiledRule>, f64) = match algorithm {
        Algorithm::Cfr => (Box::new(Discounted::new(None)), 0.0),
        Algorithm::Dcfr => {
            (Box::new(Discounted::new(Some([alpha(1.5), given.beta.unwrap_or(0.0)]))), 2.0)
        }
        Algorithm::CfrPlus => (Box::new(Clipped::new(None, 0.0)), 1.0),
        Algorithm::PcfrPlus => (Box::new(Clipped::new(None, 1.0)), 2.0),
        Algorithm::SapcfrPlus => (Box::new(Clipped::new(None, 1.0 / 3.0)), 2.0),
        Algorithm::DcfrPlus => (Box::new(Clipped::new(Some(alpha(1.5)), 0.0)), 4.0),
        Algorithm::PdcfrPlus => (Box::new(Clipped::new(Some(alpha(2.3)), 1.0)), 5.0),
        Algorithm::IregPrmPlus => (Box::new(IregPrmPlus), 0.0),
        Algorithm::FictitiousPlay => (Box::new(FictitiousPlay), 0.0),
        // Its paper tunes both for each game.
        Algorithm::Mmd => {
            let step = given.eta.unwrap_or(0.1);
            (Box::new(MagneticMirrorDescent { temperature: alpha(0.05), step }), 0.0)
        }
        _ => return Err(Error::option("algorithm", format!("{algorithm} is no update rule"))),
    };
    Ok((rule, Some(given.gamma.unwrap_or(gamma))))
}
