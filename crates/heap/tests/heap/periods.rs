use grundy_heap::{Nimber, Period};
use proptest::prelude::*;

use crate::create_game;
use crate::oracle::{NaiveGame, any_octal_code, any_subtraction_set, seeded_config};

/// The least period that `values` have for at least their last two thirds.
fn find_apparent_period(values: &[u64]) -> Option<Period> {
    (1..values.len() / 3).find_map(|period| {
        let mut heaps = 0..values.len() - period;
        let last_mismatch = heaps.rfind(|&heap| values[heap] != values[heap + period]);
        let preperiod = last_mismatch.map_or(0, |heap| heap + 1);
        (preperiod < values.len() / 3).then_some(Period {
            preperiod: preperiod as u64,
            period: period as u64,
        })
    })
}

proptest! {
    #![proptest_config(seeded_config(200))]

    #[test]
    fn periods_are_least_and_proved_as_soon_as_possible(
        rule in prop_oneof![any_octal_code(), any_subtraction_set()],
    ) {
        let apparent = find_apparent_period(&NaiveGame::new(&rule).compute_values(1500));
        let mut game = create_game(&rule);
        let proved = (0..400).find_map(|max_heap| Some((max_heap, game.find_period(max_heap).unwrap()?)));
        if let Some((max_heap, period)) = proved {
            prop_assert_eq!(Some(period), apparent);
            prop_assert_eq!(create_game(&rule).find_period(max_heap).unwrap(), apparent);
            prop_assert_eq!(create_game(&rule).find_period(u64::MAX).unwrap(), apparent);
        } else if let Some(Period { preperiod, period }) = apparent {
            prop_assert!(2 * (preperiod + period) + 60 > 400);
        }
    }
}

#[test]
fn published_periods_are_found() {
    for (rule, preperiod, period) in [
        ("0.77", 71, 12),
        ("0.137", 52, 34),
        ("0.4", 54, 34),
        ("0.45", 498, 20),
        ("4.005", 31, 79),
        ("0.156", 3479, 349),
        ("0.165", 5181, 1550),
        ("0.127", 46578, 4),
        ("0.16", 105_351, 149_459),
        ("0.56", 326_640, 144),
        ("subtract:2,5,7", 0, 22),
    ] {
        let mut game = create_game(rule);
        let expected = Period { preperiod, period };
        assert_eq!(
            game.find_period(u64::MAX).unwrap(),
            Some(expected),
            "{rule}"
        );
        let max_heap_count = (4 * (preperiod + period)).max(64);
        assert!(game.sequence().heap_count() <= max_heap_count, "{rule}");
    }
}

#[test]
fn a_proof_takes_exactly_the_heaps_that_the_theorem_requires() {
    for (rule, heap_count) in [("0.77", 2 * (71 + 12) + 2), ("subtract:2,5,7", 1 + 22 + 7)] {
        assert_eq!(create_game(rule).find_period(heap_count - 2).unwrap(), None);
        assert!(
            create_game(rule)
                .find_period(heap_count - 1)
                .unwrap()
                .is_some()
        );
    }
}

/// These games start with zeros that would pass the theorem's test with a preperiod of 0.
#[test]
fn leading_zeros_prove_no_period() {
    for rule in ["0.4", "0.04", "0.004", "grundy"] {
        for max_heap in 0..20 {
            assert_eq!(
                create_game(rule).find_period(max_heap).unwrap(),
                None,
                "{rule}"
            );
        }
    }
}

#[test]
fn a_period_answers_for_the_largest_heap() {
    let values = NaiveGame::new("0.77").compute_values(84);
    let expected = values[72 + (u64::MAX % 12) as usize];
    assert_eq!(
        create_game("0.77").value(u64::MAX).unwrap(),
        Nimber(expected)
    );
}
