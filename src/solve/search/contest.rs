//! One thread's best-first search of a [`Contest`].
//!
//! This is Korf and Chickering's recursive best-first minimax, run until the value is proven. It
//! follows the line that looks best for both sides, and turns back once the line's value has left
//! a window. Estimates steer it; only endings and counts, backed up over all moves, prove anything.

use std::sync::atomic::Ordering::Relaxed;

use super::prover::Prover;
use super::run::Halt;
use super::table::{Score, Slot};
use crate::game::{Contest, PerfectInformation};
use crate::solve::tuning::search::{MARGIN, POLL_INTERVAL, SHARED_DEPTH};

const WON: i32 = Score::WON.0 as i32;
/// Below every value.
const UNRATED: i32 = -WON - 1;

/// A move that is not known to lose.
#[derive(Clone, Copy)]
struct Move {
    slot: Slot<[u64; 2]>,
    /// Where it leads, among the stack's positions.
    index: usize,
    /// For the side that makes it.
    value: i32,
    /// 1 if that side chooses again, or else -1.
    sign: i32,
    may_be_known: bool,
}

/// A position whose moves are being searched, for as long as its value is inside the window.
struct Frame {
    /// The move to it, among the stack's moves.
    entered_by: usize,
    window: (i32, i32),
    first_position: usize,
    first_move: usize,
    /// How many times a move has been entered from here.
    descents: i32,
    positions_before: u64,
}

struct Stack<C> {
    frames: Vec<Frame>,
    positions: Vec<C>,
    moves: Vec<Move>,
}

