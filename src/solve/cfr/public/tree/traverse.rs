//! One player's pass over the stored tree: the hot loop of the solver.
//!
//! The player's regrets are updated on the way up. The others' averages are added to on the way
//! down, where their reach is at hand, and a subtree that one of them never enters is skipped.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use smallvec::SmallVec;

use super::node::{Edge, Node, Playout, Target};
use super::showdown::Showdown;
use super::terminals::TerminatingActions;
use crate::Budget;
use crate::eval::public::Walker;
use crate::game::public::Rules;
use crate::parallel;
use crate::solve::cfr::public::simd::kernels::{self, Decision};
use crate::solve::cfr::public::simd::vector::{Block, Isa, ZERO, floats, floats_mut, with_isa};
use crate::solve::cfr::rule::Coefficients;

/// What holds throughout a pass.
pub(crate) struct Pass<'g> {
    pub rules: &'g dyn Rules,
    pub stacks: &'g Stacks,
    /// Default play that is walked by the game's rules can take long, so it looks at this.
    pub budget: &'g Budget,
    /// Set once the budget has cut such a walk short.
    pub is_cut: &'g AtomicBool,
    pub player: usize,
    pub step: Coefficients<f32>,
    /// This iteration's weight in the averages.
    pub weight: f32,
    /// Whether to look for terminating actions that are missing.
    pub adds_terminating: bool,
    /// A node with more work than this shares its edges among threads. It decides the order of
    /// sums, so it must not depend on the number of threads.
    pub split_above: usize,
}

/// Room for the vectors on the way from the root to a leaf: one stack for each running task.
pub(crate) struct Stacks {
    /// The most blocks in a vector, and the most vectors on a stack.
    width: usize,
    vectors: usize,
    idle: Mutex<Vec<Vec<Block>>>,
}

impl Stacks {
    pub fn new(width: usize, vectors: usize) -> Self {
        Self { width, vectors, idle: Mutex::default() }
    }

    fn with(&self, work: impl FnOnce(&mut [Block])) {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut stack = spare.unwrap_or_else(|| vec![ZERO; self.width * self.vectors]);
        work(&mut stack);
        idle().push(stack);
    }
}

/// One vector for each player. The traversing player's own is not used.
type Reaches<'a> = &'a [&'a [Block]];

impl Pass<'_> {
    /// Adds to `out` what each of the player's hands wins at `root`.
    pub fn run(&self, root: &mut Node, reaches: Reaches, out: &mut [Block]) {
        self.stacks.with(|stack| {
            with_isa!(|isa| self.run_on(isa, root, reaches, stack, out));
        });
    }

    fn run_on<I: Isa>(
        &self,
        isa: I,
        root: &mut Node,
        reaches: Reaches,
        stack: &mut [Block],
        out: &mut [Block],
    ) {
        if const { !I::IS_FALLBACK } && self.stacks.width == 1 {
            Task::<_, true>::new(isa, self).descend(root, reaches, stack, out);
        } else {
            Task::<_, false>::new(isa, self).descend(root, reaches, stack, out);
        }
    }
}

/// One thread's part of a pass. If every vector is one block, being `NARROW` removes the loops.
struct Task<'a, 'g, I, const NARROW: bool> {
    isa: I,
    pass: &'a Pass<'g>,
    walker: Option<Walker<'g>>,
}

/// An opponent's strategy and average for one edge.
struct Taker<'a> {
    mover: usize,
    strategy: &'a [Block],
    average: &'a mut [Block],
}

impl<'a, 'g, I: Isa, const NARROW: bool> Task<'a, 'g, I, NARROW> {
    fn new(isa: I, pass: &'a Pass<'g>) -> Self {
        Self { isa, pass, walker: None }
    }

    #[inline(always)]
    fn width(blocks: usize) -> usize {
        if NARROW { 1 } else { blocks }
    }

    #[inline(always)]
    fn visit(&mut self, node: &mut Node, reaches: Reaches, stack: &mut [Block], out: &mut [Block]) {
        self.isa.enter(
            #[inline(always)]
            move || {
                let width = Self::width(out.len());
                let out = &mut out[..width];
                match node.mover {
                    Some(mover) if mover == self.pass.player => {
                        self.visit_own(node, reaches, stack, out);
                    }
                    Some(mover) if node.work <= self.pass.split_above => {
                        let width = Self::width(node.blocks());
                        let [strategy, _, average] = Node::parts(&mut node.numbers);
                        let vectors =
                            strategy.chunks_exact(width).zip(average.chunks_exact_mut(width));
                        for (edge, (strategy, average)) in node.edges.iter_mut().zip(vectors) {
                            let taker = Taker { mover, strategy, average };
                            self.follow_other(edge, taker, reaches, stack, out);
                        }
                    }
                    _ => self.visit_apart(node, reaches, stack, out),
                }
            },
        );
    }

