//! `GraphSize` bounds the graph that is read.

use grundy_formats::{Csr, EdgeSource, Graph, GraphSize, Hints, Input};

#[test]
fn measured_sizes_are_close_upper_bounds() {
    let format_rows = |format_row: fn(u64) -> String| (1..40_000).map(format_row).collect();
    let texts: [String; 5] = [
        "3 2\n1 0 5\n2 1\n3 2\n".into(),
        "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2\n".into(),
        format_rows(|node| format!("{node} {}\n", node / 2)),
        format_rows(|node| format!("{} {}\n", node << 40, (node / 2) << 40)),
        format_rows(|node| format!("position_{node} position_{}\n", node / 2)),
    ];
    for text in texts {
        let input = || Input::from_bytes(text.as_bytes());
        let size = GraphSize::measure(input(), &Hints::default()).unwrap();
        let mut graph: Graph = Graph::open(input(), &Hints::default()).unwrap();
        let edge_count = Csr::build(&mut graph.edges).unwrap().edge_count();
        let node_count = u64::from(graph.edges.node_count());
        assert_eq!(size.edge_count, edge_count);
        assert!((node_count..=node_count * 5 / 4).contains(&size.node_count));
    }
}
