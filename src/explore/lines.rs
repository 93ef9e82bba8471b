//! Follows lines of public play under a profile, and keeps the beliefs about each hand.
//!
//! It asks the strategies only along the line in hand. No game's types appear here, so this code is
//! compiled once.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::decisions::Memory;
use super::point::{Mix, Point, Range};
use crate::eval::public::{Ask, Cost, Policy, Seats, Walker};
use crate::game::presentation::HandPresenter;
pub(super) use crate::game::public::name_actions;
use crate::game::public::{Cursor, Hands, Place, Rules, Step};
use crate::game::stages::RoundRules;
use crate::game::walk::pick;
use crate::limits::unless_stopped;
use crate::play::Round;
use crate::strategy::Spot;
use crate::tree::normalise;
use crate::{Budget, Error, Result, Turn};

/// An action that is taken no more often than this is too rare to draw conclusions from.
pub(super) const RARE: f64 = 1e-3;
/// The most information sets to look up for the values at one point, where a strategy may play
/// every line of a large game: well under a second's work.
const MAX_LOOKUPS: i64 = 200_000;
/// The most work for a walk against default actions, in the units of [`Cost::work`].
const MAX_DEFAULT_WORK: f64 = 2e8;
/// If that walk is too long, the values are means over so many draws of the others' hands.
const SAMPLED_DEALS: usize = 400;
/// Each kind of walk ends after this long, whatever its size was estimated to be. Few come near it,
/// so advice seldom depends on the clock.
const LONGEST_WALK: Duration = Duration::from_secs(4);

/// How many more lookups may be made. A sampled strategy plays every action, so in a large game a
/// walk that follows it would not end.
pub(super) struct Lookups(AtomicI64);

impl Lookups {
    pub fn unlimited() -> Self {
        Self(i64::MAX.into())
    }

    pub fn spend(&self) -> Result<()> {
        if self.0.fetch_sub(1, Relaxed) > 0 {
            return Ok(());
        }
        Err(Error::too_large("the strategy plays too many lines", "solve on the public tree"))
    }
}

/// The uniform strategy plays every line, so it must go through the lookups that are counted.
pub(super) fn counting_uniform(mut seats: Seats) -> Seats {
    for bulk in &mut seats.bulk {
        bulk.take_if(|policy| matches!(policy, Policy::Uniform));
    }
    seats
}

/// The labels of a seat's legal actions at a place; none if the place cannot occur.
pub(super) type Labels<'a> = dyn Fn(usize, &Place) -> Vec<String> + 'a;

/// A public game, or one round of a game in stages, with the strategy of each seat.
pub(super) struct Lines<'a> {
    pub rules: &'a dyn Rules,
    /// The rules under which a seat re-solves, if they differ. They do in a round of two seats,
    /// where the opponent is taken to respond best in all later rounds.
    pub worst_case: &'a dyn Fn(usize) -> Option<RoundRules>,
    /// The score, in a game in stages.
    pub score: Option<u64>,
    /// The range of the payoffs.
    pub stake: &'a dyn Fn() -> Result<f64>,
    /// Whether a strategy that is read view by view has an answer of its own for a seat at a place.
    pub stores: &'a dyn Fn(usize, &Place) -> bool,
    pub memory: &'a Memory,
    /// `Some` where the table player decides, and not the saved strategies.
    pub table_player: Option<&'a Round<'a>>,
    pub presenter: &'a dyn HandPresenter,
    /// The player in each seat.
    pub players: &'a [usize],
    /// For each seat, whether a sure loss of the round is bad for it in the whole game.
    pub minds_losing: &'a [bool],
    pub labels: &'a Labels<'a>,
    pub policies: &'a [Policy<'a>],
    pub ask: &'a Ask<'a>,
    /// What `ask` spends.
    pub lookups: &'a Lookups,
    /// Whether the strategies are small enough to follow without counting the lookups.
    pub is_bounded: bool,
}

