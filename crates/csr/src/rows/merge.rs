//! Joins the runs that one source has within a batch.
//!
//! A recursion that writes each move before it follows it interrupts a row with those of the
//! descendants. Most of a row's runs are then in one batch, where joining them is cheap.

/// If fewer than one in this many runs can be joined, the copy costs more than it saves.
const MIN_JOIN_RATIO: usize = 8;
/// The runs at the start of a batch that decide whether it is processed.
const SAMPLE_LEN: usize = 64;
const TABLE_LEN: usize = 1 << 12;

/// One thread's scratch space.
#[derive(Default)]
pub(super) struct RunMerger {
    /// By the low bits of a source, the index of its latest run. A collision only prevents a join.
    latest_runs: Vec<u32>,
    links: Vec<Link>,
    targets: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Link {
    source: u32,
    start: u32,
    end: u32,
    /// The index of the source's next run, or 0.
    next: u32,
    is_first: bool,
}

/// Runs are copied in groups of this many targets, even past their end, which spares a branch.
const GROUP_LEN: usize = 16;

impl RunMerger {
    /// Reorders `targets` and `runs`, as [`split_runs`](crate::storage::split_runs) wrote them. The
    /// targets of each source keep their order. `targets` must have [`GROUP_LEN`] more entries.
    pub(super) fn merge(&mut self, targets: &mut [u32], runs: &mut Vec<(u32, u32)>) {
        let sample = &runs[..runs.len().min(SAMPLE_LEN)];
        if self.link_runs(sample) * MIN_JOIN_RATIO <= sample.len() {
            return;
        }
        self.link_runs(runs);
        let edge_count = runs.last().map_or(0, |&(_, end)| end as usize);
        targets[..edge_count + GROUP_LEN].clone_into(&mut self.targets);
        runs.clear();
        let mut len = 0;
        for first in self.links.iter().filter(|link| link.is_first) {
            let mut link = first;
            loop {
                let (start, run_len) = (link.start as usize, (link.end - link.start) as usize);
                for offset in (0..run_len).step_by(GROUP_LEN) {
                    let group = &self.targets[start + offset..][..GROUP_LEN];
                    targets[len + offset..][..GROUP_LEN].copy_from_slice(group);
                }
                len += run_len;
                if link.next == 0 {
                    break;
                }
                link = &self.links[link.next as usize];
            }
            runs.push((first.source, len as u32));
        }
    }

    /// Links each run to the next one of its source, and returns the number of links.
    fn link_runs(&mut self, runs: &[(u32, u32)]) -> usize {
        self.latest_runs.resize(TABLE_LEN, 0);
        self.links.clear();
        let (mut start, mut link_count) = (0, 0);
        for (index, &(source, end)) in (0..).zip(runs) {
            let latest = &mut self.latest_runs[source as usize % TABLE_LEN];
            // An entry from an earlier batch is out of range here, or names a run of another source.
            let earlier = self
                .links
                .get_mut(std::mem::replace(latest, index) as usize);
            let earlier = earlier.filter(|link| link.source == source);
            let is_first = earlier.map(|link| link.next = index).is_none();
            link_count += usize::from(!is_first);
            self.links.push(Link {
                source,
                start,
                end,
                next: 0,
                is_first,
            });
            start = end;
        }
        link_count
    }
}
