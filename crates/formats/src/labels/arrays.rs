//! Labels in arrays: numbers with gaps, and names that are stored end to end.

use std::borrow::Cow;

use foldhash::HashSet;
use grundy_csr::MAX_NODES;
use grundy_runtime::budget;
use grundy_runtime::memory::allocate_empty;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// The length of the longest name that a node can have.
pub const MAX_NAME_BYTES: usize = 4096;

/// Why arrays do not form [`NodeNumbers`] or [`Names`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InvalidLabels {
    /// There are more labels than a graph can have nodes.
    #[error("there are more labels than a graph can have nodes")]
    TooMany,
    /// A number is not greater than the one before it.
    #[error("the node numbers do not ascend")]
    NotAscending,
    /// The offsets do not cut the text into names of a permitted length.
    #[error("the offsets do not divide the text into names of 1 to {MAX_NAME_BYTES} bytes")]
    Offsets,
}

/// Strictly ascending numbers, one for each node; owned or borrowed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeNumbers<'a>(pub(crate) Cow<'a, [u64]>);

impl<'a> NodeNumbers<'a> {
    /// Checks `numbers` in one pass, and keeps them without copying.
    ///
    /// # Errors
    /// If they do not strictly ascend, or are more than a graph can have nodes.
    pub fn new(numbers: impl Into<Cow<'a, [u64]>>) -> Result<Self, InvalidLabels> {
        let numbers = numbers.into();
        let are_ascending = numbers.is_sorted_by(|number, next| number < next);
        (numbers.len() <= MAX_NODES as usize).ok_or(InvalidLabels::TooMany)?;
        are_ascending.ok_or(InvalidLabels::NotAscending)?;
        Ok(Self(numbers))
    }

    /// The numbers, in node order.
    #[inline]
    pub fn as_slice(&self) -> &[u64] {
        &self.0
    }
}

/// One name for each node; owned or borrowed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Names<'a> {
    offsets: Cow<'a, [u64]>,
    text: Cow<'a, [u8]>,
}

impl<'a> Names<'a> {
    /// Names node `i` with `text[offsets[i]..offsets[i + 1]]`.
    ///
    /// Checks the offsets in one pass, and copies nothing. It does not check that the names
    /// differ, which would take a hash table: a lookup finds the first of equal names.
    ///
    /// # Errors
    /// Unless the offsets run from 0 to the length of `text` in steps of 1 to [`MAX_NAME_BYTES`],
    /// or if there are more names than a graph can have nodes.
    pub fn from_parts(
        offsets: impl Into<Cow<'a, [u64]>>,
        text: impl Into<Cow<'a, [u8]>>,
    ) -> Result<Self, InvalidLabels> {
        let (offsets, text) = (offsets.into(), text.into());
        let spans_text = offsets.starts_with(&[0]) && offsets.ends_with(&[text.len() as u64]);
        let is_name = |start: &u64, end: &u64| start < end && end - start <= MAX_NAME_BYTES as u64;
        (spans_text && offsets.is_sorted_by(is_name)).ok_or(InvalidLabels::Offsets)?;
        (offsets.len() - 1 <= MAX_NODES as usize).ok_or(InvalidLabels::TooMany)?;
        Ok(Self { offsets, text })
    }

    /// Where each name starts in [`text`](Self::text), and then where the last one ends.
    pub fn offsets(&self) -> &[u64] {
        &self.offsets
    }

    /// All names, with nothing between them.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// The names, in node order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..self.len()).map(|node| self.get(node))
    }

    /// A name that looks like another: they are equal in Unicode's normal form C, once invisible
    /// characters are removed. Takes linear time.
    pub(crate) fn find_equivalent_name(&self) -> Option<&[u8]> {
        if self.text.is_ascii() && memchr::memchr2(0x0c, 0x1a, &self.text).is_none() {
            return None;
        }
        let mut normalized = HashSet::default();
        for name in self.iter() {
            let text = str::from_utf8(name).unwrap_or_default();
            let normalize = || String::from_iter(text.replace(is_invisible, "").nfc()).into_bytes();
            if (!is_nfc(text) || text.contains(is_invisible)) && !normalized.insert(normalize()) {
                return Some(name);
            }
            budget::checkpoint();
        }
        self.iter().find(|&name| normalized.contains(name))
    }

    pub(crate) fn len(&self) -> u32 {
        (self.offsets.len() - 1) as u32
    }

    #[inline]
    pub(crate) fn get(&self, node: u32) -> &[u8] {
        let node = node as usize;
        &self.text[self.offsets[node] as usize..self.offsets[node + 1] as usize]
    }

    /// Appends a name of a permitted length.
    #[inline]
    pub(crate) fn push(&mut self, name: &[u8]) {
        append(self.text.to_mut(), name);
        append(self.offsets.to_mut(), &[self.text.len() as u64]);
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.offsets.to_mut().shrink_to_fit();
        self.text.to_mut().shrink_to_fit();
    }
}

/// Form feed, DOS's end of file, the soft hyphen, and Unicode's special spaces and marks.
fn is_invisible(character: char) -> bool {
    let others = "\x0c\x1a\u{ad}\u{202f}\u{2060}\u{3000}\u{feff}";
    matches!(character, '\u{2000}'..='\u{200f}') || others.contains(character)
}

/// Left to grow by itself, a vector would leave huge pages, and random reads would slow down.
#[inline]
fn append<T: bytemuck::Pod>(vec: &mut Vec<T>, more: &[T]) {
    if vec.len() + more.len() > vec.capacity() {
        let mut larger = allocate_empty((vec.len() + more.len()) * 3 / 2);
        larger.append(vec);
        *vec = larger;
    }
    vec.extend_from_slice(more);
}
