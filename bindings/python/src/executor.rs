//! A Python object as the library's executor.

use std::sync::Arc;

use parlour::Budget;
use parlour::jobs::{self, Executor, Failure, Handle, Keeper};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::call::pooled;
use crate::errors::Fault;

/// Tells the function when to give up.
#[pyclass(frozen, module = "parlour._native")]
pub struct Deadline(Budget);

#[pymethods]
impl Deadline {
    fn has_passed(&self) -> bool {
        self.0.check().is_err()
    }
}

/// The package's `Cluster`. Its methods take the jobs and a [`Deadline`], and return the answers,
/// or `None` if they gave up.
pub struct Cluster(pub Py<PyAny>);

fn answered<T>(
    budget: &Budget,
    call: impl FnOnce(Python, Deadline) -> PyResult<Option<T>>,
) -> Result<T, Failure> {
    let deadline = Deadline(budget.clone());
    let answers = Python::attach(|py| call(py, deadline).map_err(|error| error.to_string()))?;
    answers.ok_or_else(|| match budget.check() {
        Err(stopped) => stopped.into(),
        Ok(()) => "the executor gave up".into(),
    })
}

impl Executor for Cluster {
    fn run(&self, jobs: Vec<Vec<u8>>, budget: &Budget) -> Result<Vec<Vec<u8>>, Failure> {
        answered(budget, |py, deadline| {
            let jobs: Vec<_> = jobs.into_iter().map(|job| PyBytes::new(py, &job)).collect();
            let answers = self.0.bind(py).call_method1("run", (jobs, deadline))?;
            let answers: Option<Vec<Bound<PyBytes>>> = answers.extract()?;
            Ok(answers.map(|all| all.into_iter().map(|one| one.as_bytes().to_vec()).collect()))
        })
    }

    fn keeper(&self) -> Option<&dyn Keeper> {
        let keeps = Python::attach(|py| self.0.getattr(py, "keeps")?.is_truthy(py));
        matches!(keeps, Ok(true)).then_some(self)
    }
}

impl Keeper for Cluster {
    fn run_kept(
        &self,
        jobs: Vec<(Option<Handle>, Vec<u8>)>,
        budget: &Budget,
    ) -> Result<Vec<(Handle, Vec<u8>)>, Failure> {
        answered(budget, |py, deadline| {
            let future = |handle: Handle| Some(handle.downcast_ref::<Py<PyAny>>()?.clone_ref(py));
            let jobs: Vec<_> = (jobs.into_iter())
                .map(|(handle, job)| (handle.and_then(future), PyBytes::new(py, &job)))
                .collect();
            let answers = self.0.bind(py).call_method1("run_kept", (jobs, deadline))?;
            let answers: Option<Vec<(Py<PyAny>, Bound<PyBytes>)>> = answers.extract()?;
            let held = |(future, answer): (_, Bound<PyBytes>)| {
                (Arc::<Py<PyAny>>::new(future) as Handle, answer.as_bytes().to_vec())
            };
            Ok(answers.map(|all| all.into_iter().map(held).collect()))
        })
    }
}

/// A round on a worker.
#[pyclass(frozen, module = "parlour._native")]
pub struct Kept(jobs::Kept);

#[pymethods]
impl Kept {
    #[new]
    fn new(py: Python, bytes: &[u8]) -> Result<Self, Fault> {
        Ok(Self(py.detach(|| jobs::Kept::from_bytes(bytes))?))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> Result<(Bound<'py, PyBytes>,), Fault> {
        Ok((PyBytes::new(py, &py.detach(|| self.0.to_bytes())?),))
    }

    /// Dask places jobs, and spills to disk, by this.
    fn __sizeof__(&self) -> usize {
        self.0.size()
    }

    #[staticmethod]
    fn work<'py>(
        py: Python<'py>,
        earlier: Option<&Self>,
        job: &[u8],
    ) -> Result<(Self, Bound<'py, PyBytes>), Fault> {
        let work = || Ok(jobs::Kept::work(earlier.map(|kept| &kept.0), job)?);
        let (kept, answer) = pooled(py, Some(1), work)?;
        Ok((Self(kept), PyBytes::new(py, &answer)))
    }
}
