//! Extreme shapes, and what is no position at all.

use std::panic::catch_unwind;

use grundy_tree::streaming::{CountsBuilder, ParitiesBuilder};
use grundy_tree::{Counts, Error, Leaf, MAX_NODES, Move, Position, Toward, Tree};

const NODES: u32 = 300_001;

fn position(counts: &[u64], parents: &[u32]) -> Position {
    Position::new(Tree::new(parents).unwrap(), Counts::new(counts)).unwrap()
}

/// A path that visits the nodes in steps of `stride`, which must be coprime to [`NODES`].
fn path(stride: u32) -> Vec<u32> {
    (1..NODES)
        .map(|node| (node + NODES - stride) % NODES)
        .collect()
}

#[test]
fn paths_in_any_numbering_overflow_no_stack() {
    for stride in [1, NODES - 1, 123_457] {
        let tree = Tree::new(&path(stride)).unwrap();
        assert_eq!((tree.height(), tree.leaf_count()), (NODES - 1, 1));
    }
}

#[test]
fn a_path_and_a_star_may_come_in_any_order_and_point_either_way() {
    for parents in [path(123_457), vec![0; NODES as usize - 1]] {
        let edge = |index: u64| {
            let child = (index * 7919 % u64::from(NODES - 1)) as u32 + 1;
            let parent = parents[child as usize - 1];
            if index.count_ones() % 2 == 1 {
                [child, parent]
            } else {
                [parent, child]
            }
        };
        let edges: Vec<_> = (0..u64::from(NODES - 1)).map(edge).collect();
        assert!(Tree::from_edges(NODES, &edges, Some(0), Toward::Leaves) == Tree::new(&parents));
    }
}

#[test]
fn a_ring_is_named_whole() {
    let parents: Vec<_> = (2..NODES).chain([1]).collect();
    assert_eq!(Tree::new(&parents), Err(Error::Cycle((1..NODES).collect())));
}

#[test]
fn answers_pass_32_bits_and_lists_start_at_once() {
    let nodes = u64::from(NODES);
    let star = position(
        &vec![u64::MAX; NODES as usize],
        &vec![0; NODES as usize - 1],
    );
    assert_eq!(star.count_winning_swaps(), nodes * (nodes - 1) / 2);
    assert_eq!(star.winning_swaps().take(10).count(), 10);

    // The odd number of live nodes hold 1 each, so any of them may take an idle node's 0.
    let counts: Vec<_> = (1..=nodes).map(|node| node % 2).collect();
    let path = position(&counts, &path(1));
    assert_eq!(path.count_winning_swaps(), nodes.div_ceil(2) * (nodes / 2));
    assert_eq!(path.winning_swaps().take(10).count(), 10);
}

#[test]
fn counts_that_differ_only_in_high_bits_stay_apart() {
    let counts: Vec<_> = (0..u64::from(NODES)).map(|node| (node / 2) << 45).collect();
    // The live counts are 0 to 150,000 times 2^45, and the idle ones all of those but the last.
    let nim_sum = (0..=NODES / 2).fold(0, |sum, count| sum ^ count);
    let matched = (0..=NODES / 2).filter(|count| count ^ nim_sum < NODES / 2);
    assert_eq!(
        position(&counts, &path(1)).count_winning_swaps(),
        matched.count() as u64
    );
}

#[test]
fn a_move_may_raise_a_count_by_64_bits() {
    let moves: Vec<_> = position(&[u64::MAX, 0, u64::MAX], &[0, 0])
        .winning_moves(0..3)
        .collect();
    let all = |from, to| Move {
        from,
        to,
        stones: u64::MAX,
    };
    assert_eq!(moves, [all(0, Some(1)), all(2, None)]);
}

#[test]
fn errors_are_typed() {
    let (even, odd) = (Leaf { node: 3, depth: 2 }, Leaf { node: 1, depth: 1 });
    assert_eq!(Tree::new(&[0, 0, 2]), Err(Error::MixedParity { even, odd }));
    assert_eq!(Tree::new(&[2, 2]), Err(Error::Cycle(vec![2])));
    for parent in [3, u32::MAX] {
        assert_eq!(
            Tree::new(&[1, parent]),
            Err(Error::ParentOutOfRange { child: 2, parent })
        );
    }
    for nodes in [0, u32::MAX] {
        assert_eq!(
            ParitiesBuilder::new(nodes).err(),
            Some(Error::NodeCount(nodes.into()))
        );
    }
    let mismatch = Position::new(Tree::new(&[]).unwrap(), Counts::new(&[]));
    assert_eq!(
        mismatch.err(),
        Some(Error::CountMismatch {
            nodes: 1,
            counts: 0
        })
    );
}

