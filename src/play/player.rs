//! The table player for a whole game.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::blueprint::Blueprint;
use super::ranges::legal_actions;
use super::round::{Held, Round, Settings};
use super::scores::ScoreValues;
use crate::game::public::{Rules, Step};
use crate::game::stages::Stages;
use crate::game::{Hands, Place};
use crate::{Error, Game, Result, Strategy, Turn};

/// The most rounds that the player remembers.
const MAX_ROUNDS: usize = 2000;

/// Good play at a table, with no solve first, in any game with a
/// [public form](crate::game::PublicGame) or with [rounds](crate::game::StagedGame) that have one.
///
/// It plays for its own payoff after any history, and mixes its actions. It is no equilibrium, and
/// comes with no bound.
///
/// ```
/// use parlour::games::liars_dice::{Action, LiarsDice};
/// use parlour::play::TablePlayer;
///
/// let game = LiarsDice::builder().dice([5, 5, 5]).build()?;
/// let (hand, bid) = (game.dice_showing(&[1, 2, 4, 4, 6])?, Action::Bid("9x3".parse()?));
/// let (player, view, actions) = game.situation(&hand, &[bid])?;
/// let mix = TablePlayer::new(&game)?.play(player, &view, &actions)?;
/// assert_eq!((actions.last(), mix.last()), (Some(&Action::Call), Some(&1.0)));
/// # Ok::<(), parlour::Error>(())
/// ```
pub struct TablePlayer<'a, G: Game> {
    game: &'a G,
    pub(crate) rounds: Rounds<'a>,
}

/// The table player without the game's types.
pub(crate) struct Rounds<'a> {
    form: Form<'a>,
    settings: Arc<Settings>,
    known: Mutex<FxHashMap<Option<u64>, Arc<Round<'a>>>>,
}

enum Form<'a> {
    Public(&'a dyn Rules),
    Staged(ScoreValues<'a>),
}

/// An information set in a round.
pub(crate) struct Seated<'a> {
    pub round: Arc<Round<'a>>,
    pub seat: usize,
    pub path: Vec<Step>,
    /// `None` while it is still to be chosen.
    pub hand: Option<usize>,
}

impl<'a, G: Game> TablePlayer<'a, G> {
    /// An error if the game has neither form.
    pub fn new(game: &'a G) -> Result<Self> {
        let (public, staged) = (game.public_form(), game.staged_form());
        Ok(Self {
            game,
            rounds: Rounds::new(public.map(|it| it.rules), staged.map(|it| it.stages))?,
        })
    }

    /// Spends about this long on each new decision. The play then depends on the clock.
    pub fn think(mut self, time: Duration) -> Self {
        self.rounds.reset(self.rounds.settings.blueprint.clone(), time);
        self
    }

    /// Plays bidding games by other weights than those that ship.
    pub fn blueprint(mut self, blueprint: Blueprint) -> Self {
        self.rounds.reset(blueprint, self.rounds.settings.think);
        self
    }

    /// The probability of each of `actions`, the legal ones when `player` sees `view`.
    pub fn play(&self, player: usize, view: &G::View, actions: &[G::Action]) -> Result<Vec<f64>> {
        self.seated(player, view)?.mix(actions.len())
    }

    /// An estimate of what each legal action pays `player`, in a match over the whole of it.
    ///
    /// Where hands come from one deck, all carry the same factor: the
    /// [`deal_weight`](crate::game::presentation::HandPresenter::deal_weight) of the hand.
    pub fn values(&self, player: usize, view: &G::View) -> Result<Vec<f64>> {
        self.seated(player, view)?.values().ok_or_else(foreign)
    }

    pub(crate) fn seated(&self, player: usize, view: &G::View) -> Result<Seated<'a>> {
        let found = match (self.game.public_form(), self.game.staged_form()) {
            (Some(form), _) => (form.locate)(self.game, player, view).map(|at| (None, player, at)),
            (None, form) => form
                .and_then(|form| (form.locate)(self.game, player, view))
                .map(|at| (Some(at.score), at.seat, at.place)),
        };
        let (score, seat, place) = found.ok_or_else(foreign)?;
        Seated::new(self.rounds.at(score)?, seat, place)
    }
}

