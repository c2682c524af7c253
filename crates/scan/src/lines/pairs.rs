//! The commonest table of all, two bare numbers to a line, checked as it is converted.

use fearless_simd::prelude::*;

use crate::kernel::{Block, Grammar};

/// Accepts empty lines, and lines of two numbers with one separator and no leading zero.
pub(crate) struct BarePairs {
    separators: [u8; 2],
    /// 1 if the block before ends in a zero that starts a number.
    after_leading_zero: u64,
    /// 1 if the block before ends between a separator and the end of its row.
    in_second_cell: u64,
}

impl BarePairs {
    pub(crate) fn new(separators: [u8; 2]) -> Self {
        Self {
            separators,
            after_leading_zero: 0,
            in_second_cell: 0,
        }
    }
}

impl Grammar for BarePairs {
    #[inline(always)]
    fn select_number_ends<S: Simd>(&mut self, block: &Block<S>) -> Option<u64> {
        let (separators, breaks) = (block.either(self.separators), block.either(*b"\n\r"));
        let leading_zeros = block.equal_to(b'0') & !block.after_digits;
        // If separators and the ends of rows alternate, this spans from each to the next.
        let second_cells = (breaks & block.run_ends)
            .wrapping_sub(separators)
            .wrapping_sub(self.in_second_cell);
        let errors = !(block.digits | separators | breaks)
            | separators & !block.after_digits
            | (separators | breaks) & (second_cells ^ separators)
            | block.digits & (leading_zeros << 1 | self.after_leading_zero);
        (self.after_leading_zero, self.in_second_cell) = (leading_zeros >> 63, second_cells >> 63);
        (errors == 0).then_some(block.run_ends)
    }
}

#[cfg(test)]
mod tests {
    use grundy_runtime::cpu::for_each_simd_level;
    use itertools::Itertools;

    use crate::lines::LineBlock;

    fn parse_naively(text: &str) -> Option<Vec<u64>> {
        let parse_cell = |cell: &str| {
            cell.parse()
                .ok()
                .filter(|number: &u64| number.to_string() == cell)
        };
        let rows = text.split('\n').filter(|row| !row.is_empty());
        rows.map(|row| {
            row.split_once(',')
                .and_then(|(a, b)| Some([parse_cell(a)?, parse_cell(b)?]))
        })
        .collect::<Option<Vec<_>>>()
        .map(Vec::into_flattened)
    }

    #[test]
    fn every_short_text_is_classified_correctly_across_a_block_boundary() {
        let mut buffer = Vec::new();
        for_each_simd_level(|| {
            for bytes in (0..7).map(|_| "01,\n".chars()).multi_cartesian_product() {
                for before in 57..=64 {
                    let text = "\n".repeat(before) + &String::from_iter(&bytes);
                    let read = LineBlock::new(text.as_bytes()).parse_pairs(*b",,", &mut buffer);
                    assert_eq!(
                        read.map(|numbers| numbers.to_vec()),
                        parse_naively(&text),
                        "{text:?}"
                    );
                }
            }
        });
    }
}
