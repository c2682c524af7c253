"""Every kind of graph gives the same solution, or a clear error."""

import gzip
import random
from collections import defaultdict

import networkx
import numpy as np
import pandas
import pytest
import scipy.sparse
from oracle import compute_values, generate_dag, list_edges

import grundy

SUCCESSORS = generate_dag(random.Random(1), 40)
PAIRS, EXPECTED = list_edges(SUCCESSORS), compute_values(SUCCESSORS)
ARRAY = np.array(PAIRS)
MATRIX = scipy.sparse.coo_array((np.ones(len(PAIRS)), tuple(ARRAY.T)), shape=(40, 40))
GRAPHS = {
    "pairs": PAIRS,
    "lists": ARRAY.tolist(),
    "set": set(PAIRS),
    "mapping": SUCCESSORS,
    "defaultdict": defaultdict(list, {node: row for node, row in SUCCESSORS.items() if row}),
    "fortran": np.asfortranarray(ARRAY),
    "strided": np.repeat(ARRAY, 2, axis=1)[::-1, ::2],
    "unaligned": np.frombuffer(b"." + ARRAY.tobytes(), ARRAY.dtype, offset=1).reshape(-1, 2),
    "frame": pandas.DataFrame(ARRAY),
    "named columns": pandas.DataFrame({"cost": 0.5, "target": ARRAY[:, 1], "source": ARRAY[:, 0]}),
    "digraph": networkx.DiGraph(PAIRS),
    "multigraph": networkx.MultiDiGraph(PAIRS * 2),
    "view": networkx.DiGraph(PAIRS).reverse().reverse(copy=False).subgraph(range(40)),
    "edge view": networkx.DiGraph(PAIRS).edges(),
    "csr_matrix": scipy.sparse.csr_matrix(MATRIX),
    **{name: MATRIX.asformat(name) for name in ["coo", "csr", "csc", "dok", "lil"]},
    **{name: ARRAY.astype(name) for name in ["i1", "u2", "i4", "u4", "i8", "u8", ">i8", "f8", "O"]},
}


def assert_values(solution, expected):
    assert dict(solution) == expected
    assert dict(zip(solution.nodes, solution.values.tolist(), strict=True)) == expected
    assert {type(node) for node in solution.nodes} == {type(node) for node in expected}


@pytest.mark.parametrize("name", GRAPHS)
def test_kinds_of_graph(name):
    assert_values(grundy.solve(GRAPHS[name]), EXPECTED)


@pytest.mark.parametrize(
    ("first", "step", "dtype"),
    [(1, 1, "i8"), (5, 2, "u4"), (-20, 1, "i1"), (-20, 3, "i8"), (2**64 - 1, -(2**58), "u8")],
)
def test_nodes_of_an_array_are_its_numbers(first, step, dtype):
    solution = grundy.solve(np.array((first + ARRAY.astype(object) * step).tolist(), dtype))
    assert_values(solution, {first + node * step: value for node, value in EXPECTED.items()})
    assert not any(node in solution for node in [first - step, 2**70, "5", (5,), None])


def test_nodes_are_the_callers_objects():
    start, end = object(), frozenset()
    solution = grundy.solve({start: [(1, 0), end], (1, 0): iter([end]), None: []})
    assert_values(solution, {start: 2, (1, 0): 1, None: 0, end: 0})
    assert_values(grundy.solve(np.array([["up", "down"]])), {"up": 1, "down": 0})


def test_explicit_and_cancelling_zeros_are_no_edges():
    matrix = scipy.sparse.coo_array(([1, 0, 2, -2], ([1, 0, 2, 2], [0, 1, 0, 0])), shape=(4, 4))
    assert grundy.solve(matrix).values.tolist() == [0, 1, 0, 0]
    assert matrix.nnz == 4


