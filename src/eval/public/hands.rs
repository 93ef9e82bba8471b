//! The value of each hand under a profile.

use serde::{Deserialize, Serialize};

use super::{first_reach, require_affordable_against, walker_at_root, with_policies};
use crate::game::PublicForm;
use crate::{Evaluator, Game, Profile, Result, parallel};

/// What a profile makes of one hand of a [`PublicGame`](crate::game::PublicGame).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HandValue {
    /// The probability that the player is dealt the hand, or chooses it.
    pub probability: f64,
    /// The player's expected payoff with it.
    pub value: f64,
    /// The same, if the player responds best to the others instead.
    pub best_response_value: f64,
}

impl<G: Game> Evaluator<'_, G> {
    /// The exact value under `profile` of each hand that `player` may start with, in the game's
    /// order of hands. The game must have a public form.
    ///
    /// ```
    /// use parlour::{Evaluator, Solver, games::LiarsDice};
    ///
    /// let game = LiarsDice::builder().dice([1, 1]).build()?;
    /// let solution = Solver::new(&game).solve()?;
    /// let hands = Evaluator::new(&game).hand_values(solution.profile(), 0)?;
    /// let mean: f64 = hands.iter().map(|hand| hand.probability * hand.value).sum();
    /// assert!((mean - solution.values()[0]).abs() < 1e-12);
    /// # Ok::<(), parlour::Error>(())
    /// ```
    pub fn hand_values(&self, profile: &Profile<G>, player: usize) -> Result<Vec<HandValue>> {
        profile.part(player)?;
        let form = PublicForm::of(self.game)?;
        with_policies(self.game, &form, profile, |policies| {
            require_affordable_against(form.rules, &profile.parts)?;
            let probabilities = first_reach(form.rules, policies[player], player)?;
            let walk = |responds: bool| {
                let mut walker =
                    walker_at_root(form.rules, policies, player, responds, &self.budget)?;
                let mut values = vec![0.0; probabilities.len()];
                walker.add_values(&walker.root_spots(), &mut values);
                walker.finish().map(|()| values)
            };
            let mut found = parallel::all(parallel::map([false, true], walk))?;
            let (best, values) = (found.remove(1), found.remove(0));
            let hand = |((&probability, value), best): ((&f64, f64), f64)| HandValue {
                probability,
                value,
                best_response_value: best.max(value),
            };
            Ok(probabilities.iter().zip(values).zip(best).map(hand).collect())
        })
    }
}
