//! An open game. A thread holds its strategy, and starts another for each question.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};

use super::play::{Replay, review};
use super::point::point;
use super::question::{Answer, Question, Refusal, Reply};
use super::searcher::Searcher;
use super::served::Served;
use super::table::{Order, Table};
use super::tree;
use crate::{Error, Progress, Result, StopHandle};

/// The most questions about one game that are worked on at a time.
const MOST_QUESTIONS: usize = 8;
const LONGEST_SOLVE: Duration = Duration::from_secs(24 * 3600);
/// The most checks of a running solve that the page gets.
const MOST_CHECKS: usize = 400;
/// Walks of a game go as deep here as on a main thread.
const STACK_BYTES: usize = 8 << 20;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    /// Null until the game is ready.
    game: Value,
    is_solving: bool,
    checks: Vec<Progress>,
    /// Why the game could not be opened, or why its last solve failed.
    fault: Option<String>,
    #[serde(skip)]
    stop: StopHandle,
}

enum Message {
    Ask(Question, Sender<Reply>),
    Solve(Duration, Option<f64>),
    /// A solve has a result, or the game is closed.
    Leave,
}

/// What the threads of a game share.
struct Desk {
    status: Mutex<Status>,
    inbox: Sender<Message>,
    questions: AtomicUsize,
}

pub(super) struct Host(Arc<Desk>);

impl Host {
    pub fn open(served: Served) -> Result<Self> {
        let (inbox, messages) = channel();
        let desk = Arc::new(Desk { status: Mutex::default(), inbox, questions: 0.into() });
        let own = desk.clone();
        let run = move || {
            let ended = guarded(|| own.host(served, &messages));
            let mut status = own.status();
            *status = Status { fault: ended.err().map(|it| it.to_string()), ..Status::default() };
        };
        builder().spawn(run).map_err(|error| Error::Threads { reason: error.to_string() })?;
        Ok(Self(desk))
    }

    /// Whether closing it would lose a solve.
    pub fn holds_solve(&self) -> bool {
        let status = self.0.status();
        status.is_solving || !status.game["run"].is_null()
    }

    pub fn answer(&self, question: Question) -> Reply {
        match question {
            Question::Status => {}
            Question::Stop => self.0.status().stop.stop(),
            Question::Solve { seconds, target } => self.start_solve(seconds, target)?,
            question => return self.ask(question),
        }
        Ok(Answer::Figures(json!(*self.0.status())))
    }

    fn start_solve(&self, seconds: f64, target: Option<f64>) -> Result<(), Refusal> {
        let time = Duration::try_from_secs_f64(seconds).ok().filter(|&time| time <= LONGEST_SOLVE);
        let time = time.ok_or_else(|| Error::option("time", "give from 0 seconds to a day"))?;
        let mut status = self.0.status();
        if !status.is_solving {
            self.0.inbox.send(Message::Solve(time, target)).map_err(|_| Refusal::Failed)?;
            *status = Status { game: status.game.take(), is_solving: true, ..Status::default() };
        }
        Ok(())
    }

    fn ask(&self, question: Question) -> Reply {
        let (desk, (sender, replies)) = (&self.0, channel());
        let reply = if desk.questions.fetch_add(1, Relaxed) < MOST_QUESTIONS {
            // If the game's thread has ended, the sender is dropped here.
            drop(desk.inbox.send(Message::Ask(question, sender)));
            replies.recv().unwrap_or(Err(Refusal::Failed))
        } else {
            Err(Refusal::Busy("too many questions about this game are open; try again"))
        };
        desk.questions.fetch_sub(1, Relaxed);
        reply
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.0.status().stop.stop();
        drop(self.0.inbox.send(Message::Leave));
    }
}

