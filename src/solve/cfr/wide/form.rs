//! A public tree as arrays, cut into a trunk and the parts below it.

use indexmap::IndexMap;

use crate::eval::public::Cost;
use crate::game::Ranking;
use crate::game::public::{Cursor, Hands, Rules, Step};
use crate::solve::simd::vector::{Block, padded};
use crate::strategy::MAX_PUBLIC_DEPTH;
use crate::{Budget, Result, Turn};

/// A large tree is cut into about this many parts. More balance the threads better, and each ends
/// with a batch of showdowns that is not full. It decides the order of sums, so it must not depend
/// on the threads.
const PARTS: usize = 48;
/// The least work of a part, in hands at nodes. Less costs more to hand to a thread than it saves.
const LEAST_PART: usize = 120_000;
/// What a hand takes at a node: a regret, a sum for the average, and two copies in the answer.
const HAND_BYTES: f64 = 16.0;

pub struct Form<'g> {
    pub rules: &'g dyn Rules,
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

#[derive(Default)]
pub struct Part {
    /// In preorder.
    pub nodes: Vec<Node>,
    /// The first node of each of its subtrees, with the link that leads there.
    pub roots: Vec<(u32, u32)>,
    /// Those of each player's rows.
    pub blocks: [usize; 2],
}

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

struct Compiler<'g, 'b> {
    cursor: Box<dyn Cursor<'g> + 'g>,
    budget: &'b Budget,
    nodes: Vec<Node>,
    most_nodes: usize,
    decisions: u32,
    endings: Vec<Ending<'g>>,
    /// A reach with no pattern for each player, and room for two showdowns.
    reach: [Vec<f64>; 2],
    values: [Vec<f64>; 2],
    scale: f64,
}

/// `None` unless the game is a duel with a constant sum that fits in memory, in which each player
/// is dealt a hand, keeps it, and may take every action with it. A game whose endings group the
/// hands is left to the tree that grows, which values them faster.
pub fn compile<'g>(rules: &'g dyn Rules, budget: &Budget) -> Result<Option<Form<'g>>> {
    let is_duel = rules.players() == 2 && rules.constant_sum().is_some();
    let Some([Hands::Dealt(first), Hands::Dealt(second)]) =
        is_duel.then(|| [0, 1].map(|own| rules.hands(own)))
    else {
        return Ok(None);
    };
    let hands = first.len().max(second.len());
    let most_nodes =
        (budget.memory.get() as f64 / (HAND_BYTES * hands as f64 + 200.0)).min(2e9 / hands as f64);
    if Cost::estimate(rules, |_| true, 4.0 * most_nodes).nodes > 4.0 * most_nodes {
        return Ok(None);
    }
    let arbitrary = |count: usize| {
        (0..count).map(|hand| (1.0 + (hand as f64).sin().abs()) / count as f64).collect()
    };
    let mut compiler = Compiler {
        cursor: rules.cursor(),
        budget,
        nodes: Vec::new(),
        most_nodes: most_nodes as usize,
        decisions: 0,
        endings: Vec::new(),
        reach: [first.len(), second.len()].map(arbitrary),
        values: Default::default(),
        scale: f64::MIN_POSITIVE,
    };
    if compiler.visit(1.0).is_none() {
        return budget.check().map(|()| None);
    }
    let Compiler { nodes, decisions, endings, scale, .. } = compiler;
    let (priors, parts) =
        ([first, second].map(|prior| padded(prior.iter().copied())), vec![Part::default()]);
    let decisions = vec![(0, 0); decisions as usize];
    let mut form = Form { rules, priors, parts, endings, links: 0, decisions, scale };
    form.cut(&nodes, (nodes.len() / PARTS).max(LEAST_PART / hands));
    Ok(Some(form))
}

