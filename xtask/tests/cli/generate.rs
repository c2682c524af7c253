use crate::{Sandbox, assert_contains};

#[test]
#[rustfmt::skip]
fn each_format_has_the_documented_bytes() {
    for (args, expected) in [
        ("chain", "3 2\n7 7 7\n2 1\n3 2\n"),
        ("chain --crlf", "3 2\r\n7 7 7\r\n2 1\r\n3 2\r\n"),
        ("chain --sections edges", "3 2\n2 1\n3 2\n"),
        ("chain --sections edges,counts", "3 2\n2 1\n3 2\n7 7 7\n"),
        ("chain --format edges", "source target\n2 1\n3 2\n"),
        ("chain --format named-edges", "source,target\npos_2,pos_1\npos_3,pos_2\n"),
        ("chain --format mtx", "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n2 1\n3 2\n"),
        ("path --sections parents,counts", "3\n1 2\n7 7 7\n"),
        ("path --sections counts,edges --pointing up", "3\n7 7 7\n2 1\n3 2\n"),
        ("path --sections edges", "3\n1 2\n2 3\n"),
    ] {
        assert_eq!(Sandbox::new().run_ok(&format!("gen {args} --nodes 3 --counts 7..7")), expected);
    }
}

#[test]
fn stones_and_answer_of_an_edge_list_omit_isolated_nodes() {
    let sandbox = Sandbox::new();
    let edges = sandbox.run_ok(
        "gen random --nodes 50 --edges 1 --counts 1..1 --format sparse-edges --stones s --answer a",
    );
    let (source, target) = edges.lines().nth(1).unwrap().split_once(' ').unwrap();
    assert!(source.parse::<u64>().unwrap() > u32::MAX.into());
    assert_eq!(
        sandbox.read_file("s"),
        format!("node,count\n{target},1\n{source},1\n")
    );
    assert_eq!(sandbox.read_file("a"), "1\n");
}

#[test]
fn invalid_options_keep_the_old_file() {
    let sandbox = Sandbox::new();
    sandbox.write_file("tree.txt", "old");
    let output = sandbox.run_failing("gen tree --nodes 9 --format sums -o tree.txt");
    assert_contains(&output, "only --format sums");
    assert_eq!(sandbox.read_file("tree.txt"), "old");
}
