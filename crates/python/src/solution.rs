//! The queries about a solved graph.

use std::sync::Mutex;

use grundy_runtime::memory::allocate_empty;
use grundy_runtime::{budget, tasks::lock};
use grundy_values::{Csr, Position, SumSolution, Value, Values};
use numpy::IntoPyArray;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::source::Source;
use crate::worker::{Array, collect_list, run};

pub(crate) enum Game {
    /// The source is locked on a pool only, so that no thread waits for it with the GIL.
    Graph(Values, Mutex<Source>),
    Sums(SumSolution),
}

#[pyclass(frozen, module = "grundy._core")]
pub(crate) struct Solution(pub(crate) Game);

#[pymethods]
impl Solution {
    /// Returns the finite value, or else `None` and the exits.
    fn get_value(&self, node: u32) -> (Option<u64>, Vec<u64>) {
        match self.values().value(node) {
            Value::Finite(value) => (Some(value.0), Vec::new()),
            Value::Infinite(exits) => (None, exits.iter().map(|exit| exit.0).collect()),
        }
    }

    /// An infinite value is -1.
    fn copy_values<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, i64>> {
        let values = run(py, || {
            let mut values = allocate_empty(self.values().len() as usize);
            values.extend((0..self.values().len()).map(|node| {
                budget::checkpoint();
                self.get_value(node).0.map_or(-1, u64::cast_signed)
            }));
            Ok(values)
        })?;
        Ok(values.into_pyarray(py))
    }

    /// Returns the source and the target of each edge in turn.
    fn copy_edges<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, u32>> {
        let Game::Graph(_, source) = &self.0 else {
            return Err(PyTypeError::new_err("cannot pickle a solution of sums"));
        };
        let cells = run(py, || {
            let Ok(graph) = Csr::build(lock(source).store()?);
            let mut cells = allocate_empty(2 * graph.targets().len());
            for edge in graph.edges() {
                budget::checkpoint();
                cells.extend([edge.source, edge.target]);
            }
            Ok(cells)
        })?;
        Ok(cells.into_pyarray(py))
    }

    fn find_outcome(&self, piles: Vec<(u32, u64)>) -> &'static str {
        self.values().outcome_of_piles(&piles).as_str()
    }

    /// Returns each move as a node and the parts that replace it.
    fn find_winning_moves<'py>(
        &self,
        py: Python<'py>,
        piles: Vec<(u32, u64)>,
    ) -> PyResult<Bound<'py, PyList>> {
        let moves: Vec<_> = run(py, || match &self.0 {
            Game::Graph(values, source) => {
                let moves = values.winning_moves_of_piles(&piles, lock(source).store()?);
                let moves = moves.iter().map(|edge| (edge.source, vec![edge.target]));
                Ok(moves.collect())
            }
            Game::Sums(solution) => {
                let position = create_position(&piles);
                let moves = solution.winning_moves(&position);
                Ok(moves.map(|winning| (winning.from, winning.parts)).collect())
            }
        })?;
        collect_list(py, moves)
    }

    fn count_winning_removals(&self, py: Python<'_>, piles: Vec<(u32, u64)>) -> PyResult<u64> {
        run(py, || {
            let position = create_position(&piles);
            Ok(self.values().count_winning_removals(&position))
        })
    }
}

impl Solution {
    fn values(&self) -> &Values {
        match &self.0 {
            Game::Graph(values, _) => values,
            Game::Sums(solution) => solution,
        }
    }
}

fn create_position(piles: &[(u32, u64)]) -> Position {
    let mut position = Position::new();
    for &(node, count) in piles {
        position.add(node, count);
    }
    position
}
