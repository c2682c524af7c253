//! The arguments of `grundy tree`.

use std::ffi::OsString;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand};
use grundy_tree::Toward;

use super::{
    CheckOptions, CommandArgs, CommonOptions, CountOptions, DrawOptions, FormatOptions,
    PositionOptions, ReportOptions,
};

pub(super) const GUIDE: &str = "\
The tree game: a move takes one or more stones from one node, down to one of its children, or out of
the game from a leaf. All leaves lie at depths of one parity. The player to move wins unless the
counts at such depths XOR to zero. A file holds N, N stone counts, and the parents of nodes 2 to N:

  echo '3  2 2 3  1 1' | grundy tree moves

With --toward root, stones move up to the parent instead, on any tree, and odd depths count. Any
graph file whose edges form a tree works too:

  printf 'top left\\ntop right\\n' | grundy tree moves --toward root --stone left";

#[derive(Debug, Args)]
pub(crate) struct TreeOptions {
    /// Which way stones move: to a child (from a leaf, out of the game), or to the parent
    #[arg(long, value_name = "END", default_value = "leaves", value_parser = create_toward_parser())]
    pub(crate) toward: Toward,

    /// The root [default: a contest file's first node; otherwise the node that is its own parent, or that all edges point toward or away from]
    #[arg(long, value_name = "NODE", allow_negative_numbers = true)]
    pub(crate) root: Option<OsString>,

    #[command(flatten)]
    pub(crate) common: CommonOptions,

    #[command(flatten)]
    pub(crate) position: PositionOptions,

    #[command(flatten)]
    pub(crate) format: FormatOptions,
}

fn create_toward_parser() -> impl TypedValueParser<Value = Toward> {
    PossibleValuesParser::new(["leaves", "root"]).map(|end| match &*end {
        "root" => Toward::Root,
        _ => Toward::Leaves,
    })
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Count the swaps of two nodes' stones, before play, that let the second player win
    Swaps(CommandArgs<TreeOptions, CountOptions>),
    /// Print the outcome, and list each winning move as FROM TO COUNT
    Moves(CommandArgs<TreeOptions, ReportOptions>),
    /// Validate a file, and print a summary
    Check(CommandArgs<TreeOptions, CheckOptions>),
    /// Draw the game in Graphviz's DOT language
    #[command(after_help = "Example:\n  grundy tree draw tree.txt | dot -Tsvg > tree.svg")]
    Draw(CommandArgs<TreeOptions, DrawOptions>),
}
