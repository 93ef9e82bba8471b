//! A player of So Long Sucker for positions of any size.

use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::game::{PerfectInformation, PlayerSet};
use crate::games::so_long_sucker::{Action, SoLongSucker, State};
use crate::{Bytes, Error, Game, Result, Search, Turn};

/// By the number of players left, the most chips with which a search takes only moments. Going by
/// size and not by the clock lets a game be repeated.
const SEARCHABLE_CHIPS: [usize; 5] = [0, 0, 17, 14, 10];
/// The time limit for the rare small position that is hard.
const LONGEST_SEARCH: Duration = Duration::from_secs(10);
const MEMORY: Bytes = Bytes::new(1 << 30);
/// The random games played for one decision, over all its actions.
const PLAYOUTS: usize = 1200;

/// Plays So Long Sucker: perfectly once few chips are left, and before that by the action that wins
/// most random games.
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
    always_searches: bool,
}

impl<'a> SuckerBot<'a> {
    /// A player that searches only small positions.
    pub fn new(game: &'a SoLongSucker) -> Self {
        let search = Search::new(game).memory(MEMORY).time(LONGEST_SEARCH);
        Self { game, search, always_searches: false }
    }

    /// Searches every position for up to this long. The moves then depend on the machine's speed.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Self { search: self.search.time(time), always_searches: true, ..self }
    }

    /// An action, and whether it is proven to be one of the best. `seed` starts the random games.
    pub fn choose(&self, state: &State, seed: u64) -> Result<(Action, bool)> {
        let Turn::Player(actor) = self.game.turn(state) else {
            return Err(Error::unsupported("the game is over"));
        };
        let actions = self.game.actions(state);
        if let [only] = actions[..] {
            return Ok((only, true));
        }
        let mut is_lost = false;
        if self.always_searches || is_small(state) {
            // In a lost position all actions are among the best, but some give others room to err.
            match self.search.may_win(state, actor)? {
                Some(true) => {
                    if let Some(action) = self.search.best_action(state)? {
                        return Ok((action, true));
                    }
                }
                answer => is_lost = answer.is_some(),
            }
        }
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let games = PLAYOUTS.div_ceil(actions.len());
        let mut merit = |action: &Action| {
            let next = self.game.next(state, action);
            let wins =
                (0..games).filter(|_| self.play_out(next, &mut random) == Some(actor)).count();
            (wins, self.game.promise(&next, PlayerSet::only(actor)))
        };
        let best = actions.iter().rev().max_by_key(|action| merit(action));
        Ok((*best.unwrap_or(&actions[0]), is_lost))
    }

    /// The winner of a random game in which nobody parts with a prisoner.
    fn play_out(&self, mut state: State, random: &mut ChaCha8Rng) -> Option<usize> {
        while self.game.turn(&state) != Turn::Over {
            let actions = self.game.actions(&state);
            let action = match actions.contains(&Action::EndGo) {
                true => Action::EndGo,
                false => actions[random.random_range(0..actions.len())],
            };
            state = self.game.next(&state, &action);
        }
        state.position().winner()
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
