//! The notation of rules, and the moves that a rule allows.

use std::fmt;
use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

/// The rule of a heap game, parsed from one of three notations.
///
/// | Notation | Examples | A move |
/// | --- | --- | --- |
/// | An octal code | `0.137`, `.77`, `4.007` | Takes *k* tokens from a heap. Digit *k* after the point adds 1 if the move may leave no heap, 2 if one heap, and 4 if two. |
/// | A subtraction set | `subtract:2,5,7`, `subtract:1..10,15` | Takes one of those amounts from a heap. A range includes both ends. |
/// | Grundy's game | `grundy` | Splits a heap into two unequal heaps |
#[derive(Clone, Debug, Default)]
pub struct Rule {
    text: String,
    /// The sizes of the heaps that a move may take whole.
    pub(crate) whole_amounts: AmountSet,
    /// The amounts that a move may take if it leaves one heap.
    pub(crate) shrink_amounts: AmountSet,
    /// The amounts that a move may take if it leaves two heaps, ascending.
    pub(crate) split_amounts: Vec<usize>,
    pub(crate) needs_unequal_parts: bool,
}

/// Why a text is not a [`Rule`]. The message lists the accepted forms.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0}; a rule is an octal code (0.137, .77, 4.007), `grundy`, \
     or a subtraction set (subtract:2,5,7 or subtract:1..10,15)"
)]
pub struct ParseRuleError(String);

impl Rule {
    /// The most tokens that any move takes.
    pub(crate) fn max_amount(&self) -> u64 {
        let max_amount = self.whole_amounts.max().max(self.shrink_amounts.max());
        max_amount.max(self.max_split_amount() as u64)
    }

    pub(crate) fn max_split_amount(&self) -> usize {
        self.split_amounts.last().copied().unwrap_or(0)
    }

    /// The numbers of tokens that a move can leave of `heap` to be split.
    #[inline]
    pub(crate) fn iter_totals(&self, heap: usize) -> impl Iterator<Item = usize> {
        let amounts = self.split_amounts.iter();
        amounts.map_while(move |&amount| heap.checked_sub(amount))
    }

    /// The largest that the smaller part can be when `total` tokens are split, or 0 if they cannot be.
    pub(crate) fn max_smaller_part(&self, total: u64) -> u64 {
        total.saturating_sub(self.needs_unequal_parts.into()) / 2
    }

    /// The values of the smaller and of the larger parts, each by ascending size, for the splits of
    /// `total` whose smaller part is in `parts`.
    #[inline]
    pub(crate) fn get_split_parts<'v, T>(
        &self,
        values: &'v [T],
        total: usize,
        parts: Range<usize>,
    ) -> (&'v [T], &'v [T]) {
        let max_part = self.max_smaller_part(total as u64) as usize;
        let (start, end) = (parts.start, parts.end.min(max_part + 1));
        if start >= end {
            return (&[], &[]);
        }
        let larger_parts = total + 1 - end..=total - start;
        (&values[start..end], &values[larger_parts])
    }

    fn parse_octal_code(code: &str) -> Result<Self, String> {
        // Books print the point of a code as a middle dot.
        let (first_digit, digits) = code.split_once(['.', '·']).ok_or("unknown rule")?;
        let mut rule = Self::default();
        match first_digit {
            "" | "0" if digits.is_empty() => return Err("no digit follows the point".into()),
            "" | "0" => {}
            "4" => rule.split_amounts.push(0),
            _ => return Err("only 0 or 4 may precede the point".into()),
        }
        for (amount, digit) in (1..).zip(digits.chars()) {
            let bits = digit.to_digit(8);
            let bits = bits.ok_or_else(|| format!("{digit:?} is not an octal digit"))?;
            if bits & 1 != 0 {
                rule.whole_amounts.append(amount..=amount);
            }
            if bits & 2 != 0 {
                rule.shrink_amounts.append(amount..=amount);
            }
            if bits & 4 != 0 {
                rule.split_amounts.push(amount as usize);
            }
        }
        Ok(rule)
    }

    fn parse_subtraction_set(list: &str) -> Result<Self, String> {
        let mut ranges: Vec<_> = list.split(',').map(parse_range).collect::<Result<_, _>>()?;
        ranges.sort_by_key(|range| *range.start());
        let mut rule = Self::default();
        for range in ranges {
            rule.whole_amounts.append(range.clone());
            rule.shrink_amounts.append(range);
        }
        Ok(rule)
    }
}

fn parse_range(text: &str) -> Result<RangeInclusive<u64>, String> {
    let parse_amount = |text: &str| match text.trim().parse() {
        Ok(amount @ 1..) => Ok(amount),
        _ => Err(format!("{text:?} is not an amount from 1 to 2^64 - 1")),
    };
    let (min, max) = text.split_once("..").unwrap_or((text, text));
    let range = parse_amount(min)?..=parse_amount(max)?;
    if range.is_empty() {
        return Err(format!("the range {text} is empty"));
    }
    Ok(range)
}

impl FromStr for Rule {
    type Err = ParseRuleError;

    fn from_str(text: &str) -> Result<Self, ParseRuleError> {
        let text = text.trim().to_ascii_lowercase();
        let rule = if text == "grundy" {
            Self {
                split_amounts: vec![0],
                needs_unequal_parts: true,
                ..Self::default()
            }
        } else if let Some(list) = text.strip_prefix("subtract:") {
            Self::parse_subtraction_set(list).map_err(ParseRuleError)?
        } else {
            Self::parse_octal_code(&text).map_err(ParseRuleError)?
        };
        let text = text.replace(char::is_whitespace, "");
        Ok(Self { text, ..rule })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

/// A set of amounts, as ascending ranges that neither overlap nor touch.
#[derive(Clone, Debug, Default)]
pub(crate) struct AmountSet(Vec<RangeInclusive<u64>>);

impl AmountSet {
    /// Adds `range`, which must not start before any earlier one.
    fn append(&mut self, range: RangeInclusive<u64>) {
        match self.0.last_mut() {
            Some(last) if range.start() - 1 <= *last.end() => {
                *last = *last.start()..=*last.end().max(range.end());
            }
            _ => self.0.push(range),
        }
    }

    fn max(&self) -> u64 {
        self.0.last().map_or(0, |range| *range.end())
    }

    #[inline]
    pub(crate) fn contains(&self, amount: u64) -> bool {
        let find_range = || &self.0[self.0.partition_point(|range| *range.end() < amount)];
        (1..=self.max()).contains(&amount) && find_range().contains(&amount)
    }

    /// The ranges, without the amounts from `limit` up.
    pub(crate) fn ranges_below(&self, limit: u64) -> impl Iterator<Item = RangeInclusive<u64>> {
        let ranges = self.0.iter().filter(move |range| *range.start() < limit);
        ranges.map(move |range| *range.start()..=(limit - 1).min(*range.end()))
    }

    /// The amounts below `limit`, ascending.
    pub(crate) fn iter_below(&self, limit: u64) -> impl Iterator<Item = u64> {
        self.ranges_below(limit).flatten()
    }
}
