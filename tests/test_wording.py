import pytest

from defectscan.wording import line_ranges

RANGES = [(3, 5), (9, 9), (20, 22), (30, 39)]


@pytest.mark.parametrize(
    ("count", "words"),
    [(3, "lines 3-5, 9 and 20-22"), (4, "lines 3-5, 9 and 2 more ranges")],
)
def test_what_a_list_of_ranges_leaves_out_is_counted_in_ranges_and_is_never_one(count, words):
    assert line_ranges(RANGES[:count], most=2) == words
