//! The labels of a batch that have no ids yet.

use grundy_csr::feed::NO_NODE;
use grundy_runtime::memory::{ensure_len, reserve};

use crate::key_table::{Entry, Key};

/// Labels whose ids are needed, in file order.
#[derive(Default)]
pub(super) struct Queries {
    /// Each key with the index of its cell. The rest of the vector is scratch space.
    entries: Vec<Entry>,
    len: usize,
    /// The names that do not fit a key, and for each of their cells where one starts and ends.
    long_names: Vec<u8>,
    spans: Vec<[u32; 2]>,
    /// Whether some sources have no query, since they repeat that of the row above.
    pub(super) has_skipped_sources: bool,
}

impl Queries {
    pub(super) fn entries(&self) -> &[Entry] {
        &self.entries[..self.len]
    }

    pub(super) fn clear(&mut self) {
        self.len = 0;
        self.long_names.clear();
    }

    /// Adds a cell. Its `name` is kept if its `key` is hashed.
    #[inline]
    pub(super) fn push(&mut self, cell: u32, key: Key, name: &[u8]) {
        if key.is_hashed() {
            let start = self.long_names.len() as u32;
            reserve(&mut self.long_names, name.len());
            self.long_names.extend_from_slice(name);
            let end = self.long_names.len() as u32;
            ensure_len(&mut self.spans, cell as usize + 1)[cell as usize] = [start, end];
        }
        ensure_len(&mut self.entries, self.len + 1)[self.len] = Entry { key, index: cell };
        self.len += 1;
    }

    /// Adds cells whose keys are not hashed. Unless they are lists, they are sources and targets in
    /// turn, and a repeated source is skipped without a branch.
    #[inline]
    pub(super) fn extend<T>(
        &mut self,
        first: u32,
        cells: &[T],
        is_list: bool,
        get_key: impl Fn(&T) -> Key,
    ) {
        let entries = &mut ensure_len(&mut self.entries, self.len + cells.len())[self.len..];
        let create_entry = |cell, index| Entry {
            key: get_key(cell),
            index,
        };
        let (mut len, mut last_source) = (0, Key::NONE);
        if is_list {
            for ((entry, cell), index) in entries.iter_mut().zip(cells).zip(first..) {
                *entry = create_entry(cell, index);
            }
            len = cells.len();
        } else {
            for ([source, target], index) in cells.as_chunks().0.iter().zip((first..).step_by(2)) {
                let entry = create_entry(source, index);
                entries[len] = entry;
                len += usize::from(!entry.key.equals(last_source));
                entries[len] = create_entry(target, index + 1);
                (len, last_source) = (len + 1, entry.key);
            }
        }
        self.has_skipped_sources |= len < cells.len();
        self.len += len;
    }

    /// The name that `entry` asks for, be it long or short.
    #[inline]
    pub(super) fn get_name<'n>(&'n self, entry: &'n Entry) -> &'n [u8] {
        if !entry.key.is_hashed() {
            return entry.key.short_name();
        }
        let [start, end] = self.spans[entry.index as usize];
        &self.long_names[start as usize..end as usize]
    }

    pub(super) fn has_long_names(&self) -> bool {
        !self.long_names.is_empty()
    }

    /// Keeps the entries whose `ids` are `NO_NODE`, without a branch.
    pub(super) fn retain_unanswered(&mut self, ids: &[u32]) {
        for index in 0..std::mem::take(&mut self.len) {
            let entry = self.entries[index];
            self.entries[self.len] = entry;
            self.len += usize::from(ids[entry.index as usize] == NO_NODE);
        }
    }
}
