//! `cram ROWS COLUMNS`: the value of an empty board.
//!
//! A move covers two free cells that share a side. Regions that a move disconnects are separate games,
//! and a region is the same game however it is translated or reflected.
use std::process::ExitCode;
use std::{array, iter};

use grundy_rules::{Moves, Nimber, Solver};
use grundy_runtime::cpu::iter_set_bits;

/// A bit for each cell, row by row. Each row ends with a bit that is never set, so that a shift by one
/// finds no false neighbours.
type Cells = u64;

/// A domino has six neighbours, so it leaves at most six regions.
const MAX_PARTS: usize = 6;
/// The estimated cost of each move of a region, and the discount for each column that a bridge cuts off.
const MOVE_COST: u32 = 8;
const BRIDGE_DISCOUNT: u32 = 5;
/// Moves are processed in batches, which the compiler vectorises.
const BATCH_LEN: usize = 8;
type Batch = [Cells; BATCH_LEN];

/// Connected free cells. A leaf can only be covered together with its one neighbour, so the side on
/// which it lies is irrelevant: it is left out, and the neighbour is marked as a `stem`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Region {
    cells: Cells,
    stems: Cells,
}

/// A board that is at least as wide as it is high.
struct Board {
    height: u32,
    stride: u32,
    first_column: Cells,
    cells: Cells,
}

impl Board {
    fn new(height: u32, width: u32) -> Self {
        let stride = width + 1;
        let first_column: Cells = (0..height).map(|row| 1 << (row * stride)).sum();
        Self {
            height,
            stride,
            first_column,
            cells: first_column * ((1 << width) - 1),
        }
    }

    /// For each kind of move, the first cells of its dominoes and the offset of their second cells.
    #[inline(always)]
    fn find_dominoes(&self, Region { cells, stems }: Region) -> [(Cells, u32); 3] {
        let find_pairs = |offset| (cells & cells >> offset, offset);
        [(stems, 0), find_pairs(1), find_pairs(self.stride)]
    }

    /// Shifts `region` until no row of it wraps round the edge of the board.
    #[inline(always)]
    fn align(&self, mut region: Region) -> Region {
        while region.cells & self.first_column >> 1 != 0 {
            (region.cells, region.stems) = (region.cells << 1, region.stems << 1);
        }
        region
    }

    /// Grows with the number of moves. A region is cheaper if it has a *bridge*, a domino that alone
    /// joins two columns, since it will soon split there; the more so, the nearer that is to its centre.
    fn estimate_cost(&self, region: Region) -> u32 {
        let dominoes = self.find_dominoes(self.align(region));
        let move_count: u32 = dominoes.iter().map(|(starts, _)| starts.count_ones()).sum();
        let [_, (horizontal, _), _] = dominoes;
        let (mut joined_once, mut joined_twice) = (0, 0);
        for row in 0..self.height {
            let columns = horizontal >> (row * self.stride) & ((1 << self.stride) - 1);
            joined_twice |= joined_once & columns;
            joined_once |= columns;
        }
        let distances = iter_set_bits(joined_once & !joined_twice).map(|column| {
            1 + (column - joined_once.trailing_zeros()).min(joined_once.ilog2() - column)
        });
        MOVE_COST * move_count - BRIDGE_DISCOUNT * distances.max().unwrap_or(0)
    }

    /// Whether the second player wins by answering each move with its image under a half turn. That
    /// takes a symmetric region in which no move overlaps its own image.
    fn is_won_by_symmetry(&self, region: Region) -> bool {
        let Region { cells, stems } = region;
        let rotate = |bits: Cells| bits.reverse_bits() >> cells.leading_zeros();
        let has_central_domino = |(starts, offset): (Cells, u32)| {
            let distance = cells.ilog2().saturating_sub(offset);
            distance % 2 == 0 && starts >> (distance / 2) & 1 == 1
        };
        rotate(cells) == cells
            && rotate(stems) == stems
            && !has_central_domino((cells, 0))
            && !self
                .find_dominoes(region)
                .into_iter()
                .any(has_central_domino)
    }

    #[inline(always)]
    fn list_moves(&self, region: Region, moves: &mut Moves<Region>) {
        let region = self.align(region);
        let (mut free_cells, mut move_count) = ([0; 2 * Cells::BITS as usize], 0);
        // On an empty square board, each vertical domino is the transpose of a horizontal one.
        let is_square = region.cells == self.cells && self.stride == self.height + 1;
        let kind_count = if is_square { 2 } else { 3 };
        for (mut starts, offset) in self.find_dominoes(region).into_iter().take(kind_count) {
            while starts != 0 {
                let start = starts.isolate_lowest_one();
                starts ^= start;
                free_cells[move_count] = region.cells ^ (start | start << offset);
                move_count += 1;
            }
        }
        for (start, &batch) in
            iter::zip((0..move_count).step_by(BATCH_LEN), free_cells.as_chunks().0)
        {
            self.add_moves(
                batch,
                BATCH_LEN.min(move_count - start),
                region.stems,
                moves,
            );
        }
    }

