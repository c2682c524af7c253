//! Runs tasks on the current rayon pool. A single task runs on the calling thread, so small inputs
//! never wake the pool.
//!
//! [`map`], [`for_each`] and [`fold`] are for independent tasks. A [`Pipeline`] is for tasks that
//! must do parts of their work in order. Every task inherits its caller's [budget], and starts with
//! a [checkpoint](budget::checkpoint).

mod context;
mod pipeline;
mod scheduler;

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use pipeline::Pipeline;

use self::context::Context;
use crate::budget;

/// How many threads `task_count` tasks can occupy: at least one. For one task it does not start the pool.
pub fn count_threads(task_count: usize) -> usize {
    if task_count <= 1 {
        1
    } else {
        rayon::current_num_threads().min(task_count)
    }
}

/// Splits `range` at every multiple of `size`, in O(1) a part.
///
/// ```
/// assert!(grundy_runtime::tasks::split_range(3..10, 4).eq([3..4, 4..8, 8..10]));
/// ```
///
/// # Panics
/// If `size` is 0.
#[inline]
pub fn split_range(
    range: Range<usize>,
    size: usize,
) -> impl ExactSizeIterator<Item = Range<usize>> + DoubleEndedIterator + Clone + Send {
    let Range { start, end } = range;
    let parts = start / size..if start < end { end.div_ceil(size) } else { 0 };
    parts.map(move |index| start.max(index * size)..end.min((index + 1).saturating_mul(size)))
}

/// Runs the tasks, starting them in order, and returns their results in that order.
pub fn map<T: Send, R: Send>(
    tasks: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let tasks = Vec::from_iter(tasks);
    let mut results = Vec::from_iter(tasks.iter().map(|_| None));
    for_each(tasks.into_iter().zip(&mut results), |(task, result)| {
        *result = Some(work(task));
    });
    results.into_iter().flatten().collect()
}

/// Runs the tasks, starting them in order.
pub fn for_each<T>(tasks: impl ExactSizeIterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    fold(tasks, || (), |(), task| work(task));
}

/// Runs the tasks, starting them in order, with a state from `init` for each thread. Returns those
/// states, of which there is at least one.
pub fn fold<T, S: Send>(
    tasks: impl ExactSizeIterator<Item = T> + Send,
    init: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) + Sync,
) -> Vec<S> {
    let thread_count = count_threads(tasks.len());
    let (tasks, states) = (Mutex::new(tasks), Mutex::new(Vec::new()));
    let next_task = || lock(&tasks).next();
    run_workers(thread_count, &|| {
        let mut state = init();
        while let Some(task) = next_task() {
            budget::checkpoint();
            work(&mut state, task);
        }
        lock(&states).push(state);
    });
    states.into_inner().unwrap_or_else(PoisonError::into_inner)
}

/// Calls `worker` on this thread, and `count - 1` times on the pool.
fn run_workers(count: usize, worker: &(dyn Fn() + Sync)) {
    if count == 1 {
        return worker();
    }
    let context = Context::current();
    context.run_scope(|scope| {
        for _ in 1..count {
            scope.spawn(|_| context.enter(worker));
        }
        worker();
    });
}

/// Locks a mutex even if it is poisoned: the panic that poisoned it reaches the caller anyway.
pub fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
