//! Numbers the caller's objects, in the order in which they appear.

use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyList, PyString};

use crate::error::create_value_error;

/// The objects so far. They are held in Python containers, which the garbage collector can traverse.
pub(crate) struct Interner {
    pub(crate) indices: Py<PyDict>,
    pub(crate) objects: Py<PyList>,
}

impl Interner {
    pub(crate) fn new(py: Python<'_>) -> Self {
        let (indices, objects) = (PyDict::new(py).unbind(), PyList::empty(py).unbind());
        Self { indices, objects }
    }

    pub(crate) fn intern(&self, object: &Bound<'_, PyAny>) -> PyResult<u32> {
        let (indices, objects) = (
            self.indices.bind(object.py()),
            self.objects.bind(object.py()),
        );
        if let Some(index) = indices.get_item(object)? {
            return index.extract();
        }
        let index = u32::try_from(objects.len())?;
        objects.append(object)?;
        indices.set_item(object, index)?;
        Ok(index)
    }
}

/// Collects the edges of a graph between indices.
struct EdgeCollector {
    interner: Interner,
    /// One more than the index of each small `int`, which saves the dictionary's cache misses.
    int_cache: Vec<u32>,
    cells: Vec<u32>,
}

impl EdgeCollector {
    fn intern(&mut self, node: &Bound<'_, PyAny>) -> PyResult<u32> {
        let number = node
            .cast_exact::<PyInt>()
            .ok()
            .and_then(|it| it.extract::<i64>().ok());
        let Some(entry) = number.and_then(|it| self.int_cache.get_mut(it as usize)) else {
            return self.interner.intern(node);
        };
        if *entry == 0 {
            *entry = self.interner.intern(node)? + 1;
        }
        Ok(*entry - 1)
    }

    fn push_edge(&mut self, source: u32, target: &Bound<'_, PyAny>) -> PyResult<()> {
        if self.cells.len().is_multiple_of(1 << 10) {
            target.py().check_signals()?;
        }
        let edge = [source, self.intern(target)?];
        self.cells
            .try_reserve(2)
            .map_err(|_| PyMemoryError::new_err("too many edges"))?;
        self.cells.extend(edge);
        Ok(())
    }
}

/// Returns the nodes, of which `nodes` come first, and the source and the target of each edge in turn.
/// Each of `rows` is a node and its successors if `has_lists`, and an edge if not.
#[pyfunction]
pub(crate) fn intern_graph<'py>(
    nodes: &Bound<'py, PyAny>,
    rows: &Bound<'py, PyAny>,
    has_lists: bool,
) -> PyResult<(Py<PyList>, Bound<'py, PyArray1<u32>>)> {
    let mut collector = EdgeCollector {
        interner: Interner::new(rows.py()),
        int_cache: vec![0; 2 * nodes.len()?],
        cells: Vec::new(),
    };
    for node in nodes.try_iter()? {
        rows.py().check_signals()?;
        collector.intern(&node?)?;
    }
    for row in rows.try_iter()? {
        let row = row?;
        let pair = row.extract::<[Bound<'py, PyAny>; 2]>().ok();
        let Some([node, rest]) = pair.filter(|_| !row.is_instance_of::<PyString>()) else {
            return Err(create_value_error(format!(
                "an edge must be a pair, not {row:?}"
            )));
        };
        let source = collector.intern(&node)?;
        if !has_lists {
            collector.push_edge(source, &rest)?;
        } else if rest.is_instance_of::<PyString>() {
            return Err(create_value_error(format!(
                "{node:?} must map to nodes, not a string"
            )));
        } else {
            rest.try_iter()?
                .try_for_each(|target| collector.push_edge(source, &target?))?;
        }
    }
    Ok((
        collector.interner.objects,
        collector.cells.into_pyarray(rows.py()),
    ))
}
