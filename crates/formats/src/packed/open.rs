//! Verifies a packed file's checksum, and reads all but its edges.

use std::io;
use std::sync::OnceLock;

use bytemuck::Pod;
use crc32fast::Hasher;
use grundy_runtime::budget;
use grundy_runtime::memory::{allocate_resident, allocate_zeroed};
use grundy_runtime::tasks::{Pipeline, split_range};

use super::edges::{BLOCK_ROWS, Reader};
use super::header::{HAS_LEVELS, HAS_NAMES, HAS_NUMBERS, HAS_STONES, Header};
use super::storage::Storage;
use crate::error::PackedError;
use crate::feed::CountSink;
use crate::labels::{Labels, Names, NodeNumbers};
use crate::{Error, Input, Limits};

/// The bytes that a task hashes and copies within the L2 cache.
const TASK_BYTES: usize = 256 << 10;

/// Takes one parallel pass. Sets `label_cell`, and gives `count_sink` any stones in order.
pub(crate) fn open<'a>(
    mut input: Input<'a>,
    limits: &Limits,
    count_sink: &CountSink<'_>,
    label_cell: &OnceLock<Labels<'static>>,
) -> Result<Reader<'a>, Error> {
    let header = Header::peek(&mut input)?;
    let storage = Storage::new(input, &header)?;
    let sizes = header.array_bytes().map(|len| len as usize);
    let [offsets, stones, labels, targets, nodes, levels, text] = sizes;
    let mut scanner = Scanner::default();
    scanner.scan(&storage, Header::BYTES + offsets + stones, &mut [])?;
    let labels = scanner.copy::<u64>(&storage, labels)?;
    let array_starts = [Header::BYTES, scanner.position];
    scanner.scan(&storage, targets, &mut [])?;
    let nodes = scanner.copy(&storage, nodes)?;
    let level_starts = scanner.copy(&storage, levels)?;
    let text = scanner.copy::<u8>(&storage, text)?;
    let checksum = scanner.checksum.finalize().to_le_bytes();
    let is_intact = storage.create_cursor(scanner.position).read(0..4)? == checksum;
    is_intact.ok_or(PackedError::Checksum)?;

    let block_offsets = read_block_offsets(&storage, &header)?;
    if header.has(HAS_LEVELS) {
        validate_ranks(&nodes, &level_starts)?;
    }
    let (first, count) = (header.first_label, header.node_count);
    let labels = match (header.has(HAS_NAMES), header.has(HAS_NUMBERS)) {
        (true, _) => Labels::Names(Names::from_parts(labels, text).map_err(PackedError::Labels)?),
        (_, true) => Labels::Numbers(NodeNumbers::new(labels).map_err(PackedError::Labels)?),
        _ => Labels::Range { first, count },
    };
    let labels = label_cell.get_or_init(|| labels);
    let mut cursor = storage.create_cursor(Header::BYTES + offsets);
    for part in split_range(0..stones, TASK_BYTES) {
        budget::checkpoint();
        let first = (part.start / size_of::<u64>()) as u32;
        let counts = bytemuck::pod_collect_to_vec(cursor.read(part)?);
        if let Some(index) = limits.find_invalid_count(&counts) {
            limits.check_pile(labels.get(first + index as u32), counts[index])?;
        }
        count_sink(first, &counts);
    }
    Ok(Reader {
        storage,
        node_count: count,
        has_stones: header.has(HAS_STONES),
        array_starts,
        block_offsets,
        levels: (nodes, level_starts),
    })
}

fn read_block_offsets(storage: &Storage<'_>, header: &Header) -> Result<Vec<usize>, Error> {
    let (mut cursor, mut offsets) = (storage.create_cursor(Header::BYTES), Vec::new());
    let row_count = header.node_count as usize;
    for row in (0..row_count).step_by(BLOCK_ROWS).chain([row_count]) {
        let offset: u64 = bytemuck::pod_read_unaligned(cursor.read(8 * row..8 * (row + 1))?);
        offsets.push(offset as usize);
    }
    let spans_edges = offsets[0] == 0 && offsets.ends_with(&[header.edge_count as usize]);
    (spans_edges && offsets.is_sorted()).ok_or(PackedError::Offsets)?;
    Ok(offsets)
}

fn validate_ranks(nodes: &[u32], level_starts: &[u32]) -> Result<(), PackedError> {
    let mut seen = allocate_zeroed::<u64>(nodes.len().div_ceil(64));
    for &node in nodes.iter().filter(|&&node| (node as usize) < nodes.len()) {
        seen[node as usize / 64] |= 1 << (node % 64);
    }
    let node_count = seen.iter().map(|word| word.count_ones()).sum();
    (node_count as usize == nodes.len()).ok_or(PackedError::Ranks)?;
    let spans_ranks = level_starts[0] == 0 && level_starts.ends_with(&[node_count]);
    (spans_ranks && level_starts.is_sorted_by(|start, end| start < end)).ok_or(PackedError::Levels)
}

/// Hashes a file from front to back.
#[derive(Default)]
struct Scanner {
    position: usize,
    checksum: Hasher,
}

impl Scanner {
    fn copy<T: Pod>(&mut self, storage: &Storage<'_>, len: usize) -> io::Result<Vec<T>> {
        let mut array = allocate_resident(len / size_of::<T>());
        self.scan(storage, len, bytemuck::cast_slice_mut(&mut array))?;
        Ok(array)
    }

    /// Hashes the next `len` bytes in parallel, and copies them to `output` unless that is empty.
    fn scan(&mut self, storage: &Storage<'_>, len: usize, output: &mut [u8]) -> io::Result<()> {
        let (start, mut outputs) = (self.position, output.chunks_mut(TASK_BYTES));
        self.position += len;
        let parts = split_range(0..len, TASK_BYTES).map(|part| (part, outputs.next()));
        let pipeline = Pipeline::over(parts, || (storage.create_cursor(start), Hasher::new()))
            .parallel(|((part, output), (cursor, hasher))| {
                let bytes = cursor.read(part.clone())?;
                hasher.reset();
                hasher.update(bytes);
                if let Some(output) = output {
                    output.copy_from_slice(bytes);
                }
                Ok(())
            })
            .in_order(|(_, (_, hasher))| {
                self.checksum.combine(hasher);
                Ok(())
            });
        pipeline.run().1
    }
}
