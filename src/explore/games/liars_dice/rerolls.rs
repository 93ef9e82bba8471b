//! A strategy after a reroll. One on the flat tree may depend on the hands that a reroll has
//! replaced. Those no longer bear on the payoffs, so advice averages over them.

use super::odds::{Known, history};
use crate::game::{Place, PublicGame};
use crate::games::liars_dice::{Action, LiarsDice, State, View};
use crate::tree::normalise;
use crate::{Game, Result, Turn};

type Ask<'a> = &'a dyn Fn(&View, &[Action]) -> Result<Vec<f64>>;

/// The mean mix of `player` with `hand` after `path`; `None` if they have not rerolled.
pub(super) fn average(
    game: &LiarsDice,
    player: usize,
    path: &[usize],
    hand: usize,
    ask: Ask,
) -> Result<Option<Vec<f64>>> {
    let mut table = game.public_start();
    let has_rerolled = path.iter().any(|&step| {
        let rerolls =
            game.public_turn(&table) == Turn::Player(player) && game.redeal(&table, step).is_some();
        table = game.public_next(&table, step);
        rerolls
    });
    let found =
        has_rerolled.then(|| game.view_at(player, &Place::Turn { path: path.to_vec(), hand }));
    let Some((_, actions)) = found.flatten() else { return Ok(None) };
    let mut mix = vec![0.0; actions.len()];
    Past { game, player, hand, ask }.add(&game.start(), 0, &history(game, path), 1.0, &mut mix)?;
    normalise(&mut mix);
    Ok(Some(mix))
}

/// The ways in which `player` can have come to hold the hand with this number.
struct Past<'a> {
    game: &'a LiarsDice,
    player: usize,
    hand: usize,
    ask: Ask<'a>,
}

impl Past<'_> {
    /// Plays the `rest` of a history from `state`, where `roller` would roll next, and adds the
    /// mix at its end by `weight`.
    fn add(
        &self,
        state: &State,
        roller: usize,
        rest: &[Action],
        weight: f64,
        sum: &mut [f64],
    ) -> Result<()> {
        let (game, actions) = (self.game, self.game.actions(state));
        let Turn::Player(mover) = game.turn(state) else {
            let rolls = actions.iter().zip(game.chances(state)).enumerate();
            let is_last = self.is_last_roll(roller, state, rest);
            for (number, (roll, chance)) in rolls.take(self.rolls_to_try(roller)) {
                if !is_last || number == self.hand {
                    let weight = weight * chance.to_f64();
                    self.add(&game.next(state, roll), roller + 1, rest, weight, sum)?;
                }
            }
            return Ok(());
        };
        let mut mix = Vec::new();
        if mover == self.player {
            mix = (self.ask)(&game.view(state), &actions)?;
        }
        let Some((action, rest)) = rest.split_first() else {
            sum.iter_mut().zip(mix).for_each(|(sum, p)| *sum += weight * p);
            return Ok(());
        };
        let chance = match actions.iter().position(|legal| legal == action) {
            _ if mover != self.player => 1.0,
            Some(index) if mix[index] > 0.0 => mix[index],
            _ => return Ok(()),
        };
        self.add(&game.next(state, action), mover, rest, weight * chance, sum)
    }

    /// The others' dice are in no view of the player's, so any one roll serves for them.
    fn rolls_to_try(&self, roller: usize) -> usize {
        if roller == self.player { usize::MAX } else { 1 }
    }

    fn is_last_roll(&self, roller: usize, state: &State, rest: &[Action]) -> bool {
        let history = self.game.history(&self.game.view(state));
        let hidden = |history: &[Action]| Known::after(self.game, history).hidden[self.player];
        roller == self.player && hidden(&history) == hidden(&[&history, rest].concat())
    }
}
