//! Reads the nodes of an `.efg` file, which come in preorder.

use std::ops::Range;

use num_traits::{One, Signed};
use rustc_hash::FxHashMap;

use super::body::{Body, Node, Room, Set, Shape};
use super::lexer::Lexer;
use super::numbers;
use crate::game::walk::MAX_DEPTH;
use crate::{Error, Number, Result, Turn};

/// Probabilities whose sum is this near to 1 were rounded by a program, and are scaled silently.
const EXPORT_ERROR: f64 = 1e-9;
/// Those this near were rounded by a person, as 0.17 is for a die, and are scaled with a warning.
const TYPING_ERROR: f64 = 0.0201;
const MAX_WARNINGS: usize = 10;
/// A short line can call for a new sum for every player, so the sums have a limit of their own.
const MAX_SUM_BYTES: u64 = 1 << 30;
/// An entry of a hash map, with its share of the empty places.
const INDEX_ENTRY_BYTES: usize = 48;
const NODE_KINDS: [&str; 3] = ["c", "p", "t"];

/// Reads what follows the players' names.
pub(super) fn read(mut lexer: Lexer<'_>, players: usize, room: Room) -> Result<Body> {
    lexer.optional_string()?;
    let reader = Reader {
        lexer,
        players,
        body: Body::new(players),
        sets: FxHashMap::default(),
        outcomes: FxHashMap::default(),
        sums: FxHashMap::default(),
        sum_bytes: 0,
    };
    reader.tree(room)
}

struct Reader<'a> {
    lexer: Lexer<'a>,
    players: usize,
    body: Body,
    /// The index of each set, by its owner and its number in the file.
    sets: FxHashMap<(Turn, u64), u32>,
    /// The payoff row of each outcome, by its number in the file.
    outcomes: FxHashMap<u64, u32>,
    /// The row that holds the sum of two rows.
    sums: FxHashMap<(u32, u32), u32>,
    sum_bytes: u64,
}

/// A node on the path from the root.
struct Ancestor {
    unread_children: Range<usize>,
    /// The payoffs collected down to and at this node.
    row: u32,
}

