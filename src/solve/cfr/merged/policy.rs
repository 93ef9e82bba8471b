//! What the solver learns: the choice of each hand, and the play at each decision.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::Turn;
use crate::eval::public::normalise_hands;
use crate::game::public::{Cursor, Defaults, Hands, Rules, Step};
use crate::solve::rules::predictive::Predictive;
use crate::strategy::MAX_PUBLIC_DEPTH;

/// One information set for each hand. Each vector holds, for each action, a number for each hand.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Sets {
    pub hands: usize,
    current: Vec<f64>,
    regrets: Vec<f64>,
    /// The average strategy, not normalised.
    sums: Vec<f64>,
}

/// Which strategy of a run is meant.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Iterate {
    Last,
    Average,
}

impl Sets {
    fn new(hands: usize, current: Vec<f64>) -> Self {
        Self { hands, regrets: vec![0.0; current.len()], sums: vec![0.0; current.len()], current }
    }

    /// Sets that play in proportion to `weights`, with regrets of this size for doing so.
    pub fn playing(hands: usize, weights: Vec<f64>, regret: f64) -> Self {
        let current = Self::new(hands, weights).rounded(Iterate::Last);
        Self {
            regrets: current.iter().map(|share| regret * share).collect(),
            ..Self::new(hands, current)
        }
    }

    pub fn current(&self) -> &[f64] {
        &self.current
    }

    /// The probabilities as a stored strategy has them, after their rounding to `f32`.
    pub fn rounded(&self, iterate: Iterate) -> Vec<f64> {
        let mut mix = vec![0.0; self.current.len()];
        for hand in 0..self.hands {
            let own = || (hand..self.current.len()).step_by(self.hands);
            let total = |weights: &[f64]| own().map(|index| weights[index]).sum::<f64>();
            let is_averaged = iterate == Iterate::Average && total(&self.sums) > 0.0;
            let weights = if is_averaged { &self.sums } else { &self.current };
            let sum = total(weights);
            own().for_each(|index| mix[index] = f64::from((weights[index] / sum) as f32));
            let sum = total(&mix);
            own().for_each(|index| mix[index] /= sum);
        }
        mix
    }

    /// Takes in what each action is worth with `hand`, which is `None` for one that is not legal.
    /// The strategy that was played counts for `weight` in the average.
    pub fn update(&mut self, hand: usize, values: impl Iterator<Item = Option<f64>>, weight: f64) {
        type Row<T> = SmallVec<[T; 12]>;
        let (places, values): (Row<usize>, Row<f64>) = (hand..)
            .step_by(self.hands)
            .zip(values)
            .filter_map(|(place, value)| Some((place, value?)))
            .unzip();
        let gather = |all: &[f64]| places.iter().map(|&place| all[place]).collect::<Row<f64>>();
        let (mut regrets, mut next) = (gather(&self.regrets), gather(&self.current));
        Predictive::update_set(&values, &mut regrets, &mut next);
        for (index, &place) in places.iter().enumerate() {
            self.sums[place] += weight * self.current[place];
            (self.regrets[place], self.current[place]) = (regrets[index], next[index]);
        }
    }

    fn fits(&self, hands: usize, actions: usize) -> bool {
        let is_sound = |numbers: &Vec<f64>| {
            numbers.len() == hands * actions && numbers.iter().all(|x| (0.0..1e100).contains(x))
        };
        let total = |hand| self.current.iter().skip(hand).step_by(hands).sum::<f64>();
        self.hands == hands
            && [&self.current, &self.regrets, &self.sums].into_iter().all(is_sound)
            && (0..hands).all(|hand| (total(hand) - 1.0).abs() < 1e-9)
    }
}

/// A node at which the mover is free to choose among some of the actions.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Decision {
    /// One of the histories that lead here.
    pub path: Vec<Step>,
    /// In ascending order.
    pub actions: Vec<Step>,
    pub sets: Sets,
}

impl Decision {
    /// The default play at the cursor.
    pub fn by_default(cursor: &mut dyn Cursor, hands: usize) -> Self {
        let (actions, mix) = default_play(cursor, hands);
        Self { path: cursor.path().to_vec(), actions, sets: Sets::new(hands, mix) }
    }

    /// Allows `action`, which no hand takes at first.
    pub fn allow(&mut self, action: Step) {
        let Err(index) = self.actions.binary_search(&action) else { return };
        self.actions.insert(index, action);
        let Sets { hands, current, regrets, sums } = &mut self.sets;
        for numbers in [current, regrets, sums] {
            numbers.splice(index * *hands..index * *hands, std::iter::repeat_n(0.0, *hands));
        }
    }

