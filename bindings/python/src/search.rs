//! The search of So Long Sucker, with the answers of the command's JSON.

use std::path::PathBuf;

use parlour::formats::Destination;
use parlour::formats::saved::SavedSearch;
use parlour::game::PlayerSet;
use parlour::games::so_long_sucker::{Action, PLAYER_LETTERS, SoLongSucker};
use parlour::search::Analysis;
use parlour::{Game, Search};
use serde_json::{Value, json};

use crate::call::Watch;
use crate::errors::{Fault, Result};
use crate::keywords::{Keywords, With};
use crate::options::Limits;

pub struct Questions {
    coalition: Option<String>,
    chances: bool,
    save: Option<Destination>,
    resume: Option<PathBuf>,
}

impl Questions {
    pub fn read(given: &mut Keywords) -> Result<Self> {
        let force = given.flag("force")?;
        Ok(Self {
            coalition: given.take("coalition", "a string such as \"R,B\"")?,
            chances: given.flag("chances")?,
            save: given
                .take::<PathBuf>("save", "a path")?
                .map(|path| Destination::from(path).force(force)),
            resume: given.take("resume", "a path")?,
        })
    }

    pub fn answer(&self, game: &SoLongSucker, limits: &Limits, watch: &Watch) -> Result<Value> {
        let started = std::time::Instant::now();
        let mut search = Search::new(game).memory(limits.memory).stop_handle(watch.stop.clone());
        let mut coalition =
            self.coalition.as_ref().map(|text| game.parse_players(text)).transpose()?;
        if let Some(path) = &self.resume {
            let file = SavedSearch::read(path)?;
            (search, coalition) = (search.resume(&file)?, coalition.or(file.coalition()));
        }
        if self.chances && coalition.is_some() {
            return Err(Fault::option("chances cannot be asked together with a coalition"));
        }
        let keep = |search: &Search<_>| {
            self.save.iter().try_for_each(|to| search.save(to.clone(), coalition))
        };
        // A place that cannot be written to is an error before the search starts.
        keep(&search)?;
        let left = || limits.time.map(|time| time.saturating_sub(started.elapsed()));
        let search = search.with(left(), Search::time);
        let mut answer = match coalition {
            Some(players) => {
                let forced = search.forces_win(&game.start(), players)?;
                json!({ "coalition": letters(players), "forced": forced, "converged": forced.is_some() })
            }
            None => describe(game, &search.solve()?),
        };
        let search = search.with(left(), Search::time);
        if self.chances {
            let chances = search.win_chances(&game.start())?;
            answer["converged"] = json!(answer["converged"] == true && chances.is_some());
            answer["win_chances"] = json!(chances);
        }
        answer["seconds"] = json!(started.elapsed().as_secs_f64());
        answer["positions"] = json!(search.positions());
        keep(&search)?;
        Ok(answer)
    }
}

fn letters(players: PlayerSet) -> Vec<char> {
    players.iter().map(|player| PLAYER_LETTERS[player]).collect()
}

fn describe(game: &SoLongSucker, analysis: &Analysis<Action>) -> Value {
    let (outcome, start) = (analysis.outcome(), game.start());
    let findings = |winners, coalitions: &[PlayerSet], kingmakers, moves: &[Action]| {
        json!({
            "possible_winners": letters(winners),
            "coalitions": coalitions.iter().copied().map(letters).collect::<Vec<_>>(),
            "kingmakers": letters(kingmakers),
            "best_moves": moves.iter().map(|&one| game.describe(&start, one)).collect::<Vec<_>>(),
        })
    };
    let mut proven = findings(
        outcome.possible_winners(),
        outcome.coalitions(),
        analysis.kingmakers(),
        analysis.best_moves(),
    );
    proven["open"] = findings(
        outcome.open_winners(),
        outcome.open_coalitions(),
        analysis.open_kingmakers(),
        analysis.open_moves(),
    );
    proven["main_line"] = json!(game.narrate(&start, analysis.main_line()));
    proven["converged"] = json!(analysis.is_complete());
    proven
}
