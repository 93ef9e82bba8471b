//! Games whose stages are at fault.

use parlour::game::{Stage, StagedForm, StagedGame};
use parlour::games::liars_dice::{
    Action, LiarsDice, Match, MatchKind, MatchState, MatchView, View,
};
use parlour::{Error, Game, Number, Solver, Turn};

/// A sound match, whose stages are changed by a function of the score.
struct Altered(Match, fn(u64, &mut Stage));

impl Game for Altered {
    type State = MatchState;
    type Action = Action;
    type View = MatchView;

    fn players(&self) -> usize {
        self.0.players()
    }

    fn start(&self) -> MatchState {
        self.0.start()
    }

    fn turn(&self, state: &MatchState) -> Turn {
        self.0.turn(state)
    }

    fn actions(&self, state: &MatchState) -> Vec<Action> {
        self.0.actions(state)
    }

    fn next(&self, state: &MatchState, action: &Action) -> MatchState {
        self.0.next(state, action)
    }

    fn view(&self, state: &MatchState) -> MatchView {
        self.0.view(state)
    }

    fn payoff(&self, state: &MatchState, player: usize) -> Number {
        self.0.payoff(state, player)
    }

    fn staged_form(&self) -> Option<StagedForm<'_, Self>> {
        Some(StagedForm::new(self))
    }
}

impl StagedGame for Altered {
    type Round = LiarsDice;

    fn first_score(&self) -> u64 {
        self.0.first_score()
    }

    fn stage(&self, score: u64) -> Stage {
        let mut stage = self.0.stage(score);
        self.1(score, &mut stage);
        stage
    }

    fn round(&self, kind: u64, payoffs: &[Vec<f64>], constant_sum: Option<f64>) -> LiarsDice {
        self.0.round(kind, payoffs, constant_sum)
    }

    fn split_view(&self, view: &MatchView) -> (u64, View) {
        self.0.split_view(view)
    }

    fn join_view(&self, score: u64, view: View) -> MatchView {
        self.0.join_view(score, view)
    }
}

fn altered(change: fn(u64, &mut Stage)) -> Altered {
    let round = LiarsDice::builder().dice([1, 1]).faces(2);
    let builder = Match::builder(MatchKind::LastStanding).round(round).limits([2, 1]);
    Altered(builder.build().unwrap(), change)
}

#[track_caller]
fn assert_fault<T: std::fmt::Debug>(result: parlour::Result<T>, cause: &str) {
    let error = result.unwrap_err();
    assert!(
        matches!(error, Error::InvalidGame { .. }) && error.to_string().contains(cause),
        "{error}"
    );
}

#[test]
fn stages_that_describe_another_game_fail_the_check() {
    assert!(parlour::check(&altered(|_, _| {})).is_ok());
    let reversed = altered(|_, stage| {
        if let Stage::Over(payoffs) = stage {
            payoffs.reverse();
        }
    });
    assert_fault(parlour::check(&reversed), "in stages");
}

#[test]
fn stages_that_break_the_rules_are_refused() {
    let endless = altered(|score, stage| {
        if let Stage::Round { next, .. } = stage {
            next[0] = score;
        }
    });
    let crowded = altered(|_, stage| {
        if let Stage::Round { seats, .. } = stage {
            seats.fill(0);
        }
    });
    let unpaid = altered(|_, stage| {
        if let Stage::Over(payoffs) = stage {
            payoffs.pop();
        }
    });
    assert_fault(Solver::new(&endless).solve(), "a score can come twice");
    assert_fault(Solver::new(&crowded).solve(), "different players");
    assert_fault(Solver::new(&unpaid).solve(), "finite payoff");
}
