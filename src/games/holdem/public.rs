//! An endgame on the public tree. The river is any card that is not on the board.

use super::table::{Action, Phase};
use super::{Holdem, Table, View};
use crate::Turn;
use crate::game::{DefaultAction, Hands, Place, PublicGame, Ranking};

impl Holdem {
    pub(crate) fn public_action(&self, table: &Table, number: usize) -> Action {
        match table.phase {
            Phase::River => Action::River(self.shared.rivers[number]),
            _ => self.betting_actions(table)[number],
        }
    }

    /// The ranking at `table`, and how much likelier a deal that can occur is than the public tree
    /// makes it.
    fn deal(&self, table: &Table) -> (&Ranking, f64) {
        let (rivers, likelier) = (&self.shared.rivers, self.shared.chance_to_meet.recip());
        match table.river.and_then(|river| rivers.binary_search(&river).ok()) {
            Some(river) => (
                &self.shared.rankings[river],
                likelier * rivers.len() as f64 / (rivers.len() - 4) as f64,
            ),
            None => (&self.shared.rankings[rivers.len()], likelier),
        }
    }
}

impl PublicGame for Holdem {
    type Public = Table;

    fn hands(&self, player: usize) -> Hands<'_> {
        Hands::Dealt(&self.shared.priors[player])
    }

    fn public_start(&self) -> Table {
        Table::default()
    }

    fn public_turn(&self, table: &Table) -> Turn {
        table.turn()
    }

    fn public_actions(&self, table: &Table) -> usize {
        if table.phase == Phase::River {
            self.shared.rivers.len()
        } else {
            self.betting_actions(table).len()
        }
    }

    fn public_next(&self, table: &Table, action: usize) -> Table {
        self.after(table, self.public_action(table, action))
    }

    fn ranking(&self, table: &Table, player: usize) -> Option<(&Ranking, [f64; 3])> {
        let (ranking, likelier) = self.deal(table);
        Some((
            ranking,
            self.doubled_payoffs(table, player).map(|doubled| likelier * doubled as f64 / 2.0),
        ))
    }

    fn showdown(&self, table: &Table, player: usize, reach: &[&[f64]], values: &mut [f64]) {
        if let Some((ranking, payoffs)) = self.ranking(table, player) {
            ranking.showdown(reach[1 - player], payoffs, values);
        }
    }

    fn deal_weights(&self, table: &Table, player: usize, reach: &[&[f64]], weights: &mut [f64]) {
        let (ranking, likelier) = self.deal(table);
        ranking.showdown(reach[1 - player], [likelier; 3], weights);
    }

    fn default_action(&self, _table: &Table) -> DefaultAction {
        DefaultAction::Always(0)
    }

    fn locate(&self, _player: usize, view: &View) -> Option<Place> {
        let (mut table, mut path) = (Table::default(), Vec::new());
        for &action in &view.history {
            let count = if table.turn() == Turn::Over { 0 } else { self.public_actions(&table) };
            path.push((0..count).find(|&number| self.public_action(&table, number) == action)?);
            table = self.after(&table, action);
        }
        Some(Place::Turn {
            path,
            hand: self.holes().binary_search_by_key(&view.hole.0, |hole| hole.0).ok()?,
        })
    }

    fn view_at(&self, player: usize, place: &Place) -> Option<(View, Vec<Action>)> {
        let Place::Turn { path, hand } = place else { return None };
        let (mut table, mut history) = (Table::default(), Vec::new());
        for &number in path {
            let action = self.public_action(&table, number);
            table = self.after(&table, action);
            history.push(action);
        }
        let hole = *self.holes().get(*hand)?;
        let can_occur =
            self.shared.weights[player][*hand] > 0 && hole.avoids(table.river.as_slice());
        can_occur.then(|| (View { hole, history }, self.betting_actions(&table).to_vec()))
    }
}
