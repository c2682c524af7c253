//! The options that describe a task.

use std::time::Duration;

use anyhow::Result;
use clap::Args;

use crate::game::{Game, GraphConstraints, Toward};
use crate::generate::{Numbering, Pointing};
use crate::interval::Interval;
use crate::sections::Sections;

#[derive(Debug, Args)]
#[command(next_help_heading = "Task")]
pub(crate) struct TaskOptions {
    /// The game that the task's inputs describe
    #[arg(help_heading = None)]
    pub(super) game: Game,

    /// The inclusive range of the node count [default: 1..1000000, or 2..100000 for a tree]
    #[arg(long, value_name = "MIN..MAX")]
    pub(super) nodes: Option<Interval>,

    /// The inclusive range of the edge count [default: 0..1000000, or as the nodes require]
    #[arg(long, value_name = "MIN..MAX")]
    pub(super) edges: Option<Interval>,

    /// The inclusive range of stones per node [default: 0..1000000000, or 1..10000000 for a tree]
    #[arg(long, value_name = "MIN..MAX")]
    pub(super) counts: Option<Interval>,

    #[command(flatten)]
    pub(super) constraints: GraphConstraints,

    /// Include graphs with cycles, and with self-loops unless --simple is given
    #[arg(long)]
    pub(super) allow_cycles: bool,

    /// The numbering of every input [default: natural; random with --allow-cycles; all three for
    /// a tree]
    #[arg(long)]
    pub(super) numbering: Option<Numbering>,

    #[arg(long, value_name = "LIST", help = Sections::HELP)]
    pub(super) sections: Option<Sections>,

    /// The orientation of a tree's `edges` section [default: mixed]
    #[arg(long)]
    pub(super) pointing: Option<Pointing>,

    /// The direction in which stones move on a tree [default: leaves]
    #[arg(long)]
    pub(super) toward: Option<Toward>,

    /// The model solution, for a task that asks another question; quote it as one argument
    #[arg(long, value_name = "COMMAND")]
    pub(super) reference: Option<String>,

    /// A testlib-style checker, run as `COMMAND INPUT OUTPUT ANSWER`, for a task with several
    /// correct answers
    #[arg(long, value_name = "COMMAND")]
    pub(super) checker: Option<String>,

    /// The timeout of --reference and --checker for one input
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds)]
    pub(super) reference_timeout: Duration,

    /// The random seed
    #[arg(long, default_value_t = 1)]
    pub(crate) seed: u64,
}

pub(crate) fn parse_seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}
