//! From numbers to the sizes in a header, to nodes and to edges.

use grundy_csr::{Edge, MAX_NODES};
use grundy_runtime::cpu::run_vectorized;
use grundy_runtime::memory::ensure_len;
use grundy_scan::{Batch, Numbers, SourceLocation};

use crate::error::{ContestError, SectionSize};
use crate::sections::Game;
use crate::{Error, Fault, Limits, Quantity};

/// Surplus numbers are counted only this far, since a pipe may never end.
const MAX_SURPLUS_COUNT: u64 = 200_000_000;

type LocatedNumber = (u64, SourceLocation);

/// Returns the number of nodes, and that of edges or parents.
pub(super) fn read_sizes(
    numbers: &mut Numbers<'_>,
    game: Game,
    limits: &Limits,
) -> Result<(u32, u64), Error> {
    let check = |quantity, (number, location)| {
        let result = limits.check(quantity, number);
        result.map_err(|violation| Error::at(location, violation))
    };
    let (number, location) = read_number(numbers)?.ok_or(Fault::Empty)?;
    check(Quantity::Nodes, (number, location))?;
    let Ok(node_count @ 1..=MAX_NODES) = u32::try_from(number) else {
        return Err(Error::at(location, ContestError::NodeCount(number)));
    };
    let links = match game {
        Game::Graph => read_number(numbers)?
            .ok_or_else(|| Error::at(numbers.location(), ContestError::NoEdgeCount))?,
        Game::Tree => (number - 1, location),
    };
    check(Quantity::Edges, links)?;
    Ok((node_count, links.0))
}

/// Locating a number reads all text before it, so this is for the header and for errors.
pub(super) fn read_number(numbers: &mut Numbers<'_>) -> Result<Option<LocatedNumber>, Error> {
    let visit = |found: &mut Option<_>, batch: &Batch<'_>| {
        *found = Some((batch.numbers()[0], batch.locate(0)));
        Ok::<_, Error>(())
    };
    let (_, found) = numbers.read(1, || None, visit)?;
    Ok(found.into_iter().flatten().next())
}

/// Returns how many numbers there were, up to `limit`.
pub(super) fn skip_numbers(numbers: &mut Numbers<'_>, limit: u64) -> Result<u64, Error> {
    let (count, _) = numbers.read(limit, || (), |(), _| Ok::<_, Error>(()))?;
    Ok(count)
}

/// Checks that nothing follows the last section, which is `expected`.
pub(super) fn check_end(numbers: &mut Numbers<'_>, expected: SectionSize) -> Result<(), Error> {
    let Some((_, location)) = read_number(numbers)? else {
        return Ok(());
    };
    let surplus_count = skip_numbers(numbers, MAX_SURPLUS_COUNT).ok();
    let number_count = expected.number_count() + 1 + surplus_count.unwrap_or(0);
    let is_exact = surplus_count.is_some_and(|count| count < MAX_SURPLUS_COUNT);
    let cause = ContestError::TooMany(expected, number_count, is_exact);
    Err(Error::at(location, cause))
}

/// The node numbers that a header allows.
#[derive(Clone, Copy, Debug)]
pub(super) struct NodeRange {
    pub(super) first: u64,
    pub(super) count: u32,
    pub(super) must_point_down: bool,
}

impl NodeRange {
    fn get(self, number: u64) -> Option<u32> {
        let node = u32::try_from(number.wrapping_sub(self.first)).ok()?;
        (node < self.count).then_some(node)
    }

    /// Converts a batch into `nodes`, which has its length. All of them are written even on failure.
    pub(super) fn convert(self, batch: &Batch<'_>, nodes: &mut [u32]) -> Result<(), Error> {
        // A number is a node unless it or its distance from the last node wraps around. One running
        // OR checks both, so the loop has no branch.
        let (first, last_node) = (self.first, u64::from(self.count) - 1);
        let all_bits = run_vectorized(
            #[inline(always)]
            || {
                let mut all_bits = 0;
                for (node, number) in nodes.iter_mut().zip(batch.numbers()) {
                    let offset = number.wrapping_sub(first);
                    *node = offset as u32;
                    all_bits |= offset | last_node.wrapping_sub(offset);
                }
                all_bits
            },
        );
        if all_bits <= u32::MAX.into() {
            return Ok(());
        }
        let is_node = |&&number: &&u64| self.get(number).is_some();
        let index = batch.numbers().iter().take_while(is_node).count();
        let cause = ContestError::OutOfRange(batch.numbers()[index], first..=first + last_node);
        Err(Error::at(batch.locate(index), cause))
    }

    /// Converts the edges whose targets are in `batch`. The first source may be in the batch before.
    pub(super) fn convert_edges<'e>(
        self,
        batch: &Batch<'_>,
        buffer: &'e mut Vec<u32>,
    ) -> Result<&'e mut [Edge], Error> {
        let carried_count = (batch.start() % 2) as usize;
        let ends = ensure_len(buffer, carried_count + batch.numbers().len());
        // If a carried source is out of range, the batch before fails, and this one is discarded.
        ends[0] = batch
            .previous()
            .and_then(|last| self.get(last))
            .unwrap_or(0);
        let converted = self.convert(batch, &mut ends[carried_count..]);
        let edges: &mut [Edge] = bytemuck::cast_slice_mut(ends.as_chunks_mut::<2>().0);

        let is_upward = |edge: &Edge| (edge.source <= edge.target) & (edge.target < self.count);
        if self.must_point_down
            && let Some(index) = edges.iter().position(is_upward)
        {
            let line = batch.locate(2 * index + 1 - carried_count).line;
            let other_location = converted.as_ref().err().and_then(Error::location);
            if other_location.is_none_or(|other| line < other.line) {
                let [from, to] = [edges[index].source, edges[index].target].map(u64::from);
                let cause = ContestError::UpwardEdge(self.first + from, self.first + to);
                return Err(Error::at(SourceLocation { line, column: 1 }, cause));
            }
        }
        converted.map(|()| edges)
    }

    /// Converts a batch of parents into an edge from each child.
    pub(super) fn convert_parents<'e>(
        self,
        batch: &Batch<'_>,
        buffer: &'e mut Vec<u32>,
    ) -> Result<&'e mut [Edge], Error> {
        let len = batch.numbers().len();
        let (parents, ends) = ensure_len(buffer, 3 * len).split_at_mut(len);
        self.convert(batch, parents)?;
        let edges: &mut [Edge] = bytemuck::cast_slice_mut(ends);
        for ((edge, &mut parent), child) in edges.iter_mut().zip(parents).zip(batch.start() + 1..) {
            *edge = Edge::from((child as u32, parent));
        }
        Ok(edges)
    }
}
