//! Reads decisions and payoffs from the public form of one round. The form may be faulty, so every
//! answer is checked before use.

use super::compare::mark;
use crate::Turn;
use crate::game::public::{Cursor, Defaults, Rules, Step};
use crate::game::{Hands, Place};
use crate::strategy::MAX_PUBLIC_DEPTH;

/// A decision, as the public form has it.
pub(super) struct Legal {
    /// The public actions that the hand may take.
    pub steps: Vec<usize>,
    /// The path up to a player's latest action.
    pub trail: Vec<usize>,
    pub has_first_hand: bool,
}

/// The error is the rule that is broken.
pub(super) fn legal_steps(rules: &dyn Rules, seat: usize, place: &Place) -> Result<Legal, String> {
    let mut legal = Legal { steps: Vec::new(), trail: Vec::new(), has_first_hand: true };
    let (path, hand) = match (place, rules.hands(seat)) {
        (Place::Turn { path, hand }, _) => (path, *hand),
        (_, Hands::Chosen(count)) => return Ok(Legal { steps: (0..count).collect(), ..legal }),
        _ => return Err("locate gives the choice of a hand that is dealt".into()),
    };
    let (mut cursor, mut hands, mut played) = (rules.cursor(), rules.hands(seat).count(), 0);
    for (depth, &step) in path.iter().enumerate() {
        let turn = cursor.turn();
        if turn == Turn::Over || step >= cursor.actions().into() {
            return Err(format!("locate gives {path:?}, which is no path of the public tree"));
        } else if turn != Turn::Chance {
            played = depth + 1;
        }
        if turn == Turn::Player(seat)
            && let Some(prior) = cursor.redeal(step as Step)
        {
            (hands, legal.has_first_hand) = (prior.len(), false);
        }
        cursor.push(step as Step);
    }
    legal.trail = path[..played].to_vec();
    if cursor.turn() != Turn::Player(seat) {
        return Err(format!("the turn at {path:?} is {:?}, not Player({seat})", cursor.turn()));
    } else if hand >= hands {
        return Err(format!("locate gives hand {hand}, of {hands} counted from 0"));
    }
    for step in 0..cursor.actions() {
        let (takers, priority) = (cursor.legal_hands(step), cursor.priority(step));
        if let Some(takers) = takers.filter(|takers| takers.len() != hands) {
            return Err(format!("legal_hands lists {} hands of {hands}", takers.len()));
        } else if !(priority > 0.0 && priority <= 1.0) {
            return Err(format!("the priority {priority} is not above 0 and at most 1"));
        }
        legal.steps.extend(takers.is_none_or(|takers| takers[hand]).then_some(usize::from(step)));
    }
    let default = match cursor.defaults(hands) {
        Defaults::Always(step) => step,
        Defaults::ByHand(steps) => steps[hand],
    };
    if !legal.steps.contains(&default.into()) {
        return Err(format!("the default action {default} is not legal for hand {hand}"));
    }
    Ok(legal)
}

/// Each seat's payoffs at the endings that follow `path` with no further decision, summed over all
/// hands. Each is weighted by its probability and by the [`mark`] of every move on the way.
pub(super) fn weighted_payoffs(rules: &dyn Rules, path: &[usize]) -> Result<Vec<f64>, String> {
    let first = |seat: usize| match rules.hands(seat) {
        Hands::Dealt(prior) => prior.to_vec(),
        Hands::Chosen(count) => (0..count).map(|hand| mark((seat, hand))).collect(),
    };
    let mut reach: Vec<Vec<f64>> = (0..rules.players()).map(first).collect();
    let (mut cursor, mut chance) = (rules.cursor(), 1.0);
    for (depth, &step) in path.iter().enumerate() {
        if let Turn::Player(seat) = cursor.turn() {
            let takers = cursor.legal_hands(step as Step);
            for (hand, reach) in reach[seat].iter_mut().enumerate() {
                let is_legal = takers.is_none_or(|takers| takers.get(hand) == Some(&true));
                *reach *= if is_legal { mark((depth, hand, step)) } else { 0.0 };
            }
            if let Some(prior) = cursor.redeal(step as Step) {
                let total: f64 = reach[seat].iter().sum();
                reach[seat] = prior.iter().map(|share| share * total).collect();
            }
        } else {
            chance *= cursor.chance(step as Step);
        }
        cursor.push(step as Step);
    }
    let mut sums = vec![0.0; reach.len()];
    add_endings(&mut *cursor, &reach, chance, &mut sums)?;
    Ok(sums)
}

fn add_endings(
    cursor: &mut dyn Cursor,
    reach: &[Vec<f64>],
    chance: f64,
    sums: &mut [f64],
) -> Result<(), String> {
    match cursor.turn() {
        Turn::Player(_) => {}
        Turn::Chance if cursor.path().len() > MAX_PUBLIC_DEPTH => {
            return Err(format!("play goes on past {MAX_PUBLIC_DEPTH} public actions"));
        }
        Turn::Chance => {
            for step in 0..cursor.actions() {
                let chance = chance * cursor.chance(step);
                cursor.push(step);
                add_endings(cursor, reach, chance, sums)?;
                cursor.pop();
            }
        }
        Turn::Over => {
            let of_seat = |(seat, reach): (usize, &Vec<f64>)| grouped(cursor, seat, reach);
            let reach = reach.iter().enumerate().map(of_seat).collect::<Result<Vec<_>, _>>()?;
            let reach: Vec<&[f64]> = reach.iter().map(Vec::as_slice).collect();
            for (seat, sum) in sums.iter_mut().enumerate() {
                let mut values = vec![0.0; reach[seat].len()];
                cursor.showdown(seat, &reach, &mut values);
                *sum += chance * values.iter().zip(reach[seat]).map(|(v, r)| v * r).sum::<f64>();
            }
        }
    }
    Ok(())
}

pub(super) fn grouped(cursor: &dyn Cursor, seat: usize, reach: &[f64]) -> Result<Vec<f64>, String> {
    let Some(grouping) = cursor.grouping(seat) else { return Ok(reach.to_vec()) };
    if grouping.of_hand().len() != reach.len() {
        return Err(format!(
            "a grouping has {} hands of {}",
            grouping.of_hand().len(),
            reach.len()
        ));
    }
    let mut sums = vec![0.0; grouping.groups()];
    grouping.of_hand().iter().zip(reach).for_each(|(&group, own)| sums[usize::from(group)] += own);
    Ok(sums)
}

pub(super) fn opens_with_decision(round: &dyn Rules) -> bool {
    matches!(round.cursor().turn(), Turn::Player(_))
        || (0..round.players()).any(|seat| matches!(round.hands(seat), Hands::Chosen(_)))
}
