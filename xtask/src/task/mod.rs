//! A contest task, as shared by `gen suite` and `stress`: its limits, test cases within them, and
//! the programs that produce and check its answers.

mod case;
mod catalog;
mod judge;
mod limits;
#[cfg(test)]
mod mutants;
mod options;
mod program;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use self::case::{CountRange, EdgeCount, NodeCount, Template, TestCase, print_notes};
pub(crate) use self::catalog::list_suite;
pub(crate) use self::judge::{Failure, Judge};
pub(crate) use self::limits::Limits;
pub(crate) use self::options::{TaskOptions, parse_seconds};
pub(crate) use self::program::Program;
