//! The public interface of both searches.

use std::fmt;
use std::hash::Hash;
use std::ops::ControlFlow;
use std::time::Duration;

use grundy_values::{Nimber, Outcome};

use crate::error::Error;
use crate::hash::StateHash;
use crate::moves::{Moves, call_rule};
use crate::search::{Engine, Progress};
use crate::sums::{Move, SumSolver};

/// A game's rule, and a table of the results that its queries have found.
///
/// A large query runs on the current rayon pool, and no answer depends on the number of threads. No
/// depth of play overflows a stack. The rule may use rayon itself. If it panics, so does the query,
/// and the solver stays usable.
///
/// `R` is the type of the rule, which may be a `Box<dyn Fn(&S, &mut Moves<S>) + Send + Sync>`. The
/// hints and the progress callback may borrow for `'a`.
pub struct Solver<'a, S, R> {
    rule: R,
    engine: Engine<'a, S>,
}

impl<'a, S: Hash + Eq + Send + Sync, R: Fn(&S, &mut Moves<S>) + Sync> Solver<'a, S, R> {
    /// An exhaustive solver for the game in which `rule` lists a state's moves. A query solves every
    /// unsolved state that it can reach, in expected O(states + parts of their moves).
    pub fn new(rule: R) -> Self {
        let engine = Engine::new(false);
        Self { rule, engine }
    }

    /// A solver that searches only the states that it needs for a proof of each answer. It is much
    /// faster than [`new`](Self::new) for one position of a game whose values are small.
    ///
    /// It reports a cycle only if its search meets one, which can depend on the threads. An answer
    /// that it does give holds in spite of any cycle.
    pub fn pruned(rule: R) -> Self {
        let engine = Engine::new(true);
        Self { rule, engine }
    }

    /// Makes the pruned search try the states with the lowest `estimate` first. It should be quick,
    /// and about proportional to a state's size or number of moves. No value depends on it.
    #[must_use]
    pub fn with_cost_estimate(mut self, estimate: impl Fn(&S) -> u32 + Send + Sync + 'a) -> Self {
        self.engine.store.estimate_cost = Some(Box::new(estimate));
        self
    }

    /// Supplies values that are known from theory. A state for which `find_value` returns one is
    /// neither searched nor stored, and the value is not checked.
    #[must_use]
    pub fn with_known_values(
        mut self,
        find_value: impl Fn(&S) -> Option<Nimber> + Send + Sync + 'a,
    ) -> Self {
        self.engine.store.find_known_value = Some(Box::new(find_value));
        self
    }

    /// Limits the table and the search stacks to `bytes`. The default is three quarters of the
    /// system's limit. An enclosing `grundy_runtime::Budget` applies as well.
    ///
    /// At the limit, the pruned search evicts the results that took the least work and continues,
    /// and the exhaustive one returns [`Error::OutOfMemory`]. The heap memory that a state owns is
    /// estimated from the number of bytes that it hashes.
    #[must_use]
    pub fn with_memory_limit(self, bytes: usize) -> Self {
        self.engine.store.table.memory.set_limit(bytes);
        self
    }

    /// Uses at most `count` threads. With 1, only the calling thread calls the rule and the hints, or
    /// hashes, compares and drops states.
    #[must_use]
    pub fn with_max_threads(mut self, count: usize) -> Self {
        self.engine.limits.thread_count = count;
        self
    }

    /// Lets each thread keep up to `len` moves and parts for the states on its path, in place of
    /// 2<sup>17</sup>. Past that it calls the rule again, so a larger `len` suits a slow rule.
    #[must_use]
    pub fn with_max_stack_len(mut self, len: usize) -> Self {
        self.engine.limits.stack_len = len;
        self
    }

    /// Calls `callback` on the calling thread, about every `interval` while a query searches. If it
    /// returns `Break`, the query ends with [`Error::Cancelled`]. Repeating the query resumes it.
    #[must_use]
    pub fn with_progress(
        mut self,
        interval: Duration,
        callback: impl FnMut(Progress) -> ControlFlow<()> + Send + Sync + 'a,
    ) -> Self {
        self.engine.set_progress(Box::new(callback), interval);
        self
    }

    /// Sets sizes on which no answer depends, so that tests can make them tiny.
    #[must_use]
    #[doc(hidden)]
    pub fn with_sizes(mut self, serial_calls: u64, stack_len: usize, capacity: usize) -> Self {
        self.engine.limits.serial_call_count = serial_calls;
        self.engine.limits.stack_len = stack_len;
        self.engine.limits.table_capacity = capacity;
        self
    }

    /// The Grundy value of a state. The player to move wins unless it is zero.
    ///
    /// # Errors
    /// If the search meets a cycle, runs out of memory or is cancelled.
    pub fn value(&mut self, state: S) -> Result<Nimber, Error<S>> {
        if let Some(value) = self.get(&state) {
            return Ok(value);
        }
        let value = self.run_query(|solver| solver.find_value(&state))?;
        self.engine.insert(state, value)?;
        Ok(Nimber(value))
    }

