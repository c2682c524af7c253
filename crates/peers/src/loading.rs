//! Text to CSR, with out-edges only and unsorted rows on both sides.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use graph_builder::graph::csr::{Csr, NodeValues};
use graph_builder::prelude::{
    CsrLayout, DirectedCsrGraph, DirectedNeighbors, Direction, EdgeList, EdgeListInput, Edges,
    Graph, GraphBuilder,
};
use grundy_formats::{Hints, Input, Label, Loaded, load};
use tempfile::NamedTempFile;

use crate::timing::{Candidate, measure, run_benchmark};

pub(crate) fn compare(contest: &Path, round_count: usize) -> Result<()> {
    // `graph_builder` checks nothing, so it must never see an invalid file.
    load_mapped(contest)?;
    let edge_list = copy_edge_lines(contest)?;
    let candidates = [
        Candidate {
            name: "graph_builder, edge list",
            run: &|| load_with_graph_builder(edge_list.path()),
        },
        Candidate {
            name: "load, the same edge list",
            run: &|| load_with_grundy(edge_list.path()),
        },
        Candidate {
            name: "load, contest file",
            run: &|| load_with_grundy(contest),
        },
    ];
    run_benchmark("Text to CSR", round_count, &candidates)
}

/// Maps a file, as `graph_builder` does, and loads it.
pub(crate) fn load_mapped(path: &Path) -> Result<Loaded> {
    // SAFETY: the README asks that the file be left alone while the benchmark runs.
    let input = unsafe { Input::map(File::open(path)?) };
    let hints = Hints {
        extension: grundy_formats::extension(path).map(str::to_owned),
        ..Hints::default()
    };
    Ok(load(input, &hints)?)
}

/// A contest file without its sizes and stones: the only form that `graph_builder` reads.
fn copy_edge_lines(contest: &Path) -> io::Result<NamedTempFile> {
    let mut text = BufReader::new(File::open(contest)?);
    text.skip_until(b'\n')?;
    text.skip_until(b'\n')?;
    let mut copy = NamedTempFile::with_suffix(".edges")?;
    io::copy(&mut text, copy.as_file_mut())?;
    // Writing it back later would disturb the timings.
    copy.as_file().sync_all()?;
    Ok(copy)
}

/// Brings a file into the page cache, which may have dropped it since the last round.
fn warm_page_cache(path: &Path) -> io::Result<u64> {
    io::copy(&mut File::open(path)?, &mut io::sink())
}

fn load_with_grundy(path: &Path) -> Result<(Duration, u64)> {
    warm_page_cache(path)?;
    let (time, Loaded { csr, labels, .. }) = measure(|| load_mapped(path))?;
    let edges = (0..csr.node_count()).flat_map(|node| {
        let targets = csr.successors(node).iter();
        targets.map(move |&target| [node, target])
    });
    let labelled = edges.map(|ends| ends.map(|node| labels.get(node)));
    Ok((time, hash_edges(labelled)))
}

fn load_with_graph_builder(path: &Path) -> Result<(Duration, u64)> {
    warm_page_cache(path)?;
    let builder = GraphBuilder::new().csr_layout(CsrLayout::Unsorted);
    let builder = builder.file_format(EdgeListInput::default()).path(path);
    let (time, OutEdges(rows)) = measure(|| Ok(builder.build()?))?;

    // Rows can be read only through a whole graph, whose other parts may stay empty.
    let OutEdges(none) = (EdgeList::new(Vec::new()), CsrLayout::Unsorted).into();
    let graph = DirectedCsrGraph::new(NodeValues::<()>::new(Vec::new()), rows, none);
    let edges = (0..graph.node_count())
        .flat_map(|node| graph.out_neighbors(node).map(move |&target| [node, target]));
    let labelled = edges.map(|ends| ends.map(|node| Label::Number(node.into())));
    Ok((time, hash_edges(labelled)))
}

/// The first half of a [`DirectedCsrGraph`], which would go on to build the in-edges.
struct OutEdges(Csr<u32, u32, ()>);

impl From<(EdgeList<u32, ()>, CsrLayout)> for OutEdges {
    fn from((edges, layout): (EdgeList<u32, ()>, CsrLayout)) -> Self {
        let node_count = edges.max_node_id() + 1;
        Self(Csr::from((&edges, node_count, Direction::Outgoing, layout)))
    }
}

/// A hash of the edges that ignores their order.
fn hash_edges<'a>(edges: impl Iterator<Item = [Label<'a>; 2]>) -> u64 {
    let hash = |edge: [Label<'_>; 2]| {
        let mut hasher = DefaultHasher::new();
        edge.hash(&mut hasher);
        hasher.finish()
    };
    edges.map(hash).fold(0, u64::wrapping_add)
}
