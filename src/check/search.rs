//! Solves positions by the base trait alone, and compares the hints of [`PerfectInformation`] with
//! the results.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;

use super::compare::fault_at;
use crate::game::walk::{Node, describe_choices};
use crate::game::{Contest, PerfectInformation, PlayerSet};
use crate::{Budget, Result, Turn};

/// With more players than this, only single players and their opponents are tried as coalitions.
const FEW_PLAYERS: usize = 6;
/// The most moves for which a contest is followed.
const LONGEST_CONTEST: usize = 2000;

/// What lies ahead of a state.
#[derive(Clone, Copy)]
struct Facts {
    /// A hash of the tree, in which the order of actions is of no account.
    shape: u64,
    /// A bit for each of the coalitions that forces a win.
    forces: u64,
    possible_winners: PlayerSet,
    /// All who act or win on some line.
    involved: PlayerSet,
}

/// A node whose children are being solved.
struct Open<G: PerfectInformation> {
    node: Node<G>,
    children: Vec<Facts>,
}

/// The index of a history in [`Audit::witnesses`].
type Witness = usize;

pub(super) struct Audit<'g, G: PerfectInformation> {
    game: &'g G,
    coalitions: Vec<PlayerSet>,
    by_key: FxHashMap<G::Key, (Facts, Witness)>,
    /// Whether the players force a win, and whether one who is alone is a possible winner.
    by_canonical_key: FxHashMap<(G::Key, PlayerSet), ([bool; 2], Witness)>,
    by_view: FxHashMap<(usize, G::View), (u64, Witness)>,
    /// Whether the side to choose wins a contest, by its key.
    contests: FxHashMap<[u64; 2], bool>,
    witnesses: Vec<Box<[u32]>>,
}

impl<'g, G: PerfectInformation> Audit<'g, G> {
    /// `None` if the game has more players than the search takes.
    pub fn new(game: &'g G) -> Option<Self> {
        let players = Some(game.players()).filter(|&count| count <= PlayerSet::CAPACITY)?;
        let all = PlayerSet::first(players);
        let coalitions = match players {
            ..=FEW_PLAYERS => (1..=all.0).map(PlayerSet).collect(),
            _ => all.iter().map(PlayerSet::only).flat_map(|one| [one, all - one]).collect(),
        };
        Some(Self {
            game,
            coalitions,
            by_key: FxHashMap::default(),
            by_canonical_key: FxHashMap::default(),
            by_view: FxHashMap::default(),
            contests: FxHashMap::default(),
            witnesses: Vec::new(),
        })
    }

    /// Checks all that follows `state`, to which `choices` lead. Returns the number of histories,
    /// or `None` on giving up at `most`.
    pub fn run(
        &mut self,
        state: G::State,
        choices: &[u32],
        most: u64,
        budget: &Budget,
    ) -> Result<Option<u64>> {
        if const { !G::EXISTS } {
            unreachable!("the type has no value");
        }
        let (game, mut choices, mut state) = (self.game, choices.to_vec(), state);
        let mut path: Vec<Open<G>> = Vec::new();
        for histories in 1..=most {
            budget.check()?;
            let node = Node::new(game, state).map_err(|why| fault_at(game, &choices, why))?;
            path.push(Open { node, children: Vec::new() });
            state = loop {
                let Some(done) = path.pop_if(|open| open.children.len() == open.node.actions.len())
                else {
                    let Open { node, children } = &path[path.len() - 1];
                    choices.push(children.len() as u32);
                    break game.next(&node.state, &node.actions[children.len()]);
                };
                let facts = self.close(&done, &choices).map_err(|reason| {
                    fault_at(game, &choices, format!("in PerfectInformation, {reason}"))
                })?;
                let Some(parent) = path.last_mut() else { return Ok(Some(histories)) };
                parent.children.push(facts);
                choices.pop();
            };
        }
        Ok(None)
    }

    /// The error is the rule that is broken.
    fn close(&mut self, open: &Open<G>, choices: &[u32]) -> Result<Facts, String> {
        let (game, node) = (self.game, &open.node);
        let facts = match node.turn {
            // The search asks nothing more about an ending.
            Turn::Over => return self.ending(node),
            Turn::Chance if G::DECISIVE => return Err("chance acts in a DECISIVE game".into()),
            _ => self.back_up(node, &open.children),
        };
        let left = game.players_left(&node.state);
        if let Some(player) = (facts.involved - left).iter().next() {
            return Err(format!("players_left leaves out player {player}, who can act or win"));
        }
        let key = game.key(&node.state);
        let (known, is_new) = match self.by_key.get(&key) {
            Some(&known) => (known, false),
            None => ((facts, self.witnesses.len()), true),
        };
        if known.0.shape != facts.shape {
            return Err(format!("the key is that of [{}], another game", self.describe(known.1)));
        }
        if is_new {
            self.witnesses.push(choices.into());
            self.by_key.insert(key, known);
            self.check_canonical_keys(node, known)?;
            self.check_successors(node, facts)?;
            self.check_contests(node, facts)?;
        }
        if let Turn::Player(player) = node.turn {
            let set = self.by_view.entry((player, game.view(&node.state)));
            let (shape, other) = *set.or_insert((facts.shape, known.1));
            if shape != facts.shape && node.actions.len() > 1 {
                let other = self.describe(other);
                return Err(format!("player {player} cannot tell this state from [{other}]"));
            }
        }
        Ok(facts)
    }

