//! The packed format: a graph, its labels and its stones, as arrays that need no parsing or sorting.
//!
//! ```
//! use grundy_csr::{Csr, Rows};
//! use grundy_formats::{Hints, Input, Labels, load, packed};
//!
//! let graph = Csr::from_iter([(0, 2), (2, 1)]);
//! let (labels, mut bytes) = (Labels::Range { first: 1, count: 3 }, Vec::new());
//! packed::Writer::new(&Rows::build(&graph)?).write(&labels, Some(&[4, 0, 1]), &mut bytes)?;
//!
//! let loaded = load(Input::from_bytes(&bytes), &Hints::default())?;
//! assert_eq!((loaded.csr, loaded.labels), (graph, labels));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A checksum finds damage. The arrays are also checked against each other, so a file that is read to
//! its end holds a valid graph, whoever wrote it.

mod edges;
mod header;
mod open;
mod storage;
mod writer;

pub(crate) use edges::Reader;
pub(crate) use header::{Header, MAGIC};
pub(crate) use open::open;
pub use writer::Writer;
