//! `chomp ROWS COLUMNS`: the value of a bar of chocolate.
//!
//! A move eats a square, and all that lie below it or to its right. The top left square is poisoned,
//! so whoever is left with it alone cannot move.
//!
//! A state is the bar's bitten edge, walked from the bottom left to the top right. From the lowest bit
//! up, a 0 is a step to the right and a 1 a step up. So each square is a 0 (its column) somewhere
//! below a 1 (its row).
use std::fmt::Debug;
use std::hash::Hash;
use std::process::ExitCode;

use grundy_rules::{Moves, Nimber, Solver};
use num_traits::PrimInt;

/// The same bar with rows for columns: the walk backward, with its two kinds of step exchanged.
fn mirror<B: PrimInt>(bar: B) -> B {
    (!bar).reverse_bits().unsigned_shr(bar.leading_zeros())
}

/// A bite sorts the steps from its column to its row: first all that go up, then all that go right.
#[inline(always)]
fn bites<B: PrimInt + Hash>(&bar: &B, moves: &mut Moves<B>) {
    let (zero, one) = (B::zero(), B::one());
    let mut columns = !bar & (!zero).unsigned_shr(bar.leading_zeros());
    while columns != zero {
        let column = columns & !(columns - one);
        columns = columns ^ column;
        let (mut before, mut after, mut up) = (bar & (column - one), bar & !(column - one), column);
        while after != zero {
            (before, after, up) = (before | up, after & (after - one), up << 1);
            let mut rest = before | after;
            if column == one {
                // Steps up at the start are rows that are gone.
                rest = rest.unsigned_shr(rest.trailing_ones());
            }
            if rest != zero {
                moves.to(rest.min(mirror(rest)));
            }
        }
    }
}

/// The value of the whole bar, and the number of states. `B` needs a bit for each row and column.
fn solve<B: PrimInt + Hash + Debug + Send + Sync>(rows: usize, columns: usize) -> (Nimber, usize) {
    // An inlined rule is compiled for the best instruction set of this CPU too.
    let mut chomp = Solver::new(
        #[inline(always)]
        |bar, moves| bites(bar, moves),
    );
    let value = chomp.value(((B::one() << rows) - B::one()) << columns);
    (value.expect("every bite leaves less"), chomp.solved_count())
}

fn main() -> ExitCode {
    let sizes: Result<Vec<usize>, _> = std::env::args().skip(1).map(|size| size.parse()).collect();
    let (value, states) = match sizes.as_deref() {
        Ok(&[rows @ 1..64, columns @ 1..64]) if rows + columns <= 64 => solve::<u64>(rows, columns),
        Ok(&[rows @ 1..128, columns @ 1..128]) if rows + columns <= 128 => {
            solve::<u128>(rows, columns)
        }
        _ => {
            eprintln!("usage: chomp ROWS COLUMNS, each at least 1 and together at most 128");
            return ExitCode::from(2);
        }
    };
    println!("{states} states\n{value}");
    ExitCode::SUCCESS
}

#[cfg(test)]
#[path = "../tests/examples/chomp.rs"]
mod tests;
