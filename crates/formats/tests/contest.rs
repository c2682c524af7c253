//! Contest files, in memory and as streams, cut into chunks of every small size.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use grundy_csr::Csr;
use grundy_formats::contest::{ParseSectionsError, Sections};
use grundy_formats::{EdgeSource, Error, Format, Graph, Hints, Input, TreeFile, load};
use rayon::prelude::*;

#[derive(Clone, Copy, PartialEq)]
enum Game {
    Graph,
    Tree,
}

fn create_hints(strict: bool) -> Hints {
    Hints {
        format: Some(Format::Contest),
        strict,
        ..Hints::default()
    }
}

fn describe_rows(edges: impl EdgeSource<Error = Error>) -> Result<String, Error> {
    let mut graph = Csr::build(edges)?;
    graph.sort_rows();
    let rows = (0..graph.node_count()).map(|node| graph.successors(node));
    Ok(format!("{:?}", Vec::from_iter(rows)))
}

/// The counts, and then the edges or parents with nodes from 0.
fn read(input: Input<'_>, game: Game, hints: &Hints) -> Result<String, Error> {
    if game == Game::Graph {
        let counts = Mutex::new(Vec::<u64>::new());
        let graph =
            Graph::open_streaming(input, hints, |batch| counts.lock().unwrap().extend(batch))?;
        let rows = describe_rows(graph.edges)?;
        return Ok(format!("{:?} {rows}", counts.lock().unwrap()));
    }
    let (counts, parents) = (Mutex::new(BTreeMap::new()), Mutex::new(BTreeMap::new()));
    let add_counts =
        |first, batch: &[u64]| counts.lock().unwrap().extend((first..).zip(batch.to_vec()));
    let TreeFile::Contest(reader, _) = TreeFile::open(input, hints, add_counts)? else {
        panic!("expected a contest file");
    };
    let links = if reader.sections().has_parents() {
        reader.read_parents(&|first, batch| {
            parents
                .lock()
                .unwrap()
                .extend((first..).zip(batch.to_vec()))
        })?;
        format!("{:?}", Vec::from_iter(&*parents.lock().unwrap()))
    } else {
        describe_rows(reader)?
    };
    Ok(format!(
        "{:?} {links}",
        Vec::from_iter(&*counts.lock().unwrap())
    ))
}

#[track_caller]
fn check(game: Game, strict: bool, text: impl AsRef<[u8]>, expected: &str) {
    check_with_hints(game, &create_hints(strict), text.as_ref(), expected);
}

#[track_caller]
fn check_with_hints(game: Game, hints: &Hints, text: &[u8], expected: &str) {
    for chunk_size in (1..12).chain([1000]) {
        for input in [Input::from_bytes(text), Input::from_reader(text)] {
            let result = read(input.with_chunk_size(chunk_size), game, hints);
            let found = result.unwrap_or_else(|error| error.to_string());
            assert_eq!(found, expected, "chunks of {chunk_size}");
        }
    }
}

#[test]
fn every_spelling_reads_the_same() {
    let expected = "[10, 0, 18446744073709551615] [[], [0], [0, 1]]";
    let clean = "3 3\n10 0 18446744073709551615\n3 2\n2 1\n3 1\n";
    check(Game::Graph, true, clean, expected);
    for line_end in ["\r\n", "\r", " ", "\n\n # 1 2\n%\n"] {
        for gap in [" ", "\t", ", ", ";", "\u{a0}", " 000000000000000000000000"] {
            let text = format!(
                "\u{feff}{}",
                clean.trim_end().replace(' ', gap).replace('\n', line_end)
            );
            check(Game::Graph, false, &text, expected);
            check(
                Game::Graph,
                false,
                Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)),
                expected,
            );
        }
    }
    check(
        Game::Tree,
        true,
        "3\n7 8 9\n3 1\n",
        "[(0, 7), (1, 8), (2, 9)] [(1, 2), (2, 0)]",
    );
    check(Game::Tree, true, "1\n7\n", "[(0, 7)] []");
    check(Game::Tree, true, "1\n7\n\n", "[(0, 7)] []");
}

