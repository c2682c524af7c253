//! What a file calls its nodes.

mod arrays;
mod label;

pub use arrays::{InvalidLabels, MAX_NAME_BYTES, Names, NodeNumbers};
pub use label::{Excerpt, Label};

/// The labels of a graph's nodes, in node order.
///
/// ```
/// use grundy_formats::labels::{Label, Labels, NodeNumbers};
///
/// let labels = Labels::Numbers(NodeNumbers::new(vec![7, 30, 9_000_000_000])?);
/// assert_eq!(labels.get(1), Label::Number(30));
/// assert_eq!(labels.find(b"9000000000"), Some(2));
/// # Ok::<(), grundy_formats::labels::InvalidLabels>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Labels<'a> {
    /// Consecutive numbers.
    Range {
        /// The number of node 0.
        first: u64,
        /// How many nodes there are.
        count: u32,
    },
    /// Ascending numbers with gaps.
    Numbers(NodeNumbers<'a>),
    /// Names.
    Names(Names<'a>),
}

impl Labels<'_> {
    /// The number of nodes.
    pub fn len(&self) -> u32 {
        match self {
            Self::Range { count, .. } => *count,
            Self::Numbers(numbers) => numbers.as_slice().len() as u32,
            Self::Names(names) => names.len(),
        }
    }

    /// Whether there are no nodes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The label of `node`, in constant time.
    ///
    /// # Panics
    /// If there is no such node.
    #[inline(always)]
    pub fn get(&self, node: u32) -> Label<'_> {
        match self {
            Self::Range { first, count } => {
                assert!(node < *count, "there is no node {node}");
                Label::Number(first + u64::from(node))
            }
            Self::Numbers(numbers) => Label::Number(numbers.as_slice()[node as usize]),
            Self::Names(names) => Label::Name(names.get(node)),
        }
    }

    /// The node whose label is spelled so. A number is spelled with no sign or leading zero.
    ///
    /// Takes logarithmic time among numbers, and linear time among names.
    pub fn find(&self, spelling: &[u8]) -> Option<u32> {
        match self {
            Self::Names(names) => (0..names.len()).find(|&node| names.get(node) == spelling),
            _ => self.find_number(parse_node_number(spelling)?, 0),
        }
    }

    /// The node with this number, found in constant time if it is the `expected_node`.
    pub(crate) fn find_number(&self, number: u64, expected_node: u32) -> Option<u32> {
        let node = match self {
            Self::Range { first, .. } => number.checked_sub(*first)?,
            Self::Numbers(numbers) => match numbers.as_slice() {
                list if list.get(expected_node as usize) == Some(&number) => expected_node.into(),
                list => list.binary_search(&number).ok()? as u64,
            },
            Self::Names(_) => return None,
        };
        (node < self.len().into()).then_some(node as u32)
    }
}

/// The value of a run of digits that fits 64 bits.
pub(crate) fn parse_number(text: &[u8]) -> Option<u64> {
    if text.is_empty() {
        return None;
    }
    text.iter().try_fold(0u64, |number, byte| {
        let digit = byte.is_ascii_digit().then(|| byte - b'0')?;
        number.checked_mul(10)?.checked_add(digit.into())
    })
}

/// Like [`parse_number`], but `011` is a name: it must not merge with `11`.
pub(crate) fn parse_node_number(text: &[u8]) -> Option<u64> {
    match text {
        [b'0', _, ..] => None,
        _ => parse_number(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_label_is_found_by_its_spelling() {
        for labels in [
            Labels::Range { first: 1, count: 3 },
            Labels::Numbers(NodeNumbers::new(vec![0, 2, u64::MAX]).unwrap()),
            Labels::Names(Names::from_parts(vec![0, 1, 4, 5], b"b0112").unwrap()),
        ] {
            assert_eq!(labels.len(), 3);
            for node in 0..3 {
                let spelling = labels.get(node).to_string();
                assert_eq!(labels.find(spelling.as_bytes()), Some(node));
            }
            for absent in ["", "4", "02", "+2", "18446744073709551616"] {
                assert_eq!(labels.find(absent.as_bytes()), None, "{absent}");
            }
        }
    }

    #[test]
    fn damaged_parts_are_refused() {
        let repeated = NodeNumbers::new(vec![1, 1]);
        assert_eq!(repeated, Err(InvalidLabels::NotAscending));
        for offsets in [&[][..], &[1, 2], &[0, 1], &[0, 3], &[0, 0, 2], &[0, 3, 2]] {
            let names = Names::from_parts(offsets, b"ab");
            assert_eq!(names, Err(InvalidLabels::Offsets), "{offsets:?}");
        }
    }

    #[test]
    fn shown_names_hold_no_control_characters() {
        assert_eq!(Label::Name(b"a'\x1b\n\xff").to_string(), r"a'\u{1b}\n\xff");
    }
}
