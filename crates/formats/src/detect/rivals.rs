//! Checks one candidate reading of a graph's table, by asking which rival readings are possible too.

use super::graph::SampleGraph;
use super::headings::{find_role, is_default_header, is_word};
use super::layout::Layout;
use super::sample::Row;
use super::validator::Condition::{self, EdgeCount, RowCount};
use super::validator::{DeferredValidator, MAX_HEADER_CELLS, Rival};
use crate::table::{Cell, ErrorAt, Naming};
use crate::{Ambiguity, Excerpt, Format};

impl<'t> Layout<'t> {
    /// Runs every check that the sample can complete. The validator holds the rivals that are left.
    pub(super) fn check(
        &self,
        may_be_contest: bool,
    ) -> Result<(SampleGraph<'t>, DeferredValidator), ErrorAt> {
        if !self.has_named_columns {
            self.check_cells()?;
            self.check_headings()?;
        }
        let graph = SampleGraph::parse(self.sample, self.start, &self.table)?;
        let mut validator = DeferredValidator::default();
        if !self.rows.is_empty() && !graph.rows.is_empty() {
            let rivals = &mut validator.rivals;
            rivals.extend(self.list_header_rivals(&graph)?);
            rivals.extend(self.list_count_rivals(&graph, may_be_contest));
            rivals.extend(self.list_structure_rivals(&graph)?);
        }
        let rows = graph.rows.iter().map(Vec::as_slice);
        validator.observe(rows, graph.cell_count);
        let find_id = |label: &[u8]| graph.ids.get(label).copied();
        let survivor = validator.finish(graph.nodes.len() as u64, &find_id);
        if let Some((_, offset, ambiguity)) = survivor.filter(|_| self.sample.is_whole) {
            return Err(ErrorAt::new(*offset, ambiguity.clone()));
        }
        validator.state = Default::default();
        validator.has_parent_column = self.table.is_nullable == [false, true];
        Ok((graph, validator))
    }

    /// Refuses an unknown header that has further headings, that starts with the empty heading of an
    /// index, or that puts a role elsewhere, as `state,came_from` does.
    fn check_headings(&self) -> Result<(), ErrorAt> {
        let Some(header) = &self.header else {
            return Ok(());
        };
        let is_elsewhere = |role| find_role(header, role).is_some_and(|column| column != role);
        let is_wide = self.has_header_row() && self.hints.header.is_none() && header.width() > 2;
        let is_unclear = is_wide || is_elsewhere(0) || is_elsewhere(1);
        match header.text(0).is_empty() || (is_unclear && !self.table.is_list()) {
            true => header.refuse(Ambiguity::Headings),
            false => Ok(()),
        }
    }

    /// A header's cells do not recur as nodes, and a first row of data shares a node with another row.
    fn list_header_rivals(&self, graph: &SampleGraph<'_>) -> Result<Vec<Rival>, ErrorAt> {
        let (table, is_list, mut rivals) = (&self.table, self.table.is_list(), Vec::new());
        let header = self.header.as_ref().filter(|_| self.has_header_row());
        let first = header.unwrap_or(&self.rows[0]);
        let mut add = |condition| rivals.push(first.rival(condition, Ambiguity::Header));
        if header.is_some() || self.hints.header.is_some() {
            if let (Some(headings), None) = (&table.headings, self.hints.header) {
                add(Condition::NodeHeadings(headings.clone()));
            }
            return Ok(rivals);
        }
        if let (0, true, Some(next)) = (first.start, is_default_header(first), self.rows.get(1)) {
            // Numbers between spaces often start with the edge `0 1`, and then go on from there.
            let numbers = next.parse_numbers().unwrap_or_default();
            let goes_on = matches!(numbers[..], [0, ..] | [1, (1..), ..]);
            if table.dialect.delimiter != b' ' && [2, next.cells.len()].contains(&first.width()) {
                return first.refuse(Ambiguity::Header);
            } else if !goes_on && !is_list {
                add(Condition::EnteredFirstSource);
            }
        }
        // Among lists, headings are not all as long as every name.
        let has_other_length = |cell: &Cell<'_>| cell.text.len() != first.text(0).len();
        let is_unlike = !is_list || graph.names().any(has_other_length);
        let nodes = table.select_nodes(&first.cells);
        let has_header_width = (2..=MAX_HEADER_CELLS).contains(&nodes.len());
        if has_header_width && is_unlike && nodes.into_iter().all(is_word) {
            add(Condition::IsolatedFirstRow);
        }
        Ok(rivals)
    }

