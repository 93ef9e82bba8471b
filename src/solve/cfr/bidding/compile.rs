//! Reads a game's public states into a [`Graph`], if it is a bidding game.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::graph::{
    Graph, Hands, MAX_FACES, MAX_PLAYERS, ROOT, Raise, State, StateId, group_blocks,
};
use super::showdown::share_that_calls;
use crate::Turn;
use crate::game::Grouping;
use crate::game::public::{self, Cursor, Defaults, Rules, StateKey, Step};
use crate::solve::cfr::public::simd::vector::{Block, LANES, floats, padded};
use crate::solve::tuning::bidding as tuning;

const MAX_STATES: usize = 4096;

pub struct Compiled {
    pub graph: Graph,
    /// For each state but the root, a way to the ending at which its bid is called.
    calls: Vec<Vec<Step>>,
}

/// `None` unless all hands are dealt, every action is open to all hands, each turn but the first
/// ends play by its default action and by no other, and each ending settles a claim.
pub fn compile(rules: &dyn Rules) -> Option<Compiled> {
    let players = rules.players();
    rules.constant_sum().filter(|_| (2..=MAX_PLAYERS).contains(&players))?;
    let mut cursor = rules.cursor();
    let mut paths = IndexMap::<StateKey, Vec<Step>, FxBuildHasher>::default();
    paths.insert(cursor.key(), Vec::new());
    let (mut states, mut calls, mut claims) = (Vec::new(), Vec::new(), Vec::new());
    let mut faces: Vec<Vec<&Grouping>> = Vec::new();
    let mut priorities = vec![1.0];
    while let Some((_, path)) = paths.get_index(states.len()) {
        cursor.seek(&path.clone());
        let Turn::Player(mover) = cursor.turn() else { return None };
        let Defaults::Always(default) = cursor.defaults(0) else { return None };
        let mut state =
            State { mover, default, priority: priorities[states.len()], ..State::default() };
        for action in 0..cursor.actions() {
            let is_plain = cursor.legal_hands(action).is_none() && cursor.redeal(action).is_none();
            let (is_call, priority) =
                (action == default && !states.is_empty(), cursor.priority(action));
            cursor.push(action);
            if !is_plain || is_call != (cursor.turn() == Turn::Over) || paths.len() > MAX_STATES {
                return None;
            } else if is_call {
                state.face = face_of(&*cursor, players, &mut faces)?;
                claims.push(cursor.claimed_total()?);
                calls.push(cursor.path().to_vec());
            } else {
                let entry = paths.entry(cursor.key());
                state.raises.push(Raise { action, to: entry.index() as StateId });
                entry.or_insert_with(|| cursor.path().to_vec());
                priorities.resize(paths.len(), priority.powf(tuning::PRIORITY_EXPONENT) as f32);
            }
            cursor.pop();
        }
        (mover < players && default < cursor.actions()).then_some(())?;
        states.push(state);
    }
    let hands =
        (0..players).map(|player| hands_of(rules, player, &faces)).collect::<Option<_>>()?;
    let mut graph = Graph { hands, states, faces: faces.len() };
    add_odds(&mut graph, &claims);
    Some(Compiled { graph, calls })
}

/// The number of this ending's groupings among the different `faces`.
fn face_of<'g>(
    cursor: &dyn Cursor<'g>,
    players: usize,
    faces: &mut Vec<Vec<&'g Grouping>>,
) -> Option<usize> {
    let here: Vec<&Grouping> =
        (0..players).map(|player| cursor.grouping(player)).collect::<Option<_>>()?;
    let is_same = |face: &Vec<&Grouping>| face.iter().zip(&here).all(|(a, b)| a.id() == b.id());
    let face = faces.iter().position(is_same).unwrap_or(faces.len());
    if face == faces.len() {
        faces.push(here);
    }
    (face < MAX_FACES).then_some(face)
}

fn hands_of(rules: &dyn Rules, player: usize, faces: &[Vec<&Grouping>]) -> Option<Hands> {
    let public::Hands::Dealt(prior) = rules.hands(player) else { return None };
    let groups = faces.first()?[player].groups();
    let of_face = |face: &Vec<&Grouping>| {
        let grouping = face[player];
        let fits = grouping.groups() == groups && grouping.of_hand().len() == prior.len();
        fits.then(|| group_blocks(grouping.of_hand()))
    };
    let by_face = faces.iter().map(of_face).collect::<Option<_>>()?;
    let (count, prior) = (prior.len(), padded(prior.iter().copied()));
    (1..=LANES).contains(&groups).then_some(Hands { count, prior, groups, by_face })
}

/// Works out how likely each state's claim is, to an onlooker and to the player who must answer it.
fn add_odds(graph: &mut Graph, claims: &[usize]) {
    let chances = |face: usize, except: usize| {
        let others = graph.hands.iter().enumerate().filter(|&(player, _)| player != except);
        others.fold(vec![1.0], |before: Vec<f64>, (_, hands)| {
            let mut own = [0.0; LANES];
            let groups = hands.by_face[face].iter().flat_map(|groups| groups.0);
            groups
                .zip(floats(&hands.prior))
                .for_each(|(group, &p)| own[group as usize] += f64::from(p));
            let mut after = vec![0.0; before.len() + LANES];
            for (total, chance) in before.iter().enumerate() {
                after[total..].iter_mut().zip(own).for_each(|(sum, own)| *sum += chance * own);
            }
            after
        })
    };
    let (players, opener) = (graph.players(), graph.state(ROOT).mover);
    let tables: Vec<Vec<Vec<f64>>> = (0..graph.faces)
        .map(|face| (0..=players).map(|except| chances(face, except)).collect())
        .collect();
    for (state, &claim) in graph.states[1..].iter_mut().zip(claims) {
        let at_least =
            |except: usize, total| tables[state.face][except].iter().skip(total).sum::<f64>();
        state.odds = at_least(players, claim) as f32;
        let given = |player: usize, own: usize| at_least(player, claim.saturating_sub(own));
        state.opener_odds = Block(std::array::from_fn(|own| given(opener, own) as f32));
        state.calls =
            Block(std::array::from_fn(|own| share_that_calls(1.0 - given(state.mover, own))));
    }
}

impl Compiled {
    /// What `player` gets from each call and each total, with the root's entries left at zero.
    /// `rules` may differ from the compiled ones in their payoffs.
    pub fn payoffs_of(&self, rules: &dyn Rules, player: usize) -> Vec<f64> {
        let (graph, mut cursor) = (&self.graph, rules.cursor());
        let mut payoffs = vec![0.0; graph.totals()];
        let own = graph.hands[player].groups;
        for call in &self.calls {
            cursor.seek(call);
            let first = payoffs.len();
            payoffs.resize(first + graph.totals(), 0.0);
            let last = graph.totals() - own;
            for others in (0..last).step_by(own).chain([last]) {
                let (mut certain, mut left) = ([[0.0; LANES]; MAX_PLAYERS], others);
                for (other, hands) in graph.hands.iter().enumerate().filter(|&(p, _)| p != player) {
                    let group = left.min(hands.groups - 1);
                    (certain[other][group], left) = (1.0, left - group);
                }
                let reach: Vec<&[f64]> = certain
                    .iter()
                    .zip(&graph.hands)
                    .map(|(one, hands)| &one[..hands.groups])
                    .collect();
                cursor.showdown(player, &reach, &mut payoffs[first + others..][..own]);
            }
        }
        payoffs
    }
}
