//! `solve --report`: the explorer page of the answer.

use std::path::{Path, PathBuf};

use parlour::explore::Report;
use parlour::{Bytes, Game, Solution};

use crate::args::{evaluation_budget, is_game_file, is_same_file};
use crate::failure::Failure;
use crate::games::title;
use crate::progress;

/// Refuses, before any solving, a page that has no folder or would replace a game or a run.
pub fn require_free<'a>(
    page: &Path,
    mut kept: impl Iterator<Item = &'a PathBuf>,
) -> Result<(), Failure> {
    let whole = |path: &Path| std::path::absolute(path).ok();
    let is_taken = |file: &PathBuf| is_same_file(file, page) || whole(file) == whole(page);
    let fault = if is_game_file(page) || kept.any(is_taken) {
        "would replace a game or a run; name another file"
    } else if page.is_dir()
        || !whole(page).is_some_and(|page| page.parent().is_some_and(Path::is_dir))
    {
        "must name a file in a folder that exists"
    } else {
        return Ok(());
    };
    Err(Failure::Input(format!("--report {} {fault}", page.display())))
}

pub fn write<G: Game>(
    page: Option<&Path>,
    game: &G,
    solution: &Solution<G>,
    memory: Bytes,
) -> Result<(), Failure> {
    let Some(page) = page else { return Ok(()) };
    let budget = evaluation_budget(solution.summary().nash_conv, None).memory(memory);
    let gather = || Report::within(&title(game), game, solution, &budget);
    Ok(progress::during("gathering the lines of play", gather)?.write(page)?)
}
