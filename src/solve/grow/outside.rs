//! The values of a player's actions outside the stored tree, where the others take their defaults.

use super::graph::{CHANCE, MAX_SERIES, SLOTS, State, StateId};
use super::line::{Line, Range, Ranges};
use super::showdown::Showdown;
use super::tree::STRATEGY;
use super::tuning;
use crate::Budget;
use crate::game::public::Step;
use crate::limits::Pace;
use crate::solve::simd::rows::{self, BARRED};
use crate::solve::simd::vector::{Block, Isa, ZERO, floats, floats_mut};

/// About the nanoseconds that a turn takes, beside its hands.
const TURN_WORK: usize = 2000;

/// A response gets its exact values here. A strategy gets guesses.
#[derive(Default)]
pub struct Outside<'a> {
    /// Absent once the budget has ended. The values then mean nothing.
    pace: Option<Pace<'a>>,
    spare_rows: Vec<Vec<Block>>,
}

impl<'a> Outside<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { pace: Some(budget.pace()), spare_rows: Vec::new() }
    }

    /// Counts the work of one turn. Returns whether the walk may go on.
    pub fn goes_on(&mut self, blocks: usize) -> bool {
        self.pace.take_if(|pace| pace.spend(TURN_WORK + 100 * blocks).is_err());
        self.pace.is_some()
    }

    #[inline(always)]
    pub fn row(&mut self, blocks: usize, filled: Block) -> Vec<Block> {
        let mut row = self.spare_rows.pop().unwrap_or_default();
        row.clear();
        row.resize(blocks, filled);
        row
    }

    pub fn recycle(&mut self, row: Vec<Block>) {
        self.spare_rows.push(row);
    }

    /// Writes the values of the player's `action`. If the player then moves again at once, returns
    /// the best raise for all hands together.
    #[inline(never)]
    pub fn action<I: Isa>(
        &mut self,
        showdown: &Showdown<I>,
        (id, action): (StateId, Step),
        line: &Line,
        out: &mut [Block],
    ) -> Option<Step> {
        let (isa, graph) = (showdown.isa, showdown.setting.graph);
        let taken = graph.move_of(&graph.states[id], action);
        let new = taken.redeal.map(|new| &graph.hands[new].prior);
        let mut values = self.row(new.map_or(out.len(), Vec::len), ZERO);
        let then = self.add_after(showdown, (id, action), line, &mut values);
        isa.enter(
            #[inline(always)]
            || {
                match new {
                    Some(prior) => out.fill(isa.splat(rows::dot(isa, &values, prior))),
                    None => out.copy_from_slice(&values),
                }
                if let Some(mask) = taken.mask {
                    rows::bar(isa, out, &graph.masks[mask]);
                }
            },
        );
        self.recycle(values);
        then
    }

    fn add_after<I: Isa>(
        &mut self,
        showdown: &Showdown<I>,
        (id, action): (StateId, Step),
        line: &Line,
        out: &mut [Block],
    ) -> Option<Step> {
        let Showdown { isa, setting, player, .. } = *showdown;
        let taken = setting.graph.move_of(&setting.graph.states[id], action);
        if let Some(ending) = taken.ending.filter(|_| taken.caller != Some(player as u8)) {
            isa.enter(
                #[inline(always)]
                || showdown.ending::<false, true>(ending, line, out),
            );
            return None;
        } else if !self.goes_on(out.len()) {
            return None;
        }
        let id = setting.after(id, action);
        let state = &setting.graph.states[id];
        if usize::from(state.mover) == player {
            return self.add_own_turn(showdown, id, line, out);
        }
        for action in 0..state.count() {
            if state.mover == CHANCE {
                let chance = line.chance * setting.graph.move_of(state, action).weight;
                self.add_after(showdown, (id, action), &Line { chance, ..*line }, out);
            } else if action == state.default || state.defaults.contains(&action) {
                self.add_default(showdown, (id, action), line, out);
            }
        }
        None
    }

    /// Follows the hands of another player whose default is `action`.
    fn add_default<I: Isa>(
        &mut self,
        showdown: &Showdown<I>,
        (id, action): (StateId, Step),
        line: &Line,
        out: &mut [Block],
    ) {
        let graph = showdown.setting.graph;
        let state = &graph.states[id];
        let (player, redeal) = (state.mover.into(), graph.move_of(state, action).redeal);
        if state.defaults.is_empty() && redeal.is_none() {
            self.add_after(showdown, (id, action), line, out);
            return;
        }
        let [first, second] = line.ranges.of(player).by_play.each_ref().map(|before| {
            let mut reach = before.reach.to_vec();
            for (reach, &default) in floats_mut(&mut reach).iter_mut().zip(&state.defaults) {
                *reach *= f32::from(default == action);
            }
            let share: f32 = floats(&reach).iter().sum();
            let scaled = |block: &Block| Block(block.0.map(|p| share * p));
            redeal.map_or(reach, |new| graph.hands[new].prior.iter().map(scaled).collect())
        });
        let [mut first_sums, mut second_sums] = [[ZERO; SLOTS]; 2];
        let by_play = [Range::new(&first, &mut first_sums), Range::new(&second, &mut second_sums)];
        let ranges = &Ranges { player, by_play, before: Some(line.ranges) };
        self.add_after(showdown, (id, action), &Line { ranges, ..*line }, out);
    }

    /// Adds each hand's best value, and returns a strategy's best raise for all hands together.
    fn add_own_turn<I: Isa>(
        &mut self,
        showdown: &Showdown<I>,
        id: StateId,
        line: &Line,
        out: &mut [Block],
    ) -> Option<Step> {
        let (isa, graph) = (showdown.isa, showdown.setting.graph);
        let state = &graph.states[id];
        let (mut best, mut values) = (self.row(out.len(), BARRED), self.row(out.len(), ZERO));
        let mut then = (f32::MIN, None);
        isa.enter(
            #[inline(always)]
            || {
                if showdown.play == STRATEGY {
                    for raise in promising_raises(showdown, id, 0) {
                        guess(showdown, state, raise, line, &mut values);
                        rows::keep_best(isa, &values, &mut best);
                        // Of raises that seem to break even, a higher one leaves fewer answers.
                        let mean =
                            rows::dot(isa, &values, &graph.hands_of(state, showdown.player).prior);
                        then = if mean >= then.0 { (mean, Some(raise)) } else { then };
                    }
                } else {
                    for raise in lowest_raises(showdown, id, 0, |_| None) {
                        called(showdown, state, raise, line, &mut values);
                        rows::keep_best(isa, &values, &mut best);
                    }
                }
                for action in state.others() {
                    self.action(showdown, (id, action), line, &mut values);
                    rows::keep_best(isa, &values, &mut best);
                }
                rows::add_scaled(isa, out, &best, 1.0);
            },
        );
        self.spare_rows.extend([best, values]);
        then.1
    }
}

