use grundy_heap::Nimber;
use proptest::prelude::*;

use crate::oracle::{NaiveGame, any_rule, seeded_config};
use crate::{create_game, get_values};

fn check_values(rule: &str, heap_count: usize) {
    let expected = NaiveGame::new(rule).compute_values(heap_count);
    assert!(
        get_values(&mut create_game(rule), heap_count) == expected,
        "{rule}"
    );
}

proptest! {
    #![proptest_config(seeded_config(200))]

    #[test]
    fn values_match_the_definition_in_any_increments(
        rule in any_rule(),
        heap_counts in prop::collection::vec(0..900_usize, 1..5),
    ) {
        let expected = NaiveGame::new(&rule).compute_values(900);
        let mut game = create_game(&rule);
        for heap_count in heap_counts {
            prop_assert_eq!(&get_values(&mut game, heap_count), &expected[..heap_count]);
        }
    }
}

#[test]
fn long_codes_match_the_definition() {
    check_values(&format!("4.{}", "0612357".repeat(20)), 1200);
    // No move splits a heap until long after the first block.
    check_values(&format!("0.3{}7", "0".repeat(700)), 2500);
    // These values are too large for the vector filter.
    check_values(&format!("0.{}7", "3".repeat(2100)), 5000);
}

#[test]
fn subtraction_sets_with_long_ranges_match_the_definition() {
    check_values("subtract:1..4200,4300,4500..4600", 10_000);
    check_values("subtract:3,100..400,900..1000,1500", 8000);
}

#[test]
fn values_widen_past_one_and_two_bytes() {
    let mut game = create_game("subtract:1..300000");
    let expected = Vec::from_iter((0..700_000).map(|heap| heap % 300_001));
    assert!(get_values(&mut game, 700_000) == expected);
    assert_eq!(game.sequence().max_value(), Nimber(300_000));
    assert_eq!(game.value(u64::MAX).unwrap(), Nimber(u64::MAX % 300_001));
}

#[test]
fn huge_amounts_cost_nothing_below_them() {
    let mut nim = create_game("subtract:1..18446744073709551615");
    assert_eq!(nim.value(1000).unwrap(), Nimber(1000));
    let mut game = create_game("subtract:1,1000000000000000000");
    assert_eq!(game.value(1001).unwrap(), Nimber(1));
    assert_eq!(game.find_period(5000).unwrap(), None);
}

/// No losing heap beyond 1222 is known.
#[test]
fn grundys_game_has_its_last_losing_heap_at_1222() {
    let values = get_values(&mut create_game("grundy"), 50_000);
    let losing_heaps = (0..values.len()).filter(|&heap| values[heap] == 0);
    assert_eq!(losing_heaps.max(), Some(1222));
}
