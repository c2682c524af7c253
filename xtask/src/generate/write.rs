//! Writes an input in each format.

use std::io::Write;
use std::ops::Range;

use anyhow::Result;
use fixedbitset::FixedBitSet;

use super::decimal::push_number;
use super::format::Format;
use super::input::Input;
use super::kayles::Kayles;
use super::parallel_writer::ParallelWriter;
use super::topology::Topology;
use crate::sections::Section;

pub(crate) fn write_input(input: &Input, output: &mut (dyn Write + Send)) -> Result<()> {
    let (node_count, edge_count) = (input.node_count(), input.edge_count());
    let record_count = edge_count
        + if input.spec.has_counts() {
            node_count
        } else {
            0
        };
    let writer = &mut ParallelWriter::new(output, record_count);
    if let Topology::Sums(kayles) = input.topology {
        return write_sums(writer, input, kayles);
    }
    match input.formatter.format {
        Format::Contest => return write_contest(writer, input),
        Format::Adjacency | Format::AdjacencyCodes | Format::AdjacencyNames => {
            return write_adjacency(writer, input);
        }
        Format::Mtx => {
            write_line(
                writer,
                input,
                "%%MatrixMarket matrix coordinate pattern general",
            )?;
            write_line(
                writer,
                input,
                &format!("{node_count} {node_count} {edge_count}"),
            )?;
        }
        // Without a header, the first edge could be mistaken for a contest file's `N M`.
        Format::Edges | Format::SparseEdges => write_line(writer, input, "source target")?,
        Format::NamedEdges => write_line(writer, input, "source,target")?,
        Format::Codes | Format::Names | Format::Sums => {}
    }
    write_edges(writer, input)
}

/// Writes the counts as a stones file.
pub(crate) fn write_stones(input: &Input, output: &mut (dyn Write + Send)) -> Result<()> {
    let (written_nodes, formatter) = (input.find_written_nodes(), &input.formatter);
    let writer = &mut ParallelWriter::new(output, input.node_count());
    write_line(writer, input, "node,count")?;
    writer.write_records(0..input.node_count(), &|nodes, text| {
        for node in nodes.filter(|&node| written_nodes[node as usize]) {
            formatter.push_node(text, node);
            text.push(b',');
            push_number(text, input.counts.get(node));
            formatter.push_newline(text);
        }
    })
}

fn write_contest(writer: &mut ParallelWriter, input: &Input) -> Result<()> {
    let node_count = input.node_count();
    let (tree, header) = match &input.topology {
        Topology::Tree(tree) => (Some(tree), node_count.to_string()),
        _ => (None, format!("{node_count} {}", input.edge_count())),
    };
    write_line(writer, input, &header)?;
    for section in input.spec.sections().iter() {
        match section {
            Section::Edges => write_edges(writer, input)?,
            Section::Counts => {
                let get_counts = |nodes: Range<u64>| nodes.map(|node| input.counts.get(node));
                let write_counts = || write_number_line(writer, input, 0..node_count, get_counts);
                rayon::join(|| tree.inspect(|tree| tree.precompute()), write_counts).1?;
            }
            Section::Parents => {
                let tree = tree.expect("only trees accept a `parents` section");
                write_number_line(writer, input, 1..node_count, |children| {
                    input
                        .get_parents(tree, children)
                        .into_iter()
                        .map(|node| node + 1)
                })?;
            }
        }
    }
    Ok(())
}

fn write_edges(writer: &mut ParallelWriter, input: &Input) -> Result<()> {
    let formatter = &input.formatter;
    let separator = match formatter.format {
        Format::NamedEdges => b',',
        _ => b' ',
    };
    writer.write_records(0..input.edge_count(), &|lines, text| {
        for [source, target] in input.get_edges(lines) {
            formatter.push_node(text, source);
            text.push(separator);
            formatter.push_node(text, target);
            formatter.push_newline(text);
        }
    })
}

/// Writes a row for each run of edges with the same source, and then a row for each sink.
fn write_adjacency(writer: &mut ParallelWriter, input: &Input) -> Result<()> {
    let (formatter, edge_count) = (&input.formatter, input.edge_count());
    writer.write_records(0..edge_count, &|lines, text| {
        // A row can span blocks, so the edges just before and after `lines` matter too.
        let get_source = |line| (line < edge_count).then(|| input.get_edges(line..line + 1)[0][0]);
        let mut previous_source = lines.start.checked_sub(1).and_then(get_source);
        let edges = input.get_edges(lines.clone());
        let next_sources = edges[1..].iter().map(|&[source, _]| Some(source));
        let next_sources = next_sources.chain([get_source(lines.end)]);
        for (&[source, target], next_source) in edges.iter().zip(next_sources) {
            if previous_source.replace(source) != Some(source) {
                formatter.push_node(text, source);
            }
            text.push(b' ');
            formatter.push_node(text, target);
            if next_source != Some(source) {
                formatter.push_newline(text);
            }
        }
    })?;

    let mut sources = FixedBitSet::with_capacity(input.node_count() as usize);
    sources.extend(input.iter_edges().map(|[source, _]| source as usize));
    writer.write_records(0..input.node_count(), &|nodes, text| {
        for node in nodes.filter(|&node| !sources[node as usize]) {
            formatter.push_node(text, node);
            formatter.push_newline(text);
        }
    })
}

fn write_sums(writer: &mut ParallelWriter, input: &Input, kayles: Kayles) -> Result<()> {
    writer.write_records(0..input.edge_count(), &|lines, text| {
        for sum in input.get_moves(kayles, lines) {
            input.formatter.push_node(text, sum.node.into());
            for part in sum.parts() {
                text.push(b' ');
                input.formatter.push_node(text, part.into());
            }
            input.formatter.push_newline(text);
        }
    })
}

/// Writes one line with a number for each of `nodes`. `get_numbers` is called once per block.
fn write_number_line<I: Iterator<Item = u64>>(
    writer: &mut ParallelWriter,
    input: &Input,
    nodes: Range<u64>,
    get_numbers: impl Fn(Range<u64>) -> I + Sync,
) -> Result<()> {
    writer.write_records(nodes.clone(), &|block, text| {
        for (node, number) in (block.start..).zip(get_numbers(block)) {
            if node != nodes.start {
                text.push(b' ');
            }
            push_number(text, number);
        }
    })?;
    write_line(writer, input, "")
}

fn write_line(writer: &mut ParallelWriter, input: &Input, line: &str) -> Result<()> {
    let mut text = line.into();
    input.formatter.push_newline(&mut text);
    writer.write_bytes(&text)
}
