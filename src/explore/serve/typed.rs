//! The one part of the server that is compiled for each game.

use std::any::Any;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use serde_json::Value;

use super::hint::Hint;
use super::table::{Order, Outline, Position, Table};
use crate::explore::lines::{Labels, Lines};
use crate::explore::report::names::{action_names, player_names};
use crate::explore::{Advice, Advisor, report};
use crate::formats::saved::SavedSolution;
use crate::game::presentation::ScorePresenter;
use crate::game::stages::Stages;
use crate::{Budget, Error, Evaluator, Game, Number, Result, Size, Solution, Solver, Study, Turn};

/// The longest evaluation of a strategy whose solver made none, and so may never end.
const DOUBTFUL_EVALUATION: Duration = Duration::from_secs(10);

/// Calls `attend` with the game and the strategy of `file`, and again after each solve. It returns
/// once `attend` does so without one.
pub(super) fn host<G: Game + Any>(
    game: &G,
    mut file: Option<SavedSolution>,
    think: Duration,
    attend: &dyn Fn(&dyn Table) -> Result<()>,
) -> Result<()> {
    let evaluate = |file: &SavedSolution| file.evaluated(game, &budget(file.summary().nash_conv));
    let mut solution = file.as_ref().map(evaluate).transpose()?;
    loop {
        let advisor = match &solution {
            Some(found) => {
                Some(Advisor::within(game, found.profile(), &budget(found.summary().nash_conv))?)
            }
            None => Advisor::unsolved(game).ok(),
        };
        let table = Typed {
            game,
            file: file.take(),
            solution: solution.as_ref(),
            advisor: advisor.map(|advisor| advisor.think(think)),
            study: OnceLock::new(),
            next: OnceLock::new(),
        };
        attend(&table)?;
        let Some(next) = table.into_next() else { return Ok(()) };
        solution = Some(next);
    }
}

fn budget(nash_conv: Option<f64>) -> Budget {
    nash_conv.map_or(Budget::new().time(DOUBTFUL_EVALUATION), |_| Budget::new())
}

fn unsolved() -> Error {
    Error::unsupported("this game has no strategy yet; solve it first")
}

struct Typed<'a, G: Game> {
    game: &'a G,
    /// Where `solution` comes from, if it was saved. Only the file has the solver's state.
    file: Option<SavedSolution>,
    solution: Option<&'a Solution<G>>,
    advisor: Option<Advisor<'a, G>>,
    /// The values of the actions, in a game whose advice has none.
    study: OnceLock<Option<Study<'a, G>>>,
    next: OnceLock<Solution<G>>,
}

impl<'a, G: Game + Any> Typed<'a, G> {
    fn into_next(self) -> Option<Solution<G>> {
        self.next.into_inner()
    }

    fn advisor(&self) -> Result<&Advisor<'a, G>> {
        self.advisor.as_ref().ok_or_else(unsolved)
    }

    fn study(&self) -> Option<&Study<'a, G>> {
        let find = || {
            let budget = budget(None);
            Size::estimate(self.game).ok().filter(|size| size.is_small(budget.memory))?;
            Evaluator::new(self.game)
                .budget(budget)
                .study_with(self.solution?.profile(), false)
                .ok()
        };
        self.study.get_or_init(find).as_ref()
    }

    /// The solution with the solver's state. It is a copy, so that a failed solve loses nothing.
    fn resumable(&self) -> Result<Option<Solution<G>>> {
        let copy = |solution: &Solution<G>| Solution {
            profile: solution.profile.clone(),
            summary: solution.summary.clone(),
            history: solution.history.clone(),
            checkpoint: solution.checkpoint.clone(),
            exact_choices: Vec::new(),
            ..*solution
        };
        match &self.file {
            Some(file) => file.solution(self.game).map(Some),
            None => Ok(self.solution.map(copy)),
        }
    }
}

impl<G: Game + Any> Table for Typed<'_, G> {
    fn outline(&self) -> Result<Outline> {
        let (game, presenter) = (self.game, self.game.presenter());
        let guide = |it: &Advisor<G>| if it.is_table_player() { "player" } else { "saved" };
        Ok(Outline {
            title: presenter.map(|it| it.title()).unwrap_or_default(),
            playable: presenter
                .and_then(|it| it.playable())
                .unwrap_or_else(|| (0..game.players()).collect()),
            guide: self.advisor.as_ref().map(guide),
            run: self.solution.map_or(Ok(Value::Null), |found| report::run(game, found))?,
        })
    }

    fn names(&self) -> Vec<String> {
        player_names(self.game)
    }

    fn start(&self) -> Box<dyn Position + '_> {
        let state = self.game.start();
        let actions = actions_at(self.game, &state);
        Box::new(At { table: self, state, actions, taken: Vec::new(), round_end: None })
    }

    fn scores(&self) -> Option<(&dyn ScorePresenter, &dyn Stages)> {
        Some((self.game.presenter()?.score_presenter()?, self.game.staged_form()?.stages))
    }

    fn read_score(&self, text: &str) -> Result<Option<u64>> {
        self.advisor()?.read_score(text)
    }

    fn visit(&self, score: Option<u64>, work: &mut dyn FnMut(&Lines, &Labels)) -> Result<()> {
        self.advisor()?.visit(score, work)
    }

    fn advise(&self, score: Option<u64>, hand: &str, history: &str) -> Result<Advice> {
        self.advisor()?.read(score, hand, history)
    }

    fn solve(&self, Order { time, target, stop, on_progress }: Order) -> Result<()> {
        // On threads of its own it keeps no question waiting.
        let mut solver = Solver::new(self.game).threads(rayon::current_num_threads());
        solver = solver.time(time).stop_handle(stop).on_progress(on_progress);
        if let Some(target) = target {
            solver = solver.target(target);
        }
        if let Some(earlier) = self.resumable()? {
            solver = solver.resume(earlier);
        }
        let solution = solver.solve()?;
        self.next.get_or_init(|| solution);
        Ok(())
    }

    fn save(&self, path: &Path) -> Result<()> {
        self.resumable()?.ok_or_else(unsolved)?.save(self.game, path)
    }
}

