//! The vector path against the scalar grammar.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::{Cell, CommentRule, Dialect, Direction, ErrorAt, Naming, NodeVisitor, Table};
use crate::Format;

/// Rows that the vector path must take, with their delimiter, their width (0 for lists) and their
/// source and target columns. Those that start with `n` or a bracket hold names.
type Spelling = (&'static str, u8, usize, [usize; 2]);

const SPELLINGS: [Spelling; 25] = [
    ("n a\nb  c \r\n# note\n", b' ', 2, [0, 1]),
    ("n 1,a b\n\"c,d\", \"e\"\n", b',', 2, [1, 0]),
    ("n\t(1\t0.5\n_2\t[3]\t\"x\"\n", b'\t', 3, [0, 1]),
    ("(1, 2) f[0 1] {}\n{a} b {'a': 1}\n", b' ', 3, [0, 1]),
    ("n -> a\nb c\n", b' ', 2, [0, 1]),
    ("n;1;a;\"b\"\n;;c;d\n", b';', 4, [2, 3]),
    ("n: a b:c\n d\n\ne f\n", b' ', 0, [0, 1]),
    ("n, a,b,\nc\n", b',', 0, [0, 1]),
    ("(1, 2) \"a b\" [3]\n(0,)\n", b' ', 0, [0, 1]),
    ("10 2  3\n4\r\n5: 6\n", b' ', 0, [0, 1]),
    ("10, 2,,3\n4: 5,6\n", b',', 0, [0, 1]),
    ("10\t2\t\n3\n", b'\t', 0, [0, 1]),
    ("10,2,Directed\n", b',', 3, [0, 1]),
    ("10 2\n", b' ', 2, [0, 1]),
    ("0\t18446744073709551615\r\n", b'\t', 2, [0, 1]),
    (" 10  2 0.25 \r\r# note\n3\t4 \tx\n", b' ', 3, [0, 1]),
    ("10| 2\n", b'|', 2, [1, 0]),
    ("\"10\";\"2\"\n3; \"4\"\n", b';', 2, [0, 1]),
    ("10 -> 2\n3 4\n", b' ', 2, [0, 1]),
    ("10\t->\t2\tx\n", b'\t', 3, [0, 1]),
    ("10 2 {}\n3 4 {'a': 1}\n", b' ', 3, [0, 1]),
    ("10,2,{'a': 1, 'b': 2}\n3,4,\n", b',', 3, [0, 1]),
    ("7,10,\"a, b\",2\n,3,c,4\n", b',', 4, [1, 3]),
    ("10\t2\t\n3\t4\t5\n5\t6\n", b'\t', 3, [0, 1]),
    ("x\t10\t2\n\t3\t4\n", b'\t', 3, [2, 1]),
];

fn create_table((rows, delimiter, width, columns): Spelling) -> Table {
    let format = [Format::Edges, Format::Adjacency][usize::from(width == 0)];
    let mut table = Table::new(Dialect::new(delimiter, format), width);
    (table.columns, table.comments) = (columns, CommentRule::AmongNumbers);
    table.min_width -= usize::from(rows.starts_with("10\t2\t\n3\t"));
    if rows.starts_with(['n', '(']) {
        table.naming = Naming::Names;
    }
    if rows.contains("Directed") {
        table.direction = Direction::ByColumn(2);
    }
    table
}

/// The labels, and the indices of those that start a list.
#[derive(Debug, Default, PartialEq)]
struct Nodes(Vec<Vec<u8>>, Vec<usize>);

impl Nodes {
    fn extend(&mut self, labels: impl Iterator<Item = Vec<u8>>, heads: &[u32]) -> bool {
        let first = self.0.len();
        self.1
            .extend(heads.iter().map(|&head| first + head as usize));
        self.0.extend(labels);
        true
    }
}

/// Refuses cells, so that it sees only what the vector path accepts.
impl NodeVisitor for Nodes {
    fn visit_numbers(&mut self, numbers: &[u64], heads: &[u32]) -> bool {
        self.extend(
            numbers.iter().map(|number| number.to_string().into()),
            heads,
        )
    }

    fn visit_names(&mut self, text: &[u8], spans: &[[u16; 2]], heads: &[u32]) -> bool {
        let get_name = |&[start, end]: &[u16; 2]| text[start.into()..end.into()].to_vec();
        self.extend(spans.iter().map(get_name), heads)
    }

    fn visit_cells(&mut self, _: &Table, _: &[Cell<'_>], _: bool) -> Result<(), ErrorAt> {
        Err(ErrorAt::new(0, crate::Fault::Empty))
    }
}

fn parse_by_vector(table: &Table, text: &[u8]) -> Option<Nodes> {
    let mut nodes = Nodes::default();
    table.parse(text, true, &mut nodes).ok()?;
    let is_valid = |name: &Vec<u8>| table.naming == Naming::Numbers || table.is_ordinary_name(name);
    nodes.0.iter().all(is_valid).then_some(nodes)
}

fn parse_by_rows(table: &Table, text: &[u8]) -> Option<Nodes> {
    let mut nodes = Nodes::default();
    let result = table.visit_rows(text, 0..text.len(), true, &mut |cells, starts_row| {
        table.check_labels(cells)?;
        let labels = cells
            .iter()
            .map(|cell| table.parse_label(cell).unwrap().to_bytes());
        nodes.extend(
            labels,
            &[0][..usize::from(starts_row && table.dialect.is_list())],
        );
        Ok(())
    });
    result.ok().and(Some(nodes))
}

#[test]
fn ordinary_spellings_take_the_vector_path() {
    for spelling @ (rows, ..) in SPELLINGS {
        let (table, text) = (create_table(spelling), rows.repeat(1000).into_bytes());
        let expected = parse_by_rows(&table, &text).expect(rows);
        assert!(parse_by_vector(&table, &text) == Some(expected), "{rows:?}");
    }
}

fn insertion() -> impl Strategy<Value = String> {
    let piece = select(&[
        "", "0", "9", " ", "\t", ",", ";", "\n", "\"", "#", "%", "{", "}", "-", ">", "->", "x",
        "\u{a0}", "(", ")", "[", "]", "Un", "NA", ":", ": ", "\0", "\r", "\"\"", "\"->\"", "\n#a",
        "\n# 1\n", "\u{feff}", "{'",
    ]);
    (piece, select(&[1, 1, 1, 2, 70, 140])).prop_map(|(piece, count)| piece.repeat(count))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_vector_path_accepts_only_what_the_grammar_reads(
        spelling in select(&SPELLINGS),
        count in 1..12usize,
        rule in select(&[CommentRule::Skip, CommentRule::AmongNumbers, CommentRule::AmongNames, CommentRule::MarkedNames, CommentRule::Keep]),
        has_groups: bool,
        edits in prop::collection::vec((any::<Index>(), 0..3usize, insertion()), 1..4),
    ) {
        let (mut table, mut text) = (create_table(spelling), spelling.0.repeat(count).into_bytes());
        table.comments = rule;
        table.dialect.has_groups &= has_groups;
        for (index, removed_len, inserted) in edits {
            let start = index.index(text.len() + 1);
            text.splice(start..text.len().min(start + removed_len), inserted.bytes());
        }
        if let Some(nodes) = parse_by_vector(&table, &text) {
            prop_assert_eq!(Some(nodes), parse_by_rows(&table, &text), "{}", text.escape_ascii());
        }
    }
}
