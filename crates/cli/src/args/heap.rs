//! The arguments of `grundy heap`.

use std::ops::RangeInclusive;

use bytesize::ByteSize;
use clap::{Args, Subcommand};
use grundy_heap::Rule;

use super::{CommandArgs, ReportOptions, RunOptions, parse_range};

pub(super) const GUIDE: &str = "\
A heap game: a move takes tokens from one heap, and may split the rest in two. RULE is an octal code
(0.137, .77, 4.007), `grundy` for Grundy's game, or a subtraction set (subtract:1..10,15). In Kayles:

  grundy heap period 0.77
  grundy heap moves 0.77 1000000000000000000 --limit 3";

#[derive(Debug, Args)]
pub(crate) struct HeapOptions {
    /// An octal code (0.137, .77, 4.007), `grundy`, or a subtraction set (subtract:1..10,15)
    pub(crate) rule: Rule,

    #[command(flatten)]
    pub(crate) run: RunOptions,

    /// Stop if the values need more memory than SIZE, such as 2GB [default: 3/4 of the system's limit]
    #[arg(long, value_name = "SIZE")]
    pub(crate) memory: Option<ByteSize>,
}

#[derive(Debug, Args)]
pub(crate) struct RangeOptions {
    /// The heap sizes, with both ends included, or one size
    #[arg(long, value_name = "MIN..MAX", value_parser = parse_heaps)]
    pub(crate) heaps: RangeInclusive<u64>,
}

fn parse_heaps(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    (text.parse()).map_or_else(|_| parse_range(text), |heap| Ok(heap..=heap))
}

#[derive(Debug, Args)]
pub(crate) struct ValuesOptions {
    #[command(flatten)]
    pub(crate) range: RangeOptions,

    #[command(flatten)]
    pub(crate) report: ReportOptions,
}

#[derive(Debug, Args)]
pub(crate) struct PeriodOptions {
    /// Give up if the heaps up to this size prove no period
    #[arg(long, value_name = "N", default_value_t = grundy_heap::HeapGame::DEFAULT_MAX_HEAP)]
    pub(crate) max_heap: u64,

    #[command(flatten)]
    pub(crate) report: ReportOptions,
}

#[derive(Debug, Args)]
pub(crate) struct MovesOptions {
    /// The size of each heap of the position
    #[arg(value_name = "HEAP", required = true)]
    pub(crate) heaps: Vec<u64>,

    #[command(flatten)]
    pub(crate) report: ReportOptions,
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// List the Grundy values as HEAP VALUE
    Values(CommandArgs<HeapOptions, ValuesOptions>),
    /// Prove the period of the values, and find the heap at which it starts
    Period(CommandArgs<HeapOptions, PeriodOptions>),
    /// Say who wins, and list each winning move as HEAP PART...
    Moves(CommandArgs<HeapOptions, MovesOptions>),
    /// Plot value against heap as an SVG image
    #[command(after_help = "Example:\n  grundy heap plot grundy --heaps 0..100000 -o grundy.svg")]
    Plot(CommandArgs<HeapOptions, RangeOptions>),
}
