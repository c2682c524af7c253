//! Reads a tree's file, and explains its errors.

use std::sync::Arc;

use anyhow::Result;
use grundy_csr::storage::EdgeBuffer;
use grundy_formats::{EdgeSource, Hints, Labels, Quantity, Reading, TreeFile, contest};
use grundy_tree::streaming::{CountsBuilder, ParitiesBuilder, TreeBuilder};
use grundy_tree::{Counts, Error, Leaf, Parities, Position, Tree};

use crate::args::tree::TreeOptions;
use crate::input::{find_node, open_main};
use crate::message::{describe_cycle, explain_game_error, with_hint};
use crate::position::PositionSource;

/// A file that has been read far enough to know its nodes.
pub(super) struct TreeGame<'a> {
    options: &'a TreeOptions,
    pub(super) labels: Labels<'static>,
    /// Whether the file or an option gives a position, even an empty one.
    pub(super) has_position: bool,
    root: Option<u32>,
    counts: PendingCounts,
    links: Links,
}

enum PendingCounts {
    Given(Counts),
    /// The reader fills the builder, and releases it at the end of the file at the latest.
    FromFile(Arc<CountsBuilder>),
}

enum Links {
    Contest(Box<contest::Reader<'static>>, Reading),
    Edges(EdgeBuffer),
}

impl<'a> TreeGame<'a> {
    pub(super) fn open(options: &'a TreeOptions, mut hints: Hints) -> Result<Self> {
        let origin = options.common.origin();
        let position = PositionSource::open(&options.position, origin)?;
        hints.needs_stones &= position.is_none();
        hints.root = options
            .root
            .as_ref()
            .map(|root| root.as_encoded_bytes().to_vec());
        let builder = Arc::new(CountsBuilder::new());
        let sink = position.is_none().then(|| Arc::clone(&builder));
        let add_counts = move |first, counts: &[u64]| {
            if let Some(builder) = &sink {
                builder.add(first, counts);
            }
        };
        let explain = |error| explain_game_error(origin, &error, false);
        let file = TreeFile::open(open_main(&options.common)?, &hints, add_counts);
        let (labels, has_counts, mut root, links) = match file.map_err(explain)? {
            TreeFile::Contest(reader, reading) => {
                let labels = hints.numbering.labels(reader.node_count());
                let has_counts = reader.sections().has_counts();
                (
                    labels,
                    has_counts,
                    Some(0),
                    Links::Contest(Box::new(reader), reading),
                )
            }
            TreeFile::Graph(graph) => {
                let edges = EdgeBuffer::build(graph.edges).map_err(explain)?;
                let labels = graph.labels.into_inner().expect("the edges have been read");
                let node_count = u64::from(labels.len());
                let edge_count = node_count.saturating_sub(1);
                for (quantity, found) in
                    [(Quantity::Nodes, node_count), (Quantity::Edges, edge_count)]
                {
                    let result = hints.limits.check(quantity, found);
                    result.map_err(|violation| origin.error(violation))?;
                }
                (labels, graph.stones.is_some(), None, Links::Edges(edges))
            }
        };
        if let Some(name) = &options.root {
            root = Some(find_node("--root", name, &labels, origin)?);
        }
        let has_position = has_counts || position.is_some();
        let counts = match position {
            None if has_counts => PendingCounts::FromFile(builder),
            None => PendingCounts::Given(Counts::from_piles(labels.len(), [])?),
            Some(position) => {
                let piles = position.read_piles(&labels, &hints.limits)?;
                PendingCounts::Given(Counts::from_piles(labels.len(), piles)?)
            }
        };
        Ok(Self {
            options,
            labels,
            has_position,
            root,
            counts,
            links,
        })
    }

    pub(super) fn read_tree(self) -> Result<(Labels<'static>, Position<Tree>)> {
        let tree = self
            .links
            .build_tree(self.options, self.root, &self.labels)?;
        Ok((self.labels, Position::new(tree, self.counts.finish())?))
    }