#[test]
fn the_first_error_is_reported_strict_or_not() {
    for (game, text, expected) in [
        (Game::Graph, "", "the input is empty"),
        (
            Game::Graph,
            "0 0\n",
            "1:1: expected from 1 to 4294967294 nodes, found 0",
        ),
        (
            Game::Graph,
            "2 2\n1 1\n9 1\n2 x\n",
            "3:1: expected a node from 1 to 2, found 9",
        ),
        (
            Game::Graph,
            "2 1\n1 1\n2 4294967297\n",
            "3:3: expected a node from 1 to 2, found 4294967297",
        ),
        (
            Game::Graph,
            "2 1\n1 1e9\n2 1\n",
            "2:3: expected a non-negative whole number, found `1e9`",
        ),
        (
            Game::Graph,
            "2 57\n1 1\n2 1\n",
            "4:1: the header calls for 57 edges, but the input ends after 1",
        ),
        (
            Game::Graph,
            "2 1\n1 1\n2 1\n2 1\n2\n",
            "4:1: the header calls for 1 edge, but the input holds 2 and a lone number",
        ),
        (
            Game::Tree,
            "2\n1 1\n1\n1 x\n",
            "4:1: the header calls for 1 parent, but the input holds at least 2",
        ),
        (
            Game::Tree,
            "3\n1 1 1\n0 1\n",
            "3:1: expected a node from 1 to 3, found 0",
        ),
        (
            Game::Tree,
            "4000000000\n",
            "2:1: the header calls for 4000000000 stone counts, but the input ends after 0",
        ),
    ] {
        check(game, false, text, expected);
        check(game, true, text, expected);
    }
    check(
        Game::Graph,
        false,
        "\u{feff}3",
        "1:2: expected the number of edges, found the end of the input",
    );
    check(
        Game::Tree,
        false,
        [0x1f, 0x8b, 8],
        "the gzip stream is cut short, damaged or followed by other data (it ends too soon)",
    );
}

#[test]
fn the_strict_layout_is_exact() {
    for (text, expected) in [
        (
            "\u{feff}1 0\n5\n",
            "1:1: expected a number, found a byte-order mark",
        ),
        (
            "1 0\r\n5\r\n",
            "1:4: expected a newline, found a carriage return",
        ),
        ("1  0\n5\n", "1:3: expected a number, found a space"),
        (
            "1 0\n05\n",
            "2:1: expected a plain number, found a leading zero",
        ),
        (
            "1 0\n5",
            "2:2: expected a newline, found the end of the input",
        ),
        (
            "1 0\n5\n\n",
            "3:1: expected the end of the input, found a newline",
        ),
        (
            "2 0\n5\n5\n",
            "2:2: expected a space and another number, found a newline",
        ),
        (
            "2 1\n5 5\n# edges\n2 1\n",
            "3:1: expected a number, found a comment mark",
        ),
        (
            "2 1\n5 5\n1 2\n",
            "3:1: expected an edge to a lower node, found one from 1 to 2",
        ),
        (
            "2 1\n5 5\n2 7 \n",
            "3:3: expected a node from 1 to 2, found 7",
        ),
    ] {
        check(Game::Graph, true, text, expected);
    }
}

