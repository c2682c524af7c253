//! The scalar grammar: from text to the cells that hold nodes, with exact errors. A line that starts
//! with `#` or `%` is a comment in most files, and a row in some.

use std::ops::Range;

use super::cell::{Cell, ErrorAt, Kind, first_line};
use super::dialect::ROW_LIMIT;
use super::{Direction, Table};
use crate::Excerpt;
use crate::error::{Ambiguity, TableError};

/// Takes the cells that hold nodes, source first, and whether they start a row.
type Visit<'v, 't> = dyn FnMut(&[Cell<'t>], bool) -> Result<(), ErrorAt> + 'v;

impl Table {
    /// Visits the rows that start within `starts`, and returns where the next one does. Unless
    /// `starts_row`, the first is the rest of a list.
    pub(crate) fn visit_rows<'t>(
        &self,
        text: &'t [u8],
        starts: Range<usize>,
        mut starts_row: bool,
        visit: &mut Visit<'_, 't>,
    ) -> Result<usize, ErrorAt> {
        let (mut start, mut cells) = (starts.start, Vec::new());
        while start < starts.end || !starts_row {
            if starts_row && let Some(next) = self.skip_comment(text, start, &mut cells)? {
                start = next;
                continue;
            }
            let (mut next, mut ends_row) =
                self.dialect.split(text, start, starts_row, &mut cells)?;
            if !ends_row && !self.has_divisible_rows() {
                return Err(ErrorAt::long_row(text, start, ROW_LIMIT));
            }
            let is_blank = ends_row && !cells.iter().any(Cell::is_filled);
            if !is_blank && self.is_list() {
                if let Some(offset) = self.remove_remark(text, starts_row, &mut cells)? {
                    (next, ends_row) = (offset + first_line(&text[offset..]).len(), true);
                }
                let successors = usize::from(starts_row)..;
                (cells.extract_if(successors, |cell| !cell.is_filled())).for_each(drop);
                visit(&cells, starts_row)?;
            } else if !is_blank && self.fit(&mut cells) {
                self.visit_pair(&cells, visit)?;
            } else if !is_blank {
                let row = Excerpt::new(first_line(&text[start..]));
                let cause = TableError::Width(self.min_width, cells.len(), row);
                let offset = cells.get(self.max_width).map_or(start, |cell| cell.offset);
                return Err(ErrorAt::new(offset, cause));
            }
            (start, starts_row) = (next, ends_row);
        }
        Ok(start)
    }

    /// Drops the arrow of `a -> b`, and empty cells while the row is too wide: those at its end, and
    /// any stray tabs. Returns whether the row then has the table's width.
    pub(crate) fn fit(&self, cells: &mut Vec<Cell<'_>>) -> bool {
        if self.is_list() {
            return !cells.is_empty();
        }
        if cells.len() > 2 && self.dialect.is_blank() && cells[1].is_bare(b"->") {
            cells.remove(1);
        }
        let has_tabs = self.dialect.delimiter == b'\t';
        while cells.len() > self.max_width {
            match cells.iter().rposition(|cell| !cell.is_filled()) {
                Some(index) if index + 1 == cells.len() || has_tabs => cells.remove(index),
                _ => return false,
            };
        }
        cells.len() >= self.min_width
    }

    /// The filled cells that hold the nodes of a row that fits, source first.
    pub(crate) fn select_nodes<'c, 't>(&self, cells: &'c [Cell<'t>]) -> Vec<&'c Cell<'t>> {
        let mut nodes = match self.is_list() {
            true => Vec::from_iter(cells),
            false => Vec::from_iter(self.columns.iter().filter_map(|&column| cells.get(column))),
        };
        nodes.retain(|cell| cell.is_filled());
        nodes
    }

    /// Whether a row says of itself that it leads both ways.
    pub(crate) fn is_two_way(&self, cells: &[Cell<'_>]) -> bool {
        let is_undirected = |cell: &Cell<'_>| cell.text.eq_ignore_ascii_case(b"undirected");
        matches!(self.direction, Direction::ByColumn(index) if cells.get(index).is_some_and(is_undirected))
    }

    /// A tree's root is visited as an edge to itself.
    fn visit_pair<'t>(&self, cells: &[Cell<'t>], visit: &mut Visit<'_, 't>) -> Result<(), ErrorAt> {
        let [mut source, mut target] = self.columns.map(|column| &cells[column]);
        if let Some([first, second]) = &self.headings
            && (&first[..], &second[..]) == (&source.text, &target.text)
        {
            return Err(cells[0].error(|_| TableError::RepeatedHeader));
        }
        let is_below_zero =
            |root: &Vec<u8>| *source.text == **root && target.kind().number() == Some(0);
        if self.is_nullable[1] && self.is_null(target)
            || self.root_below_zero.as_ref().is_some_and(is_below_zero)
        {
            target = source;
        } else if self.is_nullable[0] && self.is_null(source) {
            source = target;
        }
        visit(&[source.clone(), target.clone()], true)?;
        if self.is_two_way(cells) && source.text != target.text {
            visit(&[target.clone(), source.clone()], true)?;
        }
        Ok(())
    }

    /// Where the line at `start` ends, if it is a comment.
    fn skip_comment<'t>(
        &self,
        text: &'t [u8],
        start: usize,
        cells: &mut Vec<Cell<'t>>,
    ) -> Result<Option<usize>, ErrorAt> {
        let Some(mark) = Mark::of(&text[start..]) else {
            return Ok(None);
        };
        // The quotes of a comment do not reach into the next line.
        let end = start + first_line(&text[start..]).len();
        let fits = match self.dialect.split(&text[..end], start, true, cells) {
            Ok(_) => self.fit(cells),
            Err(error) if error.offset == start && error.resume_at.is_none() => return Err(error),
            Err(_) => false,
        };
        match self.classify_line(mark, cells, fits) {
            LineKind::Comment => Ok(Some(text.len().min(end + 1))),
            LineKind::Row => Ok(None),
            LineKind::Ambiguous => Err(report_comment(text, cells[0].offset)),
        }
    }

    /// Removes a `# remark` from the end of a list, and returns its offset.
    fn remove_remark(
        &self,
        text: &[u8],
        starts_row: bool,
        cells: &mut Vec<Cell<'_>>,
    ) -> Result<Option<usize>, ErrorAt> {
        let is_mark = |&index: &usize| MARKS.iter().any(|&mark| cells[index].is_bare(&[mark]));
        let mark_index = (starts_row.into()..cells.len()).find(is_mark);
        match (mark_index, self.comments) {
            (None, _) | (_, CommentRule::Keep) => Ok(None),
            (Some(index), CommentRule::Skip | CommentRule::AmongNumbers) => {
                Ok(Some(cells.split_off(index)[0].offset))
            }
            (Some(index), _) => Err(report_comment(text, cells[index].offset)),
        }
    }
}

