//! The verdicts of the examples on Liar's Dice and the seven-field game, each with its reason.

#[path = "../../examples/liars_dice_claims/claims/mod.rs"]
mod liars_dice;
#[path = "../../examples/seven_fields_claims/claims/mod.rs"]
mod seven_fields;

use std::time::Duration;

const SMALL: liars_dice::Sizes = liars_dice::Sizes {
    duel_dice: 2,
    trio_dice: 1,
    reroll_dice: 3,
    tavern_dice: 1,
    faces: 4,
    mugs: 5,
    matches: 600,
    digits: 2,
    bot_dice: 1,
    target: 0.05,
    time: Duration::from_secs(600),
};

/// Checks the line of the claim with this id: how it begins, and what it must say.
#[track_caller]
fn assert_line(id: &str, verdict: &str, reasons: &[&str]) {
    let index = id[1..].parse::<usize>().unwrap() - 1;
    let line = match &id[..1] {
        "L" => liars_dice::ALL[index](&SMALL).unwrap().to_string(),
        _ => seven_fields::judge(seven_fields::ALL[index]).unwrap(),
    };
    assert!(line.starts_with(verdict), "{id} {line}");
    reasons.iter().for_each(|reason| assert!(line.contains(reason), "{reason}: {id} {line}"));
}

#[test]
fn l1_five_is_the_most_dice_that_always_lack_a_face() {
    assert_line("L1", "holds", &["0 of the 7776", "720 of the 46656"]);
}

#[test]
fn l2_the_raises_are_as_stated_and_the_rule_matters_most() {
    assert_line("L2", "holds", &["the raises after 2x5 are as stated", "moves by [0."]);
}

#[test]
fn l3_three_players_settle_as_stated() {
    assert_line(
        "L3",
        "holds",
        &["+1 -5 +4", "+1 +4 -5 (23.15%)", "-5 +10 -5", "(14.18%)", "NashConv"],
    );
}

#[test]
fn l4_five_dice_allow_two_rerolls() {
    assert_line("L4", "holds", &["is 2 rerolls", "the option is worth ["]);
}

#[test]
fn l5_those_who_drank_most_pay() {
    assert_line("L5", "holds", &["78 of the 78", "4:4:3 as [5.5, 5.5, 0.0]", "5:5:1"]);
}

#[test]
fn l6_stays_open_in_a_short_match() {
    assert_line(
        "L6",
        "open",
        &[
            "prefers to lose the round at",
            "of 61 scores",
            "estimated from 600",
            "when it plays for the match",
        ],
    );
}

#[test]
fn l7_repeated_digits_are_better() {
    assert_line("L7", "holds", &["worth AA +0.", "AB -0."]);
}

#[test]
fn l8_odds_bots_are_not_so_easy() {
    assert_line("L8", "refuted", &["two random bots", "two odds bots"]);
}

#[test]
fn s1_the_richer_of_two_always_wins() {
    assert_line(
        "S1",
        "holds.",
        &["[chain or step]: an exact best response to that plan wins nothing"],
    );
}

#[test]
fn s2_seven_loses_to_five_and_six() {
    assert_line(
        "S2",
        "holds.",
        &["[chain]: field 5 wins if 7 stays", "[step]: field 6 wins if 7 stays"],
    );
}

#[test]
fn s3_the_step_is_worth_any_price_only_if_bids_are_free() {
    assert_line(
        "S3",
        "holds only under [chain, payoff prize].",
        &["price of 4 leaves A -1.5, and revealing -1", "A wins alone on 6"],
    );
}

#[test]
fn s4_seven_needs_the_step_and_a_shared_win() {
    assert_line(
        "S4",
        "holds only under [chain or step, holding the step, shared wins count].",
        &["7 loses against 1 and 6"],
    );
}

#[test]
fn s5_six_also_beats_low_fields() {
    assert_line("S5", "refuted.", &["6 wins against 1 and 1 (it loses against 5 and 7)"]);
}

#[test]
fn s6_five_also_beats_low_fields() {
    assert_line("S6", "refuted.", &["5 wins against 1 and 1", "stepping to 6 there wins alone"]);
}

#[test]
fn s7_field_one_wins_down_a_chain() {
    assert_line(
        "S7",
        "holds only under [chain].",
        &["[2, 3, 4, 5, 6, 7]", "no placing of six others"],
    );
}

#[test]
fn s8_a_team_can_guarantee_the_whole_prize() {
    assert_line("S8", "holds.", &[", 1.000", "does strictly better"]);
}

#[test]
fn s9_a_low_field_can_step_into_a_chain() {
    assert_line(
        "S9",
        "holds only under [step].",
        &["on 6, one on 3 gets +3 by raising and -1 by revealing"],
    );
}

#[test]
fn s10_the_winner_depends_on_who_buys_the_step() {
    assert_line(
        "S10",
        "holds.",
        &["shares the win (-0.5) if it buys the step, loses (-2) if the second"],
    );
}
