//! Random graphs, written in random spellings, must come back as they were.

use std::collections::{BTreeSet, HashSet};

use grundy_formats::{Hints, Labels, stones};
use grundy_scan::Input;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{
    LabeledGraph, POOLS, assert_refused, edge_list, read_edges, read_every_way, read_table,
};

/// How one row is written.
#[derive(Clone, Debug)]
struct Style {
    quoted: [bool; 2],
    padding: &'static str,
    extra: &'static str,
    ending: &'static str,
}

fn style() -> impl Strategy<Value = Style> {
    let extras = [
        "0.25",
        "x",
        "{}",
        "{'a': 1, 'b': \"2\"}",
        "\"1,2;\t3\"",
        "\"\n4,5\n\"\"\"",
    ];
    let endings = ["\n", "\r\n", "\r", "\n\n", "\n \n", "\n# 8,9 \"\n"];
    (
        any::<[bool; 2]>(),
        select(&["", "", " "]),
        select(extras.to_vec()),
        select(endings.to_vec()),
    )
        .prop_map(|(quoted, padding, extra, ending)| Style {
            quoted,
            padding,
            extra,
            ending,
        })
}

/// A file's separator, whether it has a third column, and the styles that its rows go through.
type Dialect = (&'static str, bool, Vec<Style>);

fn dialect() -> impl Strategy<Value = Dialect> {
    (
        select(&[",", ";", "\t", " "]),
        any::<bool>(),
        prop::collection::vec(style(), 1..4),
    )
}

/// The file, and the line on which each edge starts.
fn write(edges: &[[String; 2]], (separator, has_extra, styles): &Dialect) -> (String, Vec<usize>) {
    let mut text =
        ["source", "target", "note"][..2 + usize::from(*has_extra)].join(separator) + "\n";
    let mut lines = vec![2];
    for (edge, style) in edges.iter().zip(styles.iter().cycle()) {
        let cell = |at: usize| match &edge[at] {
            node if style.quoted[at] || !node.chars().all(char::is_alphanumeric) => {
                format!("\"{}\"", node.replace('"', "\"\""))
            }
            node => node.clone(),
        };
        let cells = [cell(0), cell(1)]
            .into_iter()
            .chain(has_extra.then(|| style.extra.into()));
        let padded: Vec<_> = cells
            .map(|cell| [style.padding, &cell, style.padding].concat())
            .collect();
        let row = padded.join(separator) + style.ending;
        lines
            .push(lines[lines.len() - 1] + row.replace("\r\n", "\n").matches(['\n', '\r']).count());
        text += &row;
    }
    (text, lines)
}

fn numbered(edges: &[[u64; 2]]) -> LabeledGraph {
    let nodes: BTreeSet<_> = edges.as_flattened().iter().collect();
    let edges = edges.iter().map(|edge| edge.map(|node| node.to_string()));
    (
        edges.collect(),
        nodes.iter().map(ToString::to_string).collect(),
    )
}

fn numbered_edges() -> impl Strategy<Value = Vec<[u64; 2]>> {
    let number = |bits: u32| {
        (any::<u64>(), 0..=bits).prop_map(|(number, bits)| number.unbounded_shr(64 - bits))
    };
    select(&[3, 8, 32, 33, 64])
        .prop_flat_map(move |bits| prop::collection::vec([number(bits), number(bits)], 1..80))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn numbers_come_back_ascending(edges in numbered_edges(), dialect in dialect()) {
        let expected = numbered(&edges);
        let (text, _) = write(&expected.0, &dialect);
        prop_assert_eq!(read_edges(text.as_bytes(), &edge_list()), Ok(expected));
    }

    #[test]
    fn names_come_back_in_order_of_appearance(
        edges in prop::collection::vec(["[ab][a1 ,;\t\n\"#{}é]{0,3}", "[ab][a1]{0,2}"], 1..80),
        dialect in dialect(),
    ) {
        let (text, _) = write(&edges, &dialect);
        let edges: Vec<_> = edges.into_iter().map(|edge| edge.map(|name| name.replace('\n', r"\n").replace('\t', r"\t"))).collect();
        let mut seen = HashSet::new();
        let nodes = edges.as_flattened().iter().filter(|&name| seen.insert(name)).cloned().collect();
        let hints = Hints { names: true, delimiter: dialect.0.chars().next(), ..edge_list() };
        prop_assert_eq!(read_edges(text.as_bytes(), &hints), Ok((edges, nodes)));
    }

    #[test]
    fn any_text_reads_the_same_every_way(
        text in "(source|target|node|count|->|[12a]|[12a]|[,\t ]|[,\t ]|\n|\n|[0\";#{}()\r]){0,30}",
        names: bool,
        header: Option<bool>,
    ) {
        let options = Hints { names, header, ..edge_list() };
        if let Ok((edges, nodes)) = read_edges(text.as_bytes(), &options) {
            let ends: HashSet<_> = edges.as_flattened().iter().collect();
            prop_assert_eq!(ends.len(), nodes.len());
        }
        let labels = Labels::Range { first: 1, count: 22 };
        let piles = read_every_way(text.as_bytes(), |input| stones::read(input, &labels));
        prop_assert!(piles.unwrap_or_default().is_sorted_by(|a, b| a.0 < b.0));
    }

    #[test]
    fn the_first_damaged_cell_is_reported(edges in numbered_edges(), dialect in dialect(), damaged: [Index; 2]) {
        let (mut edges, _) = numbered(&[&[[1, 2]], &edges[..]].concat());
        let damaged = damaged.map(|index| 1 + index.index(edges.len() - 1));
        for row in damaged {
            edges[row][0] = format!("bad{row}");
        }
        let (text, lines) = write(&edges, &dialect);
        let first = damaged[0].min(damaged[1]);
        let column = 1 + dialect.2[first % dialect.2.len()].padding.len();
        let result = read_edges(text.as_bytes(), &edge_list());
        assert_refused(result, &format!("{}:{column}:", lines[first]), &format!("`bad{first}`"));
    }
}

/// Enough edges for the steps after parsing to run in parallel too.
#[test]
fn long_lists_of_every_density() {
    for (stride, last) in [(1, 0), (3, 0), (100_000, 0), (3, u64::MAX), (1 << 40, 0)] {
        let node = |at: u64| at * at % 30_011 * stride;
        let mut edges: Vec<_> = (0..40_000)
            .map(|index| [node(index), index * stride])
            .collect();
        edges.push([last, 0]);
        let (spelled, nodes) = numbered(&edges);
        let text: String = spelled.iter().map(|edge| edge.join(" ") + "\n").collect();
        let input = Input::from_bytes(text.as_bytes()).with_chunk_size(20_000);
        let read = POOLS[1].install(|| read_table(input, &edge_list()));
        assert!(read.unwrap() == (spelled, nodes));
    }
}
