//! The serial phase of a sweep, which finishes the deferred sources in order.

use grundy_runtime::cpu::run_vectorized;

use crate::fold::WordView;

/// A source, what has been gathered for it, and the targets that have not.
#[derive(Clone, Copy)]
pub(super) struct PendingRow<'g> {
    pub(super) source: u32,
    pub(super) word: u64,
    pub(super) words: &'g [u64],
    pub(super) targets: &'g [u32],
}

/// Gives results to rows, each of which may depend on those before it.
#[derive(Default)]
pub(super) struct SerialResolver<S> {
    /// The latest source. More of its edges may follow, so its accumulator is kept.
    pub(super) open_source: Option<u32>,
    accumulator: S,
}

impl<S> SerialResolver<S> {
    /// Only the first of `rows` may continue the open source, and the last stays open.
    pub(super) fn resolve<'g, V: WordView<Accumulator = S>>(
        &mut self,
        view: V,
        mut rows: impl ExactSizeIterator<Item = PendingRow<'g>>,
    ) {
        run_vectorized(
            #[inline(always)]
            || {
                if let Some(first) = rows.next() {
                    self.add(view, first);
                }
                let inner = rows.len().saturating_sub(1);
                if inner > 0 {
                    self.close(view);
                }
                for row in rows.by_ref().take(inner) {
                    let join = |word, &target| Some(V::join_words(word, view.get_word(target)?));
                    if row.words.is_empty()
                        && let Some(word) = row.targets.iter().try_fold(row.word, join)
                    {
                        view.set_word(row.source, word);
                    } else {
                        self.add(view, row);
                        self.close(view);
                    }
                }
                if let Some(last) = rows.next() {
                    self.add(view, last);
                }
            },
        );
    }

    #[inline(always)]
    fn add<V: WordView<Accumulator = S>>(&mut self, view: V, row: PendingRow<'_>) {
        if self.open_source != Some(row.source) {
            self.close(view);
            self.open_source = Some(row.source);
        }
        V::merge_words(&mut self.accumulator, &[row.word]);
        V::merge_words(&mut self.accumulator, row.words);
        view.add(&mut self.accumulator, row.targets);
    }

    /// Gives the open source its result.
    #[inline(always)]
    pub(super) fn close<V: WordView<Accumulator = S>>(&mut self, view: V) {
        if let Some(source) = self.open_source.take() {
            view.set(source, &mut self.accumulator);
        }
    }
}