#[test]
fn errors_of_roots_edges_and_piles_are_typed() {
    let parents = |parents: &[u32]| Tree::from_parents(parents, Toward::Root).err();
    assert_eq!(parents(&[]), Some(Error::NodeCount(0)));
    assert_eq!(parents(&[1, 1, 2, 3]), Some(Error::NotConnected(1, 2)));
    assert_eq!(parents(&[2, 2, 1]), Some(Error::Cycle(vec![1, 2])));

    let edge = |nodes, root| Tree::from_edges(nodes, &[(0, 1)], root, Toward::Root).err();
    assert_eq!(edge(0, None), Some(Error::NodeCount(0)));
    assert_eq!(
        edge(u32::MAX, None),
        Some(Error::NodeCount(u32::MAX.into()))
    );
    assert_eq!(edge(1, None), Some(Error::NoSuchNode(1)));
    assert_eq!(edge(2, Some(2)), Some(Error::NoSuchNode(2)));
    assert_eq!(edge(MAX_NODES, None), Some(Error::NotConnected(0, 2)));

    let piles = |piles: [(u32, u64); 2]| Counts::from_piles(2, piles).err();
    assert_eq!(piles([(2, 1), (0, 1)]), Some(Error::NoSuchNode(2)));
    assert_eq!(
        piles([(1, u64::MAX), (1, 1)]),
        Some(Error::CountOverflow(1))
    );
}

#[test]
fn one_late_edge_may_point_the_other_way() {
    let mut edges = Vec::from_iter((1..NODES).map(|node| (node - 1, node)));
    edges[NODES as usize - 3] = (NODES - 2, NODES - 3);
    let tree = |root| Tree::from_edges(NODES, &edges, root, Toward::Leaves);
    assert!(tree(None) == Err(Error::UnclearRoot { candidates: None }));
    assert!(tree(Some(0)) == Tree::new(&path(1)));
}

#[test]
fn edges_that_point_either_way_need_a_root() {
    let edges = [(0, 2), (1, 2), (1, 3), (5, 3), (3, 4), (4, 7), (6, 7)];
    let tree = |root| Tree::from_edges(8, &edges, root, Toward::Root);
    assert_eq!(tree(None), Err(Error::UnclearRoot { candidates: None }));
    assert_eq!(
        tree(Some(0)),
        Tree::from_parents([0, 2, 0, 1, 3, 3, 7, 4], Toward::Root)
    );
}

#[test]
fn vectors_references_and_open_ranges_are_accepted() {
    let (parents, counts) = (vec![0, 0, 1], vec![0, 3, 1]);
    let tree = Tree::from_parents(&parents, Toward::Root).unwrap();
    let borrowed = Position::new(&tree, &counts).unwrap();
    let expected = [Move {
        from: 1,
        to: Some(0),
        stones: 3,
    }];
    assert!(borrowed.winning_moves(..).eq(expected));
    assert!(borrowed.winning_moves(1..=1).eq(expected));
    assert_eq!(
        Position::new(tree, [0, 3, 1])
            .unwrap()
            .winning_moves(2..)
            .count(),
        0
    );
}

#[test]
fn a_builder_panics_if_a_node_is_missing_or_repeated() {
    for batches in [&[(1, 1), (3, 1)][..], &[(1, 1), (1, 2)], &[(1, 3), (2, 1)]] {
        let build_parities = || {
            let builder = ParitiesBuilder::new(4).unwrap();
            batches
                .iter()
                .for_each(|&(first, len)| builder.add(first, &vec![0; len]));
            builder.finish(Toward::Root)
        };
        assert!(catch_unwind(build_parities).is_err(), "{batches:?}");
    }
    for batches in [
        [(0, 1), (2, 1)],
        [(0, 2), (1, 1)],
        [(0, 1), (4096, 1)],
        [(0, 4096), (0, 1)],
    ] {
        let build_counts = || {
            let builder = CountsBuilder::new();
            batches
                .iter()
                .for_each(|&(first, len)| builder.add(first, &vec![1; len]));
            builder.finish()
        };
        assert!(catch_unwind(build_counts).is_err(), "{batches:?}");
    }
}
