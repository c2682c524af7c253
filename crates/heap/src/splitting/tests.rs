//! Takes every path of the solver on small games, which the default thresholds would not.

#[allow(dead_code, reason = "the integration tests use the rest")]
#[path = "../../tests/heap/oracle.rs"]
mod oracle;

use grundy_runtime::cpu;
use proptest::prelude::*;
use rayon::ThreadPoolBuilder;

use self::oracle::{NaiveGame, seeded_config};
use super::*;
use crate::storage::{Storage, with_values};

const DENSE: Tuning = Tuning {
    max_rare_percent: 0,
    may_abandon_sparse_space: true,
    min_parallel_splits: 0,
};
const SPARSE: Tuning = Tuning {
    max_rare_percent: 100,
    may_abandon_sparse_space: false,
    min_parallel_splits: 0,
};
const SERIAL_SPARSE: Tuning = Tuning {
    max_rare_percent: 100,
    may_abandon_sparse_space: true,
    min_parallel_splits: usize::MAX,
};

/// Extends `storage` in steps of uneven length, with no search for a period.
fn check_values(rule: &str, expected: &[u64], tuning: Tuning, mut storage: Storage) {
    let parsed_rule = rule.parse().unwrap();
    while let len = with_values!(&storage, values => values.len())
        && len < expected.len()
    {
        let (end, progress) = (expected.len().min(len + len / 2 + 3), AtomicU64::new(0));
        let next_value = with_values!(&mut storage, values => extend(values, end, &parsed_rule, &progress, tuning));
        if let Some(value) = next_value.unwrap() {
            storage.push(value).unwrap();
        }
    }
    let mismatch = with_values!(&storage, values => {
        (0..expected.len()).find(|&heap| values[heap].to_usize() as u64 != expected[heap])
    });
    assert_eq!(mismatch, None, "{rule} with {tuning:?}");
}

fn check_all_tunings(rule: &str, expected: &[u64]) {
    for tuning in [DENSE, SPARSE, SERIAL_SPARSE] {
        check_values(rule, expected, tuning, Storage::U8(Vec::new()));
    }
}

proptest! {
    #![proptest_config(seeded_config(30))]

    #[test]
    fn random_codes_match_the_definition(rule in "[04]\\.[0-7]{0,2}[4-7][0-7]?") {
        check_all_tunings(&rule, &NaiveGame::new(&rule).compute_values(4000));
    }
}

/// The masks of 0.104 and 0.106 include the heap's parity, and the values of 0.6666 reach 9 words.
#[test]
fn every_simd_level_and_thread_count_gives_the_same_values() {
    for rule in [
        "grundy", "0.6", "0.104", "0.106", "0.354", "0.007", "0.6666",
    ] {
        let expected = NaiveGame::new(rule).compute_values(5000);
        cpu::for_each_simd_level(|| check_all_tunings(rule, &expected));
        for thread_count in [1, 3, 16] {
            let pool = ThreadPoolBuilder::new().num_threads(thread_count).build();
            pool.unwrap().install(|| check_all_tunings(rule, &expected));
        }
    }
}

/// Past twice its last rare heap, a game merges the halves of words. 0.776 then has two-byte values.
#[test]
fn long_sparse_games_match_the_definition() {
    for rule in ["0.354", "0.776"] {
        let expected = NaiveGame::new(rule).compute_values(20_000);
        check_values(rule, &expected, SPARSE, Storage::U8(Vec::new()));
    }
}

#[test]
fn every_integer_type_gives_the_same_values() {
    let expected = NaiveGame::new("0.161").compute_values(4000);
    for storage in [Storage::U16(Vec::new()), Storage::U64(Vec::new())] {
        check_values("0.161", &expected, DENSE, storage.clone());
        check_values("0.161", &expected, SPARSE, storage);
    }
}
