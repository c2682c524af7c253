"""Solves impartial games: graphs, rules, heap games and trees.

>>> solve({"start": ["mid", "end"], "mid": ["end"]})["start"]
2
"""

from ._common import CycleError, Move, Outcome
from ._core import VERSION, Sum
from ._heap import HeapGame, HeapMove, Period
from ._rules import Solver
from ._solution import Solution, solve
from ._strategy import Advice, Strategy, strategy
from ._tree import TreeMove, TreePosition

__version__ = VERSION
__all__ = [
    "Advice",
    "CycleError",
    "HeapGame",
    "HeapMove",
    "Move",
    "Outcome",
    "Period",
    "Solution",
    "Solver",
    "Strategy",
    "Sum",
    "TreeMove",
    "TreePosition",
    "solve",
    "strategy",
]
