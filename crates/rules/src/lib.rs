//! Solves impartial games from their rules, with moves that split into sums.
//!
//! ```
//! use grundy_rules::{Nimber, Solver};
//!
//! // Kayles: knock down one pin of a row, or two neighbours. Two rows remain.
//! let mut kayles = Solver::new(|&pins: &u32, moves| {
//!     for rest in pins.saturating_sub(2)..pins {
//!         (0..=rest / 2).for_each(|left| moves.split([left, rest - left]));
//!     }
//! });
//! assert_eq!(kayles.value(70)?, Nimber(6));
//! assert_eq!(kayles.winning_moves([5, 3])?[0].parts, [0, 3]);
//! # Ok::<(), grundy_rules::Error<u32>>(())
//! ```
//!
//! A game is a type of *states*, and a *rule*: a function that lists a state's [`Moves`]. Whoever
//! cannot move loses. The rule may be called more than once for a state, from any thread of the
//! current rayon pool, and must always list the same moves in the same order.
//!
//! | For | Use |
//! | --- | --- |
//! | The value, the winner or a winning move of one large position | [`Solver::pruned`] |
//! | The values of all reachable states, or a game whose values are large | [`Solver::new`] |
//! | Heap games, whose states are `0..n` | [`Values::from_moves`], [`Values::from_sums`] |
//! | Cycles, the fastest win, misère play, or a file of the graph | [`explore`] |

mod error;
mod explore;
mod hash;
mod memory;
mod moves;
mod search;
mod solver;
mod sums;
mod table;

pub use error::Error;
pub use explore::{Explored, explore};
pub use grundy_values::{Nimber, Outcome, Values};
pub use moves::Moves;
pub use search::Progress;
pub use solver::Solver;
pub use sums::Move;
pub use table::MAX_STATES;
