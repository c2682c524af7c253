"""Signals, threads, forks, memory limits, and inputs that change."""

import itertools
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import grundy

# Enough edges for several threads, and for a solution that keeps its source.
NODE_COUNT = 300_000


def create_chain():
    return np.column_stack([np.arange(1, NODE_COUNT), np.arange(NODE_COUNT - 1)])


def write_chain(path):
    path.write_text("".join(f"{node + 1} {node}\n" for node in range(NODE_COUNT - 1)))


@pytest.mark.parametrize(
    "run_forever",
    [
        lambda: grundy.HeapGame("0.007").value(10**8),
        lambda: grundy.Solver(itertools.repeat).value(1),
        lambda: grundy.solve(itertools.repeat((1, 0))),
        lambda: grundy.solve({1: itertools.repeat(0)}),
    ],
)
def test_signals_interrupt_a_call(run_forever):
    # Not SIGALRM, so that the timer counts only while the call works.
    previous_handler = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.1)
        run_forever()
    signal.signal(signal.SIGVTALRM, previous_handler)
    assert grundy.solve([(1, 0)])[1] == 1


def test_other_threads_run_during_a_call(tmp_path):
    path = tmp_path / "pipe.edges"
    os.mkfifo(path)
    writer = threading.Thread(target=write_chain, args=[path])
    writer.start()
    solution = grundy.solve(path)
    writer.join()
    assert solution.winning_moves([7]) == [(7, 6)]


def test_threads_share_a_solution_and_a_heap_game():
    solution, game, nodes = grundy.solve(create_chain()), grundy.HeapGame("0.6"), range(1, 999, 2)
    with ThreadPoolExecutor(4) as executor:
        moves = list(executor.map(lambda node: solution.winning_moves([node]), nodes))
        values = list(executor.map(game.value, nodes))
    assert moves == [[(node, node - 1)] for node in nodes]
    assert values == grundy.HeapGame("0.6").values(999)[1::2].tolist()


def test_a_forked_process_starts_its_own_threads():
    assert grundy.solve(create_chain())[5] == 1
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(grundy.solve, [create_chain()]).get(timeout=120)[5] == 1


def test_a_changed_array_gives_no_wrong_moves():
    large, small = create_chain(), create_chain()[:9]
    early, late, copied = grundy.solve(large), grundy.solve(large), grundy.solve(small)
    assert early.winning_moves([3]) == [(3, 2)]
    large[2, 1] = small[2, 1] = 0
    assert early.winning_moves([3]) == copied.winning_moves([3]) == [(3, 2)]
    assert late.outcome([3]) == "win"
    with pytest.raises(ValueError, match="changed"):
        late.winning_moves([3])


def test_a_changed_file_gives_no_wrong_moves(tmp_path):
    path = tmp_path / "chain.edges"
    write_chain(path)
    deleted = grundy.solve(path)
    path.unlink()
    write_chain(path)
    truncated = grundy.solve(path)
    os.truncate(path, 100)
    assert deleted.winning_moves([3]) == [(3, 2)]
    with pytest.raises(OSError, match="changed"):
        truncated.winning_moves([3])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_DATA on mappings")
@pytest.mark.parametrize(
    "call",
    [
        "grundy.solve(sys.argv[1], sections='edges')",
        "grundy.HeapGame('0.77').values(10**9)",
        "grundy.solve(numpy.arange(0, 10**13, 10**6).reshape(-1, 2))",
        "grundy.Solver(lambda state: [(state[0] + 1,)]).value((0,))",
    ],
)
def test_a_lack_of_memory_is_an_exception(tmp_path, call):
    (tmp_path / "huge.txt").write_text("4000000000 1\n2 1\n")
    script = f"""
import resource, sys, grundy, numpy
resource.setrlimit(resource.RLIMIT_DATA, (200_000_000, 200_000_000))
try:
    {call}
except MemoryError:
    print(grundy.solve([(1, 0)])[1])
"""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "RAYON_NUM_THREADS": "2"}
    command = [sys.executable, "-c", script, tmp_path / "huge.txt"]
    assert subprocess.check_output(command, env=environment) == b"1\n"
