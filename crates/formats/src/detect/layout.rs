//! The layout of a table under one set of hints: its dialect, titles, header, width and columns.

use super::dialect::{detect_dialect, detect_line_dialect, remove_caption};
use super::headings::{self, Headings, find_role, is_default_header, is_word};
use super::sample::{Row, Sample, are_linked, collect_column, has_row_numbers, lines, may_be_row};
use crate::error::TableError;
use crate::table::{Cell, Dialect, ErrorAt, Mark, Table};
use crate::{Ambiguity, Excerpt, Format, Hints};

/// No export has more title rows than this.
const MAX_TITLE_ROWS: usize = 64;

pub(crate) struct Layout<'t> {
    pub(super) sample: &'t Sample,
    pub(super) hints: &'t Hints,
    /// The headings that need no hint.
    known: &'t [Headings],
    /// The delimiter that a hint or the file declares.
    delimiter: Option<u8>,
    pub(crate) table: Table,
    /// Where the rows start, below any header.
    pub(crate) start: usize,
    /// It has a mark if it stands in a comment.
    pub(crate) header: Option<Row<'t>>,
    /// Whether the file or a hint says which columns hold the nodes.
    pub(crate) has_named_columns: bool,
    /// The sampled rows. Marked ones are added by [`detect_comments`](Self::detect_comments).
    pub(crate) rows: Vec<Row<'t>>,
}

impl<'t> Layout<'t> {
    pub(crate) fn detect(
        sample: &'t Sample,
        hints: &'t Hints,
        format: Format,
        known: &'t [Headings],
    ) -> Result<Self, ErrorAt> {
        let (delimiter, start) = find_declared_delimiter(sample, hints)?;
        let mut layout = Self {
            sample,
            hints,
            known,
            delimiter,
            table: Table::new(Dialect::new(b' ', format), 2),
            start,
            header: None,
            has_named_columns: false,
            rows: Vec::new(),
        };
        let comment = layout.find_commented_header();
        layout.split_rows(comment.as_ref());
        if !layout.table.dialect.is_list() {
            layout.measure_width();
            layout.choose_columns(comment)?;
        }
        Ok(layout)
    }

    fn get_dialect(&self, line: &[u8]) -> Dialect {
        let format = self.table.dialect.format;
        let declared = self.delimiter.map(|byte| Dialect::new(byte, format));
        declared.unwrap_or_else(|| detect_line_dialect(line, format))
    }

    fn match_headings(&self, row: &Row<'_>) -> Option<[usize; 2]> {
        match &self.hints.columns {
            Some(requested) => headings::match_requested(row, requested),
            None => headings::match_known(row, self.known),
        }
    }

