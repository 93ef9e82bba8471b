//! A public tree as an array of nodes in preorder.

use crate::game::Ranking;
use crate::game::public::Step;

#[derive(Clone, Copy)]
pub struct Node {
    pub kind: Kind,
    /// The nodes of its subtree.
    pub size: u32,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Decision {
        mover: u8,
        actions: Step,
        first_block: u32,
    },
    /// Its probabilities are in the payoffs below. So is a forced action.
    Chance,
    Ending(u32),
    /// In the trunk, a subtree that another part holds.
    Link(u32),
}

pub enum Ending<'g> {
    /// With what a win, a tie and a loss pay each player.
    Ranked(&'g Ranking, [[f64; 3]; 2]),
    /// Only the game can value it, at the end of this path, which has this probability.
    Other(Vec<Step>, f64),
}

impl<'g> Ending<'g> {
    pub fn ranking(&self) -> Option<&'g Ranking> {
        if let Self::Ranked(ranking, _) = self { Some(ranking) } else { None }
    }
}

/// Tells a ranking from all others, and from none.
pub fn address(ranking: Option<&Ranking>) -> usize {
    ranking.map_or(0, |ranking| std::ptr::from_ref(ranking).addr())
}

pub fn subtree(nodes: &[Node], index: usize) -> &[Node] {
    &nodes[index..][..nodes[index].size as usize]
}

#[inline]
pub fn children(nodes: &[Node], index: usize) -> impl Iterator<Item = usize> {
    let end = index + nodes[index].size as usize;
    let next = move |&child: &usize| Some(child + nodes.get(child)?.size as usize);
    std::iter::successors(Some(index + 1), next).take_while(move |&child| child < end)
}

/// The [`address`] of the ranking at each ending of a subtree.
pub fn rankings(nodes: &[Node], endings: &[Ending], index: usize) -> impl Iterator<Item = usize> {
    subtree(nodes, index).iter().filter_map(move |node| match node.kind {
        Kind::Ending(ending) => Some(address(endings[ending as usize].ranking())),
        _ => None,
    })
}
