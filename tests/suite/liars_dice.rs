//! One round of Liar's Dice against figures that were computed independently.

use parlour::Solver;
use parlour::games::liars_dice::{Builder, LiarsDice, Raise, Wild};

use crate::support::{assert_bounds, assert_uniform};

fn dice(dice: &[usize], faces: usize) -> Builder {
    LiarsDice::builder().dice(dice.iter().copied()).faces(faces)
}

#[test]
fn two_players_have_the_reference_figures() {
    let top = |counts, faces| dice(counts, faces).wild(Wild::Top);
    for (builder, uniform, nash_conv, value) in [
        (top(&[1, 1], 6), -0.032407407, 1.561488646, -7.0 / 258.0),
        (dice(&[1, 1], 4), -0.0625, 1.608854167, -1.0 / 8.0),
        (top(&[1, 1], 4), -0.015625, 1.310119048, 1.0 / 16.0),
        (top(&[1, 1], 4).raise(Raise::Face), -0.015625, 1.400390625, 0.0),
        (dice(&[1, 1], 5).raise(Raise::Max), -0.067085714, 1.626285714, 1.0 / 5.0),
        (top(&[2, 2], 2), 0.0625, 1.640625, 7.0 / 8.0),
        (dice(&[3, 1], 2).reroll(true), -0.063293932, 1.536911927, 31.0 / 96.0),
    ] {
        let game = builder.build().unwrap();
        assert_uniform(&game, &[uniform], nash_conv);
        let solution = Solver::new(&game).target(1e-4).iterations(50_000).solve().unwrap();
        assert_bounds(solution.bounds().unwrap(), value, 1e-4);
    }
}

#[test]
fn three_players_have_the_reference_figures() {
    let with_cut = dice(&[1, 1, 1], 3).stake(5.0).cut(1.0).build().unwrap();
    assert_uniform(&with_cut, &[-0.279655656, -0.366151651, 0.645807307], 7.74781746);
    let everyone_loses = dice(&[1, 1, 1], 2).everyone_loses(true).build().unwrap();
    assert_uniform(&everyone_loses, &[-0.015740741, -0.03041088, 0.04615162], 1.108998843);
}

#[test]
fn the_bounds_of_large_games_overlap_the_reference_intervals() {
    for (builder, target, low, high) in [
        (dice(&[1, 1], 6), 1e-4, -0.1112, -0.1110),
        (dice(&[1, 1], 6).wild(Wild::Ones), 1e-4, -0.02142, -0.02139),
        (dice(&[2, 2], 6), 2e-3, -0.0169, -0.0168),
        (dice(&[3, 3], 6), 0.03, -0.0075, 0.0068),
        (dice(&[5, 5], 6).raise(Raise::Max), 1e-3, 0.6757, 0.6759),
        (dice(&[5, 5], 6), 0.1, 0.004, 0.049),
    ] {
        let game = builder.build().unwrap();
        let solution = Solver::new(&game).target(target).iterations(20_000).solve().unwrap();
        let bounds = solution.bounds().unwrap();
        assert!(solution.converged(), "{game}: {bounds}");
        assert!(bounds.low() <= high && low <= bounds.high(), "{game}: {bounds}");
    }
}

#[test]
fn wild_bids_take_their_places_on_the_ladder() {
    let openings = |raise| {
        let game = dice(&[2, 1], 3).raise(raise).build().unwrap();
        let (_, _, actions) = game.situation(&game.dice_showing(&[1, 2]).unwrap(), &[]).unwrap();
        actions.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(openings(Raise::Bluff), "1x1 1x2 1x3 2x1 2x2 3x1 3x2 2x3 3x3");
    assert_eq!(openings(Raise::Perudo), "1x2 1x3 2x2 2x3 3x2 3x3");

    let game = dice(&[2, 1], 3).raise(Raise::Perudo).build().unwrap();
    let opening = [parlour::games::liars_dice::Action::Bid("2x2".parse().unwrap())];
    let (_, _, raises) = game.situation(&game.dice_showing(&[1]).unwrap(), &opening).unwrap();
    let raises: Vec<String> = raises.iter().map(ToString::to_string).collect();
    assert_eq!(raises.join(" "), "2x3 1x1 3x2 3x3 2x1 3x1 call");
}
