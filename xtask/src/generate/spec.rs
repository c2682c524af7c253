//! The description of an input.

use std::cell::RefCell;

use anyhow::Result;
use bytesize::ByteSize;
use clap::builder::RangedU64ValueParser;
use clap::{Command, CommandFactory, FromArgMatches, Parser, value_parser};

use super::counts::Counts;
use super::format::{Format, Formatter};
use super::graphs::SelfLoop;
use super::ordering::{Numbering, Order, Pointing};
use super::plant::Plant;
use super::real::Start;
use super::shape::Shape;
use super::trees::Leaves;
use crate::game::{Game, GraphConstraints, Question, Toward, get_cli_name};
use crate::interval::Interval;
use crate::random::Rng;
use crate::sections::{Section, Sections};

/// The limit of `grundy`.
pub(super) const MAX_NODES: u64 = u32::MAX as u64 - 1;
/// Petabytes of text, and low enough that no arithmetic on an edge index overflows.
pub(super) const MAX_EDGES: u64 = 1 << 50;

/// The arguments of `gen` that determine a file. Equal specs give equal bytes on any machine.
#[derive(Clone, Debug, Parser)]
#[group(args = ["shape"])]
pub(crate) struct InputSpec {
    /// What to generate
    pub(crate) shape: Shape,

    /// Choose the node count so that the default contest file has about this size, such as 1GB
    #[arg(long, conflicts_with_all = ["nodes", "edges"])]
    pub(super) size: Option<ByteSize>,

    /// The number of nodes; an upper bound for a real game
    #[arg(long, value_parser = create_node_parser(), required_unless_present_any = ["size", "edges", "start"])]
    pub(super) nodes: Option<u64>,

    /// The number of edges; without --nodes, an upper bound unless the graph is random
    #[arg(long, value_parser = value_parser!(u64).range(..=MAX_EDGES))]
    pub(super) edges: Option<u64>,

    /// The number of edges per node of a random graph, such as 6 or 0.01
    #[arg(long)]
    pub(super) degree: Option<f64>,

    /// The start position of a real game, such as 11x11 or 70,70,70
    #[arg(long, value_name = "POSITION", conflicts_with_all = ["size", "nodes", "edges"])]
    pub(super) start: Option<Start>,

    /// The parameter WIDTH in the description of a shape
    #[arg(long, value_parser = create_node_parser())]
    pub(super) width: Option<u64>,

    /// The subtraction set of the shape `subtraction`
    #[arg(long, value_parser = create_node_parser(), value_delimiter = ',', default_value = "1,3,4")]
    pub(super) moves: Vec<u64>,

    #[command(flatten)]
    pub(super) constraints: GraphConstraints,

    /// Add a node with a self-loop
    #[arg(long = "loop", value_name = "KIND")]
    pub(super) self_loop: Option<SelfLoop>,

    /// The direction in which stones move on a tree, for --plant and --answer [default: leaves]
    #[arg(long)]
    pub(super) toward: Option<Toward>,

    /// The depths of a tree's leaves [default: one-parity, or any with --toward root]
    #[arg(long)]
    pub(super) leaves: Option<Leaves>,

    /// The orientation of a tree's edges, if the file lists them [default: down]
    #[arg(long)]
    pub(super) pointing: Option<Pointing>,

    /// The order of the edges [default: sorted, or the preset's]
    #[arg(long)]
    pub(super) order: Option<Order>,

    /// The numbering of the nodes; a tree's root stays 1 [default: natural, or the preset's]
    #[arg(long)]
    numbering: Option<Numbering>,

    /// The inclusive range of stones per node; `MIN..` reaches 2^64 - 1 [default: 0..1000000000, or
    /// 1..10000000 for a tree]
    #[arg(long, value_name = "MIN..MAX")]
    counts: Option<Interval>,

    /// Use at most K distinct counts
    #[arg(long, value_name = "K", value_parser = create_node_parser())]
    distinct: Option<u64>,

