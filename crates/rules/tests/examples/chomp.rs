#[path = "../oracle/mod.rs"]
mod oracle;

use super::solve;

#[test]
fn agrees_with_the_game_tree() {
    let mut oracle = oracle::Oracle::new(|lengths: &Vec<usize>| {
        let squares =
            (0..lengths.len()).flat_map(|row| (0..lengths[row]).map(move |column| (row, column)));
        let bite = |(row, column): (usize, usize)| {
            let mut bitten = lengths.clone();
            bitten[row..]
                .iter_mut()
                .for_each(|length| *length = column.min(*length));
            bitten
        };
        squares.skip(1).map(bite).collect()
    });
    for (rows, columns) in (1..=5).flat_map(|rows| (1..=6).map(move |columns| (rows, columns))) {
        let value = oracle.value(&vec![columns; rows]);
        assert_eq!(
            solve::<u64>(rows, columns).0.0,
            value,
            "{rows} by {columns}"
        );
    }
}

#[test]
fn uses_every_bit() {
    assert_eq!(solve::<u64>(1, 63).0.0, 62);
    assert_eq!(solve::<u128>(127, 1).0.0, 126);
    assert_eq!(solve::<u64>(62, 2), solve::<u128>(62, 2));
}
