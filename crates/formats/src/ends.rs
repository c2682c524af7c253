//! Ends files: rows of a node and the outcome for the player to move there.
//!
//! ```
//! use grundy_formats::{Input, Labels, Outcome, ends};
//!
//! let nodes = Labels::Range { first: 1, count: 9 };
//! let text = Input::from_bytes(b"node,outcome\n7,draw\n3,win\n");
//! assert_eq!(ends::read(text, &nodes)?, [(2, Outcome::Win), (6, Outcome::Draw)]);
//! # Ok::<(), grundy_formats::Error>(())
//! ```

use crate::error::TableError;
use crate::node_table::{EntryColumn, NODE_HEADINGS, Reader};
use crate::{Error, Input, Labels, Outcome};

/// An entry is one more than its index here.
const OUTCOMES: [Outcome; 3] = [Outcome::Win, Outcome::Lose, Outcome::Draw];

const OUTCOME: EntryColumn = EntryColumn {
    headings: [NODE_HEADINGS, "outcome result"],
    is_numeric: false,
    parse: |text| match &*text.to_ascii_lowercase() {
        b"win" => Some(1),
        b"lose" | b"loss" => Some(2),
        b"draw" | b"tie" => Some(3),
        _ => None,
    },
    expected: "`win`, `lose` or `draw`",
    merge: |earlier, outcome| (earlier == 0 || earlier == outcome).then_some(outcome),
    merge_error: TableError::TwoOutcomes,
};

/// Reads the outcomes of some nodes of a graph with these `labels`, ascending. Takes time linear in the
/// file and the number of nodes.
///
/// # Errors
/// The first error in the file, such as a node that the graph lacks or that has two outcomes.
pub fn read(input: Input<'_>, labels: &Labels<'_>) -> Result<Vec<(u32, Outcome)>, Error> {
    let entries = Reader::new(labels, &OUTCOME).read(input)?;
    let decode = |(node, entry)| (node, OUTCOMES[entry as usize - 1]);
    Ok(entries.into_iter().map(decode).collect())
}
