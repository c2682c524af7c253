//! Builds a graph and walks its topological levels.
use grundy_csr::{Csr, Dag, EdgeSlice};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let edges = [(2, 0), (2, 3), (0, 1), (3, 1)];
    let dag = Dag::new(Csr::build(EdgeSlice::new(4, &edges)?)?)?;
    for (depth, nodes) in dag.levels().enumerate() {
        println!("level {depth}: {nodes:?}");
    }
    assert!(dag.levels().eq([&[2][..], &[0, 3], &[1]]));
    Ok(())
}
