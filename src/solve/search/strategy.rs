//! Walks a coalition's winning strategy against every reply.

use std::cmp::Reverse;
use std::hash::Hash;

use rustc_hash::FxHashSet;

use super::prover::Prover;
use super::question::Question;
use super::run::{Halt, Run};
use crate::game::{PerfectInformation, PlayerSet};
use crate::solve::tuning::search::POLL_INTERVAL;
use crate::{Error, Result, Turn};

impl<G: PerfectInformation> Run<'_, G> {
    /// Tells `record` the action for each state in which `coalition`, which forces a win from
    /// `root`, has a choice. States with one `identity` are one. False if time ran out.
    pub fn walk_strategy<I: Hash + Eq>(
        &self,
        root: &G::State,
        coalition: PlayerSet,
        identity: impl Fn(&G::State) -> I,
        mut record: impl FnMut(&G::State, &G::Action),
        most_states: usize,
    ) -> Result<bool> {
        let walked = self.alone(|mut prover| {
            let (mut seen, mut waiting) = (FxHashSet::default(), vec![root.clone()]);
            while let Some(state) = waiting.pop() {
                prover.count_position(0)?;
                if G::DECISIVE && self.game.players_left(&state).is_subset(coalition) {
                    continue;
                }
                let mut children = self.children(&state);
                if let Turn::Player(actor) = self.game.turn(&state)
                    && coalition.contains(actor)
                    && children.len() > 1
                {
                    // A state that the strategy has met already adds nothing to it.
                    children.sort_by_cached_key(|(_, child)| {
                        Reverse((
                            seen.contains(&identity(child)),
                            self.game.promise(child, coalition),
                        ))
                    });
                    children =
                        vec![children.swap_remove(easiest_win(&mut prover, &children, coalition)?)];
                    record(&state, &children[0].0);
                }
                let children = children.into_iter().map(|(_, child)| child);
                waiting.extend(children.filter(|child| seen.insert(identity(child))));
                if seen.len() > most_states {
                    return Ok(Err(Error::too_large(
                        format!("the proof has more than {most_states} positions"),
                        "allow more memory, or start from a smaller position",
                    )));
                }
            }
            Ok(Ok(()))
        })?;
        Ok(walked.transpose()?.is_some())
    }
}

/// Tries the children in rounds of growing length, since refuting a bad one may take long.
pub(super) fn easiest_win<G: PerfectInformation>(
    prover: &mut Prover<'_, G>,
    children: &[(G::Action, G::State)],
    coalition: PlayerSet,
) -> Result<usize, Halt> {
    let (mut positions, mut open) = (POLL_INTERVAL, Vec::from_iter(0..children.len()));
    while !open.is_empty() {
        for index in std::mem::take(&mut open) {
            match prover.attempt(&children[index].1, Question::Forces(coalition), positions)? {
                Some(true) => return Ok(index),
                Some(false) => {}
                None => open.push(index),
            }
        }
        positions = positions.saturating_mul(4);
    }
    Err(Halt::Broken("no action keeps a win that the search took for forced"))
}
