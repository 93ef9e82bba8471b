//! Writes any game as an `.efg` or `.nfg` file.
//!
//! The output keeps to what the strictest readers take: one node a line, every detail repeated,
//! and labels in ASCII that are unique and need no escapes.

use indexmap::IndexSet;
use num_rational::BigRational;
use rustc_hash::{FxHashMap, FxHashSet};

use super::MAX_FILE_BYTES;
use super::numbers::spell;
use crate::game::presentation::steers_terminal;
use crate::game::walk::Walk;
use crate::tree::{NormalForm, Tree};
use crate::{Budget, Bytes, Error, Game, Result, Turn};

const MAX_NODES: usize = 4_000_000;

/// The text of an `.efg` file for `game`, with exact numbers.
///
/// A game of over four million histories, or a file of over 256M, is refused. Labels are spelt in
/// ASCII, with `'` for `"` and `/` for `\`, and a repeated one gains a number.
///
/// ```
/// use parlour::formats::gambit::{GambitGame, to_efg};
///
/// let table: GambitGame = r#"NFG 1 R "" { "Alone" } { 2 } 1/3 5"#.parse()?;
/// assert!(to_efg(&table, "One choice")?.contains("{ 1/3 }"));
/// # Ok::<(), parlour::Error>(())
/// ```
pub fn to_efg<G: Game>(game: &G, title: &str) -> Result<String> {
    require_small(game)?;
    let mut file = EfgText::new(&heading(game, title), game.players());
    let mut sets = FxHashMap::default();
    let mut walk = Walk::new(game);
    while walk.advance()? {
        let node = walk.node();
        let labels = || node.actions.iter().map(|action| game.action_label(action)).collect();
        match node.turn {
            Turn::Over => file.add_leaf(&node.exact_numbers())?,
            Turn::Chance => file.add_chance(labels(), &node.exact_numbers())?,
            Turn::Player(player) => {
                let entry = sets.entry((player, game.view(&node.state)));
                let (expected, line) = entry.or_insert_with_key(|(_, view)| {
                    (node.actions.clone(), file.new_set(player, &game.view_label(view), labels()))
                });
                if *expected != node.actions {
                    return Err(walk.fault("the actions differ within one information set"));
                }
                file.add_line(line)?;
            }
        }
    }
    Ok(file.text)
}

/// The text of an `.nfg` file for the reduced normal form of `game`, with exact numbers.
///
/// The strategies have no names, since OpenSpiel reads none. A table of over four million payoffs is
/// refused.
pub fn to_nfg<G: Game>(game: &G, title: &str) -> Result<String> {
    let (_, table) = normal_form(game)?;
    let counts: String = table.strategies.iter().map(|own| format!(" {}", own.len())).collect();
    let mut text = format!("NFG 1 R {} {{{counts} }}\n\n", heading(game, title));
    for cell in table.payoffs.chunks(game.players()) {
        add_line(&mut text, &cell.iter().map(spell).collect::<Vec<_>>().join(" "))?;
    }
    Ok(text)
}

/// The same for Gambit: a strategy is named by its actions, and each outcome is listed once.
pub fn to_named_nfg<G: Game>(game: &G, title: &str) -> Result<String> {
    let (tree, table) = normal_form(game)?;
    let mut text = format!("NFG 1 R {}\n{{", heading(game, title));
    for (own, strategies) in tree.catalogues.iter().zip(&table.strategies) {
        let name = |strategy: &Vec<usize>| own.name(game, strategy);
        text += &format!(" {{{} }}", actions(strategies.iter().map(name).collect(), &[]));
    }
    add_line(&mut text, " }\n\"\"\n\n{")?;
    let (mut outcomes, mut cells) = (Outcomes::default(), String::from("}\n"));
    for payoffs in table.payoffs.chunks(game.players()) {
        let (number, details, is_new) = outcomes.find(payoffs);
        if is_new {
            add_line(&mut text, &format!("{{ \"o{number}\" {details} }}"))?;
        }
        cells += &format!("{number} ");
    }
    add_line(&mut text, &cells).map(|()| text)
}

