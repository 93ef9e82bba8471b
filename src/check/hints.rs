//! Tests what a public form says of its endings to speed the solvers up, at some random ones.
//!
//! The solvers survive a wrong hint, but it costs them the speed that it was meant to give.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::compare::CAPABILITY_TOLERANCE;
use crate::game::Stage;
use crate::game::public::{Cursor, Rules};
use crate::strategy::MAX_PUBLIC_DEPTH;
use crate::{Budget, Error, Game, Result, Turn};

const LINES: usize = 200;

pub(super) fn compare<G: Game>(game: &G, budget: &Budget) -> Result<()> {
    if let Some(form) = game.public_form() {
        compare_endings(form.rules, budget)?;
    }
    let Some(stages) = game.staged_form().map(|form| form.stages) else { return Ok(()) };
    let Stage::Round { kind, seats, next } = stages.stage(stages.first_score()) else {
        return Ok(());
    };
    let numbers: Vec<f64> = (0..next.len()).map(|outcome| outcome as f64).collect();
    compare_endings(&*stages.round(kind, &vec![numbers; seats.len()], None), budget)
}

fn compare_endings(rules: &dyn Rules, budget: &Budget) -> Result<()> {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for _ in 0..LINES {
        budget.check()?;
        let mut cursor = rules.cursor();
        while cursor.turn() != Turn::Over && cursor.path().len() < MAX_PUBLIC_DEPTH {
            cursor.push(random.random_range(0..cursor.actions()));
        }
        if cursor.turn() == Turn::Over {
            let fault = ranking_fault(rules, &*cursor, &mut random)
                .or_else(|| claim_fault(rules, &*cursor, &mut random));
            if let Some(reason) = fault {
                let history = format!("the public actions {:?}", cursor.path());
                return Err(Error::InvalidGame { history, reason });
            }
        }
    }
    Ok(())
}

fn are_close(a: &[f64], b: &[f64]) -> bool {
    let size = a.iter().chain(b).fold(0.0, |most, value| value.abs().max(most));
    a.iter().zip(b).all(|(a, b)| (a - b).abs() <= CAPABILITY_TOLERANCE * size)
}

fn ranking_fault(
    rules: &dyn Rules,
    cursor: &dyn Cursor,
    random: &mut ChaCha8Rng,
) -> Option<String> {
    (0..rules.players()).find_map(|player| {
        let (ranking, payoffs) = cursor.ranking(player)?;
        let fits =
            |of: usize| rules.hands(of).count() == ranking.hands && cursor.grouping(of).is_none();
        if rules.players() != 2 || !(0..2).all(fits) {
            return Some(
                "a ranking needs two players who both have its hands, in no groups".into(),
            );
        }
        let reach: Vec<f64> = (0..ranking.hands).map(|_| random.random()).collect();
        let [mut plain, mut ranked] = [(); 2].map(|()| vec![0.0; ranking.hands]);
        cursor.showdown(player, &[&reach; 2].map(Vec::as_slice), &mut plain);
        ranking.showdown(&reach, payoffs, &mut ranked);
        (!are_close(&plain, &ranked))
            .then(|| format!("the ranking does not give the showdown of player {player}"))
    })
}

fn claim_fault(rules: &dyn Rules, cursor: &dyn Cursor, random: &mut ChaCha8Rng) -> Option<String> {
    let claimed = cursor.claimed_total()?;
    let all = (0..rules.players()).map(|player| Some(cursor.grouping(player)?.groups()));
    let Some(groups) = all.collect::<Option<Vec<usize>>>() else {
        return Some("claimed_total needs a grouping for every player".into());
    };
    let most: usize = groups.iter().map(|count| count - 1).sum();
    // What each player gets if the groups are some that add up to `total`.
    let mut payoffs = |total: usize| {
        let mut held = vec![0; groups.len()];
        while held.iter().sum::<usize>() < total {
            let player = random.random_range(0..held.len());
            held[player] += usize::from(held[player] + 1 < groups[player]);
        }
        let certain = |(&count, &own): (&usize, &usize)| {
            (0..count).map(|group| f64::from(group == own)).collect()
        };
        let reach: Vec<Vec<f64>> = groups.iter().zip(&held).map(certain).collect();
        let paid = |player: usize| {
            let mut values = vec![0.0; groups[player]];
            cursor.showdown(
                player,
                &reach.iter().map(Vec::as_slice).collect::<Vec<_>>(),
                &mut values,
            );
            values[held[player]]
        };
        (0..groups.len()).map(paid).collect::<Vec<f64>>()
    };
    let by_total: Vec<[Vec<f64>; 2]> =
        (0..=most).map(|total| [(); 2].map(|()| payoffs(total))).collect();
    let pays_alike = |low: usize, high: usize| are_close(&by_total[low][0], &by_total[high][0]);
    if !by_total.iter().all(|[first, second]| are_close(first, second)) {
        Some("claimed_total is given, but the ending does not pay by the sum of the groups".into())
    } else if (1..=most).contains(&claimed)
        && pays_alike(claimed - 1, claimed)
        && !pays_alike(0, most)
    {
        Some(format!("claimed_total is {claimed}, but a sum of one less pays the same"))
    } else {
        None
    }
}
