//! The choices that a task makes for its contest files.

use std::fmt;
use std::str::FromStr;

use self::Section::{Counts, Edges, Parents};
use crate::Labels;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Game {
    Graph,
    Tree,
}

/// The number that a contest file gives its first node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Numbering {
    /// Nodes are 1 to N.
    #[default]
    FromOne,
    /// Nodes are 0 to N - 1.
    FromZero,
}

impl Numbering {
    /// The labels of `count` nodes.
    pub fn labels(self, count: u32) -> Labels<'static> {
        let first = self.first_number();
        Labels::Range { first, count }
    }

    pub(crate) fn first_number(self) -> u64 {
        u64::from(self == Self::FromOne)
    }
}

/// A part of a contest file after its header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Section {
    /// The stone count of each node.
    Counts,
    /// Pairs of nodes: M in a graph, and N - 1 in a tree.
    Edges,
    /// The parent of each node of a tree but the first.
    Parents,
}

/// The sections of a contest file in their order, parsed from a list such as `edges,counts`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sections(pub(crate) &'static [Section]);

impl Sections {
    pub(crate) fn default_for(game: Game) -> Self {
        match game {
            Game::Graph => Self(&[Counts, Edges]),
            Game::Tree => Self(&[Counts, Parents]),
        }
    }

    /// Whether the file holds a position.
    pub fn has_counts(self) -> bool {
        self.0.contains(&Counts)
    }

    /// The edges or the parents.
    pub(crate) fn links(self) -> Section {
        if self.has_parents() { Parents } else { Edges }
    }

    pub(crate) fn ends_with(self, section: Section) -> bool {
        self.0.ends_with(&[section])
    }

    /// Whether the file lists parents, and not edges.
    pub fn has_parents(self) -> bool {
        self.0.contains(&Parents)
    }

    /// The sections, in their order.
    pub fn iter(self) -> impl Iterator<Item = Section> {
        self.0.iter().copied()
    }
}

/// The list that parses as these sections.
impl fmt::Display for Sections {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = Vec::from_iter(self.iter().map(|section| format!("{section:?}")));
        f.write_str(&names.join(",").to_lowercase())
    }
}

impl FromStr for Sections {
    type Err = ParseSectionsError;

    fn from_str(list: &str) -> Result<Self, ParseSectionsError> {
        let names = Vec::from_iter(list.split(',').map(str::trim));
        Ok(Self(match names[..] {
            ["edges"] => &[Edges],
            ["counts", "edges"] => &[Counts, Edges],
            ["edges", "counts"] => &[Edges, Counts],
            ["parents"] => &[Parents],
            ["counts", "parents"] => &[Counts, Parents],
            ["parents", "counts"] => &[Parents, Counts],
            _ => return Err(ParseSectionsError),
        }))
    }
}

/// A list that does not name the [`Sections`] of a contest file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "expected `edges` or `parents`, and optionally `counts` before or after, as in `edges,counts`"
)]
pub struct ParseSectionsError;