    /// Adjust the counts to reach a position that random counts rarely give
    #[arg(long)]
    pub(super) plant: Option<Plant>,

    /// The random seed
    #[arg(long, default_value_t = 1)]
    pub(super) seed: u64,

    /// The file format [default: contest, or sums for kayles]
    #[arg(long)]
    format: Option<Format>,

    #[arg(long, value_name = "LIST", help = Sections::HELP)]
    pub(super) sections: Option<Sections>,

    /// End lines with CR LF
    #[arg(long)]
    pub(super) crlf: bool,
}

impl InputSpec {
    /// Parses the arguments of `gen`, separated by whitespace.
    pub(crate) fn from_args(args: &str) -> Result<Self> {
        // Building the parser takes longer than generating a small input.
        thread_local!(static PARSER: RefCell<Command> = InputSpec::command().into());
        let args = ["gen"].into_iter().chain(args.split_whitespace());
        let matches = PARSER.with_borrow_mut(|parser| parser.try_get_matches_from_mut(args))?;
        Ok(Self::from_arg_matches(&matches)?)
    }

    pub(crate) fn format(&self) -> Format {
        self.format.unwrap_or(match self.shape {
            Shape::Kayles => Format::Sums,
            _ => Format::Contest,
        })
    }

    pub(super) fn sections(&self) -> Sections {
        self.sections
            .unwrap_or(Sections::default_for(self.shape.game()))
    }

    pub(super) fn degree(&self) -> Option<f64> {
        self.degree.or(self.shape.default_degree())
    }

    pub(super) fn order(&self) -> Order {
        self.order.unwrap_or(self.shape.default_ordering().0)
    }

    pub(crate) fn numbering(&self) -> Numbering {
        self.numbering.unwrap_or(self.shape.default_ordering().1)
    }

    pub(super) fn leaves(&self) -> Leaves {
        self.leaves.unwrap_or(match self.toward {
            Some(Toward::Root) => Leaves::Any,
            _ => Leaves::OneParity,
        })
    }

    pub(crate) fn has_cycles(&self) -> bool {
        self.shape.has_cycles() || self.self_loop.is_some()
    }

    /// Returns false if `grundy` needs a separate stones file.
    pub(crate) fn has_counts(&self) -> bool {
        self.format() == Format::Contest && self.sections().contains(Section::Counts)
    }

    /// Returns true for a contest file with the sections of the game's original task.
    pub(crate) fn has_default_layout(&self) -> bool {
        self.has_counts() && self.sections() == Sections::default_for(self.shape.game())
    }

    /// Creates the counts as they are before `--plant`.
    pub(super) fn create_counts(&self) -> Counts {
        let range = self.counts.unwrap_or(self.shape.game().default_counts());
        Counts::new(range, self.distinct, Rng::new(self.seed).fork("counts"))
    }

    /// Returns the arguments with which `grundy` answers `question`, without any path or stones.
    pub(crate) fn get_grundy_args(&self, question: Question) -> Vec<String> {
        let (game, format) = (self.shape.game(), self.format());
        let subcommand = match (question, game) {
            (Question::Count, Game::Graph) => "removals".into(),
            (Question::Count, Game::Tree) => "swaps".into(),
            _ => get_cli_name(question),
        };
        let mut args = vec![get_cli_name(game), subcommand];
        args.extend(self.has_cycles().then(|| "--allow-cycles".into()));
        args.extend(
            self.toward
                .map(|toward| format!("--toward={}", get_cli_name(toward))),
        );
        args.extend(
            self.sections
                .map(|sections| format!("--sections={sections}")),
        );
        if format != Format::Contest {
            args.push(format!("--format={}", format.grundy_name()));
            if game == Game::Tree {
                let formatter = Formatter {
                    format,
                    crlf: false,
                    codes: Vec::new(),
                };
                args.push(format!("--root={}", formatter.format_node(0)));
            }
        }
        args
    }
}

fn create_node_parser() -> RangedU64ValueParser {
    value_parser!(u64).range(1..=MAX_NODES)
}
