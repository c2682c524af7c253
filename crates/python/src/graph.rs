//! A graph that has been opened, and that one call then solves.

use std::path::PathBuf;
use std::sync::Mutex;

use grundy_csr::{EdgeSource, feed::Stopped};
use grundy_formats::{Format, LabelCell, Labels};
use grundy_runtime::memory::allocate_empty;
use grundy_runtime::{budget, tasks::lock};
use grundy_values::{Error, Method, Outcome, Play, Rows, Strategy, Values};
use grundy_values::{solve, solve_sums, solve_with_cycles, strategy};
use numpy::{IntoPyArray, PyArray1, PyArray2};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyRange, PyString};

use crate::error::convert_solver_error;
use crate::solution::{Game, Solution};
use crate::source::{ErasedSource, FileContext, Source, borrow_array, parse_hints};
use crate::worker::{Array, collect_list, run};

/// A smaller graph is stored at once, so that its solution does not depend on its file or array.
const MIN_REPLAYED_EDGES: u64 = 1 << 18;
/// Python passes an outcome as its index here.
const OUTCOMES: [Outcome; 3] = [Outcome::Win, Outcome::Lose, Outcome::Draw];

#[pyclass(frozen, module = "grundy._core")]
pub(crate) struct Graph {
    source: Mutex<Option<Source>>,
    labels: Option<LabelCell>,
    #[pyo3(get)]
    has_sums: bool,
}

#[pymethods]
impl Graph {
    /// Returns the graph, and the file's stone counts if it has any.
    #[staticmethod]
    fn open<'py>(
        path: PathBuf,
        options: &Bound<'py, PyDict>,
    ) -> PyResult<(Self, Option<Array<'py, u64>>)> {
        let (py, hints) = (options.py(), parse_hints(options)?);
        let (file, context) = run(py, || FileContext::open(path, hints))?;
        let graph = Self {
            source: Mutex::new(Some(Source::File(Box::new(file.edges), context))),
            labels: Some(file.labels),
            has_sums: file.reading.format == Format::Sums,
        };
        Ok((graph, file.stones.map(|counts| counts.into_pyarray(py))))
    }

    /// Returns the graph, its number of ids, and the number of each node unless those are the ids.
    #[staticmethod]
    fn from_array<'py>(
        array: &Bound<'py, PyAny>,
        min_node_count: u32,
    ) -> PyResult<(Self, u32, Option<Array<'py, u64>>)> {
        let edges = match array.cast::<PyArray2<u32>>() {
            Ok(array) => borrow_array(array, min_node_count)?,
            Err(_) => borrow_array(array.cast::<PyArray2<u64>>()?, min_node_count)?,
        };
        let (py, id_count) = (array.py(), edges.node_count());
        let numbers = run(py, || Ok(edges.numbers()))?;
        let graph = Self {
            source: Mutex::new(Some(Source::Array(edges, array.clone().unbind()))),
            labels: None,
            has_sums: false,
        };
        Ok((graph, id_count, numbers.map(|it| it.into_pyarray(py))))
    }

    /// The labels of a file whose edges have been read. A name that is not UTF-8 stays `bytes`.
    fn read_labels<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let labels = self.labels.as_ref().and_then(LabelCell::get);
        let decode = |name| {
            PyString::from_bytes(py, name)
                .map_or_else(|_| PyBytes::new(py, name).into_any(), Bound::into_any)
        };
        match labels.expect("the file has been read") {
            &Labels::Range { first, count } => {
                let bounds = (first, u128::from(first) + u128::from(count));
                py.get_type::<PyRange>().call1(bounds)
            }
            Labels::Numbers(numbers) => Ok(PyArray1::from_slice(py, numbers.as_slice()).into_any()),
            Labels::Names(names) => Ok(collect_list(py, names.iter().map(decode))?.into_any()),
        }
    }

    fn store(&self, py: Python<'_>) -> PyResult<()> {
        let mut source = self.take_source();
        run(py, || source.store().map(drop))?;
        *lock(&self.source) = Some(source);
        Ok(())
    }

    fn solve(&self, py: Python<'_>, allow_cycles: bool) -> PyResult<Solution> {
        run(py, || match self.take_source() {
            Source::File(edges, mut context) if self.has_sums => {
                let result = match solve_sums(edges.into_moves()) {
                    Err(Error::Source(error)) => Err(error),
                    result => Ok(result),
                };
                let solution = context.check(result)?.map_err(convert_solver_error)?;
                Ok(Solution(Game::Sums(solution)))
            }
            mut source => {
                let result = source.read(|edges| solve_edges(edges, allow_cycles))?;
                let (values, rows) = result.map_err(convert_solver_error)?;
                let source = Mutex::new(rows.map_or(source, Source::Stored));
                Ok(Solution(Game::Graph(values, source)))
            }
        })
    }

    /// Returns the outcome, the remoteness and the best move of each node, with -1 for none.
    fn find_strategy<'py>(
        &self,
        py: Python<'py>,
        misere: bool,
        ends: Vec<(u32, usize)>,
        allow_cycles: bool,
    ) -> PyResult<[Array<'py, i64>; 3]> {
        let get_end = |(node, index): (u32, usize)| (node, OUTCOMES[index]);
        let ends = ends.into_iter().map(get_end).collect();
        let play = Play {
            misere,
            ends,
            allow_cycles,
        };
        let columns = run(py, || {
            let mut source = self.take_source();
            let result = source.read(|edges| strategy(edges, &play, Method::Auto))?;
            Ok(collect_columns(&result.map_err(convert_solver_error)?))
        })?;
        Ok(columns.map(|column| column.into_pyarray(py)))
    }
}

impl Graph {
    fn take_source(&self) -> Source {
        lock(&self.source).take().expect("a graph is solved once")
    }
}

/// Returns the rows too if the source cannot be read again, or is small.
fn solve_edges(
    edges: ErasedSource<'_>,
    allow_cycles: bool,
) -> Result<(Values, Option<Rows>), Error<Stopped>> {
    let can_replay = edges.can_replay();
    let solution = match allow_cycles {
        true => solve_with_cycles(edges, Method::Auto)?,
        false => solve(edges, Method::Auto)?,
    };
    if can_replay && solution.edge_count() >= MIN_REPLAYED_EDGES {
        return Ok((solution.into_values(), None));
    }
    let (values, rows) = solution.into_rows().map_err(Error::Source)?;
    Ok((values, Some(rows)))
}

fn collect_columns(strategy: &Strategy) -> [Vec<i64>; 3] {
    let mut columns = [(); 3].map(|()| allocate_empty(strategy.len() as usize));
    for advice in (0..strategy.len()).map(|node| strategy.get(node)) {
        budget::checkpoint();
        columns[0].push(advice.outcome as i64);
        columns[1].push(advice.moves.map_or(-1, i64::from));
        columns[2].push(advice.next.map_or(-1, i64::from));
    }
    columns
}
