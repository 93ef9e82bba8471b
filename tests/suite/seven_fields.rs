//! The seven-field game: its reference figures, and what each seat does.

use parlour::games::seven_fields::{Action, Adjacency, Builder, Payoff, SevenFields};
use parlour::{Game, Profile, Solver, StopHandle, Turn};

use crate::support::{assert_bounds, assert_close, assert_uniform};

fn table(budgets: &[usize]) -> Builder {
    SevenFields::builder().budgets(budgets.iter().copied())
}

#[test]
fn two_sides_have_the_reference_figures() {
    let references = [
        (table(&[0, 0]), 0.5, 0.571428571, 0.5),
        (table(&[1, 1]), 0.517857143, 0.857142857, 1.0),
        (table(&[2, 1]), 0.535714286, 0.80952381, 1.0),
        (table(&[2, 1]).payoff(Payoff::Pot), -0.285714286, 2.333333333, 1.0),
        (table(&[1, 2]).payoff(Payoff::Pot), 0.130952381, 2.785714286, -1.0),
        (table(&[1; 4]).teams([0, 1, 0, 1]), 0.501709538, 0.895502646, 0.8),
    ];
    for (builder, uniform, nash_conv, value) in references {
        let game = builder.build().unwrap();
        assert_uniform(&game, &[uniform], nash_conv);
        assert_bounds(
            Solver::new(&game).target(1e-4).solve().unwrap().bounds().unwrap(),
            value,
            1e-4,
        );
    }
}

#[test]
fn three_seats_have_the_reference_figures() {
    let game = table(&[1; 3]).build().unwrap();
    assert_uniform(&game, &[0.337585034, 0.332482993, 0.329931973], 1.395408163);
    let game = table(&[1; 3]).adjacency(Adjacency::Step).payoff(Payoff::Pot).build().unwrap();
    assert_uniform(&game, &[-0.188896987, 0.037779397, 0.15111759], 5.203231293);
}

#[test]
fn eight_seats_are_solved_with_an_exact_best_response() {
    let game = table(&[1; 8]).build().unwrap();
    let solution = Solver::new(&game).iterations(1000).solve().unwrap();
    assert!(solution.nash_conv().unwrap() <= 1e-3);
    let again = parlour::evaluate(&game, solution.profile()).unwrap();
    assert_close(again.values(), solution.values(), 1e-12);
}

#[test]
fn summaries_agree_with_the_base_trait() {
    let teams = table(&[1, 0, 2, 1, 1]).teams([0, 1, 2, 0, 3]).fields(2);
    for builder in [table(&[1, 2, 0, 2]).fields(3), teams] {
        for payoff in [Payoff::Prize, Payoff::Pot] {
            parlour::check(&builder.clone().payoff(payoff).build().unwrap()).unwrap();
        }
    }
}

#[test]
fn without_bids_each_seat_picks_5_6_and_7_a_third_of_the_time() {
    let game = table(&[0, 0]).build().unwrap();
    let solution = Solver::new(&game).target(1e-5).solve().unwrap();
    for seat in game.seat_report(solution.profile()).unwrap().seats {
        assert_close(&seat.picks, &[0., 0., 0., 0., 1. / 3., 1. / 3., 1. / 3.], 1e-3);
        assert_close(&[seat.bids, seat.value], &[0.0, 0.5], 1e-4);
    }
}

/// Adds up, over the flat tree, whether each seat bids and then which fields it shows.
fn tally(
    game: &SevenFields,
    profile: &Profile<SevenFields>,
    line: &[Action],
    sums: &mut [Vec<f64>],
    reach: f64,
) {
    let state = line.iter().fold(game.start(), |state, action| game.next(&state, action));
    if let Turn::Player(player) = game.turn(&state) {
        let actions = game.actions(&state);
        let mix = profile.probabilities(game, player, &game.view(&state), &actions).unwrap();
        for (action, chance) in actions.into_iter().zip(mix) {
            tally(game, profile, &[line, &[action]].concat(), sums, reach * chance);
        }
        return;
    }
    let step = match line.last() {
        Some(Action::StepUp) => -1,
        Some(Action::StepDown) => 1,
        _ => 0,
    };
    for (seat, field) in game.final_fields(&state).unwrap().into_iter().enumerate() {
        let card = state.table().shown(seat).unwrap_or(field.wrapping_add_signed(step));
        sums[seat][0] += reach * f64::from(state.table().bid(seat) > 0);
        sums[seat][usize::from(card)] += reach;
    }
}

#[test]
fn the_figures_of_the_seats_are_those_of_the_flat_tree() {
    for teams in [[0, 1, 2], [0, 1, 0], [1, 0, 0]] {
        let game = table(&[1, 2, 1]).fields(3).payoff(Payoff::Pot).teams(teams).build().unwrap();
        let solution = Solver::new(&game).iterations(3).seed(4).solve().unwrap();
        let (mut sums, mut values) = (vec![vec![0.0; 4]; 3], vec![0.0; game.players()]);
        tally(&game, solution.profile(), &[], &mut sums, 1.0);
        let report = game.seat_report(solution.profile()).unwrap();
        for ((seat, sums), team) in report.seats.iter().zip(&sums).zip(teams) {
            assert_close(&[&[seat.bids], &seat.picks[..]].concat(), sums, 1e-7);
            values[team] += seat.value;
        }
        assert_close(&values, solution.values(), 1e-7);
    }
}

#[test]
fn several_seeds_give_the_range_of_the_single_runs() {
    let game = table(&[1; 3]).build().unwrap();
    let solver = || Solver::new(&game).iterations(2);
    let spread = solver().solve_seeds(3..7).unwrap();
    let runs: Vec<_> = (3..7).map(|seed| solver().seed(seed).solve().unwrap()).collect();
    for (player, [low, high]) in spread.ranges().into_iter().enumerate() {
        let values = || runs.iter().map(|run| run.values()[player]);
        assert_eq!((low, high), (values().fold(1.0, f64::min), values().fold(0.0, f64::max)));
    }
    let least = runs.iter().map(|run| run.nash_conv().unwrap()).fold(f64::MAX, f64::min);
    assert_eq!(spread.best().nash_conv().unwrap(), least);
    assert!(spread.worst_nash_conv().unwrap() > least);

    let stop = StopHandle::new();
    stop.stop();
    assert_eq!(solver().stop_handle(stop).solve_seeds(0..9).unwrap().runs().len(), 1);
    assert!(solver().solve_seeds(0..0).is_err());
}
