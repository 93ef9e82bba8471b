//! Reads a game into its [`Form`], and writes a strategy of the form as one of the game.

use rustc_hash::FxHashMap;

use super::form::{Decision, Ending, Form, Lists, Matrix, Player};
use crate::Turn;
use crate::game::public::{Cursor, Hands, Rules, StateKey};
use crate::solve::cfr::public::simd::vector::{Block, LANES, padded};
use crate::solve::tuning::narrow::MOST_NODES;
use crate::strategy::{MAX_PUBLIC_DEPTH, PublicStrategy, Spot};

struct Compiler<'g> {
    cursor: Box<dyn Cursor<'g> + 'g>,
    hands: [usize; 2],
    nodes: usize,
    sequences: [u32; 2],
    /// For each player, with the opponent's sequence before each.
    decisions: [Vec<(u32, Decision)>; 2],
    endings: [Vec<(u32, Ending)>; 2],
    /// Two for each ending's state and probability by chance.
    matrices: Vec<[[f64; LANES]; LANES]>,
    known: FxHashMap<(StateKey, u64), u32>,
}

/// `None` unless the game is a small duel with a constant sum, in which each player is dealt one
/// of at most eight hands, keeps it, and may take every action with it.
pub fn compile(rules: &dyn Rules) -> Option<Form> {
    rules.constant_sum().filter(|_| rules.players() == 2)?;
    let [Hands::Dealt(first), Hands::Dealt(second)] = [0, 1].map(|player| rules.hands(player))
    else {
        return None;
    };
    let priors = [first, second];
    priors.iter().all(|prior| (1..=LANES).contains(&prior.len())).then_some(())?;
    let mut compiler = Compiler {
        cursor: rules.cursor(),
        hands: priors.map(<[f64]>::len),
        nodes: 0,
        sequences: [1; 2],
        decisions: Default::default(),
        endings: Default::default(),
        matrices: Vec::new(),
        known: FxHashMap::default(),
    };
    compiler.visit([0; 2], 1.0)?;
    let all = || compiler.matrices.iter().flatten().flatten();
    all().all(|payoff| payoff.is_finite()).then_some(())?;
    let scale = all().fold(f64::MIN_POSITIVE, |most, payoff| most.max(payoff.abs()));
    let narrowed = |matrix: &[[f64; LANES]; LANES]| -> Matrix {
        matrix.map(|row| Block(row.map(|payoff| (payoff / scale) as f32)))
    };
    let player = |player: usize| {
        let [own, other] = [player, 1 - player].map(|of| compiler.sequences[of] as usize);
        let decisions = &compiler.decisions[player];
        let by_parent: Vec<_> = decisions.iter().map(|&(_, one)| (one.parent, one)).collect();
        Player {
            hands: priors[player].len(),
            prior: padded(priors[player].iter().copied())[0],
            sequences: own,
            after_own: Lists::new(own, &by_parent),
            after_other: Lists::new(other, decisions),
            endings: Lists::new(other, &compiler.endings[player]),
        }
    };
    let matrices = compiler.matrices.iter().map(narrowed).collect();
    Some(Form { players: [0, 1].map(player), matrices, scale })
}

