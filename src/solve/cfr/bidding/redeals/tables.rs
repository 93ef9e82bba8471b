//! The hands, claims and redeals that the states of a duel share.

use rustc_hash::FxHashMap;

use crate::game::Grouping;
use crate::game::public::{Cursor, Hands, Rules};
use crate::solve::cfr::bidding::graph::{MAX_FACES, group_blocks};
use crate::solve::cfr::bidding::kernels;
use crate::solve::cfr::bidding::showdown::{Range, share_that_calls};
use crate::solve::cfr::bidding::tree::STRATEGY;
use crate::solve::cfr::public::simd::vector::{Block, Groups, Isa, LANES, Portable, ZERO, padded};

/// A payoff for each sum of two groups, with room for reading whole blocks.
type BySum = [f32; 2 * LANES];

/// The hands that a player may hold at some point.
pub struct HandSet {
    pub count: usize,
    pub prior: Vec<Block>,
    /// The address of the game's probabilities, which identifies the set.
    id: usize,
    faces: u8,
}

pub struct Grouped {
    pub of_hand: Vec<Groups>,
    groups: usize,
    /// Its number among the groupings of its set of hands.
    pub face: u8,
    /// The probability of each group.
    prior: Block,
}

/// A bid, as it is settled by a call.
pub struct Claim {
    payoffs: [BySum; 2],
    groupings: [u16; 2],
    /// The strategy's chance to win, and for each of the response's groups a guess at how often it
    /// calls.
    pub odds: f32,
    calls: Block,
    sums: u8,
}

pub struct Redeal {
    /// 1 for the hands that may take it, and else 0.
    pub legal: Vec<Block>,
    pub hands: u8,
}

pub struct Tables {
    /// The game's numbers of the two players.
    players: [usize; 2],
    /// A player's payoff is `offset + scale * x`, where `x` is the one in a claim.
    pub offset: f64,
    pub scale: f64,
    pub hands: Vec<HandSet>,
    pub redeals: Vec<Redeal>,
    groupings: Vec<Grouped>,
    claims: Vec<Claim>,
    grouping_ids: FxHashMap<(u8, usize), u16>,
    redeal_ids: FxHashMap<(u8, usize, u8), u32>,
    claim_ids: FxHashMap<([usize; 2], usize, usize), u32>,
}

impl Claim {
    fn payoffs(&self, play: usize) -> &[f32] {
        &self.payoffs[play][..self.sums.into()]
    }

    /// The chance that `play` wins by a call, when no hand is known.
    pub fn odds_of(&self, play: usize) -> f32 {
        if play == STRATEGY { self.odds } else { 1.0 - self.odds }
    }

    /// Whether it pays at least as much as `other`, whatever the hands.
    pub fn beats(&self, other: &Self, play: usize) -> bool {
        self.groupings == other.groupings
            && self.payoffs(play).iter().zip(other.payoffs(play)).all(|(a, b)| a >= b)
    }
}

impl Tables {
    /// Also gives the first sets of hands.
    pub fn new(rules: &dyn Rules, player: usize) -> Option<(Self, [u8; 2])> {
        let mut tables = Self {
            players: [player, 1 - player],
            offset: rules.constant_sum().filter(|_| rules.players() == 2)? / 2.0,
            scale: 0.0,
            hands: Vec::new(),
            redeals: Vec::new(),
            groupings: Vec::new(),
            claims: Vec::new(),
            grouping_ids: FxHashMap::default(),
            redeal_ids: FxHashMap::default(),
            claim_ids: FxHashMap::default(),
        };
        let [first, second] = tables.players.map(|player| match rules.hands(player) {
            Hands::Dealt(prior) => tables.add_hands(prior),
            Hands::Chosen(_) => None,
        });
        Some((tables, [first?, second?]))
    }

    #[inline(always)]
    pub fn prior(&self, hands: u8) -> &[Block] {
        &self.hands[usize::from(hands)].prior
    }

    #[inline(always)]
    pub fn claim(&self, index: u32) -> &Claim {
        &self.claims[index as usize]
    }

    #[inline(always)]
    pub fn grouping(&self, claim: &Claim, play: usize) -> &Grouped {
        &self.groupings[usize::from(claim.groupings[play])]
    }

