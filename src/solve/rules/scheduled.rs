//! Published rules whose exponents change with the iteration.

use super::regret::{Clipped, Discounted};
use super::{Set, UpdateRule};
use crate::{Algorithm, Error, Result};

/// The exponents of one iteration. One that is `None` keeps the rule's default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Exponents {
    /// That of the discount on positive regrets, in DCFR, DCFR+ and PDCFR+.
    pub alpha: Option<f64>,
    /// That of the discount on negative regrets, in DCFR.
    pub beta: Option<f64>,
    /// After iteration t, the average so far is multiplied by (t / (t + 1)) to this power.
    pub gamma: Option<f64>,
}

/// A published rule that matches regrets.
#[derive(Clone)]
pub(crate) enum Matching {
    Discounted(Discounted),
    Clipped(Clipped),
}

impl Matching {
    /// The rule and its γ, unless `algorithm` is no such rule. The defaults are those of its paper.
    pub fn new(algorithm: Algorithm, given: Exponents) -> Option<(Self, f64)> {
        let alpha = |default| given.alpha.unwrap_or(default);
        let clipped = |alpha, prediction| Self::Clipped(Clipped::new(alpha, prediction));
        let discounted = |exponents| Self::Discounted(Discounted::new(exponents));
        let (rule, gamma) = match algorithm {
            Algorithm::Cfr => (discounted(None), 0.0),
            Algorithm::Dcfr => (discounted(Some([alpha(1.5), given.beta.unwrap_or(0.0)])), 2.0),
            Algorithm::CfrPlus => (clipped(None, 0.0), 1.0),
            Algorithm::PcfrPlus => (clipped(None, 1.0), 2.0),
            Algorithm::SapcfrPlus => (clipped(None, 1.0 / 3.0), 2.0),
            Algorithm::DcfrPlus => (clipped(Some(alpha(1.5)), 0.0), 4.0),
            Algorithm::PdcfrPlus => (clipped(Some(alpha(2.3)), 1.0), 5.0),
            _ => return None,
        };
        Some((rule, given.gamma.unwrap_or(gamma)))
    }
}

/// A rule of the CFR family with α, β and γ as functions of the iteration.
///
/// ```
/// use parlour::rules::{Exponents, Scheduled};
/// use parlour::{Algorithm, Solver, games::Kuhn};
///
/// let fading = |t| Exponents { gamma: Some(2.0 + 10.0 / t as f64), ..Exponents::default() };
/// let rule = Scheduled::new(Algorithm::Dcfr, fading)?;
/// assert!(Solver::new(&Kuhn::new(2)?).rule(rule).solve()?.converged());
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone)]
pub struct Scheduled<F> {
    algorithm: Algorithm,
    schedule: F,
    rule: Matching,
    /// The last iteration to begin, with its weight and its γ.
    last: (u64, f64, f64),
}

impl<F: Fn(u64) -> Exponents> Scheduled<F> {
    /// `schedule` gives the exponents of each iteration, counted from 1. It is an error if it gives
    /// one that `algorithm` does not have.
    pub fn new(algorithm: Algorithm, schedule: F) -> Result<Self> {
        let first = schedule(1);
        let Some((rule, gamma)) = Matching::new(algorithm, first) else {
            let reason = format!("{algorithm} takes no schedule; name a rule such as dcfr");
            return Err(Error::option("algorithm", reason));
        };
        let takes_none =
            |name| Error::option(name, format!("the algorithm {algorithm} takes none"));
        if first.alpha.is_some() && !algorithm.has_discount() {
            return Err(takes_none("alpha"));
        } else if first.beta.is_some() && algorithm != Algorithm::Dcfr {
            return Err(takes_none("beta"));
        }
        Ok(Self { algorithm, schedule, rule, last: (1, 1.0, gamma) })
    }

    fn at(&self, iteration: u64) -> (Matching, f64) {
        Matching::new(self.algorithm, (self.schedule)(iteration)).expect("it has been checked")
    }
}

impl<F: Fn(u64) -> Exponents + Send + Sync> UpdateRule for Scheduled<F> {
    fn begin(&mut self, iteration: u64) {
        let (weight, (rule, gamma)) = (self.weight(iteration), self.at(iteration));
        (self.rule, self.last) = (rule, (iteration, weight, gamma));
        match &mut self.rule {
            Matching::Discounted(rule) => rule.begin(iteration),
            Matching::Clipped(rule) => rule.begin(iteration),
        }
    }

    fn weight(&self, iteration: u64) -> f64 {
        let (known, mut weight, mut gamma) =
            if self.last.0 <= iteration { self.last } else { (1, 1.0, self.at(1).1) };
        for earlier in known..iteration {
            if earlier > known {
                gamma = self.at(earlier).1;
            }
            weight *= (1.0 + 1.0 / earlier as f64).powf(gamma);
        }
        weight
    }

    #[inline(always)]
    fn update(&self, set: Set) -> f64 {
        match &self.rule {
            Matching::Discounted(rule) => rule.update(set),
            Matching::Clipped(rule) => rule.update(set),
        }
    }

    fn name(&self) -> String {
        format!("{} with a schedule", self.algorithm)
    }
}

/// The hyperparameter schedules of arXiv 2404.09097, for a run of `length` iterations. They start
/// with the exponent `gamma`, and stay as they end if the run goes on.
pub(crate) fn hyperparameter_schedule(
    algorithm: Algorithm,
    length: u64,
    gamma: f64,
) -> Result<impl UpdateRule + Clone + use<>> {
    let is_dcfr = algorithm == Algorithm::HsDcfr;
    Scheduled::new(if is_dcfr { Algorithm::Dcfr } else { Algorithm::PcfrPlus }, move |iteration| {
        let done = (iteration as f64 / length.max(1) as f64).min(1.0);
        Exponents {
            alpha: is_dcfr.then_some(1.0 + 3.0 * done),
            beta: is_dcfr.then_some(-1.0 - 2.0 * done),
            gamma: Some(gamma - 5.0 * done),
        }
    })
}
