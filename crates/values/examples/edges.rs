//! Finds the values of a small graph, and who wins with two stones on it.
use grundy_values::{EdgeSlice, Method, Nimber, Outcome, Position, solve};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let edges = [(1, 0), (2, 0), (2, 1)];
    let values = solve(EdgeSlice::new(3, &edges)?, Method::Auto)?.into_values();
    assert!(values.iter().eq([0, 1, 2].map(Nimber)));

    let stones = Position::from_counts(&[0, 1, 1]);
    assert_eq!(values.outcome(&stones), Outcome::Win);
    Ok(())
}
