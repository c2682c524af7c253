//! `gen`: streams inputs of any size.
//!
//! An [`InputSpec`] describes a file: it holds the arguments of `gen`. [`Input::new`] turns it into
//! an [`Input`], which computes any range of edges or counts from the seed alone, and
//! [`write_input`] formats those ranges on all cores.

mod answer;
mod blocks;
mod command;
mod counts;
mod decimal;
mod format;
mod graphs;
mod input;
mod kayles;
mod ordering;
mod parallel_writer;
mod plant;
mod real;
mod shape;
mod sizing;
mod spec;
#[cfg(test)]
pub(crate) mod tests;
mod topology;
mod trees;
mod validate;
mod write;

pub(crate) use self::answer::write_answer;
pub(crate) use self::command::{GenOptions, run};
pub(crate) use self::format::Format;
pub(crate) use self::input::Input;
pub(crate) use self::ordering::{Numbering, Pointing};
pub(crate) use self::plant::Plant;
pub(crate) use self::shape::Shape;
pub(crate) use self::spec::InputSpec;
pub(crate) use self::write::{write_input, write_stones};
