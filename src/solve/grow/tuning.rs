//! The constants of the growing tree, each with what it trades off. Payoffs are scaled to lie within
//! 2 of each other.
//!
//! None can make a figure wrong, because `eval` measures the result. But most of them change which
//! strategy a given number of iterations reaches.

// The iterations.

/// In an epoch after growth, the regrets of strategies and of responses lose this share over the
/// iterations so far. A larger tree spreads the reach thinner, so old regrets would make the steps
/// too small. More adapts sooner, but keeps the play noisy.
pub const FORGETTING: [f64; 2] = [0.5, 3.0];
/// Outside duels, how much a strategy's own payoff counts beside each response's. With less, a
/// player shuns a good action for as long as the others punish it, and the run stalls. With more,
/// fewer actions are deterred, and the tree grows.
pub const OWN_WEIGHT: f32 = 2.5;
/// Without a constant sum, how much a strategy's payoff against a response counts. It decides only
/// off the path. More would bend the play on the path, and less is lost in rounding.
pub const MISTAKE_WEIGHT: f32 = 1e-4;
/// The responses are averaged in one of so many iterations. Where a tree has many lines that they do
/// not play, they visit those only then. More makes an iteration cheaper, and lets the strategy
/// exploit the delay.
pub const UNPLAYED_STRIDE: u64 = 4;
/// That is so in a duel with up to so many blocks a row. With more hands, some hand plays most lines.
pub const FEW_BLOCKS: usize = 8;
/// In a shared branch, a history counts by how often the strategy takes the redeal there, and by
/// this share of how often it could. More makes new redeals good sooner, and played ones worse.
pub const UNPLAYED_WEIGHT: f32 = 0.01;
/// A duel with redeals shares branches if its public tree has more nodes than this. Sharing makes a
/// strategy forget, so a smaller game is solved more closely without.
pub const LEAST_SHARED_NODES: f64 = 1e9;
/// A warm start counts as this many iterations over its NashConv. More holds on to it for longer.
pub const ITERATIONS_TO_ONE: f64 = 2.0;

// The epochs.

/// An epoch has this many iterations for each square root of the rows. Shorter epochs grow the tree
/// sooner, but judge its actions on noise.
pub const EPOCH_FACTOR: f64 = 0.2;
/// The fewest iterations of an epoch, which must pay for its review and its copy of the tree.
pub const LEAST_EPOCH: f64 = 15.0;
/// An epoch also has at least this share of the iterations so far: the same trade.
pub const EPOCH_SHARE: f64 = 0.05;
/// A large duel leaves out this share of the iterations before openings were last freed, since their
/// subtrees grow by epochs. More has them grown sooner, but with more noise.
pub const RENEWAL: f64 = 0.8;
/// After growth the average counts as this many epochs. Fewer shows new actions sooner, but smooths
/// less.
pub const SPAN_AFTER_GROWTH: f64 = 3.0;
/// Outside duels, the epochs and the steps of growth are this much of a small duel's. So are the
/// epochs of a large duel.
pub const TABLE_PACE: f64 = 0.75;

// Growth.

/// The strategies grow if more iterations would leave this share of the NashConv. Less gives larger
/// trees that are solved less exactly.
pub const DUE: f64 = 0.5;
/// Outside duels they also grow if an epoch without growth has left this share: the same trade.
pub const CIRCLING: f64 = 0.95;
/// An epoch adds this share to the strategies' rows: the same trade. With much less, a low raise
/// never gets the subtree that it needs to prove itself, and the run stalls.
pub const GROWTH: f64 = 0.15;
/// An epoch may always add this many, which gets a small tree started.
pub const LEAST_QUOTA: f64 = 6.0;
/// Growth is faster by this factor times the amount by which [`DUE`] is passed. More wastes fewer
/// iterations on a tree that is too small, but adds more useless actions.
pub const HURRY: f64 = 4.0;
/// A strategy's action must promise this much of the NashConv, divided by the strategies' rows. Less
/// adds more actions that only upset the averages.
pub const LEAST_GAIN: f64 = 0.15;
/// A response's action must gain this much of the NashConv, times the others' reach. More keeps the
/// tree smaller, but lets the strategies learn to exploit the responses.
pub const LEAST_RESPONSE_GAIN: f64 = 1e-4;
/// In a large duel, a growing strategy gets each action of the same player's response whose
/// probability is this much of the NashConv. Less finds longer lines, among more useless ones.
pub const LEAST_SUPPORT: f64 = 0.001;
/// An edge is dropped after being unused for so many epochs: the same trade.
pub const IDLE_EPOCHS: [u8; 2] = [3, 2];
/// The same with shared branches, before and after the first stall.
pub const SHARED_IDLE_EPOCHS: [[u8; 2]; 2] = [[2, 2], [3, 4]];
/// An edge is unused below this share of its node's average: the same trade.
pub const UNUSED: [f32; 2] = [0.003, 0.001];
/// Below this NashConv the shares of unused edges fall with it, so that games are solved closely.
pub const FINE_NASH_CONV: f64 = 0.01;
/// A duel with fewer blocks than this can afford spare rows.
pub const SMALL_BLOCKS: usize = 30_000;
/// It keeps edges with this much of the usual share, and its responses keep unused ones so many
/// times as long. Spare rows slow each iteration, but fewer actions come and go.
pub const SPARE_ROWS: (f32, u8) = (0.01, 6);
/// With shared branches a review costs far more. The epochs are then longer by this factor, and
/// the policy waits and prunes by its square. More spends less on reviews, but grows later.
pub const SHARED_PACE: u8 = 2;
/// With shared branches progress is slow from the start, and no stall is seen before this iteration.
pub const SHARED_STALL: u64 = 800;
/// Below this NashConv a large duel grows as after a stall, with rare actions too; the second is for
/// shared branches. More solves a game more closely in the end, but more slowly at first.
pub const PATIENT_NASH_CONV: [f64; 2] = [0.001, 0.05];

