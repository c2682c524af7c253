//! The caller's edges, split into blocks without a copy.

use grundy_runtime::cpu::run_vectorized;
use grundy_runtime::memory::reserve;
use grundy_runtime::tasks;

use crate::Error;
use crate::blocks::BLOCK_LEN;

/// Edges that each join two different nodes below `node_count`.
pub(super) struct EdgeList<'e> {
    pub(super) node_count: usize,
    /// Each has at most [`BLOCK_LEN`] edges.
    pub(super) blocks: Vec<&'e [[u32; 2]]>,
    pub(super) len: usize,
    /// The highest end of any edge.
    pub(super) max_node: u32,
    /// The two lowest nodes whose self-loops were left out.
    pub(super) loop_nodes: Vec<u32>,
}

impl<'e> EdgeList<'e> {
    pub(super) fn new(node_count: usize, batches: &[&'e [[u32; 2]]]) -> Result<Self, Error> {
        let blocks = batches.iter().flat_map(|batch| batch.chunks(BLOCK_LEN));
        let scanned = tasks::map(blocks, |block| {
            (
                block,
                run_vectorized(
                    #[inline(always)]
                    || scan_block(block),
                ),
            )
        });
        let max_node = scanned.iter().map(|&(_, (max, _))| max).fold(0, u32::max);
        if max_node as usize >= node_count {
            return Err(Error::NoSuchNode(max_node));
        }
        let (mut blocks, mut loop_nodes) = (Vec::new(), Vec::new());
        for (block, (_, has_loop)) in scanned {
            if !has_loop {
                blocks.push(block);
                continue;
            }
            let is_loop = |[source, target]: &[u32; 2]| source == target;
            reserve(&mut blocks, block.len());
            blocks.extend(block.split(is_loop).filter(|part| !part.is_empty()));
            loop_nodes.extend(
                block
                    .iter()
                    .filter(|edge| is_loop(edge))
                    .map(|edge| edge[0]),
            );
            loop_nodes.sort_unstable();
            loop_nodes.dedup();
            loop_nodes.truncate(2);
        }
        let len = blocks.iter().map(|block| block.len()).sum();
        Ok(Self {
            node_count,
            blocks,
            len,
            max_node,
            loop_nodes,
        })
    }
}

/// The highest node, and whether there is a self-loop.
#[inline(always)]
fn scan_block(edges: &[[u32; 2]]) -> (u32, bool) {
    edges
        .iter()
        .fold((0, false), |(max, has_loop), &[source, target]| {
            (max.max(source).max(target), has_loop | (source == target))
        })
}
