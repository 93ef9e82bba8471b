//! A long call: without the GIL, on threads of its own, and open to a stop.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use parlour::{Progress, StopHandle};
use pyo3::prelude::*;
use rayon::ThreadPool;

use crate::errors::{Fault, Result};

/// What the waiting thread shares with a call.
#[pyclass(frozen, module = "parlour._native")]
#[derive(Default)]
pub struct Watch {
    pub stop: StopHandle,
    checks: Arc<Mutex<Vec<Progress>>>,
}

impl Watch {
    pub fn hook(&self) -> impl FnMut(&Progress) + Send + use<> {
        let checks = self.checks.clone();
        move |now| checks.lock().unwrap_or_else(PoisonError::into_inner).push(*now)
    }
}

#[pymethods]
impl Watch {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn stop(&self) {
        self.stop.stop();
    }

    /// The checks since the last call.
    fn take_checks(&self) -> Result<String> {
        let checks =
            std::mem::take(&mut *self.checks.lock().unwrap_or_else(PoisonError::into_inner));
        Ok(serde_json::to_string(&checks)?)
    }
}

/// Runs `work` without the GIL, and turns a panic into an error.
pub fn detached<T: Send>(py: Python, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    py.detach(|| catch_unwind(AssertUnwindSafe(work))).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown");
        Err(Fault::Named("Error", format!("a fault in Parlour itself: {text}")))
    })
}

/// The same on a new pool, by default of one thread a core. Rayon's global pool is never started:
/// a forked process, as `ProcessPoolExecutor` makes, would wait forever for its threads.
pub fn pooled<T: Send>(
    py: Python,
    threads: Option<usize>,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    detached(py, || new_pool(threads)?.install(work))
}

fn new_pool(threads: Option<usize>) -> Result<ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
    pool.map_err(|error| Fault::Named("Error", format!("could not start the threads: {error}")))
}

/// A pool for calls that are too short to start their own. A forked process gets a new one.
pub struct KeptPool {
    threads: Option<usize>,
    /// With the process that has its threads.
    pool: Mutex<Option<(u32, Arc<ThreadPool>)>>,
}

impl KeptPool {
    pub fn new(threads: Option<usize>) -> Self {
        Self { threads, pool: Mutex::default() }
    }

    pub fn get(&self) -> Result<Arc<ThreadPool>> {
        let mut kept = self.pool.lock().unwrap_or_else(PoisonError::into_inner);
        // Dropping the parent's pool could wait for a lock that one of its threads held.
        std::mem::forget(kept.take_if(|(process, _)| *process != std::process::id()));
        let pool =
            kept.take().map_or_else(|| new_pool(self.threads).map(Arc::new), |own| Ok(own.1))?;
        Ok(kept.insert((std::process::id(), pool)).1.clone())
    }
}
