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
