//! The time, memory and threads a computation may use, and the switch that stops it.

use std::fmt;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crate::{Error, Result};

const MAX_THREADS: usize = 1024;
const UNITS: [char; 5] = ['B', 'K', 'M', 'G', 'T'];

/// An amount of memory. It parses from text such as `4G`, `512 MB` or `1.5GiB`, in powers of 1024.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(u64);

impl Bytes {
    /// The memory limit where none is given: 4G.
    #[doc(hidden)]
    pub const DEFAULT_LIMIT: Self = Self(4 << 30);

    /// That many bytes.
    pub const fn new(bytes: u64) -> Self {
        Self(bytes)
    }

    /// The number of bytes.
    pub const fn get(self) -> u64 {
        self.0
    }
}

impl From<u64> for Bytes {
    fn from(bytes: u64) -> Self {
        Self(bytes)
    }
}

impl FromStr for Bytes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match parse_size::Config::new().with_binary().parse_size(text.trim()) {
            Ok(bytes @ 1..) => Ok(Self(bytes)),
            _ => Err(Error::option("memory", format!("{text:?} is not a size such as 512M or 4G"))),
        }
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&describe_bytes(self.0 as f64))
    }
}

/// Takes a float, because estimates of large games overflow every integer.
pub(crate) fn describe_bytes(bytes: f64) -> String {
    let power = (0..UNITS.len()).find(|&power| bytes < 1024f64.powi(power as i32 + 1));
    match power {
        Some(0) => format!("{bytes:.0} bytes"),
        Some(power) => format!("{:.1}{}", bytes / 1024f64.powi(power as i32), UNITS[power]),
        None => format!("{bytes:.1e} bytes"),
    }
}

/// Asks a running computation, from another thread or a signal handler, for its result so far.
#[derive(Clone, Debug, Default)]
pub struct StopHandle(Arc<AtomicBool>);

impl StopHandle {
    /// A handle that has not been triggered.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes every computation that holds a clone of this handle stop soon.
    pub fn stop(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`stop`](Self::stop) has been called.
    pub fn is_stopped(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// The time and memory that a computation may use, and the handle that stops it.
///
/// Clones share the deadline and the handle, so one budget can cover several calls. A call that
/// runs out of time gives [`Error::Stopped`], and one that needs more memory [`Error::TooLarge`].
///
/// ```
/// use std::time::Duration;
/// use parlour::{Budget, Evaluator, Profile, games::Kuhn};
///
/// let game = Kuhn::new(2)?;
/// let budget = Budget::new().time(Duration::from_secs(10));
/// Evaluator::new(&game).budget(budget).evaluate(&Profile::uniform(&game))?;
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Budget {
    deadline: Option<Instant>,
    pub(crate) memory: Bytes,
    /// The part of the memory that is already taken.
    held: u64,
    stop: StopHandle,
    /// How long work may go on after the stop, so that it can end with a result.
    grace: Duration,
    /// When the stop was first seen. A signal handler may not take a lock, so it cannot note that.
    stopped_at: Arc<OnceLock<Instant>>,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            deadline: None,
            memory: Bytes::DEFAULT_LIMIT,
            held: 0,
            stop: StopHandle::new(),
            grace: Duration::ZERO,
            stopped_at: Arc::default(),
        }
    }
}

impl Budget {
    /// No limit of time, and [`Bytes::DEFAULT_LIMIT`] of memory.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends this long from now.
    pub fn time(mut self, time: Duration) -> Self {
        self.deadline = Instant::now().checked_add(time);
        self
    }

    /// The most memory to use.
    pub fn memory(mut self, memory: impl Into<Bytes>) -> Self {
        self.memory = memory.into();
        self
    }

    /// Ends when `handle` is triggered.
    pub fn stop_handle(mut self, handle: StopHandle) -> Self {
        (self.stop, self.stopped_at) = (handle, Arc::default());
        self
    }

    /// This budget, for work beside which so many further `bytes` stay in use.
    pub fn holding(&self, bytes: impl Into<Bytes>) -> Self {
        Self { held: self.held.saturating_add(bytes.into().0), ..self.clone() }
    }

    /// The memory that is not held.
    pub(crate) fn room(&self) -> u64 {
        self.memory.0.saturating_sub(self.held)
    }

    /// An error unless there is room for `what`, which takes so many `bytes`.
    pub(crate) fn require(&self, bytes: usize, what: &str) -> Result<()> {
        if bytes as u64 <= self.room() {
            return Ok(());
        }
        let size = format!("{what} would pass the memory limit of {}", self.memory);
        Err(Error::too_large(size, "allow more memory, or try a smaller game"))
    }

