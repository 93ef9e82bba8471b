//! Leduc poker on the public tree. A hand is a card, and the board is one of all the cards.

use super::table::{Action, MAX_PLAYERS, Table, strength};
use super::{Leduc, View};
use crate::Turn;
use crate::game::{Hands, Place, PublicGame, Ranking};

/// For each set of other players, one bit each, the weight of the deals that give them cards.
/// The second index is how many of them tie with the hand that is being valued.
type Deals = [[f64; 2]; 1 << (MAX_PLAYERS - 1)];

impl Leduc {
    /// What a win, a tie and a loss pay `player`.
    fn payoffs(&self, table: &Table, player: usize) -> [f64; 3] {
        let (paid, pot) = table.stakes(player, self.players);
        let (paid, pot) = (paid as f64, pot as f64);
        if !table.is_in(player) {
            [-paid; 3]
        } else if (0..self.players.into()).all(|seat| seat == player || !table.is_in(seat)) {
            [pot - paid; 3]
        } else {
            [pot - paid, pot / 2.0 - paid, -paid]
        }
    }

    fn public_action(&self, table: &Table, number: usize) -> Action {
        match table.turn(self.players) {
            Turn::Chance => Action::Deal(number as u8),
            _ => table.betting_actions()[number],
        }
    }

    /// Each card is really drawn from those that are left, not from all.
    fn likelier(&self, table: &Table) -> f64 {
        let (cards, drawn) = (self.cards(), self.players + u8::from(table.board.is_some()));
        (1..drawn).map(|gone| f64::from(cards) / f64::from(cards - gone)).product()
    }

    /// Writes each hand's payoff, if a win, a tie and a loss pay as given.
    fn settle(
        &self,
        table: &Table,
        player: usize,
        reach: &[&[f64]],
        payoffs: [f64; 3],
        values: &mut [f64],
    ) {
        let [win, tie, loss] = payoffs.map(|payoff| payoff * self.likelier(table));
        if self.players == 2 {
            let ranking = &self.rankings[usize::from(table.board.unwrap_or(self.cards()))];
            return ranking.showdown(reach[1 - player], [win, tie, loss], values);
        }
        for (own, value) in (0..).zip(values) {
            let [all, _] = self.deals(table, player, own, reach, false);
            let [wins, ties] = match win == loss {
                true => [0.0; 2],
                false => self.deals(table, player, own, reach, true),
            };
            *value = loss * all + (win - loss) * wins + (tie - loss) * ties;
        }
    }

    /// The weight of the others' deals beside the card `own`; or, if it `must_hold`, of those that
    /// it beats and of those that it ties. The cards are handed out one by one.
    fn deals(
        &self,
        table: &Table,
        player: usize,
        own: u8,
        reach: &[&[f64]],
        must_hold: bool,
    ) -> [f64; 2] {
        let others = reach.len() - 1;
        let mut deals: Deals = [[0.0; 2]; _];
        deals[0][0] = f64::from(Some(own) != table.board);
        for card in (0..self.cards()).filter(|&card| card != own && Some(card) != table.board) {
            let order = strength(card, table.board).cmp(&strength(own, table.board));
            for served in (1..1usize << others).rev() {
                for bit in (0..others).filter(|bit| served >> bit & 1 == 1) {
                    let seat = bit + usize::from(bit >= player);
                    let [beaten, tied] =
                        deals[served ^ 1 << bit].map(|x| x * reach[seat][usize::from(card)]);
                    if !must_hold || !table.is_in(seat) || order.is_lt() {
                        deals[served] = [deals[served][0] + beaten, deals[served][1] + tied];
                    } else if order.is_eq() {
                        deals[served][1] += beaten;
                    }
                }
            }
        }
        deals[(1 << others) - 1]
    }
}

impl PublicGame for Leduc {
    type Public = Table;

    fn hands(&self, _player: usize) -> Hands<'_> {
        Hands::Dealt(&self.prior)
    }

    fn public_start(&self) -> Table {
        Table::new(self.max_raises)
    }

    fn public_turn(&self, table: &Table) -> Turn {
        table.turn(self.players)
    }

    fn public_actions(&self, table: &Table) -> usize {
        match self.public_turn(table) {
            Turn::Chance => self.cards().into(),
            _ => table.betting_actions().len(),
        }
    }

    fn public_next(&self, table: &Table, action: usize) -> Table {
        table.after(self.public_action(table, action), self.players)
    }

    fn showdown(&self, table: &Table, player: usize, reach: &[&[f64]], values: &mut [f64]) {
        self.settle(table, player, reach, self.payoffs(table, player), values);
    }

    fn ranking(&self, table: &Table, player: usize) -> Option<(&Ranking, [f64; 3])> {
        let ranking = &self.rankings[usize::from(table.board.unwrap_or(self.cards()))];
        let payoffs = self.payoffs(table, player).map(|payoff| payoff * self.likelier(table));
        (self.players == 2).then_some((ranking, payoffs))
    }

    fn deal_weights(&self, table: &Table, player: usize, reach: &[&[f64]], weights: &mut [f64]) {
        self.settle(table, player, reach, [1.0; 3], weights);
    }

    fn locate(&self, _player: usize, view: &View) -> Option<Place> {
        let (mut table, mut path) = (Table::new(self.max_raises), Vec::new());
        for &action in view.history() {
            let mut numbers = 0..self.public_actions(&table);
            path.push(numbers.find(|&number| self.public_action(&table, number) == action)?);
            table = table.after(action, self.players);
        }
        Some(Place::Turn { path, hand: view.card.into() })
    }

    fn view_at(&self, _player: usize, place: &Place) -> Option<(View, Vec<Action>)> {
        let Place::Turn { path, hand } = place else { return None };
        let table = path
            .iter()
            .fold(Table::new(self.max_raises), |table, &action| self.public_next(&table, action));
        let (card, actions) = (*hand as u8, table.betting_actions().to_vec());
        (table.board != Some(card)).then_some((View { card, table }, actions))
    }
}
