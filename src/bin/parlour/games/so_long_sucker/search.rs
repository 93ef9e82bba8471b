//! `solve` by search: the questions that the flags ask, and the run that answers them.

use std::path::Path;
use std::time::{Duration, Instant};

use parlour::explore::Report;
use parlour::games::SoLongSucker;
use parlour::{Game, Search};
use serde_json::json;

use super::answer::Answer;
use crate::args::SolverFlags;
use crate::failure::Failure;
use crate::games::shown::{Searched, title};
use crate::output::{self, Output};
use crate::{interrupt, progress};

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// A report gets the time that is left, and no less than this.
const LEAST_REPORT_TIME: Duration = Duration::from_secs(1);

/// What to ask of the search.
#[derive(clap::Args)]
pub struct Questions {
    /// With solve: only ask whether these players, such as R,B, can force a win
    #[arg(long, value_name = "PLAYERS")]
    coalition: Option<String>,
    /// With solve: also find each player's chance to win
    #[arg(long, conflicts_with = "coalition")]
    chances: bool,
}

pub struct Asked {
    pub game: SoLongSucker,
    pub questions: Questions,
}

impl Searched for Asked {
    fn solve(
        &self,
        flags: &SolverFlags,
        page: Option<&Path>,
        output: Output,
    ) -> Result<(), Failure> {
        if page.is_some() && self.questions.coalition.is_some() {
            return Err(Failure::Input("--report cannot be used with --coalition".into()));
        }
        solve(&self.game, &self.questions, flags, page, output)
    }

    fn refuse_questions(&self) -> Result<(), Failure> {
        let Questions { coalition, chances } = &self.questions;
        if coalition.is_some() || *chances {
            return Err(Failure::Input(
                "--coalition and --chances are for solving by search".into(),
            ));
        }
        Ok(())
    }
}

fn solve(
    game: &SoLongSucker,
    questions: &Questions,
    flags: &SolverFlags,
    page: Option<&Path>,
    output: Output,
) -> Result<(), Failure> {
    let (started, time) = (Instant::now(), flags.time.unwrap_or(DEFAULT_TIME));
    let mut search = Search::new(game).memory(flags.memory).time(time);
    search = search.stop_handle(interrupt::stop_handle());
    if let Some(threads) = flags.threads {
        search = search.threads(threads);
    }
    let spinner = progress::spinner(&format!("searching for up to {:.0} s", time.as_secs_f64()));

    let mut analysis = None;
    let mut answer = match &questions.coalition {
        Some(text) => {
            let coalition = game.parse_players(text)?;
            Answer::forced(coalition, search.forces_win(&game.start(), coalition)?)
        }
        None => Answer::analysis(game, analysis.insert(search.solve()?)),
    };
    if questions.chances {
        search = search.time(time.saturating_sub(started.elapsed()));
        answer.add_chances(search.win_chances(&game.start())?);
    }
    let (seconds, positions) = (started.elapsed().as_secs_f64(), search.positions());
    // If the page cannot be written, the answer is still worth showing.
    let written = page.zip(analysis).map_or(Ok(()), |(page, analysis)| {
        let left = time.saturating_sub(started.elapsed()).max(LEAST_REPORT_TIME);
        Report::so_long_sucker(game, search, &analysis, left)?.write(page)
    });
    drop(spinner);

    let Answer { mut json, rows, main_line, complete } = answer;
    json["converged"] = json!(complete);
    json["algorithm"] = json!("search");
    json["seconds"] = json!(seconds);
    json["positions"] = json!(positions);
    output.print(&json, || {
        let ending = if complete { "all proven" } else { "stopped with questions open" };
        let run = format!("{positions} positions, {seconds:.2} s, {ending}");
        let head = vec![["Game".into(), title(game)], ["Search".into(), run]];
        let mut text = output::table(&[head, rows].concat());
        for (index, sentence) in main_line.iter().enumerate() {
            let heading = if index == 0 { "\nMain line\n" } else { "" };
            text += &format!("{heading}{:>3}. {sentence}\n", index + 1);
        }
        Ok(text)
    })?;
    Ok(written?)
}