/// Writes the values of a raise that the next player calls.
#[inline(always)]
pub fn called<I: Isa>(
    showdown: &Showdown<I>,
    state: &State,
    raise: Step,
    line: &Line,
    out: &mut [Block],
) {
    if let Some(ending) = showdown.setting.graph.move_of(state, raise).ending {
        match showdown.is_duel {
            true => showdown.ending::<true, false>(ending, line, out),
            false => showdown.ending::<false, false>(ending, line, out),
        }
    }
}

/// Writes a guess at the values of a strategy's raise.
#[inline(always)]
pub fn guess<I: Isa>(
    showdown: &Showdown<I>,
    state: &State,
    raise: Step,
    line: &Line,
    out: &mut [Block],
) {
    let taken = showdown.setting.graph.move_of(state, raise);
    if let (Some(ending), Some(caller)) = (taken.ending, taken.caller) {
        showdown.guess(ending, caller.into(), line, out);
    }
}

/// The raises from `least` on that are not stored, and that no lower one which is called makes
/// needless. `is_answered` is `None` for a raise that is not stored.
#[inline(always)]
pub fn lowest_raises<'a, I: Isa>(
    showdown: &Showdown<'a, I>,
    id: StateId,
    least: Step,
    is_answered: impl Fn(Step) -> Option<bool>,
) -> impl Iterator<Item = Step> {
    let (graph, payoffs) = (showdown.setting.graph, showdown.setting.payoffs);
    let (state, is_monotone) = (&graph.states[id], payoffs.is_monotone(graph, id));
    let (raises, mut open) =
        (state.raises.start.max(least)..state.raises.end, (1u32 << state.series) - 1);
    // For a player who wants to lose, the highest raise saves storing all the others.
    let all = raises.clone().last().filter(|_| !is_monotone).into_iter().chain(raises);
    all.map_while(move |raise| {
        let series = (open != 0).then(|| 1 << state.series_of(raise))?;
        if open & series == 0 {
            return Some(None);
        }
        let stored = is_answered(raise);
        if is_monotone && stored != Some(true) {
            open &= !series;
        }
        Some(stored.is_none().then_some(raise))
    })
    .flatten()
}

/// The raises from `least` on, up to the first few doubtful ones of each series.
#[inline(always)]
pub fn promising_raises<'a, I: Isa>(
    showdown: &Showdown<'a, I>,
    id: StateId,
    least: Step,
) -> impl Iterator<Item = Step> + use<'a, I> {
    let (graph, payoffs) = (showdown.setting.graph, showdown.setting.payoffs);
    let (state, mut doubtful) = (&graph.states[id], [0; MAX_SERIES]);
    let may_want_to_lose = !payoffs.is_monotone(graph, id);
    (state.raises.start.max(least)..state.raises.end).filter(move |&raise| {
        let tried = &mut doubtful[state.series_of(raise)];
        if *tried == tuning::DOUBTFUL_RAISES {
            return may_want_to_lose && raise + 1 == state.raises.end;
        }
        *tried += usize::from(graph.odds(state, raise) < 0.5);
        true
    })
}
