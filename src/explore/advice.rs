//! Advice at one point of play, and how it prints.

use std::fmt;

use serde::Serialize;

use crate::game::presentation::{StandingBid, printable, signed};

/// The fewest actions in the printed table, if there are as many.
const TABLE_ROWS: usize = 5;
/// The most actions in it. Only a strategy from a very short run plays so many.
const MAX_ROWS: usize = 24;
/// A probability below this prints as 0.0%.
const VISIBLE: f64 = 0.0005;
const LINE_WIDTH: usize = 80;

/// What to do at an information set. It is serialised with the keys of `parlour advise --json`.
///
/// It prints as a table of the main actions; `{:#}` adds the values of all the others.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Advice {
    /// The player to act.
    pub player: usize,
    /// The label of what they see.
    pub view: String,
    /// False if the strategies never, or hardly ever, get here. Only a duel with a
    /// [`HandPresenter`](crate::game::presentation::HandPresenter) is checked for that.
    pub on_path: bool,
    /// Where the advised mix comes from.
    pub source: Source,
    /// Whether the saved strategy's NashConv still bounds what this advice can lose. It is false
    /// for a change to the saved strategy that no best response has checked.
    pub keeps_bound: bool,
    /// Why the advice is not simply the strategy's, if it is not.
    pub note: Option<String>,
    /// The bid that could be called, in Liar's Dice.
    pub standing_bid: Option<StandingBid>,
    /// Every legal action, in the game's order.
    pub actions: Vec<AdvisedAction>,
}

/// Where advice comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Source {
    /// The saved strategy.
    Saved,
    /// The saved strategy without a blunder, such as calling a bid that one's own dice make true.
    Repaired,
    /// A subgame that was solved on the spot.
    Resolved,
    /// The action of the highest value.
    Values,
    /// The saved strategy's default, which may be bad: nothing better was proven safe.
    Default,
    /// The [table player](crate::play::TablePlayer).
    Player,
}

/// One legal action in an [`Advice`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AdvisedAction {
    /// The action's label.
    pub action: String,
    /// How often the saved strategy takes it; without one, the same as `advised`.
    pub probability: f64,
    /// How often to take it.
    pub advised: f64,
    /// The player's expected payoff if all then keep to their strategies. `None` where the others
    /// never lead, or where the strategies play too many lines to follow. From the table player it
    /// is an estimate, among others who play well.
    pub value: Option<f64>,
    /// Off the path, or where there is no `value`: the expected payoff if a player who has made a
    /// rare move may hold any hand, and the others end the bidding at once. At a very large table
    /// it is an estimate, and the note says so.
    pub fallback_value: Option<f64>,
}

impl Advice {
    /// The value of an action, if it is one that bears on this advice.
    pub(super) fn shown_value(&self, action: &AdvisedAction) -> Option<f64> {
        let value = match self.source {
            Source::Values | Source::Player => action.value.or(action.fallback_value),
            Source::Saved | Source::Repaired if self.on_path => {
                action.value.or(action.fallback_value)
            }
            _ => None,
        };
        // Rounding first keeps a value of -1e-17 from printing with a minus.
        value.map(|value| (value * 1e9).round() / 1e9 + 0.0)
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(StandingBid { bid, chance_true, chance_by_dice }) = &self.standing_bid {
            let bid = printable(bid);
            let (believed, odds) = (100.0 * chance_true, 100.0 * chance_by_dice);
            writeln!(
                f,
                "{bid} is true {believed:.1}% of the time ({odds:.1}% by your dice alone)."
            )?;
        }
        self.note.iter().try_for_each(|note| wrap(f, note.split(' ').map(printable)))?;

        let visible = |share: f64| if share < VISIBLE { 0.0 } else { share };
        let rank =
            |a: &AdvisedAction| (visible(a.advised), self.shown_value(a), visible(a.probability));
        let mut ranked: Vec<&AdvisedAction> = self.actions.iter().collect();
        ranked.sort_by(|a, b| rank(b).partial_cmp(&rank(a)).unwrap_or(std::cmp::Ordering::Equal));
        let has_values = self.actions.iter().any(|a| self.shown_value(a).is_some());
        let (main, others): (Vec<_>, Vec<_>) =
            ranked.into_iter().enumerate().partition(|(place, a)| {
                (*place < TABLE_ROWS && (has_values || self.actions.len() <= TABLE_ROWS))
                    || (*place < MAX_ROWS && a.advised >= VISIBLE)
                    || a.probability >= 0.05
            });
        let differs = self.actions.iter().any(|a| (a.advised - a.probability).abs() >= VISIBLE);
        let width =
            main.iter().map(|(_, a)| printable(&a.action).chars().count()).fold(6, usize::max);
        let mut row = |action: &str, advised: &str, strategy: &str, value: &str| {
            write!(f, "{action:width$}  {advised:>6}")?;
            differs.then(|| write!(f, "  {strategy:>8}")).transpose()?;
            has_values.then(|| write!(f, "  {value:>7}")).transpose()?;
            writeln!(f)
        };
        row("Action", "Play", "Strategy", "Value")?;
        let percent = |share: f64| format!("{:.1}%", 100.0 * share);
        let value = |a: &AdvisedAction| self.shown_value(a).map_or("".into(), |v| signed(v, 3));
        for (_, a) in main {
            row(&printable(&a.action), &percent(a.advised), &percent(a.probability), &value(a))?;
        }
        if f.alternate() && has_values && !others.is_empty() {
            // Most high bids are simply lost, which needs saying only once.
            let lowest = others.iter().map(|(_, a)| value(a)).next_back().unwrap_or_default();
            let alike = others.iter().rev().take_while(|(_, a)| value(a) == lowest).count();
            let pooled = if alike > TABLE_ROWS { alike } else { 0 };
            if pooled == others.len() {
                return writeln!(f, "\nEvery other action has the value {lowest}.");
            }
            writeln!(f, "\nThe other actions, with their values:")?;
            let listed = others[..others.len() - pooled].iter();
            let listed = listed.map(|(_, a)| format!("{} {} ", printable(&a.action), value(a)));
            wrap(f, listed.chain((pooled > 0).then(|| format!("all the rest {lowest}"))))?;
        }
        Ok(())
    }
}

fn wrap(f: &mut fmt::Formatter<'_>, words: impl Iterator<Item = impl AsRef<str>>) -> fmt::Result {
    let mut line = String::new();
    for word in words {
        if line.len() + word.as_ref().len() > LINE_WIDTH {
            writeln!(f, "{}", std::mem::take(&mut line).trim_end())?;
        }
        line = line + word.as_ref() + " ";
    }
    writeln!(f, "{}", line.trim_end())
}