    /// The Grundy value of states that are played side by side.
    ///
    /// # Errors
    /// As for [`value`](Self::value).
    pub fn sum(&mut self, states: impl IntoIterator<Item = S>) -> Result<Nimber, Error<S>> {
        states.into_iter().map(|state| self.value(state)).sum()
    }

    /// Whether the player to move wins the sum of `states`. For the pruned search, this is cheaper
    /// than its value.
    ///
    /// # Errors
    /// As for [`value`](Self::value).
    pub fn outcome(&mut self, states: impl IntoIterator<Item = S>) -> Result<Outcome, Error<S>> {
        let is_zero = self.query_sum(states, |solver, states| solver.has_value(states, 0))?;
        Ok(if is_zero { Outcome::Lose } else { Outcome::Win })
    }

    /// One move that wins the sum of `states`, or `None` if the player to move loses. The exhaustive
    /// search returns the first, and the pruned search the one with the lowest estimated cost.
    ///
    /// # Errors
    /// As for [`value`](Self::value).
    pub fn winning_move(
        &mut self,
        states: impl IntoIterator<Item = S>,
    ) -> Result<Option<Move<S>>, Error<S>> {
        let moves = self.query_sum(states, |solver, states| {
            solver.find_winning_moves(states, 1)
        });
        Ok(moves?.pop())
    }

    /// Every move that wins the sum of `states`, in their order and then in that of the rule. There
    /// is none if the player to move loses.
    ///
    /// ```
    /// use grundy_rules::{Move, Solver};
    ///
    /// let mut nim = Solver::new(|&heap: &u32, moves| moves.extend(0..heap));
    /// let only = Move { state: 0, index: 1, parts: vec![1] };
    /// assert_eq!(nim.winning_moves([3, 4, 5]), Ok(vec![only]));
    /// ```
    ///
    /// # Errors
    /// As for [`value`](Self::value).
    pub fn winning_moves(
        &mut self,
        states: impl IntoIterator<Item = S>,
    ) -> Result<Vec<Move<S>>, Error<S>> {
        let mut moves = self.query_sum(states, |solver, states| {
            solver.find_winning_moves(states, usize::MAX)
        })?;
        moves.sort_unstable_by_key(|winning| (winning.state, winning.index));
        Ok(moves)
    }

    /// The value of `state` if it is in the table or is a known value, in expected O(1).
    pub fn get(&self, state: &S) -> Option<Nimber> {
        let knowledge = self.engine.store.look_up(state, StateHash::new(state));
        knowledge.value().map(Nimber)
    }

    /// Every state in the table whose value is known, with that value, in no fixed order. Takes
    /// O(table) in all.
    pub fn solved(&self) -> impl Iterator<Item = (&S, Nimber)> {
        let entries = self.engine.store.table.iter();
        entries.filter_map(|(state, record)| Some((state, Nimber(record.knowledge().value()?))))
    }

    /// The number of [`solved`](Self::solved) states, in O(table).
    pub fn solved_count(&self) -> usize {
        self.solved().count()
    }

    /// Adds a state that another solver has [`solved`](Self::solved), in amortised expected O(1).
    /// `value` is not checked, and is ignored if the state is solved already.
    ///
    /// # Errors
    /// If the table is at the memory limit and cannot evict.
    ///
    /// # Panics
    /// If `value` exceeds `u32::MAX`, which no solved state's does.
    pub fn insert(&mut self, state: S, value: Nimber) -> Result<(), Error<S>> {
        assert!(
            value.0 <= u32::MAX.into(),
            "the value {value} exceeds u32::MAX"
        );
        Ok(self.engine.insert(state, value.0)?)
    }

    /// Runs a `query` about the sum of `states`. The exhaustive search then stores those states too.
    fn query_sum<T>(
        &mut self,
        states: impl IntoIterator<Item = S>,
        query: impl FnOnce(&mut SumSolver<'_, 'a, S>, &[&S]) -> Result<T, Error<S>>,
    ) -> Result<T, Error<S>> {
        let states = Vec::from_iter(states);
        let answer = self.run_query(|solver| query(solver, &Vec::from_iter(&states)))?;
        if !self.engine.store.is_pruned {
            self.sum(states)?;
        }
        Ok(answer)
    }

    fn run_query<T>(&mut self, query: impl FnOnce(&mut SumSolver<'_, 'a, S>) -> T) -> T {
        query(&mut SumSolver {
            engine: &mut self.engine,
            rule: &|state, moves| call_rule(&self.rule, state, moves),
        })
    }
}

impl<S, R> fmt::Debug for Solver<'_, S, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}
