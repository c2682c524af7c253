//! Edge lists, adjacency lists, stones files and Matrix Market files, through the public API.

mod adjacency;
mod detection;
mod edge_lists;
mod evidence;
mod generated;
mod ids;
mod matrices;
mod positions;
mod sizes;
mod writers;

use std::fmt::Debug;
use std::sync::LazyLock;

use grundy_csr::feed::EdgeSink;
use grundy_csr::{Edge, EdgeSource};
use grundy_formats::{Error, Format, Graph, Hints, Labels};
use grundy_scan::Input;
use rayon::{ThreadPool, ThreadPoolBuilder};

static POOLS: LazyLock<[ThreadPool; 2]> = LazyLock::new(|| {
    [1, 3].map(|threads| {
        ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
    })
});

/// Reads `text` from memory and from a stream, in chunks of every size and on one thread and
/// several, and returns the one result that all of these must give.
fn read_every_way<T: PartialEq + Debug + Send>(
    text: &[u8],
    read: impl Fn(Input<'_>) -> Result<T, Error> + Sync,
) -> Result<T, String> {
    let read = |input| read(input).map_err(|error| error.to_string());
    let expected = read(Input::from_bytes(text));
    for (pool, chunks) in [(&POOLS[0], 40), (&POOLS[1], 40), (&POOLS[1], 3)] {
        for input in [Input::from_bytes(text), Input::from_reader(text)] {
            let input = input.with_chunk_size(text.len() / chunks);
            assert_eq!(pool.install(|| read(input)), expected, "in {chunks} chunks");
        }
    }
    expected
}

/// Each edge by its labels, and then every label in node order.
type LabeledGraph = (Vec<[String; 2]>, Vec<String>);

/// Appends the edges of each batch to `edges`, in order.
fn collect_into(edges: &mut Vec<Edge>) -> impl EdgeSink {
    grundy_csr::feed::OrderedSink::new(|batch: &[Edge]| {
        edges.extend_from_slice(batch);
        Ok(())
    })
}

/// The edges between the nodes.
fn collect_edges<S: EdgeSource>(mut source: S) -> Result<Vec<Edge>, S::Error> {
    let mut edges = Vec::new();
    source.feed(&collect_into(&mut edges))?;
    source
        .renumbering()
        .apply(bytemuck::cast_slice_mut(&mut edges));
    Ok(edges)
}

/// The hints of a file that is named like an edge list.
fn edge_list() -> Hints {
    Hints {
        extension: Some("edges".into()),
        ..Hints::default()
    }
}

fn adjacency_list() -> Hints {
    Hints {
        format: Some(Format::Adjacency),
        ..Hints::default()
    }
}

fn read_table(input: Input<'_>, hints: &Hints) -> Result<LabeledGraph, Error> {
    let graph: Graph = Graph::open(input, hints)?;
    let (edges, labels) = (
        collect_edges(graph.edges)?,
        format_labels(graph.labels.get().unwrap()),
    );
    let ends = |edge: Edge| [edge.source, edge.target].map(|node| labels[node as usize].clone());
    Ok((edges.into_iter().map(ends).collect(), labels))
}

fn read_edges(text: &[u8], hints: &Hints) -> Result<LabeledGraph, String> {
    read_every_way(text, |input| read_table(input, hints))
}

fn format_labels(labels: &Labels<'_>) -> Vec<String> {
    (0..labels.len())
        .map(|node| labels.get(node).to_string())
        .collect()
}

/// Asserts a refusal at `location` whose message holds `words`.
#[track_caller]
fn assert_refused<T: Debug>(result: Result<T, String>, location: &str, words: &str) {
    let message = result.unwrap_err();
    assert!(
        message.starts_with(location) && message.contains(words),
        "expected {location} {words}, got {message}"
    );
}
