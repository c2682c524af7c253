//! Groups numbers by their last digit.
use grundy_partition::{Partition, Scatter, Width};

fn main() {
    let numbers: Vec<u32> = (0..30).collect();
    let mut scatter = Scatter::new(10, Width::of_bits(16)); // one for each thread
    scatter.push_all(&numbers, |_, &number| (number % 10, number.into()));
    let mut sevens = Vec::new();
    Partition::from_iter([scatter]).for_each_batch(7, |batch| sevens.extend_from_slice(batch));
    assert_eq!(sevens, [7, 17, 27]);
}
