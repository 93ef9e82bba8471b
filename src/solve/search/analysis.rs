//! Builds the answers of the search out of yes-or-no questions.

use std::cmp::Reverse;

use super::answers::{Analysis, Choice, Outcome, Verdicts};
use super::prover::Question;
use super::run::Run;
use crate::game::{PerfectInformation, PlayerSet};
use crate::{Result, Turn};

type Moves<G> = Vec<<G as crate::Game>::Action>;

impl<G: PerfectInformation> Run<'_, G> {
    pub fn analysis(&self, state: &G::State) -> Result<Analysis<G::Action>> {
        let outcome = self.outcome(state)?;
        let winners = outcome.winners;
        let losers = self.game.players_left(state) - winners.proven - winners.open;
        let questions: Vec<_> = losers.iter().map(|p| (state, Question::Decides(p))).collect();
        let mut kingmakers = Verdicts::new(losers, &self.ask_all(&questions)?);
        kingmakers.open = kingmakers.open | winners.open;
        let (main_line, main_line_ends) = self.main_line(state, winners)?;
        let (best_moves, open_moves) = self.best_moves(state)?;
        Ok(Analysis { outcome, kingmakers, best_moves, open_moves, main_line, main_line_ends })
    }

    pub fn outcome(&self, state: &G::State) -> Result<Outcome> {
        let left = self.game.players_left(state);
        let mut outcome = Outcome::default();
        let mut groups: Vec<_> =
            (1..=left.0).map(PlayerSet).filter(|g| g.is_subset(left)).collect();
        groups.sort_by_key(|group| (group.len(), Reverse(group.0.reverse_bits())));
        for size in 1..=left.len() {
            let found = &outcome.coalitions;
            let is_new = |group: &PlayerSet| !found.iter().any(|known| known.is_subset(*group));
            // Two coalitions with no member in common cannot both force a win.
            let is_unbeaten = |group: &PlayerSet| !found.iter().any(|&c| (c & *group).is_empty());
            let sized = groups.iter().copied().filter(|group| group.len() == size);
            let asked: Vec<_> = sized.filter(is_new).filter(is_unbeaten).collect();
            let mut questions: Vec<_> =
                asked.iter().map(|&g| (state, Question::Forces(g))).collect();
            // Possible winners rest on the answers for single players, so they share the next
            // rounds.
            let with_winners = size == left.len().min(2);
            if with_winners {
                questions.extend(left.iter().map(|player| (state, Question::MayWin(player))));
            }
            let answers = self.ask_all(&questions)?;
            if with_winners {
                outcome.winners = Verdicts::new(left, &answers[asked.len()..]);
            }
            for (group, answer) in asked.into_iter().zip(answers) {
                match answer {
                    Some(true) => outcome.coalitions.push(group),
                    Some(false) => {}
                    None => outcome.open_coalitions.push(group),
                }
            }
        }
        let Outcome { coalitions, open_coalitions, winners } = &mut outcome;
        open_coalitions.retain(|&open| coalitions.iter().all(|&found| !(found & open).is_empty()));
        if let Some(&alone) = coalitions.first().filter(|coalition| coalition.len() == 1) {
            *winners = Verdicts { proven: alone, open: PlayerSet::EMPTY };
        }
        Ok(outcome)
    }

    pub fn choices(&self, state: &G::State) -> Result<Vec<Choice<G::Action>>> {
        let left = self.game.players_left(state);
        let children = self.children(state);
        let ask = |child| left.iter().map(move |player| (child, Question::MayWin(player)));
        let questions: Vec<_> = children.iter().flat_map(|(_, child)| ask(child)).collect();
        let answers = self.ask_all(&questions)?;
        let verdicts = answers.chunks(left.len().max(1)).map(|chunk| Verdicts::new(left, chunk));
        let pairs = children.into_iter().zip(verdicts);
        Ok(pairs.map(|((action, _), winners)| Choice { action, winners }).collect())
    }

    /// The first action after which the answer to `question` is yes, trying first those that look
    /// best for `side`.
    pub fn first_action(
        &self,
        state: &G::State,
        side: PlayerSet,
        question: Option<Question>,
    ) -> Result<Option<G::Action>> {
        let mut children = self.children(state);
        children.sort_by_cached_key(|(_, child)| Reverse(self.game.promise(child, side)));
        for (action, child) in children {
            match question.map_or(Ok(Some(true)), |question| self.ask(&child, question))? {
                Some(true) => return Ok(Some(action)),
                Some(false) => {}
                None => break,
            }
        }
        Ok(None)
    }

    pub fn best_action(&self, state: &G::State) -> Result<Option<G::Action>> {
        let Turn::Player(actor) = self.game.turn(state) else { return Ok(None) };
        let Some(aim) = self.aim(state, actor)? else { return Ok(None) };
        self.first_action(state, PlayerSet::only(actor), aim)
    }

    /// The most that `player` can hope for, as a question: `Some(None)` if nothing, and `None` if
    /// time ran out.
    fn aim(&self, state: &G::State, player: usize) -> Result<Option<Option<Question>>> {
        for question in [Question::Forces(PlayerSet::only(player)), Question::MayWin(player)] {
            match self.ask(state, question)? {
                Some(true) => return Ok(Some(Some(question))),
                Some(false) => {}
                None => return Ok(None),
            }
        }
        Ok(Some(None))
    }

    /// The best moves, and those still open.
    fn best_moves(&self, state: &G::State) -> Result<(Moves<G>, Moves<G>)> {
        let Turn::Player(actor) = self.game.turn(state) else { return Ok((vec![], vec![])) };
        let children = self.children(state);
        let answers = match self.aim(state, actor)? {
            Some(Some(aim)) => {
                self.ask_all(&children.iter().map(|(_, child)| (child, aim)).collect::<Vec<_>>())?
            }
            Some(None) => vec![Some(true); children.len()],
            None => vec![None; children.len()],
        };
        let with = |wanted| {
            let pairs = children.iter().zip(&answers).filter(|(_, answer)| **answer == wanted);
            pairs.map(|((action, _), _)| action.clone()).collect()
        };
        Ok((with(Some(true)), with(None)))
    }

    /// The line, and whether it reaches the end of the game.
    fn main_line(&self, root: &G::State, winners: Verdicts) -> Result<(Moves<G>, bool)> {
        let winner = match self.game.turn(root) {
            Turn::Player(actor) if winners.proven.contains(actor) => Some(actor),
            _ => winners.proven.iter().next(),
        };
        let (mut line, mut state) = (Vec::new(), root.clone());
        while winner.is_some() || winners.open.is_empty() {
            let goal = winner.map(Question::MayWin);
            let action = match self.game.turn(&state) {
                Turn::Over => break,
                Turn::Player(actor) if winner == Some(actor) => self.best_action(&state)?,
                Turn::Player(actor) => self.first_action(&state, PlayerSet::only(actor), goal)?,
                Turn::Chance => self.first_action(&state, winners.proven, goal)?,
            };
            let Some(action) = action else { break };
            state = self.game.next(&state, &action);
            line.push(action);
        }
        Ok((line, self.game.turn(&state) == Turn::Over))
    }

    /// Each action that can happen, with the state after it.
    fn children(&self, state: &G::State) -> Vec<(G::Action, G::State)> {
        let actions = match self.game.turn(state) {
            Turn::Over => Vec::new(),
            Turn::Player(_) => self.game.actions(state),
            Turn::Chance => super::prover::chance_actions(self.game, state).collect(),
        };
        actions.into_iter().map(|action| (action.clone(), self.game.next(state, &action))).collect()
    }
}
