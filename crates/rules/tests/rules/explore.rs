//! Explored graphs, against a serial breadth-first search.

use std::collections::HashMap;

use grundy_rules::{Error, explore};

use crate::for_each_pool;

/// A wide game with cycles, repeated moves and terminal states.
fn successors(state: u64) -> impl Iterator<Item = u64> {
    (0..state % 7).map(move |step| (state * state + step / 2 * 12_345 + step % 3) % 50_021)
}

#[test]
fn nodes_are_numbered_in_breadth_first_order() {
    let (mut queue, mut edges) = (vec![6, 13, 0], Vec::new());
    let mut nodes: HashMap<u64, u32> = queue.iter().copied().zip(0..).collect();
    let mut source = 0;
    while let Some(&state) = queue.get(source as usize) {
        for next in successors(state) {
            let target = *nodes.entry(next).or_insert_with(|| {
                queue.push(next);
                queue.len() as u32 - 1
            });
            edges.push((source, target).into());
        }
        source += 1;
    }
    assert!(queue.len() > 20_000);
    for_each_pool(|| {
        let game = explore([6, 13, 6, 0], |&state, moves| {
            moves.extend(successors(state))
        })
        .unwrap();
        assert!(game.states().eq(&queue) && game.graph().edges().eq(edges.iter().copied()));
        assert!((0..50_021).all(|state| game.node(&state) == nodes.get(&state).copied()));
    });
}

#[test]
fn no_initial_states_make_an_empty_graph() {
    let game = explore([], |&state: &u8, moves| moves.to(state)).unwrap();
    assert_eq!((game.graph().node_count(), game.node(&0)), (0, None));
}

#[test]
fn the_first_state_that_splits_is_refused() {
    for lists in [&[&[][..]][..], &[&[1, 2]], &[&[1], &[]], &[&[1, 2], &[]]] {
        let game = explore(0..10_000, |&state: &u32, moves| {
            if state >= 5000 {
                lists
                    .iter()
                    .for_each(|parts| moves.split(parts.iter().copied()));
            }
        });
        assert_eq!(game.unwrap_err(), Error::NotAGraph(5000));
    }
}

#[test]
fn the_rule_can_cancel() {
    let game = explore([0], |&state: &u32, moves| match state {
        100 => moves.cancel(),
        _ => moves.to(state + 1),
    });
    assert_eq!(game.unwrap_err(), Error::Cancelled);
}
