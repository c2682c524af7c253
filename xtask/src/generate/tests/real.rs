use clap::ValueEnum;
use itertools::{Itertools, iproduct};

use super::{generate_answer, generate_graph, generate_text, generate_values};
use crate::game::Question;
use crate::generate::Shape;

/// Returns the code and the value of each state.
fn generate_table(args: &str) -> Vec<(u64, u64)> {
    let text = generate_answer(&format!("{args} --format codes"), Question::Values);
    let numbers = text.split_whitespace().map(|token| token.parse().unwrap());
    numbers.tuples().collect()
}

fn solve_start(game: &str, start: impl std::fmt::Display) -> u32 {
    generate_values(&format!("{game} --start {start}"))[0]
}

#[test]
fn each_order_numbers_states_on_discovery() {
    for (order, expected) in [
        ("queue", "01 02 03 12 14 25 34 35 45"),
        ("stack", "01 02 03 34 35 45 25 12 14"),
        ("recursion", "01 12 23 14 43 02 05 54 53"),
    ] {
        let edges = generate_graph(&format!("nim --start 2,1 --order {order}")).edges;
        assert_eq!(
            edges
                .iter()
                .map(|[from, to]| format!("{from}{to}"))
                .join(" "),
            expected
        );
    }
}

#[test]
fn codes_and_values_depend_on_neither_order_nor_numbering() {
    let games = Shape::value_variants()
        .iter()
        .filter(|shape| shape.real_game().is_some());
    for game in games {
        let args = format!("{game} --edges 2000");
        assert!(
            (100..=2000).contains(&generate_graph(&args).edges.len()),
            "{game}"
        );
        let expected = generate_table(&args);
        for order in ["stack", "recursion", "shuffled --numbering random"] {
            assert_eq!(
                generate_table(&format!("{args} --order {order}")),
                expected,
                "{game} {order}"
            );
        }
    }
}

#[test]
fn games_have_their_known_state_counts() {
    let count_states = |args| generate_graph(args).counts.len();
    // The monotone lattice paths across the board, except that of the empty board.
    assert_eq!(count_states("chomp --start 4x5"), 126 - 1);
    assert_eq!(count_states("cram --start 2x2"), 6);
    // 9 choose 3.
    assert_eq!(count_states("welter --start 3x9"), 84);
    assert_eq!(count_states("nim --start 2,3,20"), 3 * 4 * 21);
    assert_eq!(count_states("mock-turtles --start 6"), 1 << 6);
    // The start, and three steps in each direction around the square.
    assert_eq!(count_states("geography --start 2x2"), 7);
    let edges = generate_graph("cram --start 3x4").edges;
    assert!(edges.iter().all(|[from, to]| from < to));
}

#[test]
fn games_have_their_known_values() {
    for (code, value) in generate_table("nim --start 5,6,7") {
        assert_eq!(value, (code ^ code >> 4 ^ code >> 8) & 15);
    }
    // Two rows are a P-position if and only if the first is longer by one.
    for (code, value) in generate_table("chomp --start 2x9") {
        assert_eq!(value == 0, code % 16 == code / 16 + 1);
    }
    // Welter's function of two coins is their nim-sum minus one.
    for (code, value) in generate_table("welter --start 2x20") {
        assert_eq!(value + 1, u64::from(code.ilog2() ^ code.trailing_zeros()));
    }
    // The values of single heads are the odious numbers.
    for (code, value) in generate_table("mock-turtles --start 8") {
        let coins = (0..).zip([1, 2, 4, 7, 8, 11, 13, 14]);
        let heads = coins.filter(|(index, _)| code >> index & 1 == 1);
        assert_eq!(value, heads.fold(0, |sum, (_, odious)| sum ^ odious));
    }
    // The first player wins if and only if every maximum matching covers the start vertex.
    for (rows, columns) in iproduct!(1..=4, 1..=4) {
        let value = solve_start("geography", format!("{rows}x{columns}"));
        assert_eq!(value != 0, rows * columns % 2 == 0);
    }
    let mut table = generate_table("wythoff-heaps --start 6,10");
    table.retain(|&(code, value)| value == 0 && code % 16 <= code / 16);
    assert_eq!(table, [0x00, 0x21, 0x53, 0x74, 0xa6].map(|code| (code, 0)));
    let p_positions = (1..40).filter(|heap| solve_start("fibonacci-nim", heap) == 0);
    assert_eq!(p_positions.collect_vec(), [1, 2, 3, 5, 8, 13, 21, 34]);
    // On a single row, these are Dawson's chess and the same sequence shifted by one.
    let dawson = [0, 1, 1, 2, 0, 3, 1, 1, 0, 3, 3, 2, 2, 4];
    for len in 1..dawson.len() {
        assert_eq!(solve_start("node-kayles", format!("1x{len}")), dawson[len]);
        assert_eq!(solve_start("cram", format!("{len}x1")), dawson[len - 1]);
    }
}

#[test]
fn kayles_lists_each_move_once_and_has_its_known_values() {
    let expected = "1\n2 1\n2\n3 2\n3 1\n3 1 1\n4 3\n4 2\n4 1 2\n4 1 1\n";
    assert_eq!(generate_text("kayles --nodes 4"), expected);
    let table = generate_answer("kayles --nodes 95 --order shuffled", Question::Values);
    let values: String = table
        .lines()
        .map(|row| row.split_once('\t').unwrap().1)
        .collect();
    // OEIS A002186, which has period 12 from 71 pins on.
    assert_eq!(&values[..12], "123143214264");
    assert_eq!(&values[71..], "412814721827".repeat(2));
}
