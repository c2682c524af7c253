//! What can be wrong or ambiguous in a table.

use grundy_csr::MAX_NODES;

use crate::Excerpt;

/// Why a text does not divide into rows, or a cell does not hold what its column should.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// A row or a cell is not what the string describes.
    #[error("expected {0}, found {1}")]
    Unexpected(String, Excerpt),
    /// A quoted cell lasts to the end of the input, or for longer than a row may.
    #[error("this quote is never closed")]
    UnclosedQuote,
    /// A cell goes on after its closing quote.
    #[error(
        "expected the cell to end at its closing quote, found {0}; \
         a quote inside quotes is written twice"
    )]
    AfterQuote(Excerpt),
    /// The first row has the first number of columns, and this row has the second.
    #[error("expected {0} columns like the first row, found {1} in {2}")]
    Width(usize, usize, Excerpt),
    /// The first row has no second column.
    #[error("expected two columns, found only {0}")]
    OneColumn(Excerpt),
    /// The first row lacks the requested [columns](crate::Hints::columns).
    #[error(
        "expected {0} to be two different headings or positions from 1, but the first row is {1}"
    )]
    MissingColumns(Excerpt, Excerpt),
    /// A row repeats the header, as when files are joined.
    #[error("expected data, found the header again")]
    RepeatedHeader,
    /// The file says that its two columns number two different sets of nodes.
    #[error("the file says that it is bipartite; give its two sides different numbers")]
    Bipartite,
    /// A node is missing.
    #[error("expected a node, found an empty cell")]
    EmptyCell,
    /// A node is a name, though others are numbers.
    #[error("expected a node number (digits with no sign or leading zero, below 2^64), found {0}")]
    NameAmongNumbers(Excerpt),
    /// A node is a number, though others are names.
    #[error("expected a name like those of the other nodes, found the number {0}")]
    NumberAmongNames(Excerpt),
    /// A cell holds what a spreadsheet writes for a failed formula, such as `#REF!`.
    #[error("expected a node, found the spreadsheet error {0}")]
    ErrorValue(Excerpt),
    /// A cell holds a null marker without quotes, such as `None` or `NA`.
    #[error("expected a node, found the missing value {0}; delete it, or quote it if it is a name")]
    Null(Excerpt),
    /// A cell holds a number such as `1e+05`.
    #[error("expected a node, found {0}, which may have been rounded; write all digits")]
    Rounded(Excerpt),
    /// A cell holds a NUL byte.
    #[error("expected text, found a NUL byte in {0}; save the file as UTF-8")]
    Nul(Excerpt),
    /// The file has more nodes than a graph can.
    #[error("expected at most {MAX_NODES} different nodes, found more")]
    TooManyNodes,
    /// A Matrix Market file declares the first number of entries, and has the second.
    #[error("the header's entry count is {0}, but the input holds {1}")]
    TooFewEntries(u64, u64),
    /// A Matrix Market file has more than the entries that it declares.
    #[error("the header's entry count is {0}, but the input holds more")]
    TooManyEntries(u64),
    /// A node's stone counts add up to more than `u64::MAX`.
    #[error("expected at most {max} stones on a node, but this gives {0} more", max = u64::MAX)]
    Overflow(Excerpt),
    /// An ends file gives a node different outcomes.
    #[error("expected one outcome for each node, but this gives {0} another")]
    TwoOutcomes(Excerpt),
}

/// What a table leaves open. [`Error::suggestions`](super::Error::suggestions) lists the readings.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Ambiguity {
    /// The first row's names occur nowhere else, or it is pandas' `0,1`, or its headings are nodes.
    #[error("the first row, {0}, may be a header or data")]
    Header(Excerpt),
    /// The first row counts the nodes and the edges after it.
    #[error("the first row, {0}, may be data, or a header that counts the nodes and edges")]
    Counts(Excerpt),
    /// The file is `N M` and exactly N + 2M more numbers.
    #[error("this may be an edge list, or a contest file that starts with {0}")]
    ContestOrEdges(Excerpt),
    /// A tree's file is `N M` above pairs of numbers, and M is N - 1.
    #[error("{0} may count the nodes and edges of an edge list, or start a contest file")]
    TreeOrEdges(Excerpt),
    /// A header does not show that its first two columns are source and target, in that order.
    #[error("the header {0} leaves open which columns are source and target")]
    Headings(Excerpt),
    /// No heading names the columns, and further columns may hold nodes.
    #[error("rows like {0} may hold nodes beyond their first two columns")]
    Columns(Excerpt),
    /// Groups of several cells recur as if they were names.
    #[error("the names in rows like {0} seem to span several cells; put each name in quotes")]
    SplitNames(Excerpt),
    /// The second cell of each list counts the cells after it.
    #[error("the second cell of rows like {0} seems to count their successors; delete that column")]
    Degrees(Excerpt),
    /// The rows look like those of a matrix.
    #[error("these rows look like a matrix; write its entries as an edge list or as Matrix Market")]
    Matrix,
    /// A name seems to be a list of nodes, or a separator.
    #[error(
        "{0} may be one name, or a separator or a list of nodes; \
         write one node a cell, with one delimiter throughout"
    )]
    Structure(Excerpt),
    /// All cells have one width, and differ by their padding alone.
    #[error("the spaces around {0} may be padding or part of the name; put each name in quotes")]
    Padding(Excerpt),
    /// Two names differ only in their Unicode normal form, or in invisible characters.
    #[error("{0} is written in two Unicode normal forms, or with and without invisible characters")]
    NormalForms(Excerpt),
    /// Text that starts with `#` or `%` may be a comment, or data.
    #[error("{0} may be a comment or data; a name in quotes never starts a comment")]
    Comment(Excerpt),
    /// A line above the rows says that the graph is undirected.
    #[error("the file says that its graph is undirected: {0}")]
    Undirected(Excerpt),
    /// In a table of parents, 0 has one child and no row. [`Hints::root`](crate::Hints::root) settles it.
    #[error("the parent `0` has one child and no row, so either of the two may be the root")]
    ZeroParent,
}
