//! The public rules: what may be done at a table, what the table is afterwards, and who wins.
//!
//! Public actions are numbered. In the bidding: the raises from the lowest, then revealing each
//! field. For the holder of the bid at the end: staying, stepping down, stepping up.

use super::cards::{HandSet, LastCard};
use super::options::MAX_SEATS;
use super::{Action, Adjacency, Cards, Payoff, SevenFields};

pub(super) const LAST_MOVES: [Action; 3] = [Action::Stay, Action::StepDown, Action::StepUp];

/// What every player of [`SevenFields`] knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Table {
    /// Each seat's field, or 0 while it is hidden.
    shown: [u8; 16],
    bids: [u16; MAX_SEATS],
    /// One bit a field that is shown.
    occupied: u32,
    /// One bit a seat that is hidden.
    pub(super) hidden: u16,
    pub(super) holder: Option<u8>,
    pub(super) mover: u8,
    /// The holder's step, once it is made.
    pub(super) step: Option<i8>,
}

impl Table {
    pub(super) fn new(seats: usize) -> Self {
        let hidden = (1 << seats) - 1;
        Self {
            shown: [0; 16],
            bids: [0; MAX_SEATS],
            occupied: 0,
            hidden,
            holder: None,
            mover: 0,
            step: None,
        }
    }

    /// The field that `seat` has revealed during the bidding.
    pub fn shown(&self, seat: usize) -> Option<u8> {
        self.shown.get(seat).copied().filter(|&field| field > 0)
    }

    /// The last bid of `seat`, or 0.
    pub fn bid(&self, seat: usize) -> usize {
        self.bids.get(seat).map_or(0, |&bid| bid.into())
    }

    /// The seat that holds the standing bid.
    pub fn holder(&self) -> Option<usize> {
        self.holder.map(usize::from)
    }

    /// The seat whose turn it is, unless the game is over.
    pub(crate) fn seat_to_act(&self) -> Option<usize> {
        (self.hidden != 0 && self.step.is_none()).then_some(self.mover.into())
    }

    pub(super) fn standing(&self) -> usize {
        self.holder().map_or(0, |holder| self.bid(holder))
    }

    /// What `seat` has put into the pot, if there is one.
    fn paid(&self, seat: usize) -> u32 {
        1 + u32::from(self.bids[seat])
    }

    pub(super) fn is_last_move(&self) -> bool {
        self.holder == Some(self.mover)
    }

    pub(super) fn after(mut self, action: Action) -> Self {
        let seat = self.mover;
        match action {
            Action::Raise(bid) => {
                (self.bids[usize::from(seat)], self.holder) = (bid as u16, Some(seat))
            }
            Action::Reveal(field) => self.show(seat.into(), field),
            Action::StepDown => self.step = Some(-1),
            Action::StepUp => self.step = Some(1),
            Action::Stay | Action::Pick(_) => self.step = Some(0),
        }
        let waiting = self.hidden & !self.holder.map_or(0, |holder| 1 << holder);
        let later = waiting >> (seat + 1) << (seat + 1);
        self.mover = match (later, waiting) {
            (0, 0) => self.holder.unwrap_or(0),
            (0, seats) | (seats, _) => seats.trailing_zeros() as u8,
        };
        self
    }

    pub(super) fn show(&mut self, seat: usize, field: u8) {
        self.shown[seat] = field;
        self.occupied |= 1 << field;
        self.hidden &= !(1 << seat);
    }

    /// One bit a seat that wins, if the holder, whose card is not among those shown, ends on `field`.
    #[inline]
    pub(super) fn winners(&self, adjacency: Adjacency, field: u8) -> u16 {
        let holder = self.holder.map_or(0, |holder| 1 << holder);
        let occupied = self.occupied | u32::from(holder != 0) << field;
        if holder != 0 && occupied.is_power_of_two() {
            return holder;
        }
        let run = (occupied << occupied.leading_zeros()).leading_ones();
        let drop = if adjacency == Adjacency::Chain { run - 1 } else { run.min(2) - 1 };
        let winning = (occupied.ilog2() - drop) as u8;
        let on_it = (0..MAX_SEATS)
            .fold(0, |seats, seat| seats | u16::from(self.shown[seat] == winning) << seat);
        if field == winning { on_it | holder } else { on_it }
    }
}

