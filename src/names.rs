//! Options that are chosen by name from a short list.

use crate::{Error, Result};

/// The value named `text`, in any case, or an error that lists the names.
pub(crate) fn parse<T: Copy>(option: &'static str, names: &[(&str, T)], text: &str) -> Result<T> {
    let found = names.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
    found.map(|&(_, value)| value).ok_or_else(|| {
        let known: Vec<&str> = names.iter().map(|&(name, _)| name).collect();
        Error::option(option, format!("{text:?} is not one of {}", known.join(", ")))
    })
}

pub(crate) fn name_of<T: PartialEq>(names: &[(&'static str, T)], value: &T) -> &'static str {
    names.iter().find(|(_, named)| named == value).map_or("?", |&(name, _)| name)
}

/// Implements `FromStr` and `Display` for a type from its list of names.
macro_rules! named {
    ($type:ty, $option:literal, $names:expr) => {
        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                $crate::names::parse($option, &$names, text)
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::names::name_of(&$names, self))
            }
        }
    };
}
pub(crate) use named;
