//! What the reader of a table can be told, where a file alone does not settle it.

use crate::{Result, names};

/// Where the two players' payoffs stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum Layout {
    /// One payoff in each cell, which the row player wins from the column player.
    ZeroSum,
    /// Both payoffs in each cell.
    Pairs,
    /// The row player's matrix above the column player's.
    Stacked,
    /// The row player's matrix to the left of the column player's.
    SideBySide,
    /// Two rows for each strategy of the row player.
    RowPairs,
    /// Two columns for each strategy of the column player.
    ColumnPairs,
    /// The numbers of rows and columns, and then each player's matrix.
    Lrsnash,
}

names::named!(Layout, "layout");

/// Which strategies have labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum Labels {
    /// Every cell is a payoff.
    None,
    /// The first column names the rows.
    Rows,
    /// The first row names the columns.
    Columns,
    /// The first column and the first row are both labels.
    Both,
}

names::named!(Labels, "labels");

/// The decimal mark. The other one may group thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum Decimal {
    /// As in 1,234.5.
    Point,
    /// As in 1.234,5.
    Comma,
}

names::named!(Decimal, "decimal");

/// What becomes of a row or a column that sums up the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum Totals {
    /// It is a strategy.
    Keep,
    /// It is left out.
    Drop,
}

names::named!(Totals, "totals");

/// What parts the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum Delimiter {
    /// A tab.
    Tab,
    /// `;`.
    Semicolon,
    /// `,`.
    Comma,
    /// `|`.
    Bar,
    /// Any run of spaces and tabs.
    Space,
    /// A comma before a space, as in `3,2, 0,0`.
    CommaSpace,
}

names::named!(Delimiter, "delimiter");

/// Settles how a table is read. What is `None` is worked out from the file.
///
/// ```
/// use parlour::Budget;
/// use parlour::formats::gambit::{GambitGame, Layout, TableOptions};
///
/// let text = "3 0\n0 1\n\n1 0\n0 2";
/// assert!(text.parse::<GambitGame>().is_err());
/// let mut options = TableOptions::default();
/// options.layout = Some(Layout::Stacked);
/// let game = GambitGame::parse_with(text, &options, &Budget::new())?;
/// assert_eq!(game.title(), "A table of 2 x 2, not zero-sum");
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableOptions {
    /// Where the two players' payoffs stand.
    pub layout: Option<Layout>,
    /// Which strategies have labels.
    pub labels: Option<Labels>,
    /// The decimal mark.
    pub decimal: Option<Decimal>,
    /// What becomes of totals.
    pub totals: Option<Totals>,
    /// What parts the cells.
    pub delimiter: Option<Delimiter>,
}

impl TableOptions {
    /// Sets an option by its name, as an [ambiguous table](crate::Error::Ambiguous) gives them.
    pub fn set(&mut self, option: &str, value: &str) -> Result<()> {
        match option {
            "layout" => self.layout = Some(value.parse()?),
            "labels" => self.labels = Some(value.parse()?),
            "decimal" => self.decimal = Some(value.parse()?),
            "totals" => self.totals = Some(value.parse()?),
            "delimiter" => self.delimiter = Some(value.parse()?),
            _ => return Err(crate::Error::option("table", format!("it has no option {option:?}"))),
        }
        Ok(())
    }

    /// Each option's name, with that of its value.
    pub(super) fn named(&self) -> [(&'static str, Option<String>); 5] {
        [
            ("layout", self.layout.map(|value| value.to_string())),
            ("labels", self.labels.map(|value| value.to_string())),
            ("decimal", self.decimal.map(|value| value.to_string())),
            ("totals", self.totals.map(|value| value.to_string())),
            ("delimiter", self.delimiter.map(|value| value.to_string())),
        ]
    }
}
