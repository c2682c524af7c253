//! The expected output of `grundy` for an input, computed by the reference solvers.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anyhow::Result;

use super::input::Input;
use super::topology::Topology;
use crate::game::Question;
use crate::reference::{self, BestPlay, Value};

/// Holds the position in memory. `question` must have passed
/// [`check_question`](super::validate::check_question).
pub(crate) fn write_answer(
    input: &Input,
    question: Question,
    output: &mut dyn Write,
) -> Result<()> {
    let mut output = BufWriter::new(output);
    if let Topology::Tree(_) = input.topology {
        writeln!(output, "{}", reference::count_wins(&input.to_position()?)?)?;
        return Ok(output.flush()?);
    }
    let nodes = list_output_nodes(input);
    let solve_listed = || -> Vec<Value> {
        let values = input.solve_values();
        nodes
            .iter()
            .map(|&node| values[node as usize].clone())
            .collect()
    };
    match question {
        Question::Count => {
            let counts: Vec<_> = nodes.iter().map(|&node| input.counts.get(node)).collect();
            writeln!(
                output,
                "{}",
                reference::count_removals(&solve_listed(), &counts)
            )?;
        }
        Question::Values => write_rows(input, &nodes, solve_listed(), &mut output)?,
        Question::Strategy => write_rows(input, &nodes, format_plays(input, &nodes), &mut output)?,
    }
    Ok(output.flush()?)
}

/// Lists the file's nodes in `grundy`'s output order: numbers ascending, and names by first
/// occurrence.
fn list_output_nodes(input: &Input) -> Vec<u64> {
    let mut remaining = input.find_written_nodes();
    let mut nodes = Vec::new();
    if input.formatter.format.has_names() {
        for node in input.iter_edges().flatten() {
            if remaining[node as usize] {
                remaining.remove(node as usize);
                nodes.push(node);
            }
        }
    }
    nodes.extend(remaining.ones().map(|node| node as u64));
    if !input.formatter.format.has_names() {
        nodes.sort_by_cached_key(|&node| input.formatter.get_number(node));
    }
    nodes
}

/// Formats the outcome, remoteness and best move of each of `nodes`.
fn format_plays(input: &Input, nodes: &[u64]) -> impl Iterator<Item = String> {
    // Ties between best moves go to the first node in output order, so solve in that numbering.
    let mut ranks = vec![0; input.node_count() as usize];
    for (rank, &node) in (0..).zip(nodes) {
        ranks[node as usize] = rank;
    }
    let renumber = |edge: [u64; 2]| edge.map(|node| ranks[node as usize]);
    let edges: Vec<_> = input.iter_edges().map(renumber).collect();
    let plays = reference::solve_strategy(nodes.len(), &edges);
    plays.into_iter().map(|BestPlay { remoteness, next }| {
        let next = next.map_or("-".into(), |rank| input.formatter.format_node(nodes[rank]));
        match remoteness {
            None => format!("draw\t-\t{next}"),
            Some(moves) if moves % 2 == 1 => format!("win\t{moves}\t{next}"),
            Some(moves) => format!("lose\t{moves}\t{next}"),
        }
    })
}

fn write_rows(
    input: &Input,
    nodes: &[u64],
    rows: impl IntoIterator<Item = impl Display>,
    output: &mut impl Write,
) -> io::Result<()> {
    for (&node, row) in nodes.iter().zip(rows) {
        writeln!(output, "{}\t{row}", input.formatter.format_node(node))?;
    }
    Ok(())
}
