//! Queries about states that are played side by side.

use std::collections::BTreeMap;
use std::hash::Hash;

use crate::error::Error;
use crate::moves::{DynRule, Moves};
use crate::search::{Engine, Query};

/// A move in a sum of states.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Move<S> {
    /// The index in the sum of the state in which the move is made.
    pub state: usize,
    /// The index of the move among that state's moves, in the order of the rule.
    pub index: usize,
    /// The states that replace that state.
    pub parts: Vec<S>,
}

pub(crate) struct SumSolver<'s, 'a, S> {
    pub(crate) engine: &'s mut Engine<'a, S>,
    pub(crate) rule: DynRule<'s, S>,
}

impl<S: Hash + Eq + Send + Sync> SumSolver<'_, '_, S> {
    pub(crate) fn find_value(&mut self, state: &S) -> Result<u64, Error<S>> {
        let result = self.engine.search(self.rule, state, Query::Value)?;
        Ok(result.value().expect("a `Value` query has an exact answer"))
    }

    /// Whether the nim-sum of `states` is `value`. The costliest state is only compared with the rest.
    pub(crate) fn has_value(&mut self, states: &[&S], mut value: u64) -> Result<bool, Error<S>> {
        let Some((_, costliest)) = self.find_costliest(states)? else {
            return Ok(value == 0);
        };
        for index in (0..states.len()).filter(|&index| index != costliest) {
            value ^= self.find_value(states[index])?;
        }
        let (state, query) = (states[costliest], Query::for_value(value));
        Ok(self.engine.search(self.rule, state, query)?.value() == Some(value))
    }

    /// Up to `max_count` winning moves. Which they are depends on the rule and the hints alone.
    pub(crate) fn find_winning_moves(
        &mut self,
        states: &[&S],
        max_count: usize,
    ) -> Result<Vec<Move<S>>, Error<S>> {
        // The pruned search starts with the moves of the costliest state, which need only the values
        // of the other states.
        let costliest = self.find_costliest(states)?.map(|(_, index)| index);
        let first = costliest.filter(|_| self.engine.store.is_pruned);
        let (mut others, mut total, mut found) = (Vec::new(), 0, Vec::new());
        for index in (0..states.len()).filter(|&index| Some(index) != first) {
            let value = self.find_value(states[index])?;
            others.push((index, value));
            total ^= value;
        }
        if let Some(index) = first {
            found = self.find_moves_to(total, (index, states[index]), max_count)?;
            if found.len() < max_count && !others.is_empty() {
                total ^= self.find_value(states[index])?;
            }
        }
        for (index, value) in others {
            if total != 0 && found.len() < max_count {
                let state = (index, states[index]);
                found.extend(self.find_moves_to(total ^ value, state, max_count - found.len())?);
            }
        }
        Ok(found)
    }

    /// The `max_count` cheapest moves from `state` to the value `target`.
    fn find_moves_to(
        &mut self,
        target: u64,
        (state_index, state): (usize, &S),
        max_count: usize,
    ) -> Result<Vec<Move<S>>, Error<S>> {
        let mut moves = self.list_moves(state)?;
        let mut memory = self.engine.store.table.memory.share_limit();
        let mut candidates = Vec::new();
        memory.reserve(&mut candidates, moves.move_count)?;
        for index in 0..moves.move_count {
            let costliest = self.find_costliest(&moves.get_parts(index))?;
            candidates.push((costliest.map_or(0, |(cost, _)| cost), index));
        }
        candidates.sort_unstable();
        let mut found = BTreeMap::new();
        for (_, index) in candidates {
            if found.len() < max_count && self.has_value(&moves.get_parts(index), target)? {
                found.insert(index, Vec::new());
            }
        }
        for part in moves.parts.drain(..) {
            if let Some(parts) = found.get_mut(&(part.move_index as usize)) {
                parts.push(part.state);
            }
        }
        let to_move = |(index, parts)| Move {
            state: state_index,
            index,
            parts,
        };
        Ok(found.into_iter().map(to_move).collect())
    }

    /// The cost and the index of the costliest of `states`. It ignores the table, whose contents
    /// depend on the threads. In the exhaustive search, order is irrelevant and every cost is 0.
    fn find_costliest(&self, states: &[&S]) -> Result<Option<(usize, usize)>, Error<S>> {
        let (store, mut costliest) = (&self.engine.store, None);
        for (index, &state) in states.iter().enumerate() {
            let cost = match &store.estimate_cost {
                _ if !store.is_pruned || store.resolve(state, None).value().is_some() => 0,
                Some(estimate) => estimate(state) as usize,
                None => self.list_moves(state)?.move_count,
            };
            costliest = costliest.max(Some((cost, index)));
        }
        Ok(costliest)
    }

    fn list_moves(&self, state: &S) -> Result<Moves<S>, Error<S>> {
        let mut moves = Moves::new(self.engine.store.table.memory.share_limit());
        moves.fill(self.rule, state)?;
        Ok(moves)
    }
}