fn report_comment(text: &[u8], offset: usize) -> ErrorAt {
    let line = Excerpt::new(first_line(&text[offset..]).trim_ascii());
    ErrorAt::new(offset, Ambiguity::Comment(line))
}

/// The bytes that may start a comment.
pub(crate) const MARKS: [u8; 2] = *b"#%";

/// How a marked line starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    /// `# a`: one mark, and then a blank or nothing.
    Single,
    /// `## a`: several marks, and then a space or nothing.
    Repeated,
    /// `#a`.
    Attached,
}

/// Which marked lines are rows, from the fewest to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CommentRule {
    /// None.
    Skip,
    /// None, since nodes are numbers. But `#x,2` may be a damaged row, and is refused.
    AmongNumbers,
    /// It is not known whether `#a b` is, so it is refused.
    AmongNames,
    /// All but `# a`, since some names start with a mark.
    MarkedNames,
    /// All that have the table's width.
    Keep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineKind {
    Comment,
    Row,
    Ambiguous,
}

impl Mark {
    /// The mark of the line that starts `text`, if it has one.
    #[inline]
    pub(crate) fn of(text: &[u8]) -> Option<Self> {
        let start = text.iter().position(|byte| !matches!(byte, b' ' | b'\t'))?;
        let mark = MARKS.into_iter().find(|&mark| mark == text[start])?;
        let is_mark = |&&byte: &&u8| byte == mark;
        let count = text[start..].iter().take_while(is_mark).count();
        Some(match (count, text.get(start + count)) {
            (1, None | Some(b' ' | b'\t' | b'\n' | b'\r')) => Self::Single,
            (_, None | Some(b' ' | b'\n' | b'\r')) => Self::Repeated,
            _ => Self::Attached,
        })
    }
}

impl CommentRule {
    /// The rule that these `names` call for, if any of them starts with a mark.
    pub(crate) fn for_names<'n>(names: impl Iterator<Item = &'n [u8]>) -> Option<Self> {
        let get_rule = |mark| match mark {
            Mark::Single => Self::Keep,
            _ => Self::MarkedNames,
        };
        names.filter_map(Mark::of).map(get_rule).max()
    }
}

impl Table {
    /// What a marked line with these `cells` is, given whether it `fits` the table's width.
    pub(crate) fn classify_line(&self, mark: Mark, cells: &[Cell<'_>], fits: bool) -> LineKind {
        use CommentRule::{AmongNames, AmongNumbers, Keep, MarkedNames, Skip};
        let is_spaced = self.dialect.delimiter == b' ';
        let first = cells.first().map_or(&[][..], |cell| &cell.text);
        // Among spaces, `#TODO! fix this` is prose unless it fits.
        let is_damaged = Kind::of(first) == Kind::ErrorValue && (fits || !is_spaced);
        match (self.comments, mark) {
            (Skip, _) => LineKind::Comment,
            _ if is_damaged => LineKind::Row,
            (MarkedNames, Mark::Attached) => LineKind::Row,
            _ if !fits => LineKind::Comment,
            (Keep, _) | (MarkedNames, Mark::Repeated) => LineKind::Row,
            (AmongNames, Mark::Attached) => LineKind::Ambiguous,
            (AmongNumbers, Mark::Attached) if !is_spaced && cells.len() > 1 => {
                match Kind::of(first.get(1..).unwrap_or_default()) {
                    Kind::Number(_) if self.dialect.is_blank() => LineKind::Comment,
                    _ => LineKind::Ambiguous,
                }
            }
            _ => LineKind::Comment,
        }
    }
}
