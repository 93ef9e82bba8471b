//! Update rules and schedules that are Python functions.
//!
//! The Python code keeps a function's exception, and raises it when the call has ended.

use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};
use parlour::StopHandle;
use parlour::rules::{Exponents, Scheme, Set, Sets, UpdateRule};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

/// A function of the iteration, the player, and the bytes of the sets' sizes, values, regrets and
/// strategy. It gives the bytes of the new regrets and scores.
#[derive(Clone)]
pub struct ArrayRule {
    name: String,
    function: Arc<Py<PyAny>>,
    iteration: u64,
    stop: StopHandle,
}

impl ArrayRule {
    pub fn new(name: &str, function: &Arc<Py<PyAny>>, stop: &StopHandle) -> Self {
        Self { name: name.into(), function: function.clone(), iteration: 0, stop: stop.clone() }
    }

    fn ask(&self, py: Python, sets: &mut Sets) -> Option<()> {
        let [values, regrets, strategy] =
            [sets.values, sets.regrets, sets.strategy].map(|all| PyBytes::new(py, cast_slice(all)));
        let sizes = PyBytes::new(py, cast_slice(sets.sizes));
        let given = (self.iteration, sets.player, sizes, values, regrets, strategy);
        let answer: [Bound<PyBytes>; 2] =
            self.function.bind(py).call1(given).ok()?.extract().ok()?;
        for (to, from) in [&mut *sets.regrets, &mut *sets.strategy].into_iter().zip(answer) {
            let to: &mut [u8] = cast_slice_mut(to);
            to.copy_from_slice(from.as_bytes().get(..to.len())?);
        }
        Some(())
    }
}

impl UpdateRule for ArrayRule {
    fn scheme(&self) -> Scheme {
        Scheme::new().all_at_once()
    }

    fn begin(&mut self, iteration: u64) {
        self.iteration = iteration;
    }

    fn update(&self, set: Set) -> f64 {
        set.value()
    }

    fn update_all(&self, mut sets: Sets) {
        if Python::attach(|py| self.ask(py, &mut sets)).is_none() {
            self.stop.stop();
        }
    }

    fn name(&self) -> String {
        self.name.clone()
    }
}

/// From a function that gives α, β and γ, each a number or `None`.
pub fn schedule(
    function: &Arc<Py<PyAny>>,
    stop: &StopHandle,
) -> impl Fn(u64) -> Exponents + Clone + Send + Sync + use<> {
    let (function, stop) = (function.clone(), stop.clone());
    move |iteration| {
        let found = Python::attach(|py| function.bind(py).call1((iteration,))?.extract());
        let (alpha, beta, gamma) = found.inspect_err(|_: &PyErr| stop.stop()).unwrap_or_default();
        Exponents { alpha, beta, gamma }
    }
}