impl Reader<'_> {
    fn tree(mut self, room: Room) -> Result<Body> {
        let (mut nodes, mut children) = (Vec::new(), Vec::new());
        let mut path: Vec<Ancestor> = Vec::new();
        loop {
            let start = self.lexer.offset();
            let set = self.node_head()?;
            let outcome = self.outcome()?;
            let row = self.add(path.last().map_or(0, |parent| parent.row), outcome, start)?;
            if let Some(set) = set {
                if path.len() == MAX_DEPTH {
                    return Err(self.too_large(start, &format!("is over {MAX_DEPTH} moves deep")));
                }
                let first = children.len();
                children.resize(first + self.body.sets[set as usize].actions.len(), 0);
                // Each child takes several bytes, so a cut file cannot claim much memory.
                if children.len() - nodes.len() > self.lexer.bytes_left() {
                    let reason = "the file ends before all the branches that are open here do";
                    return Err(self.lexer.error_at(start, reason));
                }
                nodes.push(Node::Inner { set, first_child: first as u32 });
                path.push(Ancestor { unread_children: first..children.len(), row });
            } else {
                nodes.push(Node::Leaf { row });
            }
            let indexed = self.sets.len() + self.outcomes.len() + self.sums.len();
            let shape = size_of_val(&nodes[..]) + size_of_val(&children[..]);
            room.require(self.body.bytes() + shape + indexed * INDEX_ENTRY_BYTES)?;
            while path.pop_if(|ancestor| ancestor.unread_children.is_empty()).is_some() {}
            match path.last_mut().and_then(|parent| parent.unread_children.next()) {
                Some(slot) => children[slot] = nodes.len() as u32,
                None => break,
            }
        }
        let end = self.lexer.offset();
        if self.lexer.keyword("", &NODE_KINDS).is_ok() && self.lexer.at('"') {
            self.warn(end, "the tree is complete, so the nodes from here on are left out");
        }
        Ok(Body { shape: Shape::Tree { nodes, children }, ..self.body })
    }

    /// Reads a node up to its outcome, and returns its information set unless it is a leaf.
    fn node_head(&mut self) -> Result<Option<u32>> {
        let kind = self.lexer.keyword("a node (c, p or t)", &NODE_KINDS)?;
        self.lexer.string("the node's name")?;
        let turn = match NODE_KINDS[kind] {
            "c" => Turn::Chance,
            "p" => {
                let start = self.lexer.offset();
                match self.lexer.index("a player's number")? {
                    player if (1..=self.players as u64).contains(&player) => {
                        Turn::Player(player as usize - 1)
                    }
                    player => {
                        let reason = format!("player {player} is not from 1 to {}", self.players);
                        return Err(self.lexer.error_at(start, reason));
                    }
                }
            }
            _ => return Ok(None),
        };
        self.information_set(turn).map(Some)
    }

    fn information_set(&mut self, turn: Turn) -> Result<u32> {
        let start = self.lexer.offset();
        let number = self.lexer.index("an information set's number")?;
        let name = self.lexer.optional_string()?.unwrap_or_default();
        let known = self.sets.get(&(turn, number)).copied();
        if !self.lexer.at('{') {
            let what = format!("the actions of the new information set {number}");
            return known.ok_or_else(|| self.lexer.expected(&what));
        }
        let (labels, chances) = match turn {
            Turn::Chance => self.chance_actions()?,
            _ => (self.lexer.names("an action's name")?, Vec::new()),
        };
        let Some(index) = known else {
            let index = self.body.sets.len() as u32;
            let actions = self.body.add_actions(labels);
            self.body.indirect_bytes += name.len() + size_of_val(&chances[..]);
            self.body.sets.push(Set { turn, number, name, actions, chances });
            self.sets.insert((turn, number), index);
            return Ok(index);
        };
        let set = &self.body.sets[index as usize];
        let first_labels = &self.body.labels[set.actions.start as usize..set.actions.end as usize];
        let conflict = if first_labels.len() != labels.len() {
            format!("has {} actions here and {} before", labels.len(), first_labels.len())
        } else if set.chances != chances {
            "has other probabilities here than before".to_owned()
        } else {
            if first_labels != labels {
                self.warn(start, "these actions had other names before, and are matched by order");
            }
            return Ok(index);
        };
        Err(self.lexer.error_at(start, format!("information set {number} {conflict}")))
    }

    /// Reads chance's actions, with probabilities that sum to exactly 1.
    fn chance_actions(&mut self) -> Result<(Vec<String>, Vec<Number>)> {
        let start = self.lexer.offset();
        self.lexer.open("chance's actions")?;
        let (mut labels, mut chances) = (Vec::new(), Vec::new());
        while labels.is_empty() || !self.lexer.skip('}') {
            labels.push(self.lexer.string("an action's name")?);
            let place = self.lexer.offset();
            let chance = self.lexer.number("a probability")?;
            if chance.to_rational().is_some_and(|exact| exact.is_negative()) {
                return Err(self.lexer.error_at(place, "a probability cannot be negative"));
            }
            chances.push(chance);
        }
        let total = numbers::sum(&chances).ok_or_else(|| self.too_fine(start))?;
        if total.is_one() {
            return Ok((labels, chances));
        }
        let rounded = Number::from(total.clone()).to_f64();
        let fault = format!("the probabilities sum to {rounded}, not 1");
        if (rounded - 1.0).abs() > TYPING_ERROR {
            return Err(self.lexer.error_at(start, fault));
        } else if (rounded - 1.0).abs() > EXPORT_ERROR {
            self.warn(start, &format!("{fault}, and were normalised"));
        }
        let scaled = chances.iter().filter_map(Number::to_rational).map(|chance| chance / &total);
        Ok((labels, scaled.map(Number::from).collect()))
    }

    /// Reads a node's outcome and returns its payoff row.
    fn outcome(&mut self) -> Result<u32> {
        let start = self.lexer.offset();
        let number = self.lexer.index("an outcome's number")?;
        let known = if number == 0 { Some(0) } else { self.outcomes.get(&number).copied() };
        // A string without payoffs is the outcome's name or, after the last node, free text.
        let mut ahead = self.lexer.clone();
        if ahead.optional_string().is_ok() {
            self.lexer = ahead;
        }
        if !self.lexer.skip('{') {
            let what = || format!("the payoffs of the new outcome {number}");
            return known.ok_or_else(|| self.lexer.expected(&what()));
        }
        let payoffs = self.lexer.payoffs(self.players)?;
        let reason = match known {
            Some(row) if self.body.row(row, self.players) == payoffs => return Ok(row),
            Some(_) if number == 0 => {
                "outcome 0 means no outcome, so it cannot have payoffs".into()
            }
            Some(_) => format!("outcome {number} has other payoffs here than before"),
            None => {
                let row = self.body.add_row(payoffs);
                self.outcomes.insert(number, row);
                return Ok(row);
            }
        };
        Err(self.lexer.error_at(start, reason))
    }

    /// The row that holds the sum of two rows.
    fn add(&mut self, above: u32, here: u32, start: usize) -> Result<u32> {
        if above == 0 || here == 0 {
            return Ok(above.max(here));
        }
        if let Some(&row) = self.sums.get(&(above, here)) {
            return Ok(row);
        }
        let mut payoffs = Vec::with_capacity(self.players);
        let [first, second] = [above, here].map(|row| self.body.row(row, self.players));
        for (first, second) in first.iter().zip(second) {
            let sum = numbers::sum([first, second]).ok_or_else(|| self.too_fine(start))?;
            let digit_bytes = (sum.numer().bits() + sum.denom().bits()) / 8;
            self.sum_bytes += size_of::<Number>() as u64 + digit_bytes;
            payoffs.push(sum.into());
        }
        if self.sum_bytes > MAX_SUM_BYTES {
            return Err(self.too_large(start, "has over 1G of payoffs summed from inner nodes"));
        }
        let row = self.body.add_row(payoffs);
        self.sums.insert((above, here), row);
        Ok(row)
    }

    fn warn(&mut self, offset: usize, text: &str) {
        let warnings = &mut self.body.warnings;
        if warnings.len() < MAX_WARNINGS {
            warnings.push(format!("line {}: {text}", self.lexer.place(offset).0));
        } else if warnings.len() == MAX_WARNINGS {
            warnings.push("further warnings are left out".to_owned());
        }
    }

    fn too_fine(&self, offset: usize) -> Error {
        let reason =
            "these fractions sum to one with a denominator of over 8192 bits; use decimals";
        self.lexer.error_at(offset, reason)
    }

    fn too_large(&self, offset: usize, fault: &str) -> Error {
        let size = format!("at line {} the tree {fault}", self.lexer.place(offset).0);
        Error::too_large(size, "shorten the game")
    }
}