    #[inline(always)]
    fn visit_own(
        &mut self,
        node: &mut Node,
        reaches: Reaches,
        stack: &mut [Block],
        out: &mut [Block],
    ) {
        let width = out.len();
        let (values, rest) = stack.split_at_mut(node.edges.len() * width);
        if node.work > self.pass.split_above {
            values.fill(ZERO);
            let edges = node.edges.iter_mut().zip(values.chunks_exact_mut(width));
            self.share(edges.map(|(edge, out)| (edge, None, out)).collect(), reaches);
        } else {
            for (edge, out) in node.edges.iter_mut().zip(values.chunks_exact_mut(width)) {
                out.fill(ZERO);
                self.follow_own(edge, reaches, rest, out);
            }
        }
        if self.pass.adds_terminating
            && let Some(terminating) = node.terminating.take()
        {
            self.add_terminating(node, &terminating, reaches, stack);
            node.terminating = Some(terminating);
        }
        let (values, spare) = stack.split_at_mut(node.edges.len() * width);
        let [strategy, regrets, _] = Node::parts(&mut node.numbers);
        let decision = Decision { values, regrets, strategy, legal: &node.legal };
        kernels::update(self.isa, &self.pass.step, decision, spare, out);
    }

    /// Stores the terminating actions that some hand prefers to every edge. The edges' values are
    /// on the `stack`, before and after.
    #[inline(always)]
    fn add_terminating(
        &self,
        node: &mut Node,
        terminating: &TerminatingActions,
        reaches: Reaches,
        stack: &mut [Block],
    ) {
        let (isa, width) = (self.isa, Self::width(node.blocks()));
        let (values, spare) = stack.split_at_mut(stack.len() - 2 * width);
        let (best, its_values) = spare.split_at_mut(width);
        best.fill(isa.splat(f32::MIN).1);
        for (place, values) in values.chunks_exact(width).take(node.edges.len()).enumerate() {
            // An action that is closed to some hands says nothing of what those can get.
            let legal = node.legal.get(place * width..(place + 1) * width).unwrap_or_default();
            if floats(legal).iter().take(node.hands).all(|&legal| legal > 0.0) {
                kernels::keep_best(isa, best, values);
            }
        }
        for chain in &terminating.chains {
            let Some((entry, place)) = node.missing_terminating(chain) else { continue };
            its_values.fill(ZERO);
            entry.table.add_values(isa, self.pass.player, reaches, its_values);
            if kernels::beats(isa, its_values, best) {
                values.copy_within(place * width..node.edges.len() * width, (place + 1) * width);
                values[place * width..][..width].copy_from_slice(its_values);
                node.insert(
                    place,
                    Edge::new(entry.action, Target::Table(entry.table.clone())),
                    None,
                );
            }
        }
    }

    /// The visit of chance's node, or of another player's large one: each edge gets its own sum.
    #[inline(never)]
    fn visit_apart(
        &mut self,
        node: &mut Node,
        reaches: Reaches,
        stack: &mut [Block],
        out: &mut [Block],
    ) {
        let (isa, mover, width) = (self.isa, node.mover, node.blocks().max(1));
        let (values, rest) = stack.split_at_mut(node.edges.len() * out.len());
        values.fill(ZERO);
        let [strategy, _, average] = Node::parts(&mut node.numbers);
        let mut vectors = strategy.chunks_exact(width).zip(average.chunks_exact_mut(width));
        let edges = node.edges.iter_mut().zip(values.chunks_exact_mut(out.len()));
        let branches = edges.map(|(edge, out)| {
            let taker = |(mover, (strategy, average))| Taker { mover, strategy, average };
            (edge, mover.zip(vectors.next()).map(taker), out)
        });
        if node.work > self.pass.split_above {
            self.share(branches.collect(), reaches);
        } else {
            branches.for_each(|branch| self.follow_any(branch, reaches, rest));
        }
        isa.enter(
            #[inline(always)]
            || {
                for (edge, values) in node.edges.iter().zip(values.chunks_exact(out.len())) {
                    kernels::add_scaled(isa, out, values, edge.chance);
                }
            },
        );
    }

