//! `node_kayles ROWS COLUMNS`: the value of Node-Kayles on a grid.
//!
//! A move removes a cell and its neighbours. Regions that a move disconnects are separate games, and a
//! region is the same game however it is translated or reflected.
use std::process::ExitCode;

use grundy_rules::{Moves, Nimber, Solver};

/// A bit for each cell, row by row. Each row ends with a bit that is never set, so that a shift by one
/// finds no false neighbours.
type Cells = u128;

struct Grid {
    stride: u32,
}

impl Grid {
    fn add_neighbours(&self, cells: Cells) -> Cells {
        cells | cells << 1 | cells >> 1 | cells << self.stride | cells >> self.stride
    }

    fn list_moves(&self, region: Cells, moves: &mut Moves<Cells>) {
        let mut untried = region;
        while untried != 0 {
            let cell = untried.isolate_lowest_one();
            untried ^= cell;
            let mut rest = region & !self.add_neighbours(cell);
            moves.split(std::iter::from_fn(|| {
                let part = (rest != 0).then(|| self.find_first_region(rest))?;
                rest ^= part;
                Some(self.canonicalize(part))
            }));
        }
    }

    /// The connected part of `cells` that contains the lowest one.
    fn find_first_region(&self, cells: Cells) -> Cells {
        let (mut previous, mut region) = (0, cells.isolate_lowest_one());
        while region != previous {
            (previous, region) = (region, self.add_neighbours(region) & cells);
        }
        region
    }

    /// The least of the four reflections of `region`, each moved to the top left corner.
    fn canonicalize(&self, region: Cells) -> Cells {
        let first_row = region.trailing_zeros() / self.stride;
        let region = region >> (first_row * self.stride);
        let (mut rest, mut flipped, mut columns, mut shift) = (region, 0, 0, 0);
        while rest != 0 {
            let row = rest & ((1 << self.stride) - 1);
            (rest, flipped) = (rest >> self.stride, flipped << self.stride | row);
            (columns, shift) = (columns | row, shift + self.stride);
        }
        let last_cell = shift - self.stride + Cells::ilog2(columns);
        let reflect = |cells: Cells| {
            (cells >> columns.trailing_zeros()).min(cells.reverse_bits() >> (127 - last_cell))
        };
        reflect(region).min(reflect(flipped))
    }
}

/// The value of the whole grid, and the number of solved states.
fn solve(height: u32, width: u32) -> (Nimber, usize) {
    let grid = Grid { stride: width + 1 };
    let rows = (0..height).map(|row| ((1 << width) - 1) << (row * grid.stride));
    let mut solver = Solver::pruned(|&region, moves| grid.list_moves(region, moves))
        .with_cost_estimate(|region| region.count_ones());
    let value = solver.value(rows.sum());
    (
        value.expect("every move removes a cell"),
        solver.solved_count(),
    )
}

fn main() -> ExitCode {
    let sizes: Result<Vec<u8>, _> = std::env::args().skip(1).map(|size| size.parse()).collect();
    let (height, width) = match sizes.as_deref() {
        Ok(&[rows, columns]) => (u32::from(rows.min(columns)), u32::from(rows.max(columns))),
        _ => (0, 0),
    };
    if !(1..Cells::BITS).contains(&(height * (width + 1))) {
        eprintln!(
            "usage: node_kayles ROWS COLUMNS, each at least 1, up to 3 by 41, 6 by 20 or 10 by 11"
        );
        return ExitCode::from(2);
    }
    let (value, state_count) = solve(height, width);
    println!("{state_count} states\n{value}");
    ExitCode::SUCCESS
}

#[cfg(test)]
#[path = "../tests/examples/node_kayles.rs"]
mod tests;