// The scores of candidates.

/// In an action's gain, the hands that do not come to its node count this much beside those that do.
/// More finds actions that draw new hands there, among more useless ones.
pub const ABSENT_WEIGHT: f32 = 0.2;
/// The doubtful raises of each series that a review tries. Higher ones are seldom good.
pub const DOUBTFUL_RAISES: usize = 2;
/// A guess calls where a claim is false with a chance in this range, and always above it. Lower
/// chances make new raises look better.
pub const CALLING_CHANCES: [f32; 2] = [0.6, 0.95];
/// What a raise would gain if it were always called counts this much beside that guess. More finds
/// every good raise sooner, among many more bad ones.
pub const CALLED_WEIGHT: f32 = 0.03;
/// A gain is weighted by the game's priority to this power. More prefers actions after which little
/// need be stored.
pub const PRIORITY_EXPONENT: f32 = 0.4;
/// It is divided by the players' numbers of hands to this power: the same trade.
pub const HANDS_EXPONENT: f32 = 0.3;
/// Until a stall, a strategy tries only the redeals with this share of the greatest priority at
/// their node. Trying all halves the speed.
pub const LEAST_PRIORITY: f32 = 0.5;
/// The gain of a redeal whose shared branch exists is multiplied by this, since it adds one row.
pub const SHARED_BONUS: f32 = 2.0;
/// A response also gains the redeals within this much of the best. More has them answered sooner,
/// among many that it would never need.
pub const NEARLY_BEST: f32 = 0.02;
/// The most actions that one node gains in an epoch.
pub const ADDED_A_NODE: usize = 3;
/// Each further candidate of a node counts this much of the one before.
pub const RIVAL_DISCOUNT: f32 = 0.7;
/// Each time that an action has been dropped, it counts this much as a candidate. More tries it
/// again sooner, and so upsets the averages more often.
pub const DROPPED_DISCOUNT: f32 = 0.5;

// Quiet openings and stalls.

/// Outside duels, the openings below the highest that is true this often are quiet at first. More
/// quiet openings save whole subtrees, but put a floor under the NashConv.
pub const QUIET_ODDS: f32 = 0.65;
/// In a duel they end in the highest level whose best claim for the opener's hand is true this
/// often: the same trade.
pub const SAFE_LEVEL: f32 = 0.88;
/// With shared branches they end in the highest level whose top is true this often, since a redeal
/// can still make it true: the same trade.
pub const SAFE_WITH_REDEALS: f32 = 0.45;
/// If a level's top is true this often whatever the hand, it alone is free at first. Else two are.
pub const VERY_SAFE: f32 = 0.75;
/// A stall frees one more opening of a level, up to this many after the top. Then it frees the top
/// of the level below, which costs a tree about twice as large.
pub const MOST_FREED: u16 = 3;
/// The most NashConv that one quiet opening is taken to cause. Above it a stalled duel starts again
/// a level lower. Less does so needlessly, with a tree several times as large.
pub const COST_OF_ONE_OPENING: f64 = 0.006;
/// The strategies must try a freed opening for so many epochs. Fewer drop it before it has the
/// subtree that it needs to pay; more spoil the averages for longer.
pub const FAVOURED_EPOCHS: u8 = 5;
/// A fall of NashConv to this share counts as progress. Less finds more stalls.
pub const PROGRESS: f64 = 0.85;
/// A run has stalled when its iterations have grown by this factor without progress, or by its
/// square if the missing actions promise much. Less lifts a floor sooner, but a needless stall makes
/// the tree about half as large again.
pub const STALL_WAIT: f64 = 1.25;
/// They promise much if their gains sum to this share of the floor.
pub const PROMISING_SHARE: f64 = 0.3;

// Re-solving.

/// The most epochs of a re-solve, and the nanoseconds after which it stops growing. More of either
/// gives better advice, later.
pub const RESOLVE_EPOCHS: usize = 20;
pub const RESOLVE_WORK: usize = 100_000_000;
/// In its last epochs only the responses grow, so that each action of the strategy has its replies.
pub const SETTLING_EPOCHS: usize = 5;

// Memory and threads.

/// An epoch adds rows for this share of the room that is left, since a new action brings more rows
/// of the response than an old one has.
pub const ROOM_SHARE: f64 = 0.6;
/// The responses go on growing until the room is overdrawn by this share. Without their answers the
/// strategies learn to exploit them.
pub const RESPONSE_ROOM: f64 = 0.05;
/// A tree is cut into branches that hold at most one part in so many of it. More keeps more threads
/// busy, but makes the trunk, which one thread walks, longer.
pub const PARTS: usize = 32;
/// With fewer blocks than this, waking another thread costs more than it saves.
pub const LEAST_PARALLEL_BLOCKS: usize = 20_000;
