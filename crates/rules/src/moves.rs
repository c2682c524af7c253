//! The buffer that a rule fills.

use std::hash::Hash;

use grundy_runtime::cpu::run_vectorized;

use crate::error::Error;
use crate::hash::StateHash;
use crate::memory::Reservation;

/// A rule with its type erased, so that the searches are compiled once for each type of state.
pub(crate) type DynRule<'r, S> = &'r (dyn Fn(&S, &mut Moves<S>) + Sync);

/// Calls `rule`. If it is inlined, it is compiled for the best instruction set of this CPU too.
pub(crate) fn call_rule<S>(rule: &impl Fn(&S, &mut Moves<S>), state: &S, moves: &mut Moves<S>) {
    run_vectorized(
        #[inline(always)]
        || rule(state, moves),
    );
}

/// Receives the moves of one state from a rule.
#[derive(Debug)]
pub struct Moves<S> {
    pub(crate) parts: Vec<Part<S>>,
    pub(crate) move_count: usize,
    error: Option<Error<S>>,
    memory: Reservation,
}

/// A state that a move leaves.
#[derive(Debug)]
pub(crate) struct Part<S> {
    pub(crate) state: S,
    pub(crate) hash: StateHash,
    pub(crate) move_index: u32,
}

impl<S> Moves<S> {
    pub(crate) fn new(memory: Reservation) -> Self {
        Self {
            parts: Vec::new(),
            move_count: 0,
            error: None,
            memory,
        }
    }

    /// Replaces the contents with the moves of `state`.
    #[inline]
    pub(crate) fn fill(&mut self, rule: DynRule<'_, S>, state: &S) -> Result<(), Error<S>> {
        self.parts.clear();
        self.move_count = 0;
        rule(state, self);
        if u32::try_from(self.move_count).is_err() {
            return Err(self.memory.create_error(self.move_count).into());
        }
        self.error.take().map_or(Ok(()), Err)
    }

    /// The parts of the move at `index`, in O(log parts) beyond their number.
    pub(crate) fn get_parts(&self, index: usize) -> Vec<&S> {
        let find_start = |index| {
            self.parts
                .partition_point(|part| (part.move_index as usize) < index)
        };
        let parts = &self.parts[find_start(index)..find_start(index + 1)];
        parts.iter().map(|part| &part.state).collect()
    }

    /// Discards these moves, and ends the query with [`Error::Cancelled`] once the rule returns. A
    /// rule that can fail stores its own error and calls this.
    pub fn cancel(&mut self) {
        self.error = Some(Error::Cancelled);
    }
}

impl<S: Hash> Moves<S> {
    /// Adds a move to one state, in the time that it takes to hash it.
    #[inline(always)]
    pub fn to(&mut self, state: S) {
        self.split([state]);
    }

    /// Adds a move that leaves any number of `parts`, to be played side by side: each later move is
    /// made in one of them. Parts may repeat, and with none the game is over.
    #[inline(always)]
    pub fn split(&mut self, parts: impl IntoIterator<Item = S>) {
        for state in parts {
            let part = Part {
                hash: StateHash::new(&state),
                state,
                move_index: self.move_count as u32,
            };
            if self.parts.len() < self.parts.capacity() {
                self.parts.push(part);
            } else {
                self.grow_and_push(part);
            }
        }
        self.move_count += 1;
    }

    #[cold]
    fn grow_and_push(&mut self, part: Part<S>) {
        if self.error.is_none() {
            match self
                .memory
                .reserve_states(&mut self.parts, 1, Some(&part.state))
            {
                Ok(()) => self.parts.push(part),
                Err(error) => self.error = Some(error.into()),
            }
        }
    }
}

/// Adds a move to each state.
impl<S: Hash> Extend<S> for Moves<S> {
    #[inline(always)]
    fn extend<I: IntoIterator<Item = S>>(&mut self, states: I) {
        for state in states {
            // Without this, a list that is far too long for the memory would never end.
            if self.error.is_some() {
                break;
            }
            self.to(state);
        }
    }
}
