//! One thread's depth-first search. All threads start from the same root, and share their results.
//!
//! The exhaustive search solves every part of every move, and takes the mex. The pruned search
//! (Lemoine and Viennot) narrows down a state's possible values instead. It selects a *target* value,
//! and seeks one move to it: if there is one the target is excluded, and if there is none, all larger
//! values are. For a move that splits, it solves all parts but the costliest, and asks only whether
//! that one has the value that completes the target.

use std::hash::Hash;
use std::mem;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use grundy_runtime::budget;
use grundy_values::Mex;

use super::division::{self, BusyStates};
use super::knowledge::{Knowledge, Query, ValueSet};
use super::move_stack::MoveStack;
use super::ordering::{self, EXPENSIVE_CALLS_PER_PART};
use super::path::{Frame, Path};
use super::store::Store;
use crate::error::Error;
use crate::moves::{DynRule, Moves};
use crate::table::IdBlock;

/// The steps between two checks of the clock, the budget and the states' rule calls.
const POLL_STEPS: u32 = 32;
/// Only states this close to the root can turn expensive, which keeps a check O(1).
const POLL_DEPTH: usize = 64;

/// What the threads share until one of them stops.
pub(crate) struct SharedContext<'c, S> {
    pub(crate) rule: DynRule<'c, S>,
    pub(crate) store: &'c Store<'c, S>,
    pub(crate) busy_states: &'c BusyStates,
    pub(crate) is_parallel: bool,
    /// A thread pauses once it has called the rule this many times.
    pub(crate) max_call_count: u64,
    pub(crate) deadline: Option<Instant>,
    pub(crate) should_pause: AtomicBool,
}

/// Aligned so that two workers share no cache line.
#[repr(align(128))]
pub(crate) struct Worker<'r, S> {
    thread_index: usize,
    pub(crate) ids: IdBlock,
    pub(crate) call_count: u64,
    step_count: u32,
    path: Path<'r, S>,
    moves: Moves<S>,
    stack: MoveStack<S>,
    look_ahead_stack: MoveStack<S>,
    mex: Mex,
}

