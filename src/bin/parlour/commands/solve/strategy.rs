//! The strategy that `solve` shows.

use std::time::Duration;

use parlour::formats::saved::StoredGame;
use parlour::formats::strategy_list::{Entry, InformationSets, MAX_HISTORIES, StrategyList};
use parlour::{Budget, Size, Solution};

use crate::games::shown;
use crate::output::{self, Output};

/// The most information sets in JSON, and for people.
const MOST_SETS: usize = 1000;
const MOST_LINES: usize = 24;
/// The most actions on one line for people.
const MOST_ACTIONS: usize = 12;
/// A game with tables of its own is listed only up to this size, so that they keep their time.
const MOST_HISTORIES: f64 = 1e6;
const LEAST_TIME: Duration = Duration::from_millis(200);
const MOST_TIME: Duration = Duration::from_secs(10);

/// The list for JSON, or its head for people. A game that has tables of its own shows people those.
pub fn list(
    game: &StoredGame,
    solution: &Solution<StoredGame>,
    output: Output,
    left: Duration,
) -> Option<StrategyList> {
    if shown(game).details_key().is_some()
        && (!output.is_json() || Size::estimate(game).ok()?.histories() > MOST_HISTORIES)
    {
        return None;
    }
    let budget = Budget::new().time(left.clamp(LEAST_TIME, MOST_TIME));
    let list = InformationSets::first(game, MOST_SETS, &budget).and_then(|sets| {
        (sets.is_whole() || !output.is_json()).then(|| sets.of_solution(solution)).transpose()
    });
    list.inspect_err(|why| output::note(&format!("note: the strategy is left out: {why}"))).ok()?
}

/// How people see more of a solved game's strategy than its head.
pub fn remedy(game: &StoredGame) -> &'static str {
    match Size::estimate(game).is_ok_and(|size| size.histories() <= MAX_HISTORIES) {
        true => "after --save FILE, `parlour strategy FILE` lists it all",
        false => "after --save FILE, `parlour advise` and `parlour report` show more of it",
    }
}

/// `remedy` says how to see the rest of a long list.
pub fn describe(list: &StrategyList, remedy: impl FnOnce() -> &'static str) -> String {
    let mut rows = vec![["Player", "Information set", "Play"].map(String::from)];
    let row = |entry: &Entry| [entry.player.to_string(), entry.label.clone(), play(entry)];
    rows.extend(list.entries().iter().take(MOST_LINES).map(row));
    let rest = match list.entries().len() > MOST_LINES {
        true => format!("and more; {}\n", remedy()),
        false => String::new(),
    };
    output::table(&rows) + &rest
}

fn play(entry: &Entry) -> String {
    let share = |action: usize| match (&entry.exact, entry.probabilities[action]) {
        (_, 1.0) => Some("100%".to_owned()),
        (Some(exact), share) if share > 0.0 && exact[action].len() <= 15 => {
            Some(exact[action].clone())
        }
        (_, share) => (share >= 5e-5).then(|| format!("{:.2}%", 100.0 * share)),
    };
    let shown = |(action, name)| Some(format!("{name}: {}", share(action)?));
    let mut played: Vec<String> = entry.actions.iter().enumerate().filter_map(shown).collect();
    if played.len() > MOST_ACTIONS {
        let more = played.split_off(MOST_ACTIONS).len();
        played.push(format!("and {more} more"));
    }
    played.join(", ")
}
