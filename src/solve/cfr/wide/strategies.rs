//! Between the rows of a run and the stored strategies of the game.

use std::slice::Iter;

use super::classes::Classes;
use super::form::Form;
use super::run::{WideState, weight};
use super::tree::Kind;
use crate::Turn;
use crate::game::public::{Cursor, Hands, Step};
use crate::solve::simd::rows::{REGRET_UNIT, TINY};
use crate::solve::simd::squared::GAMMA;
use crate::solve::simd::vector::{LANES, floats, floats_mut};
use crate::strategy::{PublicStrategy, Spot};

/// Goes through the decisions of a form in their order, beside the game.
struct Visit<'a> {
    cursor: Box<dyn Cursor<'a> + 'a>,
    decisions: Iter<'a, (u32, u32)>,
    player: usize,
    form: &'a Form<'a>,
}

impl<'a> Visit<'a> {
    fn new(form: &'a Form, player: usize) -> Self {
        Self { cursor: form.rules.cursor(), decisions: form.decisions.iter(), player, form }
    }

    fn hands(&self) -> usize {
        self.form.rules.hands(self.player).count()
    }

    /// The player's classes in a part, and the numbers in a row there.
    fn classes(&self, part: usize) -> (&'a Classes, usize) {
        let part = &self.form.parts[part];
        (&part.classes[self.player], LANES * part.width(self.player))
    }

    /// The part and the first block of the player's decision at the cursor, if there is one.
    fn own_decision(&mut self) -> Option<(usize, usize)> {
        let Turn::Player(mover) = self.cursor.turn() else { return None };
        let &(part, first) = (self.cursor.actions() > 1).then(|| self.decisions.next())??;
        (mover == self.player).then_some((part as usize, first as usize))
    }

    fn actions(&self) -> Step {
        if self.cursor.turn() == Turn::Over { 0 } else { self.cursor.actions() }
    }

    fn export(&mut self, state: &WideState, stored: &mut PublicStrategy) -> Spot {
        let (actions, mut weights) = (self.actions(), Vec::new());
        if let Some((part, first)) = self.own_decision() {
            let (classes, stride) = self.classes(part);
            let rows = floats(&state.parts[part].averages[self.player][first..]).chunks(stride);
            for row in rows.take(actions.into()) {
                weights.extend(classes.of_hand.iter().map(|&class| row[class as usize]));
            }
        } else if actions == 0 {
            return Spot::OUTSIDE;
        } else if self.cursor.turn() == Turn::Player(self.player) {
            weights.resize(self.hands(), 1.0);
        }
        let spot = stored.push_node(0..actions, &weights);
        for action in 0..actions {
            self.cursor.push(action);
            let child = self.export(state, stored);
            stored.link(spot, action.into(), child);
            self.cursor.pop();
        }
        spot
    }

    /// `others` is the chance that the opponent comes here, if they play each action now and then.
    fn import(
        &mut self,
        state: &mut WideState,
        stored: &PublicStrategy,
        spot: Spot,
        (reach, others): (&[f64], f64),
    ) {
        let (own, actions, hands) = (self.own_decision(), self.actions(), self.hands());
        let shares = own.map(|_| stored.shares(&mut *self.cursor, spot, hands));
        let total =
            f64::from(weight(state.head_start)) * state.head_start as f64 / f64::from(GAMMA + 1);
        for action in 0..actions {
            let mut after = (reach.to_vec(), others / f64::from(actions));
            if let Some(((part, first), shares)) = own.zip(shares.as_ref()) {
                let (rows, row) = (&mut state.parts[part], usize::from(action));
                let (classes, stride) = self.classes(part);
                let [regrets, averages] = [&mut rows.regrets, &mut rows.averages]
                    .map(|all| &mut floats_mut(&mut all[self.player][first..])[row * stride..]);
                for (hand, share) in shares[row * hands..][..hands].iter().enumerate() {
                    after.0[hand] *= share;
                    let class = classes.of_hand[hand] as usize;
                    let regret =
                        START_REGRET * others * share.sqrt() / f64::from(classes.sizes[class]);
                    regrets[class] += REGRET_UNIT * regret as f32;
                    averages[class] +=
                        (total * after.0[hand] + 1e4 * f64::from(TINY) * share) as f32;
                }
                after.1 = others;
            } else if self.cursor.turn() == Turn::Chance {
                // The scale of the payoffs has taken chance into account.
                after.1 = others;
            }
            self.cursor.push(action);
            self.import(state, stored, stored.child(spot, action), (&after.0, after.1));
            self.cursor.pop();
        }
    }
}

/// The regret of a warm start's sure action, in scaled payoffs. More holds on to it for longer.
const START_REGRET: f64 = 0.05;

/// `player`'s average strategy.
pub fn export(form: &Form, state: &WideState, player: usize) -> PublicStrategy {
    let rows = form.parts.iter().flat_map(|part| &part.nodes).map(|node| match node.kind {
        Kind::Decision { mover, actions, .. } if usize::from(mover) == player => actions.into(),
        _ => 0,
    });
    let mut stored =
        PublicStrategy::with_capacity(rows.sum::<usize>() * form.rules.hands(player).count());
    Visit::new(form, player).export(state, &mut stored);
    stored
}

/// Makes `player` of a new state play as `stored` does, now and in the average of the state's head start.
pub fn import(form: &Form, state: &mut WideState, player: usize, stored: &PublicStrategy) {
    if let Hands::Dealt(prior) = form.rules.hands(player) {
        Visit::new(form, player).import(state, stored, stored.root(), (prior, 1.0));
    }
}
