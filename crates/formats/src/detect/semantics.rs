//! What the rows of a graph's table stand for: numbers or names, the root of a tree, and which way
//! the edges lead.

use super::headings::{GRAPH_HEADINGS, TREE_HEADINGS, match_known};
use super::layout::Layout;
use super::sample::{Row, Sample, lines};
use crate::error::TableError;
use crate::sections::Game;
use crate::table::{Cell, Direction, ErrorAt, Kind, Naming};
use crate::{Ambiguity, Excerpt, Format, Hints};

impl<'t> Layout<'t> {
    /// The layout of a graph's table, with all that it takes to read its rows.
    pub(super) fn detect_for_graph(
        sample: &'t Sample,
        hints: &'t Hints,
        format: Format,
        game: Game,
    ) -> Result<Self, ErrorAt> {
        let known = match game {
            Game::Graph => GRAPH_HEADINGS,
            Game::Tree => TREE_HEADINGS,
        };
        let mut layout = Self::detect(sample, hints, format, known)?;
        layout.table.naming = layout.detect_naming();
        layout.detect_comments()?;
        if format != Format::Sums {
            layout.detect_direction(game)?;
        }
        if (game, format) == (Game::Tree, Format::Edges) {
            layout.detect_root_markers();
        }
        Ok(layout)
    }

    /// A number in the first node's cell decides, since a name there may be the damaged cell. So do
    /// most cells, but `2.0` is no number beside `2.1`.
    fn detect_naming(&self) -> Naming {
        let mut marked = Vec::new();
        if self.rows.is_empty() && !self.table.columns.contains(&0) {
            marked.extend(self.sample.split(self.start, self.table.dialect));
        }
        let mut kinds = Vec::new();
        for row in self.rows.iter().chain(&marked) {
            let mut cells = row.cells.clone();
            self.table.fit(&mut cells);
            kinds.extend(self.table.select_nodes(&cells).into_iter().map(Cell::kind));
        }
        let number_count = kinds.iter().filter_map(|kind| kind.number()).count();
        let has_integer = kinds.iter().any(|kind| matches!(kind, Kind::Number(_)));
        match kinds.first() {
            _ if self.hints.names => Naming::AnyText,
            Some(Kind::Number(_)) => Naming::Numbers,
            _ if !has_integer && kinds.contains(&Kind::Numeral) => Naming::Names,
            Some(_) if 2 * number_count >= kinds.len() => Naming::Numbers,
            _ => Naming::Names,
        }
    }

    /// A null marker is the parent of a tree's root. It may stand in either column, unless the second
    /// is headed `parent`, `parent_id` or the like.
    fn detect_root_markers(&mut self) {
        let [_, heading] = self.table.headings.clone().unwrap_or_default();
        let heading = String::from_utf8_lossy(&heading).to_lowercase();
        self.table.is_nullable = [!heading.contains("parent"), true];
        // `0` is no node if it is only the parent of the root that the caller names.
        let ([child, parent], root) = (self.table.columns, self.hints.root.as_deref());
        let has_zero_node = |row: &Row<'_>| {
            let is_root = Some(row.text(child)) == root;
            row.number(child) == Some(0) || (row.number(parent) == Some(0) && !is_root)
        };
        if self.may_have_zero_parent() && !self.rows.iter().any(has_zero_node) {
            self.table.root_below_zero = self.hints.root.clone();
        }
    }

    /// Whether a tree has headings other than source and target, so that `0` may stand for no parent.
    pub(super) fn may_have_zero_parent(&self) -> bool {
        let is_of_edges = |row| match_known(row, GRAPH_HEADINGS).is_some();
        let has_headings = self.table.headings.is_some() && !self.header.iter().any(is_of_edges);
        self.table.is_nullable[1] && has_headings
    }

    /// Sets the table's direction, from the hints, the lines above its rows, or a column.
    fn detect_direction(&mut self, game: Game) -> Result<(), ErrorAt> {
        let header = self.header.as_ref().filter(|row| row.mark.is_none());
        let first_row = header.or(self.rows.first());
        let above = lines(&self.sample.text[..first_row.map_or(0, |row| row.start)]);
        let skipped = lines(&self.sample.preamble).map(|(_, line)| (0, line));
        let mut is_directed = self.hints.directed;
        let mut is_open = is_directed.is_none();
        for (start, line) in skipped.chain(above) {
            let text = String::from_utf8_lossy(line).trim().to_lowercase();
            let words = text.split(|character: char| !character.is_alphanumeric());
            for (index, word) in words.filter(|word| !word.is_empty()).enumerate() {
                // KONECT's files start with one of three words, and their first two columns are the edge.
                let is_konect = index == 0 && text.starts_with('%');
                self.has_named_columns |= is_konect && word.ends_with("sym");
                match (word, is_konect) {
                    ("bip" | "bipartite", true) => {
                        return Err(ErrorAt::new(start, TableError::Bipartite));
                    }
                    ("sym", true) | ("undirected", _) if is_open && game == Game::Graph => {
                        let ambiguity = Ambiguity::Undirected(Excerpt::new(line));
                        return Err(ErrorAt::new(start, ambiguity));
                    }
                    // Nothing but its root depends on the direction of a tree's edges.
                    ("sym", true) | ("undirected", _) if is_open => is_directed = Some(false),
                    ("asym", true) | ("directed", _) => is_open = false,
                    _ => {}
                }
            }
        }
        // Gephi heads the column `Type`, and may leave it empty where an edge is directed.
        let (table, rows) = (&mut self.table, &self.rows);
        let find_column = |row: &Row<'_>, word: &[u8]| {
            let mut others = (0..table.max_width).filter(|column| !table.columns.contains(column));
            others.find(|&column| row.text(column).eq_ignore_ascii_case(word))
        };
        let by_value = rows.iter().find_map(|row| find_column(row, b"undirected"));
        let column = by_value.or_else(|| find_column(header?, b"type"));
        table.direction = match (is_directed, column) {
            (Some(false), _) => Direction::BothWays,
            (None, Some(column)) => Direction::ByColumn(column),
            _ => Direction::AsWritten,
        };
        Ok(())
    }
}
