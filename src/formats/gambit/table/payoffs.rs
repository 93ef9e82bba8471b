//! A two-player table as one reading gives it, and its text as an `.nfg` file.

use super::cell;
use crate::formats::gambit::numbers;

/// How many labels of each player a description shows, and how much of each.
const SHOWN_LABELS: usize = 3;
const SHOWN_CHARACTERS: usize = 20;

#[derive(Clone)]
pub(super) struct Table {
    pub size: [usize; 2],
    /// Of the rows and of the columns; empty if they have none.
    pub labels: [Vec<String>; 2],
    pub players: [Option<String>; 2],
    pub warnings: Vec<String>,
    /// Row by row, a line for each cell with both payoffs as `numbers::parse` reads them.
    cells: String,
    is_zero_sum: bool,
}

impl Table {
    pub fn new(size: [usize; 2], labels: [Vec<&str>; 2]) -> Self {
        let labels = labels.map(|own| own.into_iter().map(str::to_owned).collect());
        let (players, warnings, cells) = Default::default();
        Self { size, labels, players, warnings, cells, is_zero_sum: true }
    }

    pub fn push(&mut self, first: &str, second: &str) {
        let cancel = || {
            let [first, second] = [first, second].map(numbers::parse);
            first.zip(second).and_then(|(a, b)| numbers::sum([&a, &b]))
        };
        self.is_zero_sum = self.is_zero_sum
            && (cell::negated(first) == second || cancel() == Some(Default::default()));
        self.cells.extend([first, " ", second, "\n"]);
    }

    pub fn is_same_game(&self, other: &Self) -> bool {
        self.size == other.size && self.cells == other.cells
    }

    /// Row by row, both payoffs of each cell.
    pub fn cells(&self) -> impl Iterator<Item = (&str, &str)> {
        self.cells.lines().filter_map(|line| line.split_once(' '))
    }

    /// Its size, whether it is zero-sum, and the first labels.
    pub fn describe(&self) -> String {
        let [height, width] = self.size;
        let sum = if self.is_zero_sum { "zero-sum" } else { "not zero-sum" };
        let mut text = format!("{height} x {width}, {sum}");
        for (name, own) in ["rows", "columns"].into_iter().zip(&self.labels) {
            let short = |label: &String| label.chars().take(SHOWN_CHARACTERS).collect::<String>();
            let shown: Vec<String> = own.iter().take(SHOWN_LABELS).map(short).collect();
            if !own.is_empty() {
                let more = if own.len() > SHOWN_LABELS { ", ..." } else { "" };
                text += &format!("; {name} {}{more}", shown.join(", "));
            }
        }
        text
    }

    pub fn to_nfg(&self) -> String {
        let quoted =
            |label: &str| format!("\"{}\" ", label.replace('\\', r"\\").replace('"', "\\\""));
        let [rows, columns] = [0, 1].map(|axis| {
            let label = |at: usize| quoted(self.labels[axis].get(at).map_or("", String::as_str));
            (0..self.size[axis]).map(label).collect::<String>()
        });
        let [first, second] = [(0, "Row"), (1, "Column")]
            .map(|(player, usual)| quoted(self.players[player].as_deref().unwrap_or(usual)));
        let title = quoted(&format!("A table of {}", self.describe()));
        let mut text =
            format!("NFG 1 R {title}{{ {first}{second}}}\n{{ {{ {rows}}} {{ {columns}}} }}\n");
        let cells: Vec<&str> = self.cells.split_inclusive('\n').collect();
        for column in 0..self.size[1] {
            text.extend(cells.iter().skip(column).step_by(self.size[1]).copied());
        }
        text
    }
}
