//! Estimates the work of a walk of the public tree, before it begins.

use indexmap::IndexMap;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxBuildHasher;

use crate::Turn;
use crate::game::public::{Cursor, Defaults, Rules, Step};
use crate::strategy::MAX_PUBLIC_DEPTH;

/// The most work for one walk, beyond what stored trees add: some seconds.
pub(crate) const MAX_WORK: f64 = 4e9;
/// What a node costs beyond its hands, in hands.
const NODE_COST: f64 = 64.0;

/// The size of a walk.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    pub nodes: f64,
    hands: f64,
}

impl Cost {
    /// Samples the walk in which the players for whom `is_free` holds try every action, and the
    /// others take defaults, as [`Size::estimate`](crate::Size::estimate) samples the flat tree.
    /// It gives up, with "at least", once it has found more than `enough` nodes.
    pub fn estimate(rules: &dyn Rules, is_free: impl Fn(usize) -> bool, enough: f64) -> Self {
        let first_hands: Vec<usize> =
            (0..rules.players()).map(|player| rules.hands(player).count()).collect();
        let mut cost =
            Self { nodes: 1.0, hands: first_hands.iter().copied().max().unwrap_or(1) as f64 };
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut cursor = rules.cursor();
        let mut level = vec![(Vec::<Step>::new(), first_hands, 1.0)];
        for _ in 0..MAX_PUBLIC_DEPTH {
            let mut strata = IndexMap::with_hasher(FxBuildHasher);
            for (path, hands, weight) in level {
                cursor.seek(&path);
                let turn = cursor.turn();
                let actions = match turn {
                    Turn::Over => continue,
                    Turn::Player(mover) if !is_free(mover) => {
                        default_actions(&mut *cursor, hands[mover])
                    }
                    _ => (0..cursor.actions()).collect(),
                };
                cost.nodes += weight * actions.len() as f64;
                for action in actions {
                    let redeal = cursor.redeal(action);
                    cursor.push(action);
                    if cursor.turn() != Turn::Over {
                        let stratum = strata.entry((cursor.turn(), cursor.actions())).or_insert((
                            vec![],
                            vec![],
                            0.0,
                        ));
                        stratum.2 += weight;
                        if random.random::<f64>() * stratum.2 < weight {
                            (stratum.0, stratum.1) = (cursor.path().to_vec(), hands.clone());
                            if let (Turn::Player(mover), Some(prior)) = (turn, redeal) {
                                stratum.1[mover] = prior.len();
                            }
                        }
                    }
                    cursor.pop();
                }
            }
            level = strata.into_values().collect();
            if level.is_empty() || cost.nodes > enough {
                return cost;
            }
        }
        Self { nodes: f64::INFINITY, ..cost }
    }

    /// The work in units of one hand at one node: about a nanosecond each.
    pub fn work(self) -> f64 {
        self.nodes * (self.hands + NODE_COST)
    }
}

/// The actions that are the default of some hand, in order.
pub(crate) fn default_actions(cursor: &mut dyn Cursor, hands: usize) -> Vec<Step> {
    let mut actions = match cursor.defaults(hands) {
        Defaults::Always(action) => return vec![action],
        Defaults::ByHand(of_hand) => of_hand.to_vec(),
    };
    actions.sort_unstable();
    actions.dedup();
    actions
}
