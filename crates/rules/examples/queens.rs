//! `queens N`: the value of the empty N by N board.
//!
//! A move places a queen on a square that no queen occupies or attacks. This is Node-Kayles on the
//! queen's graph.
use std::array;
use std::process::ExitCode;

use grundy_rules::{Nimber, Solver};
use grundy_runtime::cpu::iter_set_bits;

/// A set of squares. The square in `row` and `column` is bit `16 * row + column`.
type Squares = [u64; 4];

fn collect_squares(indices: impl Iterator<Item = usize>) -> Squares {
    let mut squares = [0; 4];
    indices.for_each(|index| squares[index / 64] |= 1 << (index % 64));
    squares
}

fn iter_squares(squares: Squares) -> impl Iterator<Item = usize> + use<> {
    (0..4)
        .flat_map(move |word| iter_set_bits(squares[word]).map(move |bit| 64 * word + bit as usize))
}

fn count_squares(squares: &Squares) -> u32 {
    squares.iter().map(|word| word.count_ones()).sum()
}

fn attacks(a: usize, b: usize) -> bool {
    let (rows, columns) = ((a / 16).abs_diff(b / 16), (a % 16).abs_diff(b % 16));
    rows == 0 || columns == 0 || rows == columns
}

/// The least of the eight rotations and reflections of `squares`.
fn canonicalize(squares: Squares, size: usize) -> Squares {
    let transform = |symmetry: usize, index: usize| {
        let reflect = |line, bit: usize| {
            if symmetry & bit == 0 {
                line
            } else {
                size - 1 - line
            }
        };
        let (row, column) = (reflect(index / 16, 1), reflect(index % 16, 2));
        if symmetry < 4 {
            16 * row + column
        } else {
            16 * column + row
        }
    };
    let image =
        |symmetry| collect_squares(iter_squares(squares).map(|index| transform(symmetry, index)));
    (1..8).map(image).fold(squares, Squares::min)
}

/// The value of the empty board, and the number of solved states.
fn solve(size: usize) -> (Nimber, usize) {
    let board = collect_squares((0..16 * size).filter(|index| index % 16 < size));
    let unattacked: [Squares; 256] =
        array::from_fn(|queen| collect_squares((0..256).filter(|&index| !attacks(queen, index))));
    let mut queens = Solver::pruned(|&free: &Squares, moves| {
        // Later in the game, symmetric states are too rare to be worth finding.
        let is_opening = 2 * count_squares(&free) as usize > size * size;
        iter_squares(free).for_each(|queen| {
            let rest = array::from_fn(|word| free[word] & unattacked[queen][word]);
            let rest = if is_opening {
                canonicalize(rest, size)
            } else {
                rest
            };
            moves.to(rest);
        });
    })
    .with_cost_estimate(count_squares);
    let value = queens.value(board).expect("every move takes a square");
    (value, queens.solved_count())
}

fn main() -> ExitCode {
    let sizes: Result<Vec<usize>, _> = std::env::args().skip(1).map(|size| size.parse()).collect();
    let Ok(&[size @ 0..=16]) = sizes.as_deref() else {
        eprintln!("usage: queens N, with N at most 16");
        return ExitCode::from(2);
    };
    let (value, state_count) = solve(size);
    println!("{state_count} states\n{value}");
    ExitCode::SUCCESS
}

#[cfg(test)]
#[path = "../tests/examples/queens.rs"]
mod tests;
