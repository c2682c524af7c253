//! Strips and their marks against loops over bytes, with every instruction set.

use grundy_runtime::cpu::for_each_simd_level;
use grundy_scan::lines::{ByteMask, LineBlock};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The marks at which `is_member` holds, found by way of a block of their own.
fn marks(len: usize, is_member: impl Fn(usize) -> bool) -> ByteMask {
    let bytes: Vec<_> = (0..len).map(|index| is_member(index).into()).collect();
    LineBlock::new(&bytes).byte(1)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48, ..ProptestConfig::default() })]

    #[test]
    fn cursors_move_as_they_would_one_by_one(text in "(a?b{0,40}[0-9]{1,19}[,\n]){1,120}") {
        let (text, len) = (text.as_bytes(), text.len());
        let is = |index: usize, byte| text.get(index) == Some(&byte);
        let follows_a = |index: usize| index > 0 && is(index - 1, b'a');
        let first_digit = |from: usize| (from..).find(|&index| text[index].is_ascii_digit());
        let reached: Vec<_> = (0..len).filter(|&index| is(index, b'a')).filter_map(first_digit).collect();
        let numbers = text.split(|byte| !byte.is_ascii_digit()).filter(|digits| !digits.is_empty());
        let numbers: Vec<u64> = numbers.map(|it| str::from_utf8(it).unwrap().parse().unwrap()).collect();

        for_each_simd_level(|| {
            let block = LineBlock::new(text);
            let [a, b] = b"ab".map(|byte| block.byte(byte));
            let letters = block.either(*b"ab");
            assert_eq!(a.count(), text.iter().filter(|&&byte| byte == b'a').count());
            assert_eq!([&a.or(&b), &letters.and(&a), &letters.without(&a)], [&letters, &a, &b]);
            assert!(a.is_subset_of(&letters) && a.and(&b).is_empty() && !block.digits().is_subset_of(&a));
            assert_eq!(block.digits(), &marks(len, |index| text[index].is_ascii_digit()));
            assert_eq!(a.before(&b), marks(len, |index| is(index, b'a') && is(index + 1, b'b')));
            assert_eq!(a.step(&a), marks(len, follows_a));
            assert_eq!(a.skip(&letters), marks(len, |index| reached.contains(&index)));
            assert_eq!(a.skip_to(block.digits()), a.skip(&letters));
            assert_eq!(block.line_starts(), marks(len, |index| index == 0 || is(index - 1, b'\n')));
            assert_eq!(block.numbers(&block.either(*b",\n"), &mut Vec::new()).unwrap(), numbers);
        });
    }
}
