//! Integer formatting, eight digits at a time. It dominates the run time of `gen`.

const EIGHT_DIGITS: u64 = 100_000_000;
const ASCII_ZEROS: u64 = u64::from_le_bytes(*b"00000000");

/// Appends `number` in decimal.
///
/// Copying a whole word and then truncating avoids the variable-length copy and the branch on the
/// length, which make `itoa` slower here.
#[inline(always)]
pub(super) fn push_number(text: &mut Vec<u8>, number: u64) {
    if number >= EIGHT_DIGITS {
        return push_long_number(text, number);
    }
    let digits = split_digits(number);
    let leading_zeros = (digits | 1 << 56).trailing_zeros() / 8;
    text.extend_from_slice(&((digits | ASCII_ZEROS) >> (8 * leading_zeros)).to_le_bytes());
    text.truncate(text.len() - leading_zeros as usize);
}

fn push_long_number(text: &mut Vec<u8>, number: u64) {
    push_number(text, number / EIGHT_DIGITS);
    text.extend_from_slice(&(split_digits(number % EIGHT_DIGITS) | ASCII_ZEROS).to_le_bytes());
}

/// Returns the eight digits of `number`, one per byte, with the most significant in the lowest byte.
///
/// Each step splits every lane of the word in two, dividing by a reciprocal that is exact for
/// the lane's range.
fn split_digits(number: u64) -> u64 {
    let fours = (number / 10_000) | ((number % 10_000) << 32);
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007f_0000_007f;
    let twos = hundreds | ((fours - 100 * hundreds) << 16);
    let tens = ((twos * 103) >> 10) & 0x000f_000f_000f_000f;
    tens | ((twos - 10 * tens) << 8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn push_number_matches_std_formatting() {
        let every_lane_value = (0..10_000).flat_map(|lane| [lane, lane * 10_001]);
        let every_length = (0..20).flat_map(|power| [10u64.pow(power) - 1, 10u64.pow(power)]);
        for number in every_lane_value.chain(every_length).chain([u64::MAX]) {
            let mut text = b"x".to_vec();
            push_number(&mut text, number);
            assert_eq!(text, format!("x{number}").as_bytes());
        }
    }
}