impl Compiler<'_> {
    fn visit(&mut self, last: [u32; 2], chance: f64) -> Option<()> {
        self.nodes += 1;
        (self.nodes <= MOST_NODES && self.cursor.path().len() < MAX_PUBLIC_DEPTH).then_some(())?;
        let mover = match self.cursor.turn() {
            Turn::Over => return self.add_ending(last, chance),
            Turn::Chance => None,
            Turn::Player(mover) => Some((mover, *self.sequences.get(mover)?)),
        };
        let actions = Some(self.cursor.actions()).filter(|&actions| actions > 0)?;
        // A forced action needs no sequence.
        if let Some((mover, first)) = mover.filter(|_| actions > 1) {
            let decision = Decision { parent: last[mover], first, actions: actions.into() };
            self.decisions[mover].push((last[1 - mover], decision));
            self.sequences[mover] += decision.actions;
        }
        for action in 0..actions {
            let (mut last, mut chance) = (last, chance);
            if let Some((mover, first)) = mover {
                let cursor = &self.cursor;
                (cursor.legal_hands(action).is_none() && cursor.redeal(action).is_none())
                    .then_some(())?;
                last[mover] = if actions > 1 { first + u32::from(action) } else { last[mover] };
            } else {
                chance *= self.cursor.chance(action);
            }
            self.cursor.push(action);
            self.visit(last, chance)?;
            self.cursor.pop();
        }
        Some(())
    }

    fn add_ending(&mut self, last: [u32; 2], chance: f64) -> Option<()> {
        let new = self.matrices.len() as u32;
        let first = *self.known.entry((self.cursor.key(), chance.to_bits())).or_insert(new);
        for player in 0..2 {
            if first == new {
                let matrix = self.matrix(player)?;
                self.matrices.push(matrix.map(|row| row.map(|payoff| chance * payoff)));
            }
            let ending = Ending { sequence: last[player], matrix: first + player as u32 };
            self.endings[player].push((last[1 - player], ending));
        }
        Some(())
    }

    /// Asks the game what `player` gets from each of the opponent's hands.
    fn matrix(&self, player: usize) -> Option<[[f64; LANES]; LANES]> {
        let [own, other] = [player, 1 - player].map(|of| {
            let (hands, grouping) = (self.hands[of], self.cursor.grouping(of));
            let group = move |hand: usize| match grouping {
                Some(grouping) => grouping.of_hand().get(hand).map(|&group| usize::from(group)),
                None => Some(hand),
            };
            (hands, grouping.map_or(hands, |grouping| grouping.groups()), group)
        });
        let mut matrix = [[0.0; LANES]; LANES];
        for (hand, row) in matrix.iter_mut().enumerate().take(other.0) {
            let (mut certain, mut values) = ([0.0; LANES], [0.0; LANES]);
            *certain.get_mut(other.2(hand)?)? = 1.0;
            self.cursor.showdown(player, &[certain.get(..other.1)?; 2], values.get_mut(..own.1)?);
            for (hand, payoff) in row.iter_mut().enumerate().take(own.0) {
                *payoff = values[own.2(hand)?];
            }
        }
        Some(matrix)
    }
}

/// `player`'s strategy, from a probability for each sequence and hand.
pub fn export(rules: &dyn Rules, player: usize, strategy: &[Block]) -> PublicStrategy {
    let (cursor, hands) = (rules.cursor(), rules.hands(player).count());
    let (stored, weights) = (PublicStrategy::default(), Vec::new());
    let mut export = Export { cursor, player, hands, rest: &strategy[1..], stored, weights };
    export.node();
    export.stored
}

struct Export<'a> {
    cursor: Box<dyn Cursor<'a> + 'a>,
    player: usize,
    hands: usize,
    /// The sequences that have not been stored yet.
    rest: &'a [Block],
    stored: PublicStrategy,
    weights: Vec<f32>,
}

impl Export<'_> {
    fn node(&mut self) -> Spot {
        let turn = self.cursor.turn();
        if turn == Turn::Over {
            return Spot::OUTSIDE;
        }
        let actions = self.cursor.actions();
        self.weights.clear();
        if turn == Turn::Player(self.player) {
            let rows = match actions {
                1 => &[Block([1.0; LANES])],
                _ => self.rest.split_off(..usize::from(actions)).unwrap_or_default(),
            };
            rows.iter().for_each(|row| self.weights.extend_from_slice(&row.0[..self.hands]));
        }
        let spot = self.stored.push_node(0..actions, &self.weights);
        for action in 0..actions {
            self.cursor.push(action);
            let child = self.node();
            self.stored.link(spot, action.into(), child);
            self.cursor.pop();
        }
        spot
    }
}
