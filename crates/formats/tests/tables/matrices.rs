//! Matrix Market files.

use grundy_csr::{Csr, Edge};
use grundy_formats::{Edges, Error, Graph, Hints, Input};

use crate::{assert_refused, collect_edges, read_every_way};

fn open(input: Input<'_>) -> Result<Edges<'_>, Error> {
    Ok(<Graph>::open(input, &Hints::default())?.edges)
}

/// The successors of each node, ascending and numbered from 1.
fn read(banner: &str, body: &str) -> Result<Vec<Vec<u32>>, String> {
    let text = format!("%%MatrixMarket matrix {banner}\n{body}");
    read_every_way(text.as_bytes(), |input| {
        let graph = Csr::build(open(input)?)?;
        let successors = |node| {
            let mut targets: Vec<_> = graph
                .successors(node)
                .iter()
                .map(|target| target + 1)
                .collect();
            targets.sort_unstable();
            targets
        };
        Ok((0..graph.node_count()).map(successors).collect())
    })
}

#[test]
fn entries_are_edges_whatever_their_values() {
    for (field, body) in [
        ("pattern", "%a,b\n\n4 4 2\n2 1\n3 2\n"),
        ("REAL", "4 4 2\r\n 2\t1  0\r\n%a;b\r\n003 002 -1e-9"),
        ("unsigned-integer", "4 4 2\n2 1 0\n3 2 7\n"),
        ("complex", "4 4 2\r2 1 0 1\r3 2 .5 .5\r\r"),
    ] {
        let expected = vec![vec![], vec![1], vec![2], vec![]];
        assert_eq!(
            read(&format!("coordinate {field} general"), body),
            Ok(expected)
        );
    }
    assert_eq!(read("coordinate real general", "1 1 0"), Ok(vec![vec![]]));
}

#[test]
fn symmetry_gives_both_directions() {
    for symmetry in ["symmetric", "skew-symmetric", "Hermitian"] {
        let graph = read(
            &format!("coordinate pattern {symmetry}"),
            "2 2 2\n2 1\n2 2\n",
        );
        assert_eq!(graph, Ok(vec![vec![2], vec![1, 2]]));
    }
}

#[test]
fn a_mirror_follows_its_entry_in_chunks_of_any_size() {
    let text = b"%%MatrixMarket matrix coordinate pattern symmetric\n3 3 3\n2 1\n2 2\n3 2\n";
    let edges = read_every_way(text, |input| collect_edges(open(input)?));
    let expected = [(1, 0), (0, 1), (1, 1), (2, 1), (1, 2)].map(Edge::from);
    assert_eq!(edges, Ok(expected.to_vec()));
}

#[test]
fn errors_have_their_locations() {
    assert_refused(
        read("array real general", "1 1\n5\n"),
        "1:23",
        "`coordinate`",
    );
    assert_refused(read("coordinate real", "1 1 0\n"), "1:38", "`general`");
    for (body, location, words) in [
        ("", "", "empty"),
        ("4 4\n", "2:1", "entries"),
        ("4 5 0\n", "2:1", "square"),
        ("4294967295 4294967295 0\n", "2:1", "at most"),
        ("4 4 1\n2\n", "3:1", "two columns"),
        ("4 4 2\n2 1\n3\n", "4:1", "columns"),
        ("4 4 2\n2 1\n3 0\n", "4:3", "from 1 to 4, found `0`"),
        ("4 4 2\n4294967298 1\n3 x\n", "3:1", "4294967298"),
        (
            "4 4 9000000000\n2 1\n3 2\n",
            "5:1",
            "is 9000000000, but the input holds 2",
        ),
        (
            "4 4 1\n2 1\n\n 3 2\n4 3\n",
            "5:2",
            "is 1, but the input holds more",
        ),
        ("4 4 1\n2 1\n3 2\n4 x\n", "4:1", "holds more"),
    ] {
        assert_refused(read("coordinate pattern general", body), location, words);
    }
}
