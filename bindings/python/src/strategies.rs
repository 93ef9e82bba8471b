//! Strategies to and from lists, for a game of any type.

use std::sync::Arc;

use parlour::formats::strategy_list::InformationSets;
use parlour::{Budget, Game, Profile, Turn};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::errors::{Fault, Result};

pub fn sets<'a, G: Game>(
    game: &'a G,
    first: Option<usize>,
    budget: &Budget,
) -> Result<InformationSets<'a, G>> {
    Ok(match first {
        Some(most) => InformationSets::first(game, most, budget)?,
        None => InformationSets::all(game, budget)?,
    })
}

/// The profile with these probabilities, in the order of a strategy list. The evaluation checks them.
pub fn from_list<G: Game + 'static>(
    game: &G,
    mixes: Vec<Vec<f64>>,
    budget: &Budget,
) -> Result<Profile<G>> {
    let mut tables = vec![FxHashMap::default(); game.players()];
    for ((player, view), mix) in sets(game, None, budget)?.views().zip(mixes) {
        tables[player].insert(view.clone(), mix);
    }
    let mut profile = Profile::uniform(game);
    for (player, table) in tables.into_iter().map(Arc::new).enumerate() {
        let look_up =
            move |view: &G::View, _: &[G::Action]| table.get(view).cloned().unwrap_or_default();
        profile = profile.with_player(player, look_up)?;
    }
    Ok(profile)
}

/// A player's turn.
pub struct TurnAfter<G: Game> {
    pub history: Vec<G::Action>,
    pub player: usize,
    pub view: G::View,
    pub actions: Vec<G::Action>,
}

/// The turn after the actions with these labels, chance's included.
pub fn turn_after<G: Game>(game: &G, history: &[String]) -> Result<TurnAfter<G>> {
    let labels = |actions: &[G::Action]| -> Vec<String> {
        actions.iter().map(|action| game.action_label(action)).collect()
    };
    let fault = |done: usize, reason: String| {
        Fault::option(format!("invalid history: after {:?}, {reason}", &history[..done]))
    };
    let legal = |state: &G::State, done: usize| match game.turn(state) {
        Turn::Over => Err(fault(done, "the game is over".into())),
        _ => Ok(game.actions(state)),
    };
    let (mut state, mut taken) = (game.start(), Vec::new());
    for (done, label) in history.iter().enumerate() {
        let actions = legal(&state, done)?;
        let names = labels(&actions);
        let mut named = actions.iter().zip(&names).filter(|(_, name)| *name == label);
        state = match (named.next(), named.next()) {
            (Some((action, _)), None) => {
                taken.push(action.clone());
                game.next(&state, action)
            }
            (None, _) => return Err(fault(done, format!("{label:?} is not {}", one_of(&names)))),
            _ => return Err(fault(done, format!("several actions are called {label:?}"))),
        };
    }
    let actions = legal(&state, history.len())?;
    let Turn::Player(player) = game.turn(&state) else {
        return Err(fault(history.len(), format!("chance picks {}", one_of(&labels(&actions)))));
    };
    Ok(TurnAfter { history: taken, player, view: game.view(&state), actions })
}

/// The mix that gives these `shares` to the actions with their labels, and nothing to the rest.
pub fn mix_of<G: Game>(
    game: &G,
    turn: &TurnAfter<G>,
    shares: &[(String, f64)],
) -> Result<Vec<f64>> {
    let names: Vec<String> = turn.actions.iter().map(|action| game.action_label(action)).collect();
    let mut mix = vec![0.0; names.len()];
    for (label, share) in shares {
        let fault = || Fault::option(format!("invalid lock: {label:?} is not {}", one_of(&names)));
        mix[names.iter().position(|name| name == label).ok_or_else(fault)?] = *share;
    }
    Ok(mix)
}

/// What is played after the actions with these labels.
pub fn after<G: Game>(game: &G, profile: &Profile<G>, history: &[String]) -> Result<Value> {
    let TurnAfter { player, view, actions, .. } = turn_after(game, history)?;
    Ok(json!({
        "player": player,
        "label": game.view_label(&view),
        "actions": Vec::from_iter(actions.iter().map(|action| game.action_label(action))),
        "probabilities": profile.probabilities(game, player, &view, &actions)?,
    }))
}

fn one_of(names: &[String]) -> String {
    const SHOWN: usize = 12;
    match names.len().saturating_sub(SHOWN) {
        0 => format!("one of {names:?}"),
        more => format!("one of {:?} and {more} more", &names[..SHOWN]),
    }
}
