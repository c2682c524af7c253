//! A buffer that is filled from the front and never moves.

use std::fmt;

use bytemuck::Pod;

use super::arrays::allocate_zeroed;
use super::pages::Region;

/// The number of items that follow the capacity of a [`Slab`], so that whole SIMD vectors can be read
/// and written at its end.
pub const PADDING: usize = 64;

/// Slabs grow up to this size: small jobs stay small, and large ones get huge pages.
const MAX_BYTES: usize = 64 << 20;
const GROWTH_FACTOR: usize = 8;

/// One of a series of buffers, for items whose number is not known in advance. Its pages become
/// resident as it is filled.
#[derive(Clone, Default)]
pub struct Slab<T = u8> {
    items: Vec<T>,
    len: usize,
}

impl<T: Pod> Slab<T> {
    /// An empty slab for `capacity` items, created in O(1).
    pub fn with_capacity(capacity: usize) -> Self {
        Self {
            items: allocate_zeroed(capacity + PADDING),
            len: 0,
        }
    }

    /// The capacity for the slab that follows this one: several times its length, up to 64 MiB.
    pub fn next_capacity(&self) -> usize {
        (self.len.saturating_mul(GROWTH_FACTOR)).min(MAX_BYTES / size_of::<T>())
    }

    /// The number of items that have been appended.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether no item has been appended.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// How many more items can be appended.
    pub fn spare_capacity(&self) -> usize {
        self.items.len().saturating_sub(PADDING) - self.len
    }

    /// Appends `len` items and returns them to be filled, followed by [`PADDING`] more. Takes
    /// amortised O(`len`).
    ///
    /// # Panics
    /// If `len` exceeds the [spare capacity](Self::spare_capacity).
    pub fn append(&mut self, len: usize) -> &mut [T] {
        let (start, end) = (self.len, self.len + len);
        self.len = end;
        Region::of(&self.items).populate_huge_pages(start * size_of::<T>()..end * size_of::<T>());
        &mut self.items[start..end + PADDING]
    }

    /// The appended items.
    pub fn as_slice(&self) -> &[T] {
        &self.items[..self.len]
    }

    /// The appended items.
    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }

    /// The appended items, followed by at least [`PADDING`] more.
    #[inline]
    pub fn as_padded_slice(&self) -> &[T] {
        &self.items
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }
}

impl<T> fmt::Debug for Slab<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Slab")
            .field("len", &self.len)
            .finish_non_exhaustive()
    }
}
