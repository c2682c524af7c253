//! An answer: some named values, and then at most one list. JSON has all of it, and text only the part
//! that was asked for.

use std::io::Write;
use std::mem;

use anyhow::Result;
use grundy_formats::Labels;
use itertools::Itertools;

use super::field::Serializer;
use super::list::List;
use super::{Field, NpyType, Output, Syntax, npy};

static NO_LABELS: Labels<'_> = Labels::Range { first: 0, count: 0 };

/// Nothing is written until the report is finished or its list is started.
pub(crate) struct Report<'a> {
    output: &'a mut Output,
    serializer: Serializer<'a>,
    is_summary: bool,
    text: Vec<u8>,
}

impl<'a> Report<'a> {
    /// A report whose [nodes](Field::Node) have these `labels`, if it has any nodes.
    pub(crate) fn new(output: &'a mut Output, labels: Option<&'a Labels<'a>>) -> Self {
        Self {
            serializer: Serializer::new(output.syntax, labels.unwrap_or(&NO_LABELS)),
            output,
            is_summary: false,
            text: Vec::new(),
        }
    }

    /// Makes text and CSV show the details too, as rows of a key and a value.
    pub(crate) fn into_summary(mut self) -> Self {
        self.is_summary = true;
        self
    }

    /// Whether [details](Self::add_detail) are shown, and so must be computed.
    pub(crate) fn shows_details(&self) -> bool {
        self.output.syntax == Syntax::Json || self.is_summary
    }

    /// Adds a value that only JSON and summaries show.
    pub(crate) fn add_detail<'f>(&mut self, key: &str, field: impl Into<Field<'f>>) {
        if self.shows_details() {
            self.add_answer(key, field.into());
        }
    }

    /// Adds a value that plain text shows too, on a line of its own.
    pub(crate) fn add_answer(&mut self, key: &str, field: Field<'_>) {
        let syntax = self.output.syntax;
        if syntax == Syntax::Json {
            self.add_json_key(key);
        } else if self.is_summary {
            self.text.extend([key, syntax.separator()].concat().bytes());
        }
        self.serializer.append(field, &mut self.text);
        self.text.extend((syntax != Syntax::Json).then_some(b'\n'));
    }

    /// Writes a report that has no list.
    pub(crate) fn finish(mut self) -> Result<()> {
        if self.output.syntax == Syntax::Json {
            self.text.extend(b"}\n");
        }
        Ok(self.output.write_all(&self.text)?)
    }

    /// Writes the report up to its list, which committing the output closes.
    pub(crate) fn start_list(self, key: &str, headings: &[&str]) -> Result<List<'a>> {
        let columns = headings.iter().map(|&heading| (heading, NpyType::Uint64));
        self.start_table(key, &columns.collect_vec(), 0)
    }

    /// Like [`start_list`](Self::start_list), with the types and the `row_count` that an array needs.
    pub(crate) fn start_table(
        mut self,
        key: &str,
        columns: &[(&str, NpyType)],
        row_count: u64,
    ) -> Result<List<'a>> {
        let (syntax, row_limit) = (
            self.output.syntax,
            self.output.row_limit.unwrap_or(u64::MAX),
        );
        let header = columns
            .iter()
            .map(|column| column.0)
            .join(syntax.separator())
            + "\n";
        match syntax {
            Syntax::Json => {
                self.add_json_key(key);
                self.text.push(b'[');
                self.output.trailer = b"]}\n";
            }
            Syntax::Npy => self.text = npy::format_header(columns, row_count.min(row_limit)),
            // A CSV file must start with its header.
            Syntax::Csv => {
                self.output.deferred_stdout = mem::replace(&mut self.text, header.into())
            }
            Syntax::Text if self.is_summary => write!(self.text, "\n{header}")?,
            Syntax::Text => {}
        }
        self.output.write_all(&self.text)?;
        Ok(List::new(self.output, self.serializer, columns, row_limit))
    }

    fn add_json_key(&mut self, key: &str) {
        let prefix = if self.text.is_empty() { '{' } else { ',' };
        self.text.extend(format!("{prefix}\"{key}\":").bytes());
    }
}
