//! A strategy written out, one information set after another.

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::game::presentation::printable;
use crate::game::walk::Walk;
use crate::{Budget, Error, Game, Number, Profile, Result, Size, Solution, Turn};

/// [`InformationSets::all`] refuses a game with more histories than this.
pub const MAX_HISTORIES: f64 = 1e8;
/// About the bytes that one action takes, from the walk to the printed list.
const ACTION_BYTES: u64 = 400;
/// About the nanoseconds that a node takes.
const NODE_WORK: usize = 100;

/// A game's information sets, numbered as in its Gambit file, or else as `to_efg` numbers them.
///
/// ```
/// use parlour::formats::strategy_list::InformationSets;
/// use parlour::{Budget, Solver, games::Kuhn};
///
/// let game = Kuhn::new(2)?;
/// let solution = Solver::new(&game).solve()?;
/// let list = InformationSets::all(&game, &Budget::new())?.of_solution(&solution)?;
/// assert_eq!(list.entries().len(), 12);
/// assert!(list.to_csv().starts_with("player,infoset,label,action,probability\n"));
/// # Ok::<(), parlour::Error>(())
/// ```
pub struct InformationSets<'a, G: Game> {
    game: &'a G,
    sets: Vec<Set<G>>,
    is_whole: bool,
}

struct Set<G: Game> {
    player: usize,
    number: u64,
    view: G::View,
    actions: Vec<G::Action>,
}

/// What is played at each information set, by player and number. It is serialised as a list.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StrategyList(Vec<Entry>);

/// What is played at one information set.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// The player who acts, counted from 0.
    pub player: usize,
    /// The number of the set among that player's.
    pub infoset: u64,
    /// The set's name.
    pub label: String,
    /// The names of the actions.
    pub actions: Vec<String>,
    /// One for each action.
    pub probabilities: Vec<f64>,
    /// The same as fractions such as `3/7`, where those are known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact: Option<Vec<String>>,
}

impl<'a, G: Game> InformationSets<'a, G> {
    /// All of them. A game of over 1e8 histories is refused.
    pub fn all(game: &'a G, budget: &Budget) -> Result<Self> {
        let size = Size::estimate(game)?;
        if size.histories() > MAX_HISTORIES {
            let size = format!("the game has {size}, too many to list");
            return Err(Error::too_large(size, "ask for advice or a report instead"));
        }
        Self::first(game, usize::MAX, budget)
    }

    /// The first `most` that a depth-first walk meets.
    pub fn first(game: &'a G, most: usize, budget: &Budget) -> Result<Self> {
        let mut found = Self { game, sets: Vec::new(), is_whole: true };
        let (mut seen, mut counts) = (FxHashSet::default(), vec![0; game.players()]);
        let (mut walk, mut pace, mut bytes) = (Walk::new(game), budget.pace(), 0);
        while walk.advance()? {
            pace.spend(NODE_WORK)?;
            let node = walk.node();
            let Turn::Player(player) = node.turn else { continue };
            let view = game.view(&node.state);
            if !seen.insert((player, view.clone())) {
                continue;
            } else if found.sets.len() == most {
                found.is_whole = false;
                break;
            }
            bytes += ACTION_BYTES * node.actions.len() as u64;
            if bytes > budget.memory.get() {
                let size = format!("the list passes the memory limit of {}", budget.memory);
                return Err(Error::too_large(size, "allow more memory"));
            }
            counts[player] += 1;
            let own = game.presenter().and_then(|presenter| presenter.view_number(&view));
            let number = own.unwrap_or(counts[player]);
            found.sets.push(Set { player, number, view, actions: node.actions.clone() });
        }
        found.sets.sort_by_key(|set| (set.player, set.number));
        Ok(found)
    }

    /// Whether none is left out.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// The player and the view of each, in the order of the list.
    pub fn views(&self) -> impl Iterator<Item = (usize, &G::View)> {
        self.sets.iter().map(|set| (set.player, &set.view))
    }

    /// What `profile` plays at each.
    pub fn of_profile(&self, profile: &Profile<G>) -> Result<StrategyList> {
        let game = self.game;
        let entry = |Set { player, number, view, actions }: &Set<G>| {
            Ok(Entry {
                player: *player,
                infoset: *number,
                label: game.view_label(view),
                actions: actions.iter().map(|action| game.action_label(action)).collect(),
                probabilities: profile.probabilities(game, *player, view, actions)?,
                exact: None,
            })
        };
        self.sets.iter().map(entry).collect::<Result<_>>().map(StrategyList)
    }

    /// The same, with the fractions that `solution` knows.
    pub fn of_solution(&self, solution: &Solution<G>) -> Result<StrategyList> {
        let mut list = self.of_profile(solution.profile())?;
        for (entry, set) in list.0.iter_mut().zip(&self.sets) {
            let exact = solution.exact_probabilities(set.player, &set.view);
            entry.exact = exact.map(|mix| mix.iter().map(Number::to_string).collect());
        }
        Ok(list)
    }
}

impl StrategyList {
    /// One for each information set.
    pub fn entries(&self) -> &[Entry] {
        &self.0
    }

    /// CSV with a header and a row for each action. A label that a spreadsheet would take for a
    /// formula gets a `'` before it.
    pub fn to_csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let mut write = |row: [&str; 5]| writer.write_record(row).expect("memory takes any row");
        write(["player", "infoset", "label", "action", "probability"]);
        for entry in &self.0 {
            let (player, number) = (entry.player.to_string(), entry.infoset.to_string());
            let label = as_text(&entry.label);
            for (action, probability) in entry.actions.iter().zip(&entry.probabilities) {
                write([&player, &number, &label, &as_text(action), &format!("{probability:?}")]);
            }
        }
        String::from_utf8_lossy(&writer.into_inner().expect("memory takes any row")).into_owned()
    }
}

fn as_text(label: &str) -> String {
    let label = printable(label);
    if label.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{label}") } else { label }
}
