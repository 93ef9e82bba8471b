//! A warm start: the learners watch a profile play, and take up its mix at the sets that they see.

use rand::RngExt;

use super::batch::{Purpose, Training, generator};
use crate::game::walk::{pick, play};
use crate::strategy::sampled::{Meeting, memory};
use crate::{Budget, Game, Profile, Result, Turn};

/// The lines to watch. More cover more of the game, and take longer.
const LINES: u64 = 20_000;
/// The share of actions that are drawn evenly, so that sets just off the path are seen too.
const EXPLORATION: f64 = 0.1;

impl<G: Game> Training<'_, G> {
    /// Each visit of a set counts as one of this `weight` in a run.
    pub fn watch(&mut self, profile: &Profile<G>, weight: f64, budget: &Budget) -> Result<()> {
        let (game, players) = (self.game, self.learners.len());
        let room = self.memory.get() / self.share / players as u64;
        let mut random = generator(self.seed, Purpose::Solving, players, 0);
        let mut range = [f64::INFINITY, f64::NEG_INFINITY];
        for _ in 0..LINES {
            budget.check()?;
            let (mut history, mut pasts) = (Vec::new(), vec![0; players]);
            let (_, ending) = play(game, |node| {
                let Turn::Player(mover) = node.turn else {
                    let choice = pick(node.floats(), random.random());
                    history.push(choice as u32);
                    return Ok(choice);
                };
                let (view, actions) = (game.view(&node.state), node.actions.len());
                let mix = profile.probabilities(game, mover, &view, &node.actions)?;
                let (learner, past) = (&mut self.learners[mover], pasts[mover]);
                let meeting =
                    Meeting { player: mover, view: &view, actions, past, history: &history };
                let known = learner.met.recognise(game, &meeting)?;
                if let Some(set) = known.or_else(|| learner.admit(&meeting, room)) {
                    let sums = learner.numbers.average[learner.met.actions(set)].iter_mut();
                    sums.zip(&mix).for_each(|(sum, share)| *sum += weight * share);
                }
                let drawn = mix
                    .iter()
                    .map(|share| EXPLORATION / actions as f64 + (1.0 - EXPLORATION) * share);
                let choice = pick(drawn, random.random());
                history.push(choice as u32);
                pasts[mover] = memory(&view, choice);
                Ok(choice)
            })?;
            range =
                ending.floats().fold(range, |[low, high], paid| [low.min(paid), high.max(paid)]);
        }
        // Near an equilibrium, regrets are noise, which grows with the root of the visits.
        for learner in &mut self.learners {
            for set in 0..learner.met.len() {
                let (actions, numbers) = (learner.met.actions(set), &mut learner.numbers);
                let visits = numbers.average[actions.clone()].iter().sum::<f64>() / weight;
                for action in actions {
                    numbers.regrets[action] =
                        numbers.average[action] * (range[1] - range[0]) / visits.sqrt();
                }
            }
        }
        Ok(())
    }
}
