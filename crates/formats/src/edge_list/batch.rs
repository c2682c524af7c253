//! From the text of one chunk to edges between ids.

use std::hint::select_unpredictable;
use std::mem;

use grundy_csr::Edge;
use grundy_csr::feed::END_OF_MOVE;
use grundy_runtime::cpu::{prefetch, run_vectorized};
use grundy_runtime::memory::reserve;

use super::interner::{LabelInterner, NumberSet};
use super::queries::Queries;
use crate::key_table::Key;
use crate::table::{Cell, Direction, ErrorAt, Naming, NodeVisitor, Table};
use crate::{Format, Label};

/// The id of a source that is not looked up, since the row above has it too.
const SAME_SOURCE: u32 = u32::MAX;

/// The cells of a chunk that hold nodes, in file order.
#[derive(Default)]
pub(super) struct Batch {
    pub(super) ids: Vec<u32>,
    /// In a table of lists, the cells that start a row.
    pub(super) heads: Vec<u32>,
    /// The cells whose labels were not interned when the chunk was parsed.
    pub(super) queries: Queries,
    /// Whether the rows would have a cycle as sums, if that is in question.
    pub(super) has_cycle: bool,
    /// The ids of all batches so far, if numbers may be their own.
    pub(super) seen: NumberSet,
    edges: Vec<Edge>,
    is_list: bool,
    /// The numbers below this are their own ids.
    dense_bound: u32,
    accepts_name_blocks: bool,
}

impl Batch {
    /// Becomes the rows of `text` up to its first error, with the ids that `interner` has so far.
    ///
    /// The names of a vector block are checked only if they are new. One that is not
    /// [ordinary](Table::is_ordinary_name) is always new there, since it is interned under a tagged
    /// key, and the text is then parsed again by the scalar grammar.
    pub(super) fn parse(
        &mut self,
        table: &Table,
        text: &[u8],
        starts_row: bool,
        interner: &LabelInterner,
    ) -> Result<(), ErrorAt> {
        (self.is_list, self.dense_bound) = (table.is_list(), interner.dense_bound());
        let parse = |batch: &mut Self, accepts_name_blocks| {
            batch.accepts_name_blocks = accepts_name_blocks;
            batch.ids.clear();
            batch.heads.clear();
            batch.queries.clear();
            batch.queries.has_skipped_sources = false;
            let result = table.parse(text, starts_row, batch);
            interner.look_up(&mut batch.queries, &mut batch.ids);
            result
        };
        let result = parse(self, true);
        let is_ordinary = |entry| table.is_ordinary_name(self.queries.get_name(entry));
        if table.naming == Naming::Numbers || self.queries.entries().iter().all(is_ordinary) {
            return result;
        }
        parse(self, false)
    }

    /// Gives each row its source, once the queries are answered, and ends `heads` with the number of
    /// cells. `last_source` is that of the previous batch, whose last list this one may continue.
    pub(super) fn complete_rows(&mut self, last_source: &mut u32) {
        if self.is_list {
            if !self.ids.is_empty() && self.heads.first() != Some(&0) {
                self.ids.insert(0, *last_source);
                self.heads.iter_mut().for_each(|head| *head += 1);
                self.heads.insert(0, 0);
            }
            if let Some(&head) = self.heads.last() {
                *last_source = self.ids[head as usize];
            }
            self.heads.push(self.ids.len() as u32);
        } else if self.queries.has_skipped_sources {
            for [source, _] in self.ids.as_chunks_mut().0 {
                *source = select_unpredictable(*source == SAME_SOURCE, *last_source, *source);
                *last_source = *source;
            }
        }
    }

    /// The source and the targets of each complete row.
    pub(super) fn rows(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        let row_count = match self.is_list {
            true => self.heads.len() - 1,
            false => self.ids.len() / 2,
        };
        (0..row_count).map(|row| match self.is_list {
            true => &self.ids[self.heads[row] as usize..self.heads[row + 1] as usize],
            false => &self.ids[2 * row..][..2],
        })
    }

