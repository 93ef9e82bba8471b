//! A match as a [`Game`] in one tree, and as a [`StagedGame`].

use std::sync::Arc;

use super::layout::Layout;
use super::options::Goal;
use super::survival::{chances_of_outlasting, chances_of_passing_out};
use super::{Match, Standing};
use crate::game::{Presentation, Stage, StagedForm, StagedGame};
use crate::games::liars_dice::payoffs::Payoffs;
use crate::games::liars_dice::{Action, Dice, LiarsDice, State, View};
use crate::{Game, Number, Turn};

/// A point of play in a [`Match`].
#[derive(Clone, Debug)]
pub struct MatchState {
    current: Arc<CurrentRound>,
    round: State,
}

/// What stays the same throughout a round. After the last one, all but the standing are its.
#[derive(Debug)]
struct CurrentRound {
    standing: Standing,
    seats: Vec<usize>,
    layout: Arc<Layout>,
    /// What each player remembers of the earlier rounds.
    memories: Vec<Arc<Vec<Memory>>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Memory {
    standing: Standing,
    /// The player's own rolls and all the actions.
    view: View,
    /// Each seat's hidden dice at the call.
    shown: Vec<Dice>,
}

impl MatchState {
    /// The score at which the present round began, or the final one.
    pub fn standing(&self) -> Standing {
        self.current.standing
    }

    /// The state of the round that [`Match::round_at`] gives for the standing, or of the last one.
    pub fn round(&self) -> &State {
        &self.round
    }
}

/// What a player of a [`Match`] sees: the earlier rounds, the score and the present round.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MatchView {
    earlier: Arc<Vec<Memory>>,
    standing: Standing,
    round: View,
}

impl MatchView {
    /// The score.
    pub fn standing(&self) -> Standing {
        self.standing
    }

    /// The view of the round that [`Match::round_at`] gives for the standing.
    pub fn round(&self) -> &View {
        &self.round
    }
}

impl Match {
    fn round_of<'a>(&self, state: &'a MatchState) -> &'a LiarsDice {
        state.current.layout.round(self)
    }

    /// The state after the round of `current` has come to the state `called`.
    fn settle(&self, current: &CurrentRound, called: State) -> MatchState {
        let (round, seats) = (current.layout.round(self), &current.seats);
        let (call, surplus) = round.surplus(&called);
        let standing = self.after(&current.standing, seats, &current.layout.verdict(call, surplus));
        let Some(layout) = self.layout_at(&standing) else {
            let (seats, layout) = (seats.clone(), current.layout.clone());
            let current = Arc::new(CurrentRound { standing, seats, layout, memories: Vec::new() });
            return MatchState { current, round: called };
        };
        let shown: Vec<Dice> = (0..seats.len()).map(|s| round.hidden_dice(&called, s)).collect();
        let mut memories = current.memories.clone();
        for (seat, &player) in seats.iter().enumerate() {
            let view = LiarsDice::view_of(&called, seat as u8);
            let memory = Memory { standing: current.standing, view, shown: shown.clone() };
            Arc::make_mut(&mut memories[player]).push(memory);
        }
        self.begin_round(standing, layout, memories)
    }

    fn begin_round(
        &self,
        standing: Standing,
        layout: Arc<Layout>,
        memories: Vec<Arc<Vec<Memory>>>,
    ) -> MatchState {
        let (round, seats) = (layout.round(self).start(), self.seats(&standing));
        MatchState { current: Arc::new(CurrentRound { standing, seats, layout, memories }), round }
    }

    fn round_label(&self, standing: &Standing, view: &View) -> String {
        let round = self.round_at(standing).map(|round| round.view_label(view));
        format!("({standing}) {}", round.unwrap_or_default())
    }
}

impl Game for Match {
    type State = MatchState;
    type Action = Action;
    type View = MatchView;

    fn players(&self) -> usize {
        self.first_round().players()
    }

    fn start(&self) -> MatchState {
        let standing = self.first_standing();
        let layout = self.layout_at(&standing).expect("a match has a first round");
        self.begin_round(standing, layout, vec![Arc::default(); self.players()])
    }

    fn turn(&self, state: &MatchState) -> Turn {
        match self.round_of(state).turn(&state.round) {
            Turn::Player(seat) => Turn::Player(state.current.seats[seat]),
            turn => turn,
        }
    }

