//! The conformance test for any [`Game`].

mod compare;
mod hints;
mod public;
mod rounds;
mod search;
mod showdowns;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use self::compare::{CAPABILITY_TOLERANCE, fault_at};
use self::public::Follower;
use self::search::Audit;
use crate::eval::constant_sum::require_sum;
use crate::game::PerfectInformation;
use crate::game::walk::{Node, Walk, play};
use crate::strategy::sampled::{Meeting, Met, memory};
use crate::tree::Tree;
use crate::{Budget, Error, Evaluator, Game, Profile, Result, Size, TreeKind, Turn};

/// A game of up to about this many histories is checked whole.
const MAX_HISTORIES: f64 = 1e7;
/// A larger one is checked on random lines of play, of this many histories together.
const SAMPLED_HISTORIES: u64 = 200_000;
/// On those lines, endgames of up to this many histories are searched whole.
const ENDGAME_HISTORIES: u64 = 5_000;
/// Or of this many listed actions, in a game whose nodes are wide.
const SAMPLED_ACTIONS: usize = 10_000_000;
/// Each action is compared with this many before it, so that wide nodes stay quick.
const COMPARED_ACTIONS: usize = 64;

/// How much of a game [`check`] has seen without finding a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Conformance {
    /// The number of histories checked.
    pub histories: u64,
    /// Whether those are all. If not, they lie on random lines of play with a fixed seed.
    pub is_complete: bool,
}

/// Tests that `game` keeps the rules of [`Game`]. The error shows the offending history.
///
/// It checks that probabilities sum to 1, that payoffs are finite and have any declared constant
/// sum, that the same question gets the same answer, that an information set has one list of
/// distinct actions, that every player has perfect recall, and that each capability describes the
/// same game as the base trait.
///
/// A game of over ten million histories is checked on random lines of play. Showdowns and the
/// outcomes of rounds are then compared for the hands on those lines, and hints to the search are
/// tested on endgames alone, so check a small version of the game too.
///
/// ```
/// assert!(parlour::check(&parlour::games::Kuhn::new(3)?)?.is_complete);
/// # Ok::<(), parlour::Error>(())
/// ```
pub fn check<G: Game>(game: &G) -> Result<Conformance> {
    check_within(game, &Budget::new())
}

/// [`check`] within a budget.
pub fn check_within<G: Game>(game: &G, budget: &Budget) -> Result<Conformance> {
    let is_complete = Size::estimate(game)?.histories() <= MAX_HISTORIES;
    let histories = if is_complete { check_all(game, budget)? } else { check_lines(game, budget)? };
    Ok(Conformance { histories, is_complete })
}

fn check_all<G: Game>(game: &G, budget: &Budget) -> Result<u64> {
    // Compiling checks the information sets, and keeps to a memory limit if the estimate was low.
    Tree::<G>::compile_within(game, budget)?;
    let mut pace = budget.pace();
    let (mut walk, mut choices) = (Walk::new(game), Vec::new());
    let mut followers = Follower::all(game, true, budget)?;
    while walk.advance()? {
        pace.spend(1000 + 100 * walk.node().actions.len())?;
        check_node(game, walk.node()).map_err(|reason| walk.fault(reason))?;
        choices.truncate(walk.depth().saturating_sub(1));
        choices.extend(walk.last_choice().map(|choice| choice as u32));
        followers.iter_mut().try_for_each(|follower| follower.enter(&choices, walk.node()))?;
    }
    let compared = followers.iter().try_for_each(|follower| follower.finish(budget));
    if let Err(Error::InvalidGame { history, reason }) = compared {
        // A checksum cannot say which hands are at fault, but single showdowns may.
        return Err(match showdowns::compare(game, SAMPLED_HISTORIES / 2, budget) {
            Err(Error::InvalidGame { history, reason: example }) => {
                Error::InvalidGame { history, reason: format!("{reason}; for example, {example}") }
            }
            _ => Error::InvalidGame { history, reason },
        });
    }
    compared?;
    hints::compare(game, budget)?;
    check_uniform_play(game, budget)?;
    if let Some(mut audit) = game.perfect_information().and_then(Audit::new) {
        audit.run(game.start(), &[], u64::MAX, budget)?;
    }
    Ok(walk.visited() as u64)
}

