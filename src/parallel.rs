//! Work on several threads, with results in a fixed order.
//!
//! Each of rayon's parallel iterators compiles to hundreds of functions, for each game that it is
//! used with. Here all callers share one, which keeps builds quick.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// What `work` gives for each item. Each item is a task of its own, so it should take some
/// microseconds at least.
pub(crate) fn map<T: Send, U: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> U + Sync,
) -> Vec<U> {
    map_if(true, items, work)
}

/// The same, but on the calling thread alone unless the work `is_large`.
pub(crate) fn map_if<T: Send, U: Send>(
    is_large: bool,
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> U + Sync,
) -> Vec<U> {
    let mut slots = Vec::new();
    for item in items {
        slots.push(Mutex::new((Some(item), None)));
    }
    run(is_large, slots.len(), &|index| {
        let mut slot = slots[index].lock().unwrap_or_else(PoisonError::into_inner);
        slot.1 = slot.0.take().map(&work);
    });
    let mut results = Vec::with_capacity(slots.len());
    for slot in slots {
        results.extend(slot.into_inner().unwrap_or_else(PoisonError::into_inner).1);
    }
    results
}

/// Does `work` for each item, on several threads if it `is_large`. A free thread takes the next
/// item, so the largest should come first.
pub(crate) fn for_each_if<T: Send>(is_large: bool, items: Vec<T>, work: impl Fn(T) + Sync) {
    let threads = if is_large { rayon::current_num_threads().min(items.len()) } else { 1 };
    let rest = Mutex::new(items.into_iter());
    let next = || rest.lock().unwrap_or_else(PoisonError::into_inner).next();
    run(threads > 1, threads, &|_| std::iter::from_fn(next).for_each(&work));
}

/// Does `work` for the items of all `shares`, one for each thread. A thread takes its own from the
/// front, and so finds their memory in its caches when the work is repeated. It then helps with the
/// others from the back, so the smallest should come last.
pub(crate) fn for_each_by_thread<T: Send>(shares: Vec<VecDeque<T>>, work: impl Fn(T) + Sync) {
    let shares: Vec<_> = shares.into_iter().map(Mutex::new).collect();
    run(true, shares.len(), &|_| {
        let own = rayon::current_thread_index().unwrap_or(0);
        for offset in 0..shares.len() {
            let share = &shares[(own + offset) % shares.len()];
            let next = || {
                let mut share = share.lock().unwrap_or_else(PoisonError::into_inner);
                if offset == 0 { share.pop_front() } else { share.pop_back() }
            };
            std::iter::from_fn(next).for_each(&work);
        }
    });
}

/// Does both at once.
pub(crate) fn join(first: &mut (dyn FnMut() + Send), second: &mut (dyn FnMut() + Send)) {
    rayon::join(first, second);
}

/// All the results, or the first error among them.
pub(crate) fn all<U, E>(results: Vec<Result<U, E>>) -> Result<Vec<U>, E> {
    let mut values = Vec::with_capacity(results.len());
    for result in results {
        values.push(result?);
    }
    Ok(values)
}

#[inline(never)]
fn run(is_large: bool, count: usize, work: &(dyn Fn(usize) + Sync)) {
    if is_large {
        (0..count).into_par_iter().with_max_len(1).for_each(work);
    } else {
        (0..count).for_each(work);
    }
}
