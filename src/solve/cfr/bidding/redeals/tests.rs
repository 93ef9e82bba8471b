//! The solver's own arithmetic, and the merging best response, against the flat tree.

use super::Redeals;
use crate::games::liars_dice::{Builder, LiarsDice, Raise, Wild};
use crate::games::{Leduc, SevenFields};
use crate::solve::cfr::bidding::method::Method;
use crate::solve::cfr::bidding::round::Round;
use crate::strategy::Part;
use crate::{Budget, Evaluator, Profile, TreeKind};

fn dice(dice: [usize; 2], faces: usize) -> Builder {
    LiarsDice::builder().dice(dice).faces(faces).reroll(true)
}

#[test]
fn a_review_finds_the_best_responses_of_the_flat_tree() {
    let games = [
        dice([3, 1], 2),
        dice([1, 3], 2).stake(3.0),
        dice([3, 3], 2).raise(Raise::Max),
        dice([5, 1], 2).raise(Raise::Max),
        dice([3, 1], 2).wild(Wild::Top).raise(Raise::Face),
    ];
    let (mut shares_an_answer, mut shares_a_branch) = (0, 0);
    for game in games.map(|builder| builder.build().unwrap()) {
        let mut method = Redeals::new(&game).unwrap();
        let (mut round, [_, scale]) = (Round::of(method.start(0), 2), method.scaling());
        shares_an_answer += usize::from(round.learner.trees[1].quiet_openings > 1);
        for epoch in 0..30 {
            assert!(method.run(&mut round, u64::MAX, f64::INFINITY, &Budget::new()).unwrap());
            assert!(round.has_strategies_of(&game) && method.resume(&mut round.learner), "{game}");
            if ![0, 4, 29].contains(&epoch) {
                continue;
            }
            let profile =
                Profile { parts: round.strategies.iter().cloned().map(Part::Public).collect() };
            let [flat, public] = [TreeKind::Flat, TreeKind::Public]
                .map(|tree| Evaluator::new(&game).tree(tree).evaluate(&profile).unwrap());
            for player in 0..2 {
                let exact = flat.best_response_values()[player];
                assert!((scale * round.best_responses[player] - exact).abs() < 1e-5, "{game}");
                assert!((public.best_response_values()[player] - exact).abs() < 1e-12, "{game}");
                assert!((public.values()[player] - flat.values()[player]).abs() < 1e-12, "{game}");
            }
        }
        let mut ways_in = round.learner.trees.iter().map(|tree| {
            let nodes = tree.branches.iter().flat_map(|b| b.nodes.iter().map(move |n| (b, n)));
            let leaving = |(branch, node): (&super::tree::Branch, &super::tree::Node)| {
                branch.edges[node.edge_range()].iter().filter(|edge| node.leaves_by(edge)).count()
            };
            (nodes.map(leaving).sum::<usize>(), tree.branches.len())
        });
        shares_a_branch += usize::from(ways_in.any(|(ways, branches)| ways >= branches));
        assert!(round.nash_conv() < 0.1, "{game}: {}", round.nash_conv());
    }
    assert!(shares_an_answer >= 2 && shares_a_branch >= 2, "{shares_an_answer} {shares_a_branch}");
}

#[test]
fn other_games_are_left_to_the_general_solver() {
    assert!(Redeals::new(&dice([3, 1], 2).dice([3, 1, 1]).build().unwrap()).is_none());
    assert!(Redeals::new(&dice([8, 1], 2).build().unwrap()).is_none());
    assert!(Redeals::new(&SevenFields::builder().build().unwrap()).is_none());
    assert!(Redeals::new(&Leduc::new()).is_none());
}
