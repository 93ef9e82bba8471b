//! The table player in a public game, or in one round of a game in stages.
//!
//! What it plays at a point depends on the public actions alone, so it is a strategy like any other.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::beliefs::{Beliefs, INFORMED};
use super::blueprint::{Bidder, Blueprint, Stakes, claim};
use super::mix::Mix;
use super::ranges::{Numbers, Showdown};
use super::search::{Effort, Search, Tree, size};
use crate::Turn;
use crate::game::Hands;
use crate::game::public::{Cursor, Rules, Step};
use crate::game::stages::RoundRules;

/// A bidding game is searched whole, and not left to the blueprint, if its public nodes times all
/// the seats' hands are at most so many.
const SMALL: usize = 150_000;
/// The search from the start: about a quarter of a second.
const FIRST_SEARCH: Effort = Effort { work: 16_000_000, iterations: 1000, time: Duration::ZERO };
/// A round of a match gets a fraction of that, since there are many.
const ROUND_SEARCH: Effort = Effort { work: 4_000_000, iterations: 300, time: Duration::ZERO };
/// The search from a point that no earlier one has an answer for: about 10 ms.
const LATER_SEARCH: Effort = Effort { work: 800_000, iterations: 100, time: Duration::ZERO };
/// The work of the blueprint for one hand at one turn, in the units of a search.
const BLUEPRINT_WORK: usize = 50;
/// The most numbers that the player remembers. It only saves time to do so.
const MAX_NUMBERS: usize = 1 << 24;

/// What all the rounds of one player share.
#[derive(Default)]
pub(super) struct Settings {
    pub blueprint: Blueprint,
    pub think: Duration,
    numbers: AtomicUsize,
    pub work: AtomicUsize,
    #[allow(clippy::type_complexity, reason = "a score and a path")]
    points: Mutex<FxHashMap<(Option<u64>, Vec<Step>), Arc<Point>>>,
}

impl Settings {
    pub fn new(blueprint: Blueprint, think: Duration) -> Self {
        Self { blueprint, think, ..Self::default() }
    }
}

/// A node of a search's tree.
type Spot = (Arc<Tree>, usize);

struct Point {
    beliefs: Beliefs,
    /// In the last search on the path.
    spot: Option<Spot>,
    /// What the beliefs are updated by.
    quick: OnceLock<Arc<Decision>>,
    thought: OnceLock<Arc<Decision>>,
}

/// What the mover does at a point.
pub(crate) struct Decision {
    pub mix: Arc<Mix>,
    /// `None` if the blueprint has decided.
    spot: Option<Spot>,
    /// The blueprint's values after thinking.
    thought: Vec<f32>,
}

pub(super) enum Held<'g> {
    Game(&'g dyn Rules),
    Round(RoundRules),
}

pub(crate) struct Round<'g> {
    rules: Held<'g>,
    pub score: Option<u64>,
    /// The player in each seat.
    pub players: Vec<usize>,
    settings: Arc<Settings>,
    /// `Some` where the blueprint plays.
    stakes: OnceLock<Option<Stakes>>,
    first_search: OnceLock<Arc<Tree>>,
}

impl<'g> Round<'g> {
    pub(super) fn new(
        rules: Held<'g>,
        score: Option<u64>,
        players: Vec<usize>,
        settings: Arc<Settings>,
    ) -> Self {
        let (stakes, first_search) = (OnceLock::new(), OnceLock::new());
        Self { rules, score, players, settings, stakes, first_search }
    }

    /// In a game in stages, its payoffs are the values of the next scores.
    pub fn rules(&self) -> &dyn Rules {
        match &self.rules {
            Held::Game(rules) => *rules,
            Held::Round(rules) => &**rules,
        }
    }

    pub fn cursor(&self, path: &[Step]) -> Box<dyn Cursor<'_> + '_> {
        let mut cursor = self.rules().cursor();
        cursor.seek(path);
        cursor
    }

    /// The work of all decisions so far, in units of one hand at one node.
    pub fn work(&self) -> usize {
        self.settings.work.load(Relaxed)
    }

