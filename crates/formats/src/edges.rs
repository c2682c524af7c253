//! The edges of every format, behind one type.

use grundy_csr::feed::{EdgeSink, Renumbering, SumMoves};
use grundy_csr::{Edge, EdgeSource};

use crate::{Error, Fault, Format, Reading, SourceLocation, contest, edge_list, packed};

/// The edges of a [`Graph`](crate::Graph). Each feed parses them in parallel, and keeps none.
#[derive(Debug)]
pub struct Edges<'a> {
    pub(crate) reader: Reader<'a>,
    pub(crate) reading: Reading,
    /// Whether [`into_moves`](Self::into_moves) has been called.
    pub(crate) is_moves: bool,
}

#[derive(Debug)]
pub(crate) enum Reader<'a> {
    Contest(contest::Reader<'a>),
    Table(Box<edge_list::Reader<'a>>),
    Packed(packed::Reader<'a>),
}

impl<'a> Edges<'a> {
    /// Where `edge` stands for the second time in a contest file that can be read again. It reads the
    /// file up to there.
    pub fn locate_repeated_edge(&self, edge: Edge) -> Option<SourceLocation> {
        match &self.reader {
            Reader::Contest(reader) => reader.locate_repeated_edge(edge),
            _ => None,
        }
    }

    /// The rows of a [`Format::Sums`] file as moves, which is what `grundy_values::solve_sums` takes.
    /// Reading sums in any other way, or another format in this way, is a [`Fault::MovesMismatch`].
    pub fn into_moves(mut self) -> SumMoves<Self> {
        self.is_moves = true;
        SumMoves::from_terminated_edges(self)
    }

    fn source(&self) -> &dyn EdgeSource<Error = Error> {
        match &self.reader {
            Reader::Contest(reader) => reader,
            Reader::Table(reader) => &**reader,
            Reader::Packed(reader) => reader,
        }
    }

    fn start_feed(&mut self) -> Result<&mut dyn EdgeSource<Error = Error>, Fault> {
        let format = self.reading.format;
        (self.is_moves == (format == Format::Sums)).ok_or(Fault::MovesMismatch(format))?;
        Ok(match &mut self.reader {
            Reader::Contest(reader) => reader,
            Reader::Table(reader) => &mut **reader,
            Reader::Packed(reader) => reader,
        })
    }
}

impl EdgeSource for Edges<'_> {
    type Error = Error;

    fn node_count(&self) -> u32 {
        self.source().node_count()
    }

    fn can_replay(&self) -> bool {
        self.source().can_replay()
    }

    fn feed(&mut self, sink: &dyn EdgeSink) -> Result<(), Error> {
        let result = self.start_feed()?.feed(sink);
        result.map_err(|error| self.reading.add_context(error))
    }

    fn feed_backward(&mut self, sink: &dyn EdgeSink) -> bool {
        let source = self.start_feed();
        source.is_ok_and(|source| source.feed_backward(sink))
    }

    fn renumbering(&self) -> Renumbering<'_> {
        self.source().renumbering()
    }
}
