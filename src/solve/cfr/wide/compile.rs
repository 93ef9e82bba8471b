//! Reads a whole public tree from the game.

use super::form::Form;
use super::tree::{Ending, Kind, Node};
use crate::eval::public::Cost;
use crate::game::Ranking;
use crate::game::public::{Cursor, Hands, Rules, Step};
use crate::solve::simd::vector::Block;
use crate::strategy::MAX_PUBLIC_DEPTH;
use crate::{Budget, Bytes, Error, Result, Turn, parallel};

/// What a hand takes at a node of the answer, with a little to spare for its evaluation.
const ANSWER_BYTES: f64 = 5.0;
/// The regrets and the averages, and a copy of both while the run is saved.
const STATE_COPIES: usize = 4;
/// Enough to pay for a cursor, and few enough to keep all threads busy.
const ENDINGS_A_TASK: usize = 64;

struct Compiler<'g, 'b> {
    cursor: Box<dyn Cursor<'g> + 'g>,
    budget: &'b Budget,
    nodes: Vec<Node>,
    most_nodes: usize,
    decisions: u32,
    /// The path to each ending, and the probability of chance's actions on it.
    endings: Vec<(Vec<Step>, f64)>,
}

/// Finds out which endings the game's rankings can value.
struct Reader<'g, 'b> {
    cursor: Box<dyn Cursor<'g> + 'g>,
    /// A reach with no pattern for each player, and room for two showdowns.
    reach: &'b [Vec<f64>; 2],
    values: [Vec<f64>; 2],
    scale: f64,
}

/// `None` unless the game is a duel with a constant sum that fits in memory, in which each player
/// is dealt a hand, keeps it, and may take every action with it. A game whose endings group the
/// hands is left to the tree that grows, which values them faster. One that [`is_ranked`] and does
/// not fit is refused.
pub fn compile<'g>(rules: &'g dyn Rules, budget: &Budget) -> Result<Option<Form<'g>>> {
    let is_duel = rules.players() == 2 && rules.constant_sum().is_some();
    let Some([Hands::Dealt(first), Hands::Dealt(second)]) =
        is_duel.then(|| [0, 1].map(|own| rules.hands(own)))
    else {
        return Ok(None);
    };
    let hands = first.len().max(second.len());
    let (memory, node_bytes) = (budget.memory.get() as f64, ANSWER_BYTES * hands as f64 + 200.0);
    let most_nodes = (memory / node_bytes).min(2e9 / hands as f64);
    let too_large = |size: String, advice: &str| match is_ranked(rules) {
        true => Err(Error::too_large(format!("the public tree {size}"), advice)),
        false => Ok(None),
    };
    let too_many = || {
        let (nodes, memory) = (most_nodes as u64, budget.memory);
        let size = format!("has more than the {nodes} nodes that can be held in {memory}");
        too_large(size, "allow more memory, or try a game with fewer actions")
    };
    if Cost::estimate(rules, |_| true, 4.0 * most_nodes).nodes > 4.0 * most_nodes {
        return too_many();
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
    };
    if compiler.visit(1.0).is_none() {
        budget.check()?;
        return if compiler.nodes.len() < compiler.most_nodes { Ok(None) } else { too_many() };
    }
    let Compiler { nodes, decisions, endings, .. } = compiler;
    let reach = &[first.len(), second.len()].map(arbitrary);
    let read = parallel::all(parallel::map(endings.chunks(ENDINGS_A_TASK), |endings| {
        let (cursor, values) = (rules.cursor(), Default::default());
        let mut reader = Reader { cursor, reach, values, scale: f64::MIN_POSITIVE };
        let read = |(path, chance): &(Vec<Step>, f64)| {
            budget.check().map(|()| reader.ending(path, *chance))
        };
        Ok::<_, Error>((endings.iter().map(read).collect::<Result<Vec<_>>>()?, reader.scale))
    }))?;
    let scale = read.iter().map(|own| own.1).fold(f64::MIN_POSITIVE, f64::max);
    let endings = read.into_iter().flat_map(|own| own.0).collect();
    let form = Form::new(rules, (&nodes, decisions as usize), endings, [first, second], scale);
    let blocks: usize = form.parts.iter().flat_map(|part| part.blocks).sum();
    let bytes =
        (STATE_COPIES * blocks * size_of::<Block>()) as f64 + nodes.len() as f64 * node_bytes;
    if bytes <= memory {
        return Ok(Some(form));
    }
    let (needed, memory) = (Bytes::new(bytes as u64), budget.memory);
    too_large(format!("needs {needed}, past the memory limit of {memory}"), "allow more memory")
}

/// Whether the first line of play is one of a duel that is held whole, and ends in a ranking, as in
/// poker. Most of such a tree is played, so a part of it gives no useful answer.
pub fn is_ranked(rules: &dyn Rules) -> bool {
    let mut cursor = rules.cursor();
    while cursor.turn() != Turn::Over {
        let actions = cursor.actions();
        if actions == 0
            || cursor.path().len() >= MAX_PUBLIC_DEPTH
            || !(0..actions).all(|action| is_plain(&*cursor, action))
        {
            return false;
        }
        cursor.push(0);
    }
    rules.players() == 2 && cursor.grouping(0).is_none() && cursor.ranking(0).is_some()
}

/// Whether every hand may take the action, and stays as it is.
fn is_plain(cursor: &dyn Cursor, action: Step) -> bool {
    cursor.turn() == Turn::Chance
        || (cursor.legal_hands(action).is_none() && cursor.redeal(action).is_none())
}

impl Compiler<'_, '_> {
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
            is_plain(&**cursor, action).then_some(())?;
            let chance = if turn == Turn::Chance { chance * cursor.chance(action) } else { chance };
            cursor.push(action);
            self.visit(chance)?;
            self.cursor.pop();
        }
        self.nodes[index].size = (self.nodes.len() - index) as u32;
        Some(())
    }

    fn ending(&mut self, chance: f64) -> Option<Kind> {
        self.budget.check().ok()?;
        (0..2).all(|player| self.cursor.grouping(player).is_none()).then_some(())?;
        self.endings.push((self.cursor.path().to_vec(), chance));
        Some(Kind::Ending(self.endings.len() as u32 - 1))
    }
}

impl<'g> Reader<'g, '_> {
    fn ending(&mut self, path: &[Step], chance: f64) -> Ending<'g> {
        self.cursor.seek(path);
        match [0, 1].map(|player| self.ranking(player, chance)) {
            [Some((ranking, first)), Some((same, second))] if std::ptr::eq(ranking, same) => {
                Ending::Ranked(
                    ranking,
                    [first, second].map(|payoffs| payoffs.map(|paid| chance * paid)),
                )
            }
            _ => Ending::Other(path.to_vec(), chance),
        }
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
