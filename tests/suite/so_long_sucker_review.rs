//! Records of played games, and their review against recursion over the rules.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use parlour::explore::{MoveVerdict, SuckerRecord, SuckerReview};
use parlour::game::PlayerSet;
use parlour::games::so_long_sucker::{Action, Position, SoLongSucker, State};
use parlour::{Error, Game, Search, Turn};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::so_long_sucker::{DEALS, random_position};

fn random_game(game: &SoLongSucker, random: &mut ChaCha8Rng) -> (Vec<Action>, Vec<State>) {
    let (mut actions, mut states) = (Vec::new(), vec![game.start()]);
    while let Some(&action) = game.actions(&states[actions.len()]).choose(random) {
        states.push(game.next(&states[actions.len()], &action));
        actions.push(action);
    }
    (actions, states)
}

/// The possible winners, and a bit for each coalition that forces a win.
fn solved(
    game: &SoLongSucker,
    state: &State,
    known: &mut HashMap<Position, (PlayerSet, u16)>,
) -> (PlayerSet, u16) {
    let with = |player: usize| (0..16).map(|mask| (mask >> player & 1) << mask).sum::<u16>();
    let Turn::Player(actor) = game.turn(state) else {
        return (state.position().living(), with(state.position().winner().unwrap()));
    };
    if let Some(&found) = known.get(state.position()) {
        return found;
    }
    let (mut winners, mut any, mut all, mut is_sure) = (PlayerSet::EMPTY, 0, u16::MAX, false);
    for action in game.actions(state) {
        let (possible, forces) = solved(game, &game.next(state, &action), known);
        (winners, any, all) = (winners | possible, any | forces, all & forces);
        is_sure |= possible == PlayerSet::only(actor);
    }
    let found = (if is_sure { PlayerSet::only(actor) } else { winners }, all | any & with(actor));
    known.insert(*state.position(), found);
    found
}

#[test]
fn a_review_agrees_with_the_rules() {
    let (random, mut seen) = (&mut ChaCha8Rng::seed_from_u64(3), HashSet::new());
    for round in 0..240 {
        let game = SoLongSucker::new(random_position(random, 5)).deals(DEALS[round % 3]);
        let ((actions, states), mut known) = (random_game(&game, random), HashMap::new());
        let review = SuckerReview::new(&Search::new(&game), &actions).unwrap();
        assert!(review.complete && review.winner == states[actions.len()].position().winner());
        let mut from = 0;
        for reviewed in &review.moves {
            let (winners, forces) = solved(&game, &states[reviewed.actions], &mut known);
            assert_eq!(reviewed.after.possible_winners, winners, "{game}");
            let living = states[reviewed.actions].position().living();
            for mask in 1..16 {
                let group: PlayerSet = (0..4).filter(|player| mask >> player & 1 == 1).collect();
                let is_listed = reviewed.after.pairs.contains(&group)
                    || reviewed.after.forced_winner.map(PlayerSet::only) == Some(group);
                let is_asked = group.len() <= 2 && group.is_subset(living);
                assert_eq!(is_listed, is_asked && forces >> mask & 1 == 1, "{game}");
            }
            // Only where one player decides is the move all that lies between two sentences.
            let is_own = |at: usize| game.turn(&states[at]) == Turn::Player(reviewed.player);
            if (from..reviewed.actions).all(|at| is_own(at) && actions[at] != Action::EndGo) {
                let (before, forced) = solved(&game, &states[from], &mut known);
                let player = reviewed.player;
                let expected = match before.contains(player) {
                    _ if (forced & !forces) >> (1 << player) & 1 == 1 => MoveVerdict::LostForcedWin,
                    true if !winners.contains(player) => MoveVerdict::LostPossibleWin,
                    false if winners != before => MoveVerdict::Kingmaker,
                    _ => MoveVerdict::Best,
                };
                assert_eq!(reviewed.verdict, expected, "{game}: {}", reviewed.words);
                seen.insert(expected.to_string());
            }
            from = reviewed.actions;
        }
    }
    assert_eq!(seen.len(), 4, "{seen:?}");
}

