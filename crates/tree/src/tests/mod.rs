//! Trees of many blocks, against naive loops. Blocks are tiny here; the rules that these loops
//! assume are checked by a search of the game tree in `tests/`.

mod edges;
pub(crate) mod growth;
mod inputs;
mod naive;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rayon::prelude::*;

use crate::streaming::{CountsBuilder, ParitiesBuilder, TreeBuilder};
use crate::{Counts, Error, Position, Toward, Tree};
use inputs::{any_trees, directions, games, renumbered, valid_trees};
use naive::{edges, find_error, leaves, live, moves, nim_sum, root, sorted, swaps};

/// The batches, order and threads in which a slice reaches a builder.
#[derive(Clone, Copy, Debug)]
struct Schedule {
    batch_len: usize,
    backwards: bool,
    thread_count: usize,
}

fn schedules() -> impl Strategy<Value = Schedule> {
    (1..200_usize, any::<bool>(), 1..5_usize).prop_map(|(batch_len, backwards, thread_count)| {
        Schedule {
            batch_len,
            backwards,
            thread_count,
        }
    })
}

impl Schedule {
    fn run<R: Send>(self, work: impl FnOnce() -> R + Send) -> R {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.thread_count);
        pool.build().unwrap().install(work)
    }

    fn add_batches<T: Sync>(self, first: u32, items: &[T], add: impl Fn(u32, &[T]) + Sync) {
        let mut batches: Vec<_> = (first..)
            .step_by(self.batch_len)
            .zip(items.chunks(self.batch_len))
            .collect();
        if self.backwards {
            batches.reverse();
        }
        batches
            .into_iter()
            .par_bridge()
            .for_each(|(first, batch)| add(first, batch));
    }

    /// Builds the tree in every way that its root allows, which must agree.
    fn build_tree(self, parents: &[u32], toward: Toward) -> Result<Tree, Error> {
        let expected = Tree::from_parents(parents, toward);
        if parents[0] != 0 {
            return expected;
        }
        let tree = TreeBuilder::new(parents.len() as u32)?;
        let parities = ParitiesBuilder::new(parents.len() as u32)?;
        self.add_batches(1, &parents[1..], |first, batch| {
            tree.add(first, batch);
            parities.add(first, batch);
        });
        assert_eq!(tree.finish(toward), expected);
        assert_eq!(
            parities.finish(toward).as_ref(),
            expected.as_ref().ok().map(Tree::as_ref)
        );
        if toward == Toward::Leaves {
            assert_eq!(Tree::new(&parents[1..]), expected);
        }
        expected
    }

    fn build_position(self, parents: &[u32], toward: Toward, counts: &[u64]) -> Position {
        let builder = CountsBuilder::new();
        self.add_batches(0, counts, |first, batch| builder.add(first, batch));
        Position::new(self.build_tree(parents, toward).unwrap(), builder.finish()).unwrap()
    }
}

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 192,
        rng_seed: RngSeed::Fixed(812),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn trees_are_described((parents, toward) in valid_trees(), schedule in schedules()) {
        let tree = schedule.run(|| schedule.build_tree(&parents, toward))?;
        let nodes = 0..tree.node_count();
        let is_live: Vec<_> = nodes.clone().map(|node| tree.as_ref().is_live(node)).collect();
        prop_assert_eq!(is_live, live(&parents, toward));
        prop_assert!(nodes.filter_map(|node| Some((node, tree.parent(node)?))).eq(edges(&parents)));
        prop_assert_eq!(tree.root(), root(&parents));

        let leaves = leaves(&parents);
        prop_assert_eq!(tree.leaf_count() as usize, leaves.len());
        prop_assert_eq!(Some(schedule.run(|| tree.height())), leaves.iter().map(|leaf| leaf.depth).max());
    }

    #[test]
    fn errors_are_named(
        mut parents in renumbered(any_trees()),
        toward in directions(),
        changes in prop::collection::vec(any::<(usize, u32)>(), 0..6),
        schedule in schedules(),
    ) {
        let nodes = parents.len();
        for (child, parent) in changes {
            let (child, parent) = (child % nodes, parent % nodes as u32);
            if child != parent as usize {
                parents[child] = parent;
            }
        }
        prop_assert_eq!(schedule.run(|| schedule.build_tree(&parents, toward)).err(), find_error(&parents, toward));
    }

    #[test]
    fn answers_agree_with_naive_loops((parents, toward, counts) in games(), schedule in schedules()) {
        let live = live(&parents, toward);
        let expected = swaps(&live, &counts);
        let listed = schedule.run(|| {
            let position = schedule.build_position(&parents, toward, &counts);
            let nodes = 0..counts.len() as u32;
            assert_eq!(nodes.clone().map(|node| position.count(node)).collect::<Vec<_>>(), counts);
            assert_eq!(position.nim_sum().0, nim_sum(&live, &counts));
            assert_eq!(position.count_winning_swaps(), expected.len() as u64);

            let cut = nodes.end.min(schedule.batch_len as u32);
            let in_parts = position.winning_moves(0..cut).chain(position.winning_moves(cut..nodes.end));
            assert_eq!(sorted(in_parts), moves(&parents, toward, &live, &counts));
            position.winning_swaps().collect::<Vec<_>>()
        });

        let from_slices = Position::new(Tree::from_parents(parents, toward)?, Counts::new(&counts))?;
        prop_assert!(from_slices.winning_swaps().eq(listed.iter().copied()), "the order varies");
        prop_assert_eq!(sorted(listed), expected);
    }

    #[test]
    fn piles_add_up(nodes in 1..600_u32, piles in prop::collection::vec((any::<u32>(), 0..60), 0..40)) {
        let piles = piles.iter().map(|&(node, bit)| (node % 40 * 15 % nodes, 1_u64 << (bit % 58)));
        let mut counts = vec![0; nodes as usize];
        piles.clone().for_each(|(node, stones)| counts[node as usize] += stones);
        let star = || Tree::from_parents(vec![0; nodes as usize], Toward::Root);
        let sparse = Position::new(star()?, Counts::from_piles(nodes, piles)?)?;
        let dense = Position::new(star()?, Counts::new(&counts))?;
        prop_assert!((0..nodes).map(|node| sparse.count(node)).eq(counts));
        prop_assert_eq!(sparse.count_winning_swaps(), dense.count_winning_swaps());
        prop_assert!(sparse.winning_moves(0..nodes).eq(dense.winning_moves(0..nodes)));
    }
}
