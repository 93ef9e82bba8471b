//! A public tree, cut into a trunk and the parts below it.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::classes::{Classes, Deck, distinct};
use super::tree::{Ending, Kind, Node, address, children, rankings, subtree};
use crate::game::public::Rules;
use crate::solve::simd::ranked::Scan;
use crate::solve::simd::vector::{Block, ZERO, blocks_for, floats, floats_mut};

/// A large tree is cut into about this many parts. More balance the threads better, and each ends
/// with a batch of showdowns that is not full. It decides the order of sums, so it must not depend
/// on the threads.
const PARTS: usize = 48;
/// The least work of a part, in classes at nodes. Less costs more to hand to a thread than it saves.
const LEAST_PART: usize = 60_000;

pub struct Form<'g> {
    pub rules: &'g dyn Rules,
    /// The probability of each class of the trunk.
    pub priors: [Vec<Block>; 2],
    /// The trunk comes first.
    pub parts: Vec<Part>,
    pub endings: Vec<Ending<'g>>,
    pub links: usize,
    /// For each decision in preorder, its part and its first block there.
    pub decisions: Vec<(u32, u32)>,
    /// What values must be multiplied by to give payoffs.
    pub scale: f64,
}

/// Its rows have a number for each class: the reach of all its hands, or the value of one.
pub struct Part {
    /// In preorder.
    pub nodes: Vec<Node>,
    /// The first node of each of its subtrees, with the link that leads there.
    pub roots: Vec<(u32, u32)>,
    /// Those of each player's rows.
    pub blocks: [usize; 2],
    pub classes: [Classes; 2],
    /// For each player and class, the class of the trunk that holds it, and its share of that.
    in_trunk: [Vec<(u32, f32)>; 2],
    /// By the address of the ranking.
    pub scans: FxHashMap<usize, Scan>,
}

impl Part {
    fn new(classes: [Classes; 2], trunk: &[Classes; 2]) -> Self {
        let in_trunk = [0, 1].map(|player| {
            let (own, trunk) = (&classes[player], &trunk[player]);
            let mut all = vec![(0, 0.0); own.sizes.len()];
            for (&class, &whole) in own.of_hand.iter().zip(&trunk.of_hand) {
                let share = own.sizes[class as usize] as f32 / trunk.sizes[whole as usize] as f32;
                all[class as usize] = (whole, share);
            }
            all
        });
        let (nodes, roots, blocks, scans) = Default::default();
        Self { nodes, roots, blocks, classes, in_trunk, scans }
    }

    /// The blocks of one row of `player`.
    pub fn width(&self, player: usize) -> usize {
        blocks_for(self.classes[player].sizes.len())
    }

    /// Writes the reach of `player`, from that in the `trunk`.
    pub fn take_reach(&self, player: usize, trunk: &[Block], reach: &mut [Block]) {
        for (own, &(whole, share)) in floats_mut(reach).iter_mut().zip(&self.in_trunk[player]) {
            *own = share * floats(trunk)[whole as usize];
        }
    }

    /// Adds the `values` of `player` to those in the `trunk`. A class there gets the mean of its
    /// hands. Summed over the subtrees that a swap of cards exchanges, that is the value of each.
    pub fn give_values(&self, player: usize, values: &[Block], trunk: &mut [Block]) {
        let trunk = floats_mut(trunk);
        for (own, &(whole, share)) in floats(values).iter().zip(&self.in_trunk[player]) {
            trunk[whole as usize] += share * own;
        }
    }
}

/// The cutting of a tree into parts of about `size` nodes.
struct Cut<'a> {
    nodes: &'a [Node],
    size: usize,
    /// By their addresses, the rankings that tell apart hands of one class of the trunk.
    finer: FxHashMap<usize, Classes>,
    /// By the address of their ranking, the first nodes of the subtrees, with their links.
    subtrees: IndexMap<usize, Vec<(usize, u32)>>,
}

