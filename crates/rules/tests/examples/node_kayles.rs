#[path = "../oracle/mod.rs"]
mod oracle;

use grundy_rules::Values;

use super::solve;

#[test]
fn agrees_with_the_game_tree() {
    for (height, width) in [(1, 1), (2, 2), (2, 7), (4, 4), (4, 5), (5, 5)] {
        let is_removed =
            |a: u32, b: u32| (a / width).abs_diff(b / width) + (a % width).abs_diff(b % width) <= 1;
        let mut oracle = oracle::Oracle::new(|cells: &Vec<u32>| {
            let remove = |&a| {
                cells
                    .iter()
                    .copied()
                    .filter(|&b| !is_removed(a, b))
                    .collect()
            };
            cells.iter().map(remove).collect()
        });
        let expected = oracle.value(&Vec::from_iter(0..height * width));
        assert_eq!(solve(height, width).0, expected, "{height} by {width}");
    }
}

/// From A316632 of the OEIS (the OEIS Foundation, CC BY-SA 4.0).
#[test]
fn three_rows_have_the_published_values() {
    for (width, expected) in (1..).zip([2, 1, 1, 0, 3, 3, 2, 2, 2, 3, 3, 5, 2, 4, 1, 3]) {
        assert_eq!(solve(3, width).0, expected, "3 by {width}");
    }
}

#[test]
fn one_row_is_a_heap_game_up_to_the_last_bit() {
    let splits = |row: u32| {
        (0..row).map(move |cell| [cell.saturating_sub(1), (row - cell).saturating_sub(2)])
    };
    let values = Values::from_sums(127, splits).unwrap();
    for width in [7, 64, 126] {
        assert_eq!(solve(1, width).0, values.get(width));
    }
}
