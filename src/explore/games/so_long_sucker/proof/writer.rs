//! Writes a reduced proof, with the search to choose the coalition's moves.

use std::cmp::Reverse;
use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::board::{Board, Move, Step};
use super::counts::Counts;
use super::reduced::{ANY_MOVE, has_lost, next_choice, start};
use super::text::{ARROW, Claim};
use crate::games::SoLongSucker;
use crate::games::so_long_sucker::{Position, State};
use crate::search::{Guide, Halt};
use crate::{Error, Game, Result};

/// The memory to allow for a position: in a set that is growing, and as a line of text.
const POSITION_BYTES: u64 = 256;
/// The positions that the search gets for a move at first, if none is known to win.
const FIRST_ATTEMPT: u64 = 1 << 12;

struct Writer<'a, 'b> {
    guide: &'a mut Guide<'b, SoLongSucker>,
    counts: Counts,
    listed: FxHashSet<(Position, Step)>,
}

/// Appends the lines of the proof to `text`. The search has found that the claim is true.
pub(super) fn write(
    claim: &Claim,
    guide: &mut Guide<'_, SoLongSucker>,
    text: &mut String,
) -> Result<Result<()>, Halt> {
    let most = guide.memory() / POSITION_BYTES;
    let mut writer = Writer { guide, counts: Counts::default(), listed: FxHashSet::default() };
    let mut waiting = Vec::from_iter(start(claim));
    while let Some(board) = waiting.pop() {
        writer.guide.count_position()?;
        let next = if claim.coalition.contains(board.chooser()) {
            let (chosen, next) = writer.choose(&board)?;
            _ = writeln!(text, "{board} {ARROW} {chosen}");
            Vec::from_iter(next)
        } else {
            _ = writeln!(text, "{board} {ARROW} {ANY_MOVE}");
            writer.children(&board).into_iter().flatten().collect()
        };
        waiting.extend(next.into_iter().filter(|next| writer.listed.insert(identity(next))));
        if writer.listed.len() as u64 > most {
            let size = format!("the proof has more than {most} positions");
            return Ok(Err(Error::too_large(size, "allow more memory")));
        }
    }
    Ok(Ok(()))
}

fn identity(board: &Board) -> (Position, Step) {
    (board.position(), board.step)
}

fn state(board: &Board) -> State {
    SoLongSucker::new(board.position()).deals(board.deals).start()
}

impl Writer<'_, '_> {
    fn children(&mut self, board: &Board) -> Vec<Option<Board>> {
        board.moves().into_iter().map(|m| next_choice(board.after(m), &mut self.counts)).collect()
    }

    /// A winning move that adds little to the proof, and the position after it.
    fn choose(&mut self, board: &Board) -> Result<(Move, Option<Board>), Halt> {
        let mut open = Vec::new();
        for chosen in board.moves() {
            match next_choice(board.after(chosen), &mut self.counts) {
                Some(next) if has_lost(&next) => {}
                Some(next) => open.push((chosen, next)),
                None => return Ok((chosen, None)),
            }
        }
        if let Some(at) = open.iter().position(|(_, next)| self.listed.contains(&identity(next))) {
            return Ok((open[at].0, None));
        }
        open.sort_by_cached_key(|(_, next)| Reverse(self.rank(next)));
        let mut positions = FIRST_ATTEMPT;
        while !open.is_empty() {
            for (chosen, next) in std::mem::take(&mut open) {
                match self.wins(&next, positions)? {
                    Some(true) => return Ok((chosen, Some(next))),
                    Some(false) => {}
                    None => open.push((chosen, next)),
                }
            }
            positions = positions.saturating_mul(4);
        }
        Err(Halt::Broken("no move keeps a win that the search took for forced"))
    }

    /// Whether the search has proven a win already, and how easy the win looks.
    fn rank(&mut self, board: &Board) -> (bool, i32) {
        if has_lost(board) {
            return (false, i32::MIN);
        } else if board.step == Step::Place {
            return self.guide.rank(&state(board), board.coalition);
        }
        let children = self.children(board).into_iter();
        let ranks = children.map(|next| next.map_or((true, i32::MAX), |next| self.rank(&next)));
        let is_ours = board.coalition.contains(board.chooser());
        if is_ours { ranks.max() } else { ranks.min() }.unwrap_or_default()
    }

    /// Whether the coalition wins, if a search of so many positions tells.
    fn wins(&mut self, board: &Board, positions: u64) -> Result<Option<bool>, Halt> {
        if board.step == Step::Place || has_lost(board) {
            return self.guide.forces_win(&state(board), board.coalition, positions);
        }
        let is_ours = board.coalition.contains(board.chooser());
        let (mut answer, mut children) = (Some(!is_ours), self.children(board));
        children.sort_by_cached_key(|next| next.as_ref().map(|next| Reverse(self.rank(next))));
        for next in children {
            match next.map_or(Ok(Some(true)), |next| self.wins(&next, positions))? {
                Some(wins) if wins == is_ours => return Ok(Some(wins)),
                Some(_) => {}
                None => answer = None,
            }
        }
        Ok(answer)
    }
}
