//! A game read from a Gambit file.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use ndarray::{ArrayD, Dimension};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::body::{Body, Node, Room, Set, Shape};
use super::lexer::Lexer;
use super::table::{self, TableOptions};
use super::text::{decode, inside_gbt, with_newlines};
use super::{MAX_FILE_BYTES, MAX_PLAYERS, efg, nfg};
use crate::game::Presentation;
use crate::game::presentation::Presenter;
use crate::{Budget, Bytes, Error, Game, Number, Result, Turn};

/// The nodes of an XML file take up to about this many bytes for each byte of it.
const XML_MEMORY_FACTOR: usize = 24;

/// A game from an `.efg`, `.nfg` or `.gbt` file, or from a two-player table. The file's
/// contents decide which, not its name.
///
/// The file's player 1 is player 0 here. In a table, the players choose in turn and unseen.
///
/// ```
/// use parlour::Game;
/// use parlour::formats::gambit::GambitGame;
///
/// let text = r#"NFG 1 R "Pennies" { "Even" "Odd" } { 2 2 }  1 -1  -1 1  -1 1  1 -1"#;
/// let game: GambitGame = text.parse()?;
/// assert_eq!(game.player_names(), ["Even", "Odd"]);
/// assert_eq!(game.constant_sum(), Some(0.0));
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone)]
pub struct GambitGame {
    /// Clones share it and the body, which can both be large.
    text: Arc<String>,
    title: String,
    players: Vec<String>,
    body: Arc<Body>,
    constant_sum: Option<f64>,
}

/// A point of play in a [`GambitGame`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GambitState {
    /// A node of a tree, or the cell that the choices so far add up to.
    index: u32,
    /// In a table, the number of players who have chosen.
    chosen: u32,
}

/// An action in a [`GambitGame`]. [`Game::action_label`] gives its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GambitAction(u32);

/// An information set of a [`GambitGame`]. [`GambitGame::information_set`] finds one by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GambitView(u32);

