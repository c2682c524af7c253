//! Graphs with cycles against retrograde analysis, which knows no mex and no XOR.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use grundy_values::{
    Csr, CyclicSolution, Edge, EdgeSlice, Error, Method, Nimber, Outcome, Position, Value,
    solve_with_cycles,
};
use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const NODE_COUNT: u32 = 6;
const MAX_STONES: usize = 4;

/// The node under each stone, ascending.
type Stones = Vec<u32>;

fn solve_edges(node_count: u32, edges: &[Edge]) -> CyclicSolution<'static> {
    let Ok(graph) = Csr::build(EdgeSlice::new(node_count, edges).unwrap());
    CyclicSolution::new(graph)
}

fn create_position(stones: &[u32]) -> Position {
    let mut position = Position::new();
    stones.iter().for_each(|&node| position.add(node, 1));
    position
}

fn list_best_moves(solution: &mut CyclicSolution<'_>, position: &Position) -> Vec<Edge> {
    let mut moves = Vec::new();
    let Ok(()) = solution.best_moves(position, |batch| {
        moves.extend(batch);
        ControlFlow::Continue(())
    });
    moves
}

/// Every position of up to four stones, with where each of its moves leads.
fn build_game(edges: &[Edge]) -> BTreeMap<Stones, BTreeMap<Edge, Stones>> {
    let play = |stones: &Stones, edge: Edge| {
        let mut after = stones.clone();
        *after.iter_mut().find(|node| **node == edge.source)? = edge.target;
        after.sort_unstable();
        Some((edge, after))
    };
    (0..=MAX_STONES)
        .flat_map(|count| (0..NODE_COUNT).combinations_with_replacement(count))
        .map(|stones| {
            let moves = edges
                .iter()
                .filter_map(|&edge| play(&stones, edge))
                .collect();
            (stones, moves)
        })
        .collect()
}

/// Works back from the positions with no move. Those that it never reaches are drawn.
fn analyze_retrograde(
    game: &BTreeMap<Stones, BTreeMap<Edge, Stones>>,
) -> BTreeMap<&Stones, Outcome> {
    let mut known: BTreeMap<_, _> = game.keys().map(|stones| (stones, Outcome::Draw)).collect();
    loop {
        let before = known.clone();
        for (stones, moves) in game {
            if moves.values().any(|after| known[after] == Outcome::Lose) {
                known.insert(stones, Outcome::Win);
            } else if moves.values().all(|after| known[after] == Outcome::Win) {
                known.insert(stones, Outcome::Lose);
            }
        }
        if known == before {
            return known;
        }
    }
}

/// Smith's rule as he states it, applied to any node until it fits none.
fn compute_smith_values(node_count: u32, edges: &[Edge]) -> Vec<Value> {
    let rows = edges
        .iter()
        .map(|edge| (edge.source, edge.target))
        .into_group_map();
    let row = |node: u32| rows.get(&node).into_iter().flatten().copied();
    let mut values: Vec<Option<Nimber>> = vec![None; node_count as usize];
    loop {
        let value = |node: u32| values[node as usize];
        let exits: Vec<BTreeSet<_>> = (0..node_count)
            .map(|node| row(node).filter_map(value).collect())
            .collect();
        let label = |node: u32| {
            let mex = (0..)
                .map(Nimber)
                .find(|mex| !exits[node as usize].contains(mex))?;
            row(node)
                .all(|next| value(next).is_some() || exits[next as usize].contains(&mex))
                .then_some(mex)
        };
        let next: Vec<_> = (0..node_count)
            .map(|node| value(node).or_else(|| label(node)))
            .collect();
        if next == values {
            let general = |(value, exits): (Option<_>, _)| {
                value.map_or(Value::Infinite(Vec::from_iter(exits)), Value::Finite)
            };
            return values.into_iter().zip(exits).map(general).collect();
        }
        values = next;
    }
}

