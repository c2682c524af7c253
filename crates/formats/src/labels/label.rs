//! One node's label, and input that is safe to quote in a message.

use std::fmt;

const MAX_EXCERPT_BYTES: usize = 40;

/// The label of one node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Label<'a> {
    /// The node has a number.
    Number(u64),
    /// The node has a name, which need not be UTF-8.
    Name(&'a [u8]),
}

impl Label<'_> {
    pub(crate) fn to_bytes(self) -> Vec<u8> {
        match self {
            Self::Number(number) => number.to_string().into(),
            Self::Name(name) => name.to_vec(),
        }
    }

    /// The number, unless the node has a name.
    #[inline]
    pub fn number(self) -> Option<u64> {
        match self {
            Self::Number(number) => Some(number),
            Self::Name(_) => None,
        }
    }
}

/// For messages: a name is shown with its control characters and invalid UTF-8 escaped.
impl fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => name.utf8_chunks().try_for_each(|chunk| {
                for character in chunk.valid().chars() {
                    match character {
                        '"' | '\'' | '\\' => write!(f, "{character}")?,
                        _ => write!(f, "{}", character.escape_debug())?,
                    }
                }
                write!(f, "{}", chunk.invalid().escape_ascii())
            }),
        }
    }
}

/// The start of a piece of input. It is shown in quotes, with its control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Excerpt(String);

impl Excerpt {
    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    /// Keeps the first few characters of `text`.
    pub fn new(text: &[u8]) -> Self {
        let kept = &text[..text.len().min(MAX_EXCERPT_BYTES)];
        let rest = if kept.len() < text.len() { "..." } else { "" };
        Self(format!("{}{rest}", Label::Name(kept)))
    }
}

impl From<Label<'_>> for Excerpt {
    fn from(label: Label<'_>) -> Self {
        Self::new(&label.to_bytes())
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.0)
    }
}
