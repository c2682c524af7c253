//! Tables that give some nodes an entry each: [stones](crate::stones) and [ends](crate::ends).

use grundy_runtime::memory::{allocate_empty, allocate_zeroed};

use crate::detect::{Headings, Layout, Row, Sample, is_default_header};
use crate::error::TableError;
use crate::key_table::{Key, KeyTable, LOOKAHEAD};
use crate::table::{self, Cell, CommentRule, ErrorAt, Kind, Naming, NodeVisitor, Table};
use crate::{Error, Excerpt, Fault, Format, Hint, Hints, Input, Labels, decode};

pub(crate) const NODE_HEADINGS: &str = "node state position name id";

/// What the second column holds, as a number. Zero is the same as no entry.
pub(crate) struct EntryColumn {
    pub(crate) headings: Headings,
    /// Whether digits stand for their value.
    pub(crate) is_numeric: bool,
    pub(crate) parse: fn(&[u8]) -> Option<u64>,
    /// What `parse` accepts, for messages.
    pub(crate) expected: &'static str,
    /// What a node has after a further row, unless that conflicts with the earlier ones.
    pub(crate) merge: fn(u64, u64) -> Option<u64>,
    pub(crate) merge_error: fn(Excerpt) -> TableError,
}

/// Reads such a table for the nodes of one graph.
pub(crate) struct Reader<'r> {
    labels: &'r Labels<'r>,
    /// The node of each name.
    index: KeyTable,
    column: &'r EntryColumn,
}

impl<'r> Reader<'r> {
    pub(crate) fn new(labels: &'r Labels<'r>, column: &'r EntryColumn) -> Self {
        let mut index = KeyTable::with_capacity(0);
        if let Labels::Names(names) = labels {
            index = KeyTable::with_capacity(names.len() as usize);
            let mut later_names = names.iter().skip(LOOKAHEAD);
            for (node, name) in (0..).zip(names.iter()) {
                index.prefetch(Key::from_name(later_names.next().unwrap_or(name)));
                index.find_or_insert(Key::from_name(name), node, |other| names.get(other) == name);
            }
        }
        Self {
            labels,
            index,
            column,
        }
    }

    /// Each node that has an entry, ascending.
    pub(crate) fn read(&self, input: Input<'_>) -> Result<Vec<(u32, u64)>, Error> {
        let (mut input, column) = (decode(input)?, self.column);
        let comments = match self.labels {
            // A line that starts with `#` or `%` is a row if some name of the graph starts so.
            Labels::Names(names) => CommentRule::for_names(names.iter()),
            _ => None,
        };
        let sample = Sample::read(&mut input, Some(comments.is_none()))?;
        let detected = self.detect_table(&sample);
        let (mut table, start) = detected.map_err(|error| error.locate(&input))?;
        table.comments = comments.unwrap_or(CommentRule::AmongNumbers);
        if !column.is_numeric || matches!(self.labels, Labels::Names(_)) {
            table.naming = Naming::AnyText;
        }
        input.skip(start);

        let mut totals = allocate_zeroed::<u64>(self.labels.len() as usize);
        let parse = |rows: &mut Vec<_>, text: &[u8], _| {
            rows.clear();
            table.parse(text, true, &mut EntryParser(self, rows))
        };
        table::scan(&mut input, &table, parse, |rows, text| {
            for (row, &(node, entry)) in rows.iter().enumerate() {
                let total = &mut totals[node as usize];
                let get_cause = || (column.merge_error)(self.labels.get(node).into());
                let merged = (column.merge)(*total, entry);
                *total = merged.ok_or_else(|| text.report(row, 1, get_cause()))?;
            }
            Ok(())
        })?;
        let mut entries = allocate_empty(totals.iter().filter(|&&total| total > 0).count());
        entries.extend((0..).zip(totals).filter(|&(_, total)| total > 0));
        Ok(entries)
    }

    /// Like [`Labels::find`], but for names in constant time, and with `2.0` for the number 2.
    fn find_node(&self, label: &[u8]) -> Option<u32> {
        let Labels::Names(names) = self.labels else {
            return self.labels.find_number(Kind::of(label).number()?, 0);
        };
        let is_match = |node| names.get(node) == label;
        self.index.find(Key::from_name(label), is_match).ok()
    }

    /// The table and the offset of its first row. Of the candidate delimiters, the right one makes the
    /// first cells nodes: in `1,1 2` the comma may be part of a name.
    fn detect_table(&self, sample: &Sample) -> Result<(Table, usize), ErrorAt> {
        let (column, known) = (self.column, [self.column.headings]);
        let hints = Hints::default().with_all(&[Hint::Names]);
        let spaced = hints.with_all(&[Hint::Delimiter(' ')]);
        let detect = |hints| Layout::detect(sample, hints, Format::Edges, &known);
        let starts_with_node = |row: &Row<'_>| self.find_node(row.text(0)).is_some();
        let has_node = |layout: &Layout<'_>| layout.rows.iter().any(starts_with_node);
        let mut layout = detect(&hints)?;
        if !layout.has_named_columns && !has_node(&layout) {
            layout = detect(&spaced).ok().filter(has_node).unwrap_or(layout);
        }
        let first_row = layout.header.as_ref().or(layout.rows.first());
        if let Some(row) = first_row.filter(|_| !layout.has_named_columns) {
            let is_text = !row.text(1).is_empty() && row.kind(1) == Kind::Text;
            // pandas' default header may be a stone on node 0.
            let is_default = row.start == 0 && is_default_header(row) && !row.line.contains(&b' ');
            let is_header = (is_text && column.is_numeric) || (is_default && layout.rows.len() > 1);
            if layout.table.min_width > 2 || is_header {
                let entry = column.headings[1].split(' ').next().unwrap_or_default();
                let columns = format!("two columns, a node and its {entry}");
                return row.mismatch(format!("{columns}, or the header `node,{entry}`"));
            }
            layout.table.max_width = 2;
        } else if sample.text.trim_ascii().is_empty() {
            return Err(ErrorAt::new(0, Fault::Empty));
        }
        Ok((layout.table, layout.start))
    }
}

/// Appends the node and the entry of each row.
struct EntryParser<'p>(&'p Reader<'p>, &'p mut Vec<(u32, u64)>);

impl NodeVisitor for EntryParser<'_> {
    fn visit_numbers(&mut self, numbers: &[u64], _: &[u32]) -> bool {
        let Self(reader, rows) = self;
        let (old_len, mut next_node) = (rows.len(), 0);
        for &[number, count] in numbers.as_chunks().0 {
            let Some(node) = reader.labels.find_number(number, next_node) else {
                rows.truncate(old_len);
                return false;
            };
            rows.push((node, count));
            next_node = node + 1;
        }
        true
    }

    fn visit_cells(&mut self, _: &Table, cells: &[Cell<'_>], _: bool) -> Result<(), ErrorAt> {
        let (Self(reader, rows), label, entry) = (self, &cells[0], &cells[1]);
        let node = reader.find_node(&label.text);
        match (node, (reader.column.parse)(&entry.text)) {
            (Some(node), Some(value)) => rows.push((node, value)),
            (_, None) if node.is_some() || entry.offset < label.offset => {
                return Err(entry.mismatch(reader.column.expected));
            }
            _ if label.is_filled() => return Err(label.mismatch("a node of the graph")),
            _ => return Err(label.error(|_| TableError::EmptyCell)),
        }
        Ok(())
    }
}
