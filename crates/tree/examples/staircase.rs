//! Finds the winning moves toward the root, on a tree given as edges.

use grundy_tree::{Counts, Error, Move, Outcome, Position, Toward, Tree};

fn main() -> Result<(), Error> {
    let edges = [(1, 0), (1, 2), (3, 2)]; // pointing either way
    let tree = Tree::from_edges(4, &edges, Some(1), Toward::Root)?;
    let position = Position::new(tree, Counts::from_piles(4, [(0, 2), (3, 5)])?)?;

    assert_eq!(position.outcome(), Outcome::Win);
    for Move { from, to, stones } in position.winning_moves(0..4) {
        println!("move {stones} stones from {from} to {to:?}");
    }
    Ok(())
}