    /// A first row of numbers does not count what follows it.
    fn list_count_rivals(&self, graph: &SampleGraph<'_>, may_be_contest: bool) -> Vec<Rival> {
        let (first, mut rivals) = (&self.rows[0], Vec::new());
        let is_data = !self.has_header_row() && self.hints.header.is_none();
        let numbers = first.parse_numbers().filter(|_| is_data);
        let Some(&[node_count, ref rest @ ..]) = numbers.as_deref() else {
            return rivals;
        };
        let number_count = 2 + u128::from(node_count) + 2 * u128::from(*rest.first().unwrap_or(&0));
        let width = first.width() as u128;
        let are_numbers = self.rows.iter().all(|row| row.parse_numbers().is_some());
        if may_be_contest && node_count > 0 && number_count % width == 0 && are_numbers {
            let condition = RowCount((number_count / width - 1) as u64, u64::MAX);
            rivals.push(first.rival(condition, Ambiguity::ContestOrEdges));
        }
        // The numbers in a row of counts need be no nodes.
        let is_own = |id: &&u32| !graph.rows[1..].iter().any(|row| row.contains(id));
        let own_count = graph.rows[0].iter().take(2).filter(is_own).count();
        let max = node_count.saturating_add(own_count as u64);
        let condition = match (self.table.dialect.format, rest) {
            (Format::Adjacency, []) if node_count > 1 => RowCount(node_count, max),
            (Format::Adjacency, &[count]) => EdgeCount(count, max),
            // A matrix's sizes are `N N M`.
            (Format::Edges, &[size, count, ..]) if size == node_count => RowCount(count, max),
            (Format::Edges, &[count, ..]) | (Format::Sums, &[count]) => RowCount(count, max),
            _ => return rivals,
        };
        rivals.push(first.rival(condition, Ambiguity::Counts));
        rivals
    }

    /// No name is structure, and no column that is left out holds nodes.
    fn list_structure_rivals(&self, graph: &SampleGraph<'_>) -> Result<Vec<Rival>, ErrorAt> {
        let mut rivals = Vec::new();
        let (table, hints, first) = (&self.table, self.hints, &self.rows[0]);
        if !self.has_named_columns && table.max_width > 2 {
            let conditions = self.list_column_rivals(graph)?.into_iter();
            rivals.extend(conditions.map(|condition| first.rival(condition, Ambiguity::Columns)));
        }
        if table.naming != Naming::Numbers && !(hints.names && hints.delimiter.is_some()) {
            // In an edge list of declared names, any sign may be part of a name.
            let checks_signs = table.is_list() || !hints.names;
            if let Some(cell) = self.find_padded_name() {
                return Err(cell.error(Ambiguity::Padding));
            } else if let Some(cell) = graph.find_structure(checks_signs) {
                return Err(cell.error(Ambiguity::Structure));
            } else if checks_signs && let Some(cell) = graph.find_unlike_name(table.is_list()) {
                let ambiguity = Ambiguity::Structure(Excerpt::new(&cell.text));
                rivals.push((Condition::Unlinked, cell.offset, ambiguity));
            }
        }
        if hints.root.is_none() && self.may_have_zero_parent() {
            rivals.push((Condition::ZeroParent, first.start, Ambiguity::ZeroParent));
        }
        Ok(rivals)
    }

    /// A board that draws empty squares as spaces: all cells have one width, and those of a column
    /// are aligned neither left nor right.
    fn find_padded_name<'l>(&'l self) -> Option<&'l Cell<'t>> {
        let (text, is_space) = (&self.sample.text, |byte: &&u8| **byte == b' ');
        let (mut first_paddings, mut is_ragged, mut padded) = ([None; 2], [[false; 2]; 2], None);
        let select = |row: &'l Row<'t>| self.table.select_nodes(&row.cells).into_iter().enumerate();
        for (index, cell) in self.rows.iter().flat_map(select) {
            let (before, after) = (&text[..cell.offset], &text[cell.offset + cell.text.len()..]);
            let before = before.iter().rev().take_while(is_space).count();
            let after = after.iter().take_while(is_space).count();
            let (column, width) = (index.min(1), before + cell.text.len() + after);
            let first = *first_paddings[column].get_or_insert([before, after, width]);
            if cell.is_quoted || first_paddings[0]?[2] != width {
                return None;
            }
            is_ragged[column][0] |= before != first[0];
            is_ragged[column][1] |= after != first[1];
            padded = padded.or((before > 0).then_some(cell));
        }
        padded.filter(|_| is_ragged.contains(&[true; 2]))
    }
}

impl Row<'_> {
    fn rival(&self, condition: Condition, ambiguity: fn(Excerpt) -> Ambiguity) -> Rival {
        (condition, self.start, ambiguity(Excerpt::new(self.line)))
    }
}
