//! What a researcher asks of a profile: its arrays, advice, subgames, and how to exploit it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parlour::explore::{Advisor, Report};
use parlour::formats::Destination;
use parlour::formats::saved::{StoredAction, StoredGame, StoredView};
use parlour::{Batched, Budget, Evaluator, Game as _, PublicState, Subgame, simulate};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use serde_json::json;

use crate::call::{Watch, pooled};
use crate::classes::{Game, Profile, Solution};
use crate::erased::typed;
use crate::errors::{Fault, Result};
use crate::options::{Limits, Options};
use crate::strategies;

type Given<'a, 'py> = &'a Bound<'py, PyDict>;
type Stored = parlour::Profile<StoredGame>;

/// The profile of a function from a player, the labels of views and those of their actions to a
/// list of probabilities for each view.
#[pyfunction]
pub fn policy(py: Python, game: &Game, function: Py<PyAny>) -> Result<Profile> {
    let (stored, function) = (Arc::new(game.stored()?.clone()), Arc::new(function));
    pooled(py, Some(1), || {
        let mut profile = Stored::uniform(&stored);
        for player in 0..stored.players() {
            let (game, function) = (stored.clone(), function.clone());
            let ask = move |player, views: &[StoredView], actions: &[StoredAction]| {
                let views: Vec<_> = views.iter().map(|view| game.view_label(view)).collect();
                let labels: Vec<_> = actions.iter().map(|own| game.action_label(own)).collect();
                // No probabilities are an error to every caller.
                Python::attach(|py| -> Option<Vec<Vec<f64>>> {
                    let answer = function.bind(py).call1((player, views, labels)).ok()?;
                    let numbers: Vec<f64> =
                        bytemuck::pod_collect_to_vec(answer.extract::<&[u8]>().ok()?);
                    Some(numbers.chunks(actions.len()).map(Vec::from).collect())
                })
                .unwrap_or_default()
            };
            profile = profile.with_player(player, Batched::new(ask))?;
        }
        // A few games show a faulty function at once, and whether it plays every action.
        simulate(&*stored, &profile, 0).take(8).try_for_each(|playout| playout.map(drop))?;
        Ok(Profile(Arc::new(profile)))
    })
}

/// For each public state: its labels and its reach in JSON, and the bytes of its arrays.
#[pyfunction]
pub fn public_states<'py>(
    game: &Game,
    profile: &Profile,
    rows: usize,
    limits: Given<'_, 'py>,
    watch: &Watch,
) -> Result<Vec<(String, Vec<Bound<'py, PyBytes>>)>> {
    let (py, limits) = (limits.py(), Limits::new(limits)?);
    let evaluator = Evaluator::new(game.stored()?).budget(limits.budget(watch));
    let states =
        pooled(py, limits.threads, || Ok(evaluator.public_states(typed(&profile.0)?, rows)?))?;
    let of_state = |state: PublicState| {
        let PublicState { path, player, reach, views, actions, .. } = &state;
        let facts = json!({ "path": path, "player": player, "reach": reach, "views": views, "actions": actions });
        let tables = [&state.probabilities, &state.values].map(|all| all.iter().copied().collect());
        let arrays = tables.iter().chain([&state.hand_reach]).chain(&state.beliefs);
        let bytes = arrays.map(|all: &Vec<f64>| PyBytes::new(py, bytemuck::cast_slice(all)));
        (facts.to_string(), bytes.collect())
    };
    Ok(states.into_iter().map(of_state).collect())
}

/// The decisions in JSON: all that are listed, or the one after `history`.
#[pyfunction]
pub fn study(
    game: &Game,
    profile: &Profile,
    history: Option<Vec<String>>,
    limits: Given,
    watch: &Watch,
) -> Result<String> {
    let (py, limits, game) = (limits.py(), Limits::new(limits)?, game.stored()?);
    pooled(py, limits.threads, || {
        let study = Evaluator::new(game).budget(limits.budget(watch)).study(typed(&profile.0)?)?;
        let Some(history) = history else { return Ok(serde_json::to_string(&study)?) };
        let turn = strategies::turn_after(game, &history)?;
        let reason = "there are no values at that decision within the limits";
        let decision =
            study.decision(turn.player, &turn.view).ok_or_else(|| Fault::unsupported(reason))?;
        Ok(serde_json::to_string(&[decision])?)
    })
}

