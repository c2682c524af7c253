"""Reference solvers, which share no code with the package."""

import functools
import itertools


def compute_values(successors):
    @functools.cache
    def compute_value(node):
        options = {compute_value(target) for target in successors[node]}
        return next(value for value in itertools.count() if value not in options)

    return {node: compute_value(node) for node in successors}


def create_search(list_moves):
    """Plays out positions of several states. `list_moves(state)` yields the parts of each move."""

    def find_winning_moves(states):
        for index, state in enumerate(states):
            for parts in list_moves(state):
                if not is_win(tuple(sorted([*states[:index], *parts, *states[index + 1 :]]))):
                    yield state, tuple(parts)

    @functools.cache
    def is_win(states):
        return any(find_winning_moves(states))

    return lambda states: set(find_winning_moves(states))


def generate_dag(rng, node_count):
    """The successors of 0 to `node_count - 1`, which are connected and in no topological order."""
    order = rng.sample(range(node_count), node_count)
    return {
        order[high]: [order[low] for low in range(high) if low == high - 1 or rng.random() < 0.3]
        for high in range(node_count)
    }


def list_edges(successors):
    return [(source, target) for source in successors for target in successors[source]]
