"""Opens each kind of graph."""

import os
from collections.abc import Iterator, Mapping
from collections.abc import Set as AbstractSet
from contextlib import contextmanager
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._common import CycleError, check_collection
from ._table import Labels, get_label

MAX_NODES = 2**32 - 2


class OpenedGraph:
    """A native graph, and the caller's object for each of its nodes."""

    def __init__(self, graph: Any, read_options: dict[str, Any]) -> None:
        self.counts: NDArray[np.uint64] | None = None
        self._labels: Labels | None = None
        if isinstance(graph, str | bytes | os.PathLike):
            self.core, self.counts = _core.Graph.open(os.fsdecode(graph), read_options)
        elif read_options:
            raise ValueError(f"{', '.join(read_options)} can be passed only with a path")
        elif hasattr(graph, "adjacency"):
            self._open_interned(graph, graph.adjacency(), has_lists=True)
        elif hasattr(graph, "tocsr"):
            self._open_matrix(graph)
        elif isinstance(graph, AbstractSet):  # NetworkX's view of edges is a mapping too.
            self._open_interned((), graph)
        elif isinstance(graph, Mapping):
            self._open_interned(graph, graph.items(), has_lists=True)
        elif hasattr(graph, "__array__"):
            self._open_table(graph)
        else:
            self._open_interned((), check_collection(graph, "graph"))

    def read_labels(self) -> Labels:
        """A file's labels are known only after its edges have been read."""
        if self._labels is None:
            self._labels = self.core.read_labels()
        return self._labels

    @contextmanager
    def translate_errors(self) -> Iterator[None]:
        """Replaces the indices in a native error by their nodes."""
        try:
            yield
        except CycleError as error:
            labels = self.read_labels()
            renamed = CycleError([get_label(labels, index) for index in error.cycle])
            if not self.core.has_sums:
                renamed.add_note("hint: pass allow_cycles=True to count endless play as a draw")
            raise renamed from None
        except _core.InvalidEnd as error:
            node = get_label(self.read_labels(), error.args[0])
            raise ValueError(f"ends: node {node!r} is not an end, since it has moves") from None

    def _open_interned(self, nodes: Any, rows: Any, has_lists: bool = False) -> None:
        self._labels, cells = _core.intern_graph(nodes, rows, has_lists)
        self.core, _, _ = _core.Graph.from_array(cells.reshape(-1, 2), len(self._labels))

    def _open_matrix(self, matrix: Any) -> None:
        node_count = matrix.shape[0]
        if matrix.shape != (node_count, node_count) or node_count > MAX_NODES:
            raise ValueError(f"a matrix must be square and below 2**32 - 1 rows: {matrix.shape}")
        # The conversion adds up repeated entries, and `nonzero` skips explicit zeros.
        self._open_integers(np.array(matrix.tocsr().nonzero()).T, node_count)

    def _open_table(self, table: Any) -> None:
        if {"source", "target"} <= set(getattr(table, "columns", ())):
            table = table[["source", "target"]]
        array = np.asarray(table)
        if array.ndim != 2 or array.shape[1] != 2:
            raise ValueError(f"an array of edges must have the shape (M, 2), not {array.shape}")
        if np.ma.is_masked(table) or (hasattr(table, "isna") and table.isna().any(axis=None)):
            raise ValueError("an array of edges must have no missing values")
        if array.dtype.kind == "f":
            exact_bound = 2.0 ** min(np.finfo(array.dtype).nmant + 1, 53)
            if not np.all((array == np.trunc(array)) & (np.abs(array) < exact_bound)):
                raise ValueError(f"floats must be whole numbers below {exact_bound:.0f}")
            self._open_integers(array.astype(np.int64))
        elif array.dtype.kind in "iu":
            self._open_integers(array)
        elif array.dtype.kind in "OSTU":
            self._open_interned((), (row.tolist() for row in array))
        else:
            raise ValueError(f"an array of edges cannot have the dtype {array.dtype}")

    def _open_integers(self, array: NDArray[Any], min_node_count: int = 0) -> None:
        size = max(array.itemsize, 4)
        order: Literal["C", "F"] = "F" if array.flags.f_contiguous else "C"
        array = np.require(array, f"={array.dtype.kind}{size}", ["A", order])
        self.core, id_count, numbers = _core.Graph.from_array(
            array.view(f"u{size}"), min_node_count
        )
        if numbers is None:
            self._labels = range(id_count)
        elif array.dtype.kind == "i" and numbers[-1] > np.iinfo(array.dtype).max:
            # The negative numbers were sorted last, so a binary search would miss them.
            self._labels = numbers.astype(array.dtype).tolist()
        else:
            self._labels = numbers
