//! The stack of a depth-first search, which detects a state that is already on it.
//!
//! A hash table with chaining indexes the frames. They leave in the reverse order of their insertion,
//! so the one to remove is always the head of its chain.

use std::hash::Hash;
use std::mem;

use super::knowledge::{Query, ValueSet};
use super::move_stack::MoveList;
use crate::error::Error;
use crate::hash::StateHash;
use crate::memory::Reservation;

const END_OF_CHAIN: usize = usize::MAX;

/// The search of one state.
pub(crate) struct Frame {
    pub(crate) query: Query,
    pub(crate) possible_values: ValueSet,
    /// The value to which a move is sought, or `None` if every move is to be solved.
    pub(crate) target: Option<u8>,
    pub(crate) list: MoveList,
    /// The move whose part is being searched.
    pub(crate) move_index: u32,
    /// The worker's count of rule calls when it entered the state.
    pub(crate) initial_call_count: u64,
    /// The count at which the state turns expensive.
    pub(crate) max_call_count: u64,
    /// Whether the search below it is large enough for look-ahead, and to be divided among threads.
    pub(crate) is_expensive: bool,
}

impl Frame {
    pub(crate) fn new(query: Query, possible_values: ValueSet, initial_call_count: u64) -> Self {
        Self {
            query: possible_values.adjust_query(query),
            possible_values,
            target: None,
            list: MoveList::default(),
            move_index: 0,
            initial_call_count,
            max_call_count: u64::MAX,
            is_expensive: false,
        }
    }
}

struct Node<S> {
    /// `None` for the root, which all threads share.
    state: Option<S>,
    hash: StateHash,
    /// The depth of the next node in its chain.
    next: usize,
    frame: Frame,
}

/// The states from the root to the current one. It is on the heap, so no depth overflows the call stack.
pub(crate) struct Path<'r, S> {
    root: &'r S,
    nodes: Vec<Node<S>>,
    /// The depth of the first node of each chain.
    heads: Vec<usize>,
    memory: Reservation,
}

impl<'r, S: Hash + Eq> Path<'r, S> {
    pub(crate) fn new(root: &'r S, frame: Frame, memory: Reservation) -> Self {
        let node = Node {
            state: None,
            hash: StateHash::new(root),
            next: END_OF_CHAIN,
            frame,
        };
        Self {
            root,
            nodes: vec![node],
            heads: Vec::new(),
            memory,
        }
    }

    pub(crate) fn frames(&self) -> impl ExactSizeIterator<Item = &Frame> {
        self.nodes.iter().map(|node| &node.frame)
    }

    /// The current state with its hash and frame.
    pub(crate) fn last_mut(&mut self) -> (&S, StateHash, &mut Frame) {
        let node = self.nodes.last_mut().expect("the root stays on the path");
        let state = node.state.as_ref().unwrap_or(self.root);
        (state, node.hash, &mut node.frame)
    }

    /// Descends to `state`, in expected amortised O(1). If it is on the path already, the error is
    /// the cycle that starts with it. After an error, the path must not be used again.
    pub(crate) fn push(&mut self, state: S, hash: StateHash, frame: Frame) -> Result<(), Error<S>> {
        if self.heads.len() < 2 * self.nodes.len() {
            self.heads.clear();
            self.memory.reserve(&mut self.heads, 4 * self.nodes.len())?;
            self.heads.resize(self.heads.capacity(), END_OF_CHAIN);
            for (depth, node) in self.nodes.iter_mut().enumerate() {
                let index = node.hash.to_index(self.heads.len());
                node.next = mem::replace(&mut self.heads[index], depth);
            }
        }
        let index = hash.to_index(self.heads.len());
        let mut depth = self.heads[index];
        while let Some(node) = self.nodes.get(depth) {
            if node.hash == hash && *node.state.as_ref().unwrap_or(self.root) == state {
                let mut cycle = vec![state];
                self.memory.reserve(&mut cycle, self.nodes.len() - depth)?;
                cycle.extend(self.nodes.drain(depth + 1..).filter_map(|node| node.state));
                return Err(Error::Cycle(cycle));
            }
            depth = node.next;
        }
        self.memory
            .reserve_states(&mut self.nodes, 1, Some(&state))?;
        let next = mem::replace(&mut self.heads[index], self.nodes.len());
        self.nodes.push(Node {
            state: Some(state),
            hash,
            next,
            frame,
        });
        Ok(())
    }

    /// Removes and returns the current state, unless it is the root.
    pub(crate) fn pop(&mut self) -> Option<(S, StateHash)> {
        let node = self.nodes.pop_if(|node| node.state.is_some())?;
        let index = node.hash.to_index(self.heads.len());
        self.heads[index] = node.next;
        Some((node.state?, node.hash))
    }
}
