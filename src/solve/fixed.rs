//! Fixes the strategies of some players, so that a solver finds those of the rest.

use crate::game::walk::Walk;
use crate::strategy::Part;
use crate::{Error, Game, Number, Profile, Result, Solution, Turn};

/// The histories on which a fixed strategy is tried out before any solving.
const TRIED_HISTORIES: usize = 100_000;

/// A game in which chance moves for some players, by their strategies in a profile.
///
/// Any solver takes it. The NashConv of its solution counts only what the free players could gain.
///
/// ```
/// use parlour::{Fixed, Profile, Solver, evaluate, games::Kuhn};
///
/// let game = Kuhn::new(3)?;
/// let careless = Profile::uniform(&game);
/// let fixed = Fixed::new(&game, &careless, &[0])?;
/// let solution = Solver::new(&fixed).solve()?;
/// let whole = fixed.complete(&solution)?;
/// assert!(evaluate(&game, &whole)?.values()[0] < 0.0);
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Debug)]
pub struct Fixed<'a, G: Game> {
    game: &'a G,
    profile: Profile<G>,
    players: Vec<usize>,
}

impl<'a, G: Game> Fixed<'a, G> {
    /// `game`, with `players` bound to their strategies in `profile`.
    pub fn new(game: &'a G, profile: &Profile<G>, players: &[usize]) -> Result<Self> {
        profile.require_players_of(game)?;
        players.iter().try_for_each(|&player| profile.part(player).map(drop))?;
        let fixed = Self { game, profile: profile.clone(), players: players.to_vec() };
        let mut walk = Walk::new(game);
        while walk.visited() < TRIED_HISTORIES && walk.advance()? {
            fixed.mix(&walk.node().state).transpose()?;
        }
        Ok(fixed)
    }

    /// The profile of the original game: the fixed strategies, and the solved ones of the rest.
    pub fn complete(&self, solution: &Solution<Self>) -> Result<Profile<G>> {
        let mut whole = self.profile.clone();
        for player in (0..self.game.players()).filter(|player| !self.players.contains(player)) {
            whole.parts[player] = match solution.profile().part(player)? {
                Part::Table(table) => Part::Table(table.clone()),
                Part::Sampled(sampled) => Part::Sampled(sampled.clone()),
                _ => return Err(Error::strategy("the solution is not one of this game")),
            };
        }
        Ok(whole)
    }

    fn fixed_mover(&self, state: &G::State) -> Option<usize> {
        match self.game.turn(state) {
            Turn::Player(player) if self.players.contains(&player) => Some(player),
            _ => None,
        }
    }

    fn mix(&self, state: &G::State) -> Option<Result<Vec<f64>>> {
        let (game, player) = (self.game, self.fixed_mover(state)?);
        Some(self.profile.probabilities(game, player, &game.view(state), &game.actions(state)))
    }
}

impl<G: Game> Game for Fixed<'_, G> {
    type State = G::State;
    type Action = G::Action;
    type View = G::View;

    fn turn(&self, state: &G::State) -> Turn {
        self.fixed_mover(state).map_or_else(|| self.game.turn(state), |_| Turn::Chance)
    }

    /// A faulty strategy gives no probabilities, which every method refuses, with the history.
    fn chances(&self, state: &G::State) -> Vec<Number> {
        match self.mix(state) {
            Some(mix) => mix.into_iter().flatten().map(Number::from).collect(),
            None => self.game.chances(state),
        }
    }

    fn players(&self) -> usize {
        self.game.players()
    }

    fn start(&self) -> G::State {
        self.game.start()
    }

    fn actions(&self, state: &G::State) -> Vec<G::Action> {
        self.game.actions(state)
    }

    fn next(&self, state: &G::State, action: &G::Action) -> G::State {
        self.game.next(state, action)
    }

    fn view(&self, state: &G::State) -> G::View {
        self.game.view(state)
    }

    fn payoff(&self, state: &G::State, player: usize) -> Number {
        self.game.payoff(state, player)
    }

    fn action_label(&self, action: &G::Action) -> String {
        self.game.action_label(action)
    }

    fn view_label(&self, view: &G::View) -> String {
        self.game.view_label(view)
    }

    fn constant_sum(&self) -> Option<f64> {
        self.game.constant_sum()
    }
}