impl GambitGame {
    /// Reads a file of at most 256M.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::read_within(path, &Budget::new().memory(u64::MAX))
    }

    /// The same, within the time and the memory of `budget`. The file's text counts too.
    pub fn read_within(path: impl AsRef<Path>, budget: &Budget) -> Result<Self> {
        Self::read_with(path, &TableOptions::default(), budget)
    }

    /// The same, with `options` for a table that can be read in more than one way.
    pub fn read_with(
        path: impl AsRef<Path>,
        options: &TableOptions,
        budget: &Budget,
    ) -> Result<Self> {
        let path = path.as_ref();
        let failed = |source| Error::Io { path: path.to_owned(), source };
        let file = File::open(path).map_err(failed)?;
        let length = file.metadata().map_err(failed)?.len();
        check_size(length, budget)?;
        // A pipe or a device does not know its length.
        let most = budget.memory.get().min(MAX_FILE_BYTES as u64) + 1;
        let mut bytes = Vec::with_capacity(length as usize);
        file.take(most).read_to_end(&mut bytes).map_err(failed)?;
        check_size(bytes.len() as u64, budget)?;
        // The text is a copy, and each byte outside ASCII may become three.
        let growth = 2 * bytes.iter().filter(|byte| !byte.is_ascii()).count();
        Room { budget, text_bytes: bytes.len() }.require(bytes.len() + growth)?;
        Self::from_text(decode(bytes), options, budget)
    }

    /// Reads the contents of a file, in any common encoding.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let unlimited = &Budget::new().memory(u64::MAX);
        check_size(bytes.len() as u64, unlimited)?;
        Self::from_text(decode(bytes.to_vec()), &TableOptions::default(), unlimited)
    }

    /// Reads text as [`read_with`](Self::read_with) reads a file.
    pub fn parse_with(text: &str, options: &TableOptions, budget: &Budget) -> Result<Self> {
        check_size(text.len() as u64, budget)?;
        Self::from_text(with_newlines(text.into()), options, budget)
    }

    fn from_text(text: String, options: &TableOptions, budget: &Budget) -> Result<Self> {
        let (first, room) = (
            Lexer::new(&text).peek_word().to_ascii_lowercase(),
            Room { budget, text_bytes: text.len() },
        );
        let is_xml = first.starts_with("<?xml") || first.starts_with("<gambit");
        let may_be_table = text.contains(|c: char| c.is_ascii_digit()) && !text.contains('\0');
        if first.starts_with('\u{1f}') || first.starts_with("pk\u{3}\u{4}") {
            let reason =
                "a compressed file or a workbook is not read; unpack it, or save it as CSV";
            return Err(Error::unsupported(reason));
        } else if may_be_table && !is_xml && !["efg", "nfg"].contains(&&*first) {
            let (text, warnings) = table::to_nfg(&text, options, room)?;
            return Self::from_gambit(text, warnings, budget);
        } else if *options != TableOptions::default() {
            return Err(Error::option("table", "the file is no table, so it takes no such option"));
        } else if is_xml {
            room.require(XML_MEMORY_FACTOR * text.len())?;
            return Self::from_gambit(inside_gbt(&text)?, Vec::new(), budget);
        }
        Self::from_gambit(text, Vec::new(), budget)
    }

    fn from_gambit(text: String, warnings: Vec<String>, budget: &Budget) -> Result<Self> {
        let mut lexer = Lexer::new(&text);
        let is_tree = lexer.keyword("a Gambit header, EFG or NFG", &["EFG", "NFG"])? == 0;
        let version = if is_tree { "2" } else { "1" };
        lexer.keyword(&format!("the format version {version}"), &[version])?;
        if !lexer.at('"') {
            lexer.keyword("R or D", &["R", "D"])?;
        }
        let title = lexer.string("the title")?;
        let players = lexer.names("a player's name")?;
        if players.len() > MAX_PLAYERS {
            let size = format!("{} players, and a file may have {MAX_PLAYERS}", players.len());
            return Err(Error::too_large(size, "implement the Game trait for such a game"));
        }
        let read = if is_tree { efg::read } else { nfg::read };
        let mut body = read(lexer, players.len(), Room { budget, text_bytes: text.len() })?;
        body.warnings.extend(warnings);
        let constant_sum = body.constant_sum(players.len());
        Ok(Self { text: Arc::new(text), title, players, body: Arc::new(body), constant_sum })
    }

    /// The title in the file's header.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The memory that the game takes, roughly.
    pub fn memory(&self) -> Bytes {
        Bytes::new((self.text.len() + self.body.bytes()) as u64)
    }

    /// The players' names.
    pub fn player_names(&self) -> &[String] {
        &self.players
    }

    /// What was corrected or ignored while reading, one line each.
    pub fn warnings(&self) -> &[String] {
        &self.body.warnings
    }

    /// The information set of `player` that has this number in the file. In a table it is 1.
    pub fn information_set(&self, player: usize, number: u64) -> Option<GambitView> {
        let wanted = |set: &Set| set.turn == Turn::Player(player) && set.number == number;
        self.body.sets.iter().position(wanted).map(|index| GambitView(index as u32))
    }

    /// The payoffs of `player` in an `.nfg` game, with one axis a player. `None` for a tree, or
    /// for a player who is not in the game.
    pub fn payoff_array(&self, player: usize) -> Option<ArrayD<f64>> {
        let Shape::Table { cells } = &self.body.shape else { return None };
        self.players.get(player)?;
        let shape: Vec<usize> = self.body.sets.iter().map(|set| set.actions.len()).collect();
        Some(ArrayD::from_shape_fn(shape.as_slice(), |choices| {
            let axes = choices.slice().iter().zip(&shape).rev();
            let cell = axes.fold(0, |cell, (choice, count)| cell * count + choice);
            self.body.row(cells[cell], self.players.len())[player].to_f64()
        }))
    }

    /// The index of the set in which someone acts, or `None` once the game is over.
    fn set_index(&self, state: &GambitState) -> Option<u32> {
        match &self.body.shape {
            Shape::Table { .. } => Some(state.chosen).filter(|&p| p < self.players.len() as u32),
            Shape::Tree { nodes, .. } => match nodes[state.index as usize] {
                Node::Inner { set, .. } => Some(set),
                Node::Leaf { .. } => None,
            },
        }
    }

    fn set(&self, state: &GambitState) -> Option<&Set> {
        self.set_index(state).map(|index| &self.body.sets[index as usize])
    }
}

