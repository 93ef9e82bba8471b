//! The constants that tune the solvers, each with what it trades off.
//!
//! None can make a figure wrong, because `eval` measures the result. But most of them change which
//! strategy a given number of iterations reaches.

/// CFR on the flat tree.
pub(crate) mod flat {
    /// No game compiles faster than this, so one that would pass its time limit even so is refused
    /// at once. A lower figure refuses more hopeless runs early, and some that would have fitted.
    pub const MOST_HISTORIES_PER_SECOND: f64 = 2e7;
    /// The flat tree is preferred if the public tree has this many times as many pairs of a node
    /// and a chosen hand as there are histories. Less gives up growth where that would pay.
    pub const SPARSITY: f64 = 6.0;
    /// Under a time limit, that holds up to this many histories for each second. More leaves too
    /// little of the time after compiling.
    pub const SPARSE_HISTORIES_PER_SECOND: f64 = 5e5;
    /// One check comes for each such part of the run so far. A check costs a few iterations, so a
    /// larger number notices the target sooner but slows the run.
    pub const CHECK_SHARE: u64 = 8;
    /// The fewest iterations between checks: the same trade at the start of a run.
    pub const MIN_CHECK_INTERVAL: u64 = 8;
    /// The blended rule skips the checks that would pass only if the gap fell faster than with this
    /// power of the iterations. Less may notice the target late. The second is for huge games, whose
    /// gap falls smoothly.
    pub const STEEPEST_FALL: [f64; 2] = [6.0, 2.0];
    /// The iterations before the first restart, in games where CFR may cycle. Fewer escape a cycle
    /// sooner, but cut off runs that converge slowly.
    pub const FIRST_ATTEMPT: u64 = 2_000;
    /// Each attempt is this much longer than the last, so that a slow run gets its time in the end.
    pub const ATTEMPT_GROWTH: f64 = 1.5;
    /// Up to this size PCFR+ is fastest in two-player constant-sum games, by its last iterate.
    pub const MAX_PREDICTED_SEQUENCES: usize = 1_000;
    /// With fewer payoffs than this for each thread, waking it costs more than it saves.
    pub const ENTRIES_PER_BAND: usize = 50_000;
    /// Each band indexes all groups. The further bands together may index this many.
    pub const MAX_BAND_GROUPS: usize = 2_000_000;
    /// With more sequences, each player's part of a check is worth a thread.
    pub const PARALLEL_SEQUENCES: usize = 10_000;
    /// With more sequences, the plans are freed during a check, and made again after it.
    pub const HUGE_SEQUENCES: usize = 1_000_000;
    /// Up to this many endings, `eval` confirms every check. Beyond, that would slow the run.
    pub const CHEAP_ENDINGS: usize = 2_000;
    /// The most pairs of a node and a hand in a whole public tree: about a second an iteration.
    pub const MAX_PUBLIC_SEQUENCES: f64 = 4e7;
    /// The tuned solvers store `f32`, whose rounding keeps NashConv from going far below this. For a
    /// finer target a small game takes the slower flat tree.
    pub const FINEST_PUBLIC_TARGET: f64 = 5e-7;
}

/// CFR on small duels with few hands.
pub(crate) mod narrow {
    /// The largest public tree. Beyond it, a tree that grows is faster.
    pub const MOST_NODES: usize = 3000;
    /// One check comes for each such part of the run so far. A larger number notices the target
    /// sooner, but slows the run.
    pub const CHECK_SHARE: u64 = 12;
    /// The fewest iterations between checks: the same trade at the start of a run.
    pub const LEAST_CHECK_INTERVAL: u64 = 32;
    /// The most iterations that are summed in `f32`. More adds to the rounding of the average.
    pub const FLUSH_INTERVAL: u64 = 128;
    /// More than rounding in `f32` moves a best response, in payoffs that are scaled to at most 1.
    pub const ROUNDING: f64 = 1e-6;
}

