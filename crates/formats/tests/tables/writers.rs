//! Random games, written as Python's `print`, `csv`, pandas, NumPy, NetworkX and R write them, are
//! read correctly or refused, and every suggestion of a refusal is a reading that passes the checks.

use std::collections::BTreeSet;

use grundy_formats::{Csr, Error, Format, Graph, Hints, Input, Labels};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

/// What a Python program may call its states.
#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Integer,
    Code,
    Word,
    Tuple,
    Board,
}

impl State {
    /// Python's `str`.
    fn format(self, node: usize) -> String {
        match self {
            Self::Integer => (node + 1).to_string(),
            Self::Code => (node as u64 * 2_654_435_761 + 12_345).to_string(),
            Self::Word => format!("{}{node}", ["hall", "attic", "mill"][node % 3]),
            Self::Tuple => format!("({}, {})", node / 4, node % 4),
            Self::Board => format!("{:05b}", node * 11 % 32)
                .replace('0', ".")
                .replace('1', "#"),
        }
    }

    /// Python's `repr` of a state's text.
    fn quote(self, text: &str) -> String {
        match self {
            Self::Word | Self::Board => format!("'{text}'"),
            _ => text.to_owned(),
        }
    }
}

type Rows = Vec<Vec<String>>;

/// Each state and then its successors. All states are connected, and one has none.
struct Game {
    state: State,
    lists: Rows,
}

impl Game {
    /// A row for each edge, from its index, source and target.
    fn map_edges(&self, template: &[&str]) -> Rows {
        let edges = self
            .lists
            .iter()
            .flat_map(|list| list[1..].iter().map(|target| (&list[0], target)));
        let fill = |(index, (source, target)): (usize, (&String, &String))| {
            let fill_cell = |cell: &&str| {
                let cell = cell
                    .replace('I', &index.to_string())
                    .replace('W', &(index * 7 % 9 + 1).to_string());
                cell.replace('S', source).replace('T', target)
            };
            template.iter().map(fill_cell).collect()
        };
        edges.enumerate().map(fill).collect()
    }

    /// A row for each state, with its successors in one cell.
    fn join_successors(&self, open: &str, separator: &str, close: &str) -> Rows {
        let join = |list: &Vec<String>| {
            let quote = |text: &String| {
                if open.is_empty() {
                    text.clone()
                } else {
                    self.state.quote(text)
                }
            };
            let successors = Vec::from_iter(list[1..].iter().map(quote)).join(separator);
            vec![list[0].clone(), format!("{open}{successors}{close}")]
        };
        self.lists.iter().map(join).collect()
    }

    /// The lists, padded to one width as in a data frame.
    fn pad_lists(&self, filler: &str) -> Rows {
        let width = 1 + self.lists.iter().map(Vec::len).max().unwrap();
        let mut lists = self.lists.clone();
        lists
            .iter_mut()
            .for_each(|list| list.resize(width, filler.into()));
        lists
    }
}

fn print(header: &str, rows: Rows, separator: &str) -> String {
    rows.iter().fold(header.to_owned(), |text, row| {
        text + &row.join(separator) + "\n"
    })
}

fn write_csv(header: &str, mut rows: Rows) -> String {
    for cell in rows.iter_mut().flatten().filter(|cell| cell.contains(',')) {
        *cell = format!("\"{cell}\"");
    }
    print(header, rows, ",").replace('\n', "\r\n")
}

/// What must become of a writer's file.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Expected {
    /// It is read with no hint.
    Read,
    /// It is read, or one of the suggestions reads it.
    Suggested,
    /// It is read or refused.
    MayRefuse,
}

type Writer = (&'static str, &'static str, Expected, fn(&Game) -> String);

