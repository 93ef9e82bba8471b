//! The public rules of a round: what may be done at a table, and what the table is afterwards.
//!
//! Public actions are numbered: the raises from the lowest, then the call and the calza, then the layings.

use super::dice::HandSet;
use super::payoffs::Call;
use super::round::Phase;
use super::{Action, Bid, Dice, LiarsDice, Table};
use crate::Game;

/// A public action, by where the tables hold its details.
pub(super) enum Choice<'a> {
    Raise(u16),
    Call,
    Calza,
    LayOpen(&'a (Dice, Vec<bool>)),
}

impl LiarsDice {
    pub(super) fn first_table(&self) -> Table {
        let dice = &self.shared.options.dice;
        let hidden = std::array::from_fn(|player| dice.get(player).map_or(0, |&dice| dice as u8));
        Table {
            standing: None,
            mover: 0,
            phase: Phase::Free,
            is_calza: false,
            hidden,
            open: Dice::default(),
        }
    }

    #[inline]
    pub(super) fn hand_set(&self, table: &Table, player: usize) -> &HandSet {
        &self.shared.hand_sets[usize::from(table.hidden[player])]
    }

    #[inline]
    pub(super) fn raises(&self, table: &Table) -> &[u16] {
        self.shared.ladder.raises(table.standing)
    }

    #[inline]
    pub(super) fn may_call(table: &Table) -> bool {
        table.standing.is_some() && table.phase == Phase::Free
    }

    /// The number of ways to end the round.
    #[inline]
    fn calls(&self, table: &Table) -> usize {
        usize::from(Self::may_call(table)) * (1 + usize::from(self.shared.options.calza))
    }

    /// A reroll binds the player to bid, so it needs a raise to be left.
    fn layings(&self, table: &Table) -> &[(Dice, Vec<bool>)] {
        if !self.shared.options.reroll
            || table.phase != Phase::Free
            || self.raises(table).is_empty()
        {
            return &[];
        }
        &self.hand_set(table, table.mover.into()).layings
    }

    pub(super) fn choices(&self, table: &Table) -> usize {
        self.raises(table).len() + self.calls(table) + self.layings(table).len()
    }

    #[inline]
    pub(super) fn choice(&self, table: &Table, number: usize) -> Choice<'_> {
        let raises = self.raises(table);
        if let Some(&rung) = raises.get(number) {
            return Choice::Raise(rung);
        }
        match (number - raises.len()).checked_sub(self.calls(table)) {
            None if number == raises.len() => Choice::Call,
            None => Choice::Calza,
            Some(laying) => Choice::LayOpen(&self.layings(table)[laying]),
        }
    }

    pub(super) fn action(&self, table: &Table, number: usize) -> Action {
        match self.choice(table, number) {
            Choice::Raise(rung) => Action::Bid(self.shared.ladder.bid(rung)),
            Choice::Call => Action::Call,
            Choice::Calza => Action::Calza,
            Choice::LayOpen((dice, _)) => Action::LayOpen(*dice),
        }
    }

    /// The number of `action`, if some hand may take it.
    #[inline]
    pub(super) fn number_of(&self, table: &Table, action: &Action) -> Option<usize> {
        let raises = self.raises(table);
        match action {
            Action::Roll(_) => None,
            Action::Bid(bid) => {
                // Under most rules the raises are consecutive rungs.
                let rung = self.shared.ladder.rung(*bid)?;
                let guess = usize::from(rung.checked_sub(*raises.first()?)?);
                let is_right = raises.get(guess) == Some(&rung);
                if is_right { Some(guess) } else { raises.binary_search(&rung).ok() }
            }
            Action::Call => Self::may_call(table).then_some(raises.len()),
            Action::Calza => (self.calls(table) == 2).then_some(raises.len() + 1),
            Action::LayOpen(dice) => {
                let laying = self.layings(table).iter().position(|(laid, _)| laid == dice)?;
                Some(raises.len() + self.calls(table) + laying)
            }
        }
    }

    /// The legal actions of the mover's hand with this number.
    pub(super) fn actions_with(&self, table: &Table, hand: usize) -> Vec<Action> {
        let mut actions = Vec::with_capacity(self.raises(table).len() + 1);
        actions.extend(
            self.raises(table).iter().map(|&rung| Action::Bid(self.shared.ladder.bid(rung))),
        );
        actions.extend_from_slice(&[Action::Call, Action::Calza][..self.calls(table)]);
        let held = self.layings(table).iter().filter(|(_, holders)| holders[hand]);
        actions.extend(held.map(|(dice, _)| Action::LayOpen(*dice)));
        actions
    }

    #[inline]
    pub(super) fn after(&self, table: &Table, number: usize) -> Table {
        let mut next = *table;
        self.advance(&mut next, number);
        next
    }

    #[inline]
    pub(super) fn advance(&self, table: &mut Table, number: usize) {
        match self.choice(table, number) {
            Choice::Raise(rung) => {
                let is_last = usize::from(table.mover) + 1 == self.players();
                table.mover = if is_last { 0 } else { table.mover + 1 };
                (table.standing, table.phase) = (Some(rung), Phase::Free);
            }
            Choice::Call => table.phase = Phase::Called,
            Choice::Calza => (table.phase, table.is_calza) = (Phase::Called, true),
            Choice::LayOpen((dice, _)) => {
                table.hidden[usize::from(table.mover)] -= dice.len() as u8;
                (table.open, table.phase) = (table.open.plus(dice), Phase::MustBid);
            }
        }
    }

    /// After a call: the call, the bid, and its surplus if no hidden die matches.
    #[inline]
    pub(super) fn called_bid(&self, table: &Table) -> (Call, Bid, i32) {
        let bidder = usize::from(table.mover).checked_sub(1).unwrap_or(self.players() - 1);
        let bid = self.shared.ladder.bid(table.standing.unwrap_or(0));
        let call = Call { bidder, is_calza: table.is_calza };
        (call, bid, i32::from(self.matching(&table.open, bid.face())) - i32::from(bid.quantity()))
    }
}
