//! The fixed start of a file, and the sizes that follow from it.

use bytemuck::{Pod, Zeroable};
use grundy_csr::MAX_NODES;

use crate::error::PackedError;
use crate::{Error, Fault, GraphSize, Input, Labels};

/// The first bytes of every packed file.
pub(crate) const MAGIC: [u8; 8] = *b"\x89GRUNDY\n";
const VERSION: u32 = 1;

pub(super) const HAS_LEVELS: u32 = 1 << 0;
pub(super) const HAS_STONES: u32 = 1 << 1;
pub(super) const HAS_NUMBERS: u32 = 1 << 2;
pub(super) const HAS_NAMES: u32 = 1 << 3;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Header {
    magic: [u8; 8],
    version: u32,
    flags: u32,
    pub(super) node_count: u32,
    level_count: u32,
    pub(super) edge_count: u64,
    /// The label of node 0, if the labels are consecutive numbers.
    pub(super) first_label: u64,
    name_bytes: u64,
}

impl Header {
    pub(super) const BYTES: usize = size_of::<Self>();

    /// There are no `level_starts` if the file has no levels.
    pub(super) fn new(
        labels: &Labels<'_>,
        edge_count: u64,
        level_starts: &[u32],
        has_stones: bool,
    ) -> Self {
        let mut header = Self {
            magic: MAGIC,
            version: VERSION,
            flags: if has_stones { HAS_STONES } else { 0 },
            node_count: labels.len(),
            edge_count,
            ..Self::zeroed()
        };
        if let Some(level_count) = level_starts.len().checked_sub(1) {
            header.flags |= HAS_LEVELS;
            header.level_count = level_count as u32;
        }
        match labels {
            Labels::Range { first, .. } => header.first_label = *first,
            Labels::Numbers(_) => header.flags |= HAS_NUMBERS,
            Labels::Names(names) => {
                header.flags |= HAS_NAMES;
                header.name_bytes = names.text().len() as u64;
            }
        }
        header
    }

    /// Parses the header, and leaves it unread.
    pub(crate) fn peek(input: &mut Input<'_>) -> Result<Self, Error> {
        let bytes = input.peek(Self::BYTES)?;
        (!bytes.is_empty()).ok_or(Fault::Empty)?;
        let rest = bytes.strip_prefix(&MAGIC).ok_or(PackedError::Magic)?;
        // Another version may have a shorter header.
        let version = u32::from_le_bytes(*rest.first_chunk().ok_or(PackedError::Header)?);
        (version == VERSION).ok_or(PackedError::Version(version))?;
        let header = bytes.get(..Self::BYTES).map(bytemuck::pod_read_unaligned);
        let header = header.filter(Self::is_consistent);
        Ok(header.ok_or(PackedError::Header)?)
    }

    /// The declared size. A reader copies the labels, the ranks and the levels.
    pub(crate) fn size(&self) -> GraphSize {
        let [_, _, labels, _, nodes, levels, text] = self.array_bytes();
        GraphSize {
            node_count: self.node_count.into(),
            edge_count: self.edge_count,
            label_bytes: text.saturating_add(labels + nodes + levels),
        }
    }

    /// Whether all flags are known, all unused fields are zero, and all labels fit 64 bits.
    pub(super) fn is_consistent(&self) -> bool {
        let last_node = u64::from(self.node_count.saturating_sub(1));
        let labels_fit = match self.flags & !(HAS_LEVELS | HAS_STONES) {
            0 => self.name_bytes == 0 && self.first_label.checked_add(last_node).is_some(),
            HAS_NUMBERS => self.name_bytes == 0 && self.first_label == 0,
            HAS_NAMES => self.first_label == 0,
            _ => false,
        };
        let levels_fit = self.has(HAS_LEVELS) || self.level_count == 0;
        labels_fit && levels_fit && self.node_count <= MAX_NODES
    }

    pub(super) fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    /// The size of each array, in the order of the file. One that would overflow saturates, and so
    /// matches no file.
    pub(super) fn array_bytes(&self) -> [u64; 7] {
        let (nodes, levels) = (u64::from(self.node_count), u64::from(self.level_count));
        let with = |flag, len| if self.has(flag) { len } else { 0 };
        [
            8 * (nodes + 1),
            8 * with(HAS_STONES, nodes),
            8 * (with(HAS_NUMBERS, nodes) + with(HAS_NAMES, nodes + 1)),
            self.edge_count.saturating_mul(4),
            4 * with(HAS_LEVELS, nodes),
            4 * with(HAS_LEVELS, levels + 1),
            self.name_bytes,
        ]
    }

    pub(super) fn file_bytes(&self) -> u64 {
        let fixed_bytes = (Self::BYTES + size_of::<u32>()) as u64;
        let sizes = self.array_bytes().into_iter();
        sizes.fold(fixed_bytes, u64::saturating_add)
    }
}
