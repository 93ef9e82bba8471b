//! The public states of a profile, in the game's own terms.

use super::Evaluator;
use super::public::states::{PublicState, States};
use super::public::{require_first_hand, with_policies};
use crate::game::public::{Step, name_actions};
use crate::game::{Place, PublicForm};
use crate::{Error, Game, Profile, Result, parallel};

impl<G: Game> Evaluator<'_, G> {
    /// The turns of the public tree that `profile` reaches, the likeliest first, each with the
    /// probabilities and the values of all hands. A *row* is one hand at one turn, and the list ends
    /// once it has `rows` of them. The game must have a public form, but may be of any size.
    ///
    /// ```
    /// use parlour::{Evaluator, Solver, games::Leduc};
    ///
    /// let game = Leduc::new();
    /// let solution = Solver::new(&game).solve()?;
    /// let states = Evaluator::new(&game).public_states(solution.profile(), 60)?;
    /// assert_eq!((states.len(), states[0].probabilities.dim()), (10, (6, 2)));
    /// # Ok::<(), parlour::Error>(())
    /// ```
    pub fn public_states(&self, profile: &Profile<G>, rows: usize) -> Result<Vec<PublicState>> {
        let states = self.with_states(profile, |states| states.likeliest(rows))?;
        let form = PublicForm::of(self.game)?;
        Ok(parallel::map(states, |state| self.labelled(&form, state)))
    }

    pub(super) fn with_states<T>(
        &self,
        profile: &Profile<G>,
        work: impl FnOnce(States) -> Result<T>,
    ) -> Result<T> {
        let reason = "public states need a public tree, which a round of Liar's Dice, Leduc poker for two, hold'em and seven fields have";
        let form = self.game.public_form().ok_or_else(|| Error::unsupported(reason))?;
        with_policies(self.game, &form, profile, |policies| {
            work(States { rules: form.rules, policies, budget: &self.budget })
        })
    }

    /// The mover's view and legal actions with one hand, unless it cannot occur or was redealt.
    pub(super) fn view_in(
        &self,
        form: &PublicForm<G>,
        state: &PublicState,
        hand: usize,
    ) -> Option<(G::View, Vec<G::Action>)> {
        let place = Place::Turn { path: state.path.clone(), hand };
        require_first_hand(form.rules, state.player, &place).ok()?;
        (form.view_at)(self.game, state.player, &place)
    }

    fn labelled(&self, form: &PublicForm<G>, state: PublicState) -> PublicState {
        let (game, hands) = (self.game, state.hand_reach.len());
        let seen: Vec<_> = (0..hands).map(|hand| self.view_in(form, &state, hand)).collect();
        let mut cursor = form.rules.cursor();
        state.path.iter().for_each(|&action| cursor.push(action as Step));
        let legal = |hand: usize| seen[hand].iter().flat_map(|(_, actions)| actions).collect();
        let label = |(number, action): (usize, Option<&G::Action>)| {
            action.map_or_else(|| format!("action {number}"), |action| game.action_label(action))
        };
        let actions = name_actions(&*cursor, hands, legal).into_iter().enumerate().map(label);
        let views = seen.iter().map(|own| own.as_ref().map(|(view, _)| game.view_label(view)));
        PublicState { views: views.collect(), actions: actions.collect(), ..state }
    }
}
