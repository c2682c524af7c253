//! The depth-first search for a position that has a move to a higher one.

use grundy_csr::traversal::{Dfs, DfsVisitor};
use grundy_csr::{Edge, NodeOutOfRange};

use super::sink::{Evaluator, MoveSink, SearchState};
use crate::Error;

type Rule<'r> = dyn FnMut(u32, &mut MoveSink<'_>) + 'r;

pub(super) struct RuleSearch {
    /// A cursor is where a node's unsolved parts start, once they have been listed.
    dfs: Dfs<Option<usize>>,
    state: SearchState,
}

impl RuleSearch {
    pub(super) fn new(node_count: u32) -> Self {
        Self {
            dfs: Dfs::new(node_count),
            state: SearchState::default(),
        }
    }

    #[inline]
    pub(super) fn has_solved(&self, node: u32) -> bool {
        self.state.solved.contains(node as usize)
    }

    /// Solves `root` and all that it reaches.
    #[cold]
    pub(super) fn solve(
        &mut self,
        root: u32,
        evaluator: &mut Evaluator,
        rule: &mut Rule<'_>,
    ) -> Result<(), Error> {
        let node_count = evaluator.values.len() as u32;
        self.state.root = root;
        self.state.solved.grow(node_count as usize);
        let mut visitor = RuleVisitor {
            evaluator,
            state: &mut self.state,
            rule,
            invalid_edge: None,
        };
        let Err(back_edge) = self.dfs.visit(&mut visitor, root) else {
            return Ok(());
        };
        Err(match visitor.invalid_edge {
            Some(edge) => NodeOutOfRange { edge, node_count }.into(),
            None => Error::Cycle(self.dfs.extract_cycle(back_edge)),
        })
    }
}

struct RuleVisitor<'v, 'r> {
    evaluator: &'v mut Evaluator,
    state: &'v mut SearchState,
    rule: &'v mut Rule<'r>,
    invalid_edge: Option<Edge>,
}

impl DfsVisitor for RuleVisitor<'_, '_> {
    type Cursor = Option<usize>;

    fn advance(&mut self, node: u32, cursor: &mut Option<usize>) -> Option<u32> {
        let (evaluator, state) = (&mut *self.evaluator, &mut *self.state);
        let start = *cursor.get_or_insert(state.unsolved_parts.len());
        loop {
            while state.unsolved_parts.len() > start {
                let part = state.unsolved_parts.pop()?;
                if part as usize >= evaluator.values.len() {
                    self.invalid_edge = Some((node, part).into());
                    // An edge to the node itself ends the search.
                    return Some(node);
                } else if !state.solved.contains(part as usize) {
                    return Some(part);
                }
            }
            if evaluator.try_evaluate(node, Some(state), &mut *self.rule) {
                state.solved.insert(node as usize);
                return None;
            }
            // Parts are entered in the order of the rule.
            state.unsolved_parts[start..].reverse();
        }
    }
}
