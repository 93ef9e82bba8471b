//! Visits every history of a game in preorder, without recursion, checking each node on the way.

use num_rational::BigRational;
use num_traits::One;
use smallvec::SmallVec;

use crate::{Error, Game, Number, Result, Turn};

/// How far from 1 the probabilities of a chance node may sum, as floats do.
pub(crate) const CHANCE_TOLERANCE: f64 = 1e-9;

/// The longest history any method follows. A game that goes past it is taken to be endless.
pub(crate) const MAX_DEPTH: usize = 100_000;

pub(crate) fn too_deep() -> Error {
    Error::too_large(
        format!("a history is longer than {MAX_DEPTH} actions"),
        "check that every line of play ends",
    )
}

/// A node whose turn, actions, probabilities and payoffs keep to the rules of [`Game`].
pub(crate) struct Node<G: Game> {
    pub state: G::State,
    pub turn: Turn,
    pub actions: Vec<G::Action>,
    /// Chance's probabilities, or the payoffs once the game is over.
    pub numbers: SmallVec<[Number; 2]>,
}

impl<G: Game> Node<G> {
    /// Asks the game about `state`. The error is the rule that is broken.
    #[inline]
    pub fn new(game: &G, state: G::State) -> Result<Self, String> {
        let mut node = Self::unasked(state);
        node.ask(game).map(|()| node)
    }

    fn unasked(state: G::State) -> Self {
        Self { state, turn: Turn::Over, actions: Vec::new(), numbers: SmallVec::new() }
    }

    /// Replaces all but the state by what the game says about it.
    #[inline(always)]
    fn ask(&mut self, game: &G) -> Result<(), String> {
        let Self { state, actions, numbers, .. } = self;
        let (turn, players) = (game.turn(state), game.players());
        if let Turn::Player(player) = turn
            && player >= players
        {
            return Err(format!("it is the turn of player {player}, of {players} counted from 0"));
        }
        self.turn = turn;
        numbers.clear();
        match turn {
            Turn::Over => actions.clear(),
            _ => drop(std::mem::replace(actions, game.actions(state))),
        }
        match turn {
            Turn::Over => (0..players).for_each(|player| numbers.push(game.payoff(state, player))),
            _ if actions.is_empty() => {
                return Err("there is no legal action, but the game is not over".to_owned());
            }
            Turn::Chance => *numbers = game.chances(state).into(),
            Turn::Player(_) => return Ok(()),
        }
        check_numbers(turn, actions.len(), numbers)
    }

    /// The payoffs or the probabilities, as floats.
    pub fn floats(&self) -> impl Iterator<Item = f64> + Clone + '_ {
        self.numbers.iter().map(Number::to_f64)
    }

    /// The payoffs, or the probabilities scaled to sum to exactly 1.
    pub fn exact_numbers(&self) -> Vec<BigRational> {
        let mut exact: Vec<_> = self.numbers.iter().filter_map(Number::to_rational).collect();
        if self.turn == Turn::Chance {
            let total: BigRational = exact.iter().sum();
            if !total.is_one() {
                exact.iter_mut().for_each(|chance| *chance /= &total);
            }
        }
        exact
    }
}

/// Checks the payoffs of an ending, or the probabilities of chance.
#[inline]
fn check_numbers(turn: Turn, actions: usize, numbers: &[Number]) -> Result<(), String> {
    let floats = || numbers.iter().map(Number::to_f64);
    if turn != Turn::Chance {
        return match floats().enumerate().find(|(_, payoff)| !payoff.is_finite()) {
            Some((player, payoff)) => Err(format!("player {player}'s payoff is {payoff}")),
            None => Ok(()),
        };
    }
    let (count, total) = (numbers.len(), floats().sum::<f64>());
    if count != actions {
        Err(format!("chance has {actions} actions but {count} probabilities"))
    } else if let Some(bad) = floats().find(|chance| chance.is_nan() || *chance < 0.0) {
        Err(format!("chance has the probability {bad}"))
    } else if (total - 1.0).abs() > CHANCE_TOLERANCE {
        Err(format!("the probabilities of chance sum to {total}, not 1"))
    } else {
        Ok(())
    }
}

/// A walk over the histories of a game. The root comes first, and each node before its children.
pub(crate) struct Walk<'g, G: Game> {
    game: &'g G,
    /// The nodes from the root to the current one, each with the number of children entered.
    /// Those past `length` are kept to be overwritten, which is faster than moving nodes.
    path: Vec<(Node<G>, usize)>,
    length: usize,
    visited: usize,
}

