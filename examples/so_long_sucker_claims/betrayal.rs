//! The second half of K4: where, in a winning pair's play, one of the two stops needing the other.

use std::time::Duration;

use parlour::explore::SuckerReview;
use parlour::game::{PerfectInformation, PlayerSet};
use parlour::games::so_long_sucker::{Action, Deals, PLAYER_NAMES, SoLongSucker};
use parlour::{Game, Search, Turn};

use crate::{BLUE, CHIPS, Fallible, GREEN, Verdict, YELLOW, letters};

/// For the search of one pair's move. The first takes longest.
const MOVE_TIME: Duration = Duration::from_secs(600);
/// For the review of one game, of which only the wins of single players are needed.
const REVIEW_TIME: Duration = Duration::from_secs(10);

/// The claim holds on a line if one of the pair, who needed help at the start, comes to force a win
/// alone while the other is still in the game.
pub fn along_winning_play(deals: Deals) -> Fallible<Verdict> {
    // The most chips that are solved in seconds.
    let chips = match deals {
        Deals::All => CHIPS,
        Deals::None => 6,
        _ => 5,
    };
    let game = SoLongSucker::opening(4, chips)?.deals(deals);
    let (mut search, mut holds, mut evidence) = (Search::new(&game), Some(true), Vec::new());
    for pair in [[BLUE, YELLOW], [BLUE, GREEN], [YELLOW, GREEN]].map(PlayerSet::from_iter) {
        search = search.time(MOVE_TIME);
        let Some(actions) = winning_play(&game, &search, pair)? else {
            return Ok((None, format!("no win of {} is proven with {chips} chips", letters(pair))));
        };
        search = search.time(REVIEW_TIME);
        let review = SuckerReview::new(&search, &actions)?;
        let is_first = |index: usize| {
            review.moves[..index].iter().all(|m| m.after.open_forced_winners.is_empty())
        };
        let Some(end) = review.alliance_end.as_ref().filter(|end| is_first(end.index)) else {
            holds = None;
            continue;
        };
        let ally = pair.iter().find(|&member| member != end.player).ok_or("a pair has two")?;
        let played = &actions[..review.moves[end.index].actions];
        let state = played.iter().fold(game.start(), |state, action| game.next(&state, action));
        let is_in = state.position().living().contains(ally);
        holds = holds.map(|holds| holds && is_in);
        evidence.push(format!(
            "{} needs no {} after move {} of {}, at {}, having had {} chips from that ally, who is {}",
            PLAYER_NAMES[end.player],
            PLAYER_NAMES[ally],
            end.index + 1,
            review.moves.len(),
            state.position(),
            end.chips_from[ally],
            if is_in { "still in" } else { "out" },
        ));
    }
    Ok((holds, format!("in the winning pairs' play with {chips} chips, {}", evidence.join("; "))))
}

/// A game in which the pair keeps its forced win, and the others take what looks best for them.
fn winning_play(
    game: &SoLongSucker,
    search: &Search<'_, SoLongSucker>,
    pair: PlayerSet,
) -> Fallible<Option<Vec<Action>>> {
    let (mut state, mut actions) = (game.start(), Vec::new());
    while let Turn::Player(actor) = game.turn(&state) {
        let action = if pair.contains(actor) {
            search.winning_action(&state, pair)?
        } else {
            let side = state.position().living() - pair;
            let promise = |action: &Action| game.promise(&game.next(&state, action), side);
            game.actions(&state).into_iter().rev().max_by_key(promise)
        };
        let Some(action) = action else { return Ok(None) };
        state = game.next(&state, &action);
        actions.push(action);
    }
    Ok(Some(actions))
}
