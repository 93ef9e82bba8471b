//! What the rest of the game depends on. Of the players who have shown all their cards, it matters
//! only how many cards lie on each field, and what they have paid in all.

use super::{Cards, Payoff, SevenFields, Table};

/// With fewer players, hardly any histories have the same future.
const MIN_PLAYERS: usize = 4;

impl SevenFields {
    pub(super) fn summarise(&self, table: &Table) -> Option<Vec<u8>> {
        if self.teams.len() < MIN_PLAYERS {
            return None;
        }
        // The walks add to a summary, to make their keys.
        let mut summary = Vec::with_capacity(64);
        summary.resize(self.fields(), 0);
        let step = table.step.unwrap_or(i8::MAX) as u8;
        summary.extend([table.mover, table.holder.unwrap_or(u8::MAX), step]);
        let pot = self.pot_and_cost(table, 0).0 as u16;
        for number in [table.hidden, table.standing() as u16, pot] {
            summary.extend(number.to_le_bytes());
        }
        for (index, team) in self.teams.iter().enumerate() {
            if table.hidden & team.seat_bits == 0 {
                self.shown_by(table, index).for_each(|field| summary[usize::from(field - 1)] += 1);
            } else if team.seats.len() > 1 || self.options.payoff == Payoff::Pot {
                summary.extend(self.stake(table, index).to_le_bytes());
            }
        }
        Some(summary)
    }

    pub(super) fn class(&self, table: &Table, team: usize) -> Option<u64> {
        let is_revealed = table.hidden & self.teams[team].seat_bits == 0;
        is_revealed.then(|| self.stake(table, team))
    }

    /// The cards that `team` has shown, at five bits each, and what it has paid, in twelve.
    fn stake(&self, table: &Table, team: usize) -> u64 {
        let cards = match self.teams[team].seats[..] {
            [seat] => table.shown(seat).unwrap_or(0).into(),
            _ => (Cards::new(self.shown_by(table, team)).fields().iter())
                .fold(0, |cards, &field| cards << 5 | u64::from(field)),
        };
        cards << 12 | u64::from(self.cost(table, team))
    }
}