impl Desk {
    fn status(&self) -> MutexGuard<'_, Status> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn host(&self, served: Served, messages: &Receiver<Message>) -> Result<()> {
        let Served { host, searched, solution, search, think } = served;
        let searcher = searched.as_ref().map(|game| Searcher::new(game, search, think));
        let searcher = searcher.transpose()?;
        host(solution, think, &|table| self.attend(table, searcher.as_ref(), messages))
    }

    /// Answers until there is a new strategy, or the game is closed.
    fn attend(
        &self,
        table: &dyn Table,
        searcher: Option<&Searcher>,
        messages: &Receiver<Message>,
    ) -> Result<()> {
        let game = describe(table, searcher.is_some())?;
        let mut status = self.status();
        // A solve that was asked for before the game was ready is still to come.
        status.is_solving &= status.game.is_null();
        status.game = game;
        drop(status);
        thread::scope(|scope| {
            for message in messages {
                let work: Box<dyn FnOnce() + Send> = match message {
                    Message::Leave => break,
                    Message::Solve(time, target) => {
                        Box::new(move || self.solve(table, time, target))
                    }
                    Message::Ask(question, sender) => Box::new(move || {
                        let answer = guarded(|| answer(table, searcher, &question));
                        drop(sender.send(answer.map_err(Refusal::from)));
                    }),
                };
                let started = builder().spawn_scoped(scope, work);
                started.map_err(|error| Error::Threads { reason: error.to_string() })?;
            }
            Ok(())
        })
    }

    fn solve(&self, table: &dyn Table, time: Duration, target: Option<f64>) {
        let on_progress = &|check: &Progress| {
            let checks = &mut self.status().checks;
            if checks.len() >= MOST_CHECKS {
                *checks = checks.iter().copied().step_by(2).collect();
            }
            checks.push(*check);
        };
        let stop = self.status().stop.clone();
        match guarded(|| table.solve(Order { time, target, stop, on_progress })) {
            Ok(()) => drop(self.inbox.send(Message::Leave)),
            Err(error) => {
                let mut status = self.status();
                (status.is_solving, status.fault) = (false, Some(error.to_string()));
            }
        }
    }
}

fn builder() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}

/// A game of the user's own may panic. That must not end the games in progress.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let failed =
        |_| Err(Error::unsupported("the game failed; the server's terminal has the cause"));
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(failed)
}

fn describe(table: &dyn Table, is_searched: bool) -> Result<Value> {
    let (outline, mut has_lines) = (table.outline()?, false);
    if outline.guide.is_some() {
        let first = table.scores().map(|(_, stages)| stages.first_score());
        table.visit(first, &mut |_, _| has_lines = true)?;
    }
    Ok(json!({
        "title": outline.title,
        "names": table.names(),
        "playable": outline.playable,
        "guide": if is_searched { Some("search") } else { outline.guide },
        "hasLines": has_lines,
        "run": outline.run,
    }))
}

fn answer(table: &dyn Table, searcher: Option<&Searcher>, question: &Question) -> Result<Answer> {
    let replay = |played| Replay::new(table, searcher, played, &mut |_, _| Ok(()));
    Ok(Answer::Figures(match question {
        Question::Play(played) => replay(played)?.sight(),
        Question::Advance(played) => replay(played)?.advance()?.sight(),
        Question::Hint(played) => replay(played)?.hint()?,
        Question::Review(played) => review(table, played)?,
        Question::Judge { played, seconds } => replay(played)?.judge(*seconds)?,
        Question::Point(line) => point(table, line)?,
        Question::Node { path } => tree::node(table, path)?,
        Question::Weigh { path } => tree::weigh(table, searcher, path)?,
        Question::Save => return saved(table).map(Answer::File),
        Question::Offers | Question::Status | Question::Solve { .. } | Question::Stop => {
            return Err(Error::unsupported("this question is not about a strategy"));
        }
    }))
}

/// The bytes of a saved solution.
fn saved(table: &dyn Table) -> Result<Vec<u8>> {
    let failed = |source| Error::Io { path: std::env::temp_dir(), source };
    let folder = tempfile::tempdir().map_err(failed)?;
    let path = folder.path().join("solution");
    table.save(&path)?;
    std::fs::read(path).map_err(failed)
}
