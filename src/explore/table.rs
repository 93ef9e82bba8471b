//! Advice from the table player.

use super::situation::is_same_mix;
use super::{Advice, AdvisedAction, Source};
use crate::game::presentation::{HandPresenter, ScorePresenter};
use crate::game::stages::{Plan, SCORE_BYTES, Stages};
use crate::play::Seated;
use crate::{Bytes, Game, Result};

/// The scores of a match are listed if there are at most so many, which takes about 0.1 s.
const MOST_SCORES: u64 = 40_000;

/// The advice at `at`, without the label of the view. `saved` is the mix of a saved strategy there.
pub(super) fn advice(
    at: &Seated,
    presenter: Option<&dyn HandPresenter>,
    labels: Vec<String>,
    saved: Option<Vec<f64>>,
) -> Result<Advice> {
    let (mix, values) = (at.mix(labels.len())?, at.values());
    let (path, beliefs) =
        (Vec::from_iter(at.path.iter().map(|&it| it.into())), at.round.beliefs(&at.path));
    let beliefs: Vec<&[f64]> = beliefs.iter().map(Vec::as_slice).collect();
    let held = presenter.zip(at.hand);
    let weight = held.map_or(1.0, |(it, hand)| it.deal_weight(&path, at.seat, hand, &beliefs));
    let describe = |(index, action): (usize, String)| AdvisedAction {
        action,
        probability: saved.as_ref().unwrap_or(&mix)[index],
        advised: mix[index],
        value: values.as_ref().map(|values| values[index] / weight),
        fallback_value: None,
    };
    Ok(Advice {
        player: at.round.players[at.seat],
        view: String::new(),
        on_path: true,
        source: Source::Player,
        keeps_bound: saved.as_ref().is_some_and(|saved| is_same_mix(saved, &mix)),
        note: None,
        standing_bid: held.and_then(|(it, hand)| it.standing_bid(&path, hand, &beliefs)),
        actions: labels.into_iter().enumerate().map(describe).collect(),
    })
}

/// Calls `work` with the lines of a round that has no saved strategy.
#[cfg(feature = "serve")]
pub(super) fn visit(
    round: &crate::play::Round,
    presenter: &dyn HandPresenter,
    labels: &super::lines::Labels,
    work: &mut dyn FnMut(&super::lines::Lines, &super::lines::Labels),
) {
    let seats = round.players.len();
    let lines = super::lines::Lines {
        rules: round.rules(),
        worst_case: &|_| None,
        score: round.score,
        stake: &|| Ok(1.0),
        stores: &|_, _| false,
        memory: &Default::default(),
        table_player: Some(round),
        presenter,
        players: &round.players,
        minds_losing: &vec![true; seats],
        labels,
        policies: &vec![crate::eval::public::Policy::Default; seats],
        ask: &|_, _| Ok(None),
        lookups: &super::lines::Lookups::unlimited(),
        is_bounded: true,
    };
    work(&lines, labels);
}

/// The score that a person means by `text`. No text means the first, which needs no number.
pub(super) fn read_score<G: Game>(game: &G, text: &str) -> Result<Option<u64>> {
    let presenter = game.presenter().and_then(|presenter| presenter.score_presenter());
    let found = presenter.zip(game.staged_form()).filter(|_| !text.trim().is_empty());
    found.map(|(presenter, form)| read(presenter, form.stages, text)).transpose()
}

/// A score that play leads to is preferred. At a real table others occur too, as when the match was
/// joined late.
fn read(presenter: &dyn ScorePresenter, stages: &dyn Stages, text: &str) -> Result<u64> {
    let plan = Plan::new(stages, Bytes::new(MOST_SCORES * SCORE_BYTES));
    let listed = plan.iter().flat_map(|plan| plan.forwards().map(|(index, _)| plan.scores[index]));
    let alike = presenter.scores_like(text);
    match presenter.read_score(text, &listed.collect::<Vec<_>>()) {
        Err(_) if !alike.is_empty() => presenter.read_score(text, &alike),
        read => read,
    }
}
