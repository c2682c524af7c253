//! The answers by naive loops. `parents[node]` is a node's parent; the root is its own.

use crate::{Error, Leaf, Move, Swap, Toward};

pub(super) fn ancestors(parents: &[u32], node: u32) -> impl Iterator<Item = u32> {
    let parent = |&node: &u32| Some(parents[node as usize]).filter(|&parent| parent != node);
    std::iter::successors(Some(node), parent)
        .skip(1)
        .take(parents.len())
}

pub(super) fn depth(parents: &[u32], node: u32) -> u32 {
    ancestors(parents, node).count() as u32
}

/// From child to parent.
pub(super) fn edges(parents: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    (0..)
        .zip(parents.iter().copied())
        .filter(|(child, parent)| child != parent)
}

pub(super) fn root(parents: &[u32]) -> u32 {
    ancestors(parents, 0).last().unwrap_or(0)
}

pub(super) fn leaves(parents: &[u32]) -> Vec<Leaf> {
    let mut has_child = vec![false; parents.len()];
    for (_, parent) in edges(parents) {
        has_child[parent as usize] = true;
    }
    let leaves = (0..parents.len() as u32).filter(|&node| !has_child[node as usize]);
    leaves
        .map(|node| Leaf {
            node,
            depth: depth(parents, node),
        })
        .collect()
}

pub(super) fn live(parents: &[u32], toward: Toward) -> Vec<bool> {
    let parity = match toward {
        Toward::Leaves => leaves(parents)[0].depth % 2,
        Toward::Root => 1,
    };
    (0..parents.len() as u32)
        .map(|node| depth(parents, node) % 2 == parity)
        .collect()
}

pub(super) fn nim_sum(live: &[bool], counts: &[u64]) -> u64 {
    counts
        .iter()
        .zip(live)
        .filter(|(_, live)| **live)
        .fold(0, |sum, (count, _)| sum ^ count)
}

pub(super) fn find_error(parents: &[u32], toward: Toward) -> Option<Error> {
    for node in 0..parents.len() as u32 {
        if let Some(steps) = ancestors(parents, node).position(|ancestor| ancestor == node) {
            let cycle = [node]
                .into_iter()
                .chain(ancestors(parents, node).take(steps));
            return Some(Error::Cycle(cycle.collect()));
        }
    }
    if toward == Toward::Root {
        return None;
    }
    let leaves = leaves(parents);
    let leaf = |parity| leaves.iter().copied().find(|leaf| leaf.depth % 2 == parity);
    Some(Error::MixedParity {
        even: leaf(0)?,
        odd: leaf(1)?,
    })
}

pub(super) fn swaps(live: &[bool], counts: &[u64]) -> Vec<Swap> {
    let nim_sum = nim_sum(live, counts);
    let mut swaps = Vec::new();
    for low in 0..counts.len() {
        for high in low + 1..counts.len() {
            let change = if live[low] == live[high] {
                0
            } else {
                counts[low] ^ counts[high]
            };
            if change == nim_sum {
                swaps.push(Swap {
                    low: low as u32,
                    high: high as u32,
                });
            }
        }
    }
    swaps
}

pub(super) fn moves(parents: &[u32], toward: Toward, live: &[bool], counts: &[u64]) -> Vec<Move> {
    let nim_sum = nim_sum(live, counts);
    let steps: Vec<_> = match toward {
        Toward::Leaves => {
            let exits = leaves(parents).into_iter().map(|leaf| (leaf.node, None));
            edges(parents)
                .map(|(child, parent)| (parent, Some(child)))
                .chain(exits)
                .collect()
        }
        Toward::Root => edges(parents)
            .map(|(child, parent)| (child, Some(parent)))
            .collect(),
    };
    let winning = steps.into_iter().filter_map(|(from, to)| {
        let gain = |node: u32| {
            i128::from(counts[node as usize] ^ nim_sum) - i128::from(counts[node as usize])
        };
        let stones = if live[from as usize] {
            -gain(from)
        } else {
            gain(to?)
        };
        let stones = u64::try_from(stones).ok()?;
        (1..=counts[from as usize])
            .contains(&stones)
            .then_some(Move { from, to, stones })
    });
    sorted(winning)
}

pub(super) fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort();
    items
}
