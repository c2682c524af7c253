//! Valid files, damaged. Mutating bytes alone would hardly ever give arrays that fit together.

use grundy_csr::{EdgeSlice, Rows};
use grundy_formats::labels::{Names, NodeNumbers};
use grundy_formats::{Labels, packed};
use libfuzzer_sys::arbitrary::{self, Arbitrary};

use crate::naive::Header;

/// A header that declares more than this keeps its mismatch.
const MAX_REPAIRED_BYTES: u64 = 1 << 14;

#[derive(Arbitrary, Debug)]
pub struct Recipe {
    nodes: u8,
    naming: Naming,
    has_stones: bool,
    /// Turns edges downward and drops loops, so that large graphs can be acyclic.
    is_downward: bool,
    keeps_length: bool,
    keeps_checksum: bool,
    damage: Vec<Damage>,
    edges: Vec<(u8, u8)>,
}

#[derive(Arbitrary, Debug)]
enum Naming {
    Range(u32),
    Numbers,
    Names,
}

/// Offsets wrap around the file.
#[derive(Arbitrary, Debug)]
enum Damage {
    Byte(u16, u8),
    Word(u16, u64),
    Swap(u16, u16),
    Resize(u16),
}

impl Recipe {
    /// The damaged file, with its length and checksum repaired so that later checks are reached.
    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = self.create_valid_bytes();
        self.damage
            .iter()
            .for_each(|damage| damage.apply(&mut bytes));
        if !self.keeps_length
            && let Ok(header) = Header::read(&bytes)
            && header.file_bytes() <= MAX_REPAIRED_BYTES
        {
            bytes.resize(header.file_bytes() as usize, 0);
        }
        if !self.keeps_checksum
            && let Some((covered, sum)) = bytes.split_last_chunk_mut()
        {
            *sum = crc32fast::hash(covered).to_le_bytes();
        }
        bytes
    }

    fn create_valid_bytes(&self) -> Vec<u8> {
        let count = u32::from(self.nodes);
        let offsets = Vec::from_iter((0..=u64::from(count)).map(|node| 2 * node));
        let numbers = &offsets[1..];
        let labels = match self.naming {
            Naming::Range(first) => Labels::Range {
                first: first.into(),
                count,
            },
            Naming::Numbers => Labels::Numbers(NodeNumbers::new(numbers).unwrap()),
            Naming::Names => {
                let text = Vec::from_iter((0..self.nodes).flat_map(|node| [b'n', node]));
                Labels::Names(Names::from_parts(&offsets, text).unwrap())
            }
        };
        let (stones, mut bytes) = (self.has_stones.then_some(numbers), Vec::new());
        packed::Writer::new(&self.rows())
            .write(&labels, stones, &mut bytes)
            .unwrap();
        bytes
    }

    fn rows(&self) -> Rows {
        let node = |byte: u8| byte.checked_rem(self.nodes).map(u32::from);
        let edge = |&(source, target)| match (node(source)?, node(target)?) {
            (a, b) if self.is_downward => (a != b).then_some((a.max(b), a.min(b))),
            edge => Some(edge),
        };
        let edges = Vec::from_iter(self.edges.iter().filter_map(edge));
        let Ok(rows) = Rows::build(EdgeSlice::new(self.nodes.into(), &edges).unwrap());
        rows
    }
}

impl Damage {
    fn apply(&self, bytes: &mut Vec<u8>) {
        let len = bytes.len();
        let wrap = |offset: u16| usize::from(offset) % len;
        match *self {
            _ if len == 0 => {}
            Self::Byte(at, byte) => bytes[wrap(at)] = byte,
            Self::Word(at, word) => {
                let slots = bytes[wrap(at) / 4 * 4..].iter_mut();
                slots
                    .zip(word.to_le_bytes())
                    .for_each(|(slot, byte)| *slot = byte);
            }
            Self::Swap(first, second) => bytes.swap(wrap(first), wrap(second)),
            Self::Resize(new_len) => bytes.resize(usize::from(new_len) % (len + 16), 0),
        }
    }
}
