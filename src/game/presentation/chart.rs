//! How a report draws a game: a chart of hands by actions at each point of the public play.

use serde::Serialize;
use serde_json::{Value, json};

/// The report's view of a game whose hands are independent, and whose public play has no chance.
///
/// The hidden methods feed the pictures of dice and fields. They change with the page's script.
pub trait Chart: Sync {
    /// The cell of each of `player`'s hands after `path`. Hands with equal cells are pooled. A
    /// chart stays readable up to about 500 cells.
    fn cells(&self, player: usize, path: &[usize]) -> Vec<Cell>;

    /// A number that changes whenever the cells of `player` do, such as the size of the hand.
    fn cells_key(&self, _player: usize, _path: &[usize]) -> usize {
        0
    }

    /// `player`'s hand with this number after `path`, as a person would type it.
    fn typed_hand(&self, player: usize, path: &[usize], hand: usize) -> String {
        self.cells(player, path).swap_remove(hand).label
    }

    /// Who acts after `path`, in words.
    fn mover_name(&self, _path: &[usize], mover: usize) -> String {
        format!("Player {mover}")
    }

    /// The keys that tell the page which pictures to draw, from the beliefs before the first action.
    #[doc(hidden)]
    fn page_keys(&self, _beliefs: &[&[f64]]) -> Value {
        json!({ "kind": "hands", "faces": [] })
    }

    /// The rows of probabilities in the picture of `player`'s hand.
    #[doc(hidden)]
    fn belief_rows(&self, _path: &[usize], _beliefs: &[&[f64]], _player: usize) -> Vec<Vec<f64>> {
        Vec::new()
    }

    /// The look of each public action, which comes with every hand's probability of taking it.
    #[doc(hidden)]
    fn looks(&self, _path: &[usize], _beliefs: &[&[f64]], taken: &[(usize, &[f64])]) -> Vec<Look> {
        let look = |&(action, _): &(usize, _)| Look::new("show", (action % 6) as u8 + 1, 0);
        taken.iter().map(look).collect()
    }

    /// How the game may have ended after `path`, where the actions do not say it all.
    #[doc(hidden)]
    fn endings(&self, _path: &[usize], _beliefs: &[&[f64]]) -> Vec<Value> {
        Vec::new()
    }
}

/// One hand, or several pooled ones, in a [`Chart`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Cell {
    #[serde(skip)]
    order: Vec<i32>,
    label: String,
    group: u8,
}

impl Cell {
    /// A cell with this label. Cells are sorted by `order`.
    pub fn new(label: impl Into<String>, order: impl IntoIterator<Item = i32>) -> Self {
        Self { order: order.into_iter().collect(), label: label.into(), group: 0 }
    }

    /// Lists the cell in the row with this number, such as the face that a hand shows most.
    #[must_use]
    pub fn group(self, group: u8) -> Self {
        Self { group, ..self }
    }
}

/// How the page paints an action.
#[doc(hidden)]
#[derive(Debug, Serialize)]
pub struct Look {
    kind: &'static str,
    /// The face or field that gives it its colour.
    face: u8,
    /// How high it is among the actions of that colour.
    level: usize,
    /// How often the bid is a bluff.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) bluff: Option<f64>,
    /// How often the bid made, or called, is false.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) untrue: Option<f64>,
}

impl Look {
    pub(crate) fn new(kind: &'static str, face: u8, level: usize) -> Self {
        Self { kind, face, level, bluff: None, untrue: None }
    }
}
