//! `solve` by search: the questions that the flags ask, and the run that answers them.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use parlour::explore::{Report, SuckerProof};
use parlour::formats::Destination;
use parlour::formats::saved::{SavedSearch, StoredGame};
use parlour::game::PlayerSet;
use parlour::games::so_long_sucker::{PLAYER_LETTERS, SoLongSucker};
use parlour::{Game, Search};
use serde_json::json;

use super::answer::Answer;
use super::watch;
use crate::args::SolverFlags;
use crate::failure::Failure;
use crate::games::shown::{Chosen, SearchFiles, Searched, title};
use crate::output::{self, Output};
use crate::{interrupt, progress};

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// Writing a proof takes longer than finding that there is one.
const DEFAULT_PROOF_TIME: Duration = Duration::from_secs(600);
/// A report or a proof gets the time that is left, and no less than this.
const LEAST_REPORT_TIME: Duration = Duration::from_secs(1);

/// What to ask of the search.
#[derive(clap::Args, Default)]
pub struct Questions {
    /// With solve: only ask whether these players, such as R,B, can force a win
    #[arg(long, value_name = "PLAYERS")]
    coalition: Option<String>,
    /// With solve: also find each player's chance to win
    #[arg(long, conflicts_with = "coalition")]
    chances: bool,
    /// With solve: write the coalition's winning strategy here, for `parlour check`
    #[arg(long, value_name = "FILE", requires = "coalition")]
    proof: Option<PathBuf>,
    /// With --proof: use no reduction and no count, so that the rules alone check it
    #[arg(long, requires = "proof")]
    unreduced: bool,
    /// With solve: also write a page that steps along the main line
    // `solve` has a global flag of this name, which clap gives the same value.
    #[arg(long, value_name = "PAGE")]
    report: Option<PathBuf>,
}

pub struct Asked {
    pub game: SoLongSucker,
    pub questions: Questions,
}

/// The game of a saved search, with the question that was asked of it.
pub fn resumed(file: &SavedSearch) -> Result<Chosen, Failure> {
    let Some(StoredGame::SoLongSucker(game)) = file.game() else {
        let cause = "the file is for a game defined in Rust; open it there with Search::resume";
        return Err(Failure::Input(cause.into()));
    };
    let letter = |player: usize| PLAYER_LETTERS.get(player).unwrap_or(&'?');
    let coalition = file.coalition().map(|players| players.iter().map(letter).collect());
    let search =
        Asked { game: game.clone(), questions: Questions { coalition, ..Default::default() } };
    Ok(Chosen { search: Some(Box::new(search)), ..StoredGame::SoLongSucker(game.clone()).into() })
}

impl Searched for Asked {
    fn solve(
        &self,
        flags: &SolverFlags,
        files: SearchFiles,
        output: Output,
    ) -> Result<(), Failure> {
        if files.page.is_some() && self.questions.coalition.is_some() {
            return Err(Failure::Input("--report cannot be used with --coalition".into()));
        }
        solve(&self.game, &self.questions, flags, files, output)
    }

    fn refuse_questions(&self, writes_page: bool) -> Result<(), Failure> {
        if self.questions.report.is_some() && !writes_page {
            return Err(Failure::Input("--report is for solve".into()));
        }
        let Questions { coalition, chances, .. } = &self.questions;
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
    SearchFiles { earlier, save, page, mut outputs }: SearchFiles,
    output: Output,
) -> Result<(), Failure> {
    let proof =
        questions.proof.as_ref().map(|path| outputs.claim(path, SuckerProof::KIND)).transpose()?;
    let default_time = if proof.is_some() { DEFAULT_PROOF_TIME } else { DEFAULT_TIME };
    let (started, time) = (Instant::now(), flags.time.unwrap_or(default_time));
    let mut search = Search::new(game).memory(flags.memory).time(time);
    search = search.stop_handle(interrupt::stop_handle());
    if let Some(threads) = flags.threads {
        search = search.threads(threads);
    }
    let coalition =
        questions.coalition.as_ref().map(|text| game.parse_players(text)).transpose()?;
    if let Some(file) = earlier {
        search = progress::during("reading", || search.resume(&file))?;
    }
    let keep =
        |search: &Search<_>| save.clone().map_or(Ok(()), |path| search.save(path, coalition));
    // A place that cannot be written to is an error before the search starts.
    keep(&search)?;

    let left = || time.saturating_sub(started.elapsed());
    let (search, mut analysis) = (search.time(left()), None);
    let ask = || match coalition {
        Some(players) => {
            search.forces_win(&game.start(), players).map(|yes| Answer::forced(players, yes))
        }
        None => search.solve().map(|found| Answer::analysis(game, analysis.insert(found))),
    };
    // A full disk is no reason to stop searching: the earlier file stands, and room may be made.
    let mut answer = watch::during(&search, || drop(keep(&search)), ask)?;
    let search = search.time(left());
    let find = || progress::during("finding the win chances", || search.win_chances(&game.start()));
    let chances = questions.chances.then(find).transpose()?;
    chances.iter().for_each(|chances| answer.add_chances(chances.clone()));
    let (seconds, positions) = (started.elapsed().as_secs_f64(), search.positions());
    // If a file cannot be written, the answer is still worth showing.
    let saved = progress::during("saving", || keep(&search));
    let left = left().max(LEAST_REPORT_TIME);
    let written =
        progress::during("writing", || match (proof.as_ref().zip(coalition), page.zip(analysis)) {
            (Some((path, players)), _) => {
                write_proof(&search.time(left), players, questions.unreduced, path)
            }
            (_, Some((page, analysis))) => {
                let report = Report::so_long_sucker(game, search, &analysis, left)?;
                let chances = chances.map(Option::unwrap_or_default);
                Ok(chances.as_deref().into_iter().fold(report, Report::win_chances).write(page)?)
            }
            _ => Ok(()),
        });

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
        if let Some(proof) = questions.proof.as_ref().filter(|_| written.is_ok()) {
            text +=
                &format!("\nWrote the proof to {}; `parlour check` replays it.\n", proof.display());
        }
        if main_line.last().is_some_and(|last| !last.ends_with(" wins")) {
            text += "The main line ends where its moves are no longer proven.\n";
        }
        if let Some(save) =
            save.as_ref().map(Destination::path).filter(|_| !complete && saved.is_ok())
        {
            text +=
                &format!("\nThe search is saved; --resume {} goes on with it.\n", save.display());
        }
        Ok(text)
    })?;
    saved?;
    written
}

fn write_proof(
    search: &Search<'_, SoLongSucker>,
    coalition: PlayerSet,
    is_unreduced: bool,
    destination: &Destination,
) -> Result<(), Failure> {
    let cause =
        "the coalition forces no win, so it has no proof; ask for that of the other players";
    let find = if is_unreduced { SuckerProof::find_unreduced } else { SuckerProof::find };
    let proof = find(search, coalition)?.ok_or_else(|| Failure::Input(cause.into()))?;
    Ok(destination.write(SuckerProof::KIND, proof.text().as_bytes())?)
}
