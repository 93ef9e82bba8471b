//! Exhaustive search of games with perfect information: who can win, who can force it, and how.

mod analysis;
mod answers;
mod contest;
mod guide;
mod induction;
mod prover;
mod question;
mod race;
mod run;
mod strategy;
mod table;

use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

pub use answers::{Analysis, Choice, Outcome, UniformPlay};
pub(crate) use guide::Guide;
pub(crate) use question::Ask;
pub use question::Question;
pub(crate) use run::Halt;

use crate::game::{PerfectInformation, PlayerSet};
use crate::limits::Limits;
use crate::solve::tuning::search::SAVED_ENTRIES;
use crate::{Bytes, Error, Result, StopHandle, Turn};
use induction::Play;
use question::Agenda;
use run::Run;
use table::{Record, Score, Tables};

const MIN_MEMORY: Bytes = Bytes::new(1 << 20);

/// Solves a game with perfect information, in which each player cares only about winning.
///
/// What one call proves stays in a table for the next, so a `Search` also serves as a strategy:
/// ask it for an action in whatever state play has reached. An answer that is complete is the
/// same on any number of threads and with any amount of memory.
///
/// A draw is nobody's win, and a win is forced only if chance cannot prevent it.
///
/// ```
/// use parlour::Game;
/// use parlour::game::PlayerSet;
/// use parlour::games::so_long_sucker::SoLongSucker;
/// use parlour::Search;
///
/// let game = SoLongSucker::opening(3, 2)?;
/// let search = Search::new(&game).threads(2);
/// let analysis = search.solve()?;
/// assert_eq!(analysis.outcome().possible_winners().len(), 3);
/// println!("{}", game.narrate(&game.start(), analysis.main_line()).join("\n"));
///
/// let red_and_blue = PlayerSet::from_iter([0, 1]);
/// assert_eq!(search.forces_win(&game.start(), red_and_blue)?, Some(true));
/// # Ok::<(), parlour::Error>(())
/// ```
pub struct Search<'a, G: PerfectInformation> {
    game: &'a G,
    limits: Limits,
    tables: OnceLock<Tables<G::Key>>,
    /// The agenda of the latest call. Calls may run side by side, so each has its own.
    latest: Mutex<Arc<Agenda>>,
    positions: AtomicU64,
}

/// What a search needs to go on.
#[derive(Serialize, Deserialize)]
pub(crate) struct Findings<K> {
    positions: u64,
    states: Vec<Record<K, bool>>,
    contests: Vec<Record<[u64; 2], Score>>,
}

impl<'a, G: PerfectInformation> Search<'a, G> {
    /// A search with no time limit and 4G of memory, on the threads of the current rayon pool.
    pub fn new(game: &'a G) -> Self {
        let (tables, latest) = Default::default();
        Self { game, limits: Limits::default(), tables, latest, positions: 0.into() }
    }

    /// Ends each call after this long, with what is proven by then.
    #[must_use]
    pub fn time(mut self, time: Duration) -> Self {
        self.limits.time = Some(time);
        self
    }

    /// Keeps to this much memory, at least 1M. It is taken as needed; once it is full the search
    /// forgets its cheapest results.
    #[must_use]
    pub fn memory(mut self, memory: impl Into<Bytes>) -> Self {
        self.limits.memory = memory.into();
        self.tables = OnceLock::new();
        self
    }

