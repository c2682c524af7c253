//! The partition against a vector of vectors.

use grundy_partition::{Partition, Scatter, Width};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const BUCKETS: usize = 5;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn buckets_hold_their_records_in_order(
        threads in vec((1..=64_u32, vec((0..BUCKETS, any::<u64>()), 0..600)), 1..4),
        page_len in 0..40_usize,
    ) {
        let mut expected = vec![Vec::new(); BUCKETS];
        let partition: Partition = threads.iter().map(|(bits, items)| {
            let record = |index: usize| items[index].1 >> (64 - bits);
            (0..items.len()).for_each(|index| expected[items[index].0].push(record(index)));
            let mut scatter = Scatter::with_page_len(BUCKETS, Width::of_bits(*bits), page_len);
            scatter.push_all(items, |index, &(bucket, _)| (bucket as u32, record(index)));
            scatter
        }).collect();

        prop_assert_eq!(partition.bucket_count(), BUCKETS);
        for (bucket, expected) in expected.iter().enumerate() {
            let mut records = Vec::new();
            partition.for_each_batch(bucket, |batch| records.extend_from_slice(batch));
            prop_assert_eq!(&records, expected);
            prop_assert_eq!(partition.len(bucket), expected.len());
        }
    }
}
