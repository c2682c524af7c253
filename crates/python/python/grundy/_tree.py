"""Staircase Nim on a tree."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._common import Outcome, check_collection, check_count


class TreeMove(NamedTuple):
    """A move of `stones` from `source` to `target`, which is `None` if they leave the game."""

    source: int
    target: int | None
    stones: int


class TreePosition:
    """`counts[node]` stones on each node of a tree, in which the root is its own parent.

    A move takes stones from one node to an adjacent one, `toward` the "leaves" or the "root".
    Toward the leaves, stones can leave the game from a leaf, and all leaves need one depth parity.
    """

    def __init__(
        self,
        parents: Iterable[int],
        counts: Iterable[int],
        toward: Literal["leaves", "root"] = "leaves",
    ) -> None:
        if toward not in ("leaves", "root"):
            raise ValueError(f'toward must be "leaves" or "root", not {toward!r}')
        parent_array = convert_integers(parents, "parents", np.uint32)
        count_array = convert_integers(counts, "counts", np.uint64)
        self._core = _core.TreePosition(parent_array, count_array, toward == "root")
        self._toward, self._node_count = toward, len(parent_array)

    def outcome(self) -> Outcome:
        """How the game ends for the player to move."""
        return self._core.get_outcome()

    def winning_moves(self) -> list[TreeMove]:
        """Every move to a lost position."""
        return [TreeMove(*move) for move in self._core.find_winning_moves()]

    def count_winning_swaps(self) -> int:
        """How many swaps of the counts on two nodes leave the second player a win."""
        return self._core.count_winning_swaps()

    def __repr__(self) -> str:
        return f"<TreePosition of {self._node_count} nodes toward {self._toward}: {self.outcome()}>"


def convert_integers(items: Any, name: str, dtype: type[np.unsignedinteger]) -> NDArray[Any]:
    """Converts `items` to a contiguous array, and copies an array only if its layout differs."""
    if not hasattr(items, "__array__"):
        # NumPy would infer floats from a list of large and small integers.
        checked = (check_count(item, f"each of {name}") for item in check_collection(items, name))
        items = np.fromiter(checked, np.uint64)
    array, max_value = np.asarray(items), np.iinfo(dtype).max
    if array.ndim != 1 or array.dtype.kind not in "iu" or np.ma.is_masked(items):
        raise ValueError(f"{name} must be a one-dimensional array of integers")
    if array.min(initial=0) < 0 or array.max(initial=0) > max_value:
        raise ValueError(f"each of {name} must be from 0 to {max_value}")
    if array.dtype.isnative and array.itemsize == np.dtype(dtype).itemsize:
        array = array.view(dtype)
    return np.require(array, dtype, ["A", "C"])
