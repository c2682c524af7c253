//! The rules of `docs/packed-format.md`, one after the other.

use grundy_csr::MAX_NODES;
use grundy_formats::Error;
use grundy_formats::error::PackedError;
use grundy_formats::labels::{InvalidLabels, MAX_NAME_BYTES};

const HEADER_BYTES: usize = 48;

pub struct Header {
    has_levels: bool,
    has_numbers: bool,
    /// The length of each array, and the size of its elements.
    arrays: [(u64, u64); 7],
}

impl Header {
    pub fn read(bytes: &[u8]) -> Result<Self, PackedError> {
        require(bytes.starts_with(b"\x89GRUNDY\n"), PackedError::Magic)?;
        let field = |start: usize, len| {
            bytes
                .get(start..start + len)
                .map(number)
                .ok_or(PackedError::Header)
        };
        let version = field(8, 4)?;
        require(version == 1, PackedError::Version(version as u32))?;
        let (flags, n, l) = (field(12, 4)?, field(16, 4)?, field(20, 4)?);
        let (m, first, t) = (field(24, 8)?, field(32, 8)?, field(40, 8)?);
        let [levels, stones, numbers, names] = [0, 1, 2, 3].map(|bit| flags >> bit & 1);
        let is_consistent = flags < 12
            && n <= MAX_NODES.into()
            && (levels == 1 || l == 0)
            && (names == 1 || t == 0)
            && (numbers + names == 0 || first == 0)
            && first.checked_add(n.saturating_sub(1)).is_some();
        require(is_consistent, PackedError::Header)?;
        Ok(Self {
            has_levels: levels == 1,
            has_numbers: numbers == 1,
            arrays: [
                (n + 1, 8),
                (stones * n, 8),
                (numbers * n + names * (n + 1), 8),
                (m, 4),
                (levels * n, 4),
                (levels * (l + 1), 4),
                (t, 1),
            ],
        })
    }

    pub fn file_bytes(&self) -> u64 {
        let sizes = self
            .arrays
            .iter()
            .map(|(len, size)| len.saturating_mul(*size));
        sizes.fold(HEADER_BYTES as u64 + 4, u64::saturating_add)
    }
}

/// The successors of each node.
pub fn read(bytes: &[u8]) -> Result<Vec<Vec<usize>>, Error> {
    require(!bytes.is_empty(), grundy_formats::Fault::Empty)?;
    let header = Header::read(bytes)?;
    let (declared, found) = (header.file_bytes(), bytes.len() as u64);
    require(found >= declared, PackedError::TooShort(declared, found))?;
    require(found == declared, PackedError::TooLong(declared))?;
    let (covered, sum) = bytes.split_last_chunk().unwrap();
    require(
        crc32fast::hash(covered).to_le_bytes() == *sum,
        PackedError::Checksum,
    )?;

    let mut rest = &covered[HEADER_BYTES..];
    let [offsets, _, labels, targets, nodes, levels, text] = header.arrays.map(|(len, size)| {
        let array = rest.split_off(..(len * size) as usize).unwrap();
        Vec::from_iter(
            array
                .chunks(size as usize)
                .map(|bytes| number(bytes) as usize),
        )
    });
    require(
        offsets[0] == 0 && offsets.ends_with(&[targets.len()]),
        PackedError::Offsets,
    )?;
    let mut ranks = Vec::from_iter(0..nodes.len());
    ranks.sort_by_key(|&rank| nodes[rank]);
    require(
        ranks.iter().map(|&rank| nodes[rank]).eq(0..nodes.len()),
        PackedError::Ranks,
    )?;
    require(
        !header.has_levels || divides(&levels, nodes.len(), 1..=usize::MAX),
        PackedError::Levels,
    )?;
    if header.has_numbers {
        let ascend = labels.is_sorted_by(|a, b| a < b);
        require(ascend, PackedError::Labels(InvalidLabels::NotAscending))?;
    } else if !labels.is_empty() {
        let are_names = divides(&labels, text.len(), 1..=MAX_NAME_BYTES);
        require(are_names, PackedError::Labels(InvalidLabels::Offsets))?;
    }
    require(offsets.is_sorted(), PackedError::Offsets)?;
    let rows = Vec::from_iter(
        offsets
            .array_windows()
            .map(|&[start, end]| targets[start..end].to_vec()),
    );
    if !header.has_levels {
        require(
            targets.iter().all(|&node| node < rows.len()),
            PackedError::Targets,
        )?;
        return Ok(rows);
    }
    let find_level = |rank: usize| levels.partition_point(|&start| start <= rank);
    let are_levels = (0..rows.len()).all(|rank| {
        rows[rank]
            .iter()
            .all(|&next| find_level(next) < find_level(rank))
    }) && levels
        .array_windows()
        .all(|&[below, start, _]| rows[start].contains(&below));
    require(are_levels, PackedError::Levels)?;
    let get_row = |&rank: &usize| rows[rank].iter().map(|&next| nodes[next]).collect();
    Ok(ranks.iter().map(get_row).collect())
}

/// The mex of each node's successors, or `None` if there is a cycle.
pub fn values(successors: &[Vec<usize>]) -> Option<Vec<u32>> {
    let mut values = vec![None; successors.len()];
    loop {
        let before = values.clone();
        for (node, row) in successors.iter().enumerate() {
            if values[node].is_none() && row.iter().all(|&next| values[next].is_some()) {
                values[node] =
                    (0..).find(|&value| row.iter().all(|&next| values[next] != Some(value)));
            }
        }
        if values == before {
            return values.into_iter().collect();
        }
    }
}

/// Whether `offsets` run from 0 to `end` in steps of a permitted size.
fn divides(offsets: &[usize], end: usize, steps: std::ops::RangeInclusive<usize>) -> bool {
    (offsets.first(), offsets.last()) == (Some(&0), Some(&end))
        && offsets.is_sorted_by(|a, b| a <= b && steps.contains(&(*b - *a)))
}

fn number(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .rfold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn require<F>(condition: bool, error: F) -> Result<(), F> {
    if condition { Ok(()) } else { Err(error) }
}
