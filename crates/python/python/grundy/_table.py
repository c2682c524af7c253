"""The base class of results that have a row for each node."""

import html
import operator
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

# A range or an array ascends. A list holds any objects.
Labels = range | NDArray[np.uint64] | list[Any]

MAX_SHOWN_ROWS = 30


def get_label(labels: Labels, index: int) -> Any:
    return int(labels[index]) if isinstance(labels, np.ndarray) else labels[index]


class NodeIndex:
    """Maps the caller's nodes to indices."""

    def __init__(self, labels: Labels) -> None:
        self.labels = labels

    @cached_property
    def _indices(self) -> dict[Any, int]:
        return {node: index for index, node in enumerate(self.labels)}

    def find_index(self, node: Any) -> int:
        if isinstance(self.labels, list):
            return self._indices[node]
        if isinstance(node, int | np.integer):
            number = operator.index(node)
            index = bisect_left(self.labels, number)
            if index < len(self.labels) and self.labels[index] == number:
                return index
        raise KeyError(node)


class NodeTable(ABC):
    """A read-only table with a row for each node."""

    def __init__(self, index: NodeIndex) -> None:
        self._index = index

    @abstractmethod
    def _get_row(self, index: int) -> dict[str, Any]: ...

    @abstractmethod
    def _get_columns(self) -> dict[str, Any]: ...

    def _get_node(self, index: int) -> Any:
        return get_label(self._index.labels, index)

    @cached_property
    def nodes(self) -> Sequence[Any]:
        """All nodes, in the order of the rows."""
        labels = self._index.labels
        return labels.tolist() if isinstance(labels, np.ndarray) else labels[:]

    def keys(self) -> Sequence[Any]:
        """All nodes, so that `dict` accepts the table."""
        return self.nodes

    def to_pandas(self) -> Any:
        """Returns the table as a `pandas.DataFrame` that is indexed by node."""
        import pandas

        index = pandas.Index(self.nodes, name="node", tupleize_cols=False)
        return pandas.DataFrame(self._get_columns(), index=index)

    def __len__(self) -> int:
        return len(self._index.labels)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.nodes)

    def __contains__(self, node: object) -> bool:
        try:
            self._index.find_index(node)
        except KeyError:
            return False
        return True

    def _format_rows(self) -> list[list[str]]:
        """The headings and the first rows."""
        indices = range(min(len(self), MAX_SHOWN_ROWS))
        rows = [{"node": self._get_node(index), **self._get_row(index)} for index in indices]
        lines = [list(row) for row in rows[:1]] + [list(map(str, row.values())) for row in rows]
        return lines + [["..."]] * (len(self) > MAX_SHOWN_ROWS)

    def __repr__(self) -> str:
        lines = ["  ".join(cell.ljust(10) for cell in row).rstrip() for row in self._format_rows()]
        return "\n".join([f"<{type(self).__name__} with node count {len(self)}>", *lines])

    def _repr_html_(self) -> str:
        markup = f"<table><caption>Node count: {len(self)}</caption>"
        for index, row in enumerate(self._format_rows()):
            tag = "td" if index else "th"
            markup += f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in row)}</tr>"
        return markup + "</table>"
