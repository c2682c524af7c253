//! `graph removals`, `graph values` and `graph moves`.

use std::ops::ControlFlow;

use anyhow::Result;
use grundy_values::{Nimber, SumMove, Value};

use super::request::Request;
use super::solve::GameSolution;
use crate::output::{Field, NpyType, Output, Report};

const HAS_POSITION: &str = "the hints require a position";

pub(super) fn write_removals(
    request: &Request<'_>,
    is_list: bool,
    output: &mut Output,
) -> Result<()> {
    let (file, solution) = request.solve()?;
    let values = solution.values();
    let position = file.position.as_ref().expect(HAS_POSITION);
    let mut report = Report::new(output, Some(file.labels()));
    solution.add_details(&file, &mut report);
    if !is_list || report.shows_details() {
        report.add_answer("count", values.count_winning_removals(position).into());
    }
    if !is_list {
        return report.finish();
    }
    let is_winning = values.winning_removals(position);
    let mut list = report.start_list("removals", &["node"])?;
    list.write_ranges(values.len() as usize, &|nodes, rows| {
        let nodes = nodes.start as u32..nodes.end as u32;
        for node in nodes.filter(|&node| is_winning(node)) {
            rows.push([Field::Node(node)]);
        }
    })
}

pub(super) fn write_values(request: &Request<'_>, output: &mut Output) -> Result<()> {
    const COLUMNS: [(&str, NpyType); 2] = [("node", NpyType::Uint64), ("value", NpyType::Uint64)];
    let (file, solution) = request.solve()?;
    let mut report = Report::new(output, Some(file.labels()));
    solution.add_details(&file, &mut report);
    let (values, row_count) = (solution.values(), file.count_rows());
    let mut list = report.start_table("values", &COLUMNS, row_count as u64)?;
    list.write_ranges(row_count, &|indices, rows| {
        for node in indices.map(|index| file.get_row_node(index)) {
            match values.value(node) {
                Value::Finite(Nimber(value)) => rows.push([Field::Node(node), value.into()]),
                infinite => rows.push([Field::Node(node), infinite.to_string().as_str().into()]),
            }
        }
    })
}

pub(super) fn write_moves(request: &Request<'_>, output: &mut Output) -> Result<()> {
    let (file, solution) = request.solve()?;
    let position = file.position.as_ref().expect(HAS_POSITION);
    let mut report = Report::new(output, Some(file.labels()));
    solution.add_details(&file, &mut report);
    if !report.shows_details() {
        let outcome = solution.values().outcome(position);
        report.add_answer("outcome", outcome.as_str().into());
    }
    match solution {
        GameSolution::Sums(solution) => {
            let mut list = report.start_list("moves", &["from", "parts"])?;
            let moves = solution.winning_moves(position);
            list.write_items(moves, |SumMove { from, parts }, rows| {
                let parts = Vec::from_iter(parts.iter().copied().map(Field::Node));
                rows.push([Field::Node(*from), Field::Array(&parts)]);
            })
        }
        GameSolution::Graph(mut solution) => {
            let mut list = report.start_list("moves", &["from", "to"])?;
            let mut write_result = Ok(());
            let read_result = solution.best_moves(position, |moves| {
                write_result = list.write_ranges(moves.len(), &|indices, rows| {
                    for edge in &moves[indices] {
                        rows.push([Field::Node(edge.source), Field::Node(edge.target)]);
                    }
                });
                match write_result.is_err() || list.is_full() {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                }
            });
            write_result.and(read_result.map_err(|error| file.explain_read_error(&error)))
        }
    }
}
