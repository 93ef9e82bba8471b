//! Keeps a game's own tables and the warning to the time limit, and lets Ctrl-C end them.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use parlour::explore::caution;
use parlour::{Game, StopHandle, Summary};
use serde_json::Value;

use crate::failure::Failure;
use crate::{interrupt, output, progress};

/// The tables get this long even if the time is over, or after Ctrl-C. Most need far less.
const LEAST: Duration = Duration::from_millis(400);
/// So long before their end they are asked to stop, so that those that can sample still give figures.
const WRAP_UP: Duration = Duration::from_millis(200);
const POLL: Duration = Duration::from_millis(20);
/// The walks recurse, so their thread gets a stack like the main thread's.
const STACK_BYTES: usize = 8 << 20;
const LATE: &str = "no time was left; --resume FILE --iterations 0 shows those of a saved run";

type Tables = Result<Option<Value>, Failure>;

/// What `make` gives, or null with a note if it does not end in the time `left`. `wrap_up` is the
/// handle of its budget. It runs on a thread of its own, so no game's tables can hold back the answer.
pub fn in_time(
    make: Box<dyn FnOnce() -> Tables + Send>,
    wrap_up: &StopHandle,
    left: Duration,
) -> Tables {
    let (started, spinner) = (Instant::now(), progress::spinner("making the tables"));
    let mut end = left.max(LEAST);
    let (sender, receiver) = mpsc::channel();
    (thread::Builder::new().stack_size(STACK_BYTES).spawn(move || drop(sender.send(make()))))
        .map_err(|error| Failure::Other(format!("could not start a thread: {error}")))?;
    let reason = loop {
        match receiver.recv_timeout(POLL) {
            Ok(Err(Failure::Input(_))) if wrap_up.is_stopped() => break LATE.into(),
            Ok(Err(Failure::Input(reason))) => break reason,
            Ok(tables) => return tables,
            Err(RecvTimeoutError::Disconnected) => break "they could not be made".into(),
            Err(RecvTimeoutError::Timeout) if started.elapsed() >= end => break LATE.into(),
            Err(RecvTimeoutError::Timeout) => {}
        }
        if interrupt::stop_handle().is_stopped() {
            end = end.min(started.elapsed() + LEAST);
        }
        if started.elapsed() + WRAP_UP >= end {
            wrap_up.stop();
        }
    };
    drop(spinner);
    output::note(&format!("note: the game's tables are left out: {reason}"));
    Ok(Some(Value::Null))
}

/// The warning for a strategy that is far from an equilibrium. Judging that takes random games, and
/// where those are too slow to wait for, it is left open.
pub fn caution_in_time<G: Game>(
    game: &'static G,
    summary: &Summary,
) -> Result<Option<&'static str>, Failure> {
    let ((sender, receiver), nash_conv) = (mpsc::channel(), summary.nash_conv);
    let judge = thread::Builder::new().spawn(move || drop(sender.send(caution(game, nash_conv))));
    let judged = judge.ok().and_then(|_| receiver.recv_timeout(LEAST).ok());
    let open = || if summary.converged { Ok(None) } else { caution(game, None) };
    Ok(judged.unwrap_or_else(open)?)
}
