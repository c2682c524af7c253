//! The checks that only the whole graph can complete.
//!
//! The validator watches the rows go by, drops each [`Rival`] reading that they refute, and at the
//! end reports the first that is left.

use grundy_runtime::memory::grow_zeroed;

use crate::Ambiguity;
use crate::table::{Cell, ErrorAt, NodeVisitor, Table};

/// Another reading that is possible if its condition holds, and the offset of what is then ambiguous.
pub(crate) type Rival = (Condition, usize, Ambiguity);

/// What must hold for the whole file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    /// No target is also a source.
    Unlinked,
    /// No source has two rows.
    DistinctSources,
    /// There are further rows, and they have no node of the first.
    IsolatedFirstRow,
    /// Some edge enters the first source.
    EnteredFirstSource,
    /// So many rows follow the first, among at most so many nodes.
    RowCount(u64, u64),
    /// So many edges follow the first, among at most so many nodes.
    EdgeCount(u64, u64),
    /// These headings are both nodes.
    NodeHeadings([Vec<u8>; 2]),
    /// Some of these cells are nodes, and no row has its own source in their column, which would be
    /// a cycle of sums.
    Parts(Vec<Vec<u8>>, usize),
    /// `0` has one child and no row.
    ZeroParent,
}

/// It knows nodes by their ids alone, which may be any that differ for different nodes.
#[derive(Clone, Debug, Default)]
pub(crate) struct DeferredValidator {
    pub(crate) rivals: Vec<Rival>,
    /// Whether each row is a child and its parent, so that the node without a row is the root.
    pub(super) has_parent_column: bool,
    pub(crate) state: State,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct State {
    /// Set once [`has_source_in_column`] holds.
    pub(crate) has_cycle_as_sums: bool,
    row_count: u64,
    edge_count: u64,
    first_row: Vec<u32>,
    is_first_source_entered: bool,
    is_first_row_shared: bool,
    is_linked: bool,
    has_repeated_source: bool,
    /// For each node, the number of its rows and of the edges that enter it, up to 255.
    degrees: Vec<[u8; 2]>,
}

impl DeferredValidator {
    fn has(&self, condition: Condition) -> bool {
        self.rivals.iter().any(|rival| rival.0 == condition)
    }

    /// Whether rows must come in file order.
    pub(crate) fn needs_order(&self) -> bool {
        self.has(Condition::IsolatedFirstRow) || self.has(Condition::EnteredFirstSource)
    }

    /// Takes the next `rows`, which have `cell_count` nodes in all. Takes O(1) once no rival needs to
    /// see them, and until then two bytes a node at most.
    pub(crate) fn observe<'r>(
        &mut self,
        rows: impl ExactSizeIterator<Item = &'r [u32]>,
        cell_count: usize,
    ) {
        use Condition::{DistinctSources, IsolatedFirstRow, Parts, Unlinked, ZeroParent};
        let tests_degrees = self.has(Unlinked) || self.has(DistinctSources) || self.has(ZeroParent);
        let needs_degrees = self.has_parent_column || tests_degrees;
        let needs_rows = needs_degrees || self.needs_order();
        let state = &mut self.state;
        state.row_count += rows.len() as u64;
        state.edge_count += (cell_count - rows.len()) as u64;
        for row in rows.take_while(|_| needs_rows) {
            for (index, &id) in row.iter().enumerate().take_while(|_| needs_degrees) {
                grow_zeroed(&mut state.degrees, id as usize + 1);
                let degrees = &mut state.degrees[id as usize];
                degrees[index.min(1)] = degrees[index.min(1)].saturating_add(1);
                state.is_linked |= !degrees.contains(&0);
                state.has_repeated_source |= degrees[0] > 1;
            }
            state.is_first_row_shared |= row.iter().any(|id| state.first_row.contains(id));
            if state.first_row.is_empty() {
                state.first_row.extend(row.iter().take(MAX_HEADER_CELLS));
            }
            state.is_first_source_entered |= row[1..].contains(&state.first_row[0]);
        }
        self.rivals.retain(|(condition, ..)| match condition {
            Unlinked => !state.is_linked,
            DistinctSources => !state.has_repeated_source,
            IsolatedFirstRow => !state.is_first_row_shared,
            Parts(..) => !state.has_cycle_as_sums,
            _ => true,
        });
    }

    /// The column in which a row's own source would refute a rival.
    pub(crate) fn find_part_column(&self) -> Option<usize> {
        self.rivals.iter().find_map(|rival| match rival.0 {
            Condition::Parts(_, column) => Some(column),
            _ => None,
        })
    }

    /// The only node that has no row, in a table of parents.
    pub(crate) fn find_root(&self) -> Option<u32> {
        let ids = (0..).zip(&self.state.degrees);
        let mut roots = ids.filter(|(_, degrees)| matches!(degrees, [0, (1..)]));
        let (root, _) = roots.next()?;
        (self.has_parent_column && roots.next().is_none()).then_some(root)
    }

    /// The first rival that survives all rows. `find_id` gives the id of a label.
    pub(crate) fn finish(
        &self,
        node_count: u64,
        find_id: &dyn Fn(&[u8]) -> Option<u32>,
    ) -> Option<&Rival> {
        let (state, is_node) = (&self.state, |label: &Vec<u8>| find_id(label).is_some());
        let get_degrees = |id: u32| state.degrees.get(id as usize);
        self.rivals.iter().find(|rival| match &rival.0 {
            Condition::Unlinked | Condition::DistinctSources => true,
            Condition::IsolatedFirstRow => state.row_count > 1,
            Condition::EnteredFirstSource => state.is_first_source_entered,
            &Condition::RowCount(count, max) => count == state.row_count - 1 && node_count <= max,
            &Condition::EdgeCount(count, max) => count == state.edge_count - 1 && node_count <= max,
            Condition::NodeHeadings(headings) => headings.iter().all(is_node),
            Condition::Parts(cells, _) => cells.iter().any(is_node),
            Condition::ZeroParent => find_id(b"0").and_then(get_degrees) == Some(&[0, 1]),
        })
    }
}

/// No header has more cells than this.
pub(super) const MAX_HEADER_CELLS: usize = 64;

/// Whether some row of `text` has its source in `column` too.
pub(crate) fn has_source_in_column(table: &Table, text: &[u8], column: usize) -> bool {
    struct SelfLoopFinder(bool);

    impl NodeVisitor for SelfLoopFinder {
        fn visit_numbers(&mut self, numbers: &[u64], _: &[u32]) -> bool {
            let mut pairs = numbers.as_chunks().0.iter();
            self.0 |= pairs.any(|[source, part]| source == part);
            true
        }

        fn visit_cells(&mut self, _: &Table, cells: &[Cell<'_>], _: bool) -> Result<(), ErrorAt> {
            self.0 |= cells[0].text == cells[1].text;
            Ok(())
        }
    }

    let (mut table, mut finder) = (table.clone(), SelfLoopFinder(false));
    table.columns = [0, column];
    // The reader reports any error.
    let _ = table.parse(text, true, &mut finder);
    finder.0
}