    /// The first row that has the expected headings, provided that only titles precede it.
    fn find_named_header(&self) -> Option<Row<'t>> {
        let match_row = |row| Some((self.match_headings(&row)?, row));
        let (columns, header) = self.split_top_rows().find_map(match_row)?;
        let has_numbers = |row: &Row<'_>| row.kind(0).is_numeric() && row.kind(1).is_numeric();
        let is_title = |row: Row<'_>| {
            let has_nodes = columns.iter().all(|&column| !row.text(column).is_empty());
            let has_width = row.cells.len() == header.cells.len() || self.table.is_list();
            !(has_nodes && has_width) && !has_numbers(&row) && !has_numbers(&header)
        };
        let rows = self.sample.rows(self.start, self.get_dialect(header.line));
        let mut rows_above = rows.take_while(|row| row.start < header.start);
        rows_above.all(is_title).then(|| header.clone())
    }

    /// The first lines without a mark, each split by itself.
    fn split_top_rows(&self) -> impl Iterator<Item = Row<'t>> {
        let lines = lines(&self.sample.text).filter(|&(start, _)| start >= self.start);
        let lines = lines.filter(|(_, line)| Mark::of(line).is_none());
        let split = |(start, line)| self.sample.rows(start, self.get_dialect(line)).next();
        lines.take(MAX_TITLE_ROWS + 1).filter_map(split)
    }

    /// The last comment at the top that is a header, as NumPy and SNAP write one.
    fn find_commented_header(&self) -> Option<Row<'t>> {
        let comments = self.sample.top_lines().filter_map(|(start, line)| {
            let mark = Mark::of(line)?;
            // Neither the marks nor a caption such as `columns: ` is a heading.
            let text = remove_caption(line);
            let text = &text[text.iter().position(|byte| !b"#% \t".contains(byte))?..];
            let (end, dialect) = (start + line.len(), self.get_dialect(text));
            let mut row = Row::split(&self.sample.text[..end], end - text.len(), dialect)?;
            (row.start, row.mark) = (start, Some(mark));
            let is_header = self.match_headings(&row).is_some()
                || find_role(&row, 0).and(find_role(&row, 1)).is_some()
                || (self.hints.header == Some(true) && mark == Mark::Attached);
            (is_header && row.filled().all(is_word)).then_some(row)
        });
        comments.last()
    }

    /// Finds the header row, if there is one, and splits the rows below it.
    fn split_rows(&mut self, comment: Option<&Row<'_>>) {
        let (hints, format) = (self.hints, self.table.dialect.format);
        let mut header = self.find_named_header();
        header.take_if(|_| hints.header == Some(false));
        let get_delimiter = |row: &Row<'_>| self.get_dialect(row.line).delimiter;
        let delimiter = header.as_ref().map(get_delimiter).or(self.delimiter);
        // A title or a row of counts says nothing about the delimiter below it.
        let is_in_comment = comment.is_some_and(|row| get_delimiter(row) != b' ');
        if header.is_none() && hints.header == Some(true) && !is_in_comment {
            header = self.split_top_rows().next();
        }
        self.start = header.as_ref().map_or(self.start, |row| row.end);
        let dialect = detect_dialect(self.sample, self.start, format, delimiter);
        self.table.dialect = dialect;
        self.rows = self.sample.rows(self.start, dialect).collect();
        if header.is_none() && hints.header.is_none() && self.is_first_row_evident_header() {
            self.start = self.rows[0].end;
            header = Some(self.rows.remove(0));
        }
        if let Some(header) = &mut header
            && !dialect.is_list()
            && has_row_names(header, &self.rows)
        {
            header.cells.insert(0, Cell::default());
        }
        self.header = header;
    }

    /// Whether the first row can be no data, though it has no known headings.
    fn is_first_row_evident_header(&self) -> bool {
        let [first, rest @ ..] = &self.rows[..] else {
            return false;
        };
        let cells = rest.iter().flat_map(|row| row.filled().take(2));
        let kinds = Vec::from_iter(cells.map(Cell::kind).filter(|_| !self.hints.names));
        let has_numbers = 2 * kinds.iter().filter_map(|kind| kind.number()).count() > kinds.len();
        match &first.cells[..] {
            _ if is_default_header(first) => {
                !kinds.is_empty() && !kinds.iter().any(|kind| kind.is_numeric())
            }
            cells if self.table.is_list() => has_numbers && cells.iter().all(is_word),
            // pandas leaves the heading of its index empty.
            [index, _, _, ..] if !index.is_filled() => {
                rest.iter().any(|row| row.width() > first.width())
            }
            [left, right, ..] => {
                has_numbers && is_word(left) && is_word(right) && left.text != right.text
            }
            _ => false,
        }
    }

    /// Makes the table as wide as its header, or else as its first row. A header that is merely
    /// skipped may have any width.
    fn measure_width(&mut self) {
        let dialect = self.table.dialect;
        let is_skipped = |row| self.hints.header.is_some() && self.match_headings(row).is_none();
        let has_header = self.header.as_ref().is_some_and(|row| !is_skipped(row));
        let lines = self.sample.split(self.start, dialect);
        let find_marked = || lines.filter(|row| may_be_row(row.line)).last();
        let mut first_row = self.rows.first().cloned().or_else(find_marked);
        let header = self.header.as_mut().filter(|_| has_header);
        let Some(model) = header.or(first_row.as_mut()) else {
            return;
        };
        // Tabs are strays if every row has the same number of filled cells.
        let is_even = self.rows.iter().all(|row| row.width() == model.width());
        if dialect.delimiter == b'\t' && is_even && model.width() > 1 {
            model.cells.retain(Cell::is_filled);
        }
        Table::new(dialect, usize::MAX).fit(&mut model.cells);
        let last_filled = model.cells.iter().rposition(Cell::is_filled).unwrap_or(0);
        self.table.min_width = last_filled.max(1) + 1;
        self.table.max_width = model.cells.len().max(2);
    }

    fn choose_columns(&mut self, comment: Option<Row<'t>>) -> Result<(), ErrorAt> {
        let (hints, width) = (self.hints, self.table.min_width);
        if self.header.is_none() {
            self.header = comment.filter(|row| row.cells.len() == width);
            self.start = self.header.as_ref().map_or(self.start, |row| row.end);
        }
        let (header, requested) = (self.header.as_ref(), hints.columns.as_ref());
        let mut named = header.and_then(|row| self.match_headings(row));
        // Among spaces, a comment such as `# from a to b` may be prose.
        let is_spaced = self.table.dialect.delimiter == b' ';
        let may_be_prose = !self.has_header_row() && is_spaced && width > 2;
        named.take_if(|columns| may_be_prose && requested.is_none() && *columns != [0, 1]);
        let positions = requested.and_then(|columns| parse_positions(columns, width));
        if let Some(row) = header.or(self.rows.first()) {
            if named.and(positions).is_some() && hints.header.is_none() {
                return row.refuse(Ambiguity::Header);
            } else if let (Some(requested), None) = (requested, named.or(positions)) {
                let requested = Excerpt::new(requested.join(",").as_bytes());
                return row.refuse(|row| TableError::MissingColumns(requested, row));
            } else if row.cells.len() < 2 && self.header.is_none() {
                return row.refuse(TableError::OneColumn);
            }
        }
        self.has_named_columns = named.or(positions).is_some();
        self.table.columns = named.or(positions).unwrap_or([0, 1]);
        let get_heading = |column: usize| self.header.as_ref()?.cells.get(column);
        if let [Some(source), Some(target)] = self.table.columns.map(get_heading)
            && (is_word(source) && is_word(target) && self.has_header_row())
        {
            self.table.headings = Some([source.text.to_vec(), target.text.to_vec()]);
        }
        Ok(())
    }

    pub(crate) fn has_header_row(&self) -> bool {
        self.header.as_ref().is_some_and(|row| row.mark.is_none())
    }
}

