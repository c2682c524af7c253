"""Games whose rule is a Python function."""

import threading
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from . import _core
from ._common import Move, Outcome, check_collection, create_move

Answer = TypeVar("Answer")


class Solver:
    """Solves the game in which `rule(state)` yields the hashable states that one move can reach.

    A move that splits a state yields `Sum(*parts)`. Whoever cannot move loses. Results are kept
    between queries, and play may be of any depth. With `pruned`, a query searches only the states
    that its proof needs, which is faster for one large position of a game with small values.
    """

    def __init__(self, rule: Callable[[Any], Iterable[Hashable]], pruned: bool = False) -> None:
        self._arguments = rule, pruned
        self._core = _core.Solver(rule, bool(pruned))
        self._lock, self._is_searching = threading.RLock(), False

    def value(self, state: Hashable) -> int:
        """The Grundy value of a state or a `Sum`. The player to move wins unless it is 0."""
        return self._query(_core.Solver.find_value, state if type(state) is _core.Sum else [state])

    def outcome(self, states: Iterable[Hashable]) -> Outcome:
        """How the game ends for the player to move, if `states` are played side by side."""
        return self._query(_core.Solver.find_outcome, states)

    def winning_moves(self, states: Iterable[Hashable]) -> list[Move]:
        """Every distinct move that wins if `states` are played side by side."""
        states = list(check_collection(states, "states"))
        moves = self._query(_core.Solver.find_winning_moves, states)
        return list(dict.fromkeys(create_move(states[index], parts) for index, parts in moves))

    def _query(self, method: Callable[..., Answer], states: Iterable[Hashable]) -> Answer:
        states = tuple(check_collection(states, "states"))
        with self._lock:
            if self._is_searching:
                raise RuntimeError("a rule cannot query its own Solver; create a second one")
            try:
                self._is_searching = True
                return method(self._core, states)
            finally:
                self._is_searching = False

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments

    def __repr__(self) -> str:
        rule, pruned = self._arguments
        return f"Solver({getattr(rule, '__name__', rule)}, pruned={pruned})"
