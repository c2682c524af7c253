//! Explores a game with cycles, plays it well, and prints it as an edge list for `grundy graph`.
use grundy_rules::{Outcome, explore};
use grundy_values::{Method, Play, Position, solve_with_cycles, strategy};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Take one or two counters from a heap. A heap of 6 may also grow to 7.
    let game = explore([7], |&heap: &u32, moves| {
        moves.extend(heap.saturating_sub(2)..heap);
        moves.extend((heap == 6).then_some(7));
    })?;
    let graph = game.graph();

    // The initial state is node 0.
    let values = solve_with_cycles(graph, Method::Auto)?;
    assert_eq!(values.outcome(&Position::from_counts(&[1])), Outcome::Draw);

    let play = Play {
        misere: true,
        allow_cycles: true,
        ..Play::default()
    };
    let best = strategy(graph, &play, Method::Auto)?;
    let six = game.node(&6).ok_or("6 cannot be reached")?;
    assert!(
        best.line_from(six)
            .map(|node| *game.state(node))
            .eq([6, 4, 3, 1, 0])
    );

    println!("source,target");
    for edge in graph.edges() {
        println!("{},{}", game.state(edge.source), game.state(edge.target));
    }
    Ok(())
}
