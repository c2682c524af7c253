//! Whether lines that start with `#` or `%` are comments or rows.
//!
//! A name may start with a mark if some target does. A row shares a node with another row, and a
//! comment does not.

use foldhash::{HashMap, HashSet};

use super::layout::Layout;
use super::sample::Row;
use crate::table::{Cell, CommentRule, ErrorAt, Kind, LineKind, MARKS, Mark, Naming, Table};
use crate::{Ambiguity, Excerpt};

impl Layout<'_> {
    /// Sets the rule for marked lines, and makes `rows` all the rows that fit.
    pub(super) fn detect_comments(&mut self) -> Result<(), ErrorAt> {
        let (sample, table) = (self.sample, &mut self.table);
        self.rows.retain_mut(|row| table.fit(&mut row.cells));
        let starts_with_node = table.columns.contains(&0);
        let are_numbers = table.naming == Naming::Numbers && starts_with_node;
        table.comments = match self.hints.comments {
            Some(true) => return Ok(()),
            Some(false) => CommentRule::Keep,
            None if are_numbers => CommentRule::AmongNumbers,
            None => CommentRule::AmongNames,
        };
        if !MARKS.iter().any(|mark| sample.text.contains(mark)) {
            return Ok(());
        }
        let lines = sample.split(self.start, table.dialect);
        let lines = Vec::from_iter(lines.map(|mut row| (table.fit(&mut row.cells), row)));
        let nodes = NodeCounts::new(table, &lines);
        if table.comments == CommentRule::AmongNames {
            table.comments = nodes.choose_rule(table, !starts_with_node && self.rows.is_empty());
        }
        let rule = table.comments;
        if rule == CommentRule::MarkedNames && sample.may_have_skipped_rows {
            let ambiguity = Ambiguity::Comment(Excerpt::new(&sample.preamble));
            return Err(ErrorAt::new(0, ambiguity));
        }

        // A block of comments at the top may have lines without a space, as NetworkX's has.
        for (index, (fits, row)) in lines.iter().enumerate() {
            let is_single = row.mark == Some(Mark::Single);
            let may_be_row = row.mark.is_none() || row.kind(0) == Kind::ErrorValue;
            let is_kept = rule == CommentRule::Keep && is_single && index == 0;
            if may_be_row || is_kept || nodes.is_shared(table, row) {
                break;
            } else if is_single || !fits || rule == CommentRule::AmongNumbers {
                self.start = row.end;
            }
        }

        for (fits, row) in &lines {
            let Some(mark) = row.mark.filter(|_| *fits && row.start >= self.start) else {
                continue;
            };
            let is_row = table.classify_line(mark, &row.cells, true) == LineKind::Row;
            let is_contradicted = match rule {
                _ if !starts_with_node || row.kind(0) == Kind::ErrorValue => false,
                CommentRule::MarkedNames if is_row => {
                    nodes.is_commented_out(row) || (sample.is_whole && !nodes.is_shared(table, row))
                }
                CommentRule::MarkedNames => nodes.is_shared(table, row),
                CommentRule::AmongNames => mark != Mark::Single && nodes.is_shared(table, row),
                _ => false,
            };
            if is_contradicted {
                return row.refuse(Ambiguity::Comment);
            }
            self.rows.extend(is_row.then(|| row.clone()));
        }
        self.rows.sort_by_key(|row| row.start);
        Ok(())
    }
}

/// The nodes of the lines that fit, but for lines like `# a`.
#[derive(Default)]
struct NodeCounts<'r> {
    counts: HashMap<&'r [u8], usize>,
    targets: HashSet<&'r [u8]>,
}

impl<'r> NodeCounts<'r> {
    fn new(table: &Table, lines: &'r [(bool, Row<'_>)]) -> Self {
        let mut nodes = Self::default();
        let rows = lines.iter().filter(|(fits, _)| *fits).map(|(_, row)| row);
        for row in rows.filter(|row| row.mark != Some(Mark::Single)) {
            for (index, cell) in table.select_nodes(&row.cells).into_iter().enumerate() {
                *nodes.counts.entry(&cell.text).or_default() += 1;
                // An error value is no name, and a single mark in a list may start a remark.
                let is_remark = table.is_list() && cell.text.len() == 1;
                if index > 0 && cell.kind() != Kind::ErrorValue && !is_remark {
                    nodes.targets.insert(&cell.text);
                }
            }
        }
        nodes
    }

    fn choose_rule(&self, table: &Table, has_marked_ids: bool) -> CommentRule {
        let has_hash = |name: &&[u8]| !table.dialect.is_blank() && name.contains(&b'#');
        match CommentRule::for_names(self.targets.iter().copied()) {
            Some(rule) => rule,
            None if has_marked_ids || self.targets.iter().any(has_hash) => CommentRule::MarkedNames,
            None => CommentRule::AmongNames,
        }
    }

    /// Whether a marked line's source, or else each of its targets, is a name of other rows.
    fn is_shared(&self, table: &Table, row: &Row<'_>) -> bool {
        let own_count = usize::from(row.mark != Some(Mark::Single));
        let recurs = |cell: &Cell<'_>| self.counts.get(&*cell.text) > Some(&own_count);
        let is_marked = |cell: &Cell<'_>| cell.text.len() > 1 && Mark::of(&cell.text).is_some();
        let is_name = |cell: &&Cell<'_>| recurs(cell) || is_marked(cell);
        let nodes = table.select_nodes(&row.cells);
        (row.text(0).len() > 1 && self.targets.contains(row.text(0)))
            || (nodes.len() > 1 && nodes[1..].iter().all(is_name))
    }

    /// Whether a marked line's source is no target, but is a node without its mark.
    fn is_commented_out(&self, row: &Row<'_>) -> bool {
        let unmarked = row.text(0).get(1..).unwrap_or_default();
        self.counts.contains_key(unmarked) && !self.targets.contains(row.text(0))
    }
}
