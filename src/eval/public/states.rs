//! A profile as arrays: the public states that play reaches, with all hands at each.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use ndarray::Array2;

use super::walk::{Policy, Walker};
use super::{dot, first_reach};
use crate::game::public::{Rules, Step};
use crate::tree::normalise;
use crate::{Budget, Error, Result, Turn, parallel};

/// What a profile does at one turn of the public tree, with every hand. Hands and actions have their
/// numbers in the game's [public form](crate::game::PublicGame).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PublicState {
    /// The public actions so far, those of chance included.
    pub path: Vec<usize>,
    /// The player to act.
    pub player: usize,
    /// The probability that play comes here.
    pub reach: f64,
    /// For each player, the probability of each hand, given that player's own actions.
    pub beliefs: Vec<Vec<f64>>,
    /// For each of the mover's hands, the probability that play comes here with it. Unlike the
    /// beliefs, it allows for cards that block each other.
    pub hand_reach: Vec<f64>,
    /// By hand and action.
    pub probabilities: Array2<f64>,
    /// By hand and action, the mover's expected payoff if all then keep to the profile. It is NaN
    /// where the action is not legal, or where the others never lead with that hand.
    pub values: Array2<f64>,
    /// For each hand, the label of the mover's view, unless it cannot occur or was redealt.
    pub views: Vec<Option<String>>,
    /// The label of each action.
    pub actions: Vec<String>,
}

/// How play has come to a node.
struct Line {
    path: Vec<Step>,
    /// For each player and hand, the probability of holding it and of taking the own actions.
    reach: Vec<Vec<f64>>,
    chance: f64,
    /// The probability that play comes here.
    total: f64,
}

/// The likeliest is the greatest, and of equals the first in the game's order.
impl Ord for Line {
    fn cmp(&self, other: &Self) -> Ordering {
        self.total.total_cmp(&other.total).then_with(|| other.path.cmp(&self.path))
    }
}

impl PartialOrd for Line {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Line {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

impl Eq for Line {}

pub(crate) struct States<'a> {
    pub rules: &'a dyn Rules,
    pub policies: &'a [Policy<'a>],
    pub budget: &'a Budget,
}

