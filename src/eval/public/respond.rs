//! A pure best response on the public tree, as a strategy.

use super::{Policy, Walker, walker_at_root};
use crate::game::public::{Hands, Rules, Step};
use crate::strategy::{PublicStrategy, Spot};
use crate::{Budget, Bytes, Error, Result, Turn};

/// What a stored node and an edge take, weights aside.
const NODE_BYTES: usize = 16;
const EDGE_BYTES: usize = 8;

/// Of equally good actions the first is taken. Where the others never lead, it takes defaults.
pub(crate) fn respond(
    rules: &dyn Rules,
    policies: &[Policy],
    player: usize,
    budget: &Budget,
) -> Result<PublicStrategy> {
    let memory = budget.memory;
    let walker = walker_at_root(rules, policies, player, true, budget)?;
    let (spots, hands) = (walker.root_spots(), rules.hands(player).count());
    let mut responder = Responder { walker, strategy: PublicStrategy::default(), bytes: 0, memory };
    let mut held = vec![true; hands];
    if let Hands::Chosen(_) = rules.hands(player) {
        let mut values = vec![0.0; hands];
        responder.walker.add_values(&spots, &mut values);
        let best = (0..hands).reduce(|a, b| if values[b] > values[a] { b } else { a });
        held = (0..hands).map(|hand| Some(hand) == best).collect();
        responder.strategy.choice = held.iter().copied().map(f64::from).collect();
    }
    responder.store(&spots, &held)?;
    responder.walker.finish()?;
    Ok(responder.strategy)
}

struct Responder<'g> {
    walker: Walker<'g>,
    strategy: PublicStrategy,
    bytes: usize,
    memory: Bytes,
}

impl Responder<'_> {
    /// Stores the play from here on, for the hands that may be `held` here.
    fn store(&mut self, spots: &[Spot], held: &[bool]) -> Result<Spot> {
        match self.walker.at.cursor.turn() {
            Turn::Over => Ok(Spot::OUTSIDE),
            Turn::Chance => {
                let actions: Vec<Step> = (0..self.walker.at.cursor.actions()).collect();
                let node = self.push(&actions, &[])?;
                for action in actions {
                    self.follow((node, action.into()), action, spots, held)?;
                }
                Ok(node)
            }
            Turn::Player(mover) if mover == self.walker.at.player => self.store_own(spots, held),
            Turn::Player(mover) => self.store_others(mover, spots, held),
        }
    }

    fn store_others(&mut self, mover: usize, spots: &[Spot], held: &[bool]) -> Result<Spot> {
        let hands = self.walker.at.reach(mover).len();
        let mix = self.walker.mix(spots, mover, hands);
        let (actions, probabilities) = self.walker.spelled_out(mix, hands);
        let mut played: Vec<(Step, &[f64])> =
            actions.into_iter().zip(probabilities.chunks_exact(hands)).collect();
        let reach = self.walker.at.reach(mover);
        played.retain(|(_, mix)| mix.iter().zip(reach).any(|(p, reach)| p * reach > 0.0));
        played.sort_by_key(|&(action, _)| action);
        let node = self.push(&played.iter().map(|&(action, _)| action).collect::<Vec<_>>(), &[])?;
        for (edge, (action, mix)) in played.into_iter().enumerate() {
            let redeal = self.walker.at.cursor.redeal(action);
            if let Some(before) = self.walker.at.narrow(mover, mix, redeal) {
                self.follow((node, edge), action, spots, held)?;
                self.walker.at.restore(mover, before);
            }
        }
        Ok(node)
    }

    fn store_own(&mut self, spots: &[Spot], held: &[bool]) -> Result<Spot> {
        let mut best = vec![(0, f64::NEG_INFINITY); held.len()];
        for action in 0..self.walker.at.cursor.actions() {
            let values = self.walker.action_values(spots, action, held.len());
            let legal = self.walker.at.cursor.legal_hands(action);
            for (hand, &value) in values.iter().enumerate() {
                if value > best[hand].1 && legal.is_none_or(|legal| legal[hand]) {
                    best[hand] = (action, value);
                }
            }
            self.walker.at.recycle(values);
        }
        let mut actions: Vec<Step> = best.iter().map(|&(action, _)| action).collect();
        actions.sort_unstable();
        actions.dedup();
        let takers = |action: Step| best.iter().map(move |&(taken, _)| taken == action);
        let weights: Vec<f32> = actions.iter().flat_map(|&a| takers(a)).map(f32::from).collect();
        let node = self.push(&actions, &weights)?;
        for (edge, &action) in actions.iter().enumerate() {
            let after: Vec<bool> = takers(action).zip(held).map(|(a, &b)| a && b).collect();
            if after.contains(&true) {
                let redealt = self.walker.at.cursor.redeal(action);
                let after = redealt.map_or(after, |prior| vec![true; prior.len()]);
                self.follow((node, edge), action, spots, &after)?;
            }
        }
        Ok(node)
    }

    fn follow(
        &mut self,
        (node, edge): (Spot, usize),
        action: Step,
        spots: &[Spot],
        held: &[bool],
    ) -> Result<()> {
        self.walker.at.cursor.push(action);
        let child = self.store(&self.walker.spots_after(spots, action), held)?;
        self.walker.at.cursor.pop();
        self.strategy.link(node, edge, child);
        Ok(())
    }

    fn push(&mut self, actions: &[Step], weights: &[f32]) -> Result<Spot> {
        self.walker.finish()?;
        self.bytes += NODE_BYTES + EDGE_BYTES * actions.len() + size_of_val(weights);
        if self.bytes as u64 > self.memory.get() {
            let size = format!("the best response needs more than its {} of memory", self.memory);
            return Err(Error::too_large(
                size,
                "try more memory, or evaluate it without storing it",
            ));
        }
        Ok(self.strategy.push_node(actions.iter().copied(), weights))
    }
}
