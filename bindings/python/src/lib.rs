//! The native part of the Python package. Its calls block without the GIL, and answer in JSON.
//! The package's Python code waits for them, and makes objects of the answers.

mod arena;
mod call;
mod classes;
mod concepts;
mod erased;
mod errors;
mod executor;
mod games;
mod keywords;
mod live;
mod options;
mod rules;
mod search;
mod strategies;
mod studies;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::arena::{arena, standings};
    #[pymodule_export]
    use crate::call::Watch;
    #[pymodule_export]
    use crate::classes::{Game, Profile, Run, Solution, work};
    #[pymodule_export]
    use crate::executor::{Deadline, Kept};
    #[pymodule_export]
    use crate::options::check_limits;
    #[pymodule_export]
    use crate::studies::{advise, exploit, policy, public_states, report, resolve, study};
}
