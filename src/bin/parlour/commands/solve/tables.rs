//! Keeps a game's own tables to the time limit, and lets Ctrl-C end them.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::failure::Failure;
use crate::{interrupt, output, progress};

/// The tables may take this long after the time is over, or after Ctrl-C. Most need far less.
const GRACE: Duration = Duration::from_millis(700);
const POLL: Duration = Duration::from_millis(50);
/// The walks recurse, so their thread gets a stack like the main thread's.
const STACK_BYTES: usize = 8 << 20;

type Tables = Result<Option<Value>, Failure>;

/// What `make` gives, or null with a note if it does not end in time. It runs on a thread of its
/// own, so no game's tables can hold back the answer.
pub fn in_time(make: Box<dyn FnOnce() -> Tables + Send>, mut left: Option<Duration>) -> Tables {
    let (started, spinner) = (Instant::now(), progress::spinner("making the tables"));
    let (sender, receiver) = mpsc::channel();
    (thread::Builder::new().stack_size(STACK_BYTES).spawn(move || drop(sender.send(make()))))
        .map_err(|error| Failure::Other(format!("could not start a thread: {error}")))?;
    let reason = loop {
        match receiver.recv_timeout(POLL) {
            Ok(Err(Failure::Input(reason))) => break reason,
            Ok(tables) => return tables,
            Err(RecvTimeoutError::Disconnected) => break "they could not be made".into(),
            Err(RecvTimeoutError::Timeout) => {}
        }
        let is_stopped = interrupt::stop_handle().is_stopped();
        if is_stopped {
            left = Some(left.unwrap_or(Duration::MAX).min(started.elapsed()));
        }
        if left.is_some_and(|left| started.elapsed().saturating_sub(left) >= GRACE) {
            let cause = if is_stopped { "the run was stopped" } else { "the time ran out" };
            break format!("{cause}; --resume FILE --iterations 0 shows those of a saved run");
        }
    };
    drop(spinner);
    output::note(&format!("note: the game's tables are left out: {reason}"));
    Ok(Some(Value::Null))
}