#[rustfmt::skip]
const WRITERS: [Writer; 34] = {
    use Expected::{MayRefuse, Read, Suggested};
    [
        ("print(u, v)", "txt", Suggested, |game| print("", game.map_edges(&["S", "T"]), " ")),
        ("print(u, v, sep='|')", "txt", Suggested, |game| print("", game.map_edges(&["S", "T"]), "|")),
        ("print(u, '->', v)", "txt", Read, |game| print("", game.map_edges(&["S", "->", "T"]), " ")),
        ("print(u, '=>', v)", "txt", Suggested, |game| print("", game.map_edges(&["S", "=>", "T"]), " ")),
        ("print(u, v, weight)", "txt", Suggested, |game| print("", game.map_edges(&["S", "T", "W"]), " ")),
        ("print(u, v, time)", "edges", Suggested, |game| print("", game.map_edges(&["S", "T", "170000000I"]), " ")),
        ("print(i, u, v)", "txt", MayRefuse, |game| print("", game.map_edges(&["I", "S", "T"]), " ")),
        ("print((u, v))", "adjlist", MayRefuse, |game| print("", game.map_edges(&["(S, T)"]), " ")),
        ("print(u, *successors)", "adjlist", Suggested, |game| print("", game.lists.clone(), " ")),
        ("print(u, *successors) in any file", "csv", Suggested, |game| print("", game.lists.clone(), " ")),
        ("print(u, successors)", "txt", MayRefuse, |game| print("", game.join_successors("[", ", ", "]"), " ")),
        ("print(u, successors) as lists", "adjlist", MayRefuse, |game| print("", game.join_successors("[", ", ", "]"), " ")),
        ("print(u, set(successors))", "adjlist", MayRefuse, |game| print("", game.join_successors("{", ", ", "}"), ": ")),
        ("print(u, '=>', *successors)", "adjlist", MayRefuse, |game| print("", game.join_successors("", " ", ""), " => ")),
        ("print(u, '|'.join(successors))", "adjlist", MayRefuse, |game| print("", game.join_successors("", "|", ""), " ")),
        ("lists padded with None", "adjlist", MayRefuse, |game| print("", game.pad_lists("None"), " ")),
        ("csv.writer", "csv", Suggested, |game| write_csv("", game.map_edges(&["S", "T"]))),
        ("csv.DictWriter", "csv", Read, |game| write_csv("state,move,next_state\n", game.map_edges(&["S", "W", "T"]))),
        ("csv with unknown headings", "csv", Suggested, |game| write_csv("before,after\n", game.map_edges(&["S", "T"]))),
        ("csv lists with a header", "adjlist", Suggested, |game| write_csv("state,successors\n", game.lists.clone())),
        ("csv from a spreadsheet", "csv", Read, |game| write_csv("sep=,\nMy game,\n,\nFrom,To\n", game.map_edges(&["S", "T"]))),
        ("to_csv", "csv", Read, |game| write_csv(",source,target\n", game.map_edges(&["I", "S", "T"]))),
        ("to_csv of unnamed columns", "csv", Suggested, |game| write_csv(",0,1\n", game.map_edges(&["I", "S", "T"]))),
        ("to_csv(index=False)", "csv", Suggested, |game| write_csv("0,1\n", game.map_edges(&["S", "T"]))),
        ("to_csv of a list column", "csv", MayRefuse, |game| write_csv("source,target\n", game.join_successors("[", ", ", "]"))),
        ("to_csv of padded lists", "adjlist", Suggested, |game| write_csv("", game.pad_lists(""))),
        ("to_string", "txt", Read, |game| print("   source  target\n", game.map_edges(&["I", "S", "T"]), "   ")),
        ("savetxt", "csv", Read, |game| write_csv("# id,source,target\n", game.map_edges(&["I", "S", "T"]))),
        ("write_edgelist", "txt", Read, |game| print("", game.map_edges(&["S", "T", "{}"]), " ")),
        ("write_edgelist with data", "txt", Read, |game| print("", game.map_edges(&["S", "T", "{'weight': W}"]), " ")),
        ("write_weighted_edgelist", "txt", Read, |game| print("", game.map_edges(&["S", "T", "W.5"]), " ")),
        ("write_adjlist", "adjlist", Suggested, |game| print("#game.py\n# GMT today\n# \n", game.lists.clone(), " ")),
        ("write.csv", "csv", Read, |game| print("\"\",\"from\",\"to\"\n", game.map_edges(&["\"I\"", "\"S\"", "\"T\""]), ",")),
        ("write.table", "txt", Read, |game| print("\"from\" \"to\"\n", game.map_edges(&["\"I\"", "\"S\"", "\"T\""]), " ")),
    ]
};

/// The edges as the file names them, or `None` for sums.
fn read_edges(text: &str, hints: &Hints) -> Result<Option<BTreeSet<Vec<String>>>, Error> {
    let graph: Graph = Graph::open(Input::from_bytes(text.as_bytes()), hints)?;
    if graph.reading.format == Format::Sums {
        return graph.edges.into_moves().into_rows().map(|_| None);
    }
    let (csr, labels): (_, &Labels<'_>) = (Csr::build(graph.edges)?, graph.labels.get().unwrap());
    let mut edges = BTreeSet::new();
    for source in 0..csr.node_count() {
        for &target in csr.successors(source) {
            edges.insert(
                [source, target]
                    .map(|node| labels.get(node).to_string())
                    .to_vec(),
            );
        }
    }
    Ok(Some(edges))
}

fn game() -> impl Strategy<Value = Game> {
    let state = select(&[
        State::Integer,
        State::Code,
        State::Word,
        State::Tuple,
        State::Board,
    ]);
    let choices = prop::collection::vec(prop::collection::vec(any::<Index>(), 0..3), 4..14);
    (state, choices, any::<bool>()).prop_map(|(state, choices, is_descending)| {
        let mut lists = vec![vec![state.format(0)]];
        for (node, choices) in (1..).zip(choices) {
            let successors = BTreeSet::from_iter(
                choices
                    .iter()
                    .map(|choice| choice.index(node))
                    .chain([node - 1]),
            );
            lists.push(
                [node]
                    .into_iter()
                    .chain(successors)
                    .map(|node| state.format(node))
                    .collect(),
            );
        }
        if is_descending {
            lists.reverse();
        }
        Game { state, lists }
    })
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.lists.fmt(f)
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, max_shrink_iters: 50, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn games_are_read_correctly_or_refused_with_checked_suggestions(game in game()) {
        let expected = Some(BTreeSet::from_iter(game.map_edges(&["S", "T"])));
        for (writer, extension, expectation, write) in WRITERS {
            let (text, hints) = (write(&game), Hints { extension: Some(extension.into()), ..Hints::default() });
            let error = match read_edges(&text, &hints) {
                Ok(edges) => {
                    prop_assert_eq!(&edges, &expected, "{}:\n{}", writer, text);
                    continue;
                }
                Err(error) => error,
            };
            let mut is_suggested = false;
            for added in error.suggestions() {
                let result = read_edges(&text, &hints.with_all(added));
                prop_assert!(result.is_ok(), "{writer} with {added:?}: {result:?}\n{text}");
                is_suggested |= result.unwrap() == expected;
            }
            let is_allowed = match expectation {
                Expected::Read => false,
                Expected::Suggested => is_suggested,
                Expected::MayRefuse => is_suggested || error.suggestions().is_empty(),
            };
            prop_assert!(is_allowed, "{writer}: {error} {:?}\n{text}", error.suggestions());
        }
    }
}