impl States<'_> {
    /// The likeliest turns, until their movers' hands number `rows`. They have no labels.
    pub fn likeliest(&self, rows: usize) -> Result<Vec<PublicState>> {
        let (mut open, mut turns) = (BinaryHeap::from([self.root()?]), Vec::new());
        let (mut listed, mut numbers) = (0, 0);
        while let Some(line) = open.pop().filter(|_| listed < rows) {
            self.budget.check()?;
            let after = self.lines_after(&line)?;
            numbers += after.len() * line.reach.iter().map(Vec::len).sum::<usize>();
            open.extend(after.into_iter().filter(|line| line.total > 0.0));
            let cursor = self.walker(&line, 0).0.at.cursor;
            if let Turn::Player(mover) = cursor.turn() {
                listed += line.reach[mover].len();
                numbers += line.reach[mover].len() * (2 * usize::from(cursor.actions()) + 10);
                turns.push((line, mover));
            }
            if (numbers * size_of::<f64>()) as u64 > self.budget.memory.get() {
                let size = format!("{rows} rows pass the memory limit of {}", self.budget.memory);
                return Err(Error::too_large(size, "ask for fewer, or allow more memory"));
            }
        }
        parallel::all(parallel::map(&turns, |(line, mover)| self.describe(line, *mover)))
    }

    /// The turn of `player` after `path`, whether play comes there or not.
    pub fn at(&self, path: &[usize], player: usize) -> Result<Option<PublicState>> {
        let mut line = self.root()?;
        for &action in path {
            let is_taken =
                |after: &Line| after.path.last().map(|&last| last.into()) == Some(action);
            line = match self.lines_after(&line)?.into_iter().find(is_taken) {
                Some(after) => after,
                None => self.unplayed(line, action as Step),
            };
        }
        let is_own = self.walker(&line, player).0.at.cursor.turn() == Turn::Player(player);
        is_own.then(|| self.describe(&line, player)).transpose()
    }

    fn root(&self) -> Result<Line> {
        let first = |(player, &policy)| first_reach(self.rules, policy, player);
        let reach = self.policies.iter().enumerate().map(first).collect::<Result<_>>()?;
        Ok(Line { path: Vec::new(), reach, chance: 1.0, total: 1.0 })
    }

    fn walker(&self, line: &Line, player: usize) -> (Walker<'_>, super::walk::Spots) {
        let mut walker = Walker::new(self.rules, self.policies, player, false).within(self.budget);
        let spots =
            line.path.iter().fold(walker.root_spots(), |at, &step| walker.spots_after(&at, step));
        walker.at.cursor.seek(&line.path);
        for (player, reach) in line.reach.iter().enumerate() {
            walker.at.set_reach(player, reach.iter().copied());
        }
        (walker, spots)
    }

    /// The line after an action that the mover never takes.
    fn unplayed(&self, mut line: Line, action: Step) -> Line {
        let cursor = self.walker(&line, 0).0.at.cursor;
        if let Turn::Player(mover) = cursor.turn() {
            line.reach[mover] =
                vec![0.0; cursor.redeal(action).unwrap_or(&line.reach[mover]).len()];
        }
        line.path.push(action);
        Line { total: 0.0, ..line }
    }

    /// Those after the actions that may be taken, unless they end play.
    fn lines_after(&self, line: &Line) -> Result<Vec<Line>> {
        let (mut walker, spots) = self.walker(line, 0);
        let mut lines = Vec::new();
        let after = |action: Step, chance: f64| {
            let path = [&line.path[..], &[action]].concat();
            Line { path, reach: line.reach.clone(), chance: line.chance * chance, total: 0.0 }
        };
        match walker.at.cursor.turn() {
            Turn::Player(mover) => {
                let hands = line.reach[mover].len();
                walker.at.player = mover;
                let mix = walker.mix(&spots, mover, hands);
                let (actions, shares) = walker.spelled_out(mix, hands);
                for (&action, shares) in actions.iter().zip(shares.chunks_exact(hands)) {
                    let mut next = after(action, 1.0);
                    let own = &mut next.reach[mover];
                    own.iter_mut().zip(shares).for_each(|(reach, share)| *reach *= share);
                    if let Some(prior) = walker.at.cursor.redeal(action) {
                        let total: f64 = own.iter().sum();
                        *own = prior.iter().map(|p| p * total).collect();
                    }
                    lines.push(next);
                }
            }
            _ => {
                let cursor = &walker.at.cursor;
                lines.extend(
                    (0..cursor.actions()).map(|action| after(action, cursor.chance(action))),
                );
            }
        }
        let cursor = &mut walker.at.cursor;
        lines.retain_mut(|next| {
            cursor.seek(&next.path);
            let goes_on = cursor.turn() != Turn::Over;
            if goes_on {
                next.total =
                    next.chance * dot(&next.reach[0], &cursor.deal_weights(0, &next.reach));
            }
            goes_on
        });
        walker.finish().map(|()| lines)
    }

    fn describe(&self, line: &Line, player: usize) -> Result<PublicState> {
        let (walker, spots) = self.walker(line, player);
        let mut walker = walker.merging(self.budget.memory);
        let (hands, actions) = (line.reach[player].len(), walker.at.cursor.actions());
        let weights = walker.at.cursor.deal_weights(player, &line.reach);
        let mut probabilities = Array2::zeros((hands, actions.into()));
        let mut values = Array2::from_elem((hands, actions.into()), f64::NAN);
        let mix = walker.mix(&spots, player, hands);
        let (played, shares) = walker.spelled_out(mix, hands);
        for (&action, shares) in played.iter().zip(shares.chunks_exact(hands)) {
            probabilities.column_mut(action.into()).assign(&ndarray::aview1(shares));
        }
        // Where cards block a hand, its weight is what rounding leaves of a difference.
        let least = 1e-12 * weights.iter().copied().fold(0.0, f64::max);
        for action in 0..actions {
            let found = walker.action_values(&spots, action, hands);
            let legal = walker.at.cursor.legal_hands(action);
            for hand in (0..hands).filter(|&hand| legal.is_none_or(|legal| legal[hand])) {
                if weights[hand] > least {
                    values[[hand, action.into()]] = found[hand] / weights[hand];
                }
            }
            walker.at.recycle(found);
        }
        walker.finish()?;
        let mut beliefs = line.reach.clone();
        beliefs.iter_mut().for_each(|own| normalise(own));
        let joint = line.reach[player].iter().zip(&weights);
        Ok(PublicState {
            path: line.path.iter().map(|&step| step.into()).collect(),
            player,
            reach: line.total,
            beliefs,
            hand_reach: joint.map(|(own, others)| line.chance * own * others.max(0.0)).collect(),
            probabilities,
            values,
            views: Vec::new(),
            actions: Vec::new(),
        })
    }
}
