//! Reads keyword arguments, with errors that name them.

use std::str::FromStr;

use pyo3::conversion::FromPyObjectOwned;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{Fault, Result};

pub struct Keywords<'py> {
    left: Bound<'py, PyDict>,
    known: Vec<&'static str>,
}

impl<'py> Keywords<'py> {
    /// Gives `given` to `read`, and refuses any that it does not ask for.
    pub fn read<T>(
        given: &Bound<'py, PyDict>,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut keywords = Self { left: given.copy()?, known: Vec::new() };
        let found = read(&mut keywords)?;
        let Some((stray, _)) = keywords.left.iter().next() else { return Ok(found) };
        let known = keywords.known.join(", ");
        Err(PyTypeError::new_err(format!("no option {stray:?} here; there are {known}")).into())
    }

    /// The value of `name`, unless it is missing or `None`.
    pub fn take<T: FromPyObjectOwned<'py>>(
        &mut self,
        name: &'static str,
        expected: &str,
    ) -> Result<Option<T>> {
        self.known.push(name);
        let value = self.left.call_method1("pop", (name, self.left.py().None()))?;
        if value.is_none() {
            return Ok(None);
        }
        let fault = |_| Fault::option(format!("invalid {name}: {value:?} is not {expected}"));
        value.extract::<T>().map(Some).map_err(fault)
    }

    pub fn count(&mut self, name: &'static str) -> Result<Option<usize>> {
        self.take(name, "a whole number of 0 or more")
    }

    pub fn counts(&mut self, name: &'static str) -> Result<Option<Vec<usize>>> {
        self.take(name, "a list of whole numbers of 0 or more")
    }

    pub fn number(&mut self, name: &'static str) -> Result<Option<f64>> {
        self.take(name, "a number")
    }

    pub fn flag(&mut self, name: &'static str) -> Result<bool> {
        Ok(self.take(name, "True or False")?.unwrap_or(false))
    }

    pub fn parsed<T: FromStr<Err = parlour::Error>>(
        &mut self,
        name: &'static str,
    ) -> Result<Option<T>> {
        Ok(self.take::<String>(name, "a string")?.map(|text| text.parse()).transpose()?)
    }
}

/// Sets an option of a builder, if it is given.
pub trait With: Sized {
    fn with<T>(self, value: Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => set(self, value),
            None => self,
        }
    }
}

impl<Builder> With for Builder {}
