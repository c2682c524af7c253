//! The row grammar for all rows of a block at once.
//!
//! Each class of bytes is a [`ByteMask`]. This path only accepts a block or declines it; the scalar
//! grammar reads what it declines, and words all errors.

use grundy_scan::chunks::MAX_LINE_BYTES;
use grundy_scan::lines::{ByteMask, LineBlock};
use memchr::{memchr, memchr2, memchr3, memrchr2};

use super::cell::{Cell, ErrorAt};
use super::rows::{CommentRule, MARKS};
use super::{Direction, Naming, Table};

/// Each column costs a few passes over the block, however few rows that holds.
const MAX_VECTOR_COLUMNS: usize = 64;

/// Takes the nodes of a text in order, with each source before its target. In a table of lists,
/// `heads` are the indices of the nodes that start a row.
pub(crate) trait NodeVisitor {
    /// Takes the numbers of a block, or returns false to get its cells instead.
    fn visit_numbers(&mut self, numbers: &[u64], heads: &[u32]) -> bool;

    /// Likewise for the starts and ends of names, which may not be [ordinary](Table::is_ordinary_name).
    fn visit_names(&mut self, _text: &[u8], _spans: &[[u16; 2]], _heads: &[u32]) -> bool {
        false
    }

    /// Takes the unchecked `cells` of one row, or of a later part of it unless they are its `head`.
    fn visit_cells(&mut self, table: &Table, cells: &[Cell<'_>], head: bool)
    -> Result<(), ErrorAt>;
}

/// Scratch space for one block at a time: its numbers, the offsets of its names, and its heads.
type Buffers = (Vec<u64>, Vec<u16>, Vec<u32>);

/// The positions that divide a block into rows and cells.
struct Boundaries {
    /// The first cell of each row.
    heads: ByteMask,
    delimiters: ByteMask,
    /// The delimiters and the line breaks.
    terminators: ByteMask,
    padding: ByteMask,
}

impl Table {
    /// Gives `visitor` the nodes of `text`, up to the first error. Unless `starts_row`, the text
    /// starts within a list.
    pub(crate) fn parse(
        &self,
        text: &[u8],
        mut starts_row: bool,
        visitor: &mut dyn NodeVisitor,
    ) -> Result<(), ErrorAt> {
        let (mut start, mut buffers) = (0, Buffers::default());
        // A chunk may end anywhere in a longer line.
        if self.has_divisible_rows() && text.len() > MAX_LINE_BYTES {
            let last_line = memrchr2(b'\n', b'\r', text).map_or(0, |index| index + 1);
            if text.len() - last_line > MAX_LINE_BYTES {
                return Err(ErrorAt::long_row(text, last_line, "16 MiB"));
            }
        }
        while start < text.len() {
            let block = self.cut_block(&text[start..]);
            let end = start + block.text().len();
            let mut try_block = || self.visit_block(&block, starts_row, &mut buffers, visitor);
            if end > start && try_block().is_some() {
                (start, starts_row) = (end, matches!(text[end - 1], b'\n' | b'\r'));
            } else {
                let visit = &mut |cells: &[Cell<'_>], head| visitor.visit_cells(self, cells, head);
                start = self.visit_rows(text, start..end.max(start + 1), starts_row, visit)?;
                starts_row = true;
            }
        }
        Ok(())
    }

    /// The first lines of `text`, or the first cells of an adjacency row that exceeds a block.
    fn cut_block<'t>(&self, text: &'t [u8]) -> LineBlock<'t> {
        let (block, [first, second]) = (LineBlock::new(text), self.dialect.delimiters());
        if !block.text().is_empty() || !self.has_divisible_rows() || text[0].is_ascii_whitespace() {
            return block;
        }
        let last_delimiter = memrchr2(first, second, &text[..LineBlock::MAX_BYTES - 1]);
        LineBlock::new(&text[..last_delimiter.map_or(0, |index| index + 1)])
    }

    fn visit_block(
        &self,
        block: &LineBlock<'_>,
        starts_row: bool,
        (numbers, offsets, heads): &mut Buffers,
        visitor: &mut dyn NodeVisitor,
    ) -> Option<()> {
        if self.naming != Naming::Numbers {
            let [starts, ends] = self.find_nodes(block, starts_row, heads)?;
            let offsets = starts.or(&ends).positions(offsets);
            let spans = self.order_columns(offsets.as_chunks_mut().0);
            // A key pads a name with NUL bytes.
            require(memchr(0, block.text()).is_none())?;
            return require(visitor.visit_names(block.text(), spans, heads));
        }
        let is_pairs = self.max_width == 2 && !self.is_list();
        let pairs = is_pairs.then(|| block.parse_pairs(self.dialect.delimiters(), numbers));
        let numbers = match pairs.flatten().map(|numbers| numbers.len()) {
            Some(len) => &mut numbers[..len],
            None => {
                let [starts, ends] = self.find_nodes(block, starts_row, heads)?;
                let leading_zeros = block.byte(b'0').before(block.digits());
                require(starts.without(&leading_zeros).skip(block.digits()) == ends)?;
                block.numbers(&ends, numbers)?
            }
        };
        require(self.root_below_zero.is_none() || !numbers.contains(&0))?;
        if let Some((node_count, _)) = self.matrix_size {
            // An index is in range unless it or its distance from the last one wraps around.
            let (last_index, mut all_bits) = (u64::from(node_count.checked_sub(1)?), 0);
            for number in &mut *numbers {
                *number = number.wrapping_sub(1);
                all_bits |= *number | last_index.wrapping_sub(*number);
            }
            require(all_bits <= u32::MAX.into())?;
        }
        require(visitor.visit_numbers(self.order_columns(numbers), heads))
    }

    fn order_columns<'n, T>(&self, nodes: &'n mut [T]) -> &'n [T] {
        if !self.columns.is_sorted() {
            let (pairs, _) = nodes.as_chunks_mut::<2>();
            pairs.iter_mut().for_each(|pair| pair.swap(0, 1));
        }
        nodes
    }

    /// Where the nodes start and where they end, within any quotes. Replaces `heads` too.
    fn find_nodes(
        &self,
        block: &LineBlock<'_>,
        starts_row: bool,
        heads: &mut Vec<u32>,
    ) -> Option<[ByteMask; 2]> {
        let quotes = memchr(b'"', block.text()).map(|_| block.byte(b'"'));
        let quoted = quotes.as_ref().map(ByteMask::prefix_xor);
        let bounds = self.find_boundaries(block, starts_row, quoted.as_ref())?;
        let list_starts = || match self.dialect.delimiter {
            b' ' => bounds.terminators.gap_starts(),
            _ => bounds.terminators.gap_starts().skip(&bounds.padding),
        };
        let [mut starts, mut ends] = if self.is_list() {
            let (starts, ends) = (list_starts(), bounds.terminators.gap_ends());
            require(bounds.heads.is_subset_of(&starts) && starts.count() == ends.count())?;
            heads.clear();
            heads.extend(bounds.heads.ranks_in(&starts));
            [starts, ends]
        } else {
            self.walk_columns(block, &bounds)?
        };
        if let Some((quotes, quoted)) = quotes.zip(quoted) {
            let (openings, closings) = (quotes.and(&quoted), quotes.without(&quoted));
            let closed = closings.step(&closings);
            require(openings.is_subset_of(&list_starts()))?;
            require(closed.is_subset_of(&bounds.terminators))?;
            starts = starts.without(&openings).or(&starts.step(&openings));
            ends = ends.without(&closed).or(&closings.before(&ends));
        }
        require(starts.and(&ends).is_empty())?;
        Some([starts, ends])
    }

    fn find_boundaries(
        &self,
        block: &LineBlock<'_>,
        starts_row: bool,
        quoted: Option<&ByteMask>,
    ) -> Option<Boundaries> {
        let (dialect, text, breaks) = (self.dialect, block.text(), block.line_breaks());
        let enclosed = self.find_enclosed(block, quoted)?;
        let mut delimiters = block.either(dialect.delimiters()).without(&enclosed);
        let padding = match dialect.delimiter {
            b' ' => delimiters.clone(),
            _ => block.either(dialect.padding()),
        };
        let mut lines = block.line_starts();
        if !starts_row {
            lines.remove(0);
        }
        let mut heads = lines.skip(&padding);
        require(heads.count() == lines.count())?;
        heads = heads.without(breaks);

        if dialect.is_list() && memchr2(b':', b'>', text).is_some() {
            let blanks_or_breaks = block.either(*b" \t").or(breaks);
            let colons = block.byte(b':').without(&enclosed);
            let links = colons.before(&blanks_or_breaks);
            delimiters = delimiters.or(&links);
            require(memchr(b'>', text).is_none())?;
            require(colons.before(&block.either(*b",;")).is_empty())?;
            require(links.is_subset_of(&heads.skip_to(&delimiters.or(breaks))))?;
        }
        let terminators = delimiters.or(breaks);
        require(dialect.delimiter == b' ' || padding.before(&terminators).is_empty())?;

        if memchr2(MARKS[0], MARKS[1], text).is_some() {
            let (marks, blanks) = (block.either(MARKS), block.either(*b" \t"));
            let marked = lines.skip(&blanks).and(&marks);
            let single = marks.before(&blanks.or(breaks));
            require(marked.is_subset_of(&heads) && lines.skip(&blanks).count() == lines.count())?;
            if dialect.is_list() {
                let marked_cells = terminators.or(&padding).gap_starts().and(&marks);
                require(marked_cells.before(&terminators.or(&blanks)).is_empty())?;
            } else if self.comments != CommentRule::Keep {
                heads = heads.without(&marked.and(&single));
            }
            let are_names = matches!(self.comments, CommentRule::MarkedNames | CommentRule::Keep);
            require(are_names || marked.and(&heads).is_empty())?;
        }
        Some(Boundaries {
            heads,
            delimiters,
            terminators,
            padding,
        })
    }

    /// The bytes within quotes or brackets, if those are not nested and close within their lines.
    fn find_enclosed(&self, block: &LineBlock<'_>, quoted: Option<&ByteMask>) -> Option<ByteMask> {
        let quoted = quoted.unwrap_or(&ByteMask::NONE);
        let mut enclosed = quoted.clone();
        if self.dialect.has_groups && memchr3(b'(', b'[', b'{', block.text()).is_some() {
            let openings = block.either(*b"([").or(&block.byte(b'{')).without(quoted);
            let closings = block.either(*b")]").or(&block.byte(b'}')).without(quoted);
            let grouped = openings.or(&closings).prefix_xor();
            let outside = closings.or(&block.either(*b"\t\""));
            require(openings.is_subset_of(&grouped) && outside.and(&grouped).is_empty())?;
            enclosed = enclosed.or(&grouped);
        }
        require(enclosed.and(block.line_breaks()).is_empty())?;
        Some(enclosed)
    }

    /// Gives each row a cursor, one bit of a mask, and moves all cursors through the columns in step.
    /// A cursor that meets anything unexpected is lost, so all must reach the ends of their lines.
    fn walk_columns(&self, block: &LineBlock<'_>, bounds: &Boundaries) -> Option<[ByteMask; 2]> {
        let (breaks, dialect) = (block.line_breaks(), self.dialect);
        require(self.max_width <= MAX_VECTOR_COLUMNS)?;
        if let Direction::ByColumn(_) = self.direction {
            // `Undirected` has these two letters, and `Directed` does not.
            let letter_pairs = block.either(*b"nN").before(&block.either(*b"dD"));
            require(letter_pairs.is_empty())?;
        }
        let skip_delimiter =
            |cursors: &ByteMask| cursors.step(&bounds.delimiters).skip(&bounds.padding);
        let (mut cursors, mut finished_count) = (bounds.heads.clone(), 0);
        let [mut starts, mut ends] = [ByteMask::NONE; 2];
        for column in 0..self.max_width {
            if column > 0 {
                cursors = skip_delimiter(&cursors);
            }
            if column == 1 && dialect.is_blank() && memchr(b'>', block.text()).is_some() {
                let hyphens = block.byte(b'-');
                let arrow_ends = cursors.step(&hyphens).step(&block.byte(b'>'));
                cursors = cursors.without(&hyphens).or(&skip_delimiter(&arrow_ends));
            }
            if dialect.delimiter == b' ' {
                cursors = cursors.without(breaks);
            }
            let cell_ends = cursors.skip_to(&bounds.terminators);
            if self.columns.contains(&column) {
                (starts, ends) = (starts.or(&cursors), ends.or(&cell_ends));
            }
            cursors = cell_ends;
            if column + 1 >= self.min_width {
                finished_count += cursors.skip(&bounds.padding).and(breaks).count();
            }
        }
        (finished_count == bounds.heads.count()).then_some([starts, ends])
    }
}

/// Declines the block unless `condition` holds.
fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}