/// Each layout, with a file in it and what that holds.
const LAYOUTS: [(Game, &str, &str, &str); 12] = [
    (
        Game::Graph,
        "counts,edges",
        "3 2\n0 10 7\n3 1\n2 1\n",
        "[0, 10, 7] [[], [0], [0]]",
    ),
    (
        Game::Graph,
        "edges,counts",
        "3 2\n3 1\n2 1\n0 10 7\n",
        "[0, 10, 7] [[], [0], [0]]",
    ),
    (Game::Graph, "edges,counts", "2 0\n1 0\n", "[1, 0] [[], []]"),
    (Game::Graph, "edges", "4 1\n3 2\n", "[] [[], [], [1], []]"),
    (
        Game::Tree,
        "counts,parents",
        "3\n0 10 7\n1 1\n",
        "[(0, 0), (1, 10), (2, 7)] [(1, 0), (2, 0)]",
    ),
    (
        Game::Tree,
        "parents,counts",
        "3\n3 1\n0 10 7\n",
        "[(0, 0), (1, 10), (2, 7)] [(1, 2), (2, 0)]",
    ),
    (Game::Tree, "parents,counts", "1\n\n7\n", "[(0, 7)] []"),
    (Game::Tree, "parents", "2\n1\n", "[] [(1, 0)]"),
    (
        Game::Tree,
        "counts,edges",
        "2\n5 6\n1 2\n",
        "[(0, 5), (1, 6)] [[1], []]",
    ),
    (
        Game::Tree,
        "edges,counts",
        "2\n2 1\n5 6\n",
        "[(0, 5), (1, 6)] [[], [0]]",
    ),
    (Game::Tree, "edges", "3\n1 2\n3 2\n", "[] [[1], [], [1]]"),
    (Game::Tree, "edges", "1\n", "[] [[]]"),
];

fn create_layout_hints(sections: &str, strict: bool) -> Hints {
    Hints {
        sections: Some(sections.parse().unwrap()),
        strict,
        ..Hints::default()
    }
}

#[test]
fn every_layout_is_read_strictly_or_not() {
    for (game, sections, text, expected) in LAYOUTS {
        for strict in [false, true] {
            let hints = create_layout_hints(sections, strict);
            check_with_hints(game, &hints, text.as_bytes(), expected);
        }
    }
}

#[test]
fn every_layout_is_held_to_its_sizes() {
    for (sections, text, expected) in [
        (
            "edges",
            "3 2\n1 2\n2 9\n",
            "3:3: expected a node from 1 to 3, found 9",
        ),
        (
            "edges",
            "3 1\n1 2\n5 5 5\n",
            "3:1: the header calls for 1 edge, but the input holds 2 and a lone number",
        ),
        (
            "edges,counts",
            "3 1\n1 2\n5 5\n",
            "4:1: the header calls for 3 stone counts, but the input ends after 2",
        ),
        (
            "edges,counts",
            "2 1\n1 2\n5 5 5\n",
            "3:5: the header calls for 2 stone counts, but the input holds 3",
        ),
        (
            "parents",
            "2 1\n1\n",
            "only a tree has a section of parents",
        ),
    ] {
        let hints = create_layout_hints(sections, false);
        check_with_hints(Game::Graph, &hints, text.as_bytes(), expected);
    }
    for list in [
        "",
        "counts",
        "edges,edges",
        "edges,parents",
        "counts,edges,counts",
    ] {
        assert_eq!(list.parse::<Sections>(), Err(ParseSectionsError), "{list}");
    }
}

#[test]
fn stones_after_the_edges_are_there_once_a_graph_is_open() {
    let (text, hints) = (
        &b"3 2\n1 2\n2 3\n4 5 6\n"[..],
        create_layout_hints("edges,counts", false),
    );
    let expected = load(
        Input::from_bytes(b"3 2\n4 5 6\n1 2\n2 3\n"),
        &Hints::default(),
    )
    .unwrap();
    for input in [Input::from_bytes(text), Input::from_reader(text)] {
        assert_eq!(load(input, &hints).unwrap(), expected);
    }
}

#[test]
fn any_direction_relaxes_only_the_direction() {
    let hints = Hints {
        any_direction: true,
        ..create_hints(true)
    };
    check_with_hints(Game::Graph, &hints, b"2 1\n5 5\n1 2\n", "[5, 5] [[1], []]");
    let expected = "3:4: expected a newline, found a space";
    check_with_hints(Game::Graph, &hints, b"2 1\n5 5\n1 2 \n", expected);
}

