//! The errors of the crates as Python exceptions.

use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use grundy_formats::contest::Numbering;
use grundy_formats::{Fault, Hint};
use grundy_runtime::ResourceError;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pyo3::import_exception!(grundy, CycleError);
pyo3::create_exception!(_core, InvalidEnd, PyValueError, "This node has moves.");

pub(crate) fn create_value_error(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// PyO3's own `PanicException` would pass through `except Exception`.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(payload.downcast_ref().copied());
        let message = format!("internal error: {}", message.unwrap_or_default());
        Err(PyRuntimeError::new_err(message))
    })
}

pub(crate) fn convert_resource_error(error: ResourceError) -> PyErr {
    match error {
        ResourceError::Spill { .. } => PyOSError::new_err(error.to_string()),
        _ => PyMemoryError::new_err(error.to_string()),
    }
}

pub(crate) fn convert_solver_error<E>(error: grundy_values::Error<E>) -> PyErr
where
    grundy_values::Error<E>: Display,
{
    match error {
        grundy_values::Error::Cycle(nodes) => CycleError::new_err((nodes,)),
        grundy_values::Error::InvalidEnd(node) => InvalidEnd::new_err(node),
        error => create_value_error(error),
    }
}

/// Adds the keyword arguments for each reading that would pass the checks.
pub(crate) fn convert_read_error(path: &Path, error: impl Into<grundy_formats::Error>) -> PyErr {
    let error = error.into();
    let mut message = format!("{}: {error}", path.display());
    match error.fault() {
        Fault::Io(cause) => {
            let Some(number) = cause.raw_os_error() else {
                return PyOSError::new_err(message);
            };
            return PyOSError::new_err((number, cause.to_string(), path.as_os_str().to_owned()));
        }
        Fault::Inapplicable { hint, format } => {
            let keyword = format_keyword(hint);
            message = format!("{}: {keyword} does not apply to {format}", path.display());
        }
        _ => {}
    }
    for hints in error.suggestions() {
        let conditions = Vec::from_iter(hints.iter().map(Hint::to_string)).join(" and ");
        let keywords = Vec::from_iter(hints.iter().map(format_keyword)).join(", ");
        message += &format!("\nhint: if {conditions}, pass {keywords}");
    }
    PyValueError::new_err(message)
}

fn format_keyword(hint: &Hint) -> String {
    let format_flag = |name, value| format!("{name}={}", if value { "True" } else { "False" });
    match hint {
        Hint::Format(format) => format!("format={:?}", format.name()),
        Hint::Numbering(numbering) => format_flag("zero_based", *numbering == Numbering::FromZero),
        Hint::Sections(sections) => format!("sections=\"{sections}\""),
        Hint::Strict => format_flag("strict", true),
        Hint::Names => format_flag("names", true),
        Hint::Delimiter(delimiter) => format!("delimiter={delimiter:?}"),
        Hint::Header(has_header) => format_flag("header", *has_header),
        Hint::Columns([source, target]) => format!("columns=({source:?}, {target:?})"),
        Hint::Comments(are_comments) => format_flag("comments", *are_comments),
        Hint::Directed(is_directed) => format_flag("directed", *is_directed),
    }
}
