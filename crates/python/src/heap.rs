//! Heap games.

use grundy_heap::{HeapGame as Game, ResourceError};
use grundy_runtime::{budget, memory::reserve};
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::error::{convert_resource_error, create_value_error};
use crate::worker::{Array, collect_list, run};

#[pyclass(module = "grundy._core")]
pub(crate) struct HeapGame(Game);

#[pymethods]
impl HeapGame {
    #[new]
    fn new(rule: &str) -> PyResult<Self> {
        Ok(Self(Game::new(rule.parse().map_err(create_value_error)?)))
    }

    fn find_value(&mut self, py: Python<'_>, heap: u64) -> PyResult<u64> {
        match self.0.sequence().get(heap) {
            Some(value) => Ok(value.0),
            None => Ok(query(py, || self.0.value(heap))?.0),
        }
    }

    fn find_values<'py>(&mut self, py: Python<'py>, count: usize) -> PyResult<Array<'py, i64>> {
        let values = query(py, || {
            let nimbers = self.0.values(count)?.into_iter();
            Ok(Vec::from_iter(nimbers.map(|value| value.0.cast_signed())))
        })?;
        Ok(values.into_pyarray(py))
    }

    fn find_period(&mut self, py: Python<'_>, max_heap: Option<u64>) -> PyResult<Option<[u64; 2]>> {
        let max_heap = max_heap.unwrap_or(Game::DEFAULT_MAX_HEAP);
        let period = query(py, || self.0.find_period(max_heap))?;
        Ok(period.map(|period| [period.preperiod, period.period]))
    }

    /// Returns the first `count` moves, each as a heap and its parts.
    fn find_winning_moves<'py>(
        &mut self,
        py: Python<'py>,
        heaps: Vec<u64>,
        count: usize,
    ) -> PyResult<Bound<'py, PyList>> {
        let mut moves = Vec::new();
        query(py, || {
            reserve(&mut moves, count);
            let all_moves = self.0.winning_moves(&heaps)?;
            moves.extend(all_moves.take(count).inspect(|_| budget::checkpoint()));
            Ok(())
        })?;
        collect_list(py, moves.iter().map(|it| (it.heap(), it.parts())))
    }
}

fn query<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, ResourceError> + Send,
) -> PyResult<T> {
    run(py, || work().map_err(convert_resource_error))
}