fn check_size(bytes: u64, budget: &Budget) -> Result<()> {
    if bytes <= MAX_FILE_BYTES as u64 {
        return Room { budget, text_bytes: bytes as usize }.require(0);
    }
    let size = format!("the file passes the limit of {}", Bytes::new(MAX_FILE_BYTES as u64));
    Err(Error::too_large(size, "implement the Game trait for such a game"))
}

impl Game for GambitGame {
    type State = GambitState;
    type Action = GambitAction;
    type View = GambitView;

    fn players(&self) -> usize {
        self.players.len()
    }

    fn start(&self) -> GambitState {
        GambitState { index: 0, chosen: 0 }
    }

    fn turn(&self, state: &GambitState) -> Turn {
        self.set(state).map_or(Turn::Over, |set| set.turn)
    }

    fn actions(&self, state: &GambitState) -> Vec<GambitAction> {
        self.set(state).map_or(0..0, |set| set.actions.clone()).map(GambitAction).collect()
    }

    fn next(&self, state: &GambitState, action: &GambitAction) -> GambitState {
        let choice = action.0 - self.set(state).expect("the game is not over").actions.start;
        match &self.body.shape {
            Shape::Table { .. } => {
                let earlier = &self.body.sets[..state.chosen as usize];
                let stride: u32 = earlier.iter().map(|set| set.actions.len() as u32).product();
                GambitState { index: state.index + choice * stride, chosen: state.chosen + 1 }
            }
            Shape::Tree { nodes, children } => match nodes[state.index as usize] {
                Node::Inner { first_child, .. } => {
                    GambitState { index: children[(first_child + choice) as usize], chosen: 0 }
                }
                Node::Leaf { .. } => *state,
            },
        }
    }

    fn view(&self, state: &GambitState) -> GambitView {
        GambitView(self.set_index(state).expect("the game is not over"))
    }

    fn payoff(&self, state: &GambitState, player: usize) -> Number {
        let row = match &self.body.shape {
            Shape::Table { cells } => cells[state.index as usize],
            Shape::Tree { nodes, .. } => match nodes[state.index as usize] {
                Node::Leaf { row } => row,
                Node::Inner { .. } => 0,
            },
        };
        self.body.row(row, self.players.len())[player].clone()
    }

    fn chances(&self, state: &GambitState) -> Vec<Number> {
        self.set(state).map(|set| set.chances.clone()).unwrap_or_default()
    }

    fn action_label(&self, action: &GambitAction) -> String {
        let label = &self.body.labels[action.0 as usize];
        if !label.is_empty() {
            return label.clone();
        }
        let set = self.body.sets.partition_point(|set| set.actions.end <= action.0);
        (action.0 - self.body.sets[set].actions.start + 1).to_string()
    }

    fn view_label(&self, view: &GambitView) -> String {
        match &self.body.sets[view.0 as usize] {
            Set { number, name, .. } if name.is_empty() => number.to_string(),
            Set { number, name, .. } => format!("{number} ({name})"),
        }
    }

    fn constant_sum(&self) -> Option<f64> {
        self.constant_sum
    }

    fn presenter(&self) -> Option<Presentation<'_, Self>> {
        Some(self)
    }
}

impl Presenter<GambitState, GambitAction, GambitView> for GambitGame {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn given_name(&self, player: usize) -> Option<String> {
        self.players.get(player).filter(|name| !name.trim().is_empty()).cloned()
    }

    fn view_number(&self, view: &GambitView) -> Option<u64> {
        Some(self.body.sets[view.0 as usize].number)
    }

    fn player_name(&self, player: usize) -> String {
        let usual = format!("Player {player}");
        match self.players.get(player).filter(|name| !name.is_empty() && **name != usual) {
            Some(name) => format!("{usual}: {name}"),
            None => usual,
        }
    }
}

impl FromStr for GambitGame {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse_with(text, &TableOptions::default(), &Budget::new().memory(u64::MAX))
    }
}

impl fmt::Debug for GambitGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("GambitGame");
        fields.field("title", &self.title).field("players", &self.players).finish_non_exhaustive()
    }
}

/// The game is stored as the text of its file.
impl Serialize for GambitGame {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl<'de> Deserialize<'de> for GambitGame {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
