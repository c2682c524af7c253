//! Checks the suites with an independent validator of the exact layout and the tasks' limits.

use std::ops::RangeInclusive;
use std::str::SplitInclusive;

use crate::{Sandbox, assert_contains};

/// Reads a file with LF line endings and a final newline.
struct StrictReader<'a>(SplitInclusive<'a, char>);

impl StrictReader<'_> {
    /// Reads a line of `len` numbers in `range`, with single spaces and no signs or leading zeros.
    fn read_line(&mut self, len: u64, range: RangeInclusive<u64>) -> Vec<u64> {
        let line = self.0.next().unwrap().strip_suffix('\n').unwrap();
        let parse_number = |token: &str| {
            assert!(token == "0" || !token.starts_with(['0', '+']), "{token}");
            let number = token.parse().unwrap();
            assert!(range.contains(&number), "{number} is not in {range:?}");
            number
        };
        let numbers: Vec<_> = line.split(' ').map(parse_number).collect();
        assert_eq!(numbers.len() as u64, len);
        numbers
    }
}

fn validate_graph(reader: &mut StrictReader) {
    let header = reader.read_line(2, 0..=1_000_000);
    reader.read_line(header[0], 0..=1_000_000_000);
    for _ in 0..header[1] {
        let edge = reader.read_line(2, 1..=header[0]);
        assert!(edge[0] > edge[1], "{edge:?}");
    }
}

fn validate_tree(reader: &mut StrictReader) {
    let node_count = reader.read_line(1, 2..=100_000)[0];
    reader.read_line(node_count, 1..=10_000_000);
    let mut children = vec![Vec::new(); node_count as usize + 1];
    for (child, parent) in (2..).zip(reader.read_line(node_count - 1, 1..=node_count)) {
        children[parent as usize].push(child);
    }
    let (mut stack, mut visited_count, mut leaf_parity) = (vec![(1, false)], 0, None);
    while let Some((node, is_odd)) = stack.pop() {
        visited_count += 1;
        if children[node].is_empty() {
            assert_eq!(*leaf_parity.get_or_insert(is_odd), is_odd);
        }
        stack.extend(children[node].iter().map(|&child| (child, !is_odd)));
    }
    assert_eq!(visited_count, node_count);
}

fn validate_suite(game: &str, case_count: usize, validate_input: fn(&mut StrictReader)) {
    let sandbox = Sandbox::new();
    sandbox.run_ok(&format!("gen suite {game} -o ."));
    let names = sandbox.list_directory(".");
    assert_eq!(names.len(), 2 * case_count);
    for name in names {
        println!("{name}");
        let text = sandbox.read_file(&name);
        let mut reader = StrictReader(text.split_inclusive('\n'));
        if name.ends_with(".in") {
            validate_input(&mut reader);
        } else {
            reader.read_line(1, 0..=u64::MAX);
        }
        assert_eq!(reader.0.next(), None);
    }
}

#[test]
fn default_graph_suite_is_valid() {
    validate_suite("graph", 20, validate_graph);
}

#[test]
fn default_tree_suite_is_valid() {
    validate_suite("tree", 15, validate_tree);
}

const SMALL_SUITE: &str = "gen suite tree --nodes 2..9 -o task";

#[test]
fn kattis_layout_has_sample_and_secret_cases() {
    let sandbox = Sandbox::new();
    sandbox.run_ok(&format!("{SMALL_SUITE} --layout kattis"));
    assert_eq!(sandbox.list_directory("task"), ["data"]);
    assert_eq!(
        sandbox.list_directory("task/data/sample").join(" "),
        "03-small-zero.ans 03-small-zero.in 04-small-cancel.ans 04-small-cancel.in"
    );
    assert_eq!(sandbox.list_directory("task/data/secret").len(), 2 * 13);
}

#[test]
fn suite_replaces_its_own_cases_and_rejects_others() {
    let sandbox = Sandbox::new();
    let take_snapshot = || {
        (
            sandbox.read_file("task/15-largest.in"),
            sandbox.list_directory("task"),
        )
    };
    sandbox.run_ok(SMALL_SUITE);
    sandbox.write_file("task/statement.tex", "");
    let first = take_snapshot();
    sandbox.run_ok(&format!("{SMALL_SUITE} --seed 2"));
    let second = take_snapshot();
    assert_ne!(first.0, second.0);

    for args in [
        "gen suite graph -o task",
        &format!("{SMALL_SUITE} --layout kattis"),
    ] {
        assert_contains(&sandbox.run_failing(args), "would not replace");
    }
    assert_eq!(take_snapshot(), second);
}

#[test]
fn notes_name_what_the_limits_exclude() {
    let output = Sandbox::new()
        .run_ok("gen suite graph --nodes 1..5 --edges 0..99 --counts 4..4 --simple -o .");
    assert_contains(&output, "narrow --edges 0..99 to 0..10");
    assert_contains(&output, "replaces the case `repeated-edges`");
    assert_contains(&output, "limits: small-zero, ");
}

#[test]
fn graph_without_counts_is_answered_with_its_values() {
    let sandbox = Sandbox::new();
    let output = sandbox.run_ok(
        "gen suite graph --nodes 3..3 --edges 2..2 --sections edges --numbering reversed -o .",
    );
    assert_contains(
        &output,
        "check --strict --nodes 3..3 --edges 2..2 --any-direction --sections edges\n",
    );
    assert_eq!(sandbox.read_file("19-longest-chain.in"), "3 2\n1 2\n2 3\n");
    assert_eq!(
        sandbox.read_file("19-longest-chain.out"),
        "1\t0\n2\t1\n3\t0\n"
    );
}

#[cfg(unix)]
#[test]
fn failing_reference_or_checker_leaves_no_case() {
    let sandbox = Sandbox::new();
    let output = sandbox.run_failing(&format!(
        "{SMALL_SUITE} --reference 'sh -c \"read n; [ $n = 2 ]\"'"
    ));
    assert_contains(&output, "--nodes 9");
    assert_contains(&output, "--reference failed: crash");
    let output = sandbox.run_failing(&format!("{SMALL_SUITE} --checker false"));
    assert_contains(&output, "--checker rejected the reference answer");
    assert_eq!(sandbox.list_directory("task"), [""; 0]);
    sandbox.run_ok(&format!(
        "{SMALL_SUITE} --reference 'head -n 1' --checker true"
    ));
    assert_eq!(sandbox.read_file("task/15-largest.out"), "9\n");
}
