//! The table of values by score.

use serde::{Deserialize, Serialize};

use super::induce;
use crate::{Evaluation, Evaluator, Game, Profile, Result};

/// What a profile makes of one score of a game in stages.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ScoreValue {
    /// The game's number for the score.
    pub score: u64,
    /// Its name for people.
    pub label: String,
    /// The probability that play comes here.
    pub reach: f64,
    /// The values, the NashConv and the bounds of the game from this score on.
    #[serde(flatten)]
    pub evaluation: Evaluation,
    /// For each outcome of the round, the next score and its probability. Empty at the end.
    pub outcomes: Vec<(u64, f64)>,
}

impl ScoreValue {
    /// Whether the game ends with this score.
    pub fn is_final(&self) -> bool {
        self.outcomes.is_empty()
    }
}

impl<G: Game> Evaluator<'_, G> {
    /// Evaluates `profile` exactly at every score of a [`StagedGame`](crate::game::StagedGame).
    /// Each score comes before those that it leads to, and the final ones come last.
    ///
    /// ```
    /// use parlour::games::liars_dice::{LiarsDice, Match, MatchKind};
    /// use parlour::{Evaluator, Solver};
    ///
    /// let round = LiarsDice::builder().dice([2, 1]).faces(3);
    /// let game = Match::builder(MatchKind::Dice).round(round).build()?;
    /// let solution = Solver::new(&game).solve()?;
    /// let scores = Evaluator::new(&game).scores(solution.profile())?;
    /// assert_eq!(scores[0].label, "2:1, player 0 opens");
    /// assert_eq!(scores[0].evaluation.values(), solution.values());
    /// # Ok::<(), parlour::Error>(())
    /// ```
    pub fn scores(&self, profile: &Profile<G>) -> Result<Vec<ScoreValue>> {
        let staged = self.stage_profile(profile)?;
        let (found, plan) = (induce(&staged)?, &staged.plan);
        let reach = plan.reach(|index, outcome| found.chances[index][outcome]);
        let row = |index: usize| {
            let next = plan.rounds[index].iter().flat_map(|round| &round.next);
            let chances = found.chances[index].iter().copied();
            Ok(ScoreValue {
                score: plan.scores[index],
                label: staged.form.stages.score_label(plan.scores[index]),
                reach: reach[index],
                evaluation: found.evaluation(index)?,
                outcomes: next.map(|&next| plan.scores[next]).zip(chances).collect(),
            })
        };
        let finals = (0..plan.scores.len()).filter(|&index| plan.rounds[index].is_none());
        plan.forwards().map(|(index, _)| index).chain(finals).map(row).collect()
    }
}