    /// Runs on this many threads.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.limits.threads = Some(threads);
        self
    }

    /// Ends a call, with what is proven by then, once `handle` is stopped.
    #[must_use]
    pub fn stop_handle(mut self, handle: StopHandle) -> Self {
        self.limits.stop = handle;
        self
    }

    /// Analyses the start of the game.
    pub fn solve(&self) -> Result<Analysis<G::Action>> {
        self.analyse(&self.game.start())
    }

    /// Finds the [`outcome`](Self::outcome), the kingmakers, the best moves and a main line.
    pub fn analyse(&self, state: &G::State) -> Result<Analysis<G::Action>> {
        self.run(|run| run.in_rounds(|| run.analysis(state), Analysis::is_complete))
    }

    /// Finds the possible winners and the minimal coalitions that force a win.
    pub fn outcome(&self, state: &G::State) -> Result<Outcome> {
        self.run(|run| run.in_rounds(|| run.outcome(state), Outcome::is_complete))
    }

    /// Finds the possible winners after each legal action.
    pub fn choices(&self, state: &G::State) -> Result<Vec<Choice<G::Action>>> {
        let is_complete = |choice: &Choice<_>| choice.open_winners().is_empty();
        self.run(|run| run.in_rounds(|| run.choices(state), |all| all.iter().all(is_complete)))
    }

    /// Whether `coalition` can make sure that one of its members wins; `None` if time ran out.
    pub fn forces_win(&self, state: &G::State, coalition: PlayerSet) -> Result<Option<bool>> {
        self.check_members(coalition)?;
        self.run(|run| Ok(run.ask_root(state, &[Question::Forces(coalition)])?[0]))
    }

    /// Whether `player` is a possible winner; `None` if time ran out.
    pub fn may_win(&self, state: &G::State, player: usize) -> Result<Option<bool>> {
        self.check_player("player", player)?;
        self.run(|run| Ok(run.ask_root(state, &[Question::MayWin(player)])?[0]))
    }

    /// An action that keeps the forced win of `coalition`. Members who always take it win against
    /// every reply. `None` if no member is to act, if no win is forced, or if time ran out.
    ///
    /// Of several such actions it takes one that is proven already, so another run may take another.
    pub fn winning_action(
        &self,
        state: &G::State,
        coalition: PlayerSet,
    ) -> Result<Option<G::Action>> {
        self.check_members(coalition)?;
        if !matches!(self.game.turn(state), Turn::Player(actor) if coalition.contains(actor)) {
            return Ok(None);
        }
        self.run(|run| run.winning_action(state, coalition))
    }

    /// One of the [best moves](Analysis::best_moves). `None` if no player is to act, or if time
    /// ran out.
    pub fn best_action(&self, state: &G::State) -> Result<Option<G::Action>> {
        self.run(|run| run.best_action(state))
    }

    /// Each player's chance to win in the equilibrium in which players pick uniformly among their
    /// best choices; `None` if time ran out. This visits far more positions than a proof does.
    pub fn win_chances(&self, state: &G::State) -> Result<Option<Vec<f64>>> {
        self.run(|run| run.induct(state, Play::Equilibrium))
    }

    /// The payoffs and the NashConv of uniform play; `None` if time ran out. This visits every
    /// position.
    pub fn uniform_play(&self, state: &G::State) -> Result<Option<UniformPlay>> {
        let numbers = self.run(|run| run.induct(state, Play::Uniform))?;
        Ok(numbers.map(|mut values| {
            let responses = values.split_off(self.game.players());
            let gains = responses.iter().zip(&values).map(|(best, value)| (best - value).max(0.0));
            UniformPlay { nash_conv: gains.sum(), values }
        }))
    }

    /// How many positions all calls so far have visited, repeats included.
    pub fn positions(&self) -> u64 {
        self.positions.load(Ordering::Relaxed)
    }

    /// The questions that the latest call has asked about its state, each with its answer or `None`
    /// while it is open. Another thread may call this to follow a search.
    pub fn questions(&self) -> Vec<(Question, Option<bool>)> {
        let latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone();
        latest.items().clone()
    }

    /// The answer, if it is found by `deadline`.
    pub(crate) fn ask_by(
        &self,
        deadline: Instant,
        state: &G::State,
        question: Question,
    ) -> Result<Option<bool>> {
        let time = Some(deadline.saturating_duration_since(Instant::now()));
        self.run_within(&Limits { time, ..self.limits.clone() }, |run| run.ask(state, question))
    }

    /// Repeats `work` with more time for each question, until it says that it is complete.
    pub(crate) fn ask_in_rounds<T: Send>(
        &self,
        mut work: impl FnMut(Ask<'_, G::State>) -> Result<(bool, T)> + Send,
    ) -> Result<T> {
        self.run(|run| {
            let round = || work(&|state, question| run.ask(state, question));
            run.in_rounds(round, |(is_complete, _)| *is_complete).map(|(_, found)| found)
        })
    }

    pub(crate) fn game(&self) -> &'a G {
        self.game
    }

    /// The best of what the tables hold. It takes a sixteenth of the memory at most.
    pub(crate) fn findings(&self) -> Findings<G::Key> {
        let size = size_of::<Record<G::Key, bool>>() + size_of::<Record<[u64; 2], Score>>();
        let most = (self.limits.memory.get() / 16 / size as u64).min(SAVED_ENTRIES as u64) as usize;
        let Tables { states, contests } = self.tables();
        let (states, contests) = (states.costliest(most), contests.costliest(most));
        Findings { positions: self.positions(), states, contests }
    }

    pub(crate) fn adopt(&self, findings: Findings<G::Key>) {
        self.positions.fetch_add(findings.positions, Ordering::Relaxed);
        self.tables().states.restore(findings.states);
        self.tables().contests.restore(findings.contests);
    }

    /// Like [`forces_win`](Self::forces_win), but a forced win is also told to `record`: an action
    /// for each state that some reply can lead to. Each of those takes `bytes_each` of memory.
    pub(crate) fn record_strategy<I: Hash + Eq>(
        &self,
        state: &G::State,
        coalition: PlayerSet,
        identity: impl Fn(&G::State) -> I + Send,
        record: impl FnMut(&G::State, &G::Action) + Send,
        bytes_each: u64,
    ) -> Result<Option<bool>> {
        self.check_members(coalition)?;
        let most = (self.limits.memory.get() / bytes_each).try_into().unwrap_or(usize::MAX);
        self.run(|run| match run.ask_root(state, &[Question::Forces(coalition)])?[0] {
            Some(true) => {
                Ok(run.walk_strategy(state, coalition, identity, record, most)?.then_some(true))
            }
            answer => Ok(answer),
        })
    }

    /// Like [`forces_win`](Self::forces_win), but a forced win is then handed to `walk`.
    pub(crate) fn after_forced_win(
        &self,
        state: &G::State,
        coalition: PlayerSet,
        walk: impl FnOnce(&mut Guide<'_, G>) -> Result<Result<()>, Halt> + Send,
    ) -> Result<Option<bool>> {
        self.run(|run| match run.ask_root(state, &[Question::Forces(coalition)])?[0] {
            Some(true) => {
                Ok(run.alone(|prover| walk(&mut Guide(prover)))?.transpose()?.map(|()| true))
            }
            answer => Ok(answer),
        })
    }

    fn tables(&self) -> &Tables<G::Key> {
        self.tables.get_or_init(|| {
            let start = self.game.start();
            let mut players = self.game.players_left(&start).iter().map(PlayerSet::only);
            let has_contests = players.any(|side| self.game.contest(&start, side).is_some());
            // A quarter is for the table of numbers, an eighth for stacks, and the rest for growing.
            Tables::new(self.limits.memory.get() / 2, has_contests)
        })
    }

    pub(crate) fn check_members(&self, coalition: PlayerSet) -> Result<()> {
        coalition.iter().try_for_each(|member| self.check_player("coalition", member))
    }

    fn check_player(&self, option: &'static str, player: usize) -> Result<()> {
        let players = self.game.players();
        if player >= players {
            return Err(Error::option(
                option,
                format!("no player {player} among {players} players"),
            ));
        }
        Ok(())
    }

    fn run<T: Send>(&self, work: impl FnOnce(&Run<'_, G>) -> Result<T> + Send) -> Result<T> {
        self.run_within(&self.limits, work)
    }

    fn run_within<T: Send>(
        &self,
        limits: &Limits,
        work: impl FnOnce(&Run<'_, G>) -> Result<T> + Send,
    ) -> Result<T> {
        if const { !G::EXISTS } {
            unreachable!("the type has no value");
        }
        let (players, memory) = (self.game.players(), self.limits.memory);
        if !(1..=PlayerSet::CAPACITY).contains(&players) {
            let most = PlayerSet::CAPACITY;
            return Err(Error::unsupported(format!(
                "search takes 1 to {most} players, not {players}"
            )));
        }
        if memory < MIN_MEMORY {
            return Err(Error::option("memory", format!("{memory} is less than {MIN_MEMORY}")));
        }
        let (tables, agenda) = (self.tables(), Arc::<Agenda>::default());
        *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = agenda.clone();
        let run = || Run::new(self.game, limits, tables, &agenda, &self.positions);
        limits.install(|| work(&run()))
    }
}
