//! What the whole game says about the root of a subgame.

use crate::eval::public::first_reach;
use crate::eval::public::{Walker, require_affordable_against, walker_at_root, with_policies};
use crate::game::public::{Hands, PublicForm, PublicGame, Rules, Step};
use crate::{Budget, Error, Profile, Result, Turn};

/// Checks a `path`, and gives the probability with which each player is dealt each hand there.
pub(super) fn of_the_deal(rules: &dyn Rules, path: &[usize]) -> Result<(Vec<Step>, Vec<Vec<f64>>)> {
    let prior = |player| match rules.hands(player) {
        Hands::Dealt(prior) => prior.to_vec(),
        Hands::Chosen(hands) => vec![1.0 / hands as f64; hands],
    };
    let (mut ranges, mut cursor): (Vec<_>, _) =
        ((0..rules.players()).map(prior).collect(), rules.cursor());
    for (index, &action) in path.iter().enumerate() {
        if cursor.turn() == Turn::Over || action >= cursor.actions().into() {
            let reason = format!("public action {}, number {action}, is not legal", index + 1);
            return Err(Error::option("history", reason));
        }
        if let Turn::Player(mover) = cursor.turn() {
            let legal = cursor.legal_hands(action as Step).unwrap_or_default();
            ranges[mover]
                .iter_mut()
                .zip(legal)
                .for_each(|(share, &is_legal)| *share *= f64::from(is_legal));
            ranges[mover] =
                cursor.redeal(action as Step).map_or(ranges[mover].clone(), <[f64]>::to_vec);
        }
        cursor.push(action as Step);
    }
    if cursor.turn() == Turn::Over
        || ranges.iter().any(|range| range.iter().all(|&share| share == 0.0))
    {
        return Err(Error::option("history", "the game is over after it, or no hand can play it"));
    }
    ranges.iter_mut().for_each(|range| crate::tree::normalise(range));
    Ok((cursor.path().to_vec(), ranges))
}

/// The probability that chance takes its actions of `path`.
pub(super) fn chance(rules: &dyn Rules, path: &[Step]) -> f64 {
    let mut cursor = rules.cursor();
    let step = |&action: &Step| {
        let chance = if cursor.turn() == Turn::Chance { cursor.chance(action) } else { 1.0 };
        cursor.push(action);
        chance
    };
    path.iter().map(step).product()
}

/// For each player and hand, the probability of having it and of taking the own actions of `path`.
pub(super) fn reach<G: PublicGame>(
    game: &G,
    profile: &Profile<G>,
    path: &[Step],
) -> Result<Vec<Vec<f64>>> {
    with_policies(game, &PublicForm::new(game), profile, |policies| {
        let first = |(player, &policy)| first_reach(game, policy, player);
        let mut reach: Vec<Vec<f64>> =
            policies.iter().enumerate().map(first).collect::<Result<_>>()?;
        let mut walker = Walker::new(game, policies, 0, false);
        let mut spots = walker.root_spots();
        for &action in path {
            if let Turn::Player(mover) = walker.at.cursor.turn() {
                let (own, redeal) = (&mut reach[mover], walker.at.cursor.redeal(action));
                walker.at.set_reach(mover, own.iter().copied());
                let mix = walker.mix(&spots, mover, own.len());
                let (actions, mixes) = walker.spelled_out(mix, own.len());
                match actions
                    .iter()
                    .zip(mixes.chunks_exact(own.len()))
                    .find(|taken| *taken.0 == action)
                {
                    Some((_, shares)) => {
                        own.iter_mut().zip(shares).for_each(|(reach, p)| *reach *= p)
                    }
                    None => own.fill(0.0),
                }
                let total: f64 = own.iter().sum();
                redeal
                    .into_iter()
                    .for_each(|prior| *own = prior.iter().map(|p| p * total).collect());
            }
            spots = walker.spots_after(&spots, action);
            walker.at.cursor.push(action);
        }
        walker.finish().map(|()| reach)
    })
}

/// What each hand of `opponent` gets after `path` by a best response to the other's `range` and
/// strategy.
pub(super) fn best_values<G: PublicGame>(
    game: &G,
    profile: &Profile<G>,
    path: &[Step],
    opponent: usize,
    range: &[f64],
) -> Result<Vec<f64>> {
    let (root, budget): (Vec<usize>, _) =
        (path.iter().map(|&action| action.into()).collect(), Budget::new());
    let hands = of_the_deal(game, &root)?.1[opponent].len();
    with_policies(game, &PublicForm::new(game), profile, |policies| {
        require_affordable_against(game, &profile.parts)?;
        let mut walker = walker_at_root(game, policies, opponent, true, &budget)?;
        let spots =
            path.iter().fold(walker.root_spots(), |spots, &at| walker.spots_after(&spots, at));
        walker.at.cursor.seek(path);
        walker.at.set_reach(1 - opponent, range.iter().copied());
        let mut values = vec![0.0; hands];
        walker.add_values(&spots, &mut values);
        walker.finish().map(|()| values)
    })
}
