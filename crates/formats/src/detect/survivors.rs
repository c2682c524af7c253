//! The readings that survive the checks when the one that the caller's hints select does not.

use std::collections::VecDeque;
use std::mem::discriminant;

use super::Reading;
use super::format::detect_format;
use super::headings::{find_role, is_word};
use super::layout::Layout;
use super::sample::{Row, are_linked, lines, may_be_row};
use crate::Format::{Adjacency, Contest, Edges, Sums};
use crate::error::{Ambiguity, ContestError, TableError};
use crate::sections::{Game, Numbering};
use crate::table::{Cell, ErrorAt, Kind};
use crate::{Edge, EdgeSource, Error, Fault, Hint, Hints, Input, contest};

/// The most hints that a suggestion adds.
const MAX_HINTS: usize = 3;
const MAX_SUGGESTIONS: usize = 6;
/// Pairs of columns are tried among the first so many.
const MAX_COLUMNS: usize = 6;

impl Reading {
    /// The least sets of further hints under which the sample passes every check and is free of
    /// `fault`, by a breadth-first search.
    pub(super) fn list_survivors(&self, fault: &Fault) -> Vec<Vec<Hint>> {
        let mut survivors = Vec::<Vec<Hint>>::new();
        let mut queue = VecDeque::from(self.extend_hints(&[], fault));
        while let Some(added) = queue.pop_front() {
            let is_part = |survivor: &Vec<Hint>| survivor.iter().all(|hint| added.contains(hint));
            match self.check(&added, fault) {
                _ if survivors.iter().any(is_part) => {}
                Ok(is_plausible) => survivors.extend(is_plausible.then_some(added)),
                Err(error) if added.len() < MAX_HINTS && may_have_remedy(&added, error.fault()) => {
                    queue.extend(self.extend_hints(&added, error.fault()));
                }
                Err(_) => {}
            }
        }
        survivors.truncate(MAX_SUGGESTIONS);
        survivors
    }

    /// Reads the sample under the `added` hints. Returns whether they are plausible too, since the
    /// caller has not confirmed them.
    fn check(&self, added: &[Hint], fault: &Fault) -> Result<bool, Error> {
        let (sample, hints) = (&*self.sample, &self.hints.with_all(added));
        let input = Input::from_bytes(&sample.text);
        let locate = |error: ErrorAt| error.locate(&input);
        let (format, is_inferred) = detect_format(sample, hints, self.game).map_err(locate)?;
        if format == Contest {
            let end = input.locate(sample.text.trim_ascii_end().len());
            let reader = contest::Reader::new(input, self.game, hints, Box::new(|_, _| ()));
            return match reader.and_then(|mut reader| reader.feed(&|_: &[Edge]| Ok(()))) {
                Err(error) if sample.is_whole || error.location() < Some(end) => Err(error),
                _ => Ok(true),
            };
        }
        let layout = Layout::detect_for_graph(sample, hints, format, self.game).map_err(locate)?;
        let (graph, validator) = layout.check(is_inferred).map_err(locate)?;
        // The rest of the file has confirmed this ambiguity.
        if let (Fault::Ambiguous(ambiguity), false) = (fault, sample.is_whole)
            && validator.rivals.iter().any(|rival| rival.2 == *ambiguity)
        {
            return Err(ambiguity.clone().into());
        }
        let is_heading = |cell: &Cell<'_>| {
            is_word(cell) && !has_delimiter(&cell.text) && graph.find(&cell.text).is_none()
        };
        let is_header =
            |row: &Row<'_>| row.parse_numbers().is_some() || row.filled().all(is_heading);
        let is_header_open = matches!(fault, Fault::Ambiguous(Ambiguity::Header(_)));
        let has_edges = graph.cell_count > graph.rows.len();
        let is_plausible = |hint: &Hint| match hint {
            Hint::Format(Adjacency) => !graph.has_duplicates(1),
            Hint::Format(Sums) => graph.is_acyclic(),
            Hint::Columns(_) => {
                layout.check_cells().is_ok() && graph.find_odd_name(b">|").is_none()
            }
            Hint::Delimiter(_) => has_edges && graph.find_odd_name(b" ,;|:>[").is_none(),
            Hint::Names => graph.nodes.iter().all(|node| match node.cell.kind() {
                // A missing value stands for a target more often than for a source.
                Kind::Null => node.row_count > node.in_degree,
                _ => may_be_name(&node.cell.text),
            }),
            Hint::Header(true) => is_header_open || layout.header.iter().all(is_header),
            _ => true,
        };
        Ok(!graph.rows.is_empty() && added.iter().all(is_plausible))
    }

    /// The `added` hints, with each further one that might remove `fault`.
    fn extend_hints(&self, added: &[Hint], fault: &Fault) -> Vec<Vec<Hint>> {
        use Ambiguity::*;
        use TableError::{EmptyCell, NameAmongNumbers, NumberAmongNames, OneColumn, Width};
        let hints = self.hints.with_all(added);
        let formats = [Contest, Edges, Adjacency, Sums].map(Hint::Format);
        let headers = [true, false].map(Hint::Header);
        let sections = Vec::from_iter("edges".parse().map(Hint::Sections));
        let layouts = || [&self.list_layouts(&hints), &formats[2..], &headers[..1]].concat();
        let alternatives = match fault {
            Fault::Contest(ContestError::OutOfRange(0, _)) => {
                [&[Hint::Numbering(Numbering::FromZero)], &formats[1..]].concat()
            }
            Fault::Contest(_) => [&headers[..1], &formats[1..]].concat(),
            Fault::Ambiguous(ContestOrEdges(_) | TreeOrEdges(_)) => formats[..2].to_vec(),
            Fault::Ambiguous(Header(_)) => headers.to_vec(),
            Fault::Ambiguous(Counts(_)) => [&headers[..], &sections].concat(),
            Fault::Ambiguous(Comment(_)) => [true, false].map(Hint::Comments).to_vec(),
            Fault::Ambiguous(Undirected(_)) => [false, true].map(Hint::Directed).to_vec(),
            Fault::Ambiguous(Columns(_) | Headings(_) | Structure(_))
            | Fault::Table(Width(..) | OneColumn(_) | EmptyCell) => layouts(),
            Fault::Table(NameAmongNumbers(cell) | NumberAmongNames(cell)) => {
                let names = may_be_name(cell.as_str().as_bytes()).then_some(Hint::Names);
                [&layouts(), names.as_slice()].concat()
            }
            Fault::Table(TableError::Null(_)) => vec![Hint::Names],
            _ => Vec::new(),
        };
        let given = Vec::from_iter(hints.list_given().map(|hint| discriminant(&hint)));
        let is_open = |hint: &Hint| match (hint, hints.format) {
            (Hint::Format(Sums), _) if self.game == Game::Tree => false,
            (Hint::Format(format), Some(other)) => (other, *format) == (Edges, Adjacency),
            _ => !given.contains(&discriminant(hint)),
        };
        let open = alternatives.into_iter().filter(is_open);
        open.map(|hint| [added, &[hint]].concat()).collect()
    }

    /// Other columns, and the delimiters that the first two rows hold.
    fn list_layouts(&self, hints: &Hints) -> Vec<Hint> {
        let detect = |(format, _)| Layout::detect_for_graph(&self.sample, hints, format, self.game);
        let layout = detect_format(&self.sample, hints, self.game).and_then(detect);
        let mut alternatives = layout.map_or(Vec::new(), |layout| layout.list_columns());
        let rows = lines(&self.sample.text).map(|(_, line)| line);
        let text = Vec::from_iter(rows.filter(|line| may_be_row(line)).take(2)).concat();
        let signs = b"|:;,\t ".iter().filter(|sign| text.contains(sign));
        alternatives.extend(signs.map(|&sign| Hint::Delimiter(sign.into())));
        alternatives
    }
}

