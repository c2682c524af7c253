"""The queries of solutions and strategies."""

import math
import pickle
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pandas
import pytest
from oracle import create_search, generate_dag

import grundy

FIXTURES = Path(__file__).parents[3] / "fixtures"
LOOP = {"loop": ["loop", "end"], "trap": ["trap"], "one": ["end"]}


@pytest.mark.parametrize("seed", range(30))
def test_queries_agree_with_a_search(seed):
    rng = random.Random(seed)
    successors = generate_dag(rng, 7)
    search = create_search(lambda node: [[target] for target in successors[node]])
    solution, stones = grundy.solve(successors), rng.choices(range(7), k=rng.randrange(5))
    expected_moves = sorted((source, parts[0]) for source, parts in search(stones))
    removals = [[stone for stone in stones if stone != node] for node in successors]
    for position in [stones, np.array(stones, int), Counter(stones)]:
        assert solution.outcome(position) == ("win" if expected_moves else "lose")
        assert sorted(solution.winning_moves(position)) == expected_moves
        assert solution.count_winning_removals(position) == sum(map(bool, map(search, removals)))


def test_bad_stones():
    solution = grundy.solve([("a", "b")])
    with pytest.raises(KeyError, match="'c'"):
        solution.outcome(["c"])
    for stones in ["ab", {"a": -1}, {"a": 2**64}, pandas.Series({"a": 1})]:
        with pytest.raises(ValueError, match=r"count|ambiguous"):
            solution.outcome(stones)


def test_infinite_values():
    solution = grundy.solve(LOOP, allow_cycles=True)
    assert solution.values.tolist() == [math.inf, math.inf, 1, 0]
    assert (solution["loop"], solution.exits("loop"), solution.exits("trap")) == (math.inf, [0], [])
    assert [solution.outcome([node]) for node in solution] == ["win", "draw", "win", "lose"]
    assert solution.winning_moves(["loop"]) == [("loop", "end")]


def test_stones_of_a_contest_file(tmp_path):
    (tmp_path / "game.txt").write_text("3 2\n0 5 2\n3 2\n2 1\n")
    assert grundy.solve(tmp_path / "game.txt", format="contest").stones == {2: 5, 3: 2}
    assert grundy.solve([(1, 0)]).stones is None


def test_sums_files(tmp_path):
    path = tmp_path / "game.sums"
    path.write_text("one\ntwo one\ntwo\nthree two\nthree one one\nthree one\n")
    solution = grundy.solve(path)
    assert dict(solution) == {"one": 1, "two": 2, "three": 3}
    assert solution.winning_moves(["three"]) == [("three", grundy.Sum("one", "one"))]
    with pytest.raises(ValueError, match="sums"):
        grundy.strategy(path)
    with pytest.raises(ValueError, match="sums"):
        grundy.solve(path, allow_cycles=True)


def test_strategy():
    pairs = [("a", "b"), ("b", "c"), ("c", "end"), ("a", "end")]
    assert grundy.strategy(pairs)["a"] == ("win", 1, "end")
    assert grundy.strategy(pairs)["end"] == ("lose", 0, None)
    assert grundy.strategy(pairs, misere=True).line_from("a") == ["a", "b", "c", "end"]
    table = grundy.strategy(LOOP, allow_cycles=True)
    assert (table["trap"], table.line_from("trap")) == (("draw", None, "trap"), ["trap"])


def test_ends(tmp_path):
    (tmp_path / "game.edges").write_text("9 5\n5 2\n")
    for graph in [tmp_path / "game.edges", np.array([[9, 5], [5, 2]]), {9: [5], 5: [2]}]:
        for outcome in ["win", "lose", "draw"]:
            assert grundy.strategy(graph, ends={2: outcome})[9].outcome == outcome
        with pytest.raises(ValueError, match="node 5 is not an end"):
            grundy.strategy(graph, ends={5: "win"})
        with pytest.raises(ValueError, match="tie"):
            grundy.strategy(graph, ends={2: "tie"})
        with pytest.raises(KeyError):
            grundy.strategy(graph, ends={3: "win"})


def test_data_frames():
    pairs = [(2**60 + 1, 2**60 + 3)]
    assert grundy.solve(pairs).to_pandas()["value"].to_dict() == {2**60 + 1: 1, 2**60 + 3: 0}
    assert grundy.strategy(pairs).to_pandas()["next"].tolist() == [2**60 + 3, None]
    frame = grundy.strategy({(0, 1): [(0, 1)], (2,): []}, allow_cycles=True).to_pandas()
    assert frame.to_csv().splitlines()[1:] == ['"(0, 1)",draw,,"(0, 1)"', '"(2,)",lose,0,']


def test_tables_are_short_and_escaped():
    solution = grundy.solve([("<b>", "end")])
    assert "<td>&lt;b&gt;</td><td>1</td>" in solution._repr_html_()
    assert repr(solution).split()[-4:] == ["<b>", "1", "end", "0"]
    large = grundy.strategy([(node + 1, node) for node in range(1000)])
    assert len(repr(large).splitlines()) < 40
    assert large._repr_html_().count("<tr>") < 40


def test_pickling():
    solution = pickle.loads(pickle.dumps(grundy.solve(LOOP, allow_cycles=True)))
    assert (solution["trap"], solution.winning_moves(["one"])) == (math.inf, [("one", "end")])
    original = grundy.solve(FIXTURES / "graph.txt")
    solution = pickle.loads(pickle.dumps(original))
    assert (dict(solution), solution.stones) == (dict(original), original.stones)
    assert pickle.loads(pickle.dumps(grundy.strategy([(1, 0)])))[1] == ("win", 1, 0)
    assert pickle.loads(pickle.dumps(grundy.CycleError([1, 2]))).cycle == [1, 2]
