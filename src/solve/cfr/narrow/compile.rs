//! Reads a game into its [`Form`], and writes a strategy of the form as one of the game.

use std::slice::Chunks;

use rustc_hash::FxHashMap;

use super::form::{Decision, Ending, Form, Lists, MOST_HANDS, Player};
use crate::Turn;
use crate::game::public::{Cursor, Hands, Rules, StateKey};
use crate::solve::simd::vector::{Block, LANES, ZERO, blocks_for, floats, padded};
use crate::solve::tuning::narrow::MOST_NODES;
use crate::strategy::{MAX_PUBLIC_DEPTH, PublicStrategy, Spot};

/// A matrix whose largest payoff is 1, and its factor.
type Scaled = (u32, f64);

struct Compiler<'g> {
    cursor: Box<dyn Cursor<'g> + 'g>,
    hands: [usize; 2],
    width: usize,
    nodes: usize,
    sequences: [u32; 2],
    /// For each player, with the opponent's sequence before each.
    decisions: [Vec<(u32, Decision)>; 2],
    /// Likewise, and with the factor that it has before all are scaled.
    endings: [Vec<(u32, Ending, f64)>; 2],
    matrices: Vec<Block>,
    known: FxHashMap<StateKey, [Scaled; 2]>,
    /// The matrices, by their bits.
    shared: FxHashMap<Vec<u32>, u32>,
}

/// `None` unless the game is a small duel with a constant sum, in which each player is dealt one
/// of at most 32 hands, keeps it, and may take every action with it.
pub fn compile(rules: &dyn Rules) -> Option<Form> {
    rules.constant_sum().filter(|_| rules.players() == 2)?;
    let [Hands::Dealt(first), Hands::Dealt(second)] = [0, 1].map(|player| rules.hands(player))
    else {
        return None;
    };
    let priors = [first, second];
    priors.iter().all(|prior| (1..=MOST_HANDS).contains(&prior.len())).then_some(())?;
    let width = blocks_for(first.len().max(second.len()));
    let mut compiler = Compiler {
        cursor: rules.cursor(),
        hands: priors.map(<[f64]>::len),
        width,
        nodes: 0,
        sequences: [1; 2],
        decisions: Default::default(),
        endings: Default::default(),
        matrices: Vec::new(),
        known: FxHashMap::default(),
        shared: FxHashMap::default(),
    };
    compiler.visit([0; 2], 1.0)?;
    let factors = compiler.endings.iter().flatten().map(|&(.., factor)| factor.abs());
    let scale = factors.fold(f64::MIN_POSITIVE, f64::max);
    let player = |player: usize| {
        let [own, other] = [player, 1 - player].map(|of| compiler.sequences[of] as usize);
        let decisions = &compiler.decisions[player];
        let by_parent: Vec<_> = decisions.iter().map(|&(_, one)| (one.parent, one)).collect();
        let scaled = |&(after, ending, factor): &(u32, Ending, f64)| {
            (after, Ending { factor: (factor / scale) as f32, ..ending })
        };
        let endings: Vec<_> = compiler.endings[player].iter().map(scaled).collect();
        let mut prior = padded(priors[player].iter().copied());
        prior.resize(width, ZERO);
        Player {
            hands: priors[player].len(),
            prior,
            sequences: own,
            after_own: Lists::new(own, &by_parent),
            after_other: Lists::new(other, decisions),
            endings: Lists::new(other, &endings),
        }
    };
    Some(Form { width, players: [0, 1].map(player), matrices: compiler.matrices, scale })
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
        let key = self.cursor.key();
        let payoffs = match self.known.get(&key) {
            Some(&known) => known,
            None => [self.matrix(0)?, self.matrix(1)?],
        };
        self.known.insert(key, payoffs);
        for (player, (matrix, factor)) in payoffs.into_iter().enumerate() {
            let factor = Some(chance * factor).filter(|factor| factor.is_finite())?;
            let ending = Ending { sequence: last[player], matrix, factor: 0.0 };
            self.endings[player].push((last[1 - player], ending, factor));
        }
        Some(())
    }

    /// Asks the game what `player` gets from each of the opponent's hands.
    fn matrix(&mut self, player: usize) -> Option<Scaled> {
        let [own, other] = [player, 1 - player].map(|of| {
            let (hands, grouping) = (self.hands[of], self.cursor.grouping(of));
            let group = move |hand: usize| match grouping {
                Some(grouping) => grouping.of_hand().get(hand).map(|&group| usize::from(group)),
                None => Some(hand),
            };
            (hands, grouping.map_or(hands, |grouping| grouping.groups()), group)
        });
        let mut payoffs = vec![0.0; other.0.next_multiple_of(2) * self.width * LANES];
        for (hand, row) in payoffs.chunks_mut(self.width * LANES).enumerate().take(other.0) {
            let (mut certain, mut values) = ([0.0; MOST_HANDS], [0.0; MOST_HANDS]);
            *certain.get_mut(other.2(hand)?)? = 1.0;
            self.cursor.showdown(player, &[certain.get(..other.1)?; 2], values.get_mut(..own.1)?);
            for (hand, payoff) in row.iter_mut().enumerate().take(own.0) {
                *payoff = *values.get(own.2(hand)?)?;
            }
        }
        payoffs.iter().all(|payoff| payoff.is_finite()).then_some(())?;
        let factor = payoffs.iter().fold(f64::MIN_POSITIVE, |most, payoff| most.max(payoff.abs()));
        let bits = payoffs.iter().map(|payoff| ((payoff / factor) as f32).to_bits()).collect();
        let matrix = self.shared.entry(bits).or_insert_with_key(|bits| {
            let first = self.matrices.len() / self.width;
            let blocks = bits.as_chunks().0.iter().map(|lanes| Block(lanes.map(f32::from_bits)));
            self.matrices.extend(blocks);
            first as u32
        });
        Some((*matrix, factor))
    }
}

