//! Follows one line of public play with all hands at once, and finds what each hand wins on it.
//!
//! Actions that end the game are valued exactly. Of the others one is drawn, and the network's own
//! values stand in for the rest, so that a line has little noise. In fitting, each turn on the line
//! adds the gradient of the mover's own payoff plus the entropy of the mix.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::choices::{Kind, claim};
use super::network::Gradient;
use super::policy::{NEVER, Policy};
use super::stakes::Stakes;
use super::styles::Style;
use crate::Turn;
use crate::game::public::{Cursor, Step};
use crate::game::walk::pick;
use crate::play::beliefs::{Beliefs, PRIOR};
use crate::play::ranges::{self, Numbers, Showdown};

/// A line that is less likely than this goes on only by lot, with a weight that makes up for it.
const FAINT: f32 = 0.25;
/// In fitting, a turn that all but surely ends the game goes on as if so much more play were left.
const CURIOSITY: f32 = 0.08;
/// The share of drawn actions that are picked evenly, so that rare moves get good answers too.
const EXPLORATION: f32 = 0.3;
/// Any hand takes any action this often, so that a very rare move is not taken for a sure sign.
const TREMBLE: f64 = 0.002;
/// The share of turns after which any action at all is tried, however bad.
const BLUNDERS: f64 = 0.01;
/// The most by which one drawn line may count for a hand. Less means more trust in the network.
const MOST_WEIGHT: f32 = 3.0;
/// A hand counts at least this share of its prior, so that it is played well after any history.
const STRAY_HANDS: f32 = 0.1;
/// A choice that looks better than its share gains as if it had at least this probability.
const REVIVAL: f32 = 0.06;
/// Among simple players, a turn counts in full once so much evidence shows them to be such. Until
/// then it counts less, since a single seat may act so to lure the blueprint into weak play.
const CONVINCING: f32 = 1.5;
const UNSURE_WEIGHT: f32 = 0.8;
/// The share of the entropy that then counts, since simple players read nothing into a mix.
const SURE_ENTROPY: f32 = 0.1;

/// What fitting adds to a rollout.
pub(super) struct Lesson<'a> {
    pub gradient: &'a mut Gradient,
    /// The weight of the entropy, in scaled payoffs.
    pub temperature: f32,
    pub turns: usize,
}

pub(super) struct Rollout<'a, 'g> {
    pub weights: &'a [f32],
    pub stakes: &'a Stakes,
    pub cursor: &'a mut dyn Cursor<'g>,
    /// The seats that simple players take.
    pub styles: &'a [Option<Style>],
    /// The seats whose values are wanted.
    pub valued: &'a [usize],
    pub random: &'a mut ChaCha8Rng,
    pub lesson: Option<Lesson<'a>>,
}

/// The drawn action.
struct Drawn {
    choice: usize,
    chance: f32,
    /// What each of the mover's hands got by it.
    values: Vec<f32>,
}

impl Rollout<'_, '_> {
    /// The scaled payoff of each hand of each valued seat, if the seats really hold `ranges`.
    pub fn values(
        &mut self,
        beliefs: &Beliefs,
        ranges: &mut [Numbers],
        reach: f32,
    ) -> Vec<Vec<f32>> {
        if self.cursor.turn() == Turn::Over {
            return self.showdown(ranges);
        }
        let mut totals: Vec<Vec<f32>> =
            self.valued.iter().map(|&seat| vec![0.0; ranges[seat].len()]).collect();
        let Some(policy) = Policy::new(self.weights, self.cursor, self.stakes, beliefs) else {
            return totals;
        };
        let (mover, list) = (policy.choices.mover, &policy.choices.list);
        let styled = self.styles[mover].map(|it| it.probabilities(&policy.choices, policy.hands));
        let played = styled.as_ref().unwrap_or(&policy.probabilities);
        let own = self.valued.iter().position(|&seat| seat == mover);
        let range: Vec<f32> = ranges[mover].iter().map(|&p| p as f32).collect();
        let frequencies: Vec<f32> =
            played.chunks_exact(policy.hands).map(|row| dot(row, &range)).collect();
        let mut add = |values: Vec<Vec<f32>>, weight: f32| {
            let mut movers = Vec::new();
            for (index, (totals, values)) in totals.iter_mut().zip(values).enumerate() {
                match Some(index) == own {
                    true => movers = values,
                    false => totals.iter_mut().zip(values).for_each(|(sum, x)| *sum += weight * x),
                }
            }
            movers
        };

        let mut endings = Vec::new();
        for index in (0..list.len()).filter(|&index| list[index].kind == Kind::Ending) {
            let values = self.after(&policy, (index, played), beliefs, ranges, reach);
            endings.push((index, add(values, frequencies[index])));
        }
        let drawn = self.draw(&policy, &frequencies, reach).map(|(choice, chance, reach)| {
            let values = self.after(&policy, (choice, played), beliefs, ranges, reach);
            Drawn { choice, chance, values: add(values, frequencies[choice] / chance) }
        });
        if self.lesson.is_some() && self.random.random_bool(BLUNDERS) {
            self.blunder(mover, beliefs, ranges);
        }
        if let Some(own) = own {
            let (mut weight, mut entropy) = (reach, 1.0);
            if self.styles.iter().any(Option::is_some) {
                let sureness = (beliefs.corroboration(mover) / CONVINCING).clamp(0.0, 1.0);
                weight *= UNSURE_WEIGHT + (1.0 - UNSURE_WEIGHT) * sureness;
                entropy -= (1.0 - SURE_ENTROPY) * sureness;
            }
            let weigh = |(p, belief): (&f32, &[f32; 4])| weight * (p + STRAY_HANDS * belief[PRIOR]);
            let weights: Vec<f32> = range.iter().zip(&beliefs.0[mover].hands).map(weigh).collect();
            totals[own] = self.weigh(&policy, &endings, drawn, (&weights, entropy));
        }
        totals
    }

