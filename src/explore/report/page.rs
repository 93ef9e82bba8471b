//! One HTML page that holds its style, its script and its figures.

use std::path::Path;

use serde_json::Value;

use super::bundle;
use super::json::to_json;
use crate::Result;
use crate::formats::{Destination, FileKind};

/// A page for exploring a strategy. It works offline, and stays under 10 MB.
#[derive(Clone)]
pub struct Report {
    html: String,
}

impl Report {
    /// For [`Destination::probe`].
    pub const KIND: FileKind = FileKind::new("page written by Parlour", |start| {
        let start = String::from_utf8_lossy(start);
        start.starts_with("<!doctype html>")
            && ["<title>Parlour</title>", "content=\"default-src 'none';"]
                .iter()
                .all(|mark| start.contains(mark))
    });

    /// The whole page.
    pub fn html(&self) -> &str {
        &self.html
    }

    /// Names the saved strategy in the commands that the page gives for the lines it leaves out.
    #[must_use]
    pub fn saved_as(self, file: impl AsRef<Path>) -> Self {
        let name = to_json(&file.as_ref().to_string_lossy()).replace('<', "\\u003c");
        let named = format!(r#"id="figures">{{"file":{name}"#);
        Self { html: self.html.replacen(r#"id="figures">{"file":null"#, &named, 1) }
    }

    /// Shows each player's [chance to win](crate::Search::win_chances) on a page of So Long Sucker.
    /// An empty list says that the search did not find them in time.
    #[must_use]
    pub fn win_chances(self, chances: &[f64]) -> Self {
        let shown = format!(r#","chances":{},"title":"#, to_json(&chances));
        Self { html: self.html.replacen(r#","chances":null,"title":"#, &shown, 1) }
    }

    /// Writes the page to a file. An earlier page there is replaced once the new one is complete,
    /// and any other file only [by force](Destination::force).
    pub fn write(&self, path: impl Into<Destination>) -> Result<()> {
        path.into().write(Self::KIND, self.html.as_bytes())
    }

    /// `body` is JSON, and `run` is null for a page without a solver's figures.
    pub(in crate::explore) fn assemble(title: &str, run: &Value, body: &str) -> Self {
        // Without a "<" no label can end the element that holds the figures.
        let figures = format!(
            r#"{{"file":null,"chances":null,"title":{},"run":{run},"body":{body}}}"#,
            to_json(&title)
        )
        .replace('<', "\\u003c");
        let html = bundle::report().replacen(
            r#"id="figures">null"#,
            &format!(r#"id="figures">{figures}"#),
            1,
        );
        Self { html }
    }
}

impl std::fmt::Debug for Report {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Report").field("bytes", &self.html.len()).finish()
    }
}