impl<'g> Form<'g> {
    /// Each of the `decisions` among the `nodes` holds its number in place of its first block.
    pub fn new(
        rules: &'g dyn Rules,
        (nodes, decisions): (&[Node], usize),
        endings: Vec<Ending<'g>>,
        priors: [&[f64]; 2],
        scale: f64,
    ) -> Self {
        let (mut classes, mut finer) = (priors.map(|own| Classes::singles(own.len())), Vec::new());
        if let Some((deck, all)) = Deck::new(&endings).zip(distinct(&endings)) {
            let root = deck.at_root(nodes, &endings, priors);
            finer.extend(all.iter().map(|(&at, ranking)| (at, deck.below(&root, ranking))));
            finer.retain(|(_, own)| *own != root);
            classes = [root.clone(), root];
        }
        let priors = [0, 1].map(|player| {
            let mut row = vec![ZERO; blocks_for(classes[player].sizes.len())];
            for (&class, &prior) in classes[player].of_hand.iter().zip(priors[player]) {
                floats_mut(&mut row)[class as usize] += prior as f32;
            }
            row
        });
        let most = classes[0].sizes.len().max(classes[1].sizes.len());
        let (size, finer) =
            ((nodes.len() / PARTS).max(LEAST_PART / most), finer.into_iter().collect());
        let (parts, decisions) =
            (vec![Part::new(classes.clone(), &classes)], vec![(0, 0); decisions]);
        let mut form = Self { rules, priors, parts, endings, links: 0, decisions, scale };
        form.cut(Cut { nodes, size, finer, subtrees: IndexMap::new() }, &classes);
        form
    }

    /// Subtrees with one ranking go together.
    fn cut(&mut self, mut cut: Cut, trunk: &[Classes; 2]) {
        self.trunk(&mut cut, 0, false);
        for (ranking, alike) in &cut.subtrees {
            let classes =
                cut.finer.get(ranking).map_or(trunk.clone(), |own| [own.clone(), own.clone()]);
            for (place, &(index, link)) in alike.iter().enumerate() {
                if place == 0 || self.parts[self.parts.len() - 1].nodes.len() >= 3 * cut.size / 2 {
                    self.parts.push(Part::new(classes.clone(), trunk));
                }
                let part = self.parts.len() - 1;
                let first = self.parts[part].nodes.len() as u32;
                self.parts[part].roots.push((first, link));
                subtree(cut.nodes, index).iter().for_each(|&node| self.push(part, node));
            }
        }
        // A single part would run on one thread anyway.
        if self.parts.len() <= 2 && cut.finer.is_empty() {
            (self.parts, self.links) = (vec![Part::new(trunk.clone(), trunk)], 0);
            cut.nodes.iter().for_each(|&node| self.push(0, node));
        }
    }

    fn trunk(&mut self, cut: &mut Cut, index: usize, follows_chance: bool) {
        let (nodes, first) = (cut.nodes, self.parts[0].nodes.len());
        let size = nodes[index].size as usize;
        let mut below = rankings(nodes, &self.endings, index);
        let own = below.next().unwrap_or(0);
        let is_part =
            (size <= cut.size && (size > 1 || follows_chance)) || cut.finer.contains_key(&own);
        let is_part = is_part && below.all(|other| other == own);
        drop(below);
        if is_part {
            cut.subtrees.entry(own).or_default().push((index, self.links as u32));
            self.push(0, Node { kind: Kind::Link(self.links as u32), size: 1 });
            return self.links += 1;
        }
        self.push(0, nodes[index]);
        for child in children(nodes, index) {
            self.trunk(cut, child, matches!(nodes[index].kind, Kind::Chance));
        }
        self.parts[0].nodes[first].size = (self.parts[0].nodes.len() - first) as u32;
    }

    fn push(&mut self, index: usize, mut node: Node) {
        let part = &mut self.parts[index];
        if let Kind::Decision { mover, actions, first_block } = &mut node.kind {
            let (mover, first) = (usize::from(*mover), part.blocks[usize::from(*mover)] as u32);
            self.decisions[std::mem::replace(first_block, first) as usize] = (index as u32, first);
            part.blocks[mover] += usize::from(*actions) * part.width(mover);
        } else if let Kind::Ending(ending) = node.kind
            && let Some(ranking) = self.endings[ending as usize].ranking()
        {
            let Classes { of_hand, of_card, .. } = &part.classes[0];
            let scan = || Scan::new(ranking, of_hand, of_card);
            part.scans.entry(address(Some(ranking))).or_insert_with(scan);
        }
        part.nodes.push(node);
    }
}