impl<G: PerfectInformation> Prover<'_, G> {
    pub fn coalition_wins<C: Contest>(&mut self, root: &C) -> Result<bool, Halt> {
        if let Some(wins) = root.settled() {
            return Ok(wins == root.coalition_acts());
        }
        let sign = if root.coalition_acts() { 1 } else { -1 };
        let mut start =
            Move { slot: Slot::new(root.key(), 0), index: 0, value: 0, sign, may_be_known: true };
        self.look_up(&mut start);
        if start.value.abs() < WON {
            let mut stack = Stack { frames: vec![], positions: vec![*root], moves: vec![start] };
            let searched = self.search_contest(&mut stack);
            // The estimates on an interrupted line tell the next round where to go on.
            while let Some(frame) = stack.frames.last() {
                let value = best_two(&stack.moves[frame.first_move..]).1;
                self.close(&mut stack, value);
            }
            searched?;
            start = stack.moves[0];
        }
        Ok(start.value == WON)
    }

    /// Whether the coalition is known to win, and how easy its win looks.
    pub fn rank(&self, contest: &impl Contest) -> (bool, i32) {
        let sign = if contest.coalition_acts() { 1 } else { -1 };
        if let Some(wins) = contest.settled() {
            return if wins == (sign > 0) { (true, WON) } else { (false, -WON) };
        }
        match self.run.tables.contests.get(&Slot::new(contest.key(), 0)) {
            Some(score) if sign * i32::from(score.0) < WON => (false, sign * i32::from(score.0)),
            known => (known.is_some(), sign * contest.promise().clamp(1 - WON, WON - 1)),
        }
    }

    fn search_contest<C: Contest>(&mut self, stack: &mut Stack<C>) -> Result<(), Halt> {
        self.open(stack, 0, (-WON, WON))?;
        let mut next_review = self.positions + POLL_INTERVAL;
        loop {
            if self.worker.threads > 1 && self.positions >= next_review {
                next_review = self.positions + POLL_INTERVAL;
                self.catch_up_in(stack);
            }
            let is_shared = self.shares(stack.frames.len() + 1);
            let Some(frame) = stack.frames.last_mut() else { return Ok(()) };
            let (moves, (low, high)) = (&mut stack.moves[frame.first_move..], frame.window);
            let (mut best, value, second) = best_two(moves);
            if value <= low || value >= high || value.abs() == WON {
                self.close(stack, value);
                continue;
            }
            // Another line or thread may have come to the same position meanwhile.
            if frame.descents > 0
                && self.look_up(&mut moves[best])
                && moves[best].value.abs() == WON
            {
                continue;
            }
            // The margin grows, so that the search ends even if the table forgets everything.
            let margin = MARGIN + frame.descents;
            frame.descents += 1;
            let mut low = low.max(second - margin);
            // A side that is losing needs every move refuted, so threads can take one each.
            if is_shared && value < 0 && self.is_busy(&moves[best]) {
                let free =
                    (0..moves.len()).filter(|&i| moves[i].value > -WON && !self.is_busy(&moves[i]));
                if let Some(other) = free.max_by_key(|&i| moves[i].value) {
                    (best, low) = (other, moves[other].value - 4 * margin);
                }
            }
            let Move { value, sign, .. } = moves[best];
            let (low, high) = (low.min(value - 1), high.max(value + margin));
            let window = if sign > 0 { (low, high) } else { (-high, -low) };
            let chosen = frame.first_move + best;
            self.open(stack, chosen, window)?;
        }
    }

    /// Takes the move's value from the table, if it is there.
    #[inline]
    fn look_up(&self, next: &mut Move) -> bool {
        let known = self.run.tables.contests.get(&next.slot);
        known.inspect(|score| next.value = next.sign * i32::from(score.0)).is_some()
    }

    /// Opens a frame, and gives each move a value. It stops at a move that is known to win.
    #[inline]
    fn open<C: Contest>(
        &mut self,
        stack: &mut Stack<C>,
        entered_by: usize,
        window: (i32, i32),
    ) -> Result<(), Halt> {
        let Stack { frames, positions, moves } = stack;
        let (first_position, first_move, from) = (positions.len(), moves.len(), moves[entered_by]);
        let positions_before = self.positions;
        self.count_position(size_of_val(&positions[..]) + size_of_val(&moves[..]))?;
        frames.push(Frame {
            entered_by,
            window,
            first_position,
            first_move,
            descents: 0,
            positions_before,
        });
        if self.shares(frames.len()) {
            self.run.busy_mark(from.slot.hash).store(from.slot.hash, Relaxed);
        }
        let position = positions[from.index];
        position.moves(positions);
        for (index, next) in positions.iter().enumerate().skip(first_position) {
            let keeps_turn = next.coalition_acts() == position.coalition_acts();
            let sign = if keeps_turn { 1 } else { -1 };
            match next.settled() {
                Some(wins) if wins == keeps_turn => {
                    moves.push(Move { index, sign, value: WON, ..from });
                    return Ok(());
                }
                Some(_) => {}
                None => moves.push(Move { index, sign, value: UNRATED, ..from }),
            }
        }
        for next in &mut moves[first_move..] {
            next.slot = Slot::new(positions[next.index].key(), 0);
        }
        // In a short loop of their own, these reads wait for the memory side by side.
        for next in &mut moves[first_move..] {
            next.may_be_known = self.run.tables.contests.may_hold(&next.slot);
        }
        // Estimates cost most, and a move that the table knows to win spares them all.
        for next in moves[first_move..].iter_mut().filter(|next| next.may_be_known) {
            if self.look_up(next) && next.value == WON {
                return Ok(());
            }
        }
        for next in moves[first_move..].iter_mut().filter(|next| next.value == UNRATED) {
            next.value = next.sign * positions[next.index].promise().clamp(1 - WON, WON - 1);
        }
        Ok(())
    }

    /// Leaves the innermost position, which has this value for the side to choose.
    #[inline]
    fn close<C>(&mut self, stack: &mut Stack<C>, value: i32) {
        let Some(frame) = stack.frames.pop() else { return };
        stack.positions.truncate(frame.first_position);
        stack.moves.truncate(frame.first_move);
        let from = &mut stack.moves[frame.entered_by];
        let work = self.positions - frame.positions_before;
        let kept = self.run.tables.contests.revise(&from.slot, Score(value as i16), work);
        from.value = from.sign * i32::from(kept.0);
        if self.shares(stack.frames.len() + 1) {
            self.run.busy_mark(from.slot.hash).store(0, Relaxed);
        }
    }

    #[inline]
    fn shares(&self, depth: usize) -> bool {
        self.worker.threads > 1 && depth <= SHARED_DEPTH
    }

    #[inline]
    fn is_busy(&self, next: &Move) -> bool {
        self.run.busy_mark(next.slot.hash).load(Relaxed) == next.slot.hash
    }

    /// Leaves the outermost position on the current line that another thread has settled.
    fn catch_up_in<C>(&mut self, stack: &mut Stack<C>) {
        let is_settled = |frame: &Frame| {
            let known = self.run.tables.contests.get(&stack.moves[frame.entered_by].slot);
            known.is_some_and(Score::is_proven)
        };
        let Some(depth) = stack.frames.iter().take(2 * SHARED_DEPTH).position(is_settled) else {
            return;
        };
        // If the table has forgotten the root meanwhile, its frame must stay to be proven again.
        while let Some(frame) = stack.frames[depth.max(1)..].last() {
            let value = best_two(&stack.moves[frame.first_move..]).1;
            self.close(stack, value);
        }
        if depth == 0 {
            let first_move = stack.frames[0].first_move;
            stack.moves[first_move..].iter_mut().for_each(|next| _ = self.look_up(next));
        }
    }
}

/// The place and the value of the best move, and the value of the second best.
#[inline]
fn best_two(moves: &[Move]) -> (usize, i32, i32) {
    let (mut place, mut best, mut second) = (0, -WON, -WON);
    for (index, next) in moves.iter().enumerate() {
        second = second.max(next.value.min(best));
        if next.value > best {
            (place, best) = (index, next.value);
        }
    }
    (place, best, second)
}
