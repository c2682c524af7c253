//! Detects a file's format, and how its table is written.
//!
//! Each set of [`Hints`] selects one *candidate reading*. The [`Sample`] is parsed under it, and the
//! resulting graph must pass a few checks, each of which asks whether a rival reading is possible too.
//! What only the whole graph can show is left to a [`DeferredValidator`]. If a check fails, further
//! hints are tried in the same way, and the readings that survive are the error's suggestions.

mod columns;
mod comments;
mod dialect;
mod format;
mod graph;
mod headings;
mod layout;
mod matrix_market;
mod rivals;
mod sample;
mod semantics;
mod survivors;
mod validator;

use std::sync::Arc;

pub(crate) use self::headings::{Headings, is_default_header};
pub(crate) use self::layout::Layout;
pub(crate) use self::sample::{Row, Sample};
pub(crate) use self::validator::{DeferredValidator, has_source_in_column};
use crate::sections::Game;
use crate::table::{ErrorAt, Table};
use crate::{Error, Format, Hints, Input, decode, decompress};

/// How a file is read.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The format.
    pub format: Format,
    /// Whether only the shape of the first rows chose between a contest file and an edge list.
    pub is_inferred: bool,
    /// Whether a column says that some rows lead both ways.
    pub has_two_way_rows: bool,
    sample: Arc<Sample>,
    hints: Box<Hints>,
    game: Game,
}

impl Reading {
    /// Decodes `input`, and detects its format.
    pub(crate) fn detect<'a>(
        mut input: Input<'a>,
        hints: &Hints,
        game: Game,
    ) -> Result<(Input<'a>, Self), Error> {
        // A validator must see every byte, and call any other text a bad contest file.
        let sample = if hints.strict {
            (input, _) = decompress(input)?;
            Sample::default().fill(&mut input)?
        } else {
            input = decode(input)?;
            Sample::read(&mut input, hints.comments)?
        };
        let detected = format::detect_format(&sample, hints, game);
        let (format, is_inferred) = *detected.as_ref().unwrap_or(&(Format::Edges, false));
        let reading = Self {
            format,
            is_inferred,
            has_two_way_rows: false,
            sample: sample.into(),
            hints: hints.clone().into(),
            game,
        };
        detected.map_err(|error| reading.add_context(error.locate(&input)))?;
        Ok((input, reading))
    }

    /// Detects how a table is written. Returns the offset of its first row in `input` too.
    pub(crate) fn detect_table(
        &mut self,
        input: &mut Input<'_>,
    ) -> Result<(Table, usize, DeferredValidator), Error> {
        if self.format == Format::MatrixMarket {
            return Ok((matrix_market::read_header(input)?, 0, Default::default()));
        }
        let locate = |error: ErrorAt| error.locate(input);
        let layout = Layout::detect_for_graph(&self.sample, &self.hints, self.format, self.game);
        let layout = layout.map_err(locate)?;
        let (_, validator) = layout.check(self.is_inferred).map_err(locate)?;
        let is_two_way = |row: &Row<'_>| layout.table.is_two_way(&row.cells);
        self.has_two_way_rows = layout.rows.iter().any(is_two_way);
        Ok((layout.table, layout.start, validator))
    }

    /// Adds to an error of this file's reader its [format](Error::inferred_format) and its
    /// [suggestions](Error::suggestions). [`Edges`](crate::Edges) do that themselves.
    #[must_use]
    pub fn add_context(&self, mut error: Error) -> Error {
        error.inferred_format = self.is_inferred.then_some(self.format);
        if self.format != Format::MatrixMarket {
            error.suggestions = self.list_survivors(error.fault());
        }
        error
    }
}