    fn showdown(&self, ranges: &[Numbers]) -> Vec<Vec<f32>> {
        let showdown = Showdown::new(self.cursor, ranges);
        let scaled = |&seat: &usize| {
            showdown.values(seat).iter().map(|&value| self.stakes.scaled(seat, value)).collect()
        };
        self.valued.iter().map(scaled).collect()
    }

    /// A choice that does not end the game, the chance of drawing it, and the reach after it.
    fn draw(
        &mut self,
        policy: &Policy,
        frequencies: &[f32],
        reach: f32,
    ) -> Option<(usize, f32, f32)> {
        let goes_on = |index: &usize| policy.choices.list[*index].kind != Kind::Ending;
        let open: Vec<usize> = (0..frequencies.len()).filter(goes_on).collect();
        let total: f32 = open.iter().map(|&index| frequencies[index]).sum();
        let explores = self.lesson.is_some() && self.styles[policy.choices.mover].is_none();
        let (curiosity, exploration) = if explores { (CURIOSITY, EXPLORATION) } else { (0.0, 0.0) };
        let reach = reach * (total + curiosity).min(1.0);
        let survival = (reach / FAINT).min(1.0);
        if open.is_empty() || self.random.random::<f32>() >= survival {
            return None;
        }
        let exploration = if total < 1e-6 && explores { 1.0 } else { exploration };
        let chance = |&index: &usize| {
            let played = frequencies[index] / total.max(f32::MIN_POSITIVE);
            (1.0 - exploration) * played + exploration / open.len() as f32
        };
        let choice = open[pick(open.iter().map(|it| chance(it).into()), self.random.random())];
        Some((choice, survival * chance(&choice), reach / survival))
    }

    /// The values after a choice, which the mover really takes by the table `played`.
    pub fn after(
        &mut self,
        policy: &Policy,
        (choice, played): (usize, &[f32]),
        beliefs: &Beliefs,
        ranges: &mut [Numbers],
        reach: f32,
    ) -> Vec<Vec<f32>> {
        let (mover, action) = (policy.choices.mover, policy.choices.list[choice].action);
        let (played, expected) =
            (policy.row(played, choice), policy.row(&policy.probabilities, choice));
        let beliefs = match policy.choices.list[choice].kind {
            Kind::Ending => beliefs.clone(),
            _ => {
                let claim = claim(self.cursor, mover, action);
                beliefs.after(self.cursor, (mover, action), |hand| expected[hand], claim)
            }
        };
        self.follow(
            (mover, action),
            &|hand| f64::from(played[hand]) + TREMBLE,
            &beliefs,
            ranges,
            reach,
        )
    }

    fn follow(
        &mut self,
        (mover, action): (usize, Step),
        likelihood: &dyn Fn(usize) -> f64,
        beliefs: &Beliefs,
        ranges: &mut [Numbers],
        reach: f32,
    ) -> Vec<Vec<f32>> {
        let (fresh, hands) = (self.cursor.redeal(action), ranges[mover].len());
        let range = ranges::after(self.cursor, action, &ranges[mover], likelihood);
        let before = std::mem::replace(&mut ranges[mover], range);
        self.cursor.push(action);
        let mut values = self.values(beliefs, ranges, reach);
        self.cursor.pop();
        ranges[mover] = before;
        if let Some((fresh, own)) = fresh.zip(self.valued.iter().position(|&seat| seat == mover)) {
            let mean = fresh.iter().zip(&values[own]).map(|(&p, value)| p as f32 * value).sum();
            values[own] = vec![mean; hands];
        }
        values
    }

