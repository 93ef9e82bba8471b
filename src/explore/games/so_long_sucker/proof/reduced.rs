//! The check of a reduced proof, which has a line for each position that no count decides.

use rustc_hash::FxHashMap;

use super::board::Board;
use super::counts::Counts;
use super::text::{Claim, at_line, entries};
use crate::{Budget, Error, Result};

/// Stands for the move where the opponents choose.
pub(super) const ANY_MOVE: &str = "any";

/// The next position that needs a line, or `None` if the coalition has won before one comes. A
/// position that it has lost is returned too.
pub(super) fn next_choice(mut board: Board, counts: &mut Counts) -> Option<Board> {
    while !has_lost(&board) {
        if board.living().is_subset(board.coalition) || counts.prove(&board) {
            return None;
        }
        match board.moves()[..] {
            [only] => board = board.after(only),
            _ => break,
        }
    }
    Some(board.normalised())
}

/// The start has a line unless the game is decided, so that a proof always shows a first move.
pub(super) fn start(claim: &Claim) -> Option<Board> {
    let board = Board::new(claim.game.position(), claim.coalition, claim.game.form_of_deals());
    (!board.living().is_subset(claim.coalition)).then(|| board.normalised())
}

pub(super) fn has_lost(board: &Board) -> bool {
    (board.living() & board.coalition).is_empty()
}

/// Follows the coalition's moves and all those of its opponents. Every game ends, so if no line of
/// play leaves the proof but by a win, the coalition forces one. Returns the number of lines, and
/// of the won positions that they lead to.
pub(super) fn check(claim: &Claim, text: &str, budget: &Budget) -> Result<u64> {
    // The number and the move of each line, until it has been followed.
    let mut lines = FxHashMap::<&str, Option<(usize, &str)>>::default();
    let mut pace = budget.pace();
    for entry in entries(text) {
        pace.spend(200)?;
        let (number, position, chosen) = entry?;
        if lines.insert(position, Some((number, chosen))).is_some() {
            return Err(at_line(number, "an earlier line has this position"));
        }
        budget.require(
            text.len() + 3 * lines.len() * size_of::<(&str, usize, &str)>(),
            "the proof",
        )?;
    }
    let (mut waiting, mut counts, mut wins) = (Vec::from_iter(start(claim)), Counts::default(), 0);
    while let Some(board) = waiting.pop() {
        pace.spend(1000)?;
        let position = board.to_string();
        if has_lost(&board) {
            return Err(Error::strategy(format!("the coalition has lost at {position}")));
        }
        let Some(line) = lines.get_mut(position.as_str()) else {
            return Err(Error::strategy(format!("the proof has no move for {position}")));
        };
        let Some((number, chosen)) = line.take() else { continue };
        let mut moves = board.moves();
        if claim.coalition.contains(board.chooser()) {
            moves = Vec::from_iter(moves.into_iter().find(|legal| legal.to_string() == chosen));
        } else if chosen != ANY_MOVE {
            return Err(at_line(number, format!("the opponents choose, so expected {ANY_MOVE:?}")));
        }
        if moves.is_empty() {
            return Err(Error::strategy(format!("{chosen:?} is not legal at {position}")));
        }
        for chosen in moves {
            match next_choice(board.after(chosen), &mut counts) {
                Some(next) => waiting.push(next),
                None => wins += 1,
            }
        }
    }
    match lines.values().flatten().min() {
        Some(&(number, _)) => Err(at_line(number, "the proof's own moves never lead here")),
        None => Ok((lines.len() + wins).max(1) as u64),
    }
}
