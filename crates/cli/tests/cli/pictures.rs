//! The DOT text of `draw`.

use crate::{Sandbox, format_path_graph};

#[test]
fn a_picture_marks_values_stones_and_winning_moves() {
    let sandbox = Sandbox::new();
    sandbox.write("path.txt", format_path_graph(3002));
    let picture = sandbox.run_ok("grundy graph draw path.txt --around 9 --depth 1");
    for part in [
        "n8 [label=<<b>9</b><br/>value 0<br/>●>, peripheries=2",
        "n7 [label=<<b>8</b><br/>value 1<br/>●>];",
        "n8 -> n7 [penwidth=3",
        "x7 [label=\"1 more\"",
        "moves that leave the picture",
    ] {
        assert!(picture.contains(part), "no {part} in {picture}");
    }
    assert!(!picture.contains("n6"));
    sandbox.assert_fails(
        "grundy graph draw path.txt --around 3000 --depth 2000",
        &["--depth"],
    );

    let picture = sandbox.run_ok("echo 3 2 2 3 1 1 | grundy tree draw");
    for part in [
        "n0 -> n1 [label=\"  1 stone  \"",
        "n0 -> n2;",
        "n2 -> x2 [label=\"  1 stone  \"",
    ] {
        assert!(picture.contains(part), "no {part} in {picture}");
    }
}

#[test]
fn a_strategy_shows_outcomes_and_best_moves() {
    let sandbox = Sandbox::new();
    sandbox.write("game.csv", "from,to\n30,20\n30,10\n20,5\n");
    for (options, expected) in [
        ("", &["n2 -> n0 best", "n3 -> n1", "n3 -> n2 best"][..]),
        ("--best-only", &["n2 -> n0 best", "n3 -> n2 best"]),
        ("--best-only --around 30 --depth 0", &["n3 -> x3 best"]),
    ] {
        let picture = sandbox.run_ok(&format!(
            "grundy graph draw game.csv --strategy --misere {options}"
        ));
        let edges = picture.lines().filter(|line| line.contains("->"));
        let edges = edges.map(|line| match line.contains("penwidth") {
            true => format!("{} best", &line[2..10]),
            false => line[2..10].to_owned(),
        });
        assert_eq!(Vec::from_iter(edges), expected, "{picture}");
        assert!(picture.contains("<b>30</b><br/>win in 2"));
        assert_eq!(
            picture.contains("<b>20</b><br/>lose in 1"),
            expected.len() > 1
        );
    }
}

#[test]
fn a_move_in_a_tree_counts_its_stones() {
    let picture = Sandbox::new().run_ok("echo 2 0 7 1 | grundy tree draw");
    assert!(
        picture.contains("n1 -> x1 [label=\"  7 stones  \""),
        "{picture}"
    );
}
