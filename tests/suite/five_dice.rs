//! The bound for five dice each, found again by a plain best response that knows only the base
//! trait: no public form, no groups of hands, no default actions.

use parlour::games::liars_dice::{Action, LiarsDice, State};
use parlour::{Game, Profile, Solver, Turn};

use crate::support::assert_close;

struct Responder<'a> {
    game: &'a LiarsDice,
    profile: &'a Profile<LiarsDice>,
    player: usize,
    /// For each bid, what the bidder wins when it is called: by the caller's hand, then their own.
    payoffs: &'a [(Action, Vec<Vec<f32>>)],
}

impl Responder<'_> {
    /// What each own hand wins by a best response. There is a state for each hand with which the
    /// opponent comes here, with the hand's number and reach. `line` is the actions so far.
    fn values(&self, states: &[(usize, f64, State)], line: &[Action]) -> Vec<f64> {
        let (game, hands) = (self.game, self.payoffs[0].1.len());
        let Turn::Player(mover) = game.turn(&states[0].2) else {
            return self.showdown(states, line);
        };
        let actions = game.actions(&states[0].2);
        let mix = |(_, _, state): &(_, _, State)| match mover == self.player {
            true => vec![1.0; actions.len()],
            false => self.profile.probabilities(game, mover, &game.view(state), &actions).unwrap(),
        };
        let mixes: Vec<Vec<f64>> = states.iter().map(mix).collect();
        let mut values = vec![if mover == self.player { f64::MIN } else { 0.0 }; hands];
        for (index, action) in actions.iter().enumerate() {
            let takers = states.iter().zip(&mixes).filter(|(_, mix)| mix[index] > 0.0);
            let after: Vec<_> = takers
                .map(|((hand, reach, state), mix)| {
                    (*hand, reach * mix[index], game.next(state, action))
                })
                .collect();
            if !after.is_empty() {
                let found = self.values(&after, &[line, &[*action]].concat());
                for (value, found) in values.iter_mut().zip(found) {
                    *value = if mover == self.player { value.max(found) } else { *value + found };
                }
            }
        }
        values
    }

    fn showdown(&self, states: &[(usize, f64, State)], line: &[Action]) -> Vec<f64> {
        let (bid, bidder) = (line[line.len() - 2], line.len() % 2);
        let (_, won) = self.payoffs.iter().find(|(known, _)| *known == bid).unwrap();
        let mut values = vec![0.0; won.len()];
        for &(other, reach, _) in states {
            for (own, value) in values.iter_mut().enumerate() {
                let payoff = if bidder == self.player { won[other][own] } else { -won[own][other] };
                *value += reach * f64::from(payoff);
            }
        }
        values
    }
}

#[test]
fn a_plain_best_response_gives_the_same_bounds() {
    let game = &LiarsDice::builder().dice([5, 5]).build().unwrap();
    let solution = Solver::new(game).iterations(61).solve().unwrap();
    let rolls = game.actions(&game.start());
    let prior: Vec<f64> = game.chances(&game.start()).iter().map(|p| p.to_f64()).collect();
    let deal = |first: usize, second: usize| {
        game.next(&game.next(&game.start(), &rolls[first]), &rolls[second])
    };
    assert_eq!((rolls.len(), game.turn(&deal(0, 0))), (252, Turn::Player(0)));

    let deals: Vec<Vec<State>> =
        (0..252).map(|caller| (0..252).map(|bidder| deal(bidder, caller)).collect()).collect();
    let table = |bid: Action| {
        let won = |state: &State| {
            game.payoff(&game.next(&game.next(state, &bid), &Action::Call), 0).to_f64() as f32
        };
        (bid, deals.iter().map(|row| row.iter().map(won).collect()).collect())
    };
    let payoffs: Vec<_> = game.actions(&deal(0, 0)).into_iter().map(table).collect();

    let [first, second] = [0, 1].map(|player| {
        let state = |hand| if player == 0 { deal(0, hand) } else { deal(hand, 0) };
        let states: Vec<_> = (0..252).map(|hand| (hand, prior[hand], state(hand))).collect();
        let responder = Responder { game, profile: solution.profile(), player, payoffs: &payoffs };
        responder.values(&states, &[]).iter().zip(&prior).map(|(value, p)| value * p).sum::<f64>()
    });
    let bounds = solution.bounds().unwrap();
    assert!(bounds.low() <= -second && first <= bounds.high(), "{bounds:?}: {first} {second}");
    assert_close(&[bounds.low(), bounds.high()], &[-second, first], 1e-11);
}
