//! The value of `--start`.

use std::str::FromStr;

use anyhow::{Context, Result};

/// The positive board dimensions or heap sizes of a start position, as in `11x11` or `70,70,70`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Start(pub(crate) Vec<u16>);

impl Start {
    /// Returns `N` numbers that are all 1 at `step` 1, and are then incremented in rotation.
    pub(crate) fn balanced<const N: u16>(step: u16) -> Self {
        Self((0..N).map(|index| 1 + (step - 1 + index) / N).collect())
    }

    /// Fails, showing `example`, unless there are exactly `N` numbers.
    pub(super) fn to_array<const N: usize>(&self, example: &str) -> Result<[u64; N]> {
        let numbers = self.0.as_array();
        let numbers = numbers.with_context(|| format!("expected a --start such as {example}"))?;
        Ok(numbers.map(u64::from))
    }
}

impl FromStr for Start {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse_positive = |token: &str| token.parse().ok().filter(|&number| number > 0);
        let numbers: Option<_> = text.split(['x', ',']).map(parse_positive).collect();
        let numbers =
            numbers.context("expected numbers from 1 to 65535, as in 11x11 or 70,70,70")?;
        Ok(Self(numbers))
    }
}
