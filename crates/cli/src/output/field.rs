//! Serializes one number, node or text in each syntax.

use std::borrow::Cow;
use std::fmt::NumBuffer;

use grundy_formats::{Label, Labels};

/// JavaScript rounds larger integers, so JSON has them as strings.
const MAX_JSON_INTEGER: u64 = (1 << 53) - 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Syntax {
    /// Lines of tab-separated fields.
    #[default]
    Text,
    Json,
    Csv,
    /// A NumPy array of records.
    Npy,
}

impl Syntax {
    pub(super) fn separator(self) -> &'static str {
        if self == Self::Text { "\t" } else { "," }
    }
}

/// A value in a report.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Field<'a> {
    Number(u64),
    /// The label of this node.
    Node(u32),
    /// Any bytes.
    Text(&'a [u8]),
    /// `-`, or `null` in JSON.
    Missing,
    /// A row's last field: any number of fields in text, and otherwise a JSON array.
    Array(&'a [Field<'a>]),
}

#[derive(Clone, Copy)]
pub(super) struct Serializer<'a> {
    pub(super) syntax: Syntax,
    pub(super) labels: &'a Labels<'a>,
    /// Whether JSON has all nodes as strings, so that they have one type.
    has_large_node: bool,
}

impl<'a> Serializer<'a> {
    pub(super) fn new(syntax: Syntax, labels: &'a Labels<'a>) -> Self {
        // Numbered nodes ascend.
        let last_label = labels.len().checked_sub(1).map(|node| labels.get(node));
        Self {
            syntax,
            labels,
            has_large_node: last_label.and_then(Label::number) > Some(MAX_JSON_INTEGER),
        }
    }

    #[inline(always)]
    pub(super) fn append(&self, field: Field<'_>, out: &mut Vec<u8>) {
        match field {
            Field::Number(number) => self.append_number(number, number > MAX_JSON_INTEGER, out),
            Field::Node(node) => match self.labels.get(node) {
                Label::Number(number) => self.append_number(number, self.has_large_node, out),
                Label::Name(name) => self.append_text(name, out),
            },
            Field::Text(text) => self.append_text(text, out),
            Field::Missing if self.syntax == Syntax::Json => out.extend_from_slice(b"null"),
            Field::Missing => out.push(b'-'),
            Field::Array(fields) => self.append_array(fields, out),
        }
    }

    #[inline(always)]
    fn append_number(&self, number: u64, is_large: bool, out: &mut Vec<u8>) {
        if is_large && self.syntax == Syntax::Json {
            append_long_decimal(number, true, out);
        } else if number < 10 {
            out.push(b'0' + number as u8);
        } else {
            append_decimal(number, out);
        }
    }

    fn append_text(&self, text: &[u8], out: &mut Vec<u8>) {
        match self.syntax {
            Syntax::Json => append_json_string(text, out),
            Syntax::Csv => append_csv_cell(text, out),
            Syntax::Text | Syntax::Npy => append_escaped(text, out),
        }
    }

