//! The game in public form. A hand is a player's cards. At the end at most one card is hidden, so a
//! showdown looks at one vector of fields however many seats there are.

use super::table::LAST_MOVES;
use super::{Action, SevenFields, Table, View};
use crate::Turn;
use crate::game::{Grouping, Hands, Place, PublicGame};

impl SevenFields {
    fn holders_team(&self, table: &Table) -> Option<usize> {
        table.holder().map(|holder| self.team_of[holder])
    }

    /// The number of the last move that wins most with `card`; staying, on a tie.
    fn best_last_move(&self, table: &Table, team: usize, card: u8) -> usize {
        let mut best = (0, self.share(table, team, card, 0));
        for (number, step, is_legal) in
            [(1, -1, card > 1), (2, 1, usize::from(card) < self.fields())]
        {
            let ((own, all), (best_own, best_all)) = (self.share(table, team, card, step), best.1);
            if is_legal && own * best_all > best_own * all {
                best = (number, (own, all));
            }
        }
        const { assert!(matches!(LAST_MOVES[1], Action::StepDown)) };
        best.0
    }
}

impl PublicGame for SevenFields {
    type Public = Table;

    fn hands(&self, player: usize) -> Hands<'_> {
        Hands::Chosen(self.hand_set(player).hands.len())
    }

    fn public_start(&self) -> Table {
        Table::new(self.seats())
    }

    fn public_turn(&self, table: &Table) -> Turn {
        table.seat_to_act().map_or(Turn::Over, |seat| Turn::Player(self.team_of[seat]))
    }

    fn public_actions(&self, table: &Table) -> usize {
        self.choices(table)
    }

    fn public_next(&self, table: &Table, action: usize) -> Table {
        table.after(self.action(table, action))
    }

    fn legal_hands(&self, table: &Table, action: usize) -> Option<&[bool]> {
        self.takers(table, self.action(table, action))
    }

    fn grouping(&self, table: &Table, player: usize) -> Option<&Grouping> {
        Some(match self.holders_team(table) == Some(player) {
            true => &self.last_card(table, player).grouping,
            false => &self.hand_set(player).together,
        })
    }

    fn showdown(&self, table: &Table, player: usize, reach: &[&[f64]], values: &mut [f64]) {
        let hider = self.holders_team(table);
        let is_shown = |&(team, _): &(usize, _)| team != player && Some(team) != hider;
        let shown: f64 =
            reach.iter().enumerate().filter(is_shown).map(|(_, reach)| reach[0]).product();
        let (pot, cost) = self.pot_and_cost(table, player);
        let payoff = |card: u8| {
            let (own, winners) = self.share(table, player, card, table.step.unwrap_or(0));
            shown * (f64::from(pot * own) / f64::from(winners) - f64::from(cost))
        };
        match hider {
            Some(hider) if hider != player => {
                let held = (1..).zip(reach[hider]).filter(|(_, reach)| **reach != 0.0);
                values[0] = held.map(|(card, reach)| reach * payoff(card)).sum();
            }
            _ => (1..).zip(values).for_each(|(card, value)| *value = payoff(card)),
        }
    }

    fn default_action_of(&self, table: &Table, hand: usize) -> usize {
        let team = self.team_to_act(table);
        if table.is_last_move() {
            self.best_last_move(table, team, self.last_card(table, team).of_hand[hand])
        } else {
            self.number_of(table, Action::Reveal(self.lowest_hidden(table, team, hand)))
        }
    }

    fn priority(&self, table: &Table, action: usize) -> f64 {
        let Action::Raise(bid) = self.action(table, action) else { return 1.0 };
        let rivals = (0..self.seats())
            .filter(|&seat| seat != usize::from(table.mover) && table.shown(seat).is_none());
        let answers: usize = rivals.map(|seat| self.budgets()[seat].saturating_sub(bid)).sum();
        1.0 / (1 + answers).pow(2) as f64
    }

    fn summary(&self, table: &Table) -> Option<Vec<u8>> {
        self.summarise(table)
    }

    fn revealed(&self, table: &Table, player: usize) -> Option<u64> {
        self.class(table, player)
    }

    fn locate(&self, _player: usize, view: &View) -> Option<Place> {
        let path = view.path.iter().map(|&action| action.into()).collect();
        Some(view.hand.map_or(Place::Choice, |hand| Place::Turn { path, hand: hand.into() }))
    }

    fn view_at(&self, player: usize, place: &Place) -> Option<(View, Vec<Action>)> {
        let mut view = View { player: player as u8, hand: None, path: Default::default() };
        let Place::Turn { path, hand } = place else { return Some((view, self.picks(player))) };
        let mut table = self.public_start();
        for &number in path {
            let is_own = self.team_to_act(&table) == player;
            if is_own && self.legal_hands(&table, number).is_some_and(|legal| !legal[*hand]) {
                return None;
            }
            view.path.push(number as u16);
            table = self.public_next(&table, number);
        }
        view.hand = Some(*hand as u16);
        Some((view, self.actions_with(&table, *hand)))
    }
}
