//! Applies an update rule to a player's information sets, from the last to the first.
//!
//! This loop is compiled for each rule, with the rule inlined. All else sees the rule as `dyn`.

use crate::solve::rules::{Set, UpdateRule};
use crate::tree::InformationSet;

/// So many sets at a time are tested for being unreached.
const CHUNK: usize = 8;

/// The numbers of one segment, each counted from its `first` sequence.
pub(crate) struct Sweep<'a> {
    pub sets: &'a [InformationSet],
    /// One for each set, or none at all.
    pub locked: &'a [bool],
    pub first: usize,
    /// The sweep leaves them zero, unless it `keeps_values`.
    pub utilities: &'a mut [f64],
    pub regrets: &'a mut [f64],
    pub strategy: &'a mut [f64],
    pub memory: &'a mut [f64],
    pub keeps_values: bool,
}

/// An [`UpdateRule`] with its loop.
pub(crate) trait CompiledRule: UpdateRule {
    fn sweep(&self, sweep: Sweep, predicts: bool);

    fn duplicate<'a>(&self) -> Box<dyn CompiledRule + 'a>
    where
        Self: 'a;
}

impl<R: UpdateRule + Clone> CompiledRule for R {
    fn sweep(&self, sweep: Sweep, predicts: bool) {
        if predicts { sweep.run::<R, true>(self) } else { sweep.run::<R, false>(self) }
    }

    fn duplicate<'a>(&self) -> Box<dyn CompiledRule + 'a>
    where
        Self: 'a,
    {
        Box::new(self.clone())
    }
}

#[inline(always)]
fn are_zero(numbers: &[f64]) -> bool {
    numbers.iter().fold(0, |bits, number| bits | number.to_bits()) << 1 == 0
}

impl Sweep<'_> {
    fn run<R: UpdateRule, const PREDICTS: bool>(mut self, rule: &R) {
        let (skips, first) = (rule.scheme().skips_unreached, self.first);
        for (number, chunk) in self.sets.chunks(CHUNK).enumerate().rev() {
            let start = chunk[0].sequences().start - first;
            let end = chunk[chunk.len() - 1].sequences().end - first;
            if skips && are_zero(&self.utilities[start..end]) {
                continue;
            }
            for (index, set) in chunk.iter().enumerate().rev() {
                let is_locked = self.locked.get(number * CHUNK + index) == Some(&true);
                let at = set.sequences().start - first;
                // A known length lets the compiler unroll the rule's loops.
                let value = match set.sequences().len() {
                    1 => self.utilities[at],
                    2 => self.visit::<R, PREDICTS>(rule, at, 2, is_locked),
                    3 => self.visit::<R, PREDICTS>(rule, at, 3, is_locked),
                    4 => self.visit::<R, PREDICTS>(rule, at, 4, is_locked),
                    actions => self.visit::<R, PREDICTS>(rule, at, actions, is_locked),
                };
                if let Some(parent) = (set.parent as usize).checked_sub(first) {
                    self.utilities[parent] += value;
                }
            }
            if !self.keeps_values {
                self.utilities[start..end].fill(0.0);
            }
        }
        if !self.keeps_values {
            self.utilities[0] = 0.0;
        }
    }

    #[inline(always)]
    fn visit<R: UpdateRule, const PREDICTS: bool>(
        &mut self,
        rule: &R,
        at: usize,
        actions: usize,
        is_locked: bool,
    ) -> f64 {
        let scheme = rule.scheme();
        let set = Set {
            values: &self.utilities[at..][..actions],
            regrets: &mut self.regrets[at..][..actions],
            strategy: &mut self.strategy[at..][..actions],
            memory: &mut self.memory[at * scheme.memory..][..actions * scheme.memory],
        };
        if scheme.skips_unreached && are_zero(set.values) {
            0.0
        } else if is_locked {
            set.value()
        } else if PREDICTS {
            rule.predict(set)
        } else {
            rule.update(set)
        }
    }
}