impl<'r, S: Hash + Eq> Worker<'r, S> {
    pub(crate) fn new(
        thread_index: usize,
        (root, query): (&'r S, Query),
        max_stack_len: usize,
        store: &Store<'_, S>,
    ) -> Self {
        let memory = &store.table.memory;
        let frame = Frame::new(query, ValueSet::ALL, 0);
        Self {
            thread_index,
            ids: IdBlock::default(),
            call_count: 0,
            step_count: 0,
            path: Path::new(root, frame, memory.share_limit()),
            moves: Moves::new(memory.share_limit()),
            stack: MoveStack::new(max_stack_len, memory.share_limit()),
            look_ahead_stack: MoveStack::new(usize::MAX, memory.share_limit()),
            mex: Mex::default(),
        }
    }

    pub(crate) fn handle_eviction(&mut self) {
        self.ids = IdBlock::default();
        // Listing moves again relies on the table for the results so far. If that kept happening
        // while results are evicted, the search might never end.
        self.stack.max_len = self.stack.max_len.saturating_mul(2);
    }

    /// Continues the search. Returns the answer for the root, or `None` if it has paused.
    pub(crate) fn run(
        &mut self,
        context: &SharedContext<'_, S>,
    ) -> Result<Option<Knowledge>, Error<S>> {
        while context.store.table.try_reserve_id(&mut self.ids) {
            if let Some(result) = self.step(context)?
                && !self.return_to_parent(result, context)
            {
                return Ok(Some(result));
            }
            self.step_count = self.step_count.wrapping_add(1);
            if self.step_count.is_multiple_of(POLL_STEPS) {
                budget::checkpoint();
                self.restart_expensive_state(context.busy_states);
                if self.call_count >= context.max_call_count
                    || context.deadline.is_some_and(|time| Instant::now() >= time)
                {
                    break;
                }
            }
            if context.should_pause.load(Relaxed) {
                break;
            }
        }
        Ok(None)
    }

    /// Works on the current state. Returns its result, or `None` if it needs more steps.
    fn step(&mut self, context: &SharedContext<'_, S>) -> Result<Option<Knowledge>, Error<S>> {
        let (state, hash, frame) = self.path.last_mut();
        if context.is_parallel && frame.initial_call_count != self.call_count {
            // Another thread may have finished the state while this one searched below it.
            let knowledge = context.store.look_up(state, hash);
            if knowledge.answers(frame.query) {
                return Ok(Some(knowledge));
            }
        }
        if !self.stack.contains(frame.list)
            && let Some(result) = self.expand_state(context)?
        {
            return Ok(Some(result));
        }
        if self.descend(context)? {
            return Ok(None);
        }
        let (_, _, frame) = self.path.last_mut();
        let Some(target) = frame.target else {
            let sums = &*self.stack.list_mut(frame.list).0;
            // The mex is at most the number of moves, so a larger value cannot affect it.
            let values = sums.iter().map(|sum| sum.value.min(sums.len() as u64));
            self.mex.extend(values.map(|value| value as u32));
            return Ok(Some(Knowledge::Exact(self.mex.take().into())));
        };
        if frame.possible_values.contains(target) {
            frame.possible_values.remove_above(target);
        }
        self.stack.truncate(mem::take(&mut frame.list));
        let knowledge = Knowledge::from_set(frame.possible_values);
        Ok(knowledge.answers(frame.query).then_some(knowledge))
    }

    /// Lists and orders the moves of the current state. Returns its result if look-ups decide it.
    fn expand_state(
        &mut self,
        context: &SharedContext<'_, S>,
    ) -> Result<Option<Knowledge>, Error<S>> {
        let (state, _, frame) = self.path.last_mut();
        let SharedContext { rule, store, .. } = *context;
        self.call_count += 1;
        self.moves.fill(rule, state)?;
        frame.list = self.stack.push_list(&mut self.moves, store)?;
        frame.max_call_count = u64::MAX;
        if store.is_pruned {
            self.stack
                .remove_reached_values(frame.list, &mut frame.possible_values);
            let knowledge = Knowledge::from_set(frame.possible_values);
            if knowledge.answers(frame.query) {
                return Ok(Some(knowledge));
            }
            frame.target = frame.possible_values.select_target(frame.query);
        }
        let Some(target) = frame.target else {
            frame.is_expensive = false;
            division::arrange_for_thread(self.stack.list_mut(frame.list).1, self.thread_index);
            return Ok(None);
        };
        self.stack.remove_refuted_parts(frame.list, target);
        let (sums, parts) = self.stack.list_mut(frame.list);
        if !frame.is_expensive && parts.len() > 1 {
            frame.max_call_count = self.call_count + EXPENSIVE_CALLS_PER_PART * parts.len() as u64;
        }
        for part in parts.iter_mut() {
            part.cost = if frame.is_expensive {
                self.call_count += 1;
                self.moves.fill(rule, &part.state)?;
                let query = sums[part.move_index as usize].get_query(frame.target);
                let (moves, stack) = (&mut self.moves, &mut self.look_ahead_stack);
                ordering::estimate_proof_cost(moves, part.possible_values, query, stack, store)?
            } else {
                ordering::estimate_cost(part, store)
            };
        }
        ordering::sort_by_cost(sums, parts);
        Ok(None)
    }

    /// Enters the next part of the current state that needs a search. Returns false if there is none.
    fn descend(&mut self, context: &SharedContext<'_, S>) -> Result<bool, Error<S>> {
        loop {
            let (_, _, frame) = self.path.last_mut();
            let is_reached = |target| !frame.possible_values.contains(target);
            if frame.target.is_some_and(is_reached) {
                return Ok(false);
            }
            if frame.is_expensive {
                let (_, parts) = self.stack.list_mut(frame.list);
                context.busy_states.defer_moves(parts);
            }
            let Some(part) = self.stack.pop_part(frame.list) else {
                return Ok(false);
            };
            frame.move_index = part.move_index;
            let (sums, _) = self.stack.list_mut(frame.list);
            let query = sums[part.move_index as usize].get_query(frame.target);
            match context.store.look_up(&part.state, part.hash) {
                knowledge @ Knowledge::OneOf(possible_values) if !knowledge.answers(query) => {
                    if frame.is_expensive {
                        context.busy_states.set(part.hash, true);
                    }
                    let frame = Frame::new(query, possible_values, self.call_count);
                    self.path.push(part.state, part.hash, frame)?;
                    return Ok(true);
                }
                knowledge => self.add_part_result(knowledge),
            }
        }
    }

    /// Gives the current state the result for the part that it was searching.
    #[inline]
    fn add_part_result(&mut self, result: Knowledge) {
        let (_, _, frame) = self.path.last_mut();
        if let Knowledge::Exact(value) = result
            && self.stack.contains(frame.list)
        {
            let sum = &mut self.stack.list_mut(frame.list).0[frame.move_index as usize];
            sum.value ^= value;
            sum.unsolved_count -= 1;
            if sum.unsolved_count == 0 && frame.target.is_some() {
                frame.possible_values.remove(sum.value);
            }
        }
    }

    /// Passes the current state's `result` to the table and to its parent. Returns false at the root.
    fn return_to_parent(&mut self, result: Knowledge, context: &SharedContext<'_, S>) -> bool {
        let (_, hash, frame) = self.path.last_mut();
        let priority = result.get_priority(self.call_count - frame.initial_call_count);
        self.stack.truncate(frame.list);
        let Some(key) = self.path.pop() else {
            return false;
        };
        context.store.record(&mut self.ids, key, result, priority);
        if self.path.last_mut().2.is_expensive {
            context.busy_states.set(hash, false);
        }
        self.add_part_result(result);
        true
    }

    /// Returns to the first state that has turned expensive, if any, to order its moves again.
    fn restart_expensive_state(&mut self, busy_states: &BusyStates) {
        let is_due = |frame: &Frame| self.call_count > frame.max_call_count;
        let Some(depth) = self.path.frames().take(POLL_DEPTH).position(is_due) else {
            return;
        };
        while self.path.frames().len() > depth + 1 {
            busy_states.set(self.path.last_mut().1, false);
            self.path.pop();
        }
        let (_, _, frame) = self.path.last_mut();
        frame.is_expensive = true;
        self.stack.truncate(mem::take(&mut frame.list));
    }
}
