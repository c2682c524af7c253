"""`HeapGame` and `TreePosition`."""

import itertools
import pickle

import numpy as np
import pytest
from oracle import create_search

import grundy
from grundy import HeapGame, TreePosition


def test_kayles():
    kayles = pickle.loads(pickle.dumps(HeapGame("0.77")))
    assert kayles.values(13).tolist() == [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6, 4]
    assert (kayles.values(0).size, repr(kayles)) == (0, "HeapGame('0.77')")
    assert (kayles.period(), kayles.value(12 * 10**17)) == ((71, 12), 4)
    assert HeapGame("0.6").period(max_heap=2000) is None


def test_heap_moves_agree_with_a_search():
    def list_splits(heap):
        return [(low, heap - low) for low in range(1, (heap + 1) // 2)]

    game, search = HeapGame("grundy"), create_search(list_splits)
    for heaps in itertools.product(range(10), repeat=2):
        assert sorted(game.winning_moves(heaps)) == sorted(search(heaps))


def test_heap_moves_are_lazy_and_distinct():
    kayles = HeapGame("0.77")
    assert len(set(itertools.islice(kayles.winning_moves([10**18]), 1000))) == 1000
    values = kayles.values(3000)
    splits = [(low, rest - low) for rest in (2998, 2999) for low in range(rest // 2 + 1)]
    expected_count = sum(values[low] == values[high] for low, high in splits)
    assert len(list(kayles.winning_moves([3000]))) == expected_count > 64


def test_bad_heaps():
    game = HeapGame("0.77")
    with pytest.raises(ValueError, match="octal code"):
        HeapGame("0.9")
    for call in [game.value, game.values, game.period, lambda heap: game.winning_moves([heap])]:
        for heap in [-1, 2**64]:
            with pytest.raises(ValueError, match="from 0 to"):
                call(heap)
    with pytest.raises(MemoryError):
        game.values(10**18)


@pytest.mark.parametrize("dtype", [None, "i1", "i4", "i8", "u8", ">u4"])
def test_trees(dtype):
    def convert(items):
        return np.repeat(np.array(items, dtype), 2)[::2] if dtype else iter(items)

    position = TreePosition(convert([0, 0, 0]), convert([2, 2, 3]))
    assert (position.outcome(), position.count_winning_swaps()) == ("win", 1)
    assert position.winning_moves() == [(0, 1, 1), (2, None, 1)]
    position = TreePosition(convert([1, 1, 0]), convert([0, 9, 4]), toward="root")
    assert (position.outcome(), position.winning_moves()) == ("lose", [])


def test_counts_keep_all_64_bits():
    position = TreePosition([0, 0, 0], [0, 2**64 - 1, 1], "root")
    assert position.winning_moves() == [(1, 0, 2**64 - 2)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([-1, 0], [1, 1]), "parents"),
        ((np.array([0, 2**32]), [1, 1]), "parents"),
        (({1: 0, 0: 0}, [1, 1]), "parents"),
        (([0, 0], np.array([1, -1])), "counts"),
        (([0, 0], np.array([1.5, 1])), "counts"),
        (([0, 0], [1]), "counts"),
        (([0, 5], [1, 1]), "not a node"),
        (([], []), "nodes"),
        (([0, 0, 0, 1], [1] * 4), "parity"),
        (([0], [1], "up"), "toward"),
    ],
)
def test_bad_trees(arguments, message):
    with pytest.raises(ValueError, match=message):
        TreePosition(*arguments)


def test_cyclic_parents():
    with pytest.raises(grundy.CycleError) as error:
        TreePosition([0, 2, 1], [1, 1, 1])
    assert error.value.cycle == [1, 2]
