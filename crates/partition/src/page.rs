//! The pages in which one scatter stores its records.

use grundy_runtime::memory::PADDING;
use grundy_runtime::spill::{Address, SpillBuffer};

use crate::width::{WORD_BYTES, Width};

/// The most records in a page, however narrow they are.
pub(crate) const MAX_PAGE_RECORDS: usize = 512;

/// The pages of one bucket.
#[derive(Clone, Debug, Default)]
pub(crate) struct PageList {
    /// Each with its number of records. A page that is still open counts as full.
    pub(crate) pages: Vec<(Address, u32)>,
    pub(crate) record_count: usize,
}

/// The records of a finished scatter.
#[derive(Debug)]
pub(crate) struct PageStore {
    pub(crate) width: Width,
    pub(crate) buffer: SpillBuffer<u8>,
    pub(crate) buckets: Vec<PageList>,
}

/// A page with at least one record.
#[derive(Clone, Copy)]
pub(crate) struct Page<'p> {
    /// Starts with the records, or is empty if they have been spilled.
    bytes: &'p [u8],
    pub(crate) record_count: usize,
    store: &'p PageStore,
    address: Address,
}

impl PageStore {
    /// A bucket's pages, in the order in which they were written.
    pub(crate) fn iter_pages(&self, bucket: usize) -> impl Iterator<Item = Page<'_>> + Clone {
        (self.buckets[bucket].pages.iter()).map(move |&(address, record_count)| Page {
            bytes: self.buffer.get_in_memory(address),
            record_count: record_count as usize,
            store: self,
            address,
        })
    }
}

impl Page<'_> {
    /// Fills `records`, which is as long as the page, and meanwhile prefetches `later_page`.
    pub(crate) fn unpack(self, records: &mut [u64], later_page: Self) {
        let PageStore { width, buffer, .. } = self.store;
        if self.bytes.is_empty() {
            let mut bytes = [0; MAX_PAGE_RECORDS * WORD_BYTES + PADDING];
            buffer.read_spilled(self.address, &mut bytes[..records.len() * width.bytes()]);
            width.unpack(&bytes, records, &bytes);
        } else {
            width.unpack(self.bytes, records, later_page.bytes);
        }
    }
}
