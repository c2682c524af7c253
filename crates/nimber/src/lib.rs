//! Nimbers and outcomes: the result types of grundy's solvers.
//!
//! ```
//! use grundy_nimber::{Nimber, Outcome};
//!
//! let heaps: Nimber = [1, 2, 3].map(Nimber).into_iter().sum();
//! assert!(heaps == 0 && Nimber(5) > 4_u8 && Nimber(u64::MAX) != -1);
//! assert_eq!(heaps.outcome(), Outcome::Lose);
//! assert_eq!((heaps ^ Nimber(5)).outcome().to_string(), "win");
//! ```

use std::cmp::Ordering;
use std::fmt;
use std::iter::Sum;
use std::ops::{BitXor, BitXorAssign};

/// A Grundy value: the size of the Nim heap that a game is equivalent to.
///
/// Games played side by side add by XOR, which `^` and [`Sum`] both compute.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Nimber(pub u64);

/// How a game ends for the player to move, when both play their best. It prints as `win`, `lose` or
/// `draw`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The player to move wins.
    Win,
    /// The player to move loses.
    Lose,
    /// Neither player can force a win.
    Draw,
}

impl Nimber {
    /// The outcome of a game of this value: only zero loses.
    #[inline]
    pub fn outcome(self) -> Outcome {
        if self.0 == 0 {
            Outcome::Lose
        } else {
            Outcome::Win
        }
    }
}

impl Outcome {
    /// `win`, `lose` or `draw`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Win => "win",
            Self::Lose => "lose",
            Self::Draw => "draw",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl BitXor for Nimber {
    type Output = Self;

    #[inline]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl BitXorAssign for Nimber {
    #[inline]
    fn bitxor_assign(&mut self, other: Self) {
        self.0 ^= other.0;
    }
}

impl Sum for Nimber {
    fn sum<I: Iterator<Item = Self>>(games: I) -> Self {
        games.fold(Self(0), Self::bitxor)
    }
}

impl From<u64> for Nimber {
    fn from(value: u64) -> Self {
        Self(value)
    }
}

impl From<Nimber> for u64 {
    fn from(nimber: Nimber) -> Self {
        nimber.0
    }
}

/// Only `nimber == integer` is implemented. The reverse would break type inference for integers in
/// every crate that depends on this one.
macro_rules! impl_integer_comparisons {
    ($($integer:ty),*) => {$(
        impl PartialEq<$integer> for Nimber {
            #[inline]
            fn eq(&self, other: &$integer) -> bool {
                self.partial_cmp(other) == Some(Ordering::Equal)
            }
        }

        impl PartialOrd<$integer> for Nimber {
            #[inline]
            fn partial_cmp(&self, other: &$integer) -> Option<Ordering> {
                i128::from(self.0).partial_cmp(&(*other as i128))
            }
        }
    )*};
}

impl_integer_comparisons!(u8, u16, u32, u64, usize, i32, i64);

impl fmt::Display for Nimber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