impl Lines<'_> {
    /// The start of the public play.
    pub fn root(&self) -> Result<Point> {
        let range = |player| {
            let prior: Arc<[f64]> = match self.rules.hands(player) {
                Hands::Dealt(prior) => prior.into(),
                Hands::Chosen(count) => vec![1.0 / count as f64; count].into(),
            };
            let belief = match self.rules.hands(player) {
                Hands::Dealt(_) => None,
                _ => match self.table_player {
                    Some(round) => Some(round.choice(player).0),
                    None => (self.ask)(player, &Place::Choice)?,
                },
            };
            let belief = belief.map_or(prior.clone(), Arc::from);
            Ok(Range { prior, belief, has_strayed: false })
        };
        Ok(Point {
            path: Vec::new(),
            ranges: (0..self.policies.len()).map(range).collect::<Result<_>>()?,
            spots: Walker::new(self.rules, self.policies, 0, false).root_spots().to_vec(),
        })
    }

    pub fn cursor(&self, path: &[Step]) -> Box<dyn Cursor<'_> + '_> {
        let mut cursor = self.rules.cursor();
        cursor.seek(path);
        cursor
    }

    /// What the mover does at `point`, unless it is no player's turn.
    pub fn mix(&self, point: &Point) -> Result<Option<Mix>> {
        let Turn::Player(mover) = self.cursor(&point.path).turn() else { return Ok(None) };
        let mut walker = self.walker(point, self.policies, mover);
        Mix::read(&mut walker, &point.spots, point.ranges[mover].belief.len()).map(Some)
    }

    /// The point after the mover's `action`. Beliefs follow Bayes' rule, unless the mover `strays`.
    pub fn after(&self, point: &Point, mix: &Mix, action: Step, strays: bool) -> Point {
        let cursor = self.cursor(&point.path);
        let weighted = |chances: &[f64], factor: &dyn Fn(usize) -> f64| -> Arc<[f64]> {
            let mut weights: Vec<f64> =
                (0..chances.len()).map(|h| chances[h] * factor(h)).collect();
            normalise(&mut weights);
            weights.into()
        };
        let mut next = self.advance(point, action);
        let range = &mut next.ranges[mix.mover];
        range.has_strayed |= strays || mix.frequency(point, action) <= 0.0;
        if let Some(legal) = cursor.legal_hands(action) {
            range.prior = weighted(&range.prior, &|hand| f64::from(legal[hand]));
        }
        range.belief = match (cursor.redeal(action), mix.of(action)) {
            (Some(fresh), _) => {
                range.prior = fresh.into();
                range.prior.clone()
            }
            (None, Some(row)) if !range.has_strayed => weighted(&range.belief, &|hand| row[hand]),
            _ => range.prior.clone(),
        };
        next
    }

    /// The point after an `action` that says no more of the `mover`'s hand than that it was legal.
    pub fn after_any_hand(&self, point: &Point, mover: usize, action: Step) -> Point {
        let always = Mix::new(mover, vec![action], vec![1.0; point.ranges[mover].prior.len()]);
        self.after(point, &always, action, true)
    }

    /// The point after an action that says nothing about any hand, such as one of chance.
    pub fn advance(&self, point: &Point, action: Step) -> Point {
        let mut next = point.clone();
        for (spot, policy) in next.spots.iter_mut().zip(self.policies) {
            if let Policy::Stored(strategy) = policy {
                *spot = strategy.child(*spot, action);
            }
        }
        next.path.push(action);
        next
    }

    /// Whether `player`'s strategy is read for all hands at once, and not view by view.
    pub fn is_in_bulk(&self, player: usize) -> bool {
        matches!(self.policies[player], Policy::Stored(_))
    }

    /// The label of each public action after `path`, where some hand can take it.
    pub fn action_labels(&self, path: &[Step], mover: usize, hands: usize) -> Vec<Option<String>> {
        name_actions(&*self.cursor(path), hands, |hand| (self.labels)(mover, &place(path, hand)))
    }

    /// The factor that the walk's values carry where hands come from one deck, and else 1.
    pub fn deal_weight(&self, point: &Point, player: usize, hand: Option<usize>) -> f64 {
        let weigh =
            |hand| self.presenter.deal_weight(&point.numbers(), player, hand, &point.beliefs());
        hand.map_or(1.0, weigh)
    }

    /// What each legal action is worth to `player` with `hand` if all then keep to the profile, or
    /// without a hand what each hand is worth. `None` if that takes too long to find.
    pub fn values(
        &self,
        point: &Point,
        player: usize,
        hand: Option<usize>,
    ) -> Result<Option<Vec<f64>>> {
        let budget = Budget::new().time(LONGEST_WALK);
        let mut walker =
            self.walker(point, self.policies, player).within(&budget).merging(budget.memory);
        if !self.is_bounded {
            self.lookups.0.store(MAX_LOOKUPS, Relaxed);
        }
        let values = walk(&mut walker, &point.spots, point.ranges[player].belief.len(), hand);
        let ran_out = self.lookups.0.swap(i64::MAX, Relaxed) < 0;
        match walker.fault {
            _ if ran_out => Ok(None),
            Some(Error::Stopped { .. } | Error::TooLarge { .. }) => Ok(None),
            Some(fault) => Err(fault),
            None => Ok(Some(self.per_deal(values, point, player, hand))),
        }
    }

    /// The same if the others then take the game's default actions. If even that walk is too long,
    /// the values are estimated from sampled hands, and the flag is true. `None` if there is no
    /// time even for one draw.
    pub fn values_by_default(
        &self,
        point: &Point,
        player: usize,
        hand: Option<usize>,
    ) -> Result<Option<(Vec<f64>, bool)>> {
        let budget = Budget::new().time(LONGEST_WALK);
        let (mut walker, hands) =
            (self.walker(point, &[], player).within(&budget), point.ranges[player].belief.len());
        let is_affordable = |responds: bool| {
            let is_free = |mover| responds && mover == player;
            Cost::estimate(self.rules, is_free, MAX_DEFAULT_WORK).work() <= MAX_DEFAULT_WORK
        };
        walker.responds = is_affordable(true);
        if walker.responds || is_affordable(false) {
            let values = walk(&mut walker, &[], hands, hand);
            let ended = unless_stopped(walker.finish())?;
            return Ok(ended.map(|()| (self.per_deal(values, point, player, hand), false)));
        }
        let (mut random, mut sums, mut draws) = (ChaCha8Rng::seed_from_u64(0), Vec::new(), 0);
        while draws < SAMPLED_DEALS {
            for (other, Range { belief, .. }) in point.ranges.iter().enumerate() {
                let dealt = pick(belief.iter().copied(), random.random());
                walker.at.set_reach(other, (0..belief.len()).map(|hand| f64::from(hand == dealt)));
            }
            let values = walk(&mut walker, &[], hands, hand);
            if unless_stopped(walker.finish())?.is_none() {
                break;
            }
            sums.resize(values.len(), 0.0);
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
            draws += 1;
        }
        let means = sums.into_iter().map(|sum| sum / draws as f64).collect();
        Ok((draws > 0).then(|| (self.per_deal(means, point, player, hand), true)))
    }

    /// For each action and each hand that may take it, its value if default actions follow.
    pub fn default_values(&self, point: &Point, mover: usize) -> Vec<Vec<Option<f64>>> {
        let (mut walker, hands) = (self.walker(point, &[], mover), point.ranges[mover].prior.len());
        let of_action = |action| {
            let legal = walker.at.cursor.legal_hands(action);
            let values = walker.action_values(&[], action, hands).into_iter().enumerate();
            values.map(|(hand, value)| legal.is_none_or(|all| all[hand]).then_some(value)).collect()
        };
        (0..self.cursor(&point.path).actions()).map(of_action).collect()
    }

    /// Turns the values of a walk into expected payoffs.
    fn per_deal(
        &self,
        values: Vec<f64>,
        point: &Point,
        player: usize,
        hand: Option<usize>,
    ) -> Vec<f64> {
        let weight = self.deal_weight(point, player, hand);
        values.into_iter().map(|value| value / weight).collect()
    }

    fn walker<'w>(&'w self, point: &Point, policies: &'w [Policy], player: usize) -> Walker<'w> {
        let mut walker = Walker::new(self.rules, policies, player, false);
        walker.at.cursor.seek(&point.path);
        for (other, range) in point.ranges.iter().enumerate() {
            walker.at.set_reach(other, range.belief.iter().copied());
        }
        walker
    }
}

fn walk(walker: &mut Walker, spots: &[Spot], hands: usize, hand: Option<usize>) -> Vec<f64> {
    let Some(hand) = hand else {
        let mut values = vec![0.0; hands];
        walker.add_values(spots, &mut values);
        return values;
    };
    let mut values = Vec::new();
    for action in 0..walker.at.cursor.actions() {
        if walker.at.cursor.legal_hands(action).is_none_or(|legal| legal[hand]) {
            values.push(walker.action_values(spots, action, hands)[hand]);
        }
    }
    values
}

pub(super) fn place(path: &[Step], hand: usize) -> Place {
    Place::Turn { path: path.iter().map(|&step| step.into()).collect(), hand }
}