    /// The same, and then the budget of the work beside it.
    pub(crate) fn taking(&self, bytes: usize, what: &str) -> Result<Self> {
        self.require(bytes, what).map(|()| self.holding(bytes as u64))
    }

    pub(crate) fn pace(&self) -> Pace<'_> {
        Pace { budget: self, work: 0 }
    }

    /// An error once the time is over or the handle is triggered. It reads the clock.
    pub fn check(&self) -> Result<()> {
        let reason = match self.left() {
            left if !left.is_zero() => return Ok(()),
            _ if self.stop.is_stopped() => "stopped before there was a result",
            _ => "the time ran out before there was a result; allow more, or try a smaller game",
        };
        Err(Error::Stopped { reason: reason.into() })
    }

    /// The time that is left; [`Duration::MAX`] if there is no limit.
    pub(crate) fn left(&self) -> Duration {
        let stop =
            self.stop.is_stopped().then(|| *self.stopped_at.get_or_init(Instant::now) + self.grace);
        let end = self.deadline.into_iter().chain(stop).min();
        end.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()))
    }

    /// This budget, but ending no later than `time` from now.
    pub(crate) fn at_most(&self, time: Duration) -> Self {
        let deadline = self.deadline.into_iter().chain(Instant::now().checked_add(time)).min();
        Self { deadline, ..self.clone() }
    }

    /// This budget, but ending `grace` after a stop.
    pub(crate) fn with_grace(&self, grace: Duration) -> Self {
        Self { grace, ..self.clone() }
    }

    /// This budget, but ending earlier by `time`, which is kept for the work that follows.
    pub(crate) fn keeping(&self, time: Duration) -> Self {
        let earlier = |end: Instant| end.checked_sub(time).unwrap_or_else(Instant::now);
        Self {
            deadline: self.deadline.map(earlier),
            ..self.with_grace(self.grace.saturating_sub(time))
        }
    }
}

/// `None` in place of [`Error::Stopped`], for callers that have a result to fall back on.
pub(crate) fn unless_stopped<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Stopped { .. }) => Ok(None),
        result => result.map(Some),
    }
}

/// Looks at a [`Budget`] about once a millisecond, for loops whose steps are too short to read the
/// clock in each.
pub(crate) struct Pace<'a> {
    budget: &'a Budget,
    work: usize,
}

impl Pace<'_> {
    /// Counts a step of about this many nanoseconds.
    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<()> {
        self.work += work;
        if self.work < 1 << 19 {
            return Ok(());
        }
        self.work = 0;
        self.budget.check()
    }
}

/// What every kind of solver keeps to.
#[derive(Clone, Debug)]
pub(crate) struct Limits {
    pub time: Option<Duration>,
    pub memory: Bytes,
    /// `None` uses the current rayon pool.
    pub threads: Option<usize>,
    pub stop: StopHandle,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: None, memory: Bytes::DEFAULT_LIMIT, threads: None, stop: StopHandle::new() }
    }
}

impl Limits {
    /// Whether a computation that began at `started` must stop.
    pub fn expired(&self, started: Instant) -> bool {
        self.stop.is_stopped() || self.time.is_some_and(|time| started.elapsed() >= time)
    }

    /// The budget of a computation that began at `started`.
    pub fn budget(&self, started: Instant) -> Budget {
        let deadline = self.time.and_then(|time| started.checked_add(time));
        Budget { deadline, memory: self.memory, stop: self.stop.clone(), ..Budget::new() }
    }

    /// Runs `work` with the number of threads asked for.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let (mut work, mut result) = (Some(work), None);
        self.install_erased(&mut || result = work.take().map(|work| work()))?;
        result.expect("the work has run")
    }

    /// Not generic, so that the thread pool's code is compiled once.
    fn install_erased(&self, work: &mut (dyn FnMut() + Send)) -> Result<()> {
        match self.pool()? {
            Some(pool) => pool.install(work),
            None => work(),
        }
        Ok(())
    }

    /// A pool of the number of threads asked for, if one was.
    pub fn pool(&self) -> Result<Option<rayon::ThreadPool>> {
        let Some(threads) = self.threads else { return Ok(None) };
        if !(1..=MAX_THREADS).contains(&threads) {
            let reason = format!("{threads} is not from 1 to {MAX_THREADS}");
            return Err(Error::option("threads", reason));
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.map(Some).map_err(|error| Error::Threads { reason: error.to_string() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_parse_as_people_type_them() {
        for text in ["4G", "4g", "4GB", "4 GiB", "4096M", " 4294967296 ", "4294967296B"] {
            assert_eq!(text.parse::<Bytes>().unwrap().get(), 4 << 30, "{text}");
        }
        for text in ["", "G", "-1G", "0", "4X", "NaN", "4BB", "inf"] {
            assert!(text.parse::<Bytes>().is_err(), "{text}");
        }
    }
}
