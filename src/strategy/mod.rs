//! Strategies, looked up by what a player sees, and profiles with one for each player.

mod batched;
mod locks;
mod mixture;
mod public;
pub(crate) mod sampled;
mod staged;
mod table;

use std::fmt;
use std::sync::Arc;

pub use batched::Batched;
pub(crate) use locks::{Lock, Locks};
pub(crate) use mixture::mixture;
pub(crate) use public::{MAX_PUBLIC_DEPTH, PublicStrategy, Spot};
pub(crate) use staged::StagedStrategy;
pub(crate) use table::TabularStrategy;

use crate::game::{Stage, StagedGame};
use crate::tree::{Catalogue, Tree, normalise};
use crate::{Budget, Error, Game, Result};

/// How far from 1 a strategy's probabilities may sum; `f32` rounding stays well within it.
const SUM_TOLERANCE: f64 = 1e-5;

/// A way to play. A closure from a view and its actions to their probabilities is one.
pub trait Strategy<G: Game>: Send + Sync {
    /// The probability of each of `actions`, the legal ones when `player` sees `view`.
    fn probabilities(
        &self,
        game: &G,
        player: usize,
        view: &G::View,
        actions: &[G::Action],
    ) -> Vec<f64>;

    /// Whether it always picks uniformly, which can be evaluated without asking it.
    fn is_uniform(&self) -> bool {
        false
    }

    /// Whether, in a [`StagedGame`](crate::game::StagedGame), it looks only at the score and the
    /// present round. It can then be evaluated round by round; any other needs the whole tree.
    fn ignores_earlier_rounds(&self) -> bool {
        false
    }

    /// Whether it is known to play every action. An evaluation that would then take too long is
    /// refused at once, and not only after many calls.
    fn has_full_support(&self) -> bool {
        false
    }
}

impl<G: Game, F> Strategy<G> for F
where
    F: Fn(&G::View, &[G::Action]) -> Vec<f64> + Send + Sync,
{
    fn probabilities(&self, _: &G, _: usize, view: &G::View, actions: &[G::Action]) -> Vec<f64> {
        self(view, actions)
    }
}

/// The strategy that picks uniformly among the legal actions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Uniform;

impl<G: Game> Strategy<G> for Uniform {
    fn probabilities(&self, _: &G, _: usize, _: &G::View, actions: &[G::Action]) -> Vec<f64> {
        uniform(actions.len())
    }

    fn is_uniform(&self) -> bool {
        true
    }
}

fn uniform(actions: usize) -> Vec<f64> {
    vec![1.0 / actions as f64; actions]
}

/// One player's strategy, in a form that the evaluation can recognise and read in bulk.
pub(crate) enum Part<G: Game> {
    Uniform,
    Table(Arc<TabularStrategy<G::View, G::Action>>),
    Sampled(Arc<sampled::Sampled<G::View>>),
    Public(Arc<PublicStrategy>),
    Staged(Arc<StagedStrategy>),
    Custom(Arc<dyn Strategy<G>>),
}

impl<G: Game> Clone for Part<G> {
    fn clone(&self) -> Self {
        match self {
            Self::Uniform => Self::Uniform,
            Self::Table(table) => Self::Table(table.clone()),
            Self::Sampled(sampled) => Self::Sampled(sampled.clone()),
            Self::Public(strategy) => Self::Public(strategy.clone()),
            Self::Staged(strategy) => Self::Staged(strategy.clone()),
            Self::Custom(strategy) => Self::Custom(strategy.clone()),
        }
    }
}

/// One complete strategy for each player. Cloning it is cheap.
///
/// ```
/// use parlour::{Profile, Solver, evaluate, games::Kuhn};
///
/// let game = Kuhn::new(2)?;
/// let solved = Solver::new(&game).target(1e-6).solve()?;
/// let mixed = Profile::uniform(&game).with_player_from(0, solved.profile())?;
/// assert!(evaluate(&game, &mixed)?.values()[0] > -1.0 / 18.0);
/// # Ok::<(), parlour::Error>(())
/// ```
pub struct Profile<G: Game> {
    pub(crate) parts: Vec<Part<G>>,
}

impl<G: Game> Profile<G> {
    /// Every player picks uniformly among the legal actions.
    pub fn uniform(game: &G) -> Self {
        Self { parts: vec![Part::Uniform; game.players()] }
    }

    /// The number of players.
    pub fn players(&self) -> usize {
        self.parts.len()
    }

    /// This profile, with `player` following `strategy` instead.
    pub fn with_player(self, player: usize, strategy: impl Strategy<G> + 'static) -> Result<Self> {
        let part =
            if strategy.is_uniform() { Part::Uniform } else { Part::Custom(Arc::new(strategy)) };
        self.with_part(player, part)
    }

    /// This profile, with `player` playing as in `other`.
    pub fn with_player_from(self, player: usize, other: &Self) -> Result<Self> {
        self.with_part(player, other.part(player)?.clone())
    }

    pub(crate) fn with_part(mut self, player: usize, part: Part<G>) -> Result<Self> {
        self.part(player)?;
        self.parts[player] = part;
        Ok(self)
    }

    pub(crate) fn part(&self, player: usize) -> Result<&Part<G>> {
        self.parts.get(player).ok_or_else(|| {
            Error::strategy(format!("no player {player} in a profile of {}", self.players()))
        })
    }

