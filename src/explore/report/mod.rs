//! The report: a page for exploring a strategy.
//!
//! The modules here gather the figures, in the shapes that `../page/types.d.ts` declares.

mod bidding;
pub(super) mod bundle;
pub(super) mod json;
pub(super) mod names;
pub(super) mod node;
mod page;
mod scores;
mod sets;

use serde_json::{Value, json};

pub use page::Report;

use names::player_names;

use super::caution;
use super::rounds::Rounds;
use crate::{Budget, Game, Progress, Result, Solution};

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
        let profile = solution.profile();
        let rounds = Rounds::new(game, profile, budget)?;
        let body = match rounds.scores() {
            Some(scores) => scores::body(&rounds, scores)?,
            None => {
                let mut room = bidding::Room::default();
                match rounds.with_lines(None, |lines| bidding::body(lines, &mut room, 1.0))? {
                    Some(Some(chart)) => room.with_charts(&chart),
                    _ => sets::body(game, profile, budget)?,
                }
            }
        };
        Ok(Self::assemble(title, &run(game, solution)?, &body))
    }
}

/// The figures at the top of a page.
pub(super) fn run<G: Game>(game: &G, solution: &Solution<G>) -> Result<Value> {
    Ok(json!({
        "summary": solution.summary(),
        "history": thinned(solution.history()),
        "caution": caution(game, solution.summary().nash_conv)?,
        "first": player_names(game).first(),
        "isDuel": game.players() == 2 && game.constant_sum().is_some(),
    }))
}

/// As many of a run's checks as a plot can show, the last included.
fn thinned(history: &[Progress]) -> Vec<Progress> {
    const MOST: usize = 400;
    let stride = history.len().div_ceil(MOST).max(1);
    let shows = |&index: &usize| index < MOST || index % stride == 0 || index + 1 == history.len();
    (0..history.len()).filter(shows).map(|index| history[index]).collect()
}
