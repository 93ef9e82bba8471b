//! How often each outcome of a round comes about, when all follow their stored strategies.

use std::sync::Arc;

use smallvec::SmallVec;

use super::graph::{CHANCE, ROOT, StateId};
use super::payoffs::outcome;
use super::setting::Setting;
use super::sums::convolve;
use crate::game::public::Step;
use crate::solve::simd::vector::floats;
use crate::strategy::{PublicStrategy, Spot};

/// Less likely lines are left out. The result only steers the solver.
const NEGLIGIBLE: f32 = 1e-7;

/// `None` if play meets an ending that has no table of outcomes, or a hand is chosen.
pub fn outcome_chances(
    setting: Setting,
    strategies: &[Arc<PublicStrategy>],
    outcomes: usize,
) -> Option<Vec<f64>> {
    let (graph, root) = (setting.graph, &setting.graph.states[ROOT]);
    let prior = |player| {
        floats(&graph.hands_of(root, player).prior)[..graph.hands_of(root, player).count].to_vec()
    };
    let reach = (0..graph.players())
        .map(|player| (!graph.chooses[player]).then(|| prior(player)))
        .collect::<Option<_>>()?;
    let mut play = Play { setting, strategies, reach, chances: vec![0.0; outcomes] };
    play.visit(ROOT, &strategies.iter().map(|strategy| strategy.root()).collect::<Vec<_>>(), 1.0)?;
    let all: f64 = play.chances.iter().sum();
    Some(play.chances.into_iter().map(|chance| (chance / all).min(1.0)).collect())
}

struct Play<'a> {
    setting: Setting<'a>,
    strategies: &'a [Arc<PublicStrategy>],
    /// Each player's sums to 1.
    reach: Vec<Vec<f32>>,
    chances: Vec<f64>,
}

impl Play<'_> {
    fn visit(&mut self, id: StateId, spots: &[Spot], chance: f32) -> Option<()> {
        let (graph, strategies) = (self.setting.graph, self.strategies);
        let (state, mover) = (&graph.states[id], usize::from(graph.states[id].mover));
        if state.mover == CHANCE {
            let mut all = 0..state.count();
            return all.try_for_each(|action| {
                self.take(id, action, spots, chance * graph.move_of(state, action).weight)
            });
        }
        let before = std::mem::take(&mut self.reach[mover]);
        let (mut actions, mut takers) = (SmallVec::<[Step; 8]>::new(), Vec::new());
        let weights = if let Some((edges, weights)) = strategies[mover].node(spots[mover]) {
            actions.extend(edges.iter().map(|edge| edge.action));
            weights
        } else {
            actions.extend(
                (0..state.count())
                    .filter(|action| *action == state.default || state.defaults.contains(action)),
            );
            for action in &actions {
                takers.extend((0..before.len()).map(|hand| {
                    f32::from(state.defaults.get(hand).is_none_or(|own| own == action))
                }));
            }
            &takers
        };
        let mut parts = vec![0.0; before.len()];
        for row in weights.chunks_exact(before.len()) {
            parts.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight);
        }
        parts.iter_mut().zip(&before).for_each(|(sum, reach)| *sum = reach / *sum);
        for (&action, row) in actions.iter().zip(weights.chunks_exact(before.len())) {
            let reach = &mut self.reach[mover];
            reach.clear();
            reach.extend(row.iter().zip(&parts).map(|(weight, part)| weight * part));
            let share: f32 = reach.iter().sum();
            if chance * share > NEGLIGIBLE {
                reach.iter_mut().for_each(|reach| *reach *= share.recip());
                if let Some(new) = graph.move_of(state, action).redeal.map(|new| &graph.hands[new])
                {
                    *reach = floats(&new.prior)[..new.count].to_vec();
                }
                self.take(id, action, spots, chance * share)?;
            }
        }
        self.reach[mover] = before;
        Some(())
    }

    fn take(&mut self, id: StateId, action: Step, spots: &[Spot], chance: f32) -> Option<()> {
        let graph = self.setting.graph;
        let taken = graph.move_of(&graph.states[id], action);
        let after: SmallVec<[Spot; 6]> =
            self.strategies.iter().zip(spots).map(|(own, &spot)| own.child(spot, action)).collect();
        let is_called =
            taken.caller.is_none_or(|caller| after[usize::from(caller)] == Spot::OUTSIDE);
        let Some(ending) = taken.ending.filter(|_| is_called) else {
            return self.visit(self.setting.after(id, action), &after, chance);
        };
        let sums = graph.endings[ending].sums.as_ref()?;
        let by_group = |(&id, reach): (&u32, &Vec<f32>)| {
            let grouped = &graph.groupings[id];
            let mut sums = vec![0.0; grouped.prior.len()];
            let groups = grouped.of_hand.iter().flat_map(|groups| groups.0);
            groups.zip(reach).for_each(|(group, &reach)| sums[group as usize] += f64::from(reach));
            sums
        };
        let all: Vec<Vec<f64>> = sums.groupings.iter().zip(&self.reach).map(by_group).collect();
        for (&paid, share) in sums.tables[0].iter().zip(convolve(all.iter().map(Vec::as_slice))) {
            *self.chances.get_mut(outcome(paid)?)? += f64::from(chance) * share;
        }
        Some(())
    }
}
