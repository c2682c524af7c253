//! Builds the graph of a game by breadth-first search.
//!
//! Threads list the moves of a range of the queue, and look up their targets. One thread then numbers
//! the states that were not found, in order, so the numbers are those of a serial search.

use std::hash::Hash;
use std::ops::Range;

use grundy_csr::Csr;
use grundy_runtime::tasks;

use crate::error::Error;
use crate::hash::StateHash;
use crate::memory::{OutOfMemory, Reservation};
use crate::moves::{DynRule, Moves, Part, call_rule};
use crate::table::{IdBlock, MAX_STATES, StateTable};

/// Enough states to outweigh the cost of starting a task.
const BATCH_STATES: usize = 64;
/// With more batches between two numberings, more moves lead to states that have no number yet.
const BATCHES_PER_THREAD: usize = 16;

/// A game as a graph, with the state of each node.
#[derive(Debug)]
pub struct Explored<S> {
    graph: Csr<'static>,
    states: StateTable<S, ()>,
}

/// The graph of all states that can be reached from `initial_states`. It may have cycles.
///
/// The initial states are the first nodes, and the others are numbered in breadth-first order. A
/// node's edges are its moves, in the order of the rule. Neither depends on the number of threads.
/// It calls the rule once for each state, in parallel, and takes expected O(states + moves) with four
/// bytes a move.
///
/// ```
#[doc = include_str!("../examples/explore.rs")]
/// ```
///
/// # Errors
/// [`Error::NotAGraph`] for the first state with a move that does not leave exactly one state,
/// [`Error::OutOfMemory`] past a solver's [default limit](crate::Solver::with_memory_limit), and
/// [`Error::Cancelled`] if the rule cancels.
pub fn explore<S: Hash + Eq + Send + Sync>(
    initial_states: impl IntoIterator<Item = S>,
    rule: impl Fn(&S, &mut Moves<S>) + Sync,
) -> Result<Explored<S>, Error<S>> {
    let mut builder = GraphBuilder {
        states: StateTable::new(),
        ids: IdBlock::default(),
        node_count: 0,
        offsets: vec![0],
        targets: Vec::new(),
    };
    for state in initial_states {
        builder.intern(StateHash::new(&state), state)?;
    }
    builder.build(&|state, moves| call_rule(&rule, state, moves))
}

impl<S: Hash + Eq> Explored<S> {
    /// The graph, which `grundy-values` takes as it is.
    pub fn graph(&self) -> &Csr<'static> {
        &self.graph
    }

    /// The state of a node, in O(1).
    ///
    /// # Panics
    /// If there is no such node.
    pub fn state(&self, node: u32) -> &S {
        assert!(node < self.graph.node_count(), "there is no node {node}");
        &self.states.entry(node).0
    }

    /// The states of all nodes, in order.
    pub fn states(&self) -> impl DoubleEndedIterator<Item = &S> + ExactSizeIterator {
        (0..self.graph.node_count()).map(|node| self.state(node))
    }

    /// The node of a state, if that can be reached. Takes expected O(1).
    pub fn node(&self, state: &S) -> Option<u32> {
        let found = self.states.find(state, StateHash::new(state));
        found.map(|(node, ())| node)
    }
}

/// The nodes that have no row yet are the queue.
struct GraphBuilder<S> {
    states: StateTable<S, ()>,
    ids: IdBlock,
    node_count: usize,
    offsets: Vec<u64>,
    targets: Vec<u32>,
}

impl<S: Hash + Eq + Send + Sync> GraphBuilder<S> {
    fn build(mut self, rule: DynRule<'_, S>) -> Result<Explored<S>, Error<S>> {
        let mut batches = Vec::new();
        while let start = self.offsets.len() - 1
            && start < self.node_count
        {
            let states_per_thread = BATCHES_PER_THREAD * BATCH_STATES;
            let thread_count = tasks::count_threads((self.node_count - start) / states_per_thread);
            let end = self
                .node_count
                .min(start + thread_count * states_per_thread);
            let ranges = tasks::split_range(start..end, BATCH_STATES);
            let batch_count = ranges.len().max(batches.len());
            batches.resize_with(batch_count, || RowBatch::new(&self.states.memory));
            let results = tasks::map(ranges.zip(&mut batches), |(nodes, batch)| {
                batch.list_rows(rule, &self.states, nodes)
            });
            for (result, batch) in results.into_iter().zip(&mut batches) {
                if let Some(node) = result? {
                    return Err(Error::NotAGraph(self.states.into_state(node)));
                }
                self.append_rows(batch)?;
            }
        }
        Ok(Explored {
            graph: Csr::from_parts(self.offsets, self.targets).expect("every target has a row"),
            states: self.states,
        })
    }

    /// The node of `state`, which joins the queue if it is new.
    fn intern(&mut self, hash: StateHash, state: S) -> Result<u32, OutOfMemory> {
        while !self.states.try_reserve_id(&mut self.ids) {
            self.states.grow(MAX_STATES)?;
        }
        let inserted = self.states.insert(&mut self.ids, (state, hash), ());
        self.node_count += usize::from(inserted.is_ok());
        Ok(inserted.unwrap_or_else(|existing_node| existing_node))
    }

    fn append_rows(&mut self, batch: &mut RowBatch<S>) -> Result<(), OutOfMemory> {
        for (index, part) in batch.unnumbered.drain(..) {
            batch.targets[index] = self.intern(part.hash, part.state)?;
        }
        let memory = &mut self.states.memory;
        memory.reserve(&mut self.offsets, batch.row_ends.len())?;
        memory.reserve(&mut self.targets, batch.targets.len())?;
        let row_ends = batch.row_ends.drain(..);
        self.offsets
            .extend(row_ends.map(|end| (self.targets.len() + end) as u64));
        self.targets.append(&mut batch.targets);
        Ok(())
    }
}

/// The rows of one task.
struct RowBatch<S> {
    moves: Moves<S>,
    targets: Vec<u32>,
    row_ends: Vec<usize>,
    /// The states that have no node yet, each with its index in `targets`.
    unnumbered: Vec<(usize, Part<S>)>,
    memory: Reservation,
}

impl<S: Hash + Eq> RowBatch<S> {
    fn new(memory: &Reservation) -> Self {
        Self {
            moves: Moves::new(memory.share_limit()),
            targets: Vec::new(),
            row_ends: Vec::new(),
            unnumbered: Vec::new(),
            memory: memory.share_limit(),
        }
    }

    /// Returns the first of `nodes` with a move that does not leave exactly one part, if any.
    fn list_rows(
        &mut self,
        rule: DynRule<'_, S>,
        states: &StateTable<S, ()>,
        nodes: Range<usize>,
    ) -> Result<Option<u32>, Error<S>> {
        for node in nodes.start as u32..nodes.end as u32 {
            let (state, ()) = states.entry(node);
            self.moves.fill(rule, state)?;
            let move_count = self.moves.move_count;
            let move_indices = self.moves.parts.iter().map(|part| part.move_index);
            if !move_indices.eq(0..move_count as u32) {
                return Ok(Some(node));
            }
            self.memory.reserve(&mut self.targets, move_count)?;
            self.memory
                .reserve_states(&mut self.unnumbered, move_count, Some(state))?;
            states.find_all(&mut self.moves.parts, |part, found| {
                if found.is_none() {
                    self.unnumbered.push((self.targets.len(), part));
                }
                self.targets.push(found.map_or(0, |(target, ())| target));
            });
            self.row_ends.push(self.targets.len());
        }
        Ok(None)
    }
}