    /// The number of their own actions that the strategies on the public tree store.
    pub(crate) fn public_actions(&self) -> u64 {
        let stored = |part: &Part<G>| match part {
            Part::Public(strategy) => strategy.own_actions() as u64,
            _ => 0,
        };
        self.parts.iter().map(stored).sum()
    }

    pub(crate) fn require_players_of(&self, game: &G) -> Result<()> {
        match (self.players(), game.players()) {
            (held, needed) if held == needed => Ok(()),
            (held, needed) => Err(Error::strategy(format!(
                "the profile has {held} players and the game has {needed}"
            ))),
        }
    }

    /// The probability of each of `actions`, the legal ones when `player` sees `view`.
    pub fn probabilities(
        &self,
        game: &G,
        player: usize,
        view: &G::View,
        actions: &[G::Action],
    ) -> Result<Vec<f64>> {
        let found = match self.part(player)? {
            Part::Uniform => Some(uniform(actions.len())),
            Part::Table(table) => table.get(view).map(<[f64]>::to_vec),
            Part::Sampled(sampled) => {
                Some(sampled.get(view).map_or_else(|| uniform(actions.len()), <[f64]>::to_vec))
            }
            Part::Public(strategy) => game.public_form().and_then(|form| {
                strategy.probabilities(form.rules, player, &(form.locate)(game, player, view)?)
            }),
            Part::Staged(staged) => game.staged_form().and_then(|form| {
                let at = (form.locate)(game, player, view)?;
                staged.get(at.score, at.seat)?.probabilities(&*at.round, at.seat, &at.place)
            }),
            Part::Custom(strategy) => Some(strategy.probabilities(game, player, view, actions)),
        };
        let fault = |what: String| {
            Error::strategy(format!("player {player} at {}: {what}", game.view_label(view)))
        };
        let mut mix = found.ok_or_else(|| fault("no such information set".into()))?;
        if mix.len() != actions.len() {
            let (given, needed) = (mix.len(), actions.len());
            return Err(fault(format!("{given} probabilities for {needed} actions")));
        }
        let sums_to_one = (mix.iter().sum::<f64>() - 1.0).abs() <= SUM_TOLERANCE;
        if !sums_to_one || mix.iter().any(|&probability| probability < 0.0) {
            return Err(fault(format!("{mix:?} is not a probability distribution")));
        }
        normalise(&mut mix);
        Ok(mix)
    }

    /// The profile that gives these probabilities, one for each sequence, to each player of `tree`.
    pub(crate) fn from_sequences(tree: &Tree<G>, probabilities: Vec<Vec<f64>>) -> Self {
        let part = |(catalogue, probabilities): (&Arc<Catalogue<_, _>>, _)| {
            Part::Table(Arc::new(TabularStrategy { catalogue: catalogue.clone(), probabilities }))
        };
        Self { parts: tree.catalogues.iter().zip(probabilities).map(part).collect() }
    }

    /// Each player's probabilities, if all come from the flat tree.
    pub(crate) fn tables(&self) -> Option<Vec<Vec<f64>>> {
        let table = |part: &Part<G>| match part {
            Part::Table(table) => Some(table.probabilities.clone()),
            _ => None,
        };
        self.parts.iter().map(table).collect()
    }

    /// The same profile with other [`tables`](Self::tables).
    pub(crate) fn with_tables(mut self, all: Vec<Vec<f64>>) -> Self {
        for (part, probabilities) in self.parts.iter_mut().zip(all) {
            if let Part::Table(table) = part {
                let catalogue = table.catalogue.clone();
                *table = Arc::new(TabularStrategy { catalogue, probabilities });
            }
        }
        self
    }

    /// Each player's probabilities, one for each sequence of `tree`.
    pub(crate) fn to_sequences(
        &self,
        game: &G,
        tree: &Tree<G>,
        budget: &Budget,
    ) -> Result<Vec<Vec<f64>>> {
        self.require_players_of(game)?;
        let mut pace = budget.pace();
        let of_player = |player: usize| {
            let catalogue = &tree.catalogues[player];
            let mut probabilities = vec![1.0];
            for (set, view) in catalogue.views.iter().enumerate() {
                let actions = catalogue.actions(set);
                pace.spend(1000)?;
                probabilities.extend(self.probabilities(game, player, view, actions)?);
            }
            Ok(probabilities)
        };
        (0..tree.catalogues.len()).map(of_player).collect()
    }
}

impl<G: StagedGame> Profile<G> {
    /// How a solved profile plays the round at `score`, one strategy for each of its seats.
    pub fn round_at(&self, game: &G, score: u64) -> Result<Profile<G::Round>> {
        let Stage::Round { seats, .. } = StagedGame::stage(game, score) else {
            return Err(staged::missing(game, score));
        };
        let part = |(seat, &player): (usize, &usize)| match self.part(player)? {
            Part::Uniform => Ok(Part::Uniform),
            Part::Staged(staged) => staged
                .get(score, seat)
                .cloned()
                .map(Part::Public)
                .ok_or_else(|| staged::missing(game, score)),
            _ => Err(Error::unsupported(format!(
                "player {player}'s strategy is not stored round by round"
            ))),
        };
        Ok(Profile { parts: seats.iter().enumerate().map(part).collect::<Result<_>>()? })
    }
}

impl<G: Game> Clone for Profile<G> {
    fn clone(&self) -> Self {
        Self { parts: self.parts.clone() }
    }
}

impl<G: Game> fmt::Debug for Profile<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Profile").field("players", &self.players()).finish_non_exhaustive()
    }
}
