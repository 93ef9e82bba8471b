//! Stores any policy as a strategy on the public tree, as far as that is affordable.

use super::cost::Cost;
use super::first_reach;
use super::walk::{Policy, Walker};
use crate::game::public::{Hands, Rules};
use crate::strategy::{MAX_PUBLIC_DEPTH, PublicStrategy, Spot};
use crate::{Budget, Result, Turn};

/// The most work, in hands at nodes, for which the whole tree is stored.
const WHOLE_WORK: f64 = 2e7;
/// Of a larger tree, the lines that are at least this likely if the others play at random.
const LEAST_CHANCE: f64 = 1e-4;

struct Table<'g> {
    walker: Walker<'g>,
    player: usize,
    least_chance: f64,
    strategy: PublicStrategy,
}

/// After the player's own redeal, and on unlikely lines of a large tree, it takes the defaults.
pub(crate) fn tabulate(
    rules: &dyn Rules,
    policy: Policy,
    player: usize,
    budget: &Budget,
) -> Result<PublicStrategy> {
    let (policies, reach) = (vec![policy; rules.players()], first_reach(rules, policy, player)?);
    let is_small = Cost::estimate(rules, |_| true, WHOLE_WORK).work() <= WHOLE_WORK;
    let mut table = Table {
        walker: Walker::new(rules, &policies, player, false).within(budget),
        player,
        least_chance: if is_small { 0.0 } else { LEAST_CHANCE },
        strategy: PublicStrategy::default(),
    };
    if let Hands::Chosen(_) = rules.hands(player) {
        table.strategy.choice.clone_from(&reach);
    }
    table.node(&reach, 1.0);
    table.walker.finish().map(|()| table.strategy)
}

impl Table<'_> {
    fn node(&mut self, reach: &[f64], others: f64) -> Spot {
        let (cursor, hands) = (&self.walker.at.cursor, reach.len());
        let (turn, is_deep) = (cursor.turn(), cursor.path().len() >= MAX_PUBLIC_DEPTH);
        let is_rare = others * reach.iter().sum::<f64>() < self.least_chance;
        if turn == Turn::Over || is_deep || is_rare || !self.walker.goes_on(hands) {
            return Spot::OUTSIDE;
        }
        let actions = self.walker.at.cursor.actions();
        if turn != Turn::Player(self.player) {
            let spot = self.strategy.push_node(0..actions, &[]);
            for action in 0..actions {
                self.follow((spot, action.into()), action, reach, others / f64::from(actions));
            }
            return spot;
        }
        let mix = self.walker.mix(&[], self.player, hands);
        let (all, mut shares) = self.walker.spelled_out(mix, hands);
        // A hand that cannot be here still needs an action.
        for hand in 0..hands {
            let cursor = &self.walker.at.cursor;
            let is_legal = |&action: &_| cursor.legal_hands(action).is_none_or(|legal| legal[hand]);
            if shares[hand..].iter().step_by(hands).all(|&share| share == 0.0) {
                shares[all.iter().position(is_legal).unwrap_or(0) * hands + hand] = 1.0;
            }
        }
        let rows = all.iter().zip(shares.chunks_exact(hands));
        let rows: Vec<_> = rows.filter(|(_, row)| row.iter().any(|&share| share > 0.0)).collect();
        let weights: Vec<f32> =
            rows.iter().flat_map(|(_, row)| row.iter().map(|&share| share as f32)).collect();
        let spot = self.strategy.push_node(rows.iter().map(|(action, _)| **action), &weights);
        for (place, (&action, row)) in rows.into_iter().enumerate() {
            if self.walker.at.cursor.redeal(action).is_none() {
                let reach: Vec<f64> =
                    reach.iter().zip(row).map(|(reach, share)| reach * share).collect();
                self.follow((spot, place), action, &reach, others);
            }
        }
        spot
    }

    fn follow(&mut self, (spot, place): (Spot, usize), action: u16, reach: &[f64], others: f64) {
        self.walker.at.cursor.push(action);
        let child = self.node(reach, others);
        self.strategy.link(spot, place, child);
        self.walker.at.cursor.pop();
    }
}
