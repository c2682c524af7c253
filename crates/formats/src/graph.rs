//! Opens a graph or a tree in any format.

use std::mem;
use std::sync::{Arc, Mutex, OnceLock};

use grundy_csr::{Csr, EdgeSource};
use grundy_runtime::tasks::lock;
use grundy_scan::Input;

use crate::edges::{Edges, Reader};
use crate::feed::CountSink;
use crate::sections::Game;
use crate::{
    Error, Fault, Format, GraphSize, Hints, Labels, Reading, contest, decompress, edge_list, packed,
};

/// A graph's file, read up to its edges. Its stones are collected in an `S`.
///
/// ```
/// use grundy_formats::{Csr, Graph, Hints, Input};
///
/// let graph: Graph = Graph::open(Input::from_bytes(b"up down\ndown out\n"), &Hints::default())?;
/// let csr = Csr::build(graph.edges)?;
/// let labels = graph.labels.get().expect("all edges have been read");
/// assert_eq!(labels.get(csr.successors(0)[0]).to_string(), "down");
/// # Ok::<(), grundy_formats::Error>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Graph<'a, S = Vec<u64>> {
    /// The edges, which are yet to be read.
    pub edges: Edges<'a>,
    /// What the file calls each node.
    pub labels: LabelCell,
    /// The stones on each node, if the file holds a position.
    pub stones: Option<S>,
    /// How the file is read.
    pub reading: Reading,
}

/// The [`Labels`] of a [`Graph`]. Those of an edge list or an adjacency list are known only when its
/// edges have been read to the end, and all others at once.
#[derive(Debug)]
pub struct LabelCell(Arc<OnceLock<Labels<'static>>>);

impl LabelCell {
    /// The labels, if they are known yet. Takes O(1).
    pub fn get(&self) -> Option<&Labels<'_>> {
        self.0.get()
    }

    /// Like [`get`](Self::get). They are copied if the edges still live.
    pub fn into_inner(self) -> Option<Labels<'static>> {
        Arc::unwrap_or_clone(self.0).into_inner()
    }
}

impl<'a, S: Default + for<'c> Extend<&'c u64> + Send + 'a> Graph<'a, S> {
    /// [Decodes](crate::decode()) a file, settles its format and how it is written, and reads any stones.
    ///
    /// A packed file is checked in O(nodes + edges), and a contest file's edges are stored if its
    /// stones follow them. Of the edges in any other file, this looks at a few megabytes; of a piped
    /// edge list, at up to a byte a node.
    ///
    /// # Errors
    /// At the first error in what is read, at an ambiguity that `hints` do not settle, or if a hint
    /// does not apply to the format, which is [`Fault::Inapplicable`].
    pub fn open(input: Input<'a>, hints: &Hints) -> Result<Self, Error> {
        let stones = Arc::new(Mutex::new(S::default()));
        let sink = Arc::clone(&stones);
        let add_counts = move |counts: &[u64]| lock(&sink).extend(counts);
        let mut graph = Graph::open_streaming(input, hints, add_counts)?;
        if let Reader::Contest(reader) = &mut graph.edges.reader {
            reader.read_trailing_counts()?;
        }
        Ok(Self {
            edges: graph.edges,
            labels: graph.labels,
            stones: graph.stones.map(|()| mem::take(&mut *lock(&stones))),
            reading: graph.reading,
        })
    }
}

impl<'a> Graph<'a, ()> {
    /// Like [`open`](Graph::open), but stores neither stones nor edges. `visit_counts` gets the stone
    /// counts in batches, in node order: at once or, if they follow the edges, once those are read.
    ///
    /// # Errors
    /// As [`open`](Graph::open).
    pub fn open_streaming(
        input: Input<'a>,
        hints: &Hints,
        visit_counts: impl Fn(&[u64]) + Send + Sync + 'a,
    ) -> Result<Self, Error> {
        let sink = Box::new(move |_, counts: &[u64]| visit_counts(counts));
        Self::open_game(input, hints, Game::Graph, sink)
    }