fn actions_at<G: Game>(game: &G, state: &G::State) -> Vec<G::Action> {
    if game.turn(state) == Turn::Over { Vec::new() } else { game.actions(state) }
}

struct At<'t, 'a, G: Game> {
    table: &'t Typed<'a, G>,
    state: G::State,
    actions: Vec<G::Action>,
    /// The actions of the present round, or of the one that has just ended.
    taken: Vec<(Turn, G::Action)>,
    /// The last state of that round.
    round_end: Option<G::State>,
}

impl<G: Game + Any> At<'_, '_, G> {
    fn view(&self) -> Result<(usize, G::View)> {
        match self.turn() {
            Turn::Player(player) => Ok((player, self.table.game.view(&self.state))),
            _ => Err(Error::option("address", "it is no player's turn")),
        }
    }
}

impl<G: Game + Any> Position for At<'_, '_, G> {
    fn turn(&self) -> Turn {
        self.table.game.turn(&self.state)
    }

    fn count(&self) -> usize {
        self.actions.len()
    }

    fn labels(&self) -> Vec<String> {
        match self.turn() {
            Turn::Player(_) => action_names(self.table.game, &self.actions),
            _ => self.actions.iter().map(|action| self.table.game.action_label(action)).collect(),
        }
    }

    fn chances(&self) -> Vec<f64> {
        self.table.game.chances(&self.state).iter().map(Number::to_f64).collect()
    }

    fn payoffs(&self) -> Vec<f64> {
        let game = self.table.game;
        (0..game.players()).map(|player| game.payoff(&self.state, player).to_f64()).collect()
    }

    fn is_forced(&self) -> bool {
        self.count() == 1 && self.table.game.presenter().is_some_and(|it| it.skips_forced_moves())
    }

    fn tell(&self, action: usize, person: usize) -> String {
        let presenter = self.table.game.presenter();
        presenter.map(|it| it.tell(&self.state, &self.actions[action], person)).unwrap_or_default()
    }

    fn take(&mut self, action: usize) {
        let (game, action) = (self.table.game, self.actions.swap_remove(action));
        if self.round_end.take().is_some() {
            self.taken.clear();
        }
        let next = game.next(&self.state, &action);
        self.taken.push((self.turn(), action));
        let before = std::mem::replace(&mut self.state, next);
        if game.presenter().is_some_and(|it| it.score(&before) != it.score(&self.state)) {
            self.round_end = Some(before);
        }
        self.actions = actions_at(game, &self.state);
    }

    fn has_ended_round(&self) -> bool {
        self.round_end.is_some()
    }

    fn scene(&self) -> String {
        let (game, Ok((_, view))) = (self.table.game, self.view()) else { return String::new() };
        game.presenter().and_then(|it| it.scene(&view)).unwrap_or_else(|| game.view_label(&view))
    }

    fn picture(&self, viewer: Option<usize>) -> Option<Value> {
        let taken = if self.has_ended_round() { &[] } else { &self.taken[..] };
        self.table.game.presenter()?.picture(&self.state, taken, viewer)
    }

    fn last_picture(&self) -> Option<Value> {
        let state = self.round_end.as_ref().unwrap_or(&self.state);
        self.table.game.presenter()?.picture(state, &self.taken, None)
    }

    fn ending(&self) -> String {
        let game = self.table.game;
        game.presenter().and_then(|it| it.ending(&self.state)).unwrap_or_else(|| {
            let labels: Vec<_> = self.taken.iter().map(|(_, it)| game.action_label(it)).collect();
            format!("The game went: {}.", labels.join(", "))
        })
    }

    fn mix(&self) -> Result<Vec<f64>> {
        let (player, view) = self.view()?;
        self.table.advisor()?.play(player, &view, &self.actions)
    }

    fn hint(&self) -> Result<Hint> {
        let (player, view) = self.view()?;
        let mut hint = Hint::from(self.table.advisor()?.advise(player, &view, &self.actions)?);
        if hint.actions.iter().all(|action| action.rough_value.is_none())
            && let Some(decision) = self.table.study().and_then(|it| it.decision(player, &view))
        {
            let values = decision.action_values.into_iter().flatten();
            hint.actions.iter_mut().zip(values).for_each(|(it, value)| it.value = Some(value));
        }
        Ok(hint)
    }
}
