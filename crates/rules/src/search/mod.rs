//! Runs the threads of a search. They pause together whenever the table is full or progress is due.

mod division;
mod knowledge;
mod move_stack;
mod ordering;
mod path;
mod store;
mod worker;

use std::hash::Hash;
use std::mem;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use grundy_runtime::tasks;

use self::division::BusyStates;
use self::knowledge::Knowledge;
pub(crate) use self::knowledge::Query;
use self::store::Store;
use self::worker::{SharedContext, Worker};
use crate::error::Error;
use crate::hash::StateHash;
use crate::memory::OutOfMemory;
use crate::moves::DynRule;
use crate::table::{IdBlock, MAX_STATES};

/// Bounds on a search. No answer depends on them.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) thread_count: usize,
    /// The rule calls that one thread makes before the others are woken.
    pub(crate) serial_call_count: u64,
    /// The moves and parts that a thread keeps for the states on its path.
    pub(crate) stack_len: usize,
    pub(crate) table_capacity: usize,
}

const DEFAULT_LIMITS: Limits = Limits {
    thread_count: usize::MAX,
    serial_call_count: 1 << 10,
    stack_len: 1 << 17,
    table_capacity: MAX_STATES,
};

/// What a [progress callback](crate::Solver::with_progress) is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// How often the solver's searches have called the rule, over all queries.
    pub rule_call_count: u64,
    /// The bytes that count against the memory limit.
    pub used_bytes: usize,
}

type ProgressCallback<'a> = Box<dyn FnMut(Progress) -> ControlFlow<()> + Send + Sync + 'a>;

/// The part of a solver that does not depend on the type of its rule.
pub(crate) struct Engine<'a, S> {
    pub(crate) store: Store<'a, S>,
    pub(crate) limits: Limits,
    progress_callback: Option<(ProgressCallback<'a>, Duration)>,
    next_report_time: Option<Instant>,
    call_count: u64,
    /// Those of thread 0, which would be wasted if each query took new ones.
    ids: IdBlock,
}

impl<'a, S: Hash + Eq + Send + Sync> Engine<'a, S> {
    pub(crate) fn new(is_pruned: bool) -> Self {
        Self {
            store: Store::new(is_pruned),
            limits: DEFAULT_LIMITS,
            progress_callback: None,
            next_report_time: None,
            call_count: 0,
            ids: IdBlock::default(),
        }
    }

    pub(crate) fn set_progress(&mut self, callback: ProgressCallback<'a>, interval: Duration) {
        self.progress_callback = Some((callback, interval));
        self.next_report_time = Instant::now().checked_add(interval);
    }

    /// Stores the `value` of `state`. Its cost is unknown here, so it is evicted last.
    pub(crate) fn insert(&mut self, state: S, value: u64) -> Result<(), OutOfMemory> {
        while !self.store.table.try_reserve_id(&mut self.ids) {
            self.store.make_room(self.limits.table_capacity)?;
        }
        let hash = StateHash::new(&state);
        let (key, knowledge) = ((state, hash), Knowledge::Exact(value));
        self.store.record(&mut self.ids, key, knowledge, u8::MAX);
        Ok(())
    }

    /// Answers `query` about `root`, and stores the results for all states but the root.
    pub(crate) fn search(
        &mut self,
        rule: DynRule<'_, S>,
        root: &S,
        query: Query,
    ) -> Result<Knowledge, Error<S>> {
        let knowledge = self.store.look_up(root, StateHash::new(root));
        if knowledge.answers(query) {
            return Ok(knowledge);
        }
        let mut limits = self.limits;
        // After an error, the results so far are in the table, so starting again costs little.
        loop {
            let mut workers = Vec::new();
            let result = self.run_workers(rule, (root, query), &mut workers, limits);
            let thread_count = workers.len();
            drop(workers);
            match result {
                // One thread needs less memory, and finds the same cycle every time.
                Err(Error::Cycle(_) | Error::OutOfMemory { .. }) if thread_count > 1 => {
                    limits.thread_count = 1;
                }
                // The stacks need memory, and the table holds enough of it to make a difference.
                Err(Error::OutOfMemory { required_bytes })
                    if self.store.table.memory.used_bytes() > required_bytes / 4
                        && self.store.evict(self.store.table.capacity() / 2) =>
                {
                    limits.table_capacity = self.store.table.capacity();
                    self.ids = IdBlock::default();
                }
                _ => return result,
            }
        }
    }

    /// Starts one worker, and more once the search proves large.
    fn run_workers<'r>(
        &mut self,
        rule: DynRule<'_, S>,
        task: (&'r S, Query),
        workers: &mut Vec<Worker<'r, S>>,
        limits: Limits,
    ) -> Result<Knowledge, Error<S>> {
        workers.push(Worker::new(0, task, limits.stack_len, &self.store));
        workers[0].ids = mem::take(&mut self.ids);
        let mut max_call_count = limits.serial_call_count;
        let mut busy_states = BusyStates::default();
        let initial_call_count = self.call_count;
        loop {
            self.report_progress()?;
            if workers[0].call_count >= max_call_count {
                max_call_count = u64::MAX;
                for index in 1..tasks::count_threads(limits.thread_count) {
                    workers.push(Worker::new(index, task, limits.stack_len, &self.store));
                }
                busy_states = BusyStates::new();
            }
            if self.store.table.is_full() && self.store.make_room(limits.table_capacity)? {
                workers.iter_mut().for_each(Worker::handle_eviction);
            }
            let context = SharedContext {
                rule,
                store: &self.store,
                busy_states: &busy_states,
                is_parallel: workers.len() > 1,
                max_call_count,
                deadline: self.next_report_time,
                should_pause: AtomicBool::new(false),
            };
            let results = tasks::map(&mut *workers, |worker| {
                let _guard = SetOnDrop(&context.should_pause);
                worker.run(&context)
            });
            let call_counts = workers.iter().map(|worker| worker.call_count);
            self.call_count = initial_call_count + call_counts.sum::<u64>();
            // A cancellation by the rule takes precedence over any other thread's result.
            let results = results.into_iter().filter_map(Result::transpose);
            let is_cancelled = |result: &_| matches!(result, Err(Error::Cancelled));
            if let Some(result) = results.max_by_key(is_cancelled) {
                self.ids = mem::take(&mut workers[0].ids);
                return result;
            }
        }
    }

    /// Calls the progress callback if it is due.
    fn report_progress(&mut self) -> Result<(), Error<S>> {
        if let Some((callback, interval)) = &mut self.progress_callback
            && self
                .next_report_time
                .is_some_and(|time| Instant::now() >= time)
        {
            let decision = callback(Progress {
                rule_call_count: self.call_count,
                used_bytes: self.store.table.memory.used_bytes(),
            });
            self.next_report_time = Instant::now().checked_add(*interval);
            decision.is_continue().ok_or(Error::Cancelled)?;
        }
        Ok(())
    }
}

/// Pauses all threads when one of them returns or panics.
struct SetOnDrop<'f>(&'f AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}
