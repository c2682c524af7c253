//! Stones files: rows of a node and a count.
//!
//! ```
//! use grundy_formats::{Input, Labels, stones};
//!
//! let nodes = Labels::Range { first: 1, count: 9 };
//! let text = Input::from_bytes(b"node,count\n7,2\n3,1\n7,3\n");
//! assert_eq!(stones::read(text, &nodes)?, [(2, 1), (6, 5)]);
//! # Ok::<(), grundy_formats::Error>(())
//! ```

use crate::error::TableError;
use crate::labels::parse_number;
use crate::node_table::{EntryColumn, NODE_HEADINGS, Reader};
use crate::table::Kind;
use crate::{Error, Input, Labels};

const COUNT: EntryColumn = EntryColumn {
    headings: [NODE_HEADINGS, "count counts stones tokens"],
    is_numeric: true,
    parse: |text| parse_number(text).or_else(|| Kind::of(text).number()),
    expected: "a count, a whole number from 0 to 18446744073709551615",
    merge: u64::checked_add,
    merge_error: TableError::Overflow,
};

/// Reads the stones on a graph with these `labels`: each node that has any, ascending, with its
/// total. Takes time linear in the file and the number of nodes.
///
/// # Errors
/// The first error in the file, such as a node that the graph lacks.
pub fn read(input: Input<'_>, labels: &Labels<'_>) -> Result<Vec<(u32, u64)>, Error> {
    Reader::new(labels, &COUNT).read(input)
}

/// Puts one more stone on `node`, among `piles` as [`read`] gives them, in O(piles).
///
/// # Errors
/// If it would have more than `u64::MAX`.
pub fn add(piles: &mut Vec<(u32, u64)>, node: u32, labels: &Labels<'_>) -> Result<(), Error> {
    match piles.binary_search_by_key(&node, |&(node, _)| node) {
        Ok(index) if piles[index].1 < u64::MAX => piles[index].1 += 1,
        Ok(_) => return Err(TableError::Overflow(labels.get(node).into()).into()),
        Err(index) => piles.insert(index, (node, 1)),
    }
    Ok(())
}