impl SevenFields {
    pub(super) fn team_to_act(&self, table: &Table) -> usize {
        self.team_of[usize::from(table.mover)]
    }

    pub(super) fn hand_set(&self, team: usize) -> &HandSet {
        &self.teams[team].hands
    }

    pub(super) fn shown_by<'a>(
        &'a self,
        table: &'a Table,
        team: usize,
    ) -> impl Iterator<Item = u8> + 'a {
        self.teams[team].seats.iter().filter_map(|&seat| table.shown(seat))
    }

    /// For the holder's team, once all the other seats have revealed.
    pub(super) fn last_card(&self, table: &Table, team: usize) -> &LastCard {
        self.hand_set(team).last_card(|| Cards::new(self.shown_by(table, team)))
    }

    pub(super) fn raises(&self, table: &Table) -> usize {
        self.options.budgets[usize::from(table.mover)].saturating_sub(table.standing())
    }

    pub(super) fn choices(&self, table: &Table) -> usize {
        if table.is_last_move() {
            LAST_MOVES.len()
        } else {
            self.raises(table) + self.options.fields
        }
    }

    #[inline]
    pub(super) fn action(&self, table: &Table, number: usize) -> Action {
        if table.is_last_move() {
            return LAST_MOVES[number];
        }
        match number.checked_sub(self.raises(table)) {
            None => Action::Raise(table.standing() + 1 + number),
            Some(field) => Action::Reveal(field as u8 + 1),
        }
    }

    pub(super) fn number_of(&self, table: &Table, action: Action) -> usize {
        match action {
            Action::Raise(bid) => bid - table.standing() - 1,
            Action::Reveal(field) => self.raises(table) + usize::from(field - 1),
            _ => LAST_MOVES.iter().position(|&last| last == action).unwrap_or(0),
        }
    }

    /// The mover's hands that may take `action`; `None` for all.
    pub(super) fn takers(&self, table: &Table, action: Action) -> Option<&[bool]> {
        let team = self.team_to_act(table);
        match action {
            Action::Reveal(field) => {
                let shown = self.shown_by(table, team).filter(|&other| other == field).count();
                Some(self.hand_set(team).holders(field, shown))
            }
            Action::StepDown => Some(&self.last_card(table, team).may_step_down),
            Action::StepUp => Some(&self.last_card(table, team).may_step_up),
            _ => None,
        }
    }

    /// The lowest card of `hand` that the team has not shown.
    pub(super) fn lowest_hidden(&self, table: &Table, team: usize, hand: usize) -> u8 {
        let cards = &self.hand_set(team).hands[hand];
        let is_hidden = |&field: &u8| {
            self.shown_by(table, team).filter(|&other| other == field).count() < cards.count(field)
        };
        match cards.fields() {
            &[only] => only,
            fields => fields.iter().copied().find(is_hidden).unwrap_or(1),
        }
    }

    pub(super) fn actions_with(&self, table: &Table, hand: usize) -> Vec<Action> {
        let all = (0..self.choices(table)).map(|number| self.action(table, number));
        all.filter(|&action| self.takers(table, action).is_none_or(|takers| takers[hand])).collect()
    }

    /// What the winners share, and what `team` has paid towards it.
    #[inline]
    pub(super) fn pot_and_cost(&self, table: &Table, team: usize) -> (u32, u32) {
        let pot = match self.options.payoff {
            Payoff::Prize => 1,
            Payoff::Pot => (0..self.seats()).map(|seat| table.paid(seat)).sum(),
        };
        (pot, self.cost(table, team))
    }

    #[inline]
    pub(super) fn cost(&self, table: &Table, team: usize) -> u32 {
        match self.options.payoff {
            Payoff::Prize => 0,
            Payoff::Pot => self.teams[team].seats.iter().map(|&seat| table.paid(seat)).sum(),
        }
    }

    /// How many of the winners are in `team`, and how many there are, if the holder has `card` and
    /// makes `step`.
    #[inline]
    pub(super) fn share(&self, table: &Table, team: usize, card: u8, step: i8) -> (u32, u32) {
        let field = card.saturating_add_signed(step).clamp(1, self.options.fields as u8);
        let winners = table.winners(self.options.adjacency, field);
        ((winners & self.teams[team].seat_bits).count_ones(), winners.count_ones())
    }
}