    fn open_game(
        input: Input<'a>,
        hints: &Hints,
        game: Game,
        count_sink: Box<CountSink<'a>>,
    ) -> Result<Self, Error> {
        let (input, mut reading) = Reading::detect(input, hints, game)?;
        let (format, labels) = (reading.format, Arc::new(OnceLock::new()));
        let open_reader = || -> Result<_, Error> {
            Ok(match format {
                Format::Contest => {
                    let reader = contest::Reader::new(input, game, hints, count_sink)?;
                    labels.get_or_init(|| hints.numbering.labels(reader.node_count()));
                    (reader.sections().has_counts(), Reader::Contest(reader))
                }
                Format::Packed => {
                    let reader = packed::open(input, &hints.limits, &count_sink, &labels)?;
                    (reader.has_stones, Reader::Packed(reader))
                }
                _ if hints.needs_stones => return Err(Fault::NoStones(format).into()),
                _ => {
                    let reader = edge_list::Reader::new(input, &mut reading, Arc::clone(&labels))?;
                    (false, Reader::Table(reader.into()))
                }
            })
        };
        let (has_stones, reader) = open_reader().map_err(|error| reading.add_context(error))?;
        (has_stones || !hints.needs_stones).ok_or(Fault::NoStones(format))?;
        Ok(Self {
            edges: Edges {
                reader,
                reading: reading.clone(),
                is_moves: false,
            },
            labels: LabelCell(labels),
            stones: has_stones.then_some(()),
            reading,
        })
    }
}

/// A tree's file, read up to its parents or its edges.
#[derive(Debug)]
pub enum TreeFile<'a> {
    /// A contest file, and the other formats that may be meant.
    Contest(contest::Reader<'a>, Reading),
    /// A graph in any other format. Whether its edges form a tree is left to the caller.
    Graph(Graph<'a, ()>),
}

impl<'a> TreeFile<'a> {
    /// Like [`Graph::open_streaming`], but plain numbers are a tree's contest file. Batches of stone
    /// counts reach `visit_counts` from several threads, each with its first node.
    ///
    /// A table that says it is undirected is read so. The root of a table of parents gets an edge
    /// to itself.
    ///
    /// # Errors
    /// As [`Graph::open`].
    pub fn open(
        input: Input<'a>,
        hints: &Hints,
        visit_counts: impl Fn(u32, &[u64]) + Send + Sync + 'a,
    ) -> Result<Self, Error> {
        let graph = Graph::open_game(input, hints, Game::Tree, Box::new(visit_counts))?;
        Ok(match graph.edges.reader {
            Reader::Contest(reader) => Self::Contest(reader, graph.reading),
            _ => Self::Graph(graph),
        })
    }
}

impl GraphSize {
    /// Measures the graph that [`Graph::open`] would read from `input`.
    ///
    /// A table takes one parallel pass in constant memory. Its node count is exact up to some
    /// thousand labels, and beyond that an estimate plus six standard deviations. Other formats
    /// declare their size in a header.
    ///
    /// # Errors
    /// The first error in the part of the file that is read.
    pub fn measure(input: Input<'_>, hints: &Hints) -> Result<Self, Error> {
        let (mut input, mut reading) = Reading::detect(input, hints, Game::Graph)?;
        match reading.format {
            Format::Contest => {
                Ok(contest::Reader::new(input, Game::Graph, hints, Box::new(|_, _| ()))?.size())
            }
            Format::Packed => Ok(packed::Header::peek(&mut input)?.size()),
            _ => edge_list::Reader::new(input, &mut reading, Arc::default())?.measure(),
        }
    }
}

/// All that [`load`] found in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loaded {
    /// The edges, between nodes numbered from 0.
    pub csr: Csr<'static>,
    /// What the file calls each node.
    pub labels: Labels<'static>,
    /// The stones on each node, if the file holds a position.
    pub stones: Option<Vec<u64>>,
}

/// [Opens](Graph::open) a graph's file, and reads all of it into memory.
///
/// Takes expected linear time, and at the peak about ten bytes an edge besides the nodes. To keep
/// only what a solver needs, give it the edges of the opened graph instead.
///
/// # Errors
/// The first error in the file, or an ambiguity that `hints` do not settle.
pub fn load(input: Input<'_>, hints: &Hints) -> Result<Loaded, Error> {
    let (input, integrity) = decompress(input)?;
    load_text(input, hints).or_else(|error| integrity.check().and(Err(error)))
}

fn load_text(input: Input<'_>, hints: &Hints) -> Result<Loaded, Error> {
    let graph = Graph::open(input, hints)?;
    Ok(Loaded {
        csr: Csr::build(graph.edges)?,
        labels: graph.labels.into_inner().ok_or(Fault::Empty)?,
        stones: graph.stones,
    })
}
