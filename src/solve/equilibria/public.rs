//! Logit equilibria of a game whose public histories merge, where its flat tree would be too large.

use std::time::Instant;

use crate::eval::public::{Policy, evaluate};
use crate::solve::cfr::merged::{Agents, Played};
use crate::solve::engine::Outcome;
use crate::strategy::Part;
use crate::{Algorithm, Budget, Error, Game, Profile, Result, Solution};

/// What `find` makes of the game's graph, with its gap. `None` if the game has no graph that fits.
pub(super) fn on_graph<G: Game>(
    game: &G,
    budget: &Budget,
    find: &dyn Fn(Agents) -> Result<Played>,
) -> Result<Option<(Solution<G>, f64)>> {
    let started = Instant::now();
    let Some(form) = game.public_form().filter(|form| form.rules.cursor().summary().is_some())
    else {
        return Ok(None);
    };
    let Played { strategies, gap } = match Agents::new(form.rules, budget) {
        Err(Error::TooLarge { .. }) => return Ok(None),
        agents => find(agents?)?,
    };
    let policies: Vec<Policy> = strategies.iter().map(|own| Policy::Stored(own)).collect();
    let evaluation = evaluate(form.rules, &policies, budget)?;
    let profile = Profile { parts: strategies.into_iter().map(Part::Public).collect() };
    let public_edges = Some(profile.public_actions());
    let outcome = Outcome { public_edges, ..Outcome::new(profile, evaluation, Algorithm::Logit) };
    let seconds = started.elapsed().as_secs_f64();
    Ok(Some((Solution::new(outcome, f64::INFINITY, 0, seconds, Vec::new()), gap)))
}
