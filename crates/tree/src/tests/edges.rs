//! Trees from edges, against a search from the root and the root's rule taken word for word.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::inputs::{any_trees, directions, renumbered};
use super::{Schedule, config, naive, schedules};
use crate::{Error, Toward, Tree};

type Edge = (u32, u32);

/// A number of nodes, and edges that point one way, either way or both ways. Some may repeat, be
/// loops, be missing or be too many.
fn edge_lists() -> impl Strategy<Value = (u32, Vec<Edge>)> {
    let trees = prop_oneof![
        any_trees(),
        any_trees().prop_map(|tree| tree[..tree.len().min(4)].to_vec())
    ];
    let few = || prop::sample::select(vec![0, 0, 0, 0, 0, 1, 1, 2]);
    let choices = (renumbered(trees), 0..5_usize, [few(), few(), few(), few()]);
    choices.prop_perturb(
        |(parents, style, [missing, extra, loops, repeats]), mut random| {
            let nodes = parents.len() as u32;
            let mut edges = Vec::new();
            for (child, parent) in naive::edges(&parents) {
                let both = [(child, parent), (parent, child)];
                edges.extend(match style {
                    0 | 1 => &both[style..=style],
                    2 => &both[random.next_u32() as usize % 2..][..1],
                    3 => &both[..1 + usize::from(child == 1)],
                    _ => &both,
                });
            }
            edges.sort_by_cached_key(|_| random.next_u32());
            edges.truncate(edges.len().saturating_sub(missing));
            edges.extend_from_within(..edges.len().min(repeats * repeats * repeats));
            let mut node = || random.next_u32() % nodes;
            edges.extend((0..extra).map(|_| (node(), node())));
            edges.extend((0..loops).map(|_| node()).map(|node| (node, node)));
            edges.sort_by_cached_key(|_| random.next_u32());
            (nodes, edges)
        },
    )
}

struct Graph {
    neighbours: Vec<BTreeSet<u32>>,
    links: Vec<Edge>,
    loops: BTreeSet<u32>,
}

impl Graph {
    fn new(nodes: u32, edges: &[Edge]) -> Self {
        let (loops, links): (Vec<Edge>, _) = edges.iter().partition(|(a, b)| a == b);
        let mut neighbours = vec![BTreeSet::new(); nodes as usize];
        for &(a, b) in &links {
            neighbours[a as usize].insert(b);
            neighbours[b as usize].insert(a);
        }
        let loops = loops.into_iter().map(|(node, _)| node).collect();
        Self {
            neighbours,
            links,
            loops,
        }
    }

    /// The node from which a search reaches each one, if it does.
    fn search(&self, root: u32) -> Vec<Option<u32>> {
        let (mut parents, mut stack) = (vec![None; self.neighbours.len()], vec![(root, root)]);
        while let Some((node, parent)) = stack.pop() {
            if parents[node as usize].is_none() {
                parents[node as usize] = Some(parent);
                stack.extend(
                    self.neighbours[node as usize]
                        .iter()
                        .map(|&next| (next, node)),
                );
            }
        }
        parents
    }

    fn is_tree(&self) -> bool {
        let ends: usize = self.neighbours.iter().map(BTreeSet::len).sum();
        ends / 2 + 1 == self.neighbours.len() && !self.search(0).contains(&None)
    }

    fn roots(&self) -> Vec<u32> {
        if !self.loops.is_empty() {
            return self.loops.iter().copied().collect();
        }
        let qualifies = |&root: &u32| {
            let parents = self.search(root);
            let is_parent = |parent, child: u32| parents[child as usize] == Some(parent);
            self.links.iter().all(|&(a, b)| is_parent(a, b))
                || self.links.iter().all(|&(a, b)| is_parent(b, a))
        };
        // No edge enters the one kind of root, and none leaves the other.
        let ends: (BTreeSet<_>, BTreeSet<_>) = self.links.iter().copied().unzip();
        let nodes = 0..self.neighbours.len() as u32;
        let first_without = |ends: BTreeSet<u32>| nodes.clone().find(|node| !ends.contains(node));
        let candidates = first_without(ends.0)
            .into_iter()
            .chain(first_without(ends.1));
        BTreeSet::from_iter(candidates)
            .into_iter()
            .filter(qualifies)
            .collect()
    }

    fn check(&self, root: Option<u32>, toward: Toward, result: Result<Tree, Error>) {
        match (result, self.is_tree()) {
            (Err(Error::EdgeCycle(cycle)), false) => {
                let nodes = BTreeSet::from_iter(&cycle);
                assert!(
                    cycle.len() >= 3
                        && nodes.len() == cycle.len()
                        && nodes.first() == Some(&&cycle[0])
                );
                for (&node, next) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
                    assert!(self.neighbours[node as usize].contains(next));
                }
            }
            (Err(Error::NotConnected(a, b)), false) => assert_eq!(self.search(a)[b as usize], None),
            (result, false) => panic!("no tree, yet {result:?}"),
            (result, true) => match (
                &root.map_or_else(|| self.roots(), |root| vec![root])[..],
                result,
            ) {
                (&[root], result) => {
                    let parents: Vec<_> = self.search(root).into_iter().flatten().collect();
                    assert_eq!(result, Tree::from_parents(parents, toward));
                }
                (roots, Err(Error::UnclearRoot { candidates })) => {
                    let named = naive::sorted(candidates.into_iter().flatten());
                    assert_eq!(named, roots[..roots.len().min(2)]);
                }
                (roots, result) => panic!("the roots are {roots:?}, yet {result:?}"),
            },
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, ..config() })]

    #[test]
    fn edges_give_their_tree_or_their_error(
        (nodes, edges) in edge_lists(),
        root in prop_oneof![Just(None), Just(Some(0)), any::<Option<u32>>()],
        toward in directions(),
        schedule @ Schedule { batch_len, .. } in schedules(),
    ) {
        let root = root.map(|root| root % nodes);
        let result = Tree::from_edges(nodes, &edges, root, toward);
        let reversed = Vec::from_iter(edges.iter().rev().map(|&edge| edge.into()));
        let batches = Vec::from_iter(reversed.chunks(batch_len));
        let again = schedule.run(|| Tree::from_edge_batches(nodes, &batches, root, toward));
        prop_assert_eq!(&result, &again, "the order matters");
        Graph::new(nodes, &edges).check(root, toward, result);
    }
}
