//! Follows lines of public play under a profile, keeping what everyone believes about each hand.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::StandingBid;
use crate::eval::public::{Cost, Lookup, Policy, Walker, dot};
use crate::game::public::{Cursor, Hands, Place, PublicGame, Rules, Step};
use crate::game::walk::pick;
use crate::strategy::{Part, Spot};
use crate::tree::normalise;
use crate::{Error, Game, Profile, Result, Turn};

/// The most information sets to look up for the values at one point, where a strategy may play
/// every line of a large game: well under a second's work.
const MAX_LOOKUPS: i64 = 200_000;
/// The most work for a walk against default actions, in the units of [`Cost::work`].
const MAX_DEFAULT_WORK: f64 = 2e8;
/// Past that, the others' hands are drawn so many times.
const SAMPLED_DEALS: usize = 400;

/// A public game without public chance, whose hands are independent of each other.
pub(super) trait Bidding: PublicGame + 'static {
    /// What `profile` does at `place`, if that can occur. Each lookup counts against `allowance`.
    fn mix_at(
        &self,
        profile: &Profile<Self>,
        player: usize,
        place: &Place,
        allowance: &Allowance,
    ) -> Result<Option<Vec<f64>>> {
        look_up(self, profile, player, place, allowance)
    }

    /// The action that is sure to lose at `view`, if the rules show one.
    fn blunder(&self, _view: &Self::View) -> Option<Self::Action> {
        None
    }

    /// The bid that could be called at `view`, with its chance by the beliefs of `point`.
    fn standing_bid(&self, _view: &Self::View, _point: &Point) -> Option<StandingBid> {
        None
    }

    /// What the others are taken to do where the strategy is no guide, to end a sentence.
    const DEFAULT_PLAY: &'static str;
}

pub(super) fn look_up<G: PublicGame>(
    game: &G,
    profile: &Profile<G>,
    player: usize,
    place: &Place,
    allowance: &Allowance,
) -> Result<Option<Vec<f64>>> {
    allowance.spend()?;
    let ask = |(view, actions): (G::View, Vec<G::Action>)| {
        profile.probabilities(game, player, &view, &actions)
    };
    game.view_at(player, place).map(ask).transpose()
}

/// The lookups that are left. A sampled strategy plays everything, so its walk may be endless.
pub(super) struct Allowance(AtomicI64);

impl Allowance {
    pub fn spend(&self) -> Result<()> {
        if self.0.fetch_sub(1, Relaxed) > 0 {
            return Ok(());
        }
        Err(Error::too_large("the strategy plays too many lines", "solve on the public tree"))
    }
}

/// What is known of one player's hand.
#[derive(Clone)]
pub(super) struct Range {
    /// The chance of each hand if the actions say no more than that they were legal.
    pub prior: Arc<[f64]>,
    /// The chance of each hand.
    pub belief: Arc<[f64]>,
    /// Whether the player has left the strategy, so that `belief` is `prior`.
    pub has_strayed: bool,
}

/// A node of the public tree, with what the way there says.
#[derive(Clone)]
pub(super) struct Point {
    pub path: Vec<Step>,
    pub ranges: Vec<Range>,
    /// One a player.
    spots: Vec<Spot>,
}

/// What the mover does at a point.
pub(super) struct Mix {
    pub mover: usize,
    actions: Vec<Step>,
    /// For each action, a probability for each hand.
    probabilities: Vec<f64>,
}

impl Mix {
    /// Each action that some hand may take, with every hand's probability of it.
    pub fn rows(&self) -> impl Iterator<Item = (Step, &[f64])> {
        let hands = self.probabilities.len() / self.actions.len().max(1);
        self.actions.iter().copied().zip(self.probabilities.chunks_exact(hands.max(1)))
    }

    pub fn of(&self, action: Step) -> Option<&[f64]> {
        self.rows().find(|(step, _)| *step == action).map(|(_, row)| row)
    }

    /// How often `action` is taken, over all the mover's hands.
    pub fn frequency(&self, point: &Point, action: Step) -> f64 {
        self.of(action).map_or(0.0, |row| dot(row, &point.ranges[self.mover].belief))
    }
}