impl<'g> Compiler<'g, '_> {
    fn visit(&mut self, chance: f64) -> Option<()> {
        let index = self.nodes.len();
        (index < self.most_nodes && self.cursor.path().len() < MAX_PUBLIC_DEPTH).then_some(())?;
        let turn = self.cursor.turn();
        let actions = if turn == Turn::Over { 0 } else { self.cursor.actions() };
        let kind = match turn {
            Turn::Over => self.ending(chance)?,
            Turn::Player(mover @ (0 | 1)) if actions > 1 => {
                self.decisions += 1;
                // Until the tree is cut, a decision holds its number.
                Kind::Decision { mover: mover as u8, actions, first_block: self.decisions - 1 }
            }
            _ => (actions > 0).then_some(Kind::Chance)?,
        };
        self.nodes.push(Node { kind, size: 0 });
        for action in 0..actions {
            let cursor = &mut self.cursor;
            let is_plain = turn == Turn::Chance
                || (cursor.legal_hands(action).is_none() && cursor.redeal(action).is_none());
            let chance = if turn == Turn::Chance { chance * cursor.chance(action) } else { chance };
            cursor.push(action);
            is_plain.then(|| self.visit(chance))??;
            self.cursor.pop();
        }
        self.nodes[index].size = (self.nodes.len() - index) as u32;
        Some(())
    }

    fn ending(&mut self, chance: f64) -> Option<Kind> {
        self.budget.check().ok()?;
        (0..2).all(|player| self.cursor.grouping(player).is_none()).then_some(())?;
        let ending = match [0, 1].map(|player| self.ranking(player, chance)) {
            [Some((ranking, first)), Some((same, second))] if std::ptr::eq(ranking, same) => {
                Ending::Ranked(
                    ranking,
                    [first, second].map(|payoffs| payoffs.map(|paid| chance * paid)),
                )
            }
            _ => Ending::Other(self.cursor.path().to_vec(), chance),
        };
        self.endings.push(ending);
        Some(Kind::Ending(self.endings.len() as u32 - 1))
    }

    /// The game's ranking, if it gives the game's showdown.
    fn ranking(&mut self, player: usize, chance: f64) -> Option<(&'g Ranking, [f64; 3])> {
        let [own, other] = [player, 1 - player].map(|of| self.reach[of].len());
        self.values.iter_mut().for_each(|values| values.resize(own, 0.0));
        let [plain, ranked] = &mut self.values;
        self.cursor.showdown(player, &[&self.reach[0], &self.reach[1]], plain);
        let largest = plain.iter().fold(0.0, |most, value| value.abs().max(most));
        self.scale = self.scale.max(chance * largest);
        let (ranking, payoffs) = self
            .cursor
            .ranking(player)
            .filter(|(ranking, _)| [own, other] == [ranking.hands; 2])?;
        ranking.showdown(&self.reach[1 - player], payoffs, ranked);
        plain
            .iter()
            .zip(ranked)
            .all(|(a, b)| (a - *b).abs() <= 1e-9 * largest)
            .then_some((ranking, payoffs))
    }
}

impl Form<'_> {
    /// Makes parts of about `size` nodes. Subtrees with one ranking go together.
    fn cut(&mut self, nodes: &[Node], size: usize) {
        let mut subtrees = IndexMap::<usize, Vec<(usize, u32)>>::new();
        self.trunk(nodes, (0, false), size, &mut subtrees);
        for alike in subtrees.into_values() {
            self.parts.push(Part::default());
            for (index, link) in alike {
                if self.parts[self.parts.len() - 1].nodes.len() >= 3 * size / 2 {
                    self.parts.push(Part::default());
                }
                let part = self.parts.len() - 1;
                let first = self.parts[part].nodes.len() as u32;
                self.parts[part].roots.push((first, link));
                nodes[index..][..nodes[index].size as usize]
                    .iter()
                    .for_each(|&node| self.push(part, node));
            }
        }
        if self.parts.len() > 2 {
            return;
        }
        // A single part would run on one thread anyway.
        (self.parts, self.links) = (vec![Part::default()], 0);
        nodes.iter().for_each(|&node| self.push(0, node));
    }

    fn trunk(
        &mut self,
        nodes: &[Node],
        (index, follows_chance): (usize, bool),
        size: usize,
        subtrees: &mut IndexMap<usize, Vec<(usize, u32)>>,
    ) {
        let (all, first) =
            (&nodes[index..][..nodes[index].size as usize], self.parts[0].nodes.len());
        let ranking = |node: &Node| match node.kind {
            Kind::Ending(ending) => match self.endings[ending as usize] {
                Ending::Ranked(ranking, _) => Some(std::ptr::from_ref(ranking).addr()),
                Ending::Other(..) => Some(0),
            },
            _ => None,
        };
        let mut rankings = all.iter().filter_map(ranking);
        let own = rankings.next().unwrap_or(0);
        if all.len() <= size
            && (all.len() > 1 || follows_chance)
            && rankings.all(|other| other == own)
        {
            subtrees.entry(own).or_default().push((index, self.links as u32));
            self.push(0, Node { kind: Kind::Link(self.links as u32), size: 1 });
            return self.links += 1;
        }
        self.push(0, nodes[index]);
        let mut child = index + 1;
        while child < index + all.len() {
            self.trunk(nodes, (child, matches!(nodes[index].kind, Kind::Chance)), size, subtrees);
            child += nodes[child].size as usize;
        }
        self.parts[0].nodes[first].size = (self.parts[0].nodes.len() - first) as u32;
    }

    fn push(&mut self, part: usize, mut node: Node) {
        if let Kind::Decision { mover, actions, first_block } = &mut node.kind {
            let blocks = &mut self.parts[part].blocks[usize::from(*mover)];
            self.decisions[std::mem::replace(first_block, *blocks as u32) as usize] =
                (part as u32, *blocks as u32);
            *blocks += usize::from(*actions) * self.priors[usize::from(*mover)].len();
        }
        self.parts[part].nodes.push(node);
    }
}