@pytest.mark.parametrize("graph", [[], {}, np.empty((0, 2), int), networkx.DiGraph()])
def test_empty_graphs(graph):
    solution = grundy.solve(graph)
    assert (len(solution), solution.values.size, solution.outcome([])) == (0, 0, "lose")
    assert len(grundy.strategy(graph)) == 0


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (np.zeros((3, 3), int), "shape"),
        (np.array([[1.5, 0]]), "whole numbers"),
        (np.array([[np.nan, 0]]), "whole numbers"),
        (np.array([[2.0**24, 0]], "f4"), "whole numbers"),
        (np.array([[True, False]]), "dtype"),
        (np.ma.masked_equal([[1, 0]], 0), "missing"),
        (pandas.DataFrame([["a", "b"], ["b", None]]), "missing"),
        (scipy.sparse.csr_array((2, 3)), "square"),
        ([(1, 2, 3)], "pair"),
        (["ab"], "pair"),
        ([{1, 2}], "pair"),
        ({"a": "end"}, "not a string"),
    ],
)
def test_bad_graphs(graph, message):
    with pytest.raises(ValueError, match=message):
        grundy.solve(graph)


@pytest.mark.parametrize("label", ["{}", "{}000000000007", "n{}"])
def test_files(tmp_path, label):
    path = tmp_path / "game.csv.gz"
    rows = (f"{label.format(source + 1)},{label.format(target + 1)}\n" for source, target in PAIRS)
    path.write_bytes(gzip.compress(("source,target\n" + "".join(rows)).encode()))
    convert = str if label[0] == "n" else int
    expected = {convert(label.format(node + 1)): value for node, value in EXPECTED.items()}
    for name in [path, str(path), bytes(path)]:
        assert_values(grundy.solve(name), expected)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (b"a b c\nb c\n", {"format": "adjacency"}, {"a": 2, "b": 1, "c": 0}),
        (b"1|2\n", {"delimiter": "|", "names": True}, {"1": 1, "2": 0}),
        (b"x,y\n1,2\n", {"columns": ("y", "x"), "header": True}, {1: 0, 2: 1}),
        (b"3 1\n2 0\n", {"sections": "edges", "zero_based": True}, {0: 0, 1: 0, 2: 1}),
        (b"caf\xe9 end\n", {}, {b"caf\xe9": 1, "end": 0}),
    ],
)
def test_read_options(tmp_path, text, options, expected):
    (tmp_path / "game").write_bytes(text)
    assert_values(grundy.solve(tmp_path / "game", **options), expected)


def test_hints_are_keyword_arguments_that_work(tmp_path):
    path = tmp_path / "game.txt"
    path.write_text("a|b\nb|c\n")
    with pytest.raises(ValueError, match=r"(?s)game\.txt.*hint: .*pass delimiter='\|'$"):
        grundy.solve(path)
    assert grundy.solve(path, delimiter="|")["b"] == 1


def test_bad_files_and_options(tmp_path):
    path = tmp_path / "game.csv"
    with pytest.raises(FileNotFoundError) as error:
        grundy.solve(path)
    assert error.value.filename == str(path)
    with pytest.raises(IsADirectoryError):
        grundy.solve(tmp_path)
    path.write_text("a,b\nb,c\n")
    for options in [{"format": "xml"}, {"delimiter": "é"}, {"sections": "x"}, {"zero_based": True}]:
        with pytest.raises(ValueError, match=next(iter(options))):
            grundy.solve(path, **options)
    with pytest.raises(TypeError, match="heading"):
        grundy.solve(path, heading=True)
    with pytest.raises(ValueError, match="header"):
        grundy.solve(PAIRS, header=True)
    path.write_bytes(gzip.compress(b"a,b\nb,c\n")[:-3])
    with pytest.raises(ValueError, match="gzip"):
        grundy.solve(path)


def test_cycles_name_their_nodes(tmp_path):
    pairs = [(70, 90), (90, 70), (5, 70)]
    np.savetxt(tmp_path / "ring.edges", pairs, "%d")
    for graph in [pairs, np.array(pairs), tmp_path / "ring.edges"]:
        for call in [grundy.solve, grundy.strategy]:
            with pytest.raises(grundy.CycleError, match="70 -> 90 -> 70") as error:
                call(graph)
            assert error.value.cycle == [70, 90]
