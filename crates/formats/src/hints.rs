//! What the caller knows about a file, or needs of it.

use std::fmt;

use crate::sections::{Numbering, Sections};
use crate::{Format, Label, Limits};

/// Settles what a file leaves open. The default settles nothing, and reads any ordinary file.
///
/// ```
/// use grundy_formats::{Hints, Input, load};
///
/// let hints = Hints {
///     columns: Some(["parent".into(), "child".into()]),
///     ..Hints::default()
/// };
/// let loaded = load(Input::from_bytes(b"id,child,parent\n0,6,7\n"), &hints)?;
/// assert_eq!(loaded.csr.successors(1), [0]);
/// # Ok::<(), grundy_formats::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hints {
    /// The extension of the file's name, without the dot, as [`extension`](crate::extension) finds it.
    pub extension: Option<String>,
    /// The format, in place of detection.
    pub format: Option<Format>,
    /// Whether the file must hold a position. Plain numbers are then a contest file.
    pub needs_stones: bool,
    /// The number that a contest file gives its first node.
    pub numbering: Numbering,
    /// The sections of a contest file. They imply that format.
    pub sections: Option<Sections>,
    /// Holds a contest file to the judges' layout: one space between numbers, an LF after each record,
    /// no leading zeros, comments or byte-order mark, and every edge of a graph pointing to a lower number.
    pub strict: bool,
    /// Lets the edges of a [`strict`](Self::strict) graph point either way.
    pub any_direction: bool,
    /// What a contest file's numbers, or a packed file's stones, must keep to.
    pub limits: Limits,
    /// Takes every node of a table for a name, even one that looks like a number or a null marker.
    pub names: bool,
    /// What separates the cells of a table: a tab, a space for any run of blanks, or ASCII punctuation.
    pub delimiter: Option<char>,
    /// Whether a table's first row is a header.
    pub header: Option<bool>,
    /// The headings of an edge list's source and target columns, in any case, or their positions from 1.
    pub columns: Option<[String; 2]>,
    /// Whether the lines of a table that start with `#` or `%` are comments.
    pub comments: Option<bool>,
    /// Whether the rows of a table lead as written, or else both ways.
    pub directed: Option<bool>,
    /// The label of a tree's root. In a table of parents, it settles whether the parent `0` is a node.
    pub root: Option<Vec<u8>>,
}

/// The value of one field of [`Hints`]. It displays as what that says about the file, such as "the
/// first row is a header".
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hint {
    /// [`Hints::format`].
    Format(Format),
    /// [`Hints::numbering`].
    Numbering(Numbering),
    /// [`Hints::sections`].
    Sections(Sections),
    /// [`Hints::strict`].
    Strict,
    /// [`Hints::names`].
    Names,
    /// [`Hints::delimiter`].
    Delimiter(char),
    /// [`Hints::header`].
    Header(bool),
    /// [`Hints::columns`].
    Columns([String; 2]),
    /// [`Hints::comments`].
    Comments(bool),
    /// [`Hints::directed`].
    Directed(bool),
}

impl Hints {
    /// The [`delimiter`](Self::delimiter) that a user has typed: `tab`, `space` or the character itself.
    ///
    /// # Errors
    /// The accepted forms, if `text` has none of them.
    pub fn parse_delimiter(text: &str) -> Result<char, &'static str> {
        match text.as_bytes() {
            b"tab" | b"\\t" | b"\t" => Ok('\t'),
            b"space" | b" " => Ok(' '),
            &[sign] if sign.is_ascii_punctuation() && sign != b'"' => Ok(sign.into()),
            _ => Err(
                "expected `tab`, `space`, or one ASCII punctuation character other than a quote",
            ),
        }
    }

    /// A copy with the `added` hints, such as one of an error's [suggestions](crate::Error::suggestions).
    #[must_use]
    pub fn with_all(&self, added: &[Hint]) -> Self {
        let mut hints = self.clone();
        for hint in added.iter().cloned() {
            match hint {
                Hint::Format(format) => hints.format = Some(format),
                Hint::Numbering(numbering) => hints.numbering = numbering,
                Hint::Sections(sections) => hints.sections = Some(sections),
                Hint::Strict => hints.strict = true,
                Hint::Names => hints.names = true,
                Hint::Delimiter(delimiter) => hints.delimiter = Some(delimiter),
                Hint::Header(has_header) => hints.header = Some(has_header),
                Hint::Columns(columns) => hints.columns = Some(columns),
                Hint::Comments(are_comments) => hints.comments = Some(are_comments),
                Hint::Directed(is_directed) => hints.directed = Some(is_directed),
            }
        }
        hints
    }

    /// The format that is given, or else the one that the extension stands for.
    pub fn declared_format(&self) -> Option<Format> {
        let extension = self.extension.as_deref().unwrap_or_default();
        self.format.or(match &*extension.to_ascii_lowercase() {
            "csv" | "tsv" | "edges" | "el" | "edgelist" => Some(Format::Edges),
            "adjlist" => Some(Format::Adjacency),
            "sums" => Some(Format::Sums),
            _ => None,
        })
    }

    /// The hints that are set, other than the format.
    pub(crate) fn list_given(&self) -> impl Iterator<Item = Hint> {
        let hints = [
            (self.numbering == Numbering::FromZero).then_some(Hint::Numbering(self.numbering)),
            self.sections.map(Hint::Sections),
            self.strict.then_some(Hint::Strict),
            self.names.then_some(Hint::Names),
            self.delimiter.map(Hint::Delimiter),
            self.columns.clone().map(Hint::Columns),
            self.header.map(Hint::Header),
            self.comments.map(Hint::Comments),
            self.directed.map(Hint::Directed),
        ];
        hints.into_iter().flatten()
    }
}

impl Hint {
    /// Whether a file of this format takes the hint.
    pub fn applies_to(&self, format: Format) -> bool {
        match self {
            Self::Format(own) => format == *own,
            Self::Numbering(_) | Self::Sections(_) | Self::Strict => format == Format::Contest,
            Self::Columns(_) => format == Format::Edges,
            Self::Directed(_) => matches!(format, Format::Edges | Format::Adjacency),
            Self::Names | Self::Delimiter(_) | Self::Header(_) | Self::Comments(_) => {
                matches!(format, Format::Edges | Format::Adjacency | Format::Sums)
            }
        }
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Format(Format::Adjacency) => "each row is a node and its successors",
            Self::Format(Format::Sums) => "each row is a node and the parts that one move leaves",
            Self::Format(format) => return write!(f, "it is {format}"),
            Self::Numbering(Numbering::FromZero) => "the file numbers its nodes from 0",
            Self::Numbering(Numbering::FromOne) => "the file numbers its nodes from 1",
            Self::Sections(_) => "it is a contest file with these sections",
            Self::Strict => "the file has the judges' layout",
            Self::Names => "every cell is a name",
            Self::Delimiter(delimiter) => return write!(f, "{delimiter:?} separates the cells"),
            Self::Header(true) => "the first row is a header",
            Self::Header(false) => "the first row is data",
            Self::Columns([source, target]) => {
                let [source, target] = [source, target].map(|name| Label::Name(name.as_bytes()));
                return write!(f, "each edge leads from column {source} to column {target}");
            }
            Self::Comments(true) => "the lines that start with # or % are comments",
            Self::Comments(false) => "the lines that start with # or % are rows",
            Self::Directed(true) => "each row leads as written",
            Self::Directed(false) => "each row leads both ways",
        })
    }
}
