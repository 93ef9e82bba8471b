//! A game from outside the crate gets advice and a chart through the presenter.

use parlour::explore::Advisor;
use parlour::game::presentation::{Cell, Chart, HandPresenter, Presenter};
use parlour::game::{Hands, Place, Presentation, PublicForm, PublicGame};
use parlour::{Algorithm, Game, Number, Profile, Result, Turn};

use crate::assert_near;
use crate::report::{assert_consistent, body};

/// Each player gets a weak or a strong hand. Player 0 gives up (0) or bets (1), and player 1 then
/// gives up or calls.
struct Bluff;

type View = (usize, Vec<usize>);

fn payoff(hands: [usize; 2], path: &[usize], player: usize) -> i32 {
    let first = match path {
        [0] => -1,
        [1, 0] => 1,
        _ => 2 * (hands[0] as i32 - hands[1] as i32),
    };
    [first, -first][player]
}

impl Game for Bluff {
    /// Both hands, and then the public actions.
    type State = Vec<usize>;
    type Action = usize;
    type View = View;

    fn players(&self) -> usize {
        2
    }

    fn start(&self) -> Vec<usize> {
        Vec::new()
    }

    fn turn(&self, state: &Vec<usize>) -> Turn {
        state.get(2..).map_or(Turn::Chance, |path| self.public_turn(&path.to_vec()))
    }

    fn actions(&self, _: &Vec<usize>) -> Vec<usize> {
        vec![0, 1]
    }

    fn next(&self, state: &Vec<usize>, action: &usize) -> Vec<usize> {
        self.public_next(state, *action)
    }

    fn view(&self, state: &Vec<usize>) -> View {
        (state[state.len() - 2], state[2..].to_vec())
    }

    fn payoff(&self, state: &Vec<usize>, player: usize) -> Number {
        payoff([state[0], state[1]], &state[2..], player).into()
    }

    fn constant_sum(&self) -> Option<f64> {
        Some(0.0)
    }

    fn public_form(&self) -> Option<PublicForm<'_, Self>> {
        Some(PublicForm::new(self))
    }

    fn presenter(&self) -> Option<Presentation<'_, Self>> {
        Some(self)
    }
}

impl PublicGame for Bluff {
    type Public = Vec<usize>;

    fn hands(&self, _: usize) -> Hands<'_> {
        Hands::Dealt(&[0.5, 0.5])
    }

    fn public_start(&self) -> Vec<usize> {
        Vec::new()
    }

    fn public_turn(&self, path: &Vec<usize>) -> Turn {
        if matches!(path[..], [] | [1]) { Turn::Player(path.len()) } else { Turn::Over }
    }

    fn public_actions(&self, _: &Vec<usize>) -> usize {
        2
    }

    fn public_next(&self, path: &Vec<usize>, action: usize) -> Vec<usize> {
        [&path[..], &[action]].concat()
    }

    fn showdown(&self, path: &Vec<usize>, player: usize, reach: &[&[f64]], values: &mut [f64]) {
        for (own, value) in values.iter_mut().enumerate() {
            let against = |other| payoff([[own, other], [other, own]][player], path, player);
            *value = (0..2).map(|other| reach[1 - player][other] * f64::from(against(other))).sum();
        }
    }

    fn locate(&self, _: usize, (hand, path): &View) -> Option<Place> {
        Some(Place::Turn { path: path.clone(), hand: *hand })
    }

    fn view_at(&self, _: usize, place: &Place) -> Option<(View, Vec<usize>)> {
        let Place::Turn { path, hand } = place else { return None };
        Some(((*hand, path.clone()), vec![0, 1]))
    }
}

impl Presenter<Vec<usize>, usize, View> for Bluff {
    fn title(&self) -> String {
        "Bluff".into()
    }

    fn read_situation(
        &self,
        _: Option<u64>,
        hand: &str,
        history: &str,
    ) -> Result<(usize, View, Vec<usize>)> {
        let path = if history == "bet" { vec![1] } else { Vec::new() };
        Ok((path.len(), (usize::from(hand == "strong"), path), vec![0, 1]))
    }

    fn hand_presenter(&self) -> Option<&dyn HandPresenter> {
        Some(self)
    }
}

impl HandPresenter for Bluff {
    fn chart(&self) -> Option<&dyn Chart> {
        Some(self)
    }
}

impl Chart for Bluff {
    fn cells(&self, _: usize, _: &[usize]) -> Vec<Cell> {
        vec![Cell::new("weak", [1]), Cell::new("strong", [0])]
    }
}

#[test]
fn it_has_advice_with_values() {
    let profile = Profile::uniform(&Bluff);
    let advice = Advisor::new(&Bluff, &profile).unwrap().ask("strong", "bet").unwrap();
    assert_eq!(advice.player, 1);
    assert_near(advice.actions[0].value.unwrap(), -1.0, 1e-12);
    assert_near(advice.actions[1].value.unwrap(), 1.0, 1e-12);
}

#[test]
fn it_has_a_chart() {
    let body = body(&Bluff, Algorithm::Auto, 50);
    assert_consistent(&body);
    assert_eq!(body["kind"], "hands");
    assert_eq!(body["charts"][0]["cells"][0]["label"], "strong");
    assert_near(body["coverage"].as_f64().unwrap(), 1.0, 0.01);
}
