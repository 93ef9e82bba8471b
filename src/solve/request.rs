//! The options of a solve, in a form that can be sent to a worker.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::options::{Options, Parameters};
use super::origin::Origin;
use super::{Algorithm, Solver};
use crate::limits::Limits;
use crate::{Bytes, Error, Game, Result, TreeKind};

#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    algorithm: Algorithm,
    tree: TreeKind,
    target: Option<f64>,
    iterations: Option<u64>,
    seed: u64,
    parameters: Parameters,
    trace: Vec<u64>,
    time: Option<Duration>,
    memory: u64,
    threads: Option<usize>,
}

impl Request {
    /// The game of `solver`, and what is asked of it.
    pub fn of<'a, G: Game>(solver: &Solver<'a, G>) -> Result<(&'a G, Self)> {
        solver.validate()?;
        if !solver.additions.is_empty() || !matches!(solver.origin, Origin::Nothing) {
            let reason =
                "a job takes no locks, no rule of your own, no warm start and no run to resume";
            return Err(Error::unsupported(reason));
        }
        let Options { algorithm, tree, target, iterations, seed, parameters, .. } = solver.options;
        let Limits { time, memory, threads, .. } = solver.options.limits;
        let (trace, memory) = (solver.options.trace.clone(), memory.get());
        let request = Self {
            algorithm,
            tree,
            target,
            iterations,
            seed,
            parameters,
            trace,
            time,
            memory,
            threads,
        };
        Ok((solver.game, request))
    }

    pub fn memory(&self) -> Bytes {
        Bytes::new(self.memory)
    }

    pub fn solver<G: Game>(self, game: &G) -> Solver<'_, G> {
        let Self { algorithm, tree, target, iterations, seed, parameters, time, threads, .. } =
            self;
        let limits = Limits { time, memory: self.memory(), threads, ..Limits::default() };
        let mut solver = Solver::new(game);
        solver.options = Options {
            algorithm,
            tree,
            target,
            iterations,
            seed,
            parameters,
            trace: self.trace,
            limits,
            ..Options::default()
        };
        solver
    }
}
