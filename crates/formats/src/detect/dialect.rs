//! Which delimiter separates the cells, and whether brackets hold a name together.
//!
//! The sample is split under each candidate. The right one *links* its rows: it makes some target
//! the source of another row.

use foldhash::HashSet;

use super::sample::{Row, Sample, collect_column, lines, may_be_row};
use crate::Format;
use crate::table::{DELIMITERS, Dialect, Mark, has_unpaired_bracket, measure_group};

/// The delimiter of highest precedence between the cells of `line`. Text in quotes or brackets does
/// not count, nor do blanks at the line's ends or beside another delimiter.
pub(super) fn find_delimiter(line: &[u8], mut has_groups: bool) -> Option<u8> {
    let (mut rest, mut found, mut starts_cell) = (line.trim_ascii(), Vec::new(), true);
    while let [first, after @ ..] = rest {
        let is_delimiter = |byte: &&u8| DELIMITERS.contains(byte);
        let gap_len = rest.iter().take_while(is_delimiter).count();
        found.extend(b";,\t ".iter().find(|byte| rest[..gap_len].contains(byte)));
        let len = match first {
            b'"' if starts_cell => memchr::memchr(b'"', after).map_or(rest.len(), |end| end + 2),
            // NetworkX's attributes end the row, whatever their strings hold.
            b'{' if after.starts_with(b"'") && has_unpaired_bracket(rest) => break,
            b'(' | b'[' | b'{' if has_groups => {
                let len = measure_group(rest);
                has_groups = len.is_some();
                len.unwrap_or(1)
            }
            _ => gap_len.max(1),
        };
        starts_cell = gap_len > 0 || (starts_cell && *first == b'"');
        rest = &rest[len..];
    }
    DELIMITERS.into_iter().find(|byte| found.contains(byte))
}

/// The dialect that `line` has by itself.
pub(super) fn detect_line_dialect(mut line: &[u8], format: Format) -> Dialect {
    // In `a: b, c`, the blank after the colon separates nothing.
    if format != Format::Edges {
        line = remove_caption(line);
    }
    Dialect::new(find_delimiter(line, true).unwrap_or(b' '), format)
}

/// What follows the first colon that has a blank after it, or else all of `line`.
pub(super) fn remove_caption(line: &[u8]) -> &[u8] {
    let is_colon = |pair: &[u8]| matches!(pair, b": " | b":\t");
    let colon = line.windows(2).position(is_colon);
    &line[colon.map_or(0, |index| index + 1)..]
}

/// The dialect of the rows from `start` on. Its delimiter is `known`, or else the one of highest
/// precedence, unless the rows show that it splits or joins names which another candidate links.
pub(super) fn detect_dialect(
    sample: &Sample,
    start: usize,
    format: Format,
    known: Option<u8>,
) -> Dialect {
    let all_lines = lines(&sample.text[start..]).map(|(_, line)| line);
    let mut models = Vec::from_iter(all_lines.filter(|line| may_be_row(line)));
    let has_unpaired = models.iter().any(|line| has_unpaired_bracket(line));
    models.retain(|line| find_delimiter(line, false).is_some());
    models.sort_by_key(|line| Mark::of(line).is_some());
    // A row of a list may have one cell, and show only the delimiters within a name.
    if format == Format::Edges {
        models.truncate(1);
    }
    let get_delimiter = |line: &&[u8]| detect_line_dialect(line, format).delimiter;
    let found = HashSet::from_iter(models.iter().map(get_delimiter));
    let has_spaces = found.is_empty() || sample.text[start..].contains(&b' ');
    let is_found = |byte: &u8| found.contains(byte) || (*byte == b' ' && has_spaces);
    let detected = DELIMITERS.into_iter().filter(is_found).collect();
    let delimiters = known.map_or(detected, |known| vec![known]).into_iter();
    let mut candidates = Vec::from_iter(delimiters.map(|byte| Dialect::new(byte, format)));
    let ungrouped = known.or_else(|| find_delimiter(models.first()?, false));
    if let Some(delimiter) = ungrouped.filter(|_| has_unpaired) {
        let mut dialect = Dialect::new(delimiter, format);
        dialect.has_groups = false;
        candidates.push(dialect);
    }
    let mut best = candidates[0];
    for &other in &candidates[1..] {
        if is_better(sample, start, other, best) {
            best = other;
        }
    }
    best
}

fn is_better(sample: &Sample, start: usize, other: Dialect, best: Dialect) -> bool {
    let rows = Vec::from_iter(sample.rows(start, best));
    let other_rows = Vec::from_iter(sample.rows(start, other));
    let (links, mut other_links) = (find_links(&rows, best), find_links(&other_rows, other));
    // In a file that has `((` for a name, `(( ))` is two names.
    if !other.has_groups {
        return other_links.into_iter().any(has_unpaired_bracket);
    }
    // The comma is part of a third column in `a b 0,5`, where only the first cell has spaces.
    let is_lopsided = |row: &Row<'_>| row.text(0).contains(&b' ') && !row.text(1).contains(&b' ');
    if links.is_empty() && !other_links.is_empty() && rows.iter().all(is_lopsided) {
        return true;
    }
    // The comma is part of a name in `1,1 0,1`.
    other_links.retain(|name| find_delimiter(name, true) == Some(best.delimiter));
    other_links.retain(|name| !name.ends_with(&[best.delimiter]));
    let count_bytes = |names: HashSet<&[u8]>| names.into_iter().map(<[u8]>::len).sum::<usize>();
    count_bytes(other_links) > count_bytes(links)
}

/// The cells that link `rows`: as lists, or else in any two of their first three columns.
fn find_links<'r>(rows: &'r [Row<'_>], dialect: Dialect) -> HashSet<&'r [u8]> {
    let [first, second, third] = [0, 1, 2].map(|column| collect_column(rows, column));
    let targets = rows.iter().flat_map(|row| &row.cells[1..]);
    match dialect.is_list() {
        true => &first & &targets.map(|cell| &*cell.text).collect(),
        false => &(&first & &(&second | &third)) | &(&second & &third),
    }
}
