"""Side-by-side timing."""

import time


def timed(function):
    start = time.perf_counter()
    result = function()
    return time.perf_counter() - start, result


def side_by_side(contenders, rounds):
    """Run the contenders in turn, and give each one's median seconds and its last result."""
    runs = [{name: timed(function) for name, function in contenders.items()} for _ in range(rounds)]
    return {
        name: (sorted(run[name][0] for run in runs)[rounds // 2], runs[-1][name][1])
        for name in contenders
    }
