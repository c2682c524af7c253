//! Packs batches of counts into sections.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Mutex;

use grundy_partition::Width;
use grundy_runtime::cpu::run_vectorized;
use grundy_runtime::memory::Slab;
use grundy_runtime::tasks::{lock, split_range};
use thread_local::ThreadLocal;

use super::{Counts, SECTION_LEN, Section, WINDOW_BYTES};
use crate::MAX_NODES;

const ONE_COUNT_EACH: &str = "every node needs exactly one count";

/// Collects [`Counts`] from batches. Memory grows with the counts that are added.
#[derive(Debug, Default)]
pub struct CountsBuilder {
    writers: ThreadLocal<RefCell<Writer>>,
    /// The counts so far of each incomplete section, and how many have been added.
    partial_sections: Mutex<BTreeMap<usize, (Vec<u64>, usize)>>,
}

/// What one thread has stored.
#[derive(Debug, Default)]
struct Writer {
    slabs: Vec<Slab>,
    /// With their indices.
    sections: Vec<(usize, Section)>,
    /// The OR of all counts.
    all_bits: u64,
}

impl CountsBuilder {
    /// An empty builder.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the counts of the nodes from `first` on, in linear time. Every node must be given its
    /// count exactly once.
    ///
    /// # Panics
    /// If they go beyond [`MAX_NODES`].
    pub fn add(&self, first: u32, counts: &[u64]) {
        let (first, end) = (first as usize, first as usize + counts.len());
        assert!(end <= MAX_NODES as usize, "too many counts");
        for nodes in split_range(first..end, SECTION_LEN) {
            let (index, counts) = (
                nodes.start / SECTION_LEN,
                &counts[nodes.start - first..nodes.end - first],
            );
            if counts.len() == SECTION_LEN {
                self.store(index, counts);
            } else if let Some(section) = self.add_part(index, nodes.start % SECTION_LEN, counts) {
                self.store(index, &section);
            }
        }
    }

    /// Adds part of a section, and returns the section if that completes it.
    fn add_part(&self, index: usize, offset: usize, counts: &[u64]) -> Option<Vec<u64>> {
        let mut sections = lock(&self.partial_sections);
        let (section, added_count) = sections.entry(index).or_default();
        let end = offset + counts.len();
        section.resize(section.len().max(end), 0);
        section[offset..end].copy_from_slice(counts);
        *added_count += counts.len();
        if *added_count != SECTION_LEN {
            return None;
        }
        sections.remove(&index).map(|(section, _)| section)
    }

    pub(super) fn store(&self, index: usize, counts: &[u64]) {
        let all_bits = run_vectorized(
            #[inline(always)]
            || counts.iter().fold(0, |all_bits, count| all_bits | count),
        );
        let width = Width::of_bits(all_bits.bit_width());
        let byte_count = counts.len() * width.bytes();
        let writer = &mut *self.writers.get_or_default().borrow_mut();
        let slab = match writer.slabs.last_mut() {
            Some(slab) if slab.spare_capacity() >= byte_count + WINDOW_BYTES => slab,
            full_slab => {
                let capacity = full_slab.map_or(0, |slab| slab.next_capacity());
                writer
                    .slabs
                    .push_mut(Slab::with_capacity(capacity.max(byte_count + WINDOW_BYTES)))
            }
        };
        let offset = slab.len() as u32;
        width.pack(counts, slab.append(byte_count));
        let slab_index = writer.slabs.len() as u16 - 1;
        writer.sections.push((
            index,
            Section {
                offset,
                slab_index,
                width,
            },
        ));
        writer.all_bits |= all_bits;
    }

    /// The counts that were added. Copies none of them.
    ///
    /// # Panics
    /// If a node below the highest has no count, or if too many counts were added.
    pub fn finish(mut self) -> Counts {
        let sections = self
            .writers
            .iter_mut()
            .flat_map(|writer| &writer.get_mut().sections);
        let mut indices = Vec::from_iter(sections.map(|&(index, _)| index));
        indices.sort_unstable();
        let full_count = indices.len();
        let mut last_counts = Vec::new();
        for (index, (counts, added_count)) in std::mem::take(&mut *lock(&self.partial_sections)) {
            assert!(
                index == full_count && added_count == counts.len(),
                "{ONE_COUNT_EACH}"
            );
            self.store(index, &counts);
            last_counts = counts;
        }
        assert!(indices.into_iter().eq(0..full_count), "{ONE_COUNT_EACH}");
        self.finish_with_zeros(full_count * SECTION_LEN + last_counts.len())
    }

    /// The counts of `len` nodes. All sections that were not stored share one of zeros.
    pub(super) fn finish_with_zeros(self, len: usize) -> Counts {
        let mut slabs = vec![Slab::with_capacity(SECTION_LEN + WINDOW_BYTES)];
        let zeros = Section {
            offset: 0,
            slab_index: 0,
            width: Width::of_bits(1),
        };
        let (mut sections, mut all_bits) = (vec![zeros; len.div_ceil(SECTION_LEN)], 1);
        for writer in self.writers.into_iter().map(RefCell::into_inner) {
            for (index, mut section) in writer.sections {
                section.slab_index += slabs.len() as u16;
                sections[index] = section;
            }
            slabs.extend(writer.slabs);
            all_bits |= writer.all_bits;
        }
        Counts {
            len,
            bit_width: all_bits.bit_width(),
            slabs,
            sections,
        }
    }
}
