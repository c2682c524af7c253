//! The rules of each game, on states that are packed into 64-bit codes.

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::start::Start;

/// Pushes the code of each successor of a state onto an empty list.
type MoveGenerator = dyn Fn(u64, &mut Vec<u64>);

pub(crate) struct Rules {
    pub(super) start_code: u64,
    pub(super) push_moves: Box<MoveGenerator>,
}

impl Rules {
    fn new(start_code: u64, push_moves: impl Fn(u64, &mut Vec<u64>) + 'static) -> Self {
        Self {
            start_code,
            push_moves: Box::new(push_moves),
        }
    }

    /// Keeps only the first of the moves that lead to the same state.
    pub(crate) fn dedup_moves(self) -> Self {
        Self::new(self.start_code, move |code, moves| {
            (self.push_moves)(code, moves);
            *moves = moves.iter().copied().unique().collect();
        })
    }

    /// A move removes a square and all squares below and to the right of it, but never the first
    /// square. The code holds the length of each row.
    pub(crate) fn chomp(start: &Start) -> Result<Self> {
        let [rows, columns] = start.to_array("11x11 (rows and columns)")?;
        let (lengths, start_code) = BitFields::pack(&vec![columns; rows as usize])?;
        Ok(Self::new(start_code, move |code, moves| {
            for row in 0..rows {
                for column in u64::from(row == 0)..lengths.get(code, row) {
                    let get_removed =
                        |row| lengths.get(code, row).saturating_sub(column) * lengths.unit(row);
                    moves.push(code - (row..rows).map(get_removed).sum::<u64>());
                }
            }
        }))
    }

    /// A move removes tokens from one heap.
    pub(crate) fn nim(start: &Start) -> Result<Self> {
        let sizes = start.0.iter().map(|&size| size.into()).collect_vec();
        let (heaps, start_code) = BitFields::pack(&sizes)?;
        Ok(Self::new(start_code, move |code, moves| {
            for heap in 0..sizes.len() as u64 {
                let amounts = 1..=heaps.get(code, heap);
                moves.extend(amounts.map(|amount| code - amount * heaps.unit(heap)));
            }
        }))
    }

    /// Nim on two heaps, in which a move may also remove the same amount from both.
    pub(crate) fn wythoff(start: &Start) -> Result<Self> {
        let (heaps, start_code) = BitFields::pack(&start.to_array::<2>("300,300 (two heaps)")?)?;
        let nim = Self::nim(start)?;
        Ok(Self::new(start_code, move |code, moves| {
            (nim.push_moves)(code, moves);
            let amounts = 1..=heaps.get(code, 0).min(heaps.get(code, 1));
            moves.extend(amounts.map(|amount| code - amount * (heaps.unit(0) + heaps.unit(1))));
        }))
    }

    /// A move removes at most twice as many tokens as the previous one, and the first move may not
    /// remove all. The code holds the heap size and the limit of the next move.
    pub(crate) fn fibonacci_nim(start: &Start) -> Result<Self> {
        let [heap] = start.to_array("700 (one heap)")?;
        let (fields, start_code) = BitFields::pack(&[heap, heap - 1])?;
        Ok(Self::new(start_code, move |code, moves| {
            moves.extend((1..=fields.get(code, 1)).map(|amount| {
                let remaining = fields.get(code, 0) - amount;
                remaining + remaining.min(2 * amount) * fields.unit(1)
            }));
        }))
    }

    /// A move covers two adjacent free squares. The code has a bit for each covered square.
    pub(crate) fn cram(start: &Start) -> Result<Self> {
        let dominoes = Grid::new(start)?.edges;
        Ok(Self::new(0, move |covered, moves| {
            let legal = dominoes.iter().filter(|&domino| covered & domino == 0);
            moves.extend(legal.map(|domino| covered | domino));
        }))
    }

    /// A move removes a vertex of a grid and its neighbors. The code has a bit for each remaining
    /// vertex.
    pub(crate) fn node_kayles(start: &Start) -> Result<Self> {
        let grid = Grid::new(start)?;
        let neighborhoods = grid.list_neighborhoods();
        Ok(Self::new(grid.vertices, move |remaining, moves| {
            let get_neighborhood = |vertex: u64| neighborhoods[vertex.trailing_zeros() as usize];
            moves.extend(iter_bits(remaining).map(|vertex| remaining & !get_neighborhood(vertex)));
        }))
    }

