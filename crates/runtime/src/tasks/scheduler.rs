//! Decides which thread runs which stage of a pipeline. It is not generic, so it is compiled once.
//!
//! No thread blocks until a task may enter an ordered stage, since the preceding task might be waiting
//! for a rayon job that only this thread is free to run. The thread suspends the task and starts
//! another. With nothing left to start it returns to the pool, and is spawned again when needed.

use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use super::context::Context;
use super::lock;
use crate::budget;

/// How long a thread spins before it suspends a task, which costs about as much in cache misses.
const SPIN_TIMEOUT: Duration = Duration::from_micros(4);
/// How long an idle thread polls for work before it leaves. Spawning it again costs a tenth of this.
const IDLE_TIMEOUT: Duration = Duration::from_micros(500);
const SLOTS_PER_THREAD: usize = 2;

pub(super) struct Task {
    /// Tasks are numbered in the order in which they are fetched.
    pub(super) index: usize,
    /// The stage to run next.
    pub(super) stage: usize,
    pub(super) slot: usize,
}

/// Runs one stage of a task. Returning false ends the pipeline at that task.
type RunStage<'r> = &'r (dyn Fn(&Task) -> bool + Sync);

struct Scheduler<'r> {
    run_stage: RunStage<'r>,
    /// For each ordered stage, the index of the task that may enter it.
    next_tasks: Vec<Option<AtomicUsize>>,
    /// The index of the earliest task that has ended the pipeline. Later tasks are dropped.
    end: AtomicUsize,
    /// Counts the events that may give an idle thread work.
    event_count: AtomicUsize,
    context: Context,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    thread_count: usize,
    worker_count: usize,
    task_count: usize,
    slot_count: usize,
    /// Each with the thread whose cache holds it.
    free_slots: Vec<(usize, ThreadId)>,
    suspended: Vec<Task>,
}

/// Passes tasks through the stages until `run_stage` returns false. The first stage must be ordered.
pub(super) fn run(is_ordered: &[bool], run_stage: RunStage<'_>) {
    let next_tasks = is_ordered.iter().map(|is| is.then(AtomicUsize::default));
    let scheduler = Scheduler {
        run_stage,
        next_tasks: next_tasks.collect(),
        end: AtomicUsize::new(usize::MAX),
        event_count: AtomicUsize::new(0),
        context: Context::current(),
        state: Mutex::new(State {
            thread_count: 1,
            worker_count: 1,
            ..State::default()
        }),
    };
    // The pool is woken only once a second task has been fetched.
    let advance_next = |stop| scheduler.advance(scheduler.take_task()?, stop, &|| ());
    advance_next(None);
    if let Some(second) = advance_next(Some(1)) {
        lock(&scheduler.state).thread_count = rayon::current_num_threads();
        (scheduler.context).run_scope(|scope| scheduler.run_worker(scope, Some(second)));
    }
}

impl Scheduler<'_> {
    fn run_worker<'s>(&'s self, scope: &rayon::Scope<'s>, mut task: Option<Task>) {
        let spawn_worker = || {
            let mut state = lock(&self.state);
            if state.worker_count < state.thread_count && !self.has_ended() {
                state.worker_count += 1;
                scope.spawn(|scope| self.context.enter(|| self.run_worker(scope, None)));
            }
        };
        loop {
            let event_count = self.event_count.load(Acquire);
            let has_event = || self.event_count.load(Acquire) != event_count;
            if let Some(task) = task.take().or_else(|| self.take_task()) {
                self.advance(task, None, &spawn_worker);
            } else if self.has_ended() || !poll_until(has_event, IDLE_TIMEOUT, thread::yield_now) {
                // The thread that next completes an ordered stage resumes the suspended tasks.
                lock(&self.state).worker_count -= 1;
                return;
            }
        }
    }

    fn has_ended(&self) -> bool {
        self.end.load(Relaxed) != usize::MAX
    }

    fn may_enter(&self, task_index: usize, stage: usize) -> bool {
        let next_task = self.next_tasks[stage].as_ref();
        next_task.is_none_or(|next| next.load(Acquire) == task_index)
    }

    /// A suspended task that can continue, or else a new one.
    fn take_task(&self) -> Option<Task> {
        budget::checkpoint();
        let mut state = lock(&self.state);
        let is_ready = |task: &Task| self.may_enter(task.index, task.stage);
        if let Some(position) = state.suspended.iter().position(is_ready) {
            return Some(state.suspended.remove(position));
        }
        if self.has_ended() || !self.may_enter(state.task_count, 0) {
            return None;
        }
        let slot = state.take_slot()?;
        state.task_count += 1;
        Some(Task {
            index: state.task_count - 1,
            stage: 0,
            slot,
        })
    }

    /// Runs a task until it completes or must wait. Returns it if it reaches the stage `stop`.
    fn advance(
        &self,
        mut task: Task,
        stop: Option<usize>,
        spawn_worker: &dyn Fn(),
    ) -> Option<Task> {
        while task.stage < self.next_tasks.len() && task.index < self.end.load(Relaxed) {
            if Some(task.stage) == stop {
                return Some(task);
            }
            let may_enter = || self.may_enter(task.index, task.stage);
            if !poll_until(may_enter, SPIN_TIMEOUT, std::hint::spin_loop) {
                lock(&self.state).suspended.push(task);
                return None;
            }
            spawn_worker();
            if !(self.run_stage)(&task) {
                self.end.fetch_min(task.index, Relaxed);
                break;
            }
            if let Some(next_task) = &self.next_tasks[task.stage] {
                next_task.store(task.index + 1, Release);
            }
            task.stage += 1;
            self.event_count.fetch_add(1, Release);
        }
        let thread = thread::current().id();
        lock(&self.state).free_slots.push((task.slot, thread));
        self.event_count.fetch_add(1, Release);
        None
    }
}

impl State {
    /// Prefers a slot that this thread used last, then any free one, then a new one.
    fn take_slot(&mut self) -> Option<usize> {
        let thread = thread::current().id();
        let own = self.free_slots.iter().rposition(|&(_, id)| id == thread);
        if let Some(position) = own.or(self.free_slots.len().checked_sub(1)) {
            return Some(self.free_slots.remove(position).0);
        }
        if self.slot_count == SLOTS_PER_THREAD * self.thread_count {
            return None;
        }
        self.slot_count += 1;
        Some(self.slot_count - 1)
    }
}

/// Returns whether `is_ready` becomes true within `timeout`, calling `pause` between the polls.
fn poll_until(is_ready: impl Fn() -> bool, timeout: Duration, pause: fn()) -> bool {
    let mut start = None;
    while !is_ready() {
        if start.get_or_insert_with(Instant::now).elapsed() > timeout {
            return false;
        }
        pause();
    }
    true
}