    /// Adds the moves that leave the first `len` sets of `free_cells`.
    #[inline(always)]
    fn add_moves(
        &self,
        free_cells: Batch,
        len: usize,
        old_stems: Cells,
        moves: &mut Moves<Region>,
    ) {
        let (mut rest, mut stems) = (free_cells, [old_stems; BATCH_LEN]);
        for (free, stems) in iter::zip(&mut rest, &mut stems) {
            let [a, b, c, d] = self.shift_to_sides(*free);
            let has_two_neighbours = a & b | c & d | (a | b) & (c | d);
            let leaves = *free & !old_stems & !has_two_neighbours;
            // An isolated domino has two leaves, and keeps them.
            let leaves = leaves & !self.find_neighbours(leaves);
            *free ^= leaves;
            *stems |= self.find_neighbours(leaves);
        }
        let (mut regions, mut part_counts) = ([[[0; BATCH_LEN]; 2]; MAX_PARTS], [0; BATCH_LEN]);
        for batch in &mut regions {
            if rest == [0; BATCH_LEN] {
                break;
            }
            let cells = self.find_first_regions(rest);
            *batch = self.canonicalize(cells, array::from_fn(|index| stems[index] & cells[index]));
            for index in 0..BATCH_LEN {
                rest[index] ^= cells[index];
                part_counts[index] += usize::from(cells[index] != 0);
            }
        }
        for (index, &part_count) in part_counts[..len].iter().enumerate() {
            moves.split(regions[..part_count].iter().map(|[cells, stems]| Region {
                cells: cells[index],
                stems: stems[index],
            }));
        }
    }

    #[inline(always)]
    fn shift_to_sides(&self, cells: Cells) -> [Cells; 4] {
        [
            cells << 1,
            cells >> 1,
            cells << self.stride,
            cells >> self.stride,
        ]
    }

    #[inline(always)]
    fn find_neighbours(&self, cells: Cells) -> Cells {
        let [a, b, c, d] = self.shift_to_sides(cells);
        a | b | c | d
    }

    /// For each set of `free_cells`, the connected region of its lowest cell, by flood fill.
    #[inline(always)]
    fn find_first_regions(&self, free_cells: Batch) -> Batch {
        let mut regions = free_cells.map(Cells::isolate_lowest_one);
        loop {
            let mut new_cells = 0;
            for (region, free) in iter::zip(&mut regions, free_cells) {
                // The carry runs along a row, as far as it is free.
                let reached = *region | free & !free.wrapping_add(*region);
                *region = reached | self.find_neighbours(reached) & free;
                new_cells |= *region ^ reached;
            }
            if new_cells == 0 {
                return regions;
            }
        }
    }

    /// Reverses the order of the rows.
    #[inline(always)]
    fn flip(&self, mut rest: Batch) -> Batch {
        let (mut flipped, first_row) = ([0; BATCH_LEN], (1 << self.stride) - 1);
        for _ in 0..self.height {
            for (flipped, rest) in iter::zip(&mut flipped, &mut rest) {
                *flipped = *flipped << self.stride | *rest & first_row;
                *rest >>= self.stride;
            }
        }
        flipped
    }

    /// The cells and stems of the least reflection of each region, shifted down to bit 0.
    #[inline(always)]
    fn canonicalize(&self, cells: Batch, stems: Batch) -> [Batch; 2] {
        let (mut least_cells, mut least_stems) = ([Cells::MAX; BATCH_LEN], stems);
        for [mut cells, mut stems] in [[cells, stems], [self.flip(cells), self.flip(stems)]] {
            // Reversing the bits turns a region by 180 degrees.
            for _ in 0..2 {
                for index in 0..BATCH_LEN {
                    let shift = cells[index].trailing_zeros() % Cells::BITS;
                    let image = (cells[index] >> shift, stems[index] >> shift);
                    let least = (least_cells[index], least_stems[index]);
                    // Without short-circuiting, which would prevent vectorisation.
                    let is_less = (image.0 < least.0) | (image.0 == least.0) & (image.1 < least.1);
                    least_cells[index] = if is_less { image.0 } else { least.0 };
                    least_stems[index] = if is_less { image.1 } else { least.1 };
                    cells[index] = cells[index].reverse_bits();
                    stems[index] = stems[index].reverse_bits();
                }
            }
        }
        [least_cells, least_stems]
    }
}

/// The value of the empty board, and the number of solved states.
fn solve(height: u32, width: u32) -> (Nimber, usize) {
    let board = Board::new(height, width);
    let mut cram = Solver::pruned(
        #[inline(always)]
        |&region, moves| board.list_moves(region, moves),
    )
    .with_known_values(|&region| board.is_won_by_symmetry(region).then_some(Nimber(0)))
    .with_cost_estimate(|&region| board.estimate_cost(region));
    let value = cram.value(Region {
        cells: board.cells,
        stems: 0,
    });
    (value.expect("every move covers cells"), cram.solved_count())
}

fn main() -> ExitCode {
    let sizes: Result<Vec<u8>, _> = std::env::args().skip(1).map(|size| size.parse()).collect();
    let (height, width) = match sizes.as_deref() {
        Ok(&[rows, columns]) => (u32::from(rows.min(columns)), u32::from(rows.max(columns))),
        _ => (0, 0),
    };
    if !(1..Cells::BITS).contains(&(height * (width + 1))) {
        eprintln!(
            "usage: cram ROWS COLUMNS, up to 1 by 62, 2 by 30, 3 by 20, 4 by 14, 5 by 11, 6 by 9 or 7 by 8"
        );
        return ExitCode::from(2);
    }
    let (value, state_count) = solve(height, width);
    println!("{state_count} states\n{value}");
    ExitCode::SUCCESS
}

#[cfg(test)]
#[path = "../tests/examples/cram.rs"]
mod tests;
