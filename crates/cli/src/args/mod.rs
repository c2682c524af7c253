//! The command line. Doc comments here are the text of `--help`.

mod format;
pub(crate) mod graph;
pub(crate) mod heap;
pub(crate) mod tree;

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueHint, value_parser};
use clap_complete::Shell;
use grundy_formats::contest::Numbering;
use grundy_formats::{Hints, Limits};

pub(crate) use self::format::FormatOptions;
use crate::origin::Origin;

/// Solve impartial games on graphs, trees and heaps
///
/// Two players move in turn, and whoever cannot move loses.
#[derive(Debug, Parser)]
#[command(
    name = "grundy",
    version,
    max_term_width = 100,
    after_help = format!("{}\n\n{}\n\n{}\n\n{EXIT_STATUS}", graph::GUIDE, tree::GUIDE, heap::GUIDE)
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
}

const EXIT_STATUS: &str = "Exit status: 0 answered, 1 bad input or failed I/O, 2 bad usage.";

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Solve a game given as a directed graph of its moves
    #[command(subcommand, after_help = graph::GUIDE)]
    Graph(graph::Command),
    /// Solve staircase Nim on a tree
    #[command(subcommand, after_help = tree::GUIDE)]
    Tree(tree::Command),
    /// Solve a game on heaps of tokens, given by its octal code or subtraction set
    #[command(subcommand, after_help = heap::GUIDE)]
    Heap(heap::Command),
    /// Print a completion script
    #[command(after_help = "Example, for ~/.bashrc:\n  source <(grundy completions bash)")]
    Completions { shell: Shell },
}

// The options that describe a game, and those of one command.
#[derive(Debug, Args)]
pub(crate) struct CommandArgs<G: Args, T: Args> {
    #[command(flatten)]
    pub(crate) game: G,
    #[command(flatten)]
    pub(crate) options: T,
}

#[derive(Debug, Args)]
pub(crate) struct RunOptions {
    /// Write to this file, which is unchanged if the run fails; .gz and .zst compress
    #[arg(short, long, value_name = "PATH", value_hint = ValueHint::FilePath)]
    pub(crate) output: Option<PathBuf>,

    /// Use at most N threads [default and maximum: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub(crate) threads: Option<u32>,
}

#[derive(Debug, Args)]
pub(crate) struct CommonOptions {
    /// The input file, or `-` for standard input [default: -]
    #[arg(value_hint = ValueHint::FilePath)]
    pub(crate) file: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) run: RunOptions,

    /// The contest file numbers its nodes from 0
    #[arg(long, help_heading = "Input")]
    pub(crate) zero_based: bool,
}

impl CommonOptions {
    pub(crate) fn origin(&self) -> Origin<'_> {
        Origin::new(self.file.as_deref())
    }

    pub(crate) fn numbering(&self) -> Numbering {
        match self.zero_based {
            true => Numbering::FromZero,
            false => Numbering::FromOne,
        }
    }
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct ReportOptions {
    /// Print one JSON object instead of text
    #[arg(long)]
    pub(crate) json: bool,

    /// List at most K entries
    #[arg(long, value_name = "K")]
    pub(crate) limit: Option<u64>,
}

#[derive(Debug, Args)]
pub(crate) struct CountOptions {
    #[command(flatten)]
    pub(crate) report: ReportOptions,

    /// Print the list instead of the count
    #[arg(long)]
    pub(crate) list: bool,
}

#[derive(Debug, Args)]
pub(crate) struct CheckOptions {
    #[command(flatten)]
    pub(crate) report: ReportOptions,

    /// Require the exact layout of a contest file
    ///
    /// One space between numbers, each record on its own line, LF line ends and a final newline. No
    /// leading zeros, comments or byte-order mark. Every edge of a graph points to a lower number.
    #[arg(long, help_heading = "Input")]
    strict: bool,

    /// With --strict, let a graph's edges point either way
    #[arg(long, requires = "strict", help_heading = "Input")]
    any_direction: bool,

    /// Require a node count in this inclusive range; either bound may be omitted
    #[arg(long, value_name = "MIN..MAX", value_parser = parse_range, help_heading = "A task's limits")]
    nodes: Option<RangeInclusive<u64>>,

    /// Require an edge count in this range
    #[arg(long, value_name = "MIN..MAX", value_parser = parse_range, help_heading = "A task's limits")]
    edges: Option<RangeInclusive<u64>>,

    /// Require a stone count in this range on every node
    #[arg(long, value_name = "MIN..MAX", value_parser = parse_range, help_heading = "A task's limits")]
    counts: Option<RangeInclusive<u64>>,
}

impl CheckOptions {
    pub(crate) fn add_to(&self, hints: &mut Hints) {
        hints.strict = self.strict;
        hints.any_direction = self.any_direction;
        hints.needs_stones = self.counts.is_some();
        hints.limits = Limits {
            nodes: self.nodes.clone(),
            edges: self.edges.clone(),
            counts: self.counts.clone(),
        };
    }
}

fn parse_range(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    const SYNTAX: &str = "expected MIN..MAX in plain digits, such as 1..200000, below 2^64";
    let parse_bound = |bound: &str, default| match bound {
        "" => Ok(default),
        _ => bound.parse().map_err(|_| SYNTAX),
    };
    let (min, max) = text.split_once("..").ok_or(SYNTAX)?;
    let range = parse_bound(min, 0)?..=parse_bound(max, u64::MAX)?;
    if range.is_empty() {
        return Err("MIN is greater than MAX");
    }
    Ok(range)
}

#[derive(Debug, Args)]
pub(crate) struct PositionOptions {
    /// Read the position from rows of NODE COUNT, instead of from the game's file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Position")]
    stones: Option<PathBuf>,

    /// Put one stone on NODE, ignoring the position in the game's file; repeatable
    #[arg(long, value_name = "NODE", allow_negative_numbers = true)]
    #[arg(help_heading = "Position")]
    pub(crate) stone: Vec<OsString>,
}

impl PositionOptions {
    pub(crate) fn is_given(&self) -> bool {
        self.stones.is_some() || !self.stone.is_empty()
    }

    pub(crate) fn stones_origin(&self) -> Option<Origin<'_>> {
        self.stones.as_deref().map(|path| Origin::new(Some(path)))
    }
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct DrawOptions {
    /// Draw only what a stone on this node can reach within --depth moves
    #[arg(long, value_name = "NODE", allow_negative_numbers = true)]
    pub(crate) around: Option<OsString>,

    /// How many moves --around follows
    #[arg(long, value_name = "K", default_value_t = 2, requires = "around")]
    pub(crate) depth: u32,
}

/// Parses one of `choices`, to which `describe` gives a name and a help text.
fn create_choice_parser<T: Copy + Send + Sync>(
    choices: &'static [T],
    describe: fn(T) -> PossibleValue,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().copied().map(describe)).map(move |name| {
        let is_named = |&choice: &T| describe(choice).get_name() == name;
        (choices.iter().copied().find(is_named)).expect("only listed names are accepted")
    })
}
