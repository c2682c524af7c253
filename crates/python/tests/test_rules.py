"""`Solver`, on rules that are written in Python."""

import gc
import itertools
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from oracle import compute_values, create_search

import grundy
from grundy import Solver, Sum


def list_kayles_moves(pins):
    for rest in range(max(pins - 2, 0), pins):
        yield from (Sum(left, rest - left) for left in range(rest // 2 + 1))


@pytest.mark.parametrize("pruned", [False, True])
def test_sums_agree_with_a_search(pruned):
    solver, search = Solver(list_kayles_moves, pruned=pruned), create_search(list_kayles_moves)
    for states in itertools.product(range(6), repeat=2):
        expected = search(states)
        assert solver.outcome(states) == ("win" if expected else "lose")
        assert (solver.value(Sum(*states)) != 0) == bool(expected)
        moves = solver.winning_moves(iter(states))
        assert sorted((move.source, move.target.parts) for move in moves) == sorted(expected)


@pytest.mark.parametrize("encode", [int, str, lambda n: -n, lambda n: n << 62, lambda n: (n, None)])
def test_states_of_any_type(encode):
    moves = {encode(n): [encode(n - k) for k in (1, 3, 4) if k <= n] for n in range(30)}
    solver = Solver(moves.get)
    assert {state: solver.value(state) for state in moves} == compute_values(moves)
    assert solver.winning_moves([encode(3)]) == [(encode(3), encode(2)), (encode(3), encode(0))]


def test_deep_play():
    assert Solver(lambda heap: [heap - 1] if heap else []).value(50_001) == 1


def test_the_rule_is_called_once_for_each_state():
    calls = []
    assert Solver(lambda heap: calls.append(heap) or reversed(range(heap))).value(600) == 600
    assert Solver(lambda heap: calls.append(heap) or range(heap)).value(600) == 600
    assert sorted(calls) == sorted([*range(601)] * 2)


def test_cycles():
    with pytest.raises(grundy.CycleError) as error:
        Solver({"a": ["b"], "b": ["c"], "c": ["b"]}.get).value("a")
    assert sorted(error.value.cycle) == ["b", "c"]


def test_an_exception_passes_unchanged_and_the_solver_resumes():
    errors = [grundy.CycleError(["own"])]

    def list_moves(heap):
        yield from range(heap)
        if heap == 3 and errors:
            raise errors[0]

    solver = Solver(list_moves)
    with pytest.raises(grundy.CycleError) as error:
        solver.value(5)
    assert error.value is errors.pop()
    assert error.traceback[-1].name == "list_moves"
    assert solver.value(5) == 5


def test_bad_rules():
    for rule in [lambda _: None, lambda _: [[1]], lambda _: [Sum([1])], None]:
        with pytest.raises(TypeError):
            Solver(rule).value(1)
    with pytest.raises(ValueError, match="string"):
        Solver(lambda word: word[1:]).value("abc")
    with pytest.raises(ValueError, match="ambiguous"):
        Solver(range).outcome({3: 2})


def test_a_rule_may_query_other_solvers_only():
    def list_moves(depth):
        return range(Solver(list_moves).value(depth - 1) + 1) if depth else []

    assert Solver(list_moves).value(5) == 5
    with pytest.raises(RecursionError):
        Solver(list_moves).value(10**6)
    solver = Solver(lambda heap: [solver.value(heap - 1)] if heap else [])
    with pytest.raises(RuntimeError, match="its own Solver"):
        solver.value(2)
    assert solver.value(0) == 0


def test_threads_share_a_solver():
    solver, expected = Solver(list_kayles_moves), grundy.HeapGame("0.77").values(200).tolist()
    with ThreadPoolExecutor(4) as executor:
        assert list(executor.map(solver.value, range(199, -1, -1))) == expected[::-1]


def test_reference_cycles_are_collected():
    class Game:
        def __init__(self):
            self.solver, self.move = Solver(self.list_moves), Sum(self)

        def list_moves(self, state):
            return [Sum()] if state is self else []

    game = Game()
    assert game.solver.value(game) == 1
    reference = weakref.ref(game)
    del game
    gc.collect()
    assert reference() is None


def test_pickling_and_reprs():
    solver = pickle.loads(pickle.dumps(Solver(list_kayles_moves, pruned=True)))
    assert (solver.value(70), repr(solver)) == (6, "Solver(list_kayles_moves, pruned=True)")
    assert pickle.loads(pickle.dumps(Sum(1, "a"))) == Sum(1, "a") != (1, "a")
    assert repr(Sum(1, "a")) == "Sum(1, 'a')"
