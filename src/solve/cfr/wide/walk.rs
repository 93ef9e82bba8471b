//! The walk of one part, for one player.
//!
//! The way down hands the opponent's reach to a batch of showdowns. The steps of the way up wait in
//! a queue until that batch has run, and are then taken in their order.

use serde::{Deserialize, Serialize};

use super::form::{Form, Part};
use super::tree::{Ending, Kind, address, children};
use crate::game::Ranking;
use crate::game::public::Cursor;
use crate::solve::simd::ranked::Showdowns;
use crate::solve::simd::rows::{self, take};
use crate::solve::simd::squared;
use crate::solve::simd::vector::{Block, Isa, LANES, ZERO, floats, floats_mut};

/// The numbers of one part: for each player, a row for each action.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Rows {
    pub regrets: [Vec<Block>; 2],
    pub averages: [Vec<Block>; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    /// Against the opponent's present play, which is added to their average with this weight.
    Update { discount: f32, weight: f32 },
    /// A best response to the opponent's average.
    Respond,
}

/// What passes between the trunk and a subtree of another part.
#[derive(Clone, Default)]
pub struct Link {
    pub is_reached: bool,
    /// The opponent's reach on the way down, and the player's values on the way up.
    pub row: Vec<Block>,
}

/// A step of the way up. Values lie in the rows of a stack.
#[derive(Clone, Copy)]
enum Step {
    Clear { first: usize, rows: usize },
    Showdown { lane: usize, to: usize },
    Link { link: usize, to: usize },
    Decide { first: usize, rows: usize, first_block: usize, to: usize },
}

/// The room that a walk works in.
pub struct Scratch {
    reach: Vec<Block>,
    values: Vec<Block>,
    batch: Vec<Block>,
    steps: Vec<Step>,
    showdowns: Showdowns,
}

impl Scratch {
    /// For lines with up to so many decisions.
    pub fn new(blocks: usize, depth: usize) -> Self {
        let (reach, batch) = (vec![ZERO; 2 * depth * blocks], vec![ZERO; LANES * blocks]);
        Self {
            reach,
            values: Vec::new(),
            batch,
            steps: Vec::new(),
            showdowns: Showdowns::new(blocks),
        }
    }
}

pub struct Walk<'a, 'g, I> {
    isa: I,
    form: &'a Form<'g>,
    part: &'a Part,
    numbers: &'a mut Rows,
    player: usize,
    task: Task,
    scratch: &'a mut Scratch,
    pub links: &'a mut [Link],
    /// Whether it only hands the reach to the links.
    pub only_descends: bool,
    /// The ranking of the batch, what its endings pay, and how many there are.
    ranking: Option<&'g Ranking>,
    payoffs: [Block; 3],
    lanes: usize,
    cursor: Option<Box<dyn Cursor<'g> + 'g>>,
}

