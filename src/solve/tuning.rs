//! The constants that tune the solvers, each with what it trades off.
//!
//! None can make a figure wrong, because `eval` measures the result. But most of them change which
//! strategy a given number of iterations reaches.

/// In the tuned rules, the part of a decision's value that is taken under its new strategy. Earlier
/// decisions then learn from an update at once. Much more or less takes more iterations.
pub(crate) const NEW_VALUE_SHARE: f32 = 0.5;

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

    // The blended rule. These gave the least work to NashConv 1e-4, in the geometric mean over
    // Leduc poker, one die each and Goofspiel.
    /// The exponent of the discount on positive regrets.
    pub const ALPHA: f64 = 1.5;
    /// What a visit keeps of a negative regret. More keeps play sparse, but revives actions late.
    pub const KEPT_NEGATIVE: f64 = 0.7;
    /// The weight of the last regret as a prediction. Goofspiel gains by more, and poker by less.
    pub const PREDICTION: f64 = 0.15;
    /// Iteration t weighs t to this power in the average.
    pub const GAMMA: i32 = 3;
}

/// CFR on the public tree.
pub(crate) mod public {
    /// The vectors of hands, in `f64`, that best responses and the game's own tables hold beside
    /// the trees. Too few passes the memory limit; too many refuses games that would fit.
    pub const WORKING_VECTORS: usize = 160;
    /// The copies of one path's vectors that the tasks of a traversal and the best-response passes
    /// hold at once. It matters with many thousands of hands, and trades as `WORKING_VECTORS` does.
    pub const PATH_COPIES: usize = 8;
    /// A final check that takes longer than this would not end soon enough after a stop. Such a run
    /// evaluates its best strategies on the way, so that it has proven figures to fall back on.
    pub const SLOW_CHECK_SECONDS: f64 = 0.8;
    /// Those evaluations take one part in this many of the time. More leaves older figures.
    pub const SLOW_CHECK_SHARE: u32 = 12;
    /// The public tree stores `f32`, whose rounding keeps NashConv from going far below this. For a
    /// finer target a small game takes the slower flat tree.
    pub const FINEST_PUBLIC_TARGET: f64 = 5e-7;
    /// The work, in blocks of eight hands, between two readings of the clock. Less keeps the time
    /// limit more exactly, but wakes the threads more often.
    pub const BATCH_WORK: usize = 8_000_000;
    /// The part of the memory for the trees. The rest is for best-response passes, and for what the
    /// last epoch adds.
    pub const TREE_SHARE: f64 = 0.85;
    /// A best-response pass may record one gain for this much of the memory. Recording more ranks
    /// the candidates better, and leaves less for the trees.
    pub const BYTES_PER_GAIN: usize = 2000;
    /// A public tree of up to this many nodes is stored whole. That saves the epochs of growth, but
    /// every iteration then visits actions that nobody plays.
    pub const MAX_WHOLE: f64 = 3e4;
    /// The same for two players with a constant sum, where growth finds the support sooner.
    pub const MAX_WHOLE_DUEL: f64 = 3e3;
    /// The bytes that a whole tree needs for one hand at one node.
    pub const WHOLE_BYTES_PER_WORK: f64 = 40.0;
    /// Up to this many nodes, one restricted game for both players is less work than one each.
    /// Above it, two small trees beat one large one.
    pub const MAX_SHARED_DUEL: f64 = 1e5;
    /// The bounds have stalled if after this many epochs they keep `STALL_WIDTH` of their width.
    /// The trees are then rebuilt with a finer opening abstraction. Waiting less throws away trees
    /// that would still improve; waiting more wastes iterations.
    pub const STALL_EPOCHS: usize = 5;
    /// See `STALL_EPOCHS`.
    pub const STALL_WIDTH: f64 = 0.9;
    /// A stall is blamed on the abstraction only if the error within the trees is less than this
    /// share of the width. More rebuilds trees that only needed more iterations.
    pub const SOLVED_SHARE: f64 = 0.15;
    /// The tree whose missing actions gain less grows at no less than this share of the usual rate,
    /// and the other at no more than `MAX_PACE`. A wider range follows noise.
    pub const MIN_PACE: f64 = 0.3;
    /// See `MIN_PACE`.
    pub const MAX_PACE: f64 = 1.3;
    /// Below this much work, in blocks, handing a task to another thread costs more than it saves.
    pub const MIN_SHARED_WORK: usize = 8_000;
    /// A large tree is cut into about this many tasks. More balance the threads better, and each
    /// has a fixed cost. It decides the order of sums, so it must not depend on the threads.
    pub const TASKS: usize = 24;
    /// The unrestricted player looks for missing terminating actions once in this many iterations.
    /// Looking costs a showdown for each; not looking lets the opponent exploit the gap.
    pub const TERMINATING_INTERVAL: u64 = 4;
    /// Iteration t weighs about t to this power in the average. More forgets the early, smaller
    /// trees sooner, but averages over fewer iterations.
    pub const AVERAGE_POWER: f64 = 3.0;
    /// The weight of the last regret as a prediction, in the rule with squared regrets. Less lets
    /// play circle; more makes the steps too cautious.
    pub const SQUARED_PREDICTION: f64 = 0.3;
    /// An average over more iterations than this is kept as two sums, so that `f32` does not round
    /// new terms away. The second sum costs memory.
    pub const LONG_AVERAGE: f64 = 1000.0;
    /// The iterations between flushes of the new sum into the old. Each flush is a pass over the
    /// tree.
    pub const FLUSH_INTERVAL: u64 = 128;
    /// Default play of more nodes than this is stored one level further. That costs memory, and
    /// lets threads share the work.
    pub const MAX_PLAYOUT: f64 = 30_000.0;
    /// The most public states in the terminal cache. Past them, answers are worked out again, which
    /// costs time instead of memory.
    pub const MAX_STATES: usize = 20_000;
    /// The most combinations of the others' groups in a showdown's table. A larger table is slower
    /// than asking the game.
    pub const MAX_ROWS: usize = 256;
}