/// The advice in JSON, and as the command prints it. `situation` has the score, the hand and the bids.
#[pyfunction]
pub fn advise(
    game: &Game,
    profile: Option<&Profile>,
    situation: (Option<String>, String, String),
    think: Duration,
    limits: Given,
    watch: &Watch,
) -> Result<(String, String)> {
    let (py, limits, game) = (limits.py(), Limits::new(limits)?, game.stored()?);
    pooled(py, limits.threads, || {
        let advisor = match profile {
            Some(profile) => Advisor::within(game, typed(&profile.0)?, &limits.budget(watch))?,
            None => Advisor::unsolved(game)?,
        };
        let advice = match (advisor.think(think), &situation) {
            (advisor, (Some(score), hand, bids)) => advisor.ask_at(score, hand, bids)?,
            (advisor, (None, hand, bids)) => advisor.ask(hand, bids)?,
        };
        Ok((serde_json::to_string(&advice)?, advice.to_string()))
    })
}

#[pyfunction]
pub fn report(
    py: Python,
    game: &Game,
    solution: &Solution,
    to: (PathBuf, bool),
    watch: &Watch,
) -> Result<()> {
    let (destination, title) = (Destination::from(to.0).force(to.1), game.title());
    let (game, budget) = (game.stored()?, Budget::new().stop_handle(watch.stop.clone()));
    pooled(py, None, || {
        destination.probe(Report::KIND)?;
        Ok(Report::within(&title, game, typed(&solution.0.solution)?, &budget)?
            .write(destination)?)
    })
}

/// How the subgame after a history is set up.
#[derive(FromPyObject)]
pub struct Setup(Vec<String>, Option<usize>, Vec<(usize, Vec<f64>)>);

/// The whole profile, and in JSON the subgame's summary and any tolerance.
#[pyfunction]
pub fn resolve(
    game: &Game,
    profile: &Profile,
    setup: Setup,
    options: Given,
    watch: &Watch,
) -> Result<(Profile, String)> {
    let (py, options, game) = (options.py(), Options::new(options)?, game.stored()?);
    if game.public_form().is_none() {
        return Err(Fault::unsupported(
            "a subgame needs a public tree, which a round of Liar's Dice, Leduc poker for two, hold'em and seven fields have",
        ));
    }
    pooled(py, options.limits.threads, || {
        let (Setup(history, safe_for, ranges), blueprint) = (setup, typed::<Stored>(&profile.0)?);
        let mut subgame = Subgame::after(game, &strategies::turn_after(game, &history)?.history)?;
        subgame = match safe_for {
            Some(player) => subgame.safe_for(player, blueprint)?,
            None if ranges.is_empty() => subgame.with_ranges_of(blueprint)?,
            None => subgame,
        };
        for (player, weights) in ranges {
            subgame = subgame.with_range(player, &weights)?;
        }
        let solution = options.solver(&subgame, watch)?.solve()?;
        let tolerance = safe_for.map(|_| subgame.tolerance(&solution)).transpose()?;
        let whole = Profile(Arc::new(subgame.complete(blueprint, &solution)?));
        Ok((whole, json!([solution.summary(), tolerance]).to_string()))
    })
}

/// The profile, and its value, worst case and most value. `aim` has the player, and a worst case or
/// else a confidence.
#[pyfunction]
pub fn exploit(
    game: &Game,
    known: &Profile,
    aim: (usize, Option<f64>, f64),
    options: Given,
    watch: &Watch,
) -> Result<(Profile, [f64; 3])> {
    let (py, options, game) = (options.py(), Options::new(options)?, game.stored()?);
    pooled(py, options.limits.threads, || {
        let (solver, known) = (options.solver(game, watch)?, typed(&known.0)?);
        let found = match aim {
            (player, Some(worst_case), _) => solver.exploit(player, known, worst_case)?,
            (player, None, confidence) => solver.restricted_response(player, known, confidence)?,
        };
        Ok((Profile(Arc::new(found.profile)), [found.value, found.worst_case, found.most_value]))
    })
}
