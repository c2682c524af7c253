//! The stones on each node, stored as narrowly as they allow.
//!
//! Nodes are grouped in *sections* of a fixed size, each as wide as its largest count, so one huge
//! count widens little. Threads pack sections into slabs of their own, in whatever order they come.

mod builder;
mod constructors;

use std::fmt;
use std::ops::Range;

use grundy_partition::Width;
use grundy_runtime::cpu::{iter_set_bits, prefetch};
use grundy_runtime::memory::Slab;
use grundy_runtime::tasks::split_range;

use crate::node_set::{NodeSet, WORD_BITS};

pub use builder::CountsBuilder;

/// The nodes in a section: far fewer than in a usual batch, so that few sections straddle two.
const SECTION_LEN: usize = if cfg!(test) { WORD_BITS } else { 4096 };
/// The bytes that follow every section, so that 64 counts of any width can be sliced from any start.
const WINDOW_BYTES: usize = 8 * (WORD_BITS + 1);

/// The number of stones on each node, in about as many bytes as it needs. A slice, an array or a
/// vector of `u64` converts into it.
#[derive(Clone)]
pub struct Counts {
    len: usize,
    /// The significant bits of the largest count; at least 1.
    pub(crate) bit_width: u32,
    slabs: Vec<Slab>,
    sections: Vec<Section>,
}

#[derive(Clone, Copy, Debug)]
struct Section {
    offset: u32,
    slab_index: u16,
    width: Width,
}

impl Counts {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn get(&self, node: u32) -> u64 {
        let (width, bytes) = self.locate(node as usize);
        width.read_word(bytes)
    }

    /// The word that holds a count may lie across two cache lines.
    #[inline]
    pub(crate) fn prefetch(&self, node: u32) {
        let (_, bytes) = self.locate(node as usize);
        prefetch(bytes, 0);
        prefetch(bytes, size_of::<u64>() - 1);
    }

    /// Visits each of the `members` in a block of `nodes` with its count, in ascending order.
    #[inline(always)]
    pub(crate) fn for_each_member(
        &self,
        nodes: Range<usize>,
        members: &NodeSet,
        mut visit: impl FnMut(u32, u64),
    ) {
        for nodes in split_range(nodes, SECTION_LEN) {
            let (width, bytes) = self.locate(nodes.start);
            let words = &members.words[nodes.start / WORD_BITS..nodes.end.div_ceil(WORD_BITS)];
            for (first, &word) in (0..).step_by(WORD_BITS).zip(words) {
                // With a fixed length and the mask, the loop needs no bounds check.
                let window = &bytes[first * width.bytes()..][..WINDOW_BYTES];
                for bit in iter_set_bits(word) {
                    let offset = bit as usize * width.bytes() % (8 * WORD_BITS);
                    visit(
                        (nodes.start + first) as u32 + bit,
                        width.read_word(&window[offset..]),
                    );
                }
            }
        }
    }

    /// The width of a node's section, and the bytes from its count on.
    #[inline]
    fn locate(&self, node: usize) -> (Width, &[u8]) {
        let section = self.sections[node / SECTION_LEN];
        let offset = section.offset as usize + node % SECTION_LEN * section.width.bytes();
        let bytes = self.slabs[usize::from(section.slab_index)].as_padded_slice();
        (section.width, &bytes[offset..])
    }
}

impl fmt::Debug for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = (0..self.len as u32).map(|node| self.get(node));
        f.debug_list().entries(counts).finish()
    }
}