impl<'a, 'g, I: Isa> Walk<'a, 'g, I> {
    pub fn new(
        isa: I,
        form: &'a Form<'g>,
        (part, numbers): (usize, &'a mut Rows),
        (player, task): (usize, Task),
        scratch: &'a mut Scratch,
    ) -> Self {
        let (part, payoffs) = (&form.parts[part], [ZERO; 3]);
        Self {
            isa,
            form,
            part,
            numbers,
            player,
            task,
            scratch,
            links: &mut [],
            only_descends: false,
            ranking: None,
            payoffs,
            lanes: 0,
            cursor: None,
        }
    }

    fn blocks(&self) -> usize {
        self.part.width(self.player)
    }

    /// Walks the subtrees that begin at these nodes, each with the opponent's reach there. Returns a
    /// row of values for each.
    pub fn run<'r>(
        &mut self,
        roots: impl ExactSizeIterator<Item = (usize, &'r [Block])>,
    ) -> &[Block] {
        let (count, mut room) = (roots.len(), std::mem::take(&mut self.scratch.reach));
        self.open(0, count);
        for (to, (node, reach)) in roots.enumerate() {
            self.visit(node, reach, [to, count], &mut room);
        }
        self.flush();
        self.scratch.reach = room;
        &self.scratch.values[..count * self.blocks()]
    }

    /// Queues the clearing of some rows of the stack.
    fn open(&mut self, first: usize, rows: usize) {
        let end = ((first + rows) * self.blocks()).max(self.scratch.values.len());
        self.scratch.values.resize(end, ZERO);
        self.scratch.steps.extend((!self.only_descends).then_some(Step::Clear { first, rows }));
    }

    /// The values of the node go `to` one row of the stack, which is `free` from another on.
    fn visit(
        &mut self,
        index: usize,
        reach: &[Block],
        [to, free]: [usize; 2],
        mut room: &mut [Block],
    ) {
        let (isa, nodes, other) = (self.isa, &self.part.nodes[..], 1 - self.player);
        let children = children(nodes, index);
        match nodes[index].kind {
            Kind::Chance => children.for_each(|child| self.visit(child, reach, [to, free], room)),
            Kind::Ending(_) if self.only_descends => {}
            Kind::Ending(ending) => self.ending(ending as usize, reach, to),
            Kind::Link(link) if self.only_descends => {
                let link = &mut self.links[link as usize];
                link.is_reached = true;
                reach.clone_into(&mut link.row);
            }
            Kind::Link(link) => self.scratch.steps.push(Step::Link { link: link as usize, to }),
            Kind::Decision { mover, actions, first_block } if usize::from(mover) == self.player => {
                let (rows, first_block) = (actions.into(), first_block as usize);
                self.open(free, rows);
                children.enumerate().for_each(|(row, child)| {
                    self.visit(child, reach, [free + row, free + rows], room)
                });
                self.scratch.steps.extend((!self.only_descends).then_some(Step::Decide {
                    first: free,
                    rows,
                    first_block,
                    to,
                }));
            }
            Kind::Decision { actions, first_block, .. } => {
                let (first, blocks) = (first_block as usize, reach.len());
                let (parts, after) = (take(&mut room, blocks), take(&mut room, blocks));
                let all = first..first + usize::from(actions) * blocks;
                let weight = match self.task {
                    Task::Update { weight, .. } => {
                        Some(if self.only_descends { 0.0 } else { weight })
                    }
                    Task::Respond => None,
                };
                let Rows { regrets, averages } = &*self.numbers;
                isa.enter(
                    #[inline(always)]
                    || match weight {
                        Some(_) => rows::reach_per_weight::<I, true>(
                            isa,
                            &regrets[other][all],
                            reach,
                            parts,
                        ),
                        None => rows::reach_per_weight::<I, false>(
                            isa,
                            &averages[other][all],
                            reach,
                            parts,
                        ),
                    },
                );
                for (row, child) in children.enumerate() {
                    let stored =
                        (&self.numbers.regrets[other][..], &mut self.numbers.averages[other][..]);
                    let is_reached = isa.enter(
                        #[inline(always)]
                        || rows::narrow(isa, stored, first + row * blocks, parts, weight, after),
                    );
                    if is_reached {
                        self.visit(child, after, [to, free], room);
                    }
                }
            }
        }
    }

    fn ending(&mut self, index: usize, reach: &[Block], to: usize) {
        let (form, blocks) = (self.form, self.blocks());
        let ranking = form.endings[index].ranking();
        if self.lanes == LANES || address(ranking) != address(self.ranking) {
            self.flush();
        }
        let (lane, row) = (self.lanes, &mut self.scratch.batch[self.lanes * blocks..][..blocks]);
        (self.ranking, self.lanes) = (ranking, lane + 1);
        self.scratch.steps.push(Step::Showdown { lane, to });
        match &form.endings[index] {
            Ending::Ranked(_, payoffs) => {
                row.copy_from_slice(reach);
                for (all, paid) in self.payoffs.iter_mut().zip(payoffs[self.player]) {
                    all.0[lane] = (paid / form.scale) as f32;
                }
            }
            Ending::Other(path, chance) => {
                let [own, other] =
                    [self.player, 1 - self.player].map(|of| form.rules.hands(of).count());
                let reach: Vec<f64> =
                    floats(reach)[..other].iter().map(|&reach| reach.into()).collect();
                let (cursor, mut values) =
                    (self.cursor.get_or_insert_with(|| form.rules.cursor()), vec![0.0; own]);
                let mut both = [&reach[..]; 2];
                let unused = vec![0.0; own];
                both[self.player] = &unused;
                cursor.seek(path);
                cursor.showdown(self.player, &both, &mut values);
                row.fill(ZERO);
                floats_mut(row)
                    .iter_mut()
                    .zip(values)
                    .for_each(|(own, value)| *own = (value * chance / form.scale) as f32);
            }
        }
    }

    /// Runs the batch, and takes the steps that waited for it.
    #[inline(never)]
    fn flush(&mut self) {
        let (isa, blocks) = (self.isa, self.blocks());
        let Scratch { values, batch, steps, showdowns, .. } = &mut *self.scratch;
        let scan = self.part.scans.get(&address(self.ranking)).filter(|_| self.lanes > 0);
        isa.enter(
            #[inline(always)]
            || {
                if let Some(scan) = scan {
                    // Idle lanes pay nothing, so that what they hold cannot grow from batch to batch.
                    let payoffs = std::mem::take(&mut self.payoffs);
                    showdowns.run(isa, scan, payoffs, &mut batch[..LANES * blocks]);
                }
                for step in steps.drain(..) {
                    match step {
                        Step::Clear { first, rows } => {
                            values[first * blocks..][..rows * blocks].fill(ZERO)
                        }
                        Step::Showdown { lane, to } => rows::add(
                            isa,
                            &mut values[to * blocks..][..blocks],
                            &batch[lane * blocks..],
                        ),
                        Step::Link { link, to } => rows::add(
                            isa,
                            &mut values[to * blocks..][..blocks],
                            &self.links[link].row,
                        ),
                        Step::Decide { first, rows, first_block, to } => {
                            let (before, own) = values.split_at_mut(first * blocks);
                            let (out, own) =
                                (&mut before[to * blocks..][..blocks], &mut own[..rows * blocks]);
                            if let Task::Update { discount, .. } = self.task {
                                let regrets = &mut self.numbers.regrets[self.player][first_block..]
                                    [..own.len()];
                                squared::update(isa, regrets, own, discount, out);
                                continue;
                            }
                            let (best, others) = own.split_at_mut(blocks);
                            for row in others.chunks_exact(blocks) {
                                rows::keep_best(isa, row, best);
                            }
                            rows::add(isa, out, best);
                        }
                    }
                }
            },
        );
        self.lanes = 0;
    }
}