impl Layout<'_> {
    /// The pairs of columns that link the rows and have no loops, as far as there are any.
    fn list_columns(&self) -> Vec<Hint> {
        let (rows, header) = (&self.rows[..], self.header.as_ref());
        let has_choice = self.table.max_width > 2 || header.is_some();
        if self.has_named_columns || self.table.is_list() || !has_choice {
            return Vec::new();
        }
        let width = self.table.min_width.min(MAX_COLUMNS);
        let pairs = (0..width).flat_map(|right| (0..right).map(move |left| [left, right]));
        let rate = |pair @ [left, right]: [usize; 2]| {
            let has_loop = rows.iter().any(|row| row.text(left) == row.text(right));
            Some((are_linked(rows, pair), !has_loop))
        };
        let best = pairs.clone().filter_map(rate).max();
        let get_heading = |column| {
            let heading = String::from_utf8(header?.text(column).to_vec()).ok()?;
            (heading.starts_with(char::is_alphabetic) && !heading.contains(',')).then_some(heading)
        };
        let to_hint = |mut pair @ [left, right]: [usize; 2]| {
            let roles = [0, 1].map(|role| find_role(header?, role));
            let points_back = rows.iter().any(|row| row.text(left + 1) == b"<-");
            if points_back || roles[0] == Some(right) || roles[1] == Some(left) {
                pair.reverse();
            }
            Hint::Columns(match pair.map(get_heading) {
                [Some(source), Some(target)] => [source, target],
                _ => pair.map(|column| (column + 1).to_string()),
            })
        };
        let best_pairs = pairs.filter(|&pair| rate(pair) == best);
        best_pairs.map(to_hint).collect()
    }
}

/// Whether further hints should be tried after the `added` ones have led to `fault`.
fn may_have_remedy(added: &[Hint], fault: &Fault) -> bool {
    match fault {
        Fault::Ambiguous(Ambiguity::Columns(_) | Ambiguity::Structure(_)) => added != [Hint::Names],
        Fault::Ambiguous(_) | Fault::Contest(ContestError::OutOfRange(0, _)) => true,
        Fault::Table(TableError::Width(..)) => matches!(added, [Hint::Delimiter('|' | ':')]),
        _ => false,
    }
}

/// Whether `text` can be a name beside numbers. A null marker, a list or a whole number in another
/// spelling, such as `+2`, `2.0` or `2'000`, would be a node of its own by mistake.
fn may_be_name(text: &[u8]) -> bool {
    let has_letter = String::from_utf8_lossy(text).contains(char::is_alphabetic);
    match Kind::of(text) {
        _ if text.iter().all(u8::is_ascii_digit) => true,
        Kind::Text => has_letter && !has_delimiter(text),
        _ => false,
    }
}

fn has_delimiter(text: &[u8]) -> bool {
    text.iter().any(|byte| b",;|:([{".contains(byte))
}
