//! A run: its iterations, and the best responses to its averages.

use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::form::{Form, Part};
use super::tree::Kind;
use super::walk::{Link, Rows, Scratch, Task, Walk};
use crate::parallel;
use crate::solve::cfr::random_weights;
use crate::solve::simd::rows::{self, LEAST_REGRET, TINY};
use crate::solve::simd::squared::{self, GAMMA};
use crate::solve::simd::vector::{Block, Isa, LANES, ZERO, floats, floats_mut, with_isa};

/// The regrets also lose this share over the iterations so far. More frees the play sooner from
/// early mistakes, but from about 0.2 on the NashConv can jump late in a run.
const FORGETTING: f64 = 0.15;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct WideState {
    pub(super) parts: Vec<Rows>,
    pub(super) iterations: u64,
    /// The iterations that a warm start counts as.
    pub(super) head_start: u64,
}

pub struct Run<'g> {
    pub form: Form<'g>,
    pub state: WideState,
    /// Those of the trunk, and while the other parts run, those of each.
    links: Vec<Link>,
    spare: Mutex<Vec<Scratch>>,
    depth: usize,
}

/// That of the iteration with this number in the average.
pub fn weight(age: u64) -> f32 {
    (age as f64 / 1000.0).powi(GAMMA) as f32
}

impl WideState {
    /// With seed 0 the first strategy is uniform, and with any other it is random.
    pub(super) fn new(form: &Form, seed: u64) -> Self {
        let mut random = random_weights(seed, 0);
        let mut rows = |part: &Part| {
            let filled = |value: f32| part.blocks.map(|blocks| vec![Block([value; LANES]); blocks]);
            let mut regrets = filled(LEAST_REGRET);
            for regret in regrets.iter_mut().flat_map(|own| floats_mut(own)).filter(|_| seed != 0) {
                *regret *= 1.0 + 100.0 * random() as f32;
            }
            Rows { regrets, averages: filled(TINY) }
        };
        Self { parts: form.parts.iter().map(&mut rows).collect(), iterations: 0, head_start: 0 }
    }

    /// Checks that a run from a file can go on.
    pub(super) fn fits(&self, form: &Form) -> bool {
        let is_sound = |(rows, &blocks): (&Vec<Block>, &usize)| {
            rows.len() == blocks && floats(rows).iter().all(|weight| (0.0..1e18).contains(weight))
        };
        let part_fits = |(rows, part): (&Rows, &Part)| {
            rows.regrets.iter().chain(&rows.averages).zip(part.blocks.iter().cycle()).all(is_sound)
        };
        self.parts.len() == form.parts.len()
            && self.iterations.max(self.head_start) < 1 << 40
            && self.parts.iter().zip(&form.parts).all(part_fits)
    }
}

impl<'g> Run<'g> {
    pub fn new(form: Form<'g>, state: WideState) -> Self {
        let depth = |part: &Part| {
            let (mut ends, mut most) = (Vec::new(), 0);
            for (index, node) in part
                .nodes
                .iter()
                .enumerate()
                .filter(|(_, node)| matches!(node.kind, Kind::Decision { .. }))
            {
                ends.retain(|&end| end > index);
                ends.push(index + node.size as usize);
                most = ends.len().max(most);
            }
            most
        };
        let depth = form.parts.iter().map(depth).max().unwrap_or(0);
        Self {
            links: vec![Link::default(); form.links],
            form,
            state,
            spare: Mutex::default(),
            depth,
        }
    }

    pub fn iterate(&mut self) {
        self.state.iterations += 1;
        let age = self.state.iterations + self.state.head_start;
        let discount = squared::discount(age) * (1.0 - FORGETTING / (age as f64 + 10.0));
        let task = Task::Update { discount: discount as f32, weight: weight(age) };
        (0..2).for_each(|player| _ = with_isa!(|isa| self.pass(isa, (player, task))));
    }

    /// What each player gets by a best response to the other's average, by the solver's arithmetic.
    pub fn best_responses(&mut self) -> [f64; 2] {
        [0, 1].map(|player| {
            self.form.scale * with_isa!(|isa| self.pass(isa, (player, Task::Respond)))
        })
    }

    /// Walks the trunk down, then the other parts side by side, and then the trunk down and up.
    fn pass<I: Isa>(&mut self, isa: I, (player, task): (usize, Task)) -> f64 {
        let Self { form, state, links, spare, depth } = self;
        let spare = &*spare;
        let lock = || spare.lock().unwrap_or_else(PoisonError::into_inner);
        let blocks =
            form.parts.iter().map(|part| part.width(0).max(part.width(1))).fold(0, usize::max);
        let scratch = || lock().pop().unwrap_or_else(|| Scratch::new(blocks, *depth));
        let (trunk, parts) = state.parts.split_at_mut(1);
        let mut from_root = |links: &mut [Link], only_descends: bool| {
            let mut room = scratch();
            let mut walk = Walk::new(isa, form, (0, &mut trunk[0]), (player, task), &mut room);
            (walk.links, walk.only_descends) = (links, only_descends);
            let values = walk.run([(0, &form.priors[1 - player][..])].into_iter());
            let value = if task == Task::Respond {
                rows::precise_dot(values, &form.priors[player])
            } else {
                0.0
            };
            drop(walk);
            lock().push(room);
            value
        };
        if !parts.is_empty() {
            links.iter_mut().for_each(|link| link.is_reached = false);
            from_root(links, true);
            let mut reached: Vec<Option<&mut Link>> =
                links.iter_mut().map(|link| link.is_reached.then_some(link)).collect();
            let mut roots = |part: &Part| -> Vec<(usize, &mut Link)> {
                part.roots
                    .iter()
                    .filter_map(|&(node, link)| {
                        Some((node as usize, reached[link as usize].take()?))
                    })
                    .collect()
            };
            let all = (1..).zip(parts).map(|(part, rows)| (part, rows, roots(&form.parts[part])));
            parallel::for_each_if(true, all.collect(), |(part, rows, roots)| {
                let mut room = scratch();
                let mut walk = Walk::new(isa, form, (part, rows), (player, task), &mut room);
                let (part, width) = (&form.parts[part], form.parts[part].width(1 - player));
                let mut reach = vec![ZERO; roots.len() * width];
                for ((_, link), reach) in roots.iter().zip(reach.chunks_exact_mut(width)) {
                    part.take_reach(1 - player, &link.row, reach);
                }
                let values =
                    walk.run(roots.iter().map(|root| root.0).zip(reach.chunks_exact(width)));
                for ((_, link), values) in
                    roots.into_iter().zip(values.chunks_exact(part.width(player)))
                {
                    link.row.clear();
                    link.row.resize(form.priors[player].len(), ZERO);
                    part.give_values(player, values, &mut link.row);
                }
                drop(walk);
                lock().push(room);
            });
        }
        from_root(links, false)
    }
}
