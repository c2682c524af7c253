//! Stones files.

use grundy_formats::labels::{Names, NodeNumbers};
use grundy_formats::{Labels, stones};

use crate::{assert_refused, read_every_way};

fn read(text: &str, labels: &Labels<'_>) -> Result<Vec<(u32, u64)>, String> {
    read_every_way(text.as_bytes(), |input| stones::read(input, labels))
}

const NUMBERS: Labels<'_> = Labels::Range { first: 1, count: 9 };

#[test]
fn repeated_nodes_add_up() {
    for text in [
        "7 2\n3 1\n7 3\n9 0\n",
        "My position\nNode;Count\r\n\"7\";5\r\n;\r\n3 ; 1",
        "count\tnode\n5\t7\n# note\n1\t3\n",
        "# count,node\n5.0,7.0\n1,3\n",
        "node,count,\n7,5,\n3,1,\n",
        ",stones,note,state\n0,5,a,7\n1,1,b,3\n",
    ] {
        assert_eq!(read(text, &NUMBERS), Ok(vec![(2, 1), (6, 5)]), "{text:?}");
    }
    assert_eq!(read("node,count\n", &NUMBERS), Ok(vec![]));
}

#[test]
fn sparse_numbers_are_found_in_any_order() {
    let numbers = Labels::Numbers(NodeNumbers::new(vec![2, 30, 31, u64::MAX]).unwrap());
    let text = "30 1\n31 02\n18446744073709551615 3\n2 4\n";
    assert_eq!(
        read(text, &numbers),
        Ok(vec![(0, 4), (1, 1), (2, 2), (3, 3)])
    );
    assert_refused(read("2 1\n3 1\n", &numbers), "2:1", "`3`");
    assert_refused(read("2 1\n030 1\n", &numbers), "2:1", "`030`");
}

#[test]
fn names_are_looked_up_as_written() {
    let names = Labels::Names(Names::from_parts(vec![0, 3, 6, 8], b"a,101111").unwrap());
    assert_eq!(read("11,4\n\"a,1\",2\n", &names), Ok(vec![(0, 2), (2, 4)]));
    assert_refused(read("011,1\n0011,1\n", &names), "2:1", "`0011`");
}

#[test]
fn the_names_of_the_graph_tell_rows_from_comments() {
    let names = Labels::Names(Names::from_parts(vec![0, 3, 9, 12], b"##.(1, 1)1,1").unwrap());
    assert_eq!(read("# boards\n##. 2\n", &names), Ok(vec![(0, 2)]));
    assert_eq!(read("(1, 1) 2\n##. 1\n", &names), Ok(vec![(0, 1), (1, 2)]));
    assert_eq!(read("1,1 2\n", &names), Ok(vec![(2, 2)]));
}

#[test]
fn errors_have_their_locations() {
    for (text, location, words) in [
        ("", "", "empty"),
        ("7\n", "1:1", "two columns"),
        ("7,1,1\n", "1:1", "two columns"),
        ("7,1,\n3,1,1\n", "2:5", "2 columns"),
        ("heap,size\n7,1\n", "1:1", "`node,count`"),
        ("7,1\n10,1\n", "2:1", "`10`"),
        ("7,1\n,1\n", "2:1", "empty cell"),
        ("7,1\n3,-1\n", "2:3", "`-1`"),
        ("count,node\n2.5,x\n", "2:1", "`2.5`"),
        (
            "7,18446744073709551615\n3,1\n7,1\nx,1\n",
            "3:3",
            "gives `7` more",
        ),
    ] {
        assert_refused(read(text, &NUMBERS), location, words);
    }
}