/// A game and a profile that has been checked against it.
pub(super) struct Lines<'a, G: Bidding> {
    pub game: &'a G,
    pub profile: &'a Profile<G>,
    policies: &'a [Policy<'a>],
    allowance: &'a Allowance,
}

/// Checks that `profile` is one of `game`, as [`Lines::with`] takes for granted.
pub(super) fn validate<G: Game>(game: &G, profile: &Profile<G>) -> Result<()> {
    profile.require_players_of(game)?;
    let check = |(player, part): (usize, &Part<G>)| match (part, game.public_form()) {
        (Part::Public(strategy), Some(form)) => strategy.validate(form.rules, player),
        _ => Ok(()),
    };
    profile.parts.iter().enumerate().try_for_each(check)
}

impl<G: Bidding> Lines<'_, G> {
    pub fn with<T>(
        game: &G,
        profile: &Profile<G>,
        work: impl FnOnce(&Lines<G>) -> Result<T>,
    ) -> Result<T> {
        let allowance = &Allowance(i64::MAX.into());
        let lookup = |player| move |place: &Place| game.mix_at(profile, player, place, allowance);
        let lookups: Vec<_> = (0..Game::players(game)).map(lookup).collect();
        let policies: Vec<Policy> = (profile.parts.iter().zip(&lookups))
            .map(|(part, lookup)| match part {
                Part::Public(strategy) => Policy::Stored(strategy),
                _ => Policy::Lookup(lookup as &Lookup),
            })
            .collect();
        work(&Lines { game, profile, policies: &policies, allowance })
    }

    /// The start of the public play.
    pub fn root(&self) -> Result<Point> {
        let range = |player| {
            let prior: Arc<[f64]> = match PublicGame::hands(self.game, player) {
                Hands::Dealt(prior) => prior.into(),
                Hands::Chosen(count) => vec![1.0 / count as f64; count].into(),
            };
            let belief = match PublicGame::hands(self.game, player) {
                Hands::Dealt(_) => None,
                _ => self.mix_at(player, &Place::Choice)?,
            };
            let belief = belief.map_or(prior.clone(), Arc::from);
            Ok(Range { prior, belief, has_strayed: false })
        };
        Ok(Point {
            path: Vec::new(),
            ranges: (0..self.policies.len()).map(range).collect::<Result<_>>()?,
            spots: Walker::new(self.game, self.policies, 0, false).root_spots().to_vec(),
        })
    }

    pub fn mix_at(&self, player: usize, place: &Place) -> Result<Option<Vec<f64>>> {
        self.game.mix_at(self.profile, player, place, self.allowance)
    }

    pub fn cursor(&self, path: &[Step]) -> Box<dyn Cursor<'_> + '_> {
        let mut cursor = Rules::cursor(self.game);
        cursor.seek(path);
        cursor
    }

    /// What the mover does at `point`, unless the game is over.
    pub fn mix(&self, point: &Point) -> Result<Option<Mix>> {
        let Turn::Player(mover) = self.cursor(&point.path).turn() else { return Ok(None) };
        let (mut walker, hands) =
            (self.walker(point, self.policies, mover), point.ranges[mover].belief.len());
        let mix = walker.mix(&point.spots, mover, hands);
        let (actions, probabilities) = walker.spelled_out(mix, hands);
        let mix = Mix { mover, actions: actions.to_vec(), probabilities };
        walker.fault.map_or(Ok(Some(mix)), Err)
    }

    /// The point after `action`. If it is taken no more often than `rare`, the mover has strayed.
    pub fn after(&self, point: &Point, mix: &Mix, action: Step, rare: f64) -> Point {
        let cursor = self.cursor(&point.path);
        let weighted = |chances: &[f64], factor: &dyn Fn(usize) -> f64| -> Arc<[f64]> {
            let mut weights: Vec<f64> =
                (0..chances.len()).map(|h| chances[h] * factor(h)).collect();
            normalise(&mut weights);
            weights.into()
        };
        let mut next = point.clone();
        let range = &mut next.ranges[mix.mover];
        range.has_strayed |= mix.frequency(point, action) <= rare;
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
        for (spot, policy) in next.spots.iter_mut().zip(self.policies) {
            if let Policy::Stored(strategy) = policy {
                *spot = strategy.child(*spot, action);
            }
        }
        next.path.push(action);
        next
    }

    /// Whether `player` takes the game's default action at `point`, for want of a stored one.
    pub fn takes_default(&self, point: &Point, player: usize) -> bool {
        matches!(self.policies[player], Policy::Stored(own) if own.node(point.spots[player]).is_none())
    }

    /// Whether `player`'s strategy is read for all hands at once, and not view by view.
    pub fn is_in_bulk(&self, player: usize) -> bool {
        matches!(self.policies[player], Policy::Stored(_))
    }

    /// Whether a solver has considered what `player` does on seeing `view` at `point`.
    pub fn is_considered(&self, point: &Point, player: usize, view: &G::View) -> bool {
        match &self.profile.parts[player] {
            Part::Uniform => false,
            Part::Sampled(sampled) => sampled.get(view).is_some(),
            _ => !self.takes_default(point, player),
        }
    }

    /// The action that each public number stands for after `path`, where some hand can take it.
    pub fn actions(&self, path: &[Step], mover: usize, hands: usize) -> Vec<Option<G::Action>> {
        let cursor = self.cursor(path);
        let takers: Vec<_> = (0..cursor.actions()).map(|step| cursor.legal_hands(step)).collect();
        let mut named = vec![None; takers.len()];
        for hand in 0..hands {
            let legal = (0..takers.len()).filter(|&step| takers[step].is_none_or(|all| all[hand]));
            if legal.clone().any(|step| named[step].is_none()) {
                let found = self.game.view_at(mover, &place(path, hand));
                let actions = found.into_iter().flat_map(|(_, actions)| actions);
                legal.zip(actions).for_each(|(step, action)| named[step] = Some(action));
            }
            if named.iter().all(Option::is_some) {
                break;
            }
        }
        named
    }

    /// What each legal action is worth to `player` with `hand` if all then keep to the profile, or
    /// without a hand what each hand is worth. `None` if that takes too long to find.
    pub fn values(
        &self,
        point: &Point,
        player: usize,
        hand: Option<usize>,
    ) -> Result<Option<Vec<f64>>> {
        let mut walker = self.walker(point, self.policies, player);
        let is_bounded = |part: &Part<G>| matches!(part, Part::Table(_) | Part::Public(_));
        if !self.profile.parts.iter().all(is_bounded) {
            self.allowance.0.store(MAX_LOOKUPS, Relaxed);
        }
        let values = walk(&mut walker, &point.spots, point.ranges[player].belief.len(), hand);
        let ran_out = self.allowance.0.swap(i64::MAX, Relaxed) < 0;
        match walker.fault {
            _ if ran_out => Ok(None),
            Some(fault) => Err(fault),
            None => Ok(Some(values)),
        }
    }

    /// The same if the others then take the game's default actions; and whether the values are
    /// estimates, as they are where even that leaves too many ways for the hands to be shown.
    pub fn values_by_default(
        &self,
        point: &Point,
        player: usize,
        hand: Option<usize>,
    ) -> (Vec<f64>, bool) {
        let (mut walker, hands) =
            (self.walker(point, &[], player), point.ranges[player].belief.len());
        let is_affordable = |responds: bool| {
            let is_free = |mover| responds && mover == player;
            Cost::estimate(self.game, is_free, MAX_DEFAULT_WORK).work() <= MAX_DEFAULT_WORK
        };
        walker.responds = is_affordable(true);
        if walker.responds || is_affordable(false) {
            return (walk(&mut walker, &[], hands, hand), false);
        }
        let (mut random, mut means) = (ChaCha8Rng::seed_from_u64(0), Vec::new());
        for _ in 0..SAMPLED_DEALS {
            for (other, Range { belief, .. }) in point.ranges.iter().enumerate() {
                let dealt = pick(belief.iter().copied(), random.random());
                walker.at.set_reach(other, (0..belief.len()).map(|hand| f64::from(hand == dealt)));
            }
            let values = walk(&mut walker, &[], hands, hand);
            means.resize(values.len(), 0.0);
            means
                .iter_mut()
                .zip(values)
                .for_each(|(mean, value)| *mean += value / SAMPLED_DEALS as f64);
        }
        (means, true)
    }

    fn walker<'w>(&'w self, point: &Point, policies: &'w [Policy], player: usize) -> Walker<'w> {
        let mut walker = Walker::new(self.game, policies, player, false);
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