/// Compares the values and best responses of the uniform strategy on the flat tree and in the
/// faster form.
fn check_uniform_play<G: Game>(game: &G, budget: &Budget) -> Result<()> {
    let form = match (game.staged_form(), game.public_form()) {
        (Some(_), _) => "in stages",
        (_, Some(_)) => "on the public tree",
        _ => return Ok(()),
    };
    let figures = |tree| {
        let found = Evaluator::new(game)
            .budget(budget.clone())
            .tree(tree)
            .evaluate(&Profile::uniform(game));
        found.map(|found| [found.values(), found.best_response_values()].concat())
    };
    let (flat, fast) = (figures(TreeKind::Flat)?, figures(TreeKind::Public)?);
    let scale = flat.iter().fold(1.0, |scale: f64, figure| scale.max(figure.abs()));
    if flat.iter().zip(&fast).all(|(a, b)| (a - b).abs() <= CAPABILITY_TOLERANCE * scale) {
        return Ok(());
    }
    let reason = format!(
        "the uniform strategy and the best responses to it get {flat:?} on the flat tree, but {fast:?} {form}"
    );
    Err(Error::InvalidGame { history: String::new(), reason })
}

fn check_lines<G: Game>(game: &G, budget: &Budget) -> Result<u64> {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut met = vec![Met::new(); game.players()];
    let mut known_actions = FxHashMap::default();
    let mut followers = Follower::all(game, false, budget)?;
    let (mut histories, mut listed) = (0, 0);
    while histories < SAMPLED_HISTORIES && listed < SAMPLED_ACTIONS {
        let (mut choices, mut pasts) = (Vec::new(), vec![0; game.players()]);
        let mut enter = |choices: &[u32], node: &Node<G>| {
            budget.check()?;
            listed += node.actions.len();
            check_node(game, node).map_err(|reason| fault_at(game, choices, reason))?;
            followers.iter_mut().try_for_each(|follower| follower.enter(choices, node))
        };
        let (_, ending) = play(game, |node| {
            enter(&choices, node)?;
            let choice = random.random_range(0..node.actions.len());
            if let Turn::Player(player) = node.turn {
                let (view, actions, past) =
                    (&game.view(&node.state), node.actions.len(), pasts[player]);
                let meeting = Meeting { player, view, actions, past, history: &choices };
                let set = met[player].recognise(game, &meeting)?;
                let set = set.unwrap_or_else(|| met[player].add(&meeting));
                let known =
                    known_actions.entry((player, set)).or_insert_with(|| node.actions.clone());
                if *known != node.actions {
                    let reason = format!("the actions at {} vary", game.view_label(view));
                    return Err(fault_at(game, &choices, reason));
                }
                pasts[player] = memory(view, choice);
            }
            choices.push(choice as u32);
            Ok(choice)
        })?;
        enter(&choices, &ending)?;
        histories += choices.len() as u64 + 1;
    }
    showdowns::compare(game, SAMPLED_HISTORIES / 4, budget)?;
    hints::compare(game, budget)?;
    Ok(histories + game.perfect_information().map_or(Ok(0), |game| check_endgames(game, budget))?)
}

/// Searches ever longer endgames of random lines of play, and returns their histories.
fn check_endgames<G: PerfectInformation>(game: &G, budget: &Budget) -> Result<u64> {
    let Some(mut audit) = Audit::new(game) else { return Ok(0) };
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let (mut spent, mut histories) = (0, 0);
    while spent < SAMPLED_HISTORIES {
        let (mut states, mut choices) = (Vec::new(), Vec::new());
        play(game, |node| {
            let choice = random.random_range(0..node.actions.len());
            states.push(node.state.clone());
            choices.push(choice as u32);
            Ok(choice)
        })?;
        let mut largest = 0;
        while let Some(state) = states.pop().filter(|_| spent < SAMPLED_HISTORIES) {
            let found = audit.run(state, &choices[..states.len()], ENDGAME_HISTORIES, budget)?;
            spent += found.unwrap_or(ENDGAME_HISTORIES);
            let Some(found) = found else { break };
            largest = found;
        }
        (spent, histories) = (spent + 1, histories + largest);
    }
    Ok(histories)
}

/// The rules that solvers take on trust. The error is the one that is broken.
fn check_node<G: Game>(game: &G, node: &Node<G>) -> Result<(), String> {
    let again = Node::new(game, node.state.clone())?;
    let view =
        |node: &Node<G>| matches!(node.turn, Turn::Player(_)).then(|| game.view(&node.state));
    let repeats =
        (again.turn, &again.actions, view(&again)) == (node.turn, &node.actions, view(node));
    if !repeats || again.floats().ne(node.floats()) {
        return Err("the game gives two answers about one state".to_owned());
    }
    // Chance may list one result twice, but a player's actions are told apart by value.
    if let Turn::Player(_) = node.turn {
        for (index, action) in node.actions.iter().enumerate() {
            if node.actions[index.saturating_sub(COMPARED_ACTIONS)..index].contains(action) {
                return Err(format!("the action {} is listed twice", game.action_label(action)));
            }
        }
    }
    match node.turn {
        Turn::Over => require_sum(node.floats(), game.constant_sum()),
        _ => Ok(()),
    }
}
