//! One thread's depth-first search for the answer to a yes-or-no question.
//!
//! This is alpha-beta on two values, with its stack on the heap. Threads search the same tree and
//! share the table; one that finds another inside a position leaves that position for last.

use std::sync::atomic::Ordering::Relaxed;

use super::question::Question;
use super::run::{Halt, Run, Worker};
use super::table::{Memo, Slot};
use crate::game::{PerfectInformation, PlayerSet};
use crate::solve::tuning::search::{POLL_INTERVAL, SHARED_DEPTH};
use crate::{Game, Turn};

/// A position whose children are being searched.
struct Frame<K> {
    slot: Slot<K>,
    /// Whether the table holds the opposite of the answer, as seen from the other side.
    negated: bool,
    /// One child with this answer settles the position.
    sought: bool,
    first_child: usize,
    first_in_queue: usize,
    next_in_queue: usize,
    /// Children queued from here on were put off once, and are not put off again.
    first_deferred: usize,
    positions_before: u64,
}

enum Visit {
    Answer(bool),
    Entered,
    Deferred,
}

pub(super) struct Prover<'a, G: PerfectInformation> {
    pub run: &'a Run<'a, G>,
    pub worker: Worker<'a>,
    pub positions: u64,
    memo: Memo<'a, G::Key>,
    frames: Vec<Frame<G::Key>>,
    children: Vec<G::State>,
    /// The rank and index of each frame's children, in the order to search them.
    queue: Vec<(i32, u32)>,
}

impl<'a, G: PerfectInformation> Prover<'a, G> {
    pub fn new(run: &'a Run<'a, G>, worker: Worker<'a>) -> Self {
        let memo = Memo::new(&run.tables.states, worker.memo_bytes);
        Self { run, worker, memo, positions: 0, frames: vec![], children: vec![], queue: vec![] }
    }

    /// Questions nest at most three deep: `Decides` asks `MayWin`, which asks `Forces`.
    pub fn prove(&mut self, root: &G::State, question: Question) -> Result<bool, Halt> {
        let base = self.frames.len();
        let mut visit = self.visit(root, question, false)?;
        let mut next_review = self.positions + POLL_INTERVAL;
        loop {
            let Some(frame) = self.frames[base..].last_mut() else {
                return Ok(matches!(visit, Visit::Answer(true)));
            };
            let found = matches!(visit, Visit::Answer(answer) if answer == frame.sought);
            if found || frame.next_in_queue == self.queue.len() {
                let answer = found == frame.sought;
                let work = self.positions - frame.positions_before;
                self.memo.insert(&frame.slot, answer != frame.negated, work);
                self.leave();
                visit = Visit::Answer(answer);
                continue;
            }
            let place = frame.next_in_queue;
            frame.next_in_queue += 1;
            let may_defer = frame.first_in_queue < place && place < frame.first_deferred;
            let child = self.children[frame.first_child + self.queue[place].1 as usize].clone();
            visit = self.visit(&child, question, may_defer)?;
            if let Visit::Deferred = visit {
                self.queue.push(self.queue[place]);
            } else if self.worker.threads > 1 && self.positions >= next_review {
                next_review = self.positions + POLL_INTERVAL;
                visit = self.catch_up(base).map_or(visit, Visit::Answer);
            }
        }
    }

    /// The answer, if it is found within `positions` more.
    pub fn attempt(
        &mut self,
        root: &G::State,
        question: Question,
        positions: u64,
    ) -> Result<Option<bool>, Halt> {
        let limit = self.positions.saturating_add(positions);
        let usual = std::mem::replace(&mut self.worker.max_positions, limit);
        let answer = self.prove(root, question);
        self.worker.max_positions = usual;
        self.leave_all();
        match answer {
            Err(Halt::Interrupted) if !self.run.expired() => Ok(None),
            answer => answer.map(Some),
        }
    }

    /// The one of `players` who can force a win alone, if there is one.
    pub fn sure_winner(
        &mut self,
        state: &G::State,
        players: PlayerSet,
    ) -> Result<Option<usize>, Halt> {
        for player in players.iter() {
            if self.prove(state, Question::Forces(PlayerSet::only(player)))? {
                return Ok(Some(player));
            }
        }
        Ok(None)
    }

