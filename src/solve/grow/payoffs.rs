//! What the endings of a [`Graph`] pay, scaled to lie between about -1 and 1.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::graph::{EndingId, Graph, Grouped, MAX_SERIES, StateId, Sums};
use super::pages::Pages;
use super::tuning;
use crate::game::public::{Hands, Rules};
use crate::solve::simd::vector::{Block, LANES, padded};
use crate::{Evaluation, Turn};

/// The most players whose sums are valued in vectors.
pub const MAX_VECTOR_PLAYERS: usize = 6;
/// The random lines of play that find the scale.
const SAMPLED_LINES: usize = 64;

pub struct Payoffs {
    /// A payoff of the game is `offset` plus `scale` times the solver's.
    pub offset: f64,
    pub scale: f64,
    /// In a match, what each outcome pays each seat. The graph then holds numbers of outcomes.
    stakes: Option<Vec<Vec<f64>>>,
    /// Whether the scaled payoffs sum to zero.
    pub is_zero_sum: bool,
    tables: Pages<Option<Tables>>,
    is_monotone: Pages<bool>,
}

/// An ending that pays by the sum of the groups.
pub struct Tables {
    pub groupings: Box<[Grouped]>,
    /// Whether a block holds each player's groups, and the players are few.
    pub fits_vectors: bool,
    pub totals: usize,
    /// If it settles a claim, a guess at how often each player calls with each of their groups.
    pub calls: Option<Box<[Vec<Block>]>>,
    /// A table for each player, with room for reading whole blocks past its end.
    payoffs: Vec<f32>,
}

impl Tables {
    #[inline(always)]
    pub fn of(&self, player: usize) -> &[f32] {
        &self.payoffs[player * (self.totals + 2 * LANES)..]
    }

    /// Halfway between what the least sum pays and what the greatest does.
    #[inline(always)]
    pub fn middling(&self, player: usize) -> f32 {
        0.5 * (self.of(player)[0] + self.of(player)[self.totals - 1])
    }
}

impl Payoffs {
    pub fn of_game(rules: &dyn Rules) -> Self {
        let offset = rules.constant_sum().unwrap_or(0.0) / rules.players() as f64;
        let scale = Some(largest_payoff(rules, offset)).filter(|scale| scale.is_normal());
        Self::new([offset, scale.unwrap_or(1.0)], None, rules.constant_sum().is_some())
    }

    pub fn of_stakes(stakes: Vec<Vec<f64>>, is_zero_sum: bool) -> Self {
        Self::new([0.0, 1.0], Some(stakes), is_zero_sum)
    }

    fn new([offset, scale]: [f64; 2], stakes: Option<Vec<Vec<f64>>>, is_zero_sum: bool) -> Self {
        let (tables, is_monotone) = Default::default();
        Self { offset, scale, stakes, is_zero_sum, tables, is_monotone }
    }

    /// The figures of [`Round::best_responses`](super::Round::best_responses).
    pub fn best_responses(&self, evaluation: &Evaluation) -> Vec<f64> {
        let pairs = evaluation.best_response_values().iter().zip(evaluation.values());
        pairs
            .map(|(best, value)| {
                (best - if self.is_zero_sum { self.offset } else { *value }) / self.scale
            })
            .collect()
    }

    /// `None` for an ending that only the game can value.
    #[inline(always)]
    pub fn tables(&self, graph: &Graph, ending: EndingId) -> Option<&Tables> {
        let make = || self.tabulate(graph, graph.endings[ending].sums.as_ref()?);
        self.tables.get_or_init(ending, make).as_ref()
    }

    fn tabulate(&self, graph: &Graph, sums: &Sums) -> Option<Tables> {
        let (players, mut payoffs) = (graph.players(), Vec::new());
        for (player, table) in sums.tables.iter().cycle().take(players).enumerate() {
            for &paid in table {
                payoffs.push(match &self.stakes {
                    Some(stakes) => *stakes[player].get(outcome(paid)?)?,
                    None => (paid - self.offset) / self.scale,
                } as f32);
            }
            payoffs.extend([0.0; 2 * LANES]);
        }
        let groupings: Box<[Grouped]> =
            sums.groupings.iter().map(|&id| graph.groupings[id].clone()).collect();
        let fits_vectors = (2..=MAX_VECTOR_PLAYERS).contains(&players)
            && groupings.iter().all(|own| own.prior.len() <= LANES);
        let [seldom, always] = tuning::CALLING_CHANCES;
        let calls = |odds: &f32| ((1.0 - odds - seldom) / (always - seldom)).clamp(0.0, 1.0).into();
        let calls = (sums.claim.as_ref()).map(|claim| {
            claim.odds_given.iter().map(|own| padded(own.iter().map(calls))).collect()
        });
        Some(Tables { groupings, fits_vectors, totals: sums.tables[0].len(), calls, payoffs })
    }

    /// Whether, of two raises of one series that are called, the lower is never worse for the mover.
    pub fn is_monotone(&self, graph: &Graph, id: StateId) -> bool {
        *self.is_monotone.get_or_init(id, || {
            let (state, mut lower) = (&graph.states[id], [None; MAX_SERIES]);
            state.raises.clone().all(|raise| {
                let ending = graph.move_of(state, raise).ending;
                let Some(tables) = ending.and_then(|id| self.tables(graph, id)) else {
                    return false;
                };
                let table = &tables.of(state.mover.into())[..tables.totals];
                let before = lower[state.series_of(raise)].replace(table);
                before.is_none_or(|low| low.iter().zip(table).all(|(low, high)| low >= high))
            })
        })
    }
}

/// The outcome whose number a round has paid.
pub fn outcome(paid: f64) -> Option<usize> {
    (paid >= 0.0 && paid.fract() == 0.0).then_some(paid as usize)
}

/// The furthest from `offset` that any hand's payoff lies at some random endings.
fn largest_payoff(rules: &dyn Rules, offset: f64) -> f64 {
    let (mut random, mut largest) = (ChaCha8Rng::seed_from_u64(0), 0.0);
    for _ in 0..SAMPLED_LINES {
        let mut cursor = rules.cursor();
        let mut counts: Vec<usize> =
            (0..rules.players()).map(|player| Hands::count(rules.hands(player))).collect();
        while cursor.turn() != Turn::Over {
            let action = random.random_range(0..cursor.actions());
            if let Turn::Player(mover) = cursor.turn() {
                counts[mover] = cursor.redeal(action).map_or(counts[mover], <[f64]>::len);
            }
            cursor.push(action);
        }
        for (player, count) in counts.iter_mut().enumerate() {
            *count = cursor.grouping(player).map_or(*count, |own| own.groups());
        }
        let even: Vec<Vec<f64>> = counts.iter().map(|&all| vec![1.0 / all as f64; all]).collect();
        let reach: Vec<&[f64]> = even.iter().map(Vec::as_slice).collect();
        for (player, &count) in counts.iter().enumerate() {
            let mut values = vec![0.0; count];
            cursor.showdown(player, &reach, &mut values);
            largest =
                values.iter().fold(largest, |most: f64, value| most.max((value - offset).abs()));
        }
    }
    largest
}
