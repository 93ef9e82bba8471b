//! The limits of a call, and the options of the solver.

use std::sync::Arc;
use std::time::Duration;

use parlour::rules::{Scheduled, Updates};
use parlour::{Algorithm, Budget, Bytes, Game, Solver, TreeKind};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::call::Watch;
use crate::errors::{Fault, Result};
use crate::keywords::{Keywords, With};
use crate::rules::{ArrayRule, schedule};
use crate::strategies;

const MAX_THREADS: usize = 1024;

pub struct Limits {
    pub time: Option<Duration>,
    pub memory: Bytes,
    pub threads: Option<usize>,
}

impl Limits {
    pub fn new(given: &Bound<PyDict>) -> Result<Self> {
        Keywords::read(given, Self::read)
    }

    fn read(given: &mut Keywords) -> Result<Self> {
        let duration = |seconds: f64| match Duration::try_from_secs_f64(seconds) {
            Err(_) if seconds > 0.0 => Ok(Duration::from_secs(u32::MAX.into())),
            found => found.map_err(|_| {
                Fault::option(format!("invalid time: {seconds} is not 0 or more seconds"))
            }),
        };
        let time = given.number("time")?.map(duration).transpose()?;
        let memory = given.take::<Bound<PyAny>>("memory", "a size")?;
        let memory = memory.map_or(Ok(Bytes::DEFAULT_LIMIT), |size| size.to_string().parse())?;
        match given.count("threads")? {
            Some(threads) if !(1..=MAX_THREADS).contains(&threads) => Err(Fault::option(format!(
                "invalid threads: {threads} is not from 1 to {MAX_THREADS}"
            ))),
            threads => Ok(Self { time, memory, threads }),
        }
    }

    pub fn budget(&self, watch: &Watch) -> Budget {
        let budget = Budget::new().memory(self.memory).stop_handle(watch.stop.clone());
        budget.with(self.time, Budget::time)
    }
}

/// A history, and the probabilities of the actions after it, all by their labels.
type Lock = (Vec<String>, Vec<(String, f64)>);

pub struct Options {
    pub limits: Limits,
    target: Option<f64>,
    iterations: Option<u64>,
    algorithm: Option<Algorithm>,
    tree: Option<TreeKind>,
    seed: Option<u64>,
    trace: Option<Vec<u64>>,
    alpha: Option<f64>,
    beta: Option<f64>,
    gamma: Option<f64>,
    eta: Option<f64>,
    updates: Option<Updates>,
    /// With its name.
    rule: Option<(String, Arc<Py<PyAny>>)>,
    schedule: Option<Arc<Py<PyAny>>>,
    locks: Vec<Lock>,
    only_samples: bool,
}

impl Options {
    pub fn new(given: &Bound<PyDict>) -> Result<Self> {
        Keywords::read(given, |given| {
            Ok(Self {
                limits: Limits::read(given)?,
                target: given.number("target")?,
                iterations: given.take("iterations", "a whole number of 0 or more")?,
                algorithm: given.parsed("algorithm")?,
                tree: given.parsed("tree")?,
                seed: given.take("seed", "a whole number of 0 or more")?,
                trace: given.take("trace", "a list of whole numbers of 0 or more")?,
                alpha: given.number("alpha")?,
                beta: given.number("beta")?,
                gamma: given.number("gamma")?,
                eta: given.number("eta")?,
                updates: given.parsed("updates")?,
                rule: given.take("rule", "a function")?.map(|(name, own)| (name, Arc::new(own))),
                schedule: given.take("schedule", "a function")?.map(Arc::new),
                locks: given.take("locks", "a list")?.unwrap_or_default(),
                only_samples: false,
            })
        })
    }

    /// The threads are left to the caller's pool.
    pub fn solver<'a, G: Game>(&self, game: &'a G, watch: &Watch) -> Result<Solver<'a, G>> {
        let mut solver = Solver::new(game)
            .memory(self.limits.memory)
            .stop_handle(watch.stop.clone())
            .on_progress(watch.hook())
            .with(self.limits.time, Solver::time)
            .with(self.target, Solver::target)
            .with(self.iterations, Solver::iterations)
            .with(self.algorithm, Solver::algorithm)
            .with(self.tree, Solver::tree)
            .with(self.seed, Solver::seed)
            .with(self.trace.clone(), Solver::trace)
            .with(self.alpha, Solver::alpha)
            .with(self.beta, Solver::beta)
            .with(self.gamma, Solver::gamma)
            .with(self.eta, Solver::eta)
            .with(self.updates, Solver::updates);
        for (history, shares) in &self.locks {
            let turn = strategies::turn_after(game, history)?;
            let mix = strategies::mix_of(game, &turn, shares)?;
            solver = solver.lock(turn.player, turn.view, mix);
        }
        Ok(match (&self.rule, &self.schedule, self.algorithm) {
            (Some(_), _, Some(_)) => {
                return Err(Fault::option("give an algorithm or a rule, not both"));
            }
            (Some((name, function)), ..) => {
                solver.rule(ArrayRule::new(name, function, &watch.stop))
            }
            (_, Some(function), algorithm) => {
                let exponents = schedule(function, &watch.stop);
                solver.rule(Scheduled::new(algorithm.unwrap_or_default(), exponents)?)
            }
            _ if self.only_samples => solver.only_sample(),
            _ => solver,
        })
    }

    /// For a game whose rules stay in Python, which can only be sampled, on one thread.
    pub fn for_live_game(mut self) -> Result<Self> {
        let algorithm = *self.algorithm.get_or_insert(Algorithm::Mccfr);
        if !matches!(algorithm, Algorithm::Mccfr | Algorithm::OutcomeSampling)
            || self.schedule.is_some()
        {
            let reason = format!(
                "a game that is not walked takes mccfr or outcome-sampling, not {algorithm}"
            );
            return Err(Fault::unsupported(reason));
        }
        (self.only_samples, self.limits.threads) = (true, Some(1));
        Ok(self)
    }
}

/// The bytes and the seconds of these limits, for work that is done in Python.
#[pyfunction]
pub fn check_limits(given: &Bound<PyDict>) -> Result<(u64, Option<f64>)> {
    Limits::new(given).map(|own| (own.memory.get(), own.time.map(|time| time.as_secs_f64())))
}
