//! Between views and what people say: a hand, and the actions so far.

use super::packed::Packed;
use super::round::Phase;
use super::{Action, Dice, LiarsDice, Table, View};
use crate::{Error, Game, Result};

impl LiarsDice {
    /// The dice that show these faces, in any order.
    pub fn dice_showing(&self, faces: &[u8]) -> Result<Dice> {
        let known = self.faces();
        if let Some(face) = faces.iter().find(|face| !known.contains(face)) {
            let reason = format!("{face} is not a face from {} to {}", known.start(), known.end());
            return Err(Error::option("hand", reason));
        }
        if faces.len() > self.shared.options.total_dice() {
            return Err(Error::option(
                "hand",
                format!("{} dice are more than are in play", faces.len()),
            ));
        }
        Ok(Dice::new(faces.iter().copied()))
    }

    /// Whose turn it is after the players' actions in `history`, with that player's view and legal
    /// actions when holding `hand`. After a reroll, the view is that of a player whose earlier
    /// hands were the open dice and this hand.
    pub fn situation(&self, hand: &Dice, history: &[Action]) -> Result<(usize, View, Vec<Action>)> {
        let mut table = self.first_table();
        let (mut path, mut laid) = (Packed::EMPTY, Vec::new());
        for (index, action) in history.iter().enumerate() {
            let number = self.number_of(&table, action).filter(|_| table.phase != Phase::Called);
            let number = number.ok_or_else(|| self.illegal(&table, index, action))?;
            if let Action::LayOpen(dice) = action {
                laid.push((table.mover, *dice));
            }
            path = path.with(number as u32);
            table = self.after(&table, number);
        }
        if table.phase == Phase::Called {
            return Err(Error::option("bids", "the round is over after the call"));
        }
        let player = usize::from(table.mover);
        let number = self.hand_set(&table, player).index_of(hand).ok_or_else(|| {
            let held = table.hidden[player];
            Error::option(
                "hand",
                format!("it is player {player}'s turn, who has {held} hidden dice, not {hand:?}"),
            )
        })?;
        let (mut rolls, mut held) = (Vec::new(), *hand);
        for (_, dice) in laid.iter().rev().filter(|(mover, _)| *mover == table.mover) {
            held = held.plus(dice);
            let earlier = self.shared.hand_sets[held.len()].index_of(&held);
            rolls.insert(0, earlier.unwrap_or(0) as u32);
        }
        Ok((player, View::new(&path, &rolls, number as u32), self.actions_with(&table, number)))
    }

    fn illegal(&self, table: &Table, index: usize, action: &Action) -> Error {
        let standing = table.standing.map(|rung| self.shared.ladder.bid(rung));
        let why = match (action, standing) {
            _ if table.phase == Phase::Called => "comes after the call".into(),
            (Action::Bid(bid), _) if self.shared.ladder.rung(*bid).is_none() => {
                let (dice, faces) = (self.shared.options.total_dice(), self.faces());
                format!(
                    "is no bid with {dice} dice of the faces {} to {}",
                    faces.start(),
                    faces.end()
                )
            }
            (Action::Bid(_), Some(standing)) if self.shared.options.is_palifico => {
                format!("does not raise {standing}; in a palifico round a raise keeps the face")
            }
            (Action::Bid(_), Some(standing)) => format!("does not raise {standing}"),
            (Action::Bid(_), None) => "may not open the bidding".into(),
            _ => "is not allowed there".into(),
        };
        Error::option("bids", format!("action {}, {action}, {why}", index + 1))
    }

    /// Each action in the view's path, with the table before it.
    fn replay<'a>(&'a self, view: &'a View) -> impl Iterator<Item = (Table, Action)> + 'a {
        view.parts().0.into_iter().scan(self.first_table(), |table, number| {
            let (before, number) = (*table, number as usize);
            (number < self.choices(&before)).then(|| {
                *table = self.after(&before, number);
                (before, self.action(&before, number))
            })
        })
    }

    /// The players' actions so far.
    pub fn history(&self, view: &View) -> Vec<Action> {
        self.replay(view).map(|(_, action)| action).collect()
    }

    /// The viewer's hidden dice.
    pub fn hand(&self, view: &View) -> Dice {
        self.own_rolls(view).pop().unwrap_or_default()
    }

    pub(super) fn own_rolls(&self, view: &View) -> Vec<Dice> {
        let bids = self.replay(view).filter(|(_, action)| matches!(action, Action::Bid(_))).count();
        let player = bids % self.players();
        let mut sizes = vec![self.dice()[player]];
        for (table, action) in self.replay(view) {
            if let (Action::LayOpen(dice), true) = (action, usize::from(table.mover) == player) {
                sizes.push(usize::from(table.hidden[player]) - dice.len());
            }
        }
        let dice = |(&size, &hand): (&usize, &u32)| {
            self.shared.hand_sets[size].hands.get(hand as usize).copied()
        };
        sizes.iter().zip(&view.parts().1).filter_map(dice).collect()
    }
}
