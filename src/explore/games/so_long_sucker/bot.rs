//! A player of So Long Sucker for positions of any size.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::tree::Tree;
use crate::game::PlayerSet;
use crate::games::so_long_sucker::{Action, SoLongSucker, State};
use crate::search::Question;
use crate::{Bytes, Error, Game, Result, Search, Turn};

/// By the number of players left, the most chips with which a proof takes only moments. Going by
/// size and not by the clock lets a game be repeated.
const SEARCHABLE_CHIPS: [usize; 5] = [0, 0, 20, 14, 10];
/// The time limit for the rare small position that is hard.
const LONGEST_SEARCH: Duration = Duration::from_secs(10);
/// Keeps deadlines within what a clock can hold.
const LONGEST_TIME: Duration = Duration::from_secs(1 << 24);
const MEMORY: Bytes = Bytes::new(1 << 30);
/// The games of the tree search for one decision, if no time is set.
const PLAYOUTS: usize = 6000;
/// With a time, it stops here even if time is left.
const MOST_PLAYOUTS: usize = 1 << 30;

/// Plays So Long Sucker. A tree search ranks the actions, and of those that are proven to be among
/// the best it takes the first. Where no proof is found, it takes the first of all.
///
/// ```
/// use parlour::{Game, explore::SuckerBot, games::SoLongSucker};
///
/// let game = SoLongSucker::opening(2, 2)?;
/// let (action, is_proven) = SuckerBot::new(&game).choose(&game.start(), 7)?;
/// assert!(is_proven && game.actions(&game.start()).contains(&action));
/// # Ok::<(), parlour::Error>(())
/// ```
pub struct SuckerBot<'a> {
    game: &'a SoLongSucker,
    search: Search<'a, SoLongSucker>,
    time: Option<Duration>,
}

impl<'a> SuckerBot<'a> {
    /// A player that plays a fixed number of games in its tree search, and seeks proofs only in
    /// small positions.
    pub fn new(game: &'a SoLongSucker) -> Self {
        Self { game, search: Search::new(game).memory(MEMORY), time: None }
    }

    /// Searches every position for up to this long. The moves then depend on the machine's speed.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time.min(LONGEST_TIME)), ..self }
    }

    /// An action, and whether it is proven to be one of the best. `seed` starts the tree search.
    pub fn choose(&self, state: &State, seed: u64) -> Result<(Action, bool)> {
        let Turn::Player(actor) = self.game.turn(state) else {
            return Err(Error::unsupported("the game is over"));
        };
        let actions = self.game.actions(state);
        if let [only] = actions[..] {
            return Ok((only, true));
        }
        let (started, time) = (Instant::now(), self.time.unwrap_or(LONGEST_SEARCH));
        let by_quarter = |quarters: u32| started + time / 4 * quarters;
        if self.time.is_none() && !is_small(state) {
            return Ok((self.ranked(state, actions, seed, None)[0], false));
        }
        let ask = |quarters, state: &State, question| {
            self.search.ask_by(by_quarter(quarters), state, question)
        };
        let (forces, may_win) = (Question::Forces(PlayerSet::only(actor)), Question::MayWin(actor));
        let is_forced = ask(1, state, forces)?;
        // A forced win needs no long ranking, since any action that keeps it will do.
        let deadline = self.time.filter(|_| is_forced != Some(true)).map(|_| by_quarter(3));
        let ranked = self.ranked(state, actions, seed, deadline);
        let aim = if is_forced == Some(true) { forces } else { may_win };
        // In a lost position all actions are among the best, but some give others room to err.
        if ask(4, state, aim)? == Some(false) {
            return Ok((ranked[0], true));
        }
        let mut first_open = None;
        for &action in &ranked {
            match ask(4, &self.game.next(state, &action), aim)? {
                Some(true) if is_forced == Some(true) || first_open.is_none() => {
                    return Ok((action, is_forced.is_some()));
                }
                Some(false) => {}
                _ => first_open = first_open.or(Some(action)),
            }
        }
        Ok((first_open.unwrap_or(ranked[0]), false))
    }

    /// The actions, best first, after a tree search until `deadline` or of a fixed length.
    fn ranked(
        &self,
        state: &State,
        actions: Vec<Action>,
        seed: u64,
        deadline: Option<Instant>,
    ) -> Vec<Action> {
        let (mut tree, mut random) =
            (Tree::new(self.game, state, &actions), ChaCha8Rng::seed_from_u64(seed));
        for game in 0..deadline.map_or(PLAYOUTS, |_| MOST_PLAYOUTS) {
            if game >= actions.len() && deadline.is_some_and(|end| Instant::now() >= end) {
                break;
            }
            tree.grow(&mut random);
        }
        let mut ranked: Vec<_> = actions.into_iter().enumerate().collect();
        // A deal must be clearly better than none, or chance alone would give prisoners away.
        let weight = |action: Action| if action == Action::EndGo { 2 } else { 1 };
        ranked.sort_by_key(|&(index, action)| Reverse(tree.games(index) * weight(action)));
        ranked.into_iter().map(|(_, action)| action).collect()
    }
}

fn is_small(state: &State) -> bool {
    let position = state.position();
    let held: usize = position.living().iter().flat_map(|player| position.hand(player)).sum();
    let piled: usize = position.piles().iter().map(Vec::len).sum();
    held + piled <= SEARCHABLE_CHIPS[position.living().len()]
}

impl std::fmt::Debug for SuckerBot<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SuckerBot").field("game", self.game).finish_non_exhaustive()
    }
}
