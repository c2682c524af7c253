"""The types and the argument checks that all games share."""

import operator
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, SupportsIndex, TypeVar

from ._core import Sum

Outcome = Literal["win", "lose", "draw"]
Item = TypeVar("Item")


class CycleError(ValueError):
    """The game has a cycle. Each item of `cycle` leads to the next, and the last to the first."""

    __module__ = "grundy"

    def __init__(self, cycle: list[Any]) -> None:
        super().__init__(cycle)
        self.cycle = cycle

    def __str__(self) -> str:
        shown = [repr(node) for node in self.cycle[:12]] + ["..."] * (len(self.cycle) > 12)
        return f"a cycle of length {len(self.cycle)}: {' -> '.join(shown + shown[:1])}"


class Move(NamedTuple):
    """A move from `source` to `target`, which is a `Sum` unless it is exactly one state."""

    source: Any
    target: Any


def create_move(source: object, parts: list[Any]) -> Move:
    return Move(source, parts[0] if len(parts) == 1 else Sum(*parts))


def check_count(value: SupportsIndex, name: str) -> int:
    count = operator.index(value)
    if not 0 <= count < 2**64:
        raise ValueError(f"{name} must be from 0 to 2**64 - 1, not {count}")
    return count


def check_collection(items: Iterable[Item], name: str) -> Iterable[Item]:
    """Rejects the types whose iteration drops or splits what the caller probably meant."""
    if isinstance(items, str | bytes) or hasattr(items, "items"):
        raise ValueError(f"{name} is ambiguous as a {type(items).__name__}; pass a list")
    return items
