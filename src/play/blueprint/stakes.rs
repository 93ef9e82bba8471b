//! What is at stake in a bidding game, read from a few of its endings.

use smallvec::SmallVec;

use crate::Turn;
use crate::game::Hands;
use crate::game::public::{Cursor, Defaults, Rules};

/// The most groups of hands that an ending of a bidding game tells apart.
pub(super) const MAX_GROUPS: usize = 24;

/// How a challenged claim turns out.
pub(super) const FALSE: usize = 0;
pub(super) const EXACT: usize = 1;
pub(super) const TRUE: usize = 2;

/// The payoffs of a *bidding game*: one with dealt hands in which the seats take turns in order,
/// the default action challenges the last claim and ends the game, and higher groups of hands make
/// the claim truer.
pub(in crate::play) struct Stakes {
    /// By the claimant, the result and the seat that is paid.
    paid: Vec<[Vec<f64>; 3]>,
    /// What each seat gets if the game ends between others.
    neutral: Vec<f64>,
    /// The most by which a seat's own challenges and claims move its payoff from that.
    scale: Vec<f64>,
    /// Whether it matters by how much a claim is true or false.
    pub(super) is_graded: bool,
}

impl Stakes {
    /// `None` unless the game is a bidding game.
    pub fn read(rules: &dyn Rules) -> Option<Self> {
        let (seats, mut cursor) = (rules.players(), rules.cursor());
        let (mut paid, mut is_graded) = (Vec::new(), false);
        for claimant in 0..seats {
            let is_dealt = matches!(rules.hands(claimant), Hands::Dealt(_));
            (seats > 1 && is_dealt && cursor.turn() == Turn::Player(claimant)).then_some(())?;
            cursor.push(0);
            (cursor.turn() == Turn::Player((claimant + 1) % seats)).then_some(())?;
            challenge(&mut *cursor)?;
            let curve = payoffs_by_total(&*cursor, seats)?;
            cursor.pop();
            let exact = curve.iter().position(|payoffs| *payoffs != curve[0]).unwrap_or(0);
            let at = |total: usize| curve[total.min(curve.len() - 1)].clone();
            is_graded |= at(exact + 1) != at(exact + 2);
            paid.push([at(0), at(exact), at(exact + 1)]);
        }
        let measure = |seat: usize| {
            let is_party = |claimant: usize| claimant == seat || (claimant + 1) % seats == seat;
            let payoffs = |keep: &dyn Fn(usize) -> bool| -> Vec<f64> {
                let kept = (0..seats).filter(|&claimant| keep(claimant));
                kept.flat_map(|one| [FALSE, TRUE].map(|end| paid[one][end][seat])).collect()
            };
            let aside = payoffs(&|claimant| seats == 2 || !is_party(claimant));
            let mean = aside.iter().sum::<f64>() / aside.len() as f64;
            let widest = payoffs(&|_| true).iter().fold(0.0, |most, x| (x - mean).abs().max(most));
            (mean, if widest > 1e-12 * mean.abs() { widest } else { 1.0 })
        };
        let (neutral, scale) = (0..seats).map(measure).unzip();
        Some(Self { paid, neutral, scale, is_graded })
    }

    pub(super) fn seats(&self) -> usize {
        self.paid.len()
    }

    /// A payoff on a scale on which a neutral seat gets 0, and a usual loss is -1.
    pub(super) fn scaled(&self, seat: usize, payoff: f64) -> f32 {
        ((payoff - self.neutral[seat]) / self.scale[seat]) as f32
    }

    pub(super) fn unscaled(&self, seat: usize, value: f32) -> f64 {
        self.neutral[seat] + f64::from(value) * self.scale[seat]
    }

    /// The lowest and the highest scaled payoff of `seat`, as far as they are known.
    pub(super) fn bounds(&self, seat: usize) -> (f32, f32) {
        let all = || self.paid.iter().flatten().map(|payoffs| self.scaled(seat, payoffs[seat]));
        match self.is_graded {
            true => (f32::MIN, f32::MAX),
            false => (all().fold(f32::MAX, f32::min), all().fold(f32::MIN, f32::max)),
        }
    }

    /// The scaled payoff of `seat` if a claim of `claimant` is challenged, with this `result`.
    pub(super) fn paid(&self, claimant: usize, result: usize, seat: usize) -> f32 {
        self.scaled(seat, self.paid[claimant][result][seat])
    }
}

/// Takes the default action, if that ends the game. Otherwise the cursor may or may not have moved.
pub(super) fn challenge(cursor: &mut dyn Cursor) -> Option<()> {
    matches!(cursor.turn(), Turn::Player(_)).then_some(())?;
    let Defaults::Always(action) = cursor.defaults(0) else { return None };
    cursor.push(action);
    (cursor.turn() == Turn::Over).then_some(())
}

/// Each seat's payoff at an ending, as the groups rise one step at a time from the lowest.
fn payoffs_by_total(cursor: &dyn Cursor, seats: usize) -> Option<Vec<Vec<f64>>> {
    let groups = |seat| cursor.grouping(seat).map(|it| it.groups()).filter(|&n| n <= MAX_GROUPS);
    let groups: Vec<usize> = (0..seats).map(groups).collect::<Option<_>>()?;
    let (mut held, mut curve) = (vec![0; seats], Vec::new());
    // The lowest claims are settled within a few steps.
    while curve.len() < seats + 4 {
        let certain = |seat: usize| (0..groups[seat]).map(|g| f64::from(g == held[seat])).collect();
        let reach: Vec<SmallVec<[f64; MAX_GROUPS]>> = (0..seats).map(certain).collect();
        let reach: Vec<&[f64]> = reach.iter().map(|reach| &reach[..]).collect();
        let payoff = |seat: usize| {
            let mut values = [0.0; MAX_GROUPS];
            cursor.showdown(seat, &reach, &mut values[..groups[seat]]);
            values[held[seat]]
        };
        curve.push((0..seats).map(payoff).collect());
        let Some(seat) = (0..seats).find(|&seat| held[seat] + 1 < groups[seat]) else { break };
        held[seat] += 1;
    }
    Some(curve)
}