/// Edges that point downward, and a few that point anywhere.
fn any_edges(node_count: u32, downward: usize, others: usize) -> impl Strategy<Value = Vec<Edge>> {
    let pairs = |most| vec((0..node_count, 0..node_count), 0..most);
    let labels = Just(Vec::from_iter(0..node_count)).prop_shuffle();
    (pairs(downward), pairs(others), labels).prop_map(|(downward, others, labels)| {
        let downward = downward.into_iter().filter(|(a, b)| a > b);
        let edge = |(a, b): (u32, u32)| Edge::from((labels[a as usize], labels[b as usize]));
        downward.chain(others).map(edge).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn answers_match_retrograde_analysis(edges in any_edges(NODE_COUNT, 24, 7)) {
        let (mut solution, game) = (solve_edges(NODE_COUNT, &edges), build_game(&edges));
        let outcomes = analyze_retrograde(&game);
        for (stones, moves) in &game {
            let position = create_position(stones);
            prop_assert_eq!(solution.outcome(&position), outcomes[stones]);

            let best = |after: &Stones| outcomes[after] == Outcome::Lose
                || (outcomes[after], outcomes[stones]) == (Outcome::Draw, Outcome::Draw);
            let expected = moves.iter().filter(|(_, after)| best(after)).map(|(&edge, _)| edge);
            let listed = list_best_moves(&mut solution, &position).into_iter().sorted();
            let is_best = solution.is_best_move(&position);
            prop_assert!(moves.iter().all(|(&edge, after)| is_best(edge) == best(after)));
            prop_assert_eq!(listed.collect_vec(), expected.collect_vec(), "{:?}", stones);

            let emptied = |node| stones.iter().copied().filter(|&index| index != node).collect_vec();
            let removals = (0..NODE_COUNT).filter(|&node| outcomes[&emptied(node)] == Outcome::Win).collect_vec();
            let wins = solution.winning_removals(&position);
            prop_assert_eq!(solution.count_winning_removals(&position), removals.len() as u64);
            prop_assert_eq!((0..NODE_COUNT).filter(|&node| wins(node)).collect_vec(), removals);
        }
    }

    #[test]
    fn the_first_move_ends_the_game_against_any_defence(edges in any_edges(NODE_COUNT, 24, 7)) {
        let (mut solution, mut game) = (solve_edges(NODE_COUNT, &edges), build_game(&edges));
        let mut won = Vec::new();
        for (stones, moves) in &mut game {
            if solution.outcome(&create_position(stones)) == Outcome::Win {
                let first = list_best_moves(&mut solution, &create_position(stones))[0];
                moves.retain(|&edge, _| edge == first);
                won.push(stones.clone());
            }
        }
        // With no choice but the first move, a play that repeats would turn the win into a draw.
        let outcomes = analyze_retrograde(&game);
        prop_assert!(won.iter().all(|stones| outcomes[stones] == Outcome::Win));
    }

    #[test]
    fn values_follow_smiths_rule_in_any_edge_order(
        mut edges in prop_oneof![any_edges(40, 200, 8), any_edges(40, 2500, 4)],
        stones in vec(0..40_u32, 0..9),
    ) {
        let (mut solution, expected) = (solve_edges(40, &edges), compute_smith_values(40, &edges));
        prop_assert_eq!(&(0..40).map(|node| solution.value(node)).collect_vec(), &expected);

        let finite = |value: &Value| match value {
            Value::Finite(value) => Some(*value),
            Value::Infinite(_) => None,
        };
        let counts = expected.iter().filter_map(finite).counts();
        let histogram = (0..counts.len() as u64).map(|value| counts[&Nimber(value)] as u64);
        prop_assert_eq!(solution.histogram(), histogram.collect_vec());
        prop_assert_eq!(solution.infinite_count() as usize, 40 - counts.values().sum::<usize>());
        let nim_sum = stones.iter().map(|&node| finite(&expected[node as usize])).sum();
        let position = create_position(&stones);
        prop_assert_eq!(solution.nim_sum(&position), nim_sum);

        edges.reverse();
        let by_levels = solve_with_cycles(EdgeSlice::new(40, &edges).unwrap().with_batch_size(7), Method::Levels);
        prop_assert_eq!(&by_levels.unwrap().into_values(), &*solution);
        prop_assert_eq!(list_best_moves(&mut solve_edges(40, &edges), &position), list_best_moves(&mut solution, &position));
    }
}

#[test]
fn values_pass_a_byte_above_a_cycle() {
    // Nim heaps, and a detour from the heap of one that is no better than the heap of none.
    let heaps = (0..300).flat_map(|heap| (0..heap).map(move |less| (heap, less)));
    let edges = heaps
        .chain([(1, 300), (300, 1)])
        .map(Edge::from)
        .collect_vec();
    let solution = solve_edges(301, &edges);
    for (node, value) in (0..).zip((0..300).chain([0])) {
        assert_eq!(solution.value(node), Value::Finite(Nimber(value)));
    }
}

#[test]
fn large_exits_decide_the_nodes_above_a_loop() {
    // Heaps, two loops that lead to a large heap each, and above those two nodes of the first's size.
    let heaps = (0..300).flat_map(|heap| (0..heap).map(move |less| (heap, less)));
    let above = (0..270).flat_map(|heap| [(302, heap), (303, heap)]);
    let loops = [
        (300, 300),
        (300, 270),
        (301, 301),
        (301, 271),
        (302, 300),
        (303, 301),
    ];
    let solution = solve_edges(
        304,
        &heaps
            .chain(above)
            .chain(loops)
            .map(Edge::from)
            .collect_vec(),
    );
    assert_eq!(solution.value(300), Value::Infinite(vec![Nimber(270)]));
    assert_eq!(solution.value(302), Value::Finite(Nimber(270)));
    assert_eq!(
        solution.value(303),
        Value::Infinite((0..270).map(Nimber).collect())
    );
}

#[test]
fn a_loop_has_all_its_exits_however_late_it_drops_out() {
    // Loops that can move to every heap up to some size, and to a few beyond a gap.
    let heaps = (0..80).flat_map(|heap| (0..heap).map(move |less| (heap, less)));
    let loops = (80..).zip([0, 3, 63, 64, 70]).flat_map(|(node, gap)| {
        let targets = (0..gap).chain([gap + 2, 77, 79, node]);
        targets.map(move |target| (node, target))
    });
    let edges = heaps.chain(loops).map(Edge::from).collect_vec();
    let solution = solve_edges(85, &edges);
    let values = (0..85).map(|node| solution.value(node)).collect_vec();
    assert_eq!(
        (values, solution.infinite_count()),
        (compute_smith_values(85, &edges), 5)
    );
}

#[test]
fn frontiers_of_many_tasks_agree_with_small_ones() {
    // Many copies of a graph, whose nodes are dealt out in turn.
    const COPIES: u32 = 40_000;
    let edges = [
        (1, 0),
        (1, 2),
        (2, 1),
        (3, 2),
        (3, 1),
        (4, 4),
        (4, 3),
        (5, 4),
        (5, 0),
    ]
    .map(Edge::from);
    let copy = |copy| {
        edges.map(|edge| Edge::from((edge.source * COPIES + copy, edge.target * COPIES + copy)))
    };
    let solution = solve_edges(
        NODE_COUNT * COPIES,
        &(0..COPIES).flat_map(copy).collect_vec(),
    );
    let expected = compute_smith_values(NODE_COUNT, &edges);
    assert!(
        (0..NODE_COUNT * COPIES)
            .all(|node| solution.value(node) == expected[(node / COPIES) as usize])
    );
}

#[test]
fn only_a_cycle_takes_the_cyclic_path() {
    let solve = |edges, method| solve_with_cycles(EdgeSlice::new(2, edges).unwrap(), method);
    let (path, cycle) = (&[(0, 1)][..], &[(0, 1), (1, 0)][..]);
    assert_eq!(
        solve(path, Method::Auto).unwrap().method(),
        Some(Method::Sweep)
    );
    assert_eq!(solve(cycle, Method::Auto).unwrap().method(), None);
    assert_eq!(
        solve(cycle, Method::Sweep).err(),
        Some(Error::UpwardEdge((0, 1).into()))
    );
}

#[test]
fn values_print_their_exits() {
    let infinite = |exits: &[u64]| Value::Infinite(exits.iter().copied().map(Nimber).collect());
    let values = [Value::Finite(Nimber(7)), infinite(&[]), infinite(&[0, 2])];
    assert_eq!(values.iter().join(" "), "7 inf() inf(0,2)");
}
