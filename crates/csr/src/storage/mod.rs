//! The forms in which solvers store edges, and their building blocks.
//!
//! | Form | For edges that arrive | Layout |
//! | --- | --- | --- |
//! | [`Rows`](crate::Rows) | Grouped by source | Each node's targets, where they were first written |
//! | [`SourceBlocks`] | In no order | Cache-sized blocks of consecutive sources |
//!
//! [`StoredEdges`] chooses between the two. Under a [`Budget`](grundy_runtime::Budget), both spill to
//! a temporary file.

mod blocks;
mod buffer;
mod runs;
mod sorter;
mod stats;
mod stored;

pub(crate) use blocks::BlockWriter;
pub use blocks::SourceBlocks;
pub use buffer::EdgeBuffer;
pub use runs::{estimate_run_len, split_runs};
pub use sorter::CountingSorter;
pub(crate) use stats::BatchStats;
pub use stats::{EdgeDirection, EdgeStats};
pub(crate) use stored::set_headroom;
pub use stored::{MAX_UNSPILLED_DEGREE, Storage, StoredEdges, WORKING_BYTES_PER_NODE};

#[doc(hidden)]
pub use crate::rows::read_count;
pub use crate::rows::{Row, RowCursor, RowReader, Run};
