//! The spilled targets that one thread has recently read.

use grundy_runtime::budget;
use grundy_runtime::memory::PADDING;
use grundy_runtime::spill::SpillBuffer;

use super::run::Run;

/// Reading this many targets takes only twice as long as reading one.
const PAGE_TARGETS: u64 = 2048;
const MAX_PAGE_COUNT: u64 = 512;
/// A cache takes this fraction of the budget at most, since each thread may have several.
const BUDGET_DIVISOR: u64 = 64;

/// A direct-mapped cache. It takes no memory until it is used, and then up to 4 MiB.
#[derive(Default)]
pub(super) struct PageCache(Vec<CachedPage>);

#[derive(Clone, Default)]
struct CachedPage {
    /// The [position](Run::position) of the first target.
    start: u64,
    /// They extend past the page if a run that starts in it does.
    targets: Vec<u32>,
}

impl PageCache {
    /// The run's targets, followed by at least [`PADDING`] more.
    #[cold]
    pub(super) fn get(&mut self, buffer: &SpillBuffer<u32>, run: Run) -> &[u32] {
        if run.is_empty() {
            return &[0; PADDING];
        }
        if self.0.is_empty() {
            let page_count = budget::get_limit() / BUDGET_DIVISOR / (4 * PAGE_TARGETS);
            self.0 = vec![CachedPage::default(); page_count.clamp(4, MAX_PAGE_COUNT) as usize];
        }
        let page_index = run.position() / PAGE_TARGETS;
        let (start, offset) = (page_index * PAGE_TARGETS, run.position() % PAGE_TARGETS);
        // Segments are a power of two apart, so their indices must be mixed in.
        let slot = (page_index + 37 * u64::from(run.address().segment)) as usize % self.0.len();
        let (page, end) = (&mut self.0[slot], offset as usize + run.len());
        if page.start != start || page.targets.len() < end + PADDING {
            let len = end.max(PAGE_TARGETS as usize) + PADDING;
            page.start = start;
            page.targets
                .reserve_exact(len.saturating_sub(page.targets.len()));
            page.targets.resize(len, 0);
            page.targets.shrink_to(2 * len);
            buffer.read_spilled(Run::to_address(start), &mut page.targets);
        }
        &page.targets[offset as usize..]
    }
}