fn normal_form<G: Game>(game: &G) -> Result<(Tree<G, BigRational>, NormalForm)> {
    require_small(game)?;
    let tree = Tree::<G, BigRational>::compile_within(game, &Budget::new())?;
    NormalForm::new(&tree.form, &Budget::new()).map(|table| (tree, table))
}

/// Gives equal payoffs one number, because Gambit's time to load grows with the square of theirs.
#[derive(Default)]
struct Outcomes(IndexSet<String>);

impl Outcomes {
    /// The number of the outcome, its payoffs as text, and whether it is new.
    fn find(&mut self, payoffs: &[BigRational]) -> (usize, &str, bool) {
        let (index, is_new) =
            self.0.insert_full(payoffs.iter().map(spell).collect::<Vec<_>>().join(", "));
        (index + 1, &self.0[index], is_new)
    }
}

/// Counting is much quicker than writing, so a large game is refused first.
fn require_small<G: Game>(game: &G) -> Result<()> {
    let mut walk = Walk::new(game);
    while walk.advance()? {
        if walk.visited() > MAX_NODES {
            return Err(too_large(format!("the game has over {MAX_NODES} histories")));
        }
    }
    Ok(())
}

/// The title and the players' names.
fn heading<G: Game>(game: &G, title: &str) -> String {
    let name = |player| {
        let given = game.presenter().and_then(|presenter| presenter.given_name(player));
        given.unwrap_or_else(|| format!("Player {player}"))
    };
    format!("\"{}\" {{{} }}", plain(title), actions((0..game.players()).map(name).collect(), &[]))
}

/// The file so far. It knows no game's types, so it is compiled once.
#[derive(Default)]
struct EfgText {
    text: String,
    outcomes: Outcomes,
    chance_nodes: usize,
    /// The number of each player's information sets.
    sets: Vec<usize>,
    set_names: Names,
}

impl EfgText {
    fn new(heading: &str, players: usize) -> Self {
        let text = format!("EFG 2 R {heading}\n\"\"\n\n");
        Self { text, sets: vec![0; players], ..Self::default() }
    }

    fn add_leaf(&mut self, payoffs: &[BigRational]) -> Result<()> {
        let (number, payoffs, _) = self.outcomes.find(payoffs);
        add_line(&mut self.text, &format!("t \"\" {number} \"o{number}\" {{ {payoffs} }}"))
    }

    fn add_chance(&mut self, labels: Vec<String>, chances: &[BigRational]) -> Result<()> {
        self.chance_nodes += 1;
        let (number, actions) = (self.chance_nodes, actions(labels, chances));
        self.add_line(&format!("c \"\" {number} \"\" {{{actions} }} 0"))
    }

    /// The line of every node in a new information set.
    fn new_set(&mut self, player: usize, view: &str, labels: Vec<String>) -> String {
        self.sets[player] += 1;
        let (owner, number, name) = (player + 1, self.sets[player], self.set_names.unique(view));
        format!("p \"\" {owner} {number} \"{name}\" {{{} }} 0", actions(labels, &[]))
    }

    fn add_line(&mut self, line: &str) -> Result<()> {
        add_line(&mut self.text, line)
    }
}

fn add_line(text: &mut String, line: &str) -> Result<()> {
    text.extend([line, "\n"]);
    if text.len() > MAX_FILE_BYTES {
        let limit = Bytes::new(MAX_FILE_BYTES as u64);
        return Err(too_large(format!("the file would pass {limit}")));
    }
    Ok(())
}

fn too_large(size: String) -> Error {
    Error::too_large(size, "export a smaller version of the game")
}

/// A node's actions, each after a space and before its probability if it has one.
fn actions(labels: Vec<String>, chances: &[BigRational]) -> String {
    let mut names = Names::default();
    let mut chances = chances.iter();
    let entry = |label: &String| {
        let chance = chances.next().map(|chance| format!(" {}", spell(chance))).unwrap_or_default();
        format!(" \"{}\"{chance}", names.unique(label))
    };
    labels.iter().map(entry).collect()
}

/// A label in ASCII on one line, with single spaces and no need of escapes.
fn plain(label: &str) -> String {
    let ascii = deunicode::deunicode(&label.replace(steers_terminal, " "));
    let label = ascii.replace('"', "'").replace('\\', "/");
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