/// The judges' spelling of the numbers in `text`, if they have the sizes that they declare.
fn format_strictly(text: &str, game: Game, sections: &str) -> Option<String> {
    let mut numbers = text.split_whitespace().map(str::parse::<usize>);
    let mut take_line = |len| {
        numbers
            .by_ref()
            .take(len)
            .collect::<Result<Vec<_>, _>>()
            .ok()
    };
    let mut lines = vec![take_line(if game == Game::Graph { 2 } else { 1 })?];
    let node_count = *lines[0].first()?;
    let link_count = lines[0].get(1).copied().unwrap_or(node_count - 1);
    for section in sections.split(',') {
        match section {
            "counts" => lines.push(take_line(node_count)?),
            "parents" => lines.push(take_line(link_count)?),
            _ => lines.extend((0..link_count).map_while(|_| take_line(2))),
        }
    }
    let format_line =
        |line: &Vec<usize>| Vec::from_iter(line.iter().map(usize::to_string)).join(" ") + "\n";
    Some(lines.iter().map(format_line).collect())
}

#[test]
fn after_any_edit_only_the_judges_spelling_is_strict() {
    let long_file = format!("70 30\n{}\n{}", ["10 0"; 35].join(" "), "70 9\n".repeat(30));
    let files = LAYOUTS.map(|(game, sections, text, _)| (game, sections, text));
    for (game, sections, clean) in
        files
            .into_iter()
            .chain([(Game::Graph, "counts,edges", &*long_file)])
    {
        let lenient = create_layout_hints(sections, false);
        let strict = Hints {
            any_direction: true,
            ..create_layout_hints(sections, true)
        };
        for (index, removed) in (0..clean.len()).flat_map(|index| [(index, 0), (index, 1)]) {
            for inserted in ["", "0", "9", " ", "\n", "\r", ",", "#", "1 ", " 1", "2 1\n"] {
                let text = [&clean[..index], inserted, &clean[index + removed..]].concat();
                let read = |hints, chunk_size| {
                    let input = Input::from_bytes(text.as_bytes()).with_chunk_size(chunk_size);
                    read(input, game, hints).map_err(|error| error.to_string())
                };
                // The empty line of a lone root's parents is optional.
                let is_strict =
                    |expected: String| text == expected || text == expected.replace("\n\n", "\n");
                let expected = read(&lenient, 1000).ok();
                let expected = expected
                    .filter(|_| format_strictly(&text, game, sections).is_some_and(is_strict));
                let found = read(&strict, 1000);
                assert_eq!(found, read(&strict, 3 + text.len() / 4), "{text:?}");
                assert_eq!(found.ok(), expected, "{sections}: {text:?}");
            }
        }
    }
}

#[test]
fn damaged_utf_16_reads_alike_in_any_chunks() {
    check(Game::Tree, false, b"\xff\xfe", "the input is empty");
    let second_mark = "1:1: expected a non-negative whole number, found `\\u{feff}1`";
    check(Game::Tree, false, b"\xff\xfe\xff\xfe1\0", second_mark);
    let expected = "1:1: expected a non-negative whole number, found `1\u{fffd}`";
    for tail in [&b"2"[..], b"\x00\xd8"] {
        check(Game::Tree, false, [b"\xff\xfe1\0", tail].concat(), expected);
    }
}

#[test]
fn several_callers_may_use_rayon_in_their_callbacks() {
    const NODES: u64 = 20_000;
    let text = format!("{NODES} 0\n{}", "3 ".repeat(NODES as usize));
    let read = || {
        let input = Input::from_bytes(text.as_bytes()).with_chunk_size(200);
        let sum = AtomicU64::new(0);
        let add = |counts: &[u64]| _ = sum.fetch_add(counts.par_iter().sum(), Relaxed);
        Graph::open_streaming(input, &create_hints(false), add).unwrap();
        assert_eq!(sum.into_inner(), 3 * NODES);
    };
    let pool_of_one = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(read);
            scope.spawn(|| pool_of_one.install(read));
        }
    });
}
