//! Staircase Nim on a tree.

use grundy_runtime::memory::reserve;
use grundy_tree::{Error, Position, Toward, Tree};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::error::{CycleError, create_value_error};
use crate::worker::{collect_list, run};

#[pyclass(frozen, module = "grundy._core")]
pub(crate) struct TreePosition(Position);

#[pymethods]
impl TreePosition {
    #[new]
    fn new(
        parents: PyReadonlyArray1<'_, u32>,
        counts: PyReadonlyArray1<'_, u64>,
        is_toward_root: bool,
    ) -> PyResult<Self> {
        let toward = if is_toward_root {
            Toward::Root
        } else {
            Toward::Leaves
        };
        let (py, parents, counts) = (parents.py(), parents.as_slice()?, counts.as_slice()?);
        run(py, || {
            match Tree::from_parents(parents, toward).and_then(|tree| Position::new(tree, counts)) {
                Ok(position) => Ok(Self(position)),
                Err(Error::Cycle(nodes)) => Err(CycleError::new_err((nodes,))),
                Err(error) => Err(create_value_error(error)),
            }
        })
    }

    fn get_outcome(&self) -> &'static str {
        self.0.outcome().as_str()
    }

    fn find_winning_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let moves = run(py, || {
            let mut moves = Vec::new();
            for winning in self.0.winning_moves(..) {
                reserve(&mut moves, 1);
                moves.push((winning.from, winning.to, winning.stones));
            }
            Ok(moves)
        })?;
        collect_list(py, moves)
    }

    fn count_winning_swaps(&self, py: Python<'_>) -> PyResult<u64> {
        run(py, || Ok(self.0.count_winning_swaps()))
    }
}
