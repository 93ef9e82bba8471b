//! The library's errors as Python's exceptions.

use parlour::Error;
use parlour::formats::gambit::Reading;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

/// An error on its way to Python. It can be made without the GIL.
pub enum Fault {
    Library(Error),
    /// The name of a class in `parlour._errors`, and the message.
    Named(&'static str, String),
    Python(PyErr),
}

pub type Result<T> = std::result::Result<T, Fault>;

impl Fault {
    pub fn option(message: impl Into<String>) -> Self {
        Self::Named("OptionError", message.into())
    }

    pub fn strategy(reason: impl std::fmt::Display) -> Self {
        Self::Named("StrategyError", format!("invalid strategy: {reason}"))
    }

    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::Named("UnsupportedError", message.into())
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Library(error)
    }
}

impl From<PyErr> for Fault {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        Self::Named("Error", error.to_string())
    }
}

impl From<Fault> for PyErr {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Library(error) => from_library(&error),
            Fault::Named(class, message) => exception(class, message),
            Fault::Python(error) => error,
        }
    }
}

fn from_library(error: &Error) -> PyErr {
    let class = match error {
        Error::InvalidOption { .. } => "OptionError",
        Error::Parse { .. } => "ParseError",
        Error::Ambiguous { cause, readings, .. } => {
            let choices = Reading::choices(readings, |name, value| format!("{name}={value:?}"));
            return exception("ParseError", format!("{cause}; in parlour.game, {choices}"));
        }
        Error::Occupied { .. } => {
            return exception("OptionError", format!("{error} with force=True"));
        }
        Error::InvalidGame { .. } => "GameError",
        Error::ImperfectRecall { .. } => "ImperfectRecallError",
        Error::InvalidStrategy { .. } => "StrategyError",
        Error::TooLarge { .. } => "TooLargeError",
        Error::Unsupported { .. } => "UnsupportedError",
        Error::SavedFile { .. } => "SavedFileError",
        Error::Stopped { .. } => "StoppedError",
        Error::Job { .. } => "JobError",
        // From the number, Python picks a subclass such as `FileNotFoundError`.
        Error::Io { source, .. } => {
            return match source.raw_os_error() {
                Some(number) => PyOSError::new_err((number, error.to_string())),
                None => std::io::Error::new(source.kind(), error.to_string()).into(),
            };
        }
        _ => "Error",
    };
    exception(class, error.to_string())
}

fn exception(class: &str, message: String) -> PyErr {
    Python::attach(|py| {
        let made = py.import("parlour._errors").and_then(|all| all.call_method1(class, (message,)));
        made.map_or_else(|error| error, PyErr::from_value)
    })
}
