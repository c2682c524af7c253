//! The two games, and the options that several commands share.

use std::fmt;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

use crate::interval::Interval;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Game {
    /// Stones move along the edges of a directed graph; count the winning removals
    Graph,
    /// Staircase Nim on a tree; count the winning swaps
    Tree,
}

impl Game {
    /// The range of counts in the game's original contest task.
    pub(crate) fn default_counts(self) -> Interval {
        match self {
            Self::Graph => Interval::new(0, 1_000_000_000),
            Self::Tree => Interval::new(1, 10_000_000),
        }
    }

    /// Applies the default of `--toward`. Fails if the option was given for a graph.
    pub(crate) fn resolve_toward(self, toward: Option<Toward>) -> Result<Toward> {
        ensure!(
            self == Self::Tree || toward.is_none(),
            "--toward applies only to trees"
        );
        Ok(toward.unwrap_or_default())
    }
}

// Every tree satisfies both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Args)]
pub(crate) struct GraphConstraints {
    /// Repeat no edge
    #[arg(long)]
    pub(crate) simple: bool,

    /// Connect all nodes, ignoring the direction of the edges
    #[arg(long)]
    pub(crate) connected: bool,
}

/// Formats the constraints as options, each with a leading space.
impl fmt::Display for GraphConstraints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let simple = if self.simple { " --simple" } else { "" };
        let connected = if self.connected { " --connected" } else { "" };
        write!(f, "{simple}{connected}")
    }
}

/// The direction in which stones move on a tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Toward {
    /// To a child, or off the tree at a leaf; all leaf depths have the same parity
    #[default]
    Leaves,
    /// To the parent, until they reach the root; any tree is valid
    Root,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Question {
    /// The number of winning removals or swaps
    #[default]
    Count,
    /// The output of `grundy graph values`
    Values,
    /// The output of `grundy graph strategy`
    Strategy,
}

/// Returns the command-line spelling of `value`.
pub(crate) fn get_cli_name(value: impl ValueEnum) -> String {
    let value = value.to_possible_value().expect("no variant is skipped");
    value.get_name().to_owned()
}