    /// Counts a position, and now and then checks the limits. `held` is the size of the caller's
    /// stack.
    #[inline]
    pub fn count_position(&mut self, held: usize) -> Result<(), Halt> {
        self.positions += 1;
        if !self.positions.is_multiple_of(POLL_INTERVAL) {
            return Ok(());
        }
        self.run.positions.fetch_add(POLL_INTERVAL, Relaxed);
        let stack = held
            + size_of_val(&self.frames[..])
            + size_of_val(&self.children[..])
            + size_of_val(&self.queue[..]);
        if stack as u64 > self.run.limits.memory.get() / 8 / self.worker.threads as u64 {
            return Err(Halt::TooDeep);
        }
        let done =
            self.positions >= self.worker.max_positions || self.worker.answered.load(Relaxed);
        if done || self.run.expired() { Err(Halt::Interrupted) } else { Ok(()) }
    }

    #[inline]
    fn visit(
        &mut self,
        state: &G::State,
        question: Question,
        may_defer: bool,
    ) -> Result<Visit, Halt> {
        self.count_position(0)?;
        let game = self.run.game;
        if let Some(answer) = evident(game, state, question) {
            return Ok(Visit::Answer(answer));
        }
        let (slot, negated) = slot(game, state, question);
        if let Some(answer) = self.memo.get(&slot) {
            return Ok(Visit::Answer(answer != negated));
        }
        // A saved search may have the answer among the states, so the contest comes second.
        if let Question::Forces(coalition) = question
            && let Some(contest) = game.contest(state, coalition)
        {
            return self.coalition_wins(&contest).map(Visit::Answer);
        }
        let shared = self.worker.threads > 1 && self.frames.len() < SHARED_DEPTH;
        if shared && may_defer && self.run.busy_mark(slot.hash).load(Relaxed) == slot.hash {
            return Ok(Visit::Deferred);
        }
        let positions_before = self.positions;
        if let Some(answer) = self.by_simpler_questions(state, question)? {
            self.memo.insert(&slot, answer != negated, self.positions - positions_before);
            return Ok(Visit::Answer(answer));
        }
        if shared {
            self.run.busy_mark(slot.hash).store(slot.hash, Relaxed);
        }
        let (first_child, first_in_queue) = (self.children.len(), self.queue.len());
        let sought = self.expand(state, question);
        Halt::unless_playable(game, game.turn(state), self.children.len() - first_child)?;
        self.frames.push(Frame {
            slot,
            negated,
            sought,
            first_child,
            first_in_queue,
            next_in_queue: first_in_queue,
            first_deferred: self.queue.len(),
            positions_before,
        });
        Ok(Visit::Entered)
    }

    /// Where this gives no answer to `MayWin` or `Decides`, one child's yes is enough.
    #[inline]
    fn by_simpler_questions(
        &mut self,
        state: &G::State,
        question: Question,
    ) -> Result<Option<bool>, Halt> {
        let left = self.run.game.players_left(state);
        Ok(match question {
            Question::Forces(_) => None,
            // One line to the player's win will do, which is far cheaper than a forced win.
            Question::MayWin(player) => {
                match self.sure_winner(state, left - PlayerSet::only(player))? {
                    Some(_) => Some(false),
                    None => (G::DECISIVE && left.len() == 2).then_some(true),
                }
            }
            Question::Decides(_) if self.sure_winner(state, left)?.is_some() => Some(false),
            Question::Decides(player) => {
                let acts = self.run.game.turn(state) == Turn::Player(player);
                (acts && self.choices_differ(state)?).then_some(true)
            }
        })
    }