/// CFR on the graph of summaries.
pub(crate) mod merged {
    /// The graph grows once its missing actions gain this share of what better play inside it would
    /// gain. Less makes it large before it is solved; more solves a graph that is too small.
    pub const GROWTH_THRESHOLD: f64 = 0.3;
    /// The weight of a gain at a node that the hand does not play to. Most such gains vanish once
    /// the others have been trained there. Zero would stop growth short of an equilibrium.
    pub const OFF_PATH_WEIGHT: f64 = 0.03;
    /// Slow evaluations on the way take one part in this many of the time. More leaves older figures.
    pub const SLOW_CHECK_SHARE: u32 = 12;
    /// A game whose default play has more nodes than this is left to the other methods. More takes
    /// longer to find that a game is too large.
    pub const MAX_FIRST_NODES: usize = 250_000;
    /// A graph may take one part in this many of the memory. The rest is for the next graph, and
    /// for best responses.
    pub const MEMORY_SHARE: u64 = 4;
    /// The largest graph. An iteration cannot be cut short, so more would pass a time limit.
    pub const MAX_GRAPH_BYTES: u64 = 1 << 30;
    /// The values to compute between two readings of the clock.
    pub const BATCH_VALUES: usize = 1_000_000;
    /// The fewest iterations between checks. Fewer grows the graph sooner, but by actions that only
    /// exploit an unsettled strategy.
    pub const MIN_CHECK_INTERVAL: u64 = 16;
    /// Missing actions that gain no more than this are taken for rounding.
    pub const LEAST_GAIN: f64 = 1e-10;
    /// An action is added only with this share of the best score. Less takes fewer rebuilds, and
    /// makes a larger graph.
    pub const LEAST_SCORE: f64 = 1e-5;
    /// A growth adds one action, and this many more for each decision so far. The trade is the
    /// same.
    pub const QUOTA: usize = 2;
    /// A gain is multiplied by the game's priority to this power. More stores the answers to one
    /// action before it adds the next that needs answers, and takes more rebuilds.
    pub const PRIORITY_EXPONENT: i32 = 2;
    /// A fall of NashConv to this share counts as progress. Less restarts slow runs sooner.
    pub const PROGRESS: f64 = 0.7;
    /// A run restarts after as many iterations without progress as it took to make the last, and
    /// at first this many more. Fewer escape a cycle sooner, but cut off slow runs.
    pub const FIRST_PATIENCE: f64 = 200.0;
    /// The most hands, of all players together, for the logit path. A step takes a pass for each.
    pub const MAX_LOGIT_HANDS: usize = 200;
    /// The logit path is left after this many steps. More gets round more of its bends.
    pub const MAX_LOGIT_STEPS: u32 = 400;
    /// It ends at this precision, where a hand is worse than the best by about its inverse.
    pub const MAX_PRECISION: f64 = 1e7;
    /// The time of an evaluation for each cell and player. More ends a timed run earlier; less may
    /// leave it without exact figures.
    pub const EVALUATION_NANOS: u64 = 2500;
}

/// Monte Carlo CFR.
pub(crate) mod sampling {
    /// The traversals of one player in an iteration. They run in parallel on the same regrets, so
    /// more suits more threads, but learns less from each.
    pub const TRAVERSALS: u64 = 32;
    /// A traversal tries every own action until its log of changes has this many bytes, or up to
    /// `MAX_LOG_BYTES` if memory allows. More lowers the variance, and lengthens an iteration.
    pub const MIN_LOG_BYTES: u64 = 1 << 14;
    /// See `MIN_LOG_BYTES`.
    pub const MAX_LOG_BYTES: u64 = 1 << 20;
    /// The logs of an iteration may take one part in this many of the memory.
    pub const LOG_SHARE: u64 = 16;
    /// The regrets may take one part in this many of the memory. The rest is for checks and saving.
    pub const MEMORY_SHARE: u64 = 2;
    /// With a time limit, the flat tree is compiled if it has at most this many histories for each
    /// second. It makes the checks exact, and takes time from sampling.
    pub const HISTORIES_PER_SECOND: f64 = 2e6;
    /// An exact check of this many endings and sequences costs about one iteration. Checks are
    /// spaced so that they never take most of the time.
    pub const CHECKED_PER_ITERATION: u64 = 500;
    /// The part of a time limit that is kept for the estimate. More finds better responses, to a
    /// strategy that has been trained less.
    pub const ESTIMATE_SHARE: f64 = 0.25;
    /// The part of an estimate's time for learning responses, which raises the gain that they find.
    /// The rest measures that gain, which narrows its interval.
    pub const LEARNING_SHARE: f64 = 0.6;
}

