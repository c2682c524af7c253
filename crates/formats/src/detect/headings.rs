//! The headings that name a table's columns.

use super::sample::Row;
use crate::table::{Cell, Kind};

/// The words for the first column and for the second, each in order of precedence.
pub(crate) type Headings = [&'static str; 2];

const SOURCE_TARGET: Headings = ["source from src origin", "target to dst dest destination"];
const STATE_NEXT: Headings = ["state position node", "next"];
/// These leave the direction of play open, and so serve only a tree.
const CHILD_PARENT: Headings = ["child node id name", "parent"];
pub(super) const GRAPH_HEADINGS: &[Headings] = &[SOURCE_TARGET, STATE_NEXT];
pub(super) const TREE_HEADINGS: &[Headings] = &[SOURCE_TARGET, CHILD_PARENT, STATE_NEXT];

/// Further words that suggest the source or the target, but are too vague to select a column.
const ROLE_WORDS: Headings = ["before old start", "after new end next successor"];

/// What may stand before or after a word, as in `source_id` or `FromNodeId`.
const AFFIXES: [&str; 7] = ["", "id", "node", "nodeid", "state", "position", "name"];

/// The columns of `row` that have one pair of `known` headings, whatever their case and punctuation.
pub(super) fn match_known(row: &Row<'_>, known: &[Headings]) -> Option<[usize; 2]> {
    let normalize = |cell| to_lowercase(cell).replace(['_', '-', '.', ' '], "");
    let has_letters = row.line.iter().any(u8::is_ascii_alphabetic);
    let headings = has_letters.then(|| Vec::from_iter(row.cells.iter().map(normalize)))?;
    let find = |words: &str, affix: &str| {
        let find_word = |word: &str| {
            // `id` goes with `parent_id`.
            let word = if word == affix { "" } else { word };
            let is_match = |heading: &String| {
                [heading.strip_suffix(affix), heading.strip_prefix(affix)].contains(&Some(word))
            };
            headings.iter().position(is_match)
        };
        words.split(' ').find_map(find_word)
    };
    known.iter().find_map(|[first, second]| {
        let find_first = |affix| find(first, affix).or_else(|| find(first, ""));
        let find_both = |affix| Some([find_first(affix)?, find(second, affix)?]);
        AFFIXES.into_iter().find_map(find_both)
    })
}

/// The columns of `row` that have the two `requested` headings, in any case.
pub(super) fn match_requested(row: &Row<'_>, requested: &[String; 2]) -> Option<[usize; 2]> {
    let headings = Vec::from_iter(row.cells.iter().map(to_lowercase));
    let find = |name: String| headings.iter().position(|heading| *heading == name);
    let [first, second] = requested.each_ref().map(|name| find(name.to_lowercase()));
    (first != second).then_some([first?, second?])
}

/// The first column whose heading has a word for the source (0) or the target (1), as `came_from` has.
pub(super) fn find_role(header: &Row<'_>, role: usize) -> Option<usize> {
    let is_role = |word: &str| {
        let stem = word.trim_suffix("id").trim_suffix("s");
        let mut words = [SOURCE_TARGET[role], ROLE_WORDS[role]].into_iter();
        words.any(|words| words.split(' ').any(|known| known == stem))
    };
    let is_gap = |character: char| !character.is_alphabetic();
    let has_role = |cell| to_lowercase(cell).split(is_gap).any(is_role);
    header.cells.iter().position(has_role)
}

/// Whether a cell is text with a letter in it, or Spark's `_1`, as any heading but pandas' is.
pub(super) fn is_word(cell: &Cell<'_>) -> bool {
    let has_letter = to_lowercase(cell).contains(char::is_alphabetic);
    cell.kind() == Kind::Text && (has_letter || matches!(*cell.text, [b'_', b'0'..=b'9']))
}

/// Whether a row is `0,1` or `0,1,2`, which pandas writes above columns that have no names.
pub(crate) fn is_default_header(row: &Row<'_>) -> bool {
    (0..row.cells.len().max(2)).all(|column| row.kind(column) == Kind::Number(column as u64))
}

fn to_lowercase(cell: &Cell<'_>) -> String {
    String::from_utf8_lossy(&cell.text).trim().to_lowercase()
}
