//! The values that are known of a game.

use std::fmt;

use grundy_nimber::Nimber;

use crate::period::Period;
use crate::storage::{Storage, Value, with_values};

/// The values that a [`HeapGame`](crate::HeapGame) has computed, and their period once it is proved.
///
/// A value takes one byte while all are below 256, two while all are below 65,536, and eight otherwise.
#[derive(Clone)]
pub struct Sequence {
    pub(crate) storage: Storage,
    pub(crate) period: Option<Period>,
}

impl Sequence {
    /// The value of `heap` if it is computed or follows from the period, in O(1).
    #[inline]
    pub fn get(&self, heap: u64) -> Option<Nimber> {
        let heap = match self.period {
            Some(period) if heap >= self.heap_count() => period.reduce(heap),
            _ => heap,
        };
        let index = usize::try_from(heap).ok()?;
        let value = with_values!(&self.storage, values => values.get(index)?.to_usize());
        Some(Nimber(value as u64))
    }

    #[inline]
    pub(crate) fn get_known(&self, heap: u64) -> Nimber {
        self.get(heap).expect("the sequence was extended to `heap`")
    }

    /// How many values are computed: those of the heaps from 0 to one less than this.
    #[inline]
    pub fn heap_count(&self) -> u64 {
        with_values!(&self.storage, values => values.len() as u64)
    }

    /// The period, if the computed values prove one.
    pub fn period(&self) -> Option<Period> {
        self.period
    }

    /// The largest computed value, in O([`heap_count`](Self::heap_count)). With a period, no heap has a
    /// larger one.
    pub fn max_value(&self) -> Nimber {
        let max = with_values!(&self.storage, values => values.iter().copied().max().map(Value::to_usize));
        Nimber(max.unwrap_or(0) as u64)
    }
}

impl fmt::Debug for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sequence")
            .field("heap_count", &self.heap_count())
            .field("period", &self.period)
            .finish_non_exhaustive()
    }
}