/// The linear programme in fractions.
pub(crate) mod exact {
    /// Up to this many sequences, Lemke's method replaces the programme's answer by one that is
    /// also sensible off the path. Its time grows much faster than the programme's.
    pub const MAX_REFINED: usize = 200;
    /// A game of up to this many sequences starts from pure strategies. That takes more programmes,
    /// and gives plainer fractions.
    pub const FEW_SEQUENCES: usize = 1000;
    /// The iterations of CFR that choose the first restricted game of a larger one. More cost time,
    /// and save programmes.
    pub const ITERATIONS: u64 = 3000;
    /// An action is allowed from the start if it carries this share of all that is won and lost.
    /// Less makes the programmes fewer but larger.
    pub const LEAST_STAKE: f64 = 1e-3;
    /// Outside the restricted game, an action is a default if it is this likely beside the
    /// likeliest. Less deters more deviations, and makes harder programmes.
    pub const LEAST_DEFAULT: f64 = 0.5;
    /// After this many pivots without progress, Bland's rule takes over. It cannot cycle, but it is
    /// slow.
    pub const PATIENCE: usize = 50;
}

/// The search of games with perfect information.
pub(crate) mod search {
    /// One thread tries a question alone for this many positions. Most are settled by then, sooner
    /// than other threads could be woken.
    pub const SOLO_POSITIONS: u64 = 2048;
    /// The positions that each open question gets at first. The number then doubles. Fewer answers
    /// easy questions sooner, but restarts hard ones more often.
    pub const FIRST_ROUND_POSITIONS: u64 = 1 << 16;
    /// A thread's own cache in front of the table: about half of a core's second-level cache. A
    /// larger one is no faster than the table.
    pub const MEMO_BYTES: u64 = 1 << 19;
    /// The positions between looks at the limits and at the other threads' answers. Fewer react
    /// sooner, and cost more.
    pub const POLL_INTERVAL: u64 = 1024;
    /// Down to this depth threads avoid positions that another is in. Deeper subtrees are too small
    /// to repay the shared writes.
    pub const SHARED_DEPTH: usize = 24;
    /// How far a line of a contest may fall behind the next best before the search turns to that.
    /// Less wastes time on going to and fro, and more on lines that fail.
    pub const MARGIN: i32 = 100;
    /// The most entries of each table that a saved search holds. Those that took most work are
    /// kept, and the others are soon found again.
    pub const SAVED_ENTRIES: usize = 1 << 22;
}

/// Where `auto` turns from CFR to pivoting or to the logit path.
pub(crate) mod finish {
    /// The iterations after which CFR counts as stalled. Fewer turn in games that it was about to
    /// solve, and more are wasted where it cycles.
    pub const STALL: u64 = 1000;
    /// The largest game in which it turns. The other methods' time grows like the cube of this.
    pub const MAX_SEQUENCES: usize = 1000;
    /// Each step of the logit path visits every ending several times.
    pub const MAX_ENDINGS: usize = 250_000;
    /// Up to this size the other methods are quick enough to give every default answer.
    pub const TINY_SEQUENCES: usize = 100;
    /// In a general-sum table with more strategies, fractions grow long and floats are quicker.
    pub const MAX_EXACT_TABLE: usize = 200;
}

pub(crate) mod off_path {
    /// Up to so many endings, regret matching off the path is tried in a constant-sum duel too.
    pub const SMALL_DUEL: usize = 50_000;
    /// The visits of endings that a remedy may make without progress: some hundredths of a second.
    pub const FREE_WORK: usize = 500_000;
    /// Best replies make progress while their changes fall to this share in each round.
    pub const FALL: f64 = 0.9;
    /// On the path an action is replaced only for a gain of so many times the tolerance.
    pub const PATH_INERTIA: f64 = 10.0;
    /// Regret matching makes progress while doubling its rounds takes the error to this share.
    pub const DOUBLING_GAIN: f64 = 0.7;
    /// Regret matching is checked from the first of these rounds on, needs progress from the second
    /// on at the latest, and ends at the third.
    pub const FIRST_CHECK: usize = 8;
    pub const FREE_ROUNDS: usize = 128;
    pub const MOST_ROUNDS: usize = 4096;
}
