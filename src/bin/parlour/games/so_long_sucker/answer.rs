//! The answers of the search, in words and in JSON.

use parlour::Game;
use parlour::game::PlayerSet;
use parlour::games::so_long_sucker::{Action, PLAYER_LETTERS, PLAYER_NAMES, SoLongSucker};
use parlour::search::Analysis;
use serde_json::{Value, json};

/// What the search found, for scripts and for people.
pub struct Answer {
    pub json: Value,
    pub rows: Vec<[String; 2]>,
    pub main_line: Vec<String>,
    pub complete: bool,
}

impl Answer {
    pub fn forced(coalition: PlayerSet, forced: Option<bool>) -> Self {
        let verdict = forced.map_or("still open", |forced| if forced { "yes" } else { "no" });
        Self {
            json: json!({ "coalition": letters(coalition), "forced": forced }),
            rows: vec![
                ["Coalition".into(), team(coalition)],
                ["Forces a win".into(), verdict.into()],
            ],
            main_line: Vec::new(),
            complete: forced.is_some(),
        }
    }

    pub fn analysis(game: &SoLongSucker, analysis: &Analysis<Action>) -> Self {
        let (outcome, start) = (analysis.outcome(), game.start());
        let lists = |sets: &[PlayerSet]| sets.iter().copied().map(letters).collect::<Vec<_>>();
        let teams = |sets: &[PlayerSet]| sets.iter().copied().map(team).collect::<Vec<_>>();
        let words = |actions: &[Action]| {
            actions.iter().map(|&action| game.describe(&start, action)).collect::<Vec<_>>()
        };
        let main_line = game.narrate(&start, analysis.main_line());
        let json = json!({
            "possible_winners": letters(outcome.possible_winners()),
            "coalitions": lists(outcome.coalitions()),
            "kingmakers": letters(analysis.kingmakers()),
            "best_moves": words(analysis.best_moves()),
            "main_line": main_line,
            "open": {
                "possible_winners": letters(outcome.open_winners()),
                "coalitions": lists(outcome.open_coalitions()),
                "kingmakers": letters(analysis.open_kingmakers()),
                "best_moves": words(analysis.open_moves()),
            },
        });
        let mut rows = vec![
            row(
                "Possible winners",
                names(outcome.possible_winners()),
                names(outcome.open_winners()),
            ),
            row("Force a win", teams(outcome.coalitions()), teams(outcome.open_coalitions())),
            row("Kingmakers", names(analysis.kingmakers()), names(analysis.open_kingmakers())),
        ];
        for (title, moves) in
            [("Best moves", analysis.best_moves()), ("Open moves", analysis.open_moves())]
        {
            let titles = std::iter::once(title).chain(std::iter::repeat(""));
            rows.extend(titles.zip(words(moves)).map(|(title, words)| [title.into(), words]));
        }
        Self { json, rows, main_line, complete: analysis.is_complete() }
    }

    pub fn add_chances(&mut self, chances: Option<Vec<f64>>) {
        let text = chances.as_ref().map_or("still open".into(), |chances| {
            let each = PLAYER_NAMES.iter().zip(chances).map(|(name, p)| format!("{name} {p:.6}"));
            each.collect::<Vec<_>>().join(", ")
        });
        self.rows.insert(1, ["Win chances".into(), text]);
        self.complete &= chances.is_some();
        self.json["win_chances"] = json!(chances);
    }
}

fn row(title: &str, proven: Vec<String>, open: Vec<String>) -> [String; 2] {
    let text = match (proven.is_empty(), open.is_empty()) {
        (true, true) => "nobody".into(),
        (false, true) => proven.join(", "),
        (true, false) => format!("still open: {}", open.join(", ")),
        (false, false) => format!("{}; still open: {}", proven.join(", "), open.join(", ")),
    };
    [title.into(), text]
}

fn letters(players: PlayerSet) -> Vec<char> {
    players.iter().map(|player| PLAYER_LETTERS[player]).collect()
}

fn names(players: PlayerSet) -> Vec<String> {
    players.iter().map(|player| PLAYER_NAMES[player].into()).collect()
}

fn team(players: PlayerSet) -> String {
    names(players).join("+")
}