    /// Follows `branches` on any threads.
    #[inline(never)]
    fn share(&self, branches: Vec<(&mut Edge, Option<Taker>, &mut [Block])>, reaches: Reaches) {
        let (isa, pass) = (self.isa, self.pass);
        parallel::map(branches, |branch| {
            pass.stacks.with(|stack| Self::new(isa, pass).follow_any(branch, reaches, stack));
        });
    }

    #[inline(never)]
    fn follow_any(
        &mut self,
        (edge, taker, out): (&mut Edge, Option<Taker>, &mut [Block]),
        reaches: Reaches,
        stack: &mut [Block],
    ) {
        self.isa.enter(
            #[inline(always)]
            move || match taker {
                Some(taker) => self.follow_other(edge, taker, reaches, stack, out),
                None => self.follow_own(edge, reaches, stack, out),
            },
        );
    }

    /// Follows an edge of the traversing player, or of chance.
    #[inline(always)]
    fn follow_own(
        &mut self,
        edge: &mut Edge,
        reaches: Reaches,
        stack: &mut [Block],
        out: &mut [Block],
    ) {
        let Some(prior) = &edge.redeal else {
            return self.follow(&mut edge.target, reaches, stack, out);
        };
        let (values, rest) = stack.split_at_mut(prior.len());
        values.fill(ZERO);
        self.follow(&mut edge.target, reaches, rest, values);
        let expected = kernels::dot(self.isa, prior, values);
        floats_mut(out).iter_mut().for_each(|sum| *sum += expected);
    }

    #[inline(always)]
    fn follow_other(
        &mut self,
        edge: &mut Edge,
        Taker { mover, strategy, average }: Taker,
        reaches: Reaches,
        stack: &mut [Block],
        out: &mut [Block],
    ) {
        let (isa, width) = (self.isa, Self::width(strategy.len()));
        let (reach, weight) = (&reaches[mover][..width], self.pass.weight);
        if !kernels::play(isa, reach, strategy, weight, average, &mut stack[..width]) {
            return;
        }
        let mut new_width = width;
        if let Some(prior) = &edge.redeal {
            let total = floats(&stack[..width]).iter().sum();
            new_width = Self::width(prior.len());
            stack[..new_width].fill(ZERO);
            kernels::add_scaled(isa, stack, prior, total);
        }
        let (after, rest) = stack.split_at_mut(new_width);
        if const { !I::IS_FALLBACK } && reaches.len() == 2 {
            self.follow(&mut edge.target, &[&*after; 2], rest, out);
        } else {
            let mut reaches = SmallVec::<[&[Block]; 10]>::from_slice(reaches);
            reaches[mover] = after;
            self.follow(&mut edge.target, &reaches, rest, out);
        }
    }

    #[inline(always)]
    fn follow(
        &mut self,
        target: &mut Target,
        reaches: Reaches,
        stack: &mut [Block],
        out: &mut [Block],
    ) {
        match target {
            Target::Table(table) if const { I::IS_FALLBACK } => self.show_down(table, reaches, out),
            Target::Table(table) => table.add_values(self.isa, self.pass.player, reaches, out),
            Target::Node(node) => self.descend(node, reaches, stack, out),
            Target::Playout(playout) => self.play_out(playout, reaches, out),
        }
    }

    #[inline(never)]
    fn show_down(&self, table: &Showdown, reaches: Reaches, out: &mut [Block]) {
        table.add_values(self.isa, self.pass.player, reaches, out);
    }

    /// Breaks the chain of inlined calls.
    #[inline(never)]
    fn descend(
        &mut self,
        node: &mut Node,
        reaches: Reaches,
        stack: &mut [Block],
        out: &mut [Block],
    ) {
        self.visit(node, reaches, stack, out);
    }

    /// Adds the values of default play, from the game's own rules.
    #[inline(never)]
    fn play_out(
        &mut self,
        Playout { path, hands, .. }: &Playout,
        reaches: Reaches,
        out: &mut [Block],
    ) {
        let Pass { rules, player, budget, is_cut, .. } = *self.pass;
        let walker = self
            .walker
            .get_or_insert_with(|| Walker::new(rules, &[], player, false).within(budget));
        walker.at.cursor.seek(path);
        for (other, reach) in reaches.iter().enumerate().filter(|&(other, _)| other != player) {
            walker.at.set_reach(other, floats(reach)[..hands[other]].iter().map(|&x| x.into()));
        }
        let mut values = walker.at.buffer(hands[player], 0.0);
        walker.add_values(&[], &mut values);
        if walker.fault.is_some() {
            is_cut.store(true, Ordering::Relaxed);
        }
        floats_mut(out).iter_mut().zip(&values).for_each(|(sum, &value)| *sum += value as f32);
        walker.at.recycle(values);
    }
}
