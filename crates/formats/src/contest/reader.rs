//! Reads the sections, and holds them to their declared sizes and to any limits.

use std::fmt;

use grundy_csr::feed::{EdgeSink, OrderedSink, SinkWorker, Stopped};
use grundy_csr::{Edge, EdgeSource, Rows};
use grundy_runtime::memory::ensure_len;
use grundy_scan::{Batch, Input, Numbers, SourceLocation};

use super::parser::{NodeRange, check_end, read_number, read_sizes, skip_numbers};
use super::strict::Violation;
use crate::error::{ContestError, SectionSize};
use crate::feed::{CountSink, FeedError};
use crate::sections::{Game, Section, Sections};
use crate::{Error, GraphSize, Hints, Limits, Quantity};

/// The length of a stream is known only if it ends within this many bytes.
const MAX_PEEK_BYTES: usize = 1 << 20;

/// What the header and the hints say of a file.
#[derive(Clone, Debug)]
struct Header {
    game: Game,
    limits: Limits,
    violation: Violation,
    sections: Sections,
    nodes: NodeRange,
    /// The edges or the parents.
    links: SectionSize,
}

/// A contest file, read up to its edges or parents.
///
/// As an [`EdgeSource`], it reads the rest of the file in one parallel pass, which can be replayed if
/// the input can. A parent is then an edge from its child.
pub struct Reader<'a> {
    header: Header,
    numbers: Numbers<'a>,
    /// Receives the stone counts, in the first pass that reaches them.
    count_sink: Option<Box<CountSink<'a>>>,
    /// The edges, if they had to be read to reach the counts.
    stored_edges: Option<Rows>,
}

impl<'a> Reader<'a> {
    /// `input` is decoded text or, for a strict layout, the decompressed bytes.
    pub(crate) fn new(
        mut input: Input<'a>,
        game: Game,
        hints: &Hints,
        count_sink: Box<CountSink<'a>>,
    ) -> Result<Self, Error> {
        let byte_count = match input.size() {
            Some(size) => size,
            None if let len @ ..MAX_PEEK_BYTES = input.peek(MAX_PEEK_BYTES)?.len() => len as u64,
            None => u64::MAX,
        };
        let sections = hints.sections.unwrap_or(Sections::default_for(game));
        (game == Game::Tree || !sections.has_parents()).ok_or(ContestError::ParentsInGraph)?;
        let violation = Violation::default();
        if hints.strict {
            input = violation.watch(input, game, sections)?;
        }
        let mut numbers = Numbers::new(input);
        let sizes = read_sizes(&mut numbers, game, &hints.limits);
        let (count, link_count) = sizes.map_err(|error| violation.choose_first(error))?;
        let nodes = NodeRange {
            first: hints.numbering.first_number(),
            count,
            must_point_down: hints.strict && !hints.any_direction && game == Game::Graph,
        };
        let header = Header {
            game,
            limits: hints.limits.clone(),
            violation,
            sections,
            nodes,
            links: SectionSize(sections.links(), link_count),
        };
        let count_sink = sections.has_counts().then_some(count_sink);
        let mut reader = Self {
            header,
            numbers,
            count_sink,
            stored_edges: None,
        };
        if sections.0[0] == Section::Counts {
            let result = reader.read_counts();
            result.map_err(|error| reader.header.violation.choose_first(error))?;
        }
        let count_len = u64::from(sections.has_counts()) * u64::from(count);
        if reader.header.links.number_count().saturating_add(count_len) > byte_count.div_ceil(2) {
            // This finds the first error before a caller allocates for the declared sizes.
            reader.feed(&OrderedSink::new(|_: &[Edge]| Ok(())))?;
        }
        Ok(reader)
    }

    /// The sections of the file.
    pub fn sections(&self) -> Sections {
        self.header.sections
    }

    pub(crate) fn size(&self) -> GraphSize {
        GraphSize {
            node_count: self.node_count().into(),
            edge_count: self.header.links.1,
            label_bytes: 0,
        }
    }

    /// A second reader, which delivers no stone counts, or `None` if the input cannot be read again.
    pub fn try_clone(&self) -> Option<Self> {
        Some(Self {
            header: self.header.clone(),
            numbers: self.numbers.try_clone()?,
            count_sink: None,
            stored_edges: None,
        })
    }

    /// Reads the rest of the file in linear time, and gives `visit` each batch of parents with its
    /// first child, from several threads. Whether the parents form a tree is left to the caller.
    ///
    /// # Errors
    /// At the first error in the rest of the file.
    ///
    /// # Panics
    /// Unless the [sections](Self::sections) include parents.
    pub fn read_parents(mut self, visit: &(dyn Fn(u32, &[u32]) + Sync)) -> Result<(), Error> {
        assert!(self.sections().has_parents(), "the file has no parents");
        let (nodes, limit) = (self.header.nodes, self.header.links.1);
        let result = self.numbers.read(limit, Vec::new, |buffer, batch| {
            let parents = ensure_len(buffer, batch.numbers().len());
            nodes.convert(batch, parents)?;
            visit(batch.start() as u32 + 1, parents);
            Ok(())
        });
        self.finish(result.map(|(read_count, _)| read_count))
    }

    /// Delivers any counts that follow the edges now, by storing the edges.
    pub(crate) fn read_trailing_counts(&mut self) -> Result<(), Error> {
        if self.count_sink.is_some() {
            self.stored_edges = Some(Rows::build(&mut *self)?);
        }
        Ok(())
    }