    /// The mix by which `seat` chooses its hand, and the value of each.
    pub fn choice(&self, seat: usize) -> (Vec<f64>, Vec<f64>) {
        self.first_search().choice(seat)
    }

    /// The chance of each hand of each seat after `path`.
    pub fn beliefs(&self, path: &[Step]) -> Vec<Vec<f64>> {
        let normalised = |range: Numbers| {
            let total: f64 = range.iter().sum();
            range.iter().map(|chance| chance / total).collect()
        };
        self.point(path).beliefs.ranges(INFORMED).into_iter().map(normalised).collect()
    }

    /// What the mover does after `path`, unless it is no player's turn.
    pub fn decision(&self, path: &[Step]) -> Option<Arc<Decision>> {
        let (point, mut cursor, think) = (self.point(path), self.cursor(path), self.settings.think);
        let Turn::Player(mover) = cursor.turn() else { return None };
        let known = if think.is_zero() { &point.quick } else { &point.thought };
        Some(known.get_or_init(|| self.decide(&point, &mut *cursor, mover, think)).clone())
    }

    /// The estimated payoff of each of `actions` to the mover with `hand`.
    pub fn values(&self, path: &[Step], hand: usize, actions: &[Step]) -> Option<Vec<f64>> {
        let (point, decision) = (self.point(path), self.decision(path)?);
        let hands = point.beliefs.0[decision.mix.mover].hands.len();
        match &decision.spot {
            Some((tree, node)) => {
                let ranges: Vec<Numbers> = self.beliefs(path).into_iter().map(Into::into).collect();
                // The search has ranges of its own, but an ending can be valued by the beliefs.
                let value = |&action: &Step| {
                    let mut cursor = self.cursor(path);
                    let keeps_hand = cursor.redeal(action).is_none();
                    cursor.push(action);
                    if keeps_hand && cursor.turn() == Turn::Over {
                        Some(Showdown::new(&*cursor, &ranges).values(decision.mix.mover)[hand])
                    } else {
                        tree.value(*node, action, hand, hands)
                    }
                };
                actions.iter().map(value).collect()
            }
            None => self.bidder(&point, &mut *self.cursor(path))?.values(
                hand,
                actions,
                &decision.thought,
            ),
        }
    }

    /// Where the blueprint plays: what each of the mover's hands expects if it does not end the game.
    pub(super) fn values_of_going_on(&self, path: &[Step]) -> Option<Vec<f64>> {
        self.stakes()?;
        self.bidder(&self.point(path), &mut *self.cursor(path))?.values_of_going_on()
    }

    fn stakes(&self) -> Option<&Stakes> {
        let read = || {
            let rules = self.rules();
            let hands: usize = (0..rules.players()).map(|seat| rules.hands(seat).count()).sum();
            let most = if self.score.is_some() { SMALL / 10 } else { SMALL } / hands.max(1);
            Stakes::read(rules).filter(|_| size(&mut *rules.cursor(), most).is_none())
        };
        self.stakes.get_or_init(read).as_ref()
    }

    fn bidder<'a, 'c>(
        &'a self,
        point: &'a Point,
        cursor: &'a mut dyn Cursor<'c>,
    ) -> Option<Bidder<'a, 'c>> {
        let (blueprint, beliefs) = (&self.settings.blueprint, &point.beliefs);
        Some(Bidder { blueprint, stakes: self.stakes()?, beliefs, cursor })
    }

    fn choosers(&self) -> Vec<usize> {
        let chooses = |&seat: &usize| matches!(self.rules().hands(seat), Hands::Chosen(_));
        (0..self.players.len()).filter(chooses).collect()
    }

    fn first_search(&self) -> &Arc<Tree> {
        self.first_search.get_or_init(|| {
            let effort = if self.score.is_some() { ROUND_SEARCH } else { FIRST_SEARCH };
            let effort = Effort { time: self.settings.think, ..effort };
            let ranges = Beliefs::prior(self.rules()).ranges(INFORMED);
            let tree = Search::run(&mut *self.cursor(&[]), ranges, &self.choosers(), effort);
            self.settings.work.fetch_add(tree.work, Relaxed);
            Arc::new(tree)
        })
    }

