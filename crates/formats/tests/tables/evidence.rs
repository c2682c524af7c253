//! Evidence that lies far beyond the head of a file.

use grundy_formats::Input;

use crate::{POOLS, assert_refused, edge_list, read_table};

/// How many edges there are in `first`, 60,000 rows of over a megabyte, and `last`.
fn count_edges(first: &str, row: fn(u32) -> String, last: &str) -> Result<usize, String> {
    let rows: String = (1_000_000_000..1_000_060_000).map(row).collect();
    let text = format!("{first}{rows}{last}");
    let [mapped, piped] = [
        Input::from_bytes(text.as_bytes()),
        Input::from_reader(text.as_bytes()),
    ]
    .map(|input| {
        let read = POOLS[1].install(|| read_table(input, &edge_list()));
        read.map(|(edges, _)| edges.len())
            .map_err(|error| error.to_string())
    });
    assert_eq!(mapped, piped);
    mapped
}

#[test]
fn a_first_row_is_checked_against_the_last() {
    let named = |index| format!("n{index},n{}\n", index + 1);
    assert_refused(count_edges("a,b\n", named, ""), "1:1", "header or data");
    assert_eq!(count_edges("a,b\n", named, "b,c\n"), Ok(60_002));

    let numbered = |index| format!("{index} {}\n", index + 1);
    assert_eq!(count_edges("0 1\n", numbered, "0 2\n"), Ok(60_002));
    assert_refused(
        count_edges("0 1\n", numbered, "2 0\n"),
        "1:1",
        "header or data",
    );
    assert_refused(count_edges("60001 60000\n", numbered, ""), "1:1", "counts");
    assert_eq!(count_edges("59000 60000\n", numbered, ""), Ok(60_001));
}

#[test]
fn a_third_column_is_checked_against_the_last_row() {
    let row = |index| format!("{index} 7 {}\n", index + 1);
    for (last, is_read) in [
        ("", false),
        ("7 8 9\n", false),
        ("7 8 9\n7 9 9\n", false),
        ("7 8 9\n7 9 7\n", true),
    ] {
        assert_eq!(count_edges("", row, last).is_ok(), is_read, "{last:?}");
    }
}

#[test]
fn comments_at_the_top_do_not_count_toward_the_head() {
    let text = format!("# {}\n", "x".repeat(999)).repeat(1100) + "to,from\nb,a\n";
    let (edges, _) = read_table(Input::from_reader(text.as_bytes()), &edge_list()).unwrap();
    assert_eq!(edges, [["a", "b"]]);
}

#[test]
fn a_late_marked_row_is_never_dropped() {
    let row = |index| format!("n{index} n{}\n", index + 1);
    assert_refused(
        count_edges("", row, "a #b\n#b c\n"),
        "60002:1",
        "comment or data",
    );
    assert_eq!(count_edges("n1000000000 #b\n", row, "#b c\n"), Ok(60_002));
    assert_refused(
        count_edges("", row, "#REF! c\n"),
        "60001:1",
        "spreadsheet error",
    );
}
