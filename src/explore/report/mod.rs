//! The explorer: one HTML page that holds its style, its script and its figures.
//!
//! The modules here gather the figures, in the shapes that `../page/types.d.ts` declares.

mod bidding;
mod dice;
mod fields;
mod scores;
mod sets;
mod sucker;

use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};

use super::{cast, lines};
use crate::games::so_long_sucker::{Action, SoLongSucker};
use crate::search::Analysis;
use crate::{Error, Game, Result, Search, Solution};

/// The lines of play on a page take about this much at most. The rarest lines are left out to keep to it.
const MAX_BYTES: usize = 6_000_000;

const TEMPLATE: &str = include_str!("../page/page.html");
const STYLE: &str = include_str!("../page/page.css");
/// Each module comes after those that it imports.
const MODULES: [&str; 9] = [
    include_str!("../page/dom.js"),
    include_str!("../page/summary.js"),
    include_str!("../page/chart.js"),
    include_str!("../page/beliefs.js"),
    include_str!("../page/bidding.js"),
    include_str!("../page/scores.js"),
    include_str!("../page/sets.js"),
    include_str!("../page/sucker.js"),
    include_str!("../page/main.js"),
];

/// A page for exploring a solved game. It works offline, and stays under 10 MB.
#[derive(Clone)]
pub struct Report {
    html: String,
}

impl Report {
    /// The page of a solution: the bidding of Liar's Dice or seven fields, a match's values by
    /// score, or else a tree of the information sets. Above it stand `title`, the value, its
    /// bound and the convergence.
    pub fn new<G: Game + 'static>(title: &str, game: &G, solution: &Solution<G>) -> Result<Self> {
        let profile = solution.profile();
        lines::validate(game, profile)?;
        let body = if let Some((game, profile)) = cast(game).zip(cast(profile)) {
            dice::body(game, profile)?
        } else if let Some((game, profile)) = cast(game).zip(cast(profile)) {
            fields::body(game, profile)?
        } else if let Some((game, profile)) = cast(game).zip(cast(profile)) {
            scores::body(game, profile)?
        } else {
            sets::body(game, profile)?
        };
        let run = json!({ "summary": solution.summary(), "history": thinned(solution.history()) });
        Ok(Self::assemble(title, &run, &body))
    }

    /// The page that steps along the main line of `analysis`, which `search` made of the start of
    /// `game`. It searches on for about `time` to find who wins after each other move.
    pub fn so_long_sucker(
        game: &SoLongSucker,
        search: Search<'_, SoLongSucker>,
        analysis: &Analysis<Action>,
        time: Duration,
    ) -> Result<Self> {
        let body = sucker::body(game, search, analysis, time)?;
        Ok(Self::assemble(&game.to_string(), &Value::Null, &body))
    }

    /// The whole page.
    pub fn html(&self) -> &str {
        &self.html
    }

    /// Writes the page to a file.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        std::fs::write(path, &self.html).map_err(|source| Error::Io { path: path.into(), source })
    }

    fn assemble(title: &str, run: &Value, body: &str) -> Self {
        // Without a "<" no label can end the element that holds the figures.
        let figures = format!(r#"{{"title":{},"run":{run},"body":{body}}}"#, to_json(&title))
            .replace('<', "\\u003c");
        let script: String = MODULES.iter().map(|module| without_imports(module)).collect();
        let html = TEMPLATE
            .replacen(
                r#"<link rel="stylesheet" href="page.css">"#,
                &format!("<style>\n{STYLE}</style>"),
                1,
            )
            .replacen(r#" src="main.js">"#, &format!(">\n{script}"), 1)
            .replacen(r#"id="figures">null"#, &format!(r#"id="figures">{figures}"#), 1);
        Self { html }
    }
}

impl std::fmt::Debug for Report {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Report").field("bytes", &self.html.len()).finish()
    }
}

/// The modules become one, so the imports that the type checker needs are dropped.
fn without_imports(module: &str) -> String {
    let mut is_import = false;
    let keep = |line: &&str| {
        let drops = is_import || line.starts_with("import ");
        is_import = drops && !line.trim_end().ends_with(';');
        !drops
    };
    module.split_inclusive('\n').filter(keep).collect()
}

/// As many of a run's checks as a plot can show, the last included.
fn thinned<T: Copy>(history: &[T]) -> Vec<T> {
    const MOST: usize = 400;
    let stride = history.len().div_ceil(MOST).max(1);
    let shows = |&index: &usize| index < MOST || index % stride == 0 || index + 1 == history.len();
    (0..history.len()).filter(shows).map(|index| history[index]).collect()
}

fn to_json(figures: &impl Serialize) -> String {
    serde_json::to_string(figures).expect("the figures have only strings as keys")
}

/// A probability in five decimals, which keeps the page small.
fn short(probability: f64) -> f64 {
    (probability * 1e5).round() / 1e5
}
