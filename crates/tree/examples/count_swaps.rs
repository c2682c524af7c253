//! Counts the winning swaps of a tree given as two slices.

use grundy_tree::{Counts, Error, Position, Tree};

fn main() -> Result<(), Error> {
    let counts = [7, 2, 2, 5, 4, 3, 1, 1]; // of nodes 0 to 7
    let parents = [0, 0, 0, 3, 3, 4, 5]; // of nodes 1 to 7
    let position = Position::new(Tree::new(&parents)?, Counts::new(&counts))?;

    let swaps = position.count_winning_swaps();
    println!("{swaps} swaps leave the second player a win");
    assert_eq!(swaps, 4);
    Ok(())
}
