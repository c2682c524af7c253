//! Whether the first two columns are all there is to an edge, where no heading says so.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::graph::SampleGraph;
use super::layout::Layout;
use super::sample::{Row, collect_column, has_row_numbers};
use super::validator::Condition;
use crate::table::{Cell, ErrorAt, Kind, Naming};
use crate::{Ambiguity, Format};

/// How many cells of a further column are looked for among the nodes of the whole file.
const MAX_DEFERRED_PARTS: usize = 8;

impl Layout<'_> {
    /// Refuses rows whose cells are not one node each: a matrix, names of several words, or lists
    /// that count their successors.
    pub(super) fn check_cells(&self) -> Result<(), ErrorAt> {
        let (rows, is_list) = (&self.rows[..], self.table.is_list());
        let has_count = |row: &Row<'_>| row.number(1) == Some((row.width() as u64).wrapping_sub(2));
        let Some(first) = rows.first() else {
            return Ok(());
        };
        if is_matrix(rows, is_list, self.sample.is_whole) {
            first.refuse(|_| Ambiguity::Matrix)
        } else if !is_list && has_split_names(rows) {
            first.refuse(Ambiguity::SplitNames)
        } else if is_list && rows.len() > 3 && rows.iter().all(has_count) {
            first.refuse(Ambiguity::Degrees)
        } else {
            Ok(())
        }
    }

    /// The conditions under which further columns may hold nodes: as other columns of an edge list,
    /// as adjacency rows, or as sums. `graph` is that of the first two.
    pub(super) fn list_column_rivals(
        &self,
        graph: &SampleGraph<'_>,
    ) -> Result<Vec<Condition>, ErrorAt> {
        let (rows, is_numbered) = (&self.rows[..], self.table.naming == Naming::Numbers);
        let mut table = self.table.clone();
        table.dialect.format = Format::Sums;
        let lists = SampleGraph::parse(self.sample, self.start, &table).ok();
        let has_duplicates = lists.as_ref().is_some_and(|lists| lists.has_duplicates(0));
        let is_format_open = self.hints.format.is_none();
        let may_be_lists = is_format_open && !(self.header.is_some() && has_duplicates);
        let is_acyclic = lists.is_some_and(|lists| lists.is_acyclic());
        let may_be_sums = is_format_open && is_acyclic && !table.is_nullable[1];
        let may_have_ids = rows.len() > 2 && has_row_numbers(rows);
        let has_distinct_sources = collect_column(rows, 0).len() == rows.len();

        // A cell's type, and its size: a number's value, or else its length.
        let measure = |cell: &Cell<'_>, takes_floats: bool| match (cell.kind(), &*cell.text) {
            (Kind::Number(number), _) if is_numbered => (None, number),
            (Kind::Decimal(number), _) if is_numbered && takes_floats => (None, number),
            (kind, text) => (
                Some((kind.is_numeric(), text[0] == b'{')),
                text.len() as u64,
            ),
        };
        let nodes = graph.names().map(|cell| measure(cell, true));
        let (types, sizes): (HashSet<_>, BTreeSet<_>) = nodes.unzip();
        let margin = u64::from(is_numbered);
        let min_size = sizes.first().map_or(0, |size| size.saturating_sub(margin));
        let max_size = sizes.last().map_or(0, |size| size.saturating_add(margin));
        let is_float = |cell: &Cell<'_>| matches!(cell.kind(), Kind::Decimal(_));
        let has_floats = graph.names().any(is_float);

        let mut conditions = Vec::new();
        for column in 2..table.max_width {
            let cells = rows.iter().filter_map(|row| row.cells.get(column));
            let cells = Vec::from_iter(cells.filter(|cell| cell.is_filled()));
            let is_arrow = |cell: &&Cell<'_>| cell.is_sign() && cell.text.ends_with(b">");
            if cells.iter().any(is_arrow) {
                return rows[0].refuse(Ambiguity::Columns);
            }
            // pandas writes floats in a column that has empty cells.
            let takes_floats = has_floats || cells.len() < rows.len();
            let mut measures = Vec::from_iter(cells.iter().map(|cell| measure(cell, takes_floats)));
            let are_ones = cells.iter().all(|cell| *cell.text == *b"1");
            if are_ones || !measures.iter().all(|(kind, _)| types.contains(kind)) {
                continue;
            }
            measures.retain(|(_, size)| (min_size..=max_size).contains(size));
            let similar_count = measures.len();
            if similar_count > 0 || !is_numbered || (may_be_lists && has_distinct_sources) {
                conditions.push(Condition::Unlinked);
            }
            if similar_count > 0 && (may_be_lists || may_have_ids) {
                conditions.push(Condition::DistinctSources);
            }
            if may_be_sums && (!is_numbered || 2 * similar_count >= cells.len()) {
                let parts = self.find_parts(graph, &cells);
                conditions.extend(parts.map(|parts| Condition::Parts(parts, column)));
            }
        }
        Ok(conditions)
    }

    /// A few labels of `cells`, if those may be the parts of sums. A part without rows has the value
    /// 0, so only one with a row can change a value.
    fn find_parts(&self, graph: &SampleGraph<'_>, cells: &[&Cell<'_>]) -> Option<Vec<Vec<u8>>> {
        let get_label = |cell: &&Cell<'_>| Some(self.table.parse_label(cell).ok()?.to_bytes());
        let mut parts = Vec::from_iter(BTreeSet::from_iter(cells.iter().filter_map(get_label)));
        let has_row = |part: &Vec<u8>| graph.find(part).is_some_and(|node| node.row_count > 0);
        let are_nodes =
            parts.iter().any(has_row) || parts.iter().all(|part| graph.find(part).is_some());
        parts.sort_by_key(|part| graph.find(part).is_none());
        parts.truncate(MAX_DEFERRED_PARTS);
        (are_nodes || !self.sample.is_whole).then_some(parts)
    }
}

