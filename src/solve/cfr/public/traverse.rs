//! One player's pass over the stored tree: the hot loop of the solver.
//!
//! The player's regrets are updated on the way up. The others' averages are added to on the way
//! down, where their reach is at hand, and a subtree that one of them never enters is skipped.

use pulp::{Simd, WithSimd};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::kernels::{self, Block, Decision, floats, floats_mut};
use super::node::{Edge, Node, Target};
use super::showdown::Showdowns;
use crate::eval::public::Walker;
use crate::game::public::{Rules, Step};
use crate::solve::regret;

/// What holds throughout a pass.
pub(super) struct Pass<'g> {
    pub rules: &'g dyn Rules,
    pub showdowns: &'g Showdowns,
    pub player: usize,
    pub step: regret::Step<f64>,
    /// This iteration's weight in the averages.
    pub weight: f32,
    /// A node with more work than this shares its edges among threads. It decides the order of
    /// sums, so it must not depend on the number of threads.
    pub split_above: usize,
}

/// What one thread reuses from node to node.
#[derive(Default)]
pub(super) struct Scratch<'g> {
    buffers: Vec<Vec<Block>>,
    path: Vec<Step>,
    walker: Option<Walker<'g>>,
}

impl Scratch<'_> {
    /// Moves the buffers to a scratch for another pass.
    pub fn for_pass<'h>(self) -> Scratch<'h> {
        Scratch { buffers: self.buffers, path: self.path, walker: None }
    }

    /// At least `len` blocks, of any content.
    #[inline(always)]
    fn take(&mut self, len: usize) -> Vec<Block> {
        let mut buffer = self.buffers.pop().unwrap_or_default();
        if buffer.len() < len {
            buffer.resize(len, Block::default());
        }
        buffer
    }
}

/// The visit of a node. It adds to `out` what each of the player's hands wins there.
pub(super) struct Visit<'a, 'g> {
    pub pass: &'a Pass<'g>,
    pub scratch: &'a mut Scratch<'g>,
    pub node: &'a mut Node,
    /// One a player; the traversing player's own is not used.
    pub reaches: &'a [&'a [Block]],
    pub out: &'a mut [Block],
}

impl WithSimd for Visit<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { pass, scratch, node, reaches, out } = self;
        let is_shared = node.work > pass.split_above;
        let (mover, blocks, len) = (node.mover, node.blocks(), out.len());
        let [strategy, regrets, average] = Node::parts(&mut node.numbers);

        if mover == Some(pass.player) {
            let mut buffer = scratch.take(strategy.len());
            let values = &mut buffer[..strategy.len()];
            values.fill(Block::default());
            if is_shared {
                let tasks = node.edges.par_iter_mut().zip(values.par_chunks_mut(len));
                share(scratch, tasks, |scratch, (edge, out)| {
                    simd.vectorize(Branch { pass, scratch, edge, reaches, out, taker: None });
                });
            } else {
                for (edge, out) in node.edges.iter_mut().zip(values.chunks_exact_mut(len)) {
                    Branch { pass, scratch, edge, reaches, out, taker: None }.with_simd(simd);
                }
            }
            kernels::update(
                simd,
                &pass.step,
                Decision { values, regrets, strategy, legal: &node.legal },
                out,
            );
            scratch.buffers.push(buffer);
        } else if let (Some(mover), false) = (mover, is_shared) {
            let vectors = strategy.chunks_exact(blocks).zip(average.chunks_exact_mut(blocks));
            for (edge, (strategy, average)) in node.edges.iter_mut().zip(vectors) {
                let taker = Some(Taker { mover, strategy, average });
                Branch { pass, scratch, edge, reaches, out, taker }.with_simd(simd);
            }
        } else {
            let mut vectors =
                strategy.chunks_exact(blocks.max(1)).zip(average.chunks_exact_mut(blocks.max(1)));
            let mut values = vec![Block::default(); node.edges.len() * len];
            let mut tasks = Vec::with_capacity(node.edges.len());
            for (edge, out) in node.edges.iter_mut().zip(values.chunks_exact_mut(len)) {
                let taker = mover.zip(vectors.next());
                tasks.push((
                    edge,
                    out,
                    taker.map(|(mover, (strategy, average))| Taker { mover, strategy, average }),
                ));
            }
            let visit = |scratch: &mut _, (edge, out, taker)| {
                simd.vectorize(Branch { pass, scratch, edge, reaches, out, taker });
            };
            if is_shared {
                share(scratch, tasks.into_par_iter(), visit);
            } else {
                tasks.into_iter().for_each(|task| visit(scratch, task));
            }
            for (edge, values) in node.edges.iter().zip(values.chunks_exact(len)) {
                kernels::add_scaled(simd, out, values, edge.chance);
            }
        }
    }
}

