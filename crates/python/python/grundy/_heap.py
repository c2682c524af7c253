"""Octal games, subtraction games and Grundy's game."""

import threading
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._common import check_collection, check_count


class Period(NamedTuple):
    """Every heap from `preperiod` up has the value of the heap that is `period` larger."""

    preperiod: int
    period: int


class HeapMove(NamedTuple):
    """A move that replaces `heap` by the non-empty heaps `parts`, which ascend."""

    heap: int
    parts: tuple[int, ...]


class HeapGame:
    """A heap game, whose `rule` is an octal code ("0.77"), "grundy" or "subtract:2,5,7".

    It keeps the values that it computes. Once they prove a period, any heap is answered at once.
    """

    def __init__(self, rule: str) -> None:
        self._rule, self._core, self._lock = rule, _core.HeapGame(rule), threading.RLock()

    def values(self, heap_count: int) -> NDArray[np.int64]:
        """The Grundy values of the heaps from 0 to `heap_count - 1`."""
        with self._lock:
            return self._core.find_values(check_count(heap_count, "heap_count"))

    def value(self, heap: int) -> int:
        """The Grundy value of one heap."""
        with self._lock:
            return self._core.find_value(check_count(heap, "heap"))

    def period(self, max_heap: int | None = None) -> Period | None:
        """The least period, if the heaps up to `max_heap` (by default 25 million) prove one."""
        max_heap = None if max_heap is None else check_count(max_heap, "max_heap")
        with self._lock:
            period = self._core.find_period(max_heap)
        return None if period is None else Period(*period)

    def winning_moves(self, heaps: Iterable[int]) -> Iterator[HeapMove]:
        """Iterates over the distinct winning moves, of which one heap can have 10**17."""
        sizes = [check_count(heap, "a heap") for heap in check_collection(heaps, "heaps")]
        return self._iterate_moves(sizes)

    def _iterate_moves(self, heaps: list[int]) -> Iterator[HeapMove]:
        # Each list repeats the last one, which doubling keeps linear in all.
        start, count = 0, 64
        while True:
            with self._lock:
                moves = self._core.find_winning_moves(heaps, count)
            yield from (HeapMove(heap, tuple(parts)) for heap, parts in moves[start:])
            if len(moves) < count:
                return
            start, count = count, 2 * count

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._rule,)

    def __repr__(self) -> str:
        return f"HeapGame({self._rule!r})"
