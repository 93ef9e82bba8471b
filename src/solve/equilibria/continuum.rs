//! Equilibria that are not isolated.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use crate::{Budget, Result};

/// Infinitely many equilibria that hang together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Continuum {
    /// The listed equilibria that belong to it, by their index. With one or two players they are
    /// its corners, and it holds every mixture of them.
    pub equilibria: Vec<usize>,
    /// 1 for a segment or a curve, 2 for a surface, and so on.
    pub dimension: usize,
}

/// The dimension of the space that `directions` span. What is left of one beside the others counts
/// only above this `share` of the longest.
pub(super) fn dimension(mut directions: Vec<Vec<f64>>, share: f64) -> usize {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let (mut count, mut least) = (0, None);
    loop {
        directions.sort_by(|a, b| dot(a, a).total_cmp(&dot(b, b)));
        let Some(longest) = directions.pop() else { return count };
        let square = dot(&longest, &longest);
        if square <= *least.get_or_insert(share * share * square) {
            return count;
        }
        for other in &mut directions {
            let factor = dot(other, &longest) / square;
            other.iter_mut().zip(&longest).for_each(|(entry, along)| *entry -= factor * along);
        }
        count += 1;
    }
}

/// The largest sets of `pairs` in which every first goes with every second, by index. For the
/// extreme equilibria of two players these are the maximal Nash subsets.
pub(super) fn interchangeable(pairs: &[[usize; 2]], budget: &Budget) -> Result<Vec<Vec<usize>>> {
    let mut partners = IndexMap::<usize, Vec<usize>>::new();
    pairs.iter().for_each(|&[first, second]| partners.entry(first).or_default().push(second));
    partners.values_mut().for_each(|seconds| seconds.sort_unstable());
    let has = |seconds: &[usize], second: &usize| seconds.binary_search(second).is_ok();
    // The seconds of such a set are the common partners of its firsts.
    let (mut common, mut next) = (partners.values().cloned().collect::<IndexSet<_>>(), 0);
    let mut sets = Vec::new();
    while let Some(seconds) = common.get_index(next).cloned() {
        budget.check()?;
        budget
            .require(common.len() * pairs.len().min(1000) * size_of::<usize>(), "the continua")?;
        let mut firsts = Vec::new();
        for (&first, own) in &partners {
            let shared: Vec<usize> =
                seconds.iter().copied().filter(|second| has(own, second)).collect();
            if shared.len() == seconds.len() {
                firsts.push(first);
            } else if !shared.is_empty() {
                common.insert(shared);
            }
        }
        let belongs = |&at: &usize| firsts.contains(&pairs[at][0]) && has(&seconds, &pairs[at][1]);
        sets.push((0..pairs.len()).filter(belongs).collect());
        next += 1;
    }
    Ok(sets)
}
