//! Random trees and counts.

use proptest::prelude::*;

use super::naive::{leaves, live, nim_sum};
use crate::Toward;

/// The parent of each node, the root being its own.
type Parents = Vec<u32>;

/// Trees from paths to stars, with parents first, whose leaves may differ in parity.
pub(super) fn any_trees() -> impl Strategy<Value = Parents> {
    let max_distance = prop::sample::select(vec![1, 2, 20, u32::MAX]);
    let stride = prop::sample::select(vec![1, 1, 3, 1000]);
    (
        prop::collection::vec(any::<u32>(), 0..600),
        max_distance,
        stride,
    )
        .prop_map(|(draws, max_distance, stride)| {
            let parent = |(child, draw): (u32, u32)| {
                (child - 1 - draw % child.min(max_distance)) / stride * stride
            };
            [0].into_iter()
                .chain((1..).zip(draws).map(parent))
                .collect()
        })
}

/// The same, with a child under each leaf of the other parity.
fn one_parity_trees() -> impl Strategy<Value = Parents> {
    (any_trees(), 0..2_u32).prop_map(|(mut parents, parity)| {
        let other_leaves = leaves(&parents)
            .into_iter()
            .filter(|leaf| leaf.depth % 2 != parity);
        parents.extend(other_leaves.map(|leaf| leaf.node));
        parents
    })
}

pub(super) fn directions() -> impl Strategy<Value = Toward> {
    prop::sample::select(vec![Toward::Leaves, Toward::Root])
}

/// Trees in any numbering, each with a direction that it can be played in.
pub(super) fn valid_trees() -> impl Strategy<Value = (Parents, Toward)> {
    prop_oneof![
        (renumbered(one_parity_trees()), Just(Toward::Leaves)),
        (renumbered(any_trees()), Just(Toward::Root)),
    ]
}

/// Reverses or shuffles the numbers of all nodes, of all but the root, of a range, or of none.
pub(super) fn renumbered(trees: impl Strategy<Value = Parents>) -> impl Strategy<Value = Parents> {
    let range = prop_oneof![
        Just((0, 9999)),
        Just((1, 9999)),
        (1..300_usize, 0..100_usize),
        Just((1, 0))
    ];
    (trees, range, any::<bool>()).prop_perturb(|(parents, (start, len), shuffle), mut random| {
        let mut numbers: Vec<_> = (0..parents.len() as u32).collect();
        let range = &mut numbers[start.min(parents.len())..(start + len).min(parents.len())];
        range.reverse();
        if shuffle {
            range.sort_by_cached_key(|_| random.next_u32());
        }
        let mut renumbered = parents.clone();
        for (&child, parent) in numbers.iter().zip(parents) {
            renumbered[child as usize] = numbers[parent as usize];
        }
        renumbered
    })
}

/// Counts of any width that are XORs of a few parts, so that many keys are equal or nearly so.
/// Half of the games have a nim-sum of zero.
pub(super) fn games() -> impl Strategy<Value = (Parents, Toward, Vec<u64>)> {
    let part = prop_oneof![
        any::<u64>(),
        (0..64).prop_map(|bit| 1_u64 << bit),
        Just(1_u64 << 63)
    ];
    let parts = prop::collection::vec(part, 0..8);
    let choices = (
        valid_trees(),
        parts,
        prop_oneof![0..=64_u32, 54..=64_u32],
        any::<bool>(),
    );
    choices.prop_perturb(
        |((parents, toward), parts, spare_bits, balanced), mut random| {
            let mut mix = || {
                parts
                    .iter()
                    .fold(0, |count, part| count ^ (part * (random.next_u64() & 1)))
            };
            let mut counts: Vec<_> = parents
                .iter()
                .map(|_| mix().unbounded_shr(spare_bits))
                .collect();
            // Sections then differ in width.
            counts
                .iter_mut()
                .take(random.next_u32() as usize % 200)
                .for_each(|count| *count %= 256);
            let live = live(&parents, toward);
            if balanced && let Some(node) = live.iter().position(|&is_live| is_live) {
                counts[node] ^= nim_sum(&live, &counts);
            }
            (parents, toward, counts)
        },
    )
}
