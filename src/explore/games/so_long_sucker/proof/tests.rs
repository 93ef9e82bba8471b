//! The checker's own game and counts, against recursion over the rules.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::board::Board;
use super::counts::Counts;
use super::reduced::{has_lost, next_choice};
use crate::game::PlayerSet;
use crate::games::so_long_sucker::{Deals, Position, SoLongSucker, State};
use crate::{Game, Search, Turn};

const DEALS: [Deals; 3] = [Deals::All, Deals::Rescue, Deals::None];

/// Two to four players with so many chips in all, and a coalition of some of them.
fn seeded(random: &mut ChaCha8Rng, chips: usize) -> (Position, PlayerSet) {
    let mut order = vec![0, 1, 2, 3];
    order.shuffle(random);
    order.truncate(*[2, 3, 3, 4, 4, 4].choose(random).unwrap());
    let (mut hands, mut piles) = ([[0; 4]; 4], vec![Vec::new(); 3]);
    for _ in 0..chips {
        let (holder, colour) = (*order.choose(random).unwrap(), random.random_range(0..4));
        let pile = &mut piles[random.random_range(0..3)];
        match random.random_range(0..3) {
            0 if pile.last() != Some(&colour) => pile.push(colour),
            1 => hands[holder][colour] += 1,
            _ => hands[holder][holder] += 1,
        }
    }
    let (piles, mover) = (piles.into_iter().map(Vec::into_iter), *order.choose(random).unwrap());
    let members = random.random_range(1..order.len());
    let coalition = order.sample(random, members).copied().collect();
    (Position::from_parts(hands, piles, mover, &order), coalition)
}

fn by_rules(
    game: &SoLongSucker,
    state: &State,
    side: PlayerSet,
    known: &mut FxHashMap<Position, bool>,
) -> bool {
    let position = state.position();
    let Turn::Player(actor) = game.turn(state) else { return position.living().is_subset(side) };
    if let Some(&wins) = known.get(position) {
        return wins;
    }
    let is_member = side.contains(actor);
    let suits = |action| by_rules(game, &game.next(state, &action), side, known) == is_member;
    let wins = game.actions(state).into_iter().any(suits) == is_member;
    known.insert(*position, wins);
    wins
}

fn by_board(board: Board, counts: &mut Counts, known: &mut FxHashMap<String, bool>) -> bool {
    let Some(board) = next_choice(board, counts) else { return true };
    let (text, is_member) = (board.to_string(), board.coalition.contains(board.chooser()));
    if has_lost(&board) || known.contains_key(&text) {
        return known.get(&text) == Some(&true);
    }
    let suits = |chosen| by_board(board.after(chosen), counts, known) == is_member;
    let wins = board.moves().into_iter().any(suits) == is_member;
    known.insert(text, wins);
    wins
}

#[test]
fn the_checkers_game_has_the_winner_that_the_rules_give() {
    let (random, counts, mut won) = (&mut ChaCha8Rng::seed_from_u64(1), &mut Counts::default(), 0);
    for round in 0..1500 {
        let ((position, side), deals) = (seeded(random, 2 + round % 5), DEALS[round % 3]);
        let game = SoLongSucker::new(position).deals(deals);
        let wins = by_rules(&game, &game.start(), side, &mut Default::default());
        let board = Board::new(&position, side, deals);
        assert_eq!(by_board(board, counts, &mut Default::default()), wins, "{game} for {side:?}");
        won += usize::from(wins);
    }
    assert!((500..1000).contains(&won), "{won}");
}

/// This reaches sizes that the rules' own recursion cannot. The first count on a line is the narrowest.
#[test]
fn a_count_of_the_checker_agrees_with_the_search() {
    let (random, counts, mut met) = (&mut ChaCha8Rng::seed_from_u64(2), &mut Counts::default(), 0);
    for round in 0..1200 {
        let ((position, side), deals) = (seeded(random, 7 + round % 10), DEALS[round % 3]);
        let mut board = Board::new(&position, side, deals);
        let is_open = |board: &Board| !has_lost(board) && !board.living().is_subset(side);
        while is_open(&board) && !counts.prove(&board) {
            board = board.after(*board.moves().choose(random).unwrap());
        }
        if is_open(&board) {
            let game = SoLongSucker::new(board.position()).deals(deals);
            let forced = Search::new(&game).forces_win(&game.start(), side & board.living());
            assert_eq!(forced.unwrap(), Some(true), "{game} for {side:?}");
            met += 1;
        }
    }
    assert!(met > 400, "{met}");
}
