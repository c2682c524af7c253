//! The layout of a contest file after its first line.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use itertools::Itertools;

use self::Section::{Counts, Edges, Parents};
use crate::game::{Game, get_cli_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Section {
    /// One line with the number of stones on each node.
    Counts,
    /// One edge per line.
    Edges,
    /// One line with the parents of nodes 2 to N.
    Parents,
}

/// The sections in file order: either edges or parents, and optionally counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sections(&'static [Section]);

impl Sections {
    pub(crate) const HELP: &str = "The order of the contest file's sections: `edges` or, for a \
        tree, `parents`, and optionally `counts` [default: counts,edges, or counts,parents for a tree]";

    pub(crate) const ALL: [Self; 6] = [
        Self(&[Counts, Edges]),
        Self(&[Edges, Counts]),
        Self(&[Edges]),
        Self(&[Counts, Parents]),
        Self(&[Parents, Counts]),
        Self(&[Parents]),
    ];

    pub(crate) fn default_for(game: Game) -> Self {
        match game {
            Game::Graph => Self(&[Counts, Edges]),
            Game::Tree => Self(&[Counts, Parents]),
        }
    }

    /// Applies the default of `--sections`. Fails if `sections` has parents and `game` does not.
    pub(crate) fn resolve(game: Game, sections: Option<Self>) -> Result<Self> {
        let sections = sections.unwrap_or(Self::default_for(game));
        ensure!(
            game == Game::Tree || sections.contains(Edges),
            "--sections {sections} applies only to trees: a graph has `edges`"
        );
        Ok(sections)
    }

    pub(crate) fn contains(self, section: Section) -> bool {
        self.0.contains(&section)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Section> {
        self.0.iter().copied()
    }
}

impl FromStr for Sections {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.split(',').map(str::trim).join(",");
        let sections = Self::ALL.into_iter().find(|list| list.to_string() == text);
        sections
            .context("expected `edges` or `parents`, and optionally `counts`, as in edges,counts")
    }
}

impl fmt::Display for Sections {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().map(get_cli_name).format(",").fmt(f)
    }
}
