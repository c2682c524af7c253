//! The arguments of `grundy graph`.

use std::ffi::OsString;
use std::path::PathBuf;

use bytesize::ByteSize;
use clap::builder::PossibleValue;
use clap::{Args, Subcommand, ValueHint};
use grundy_values::Method;

use super::{
    CheckOptions, CommandArgs, CommonOptions, CountOptions, DrawOptions, FormatOptions,
    PositionOptions, ReportOptions, create_choice_parser,
};
use crate::origin::Origin;

pub(super) const GUIDE: &str = "\
The graph game: a move slides one stone along one edge. A node's Grundy value is the least number
missing from its successors' values. The player to move wins unless the values under all stones XOR
to zero. A graph is an edge list, an adjacency list, a Matrix Market file, a packed file, or a
contest file, which holds N M, N stone counts, and M edges. If a move can split a position into
several, see --format sums. With one stone, `strategy` tells how to play from every node:

  printf 'start mid\\nmid end\\nstart end\\n' | grundy graph moves --stone start
  printf 'start mid\\nmid end\\nstart end\\n' | grundy graph strategy";

const METHODS: [Method; 4] = [Method::Auto, Method::Sweep, Method::Search, Method::Levels];

pub(crate) fn describe_method(method: Method) -> PossibleValue {
    let (name, help) = match method {
        Method::Sweep => ("sweep", "In node order, if all edges point one way"),
        Method::Search => ("search", "Depth-first search; best for real games"),
        Method::Levels => ("levels", "By topological levels"),
        _ => ("auto", "The fastest that applies"),
    };
    PossibleValue::new(name).help(help)
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Count the nodes that the first player can empty before play, and then win
    Removals(CommandArgs<GameOptions, CountOptions>),
    /// List every node with its Grundy value
    #[command(after_help = "With -o, the extension .csv gives a table and .npy a NumPy array.")]
    Values(CommandArgs<GameOptions, TableOptions>),
    /// Print the outcome, and list each winning move as FROM TO
    Moves(CommandArgs<GameOptions, ReportOptions>),
    /// List best play from every node as NODE OUTCOME MOVES NEXT
    #[command(after_help = "\
OUTCOME is for the player to move. MOVES is the remoteness: how many moves remain in best play.
NEXT is the best move. With -o, the extension .csv gives a table and .npy a NumPy array.")]
    Strategy(CommandArgs<GraphOptions, StrategyOptions>),
    /// Validate a file, and print a summary
    Check(CommandArgs<GameOptions, GraphCheckOptions>),
    /// Store the graph, its names and its stones in a binary file that needs no parsing
    Pack(PackArgs),
    /// Draw the game in Graphviz's DOT language
    #[command(after_help = "Example:\n  grundy graph draw graph.txt | dot -Tsvg > graph.svg")]
    Draw(CommandArgs<GameOptions, GraphDrawOptions>),
}

#[derive(Debug, Args)]
pub(crate) struct StrategyOptions {
    #[command(flatten)]
    pub(crate) ends: EndOptions,
    /// List only the line of best play from this node
    #[arg(long, value_name = "NODE", allow_negative_numbers = true)]
    #[arg(conflicts_with = "node", help_heading = "Output")]
    pub(crate) from: Option<OsString>,
    #[command(flatten)]
    pub(crate) table: TableOptions,
}

#[derive(Debug, Args)]
pub(crate) struct GraphCheckOptions {
    #[command(flatten)]
    pub(crate) check: CheckOptions,
    /// Require that no edge repeats
    #[arg(long, help_heading = "A task's limits")]
    pub(crate) simple: bool,
    /// Require a connected graph, ignoring the direction of edges
    #[arg(long, help_heading = "A task's limits")]
    pub(crate) connected: bool,
}

#[derive(Debug, Args)]
#[command(
    mut_arg("output", |output| output.required(true)),
    mut_arg("method", |method| method.hide(true))
)]
pub(crate) struct PackArgs {
    #[command(flatten)]
    pub(crate) game: GameOptions,
}

#[derive(Debug, Args)]
#[command(
    mut_arg("misere", |misere| misere.requires("strategy")),
    mut_arg("ends", |ends| ends.requires("strategy"))
)]
pub(crate) struct GraphDrawOptions {
    #[command(flatten)]
    pub(crate) draw: DrawOptions,
    /// Show best play for a single stone instead of the values
    #[arg(long, conflicts_with_all = ["stones", "stone"], help_heading = "Play")]
    pub(crate) strategy: bool,
    /// With --strategy, draw only the best moves
    #[arg(long, requires = "strategy", help_heading = "Play")]
    pub(crate) best_only: bool,
    #[command(flatten)]
    pub(crate) ends: EndOptions,
}

#[derive(Debug, Args)]
pub(crate) struct GraphOptions {
    #[command(flatten)]
    pub(crate) common: CommonOptions,

    /// The algorithm; it never changes the answer
    #[arg(long, default_value = "auto", value_parser = create_choice_parser(&METHODS, describe_method))]
    pub(crate) method: Method,

    /// Allow cycles: endless play is a draw
    #[arg(long)]
    pub(crate) allow_cycles: bool,

    /// Limit memory to SIZE, such as 2GB; excess edges spill to a temporary file [default: 3/4 of the system's limit]
    #[arg(long, value_name = "SIZE")]
    pub(crate) memory: Option<ByteSize>,

    #[command(flatten)]
    pub(crate) format: FormatOptions,
}

#[derive(Debug, Args)]
pub(crate) struct GameOptions {
    #[command(flatten)]
    pub(crate) graph: GraphOptions,
    #[command(flatten)]
    pub(crate) position: PositionOptions,
}

#[derive(Debug, Args)]
pub(crate) struct TableOptions {
    #[command(flatten)]
    pub(crate) report: ReportOptions,

    /// List only this node; repeatable
    #[arg(long, value_name = "NODE", allow_negative_numbers = true)]
    pub(crate) node: Vec<OsString>,
}

#[derive(Debug, Args)]
pub(crate) struct EndOptions {
    /// Misère play: whoever cannot move wins
    #[arg(long, help_heading = "Play")]
    pub(crate) misere: bool,

    /// Read outcomes at sinks, for the player to move, from rows of NODE win|lose|draw
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Play")]
    ends: Option<PathBuf>,
}

impl EndOptions {
    pub(crate) fn ends_origin(&self) -> Option<Origin<'_>> {
        self.ends.as_deref().map(|path| Origin::new(Some(path)))
    }
}
