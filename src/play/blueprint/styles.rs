//! The simple players that the blueprint is fitted against: a family with random parameters.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::choices::{Choices, Group, Kind};
use super::policy::{NEVER, softmax};
use super::stakes::MAX_GROUPS;
use crate::play::beliefs::{CREDULOUS, PRIOR};

#[derive(Clone, Copy)]
enum Claims {
    Likeliest,
    /// The first that is at least this likely, and else the likeliest.
    Lowest(f32),
    /// The one whose chance is nearest to this.
    Nearest(f32),
}

#[derive(Clone, Copy)]
pub(super) struct Style {
    /// How far it believes the others' claims.
    trust: f32,
    /// It challenges a claim that is likelier false than this; or, without a number, whenever that
    /// is likelier to win than its best claim.
    nerve: Option<f32>,
    claims: Claims,
    /// The size of the differences in chance that it overlooks.
    blur: f32,
    /// How often it makes one of the first claims, whatever it holds.
    bluffs: f32,
}

impl Style {
    pub fn draw(random: &mut ChaCha8Rng) -> Self {
        let mut sometimes = |chance: f64, range: std::ops::Range<f32>| {
            random.random_bool(chance).then(|| random.random_range(range))
        };
        let lowest = sometimes(0.25, 0.3..0.7).map(Claims::Lowest);
        let nearest = sometimes(0.2, 0.45..0.8).map(Claims::Nearest);
        Self {
            trust: sometimes(0.7, 0.3..1.7).unwrap_or(0.0),
            nerve: sometimes(0.8, 0.42..0.72),
            claims: lowest.or(nearest).unwrap_or(Claims::Likeliest),
            blur: sometimes(0.35, 0.01..0.08).unwrap_or(0.0),
            bluffs: sometimes(0.35, 0.05..0.35).unwrap_or(0.0),
        }
    }

    /// For each choice, its probability with each hand.
    pub fn probabilities(&self, choices: &Choices, hands: usize) -> Vec<f32> {
        let chance = |group: &Group| {
            group.chance[PRIOR] + self.trust * (group.chance[CREDULOUS] - group.chance[PRIOR])
        };
        let (mut logits, mut best) = (Vec::new(), vec![0.0f32; hands]);
        for (index, choice) in choices.list.iter().enumerate() {
            let (mut scores, mut chances) = ([NEVER; MAX_GROUPS], [0.0; MAX_GROUPS]);
            let claims = choice.groups.iter().enumerate().filter(|_| choice.kind == Kind::Claim);
            for (group, chance) in claims.map(|(group, it)| (group, chance(it))) {
                let score = match self.claims {
                    Claims::Lowest(least) if chance >= least => 4.0 - 0.03 * index as f32,
                    Claims::Nearest(aim) => -(chance - aim).abs(),
                    _ => chance - 1e-5 * index as f32,
                };
                (scores[group], chances[group]) = (score / self.blur.max(1e-3), chance);
            }
            logits.extend(choice.group_of.iter().map(|&group| scores[usize::from(group)]));
            for (best, &group) in best.iter_mut().zip(&*choice.group_of) {
                *best = best.max(chances[usize::from(group)]);
            }
        }
        if self.blur == 0.0 {
            logits.iter_mut().for_each(|logit| *logit *= 300.0);
        }
        let mut table = softmax(&mut logits, hands);
        let claims = choices.list.iter().filter(|choice| choice.kind == Kind::Claim).count();
        let ending = choices.list.iter().position(|choice| choice.kind == Kind::Ending);
        let ends = |hand: usize| {
            let Some(ending) = ending.map(|index| &choices.list[index]) else { return 0.0 };
            let wins = chance(&ending.groups[usize::from(ending.group_of[hand])]);
            let margin = wins - self.nerve.unwrap_or(best[hand]);
            if claims == 0 {
                1.0
            } else {
                (0.5 + margin / (4.0 * self.blur + 1e-4)).clamp(0.0, 1.0)
            }
        };
        let (ends, first): (Vec<f32>, _) = ((0..hands).map(ends).collect(), claims.clamp(1, 6));
        for (index, row) in table.chunks_exact_mut(hands).enumerate() {
            let bluff = if index < first { self.bluffs / first as f32 } else { 0.0 };
            for (share, ends) in row.iter_mut().zip(&ends) {
                *share = match choices.list[index].kind {
                    Kind::Claim => (1.0 - ends) * ((1.0 - self.bluffs) * *share + bluff),
                    _ if ending == Some(index) => *ends,
                    _ => 0.0,
                };
            }
        }
        table
    }
}
