//! Heap games by their definitions, with no code from the crate.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub(crate) fn seeded_config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub(crate) fn any_octal_code() -> impl Strategy<Value = String> {
    "[04]\\.[0-7]{1,4}"
}

pub(crate) fn any_subtraction_set() -> impl Strategy<Value = String> {
    let range = (1..40_usize, prop_oneof![Just(0), 0..20_usize]);
    prop::collection::vec(range, 1..5).prop_map(|ranges| {
        let format_range = |(min, len)| format!("{min}..{}", min + len);
        let ranges = Vec::from_iter(ranges.into_iter().map(format_range));
        format!("subtract:{}", ranges.join(","))
    })
}

pub(crate) fn any_rule() -> impl Strategy<Value = String> {
    prop_oneof![
        8 => any_octal_code(),
        3 => any_subtraction_set(),
        1 => Just("grundy".to_owned()),
    ]
}

/// A rule as the octal digit of each amount.
pub(crate) struct NaiveGame {
    digits: Vec<u8>,
    allows_equal_parts: bool,
}

impl NaiveGame {
    pub(crate) fn new(rule: &str) -> Self {
        let mut digits = Vec::new();
        if rule == "grundy" {
            digits.push(4);
        } else if let Some(ranges) = rule.strip_prefix("subtract:") {
            for range in ranges.split(',') {
                let (min, max) = range.split_once("..").unwrap_or((range, range));
                let (min, max): (usize, usize) = (min.parse().unwrap(), max.parse().unwrap());
                digits.resize(digits.len().max(max + 1), 0);
                digits[min..=max].fill(3);
            }
        } else {
            digits.extend(rule.replace('.', "").bytes().map(|digit| digit - b'0'));
        }
        Self {
            digits,
            allows_equal_parts: rule != "grundy",
        }
    }

    /// Calls `visit` with the two parts that each move leaves of `heap`, which may be 0.
    fn for_each_move(&self, heap: usize, mut visit: impl FnMut(usize, usize)) {
        for (digit, total) in self.digits.iter().zip((0..=heap).rev()) {
            if digit & if total == 0 { 1 } else { 2 } != 0 {
                visit(0, total);
            }
            if digit & 4 != 0 {
                for part in 1..total / 2 + 1 {
                    if self.allows_equal_parts || 2 * part != total {
                        visit(part, total - part);
                    }
                }
            }
        }
    }

    /// The non-empty parts that each move leaves of `heap`, ascending.
    pub(crate) fn list_moves(&self, heap: u64) -> BTreeSet<Vec<u64>> {
        let mut moves = BTreeSet::new();
        self.for_each_move(heap as usize, |smaller, larger| {
            let parts = [smaller as u64, larger as u64].into_iter();
            moves.insert(parts.filter(|&part| part > 0).collect());
        });
        moves
    }

    pub(crate) fn compute_values(&self, heap_count: usize) -> Vec<u64> {
        let mut values = Vec::<usize>::new();
        let mut last_heaps = vec![usize::MAX; 2 * heap_count + 1];
        for heap in 0..heap_count {
            self.for_each_move(heap, |a, b| last_heaps[values[a] ^ values[b]] = heap);
            values.extend(last_heaps.iter().position(|&last_heap| last_heap != heap));
        }
        values.into_iter().map(|value| value as u64).collect()
    }
}
