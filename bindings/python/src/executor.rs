//! A Python function as the library's executor.

use parlour::Budget;
use parlour::jobs::{Executor, Failure};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

/// Tells the function when to give up.
#[pyclass(frozen, module = "parlour._native")]
pub struct Deadline(Budget);

#[pymethods]
impl Deadline {
    fn has_passed(&self) -> bool {
        self.0.check().is_err()
    }
}

/// It takes the jobs and a [`Deadline`], and returns the answers, or `None` if it gave up.
pub struct Function(pub Py<PyAny>);

impl Executor for Function {
    fn run(&self, jobs: Vec<Vec<u8>>, budget: &Budget) -> Result<Vec<Vec<u8>>, Failure> {
        let answers = Python::attach(|py| {
            let call = || -> PyResult<Option<Vec<Vec<u8>>>> {
                let jobs: Vec<_> = jobs.into_iter().map(|job| PyBytes::new(py, &job)).collect();
                let answers = self.0.bind(py).call1((jobs, Deadline(budget.clone())))?;
                let answers: Option<Vec<Bound<PyBytes>>> = answers.extract()?;
                Ok(answers.map(|all| all.into_iter().map(|one| one.as_bytes().to_vec()).collect()))
            };
            call().map_err(|error| error.to_string())
        })?;
        answers.ok_or_else(|| match budget.check() {
            Err(stopped) => stopped.into(),
            Ok(()) => "the executor gave up".into(),
        })
    }
}
