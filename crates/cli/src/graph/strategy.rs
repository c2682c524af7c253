//! `graph strategy`: best play for a single stone.

use anyhow::Result;
use grundy_formats::{EdgeSource, Edges, ends};
use grundy_runtime::memory::reserve;
use grundy_values::{Outcome, Play, Rows, Strategy, strategy};

use super::file::{GraphFile, SourceError};
use super::request::Request;
use crate::args::graph::{EndOptions, StrategyOptions};
use crate::input::open_auxiliary;
use crate::message::explain_read_error;
use crate::output::{Field, NpyType, Output, Report};

type Ends = Vec<(u32, Outcome)>;

const COLUMNS: [(&str, NpyType); 4] = [
    ("node", NpyType::Uint64),
    ("outcome", NpyType::Unicode(4)),
    ("moves", NpyType::Int64),
    ("next", NpyType::Int64),
];

impl GraphFile<'_> {
    /// Stores the edges, and then reads any ends file, whose nodes are known only after the edges.
    pub(super) fn read_rows_and_ends(&self, mut edges: Edges<'_>) -> Result<(Rows, Ends)> {
        let Some(origin) = self.request.ends.and_then(EndOptions::ends_origin) else {
            return Ok((self.store_rows(&mut edges)?, Vec::new()));
        };
        let input = open_auxiliary(origin, self.origin())?;
        let rows = self.store_rows(&mut edges)?;
        let ends = ends::read(input, self.labels());
        Ok((
            rows,
            ends.map_err(|error| explain_read_error(origin, &error))?,
        ))
    }

    pub(super) fn compute_strategy(
        &self,
        edges: impl EdgeSource<Error: SourceError>,
        ends: Ends,
    ) -> Result<Strategy> {
        let play = Play {
            misere: self.request.ends.is_some_and(|options| options.misere),
            ends,
            allow_cycles: self.request.options.allow_cycles,
        };
        let result = strategy(edges, &play, self.request.options.method);
        result.map_err(|error| self.explain_solver_error(error))
    }
}

pub(super) fn write_strategy(
    request: &Request<'_>,
    options: &StrategyOptions,
    output: &mut Output,
) -> Result<()> {
    let (mut file, strategy) = request.read(|file, edges| {
        file.reject_sums()?;
        if options.ends.ends_origin().is_none() {
            return file.compute_strategy(edges, Vec::new());
        }
        let (rows, ends) = file.read_rows_and_ends(edges)?;
        file.compute_strategy(rows, ends)
    })?;
    if let Some(start) = file.selected_nodes.pop_if(|_| options.from.is_some()) {
        for node in strategy.line_from(start) {
            reserve(&mut file.selected_nodes, 1);
            file.selected_nodes.push(node);
        }
    }

    let mut report = Report::new(output, Some(file.labels()));
    file.add_details(strategy.edge_count(), strategy.method(), &mut report);
    let mut list = report.start_table("strategy", &COLUMNS, file.count_rows() as u64)?;
    list.write_ranges(file.count_rows(), &|indices, rows| {
        for node in indices.map(|index| file.get_row_node(index)) {
            let advice = strategy.get(node);
            let (outcome, moves) = (advice.outcome.as_str().into(), advice.moves.into());
            let next = advice.next.map_or(Field::Missing, Field::Node);
            rows.push([Field::Node(node), outcome, moves, next]);
        }
    })
}
