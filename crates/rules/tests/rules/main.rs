//! The tests of `grundy-rules`, in one binary.

mod cycles;
mod explore;
mod games;
mod growth;
mod limits;
mod memory;
#[path = "../oracle/mod.rs"]
mod oracle;
mod values;

use std::hash::Hash;
use std::sync::LazyLock;

use grundy_rules::{Moves, Solver};
use grundy_runtime::TrackingAllocator;
use rayon::{ThreadPool, ThreadPoolBuilder};

#[global_allocator]
static ALLOCATOR: TrackingAllocator = TrackingAllocator::SYSTEM;

static POOLS: LazyLock<[ThreadPool; 3]> = LazyLock::new(|| {
    [1, 2, 5].map(|count| ThreadPoolBuilder::new().num_threads(count).build().unwrap())
});

fn for_each_pool(test: impl Fn() + Sync) {
    POOLS.iter().for_each(|pool| pool.install(&test));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Search {
    Exhaustive,
    Pruned,
}

const SEARCHES: [Search; 2] = [Search::Exhaustive, Search::Pruned];

/// Boxed, so that each type of state is compiled once.
type BoxedSolver<'a, S> = Solver<'a, S, Box<dyn Fn(&S, &mut Moves<S>) + Send + Sync + 'a>>;

impl Search {
    fn create_solver<'a, S: Hash + Eq + Send + Sync>(
        self,
        rule: impl Fn(&S, &mut Moves<S>) + Send + Sync + 'a,
    ) -> BoxedSolver<'a, S> {
        match self {
            Self::Exhaustive => Solver::new(Box::new(rule)),
            Self::Pruned => Solver::pruned(Box::new(rule)),
        }
    }
}