    fn fits(&self, rules: &dyn Rules) -> bool {
        let mut cursor = rules.cursor();
        for &action in &self.path {
            if cursor.turn() == Turn::Over || action >= cursor.actions() {
                return false;
            }
            cursor.push(action);
        }
        let Turn::Player(mover) = cursor.turn() else { return false };
        let hands = rules.hands(mover).count();
        let is_legal = |(&action, mix): (&Step, &[f64])| {
            let legal = cursor.legal_hands(action).unwrap_or_default();
            legal.iter().zip(mix).all(|(&is_legal, &p)| is_legal || p == 0.0)
        };
        self.path.len() < MAX_PUBLIC_DEPTH
            && self.actions.is_sorted_by(|a, b| a < b)
            && self.actions.last().is_some_and(|&last| last < cursor.actions())
            && self.sets.fits(hands, self.actions.len())
            && self.actions.iter().zip(self.sets.current.chunks_exact(hands)).all(is_legal)
    }
}

/// The default actions at the cursor in ascending order, and for each a probability for each hand.
pub(super) fn default_play(cursor: &mut dyn Cursor, hands: usize) -> (Vec<Step>, Vec<f64>) {
    let of_hand = match cursor.defaults(hands) {
        Defaults::Always(action) => return (vec![action], vec![1.0; hands]),
        Defaults::ByHand(of_hand) => of_hand,
    };
    let mut actions = of_hand.to_vec();
    actions.sort_unstable();
    actions.dedup();
    let row = |action| of_hand.iter().map(move |own| f64::from(own == action));
    let mix = actions.iter().flat_map(row).collect();
    (actions, mix)
}

/// The same for all actions, of which each hand takes its legal ones equally often.
pub(super) fn uniform_play(cursor: &dyn Cursor, hands: usize) -> (Vec<Step>, Vec<f64>) {
    let row = |action| {
        let legal = cursor.legal_hands(action);
        (0..hands).map(move |hand| f64::from(legal.is_none_or(|legal| legal[hand])))
    };
    let mut mix: Vec<f64> = (0..cursor.actions()).flat_map(row).collect();
    normalise_hands(&mut mix, &mut vec![0.0; hands]);
    ((0..cursor.actions()).collect(), mix)
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Policy {
    /// For each player who chooses a hand, one set whose actions are the hands.
    pub choices: Vec<Option<Sets>>,
    pub decisions: Vec<Decision>,
}

impl Policy {
    /// Uniform choices, and default play.
    pub fn new(rules: &dyn Rules) -> Self {
        let choice = |player| match rules.hands(player) {
            Hands::Chosen(hands) => Some(Sets::new(1, vec![1.0 / hands as f64; hands])),
            Hands::Dealt(_) => None,
        };
        Self { choices: (0..rules.players()).map(choice).collect(), decisions: Vec::new() }
    }

    fn sets(&mut self) -> impl Iterator<Item = &mut Sets> {
        let decisions = self.decisions.iter_mut().map(|decision| &mut decision.sets);
        self.choices.iter_mut().flatten().chain(decisions)
    }

    /// Where each choice lies, if all are put into one vector.
    pub fn choice_ranges(&self) -> Vec<Range<usize>> {
        let place = |end: &mut usize, choice: &Sets| {
            *end += choice.current.len();
            Some(*end - choice.current.len()..*end)
        };
        self.choices.iter().flatten().scan(0, place).collect()
    }

    pub fn chosen_hands(&self) -> usize {
        self.choices.iter().flatten().map(|choice| choice.current.len()).sum()
    }

    /// Takes the probabilities of all choices from one vector.
    pub fn choose(&mut self, mix: &[f64]) {
        let all = self.choices.iter_mut().flatten().flat_map(|choice| &mut choice.current);
        all.zip(mix).for_each(|(own, &p)| *own = p);
    }

    pub fn forget_average(&mut self) {
        self.sets().for_each(|sets| sets.sums.fill(0.0));
    }

    /// Forgets all regrets, and chooses the hands at random.
    pub fn restart(&mut self, mut random: impl FnMut() -> f64) {
        self.forget_average();
        self.sets().for_each(|sets| sets.regrets.fill(0.0));
        for choice in self.choices.iter_mut().flatten() {
            choice.current.fill_with(&mut random);
            crate::tree::normalise(&mut choice.current);
        }
    }

    /// Whether it is a policy of this game, as one from a file need not be.
    pub fn fits(&self, rules: &dyn Rules) -> bool {
        let choice_fits = |(player, choice): (usize, &Option<Sets>)| match rules.hands(player) {
            Hands::Chosen(hands) => choice.as_ref().is_some_and(|sets| sets.fits(1, hands)),
            Hands::Dealt(_) => choice.is_none(),
        };
        self.choices.len() == rules.players()
            && self.choices.iter().enumerate().all(choice_fits)
            && self.decisions.iter().all(|decision| decision.fits(rules))
    }
}