    fn choices_differ(&mut self, state: &G::State) -> Result<bool, Halt> {
        let mut choices = Vec::new();
        self.run.game.successors(state, None, &mut choices);
        for player in self.run.game.players_left(state).iter() {
            if self.prove(state, Question::MayWin(player))? {
                for choice in &choices {
                    if !self.prove(choice, Question::MayWin(player))? {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    /// Queues the children, most promising first, and returns the answer that one of them must
    /// have to settle the position.
    #[inline]
    fn expand(&mut self, state: &G::State, question: Question) -> bool {
        let game = self.run.game;
        let (first_child, first_in_queue) = (self.children.len(), self.queue.len());
        let turn = game.turn(state);
        let (sought, side) = match question {
            Question::Forces(coalition) => match turn {
                Turn::Player(actor) if coalition.contains(actor) => (true, coalition),
                _ => (false, game.players_left(state) - coalition),
            },
            Question::MayWin(player) | Question::Decides(player) => (true, PlayerSet::only(player)),
        };
        if turn == Turn::Chance {
            let actions = chance_actions(game, state);
            self.children.extend(actions.map(|action| game.next(state, &action)));
        } else {
            let two_sides = matches!(question, Question::Forces(_));
            game.successors(state, two_sides.then_some(side), &mut self.children);
        }
        for (index, child) in self.children[first_child..].iter().enumerate() {
            match evident(game, child, question) {
                Some(answer) if answer == sought => {
                    self.queue.truncate(first_in_queue);
                    self.queue.push((0, index as u32));
                    break;
                }
                Some(_) => {}
                None => self.queue.push((!self.promise(child, side, question), index as u32)),
            }
        }
        self.queue[first_in_queue..].sort_unstable();
        sought
    }

    /// A contest knows more than the game's own guess, and the table may hold its proof.
    #[inline]
    fn promise(&self, state: &G::State, side: PlayerSet, question: Question) -> i32 {
        let game = self.run.game;
        if G::DECISIVE
            && let Question::Forces(_) = question
            && let Some(contest) = game.contest(state, side)
        {
            let (is_won, ease) = self.rank(&contest);
            return if is_won { i32::MAX } else { ease };
        }
        game.promise(state, side)
    }

    #[inline]
    fn leave(&mut self) {
        let Some(frame) = self.frames.pop() else { return };
        self.children.truncate(frame.first_child);
        self.queue.truncate(frame.first_in_queue);
        if self.worker.threads > 1 && self.frames.len() < SHARED_DEPTH {
            self.run.busy_mark(frame.slot.hash).store(0, Relaxed);
        }
    }

    fn leave_all(&mut self) {
        while !self.frames.is_empty() {
            self.leave();
        }
    }

    /// Leaves the outermost position on the current line that another thread has settled.
    fn catch_up(&mut self, base: usize) -> Option<bool> {
        let mut line = self.frames.iter().enumerate().skip(base).take(2 * SHARED_DEPTH);
        let (depth, answer) = line.find_map(|(depth, frame)| {
            self.run.tables.states.get(&frame.slot).map(|answer| (depth, answer != frame.negated))
        })?;
        while self.frames.len() > depth {
            self.leave();
        }
        Some(answer)
    }
}

impl<G: PerfectInformation> Drop for Prover<'_, G> {
    fn drop(&mut self) {
        self.leave_all();
        self.run.positions.fetch_add(self.positions % POLL_INTERVAL, Relaxed);
    }
}

/// The actions of chance that have a probability above zero.
pub(super) fn chance_actions<G: Game>(
    game: &G,
    state: &G::State,
) -> impl Iterator<Item = G::Action> {
    let outcomes = game.actions(state).into_iter().zip(game.chances(state));
    outcomes.filter(|(_, chance)| chance.to_f64() > 0.0).map(|(action, _)| action)
}

/// The answer, if it needs no search.
#[inline]
fn evident<G: PerfectInformation>(game: &G, state: &G::State, question: Question) -> Option<bool> {
    let over = game.turn(state) == Turn::Over;
    let left = game.players_left(state);
    let players = match question {
        Question::Forces(coalition) => coalition,
        Question::MayWin(player) => PlayerSet::only(player),
        Question::Decides(player) => return (over || !left.contains(player)).then_some(false),
    };
    if over {
        Some(game.winner(state).is_some_and(|winner| players.contains(winner)))
    } else if (left & players).is_empty() {
        Some(false)
    } else {
        (G::DECISIVE && left.is_subset(players)).then_some(true)
    }
}

/// Where the table keeps the answer, and whether it keeps the opposite. In a decisive game the
/// two sides of a contest share an entry.
#[inline]
fn slot<G: PerfectInformation>(
    game: &G,
    state: &G::State,
    question: Question,
) -> (Slot<G::Key>, bool) {
    let (kind, players, negated) = match question {
        Question::Forces(coalition) => match game.turn(state) {
            Turn::Player(actor) if G::DECISIVE && !coalition.contains(actor) => {
                (0, game.players_left(state) - coalition, true)
            }
            _ => (0, coalition, false),
        },
        Question::MayWin(player) => (1, PlayerSet::only(player), false),
        Question::Decides(player) => (2, PlayerSet::only(player), false),
    };
    let (key, players) = game.canonical_key(state, players);
    (Slot::new(key, kind << 16 | u32::from(players.0)), negated)
}