    /// The location of the second edge that equals `edge`, if the input can be read again.
    pub(crate) fn locate_repeated_edge(&self, edge: Edge) -> Option<SourceLocation> {
        let (mut skipped_count, mut match_count) = (0, 0);
        let find_second = OrderedSink::new(|edges: &[Edge]| {
            for other in edges {
                match_count += u32::from(*other == edge);
                if match_count == 2 {
                    return Err(Stopped);
                }
                skipped_count += 2;
            }
            Ok(())
        });
        self.try_clone()?.feed(&find_second).ok()?;
        let mut numbers = self.numbers.try_clone().filter(|_| match_count == 2)?;
        skip_numbers(&mut numbers, skipped_count).ok()?;
        let (_, location) = read_number(&mut numbers).ok()??;
        Some(location)
    }

    /// A graph's counts reach the sink in order, and a tree's in parallel.
    fn read_counts(&mut self) -> Result<SectionSize, Error> {
        let size = SectionSize(Section::Counts, self.node_count().into());
        let sink = self.count_sink.take();
        let (limits, numbers) = (&self.header.limits, &mut self.numbers);
        let visit = |(): &mut (), batch: &Batch<'_>| {
            if let Some(index) = limits.find_invalid_count(batch.numbers()) {
                let result = limits.check(Quantity::Count, batch.numbers()[index]);
                result.map_err(|violation| Error::at(batch.locate(index), violation))?;
            }
            if let Some(sink) = &sink {
                sink(batch.start() as u32, batch.numbers());
            }
            Ok::<_, Error>(())
        };
        let (read_count, _) = match self.header.game {
            Game::Graph => numbers.read_in_order(size.1, || (), |(), _| Ok(()), visit)?,
            Game::Tree => numbers.read(size.1, || (), visit)?,
        };
        self.check_complete(size, read_count)
    }

    /// Gives `sink` the edges or parents among `limit` numbers, and returns how many it has read.
    fn read_links(&mut self, limit: u64, sink: &dyn EdgeSink) -> Result<u64, FeedError> {
        let (nodes, has_parents) = (self.header.nodes, self.sections().has_parents());
        let (is_reversed, numbers) = (self.numbers.input().is_reversed(), &mut self.numbers);
        let init = || (sink.create_worker(), Vec::new());
        let push = |(worker, buffer): &mut (Box<dyn SinkWorker + '_>, _), batch: &Batch<'_>| {
            let edges = match has_parents {
                true => nodes.convert_parents(batch, buffer)?,
                false => nodes.convert_edges(batch, buffer)?,
            };
            if is_reversed {
                // Reversed chunks are whole lines, so only an edge on two lines can be split.
                (batch.numbers().len().is_multiple_of(2)).ok_or(FeedError::Stopped)?;
                Edge::reverse_all(edges);
            }
            Ok::<_, FeedError>(worker.push(edges)?)
        };
        let (read_count, _) = match sink.is_ordered() {
            true => numbers.read_in_order(limit, init, push, |(worker, _), _| Ok(worker.commit()?)),
            false => numbers.read(limit, init, push),
        }?;
        Ok(read_count)
    }

    /// Reads the rest of the file, given how many numbers of edges or parents were read.
    fn finish(&mut self, read_count: Result<u64, Error>) -> Result<(), Error> {
        let result = read_count.and_then(|read_count| {
            let mut last_section = self.check_complete(self.header.links, read_count)?;
            if self.sections().ends_with(Section::Counts) {
                last_section = self.read_counts()?;
            }
            check_end(&mut self.numbers, last_section)
        });
        result.map_err(|error| self.header.violation.choose_first(error))?;
        self.header.violation.to_error().map_or(Ok(()), Err)
    }

    fn check_complete(&self, size: SectionSize, read_count: u64) -> Result<SectionSize, Error> {
        if read_count < size.number_count() {
            let cause = ContestError::TooFew(size, read_count);
            return Err(Error::at(self.numbers.location(), cause));
        }
        Ok(size)
    }
}

impl EdgeSource for Reader<'_> {
    type Error = Error;

    fn node_count(&self) -> u32 {
        self.header.nodes.count
    }

    fn can_replay(&self) -> bool {
        self.stored_edges.is_some() || self.numbers.input().can_replay()
    }

    fn feed(&mut self, sink: &dyn EdgeSink) -> Result<(), Error> {
        if let Some(mut rows) = self.stored_edges.as_ref() {
            return Ok(rows.feed(sink)?);
        }
        let start = self.numbers.try_clone();
        let result = match self.read_links(self.header.links.number_count(), sink) {
            Ok(read_count) => self.finish(Ok(read_count)),
            Err(FeedError::Failed(error)) => self.finish(Err(error)),
            Err(FeedError::Stopped) => Ok(()),
        };
        if let Some(start) = start {
            self.numbers = start;
        }
        result
    }

    fn feed_backward(&mut self, sink: &dyn EdgeSink) -> bool {
        let ends_with_edges = self.sections().ends_with(Section::Edges);
        let Some(reversed) = self.numbers.reversed().filter(|_| ends_with_edges) else {
            return false;
        };
        let start = std::mem::replace(&mut self.numbers, reversed);
        let read_count = self.read_links(u64::MAX, sink);
        self.numbers = start;
        read_count.is_ok_and(|count| count == self.header.links.number_count())
    }
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.header.fmt(f)
    }
}