    fn decide(
        &self,
        point: &Point,
        cursor: &mut dyn Cursor,
        mover: usize,
        time: Duration,
    ) -> Arc<Decision> {
        let (settings, hands) = (&self.settings, point.beliefs.0[mover].hands.len());
        let decision = match self.bidder(point, cursor).and_then(|mut it| it.decide(time)) {
            Some((mix, thought)) => {
                settings.work.fetch_add(BLUEPRINT_WORK * hands.max(100), Relaxed);
                Decision { mix: mix.into(), spot: None, thought }
            }
            None => {
                let is_first = cursor.path().is_empty();
                let known =
                    point.spot.clone().filter(|(tree, node)| is_first || tree.is_trusted(*node));
                let (tree, node) = known.unwrap_or_else(|| {
                    let (ranges, effort) =
                        (point.beliefs.ranges(INFORMED), Effort { time, ..LATER_SEARCH });
                    let tree = Search::run(cursor, ranges, &[], effort);
                    settings.work.fetch_add(tree.work, Relaxed);
                    settings.numbers.fetch_add(tree.numbers, Relaxed);
                    (Arc::new(tree), 0)
                });
                let mix = tree.mix(node, cursor, mover, hands);
                Decision { mix: mix.into(), spot: Some((tree, node)), thought: Vec::new() }
            }
        };
        settings.numbers.fetch_add(decision.mix.numbers() + decision.thought.len(), Relaxed);
        Arc::new(decision)
    }

    fn point(&self, path: &[Step]) -> Arc<Point> {
        let known = || self.settings.points.lock().unwrap_or_else(PoisonError::into_inner);
        let find = |depth: usize| {
            Some((depth, known().get(&(self.score, path[..depth].to_vec()))?.clone()))
        };
        let remember = |depth: usize, beliefs: Beliefs, spot| {
            let numbers = 100 + 2 * beliefs.0.iter().map(|it| it.hands.len()).max().unwrap_or(0);
            if self.settings.numbers.fetch_add(numbers, Relaxed) > MAX_NUMBERS {
                self.settings.numbers.store(0, Relaxed);
                known().clear();
            }
            let point = Point { beliefs, spot, quick: OnceLock::new(), thought: OnceLock::new() };
            known().entry((self.score, path[..depth].to_vec())).or_insert(Arc::new(point)).clone()
        };
        let (first, mut point) = (0..=path.len()).rev().find_map(find).unwrap_or_else(|| {
            let chosen = |all: Beliefs, seat: usize| all.after_choice(seat, &self.choice(seat).0);
            let beliefs = self.choosers().into_iter().fold(Beliefs::prior(self.rules()), chosen);
            (
                0,
                remember(
                    0,
                    beliefs,
                    self.stakes().is_none().then(|| (self.first_search().clone(), 0)),
                ),
            )
        });
        if first < path.len() {
            let mut cursor = self.cursor(&path[..first]);
            for (depth, &action) in path.iter().enumerate().skip(first) {
                let (beliefs, spot) = self.step(&point, &mut *cursor, action);
                let spot =
                    spot.and_then(|(tree, node)| Some((tree.clone(), tree.child(node, action)?)));
                point = remember(depth + 1, beliefs, spot);
                cursor.push(action);
            }
        }
        point
    }

    /// The beliefs after `action`, and the spot at which it is taken.
    fn step(
        &self,
        point: &Point,
        cursor: &mut dyn Cursor,
        action: Step,
    ) -> (Beliefs, Option<Spot>) {
        let Turn::Player(mover) = cursor.turn() else {
            return (point.beliefs.clone(), point.spot.clone());
        };
        let decision =
            point.quick.get_or_init(|| self.decide(point, cursor, mover, Duration::ZERO));
        let claim = decision.spot.is_none().then(|| claim(cursor, mover, action)).flatten();
        let row = decision.mix.of(action);
        let likelihood = |hand: usize| row.map_or(0.0, |row| row[hand] as f32);
        (point.beliefs.after(cursor, (mover, action), likelihood, claim), decision.spot.clone())
    }
}
