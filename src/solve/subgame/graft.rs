//! Puts the strategy of a subgame into one of the whole game.

use rustc_hash::FxHashMap;

use crate::eval::public::{Walker, with_policies};
use crate::game::public::{Cursor, Defaults, Place, PublicForm, PublicGame, Rules, Step};
use crate::strategy::{PublicStrategy, Spot};
use crate::{Profile, Result, Strategy, Turn};

/// A strategy that is stored below `root`, and asked elsewhere.
pub(super) struct Spliced<G: PublicGame> {
    pub outside: Profile<G>,
    pub root: Vec<usize>,
    pub inside: PublicStrategy,
}

impl<G: PublicGame> Strategy<G> for Spliced<G> {
    /// A faulty strategy gives no probabilities, which every caller refuses.
    fn probabilities(
        &self,
        game: &G,
        player: usize,
        view: &G::View,
        actions: &[G::Action],
    ) -> Vec<f64> {
        match game.locate(player, view) {
            Some(ref place @ Place::Turn { ref path, .. }) if path.starts_with(&self.root) => {
                self.inside.probabilities(game, player, place)
            }
            _ => self.outside.probabilities(game, player, view, actions).ok(),
        }
        .unwrap_or_default()
    }
}

/// `outside`, with the subtree of `inside` at `top` in place of its own after `path`.
pub(super) fn graft(
    rules: &dyn Rules,
    player: usize,
    outside: &PublicStrategy,
    path: &[Step],
    inside: &PublicStrategy,
    top: Spot,
) -> PublicStrategy {
    let (mut whole, mut copies) = (PublicStrategy::default(), FxHashMap::default());
    whole.choice.clone_from(&outside.choice);
    let (mut cursor, mut hands) = (rules.cursor(), rules.hands(player).count());
    let (mut old, mut parent) = (outside.root(), None);
    for &action in path {
        let is_own = cursor.turn() == Turn::Player(player);
        let width = if is_own { hands } else { 0 };
        let (mut actions, mut weights) = match outside.node(old) {
            Some((edges, weights)) => {
                (edges.iter().map(|edge| edge.action).collect(), weights.to_vec())
            }
            None if is_own => default_node(&mut *cursor, hands),
            None => Default::default(),
        };
        let edge = actions.binary_search(&action).unwrap_or_else(|edge| {
            actions.insert(edge, action);
            weights.splice(edge * width..edge * width, vec![0.0; width]);
            edge
        });
        let new = whole.push_node(actions.iter().copied(), &weights);
        parent.into_iter().for_each(|(above, edge)| whole.link(above, edge, new));
        for (index, &other) in actions.iter().enumerate().filter(|&(index, _)| index != edge) {
            let child = copy(outside, outside.child(old, other), &mut whole, &mut copies);
            whole.link(new, index, child);
        }
        hands = cursor.redeal(action).filter(|_| is_own).map_or(hands, <[f64]>::len);
        (old, parent) = (outside.child(old, action), Some((new, edge)));
        cursor.push(action);
    }
    let new = copy(inside, top, &mut whole, &mut FxHashMap::default());
    parent.into_iter().for_each(|(above, edge)| whole.link(above, edge, new));
    whole
}

/// The actions and weights of a node that plays as the game's default does.
fn default_node(cursor: &mut dyn Cursor, hands: usize) -> (Vec<Step>, Vec<f32>) {
    let of_hand = match cursor.defaults(hands) {
        Defaults::Always(action) => vec![action; hands],
        Defaults::ByHand(actions) => actions.to_vec(),
    };
    let mut actions = of_hand.clone();
    actions.sort_unstable();
    actions.dedup();
    let weights =
        actions.iter().flat_map(|action| of_hand.iter().map(move |own| f32::from(own == action)));
    let weights = weights.collect();
    (actions, weights)
}

/// Appends the subtree at `spot` to `to`. Nodes that were shared stay so.
fn copy(
    from: &PublicStrategy,
    spot: Spot,
    to: &mut PublicStrategy,
    copies: &mut FxHashMap<[u8; 4], Spot>,
) -> Spot {
    let Some((edges, weights)) = from.node(spot) else { return Spot::OUTSIDE };
    if let Some(&known) = copies.get(&spot.bytes()) {
        return known;
    }
    let new = to.push_node(edges.iter().map(|edge| edge.action), weights);
    copies.insert(spot.bytes(), new);
    for (index, edge) in edges.iter().enumerate() {
        let child = copy(from, from.child(spot, edge.action), to, copies);
        to.link(new, index, child);
    }
    new
}

/// What `player` does in `profile`, stored for the whole public tree.
pub(super) fn tabulate<G: PublicGame>(
    game: &G,
    profile: &Profile<G>,
    player: usize,
) -> Result<PublicStrategy> {
    with_policies(game, &PublicForm::new(game), profile, |policies| {
        let (mut walker, mut stored) =
            (Walker::new(game, policies, player, false), PublicStrategy::default());
        store(&mut walker, player, PublicGame::hands(game, player).count(), &mut stored);
        walker.finish().map(|()| stored)
    })
}

fn store(walker: &mut Walker, player: usize, hands: usize, to: &mut PublicStrategy) -> Spot {
    let turn = walker.at.cursor.turn();
    if turn == Turn::Over || !walker.goes_on(0) {
        return Spot::OUTSIDE;
    }
    let (actions, weights) = if turn == Turn::Player(player) {
        let mix = walker.mix(&[], player, hands);
        walker.spelled_out(mix, hands)
    } else {
        ((0..walker.at.cursor.actions()).collect(), Vec::new())
    };
    let weights: Vec<f32> = weights.into_iter().map(|weight| weight as f32).collect();
    let spot = to.push_node(actions.iter().copied(), &weights);
    for (edge, &action) in actions.iter().enumerate() {
        walker.at.cursor.push(action);
        let child = store(walker, player, hands, to);
        to.link(spot, edge, child);
        walker.at.cursor.pop();
    }
    spot
}
