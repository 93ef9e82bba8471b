//! Backward induction over every decision, for the answers that are numbers: win chances, and
//! the worth of uniform play.

use super::prover::Prover;
use super::run::{Halt, Run};
use super::table::{Slot, TranspositionTable};
use crate::game::PerfectInformation;
use crate::{Result, Turn};

/// Chances that differ by a smaller fraction than this are equal but for rounding.
const TIE: f64 = 1e-12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Play {
    /// Each player picks uniformly among the choices that give them the best chance to win. The
    /// numbers are each player's chance.
    Equilibrium,
    /// Each player picks uniformly among all choices. The numbers are each player's payoff, and
    /// then each player's payoff by a best response.
    Uniform,
}

struct Frame<G: PerfectInformation> {
    state: G::State,
    slot: Slot<G::Key>,
    actions: Vec<G::Action>,
    /// Where the children's values begin on the stack of values.
    first_value: usize,
    /// The child searched first. It differs between threads, to keep them apart.
    rotation: usize,
    positions_before: u64,
}

impl<G: PerfectInformation> Run<'_, G> {
    /// The numbers of `play` from `root`, or `None` if time ran out.
    pub fn induct(&self, root: &G::State, play: Play) -> Result<Option<Vec<f64>>> {
        let count = self.game.players() * if play == Play::Uniform { 2 } else { 1 };
        match count {
            0..=4 => self.induct_with::<4>(root, play, count),
            5..=8 => self.induct_with::<8>(root, play, count),
            _ => self.induct_with::<32>(root, play, count),
        }
    }

    fn induct_with<const N: usize>(
        &self,
        root: &G::State,
        play: Play,
        count: usize,
    ) -> Result<Option<Vec<f64>>> {
        let table = TranspositionTable::new(self.limits.memory.get() / 4);
        let values = self.race(u64::MAX, |prover| walk::<G, N>(prover, &table, root, play))?;
        Ok(values.map(|values| values[..count].to_vec()))
    }
}

fn walk<G: PerfectInformation, const N: usize>(
    prover: &mut Prover<'_, G>,
    table: &TranspositionTable<G::Key, [f64; N]>,
    root: &G::State,
    play: Play,
) -> Result<[f64; N], Halt> {
    let game = prover.run.game;
    let (mut frames, mut values) = (Vec::<Frame<G>>::new(), Vec::new());
    let mut state = root.clone();
    loop {
        prover.count_position(size_of_val(&frames[..]) + size_of_val(&values[..]))?;
        if game.turn(&state) == Turn::Over {
            values.push(ending(game, &state, play));
        } else {
            let (slot, positions_before) = (Slot::new(game.key(&state), 0), prover.positions);
            if let Some(known) = table.get(&slot) {
                values.push(known);
            } else if play == Play::Equilibrium
                && let Some(winner) = prover.sure_winner(&state, game.players_left(&state))?
            {
                values.push(certain(Some(winner)));
            } else {
                let actions = game.actions(&state);
                Halt::unless_playable(game, game.turn(&state), actions.len())?;
                let rotation = prover.worker.thread * actions.len() / prover.worker.threads;
                let first_value = values.len();
                frames.push(Frame {
                    state,
                    slot,
                    actions,
                    first_value,
                    rotation,
                    positions_before,
                });
            }
        }
        state = loop {
            let Some(frame) = frames.last() else { return Ok(values[0]) };
            let done = values.len() - frame.first_value;
            if done < frame.actions.len() {
                let action = &frame.actions[(done + frame.rotation) % frame.actions.len()];
                break game.next(&frame.state, action);
            }
            let children = &mut values[frame.first_value..];
            children.rotate_right(frame.rotation);
            let value = combine(game, &frame.state, children, play);
            table.insert(&frame.slot, value, prover.positions - frame.positions_before);
            values.truncate(frame.first_value);
            values.push(value);
            frames.pop();
        };
    }
}

fn certain<const N: usize>(winner: Option<usize>) -> [f64; N] {
    std::array::from_fn(|player| f64::from(winner == Some(player)))
}

fn ending<G: PerfectInformation, const N: usize>(
    game: &G,
    state: &G::State,
    play: Play,
) -> [f64; N] {
    match play {
        Play::Equilibrium => certain(game.winner(state)),
        Play::Uniform => std::array::from_fn(|i| game.payoff(state, i % game.players()).to_f64()),
    }
}

fn combine<G: PerfectInformation, const N: usize>(
    game: &G,
    state: &G::State,
    children: &mut [[f64; N]],
    play: Play,
) -> [f64; N] {
    let Turn::Player(actor) = game.turn(state) else {
        for (child, chance) in children.iter_mut().zip(game.chances(state)) {
            *child = child.map(|value| value * chance.to_f64());
        }
        return sum(children);
    };
    let own = if play == Play::Uniform { game.players() + actor } else { actor };
    let best = children.iter().map(|child| child[own]).fold(f64::NEG_INFINITY, f64::max);
    let mut picked = children.len();
    if play == Play::Equilibrium {
        for worse in children.iter_mut().filter(|child| child[own] < best * (1.0 - TIE)) {
            *worse = [0.0; N];
            picked -= 1;
        }
    }
    let mut value = sum(children).map(|total| total / picked as f64);
    value[own] = best;
    value
}

/// Adds in sorted order, so that states with one key get the same bits whichever comes first.
fn sum<const N: usize>(terms: &mut [[f64; N]]) -> [f64; N] {
    terms.sort_unstable_by_key(|term| term.map(f64::to_bits));
    std::array::from_fn(|index| terms.iter().map(|term| term[index]).sum())
}