    /// What each group of `play` gets when a claim is called, and the group of each hand.
    #[inline(always)]
    pub fn called<I: Isa>(&self, isa: I, index: u32, play: usize, other: &Range) -> Valued<'_> {
        self.expect(isa, self.claim(index), play, other, None)
    }

    /// A guess at the same for a bid of the strategy. Likely raisers are taken to break even.
    #[inline(always)]
    pub fn guessed<I: Isa>(&self, isa: I, index: u32, other: &Range) -> Valued<'_> {
        let claim = self.claim(index);
        self.expect(isa, claim, STRATEGY, other, Some(claim.calls))
    }

    #[inline(always)]
    fn expect<I: Isa>(
        &self,
        isa: I,
        claim: &Claim,
        play: usize,
        other: &Range,
        share: Option<Block>,
    ) -> Valued<'_> {
        let theirs = self.grouping(claim, 1 - play);
        let mut sums =
            other.sums::<I, false>(isa, theirs.face.into(), &theirs.of_hand, theirs.groups);
        if let Some(share) = share {
            sums = isa.mul(sums, share);
        }
        let values = kernels::correlate(isa, &sums.0[..theirs.groups], &claim.payoffs[play]);
        (values, &self.grouping(claim, play).of_hand)
    }

    fn add_hands(&mut self, prior: &[f64]) -> Option<u8> {
        let (id, count) = (prior.as_ptr().addr(), prior.len());
        let known = self.hands.iter().position(|set| (set.id, set.count) == (id, count));
        let index = known.unwrap_or_else(|| {
            self.hands.push(HandSet { count, prior: padded(prior.iter().copied()), id, faces: 0 });
            self.hands.len() - 1
        });
        u8::try_from(index).ok()
    }

    /// A redeal must leave fewer hands than there were `before`, so that play cannot circle.
    pub fn add_redeal(&mut self, before: u8, legal: Option<&[bool]>, prior: &[f64]) -> Option<u32> {
        let (count, hands) = (self.hands[usize::from(before)].count, self.add_hands(prior)?);
        (1..count).contains(&prior.len()).then_some(())?;
        let key = (before, legal.map_or(0, |legal| legal.as_ptr().addr()), hands);
        Some(*self.redeal_ids.entry(key).or_insert_with(|| {
            let may = |hand: usize| legal.is_none_or(|legal| legal.get(hand) == Some(&true));
            let legal = padded((0..count).map(|hand| may(hand).into()));
            self.redeals.push(Redeal { legal, hands });
            self.redeals.len() as u32 - 1
        }))
    }

    fn add_grouping(&mut self, hands: u8, grouping: &Grouping) -> Option<u16> {
        if let Some(&known) = self.grouping_ids.get(&(hands, grouping.id())) {
            return Some(known);
        }
        let (set, groups) = (&mut self.hands[usize::from(hands)], grouping.groups());
        let fits = (1..=LANES).contains(&groups) && grouping.of_hand().len() == set.count;
        (fits && usize::from(set.faces) < MAX_FACES).then_some(())?;
        let of_hand = group_blocks(grouping.of_hand());
        let prior = kernels::group_sums(Portable, &set.prior, &of_hand, groups);
        self.groupings.push(Grouped { of_hand, groups, face: set.faces, prior });
        set.faces += 1;
        let index = self.groupings.len() as u16 - 1;
        self.grouping_ids.insert((hands, grouping.id()), index);
        Some(index)
    }

    /// The claim of `bidder` that the ending at `cursor` settles.
    pub fn add_claim(&mut self, cursor: &dyn Cursor, hands: [u8; 2], bidder: usize) -> Option<u32> {
        let found = [cursor.grouping(self.players[0])?, cursor.grouping(self.players[1])?];
        let key = (found.map(Grouping::id), cursor.claimed_total()?, bidder);
        if let Some(&known) = self.claim_ids.get(&key) {
            return Some(known);
        }
        let groupings =
            [self.add_grouping(hands[0], found[0])?, self.add_grouping(hands[1], found[1])?];
        let [own, others] = groupings.map(|index| self.groupings[usize::from(index)].groups);
        let (mut by_sum, sums) = ([0.0; 2 * LANES], own + others - 1);
        for group in (0..others - 1).step_by(own).chain([others - 1]) {
            let mut certain = [0.0; LANES];
            certain[group] = 1.0;
            let values = &mut by_sum[group..][..own];
            cursor.showdown(self.players[STRATEGY], &[&certain[..others]; 2], values);
        }
        by_sum[..sums].iter_mut().for_each(|payoff| *payoff -= self.offset);
        if self.claims.is_empty() {
            self.scale = by_sum.iter().fold(f64::MIN_POSITIVE, |most, x| most.max(x.abs()));
        }
        let payoffs = by_sum.map(|payoff| (payoff / self.scale) as f32);
        payoffs.iter().all(|payoff| payoff.abs() <= MOST_PAYOFF).then_some(())?;
        self.claim_ids.insert(key, self.claims.len() as u32);
        self.claims.push(self.claim_of(payoffs, groupings, sums));
        Some(self.claims.len() as u32 - 1)
    }

    fn claim_of(&self, payoffs: BySum, groupings: [u16; 2], sums: usize) -> Claim {
        let [own, others] = groupings.map(|index| self.groupings[usize::from(index)].prior);
        let wins = payoffs.map(|payoff| f32::from(payoff > 0.0));
        let (by_group, mut calls) = (kernels::correlate(Portable, &own.0, &wins), ZERO);
        for (calls, wins) in calls.0.iter_mut().zip(by_group.0) {
            *calls = share_that_calls(1.0 - f64::from(wins));
        }
        let odds = Portable.total(Portable.mul(by_group, others));
        let payoffs = [payoffs, payoffs.map(|payoff| -payoff)];
        Claim { payoffs, groupings, odds, calls, sums: sums as u8 }
    }
}

/// The value of each group, and the group of each hand.
pub type Valued<'a> = (Block, &'a [Groups]);

/// Payoffs are scaled by those of the first claim. No other may pay more than this many times that.
const MOST_PAYOFF: f32 = 1e3;
/// Less than any value. It keeps a hand from an action that it may not take.
pub const BARRED: f32 = -1e6;
