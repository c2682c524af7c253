//! The `MIN..MAX` values of the command line.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};

use crate::random::Rng;

/// A non-empty closed interval of integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub(crate) min: u64,
    pub(crate) max: u64,
}

impl Interval {
    pub(crate) const fn new(min: u64, max: u64) -> Self {
        assert!(min <= max);
        Self { min, max }
    }

    pub(crate) fn contains(self, number: u64) -> bool {
        (self.min..=self.max).contains(&number)
    }

    pub(crate) fn clamp(self, number: u64) -> u64 {
        number.clamp(self.min, self.max)
    }

    /// Returns a uniform sample, determined by `rng` and `index`.
    pub(crate) fn sample(self, rng: Rng, index: u64) -> u64 {
        match (self.max - self.min).checked_add(1) {
            Some(len) => self.min + rng.sample_below(index, len),
            None => rng.sample_u64(index),
        }
    }
}

impl FromStr for Interval {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        const EXPECTED: &str = "expected MIN..MAX in decimal and below 2^64, such as 1..200000";
        let (min, max) = text.split_once("..").context(EXPECTED)?;
        let min = min.parse().context(EXPECTED)?;
        let max = match max {
            "" => u64::MAX,
            _ => max.parse().context(EXPECTED)?,
        };
        ensure!(min <= max, "MIN ({min}) is greater than MAX ({max})");
        Ok(Self { min, max })
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..{}", self.min, self.max)
    }
}