    /// A token starts in a corner of a grid, and a move takes it to an unvisited neighbor. The code
    /// has a bit for each visited vertex, and above those the index of the token's vertex.
    pub(crate) fn geography(start: &Start) -> Result<Self> {
        const INDEX_BITS: u64 = 6;
        let neighborhoods = Grid::new(start)?.list_neighborhoods();
        let shift = neighborhoods.len() as u64;
        let visited_mask = create_mask(shift + INDEX_BITS)? >> INDEX_BITS;
        Ok(Self::new(1, move |code, moves| {
            let visited = code & visited_mask;
            for vertex in iter_bits(neighborhoods[(code >> shift) as usize] & !visited) {
                moves.push(visited | vertex | u64::from(vertex.trailing_zeros()) << shift);
            }
        }))
    }

    /// The coins start on the highest squares of a strip, and a move takes one to any lower free
    /// square. The code has a bit for each occupied square.
    pub(crate) fn welter(start: &Start) -> Result<Self> {
        let [coins, squares] = start.to_array("5x40 (coins and squares)")?;
        ensure!(
            coins <= squares,
            "--start {coins}x{squares} has more coins than squares"
        );
        let start_code = create_mask(squares)? & !create_mask(squares - coins)?;
        Ok(Self::new(start_code, |code, moves| {
            for coin in iter_bits(code) {
                moves.extend(iter_bits(!code & (coin - 1)).map(|square| code - coin + square));
            }
        }))
    }

    /// A row of coins starts with all heads. A move turns one coin from heads to tails, and turns
    /// over up to two lower coins. The code has a bit for each head.
    pub(crate) fn mock_turtles(start: &Start) -> Result<Self> {
        let [coins] = start.to_array("16 (coins)")?;
        Ok(Self::new(create_mask(coins)?, |heads, moves| {
            for first in iter_bits(heads) {
                moves.push(heads ^ first);
                for second in iter_bits(first - 1) {
                    let code = heads ^ first ^ second;
                    moves.push(code);
                    moves.extend(iter_bits(second - 1).map(|third| code ^ third));
                }
            }
        }))
    }
}

/// Fields of equal width in a code, the first in the lowest bits.
#[derive(Clone, Copy)]
struct BitFields {
    width: u64,
}

impl BitFields {
    /// At least one hexadecimal digit per field keeps the names readable.
    const MIN_WIDTH: u32 = 4;

    /// Returns the narrowest fields that hold `numbers`, and the code of `numbers`.
    fn pack(numbers: &[u64]) -> Result<(Self, u64)> {
        let all_bits = numbers.iter().fold(0, |bits, number| bits | number);
        let width = all_bits.bit_width().max(Self::MIN_WIDTH).into();
        create_mask(width * numbers.len() as u64)?;
        let code = numbers
            .iter()
            .rfold(0, |code, number| code << width | number);
        Ok((Self { width }, code))
    }

    /// The amount that incrementing `field` adds to a code.
    fn unit(self, field: u64) -> u64 {
        1 << (field * self.width)
    }

    fn get(self, code: u64, field: u64) -> u64 {
        code >> (field * self.width) & ((1 << self.width) - 1)
    }
}

/// A grid graph as bit masks, with one bit per vertex in row-major order.
struct Grid {
    vertices: u64,
    edges: Vec<u64>,
}

impl Grid {
    fn new(start: &Start) -> Result<Self> {
        let [rows, columns] = start.to_array("5x5 (rows and columns)")?;
        let vertices = create_mask(rows * columns)?;
        let mut edges = Vec::new();
        for cell in 0..rows * columns {
            if cell % columns + 1 < columns {
                edges.push(1 << cell | 1 << (cell + 1));
            }
            if cell / columns + 1 < rows {
                edges.push(1 << cell | 1 << (cell + columns));
            }
        }
        Ok(Self { vertices, edges })
    }

    /// Lists the closed neighborhood of each vertex.
    fn list_neighborhoods(&self) -> Vec<u64> {
        let get_neighborhood = |vertex: u64| {
            let incident = self.edges.iter().filter(|&edge| edge & vertex != 0);
            incident.fold(vertex, |mask, edge| mask | edge)
        };
        iter_bits(self.vertices).map(get_neighborhood).collect()
    }
}

/// Returns a mask of the lowest `bit_count` bits. Fails if they do not fit in a code.
fn create_mask(bit_count: u64) -> Result<u64> {
    ensure!(
        bit_count <= 64,
        "a state of this game needs {bit_count} bits, but a code has 64"
    );
    Ok(((1u128 << bit_count) - 1) as u64)
}

/// Yields a mask for each set bit of `word`, lowest first.
fn iter_bits(mut word: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let bit = word.isolate_lowest_one();
        word ^= bit;
        (bit != 0).then_some(bit)
    })
}
