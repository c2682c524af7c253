//! Counts from a slice or from piles.

use grundy_runtime::memory::reserve;
use grundy_runtime::tasks;
use rayon::slice::ParallelSliceMut;

use super::builder::CountsBuilder;
use super::{Counts, SECTION_LEN};
use crate::Error;
use crate::blocks::split_blocks;

impl Counts {
    /// Stores `counts[node]` for each node, in linear time.
    ///
    /// # Panics
    /// If there are more than [`MAX_NODES`](crate::MAX_NODES).
    pub fn new(counts: &[u64]) -> Self {
        let builder = CountsBuilder::new();
        tasks::for_each(split_blocks(counts.len()), |nodes| {
            builder.add(nodes.start as u32, &counts[nodes]);
        });
        builder.finish()
    }

    /// Stores piles of stones, each a node and a count, in any order. Piles on one node add up, and
    /// the other nodes below `node_count` are empty.
    ///
    /// Beyond sorting the piles, it takes time and memory only for those runs of 4,096 nodes that
    /// have a pile, and a few bytes for each other run.
    ///
    /// # Errors
    /// [`Error::NoSuchNode`] or [`Error::CountOverflow`].
    pub fn from_piles(
        node_count: u32,
        piles: impl IntoIterator<Item = (u32, u64)>,
    ) -> Result<Self, Error> {
        let mut collected = Vec::new();
        for pile in piles {
            reserve(&mut collected, 1);
            collected.push(pile);
        }
        Self::sum_piles(node_count, collected)
    }

    fn sum_piles(node_count: u32, mut piles: Vec<(u32, u64)>) -> Result<Self, Error> {
        piles.par_sort_unstable_by_key(|&(node, _)| node);
        if let Some(&(node, _)) = piles.last().filter(|&&(node, _)| node >= node_count) {
            return Err(Error::NoSuchNode(node));
        }
        let builder = CountsBuilder::new();
        let get_section = |&(node, _): &(u32, u64)| node as usize / SECTION_LEN;
        let results = tasks::map(
            piles.chunk_by(|a, b| get_section(a) == get_section(b)),
            |piles| {
                let mut counts = [0_u64; SECTION_LEN];
                for &(node, stones) in piles {
                    let count = &mut counts[node as usize % SECTION_LEN];
                    *count = count
                        .checked_add(stones)
                        .ok_or(Error::CountOverflow(node))?;
                }
                builder.store(get_section(&piles[0]), &counts);
                Ok(())
            },
        );
        results.into_iter().collect::<Result<(), _>>()?;
        Ok(builder.finish_with_zeros(node_count as usize))
    }
}

impl<T: AsRef<[u64]>> From<T> for Counts {
    fn from(counts: T) -> Self {
        Self::new(counts.as_ref())
    }
}
