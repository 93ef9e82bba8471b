//! Seeded, simulated play.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::game::walk::{pick, play};
use crate::{Game, Profile, Result, Turn};

/// One game, played to its end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Playout<Action> {
    /// The actions from the start, chance's included.
    pub actions: Vec<Action>,
    /// What each player got.
    pub payoffs: Vec<f64>,
}

/// Plays one game after another by `profile`, without end. The same seed gives the same games.
///
/// ```
/// use parlour::{Profile, games::Kuhn, simulate};
///
/// let game = Kuhn::new(2)?;
/// for playout in simulate(&game, &Profile::uniform(&game), 7).take(3) {
///     assert_eq!(playout?.payoffs.iter().sum::<f64>(), 0.0);
/// }
/// # Ok::<(), parlour::Error>(())
/// ```
pub fn simulate<'a, G: Game>(
    game: &'a G,
    profile: &'a Profile<G>,
    seed: u64,
) -> impl Iterator<Item = Result<Playout<G::Action>>> + 'a {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let choose = move |player, view: &G::View, actions: &[G::Action], point| {
        Ok(pick(profile.probabilities(game, player, view, actions)?.into_iter(), point))
    };
    std::iter::repeat_with(move || play_out(game, || random.random(), choose))
}

/// Plays one game. Every move draws one `point` from 0 to 1, which `choose` gets on a player's
/// turn.
pub(crate) fn play_out<G: Game>(
    game: &G,
    mut point: impl FnMut() -> f64,
    choose: impl Fn(usize, &G::View, &[G::Action], f64) -> Result<usize>,
) -> Result<Playout<G::Action>> {
    let (actions, ending) = play(game, |node| match node.turn {
        Turn::Player(player) => choose(player, &game.view(&node.state), &node.actions, point()),
        _ => Ok(pick(node.floats(), point())),
    })?;
    Ok(Playout { actions, payoffs: ending.floats().collect() })
}