#[test]
fn a_told_game_reads_back() {
    let random = &mut ChaCha8Rng::seed_from_u64(4);
    for round in 0..90 {
        let game = SoLongSucker::opening(2 + round % 3, 5).unwrap().deals(DEALS[round / 3 % 3]);
        let (actions, _) = random_game(&game, random);
        let lines = game.narrate(&game.start(), &actions);
        assert_eq!(game.parse_moves(&lines.join("\n")).unwrap(), actions);
        let typed =
            |(at, line): (usize, &String)| format!(" {at}. {}.  # so\r\n\r\n", line.to_uppercase());
        let typed: String = lines.iter().enumerate().map(typed).collect();
        assert_eq!(game.parse_moves(&format!("\u{feff}{typed}")).unwrap(), actions);
    }
}

#[test]
fn any_of_identical_piles_may_be_named() {
    let game = SoLongSucker::new("R:r3,B:b3,Y:y3 y,y R".parse().unwrap());
    let told = |[first, second]: [u8; 2]| {
        let text = format!(
            "Red puts r on pile {first}\nBlue puts b on pile {second}\nRed puts r on pile {first}"
        );
        game.parse_moves(&text).unwrap()
    };
    assert_eq!(told([2, 1]), told([1, 2]));
}

#[test]
fn a_move_that_does_not_fit_is_refused_with_its_line() {
    let game = SoLongSucker::opening(2, 1).unwrap();
    let first = "Red starts a pile with r and passes to Blue";
    for (second, cause) in [
        ("Red starts a pile with r", "Blue to place"),
        ("Blue puts b on pile 2", "does not fit"),
        ("Blue puts b on pile 1; Red wins", "red wins"),
        ("Blue puts b on pile 1; Blue kills r", "after the end"),
    ] {
        let message = game.parse_moves(&format!("{first}\n{second}")).unwrap_err().to_string();
        assert!(message.contains("line 2") && message.contains(cause), "{message}");
    }
    let illegal = SuckerReview::new(&Search::new(&game), &[Action::EndGo]);
    assert!(matches!(illegal, Err(Error::InvalidOption { .. })));
}

#[test]
fn the_end_of_an_alliance_is_found_with_the_help_received() {
    let game = SoLongSucker::new("R:r2,B:b2,Y:y2 - R".parse().unwrap());
    let text = "Red starts a pile with r and passes to Blue\nBlue puts b on pile 1 and passes to Yellow\n\
        Yellow starts a pile with y and passes to Blue\nBlue puts b on pile 1 and kills r";
    let review = SuckerReview::new(&Search::new(&game), &game.parse_moves(text).unwrap()).unwrap();
    let first = review.moves.iter().position(|reviewed| reviewed.after.forced_winner.is_some());
    assert_eq!(review.alliance_end.map(|end| end.index), first);

    let game = SoLongSucker::new("R:r,B:ry2,Y:y - R".parse().unwrap());
    let actions = game.parse_moves("Blue gives r to Red\nBlue gives y to Red\nBlue gives y to Red");
    let review = SuckerReview::new(&Search::new(&game), &actions.unwrap()).unwrap();
    let end = review.alliance_end.as_ref().unwrap();
    assert_eq!((end.player, &end.chips_from[..]), (0, &[0, end.index + 1, 0][..]));
    assert!(end.allies.contains(1) && review.summary().contains("no longer needs Blue"));
}

#[test]
fn what_time_leaves_unproven_is_marked_as_open() {
    let game = SoLongSucker::opening(4, 7).unwrap();
    let actions = game.parse_moves("Red starts a pile with r and passes to Blue").unwrap();
    let review = SuckerReview::new(&Search::new(&game).time(Duration::ZERO), &actions).unwrap();
    assert!(!review.complete && review.moves[0].after.open_pairs.len() == 6);
    assert_eq!(review.moves[0].verdict, MoveVerdict::Open);
}

#[test]
fn a_record_replaces_only_a_record() {
    let (game, folder) = (SoLongSucker::opening(3, 2).unwrap(), tempfile::tempdir().unwrap());
    let path = folder.path().join("game.txt");
    for seed in 0..2 {
        let (actions, _) = random_game(&game, &mut ChaCha8Rng::seed_from_u64(seed));
        SuckerRecord::write(&game, &actions, &path).unwrap();
        assert_eq!(SuckerRecord::read(&game, &path).unwrap(), actions);
    }
    std::fs::write(&path, "Red wine, and bread").unwrap();
    assert!(matches!(SuckerRecord::write(&game, &[], &path), Err(Error::Occupied { .. })));
}
