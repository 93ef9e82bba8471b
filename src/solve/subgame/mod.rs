//! The rest of a public game after some history, as a game of its own.

mod graft;
mod play;
mod public;
mod ranges;
mod terms;

use std::sync::Arc;

pub use play::State;
pub use public::Public;
pub use terms::{Action, View};

use self::graft::{Spliced, graft, tabulate};
use crate::game::public::{Hands, Place, PublicGame, Step};
use crate::strategy::{Part, PublicStrategy};
use crate::{Error, Profile, Result, Solution, Turn};

/// The part of a [`PublicGame`] that follows a public history, with a range of hands for each player.
///
/// It is a public game itself, so it gets the tuned solver. Its values are those from here on.
///
/// ```
/// use parlour::games::{Leduc, leduc::Action::*};
/// use parlour::{Solver, Subgame, evaluate};
///
/// let game = Leduc::new();
/// let blueprint = Solver::new(&game).iterations(20).solve()?;
/// let history = [Deal(0), Deal(2), Raise, Call, Deal(5)];
/// let river = Subgame::after(&game, &history)?.safe_for(1, blueprint.profile())?;
/// let solution = Solver::new(&river).target(1e-4).solve()?;
/// let improved = river.complete(blueprint.profile(), &solution)?;
/// let conceded = |profile| evaluate(&game, profile).map(|found| found.best_response_values()[0]);
/// assert!(conceded(&improved)? <= conceded(blueprint.profile())? + river.tolerance(&solution)?);
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Debug)]
pub struct Subgame<'a, G: PublicGame> {
    game: &'a G,
    root: Vec<Step>,
    /// For each player, the probability of each hand, before cards are taken to block each other.
    ranges: Vec<Vec<f64>>,
    /// One over the weight of all deals within the ranges.
    scale: f64,
    gadget: Option<Gadget>,
}

/// The re-solving gadget (Burch, Johanson and Bowling, 2014). Before the subgame, the opponent may
/// take what a best response gets there against the old strategy, hand by hand.
#[derive(Debug)]
struct Gadget {
    opponent: usize,
    alternatives: Vec<f64>,
    /// What a unit that the opponent gains in the gadget game is worth in the whole game, at most.
    weight: f64,
}

impl<'a, G: PublicGame> Subgame<'a, G> {
    /// The subgame after these public actions, by their numbers. Each player has the range of the deal.
    pub fn at(game: &'a G, path: &[usize]) -> Result<Self> {
        let (root, ranges) = ranges::of_the_deal(game, path)?;
        Self { game, root, ranges, scale: 1.0, gadget: None }.scaled()
    }

    /// The subgame at the turn that `history` leads to. Its hidden actions, such as the deal, may be
    /// any that are legal.
    pub fn after(game: &'a G, history: &[G::Action]) -> Result<Self> {
        let mut state = game.start();
        for (index, action) in history.iter().enumerate() {
            if game.turn(&state) == Turn::Over || !game.actions(&state).contains(action) {
                let reason =
                    format!("action {}, {}, is not legal", index + 1, game.action_label(action));
                return Err(Error::option("history", reason));
            }
            state = game.next(&state, action);
        }
        let Turn::Player(player) = game.turn(&state) else {
            return Err(Error::option("history", "it must lead to a player's turn"));
        };
        match game.locate(player, &game.view(&state)) {
            Some(Place::Turn { path, .. }) => Self::at(game, &path),
            _ => Err(Error::option("history", "it must lead past the choice of hands")),
        }
    }

    /// Gives `player` each hand in proportion to `weights`.
    pub fn with_range(mut self, player: usize, weights: &[f64]) -> Result<Self> {
        let total: f64 = weights.iter().sum();
        let fault = match self.ranges.get(player).map(Vec::len) {
            _ if self.gadget.is_some() => "a safe subgame has the ranges of its strategy".into(),
            None => format!("there is no player {player}"),
            Some(hands) if hands != weights.len() => {
                format!("{} weights for {hands} hands", weights.len())
            }
            _ if !total.is_normal() || weights.iter().any(|&weight| weight < 0.0) => {
                format!("player {player}'s weights must be finite, not negative, and not all zero")
            }
            _ => {
                self.ranges[player] = weights.iter().map(|weight| weight / total).collect();
                return self.scaled();
            }
        };
        Err(Error::option("range", fault))
    }

    /// Gives each player the range with which `profile` comes here. Solving that is not safe: the
    /// result may be far more exploitable in the whole game than `profile` is.
    pub fn with_ranges_of(self, profile: &Profile<G>) -> Result<Self> {
        let reach = ranges::reach(self.game, profile, &self.root)?;
        if let Some(player) = reach.iter().position(|own| own.iter().all(|&reach| reach == 0.0)) {
            return Err(Error::strategy(format!("player {player} never plays to this subgame")));
        }
        let subgame = Self::at(self.game, &self.path())?;
        reach
            .iter()
            .enumerate()
            .try_fold(subgame, |subgame, (player, own)| subgame.with_range(player, own))
    }

