//! Reads the strategies and the table of an `.nfg` file.

use rustc_hash::FxHashMap;

use super::body::{Body, Room, Set, Shape};
use super::lexer::Lexer;
use super::numbers;
use crate::{Result, Turn};

const CELL_BYTES: usize = size_of::<u32>();
const CELLS_BETWEEN_CHECKS: usize = 1 << 14;
/// Cells that are spelled alike share a row of payoffs. This many spellings are remembered, which
/// keeps the search for one within the processor's cache.
const MAX_SPELLINGS: usize = 1 << 16;

/// Reads what follows the players' names.
pub(super) fn read(mut lexer: Lexer<'_>, players: usize, room: Room) -> Result<Body> {
    let mut body = Body::new(players);
    lexer.optional_string()?;
    let count = strategies(&mut lexer, players, &mut body, room)?;
    lexer.optional_string()?;
    let cells = if lexer.skip('{') {
        outcome_cells(&mut lexer, players, count, &mut body, room)?
    } else {
        payoff_cells(&mut lexer, players, count, &mut body, room)?
    };
    if numbers::parse(lexer.peek_word()).is_some() {
        return Err(lexer.expected(&format!("the table to end after its {count} cells")));
    }
    Ok(Body { shape: Shape::Table { cells }, ..body })
}

/// Reads each player's strategies, as a count or as names, and returns the number of cells.
fn strategies(lexer: &mut Lexer<'_>, players: usize, body: &mut Body, room: Room) -> Result<usize> {
    lexer.open("the players' strategies")?;
    let mut cells = 1u64;
    for player in 0..players {
        let start = lexer.offset();
        let (mut labels, count) = if lexer.at('{') {
            let labels = lexer.names("a strategy's name")?;
            let count = labels.len() as u64;
            (labels, count)
        } else {
            (Vec::new(), lexer.index(&format!("the strategies of player {}", player + 1))?)
        };
        cells = cells.saturating_mul(count);
        if cells == 0 {
            return Err(lexer.error_at(start, "a player needs at least one strategy"));
        } else if cells > lexer.bytes_left() as u64 / 2 {
            let reason = format!("the rest of the file is too short for {cells} cells or more");
            return Err(lexer.error_at(start, reason));
        }
        room.require(
            body.bytes() + cells as usize * CELL_BYTES + count as usize * size_of::<String>(),
        )?;
        labels.resize(count as usize, String::new());
        let actions = body.add_actions(labels);
        let (turn, name, chances) = (Turn::Player(player), String::new(), Vec::new());
        body.sets.push(Set { turn, number: 1, name, actions, chances });
    }
    if !lexer.skip('}') {
        return Err(lexer.expected(&format!("\"}}\" after the strategies of {players} players")));
    }
    Ok(cells as usize)
}

/// Reads each cell's payoffs.
fn payoff_cells(
    lexer: &mut Lexer<'_>,
    players: usize,
    count: usize,
    body: &mut Body,
    room: Room,
) -> Result<Vec<u32>> {
    let what = format!("a payoff ({} in all)", count * players);
    let (mut cells, mut rows) = (Vec::with_capacity(count), FxHashMap::default());
    for index in 0..count {
        check_time(index, room)?;
        let mut again = lexer.clone();
        let spelling = lexer.words(players);
        if let Some(&row) = rows.get(spelling) {
            cells.push(row);
            continue;
        }
        let row = body.add_row((0..players).map(|_| again.number(&what)).collect::<Result<_>>()?);
        room.require(body.bytes() + count * CELL_BYTES)?;
        if rows.len() < MAX_SPELLINGS {
            rows.insert(spelling, row);
        }
        cells.push(row);
    }
    Ok(cells)
}

/// Reads a list of outcomes, then each cell's outcome. An outcome's number is also its row.
fn outcome_cells(
    lexer: &mut Lexer<'_>,
    players: usize,
    count: usize,
    body: &mut Body,
    room: Room,
) -> Result<Vec<u32>> {
    let mut outcomes = 0;
    while !lexer.skip('}') {
        lexer.open("an outcome")?;
        lexer.optional_string()?;
        outcomes = body.add_row(lexer.payoffs(players)?);
        room.require(body.bytes() + count * CELL_BYTES)?;
    }
    let what = format!("an outcome's number ({count} in all)");
    let cell = |index: usize| {
        check_time(index, room)?;
        let start = lexer.offset();
        match lexer.index(&what)? {
            row if row <= outcomes.into() => Ok(row as u32),
            row => Err(lexer.error_at(start, format!("outcome {row} is not from 0 to {outcomes}"))),
        }
    };
    (0..count).map(cell).collect()
}

/// A cell is read in less time than the clock is, so the clock is read only now and then.
fn check_time(cell: usize, room: Room) -> Result<()> {
    if cell.is_multiple_of(CELLS_BETWEEN_CHECKS) { room.budget.check() } else { Ok(()) }
}
