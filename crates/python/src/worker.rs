//! Runs Rust work without the GIL, within a memory budget, and until a signal handler raises.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;
use std::{mem, process};

use grundy_runtime::tasks::lock;
use grundy_runtime::{Budget, budget};
use numpy::PyArray1;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyList;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{catch_panic, convert_resource_error};

pub(crate) type Array<'py, T> = Bound<'py, PyArray1<T>>;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// Each idle pool, with the id of the process that started it. Concurrent calls have a pool each, so
/// none waits for another. It is locked only under the GIL, and thus never during a fork.
static IDLE_POOLS: Mutex<Vec<(u32, ThreadPool)>> = Mutex::new(Vec::new());

/// Runs `work` on a pool, since only the calling thread can run signal handlers.
pub(crate) fn run<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> PyResult<T> + Send,
) -> PyResult<T> {
    let (pool, is_cancelled) = (take_pool()?, Arc::new(AtomicBool::new(false)));
    let budget = Budget::new(read_memory_limit()).with_cancel_flag(Arc::clone(&is_cancelled));
    let work = || budget.run(work).map_err(convert_resource_error)?;
    let result = py.detach(|| {
        let (sender, receiver) = mpsc::channel();
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(catch_panic(work))));
            loop {
                if let Ok(result) = receiver.recv_timeout(SIGNAL_INTERVAL) {
                    return result;
                }
                if let Some(Err(error)) = Python::try_attach(|py| py.check_signals()) {
                    is_cancelled.store(true, Relaxed);
                    return Err(error);
                }
            }
        })
    });
    lock(&IDLE_POOLS).push((process::id(), pool));
    result
}

fn take_pool() -> PyResult<ThreadPool> {
    while let Some((process_id, pool)) = lock(&IDLE_POOLS).pop() {
        if process_id == process::id() {
            return Ok(pool);
        }
        // Its threads did not survive the fork, and may have held its locks.
        mem::forget(pool);
    }
    let pool = ThreadPoolBuilder::new().build();
    pool.map_err(|error| PyMemoryError::new_err(format!("cannot start threads: {error}")))
}

/// Leaves a quarter of the remaining memory for what is allocated between checkpoints.
pub(crate) fn read_memory_limit() -> u64 {
    budget::read_remaining_bytes().unwrap_or(u64::MAX) / 4 * 3
}

/// Builds a list, which can take seconds, and so runs signal handlers meanwhile.
pub(crate) fn collect_list<'py>(
    py: Python<'py>,
    items: impl IntoIterator<Item: IntoPyObject<'py>>,
) -> PyResult<Bound<'py, PyList>> {
    let list = PyList::empty(py);
    for item in items {
        py.check_signals()?;
        list.append(item)?;
    }
    Ok(list)
}
