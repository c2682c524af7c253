//! Finds a win and a draw on a graph with a cycle.
use grundy_values::{Csr, CyclicSolution, EdgeSlice, Outcome, Position};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A stone on node 1 may stay where it is, or leave for the sink.
    let graph = Csr::build(EdgeSlice::new(2, &[(1, 1), (1, 0)])?)?;
    let solution = CyclicSolution::new(graph);
    assert_eq!(solution.value(1).to_string(), "inf(0)");
    assert_eq!(
        solution.outcome(&Position::from_counts(&[0, 1])),
        Outcome::Win
    );
    assert_eq!(
        solution.outcome(&Position::from_counts(&[0, 2])),
        Outcome::Draw
    );
    Ok(())
}
