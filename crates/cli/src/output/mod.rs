//! The output of a command: its destination, its compression and its syntax.

mod atomic_file;
mod compressor;
#[cfg(unix)]
mod descriptor;
mod field;
mod list;
mod npy;
mod report;
mod sink;

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, bail};
use grundy_runtime::file::is_regular_file;
use same_file::Handle;

use self::compressor::Compressor;
use self::field::Syntax;
pub(crate) use self::field::{Field, escape_invalid_utf8};
pub(crate) use self::npy::NpyType;
pub(crate) use self::report::Report;
use self::sink::Sink;
use crate::args::ReportOptions;
use crate::integrity;
use crate::origin::Origin;
use crate::usage::UsageError;

/// What a command writes.
#[derive(Clone, Copy)]
pub(crate) enum Content<'a> {
    /// A [`Report`] as text, JSON or CSV.
    Report(&'a ReportOptions),
    /// A report that calls [`Report::start_table`], and so may also be a NumPy array.
    Table(&'a ReportOptions),
    Picture,
    Binary,
}

/// An unbuffered writer whose errors name the destination.
#[derive(Default)]
pub(crate) struct Output {
    name: String,
    sink: Sink,
    compressor: Option<Compressor>,
    syntax: Syntax,
    row_limit: Option<u64>,
    /// What [`commit`](Self::commit) appends, to close the list of a report.
    trailer: &'static [u8],
    /// What goes to standard output once the file is complete.
    deferred_stdout: Vec<u8>,
}

impl Output {
    pub(crate) fn stdout() -> Self {
        Self {
            name: "standard output".to_owned(),
            ..Self::default()
        }
    }

    /// Opens `path`, or else standard output. Neither may be one of `inputs`. A file changes only on
    /// [`commit`](Self::commit).
    pub(crate) fn open(
        path: Option<&Path>,
        inputs: &[Origin<'_>],
        content: Content<'_>,
    ) -> Result<Self> {
        let (mut output, destination) = (Self::stdout(), Origin::new(path));
        let file_name = path.and_then(Path::file_name).unwrap_or_default();
        let file_name = file_name.to_string_lossy().to_ascii_lowercase();
        let mut extensions = file_name.split('.').skip(1).collect::<Vec<_>>();
        output.compressor = Compressor::for_extension(extensions.last().unwrap_or(&""))?;
        extensions.pop_if(|_| output.compressor.is_some());
        if let Content::Report(options) | Content::Table(options) = content {
            output.syntax = choose_syntax(extensions.pop(), options.json, content)?;
            output.row_limit = options.limit;
        }

        let stdout = Handle::stdout().ok();
        let stdout = stdout.filter(|handle| is_regular_file(handle.as_file()));
        output.check_not_input(stdout.as_ref(), inputs)?;
        if let Origin::Path(path) = destination {
            output.name = destination.to_string();
            let existing = identify_file(destination);
            output.check_not_input(existing.as_ref(), inputs)?;
            // `-o log >> log` must not replace the log.
            if existing.is_none() || existing != stdout {
                output.sink = Sink::open(path).map_err(|error| output.add_context(&error))?;
            }
        }
        // An output that is not writable fails now, before the work.
        output.flush()?;
        if matches!(content, Content::Binary) && output.sink.is_terminal() {
            bail!(UsageError(
                "a packed file is binary: write it to a file or a pipe"
            ));
        }
        Ok(output)
    }

    /// Completes the output.
    pub(crate) fn commit(mut self) -> io::Result<()> {
        self.write_all(self.trailer)?;
        if let Some(compressor) = self.compressor.take() {
            self.write_all(&compressor.finish()?)?;
        }
        self.flush()?;
        let result = std::mem::take(&mut self.sink).commit();
        result.map_err(|error| self.add_context(&error))?;
        Self::stdout().write_all(&self.deferred_stdout)
    }

    fn check_not_input(&self, file: Option<&Handle>, inputs: &[Origin<'_>]) -> Result<()> {
        let is_input = |&input: &Origin<'_>| identify_file(input).as_ref() == file;
        if file.is_some() && inputs.iter().any(is_input) {
            bail!("cannot write to {}: it is also an input", self.name);
        }
        Ok(())
    }

    fn add_context(&self, error: &io::Error) -> io::Error {
        let message = format!("cannot write to {}: {error}", self.name);
        io::Error::new(error.kind(), message)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        integrity::check_unchanged()?;
        let result = match &mut self.compressor {
            Some(compressor) => compressor.compress(bytes, &mut self.sink),
            None => self.sink.write(bytes),
        };
        result.map_err(|error| self.add_context(&error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush().map_err(|error| self.add_context(&error))
    }
}

fn choose_syntax(extension: Option<&str>, is_json: bool, content: Content<'_>) -> Result<Syntax> {
    Ok(match extension {
        Some("csv" | "npy") if is_json => {
            bail!(UsageError("--json cannot go to a .csv or .npy file"))
        }
        Some("npy") if matches!(content, Content::Table(_)) => Syntax::Npy,
        Some("npy") => bail!(UsageError(
            "only `values` and `strategy` write a .npy array"
        )),
        Some("csv") => Syntax::Csv,
        _ if is_json || extension == Some("json") => Syntax::Json,
        _ => Syntax::Text,
    })
}

/// The identity of a regular file. No other path is opened, since a FIFO would block.
fn identify_file(origin: Origin<'_>) -> Option<Handle> {
    match origin {
        Origin::Stdin => Handle::stdin().ok(),
        Origin::Path(path) if path.is_file() => Handle::from_path(path).ok(),
        Origin::Path(_) => None,
    }
}
