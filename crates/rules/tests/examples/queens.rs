use super::solve;

/// From A344227 of the OEIS (the OEIS Foundation, CC BY-SA 4.0).
const PUBLISHED_VALUES: [u64; 14] = [0, 1, 1, 2, 1, 3, 1, 2, 3, 1, 0, 1, 0, 1];

fn assert_published_values(max_size: usize) {
    for (size, expected) in (0..=max_size).zip(PUBLISHED_VALUES) {
        assert_eq!(solve(size).0, expected, "{size} queens");
    }
}

#[test]
fn small_boards_have_the_published_values() {
    assert_published_values(9);
}

#[test]
#[ignore = "takes a minute in a release build"]
fn large_boards_have_the_published_values() {
    assert_published_values(13);
}
