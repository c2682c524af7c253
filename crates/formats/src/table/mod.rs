//! Rows of cells: the one grammar of edge lists, adjacency lists, sums, parent tables, stones files,
//! ends files and Matrix Market entries.
//!
//! Nothing here detects anything. A [`Table`] says how a file is written, [`Table::parse`] follows
//! it through a piece of text, and [`scan`] does that for all pieces in parallel.

mod cell;
mod dialect;
mod label;
mod rows;
mod scan;
#[cfg(test)]
mod tests;
mod vector;

pub(crate) use cell::{Cell, ErrorAt, Kind, first_line};
pub(crate) use dialect::{DELIMITERS, Dialect, has_unpaired_bracket, measure_group};
pub(crate) use rows::{CommentRule, LineKind, MARKS, Mark};
pub(crate) use scan::{BatchText, feed, scan};
pub(crate) use vector::NodeVisitor;

use crate::Format;

/// All that it takes to read the rows of a file, in any order and on any thread.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub(crate) dialect: Dialect,
    pub(crate) comments: CommentRule,
    /// The cells in each row, unless rows are lists. Those beyond `min_width` may be missing.
    pub(crate) min_width: usize,
    pub(crate) max_width: usize,
    /// The columns of source and target. In a list, targets go on to the row's end.
    pub(crate) columns: [usize; 2],
    /// The headings of those columns, which no row may repeat.
    pub(crate) headings: Option<[Vec<u8>; 2]>,
    pub(crate) naming: Naming,
    pub(crate) direction: Direction,
    /// For source and target, whether a null marker there makes the other node a tree's root.
    pub(crate) is_nullable: [bool; 2],
    /// The root, if its parent `0` is a null marker too.
    pub(crate) root_below_zero: Option<Vec<u8>>,
    /// The numbers of nodes and of rows that a Matrix Market file declares. Its nodes count from 1,
    /// and are visited as indices from 0.
    pub(crate) matrix_size: Option<(u32, u64)>,
}

/// What a table's nodes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Naming {
    Numbers,
    Names,
    /// Names that may look like numbers or null markers.
    AnyText,
}

/// Which way the edges of a table lead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    AsWritten,
    /// Rows are visited as written, and the reader adds the mirror of each edge.
    BothWays,
    /// A row with the word `undirected` in this column is visited a second time, reversed.
    ByColumn(usize),
}

impl Table {
    /// Rows of `width` cells that start with two numbers, among comments.
    pub(crate) fn new(dialect: Dialect, width: usize) -> Self {
        Self {
            dialect,
            comments: CommentRule::Skip,
            min_width: width,
            max_width: width,
            columns: [0, 1],
            headings: None,
            naming: Naming::Numbers,
            direction: Direction::AsWritten,
            is_nullable: [false; 2],
            root_below_zero: None,
            matrix_size: None,
        }
    }

    /// Whether each row is a node and any number of others.
    pub(crate) fn is_list(&self) -> bool {
        self.dialect.is_list()
    }

    /// Whether a row may be read in several pieces. A move into sums must stay in one batch.
    fn has_divisible_rows(&self) -> bool {
        self.dialect.format == Format::Adjacency
    }
}
