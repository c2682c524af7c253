"""Best play for a single stone."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._common import Outcome
from ._graph import OpenedGraph
from ._table import NodeIndex, NodeTable

# In the order of the native module's indices.
OUTCOMES: tuple[Outcome, ...] = ("win", "lose", "draw")


class Advice(NamedTuple):
    """The outcome for the player to move, the number of moves in best play, and the best move.

    A draw has no `remoteness`, and a node without moves has no `next`.
    """

    outcome: Outcome
    remoteness: int | None
    next: Any


class Strategy(NodeTable):
    """The `Advice` for each node, as `strategy` returns it."""

    def __init__(self, index: NodeIndex, columns: list[NDArray[np.int64]]) -> None:
        super().__init__(index)
        self._outcomes, self._remoteness, self._next = columns

    def __getitem__(self, node: Any) -> Advice:
        return Advice(**self._get_row(self._index.find_index(node)))

    def line_from(self, node: Any) -> list[Any]:
        """The nodes of best play from `node` on, until it ends or would repeat a node."""
        index, line = self._index.find_index(node), {}
        while index >= 0 and index not in line:
            line[index] = self._get_node(index)
            index = int(self._next[index])
        return list(line.values())

    def _get_row(self, index: int) -> dict[str, Any]:
        remoteness, next_index = int(self._remoteness[index]), int(self._next[index])
        return {
            "outcome": OUTCOMES[self._outcomes[index]],
            "remoteness": remoteness if remoteness >= 0 else None,
            "next": self._get_node(next_index) if next_index >= 0 else None,
        }

    def _get_columns(self) -> dict[str, Any]:
        import pandas

        # Objects, so that a missing move does not turn large integers into floats. It has index -1.
        nodes = np.fromiter([*self.nodes, None], dtype=object)
        return {
            "outcome": pandas.Categorical.from_codes(self._outcomes, OUTCOMES),
            "remoteness": pandas.arrays.IntegerArray(self._remoteness, self._remoteness < 0),
            "next": nodes[self._next],
        }


def strategy(
    graph: Any,
    misere: bool = False,
    ends: Mapping[Any, Outcome] | None = None,
    allow_cycles: bool = False,
    **read_options: Any,
) -> Strategy:
    """Finds best play from every node: the winner hurries, and the loser delays.

    Whoever cannot move loses, or wins if `misere` is true. `ends` maps nodes without moves to other
    outcomes for the player to move there. The remaining arguments are those of `solve`.
    """
    opened, end_indices = OpenedGraph(graph, read_options), []
    if opened.core.has_sums:
        raise ValueError("a sums file has no strategy; pass it to solve")
    if ends is not None:
        opened.core.store()
        index = NodeIndex(opened.read_labels())
        for node, outcome in ends.items():
            if outcome not in OUTCOMES:
                raise ValueError(f"ends[{node!r}] must be one of {OUTCOMES}, not {outcome!r}")
            end_indices.append((index.find_index(node), OUTCOMES.index(outcome)))
    with opened.translate_errors():
        columns = opened.core.find_strategy(bool(misere), end_indices, bool(allow_cycles))
    return Strategy(NodeIndex(opened.read_labels()), columns)
