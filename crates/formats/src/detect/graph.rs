//! The graph that a sample has under one reading, and the checks on its names.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::sample::Sample;
use crate::table::{Cell, ErrorAt, Kind, Naming, Table, has_unpaired_bracket};

/// A row of a list may have millions of cells, of which this many suffice.
const MAX_CELLS: usize = 1 << 15;

#[derive(Default)]
pub(super) struct SampleGraph<'t> {
    pub(super) nodes: Vec<Node<'t>>,
    pub(super) ids: HashMap<Cow<'t, [u8]>, u32>,
    /// Each row's source and targets.
    pub(super) rows: Vec<Vec<u32>>,
    pub(super) cell_count: usize,
}

#[derive(Default)]
pub(super) struct Node<'t> {
    /// Its first cell.
    pub(super) cell: Cell<'t>,
    /// The number of rows that it starts, and of the edges that enter it.
    pub(super) row_count: usize,
    pub(super) in_degree: usize,
}

impl<'t> SampleGraph<'t> {
    /// Parses the rows from `start` on, with the grammar that will read the whole file.
    pub(super) fn parse(sample: &'t Sample, start: usize, table: &Table) -> Result<Self, ErrorAt> {
        let (mut graph, text) = (Self::default(), &sample.text[..]);
        let result = table.visit_rows(text, start..text.len(), true, &mut |cells, starts_row| {
            table.check_labels(cells)?;
            if starts_row && (graph.cell_count < MAX_CELLS || sample.is_whole) {
                let row = Vec::from_iter(cells.iter().map(|cell| graph.intern(cell, table)));
                graph.nodes[row[0] as usize].row_count += 1;
                for &target in &row[1..] {
                    graph.nodes[target as usize].in_degree += 1;
                }
                graph.cell_count += row.len();
                graph.rows.push(row);
            }
            Ok(())
        });
        match result {
            Err(error) if sample.is_whole || error.resume_at.is_none() => Err(error),
            _ => Ok(graph),
        }
    }

    fn intern(&mut self, cell: &Cell<'t>, table: &Table) -> u32 {
        let label = match (cell.kind(), table.naming) {
            (Kind::Decimal(number), Naming::Numbers) => number.to_string().into_bytes().into(),
            _ => cell.text.clone(),
        };
        *self.ids.entry(label).or_insert_with(|| {
            self.nodes.push_mut(Node::default()).cell = cell.clone();
            self.nodes.len() as u32 - 1
        })
    }

    pub(super) fn find(&self, label: &[u8]) -> Option<&Node<'t>> {
        self.ids.get(label).map(|&id| &self.nodes[id as usize])
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &Cell<'t>> {
        self.nodes.iter().map(|node| &node.cell)
    }

    /// The targets that are also sources.
    pub(super) fn links(&self) -> impl Iterator<Item = &Cell<'t>> {
        let is_link = |node: &&Node<'_>| node.row_count > 0 && node.in_degree > 0;
        self.nodes.iter().filter(is_link).map(|node| &node.cell)
    }

    /// Whether some row has a node twice among its cells from `first_column` on.
    pub(super) fn has_duplicates(&self, first_column: usize) -> bool {
        let has_duplicate = |ids: &[u32]| HashSet::from_iter(ids).len() < ids.len();
        (self.rows.iter()).any(|row| has_duplicate(&row[first_column..]))
    }

    /// Whether the graph has no cycle, by Kahn's algorithm.
    pub(super) fn is_acyclic(&self) -> bool {
        let mut successors = vec![Vec::<u32>::new(); self.nodes.len()];
        for row in &self.rows {
            successors[row[0] as usize].extend(&row[1..]);
        }
        let mut in_degrees = Vec::from_iter(self.nodes.iter().map(|node| node.in_degree));
        let mut stack = Vec::from_iter((0..in_degrees.len()).filter(|&id| in_degrees[id] == 0));
        while let Some(node) = stack.pop() {
            for &target in &successors[node] {
                in_degrees[target as usize] -= 1;
                stack.extend((in_degrees[target as usize] == 0).then_some(target as usize));
            }
        }
        in_degrees.iter().all(|&in_degree| in_degree == 0)
    }

    /// A name that is a separator, as in `a => b`, a list of other nodes, as in `a,"b,c"`, or a piece
    /// of a nested structure. Sets and histories of moves look so too, but then so do some links.
    pub(super) fn find_structure(&self, checks_signs: bool) -> Option<&Cell<'t>> {
        let has_one_row_each = self.nodes.iter().all(|node| node.row_count < 2);
        let is_list = |cell: &&Cell<'_>| self.lists_nodes(&cell.text, has_one_row_each);
        let is_piece = |cell: &&Cell<'_>| checks_signs && has_unpaired_bracket(&cell.text);
        let is_separator = |cell: &&Cell<'_>| checks_signs && self.is_separator(cell);
        let tests: [&dyn Fn(&&Cell<'_>) -> bool; 3] = [&is_separator, &is_list, &is_piece];
        tests.into_iter().find_map(|test| {
            let name = self.names().find(test)?;
            self.links().find(test).is_none().then_some(name)
        })
    }

    /// Whether a name is only signs, unlike the others. Boards such as `X--` may be `---` too.
    fn is_separator(&self, cell: &Cell<'_>) -> bool {
        let sign = &*cell.text;
        let is_alike =
            |other: &Cell<'_>| other.text.len() == sign.len() && other.text.contains(&sign[0]);
        let others = || self.names().filter(|other| !other.is_sign());
        cell.is_sign() && others().next().is_some() && !others().any(is_alike)
    }

    /// Whether `name`, or its text within brackets, starts and ends with a node, or does either of
    /// the two if `needs_only_one`.
    fn lists_nodes(&self, name: &[u8], needs_only_one: bool) -> bool {
        let is_node = |item: &[u8]| {
            let item = item.trim_ascii().trim_prefix(b"'").trim_suffix(b"'");
            self.ids.contains_key(item)
        };
        let has_items = |text: &[u8]| {
            let gaps = || (0..text.len()).filter(|&index| b" ,;|+:/&=".contains(&text[index]));
            let starts = gaps().any(|gap| is_node(&text[..gap]));
            let ends = gaps().any(|gap| is_node(&text[gap + 1..]));
            (starts && ends) || (needs_only_one && (starts || ends))
        };
        match name {
            [b'(' | b'[' | b'{', inner @ .., b')' | b']' | b'}'] => {
                is_node(inner.trim_suffix(b",")) || has_items(inner) || has_items(name)
            }
            _ => has_items(name),
        }
    }

    /// A name that is structure unless the graph has links: it has a bracket or delimiter that some
    /// other name lacks, a `=`, or any punctuation if there are no edges.
    pub(super) fn find_unlike_name(&self, is_list: bool) -> Option<&Cell<'t>> {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        if self.cell_count == self.rows.len() {
            return self.names().find(|cell| !cell.text.iter().all(is_plain));
        }
        let odd_name = self.find_odd_name(&b" ,;|:>([{"[usize::from(!is_list)..]);
        odd_name.or_else(|| self.names().find(|cell| cell.text.contains(&b'=')))
    }

    /// A name with one of the `signs`, which some other name lacks.
    pub(super) fn find_odd_name(&self, signs: &[u8]) -> Option<&Cell<'t>> {
        signs.iter().find_map(|sign| {
            let has_sign = |cell: &Cell<'_>| cell.text.contains(sign);
            let name = self.names().find(|cell| has_sign(cell))?;
            (!self.names().all(has_sign)).then_some(name)
        })
    }
}
