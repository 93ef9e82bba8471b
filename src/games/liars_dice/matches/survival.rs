//! Quick estimates of who wins a match.
//!
//! If each player's losses come at random times, a player's time in the match has a gamma
//! distribution. The longest time wins a match for dice, and the shortest passes out.

use super::MatchKind;

/// Who has more dice knows more, and so lasts longer by this power of their number.
const ADVANTAGE: f64 = 0.35;
/// The dice that a lost round of Bluff costs, on average.
const BLUFF_LOSS: f64 = 1.5;
/// The times at which the distributions are compared. They are spaced by their square roots.
const TIMES: usize = 64;

/// The chance of leaving the match at each time. All are 0 for a player who is out.
type Lifetime = [f64; TIMES];

/// Each player's chance of being the last with dice.
pub(super) fn chances_of_outlasting(dice: &[u8], kind: MatchKind) -> Vec<f64> {
    let loss = if kind == MatchKind::Bluff { BLUFF_LOSS } else { 1.0 };
    let most = f64::from(dice.iter().copied().max().unwrap_or(0));
    let of_player = |&dice: &u8| match f64::from(dice) {
        0.0 => [0.0; TIMES],
        dice => lifetime(1.0 + (dice - 1.0) / loss, most, dice.powf(ADVANTAGE)),
    };
    chances_of_being_last(&dice.iter().map(of_player).collect::<Vec<_>>())
}

/// Each player's chance of being the first to have drunk all the drinks that they have `left`.
pub(super) fn chances_of_passing_out(left: &[usize]) -> Vec<f64> {
    let most = left.iter().copied().max().unwrap_or(0) as f64;
    let backwards = |&left: &usize| {
        let mut chances = lifetime(left as f64, most, 1.0);
        chances.reverse();
        chances
    };
    chances_of_being_last(&left.iter().map(backwards).collect::<Vec<_>>())
}

/// That of a player who can take so many `losses`, where nobody can take more than `most`.
fn lifetime(losses: f64, most: f64, slowness: f64) -> Lifetime {
    let chances: Lifetime = std::array::from_fn(|step| {
        let root = (step as f64 + 0.5) / TIMES as f64;
        let time = (2.0 * most + 10.0) * root * root / slowness;
        root * ((losses - 1.0) * (time / losses).ln() + losses - time).exp()
    });
    let total: f64 = chances.iter().sum();
    chances.map(|chance| chance / total)
}

fn chances_of_being_last(lifetimes: &[Lifetime]) -> Vec<f64> {
    let mut gone: Vec<f64> = lifetimes.iter().map(|own| 1.0 - own.iter().sum::<f64>()).collect();
    let mut chances = vec![0.0; lifetimes.len()];
    for step in 0..TIMES {
        for (player, chance) in chances.iter_mut().enumerate() {
            let others = (0..lifetimes.len()).filter(|&other| other != player);
            let outlasts = others.map(|other| gone[other] + lifetimes[other][step] / 2.0);
            *chance += lifetimes[player][step] * outlasts.product::<f64>();
        }
        gone.iter_mut().zip(lifetimes).for_each(|(gone, lifetime)| *gone += lifetime[step]);
    }
    let total: f64 = chances.iter().sum();
    chances.into_iter().map(|chance| chance.max(0.0) / total).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimates_are_near_the_solved_values() {
        for (dice, solved) in [([2, 1], 0.80), ([5, 4], 0.687), ([4, 2], 0.884), ([5, 1], 0.995)] {
            let estimate = chances_of_outlasting(&dice, MatchKind::Dice)[0];
            assert!((estimate - solved).abs() < 0.025, "{dice:?}: {estimate}");
        }
        assert_eq!(chances_of_outlasting(&[0, 3, 3], MatchKind::Bluff), [0.0, 0.5, 0.5]);
        assert!((chances_of_passing_out(&[1, 2])[0] - 0.75).abs() < 0.005);
    }
}