    fn actions(&self, state: &MatchState) -> Vec<Action> {
        self.round_of(state).actions(&state.round)
    }

    fn chances(&self, state: &MatchState) -> Vec<Number> {
        self.round_of(state).chances(&state.round)
    }

    fn next(&self, state: &MatchState, action: &Action) -> MatchState {
        let round = self.round_of(state).next(&state.round, action);
        match action {
            Action::Call | Action::Calza => self.settle(&state.current, round),
            _ => MatchState { current: state.current.clone(), round },
        }
    }

    fn view(&self, state: &MatchState) -> MatchView {
        let earlier = match self.turn(state) {
            Turn::Player(player) => state.current.memories[player].clone(),
            _ => Arc::default(),
        };
        let round = self.round_of(state).view(&state.round);
        MatchView { earlier, standing: state.standing(), round }
    }

    fn payoff(&self, state: &MatchState, player: usize) -> Number {
        self.final_payoff(&state.current.standing, player)
    }

    fn action_label(&self, action: &Action) -> String {
        action.to_string()
    }

    fn view_label(&self, view: &MatchView) -> String {
        let recall = |Memory { standing, view, shown }: &Memory| {
            format!("{}, showing {shown:?}; ", self.round_label(standing, view))
        };
        let earlier: String = view.earlier.iter().map(recall).collect();
        earlier + &self.round_label(&view.standing, &view.round)
    }

    fn constant_sum(&self) -> Option<f64> {
        Some(match self.shared.goal {
            Goal::KeepDice => 1.0,
            Goal::Tavern { mugs, thirst } => mugs as f64 * (thirst - 1.0),
            Goal::LastStanding { .. } => 0.0,
        })
    }

    fn staged_form(&self) -> Option<StagedForm<'_, Self>> {
        Some(StagedForm::new(self))
    }

    fn presenter(&self) -> Option<Presentation<'_, Self>> {
        Some(self)
    }
}

impl StagedGame for Match {
    type Round = LiarsDice;

    fn first_score(&self) -> u64 {
        self.first_standing().score()
    }

    fn stage(&self, score: u64) -> Stage {
        let Some(standing) = self.standing(score) else { return Stage::Over(Vec::new()) };
        let Some(layout) = self.layout_at(&standing) else {
            let payoff = |player| self.final_payoff(&standing, player).to_f64();
            return Stage::Over((0..self.players()).map(payoff).collect());
        };
        let seats = self.seats(&standing);
        let next = layout.verdicts.iter().map(|one| self.after(&standing, &seats, one).score());
        Stage::Round { kind: layout.kind, next: next.collect(), seats }
    }

    fn round(&self, kind: u64, payoffs: &[Vec<f64>], constant_sum: Option<f64>) -> LiarsDice {
        let layout = self.layout(kind);
        let payoff =
            |call, surplus, seat: usize| Number::from(payoffs[seat][layout.outcome(call, surplus)]);
        let shared = layout.round(self).shared.clone();
        LiarsDice { payoffs: Arc::new(Payoffs::new(&shared.options, constant_sum, payoff)), shared }
    }

    fn split_view(&self, view: &MatchView) -> (u64, View) {
        (view.standing.score(), view.round.clone())
    }

    fn join_view(&self, score: u64, round: View) -> MatchView {
        let standing = self.standing(score).unwrap_or_else(|| self.first_standing());
        MatchView { earlier: Arc::default(), standing, round }
    }

    fn score_label(&self, score: u64) -> String {
        self.standing(score).map_or_else(|| score.to_string(), |standing| standing.to_string())
    }

    fn estimated_values(&self, score: u64) -> Option<Vec<f64>> {
        let standing = self.standing(score)?;
        match &self.shared.goal {
            Goal::KeepDice => Some(chances_of_outlasting(standing.counts(), self.kind())),
            Goal::LastStanding { limits } => {
                let left =
                    limits.iter().zip(standing.counts()).map(|(all, &had)| all - usize::from(had));
                let value = |chance: f64| (1.0 - chance) / (limits.len() - 1) as f64 - chance;
                Some(
                    chances_of_passing_out(&left.collect::<Vec<_>>())
                        .into_iter()
                        .map(value)
                        .collect(),
                )
            }
            Goal::Tavern { .. } => None,
        }
    }
}
