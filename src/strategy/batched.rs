//! A strategy that is asked about many views at once, as a network would be.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::Strategy;
use crate::game::Place;
use crate::game::public::{Rules, Step};
use crate::game::stages::Viewer;
use crate::{Game, Turn};

/// The most probabilities to remember.
const MAX_REMEMBERED: usize = 1 << 23;

const NOT_ASKED: u8 = 0;
const PLAYS_ALL: u8 = 1;
const LEAVES_OUT: u8 = 2;

/// A [`Strategy`] from a function of a player, some views and their common legal actions. It gives
/// the probabilities for each view.
///
/// In a game with a public form or in stages, one call covers all hands at a public state, and its
/// answers are remembered. In other games a call has one view. In a match, a view holds no earlier
/// rounds.
///
/// ```
/// use parlour::games::{Leduc, leduc::{Action, View}};
/// use parlour::{Batched, Profile, evaluate};
///
/// let game = Leduc::new();
/// let raises = |_player, views: &[View], actions: &[Action]| {
///     let last = (1..=actions.len()).map(|place| f64::from(place == actions.len()));
///     vec![last.collect::<Vec<_>>(); views.len()]
/// };
/// let profile = Profile::uniform(&game).with_player(0, Batched::new(raises))?;
/// assert!(evaluate(&game, &profile)?.values()[0] > 0.0);
/// # Ok::<(), parlour::Error>(())
/// ```
pub struct Batched<G: Game, F> {
    function: F,
    remembered: Mutex<Remembered<G::View>>,
    support: AtomicU8,
}

/// The answers by player and view, and how many probabilities they have.
type Remembered<View> = (FxHashMap<(usize, View), Vec<f64>>, usize);

impl<G: Game, F> Batched<G, F>
where
    F: Fn(usize, &[G::View], &[G::Action]) -> Vec<Vec<f64>> + Send + Sync,
{
    /// The strategy of this function, whose answers must depend on the view alone.
    pub fn new(function: F) -> Self {
        Self { function, remembered: Mutex::default(), support: NOT_ASKED.into() }
    }
}

/// A view with its legal actions.
type Decision<G> = (<G as Game>::View, Vec<<G as Game>::Action>);

/// The views of all hands at a place, unless the mover's hand has been redealt.
fn views_beside<G: Game>(
    (rules, seat): (&dyn Rules, usize),
    place: &Place,
    viewer: &Viewer<G>,
) -> Option<Vec<Decision<G>>> {
    let Place::Turn { path, .. } = place else { return None };
    let mut cursor = rules.cursor();
    for &action in path {
        (cursor.turn() != Turn::Player(seat) || cursor.redeal(action as Step).is_none())
            .then_some(())?;
        cursor.push(action as Step);
    }
    let of_hand = |hand| viewer(seat, &Place::Turn { path: path.clone(), hand });
    Some((0..rules.hands(seat).count()).filter_map(of_hand).collect())
}

/// The view under which `view` is remembered, and all that are asked about with it.
fn locate<'a, G: Game>(game: &'a G, player: usize, view: &G::View) -> Option<Located<'a, G>> {
    if let Some(form) = game.staged_form() {
        let at = (form.locate)(game, player, view)?;
        let viewer = (form.viewer)(game, at.score);
        let key = viewer(at.seat, &at.place)?.0;
        return Some((
            key,
            Box::new(move || views_beside::<G>((&*at.round, at.seat), &at.place, &viewer)),
        ));
    }
    let (form, asked) = (game.public_form()?, view.clone());
    let beside = move || {
        let view_at = form.view_at;
        let viewer: Viewer<G> = Box::new(move |seat, place| view_at(game, seat, place));
        views_beside::<G>((form.rules, player), &(form.locate)(game, player, &asked)?, &viewer)
    };
    Some((view.clone(), Box::new(beside)))
}

type Located<'a, G> = (
    <G as Game>::View,
    Box<dyn FnOnce() -> Option<Vec<(<G as Game>::View, Vec<<G as Game>::Action>)>> + 'a>,
);

impl<G: Game, F> Strategy<G> for Batched<G, F>
where
    F: Fn(usize, &[G::View], &[G::Action]) -> Vec<Vec<f64>> + Send + Sync,
{
    fn probabilities(
        &self,
        game: &G,
        player: usize,
        view: &G::View,
        actions: &[G::Action],
    ) -> Vec<f64> {
        let remembered = || self.remembered.lock().unwrap_or_else(PoisonError::into_inner);
        let (key, beside) = locate(game, player, view).unzip();
        let key = (player, key.unwrap_or_else(|| view.clone()));
        if let Some(known) = remembered().0.get(&key) {
            return known.clone();
        }
        let beside = beside.and_then(|beside| beside());
        // After a redeal, a match's view without its earlier rounds may stand for other hands too.
        let first = if beside.is_some() { key.1 } else { view.clone() };
        let others =
            beside.into_iter().flatten().filter(|(own, legal)| *own != first && legal == actions);
        let views: Vec<G::View> =
            [first.clone()].into_iter().chain(others.map(|own| own.0)).collect();
        let mixes = (self.function)(player, &views, actions);
        let plays_all = mixes.iter().flatten().all(|&share| share > 0.0);
        self.support.fetch_max(if plays_all { PLAYS_ALL } else { LEAVES_OUT }, Relaxed);
        let own = mixes.first().cloned().unwrap_or_default();
        let (known, numbers) = &mut *remembered();
        if *numbers > MAX_REMEMBERED {
            (*known, *numbers) = Default::default();
        }
        *numbers += views.len() * (actions.len() + 8);
        known.extend(views.into_iter().map(|view| (player, view)).zip(mixes));
        own
    }

    fn ignores_earlier_rounds(&self) -> bool {
        true
    }

    fn has_full_support(&self) -> bool {
        self.support.load(Relaxed) == PLAYS_ALL
    }
}
