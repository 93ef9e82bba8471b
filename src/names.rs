//! Options that are chosen by name from a short list.

use strum::VariantArray;

use crate::{Error, Result};

/// The value named `text`, in any case, or an error that lists the names.
pub(crate) fn parse<T>(option: &'static str, text: &str) -> Result<T>
where
    T: VariantArray + Copy + ToString,
{
    let names = || T::VARIANTS.iter().map(T::to_string);
    let found = names().position(|name| name.eq_ignore_ascii_case(text.trim()));
    found.map(|index| T::VARIANTS[index]).ok_or_else(|| {
        let known = names().collect::<Vec<_>>().join(", ");
        Error::option(option, format!("{text:?} is not one of {known}"))
    })
}

/// Implements `FromStr` for the values of an option, which derive strum's `Display` and
/// `VariantArray`.
macro_rules! named {
    ($type:ty, $option:literal) => {
        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                $crate::names::parse($option, text)
            }
        }
    };
}
pub(crate) use named;
