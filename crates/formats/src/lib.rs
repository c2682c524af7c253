//! Readers for contest files, edge and adjacency lists, Matrix Market and packed graphs.
//!
//! ```
#![doc = include_str!("../examples/load.rs")]
//! ```
//!
//! [`Graph::open`] [decompresses](decompress) a file if need be, and settles its [`Format`] from
//! the text and any [`Hints`]. It gives the file's stones, its [`Labels`] for the nodes, and its
//! [`Edges`] as an [`EdgeSource`], which parses them for whatever consumes them. [`load`] goes on to
//! store them in a [`Csr`], and [`TreeFile::open`] opens a tree's file.
//!
//! Whatever a file calls its nodes, they are numbered from 0 here. Readers run on the current rayon
//! pool.
//!
//! Every call fails with an [`Error`], which is the same for any number of threads. It has the location
//! in the file, and a [`Fault`] as its cause. A file that can be read in two ways fails with an
//! [`Ambiguity`], and the error's [suggestions](Error::suggestions) select each reading.

pub mod contest;
mod detect;
mod edge_list;
mod edges;
pub mod ends;
pub mod error;
mod feed;
mod format;
mod graph;
mod hints;
mod key_table;
pub mod labels;
mod limits;
mod node_table;
pub mod packed;
mod sections;
pub mod stones;
mod table;
mod text;

pub use detect::Reading;
pub use edges::Edges;
pub use error::{Ambiguity, Error, Fault};
pub use feed::GraphSize;
pub use format::Format;
pub use graph::{Graph, LabelCell, Loaded, TreeFile, load};
pub use grundy_csr::{Csr, Edge, EdgeSource};
pub use grundy_nimber::Outcome;
pub use grundy_scan::{Input, SourceLocation};
pub use hints::{Hint, Hints};
pub use labels::{Excerpt, Label, Labels};
pub use limits::{Limits, Quantity};
pub use text::{Integrity, decode, decompress, extension};
