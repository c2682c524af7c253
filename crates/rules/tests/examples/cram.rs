#[path = "../oracle/mod.rs"]
mod oracle;

use grundy_rules::Values;

use super::solve;

#[test]
fn agrees_with_the_game_tree() {
    for (height, width) in [
        (1, 1),
        (1, 2),
        (1, 11),
        (2, 2),
        (2, 5),
        (2, 9),
        (3, 3),
        (3, 4),
        (3, 5),
        (3, 6),
        (4, 4),
        (4, 5),
    ] {
        let across = (0..height * width)
            .filter(|index| index % width + 1 < width)
            .map(|index| 3 << index);
        let down = (0..(height - 1) * width).map(|index| 1 << index | 1 << (index + width));
        let dominoes: Vec<u32> = across.chain(down).collect();
        let mut oracle = oracle::Oracle::new(|&covered: &u32| {
            let fitting = dominoes.iter().filter(|&domino| covered & domino == 0);
            fitting.map(|domino| covered | domino).collect()
        });
        assert_eq!(
            solve(height, width).0.0,
            oracle.value(&0),
            "{height} by {width}"
        );
    }
}

#[test]
fn one_row_is_a_heap_game_up_to_the_last_bit() {
    let splits = |row: u32| (1..row).map(move |end| [end - 1, row - end - 1]);
    let values = Values::from_sums(63, splits).unwrap();
    (1..63).for_each(|width| assert_eq!(solve(1, width).0, values.get(width)));
}

/// A height, the first width, and the values from that width on. They are from Piotr Beling, and for
/// three rows also from Julien Lemoine and Simon Viennot.
const PUBLISHED_VALUES: [(u32, u32, &[u64]); 3] = [
    (3, 3, &[0, 1, 1, 4, 1, 3, 1, 2, 0, 1, 2, 3, 1, 4, 0, 1]),
    (4, 4, &[0, 2, 0, 3, 0, 1, 0, 1, 0]),
    (5, 5, &[0, 2, 1, 1, 1]),
];

fn assert_published_values(max_cell_count: u32) {
    for (height, first_width, values) in PUBLISHED_VALUES {
        for (width, &expected) in (first_width..=max_cell_count / height).zip(values) {
            assert_eq!(solve(height, width).0, expected, "{height} by {width}");
        }
    }
}

#[test]
fn small_boards_have_the_published_values() {
    assert_published_values(28);
}

#[test]
#[ignore = "takes a minute in a release build"]
fn large_boards_have_the_published_values() {
    assert_published_values(u32::MAX);
}
