//! Where a graph's edges are: in a file, in a NumPy array, or stored.

use std::fmt::Display;
use std::fs::File;
use std::path::PathBuf;

use grundy_csr::feed::{Stopped, with_erased_source};
use grundy_csr::{EdgeArray, EdgeSource, Rows};
use grundy_formats::contest::Numbering;
use grundy_formats::{Edges, Format, Graph, Hints, Input, Integrity};
use grundy_runtime::file::FileWatch;
use numpy::prelude::*;
use numpy::{Element, PyArray2};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::{convert_read_error, create_value_error};
use crate::worker::run;

pub(crate) type ErasedSource<'a> = &'a mut dyn EdgeSource<Error = Stopped>;

pub(crate) enum Source {
    File(Box<Edges<'static>>, FileContext),
    /// The Python array owns the memory that the first field reads.
    Array(EdgeArray<'static>, #[expect(dead_code)] Py<PyAny>),
    Stored(Rows),
}

/// Converts the keyword arguments that say how a file is written.
pub(crate) fn parse_hints(options: &Bound<'_, PyDict>) -> PyResult<Hints> {
    let mut hints = Hints::default();
    for (keyword, value) in options.iter().filter(|(_, value)| !value.is_none()) {
        let reject = |cause: &dyn Display| create_value_error(format!("{keyword}: {cause}"));
        match keyword.extract()? {
            "format" => {
                let name: &str = value.extract()?;
                let format = Format::ALL.into_iter().find(|format| format.name() == name);
                let cause = format!("expected one of {:?}", Format::ALL.map(Format::name));
                hints.format = Some(format.ok_or_else(|| reject(&cause))?);
            }
            "sections" => {
                let sections = str::parse(value.extract()?);
                hints.sections = Some(sections.map_err(|cause| reject(&cause))?);
            }
            "delimiter" => {
                let delimiter = Hints::parse_delimiter(value.extract()?);
                hints.delimiter = Some(delimiter.map_err(|cause| reject(&cause))?);
            }
            "zero_based" if value.extract()? => hints.numbering = Numbering::FromZero,
            "zero_based" => {}
            "names" => hints.names = value.extract()?,
            "header" => hints.header = value.extract()?,
            "columns" => hints.columns = value.extract()?,
            "comments" => hints.comments = value.extract()?,
            "directed" => hints.directed = value.extract()?,
            _ => return Err(PyTypeError::new_err(format!("unknown option {keyword:?}"))),
        }
    }
    Ok(hints)
}

/// What can overrule the result of reading a file.
pub(crate) struct FileContext {
    path: PathBuf,
    watch: FileWatch,
    integrity: Option<Integrity<'static>>,
}

impl FileContext {
    /// The file is not mapped: truncating a mapped file would end the interpreter with `SIGBUS`.
    pub(crate) fn open(path: PathBuf, mut hints: Hints) -> PyResult<(Graph<'static>, Self)> {
        hints.extension = grundy_formats::extension(&path).map(str::to_owned);
        let open = || {
            let file = File::open(&path)?;
            let watch = FileWatch::new(&file)?;
            grundy_formats::decompress(Input::from_file(file)).map(|opened| (watch, opened))
        };
        let (watch, (input, integrity)) =
            open().map_err(|error| convert_read_error(&path, error))?;
        let integrity = Some(integrity);
        let mut context = Self {
            path,
            watch,
            integrity,
        };
        Ok((context.check(Graph::open(input, &hints))?, context))
    }

    /// A change to the file, or damage to its compressed form, often shows as a syntax error first.
    pub(crate) fn check<T>(&mut self, result: Result<T, grundy_formats::Error>) -> PyResult<T> {
        let mut check = || {
            self.watch.check_unchanged()?;
            let integrity = self.integrity.take_if(|_| result.is_err());
            integrity.map_or(Ok(()), Integrity::check)
        };
        check()
            .and(result)
            .map_err(|error| convert_read_error(&self.path, error))
    }
}

impl Source {
    pub(crate) fn read<T>(&mut self, work: impl FnOnce(ErasedSource<'_>) -> T) -> PyResult<T> {
        let Ok(result) = match self {
            Self::File(edges, context) => {
                return context.check(with_erased_source(&mut **edges, work));
            }
            Self::Array(edges, _) => with_erased_source(edges, work),
            Self::Stored(rows) => with_erased_source(rows, work),
        };
        Ok(result)
    }

    /// Stores the edges unless they are stored already, and releases the file or the array.
    pub(crate) fn store(&mut self) -> PyResult<&Rows> {
        let Ok(rows) = match self {
            Self::Stored(rows) => return Ok(rows),
            Self::File(edges, context) => Ok(context.check(Rows::build(&mut **edges))?),
            Self::Array(edges, _) if edges.is_unchanged() => Rows::build(edges),
            Self::Array(..) => {
                return Err(create_value_error("the array changed after it was solved"));
            }
        };
        *self = Self::Stored(rows);
        self.store()
    }
}

/// Reads an aligned (M, 2) array in place, in C or Fortran order. The result belongs in a
/// [`Source::Array`], beside `array`.
pub(crate) fn borrow_array<T: Element + Copy + Into<u64> + 'static>(
    array: &Bound<'_, PyArray2<T>>,
    min_node_count: u32,
) -> PyResult<EdgeArray<'static>> {
    #[allow(unsafe_code)]
    // SAFETY: the source's reference to the array keeps NumPy from freeing or resizing its buffer. As
    // in NumPy's own functions, other threads must not write to it during a call.
    let cells: &'static [T] = unsafe { &*std::ptr::from_ref(array.as_slice()?) };
    let (len, has_c_order) = (cells.len() / 2, array.is_c_contiguous());
    let (pairs, (sources, targets)) = (cells.as_chunks::<2>().0, cells.split_at(len));
    run(array.py(), || match has_c_order {
        true => Ok(EdgeArray::new(len, min_node_count, move |range| {
            pairs[range]
                .iter()
                .map(|&[source, target]| [source.into(), target.into()])
        })),
        false => Ok(EdgeArray::new(len, min_node_count, move |range| {
            let pairs = sources[range.clone()].iter().zip(&targets[range]);
            pairs.map(|(&source, &target)| [source.into(), target.into()])
        })),
    })
}