/// The delimiter that a hint or Excel's `sep=,` line gives, and the offset below any such line.
fn find_declared_delimiter(sample: &Sample, hints: &Hints) -> Result<(Option<u8>, usize), ErrorAt> {
    let (start, line) = sample.top_lines().last().unwrap_or_default();
    let (declared, start) = match line.trim_prefix(b"\"").strip_prefix(b"sep=") {
        Some([byte] | [byte, b'"']) => (Some(char::from(*byte)), start + line.len()),
        _ => (None, 0),
    };
    let Some(text) = hints.delimiter.or(declared).map(String::from) else {
        return Ok((None, start));
    };
    let expected = "a blank or ASCII punctuation other than a quote as the delimiter";
    let error = TableError::Unexpected(expected.into(), Excerpt::new(text.as_bytes()));
    let delimiter = Hints::parse_delimiter(&text).map_err(|_| ErrorAt::new(0, error))?;
    Ok((Some(delimiter as u8), start))
}

/// Whether the `rows` start with names that the `header` has no heading for, as R and pandas print them.
fn has_row_names(header: &Row<'_>, rows: &[Row<'_>]) -> bool {
    let is_wider = |row: &Row<'_>| row.cells.len() == header.cells.len() + 1;
    let are_distinct = || collect_column(rows, 0).len() == rows.len();
    (header.cells.len() > 1 && header.cells.iter().all(is_word))
        && (!rows.is_empty() && rows.iter().all(is_wider))
        && (has_row_numbers(rows) || (rows.iter().all(|row| row.cells[0].is_quoted) && are_distinct()))
        // The heading that is missing may be that of a last column instead.
        && (are_linked(rows, [1, 2]) || !are_linked(rows, [0, 1]))
}

/// The `columns` as positions from 1.
fn parse_positions(columns: &[String; 2], width: usize) -> Option<[usize; 2]> {
    let parse = |text: &str| text.parse::<usize>().ok()?.checked_sub(1);
    let [source, target] = [parse(&columns[0])?, parse(&columns[1])?];
    (source != target && source.max(target) < width).then_some([source, target])
}
