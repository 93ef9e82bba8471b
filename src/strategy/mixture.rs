//! The mixture of two strategies on the public tree: one of them is drawn before play.

use super::public::{PublicStrategy, Spot};
use crate::game::public::{Cursor, Hands, Rules, Step};
use crate::{Budget, Error, Result, Turn};

/// What a node takes beside its weights.
const NODE_BYTES: usize = 32;
/// Both strategies count this much at least, so that a hand has a mix where neither brings it.
const LEAST_REACH: f64 = 1e-30;

struct Mixer<'a> {
    cursor: Box<dyn Cursor<'a> + 'a>,
    parts: [&'a PublicStrategy; 2],
    player: usize,
    mixture: PublicStrategy,
    bytes: usize,
    budget: &'a Budget,
}

/// The strategy of `player` that is `second` with the probability `share`, and else `first`. Outside
/// its stored tree, `second` plays as `first` does.
pub(crate) fn mixture(
    (rules, player): (&dyn Rules, usize),
    [first, second]: [&PublicStrategy; 2],
    share: f64,
    budget: &Budget,
) -> Result<PublicStrategy> {
    let reach = [(first, 1.0 - share), (second, share)].map(|(own, share)| {
        let total: f64 = own.choice.iter().sum();
        let chosen = |hand: usize| own.choice.get(hand).map_or(1.0, |weight| weight / total);
        (0..rules.hands(player).count()).map(|hand| share * chosen(hand)).collect::<Vec<_>>()
    });
    let (cursor, parts, mut mixture) = (rules.cursor(), [first, second], PublicStrategy::default());
    if let Hands::Chosen(_) = rules.hands(player) {
        mixture.choice = reach[0].iter().zip(&reach[1]).map(|(a, b)| a + b).collect();
    }
    let mut mixer = Mixer { cursor, parts, player, mixture, bytes: 0, budget };
    mixer.node(parts.map(PublicStrategy::root), &reach)?;
    Ok(mixer.mixture)
}

impl Mixer<'_> {
    fn node(&mut self, spots: [Spot; 2], reach: &[Vec<f64>; 2]) -> Result<Spot> {
        if spots == [Spot::OUTSIDE; 2] {
            return Ok(Spot::OUTSIDE);
        }
        let (is_own, hands) = (self.cursor.turn() == Turn::Player(self.player), reach[0].len());
        let shares = is_own.then(|| {
            let second = usize::from(spots[1] != Spot::OUTSIDE);
            [0, second].map(|part| self.parts[part].shares(&mut *self.cursor, spots[part], hands))
        });
        let after = |action: Step| match &shares {
            Some(shares) => [0, 1].map(|part| {
                let row = &shares[part][usize::from(action) * hands..][..hands];
                let least = if part == 0 { LEAST_REACH } else { 0.0 };
                reach[part].iter().zip(row).map(|(reach, p)| reach.max(least) * p).collect()
            }),
            None => reach.clone(),
        };
        let (parts, mut edges, mut weights) = (self.parts, Vec::new(), Vec::new());
        let totals: Vec<f64> =
            (0..hands).map(|hand| reach[0][hand].max(LEAST_REACH) + reach[1][hand]).collect();
        for action in 0..self.cursor.actions() {
            let children = [0, 1].map(|part| parts[part].child(spots[part], action));
            let is_played = |all: &Vec<f64>| {
                all[usize::from(action) * hands..][..hands].iter().any(|&p| p > 0.0)
            };
            if children != [Spot::OUTSIDE; 2] || shares.iter().flatten().any(is_played) {
                let after = after(action);
                let row = (0..hands)
                    .map(|hand| ((after[0][hand] + after[1][hand]) / totals[hand]) as f32);
                weights.extend(row.filter(|_| is_own));
                edges.push((action, children, after));
            }
        }
        self.budget.check()?;
        self.bytes += NODE_BYTES + size_of_val(&weights[..]);
        if self.bytes as u64 > self.budget.memory.get() / 2 {
            let size =
                format!("the mixed strategy passes the memory limit of {}", self.budget.memory);
            return Err(Error::too_large(size, "try more memory, or a smaller game"));
        }
        let spot = self.mixture.push_node(edges.iter().map(|edge| edge.0), &weights);
        for (place, (action, children, mut after)) in edges.into_iter().enumerate() {
            if let Some(prior) = self.cursor.redeal(action).filter(|_| is_own) {
                after = after.map(|own| vec![own.iter().sum::<f64>() / hands as f64; prior.len()]);
            }
            self.cursor.push(action);
            let child = self.node(children, &after)?;
            self.cursor.pop();
            self.mixture.link(spot, place, child);
        }
        Ok(spot)
    }
}