/// `player`'s strategy, from a probability for each sequence and hand.
pub fn export(
    rules: &dyn Rules,
    (form, player): (&Form, usize),
    strategy: &[Block],
) -> PublicStrategy {
    let (cursor, hands) = (rules.cursor(), rules.hands(player).count());
    let (stored, weights) = (PublicStrategy::default(), Vec::new());
    let mut rest = strategy.chunks(form.width);
    rest.next();
    let mut export = Export { cursor, player, hands, rest, stored, weights };
    export.node();
    export.stored
}

struct Export<'a> {
    cursor: Box<dyn Cursor<'a> + 'a>,
    player: usize,
    hands: usize,
    /// The sequences that have not been stored yet.
    rest: Chunks<'a, Block>,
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
            if actions == 1 {
                self.weights.resize(self.hands, 1.0);
            } else {
                let rows = self.rest.by_ref().take(actions.into());
                self.weights.extend(rows.flat_map(|row| &floats(row)[..self.hands]));
            }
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

/// The inverse of [`export`].
pub fn import(
    rules: &dyn Rules,
    (form, player): (&Form, usize),
    stored: &PublicStrategy,
) -> Vec<Block> {
    fn visit(
        cursor: &mut dyn Cursor,
        stored: &PublicStrategy,
        spot: Spot,
        own: (usize, usize, usize),
        all: &mut Vec<Block>,
    ) {
        let (player, hands, width) = own;
        if cursor.turn() == Turn::Over {
            return;
        } else if cursor.turn() == Turn::Player(player) && cursor.actions() > 1 {
            for shares in stored.shares(cursor, spot, hands).chunks_exact(hands) {
                // The padding needs a distribution too.
                let even =
                    std::iter::repeat_n(1.0 / f64::from(cursor.actions()), width * LANES - hands);
                all.extend(padded(
                    shares.iter().copied().chain(even).collect::<Vec<_>>().into_iter(),
                ));
            }
        }
        for action in 0..cursor.actions() {
            cursor.push(action);
            visit(cursor, stored, stored.child(spot, action), own, all);
            cursor.pop();
        }
    }
    let (mut all, own) = (vec![ZERO; form.width], (player, form.players[player].hands, form.width));
    visit(&mut *rules.cursor(), stored, stored.root(), own, &mut all);
    all
}
