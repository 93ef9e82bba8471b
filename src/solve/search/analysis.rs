//! Builds the answers of the search out of yes-or-no questions.

use std::cmp::Reverse;

use super::answers::{Analysis, Choice, Outcome, Verdicts};
use super::question::Question;
use super::run::Run;
use super::strategy::easiest_win;
use crate::game::{Contest, PerfectInformation, PlayerSet};
use crate::solve::tuning::search::MARGIN;
use crate::{Result, Turn};

/// The positions that are looked at to find the easiest win.
const LOOK_AHEAD: u32 = 64;
/// A contest that looks won or lost by this many margins is quick to settle.
const CLEAR_MARGINS: i32 = 3;

type Moves<G> = Vec<<G as crate::Game>::Action>;

impl<G: PerfectInformation> Run<'_, G> {
    pub fn analysis(&self, state: &G::State) -> Result<Analysis<G::Action>> {
        let outcome = self.outcome(state)?;
        let winners = outcome.winners;
        let losers = self.game.players_left(state) - winners.proven - winners.open;
        let questions: Vec<_> = losers.iter().map(Question::Decides).collect();
        let mut kingmakers = Verdicts::new(losers, &self.ask_root(state, &questions)?);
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
            let (mut asked, mut put_off) = (Vec::new(), Vec::new());
            for &group in groups.iter().filter(|group| group.len() == size) {
                let contains = |known: &PlayerSet| known.is_subset(group);
                if outcome.coalitions.iter().any(contains) {
                    self.agenda.settle(Question::Forces(group), true);
                // Two coalitions with no member in common cannot both force a win.
                } else if outcome.coalitions.iter().any(|&found| (found & group).is_empty()) {
                    self.agenda.settle(Question::Forces(group), false);
                } else if outcome.open_coalitions.iter().any(contains) && !self.expired() {
                    put_off.push(group);
                } else {
                    asked.push(group);
                }
            }
            // Possible winners rest on the answers for single players.
            let winners = left.iter().filter(|_| size == left.len().min(2));
            let mut questions: Vec<_> = winners.map(Question::MayWin).collect();
            let first_group = questions.len();
            questions.extend(asked.iter().copied().map(Question::Forces));
            let answers = self.ask_root(state, &questions)?;
            if first_group > 0 {
                outcome.winners = Verdicts::new(left, &answers[..first_group]);
            }
            for (group, answer) in asked.into_iter().zip(&answers[first_group..]) {
                match answer {
                    Some(true) => outcome.coalitions.push(group),
                    Some(false) => {}
                    None => outcome.open_coalitions.push(group),
                }
            }
            outcome.open_coalitions.extend(put_off);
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
        let ask = |child| left.iter().map(move |player| self.ask(child, Question::MayWin(player)));
        let answers =
            children.iter().flat_map(|(_, child)| ask(child)).collect::<Result<Vec<_>>>()?;
        let verdicts = answers.chunks(left.len().max(1)).map(|chunk| Verdicts::new(left, chunk));
        let pairs = children.into_iter().zip(verdicts);
        Ok(pairs.map(|((action, _), winners)| Choice { action, winners }).collect())
    }

    /// The first action after which the answer to `question` is yes, trying first those that look
    /// best for `side`.
    fn first_action(
        &self,
        state: &G::State,
        side: PlayerSet,
        question: Option<Question>,
    ) -> Result<Option<G::Action>> {
        let mut children = self.children(state);
        children.sort_by_cached_key(|(_, child)| Reverse(self.game.promise(child, side)));
        self.first_of(children, question)
    }

    /// An action after which `winner` may still win. Those that leave it a close question whether
    /// the winner can force that come last, since the winner's next turn would have to settle it.
    fn action_towards(
        &self,
        state: &G::State,
        actor: usize,
        winner: Option<usize>,
    ) -> Result<Option<G::Action>> {
        let mut children = self.children(state);
        children.sort_by_cached_key(|(_, child)| {
            let ease = |winner| self.ease(child, PlayerSet::only(winner), &mut { LOOK_AHEAD });
            // An ease of zero is no guess at all.
            let margins =
                winner.map(ease).filter(|&ease| ease != 0).map(|ease| ease.abs() / MARGIN);
            let closeness = margins.map_or(0, |margins| (CLEAR_MARGINS - margins).max(0));
            (closeness, Reverse(self.game.promise(child, PlayerSet::only(actor))))
        });
        self.first_of(children, winner.map(Question::MayWin))
    }

    /// An action that keeps the forced win of `coalition`. The easiest comes first, so
    /// that a wide lead is not let shrink until it is hard to prove.
    pub fn winning_action(
        &self,
        state: &G::State,
        coalition: PlayerSet,
    ) -> Result<Option<G::Action>> {
        if self.ask(state, Question::Forces(coalition))? != Some(true) {
            return Ok(None);
        }
        let mut children = self.children(state);
        children.sort_by_cached_key(|(_, child)| {
            let ease = self.ease(child, coalition, &mut { LOOK_AHEAD });
            Reverse((ease, self.game.promise(child, coalition)))
        });
        // The table now has the proof of one of them, which the first round finds.
        let easiest = self.alone(|mut prover| easiest_win(&mut prover, &children, coalition))?;
        Ok(easiest.map(|index| children.swap_remove(index).0))
    }

    /// A guess at how easily the coalition wins, by the nearest contests within `steps` positions.
    /// It is highest if they are settled in its favour.
    fn ease(&self, state: &G::State, coalition: PlayerSet, steps: &mut u32) -> i32 {
        if let Some(contest) = self.game.contest(state, coalition) {
            let sure = contest.settled().map(|wins| if wins { i32::MAX } else { -i32::MAX });
            let ease = sure.unwrap_or_else(|| contest.promise().clamp(1 - i32::MAX, i32::MAX - 1));
            return if contest.coalition_acts() { ease } else { -ease };
        }
        if G::DECISIVE && self.game.players_left(state).is_subset(coalition) {
            return i32::MAX;
        }
        let (Turn::Player(actor), 1..) = (self.game.turn(state), *steps) else { return 0 };
        *steps -= 1;
        let (is_member, mut next) = (coalition.contains(actor), Vec::new());
        let side = if is_member { coalition } else { self.game.players_left(state) - coalition };
        self.game.successors(state, Some(side), &mut next);
        let mut best = if is_member { -i32::MAX } else { i32::MAX };
        for next in &next {
            let ease = self.ease(next, coalition, steps);
            best = if is_member { best.max(ease) } else { best.min(ease) };
            if best == if is_member { i32::MAX } else { -i32::MAX } {
                break;
            }
        }
        best
    }

    fn first_of(
        &self,
        children: Vec<(G::Action, G::State)>,
        question: Option<Question>,
    ) -> Result<Option<G::Action>> {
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
                children.iter().map(|(_, child)| self.ask(child, aim)).collect::<Result<_>>()?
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
                Turn::Player(actor) => self.action_towards(&state, actor, winner)?,
                Turn::Chance => self.first_action(&state, winners.proven, goal)?,
            };
            let Some(action) = action else { break };
            state = self.game.next(&state, &action);
            line.push(action);
        }
        Ok((line, self.game.turn(&state) == Turn::Over))
    }

    /// Each action that can happen, with the state after it.
    pub fn children(&self, state: &G::State) -> Vec<(G::Action, G::State)> {
        let actions = match self.game.turn(state) {
            Turn::Over => Vec::new(),
            Turn::Player(_) => self.game.actions(state),
            Turn::Chance => super::prover::chance_actions(self.game, state).collect(),
        };
        actions.into_iter().map(|action| (action.clone(), self.game.next(state, &action))).collect()
    }
}
