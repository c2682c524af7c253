//! Which format a graph's file is in.

use memchr::memmem::find;

use super::dialect::{detect_line_dialect, find_delimiter};
use super::sample::{Row, Sample, is_banner, lines, may_be_row};
use crate::Format::{self, Contest, Edges};
use crate::sections::Game;
use crate::table::{ErrorAt, Kind, Mark, measure_group};
use crate::{Ambiguity, Fault, Hints, packed};

/// A format, and whether the rows alone chose it over the other of contest file and edge list.
type Detection = Result<(Format, bool), ErrorAt>;

/// Rows enough to tell weighted edges from stone counts that are written three to a line.
const MAX_ROWS: usize = 100;

/// Fails if one of the `hints` does not apply to the format.
pub(super) fn detect_format(sample: &Sample, hints: &Hints, game: Game) -> Detection {
    let declared = match hints.format {
        None if hints.sections.is_some() => Some(Contest),
        None if sample.text.starts_with(&packed::MAGIC) => Some(Format::Packed),
        None if sample.top_lines().any(|(_, line)| is_banner(line)) => Some(Format::MatrixMarket),
        _ => hints.declared_format(),
    };
    let unsupported = name_unsupported_format(sample).filter(|_| hints.format.is_none());
    let (format, is_inferred) = match (declared, unsupported) {
        _ if hints.strict => (declared.unwrap_or(Contest), false),
        (None | Some(Edges), Some(name)) => return Err(ErrorAt::new(0, Fault::Unsupported(name))),
        (Some(format), _) => (format, false),
        (None, None) => infer_format(sample, hints, game)?,
    };
    match hints.list_given().find(|hint| !hint.applies_to(format)) {
        Some(hint) => Err(ErrorAt::new(0, Fault::Inapplicable { hint, format })),
        None => Ok((format, is_inferred)),
    }
}

/// Chooses between a contest file and an edge list.
fn infer_format(sample: &Sample, hints: &Hints, game: Game) -> Detection {
    let is_requested = |format| hints.list_given().any(|hint| hint.applies_to(format));
    let expects_contest = (hints.needs_stones && game == Game::Graph) || is_requested(Contest);
    let unmarked = lines(&sample.text).filter(|(_, line)| Mark::of(line).is_none());
    let split = |(start, line)| sample.rows(start, detect_line_dialect(line, Edges)).next();
    let Some(first) = unmarked.take(MAX_ROWS).find_map(split) else {
        // Every row of a table may start with a mark.
        let is_row = |(_, line)| may_be_row(line) && find_delimiter(line, true).is_some();
        let is_table = is_requested(Edges) || (!expects_contest && lines(&sample.text).any(is_row));
        return Ok((if is_table { Edges } else { Contest }, false));
    };
    let below = sample.rows(first.end, detect_line_dialect(first.line, Edges));
    let below = Vec::from_iter(below.take(MAX_ROWS));
    let widths = Vec::from_iter(below.iter().map(|row| row.width() as u64));
    let (width, numbers) = (first.width() as u64, first.parse_numbers());
    let are_all = |expected| widths.iter().all(|&width| width == expected);
    let (mut is_contest, mut is_weighted, mut counts_tree) = (false, false, false);
    if let Some(&[node_count, edge_count]) = numbers.as_deref() {
        is_contest = node_count != 2 && widths.starts_with(&[node_count, 2]);
        // `N M` above weighted edges has as many numbers as a contest file, if N is M.
        let is_long = (node_count, widths.len()) == (edge_count, MAX_ROWS);
        is_weighted =
            widths.len() > 1 && are_all(3) && (edge_count == widths.len() as u64 || is_long);
        counts_tree = node_count > 1 && edge_count == node_count - 1 && are_all(2);
    }
    let is_text = first.filled().any(|cell| holds_text(&cell.text));
    // `3 2x` is a damaged edge, or a mistyped `N M`.
    let is_mistyped = width == 2 && matches!(first.kind(0), Kind::Number(_)) && numbers.is_none();
    // A spreadsheet pads `N M` with empty cells to the width of the N counts below it.
    let is_padded = || width < widths[0] && first.kind(0) == Kind::Number(widths[0]);
    let has_width = |row: &Row<'_>| row.cells.len() == first.cells.len() || widths[0] == width;
    let is_even = first.cells.len() >= 2 && below.first().is_some_and(has_width) && !is_padded();
    match game {
        _ if is_contest && is_requested(Edges) => Ok((Contest, false)),
        _ if is_requested(Edges) || (is_text && !is_mistyped) => Ok((Edges, false)),
        Game::Tree if counts_tree => first.refuse(Ambiguity::TreeOrEdges),
        Game::Graph if !expects_contest && (is_text || is_even || is_weighted) => Ok((Edges, true)),
        _ => Ok((Contest, true)),
    }
}

/// Whether a cell holds more than numbers. `-1` and `1e9` are bad numbers, but they are not text.
fn holds_text(cell: &[u8]) -> bool {
    let text = String::from_utf8_lossy(cell);
    let mut words = text.split([' ', '\t', ',', ';', '\u{a0}']);
    words.any(|word| !word.is_empty() && !Kind::of(word.as_bytes()).is_numeric())
}

/// The name of the file's format, if that is one of the text formats that are not read.
fn name_unsupported_format(sample: &Sample) -> Option<&'static str> {
    let (start, line) = sample.top_lines().last()?;
    let (mut text, line) = (sample.text[start..].trim_ascii_start(), line.trim_ascii());
    // DOT has the comments of C.
    while let [b'/', kind @ (b'/' | b'*'), rest @ ..] = text {
        let end: &[u8] = if *kind == b'/' { b"\n" } else { b"*/" };
        text = rest[find(rest, end)? + end.len()..].trim_ascii_start();
    }
    let prefix = String::from_utf8_lossy(&text[..text.len().min(200)]).to_lowercase();
    let (before, body) = prefix.split_once(['{', '[']).unwrap_or((&prefix, "}"));
    let words = Vec::from_iter(before.split('"').step_by(2).flat_map(str::split_whitespace));
    // In the edge `graph tree {}`, NetworkX's attributes are no body.
    let has_body = !body.starts_with(['}', '\'']);
    let content = body.trim_start_matches(['[', '{', ' ', '\t', '\n', '\r']);
    let starts_with_value = content.starts_with(|first| matches!(first, '"' | '0'..='9'));
    // A bracket that closes before its line ends is a name.
    let is_one_value = measure_group(line).is_none_or(|len| len == line.len());
    Some(match words[words.starts_with(&["strict"]).into()..] {
        ["graph" | "digraph"] | ["graph" | "digraph", _] if has_body => "DOT or GML",
        ["*vertices" | "*network" | "*arcs" | "*edges", ..] => "a Pajek file",
        ["<?xml" | "<graphml" | "<graphml>" | "<gexf", ..] => "XML, such as GraphML",
        ["insert", "into", ..] | ["create" | "drop", "table", ..] => "an SQL script",
        ["begin", "transaction;", ..] => "an SQL script",
        [] if is_one_value && before.is_empty() && starts_with_value => "JSON",
        _ => return None,
    })
}
