//! A game that the page's first screen offers.

use serde::Serialize;

/// A game's name and flags, from which the page makes a form.
#[derive(Clone, Debug, Serialize)]
pub struct Offer {
    name: String,
    about: String,
    flags: Vec<Flag>,
}

#[derive(Clone, Debug, Serialize)]
struct Flag {
    name: String,
    help: String,
    /// What stands in an empty field. A switch has no field.
    example: Option<String>,
}

impl Offer {
    /// The game that the word `name` opens.
    pub fn new(name: impl Into<String>, about: impl Into<String>) -> Self {
        Self { name: name.into(), about: about.into(), flags: Vec::new() }
    }

    /// Adds `--name VALUE`, or without an `example` of the value the switch `--name`.
    #[must_use]
    pub fn flag(mut self, name: &str, help: &str, example: Option<&str>) -> Self {
        let example = example.map(String::from);
        self.flags.push(Flag { name: name.into(), help: help.into(), example });
        self
    }
}