    fn append_array(&self, fields: &[Field<'_>], out: &mut Vec<u8>) {
        if self.syntax == Syntax::Text {
            // The separator before an empty array must go too.
            out.pop();
            for &field in fields {
                out.push(b'\t');
                self.append(field, out);
            }
            return;
        }
        let (json, mut array) = (Self::new(Syntax::Json, self.labels), vec![b'[']);
        for (index, &field) in fields.iter().enumerate() {
            array.extend((index > 0).then_some(b','));
            json.append(field, &mut array);
        }
        array.push(b']');
        match self.syntax {
            Syntax::Csv => append_csv_cell(&array, out),
            _ => out.extend(array),
        }
    }
}

/// The four decimal digits of each number below 10,000, one a byte.
static DIGIT_GROUPS: [u32; 10_000] = {
    let (mut groups, mut number) = ([0; 10_000], 1);
    while number < groups.len() {
        groups[number] = (groups[number / 10] >> 8) | ((number as u32 % 10) << 24);
        number += 1;
    }
    groups
};

/// Stores up to eight digits as one word, with no branch on their count and no call to `memcpy`.
#[inline(always)]
fn append_decimal(number: u64, out: &mut Vec<u8>) {
    let Some(&high) = DIGIT_GROUPS.get((number / 10_000).try_into().unwrap_or(usize::MAX)) else {
        return append_long_decimal(number, false, out);
    };
    let digits = u64::from(high) | u64::from(DIGIT_GROUPS[number as usize % 10_000]) << 32;
    let zero_count = (digits.trailing_zeros() / 8).min(7);
    let text = (digits | u64::from_le_bytes([b'0'; 8])) >> (8 * zero_count);
    out.extend_from_slice(&text.to_le_bytes());
    out.truncate(out.len() - zero_count as usize);
}

#[inline(never)]
fn append_long_decimal(number: u64, is_quoted: bool, out: &mut Vec<u8>) {
    out.extend(is_quoted.then_some(b'"'));
    out.extend_from_slice(number.format_into(&mut NumBuffer::new()).as_bytes());
    out.extend(is_quoted.then_some(b'"'));
}

/// Escapes each byte that is not UTF-8, as in `\xff`. Different texts stay different: a backslash that
/// would read as the start of such an escape becomes `\x5c`.
pub(crate) fn escape_invalid_utf8(text: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(text)
        && text.bytes().all(|byte| byte != b'\\')
    {
        return text.into();
    }
    let mut escaped = String::new();
    for chunk in text.utf8_chunks() {
        let mut parts = chunk.valid().split('\\');
        escaped.extend(parts.next());
        for part in parts {
            let is_ambiguous = matches!(
                part.as_bytes(),
                [b'x', b'5', b'c', ..] | [b'x', b'8' | b'9' | b'a'..=b'f', b'0'..=b'9' | b'a'..=b'f', ..]
            );
            escaped.extend([if is_ambiguous { r"\x5c" } else { r"\" }, part]);
        }
        escaped.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    escaped.into()
}

fn append_json_string(text: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    for byte in escape_invalid_utf8(text).bytes() {
        match byte {
            b'"' | b'\\' | b'\t' | b'\n' | b'\r' => out.extend(byte.escape_ascii()),
            ..b' ' => out.extend(format!("\\u{byte:04x}").bytes()),
            _ => out.push(byte),
        }
    }
    out.push(b'"');
}

fn append_escaped(text: &[u8], out: &mut Vec<u8>) {
    for &byte in text {
        match byte {
            ..b' ' | 0x7f | b'\\' => out.extend(byte.escape_ascii()),
            _ => out.push(byte),
        }
    }
}

fn append_csv_cell(text: &[u8], out: &mut Vec<u8>) {
    let is_special = |byte| matches!(byte, b'"' | b',' | b';' | b'\t' | b'\r' | b'\n');
    let quote = text.iter().copied().any(is_special).then_some(b'"');
    out.extend(quote);
    out.extend(is_formula(text).then_some(b'\''));
    for &byte in text {
        out.extend((byte == b'"').then_some(b'"'));
        out.push(byte);
    }
    out.extend(quote);
}

/// Whether a spreadsheet would run `text` as a formula. A formula after apostrophes counts too, so
/// that the names `=1` and `'=1` stay different.
fn is_formula(text: &[u8]) -> bool {
    let apostrophe_count = text.iter().take_while(|&&byte| byte == b'\'').count();
    let text = text[apostrophe_count..].trim_ascii();
    // Rust parses `-inf` and `-nan` as numbers, and a spreadsheet does not.
    let is_number = || {
        matches!(text, [.., b'0'..=b'9' | b'.'])
            && str::from_utf8(text).is_ok_and(|text| text.parse::<f64>().is_ok())
    };
    matches!(text, [b'=' | b'+' | b'-' | b'@', ..]) && !is_number()
}

impl From<u64> for Field<'_> {
    fn from(number: u64) -> Self {
        Self::Number(number)
    }
}

impl From<u32> for Field<'_> {
    fn from(number: u32) -> Self {
        Self::Number(number.into())
    }
}

impl<'a> From<&'a str> for Field<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.as_bytes())
    }
}

impl<T: Into<Self>> From<Option<T>> for Field<'_> {
    fn from(field: Option<T>) -> Self {
        field.map_or(Self::Missing, T::into)
    }
}
