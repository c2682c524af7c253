"""The Grundy values of a graph, and play with any number of stones."""

import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._common import Move, Outcome, check_collection, check_count, create_move
from ._graph import OpenedGraph
from ._table import Labels, NodeIndex, NodeTable

Stones = Mapping[Any, int] | Iterable[Any]
Counts = NDArray[np.uint64] | None


class Solution(NodeTable):
    """The Grundy value of each node, as `solve` returns it.

    `stones` maps nodes to counts, or is an iterable with one node for each stone.
    """

    def __init__(self, core: _core.Solution, labels: Labels, counts: Counts) -> None:
        super().__init__(NodeIndex(labels))
        self._core, self._counts = core, counts

    def __getitem__(self, node: Any) -> int | float:
        """The value of `node`, which is `math.inf` if it plays like no Nim heap."""
        value, _ = self._core.get_value(self._index.find_index(node))
        return math.inf if value is None else value

    @cached_property
    def values(self) -> NDArray[Any]:
        """The values in the order of `nodes`: integers, or floats if one is infinite."""
        values = self._core.copy_values()
        return np.where(values < 0, np.inf, values) if values.min(initial=0) < 0 else values

    @cached_property
    def stones(self) -> dict[Any, int] | None:
        """The position in a contest file or a packed file, if it has one."""
        if self._counts is None:
            return None
        return {node: int(count) for node, count in zip(self, self._counts, strict=True) if count}

    def exits(self, node: Any) -> list[int]:
        """The finite values among the successors of an infinite `node`. A finite node has none."""
        return self._core.get_value(self._index.find_index(node))[1]

    def outcome(self, stones: Stones) -> Outcome:
        """How the game ends for the player to move."""
        return self._core.find_outcome(self._list_piles(stones))

    def winning_moves(self, stones: Stones) -> list[Move]:
        """Every move to a lost position. With cycles, always playing the first ends the game."""
        return [
            create_move(self._get_node(source), [self._get_node(part) for part in parts])
            for source, parts in self._core.find_winning_moves(self._list_piles(stones))
        ]

    def count_winning_removals(self, stones: Stones) -> int:
        """How many nodes the first player can empty before play, and then win moving first."""
        return self._core.count_winning_removals(self._list_piles(stones))

    def _list_piles(self, stones: Stones) -> list[tuple[int, int]]:
        find_index = self._index.find_index
        if isinstance(stones, Mapping):
            return [(find_index(node), check_count(stones[node], "a count")) for node in stones]
        return [(find_index(node), 1) for node in check_collection(stones, "stones")]

    def _get_row(self, index: int) -> dict[str, Any]:
        return {"value": self[self._get_node(index)]}

    def _get_columns(self) -> dict[str, Any]:
        return {"value": self.values}

    def __reduce__(self) -> tuple[Any, ...]:
        return restore_solution, (self._core.copy_edges(), self._index.labels, self._counts)


def restore_solution(cells: NDArray[np.uint32], labels: Labels, counts: Counts) -> Solution:
    graph, _, _ = _core.Graph.from_array(cells.reshape(-1, 2), len(labels))
    return Solution(graph.solve(allow_cycles=True), labels, counts)


def solve(graph: Any, allow_cycles: bool = False, **read_options: Any) -> Solution:
    """Computes the Grundy value of every node, in linear time and on all cores.

    `graph` is a path, an (M, 2) array or data frame, an iterable of pairs, a mapping from node to
    successors, a NetworkX graph or a SciPy sparse matrix. A cycle raises `CycleError` unless
    `allow_cycles` makes endless play a draw. For a path, `read_options` are the command's `format`,
    `sections`, `zero_based`, `names`, `delimiter`, `header`, `columns`, `comments` and `directed`.
    """
    opened = OpenedGraph(graph, read_options)
    if allow_cycles and opened.core.has_sums:
        raise ValueError("allow_cycles does not apply to a sums file")
    with opened.translate_errors():
        core = opened.core.solve(bool(allow_cycles))
    return Solution(core, opened.read_labels(), opened.counts)
