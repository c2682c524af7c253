//! The order in which the pruned search tries moves: cheapest first.
//!
//! The cost of a move is that of its costliest part, which is searched last. Below an expensive state
//! it *looks ahead*: it lists the moves of each part, and counts those that would need a search, like
//! the first step of proof-number search.

use std::cmp::Reverse;
use std::hash::Hash;

use super::knowledge::{Query, ValueSet};
use super::move_stack::{MoveStack, MoveSum, UnsolvedPart};
use super::store::Store;
use crate::memory::OutOfMemory;
use crate::moves::Moves;

// These constants minimise the rule calls over boards of Cram, Node-Kayles and queens. The optimum is
// broad in each.

/// A state is expensive once its search has taken this many rule calls for each unsolved part.
pub(crate) const EXPENSIVE_CALLS_PER_PART: u64 = 8;
/// The rule calls to solve a state are taken to grow with this power of its estimated cost.
const COST_EXPONENT: i32 = 4;
/// Scales the cost of proving a value, for each smaller value to which no move is known yet.
const MISSING_VALUE_FACTOR: f32 = 2.5;
/// Scales the cost of a state that has been searched before, and so has solved moves.
const VISITED_FACTOR: f32 = 0.8;

/// The caller's estimate for `part`, lowered if it has been searched before.
#[inline]
pub(crate) fn estimate_cost<S>(part: &UnsolvedPart<S>, store: &Store<'_, S>) -> f32 {
    let estimate = store.estimate_cost.as_ref();
    let cost = estimate.map_or(1.0, |estimate| estimate(&part.state) as f32);
    if part.possible_values == ValueSet::ALL {
        cost
    } else {
        cost * VISITED_FACTOR
    }
}

/// The cost of proving `query` true of a state with `moves` and `possible_values`. `stack` is scratch space.
pub(crate) fn estimate_proof_cost<S: Hash + Eq>(
    moves: &mut Moves<S>,
    mut possible_values: ValueSet,
    query: Query,
    stack: &mut MoveStack<S>,
    store: &Store<'_, S>,
) -> Result<f32, OutOfMemory> {
    let list = stack.push_list(moves, store)?;
    stack.remove_reached_values(list, &mut possible_values);
    let mut factor = 1.0;
    if let Query::Equals(value) = query {
        factor = if possible_values.contains(value) {
            MISSING_VALUE_FACTOR.powi(possible_values.count_below(value) as i32)
        } else {
            f32::MAX
        };
        stack.remove_refuted_parts(list, value);
    }
    let parts = stack.list_mut(list).1.iter();
    let costs = parts.map(|part| estimate_cost(part, store).powi(COST_EXPONENT));
    let cost = factor * (1.0 + costs.sum::<f32>());
    stack.truncate(list);
    Ok(cost)
}

/// Puts the cheapest move last, and within each move the cheapest part.
#[inline]
pub(crate) fn sort_by_cost<S>(sums: &mut [MoveSum], parts: &mut [UnsolvedPart<S>]) {
    for part in &*parts {
        let sum = &mut sums[part.move_index as usize];
        sum.cost = sum.cost.max(part.cost);
    }
    // Costs are not negative, so their bits have the same order.
    parts.sort_unstable_by_key(|part| {
        let move_cost = sums[part.move_index as usize].cost.to_bits();
        let move_key = u64::from(move_cost) << 32 | u64::from(part.move_index);
        Reverse((move_key, part.cost.to_bits()))
    });
}
