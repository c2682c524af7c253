//! The search of `grundy-rules` on a rule that is written in Python.

use std::sync::{Arc, Mutex};

use grundy_rules::{Error, Moves};
use grundy_runtime::tasks::lock;
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyString, PyTuple};
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit};

use crate::error::{CycleError, catch_panic};
use crate::intern::Interner;
use crate::worker::read_memory_limit;

/// About the memory of a small tuple and its entries in the interner and the search.
const BYTES_PER_OBJECT: u64 = 400;
/// Keeping a move is much cheaper than calling a Python rule again. These take about 200 MB.
const MAX_STACK_LEN: usize = 1 << 23;

/// A non-negative `int` is itself, and any other object is the complement of its interned index.
type State = i64;
type Rule = Box<dyn Fn(&State, &mut Moves<State>) + Send + Sync>;
type Search = grundy_rules::Solver<'static, State, Rule>;

/// A move that leaves any number of states, which are then played side by side.
// It is native since a rule creates one for each move.
#[pyclass(frozen, generic, module = "grundy")]
pub(crate) struct Sum {
    /// The states, as a tuple.
    #[pyo3(get)]
    parts: Py<PyTuple>,
}

#[pymethods]
impl Sum {
    #[new]
    #[pyo3(signature = (*parts))]
    fn new(parts: Py<PyTuple>) -> Self {
        Self { parts }
    }

    fn __getnewargs__(&self) -> &Py<PyTuple> {
        &self.parts
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<impl IntoPyObject<'py> + use<'py>> {
        self.parts.bind(py).try_iter()
    }

    fn __eq__(&self, other: &Bound<'_, Self>) -> PyResult<bool> {
        self.parts.bind(other.py()).eq(&other.get().parts)
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        self.parts.bind(py).hash()
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        let parts = Vec::from_iter(self.parts.bind(py).iter().map(|part| format!("{part:?}")));
        format!("Sum({})", parts.join(", "))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.parts)
    }
}

/// What the search's rule shares with the solver.
struct Game {
    rule: Py<PyAny>,
    interner: Interner,
    /// The search cannot see the memory of Python objects.
    max_object_count: u64,
    /// The exception that has cancelled the search.
    error: Mutex<Option<PyErr>>,
}

impl Game {
    fn encode(&self, object: &Bound<'_, PyAny>) -> PyResult<State> {
        if object.is_exact_instance_of::<PyInt>()
            && let Ok(number @ 0..) = object.extract()
        {
            return Ok(number);
        }
        match self.interner.intern(object)? {
            index if u64::from(index) < self.max_object_count => Ok(!State::from(index)),
            count => Err(PyMemoryError::new_err(format!(
                "the game has over {count} states"
            ))),
        }
    }

    fn decode<'py>(&self, py: Python<'py>, state: State) -> PyResult<Bound<'py, PyAny>> {
        match state {
            0.. => state.into_bound_py_any(py),
            _ => self.interner.objects.bind(py).get_item(!state as usize),
        }
    }

    fn decode_all<'py>(
        &self,
        py: Python<'py>,
        states: Vec<State>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        states
            .into_iter()
            .map(|state| self.decode(py, state))
            .collect()
    }

    fn list_moves(&self, py: Python<'_>, state: State, moves: &mut Moves<State>) -> PyResult<()> {
        let targets = self.rule.bind(py).call1((self.decode(py, state)?,))?;
        if targets.is_instance_of::<PyString>() {
            return Err(PyValueError::new_err(
                "rule must return states, not one string",
            ));
        }
        let mut parts = Vec::new();
        for (index, target) in targets.try_iter()?.enumerate() {
            // A built-in rule or iterator runs no bytecode, and so no signal handler.
            if index % 1024 == 0 {
                py.check_signals()?;
            }
            let target = target?;
            let Ok(sum) = target.cast_exact::<Sum>() else {
                moves.to(self.encode(&target)?);
                continue;
            };
            for part in sum.get().parts.bind(py).iter_borrowed() {
                parts.push(self.encode(&part)?);
            }
            moves.split(parts.drain(..));
        }
        Ok(())
    }
}

#[pyclass(module = "grundy._core")]
pub(crate) struct Solver {
    search: Search,
    game: Arc<Game>,
}

#[pymethods]
impl Solver {
    #[new]
    fn new(py: Python<'_>, rule: Py<PyAny>, pruned: bool) -> Self {
        let game = Arc::new(Game {
            rule,
            interner: Interner::new(py),
            max_object_count: read_memory_limit() / BYTES_PER_OBJECT,
            error: Mutex::default(),
        });
        let shared_game = Arc::clone(&game);
        let rule: Rule = Box::new(move |&state, moves| {
            if let Err(error) = Python::attach(|py| shared_game.list_moves(py, state, moves)) {
                *lock(&shared_game.error) = Some(error);
                moves.cancel();
            }
        });
        let search = if pruned {
            Search::pruned(rule)
        } else {
            Search::new(rule)
        };
        let search = search.with_max_threads(1).with_max_stack_len(MAX_STACK_LEN);
        Self { search, game }
    }

    fn find_value(&mut self, states: &Bound<'_, PyTuple>) -> PyResult<u64> {
        Ok(self.query(states, |search, states| search.sum(states))?.0)
    }

    fn find_outcome(&mut self, states: &Bound<'_, PyTuple>) -> PyResult<&'static str> {
        Ok(self
            .query(states, |search, states| search.outcome(states))?
            .as_str())
    }

    /// Returns each move as an index into `states`, and the parts that replace that state.
    fn find_winning_moves<'py>(
        &mut self,
        states: &Bound<'py, PyTuple>,
    ) -> PyResult<Vec<(usize, Vec<Bound<'py, PyAny>>)>> {
        let moves = self.query(states, |search, states| search.winning_moves(states))?;
        let decode_parts = |parts| self.game.decode_all(states.py(), parts);
        moves
            .into_iter()
            .map(|it| Ok((it.state, decode_parts(it.parts)?)))
            .collect()
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.game.rule)?;
        visit.call(&self.game.interner.indices)?;
        visit.call(&self.game.interner.objects)
    }
}

impl Solver {
    fn query<T>(
        &mut self,
        states: &Bound<'_, PyTuple>,
        query: impl FnOnce(&mut Search, Vec<State>) -> Result<T, Error<State>>,
    ) -> PyResult<T> {
        let encoded = states.iter().map(|state| self.game.encode(&state));
        let encoded = encoded.collect::<PyResult<_>>()?;
        let result = catch_panic(|| Ok(query(&mut self.search, encoded)))?;
        match (lock(&self.game.error).take(), result) {
            (Some(error), _) => Err(error),
            (None, Ok(answer)) => Ok(answer),
            (None, Err(Error::Cycle(cycle))) => {
                let cycle = self.game.decode_all(states.py(), cycle)?;
                Err(CycleError::new_err((cycle.into_py_any(states.py())?,)))
            }
            (None, Err(error)) => Err(PyMemoryError::new_err(error.to_string())),
        }
    }
}
