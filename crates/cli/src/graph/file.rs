//! Reads a graph's file, and explains its errors.

use std::mem;
use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow, bail};
use grundy_formats::{Edges, Format, Graph, LabelCell, Labels, Reading};
use grundy_runtime::memory::{allocate_zeroed, reserve};
use grundy_runtime::tasks::lock;
use grundy_values::{Error, Position, Rows};

use super::request::Request;
use crate::input::{find_nodes, open_main};
use crate::message::{describe_cycle, explain_game_error, with_hint};
use crate::origin::Origin;
use crate::position::PositionSource;
use crate::usage::UsageError;

/// What is known of a file besides its edges.
pub(super) struct GraphFile<'a> {
    pub(super) request: &'a Request<'a>,
    pub(super) labels: LabelCell,
    reading: Reading,
    // The rest is known once the file has been read.
    pub(super) position: Option<Position>,
    /// The stones on each node, if there is a position and the request needs them.
    pub(super) counts: Vec<u64>,
    pub(super) selected_nodes: Vec<u32>,
}

impl<'a> Request<'a> {
    /// Returns the file, and what `consume` makes of its edges.
    pub(super) fn read<T>(
        &'a self,
        consume: impl FnOnce(&GraphFile<'a>, Edges<'static>) -> Result<T>,
    ) -> Result<(GraphFile<'a>, T)> {
        let mut source = match self.position {
            Some(options) => PositionSource::open(options, self.origin())?,
            None => None,
        };
        // A contest file may have its stones after its edges.
        let stones = Arc::new(Mutex::new((Position::new(), Vec::new())));
        let uses_file_stones = self.position.is_some() && source.is_none();
        let (shared_stones, needs_counts) = (Arc::clone(&stones), self.needs_counts);
        let add_stones = move |batch: &[u64]| {
            let (position, counts) = &mut *lock(&shared_stones);
            if uses_file_stones {
                position.extend(batch);
            }
            if uses_file_stones && needs_counts {
                reserve(counts, batch.len());
                counts.extend(batch);
            }
        };
        let input = open_main(&self.options.common)?;
        let graph = Graph::open_streaming(input, &self.hints, add_stones)
            .map_err(|error| explain_game_error(self.origin(), &error, self.hints.needs_stones))?;
        let mut file = GraphFile {
            request: self,
            labels: graph.labels,
            reading: graph.reading,
            position: None,
            counts: Vec::new(),
            selected_nodes: Vec::new(),
        };
        // If the labels precede the edges, a wrong option fails before the work.
        let node_count = file.labels.get().map(Labels::len);
        if let Some(node_count) = node_count {
            self.declared_node_count.get_or_init(|| node_count);
            file.resolve_options(source.take())?;
        }
        let result = consume(&file, graph.edges)?;
        if node_count.is_none() {
            file.resolve_options(source)?;
        }
        if uses_file_stones && graph.stones.is_some() {
            let (position, counts) = mem::take(&mut *lock(&stones));
            (file.position, file.counts) = (Some(position), counts);
        }
        Ok((file, result))
    }
}

impl<'a> GraphFile<'a> {
    pub(super) fn format(&self) -> Format {
        self.reading.format
    }

    pub(super) fn origin(&self) -> Origin<'a> {
        self.request.origin()
    }

    /// The labels, once the edges have been read.
    pub(super) fn labels(&self) -> &Labels<'_> {
        self.labels.get().expect("the edges have been read")
    }

    /// Looks up the nodes that options name, and reads the position from `source`.
    fn resolve_options(&mut self, source: Option<PositionSource<'_>>) -> Result<()> {
        let (option, names) = self.request.selection;
        self.selected_nodes = find_nodes(option, names, self.labels(), self.origin())?;
        let Some(source) = source else { return Ok(()) };
        let piles = source.read_piles(self.labels(), &self.request.hints.limits)?;
        let node_count = self.labels().len();
        let position = self.position.insert(Position::empty(node_count));
        if self.request.needs_counts {
            self.counts = allocate_zeroed(node_count as usize);
        }
        for (node, count) in piles {
            position.add(node, count);
            if let Some(entry) = self.counts.get_mut(node as usize) {
                *entry = count;
            }
        }
        Ok(())
    }

    /// The number of rows in a table of the selected nodes, or of all if none is selected.
    pub(super) fn count_rows(&self) -> usize {
        match self.selected_nodes.len() {
            0 => self.labels().len() as usize,
            count => count,
        }
    }

    /// The node in row `index` of that table.
    pub(super) fn get_row_node(&self, index: usize) -> u32 {
        self.selected_nodes
            .get(index)
            .map_or(index as u32, |&node| node)
    }

    /// Fails if the file holds sums, for a command that needs edges.
    pub(super) fn reject_sums(&self) -> Result<()> {
        if self.format() == Format::Sums {
            bail!(UsageError(
                "--format sums is for values, moves, removals and check only"
            ));
        }
        Ok(())
    }

    pub(super) fn store_rows(&self, edges: &mut Edges<'_>) -> Result<Rows> {
        Rows::build(edges).map_err(|error| self.explain_read_error(&error))
    }

    pub(super) fn explain_read_error(&self, error: &grundy_formats::Error) -> anyhow::Error {
        explain_game_error(self.origin(), error, self.request.hints.needs_stones)
    }

    /// Words a solver's error, with nodes as the file names them.
    pub(super) fn explain_solver_error(&self, error: Error<impl SourceError>) -> anyhow::Error {
        let get_label = |node| self.labels().get(node);
        let (cause, hint) = match error {
            Error::Source(error) => return self.explain_read_error(&error.into()),
            Error::Cycle(nodes) => (
                format!(
                    "the graph has a cycle: {}",
                    describe_cycle(&nodes, self.labels())
                ),
                (self.format() != Format::Sums)
                    .then_some("pass --allow-cycles to count endless play as a draw"),
            ),
            Error::UpwardEdge(edge) => (
                format!(
                    "a sweep needs edges that all lead to earlier nodes, or all to later ones, \
                     but only some are like the one from {} to {}",
                    get_label(edge.source),
                    get_label(edge.target)
                ),
                Some("leave out --method"),
            ),
            Error::InvalidEnd(node) => {
                let (file, node) = (self.origin(), get_label(node));
                return anyhow!("--ends: node {node} is not an end, since it has moves in {file}");
            }
            error => return self.origin().error(error),
        };
        self.add_other_readings(with_hint(self.origin().error(cause), hint))
    }

    /// Adds the readings under which the graph would have other edges, and perhaps no `error`.
    fn add_other_readings(&self, error: anyhow::Error) -> anyhow::Error {
        let hint =
            "the rows that say `Undirected` lead both ways; --directed takes them as written";
        let error = with_hint(error, self.reading.has_two_way_rows.then_some(hint));
        // A contest file that has got this far is one, but a damaged one can pass for an edge list.
        let may_be_contest = self.reading.is_inferred && self.format() == Format::Edges;
        let hint = "this was read as an edge list; if it is a contest file, pass --format contest";
        with_hint(error, may_be_contest.then_some(hint))
    }
}

/// The error of a file's edges, or of stored edges, which is `!`.
pub(super) trait SourceError: std::error::Error + Into<grundy_formats::Error> {}

impl<E: std::error::Error + Into<grundy_formats::Error>> SourceError for E {}
