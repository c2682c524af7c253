//! Reduces a program's output to a value that is cheap to compare.

use std::fmt;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufRead};

use anyhow::{Context, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OutputKind {
    Number,
    /// Any number of lines.
    Table,
    /// The line `HEAP VALUE` of `grundy heap values`.
    HeapRow,
    /// A report that contains `nimber of HEAP: VALUE`.
    OgsolveReport,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Answer {
    /// The number that was printed, or the line count of a table.
    pub(super) number: u64,
    pub(super) table_hash: Option<u64>,
}

impl Answer {
    pub(super) fn read(mut reader: impl BufRead, kind: OutputKind) -> Result<Self> {
        if kind == OutputKind::Table {
            let (mut number, mut hasher, mut line) = (0, DefaultHasher::new(), Vec::new());
            while reader.read_until(b'\n', &mut line)? > 0 {
                number += 1;
                hasher.write(&line);
                line.clear();
            }
            return Ok(Self {
                number,
                table_hash: Some(hasher.finish()),
            });
        }
        let text = io::read_to_string(reader)?;
        let token = match kind {
            OutputKind::HeapRow => text.split_whitespace().nth(1),
            OutputKind::OgsolveReport => {
                let report = text.split_once("nimber of ");
                report.and_then(|(_, rest)| rest.split_whitespace().nth(1))
            }
            OutputKind::Number | OutputKind::Table => Some(text.trim()),
        };
        let number = token.and_then(|token| token.parse().ok());
        let number = number.with_context(|| format!("unexpected output `{:.40}`", text.trim()))?;
        Ok(Self {
            number,
            table_hash: None,
        })
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.table_hash {
            Some(hash) => write!(f, "a {}-line table with hash {hash:016x}", self.number),
            None => self.number.fmt(f),
        }
    }
}