    /// Sets the subgame up so that `player`'s new strategy is no more exploitable in the whole game
    /// than that in `blueprint`, up to the [`tolerance`](Self::tolerance). It needs two players and
    /// a constant sum.
    pub fn safe_for(self, player: usize, blueprint: &Profile<G>) -> Result<Self> {
        let game = self.game;
        if game.players() != 2 || game.constant_sum().is_none() {
            return Err(Error::unsupported("safe solving needs two players and a constant sum"));
        }
        blueprint.part(player)?;
        let (opponent, mut subgame) = (1 - player, Self::at(game, &self.path())?);
        let reach = ranges::reach(game, blueprint, &self.root)?.swap_remove(player);
        let mass: f64 = reach.iter().sum();
        // Where the player never comes, any strategy is safe.
        if mass.is_normal() {
            subgame = subgame.with_range(player, &reach)?;
        }
        let range = &subgame.ranges[player];
        let mut alternatives = ranges::best_values(game, blueprint, &self.root, opponent, range)?;
        let reach: Vec<&[f64]> = subgame.ranges.iter().map(Vec::as_slice).collect();
        subgame.rescale(&subgame.root_state(), opponent, &reach, &mut alternatives);
        // A player who chooses a hand can put all weight on one.
        let freedom = match game.hands(opponent) {
            Hands::Chosen(hands) => hands as f64,
            _ => 1.0,
        };
        let weight = freedom * mass * ranges::chance(game, &self.root) / subgame.scale;
        Ok(Self { gadget: Some(Gadget { opponent, alternatives, weight }), ..subgame })
    }

    /// The most by which the strategy in `solution` can be more exploitable in the whole game than the
    /// blueprint, in payoff units: its NashConv, times how often play can come here.
    pub fn tolerance(&self, solution: &Solution<Self>) -> Result<f64> {
        let reason = "only a subgame that is set up with safe_for has a tolerance";
        let gadget = self.gadget.as_ref().ok_or_else(|| Error::unsupported(reason))?;
        Ok(gadget.weight * solution.bounds()?.width())
    }

    /// The numbers of the public actions that lead here.
    pub fn path(&self) -> Vec<usize> {
        self.root.iter().map(|&action| action.into()).collect()
    }

    /// The profile of the whole game that plays as `solution` does in the subgame, and as `blueprint`
    /// elsewhere. After [`safe_for`](Self::safe_for), only that player's strategy changes.
    pub fn complete(&self, blueprint: &Profile<G>, solution: &Solution<Self>) -> Result<Profile<G>>
    where
        G: 'static,
    {
        crate::eval::public::validate(self.game, blueprint)?;
        crate::eval::public::validate(self, solution.profile())?;
        let mut whole = blueprint.clone();
        let opponent = self.gadget.as_ref().map(|gadget| gadget.opponent);
        for player in (0..whole.players()).filter(|&player| Some(player) != opponent) {
            let inside = match solution.profile().part(player)? {
                Part::Public(stored) => stored.clone(),
                _ => Arc::new(tabulate(self, solution.profile(), player)?),
            };
            let top = match opponent {
                Some(_) => inside.child(inside.root(), public::FOLLOW as Step),
                None => inside.root(),
            };
            let onto = |outside: &PublicStrategy| {
                graft(self.game, player, outside, &self.root, &inside, top)
            };
            whole.parts[player] = match &blueprint.parts[player] {
                Part::Public(outside) => Part::Public(Arc::new(onto(outside))),
                _ => Part::Custom(Arc::new(Spliced {
                    outside: blueprint.clone(),
                    root: self.path(),
                    inside: onto(&PublicStrategy::default()),
                })),
            };
        }
        Ok(whole)
    }

    fn root_state(&self) -> G::Public {
        let next = |state, &action: &Step| self.game.public_next(&state, action.into());
        self.root.iter().fold(self.game.public_start(), next)
    }

    fn scaled(self) -> Result<Self> {
        let reach: Vec<&[f64]> = self.ranges.iter().map(Vec::as_slice).collect();
        let mut weights = vec![0.0; reach[0].len()];
        self.game.deal_weights(&self.root_state(), 0, &reach, &mut weights);
        let total: f64 = weights.iter().zip(reach[0]).map(|(weight, own)| weight * own).sum();
        if total < MIN_WEIGHT {
            return Err(Error::option("range", "no deal gives every player a hand of their range"));
        }
        Ok(Self { scale: 1.0 / total, ..self })
    }

    /// Turns the game's `values` at `public` into the subgame's. Where cards block each other, a
    /// deal's payoffs sum to its weight times the constant sum. Each player gets a share of the
    /// difference, which comes to nothing on average, whatever is played.
    fn rescale(&self, public: &G::Public, player: usize, reach: &[&[f64]], values: &mut [f64]) {
        values.iter_mut().for_each(|value| *value *= self.scale);
        let Some(sum) = self.game.constant_sum().filter(|&sum| sum != 0.0) else { return };
        let others = reach.iter().enumerate().filter(|&(other, _)| other != player);
        let mass: f64 = others.map(|(_, reach)| reach.iter().sum::<f64>()).product();
        let mut weights = vec![0.0; values.len()];
        self.game.deal_weights(public, player, reach, &mut weights);
        for (value, weight) in values.iter_mut().zip(weights) {
            *value += sum * (mass - self.scale * weight) / reach.len() as f64;
        }
    }
}

/// A smaller weight of all deals is a rounded zero.
const MIN_WEIGHT: f64 = 1e-14;