    fn ending(&self, node: &Node<G>) -> Result<Facts, String> {
        let payoffs: Vec<f64> = node.floats().collect();
        let winners: PlayerSet = match self.game.winner(&node.state) {
            None if G::DECISIVE => return Err("an ending of a DECISIVE game is a draw".into()),
            None => PlayerSet::EMPTY,
            Some(winner) => match payoffs.get(winner) {
                Some(won) if payoffs.iter().all(|other| other <= won) => PlayerSet::only(winner),
                _ => return Err(format!("player {winner} wins, but the payoffs are {payoffs:?}")),
            },
        };
        // Adding zero turns -0 into 0.
        let bits: Vec<u64> = payoffs.iter().map(|payoff| (payoff + 0.0).to_bits()).collect();
        Ok(Facts {
            shape: hash((bits, winners)),
            forces: self.bits(|coalition| !(coalition & winners).is_empty()),
            possible_winners: winners,
            involved: winners,
        })
    }

    fn back_up(&self, node: &Node<G>, children: &[Facts]) -> Facts {
        let chances = node.floats().chain(std::iter::repeat(1.0));
        let possible = children.iter().zip(chances).filter(|&(_, chance)| chance > 0.0);
        let (mut shape, mut any, mut all) = (0u64, 0, u64::MAX);
        let (mut possible_winners, mut involved) = (PlayerSet::EMPTY, PlayerSet::EMPTY);
        for (child, chance) in possible {
            shape = shape.wrapping_add(hash((child.shape, chance.to_bits())));
            (any, all) = (any | child.forces, all & child.forces);
            possible_winners = possible_winners | child.possible_winners;
            involved = involved | child.involved;
        }
        let mut forces = all;
        if let Turn::Player(actor) = node.turn {
            forces |= any & self.bits(|coalition| coalition.contains(actor));
            involved = involved | PlayerSet::only(actor);
            if forces & self.bits(|coalition| coalition == PlayerSet::only(actor)) != 0 {
                possible_winners = PlayerSet::only(actor);
            }
        }
        Facts { shape: hash((node.turn, shape)), forces, possible_winners, involved }
    }

    fn check_canonical_keys(
        &mut self,
        node: &Node<G>,
        (facts, witness): (Facts, Witness),
    ) -> Result<(), String> {
        let left = self.game.players_left(&node.state);
        for (bit, &side) in self.coalitions.iter().enumerate().filter(|(_, c)| c.is_subset(left)) {
            let may_win = side.len() == 1 && side.is_subset(facts.possible_winners);
            let answers = [facts.forces >> bit & 1 == 1, may_win];
            let entry = self.by_canonical_key.entry(self.game.canonical_key(&node.state, side));
            let (known, other) = *entry.or_insert((answers, witness));
            if known != answers {
                let other = self.describe(other);
                return Err(format!(
                    "the canonical key for {side:?} is that of [{other}], where they fare otherwise"
                ));
            }
        }
        Ok(())
    }

    fn check_successors(&self, node: &Node<G>, facts: Facts) -> Result<(), String> {
        let Turn::Player(actor) = node.turn else { return Ok(()) };
        let by_successors = |side| {
            let mut states = Vec::new();
            self.game.successors(&node.state, side, &mut states);
            let solved = states.into_iter().map(|state| match self.game.turn(&state) {
                Turn::Over => self.ending(&Node::new(self.game, state)?),
                _ => (self.by_key.get(&self.game.key(&state)).map(|known| known.0))
                    .ok_or_else(|| "successors gives a state that play cannot reach".to_owned()),
            });
            Ok::<_, String>(self.back_up(node, &solved.collect::<Result<Vec<_>, _>>()?))
        };
        let found = by_successors(None)?;
        if (found.forces, found.possible_winners) != (facts.forces, facts.possible_winners) {
            return Err("successors and actions differ on who can win".into());
        }
        let left = self.game.players_left(&node.state);
        for (bit, &coalition) in self.coalitions.iter().enumerate() {
            let side = if coalition.contains(actor) { coalition } else { left - coalition };
            if coalition.is_subset(left)
                && (by_successors(Some(side))?.forces ^ facts.forces) >> bit & 1 == 1
            {
                return Err(format!("successors leaves out a move that the side {side:?} needs"));
            }
        }
        Ok(())
    }

    fn check_contests(&mut self, node: &Node<G>, facts: Facts) -> Result<(), String> {
        for (bit, &coalition) in self.coalitions.iter().enumerate() {
            if let Some(contest) = self.game.contest(&node.state, coalition) {
                let wins = chooser_wins(&contest, &mut self.contests, LONGEST_CONTEST)?;
                if (wins == contest.coalition_acts()) != (facts.forces >> bit & 1 == 1) {
                    return Err(format!("the contest of {coalition:?} has the wrong winner"));
                }
            }
        }
        Ok(())
    }

    fn bits(&self, is_set: impl Fn(PlayerSet) -> bool) -> u64 {
        self.coalitions.iter().rev().fold(0, |bits, &one| bits << 1 | u64::from(is_set(one)))
    }

    fn describe(&self, witness: Witness) -> String {
        describe_choices(self.game, &self.witnesses[witness])
    }
}

fn chooser_wins<C: Contest>(
    contest: &C,
    known: &mut FxHashMap<[u64; 2], bool>,
    moves_left: usize,
) -> Result<bool, String> {
    if let Some(wins) = contest.settled().or_else(|| known.get(&contest.key()).copied()) {
        return Ok(wins);
    }
    let too_long = || format!("a contest lasts more than {LONGEST_CONTEST} moves");
    let (moves_left, mut moves) = (moves_left.checked_sub(1).ok_or_else(too_long)?, Vec::new());
    contest.moves(&mut moves);
    let mut wins = false;
    for next in moves {
        let keeps_turn = next.coalition_acts() == contest.coalition_acts();
        wins = wins || chooser_wins(&next, known, moves_left)? == keeps_turn;
    }
    known.insert(contest.key(), wins);
    Ok(wins)
}

fn hash(thing: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    thing.hash(&mut hasher);
    hasher.finish()
}
