//! The strategy lookup: how each seat of a public game, or of one round, plays under a profile.
//!
//! Evaluation, advice and reports all read a profile through this. A stored form that
//! [`bulk_policy`] does not list is asked place by place, through [`Profile::probabilities`].

use super::walk::{Lookup, Policy};
use crate::game::stages::Viewer;
use crate::game::{Place, PublicForm, StagedForm};
use crate::strategy::Part;
use crate::{Game, Profile, Result};

/// The probabilities of a seat's legal actions at a place; `None` if the place cannot occur.
pub(crate) type Ask<'a> = dyn Fn(usize, &Place) -> Result<Option<Vec<f64>>> + Sync + 'a;

pub(crate) struct Seats<'a> {
    /// For each seat, its policy if that can be read for all hands at once.
    pub bulk: Vec<Option<Policy<'a>>>,
    pub ask: Box<Ask<'a>>,
}

impl<'a> Seats<'a> {
    /// The players of a game with a public form.
    pub fn of_game<G: Game>(game: &'a G, form: &PublicForm<G>, profile: &'a Profile<G>) -> Self {
        let view_at = form.view_at;
        let viewer = Box::new(move |player, place: &Place| view_at(game, player, place));
        Self::new(game, profile, None, (0..profile.players()).collect(), viewer)
    }

    /// The seats of the round at `score`, in which these `players` sit.
    pub fn of_round<G: Game>(
        game: &'a G,
        form: &StagedForm<G>,
        profile: &'a Profile<G>,
        score: u64,
        players: &[usize],
    ) -> Self {
        Self::new(game, profile, Some(score), players.to_vec(), (form.viewer)(game, score))
    }

    fn new<G: Game>(
        game: &'a G,
        profile: &'a Profile<G>,
        score: Option<u64>,
        players: Vec<usize>,
        viewer: Viewer<'a, G>,
    ) -> Self {
        let mut bulk = Vec::new();
        for (seat, &player) in players.iter().enumerate() {
            bulk.push(bulk_policy(&profile.parts[player], score, seat));
        }
        let ask = move |seat: usize, place: &Place| {
            let Some((view, actions)) = viewer(seat, place) else { return Ok(None) };
            profile.probabilities(game, players[seat], &view, &actions).map(Some)
        };
        Self { bulk, ask: Box::new(ask) }
    }

    /// Calls `work` with one policy a seat. Seats without a bulk policy go through `ask`, which is
    /// [`Self::ask`] with the caller's own limits around it.
    pub fn with_policies<T>(&self, ask: &Ask, work: impl FnOnce(&[Policy]) -> T) -> T {
        let (mut work, mut answer) = (Some(work), None);
        self.visit(ask, &mut |policies| answer = work.take().map(|work| work(policies)));
        answer.expect("the work is called once")
    }

    /// The same without generic parameters, so that it is compiled once and not for each caller.
    pub fn visit(&self, ask: &Ask, work: &mut dyn FnMut(&[Policy])) {
        let lookup = |seat| move |place: &Place| ask(seat, place);
        let lookups: Vec<_> = (0..self.bulk.len()).map(lookup).collect();
        let policies: Vec<Policy> = (self.bulk.iter().zip(&lookups))
            .map(|(bulk, lookup)| bulk.unwrap_or(Policy::Lookup(lookup as &Lookup)))
            .collect();
        work(&policies)
    }
}

/// The policy of `part`, if it can be read for all hands at once. In a game in stages it is that of
/// `seat` at `score`.
pub(crate) fn bulk_policy<G: Game>(
    part: &Part<G>,
    score: Option<u64>,
    seat: usize,
) -> Option<Policy<'_>> {
    match (part, score) {
        (Part::Uniform, _) => Some(Policy::Uniform),
        (Part::Public(strategy), None) => Some(Policy::Stored(strategy)),
        (Part::Staged(staged), Some(score)) => {
            staged.get(score, seat).map(|own| Policy::Stored(own))
        }
        _ => None,
    }
}

/// Checks that `profile` has the game's players, and that its public trees fit the game.
pub(crate) fn validate<G: Game>(game: &G, profile: &Profile<G>) -> Result<()> {
    profile.require_players_of(game)?;
    for (player, part) in profile.parts.iter().enumerate() {
        if let (Part::Public(strategy), Some(form)) = (part, game.public_form()) {
            strategy.validate(form.rules, player)?;
        }
    }
    Ok(())
}
