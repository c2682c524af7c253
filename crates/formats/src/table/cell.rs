//! A cell, the kind of text in it, and an error at its offset.

use std::borrow::Cow;

use grundy_scan::{Input, SourceLocation};

use crate::error::TableError;
use crate::labels::parse_node_number;
use crate::{Error, Excerpt, Fault};

#[derive(Clone, Debug, Default)]
pub(crate) struct Cell<'t> {
    /// Where the cell starts, at its quote if it has one.
    pub(crate) offset: usize,
    /// The cell without padding or quotes.
    pub(crate) text: Cow<'t, [u8]>,
    pub(crate) is_quoted: bool,
}

impl Cell<'_> {
    pub(crate) fn is_filled(&self) -> bool {
        !self.text.is_empty()
    }

    pub(crate) fn kind(&self) -> Kind {
        Kind::of(&self.text)
    }

    /// Whether the cell is `text`, without quotes.
    pub(crate) fn is_bare(&self, text: &[u8]) -> bool {
        !self.is_quoted && *self.text == *text
    }

    /// Whether the cell is an arrow, a rule or a like run of signs, without quotes.
    pub(crate) fn is_sign(&self) -> bool {
        let is_arrow = |sign| matches!(sign, '←'..='⇿' | '➔'..='➾' | '⟰'..='⟿');
        let is_sign = |sign| "-=<>|:+~/".contains(sign) || is_arrow(sign);
        !self.is_quoted && String::from_utf8_lossy(&self.text).chars().all(is_sign)
    }

    /// An error that quotes this cell.
    pub(crate) fn error<F: Into<Fault>>(&self, fault: impl FnOnce(Excerpt) -> F) -> ErrorAt {
        ErrorAt::new(self.offset, fault(Excerpt::new(&self.text)))
    }

    pub(crate) fn mismatch(&self, expected: impl Into<String>) -> ErrorAt {
        self.error(|found| TableError::Unexpected(expected.into(), found))
    }
}

/// An error at an offset in some text. It becomes an [`Error`] only if it is the file's first,
/// because finding its line may mean counting those of a gigabyte.
#[derive(Debug)]
pub(crate) struct ErrorAt {
    pub(crate) offset: usize,
    pub(crate) fault: Box<Fault>,
    /// If the text ends inside quotes: the offset at which to resume, and whether a row starts there.
    pub(crate) resume_at: Option<(usize, bool)>,
}

impl ErrorAt {
    #[cold]
    pub(crate) fn new(offset: usize, fault: impl Into<Fault>) -> Self {
        Self {
            offset,
            fault: Box::new(fault.into()),
            resume_at: None,
        }
    }

    /// An error for a row at `offset` in `text` that exceeds a `limit`.
    pub(super) fn long_row(text: &[u8], offset: usize, limit: &str) -> Self {
        let expected = format!("a row of at most {limit}");
        let found = Excerpt::new(first_line(&text[offset..]));
        Self::new(offset, TableError::Unexpected(expected, found))
    }

    /// The error, for an offset into the unread text of `input`.
    pub(crate) fn locate(self, input: &Input<'_>) -> Error {
        self.locate_with(|offset| input.locate(offset))
    }

    pub(super) fn locate_with(self, locate: impl FnOnce(usize) -> SourceLocation) -> Error {
        match *self.fault {
            fault @ (Fault::Empty | Fault::Inapplicable { .. }) => fault.into(),
            fault => Error::at(locate(self.offset), fault),
        }
    }
}

/// The text up to its first line break.
pub(crate) fn first_line(text: &[u8]) -> &[u8] {
    &text[..memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())]
}

/// A float holds every whole number below this, and only some of those above.
const EXACT_FLOATS: u64 = 1 << f64::MANTISSA_DIGITS;
/// The null markers that are written in any case.
const NULL_WORDS: [&str; 5] = ["none", "null", "nil", "nan", "n/a"];

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Digits with no leading zero, below 2^64.
    Number(u64),
    /// Such a number as a float is printed: `2.0` or `2.00e+01`.
    Decimal(u64),
    /// A whole number that a float may have cost its last digits: `1e+05`.
    Rounded,
    Negative,
    /// Any other number: `2.5`, `011`.
    Numeral,
    /// What Python, R and SQL write for a missing value.
    Null,
    /// What a spreadsheet writes for a failed formula.
    ErrorValue,
    Text,
}

impl Kind {
    #[inline]
    pub(crate) fn of(text: &[u8]) -> Self {
        let is_word = |word: &&str| text.eq_ignore_ascii_case(word.as_bytes());
        match text {
            [b'0'..=b'9' | b'-' | b'+' | b'.', ..] => {
                parse_node_number(text).map_or_else(|| Self::of_float(text), Self::Number)
            }
            b"NA" | b"<NA>" | b"NaT" | b"\\N" | b"(null)" | b"<null>" | b"(none)" => Self::Null,
            [b'n' | b'N', ..] if NULL_WORDS.iter().any(is_word) => Self::Null,
            [b'#', name @ ..] if is_error_name(name) => Self::ErrorValue,
            // LibreOffice numbers its errors.
            [b'E', b'r', b'r', b':', b'5', _, _] => Self::ErrorValue,
            _ => Self::Text,
        }
    }

    fn of_float(text: &[u8]) -> Self {
        let text = str::from_utf8(text).unwrap_or_default();
        let value = match text.parse::<f64>() {
            Ok(value) if !text.ends_with(char::is_alphabetic) => value,
            _ => return Self::Text,
        };
        let parts = text.split_once("e+").or(text.split_once("E+"));
        let (mantissa, exponent) = parts.unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let is_canonical = !fraction.is_empty() && parse_node_number(whole.as_bytes()).is_some();
        // The digits that stay behind the point, unless the exponent stands for some that are missing.
        let rest = fraction.get(exponent.parse().unwrap_or(usize::MAX)..);
        match rest {
            _ if value < 0.0 => Self::Negative,
            None => Self::Rounded,
            Some(rest) if !is_canonical || rest.contains(|digit| digit != '0') => Self::Numeral,
            _ if value < EXACT_FLOATS as f64 => Self::Decimal(value as u64),
            _ => Self::Rounded,
        }
    }

    /// The node that the cell stands for, in a table of numbers.
    #[inline]
    pub(crate) fn number(self) -> Option<u64> {
        match self {
            Self::Number(number) | Self::Decimal(number) => Some(number),
            _ => None,
        }
    }

    /// Whether the cell is a number of any sort, even one that can be no node's.
    pub(crate) fn is_numeric(self) -> bool {
        !matches!(self, Self::Null | Self::ErrorValue | Self::Text)
    }
}

/// Whether `name` follows the `#` of an error value, in any language. Nearly all are a word in
/// capitals that ends in `!` or `?`, or two initials as in `#N/A`. Boards such as `#XO.` are neither.
fn is_error_name(name: &[u8]) -> bool {
    match name {
        b"NV" | b"GETTING_DATA" => true,
        [.., b'!' | b'?'] | [_, b'/', _] | [0x80..=0xff, _, b'/', 0x80..=0xff, _] => {
            let name = String::from_utf8_lossy(name);
            name.matches(char::is_alphabetic).count() >= 2
                && !name.contains(|c: char| c.is_lowercase() || c == '#')
        }
        _ => false,
    }
}