    /// The edges of the complete rows. In an undirected table, each is followed by its mirror, so
    /// that the order does not depend on where chunks end.
    pub(super) fn build_edges(&mut self, table: &Table) -> &mut [Edge] {
        if self.dense_bound > 0 && table.matrix_size.is_none() {
            self.seen.extend(&self.ids);
        }
        let has_mirrors = table.direction == Direction::BothWays;
        if !self.is_list && !has_mirrors {
            return bytemuck::cast_slice_mut(self.ids.as_chunks_mut::<2>().0);
        }
        let mut edges = mem::take(&mut self.edges);
        edges.clear();
        reserve(&mut edges, self.ids.len());
        for (&source, targets) in self.rows().filter_map(<[u32]>::split_first) {
            if has_mirrors {
                for &target in targets {
                    edges.push(Edge { source, target });
                    edges.extend((source != target).then(|| Edge::from((target, source))));
                }
            } else {
                edges.extend(targets.iter().map(|&target| Edge { source, target }));
            }
            if table.dialect.format == Format::Sums {
                edges.push((source, END_OF_MOVE).into());
            }
        }
        self.edges = edges;
        &mut self.edges
    }

    /// Appends `cell_count` cells, and returns the index of the first.
    fn add_cells(&mut self, cell_count: usize, heads: &[u32]) -> u32 {
        let first_cell = self.ids.len() as u32;
        reserve(&mut self.ids, cell_count);
        self.ids.resize(self.ids.len() + cell_count, SAME_SOURCE);
        (self.heads).extend(heads.iter().map(|head| first_cell + head));
        first_cell
    }

    fn set_number(&mut self, cell: u32, number: u64) {
        match number < self.dense_bound.into() {
            true => self.ids[cell as usize] = number as u32,
            false => self.queries.push(cell, Key::from_number(number), &[]),
        }
    }
}

impl NodeVisitor for Batch {
    fn visit_numbers(&mut self, numbers: &[u64], heads: &[u32]) -> bool {
        let (is_list, bound) = (self.is_list, u64::from(self.dense_bound));
        if bound == 0 {
            let first_cell = self.add_cells(numbers.len(), heads);
            let get_key = |&number: &u64| Key::from_number(number);
            self.queries.extend(first_cell, numbers, is_list, get_key);
            return true;
        }
        let first_cell = self.add_cells(0, heads);
        reserve(&mut self.ids, numbers.len());
        let are_dense = run_vectorized(
            #[inline(always)]
            || {
                self.ids.extend(numbers.iter().map(|&number| number as u32));
                (numbers.iter()).fold(true, |all, &number| all & (number < bound))
            },
        );
        for (cell, &number) in (first_cell..).zip(numbers).take_while(|_| !are_dense) {
            self.set_number(cell, number);
        }
        true
    }

    fn visit_names(&mut self, text: &[u8], spans: &[[u16; 2]], heads: &[u32]) -> bool {
        if !self.accepts_name_blocks {
            return false;
        }
        let (first_cell, is_list) = (self.add_cells(spans.len(), heads), self.is_list);
        // The passes over a block are too brief to hide its loading, so a later one is prefetched.
        let prefetch_text = |start: u16| prefetch(text, 2 * text.len() + usize::from(start));
        let lengths = spans.iter().map(|[start, end]| end - start);
        if usize::from(lengths.fold(0, u16::max)) <= Key::BYTES {
            let get_key = |&[start, end]: &[u16; 2]| {
                prefetch_text(start);
                Key::from_short_name(&text[start.into()..], (end - start).into())
            };
            self.queries.extend(first_cell, spans, is_list, get_key);
            return true;
        }
        let mut last_source = &text[..0];
        for (cell, &[start, end]) in (first_cell..).zip(spans) {
            let name = &text[start.into()..end.into()];
            prefetch_text(start);
            if !is_list && cell % 2 == 0 && mem::replace(&mut last_source, name) == name {
                self.queries.has_skipped_sources = true;
            } else {
                self.queries.push(cell, Key::from_name(name), name);
            }
        }
        true
    }

    fn visit_cells(
        &mut self,
        table: &Table,
        cells: &[Cell<'_>],
        head: bool,
    ) -> Result<(), ErrorAt> {
        let first_cell = self.add_cells(cells.len(), &[0][..usize::from(head && self.is_list)]);
        for (index, cell) in (first_cell..).zip(cells) {
            match table.parse_label(cell) {
                Ok(Label::Number(number)) => self.set_number(index, number),
                Ok(Label::Name(name)) => {
                    let key = match table.is_ordinary_name(name) {
                        true => Key::from_name(name),
                        false => Key::from_hashed_name(name, true),
                    };
                    self.queries.push(index, key, name);
                }
                Err(_) => return table.check_labels(cells),
            }
        }
        Ok(())
    }
}
