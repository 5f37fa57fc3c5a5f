import threading
import time

import pytest

from geosom_gis.compiled.threads import in_threads


def test_results_come_in_order_from_no_more_threads_than_asked():
    def slow(number):
        time.sleep(0.002 * (number % 3))
        return number, threading.get_ident()

    numbers, threads = zip(*in_threads(slow, range(40), 3), strict=True)
    assert numbers == tuple(range(40))
    assert 1 < len(set(threads)) <= 3


def test_work_inside_work_does_not_wait_for_itself():
    def inner(count):
        return sum(in_threads(abs, range(count), 2))

    assert list(in_threads(inner, range(6), 2)) == [0, 0, 1, 3, 6, 10]


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_an_error_drops_the_work_that_has_not_begun(error):
    begun = []

    def failing(number):
        begun.append(number)
        time.sleep(0.002)
        if number >= 3:
            raise error

    with pytest.raises(error):
        list(in_threads(failing, range(200), 2))
    time.sleep(0.02)
    assert len(begun) < 10