/// Runs `tasks` on any threads, each with a scratch that stands where `scratch` does.
fn share<'g, T: Send>(
    scratch: &Scratch<'g>,
    tasks: impl IndexedParallelIterator<Item = T>,
    visit: impl Fn(&mut Scratch<'g>, T) + Sync + Send,
) {
    let path = &scratch.path;
    tasks
        .with_max_len(4)
        .for_each_init(|| Scratch { path: path.clone(), ..Scratch::default() }, visit);
}

/// Another player's numbers for one edge.
struct Taker<'a> {
    mover: usize,
    strategy: &'a [Block],
    average: &'a mut [Block],
}

/// The visit of an edge, which is the traversing player's or chance's unless it has a `taker`.
struct Branch<'a, 'b, 'g> {
    pass: &'a Pass<'g>,
    scratch: &'b mut Scratch<'g>,
    edge: &'a mut Edge,
    reaches: &'a [&'a [Block]],
    out: &'a mut [Block],
    taker: Option<Taker<'a>>,
}

impl WithSimd for Branch<'_, '_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { pass, scratch, edge, reaches, out, taker } = self;
        let Edge { action, redeal, target, .. } = edge;
        let prior = redeal.as_ref().map(|redeal| redeal.prior.as_slice());
        match (taker, prior) {
            (None, None) => follow(simd, pass, scratch, *action, target, reaches, out),
            (None, Some(prior)) => {
                let mut buffer = scratch.take(prior.len());
                let values = &mut buffer[..prior.len()];
                values.fill(Block::default());
                follow(simd, pass, scratch, *action, target, reaches, values);
                let expected = kernels::dot(simd, prior, values);
                floats_mut(out).iter_mut().for_each(|sum| *sum += expected);
                scratch.buffers.push(buffer);
            }
            (Some(Taker { mover, strategy, average }), prior) => {
                let mut buffer = scratch.take(strategy.len().max(prior.map_or(0, <[Block]>::len)));
                let mut after = &mut buffer[..strategy.len()];
                let total =
                    kernels::play(simd, reaches[mover], strategy, pass.weight, average, after);
                if total > 0.0 {
                    if let Some(prior) = prior {
                        after = &mut buffer[..prior.len()];
                        after.fill(Block::default());
                        kernels::add_scaled(simd, after, prior, total);
                    }
                    if let [_, _] = reaches {
                        follow(simd, pass, scratch, *action, target, &[after, after], out);
                    } else {
                        let mut narrowed = SmallVec::<[&[Block]; 10]>::from_slice(reaches);
                        narrowed[mover] = after;
                        follow(simd, pass, scratch, *action, target, &narrowed, out);
                    }
                }
                scratch.buffers.push(buffer);
            }
        }
    }
}

#[inline(always)]
fn follow<'g, S: Simd>(
    simd: S,
    pass: &Pass<'g>,
    scratch: &mut Scratch<'g>,
    action: Step,
    target: &mut Target,
    reaches: &[&[Block]],
    out: &mut [Block],
) {
    if let Target::Table(table) = target {
        return pass.showdowns.get(*table).add_values(simd, pass.player, reaches, out);
    }
    scratch.path.push(action);
    match target {
        Target::Node(node) => descend(simd, Visit { pass, scratch, node, reaches, out }),
        Target::Playout(playout) => play_out(pass, scratch, &playout.hands, reaches, out),
        Target::Table(_) => {}
    }
    scratch.path.pop();
}

/// Breaks the chain of inlined calls, and enters the instruction set again.
#[inline(never)]
fn descend<S: Simd>(simd: S, visit: Visit) {
    simd.vectorize(visit);
}

/// Adds the values of default play, from the game's own rules.
fn play_out<'g>(
    pass: &Pass<'g>,
    scratch: &mut Scratch<'g>,
    hands: &[usize],
    reaches: &[&[Block]],
    out: &mut [Block],
) {
    let walker =
        scratch.walker.get_or_insert_with(|| Walker::new(pass.rules, &[], pass.player, false));
    walker.at.cursor.seek(&scratch.path);
    for (other, reach) in reaches.iter().enumerate().filter(|&(other, _)| other != pass.player) {
        walker.at.set_reach(other, floats(reach)[..hands[other]].iter().map(|&reach| reach.into()));
    }
    let mut values = walker.at.buffer(hands[pass.player], 0.0);
    walker.add_values(&[], &mut values);
    floats_mut(out).iter_mut().zip(&values).for_each(|(sum, &value)| *sum += value as f32);
    walker.at.recycle(values);
}
