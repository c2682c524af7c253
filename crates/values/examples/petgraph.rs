//! Finds the values of a `petgraph` graph.
use grundy_values::{Nimber, Values};
use petgraph::graph::DiGraph;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = DiGraph::<&str, ()>::new();
    let [start, middle, end] = ["start", "middle", "end"].map(|name| game.add_node(name));
    game.extend_with_edges([(start, middle), (middle, end), (start, end)]);
    let values = Values::from_petgraph(&game)?;
    assert_eq!(values.get(start.index() as u32), Nimber(2));
    Ok(())
}
