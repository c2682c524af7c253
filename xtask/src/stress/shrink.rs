//! Delta debugging: applies each edit to ever shorter ranges, and keeps the results that still fail.

use anyhow::Result;

use super::edits::Edit;
use crate::position::Position;
use crate::task::Limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StopReason {
    LocalMinimum,
    Timeout,
}

/// Shrinks `position` until no edit succeeds or `has_time` returns false. `is_failing` receives only
/// valid positions within `limits`.
pub(super) fn shrink_position(
    position: &mut Position,
    limits: &Limits,
    has_time: impl Fn() -> bool,
    mut is_failing: impl FnMut(&Position) -> Result<bool>,
) -> Result<StopReason> {
    loop {
        let old_size = get_size(position);
        let max_len = position.node_count().max(position.edge_count());
        // Short ranges cost more runs, so all edits are tried at one length before the next.
        for len_bits in (0..=max_len.next_power_of_two().ilog2()).rev() {
            let len = 1 << len_bits;
            for edit in Edit::ALL {
                let mut start = 0;
                while start.max(len / 2) < edit.count_items(position) {
                    if !has_time() {
                        return Ok(StopReason::Timeout);
                    }
                    let range = start..edit.count_items(position).min(start + len);
                    if let Some(candidate) = edit.apply(position, range, limits.counts)
                        && get_size(&candidate) < get_size(position)
                        && limits.allows(&candidate)
                        && is_failing(&candidate)?
                    {
                        *position = candidate;
                    } else {
                        start += len;
                    }
                }
            }
        }
        if get_size(position) == old_size {
            return Ok(StopReason::LocalMinimum);
        }
    }
}

/// Returns the numbers of nodes, edges and stones. Each kept edit lowers this, so shrinking ends.
fn get_size(position: &Position) -> (u64, u64, u128) {
    let stone_count = position.counts().iter().copied().map(u128::from).sum();
    (position.node_count(), position.edge_count(), stone_count)
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;
    use crate::generate::Numbering;
    use crate::generate::tests::generate_position;
    use crate::position::TreePosition;
    use crate::reference::{compute_nim_sum, count_wins, parse_contest, solve_acyclic};
    use crate::task::tests::parse_limits;

    /// Shrinks a generated position, asserting that each candidate is valid and within the limits.
    fn run_shrinker(
        gen_args: &str,
        task_args: &str,
        is_failing: impl Fn(&Position) -> bool,
    ) -> Position {
        let limits = parse_limits(task_args).unwrap();
        let mut position = generate_position(gen_args);
        assert!(is_failing(&position), "{gen_args}");
        let check_candidate = |candidate: &Position| {
            assert!(limits.allows(candidate));
            match (candidate, limits.numbering) {
                (Position::Graph(graph), Some(Numbering::Natural)) => {
                    assert!(graph.edges.iter().all(|[from, to]| from > to));
                }
                (Position::Graph(graph), Some(Numbering::Reversed)) => {
                    assert!(graph.edges.iter().all(|[from, to]| from < to));
                }
                (Position::Tree(tree), _) => {
                    let text = candidate.format_contest(limits.sections);
                    let parsed =
                        parse_contest(limits.game, tree.toward, limits.sections, text.as_bytes());
                    assert_eq!(parsed?, *candidate);
                }
                _ => {}
            }
            count_wins(candidate).map(|_| is_failing(candidate))
        };
        let stop_reason = shrink_position(&mut position, &limits, || true, check_candidate);
        assert_eq!(stop_reason.unwrap(), StopReason::LocalMinimum);
        position
    }

    fn test_tree(predicate: impl Fn(&TreePosition) -> bool) -> impl Fn(&Position) -> bool {
        move |position| matches!(position, Position::Tree(tree) if predicate(tree))
    }

    #[test]
    fn parent_after_its_child_shrinks_to_three_nodes() {
        let has_late_parent = test_tree(|tree| {
            (0..)
                .zip(&tree.parents)
                .any(|(child, &parent)| parent > child)
        });
        for (shape, seed) in iproduct!(["tree", "path", "caterpillar", "balanced"], 0..5) {
            let args = format!("{shape} --nodes 300 --numbering random --seed {seed}");
            let position = run_shrinker(&args, "tree", &has_late_parent);
            let sections = "counts,parents".parse().unwrap();
            assert_eq!(position.format_contest(sections), "3\n1 1 1\n3 1\n");
        }
    }

    #[test]
    fn tree_edges_keep_their_orientation() {
        let has_upward_edge = test_tree(|tree| {
            tree.edges
                .iter()
                .any(|&[from, to]| tree.parents[from as usize] == to)
        });
        let args = "tree-relabelled --nodes 200 --sections counts,edges --pointing mixed";
        let position = run_shrinker(args, "tree --sections counts,edges", has_upward_edge);
        assert_eq!(
            position.format_contest("edges".parse().unwrap()),
            "2\n2 1\n"
        );
    }

    #[test]
    fn nim_sum_of_zero_is_preserved() {
        let is_zero = test_tree(|tree| compute_nim_sum(tree).unwrap() == 0);
        let position = run_shrinker("tree-relabelled --nodes 500 --plant zero", "tree", is_zero);
        assert!(position.node_count() <= 4, "{position:?}");
    }

    #[test]
    fn shrinking_stops_at_the_limits() {
        let minimize = |gen_args: &str, task_args: &str| {
            let gen_args = format!("{gen_args} --nodes 60 --counts 5..90");
            get_size(&run_shrinker(
                &gen_args,
                &format!("{task_args} --counts 5..90"),
                |_| true,
            ))
        };
        let graph = "shuffled --simple --connected";
        assert_eq!(minimize(graph, "graph --nodes 7..60"), (7, 0, 35));
        assert_eq!(
            minimize(graph, "graph --nodes 7..60 --simple --connected"),
            (7, 6, 35)
        );
        assert_eq!(minimize(graph, "graph --edges 30..400 --simple").1, 30);
        for tree in ["tree-relabelled", "tree-relabelled --toward root"] {
            assert_eq!(minimize(tree, "tree --nodes 3..60"), (3, 2, 15), "{tree}");
        }
    }

    #[test]
    fn value_of_three_shrinks_to_six_edges_in_any_numbering() {
        let has_value_three = |position: &Position| match position {
            Position::Graph(graph) => solve_acyclic(graph.counts.len(), &graph.edges)
                .unwrap()
                .contains(&3),
            Position::Tree(_) => false,
        };
        for (shape, numbering) in iproduct!(
            ["complete", "band --width 3"],
            ["natural", "reversed", "random"]
        ) {
            let gen_args = format!("{shape} --nodes 40 --order shuffled --numbering {numbering}");
            let task_args = format!("graph --numbering {numbering}");
            let position = run_shrinker(&gen_args, &task_args, has_value_three);
            assert_eq!(get_size(&position), (4, 6, 0), "{gen_args}");
        }
    }
}
