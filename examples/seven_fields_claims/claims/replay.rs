//! Lines of play with known cards.

use parlour::games::seven_fields::{Action, SevenFields, State};
use parlour::{Game, Turn};

use super::Fallible;

/// The state after each player has picked these cards, from the lowest, and the `actions` followed.
pub fn play(game: &SevenFields, cards: &[&[u8]], actions: &[Action]) -> Fallible<State> {
    let mut state = game.start();
    for &fields in cards {
        let is_wanted = |action: &Action| matches!(action, Action::Pick(c) if c.fields() == fields);
        let pick = game.actions(&state).into_iter().find(is_wanted);
        state = game.next(&state, &pick.ok_or(format!("{fields:?} cannot be picked"))?);
    }
    for action in actions {
        if game.turn(&state) == Turn::Over || !game.actions(&state).contains(action) {
            return Err(format!("\"{action}\" is not legal").into());
        }
        state = game.next(&state, action);
    }
    Ok(state)
}

/// Every ending that can follow `state`.
pub fn endings(game: &SevenFields, state: State) -> Vec<State> {
    if game.turn(&state) == Turn::Over {
        return vec![state];
    }
    game.actions(&state)
        .iter()
        .flat_map(|action| endings(game, game.next(&state, action)))
        .collect()
}

pub fn payoff(game: &SevenFields, ending: &State, player: usize) -> f64 {
    game.payoff(ending, player).to_f64()
}

/// The ending after `state` that is best for `player`, and what it pays them.
pub fn best_ending(game: &SevenFields, state: State, player: usize) -> Fallible<(State, f64)> {
    let paid = |ending: State| {
        let payoff = payoff(game, &ending, player);
        (ending, payoff)
    };
    let all = endings(game, state).into_iter().map(paid);
    Ok(all.reduce(|best, next| if next.1 > best.1 { next } else { best }).ok_or("no ending")?)
}

pub fn winners(game: &SevenFields, ending: &State) -> Fallible<Vec<usize>> {
    let fields = game.final_fields(ending).ok_or("the game is not over")?;
    Ok(game.winners(&fields, ending.table().holder())?)
}