/// CFR on small duels with few hands.
pub(crate) mod narrow {
    /// The largest public tree. Beyond it, a tree that grows is faster.
    pub const MOST_NODES: usize = 3000;
    /// The exponent of the discount on positive regrets.
    pub const ALPHA: f64 = 1.5;
    /// The weight of the last regret as a prediction. Less lets play circle; more makes the steps
    /// too cautious.
    pub const PREDICTION: f32 = 0.15;
    /// Iteration t weighs t to this power in the average.
    pub const GAMMA: i32 = 3;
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

/// The growth of a restricted game on the public tree.
pub(crate) mod growth {
    /// The fewest iterations in an epoch. Shorter epochs grow the tree sooner, but spend more of
    /// the time on best responses, and grow it by the noise of an unsettled average.
    pub const MIN_EPOCH: f64 = 20.0;
    /// An epoch lasts the square root of the number of nodes, and this many times that where each
    /// player has a tree. The trade is that of `MIN_EPOCH`.
    pub const DUEL_EPOCH_FACTOR: f64 = 1.5;
    /// While a tree does not grow, an epoch adds this share to the iterations in its average. More
    /// checks less often, and overshoots the target further.
    pub const STEADY_EPOCH: f64 = 0.2;
    /// A tree grows once its missing actions gain this share of what better play inside it would
    /// gain. Less makes the tree large before it is solved; more solves a tree that is too small.
    pub const GROWTH_THRESHOLD: f64 = 0.3;
    /// The most actions that an epoch adds for a restricted player: a number, and a share of the
    /// nodes. More takes fewer epochs, but adds actions that turn out to be useless. Each of this
    /// player's actions opens lines that the opponent must answer.
    pub const RESTRICTED_QUOTA: [f64; 2] = [4.0, 0.1];
    /// The same for any other player, whose new actions cost less.
    pub const QUOTA: [f64; 2] = [12.0, 0.3];
    /// The actions added need give only this share of a full quota's score. The rest would cost
    /// many nodes for little gain.
    pub const COVER: f64 = 0.99;
    /// The next pass records only candidates above this share of the best score that missed the
    /// quota. Less is slower; more may leave the next quota unfilled.
    pub const FLOOR: f64 = 0.2;
    /// The part of its memory into which a tree grows. The rest is for terminating actions. Without
    /// those the restricted player learns to exploit an opponent who cannot answer.
    pub const GROWTH_SHARE: f64 = 0.8;
    /// A terminating action with less than this share of its node's average is dropped. More keeps
    /// the tree smaller, but drops actions that come straight back.
    pub const UNUSED: f32 = 1e-3;
    /// After growth the old average counts as only this many epochs. Fewer lets the new actions
    /// show sooner, but makes the average noisier.
    pub const REMEMBERED_EPOCHS: f64 = 3.0;
    /// The same where each player has a tree.
    pub const REMEMBERED_DUEL_EPOCHS: f64 = 4.0;
    /// A candidate's gain is multiplied by the game's priority to this power, for a restricted
    /// player. More prefers actions that open few lines, and delays costly ones that are needed. It
    /// is 1 in a shared tree, and 0 for the unrestricted player, who must get every gain.
    pub const RESTRICTED_PRIORITY_EXPONENT: f64 = 1.5;
    /// The weight of a gain at a node that the hand does not play to. The others have hardly been
    /// trained there, so most such gains vanish once they are. More grows the tree by them; zero
    /// would stop growth short of an equilibrium.
    pub const RESTRICTED_OFF_PATH_WEIGHT: f64 = 0.001;
    /// The same in a tree that all players share.
    pub const SHARED_OFF_PATH_WEIGHT: f64 = 0.03;
}

/// CFR on the graph of summaries.
pub(crate) mod merged {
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

/// Games in stages.
pub(crate) mod stages {
    /// A pass aims at this share of the least NashConv so far. Less needs fewer passes, but solves
    /// rounds finely for continuation values that will still change.
    pub const TIGHTENING: f64 = 0.35;
    /// A pass aims at no more than this share of the aim before, so that a run never stands still.
    pub const LEAST_TIGHTENING: f64 = 0.7;
    /// The iterations that a round may have in the second pass. They double whenever they are too
    /// few. More lets one hard round hold up the pass.
    pub const FIRST_MAX_ITERATIONS: u64 = 100;
    /// A round keeps its old payoffs while they are off by at most this share of its tolerance.
    /// More restarts fewer rounds, and adds to the error.
    pub const DRIFT: f64 = 0.5;
    /// A best response leads to other scores than the profile does. So in weighing the rounds, this
    /// share of play counts as uniform. More spends time on scores that are seldom reached.
    pub const STEERING: f64 = 0.2;
    /// No round weighs less than this share of the mean. It buys a fair value at every score, at
    /// some cost to the first score's.
    pub const LEAST_WEIGHT: f64 = 0.05;
    /// The most rounds that are worked on at once. More keeps more threads busy, and holds more
    /// tables in memory.
    pub const BATCH: usize = 32;
    /// The part of a round's memory for its run. The rest is for the strategies kept of it.
    pub const RUN_SHARE: f64 = 0.7;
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

/// CFR on bidding games. Payoffs are scaled to lie within 2 of each other.
///
/// The constants of growth come in pairs: for two players, and for more. Two players need all the
/// bids that good play uses. More players have many equilibria, and slow growth finds a small one.
pub(crate) mod bidding {
    /// Regrets are discounted by `t^α / (t^α + 1)`. Less forgets bad early play sooner, but keeps
    /// the play noisy.
    pub const ALPHA: f64 = 1.5;
    /// In an epoch after growth, the regrets of strategies and of responses also lose this share
    /// over `t + FORGETTING_DELAY`. A larger tree spreads the reach thinner, so old regrets would
    /// make the steps too small. More adapts sooner, but keeps the play noisy.
    pub const FORGETTING: [f64; 2] = [0.5, 3.0];
    /// See [`FORGETTING`].
    pub const FORGETTING_DELAY: f64 = 50.0;
    /// Iteration `t` weighs `t^γ` in the average. More follows a growing tree sooner, but smooths
    /// less.
    pub const GAMMA: i32 = 3;
    /// With three or more players, how much a strategy's own payoff counts beside each response's.
    /// With less, a player shuns a good bid for as long as the others punish it, and the run
    /// stalls. With more, fewer bids are deterred, and the tree grows.
    pub const OWN_WEIGHT: f32 = 2.5;
    /// The responses are averaged in one of so many iterations. Their average only steers growth.
    pub const RESPONSE_STRIDE: u64 = 4;
    /// An epoch has this many iterations for each square root of the rows. Shorter epochs grow the
    /// tree sooner, but judge its raises on noise.
    pub const EPOCH_FACTOR: [f64; 2] = [0.2, 0.15];
    /// The fewest iterations of an epoch, which must pay for its review and its copy of the tree.
    pub const LEAST_EPOCH: [f64; 2] = [15.0, 12.0];
    /// An epoch also has at least this share of the iterations so far: the same trade.
    pub const EPOCH_SHARE: f64 = 0.05;
    /// While a tree does not grow, an epoch adds this share to its average.
    pub const QUIET_EPOCH: f64 = 0.2;
    /// After growth the average counts as this many epochs: the same trade as with γ.
    pub const SPAN_AFTER_GROWTH: f64 = 3.0;
    /// The strategies grow if more iterations would leave this share of the NashConv. Less gives
    /// larger trees that are solved less exactly.
    pub const DUE: f64 = 0.5;
    /// With three or more players, they also grow if an epoch without growth has left this share of
    /// it: the same trade.
    pub const SETTLED: f64 = 0.95;
    /// An epoch adds this share to the strategies' rows: the same trade. With much less, a low
    /// raise never gets the subtree that it needs to prove itself, and the run stalls.
    pub const GROWTH: [f64; 2] = [0.15, 0.1];
    /// Growth is faster by this factor times the amount by which `DUE` is passed. More wastes fewer
    /// iterations on a tree that is too small, but adds more useless raises.
    pub const URGENCY: [f64; 2] = [4.0, 2.0];
    /// A raise must promise this much of the NashConv, divided by the strategies' rows. Less adds
    /// more raises that only upset the averages.
    pub const LEAST_GAIN: f64 = 0.15;
    /// In a raise's gain, the hands that do not come to its node count this much beside those that
    /// do. More finds raises that draw new hands there, among more useless ones.
    pub const ABSENT_WEIGHT: f32 = 0.2;
    /// After stalls, an epoch adds up to this many times as much.
    pub const MOST_BOLDNESS: u8 = 2;
    /// An epoch may always add this many, which gets a small tree started.
    pub const LEAST_QUOTA: f64 = 6.0;
    /// The doubtful raises on each face that a review tries. Higher ones are seldom good.
    pub const RAISES_TRIED_A_FACE: usize = 2;
    /// The most raises that one node gains in an epoch.
    pub const RAISES_ADDED_A_NODE: usize = 3;
    /// Each further candidate of a node counts this much of the one before.
    pub const RIVAL_DISCOUNT: f32 = 0.7;
    /// A candidate's gain is weighted by the game's priority to this power. More prefers high bids,
    /// after which little need be stored.
    pub const PRIORITY_EXPONENT: f64 = 0.4;
    /// A guess calls where a bid is false with a chance in this range, and more often above it.
    /// Lower chances make new raises look better.
    pub const CALLING_CHANCES: [f64; 2] = [0.6, 0.95];
    /// What a raise would gain if it were always called counts this much beside that guess. More
    /// finds every good raise sooner, among many more bad ones.
    pub const CALLED_WEIGHT: f32 = 0.03;
    /// A response gains any raise that is worth more than this. More keeps the tree smaller, but
    /// lets the strategies learn to exploit the responses.
    pub const LEAST_RESPONSE_GAIN: f32 = 1e-9;
    /// For strategies and responses, the share of a node's average below which an edge is unused.
    /// More keeps the tree smaller, but drops edges that must be found again.
    pub const UNUSED: [[f32; 2]; 2] = [[0.003, 0.001], [0.005, 0.001]];
    /// Each time that a raise has been dropped, it counts this much as a candidate. More tries it
    /// again sooner, and so upsets the averages more often.
    pub const DROPPED_DISCOUNT: f32 = 0.5;
    /// Below this NashConv those shares fall with it, so that small games are solved closely.
    pub const UNUSED_BELOW: f32 = 0.01;
    /// A duel with fewer blocks than this can afford rarer edges, which are hard to find again.
    /// Below `SMALL_NASH_CONV`, its shares are multiplied by `SMALL_UNUSED_SHARE`, and `SMALL_DUE`
    /// replaces [`DUE`].
    pub const SMALL_BLOCKS: usize = 30_000;
    /// See [`SMALL_BLOCKS`].
    pub const SMALL_NASH_CONV: f64 = 0.03;
    /// See [`SMALL_BLOCKS`].
    pub const SMALL_UNUSED_SHARE: f32 = 0.01;
    /// See [`SMALL_BLOCKS`].
    pub const SMALL_DUE: f64 = 0.25;
    /// An edge is dropped after being unused for so many epochs: the same trade.
    pub const IDLE_EPOCHS: [u8; 2] = [3, 2];
    /// The same below [`SMALL_BLOCKS`]. A response that needs two new raises in a row must keep the
    /// second until it has taken up the first. With too few epochs it never does, and the run
    /// stalls.
    pub const SMALL_IDLE_EPOCHS: [u8; 2] = [3, 12];
    /// With three or more players, the openings below the highest that is true this often share one
    /// answer at first. More quiet openings save whole subtrees, but put a floor under the
    /// NashConv.
    pub const TABLE_QUIET_ODDS: f32 = 0.65;
    /// In a duel they end in the highest level whose best bid for the opener's hand is true this
    /// often: the same trade.
    pub const SAFE_LEVEL: f32 = 0.88;
    /// If a level's top is true this often whatever the hand, it alone is free at first. Else two
    /// are.
    pub const VERY_SAFE: f32 = 0.75;
    /// A stall frees one more opening of a level, up to this many after the top. Then it frees the
    /// top of the level below, which costs a tree about twice as large.
    pub const MOST_FREED: usize = 3;
    /// A floor this high is not due to one opening, so a duel starts again a level lower. The
    /// second holds once an opening has been freed. Less starts again needlessly, with a tree
    /// several times as large.
    pub const HIGH_FLOOR: [f64; 2] = [0.06, 0.006];
    /// The strategies must try a freed opening for so many epochs; the second number is for a very
    /// safe one. Fewer drop it before it has the subtree that it needs to pay; more spoil the
    /// averages for longer.
    pub const FAVOURED_EPOCHS: [u8; 2] = [5, 15];
    /// From this patience on, each stall of a duel has the lowest opening tried again, for twice as
    /// many epochs. Less spoils the averages of runs that have only paused.
    pub const RETRY_PATIENCE: u8 = 4;
    /// The most epochs of such a try.
    pub const LONGEST_RETRY: u8 = 30;
    /// A fall of NashConv to this share counts as progress. Less finds more stalls.
    pub const PROGRESS: f64 = 0.85;
    /// A run has stalled when its iterations have grown by this factor without progress: the first
    /// if the missing raises promise little. Less lifts a floor sooner, but a needless finer
    /// abstraction makes the tree about half as large again.
    pub const STALL_WAIT: [f64; 2] = [1.25, 1.56];
    /// They promise little if their gains sum to less than this share of the floor.
    pub const PROMISING_SHARE: f64 = 0.3;
    /// While the floor is below this share of the NashConv, more iterations are the cure.
    pub const STALL_FLOOR: f64 = 0.6;
    /// With room for less growth than this, a pause is blamed on the memory, and is no stall.
    pub const STALL_ROOM: f64 = 0.5;
    /// After a stall, the wait for the next begins when the iterations have grown by this factor.
    pub const STALL_RECOVERY: f64 = 1.15;
    /// In fewer iterations a pause is normal, because the first raises are still missing.
    pub const STALL_AFTER: u64 = 60;
    /// A public tree with more nodes than this gets the solver for bidding games.
    pub const LEAST_NODES: f64 = 1e5;
    /// The nanoseconds of work between two readings of the clock. Less keeps the time limit more
    /// exactly, but uses the caches less well.
    pub const BATCH_WORK: usize = 40_000_000;
    /// The trees grow within this part of the memory. The rest is for their last growth, and for
    /// the exact evaluation.
    pub const MEMORY_SHARE: f64 = 0.85;
    /// The same for a single round with less than [`LARGE_MEMORY`]. Each epoch copies the trees.
    /// The allocator gives large vectors back to the system, but smaller ones leave holes in the
    /// heap, which can take nearly as much again.
    pub const SMALL_MEMORY_SHARE: f64 = 0.6;
    /// See [`SMALL_MEMORY_SHARE`].
    pub const LARGE_MEMORY: f64 = 4e9;
    /// An epoch adds rows for this share of the room that is left, since a new raise brings more
    /// rows of the response than an old one has.
    pub const ROOM_SHARE: f64 = 0.6;
    /// A single round is evaluated exactly each time it has grown by this factor. Less loses less
    /// when a stop leaves no time for a last evaluation, but costs more.
    pub const GROWTH_BETWEEN_CHECKS: f64 = 3.0;
    /// Smaller trees, in nanoseconds an iteration, can always be evaluated after a stop.
    pub const LEAST_CHECKED_WORK: usize = 5_000_000;
    /// About what an exact evaluation costs, until one has been timed.
    pub const ITERATIONS_A_CHECK: u64 = 40;
    /// A match is evaluated exactly when its work has grown by one of these factors: the first if
    /// the target seems reached. Less notices the target sooner, but costs more.
    pub const WORK_BETWEEN_CHECKS: [f64; 2] = [1.15, 3.0];
    /// A match with more kinds of round than this is left to the general solver, which does not
    /// keep all their tables.
    pub const MOST_KINDS: usize = 2000;
    /// About the memory for the tables of one kind of round.
    pub const BYTES_A_KIND: u64 = 250_000;
    /// The most rounds that run side by side, and the part of the memory that they may take for it.
    /// More keeps the threads busy, but uses the caches less well.
    pub const MOST_RUNNING: usize = 16;
    /// See [`MOST_RUNNING`].
    pub const RUNNING_SHARE: f64 = 0.05;
    /// The part of the memory for rounds that go to an executor before their turn. More keeps more
    /// workers busy, but each such round is held several times over, as a job and as an answer.
    pub const SENT_AHEAD_SHARE: f64 = 0.04;
    /// A round gets an epoch if it promises this share of the mean gain for its work. Less makes
    /// fewer passes, but spends more on rounds that matter little.
    pub const DUE_SHARE: f64 = 0.9;
    /// Scores share a round while their payoffs differ by less than this times its NashConv. More
    /// solves fewer rounds, but each fits its scores less well.
    pub const SHARED_DISTANCE: f64 = 2.0;
    /// They never share one if their payoffs differ by more, so one stalled round cannot hold up
    /// all.
    pub const MOST_SHARED_DISTANCE: f64 = 0.5;
    /// The share of a score's weight that follows all outcomes alike. More guards against a player
    /// who steers to badly solved scores, at the cost of the likely ones.
    pub const STEERED_SHARE: f64 = 0.1;
    /// With fewer blocks than this, waking another thread costs more than it saves.
    pub const LEAST_SHARED_BLOCKS: usize = 20_000;
}

/// CFR on duels of bids with redeals. Pairs are for the strategy and for the response.
pub(crate) mod redeals {
    /// A public tree with more nodes than this gets this solver. A smaller one is solved more
    /// closely by the general solver, whose strategies forget nothing.
    pub const LEAST_NODES: f64 = 1e9;
    /// The response visits the lines that it does not play in one of so many iterations. More makes
    /// an iteration cheaper, and lets the strategy exploit the delay.
    pub const THOROUGH_STRIDE: u64 = 4;
    /// In a shared branch, a history counts by how often the strategy takes the redeal there, and
    /// by this share of how often it could. More makes new redeals good sooner, and played ones
    /// worse.
    pub const UNPLAYED_WEIGHT: f32 = 0.01;
    /// Raises beyond one that wins less often than this are left out. The strategy calls those.
    pub const HOPELESS: f32 = 0.003;
    /// The response gains any action that is worth this share of the strategy's reach. More keeps
    /// the tree smaller, but a redeal of one rare hand must pass, or the strategy never answers it.
    pub const LEAST_RESPONSE_GAIN: f32 = 1e-5;
    /// It also gains the redeals within this much of the best. More has them answered sooner, among
    /// many that it would never need.
    pub const NEARLY_BEST: f32 = 0.02;
    /// Unless it is patient, the strategy tries only the redeals with this share of the greatest
    /// priority at their node. Trying all halves the speed.
    pub const LEAST_PRIORITY: f32 = 0.5;
    /// Where a redeal's branch exists, its value counts this much beside the guess. More trusts a
    /// branch that was solved for other histories.
    pub const KNOWN_WEIGHT: f32 = 0.5;
    /// Such a redeal adds only one row, so its gain is multiplied by this.
    pub const KNOWN_BONUS: f32 = 2.0;
    /// The most actions that one node gains in an epoch. Each face needs a raise and a redeal.
    pub const ADDED_A_NODE: usize = 6;
    /// A gain is weighted by the game's priority to this power, and divided by the players' numbers
    /// of hands to the next. More prefers what is cheap to store.
    pub const PRIORITY_EXPONENT: f32 = 0.6;
    /// See [`PRIORITY_EXPONENT`].
    pub const HANDS_EXPONENT: f32 = 0.3;
    /// The share of a node's average below which an edge is unused. More keeps the tree smaller,
    /// but drops edges that must be found again. The second pair is for a patient run.
    pub const UNUSED: [[f32; 2]; 2] = [[0.012, 0.001], [0.002, 0.001]];
    /// An edge is dropped after being unused for so many epochs: the same trade.
    pub const IDLE_EPOCHS: [[u8; 2]; 2] = [[2, 2], [4, 4]];
    /// A game with up to this many pairs of hands is solved patiently from the start, and a larger
    /// one after its first stall.
    pub const MOST_PATIENT_DEALS: usize = 6000;
    /// The fewest iterations of an epoch, and their least share of the run so far. A review and a
    /// copy cost about ten.
    pub const LEAST_EPOCH: f64 = 28.0;
    /// See [`LEAST_EPOCH`].
    pub const EPOCH_SHARE: f64 = 0.02;
    /// The strategies grow if more iterations would leave this share of the NashConv.
    pub const DUE: f64 = 0.2;
    /// An epoch adds this share to their rows, and this many more. More adds more useless ones.
    pub const GROWTH: f64 = 0.2;
    /// See [`GROWTH`].
    pub const LEAST_QUOTA: f64 = 20.0;
    /// An action must promise this much of the NashConv, divided by the strategies' rows. Less
    /// makes the review slower.
    pub const LEAST_GAIN: f64 = 0.05;
    /// An epoch adds rows for this share of the room that is left.
    pub const ROOM_SHARE: f64 = 0.4;
    /// The responses go on growing until the room is overdrawn by this share.
    pub const RESPONSE_ROOM: f64 = 0.05;
    /// The openings that are true this often are quiet, but for the last few, which the strategies
    /// must try for `FAVOURED_ITERATIONS`. Those keep the reroll for later. Unless they are
    /// favoured, they are dropped before they have the subtrees that they need to pay.
    pub const QUIET_ODDS: f32 = 0.45;
    /// See [`QUIET_ODDS`].
    pub const FAVOURED: usize = 2;
    /// See [`QUIET_ODDS`].
    pub const FAVOURED_ITERATIONS: u64 = 570;
    /// After so many iterations, a stall makes the run patient, or else starts the trees again with
    /// fewer quiet openings. Before, a pause is normal: many redeals have no answer yet.
    pub const STALL_AFTER: u64 = 800;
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