impl<'g, G: Game> Walk<'g, G> {
    pub fn new(game: &'g G) -> Self {
        Self { game, path: Vec::new(), length: 0, visited: 0 }
    }

    /// Moves to the next node, and returns whether there was one.
    #[inline]
    pub fn advance(&mut self) -> Result<bool> {
        let is_open = |(node, entered): &(Node<G>, usize)| *entered < node.actions.len();
        self.length = self.path[..self.length].iter().rposition(is_open).map_or(0, |at| at + 1);
        let state = match self.path[..self.length].last_mut() {
            Some((parent, entered)) => {
                *entered += 1;
                self.game.next(&parent.state, &parent.actions[*entered - 1])
            }
            None if self.visited > 0 => return Ok(false),
            None if self.game.players() == 0 => return Err(self.fault("there are no players")),
            None => self.game.start(),
        };
        match self.path.get_mut(self.length) {
            Some((node, entered)) => {
                drop(std::mem::replace(&mut node.state, state));
                *entered = 0;
            }
            None if self.length > MAX_DEPTH => return Err(too_deep()),
            None => self.path.push((Node::unasked(state), 0)),
        }
        self.path[self.length].0.ask(self.game).map_err(|reason| self.fault(reason))?;
        self.length += 1;
        self.visited += 1;
        Ok(true)
    }

    /// The current node. Call [`advance`](Self::advance) first.
    pub fn node(&self) -> &Node<G> {
        &self.path[self.depth()].0
    }

    /// The number of moves that lead to the current node.
    pub fn depth(&self) -> usize {
        self.length - 1
    }

    /// The index of the last of those moves among its node's actions.
    pub fn last_choice(&self) -> Option<usize> {
        self.depth().checked_sub(1).map(|parent| self.path[parent].1 - 1)
    }

    /// The number of nodes so far, the current one included.
    pub fn visited(&self) -> usize {
        self.visited
    }

    /// The error for a rule that is broken at the current node.
    pub fn fault(&self, reason: impl Into<String>) -> Error {
        Error::InvalidGame { history: self.history(), reason: reason.into() }
    }

    /// The actions that lead to the current node, for an error message.
    pub fn history(&self) -> String {
        let taken = self.path[..self.length].iter().filter(|&&(_, entered)| entered > 0);
        describe(self.game, taken.map(|(node, entered)| &node.actions[entered - 1]))
    }
}

/// Plays one game, in which `choose` gives the index of each action, chance's too. Returns the
/// actions and the ending.
pub(crate) fn play<G: Game>(
    game: &G,
    mut choose: impl FnMut(&Node<G>) -> Result<usize>,
) -> Result<(Vec<G::Action>, Node<G>)> {
    let (mut state, mut actions) = (game.start(), Vec::new());
    while actions.len() <= MAX_DEPTH {
        let mut node = Node::new(game, state).map_err(|reason| Error::InvalidGame {
            history: describe(game, actions.iter()),
            reason,
        })?;
        if node.turn == Turn::Over {
            return Ok((actions, node));
        }
        let choice = choose(&node)?;
        state = game.next(&node.state, &node.actions[choice]);
        actions.push(node.actions.swap_remove(choice));
    }
    Err(too_deep())
}

/// A history for an error message.
pub(crate) fn describe<'a, G: Game>(
    game: &G,
    actions: impl Iterator<Item = &'a G::Action>,
) -> String {
    let labels: Vec<_> = actions.map(|action| game.action_label(action)).collect();
    labels.join(", ").replace(char::is_control, " ")
}

/// A history, given by the index of each action, for an error message.
pub(crate) fn describe_choices<G: Game>(game: &G, choices: &[u32]) -> String {
    let play = |state: &mut G::State, &choice: &u32| {
        let action = game.actions(state).into_iter().nth(choice as usize)?;
        *state = game.next(state, &action);
        Some(action)
    };
    describe(game, choices.iter().scan(game.start(), play).collect::<Vec<_>>().iter())
}

/// The index of the weight in which `point`, from 0 to 1, falls. It is never one of weight zero.
pub(crate) fn pick(probabilities: impl Iterator<Item = f64>, mut point: f64) -> usize {
    let mut picked = 0;
    for (index, probability) in probabilities.enumerate().filter(|&(_, p)| p > 0.0) {
        (picked, point) = (index, point - probability);
        if point < 0.0 {
            break;
        }
    }
    picked
}