impl<'a> Rounds<'a> {
    fn new(public: Option<&'a dyn Rules>, staged: Option<&'a dyn Stages>) -> Result<Self> {
        let form = public.map(Form::Public).or(staged.map(|it| Form::Staged(ScoreValues::new(it))));
        let form = form.ok_or_else(|| {
            Error::unsupported("the table player needs a game with public actions; solve this one")
        })?;
        Ok(Self { form, settings: Arc::default(), known: Mutex::default() })
    }

    fn reset(&mut self, blueprint: Blueprint, think: Duration) {
        (self.settings, self.known) = (Arc::new(Settings::new(blueprint, think)), Mutex::default());
    }

    /// The round at `score`, or without one the whole of a public game.
    pub fn at(&self, score: Option<u64>) -> Result<Arc<Round<'a>>> {
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(round) = known().get(&score) {
            return Ok(round.clone());
        }
        let (rules, players) = match &self.form {
            Form::Public(rules) => (Held::Game(*rules), (0..rules.players()).collect()),
            Form::Staged(values) => {
                let (rules, players) = values.round(score.ok_or_else(foreign)?)?;
                (Held::Round(rules), players)
            }
        };
        if known().len() >= MAX_ROUNDS {
            known().clear();
        }
        let round = Arc::new(Round::new(rules, score, players, self.settings.clone()));
        Ok(known().entry(score).or_insert(round).clone())
    }

    /// Each player's estimated value at a score of a game in stages.
    pub fn values_at(&self, score: Option<u64>) -> Option<Vec<f64>> {
        let Form::Staged(values) = &self.form else { return None };
        Some(values.at(score?))
    }
}

impl<'a> Seated<'a> {
    fn new(round: Arc<Round<'a>>, seat: usize, place: Place) -> Result<Self> {
        let rules = round.rules();
        (seat < rules.players()).then_some(()).ok_or_else(foreign)?;
        let Place::Turn { path, hand } = place else {
            let Hands::Chosen(_) = rules.hands(seat) else { return Err(foreign()) };
            return Ok(Self { round, seat, path: Vec::new(), hand: None });
        };
        let (mut cursor, mut hands) = (rules.cursor(), rules.hands(seat).count());
        for action in path {
            let is_legal = cursor.turn() != Turn::Over && action < cursor.actions().into();
            is_legal.then_some(()).ok_or_else(foreign)?;
            let is_own = cursor.turn() == Turn::Player(seat);
            hands =
                is_own.then(|| cursor.redeal(action as Step)).flatten().map_or(hands, <[_]>::len);
            cursor.push(action as Step);
        }
        (cursor.turn() == Turn::Player(seat) && hand < hands).then_some(()).ok_or_else(foreign)?;
        let path = cursor.path().to_vec();
        drop(cursor);
        Ok(Self { round, seat, path, hand: Some(hand) })
    }

    /// The public action, or the hand, that each of the game's own actions stands for.
    pub fn steps(&self) -> Vec<Step> {
        match self.hand {
            Some(hand) => legal_actions(&*self.round.cursor(&self.path), hand),
            None => (0..self.round.rules().hands(self.seat).count()).map(|it| it as Step).collect(),
        }
    }

    /// The probability of each of so many legal `actions`.
    pub fn mix(&self, actions: usize) -> Result<Vec<f64>> {
        let mix = match self.hand {
            None => self.round.choice(self.seat).0,
            Some(hand) => {
                let decision = self.round.decision(&self.path).ok_or_else(foreign)?;
                self.steps().into_iter().map(|step| decision.mix.chance(step, hand)).collect()
            }
        };
        (mix.len() == actions).then_some(mix).ok_or_else(foreign)
    }

    pub fn values(&self) -> Option<Vec<f64>> {
        match self.hand {
            None => Some(self.round.choice(self.seat).1),
            Some(hand) => self.round.values(&self.path, hand, &self.steps()),
        }
    }
}

fn foreign() -> Error {
    Error::strategy("the view belongs to another game")
}

impl<G: Game> Strategy<G> for TablePlayer<'_, G> {
    fn probabilities(&self, _: &G, player: usize, view: &G::View, all: &[G::Action]) -> Vec<f64> {
        self.play(player, view, all).unwrap_or_default()
    }

    fn ignores_earlier_rounds(&self) -> bool {
        true
    }
}

impl<G: Game> fmt::Debug for TablePlayer<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let think = self.rounds.settings.think;
        f.debug_struct("TablePlayer").field("think", &think).finish_non_exhaustive()
    }
}
