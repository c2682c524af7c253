//! The location of some of a node's targets.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use grundy_runtime::spill::Address;

/// Contiguous targets of one node, to be read through a [`RowReader`](super::RowReader).
// From the high bits down: a flag, a segment, an offset in it, and a length. With the flag set, an
// entry of the index holds the start of a list of runs, and as much of their total length as fits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Run(pub(super) u64);

const LEN_BITS: u32 = 14;
const OFFSET_BITS: u32 = 24;
const LIST_FLAG: u64 = 1 << 63;

impl Run {
    /// A longer row is stored as several runs, so that no run exceeds a task.
    pub(super) const MAX_LEN: usize = (1 << LEN_BITS) - 1;
    /// The targets in a segment of 64 MiB.
    pub(super) const MAX_SEGMENT_LEN: usize = 1 << OFFSET_BITS;

    /// As many of the `targets`, counted from `address`, as fit a run.
    #[inline(always)]
    pub(super) fn new(address: Address, targets: Range<usize>) -> Self {
        let base = u64::from(address.segment) << OFFSET_BITS | u64::from(address.offset);
        let position = base + targets.start as u64;
        Self(position << LEN_BITS | targets.len().min(Self::MAX_LEN) as u64)
    }

    pub(super) fn from_list(list_start: usize, len: usize) -> Self {
        Self(LIST_FLAG | (list_start as u64) << LEN_BITS | len.min(Self::MAX_LEN) as u64)
    }

    #[inline(always)]
    pub(super) fn list_start(self) -> Option<usize> {
        (self.0 & LIST_FLAG != 0).then_some(((self.0 & !LIST_FLAG) >> LEN_BITS) as usize)
    }

    /// The address as one number. It fits a `u32` for the first 16 GiB of targets.
    #[inline(always)]
    pub(crate) fn position(self) -> u64 {
        self.0 >> LEN_BITS
    }

    #[inline(always)]
    pub(crate) fn to_address(position: u64) -> Address {
        Address {
            segment: (position >> OFFSET_BITS) as u32,
            offset: position as u32 % (1 << OFFSET_BITS),
        }
    }

    #[inline(always)]
    pub(crate) fn address(self) -> Address {
        Self::to_address(self.position())
    }

    /// The number of targets.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.0 as usize & Self::MAX_LEN
    }

    /// Whether there are no targets.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }
}
