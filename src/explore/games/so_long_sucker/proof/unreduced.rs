//! A proof by the rules alone: an action for each position in which a member has a choice.

use rustc_hash::{FxHashMap, FxHashSet};

use super::text::{ARROW, Claim, at_line, entries};
use crate::games::so_long_sucker::{
    Action, CHIP_LETTERS, PLAYER_LETTERS, Position, SoLongSucker, State,
};
use crate::{Budget, Error, Game, Result, Search, Turn};

/// The memory to allow for a position: in a set that is growing, and as a line of text.
const POSITION_BYTES: u64 = 160;

/// Whether the claim is true, if time allows. If so, the lines of its proof are appended to `text`.
pub(super) fn write(
    claim: &Claim,
    search: &Search<'_, SoLongSucker>,
    text: &mut String,
) -> Result<Option<bool>> {
    let game = &claim.game;
    let record = |state: &State, action: &Action| {
        let situation = situation(game, state, &game.actions(state));
        text.extend([&situation, " ", ARROW, " ", &game.action_label(action), "\n"]);
    };
    let identity = |state: &State| *state.position();
    search.record_strategy(&game.start(), claim.coalition, identity, record, POSITION_BYTES)
}

/// This uses the legal actions and nothing of the search. Two lines of play are merged only where
/// their positions are equal in every detail.
pub(super) fn check(claim: &Claim, text: &str, budget: &Budget) -> Result<u64> {
    let (game, strategy, mut pace) = (&claim.game, strategy(text)?, budget.pace());
    let most = budget.memory.get() / POSITION_BYTES;
    let mut seen = FxHashSet::<Position>::default();
    let mut waiting = vec![game.start()];
    while let Some(state) = waiting.pop() {
        pace.spend(500)?;
        let position = state.position();
        // Every game ends, and one of those who are left wins it.
        if position.living().is_subset(claim.coalition) {
            continue;
        }
        let actor = match game.turn(&state) {
            Turn::Player(actor) if !(position.living() & claim.coalition).is_empty() => actor,
            _ => return Err(Error::strategy(format!("the coalition has lost at {position}"))),
        };
        let mut actions = game.actions(&state);
        if claim.coalition.contains(actor) && actions.len() > 1 {
            let situation = situation(game, &state, &actions);
            let Some(&chosen) = strategy.get(situation.as_str()) else {
                return Err(Error::strategy(format!("the proof has no move for {situation}")));
            };
            actions.retain(|action| game.action_label(action) == chosen);
            if actions.is_empty() {
                return Err(Error::strategy(format!("{chosen:?} is not legal at {situation}")));
            }
        }
        let replies = actions.iter().map(|action| game.next(&state, action));
        waiting.extend(replies.filter(|next| seen.insert(*next.position())));
        if seen.len() as u64 > most {
            let size = format!("the proof has more than {most} positions");
            return Err(Error::too_large(size, "allow more memory"));
        }
    }
    Ok(seen.len() as u64 + 1)
}

fn strategy(text: &str) -> Result<FxHashMap<&str, &str>> {
    let mut strategy = FxHashMap::default();
    for entry in entries(text) {
        let (number, situation, action) = entry?;
        if strategy.insert(situation, action).is_some_and(|other| other != action) {
            return Err(at_line(number, "an earlier line has another move for this position"));
        }
    }
    Ok(strategy)
}

/// A position and its decision. The notation does not show which chips of a capture may be killed,
/// or who may be passed to, so those are added.
fn situation(game: &SoLongSucker, state: &State, actions: &[Action]) -> String {
    let mut text = game.view_label(state);
    if !state.position().is_dealing() {
        for (index, action) in actions.iter().enumerate() {
            let letter = match *action {
                Action::Kill { colour } => CHIP_LETTERS[colour],
                Action::Pass { to } => PLAYER_LETTERS[to],
                _ => break,
            };
            text.extend([if index == 0 { ' ' } else { '/' }, letter]);
        }
    }
    text
}