/// Whether the rows are a matrix: only zeros and ones, or a square with zeros on its diagonal. A
/// square may follow a column of labels.
fn is_matrix(rows: &[Row<'_>], is_list: bool, is_whole: bool) -> bool {
    let width = rows[0].cells.len();
    let first_column = usize::from(width > 3 && rows.len() + 1 == width);
    let is_square = rows.len() + first_column == width || (!is_whole && rows.len() < width);
    let has_bits = |row: &Row<'_>| {
        let is_bit = |column| matches!(row.number(column), Some(0 | 1));
        row.cells.len() == width && (first_column..width).all(is_bit)
    };
    let mut diagonal = rows.iter().zip(first_column..);
    let is_hollow = !is_list && diagonal.all(|(row, column)| row.number(column) == Some(0));
    let are_bits = rows.iter().all(has_bits);
    let is_tall = !is_list && rows.len() > 2;
    width > 2 && ((is_square && (are_bits || is_hollow)) || (are_bits && is_tall))
}

/// Whether names have several words, as in `1 1 0 1`: most that start a row also end one, or some
/// do where many start several rows.
fn has_split_names(rows: &[Row<'_>]) -> bool {
    let (width, word_count) = (rows[0].cells.len(), rows[0].cells.len() / 2);
    let collect_names = |start: usize| {
        let columns = || start..start + word_count;
        let get_name = |row| Vec::from_iter(columns().map(|column| Row::text(row, column)));
        HashSet::from_iter(rows.iter().map(get_name))
    };
    let sources = collect_names(0);
    let are_targets = |start| {
        let link_count = sources.intersection(&collect_names(start)).count();
        2 * link_count >= sources.len() || (link_count > 0 && 4 * sources.len() <= 3 * rows.len())
    };
    // An odd word out is a sign between the names, or an attribute after them.
    word_count > 1 && (are_targets(word_count) || are_targets(width - word_count))
}
