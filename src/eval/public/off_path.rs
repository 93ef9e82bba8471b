//! What a player could gain just off the path: after another has taken an action that their strategy
//! hardly ever takes. Such an action tells nothing about the hand, beyond that it was legal.

use super::walk::{Policy, Spots, Walker};
use super::{dot, first_reach};
use crate::eval::off_path::RARE;
use crate::game::public::{Rules, Step};
use crate::limits::unless_stopped;
use crate::tree::normalise;
use crate::{Budget, Result, Turn};

/// The public states on the path to look at, the likeliest first, and the most actions that leave it
/// at each. Every one takes two walks of what follows.
const STATES: usize = 32;
const DEPARTURES: usize = 8;

#[derive(Clone)]
struct Point {
    path: Vec<Step>,
    spots: Spots,
    /// For each player, the probability of each hand.
    beliefs: Vec<Vec<f64>>,
    probability: f64,
}

/// The most that the next player gains by a best response, on average over their hands, at any
/// point that was looked at within `budget`. `None` if there was none.
pub(crate) fn greatest_gain(
    rules: &dyn Rules,
    policies: &[Policy],
    budget: &Budget,
) -> Result<Option<f64>> {
    let mut most = None;
    unless_stopped(look(rules, policies, budget, &mut |gain| {
        most = Some(gain.max(most.unwrap_or(0.0)))
    }))?;
    Ok(most)
}

fn look(
    rules: &dyn Rules,
    policies: &[Policy],
    budget: &Budget,
    note: &mut dyn FnMut(f64),
) -> Result<()> {
    let mut guide = Walker::new(rules, policies, 0, false).within(budget);
    let beliefs = (0..rules.players()).map(|player| first_reach(rules, policies[player], player));
    let (beliefs, spots) = (beliefs.collect::<Result<_>>()?, guide.root_spots());
    let mut pending = vec![Point { path: Vec::new(), spots, beliefs, probability: 1.0 }];
    for _ in 0..STATES {
        pending.sort_by(|a, b| a.probability.total_cmp(&b.probability));
        let Some(here) = pending.pop() else { break };
        guide.at.cursor.seek(&here.path);
        let (turn, actions) = (guide.at.cursor.turn(), guide.at.cursor.actions());
        let mix = match turn {
            Turn::Player(mover) => {
                let mix = guide.mix(&here.spots, mover, here.beliefs[mover].len());
                guide.spelled_out(mix, here.beliefs[mover].len())
            }
            _ => Default::default(),
        };
        let mut departures = Vec::new();
        for action in 0..actions {
            let path = [&here.path[..], &[action]].concat();
            let mut next =
                Point { path, spots: guide.spots_after(&here.spots, action), ..here.clone() };
            let mut share = 0.0;
            if let Turn::Player(mover) = turn {
                let (belief, cursor) = (&mut next.beliefs[mover], &guide.at.cursor);
                let mut rows = mix.0.iter().zip(mix.1.chunks_exact(belief.len()));
                let taken = rows.find(|(own, _)| **own == action).map(|(_, row)| row);
                share = taken.map_or(share, |row| dot(row, belief));
                for (hand, weight) in belief.iter_mut().enumerate() {
                    let is_legal = cursor.legal_hands(action).is_none_or(|legal| legal[hand]);
                    *weight = match taken.filter(|_| share >= RARE) {
                        Some(row) => *weight * row[hand],
                        None => f64::from(is_legal) * (*weight + f64::EPSILON),
                    };
                }
                normalise(belief);
                cursor.redeal(action).into_iter().for_each(|prior| *belief = prior.to_vec());
            } else {
                share = guide.at.cursor.chance(action);
            }
            guide.at.cursor.push(action);
            match guide.at.cursor.turn() {
                Turn::Over => {}
                _ if share >= RARE || turn == Turn::Chance => {
                    pending.push(Point { probability: here.probability * share, ..next });
                }
                Turn::Player(player) => departures.push((player, next)),
                Turn::Chance => {}
            }
            guide.at.cursor.pop();
        }
        guide.finish()?;
        for (player, point) in
            departures.iter().step_by(departures.len().div_ceil(DEPARTURES).max(1))
        {
            let value = |responds| value_at(rules, policies, (*player, responds), point, budget);
            note(value(true)? - value(false)?);
        }
    }
    Ok(())
}

fn value_at(
    rules: &dyn Rules,
    policies: &[Policy],
    (player, responds): (usize, bool),
    point: &Point,
    budget: &Budget,
) -> Result<f64> {
    let mut walker =
        Walker::new(rules, policies, player, responds).within(budget).merging(budget.memory);
    walker.at.cursor.seek(&point.path);
    for (other, belief) in point.beliefs.iter().enumerate() {
        walker.at.set_reach(other, belief.iter().copied());
    }
    let mut values = vec![0.0; point.beliefs[player].len()];
    walker.add_values(&point.spots, &mut values);
    walker.finish().map(|()| dot(&values, &point.beliefs[player]))
}
