//! The reading side: the records of all threads, bucket by bucket.

use crate::page::{MAX_PAGE_RECORDS, PageStore};
use crate::scatter::Scatter;

/// A batch stays in the L1 cache, and visiting it hides the latency of fetching the next.
const BATCH_PAGES: usize = 2;

/// Records grouped by bucket. Collect it from the [`Scatter`]s of all threads, in O(buckets) each.
///
/// Within a bucket, the scatters keep their order, and so do the records of each.
#[derive(Debug, Default)]
pub struct Partition {
    stores: Vec<PageStore>,
}

impl Partition {
    /// The number of buckets.
    pub fn bucket_count(&self) -> usize {
        let counts = self.stores.iter().map(|store| store.buckets.len());
        counts.max().unwrap_or(0)
    }

    /// The number of records in a bucket, in O(1) for each scatter.
    ///
    /// # Panics
    /// If a scatter has no such bucket.
    pub fn len(&self, bucket: usize) -> usize {
        let lists = self.stores.iter().map(|store| &store.buckets[bucket]);
        lists.map(|list| list.record_count).sum()
    }

    /// Visits a bucket's records, about a thousand at a time and in O(1) each. A batch is a copy,
    /// which `visit` may overwrite.
    ///
    /// # Panics
    /// If a scatter has no such bucket.
    pub fn for_each_batch(&self, bucket: usize, mut visit: impl FnMut(&mut [u64])) {
        self.visit_batches(bucket, &mut visit);
    }

    fn visit_batches(&self, bucket: usize, visit: &mut dyn FnMut(&mut [u64])) {
        let mut batch = [0; BATCH_PAGES * MAX_PAGE_RECORDS];
        let mut pages = (self.stores.iter()).flat_map(|store| store.iter_pages(bucket));
        let mut later_pages = pages.clone().skip(BATCH_PAGES);
        loop {
            let mut len = 0;
            for page in pages.by_ref().take(BATCH_PAGES) {
                let later_page = later_pages.next().unwrap_or(page);
                page.unpack(&mut batch[len..len + page.record_count], later_page);
                len += page.record_count;
            }
            if len == 0 {
                return;
            }
            visit(&mut batch[..len]);
        }
    }
}

impl FromIterator<Scatter> for Partition {
    fn from_iter<I: IntoIterator<Item = Scatter>>(scatters: I) -> Self {
        Self {
            stores: scatters.into_iter().map(Scatter::finish).collect(),
        }
    }
}
