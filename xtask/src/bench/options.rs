//! The options of `bench`.

use std::path::PathBuf;

use bytesize::ByteSize;
use clap::{Args, value_parser};

use super::peer::Peer;
use crate::workspace::SimdLevel;

#[derive(Debug, Args)]
pub(crate) struct BenchOptions {
    /// Cases, the groups `shapes`, `games`, `ways`, `extremes` and `heaps`, or `all`
    #[arg(default_value = "shapes")]
    pub(super) cases: Vec<String>,

    /// The size of each contest file; at 1GB, real games have fixed start positions
    #[arg(long, default_value = "1GB")]
    pub(super) size: ByteSize,

    /// The number of timed runs of each program; the median is reported
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u32).range(1..))]
    pub(super) runs: u32,

    /// Store the inputs in DIR, and reuse existing ones whatever their size [default: in target/]
    #[arg(long, value_name = "DIR")]
    pub(super) data: Option<PathBuf>,

    /// Also time a program that reads a contest file on standard input
    ///
    /// SCOPE is a comma-separated list of `graphs`, `trees` and inputs such as `sorted`. Peers with
    /// the same NAME share a column. The name `baseline` replaces the built-in baseline, and
    /// `ogsolve` gives the command for the group `heaps`.
    #[arg(long = "peer", value_name = "NAME[@SCOPE]=COMMAND")]
    pub(super) peers: Vec<Peer>,

    /// Time the slow reference solver even for cases that have a baseline
    #[arg(long, conflicts_with = "no_reference")]
    pub(super) reference: bool,

    /// Never run the reference solver, even if nothing else checks an answer
    #[arg(long)]
    pub(super) no_reference: bool,

    /// Evict the input from the page cache before each run (Linux only)
    #[arg(long)]
    pub(super) cold: bool,

    /// Precede each timed run with an untimed one
    ///
    /// A virtual machine may return idle memory to its host, which slows the first run.
    #[arg(long, conflicts_with = "cold")]
    pub(super) warm_up: bool,

    /// Time this executable instead of building grundy
    #[arg(long, value_name = "PATH")]
    pub(super) grundy: Option<PathBuf>,

    /// The widest SIMD instructions that grundy and the baselines are built to use
    #[arg(long, value_enum, default_value_t, conflicts_with = "grundy")]
    pub(super) vectors: SimdLevel,

    /// Draw the speed-ups as a bar chart
    #[arg(long, value_name = "FILE.svg")]
    pub(super) chart: Option<PathBuf>,
}
