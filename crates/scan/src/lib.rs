//! Scan gigabytes of decimal integers with SIMD, on all cores.
//!
//! ```
#![doc = include_str!("../examples/sum.rs")]
//! ```
//!
//! An [`Input`] is a file, a slice or a stream. [`Numbers`] turns it into integers, checking every
//! byte on the way: all of them [in order](Numbers::read_to_end), or in [`Batch`]es for the threads
//! of the current rayon pool. The instruction set is chosen at run time. Lines are counted only when
//! someone asks for a [`SourceLocation`], or as a stream goes by.
//!
//! For other grammars, the module [`chunks`] hands out the text itself, and [`lines`] finds the
//! numbers in its columns.
//!
//! # Debug builds
//!
//! Without optimisation, vector code is slower than `split` and `parse`. These lines in your own
//! `Cargo.toml` optimise this crate alone:
//!
//! ```toml
//! [profile.dev.package.grundy-scan]
//! opt-level = 2
//! ```

pub mod chunks;
mod error;
mod file;
mod input;
mod kernel;
pub mod lines;
mod location;
mod numbers;
mod split;
mod stored;
mod stream;
mod words;

pub use error::{Error, TokenError};
pub use input::Input;
pub use location::SourceLocation;
pub use numbers::{Batch, Numbers};
pub use words::Integer;
