//! `solve --report`: the explorer page of the answer.

use parlour::explore::Report;
use parlour::formats::Destination;
use parlour::{Bytes, Game, Solution};

use crate::args::evaluation_budget;
use crate::failure::Failure;
use crate::games::title;
use crate::progress;

pub fn write<G: Game>(
    page: Option<&Destination>,
    saved: Option<&Destination>,
    game: &G,
    solution: &Solution<G>,
    memory: Bytes,
) -> Result<(), Failure> {
    let Some(page) = page else { return Ok(()) };
    let budget = evaluation_budget(solution.summary().nash_conv, None).memory(memory);
    let gather = || Report::within(&title(game), game, solution, &budget);
    let report = progress::during("gathering the lines of play", gather)?;
    Ok(saved
        .map(Destination::path)
        .into_iter()
        .fold(report, Report::saved_as)
        .write(page.clone())?)
}
