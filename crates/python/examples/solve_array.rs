//! The Rust call that `benches/compare.py` compares `grundy.solve` on an array with.
//!
//! Reads a file of little-endian pairs, and prints the seconds that solving them takes.

use std::error::Error;
use std::time::Instant;
use std::{env, fs};

use grundy_runtime::memory::allocate_empty;
use grundy_values::{Edge, EdgeSlice, Method, solve};

/// A source and a target of `WIDTH` bytes each, as they are in a NumPy array.
#[derive(Clone, Copy)]
struct Pair<const WIDTH: usize>([[u8; WIDTH]; 2]);

impl<const WIDTH: usize> From<Pair<WIDTH>> for Edge {
    #[inline]
    fn from(Pair(cells): Pair<WIDTH>) -> Self {
        let [source, target] = cells.map(|cell| u32::from_le_bytes(cell.as_chunks().0[0]));
        Self { source, target }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    match &Vec::from_iter(env::args())[1..] {
        [path, dtype] if dtype == "uint32" => time_solve::<4>(&fs::read(path)?),
        [path, dtype] if dtype == "int64" => time_solve::<8>(&fs::read(path)?),
        _ => Err("usage: solve_array FILE uint32|int64".into()),
    }
}

fn time_solve<const WIDTH: usize>(bytes: &[u8]) -> Result<(), Box<dyn Error>> {
    // On huge pages, as a NumPy array is.
    let mut cells: Vec<[[u8; WIDTH]; 2]> = allocate_empty(bytes.len() / (2 * WIDTH));
    cells.extend_from_slice(bytes.as_chunks().0.as_chunks().0);
    let pairs = Vec::from_iter(cells.into_iter().map(Pair));
    let edges = pairs.iter().map(|&pair| Edge::from(pair));
    let max_node = edges.map(|edge| edge.source.max(edge.target)).max();

    let start = Instant::now();
    let edges = EdgeSlice::new(max_node.map_or(0, |max| max + 1), &pairs)?;
    solve(edges, Method::Auto)?;
    println!("{}", start.elapsed().as_secs_f64());
    Ok(())
}
