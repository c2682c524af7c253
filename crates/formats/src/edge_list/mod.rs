//! Edge lists, adjacency lists, sums and Matrix Market entries, between numbered or named nodes.
//!
//! Edges go to the sink as they are parsed, between *ids*. A number among dense ones is its own id,
//! and any other label gets the next id when it first appears. Only at the end are the nodes known.

mod batch;
mod estimate;
mod interner;
mod queries;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use grundy_csr::EdgeSource;
use grundy_csr::feed::{EdgeSink, Renumbering};
use grundy_runtime::budget;
use grundy_scan::{Input, SourceLocation};

use self::batch::Batch;
use self::estimate::LabelSketch;
use self::interner::{DenseRange, LabelInterner};
use crate::detect::{DeferredValidator, has_source_in_column};
use crate::error::TableError;
use crate::feed::{FeedError, ignore_stop};
use crate::key_table::{Entry, KeyTable};
use crate::table::{self, BatchText, Direction, Naming, Table};
use crate::{Ambiguity, Error, Excerpt, Fault, GraphSize, Labels, Reading};

type SharedLabels = Arc<OnceLock<Labels<'static>>>;

/// The rows of a table, parsed in parallel on each feed, in expected linear time (plus a sort of the
/// distinct numbers, if those are sparse).
#[derive(Debug)]
pub(crate) struct Reader<'a> {
    /// At the first row.
    input: Input<'a>,
    table: Table,
    validator: DeferredValidator,
    /// The location of each of its rivals, by offset.
    locations: BTreeMap<usize, SourceLocation>,
    /// The numbers that are their own ids, and how many other labels to expect.
    estimate: (DenseRange, usize),
    /// The number of ids and the node of each, which are final after a whole feed.
    id_count: u32,
    renumbering: Renumbering<'static>,
    labels: SharedLabels,
}

impl<'a> Reader<'a> {
    /// Detects how the table is written. `labels` are set as soon as they are known.
    pub(crate) fn new(
        mut input: Input<'a>,
        reading: &mut Reading,
        labels: SharedLabels,
    ) -> Result<Self, Error> {
        let (table, start, validator) = reading.detect_table(&mut input)?;
        let offsets = validator.rivals.iter().map(|rival| rival.1);
        let locations = BTreeMap::from_iter(offsets.map(|offset| (offset, input.locate(offset))));
        input.skip(start);
        let estimate = estimate::estimate(&mut input, &table)?;
        if let Some((count, _)) = table.matrix_size {
            labels.get_or_init(|| Labels::Range { first: 1, count });
        }
        Ok(Self {
            input,
            table,
            validator,
            locations,
            id_count: estimate.0.expected_bound,
            estimate,
            renumbering: Renumbering::Identity,
            labels,
        })
    }

    /// Reads all rows, and counts their labels in place of interning them.
    pub(crate) fn measure(mut self) -> Result<GraphSize, Error> {
        let (table, (mut dense, expected_count)) = (&self.table, self.estimate);
        let (interner, mut sketch) = (LabelInterner::new(dense, 0, false), LabelSketch::default());
        let (mut cell_count, mut max_query_count) = (0, 0);
        let parse = |batch: &mut Batch, text: &[u8], starts_row| {
            batch.parse(table, text, starts_row, &interner)
        };
        table::scan(&mut self.input, table, parse, |batch, _| {
            cell_count += batch.ids.len() as u64;
            max_query_count = max_query_count.max(batch.queries.entries().len());
            for entry in batch.queries.entries() {
                if dense.assign_id(entry.key.number(), cell_count).is_none() {
                    sketch.insert(entry.key.hash(), batch.queries.get_name(entry).len());
                }
            }
            Ok(())
        })?;
        let edge_count = cell_count / if table.is_list() { 1 } else { 2 };
        let (key_count, name_bytes) = sketch.compute_bounds();
        // The table makes room for all queries of a batch.
        let max_key_count = key_count as usize + max_query_count;
        let table_bytes = KeyTable::max_bytes(expected_count, max_key_count) as u64;
        let list_bytes = match table.naming {
            Naming::Numbers => key_count * size_of::<Entry>() as u64,
            // A vector holds its old array while it grows.
            _ => (name_bytes + key_count * size_of::<u64>() as u64) * 5 / 2,
        };
        let mut size = GraphSize {
            node_count: u64::from(dense.bound) + key_count,
            edge_count: edge_count << u8::from(table.direction == Direction::BothWays),
            label_bytes: table_bytes + list_bytes + dense.max_bytes(),
        };
        if let Some((node_count, _)) = table.matrix_size {
            (size.node_count, size.label_bytes) = (node_count.into(), 0);
        }
        Ok(size)
    }

