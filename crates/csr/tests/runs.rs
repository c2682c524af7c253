//! Batches split into runs of one source, by every instruction set.

use grundy_csr::Edge;
use grundy_csr::storage::split_runs;
use grundy_runtime::cpu::for_each_simd_level;

#[test]
fn a_split_finds_every_run_wherever_it_ends() {
    // Runs of each length up to 70, so that their ends fall on every lane and across windows.
    let sources = (1..=70).flat_map(|len| vec![len * 37 % 11; len as usize]);
    let edges: Vec<Edge> = sources.zip(0..).map(Edge::from).collect();
    for_each_simd_level(|| {
        let (mut targets, mut ends) = (vec![0; edges.len()], Vec::new());
        for edges in (0..130).flat_map(|index| [&edges[..index], &edges[index..]]) {
            split_runs(edges, &mut targets, &mut ends);
            assert!(
                edges
                    .iter()
                    .zip(&targets)
                    .all(|(edge, &target)| edge.target == target)
            );
            let mut end = 0;
            let expected = edges.chunk_by(|a, b| a.source == b.source).map(|run| {
                end += run.len() as u32;
                (run[0].source, end)
            });
            assert_eq!(ends, Vec::from_iter(expected));
        }
    });
}

/// Appends the edges in the order of a recursion that writes each move before it follows it.
fn write_recursively(node: u32, node_count: u32, edges: &mut Vec<(u32, u32)>) {
    for child in (3 * node + 1..=3 * node + 3).filter(|&child| child < node_count) {
        edges.extend((0..4 + child % 19).map(|offset| (node, (child + offset) % node_count)));
        write_recursively(child, node_count, edges);
    }
}

#[test]
fn the_interrupted_rows_of_a_batch_are_joined_in_order() {
    let (node_count, mut edges) = (900, Vec::new());
    write_recursively(0, node_count, &mut edges);
    let Ok(rows) = grundy_csr::Rows::build(grundy_csr::EdgeSlice::new(node_count, &edges).unwrap());
    for node in 0..node_count {
        let expected = edges
            .iter()
            .filter(|edge| edge.0 == node)
            .map(|edge| edge.1);
        let [run] = rows.get_runs(node) else {
            panic!("node {node} has several runs");
        };
        assert_eq!(rows.reader().read_run(*run), Vec::from_iter(expected));
    }
}