    /// Stores no parents if the file can be read again, since only an error message needs them.
    pub(super) fn read_parities(self) -> Result<(Labels<'static>, Position<Parities>)> {
        let Self {
            options,
            labels,
            root,
            counts,
            mut links,
            ..
        } = self;
        if let Links::Contest(reader, reading) = &mut links
            && has_rooted_parents(reader, root)
            && let Some(second_reader) = reader.try_clone()
        {
            let builder = ParitiesBuilder::new(reader.node_count())?;
            let first_reader = std::mem::replace(reader, Box::new(second_reader));
            let result = first_reader.read_parents(&|first, parents| builder.add(first, parents));
            result.map_err(|error| explain_read_error(options, reading, error))?;
            if let Some(parities) = builder.finish(options.toward) {
                return Ok((labels, Position::new(parities, counts.finish())?));
            }
        }
        let parities = links.build_tree(options, root, &labels)?.into();
        Ok((labels, Position::new(parities, counts.finish())?))
    }
}

impl PendingCounts {
    fn finish(self) -> Counts {
        match self {
            Self::Given(counts) => counts,
            Self::FromFile(builder) => Arc::into_inner(builder)
                .expect("the file has been read")
                .finish(),
        }
    }
}

impl Links {
    fn build_tree(
        self,
        options: &TreeOptions,
        root: Option<u32>,
        labels: &Labels<'_>,
    ) -> Result<Tree> {
        let from_edges = |edges: EdgeBuffer| {
            let batches = Vec::from_iter(edges.batches());
            Tree::from_edge_batches(edges.node_count(), &batches, root, options.toward)
        };
        let tree = match self {
            Self::Contest(reader, reading) if has_rooted_parents(&reader, root) => {
                let builder = TreeBuilder::new(reader.node_count())?;
                let result = reader.read_parents(&|first, parents| builder.add(first, parents));
                result.map_err(|error| explain_read_error(options, &reading, error))?;
                builder.finish(options.toward)
            }
            Self::Contest(reader, reading) => {
                let edges = EdgeBuffer::build(*reader);
                from_edges(edges.map_err(|error| explain_read_error(options, &reading, error))?)
            }
            Self::Edges(edges) => from_edges(edges),
        };
        let origin = options.common.origin();
        tree.map_err(|error| {
            with_hint(
                origin.error(describe_error(&error, labels)),
                get_hint(&error),
            )
        })
    }
}

/// Whether the file lists the parents in the tree that has this `root`.
fn has_rooted_parents(reader: &contest::Reader<'_>, root: Option<u32>) -> bool {
    reader.sections().has_parents() && root == Some(0)
}

fn explain_read_error(
    options: &TreeOptions,
    reading: &Reading,
    error: grundy_formats::Error,
) -> anyhow::Error {
    explain_game_error(options.common.origin(), &reading.add_context(error), false)
}

/// The error, with nodes as the file names them.
fn describe_error(error: &Error, labels: &Labels<'_>) -> String {
    let describe_leaf =
        |&Leaf { node, depth }| format!("leaf {} has depth {depth}", labels.get(node));
    let describe_pair = |first, second| format!("{} and {}", labels.get(first), labels.get(second));
    match error {
        Error::Cycle(nodes) => format!(
            "expected a tree, but the parents form a cycle, from child to parent: {}",
            describe_cycle(nodes, labels)
        ),
        Error::EdgeCycle(nodes) => format!(
            "expected a tree, but the edges form a cycle, whichever way each points: {}",
            describe_cycle(nodes, labels)
        ),
        &Error::NotConnected(first, second) => format!(
            "expected a tree, but nodes {} are not connected",
            describe_pair(first, second)
        ),
        &Error::UnclearRoot {
            candidates: Some([first, second]),
        } => {
            format!("{error}: both {} may be", describe_pair(first, second))
        }
        Error::MixedParity { even, odd } => format!(
            "expected leaves at depths of one parity, but {} and {}",
            describe_leaf(even),
            describe_leaf(odd)
        ),
        _ => error.to_string(),
    }
}

fn get_hint(error: &Error) -> Option<&'static str> {
    match error {
        Error::MixedParity { .. } => Some(
            "--toward root plays a different game, in which stones move to the parent, on any tree",
        ),
        Error::UnclearRoot { .. } => Some("name it with --root NODE"),
        _ => None,
    }
}
