//! The figures of any game: each player's information sets, as a tree.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;

use super::json::{MAX_BYTES, short, to_json};
use super::names::player_names;
use crate::tree::{Decisions, EMPTY_SEQUENCE, Tree};
use crate::{Budget, Decision, Error, Evaluator, Game, Profile, Result, Size, Turn, simulate};

/// The games played to find the information sets where the flat tree is too large.
const SAMPLED_GAMES: usize = 20_000;
/// Longer labels are cut to this many characters.
const MAX_LABEL: usize = 500;

#[derive(Serialize)]
struct Body {
    kind: &'static str,
    players: Vec<String>,
    /// Each comes after its parent.
    sets: Vec<Set>,
    /// The number of information sets found, those left out included.
    total: usize,
    /// The number of games played, if the reach is estimated.
    sampled: Option<usize>,
}

#[derive(Serialize)]
struct Set {
    #[serde(flatten)]
    decision: Decision,
    /// The player's own last decision: a set, and the index of its action.
    parent: Option<(usize, usize)>,
}

pub(super) fn body<G: Game>(game: &G, profile: &Profile<G>, budget: &Budget) -> Result<String> {
    let listed = match Size::estimate(game)?.is_small(budget.memory) {
        true => all_sets(game, profile, budget).map(Some),
        false => Ok(None),
    };
    let (sets, sampled) = match listed {
        Ok(Some(sets)) => (sets, None),
        Ok(None) | Err(Error::TooLarge { .. }) => {
            (sampled_sets(game, profile, budget)?, Some(SAMPLED_GAMES))
        }
        Err(error) => return Err(error),
    };
    Ok(page(player_names(game), sets, sampled))
}

fn page(players: Vec<String>, sets: Vec<Set>, sampled: Option<usize>) -> String {
    let total = sets.len();
    to_json(&Body { kind: "sets", players, sets: likeliest(sets), total, sampled })
}

fn all_sets<G: Game>(game: &G, profile: &Profile<G>, budget: &Budget) -> Result<Vec<Set>> {
    let parents = parents(&Tree::compile(game, budget.memory)?.form.decisions);
    let study = Evaluator::new(game).budget(budget.clone()).study_with(profile, false)?;
    let mut sets = Vec::new();
    for (index, (_, decision)) in study.decisions().enumerate() {
        sets.push(Set { decision, parent: parents[index] });
    }
    Ok(sets)
}

/// The parent of each information set, in the order of a study.
fn parents(players: &[Arc<Decisions>]) -> Vec<Option<(usize, usize)>> {
    let mut parents = Vec::new();
    for decisions in players {
        let first = parents.len();
        parents.extend(decisions.sets.iter().map(|set| {
            let sequence = (set.parent != EMPTY_SEQUENCE).then_some(set.parent as usize)?;
            let owner = decisions.sets.partition_point(|set| set.sequences().end <= sequence);
            Some((first + owner, sequence - decisions.sets[owner].sequences().start))
        }));
    }
    parents
}

fn sampled_sets<G: Game>(game: &G, profile: &Profile<G>, budget: &Budget) -> Result<Vec<Set>> {
    let mut sets: IndexMap<(usize, G::View), Set> = IndexMap::new();
    for playout in simulate(game, profile, 0).take(SAMPLED_GAMES) {
        budget.check()?;
        let (mut state, mut last) = (game.start(), vec![None; game.players()]);
        for action in playout?.actions {
            if let Turn::Player(player) = game.turn(&state) {
                let (key, actions) = ((player, game.view(&state)), game.actions(&state));
                if !sets.contains_key(&key) {
                    let decision = Decision {
                        infoset: 0,
                        beliefs: None,
                        player,
                        view: game.view_label(&key.1),
                        actions: actions.iter().map(|action| game.action_label(action)).collect(),
                        probabilities: profile.probabilities(game, player, &key.1, &actions)?,
                        action_values: None,
                        reach: 0.0,
                    };
                    sets.insert(key.clone(), Set { decision, parent: last[player] });
                }
                sets[&key].decision.reach += 1.0 / SAMPLED_GAMES as f64;
                last[player] =
                    sets.get_index_of(&key).zip(actions.iter().position(|a| *a == action));
            }
            state = game.next(&state, &action);
        }
    }
    Ok(sets.into_values().collect())
}

/// The likeliest of `sets` that fit the page, in their order, and none without its parent.
fn likeliest(mut sets: Vec<Set>) -> Vec<Set> {
    let mut order: Vec<usize> = (0..sets.len()).collect();
    order.sort_by(|&a, &b| sets[b].decision.reach.total_cmp(&sets[a].decision.reach));
    let (mut fits, mut used) = (vec![false; sets.len()], 0);
    for index in order {
        let Decision { view, actions, probabilities, .. } = &mut sets[index].decision;
        probabilities.iter_mut().for_each(|probability| *probability = short(*probability));
        for label in actions.iter_mut().chain([view]) {
            if let Some((end, _)) = label.char_indices().nth(MAX_LABEL) {
                label.replace_range(end.., "…");
            }
        }
        let json = to_json(&sets[index]);
        used += json.len() + "u003c".len() * json.matches('<').count();
        if used > MAX_BYTES {
            break;
        }
        fits[index] = true;
    }
    let (mut kept, mut places) = (Vec::new(), Vec::<Option<usize>>::new());
    for (set, fits) in sets.into_iter().zip(fits) {
        let parent = set.parent.map(|(parent, action)| Some((places[parent]?, action)));
        let stays = fits && parent != Some(None);
        places.push(stays.then_some(kept.len()));
        kept.extend(stays.then_some(Set { parent: parent.flatten(), ..set }));
    }
    kept
}
