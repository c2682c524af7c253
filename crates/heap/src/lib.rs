//! Octal games, subtraction games and Grundy's game: values, proved periods and winning moves.
//!
//! ```
//! use grundy_heap::{HeapGame, Nimber, Period};
//!
//! let mut kayles = HeapGame::new("0.77".parse()?);
//! assert_eq!(kayles.values(6)?, [0, 1, 2, 3, 1, 4].map(Nimber));
//! assert_eq!(kayles.find_period(1000)?, Some(Period { preperiod: 71, period: 12 }));
//!
//! let heap = 10_u64.pow(18);
//! let winning_move = kayles.winning_moves(&[heap])?.next().unwrap();
//! assert_eq!(winning_move.parts(), [1, heap - 3]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Large games run on the current rayon pool, and no result depends on its size.

mod game;
mod moves;
mod period;
mod rule;
mod sequence;
mod splitting;
mod storage;
mod subtraction;

pub use game::HeapGame;
pub use grundy_nimber::{Nimber, Outcome};
pub use grundy_runtime::ResourceError;
pub use moves::Move;
pub use period::Period;
pub use rule::{ParseRuleError, Rule};
pub use sequence::Sequence;
