//! The solver's own arithmetic, against the plain walk of `eval`.

use super::compile::compile;
use super::run::{Run, WideState};
use super::strategies::{export, import};
use super::tree::Ending;
use crate::Budget;
use crate::eval::public::{Policy, evaluate};
use crate::game::public::Rules;
use crate::games::{Holdem, Leduc, LiarsDice};

fn assert_agrees_with_eval(rules: &dyn Rules, least_parts: usize) {
    let form = compile(rules, &Budget::new()).unwrap().unwrap();
    assert!(form.parts.len() >= least_parts);
    assert!(form.endings.iter().all(|ending| matches!(ending, Ending::Ranked(..))));
    let (state, mut gaps) = (WideState::new(&form, 0), Vec::new());
    let mut run = Run::new(form, state);
    for iterations in [0, 1, 40] {
        (0..iterations).for_each(|_| run.iterate());
        assert!(run.state.fits(&run.form));
        let strategies = [0, 1].map(|player| export(&run.form, &run.state, player));
        let found =
            evaluate(rules, &strategies.each_ref().map(Policy::Stored), &Budget::new()).unwrap();
        let mut warm = WideState { head_start: 10, ..WideState::new(&run.form, 0) };
        (0..2).for_each(|player| import(&run.form, &mut warm, player, &strategies[player]));
        for state in [warm, run.state.clone()] {
            run.state = state;
            for (own, exact) in run.best_responses().iter().zip(found.best_response_values()) {
                assert!((own - exact).abs() < 1e-4 * run.form.scale, "{own} for {exact}");
            }
        }
        gaps.push(found.nash_conv());
    }
    assert!(gaps[2] < gaps[0] / 30.0, "{gaps:?}");
}

#[test]
fn a_check_finds_the_best_responses_of_eval() {
    assert_agrees_with_eval(&Holdem::builder().stack(1000).build().unwrap(), 1);
    let ranges = [Some("TT+,AJs+,76s"), Some("99-66,KQ:0.5")];
    let turn = Holdem::builder().board("4s8hTc9h").stack(600).bets([0.5]).ranges(ranges);
    assert_agrees_with_eval(&turn.build().unwrap(), 10);
    assert_agrees_with_eval(&Leduc::with(2, 17).unwrap(), 1);
}

#[test]
fn games_with_grouped_endings_are_left_to_the_tree_that_grows() {
    let dice = LiarsDice::builder().dice([1, 1]).faces(3).build().unwrap();
    assert!(compile(&dice, &Budget::new()).unwrap().is_none());
}

#[test]
fn hands_are_one_class_only_where_neither_the_board_nor_a_range_tells_their_suits_apart() {
    let classes = |board: &str, range: Option<&str>| {
        let game = Holdem::builder().board(board).stack(100).ranges([range, None]).build().unwrap();
        assert_agrees_with_eval(&game, 1);
        compile(&game, &Budget::new()).unwrap().unwrap().parts[0].classes[0].sizes.len()
    };
    // Thirteen pairs, and 78 hands of two ranks.
    assert_eq!(classes("4s8hTc9h2s", None), 91);
    let with_flush = classes("4h8hTc9h2s", None);
    assert!((200..400).contains(&with_flush), "{with_flush}");
    assert!(classes("4s8hTc9h2s", Some("22+,AKs,AKo:0.5,KQ")) > 91);
}
