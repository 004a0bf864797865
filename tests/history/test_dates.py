import time

from hypothesis import given
from hypothesis import strategies as st

from defectscan.history.dates import repair_dates

_TIMES = st.lists(st.integers(0, 10**9), max_size=30)


def test_one_wrong_clock_moves_one_date():
    assert repair_dates([10, 20, 0, 30, 999, 40, 50]) == [10, 20, 20, 30, 30, 40, 50]


def test_a_last_commit_from_the_future_does_not_age_the_rest():
    assert repair_dates([10, 20, int(time.time()) + 10**8]) == [10, 20, 20]


@given(_TIMES)
def test_mended_dates_never_go_back_and_none_is_invented(times):
    mended = repair_dates(times)
    assert mended == sorted(mended)
    assert len(mended) == len(times)
    assert set(mended) <= set(times)


@given(_TIMES)
def test_dates_in_order_are_left_alone(times):
    assert repair_dates(sorted(times)) == sorted(times)
