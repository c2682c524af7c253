//! What a search asks about a state's value, what it knows, and how the table stores that.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Values from this one up are not pruned. A refutation of one could not be stored, and repeating
/// it would take exponential time.
const LARGE_VALUE: u8 = 31;
/// Moves to values from this one up are rare, and a search for one mostly fails.
const RARE_VALUE: u8 = 4;
/// Few states of a game that suits pruning are known to have a value of at least this.
const HIGH_VALUE: u32 = 8;

#[derive(Clone, Copy)]
pub(crate) enum Query {
    /// What is the value?
    Value,
    /// Is the value this one? [`LARGE_VALUE`] stands for any large value.
    Equals(u8),
}

impl Query {
    /// A query whose answer decides whether the value is `value`.
    #[inline]
    pub(crate) fn for_value(value: u64) -> Self {
        Self::Equals(value.min(LARGE_VALUE.into()) as u8)
    }
}

/// The values that a state may still have. Bit [`LARGE_VALUE`] stands for all large values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ValueSet(u32);

impl ValueSet {
    pub(crate) const ALL: Self = Self(u32::MAX);

    #[inline]
    pub(crate) fn contains(self, value: u8) -> bool {
        self.0 >> value & 1 != 0
    }

    /// Removes `value`, unless it is large.
    #[inline]
    pub(crate) fn remove(&mut self, value: u64) {
        self.0 &= !(u32::from(value < LARGE_VALUE.into()) << (value % 32));
    }

    #[inline]
    pub(crate) fn remove_above(&mut self, value: u8) {
        self.0 &= (2 << value) - 1;
    }

    #[inline]
    pub(crate) fn count_below(self, value: u8) -> u32 {
        (self.0 & ((1 << value) - 1)).count_ones()
    }

    /// Asks for the value if it is so high that this is cheaper than one query for each value.
    #[inline]
    pub(crate) fn adjust_query(self, query: Query) -> Query {
        if self.0.trailing_zeros() >= HIGH_VALUE {
            Query::Value
        } else {
            query
        }
    }

    /// The value for which to seek a move next, or `None` if only large values are left.
    ///
    /// Most `Equals` queries are refuted by a move to their own value, so that one comes first unless
    /// it is rare.
    #[inline]
    pub(crate) fn select_target(self, query: Query) -> Option<u8> {
        match query {
            Query::Equals(value) if value < RARE_VALUE && self.0 >> value > 1 => Some(value),
            _ => Some(self.0.trailing_zeros() as u8).filter(|&lowest| lowest < LARGE_VALUE),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Knowledge {
    Exact(u64),
    OneOf(ValueSet),
}

impl Knowledge {
    #[inline]
    pub(crate) fn from_set(values: ValueSet) -> Self {
        if values.0.is_power_of_two() && values.0 < 1 << LARGE_VALUE {
            Self::Exact(values.0.trailing_zeros().into())
        } else {
            Self::OneOf(values)
        }
    }

    #[inline]
    pub(crate) fn value(self) -> Option<u64> {
        match self {
            Self::Exact(value) => Some(value),
            Self::OneOf(_) => None,
        }
    }

    /// The priority in an eviction of a result that took `call_count` rule calls. Exact values come
    /// first, since the others can be derived from them again.
    #[inline]
    pub(crate) fn get_priority(self, call_count: u64) -> u8 {
        call_count.bit_width() as u8 + 64 * u8::from(self.value().is_some())
    }

    #[inline]
    pub(crate) fn answers(self, query: Query) -> bool {
        match (self, query) {
            (Self::Exact(_), _) => true,
            (Self::OneOf(values), Query::Equals(value)) => !values.contains(value),
            (Self::OneOf(_), Query::Value) => false,
        }
    }
}

/// A table entry's [`Knowledge`] in bits 0 to 32, and above them its priority in an eviction.
pub(crate) struct Record(AtomicU64);

const IS_EXACT: u64 = 1 << 32;
const PRIORITY_SHIFT: u32 = 33;

impl Record {
    /// An exact value must fit in a `u32`, as does any mex of a list of moves.
    #[inline]
    pub(crate) fn new(knowledge: Knowledge, priority: u8) -> Self {
        let bits = match knowledge {
            Knowledge::Exact(value) => IS_EXACT | value,
            Knowledge::OneOf(values) => values.0.into(),
        };
        Self(AtomicU64::new(u64::from(priority) << PRIORITY_SHIFT | bits))
    }

    #[inline]
    pub(crate) fn knowledge(&self) -> Knowledge {
        match self.0.load(Relaxed) {
            bits if bits & IS_EXACT != 0 => Knowledge::Exact((bits as u32).into()),
            bits => Knowledge::OneOf(ValueSet(bits as u32)),
        }
    }

    pub(crate) fn priority(&self) -> u8 {
        (self.0.load(Relaxed) >> PRIORITY_SHIFT) as u8
    }

    /// Adds `knowledge`, and raises the priority to `priority`.
    pub(crate) fn merge(&self, knowledge: Knowledge, priority: u8) {
        self.0.update(Relaxed, Relaxed, |bits| {
            let old = Self(AtomicU64::new(bits));
            let merged = match (old.knowledge(), knowledge) {
                (exact @ Knowledge::Exact(_), _) | (_, exact @ Knowledge::Exact(_)) => exact,
                (Knowledge::OneOf(a), Knowledge::OneOf(b)) => {
                    Knowledge::from_set(ValueSet(a.0 & b.0))
                }
            };
            Self::new(merged, priority.max(old.priority()))
                .0
                .into_inner()
        });
    }
}
