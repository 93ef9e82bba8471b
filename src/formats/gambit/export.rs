//! Writes any game as an `.efg` file.
//!
//! The output keeps to what the strictest readers take: one node a line, every detail repeated,
//! and labels that are unique and need no escapes.

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use super::MAX_FILE_BYTES;
use crate::game::presentation::steers_terminal;
use crate::game::walk::{Node, Walk};
use crate::{Bytes, Error, Game, Result, Turn};

const MAX_NODES: usize = 4_000_000;

/// The text of an `.efg` file for `game`, with exact numbers.
///
/// A game of over four million histories, or a file of over 256M, is refused. In labels, `"`
/// becomes `'`, `\` becomes `/`, and a repeated label gains a number.
///
/// ```
/// use parlour::formats::gambit::{GambitGame, to_efg};
///
/// let table: GambitGame = r#"NFG 1 R "" { "Alone" } { 2 } 1/3 5"#.parse()?;
/// assert!(to_efg(&table, "One choice")?.contains("{ 1/3 }"));
/// # Ok::<(), parlour::Error>(())
/// ```
pub fn to_efg<G: Game>(game: &G, title: &str) -> Result<String> {
    // Counting is much quicker than writing, so a large game is refused first.
    let mut walk = Walk::new(game);
    while walk.advance()? {
        if walk.visited() > MAX_NODES {
            return Err(too_large(format!("the game has over {MAX_NODES} histories")));
        }
    }
    let players: String = (0..game.players()).map(|p| format!(" \"Player {p}\"")).collect();
    let mut text = format!("EFG 2 R \"{}\" {{{players} }}\n\"\"\n\n", plain(title));
    let mut sets: Vec<_> = (0..game.players()).map(|_| FxHashMap::default()).collect();
    let mut set_names = Names::default();
    let (mut chance_nodes, mut leaves) = (0, 0);
    let mut walk = Walk::new(game);
    while walk.advance()? {
        let node = walk.node();
        let written = match node.turn {
            Turn::Over => {
                leaves += 1;
                let payoffs: Vec<_> = node.exact_numbers().iter().map(|x| x.to_string()).collect();
                writeln!(text, "t \"\" {leaves} \"\" {{ {} }}", payoffs.join(", "))
            }
            Turn::Chance => {
                chance_nodes += 1;
                writeln!(text, "c \"\" {chance_nodes} \"\" {{{} }} 0", actions(game, node))
            }
            Turn::Player(player) => {
                let (number, owner) = (sets[player].len() + 1, player + 1);
                let entry = sets[player].entry(game.view(&node.state));
                let (expected, line) = entry.or_insert_with_key(|view| {
                    let name = set_names.unique(&game.view_label(view));
                    let details = format!("\"{name}\" {{{} }}", actions(game, node));
                    (node.actions.clone(), format!("p \"\" {owner} {number} {details} 0"))
                });
                if *expected != node.actions {
                    return Err(walk.fault("the actions differ within one information set"));
                }
                writeln!(text, "{line}")
            }
        };
        if written.is_err() || text.len() > MAX_FILE_BYTES {
            let limit = Bytes::new(MAX_FILE_BYTES as u64);
            return Err(too_large(format!("the file would pass {limit}")));
        }
    }
    Ok(text)
}

fn too_large(size: String) -> Error {
    Error::too_large(size, "export a smaller version of the game")
}

/// A node's actions, each after a space and before its probability if it has one.
fn actions<G: Game>(game: &G, node: &Node<G>) -> String {
    let mut names = Names::default();
    let mut chances = node.exact_numbers().into_iter();
    let entry = |action| {
        let chance = chances.next().map(|chance| format!(" {chance}")).unwrap_or_default();
        format!(" \"{}\"{chance}", names.unique(&game.action_label(action)))
    };
    node.actions.iter().map(entry).collect()
}

/// A label on one line, with single spaces and no need of escapes.
fn plain(label: &str) -> String {
    let label = label.replace('"', "'").replace('\\', "/").replace(steers_terminal, " ");
    label.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Some readers tell actions and information sets apart by name alone.
#[derive(Default)]
struct Names(FxHashSet<String>);

impl Names {
    fn unique(&mut self, label: &str) -> String {
        let mut name = plain(label);
        while name.is_empty() || self.0.contains(&name) {
            name = format!("{name} #{}", self.0.len() + 1).trim_start().to_owned();
        }
        self.0.insert(name.clone());
        name
    }
}