    /// Feeds `sink` from `copy`, or else from the input itself.
    fn read(&mut self, mut copy: Option<Input<'a>>, sink: &dyn EdgeSink) -> Result<(), FeedError> {
        let (input, table) = (copy.as_mut().unwrap_or(&mut self.input), &self.table);
        let (dense, key_count) = self.estimate;
        // An estimate may be too high, and so must not exhaust the budget.
        let key_count = key_count.min(KeyTable::max_capacity(budget::get_available_bytes() / 2));
        let interner = LabelInterner::new(dense, key_count, table.naming != Naming::Numbers);
        let (mut validator, is_reversed) = (self.validator.clone(), input.is_reversed());
        let part_column = validator.find_part_column();
        let seeks_cycle = AtomicBool::new(table.naming == Naming::Numbers);
        let parse = |batch: &mut Batch, text: &[u8], starts_row| {
            let column = part_column.filter(|_| seeks_cycle.load(Relaxed));
            batch.has_cycle = column.is_some_and(|index| has_source_in_column(table, text, index));
            batch.parse(table, text, starts_row, &interner)
        };
        let entry_count = table.matrix_size.map_or(u64::MAX, |(_, count)| count);
        let (mut cell_count, mut last_source) = (0, 0);
        let accept = |batch: &mut Batch, text: &BatchText<'_>| {
            let remaining_count = entry_count - cell_count / 2;
            if batch.ids.len() as u64 / 2 > remaining_count {
                let cause = TableError::TooManyEntries(entry_count);
                return Err(text.report(remaining_count as usize, 0, cause).into());
            }
            cell_count += batch.ids.len() as u64;
            if !batch.queries.entries().is_empty() {
                // Ids that are assigned in order of appearance would differ from a forward feed's.
                (!is_reversed).ok_or(FeedError::Stopped)?;
                interner.intern_new_labels(&batch.queries, &mut batch.ids, cell_count)?;
            }
            if batch.has_cycle {
                seeks_cycle.store(false, Relaxed);
                validator.state.has_cycle_as_sums = true;
            }
            batch.complete_rows(&mut last_source);
            validator.observe(batch.rows(), batch.ids.len());
            Ok(())
        };
        let batches = table::feed(input, table, parse, accept, Batch::build_edges, sink)?;
        if table.matrix_size.is_some() {
            let cause = TableError::TooFewEntries(entry_count, cell_count / 2);
            let is_complete = cell_count / 2 == entry_count;
            return Ok(is_complete.ok_or_else(|| Error::at(input.locate(0), cause))?);
        }
        let seen = Vec::from_iter(batches.into_iter().map(|batch| batch.seen));
        let labels;
        (self.id_count, self.renumbering, labels) = interner.finish(&seen);
        self.validate(&validator, &labels)?;
        if let Some(root) = validator.find_root() {
            let mut worker = sink.create_worker();
            worker.push(&[(root, root).into()])?;
            if sink.is_ordered() {
                worker.commit()?;
            }
        }
        self.labels.get_or_init(|| labels);
        Ok(())
    }

    /// Completes the checks that need all labels.
    fn validate(&self, validator: &DeferredValidator, labels: &Labels<'_>) -> Result<(), Error> {
        (!labels.is_empty()).ok_or(Fault::Empty)?;
        let find_id = |label: &[u8]| {
            let node = labels.find(label)?;
            match &self.renumbering {
                Renumbering::Identity => Some(node),
                Renumbering::Subset(ids) => ids.members().nth(node as usize),
                Renumbering::Table { nodes, .. } => (0..).find(|&id| nodes[id as usize] == node),
            }
        };
        if let Some((_, offset, ambiguity)) = validator.finish(labels.len().into(), &find_id) {
            return Err(Error::at(self.locations[offset], ambiguity.clone()));
        }
        if let Labels::Names(names) = labels
            && let Some(name) = names.find_equivalent_name()
        {
            return Err(Ambiguity::NormalForms(Excerpt::new(name)).into());
        }
        Ok(())
    }
}

impl EdgeSource for Reader<'_> {
    type Error = Error;

    fn node_count(&self) -> u32 {
        self.id_count
    }

    /// Ids in order of appearance never suit a sweep, so it need not be tried.
    fn can_replay(&self) -> bool {
        self.input.can_replay() && self.estimate.0.bound > 0
    }

    fn feed(&mut self, sink: &dyn EdgeSink) -> Result<(), Error> {
        let copy = self.can_replay().then(|| self.input.try_clone()).flatten();
        ignore_stop(self.read(copy, sink))
    }

    fn feed_backward(&mut self, sink: &dyn EdgeSink) -> bool {
        let is_possible = self.can_replay() && !self.validator.needs_order();
        let reversed = is_possible.then(|| self.input.reversed()).flatten();
        reversed.is_some() && self.read(reversed, sink).is_ok()
    }

    fn renumbering(&self) -> Renumbering<'_> {
        self.renumbering.as_borrowed()
    }
}
