//! Outcome sampling (Lanctot, Waugh, Zinkevich and Bowling, 2009): one line of play for each player
//! and iteration, with stochastically weighted averaging.

use rand::RngExt;
use smallvec::{SmallVec, smallvec};

use super::batch::{Purpose, Training, generator};
use crate::game::walk::{pick, play};
use crate::strategy::sampled::{Meeting, memory};
use crate::tree::normalise;
use crate::{Game, Result, Turn};

/// The share of uniform play in the updating player's draws, as in the paper.
const EXPLORATION: f64 = 0.6;

/// A turn of the updating player.
struct Visit {
    /// `None` if the set did not fit in memory.
    set: Option<usize>,
    mix: SmallVec<[f64; 8]>,
    choice: usize,
}

impl<G: Game> Training<'_, G> {
    /// Returns whether every new set fitted in memory.
    pub fn sample_outcomes(&mut self, iteration: u64) -> Result<bool> {
        let mut fitted = true;
        for player in 0..self.learners.len() {
            fitted &= self.sample_outcome(player, iteration)?;
        }
        Ok(fitted)
    }

    fn sample_outcome(&mut self, player: usize, iteration: u64) -> Result<bool> {
        let (game, players) = (self.game, self.learners.len());
        let room = self.memory.get() / self.share / players as u64;
        let mut random = generator(self.seed, Purpose::Solving, player, iteration);
        let (mut visits, mut history, mut pasts) = (Vec::new(), Vec::new(), vec![0; players]);
        // The probability of the player's own actions by the strategy and as drawn, and that of all
        // other actions, which are drawn as they are played.
        let (mut own, mut drawn, mut others, mut fitted) = (1.0, 1.0, 1.0, true);
        let (_, ending) = play(game, |node| {
            let Turn::Player(mover) = node.turn else {
                let choice = pick(node.floats(), random.random());
                history.push(choice as u32);
                others *= node.numbers[choice].to_f64();
                return Ok(choice);
            };
            let (view, actions) = (game.view(&node.state), node.actions.len());
            let (learner, past) = (&mut self.learners[mover], pasts[mover]);
            let meeting = Meeting { player: mover, view: &view, actions, past, history: &history };
            let set =
                learner.met.recognise(game, &meeting)?.or_else(|| learner.admit(&meeting, room));
            fitted &= set.is_some();
            let mut mix: SmallVec<[f64; 8]> = match set {
                Some(set) => learner.regrets(set).iter().map(|regret| regret.max(0.0)).collect(),
                None => smallvec![0.0; actions],
            };
            normalise(&mut mix);
            let explored = if mover == player { EXPLORATION } else { 0.0 };
            let draw = |share: f64| explored / actions as f64 + (1.0 - explored) * share;
            let choice = pick(mix.iter().copied().map(draw), random.random());
            history.push(choice as u32);
            pasts[mover] = memory(&view, choice);
            if mover != player {
                others *= mix[choice];
                return Ok(choice);
            }
            // On a very long line the weight would overflow.
            if let Some(set) = set.filter(|_| drawn * others > 1e-200) {
                let sums = learner.numbers.average[learner.met.actions(set)].iter_mut();
                sums.zip(&mix).for_each(|(sum, share)| *sum += own * share / (drawn * others));
            }
            (own, drawn) = (own * mix[choice], drawn * draw(mix[choice]));
            visits.push(Visit { set, mix, choice });
            Ok(choice)
        })?;
        let learner = &mut self.learners[player];
        let mut value = ending.numbers[player].to_f64() / drawn.max(1e-200);
        for Visit { set, mix, choice } in visits.into_iter().rev() {
            if let Some(set) = set {
                let regrets = &mut learner.numbers.regrets[learner.met.actions(set)];
                regrets.iter_mut().for_each(|regret| *regret -= value * mix[choice]);
                regrets[choice] += value;
            }
            value *= mix[choice];
        }
        Ok(fitted)
    }
}