    /// Teaches the answers to an action that is picked blindly.
    fn blunder(&mut self, mover: usize, beliefs: &Beliefs, ranges: &mut [Numbers]) {
        let action = self.random.random_range(0..self.cursor.actions());
        if let Some(claim) = claim(self.cursor, mover, action) {
            let beliefs = beliefs.after(self.cursor, (mover, action), |_| 0.0, Some(claim));
            self.follow((mover, action), &|_| 1.0, &beliefs, ranges, FAINT);
        }
    }

    /// The value of each of the mover's hands. In fitting, each counts by its entry in `weights`,
    /// and the entropy by its share.
    fn weigh(
        &mut self,
        policy: &Policy,
        endings: &[(usize, Vec<f32>)],
        drawn: Option<Drawn>,
        (weights, entropy): (&[f32], f32),
    ) -> Vec<f32> {
        let (hands, shares, mut values) = (policy.hands, &policy.probabilities, policy.values());
        let mut value_errors = vec![0.0; values.len()];
        let seen = endings.iter().map(|(choice, seen)| (*choice, seen));
        for (choice, seen) in seen.chain(drawn.iter().map(|it| (it.choice, &it.values))) {
            for (hand, at) in (choice * hands..).take(hands).enumerate() {
                let relevance =
                    if policy.logits[at] > NEVER / 2.0 { 0.25 + shares[at] } else { 0.0 };
                value_errors[at] = weights[hand] * relevance * (seen[hand] - values[at]);
            }
        }
        for (choice, exact) in endings {
            values[choice * hands..][..hands].copy_from_slice(exact);
        }
        // What the drawn line adds to the network's own estimate.
        let mut news = vec![0.0; hands];
        if let Some(Drawn { choice, chance, values: seen }) = &drawn {
            for (hand, at) in (choice * hands..).take(hands).enumerate() {
                news[hand] = (shares[at] / chance).min(MOST_WEIGHT) * (seen[hand] - values[at]);
            }
        }
        let mut totals = news.clone();
        add_products(&mut totals, shares, &values);
        let Some(lesson) = &mut self.lesson else { return totals };

        let pairs = values.iter_mut().zip(&policy.logits);
        pairs.for_each(|(value, logit)| *value -= entropy * lesson.temperature * logit.max(-12.0));
        let mut means = vec![0.0; hands];
        add_products(&mut means, shares, &values);
        let (mut errors, mut sums) = (values, news.clone());
        let rows = shares.chunks_exact(hands).zip(policy.logits.chunks_exact(hands));
        for (errors, (shares, logits)) in errors.chunks_exact_mut(hands).zip(rows) {
            let (means, sums) = (&means[..hands], &mut sums[..hands]);
            for hand in 0..hands {
                let gain = errors[hand] - means[hand];
                let revival =
                    if (gain > 0.0) & (logits[hand] > NEVER / 2.0) { REVIVAL } else { 0.0 };
                errors[hand] = (shares[hand] + revival) * gain;
                sums[hand] += errors[hand];
            }
        }
        if let Some(Drawn { choice, .. }) = drawn {
            errors[choice * hands..].iter_mut().zip(&news).for_each(|(error, news)| *error += news);
        }
        for (errors, shares) in errors.chunks_exact_mut(hands).zip(shares.chunks_exact(hands)) {
            for ((error, share), (sum, weight)) in
                errors.iter_mut().zip(shares).zip(sums.iter().zip(weights))
            {
                *error = weight * (*error - share * sum);
            }
        }
        policy.learn(self.random.random(), [&errors, &value_errors], lesson.gradient);
        lesson.turns += 1;
        totals
    }
}

/// Eight sums side by side, so that they fill a vector.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, rest_a), (b, rest_b)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|at| sums[at] + a[at] * b[at]);
    }
    sums.iter().sum::<f32>() + rest_a.iter().zip(rest_b).map(|(a, b)| a * b).sum::<f32>()
}

/// Adds to each hand's sum the products of its entries in two tables.
fn add_products(sums: &mut [f32], a: &[f32], b: &[f32]) {
    for (a, b) in a.chunks_exact(sums.len()).zip(b.chunks_exact(sums.len())) {
        sums.iter_mut().zip(a.iter().zip(b)).for_each(|(sum, (a, b))| *sum += a * b);
    }
}
