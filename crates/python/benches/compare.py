"""Times the installed package against the command, Rust, NetworkX and `functools.cache`.

    cargo build --release -p grundy -p grundy-python --bins --examples
    python crates/python/benches/compare.py target/release [GROUP...]

GROUP is `paths`, `arrays`, `networkx` or `rules`. Each time is the median of five alternating runs.
"""

import functools
import itertools
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import networkx
import numpy as np

import grundy


def time_call(call, *arguments, **keywords):
    start = time.perf_counter()
    _result = call(*arguments, **keywords)
    return time.perf_counter() - start


def compare(name, time_baseline, time_package):
    runs = [(time_baseline(), time_package()) for _ in range(5)]
    baseline, package = map(statistics.median, zip(*runs, strict=True))
    print(f"{name:34} {baseline:7.3f} s {package:7.3f} s   speed-up {baseline / package:.2f}")


def compare_calls(name, baseline, package, *arguments):
    compare(name, lambda: time_call(baseline, *arguments), lambda: time_call(package, *arguments))


def generate_edges():
    """Yields Nim with three heaps of 60 in order, and a random acyclic graph in no order."""
    nodes = np.arange(60**3, dtype=np.uint32)[:, None]
    strides, amounts = np.repeat([1, 60, 3600], 59), np.tile(np.arange(1, 60), 3)
    sources, moves = np.nonzero(nodes // strides % 60 >= amounts)
    yield "Nim", np.column_stack([sources, sources - (strides * amounts)[moves]])
    rng = np.random.default_rng(1)
    sources = rng.integers(1, 2_000_000, 20_000_000)
    yield "random", np.column_stack([sources, rng.integers(0, sources)])


def compare_paths(binaries, directory):
    path = directory / "game.txt"
    command = [binaries / "grundy", "graph", "values", path, "--node", "0"]
    run_command = functools.partial(subprocess.run, command, check=True, capture_output=True)
    for name, edges in generate_edges():
        with path.open("w") as file:
            for block in np.array_split(edges, 100):
                file.write("%d %d\n" * len(block) % tuple(block.ravel().tolist()))
        compare_calls(f"path, {name}", run_command, lambda: grundy.solve(path)[0])


def compare_arrays(binaries, directory):
    path = directory / "edges.bin"

    def time_rust(dtype):
        return float(subprocess.check_output([binaries / "examples" / "solve_array", path, dtype]))

    for name, edges in generate_edges():
        for dtype, order in [("uint32", "C"), ("int64", "C"), ("int64", "F")]:
            edges.astype(dtype).tofile(path)
            time_solve = functools.partial(time_call, grundy.solve, edges.astype(dtype, order))
            label = f"array, {name}, {dtype}, {order} order"
            compare(label, functools.partial(time_rust, dtype), time_solve)


def find_mex(options):
    value = 0
    while value in options:
        value += 1
    return value


def solve_by_sorting(graph):
    values = {}
    for node in reversed(list(networkx.topological_sort(graph))):
        values[node] = find_mex({values[target] for target in graph[node]})
    return values


def list_wythoff_moves(state):
    x, y = state
    yield from ((smaller, y) for smaller in range(x))
    yield from ((x, smaller) for smaller in range(y))
    yield from ((x - step, y - step) for step in range(1, min(x, y) + 1))


def compare_networkx(_binaries, _directory):
    states = itertools.product(range(90), repeat=2)
    wythoff = networkx.DiGraph({state: list(list_wythoff_moves(state)) for state in states})
    rng = np.random.default_rng(1)
    sources = rng.integers(1, 100_000, 500_000)
    pairs = np.column_stack([sources, rng.integers(0, sources)]).tolist()
    for name, graph in [
        ("Wythoff, tuples", wythoff),
        ("Wythoff, integers", networkx.convert_node_labels_to_integers(wythoff)),
        ("Wythoff, strings", networkx.relabel_nodes(wythoff, str)),
        ("random", networkx.DiGraph(pairs)),
    ]:
        compare_calls(f"NetworkX, {name}", solve_by_sorting, grundy.solve, graph)


def solve_with_cache(rule, start):
    @functools.cache
    def find_value(state):
        return find_mex({find_value(target) for target in rule(state)})

    return find_value(start)


def solve_sums_with_cache(rule, start):
    @functools.cache
    def find_value(state):
        moves = (move.parts for move in rule(state))
        return find_mex({find_value(left) ^ find_value(right) for left, right in moves})

    return find_value(start)


def solve_kayles_with_cache(start):
    @functools.cache
    def find_value(pins):
        return find_mex({find_value(left) ^ find_value(right) for left, right in split(pins)})

    def split(pins):
        rests = range(max(pins - 2, 0), pins)
        return ((left, rest - left) for rest in rests for left in range(rest // 2 + 1))

    return find_value(start)


def list_kayles_moves(pins):
    rests = range(max(pins - 2, 0), pins)
    return (grundy.Sum(left, rest - left) for rest in rests for left in range(rest // 2 + 1))


def list_chomp_moves(rows):
    for index, length in enumerate(rows):
        for column in range(index == 0, length):
            yield rows[:index] + tuple(min(row, column) for row in rows[index:])


def list_square_moves(heap):
    return [heap - root * root for root in range(int(heap**0.5), 0, -1)]


def compare_rules(_binaries, _directory):
    def solve_with_solver(rule, start):
        return grundy.Solver(rule).value(start)

    sys.setrecursionlimit(100_000)
    for name, rule, start in [
        ("Wythoff", list_wythoff_moves, (90, 90)),
        ("Chomp", list_chomp_moves, (7,) * 8),
        ("subtract a square", list_square_moves, 10_000),
    ]:
        compare_calls(f"rule, {name}", solve_with_cache, solve_with_solver, rule, start)
    compare_calls("rule, Kayles", solve_sums_with_cache, solve_with_solver, list_kayles_moves, 1500)
    solve_kayles = functools.partial(solve_with_solver, list_kayles_moves)
    compare_calls("rule, Kayles, baseline without Sum", solve_kayles_with_cache, solve_kayles, 1500)


if __name__ == "__main__":
    print(f"{'':34} {'baseline':>9} {'package':>9}")
    with tempfile.TemporaryDirectory() as temporary:
        for group in sys.argv[2:] or ["paths", "arrays", "networkx", "rules"]:
            globals()[f"compare_{group}"](Path(sys.argv[1]), Path(temporary))
