//! `graph check`: validates a graph against a task's limits, and summarises it.

use anyhow::{Result, bail};
use grundy_formats::{EdgeSource, Edges, Format, Quantity};
use grundy_values::Rows;

use super::file::{GraphFile, SourceError};
use super::request::Request;
use super::solve::GameSolution;
use crate::args::graph::GraphCheckOptions;
use crate::output::{Output, Report};
use crate::usage::UsageError;

pub(super) fn check_graph(
    request: &Request<'_>,
    options: &GraphCheckOptions,
    output: &mut Output,
) -> Result<()> {
    if !options.simple && !options.connected {
        let (file, solution) = request.solve()?;
        return write_summary(&file, solution, output);
    }
    let (file, solution) =
        request.read(|file, edges| file.solve_graph(check_structure(file, edges, options)?))?;
    write_summary(&file, GameSolution::Graph(solution), output)
}

/// Stores the edges, and checks `--simple` and `--connected`.
fn check_structure(
    file: &GraphFile<'_>,
    mut edges: Edges<'_>,
    options: &GraphCheckOptions,
) -> Result<Rows> {
    if file.format() == Format::Sums {
        bail!(UsageError(
            "--simple and --connected do not apply to --format sums"
        ));
    }
    let (rows, labels) = (file.store_rows(&mut edges)?, file.labels());
    if options.simple
        && let Some(edge) = rows.find_repeated_edge()
    {
        let (from, to) = (labels.get(edge.source), labels.get(edge.target));
        let cause = format!("expected no edge to repeat, but the one from {from} to {to} does");
        let location = edges.locate_repeated_edge(edge);
        return Err(file.origin().error_at(location, cause));
    }
    if options.connected
        && let Some(node) = rows.find_unconnected_node()
    {
        let (first, other) = (labels.get(0), labels.get(node));
        let cause =
            format!("expected a connected graph, but no path joins nodes {first} and {other}");
        return Err(file.origin().error(cause));
    }
    Ok(rows)
}

fn write_summary<S: EdgeSource<Error: SourceError>>(
    file: &GraphFile<'_>,
    solution: GameSolution<S>,
    output: &mut Output,
) -> Result<()> {
    for (quantity, count) in [
        (Quantity::Nodes, file.labels().len().into()),
        (Quantity::Edges, solution.edge_count()),
    ] {
        let result = file.request.hints.limits.check(quantity, count);
        result.map_err(|violation| file.origin().error(violation))?;
    }
    let histogram = solution.values().histogram();
    let mut report = Report::new(output, None).into_summary();
    report.add_detail("format", file.format().name());
    solution.add_details(file, &mut report);
    match solution {
        GameSolution::Graph(solution) => {
            let result = solution.into_summary();
            let (values, summary) = result.map_err(|error| file.explain_solver_error(error))?;
            report.add_detail("sinks", summary.sink_count);
            match summary.longest_play {
                Some(move_count) => report.add_detail("longest_play", move_count),
                None => report.add_detail("infinite", values.infinite_count()),
            }
        }
        GameSolution::Sums(solution) => report.add_detail("sinks", solution.sink_count()),
    }
    write_histogram(&histogram, report)
}

fn write_histogram(node_counts: &[u64], report: Report<'_>) -> Result<()> {
    let mut list = report.start_list("histogram", &["value", "nodes"])?;
    list.write_ranges(node_counts.len(), &|values, rows| {
        values.for_each(|value| rows.push([(value as u64).into(), node_counts[value].into()]));
    })
}
