//! The report: a page for exploring a strategy.
//!
//! The modules here gather the figures, in the shapes that `../page/types.d.ts` declares.

mod bidding;
pub(super) mod json;
mod page;
mod scores;
mod sets;

use serde_json::{Value, json};

pub use page::Report;

use super::caution;
use super::rounds::Rounds;
use crate::{Budget, Game, Progress, Result, Solution, Summary};

impl Report {
    /// The page of a solution: a chart of hands by actions or the values by score, if the game's
    /// presenter has them, or else a tree of the information sets. Above it stand `title`, the
    /// value, its bound and the convergence.
    pub fn new<G: Game>(title: &str, game: &G, solution: &Solution<G>) -> Result<Self> {
        Self::within(title, game, solution, &Budget::new())
    }

    /// The same, with the evaluations that the page needs held to `budget`.
    pub fn within<G: Game>(
        title: &str,
        game: &G,
        solution: &Solution<G>,
        budget: &Budget,
    ) -> Result<Self> {
        let (profile, summary) = (solution.profile(), solution.summary());
        let rounds = Rounds::new(game, profile, budget)?;
        let chart = rounds.with_lines(rounds.first_score(), bidding::body)?.flatten();
        let body = match (chart, rounds.scores()) {
            (round, Some(scores)) => scores::body(scores, round),
            (Some(chart), None) => chart,
            (None, None) => sets::body(game, profile, budget)?,
        };
        let run = run_figures(summary, solution.history(), caution(game, summary.nash_conv)?);
        Ok(Self::assemble(title, &run, &body))
    }
}

fn run_figures(summary: &Summary, history: &[Progress], caution: Option<&str>) -> Value {
    json!({ "summary": summary, "history": thinned(history), "caution": caution })
}

/// As many of a run's checks as a plot can show, the last included.
fn thinned(history: &[Progress]) -> Vec<Progress> {
    const MOST: usize = 400;
    let stride = history.len().div_ceil(MOST).max(1);
    let shows = |&index: &usize| index < MOST || index % stride == 0 || index + 1 == history.len();
    (0..history.len()).filter(shows).map(|index| history[index]).collect()
}
