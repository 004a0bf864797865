import pytest

from defectscan.backtest.figures import Estimate, FileFigures, FunctionFigures, Tally
from defectscan.backtest.verdict import verdict_sentences
from defectscan.quality import Interval

SURE, LUCKY, UNLUCKY, LOST = (
    Estimate(lead, Interval(lead - 0.02, lead + 0.02)) for lead in (0.03, 0.01, -0.01, -0.03)
)


def verdict(lines=SURE, hotspot=SURE, fixed=40, expected=40, tenth=SURE):
    leads, tally = {"lines": lines, "hotspot": hotspot}, Tally(200, fixed, expected, expected**0.5)
    files = FileFigures(tally, {}, {}, {}, {}, leads, 0, ())
    functions = FunctionFigures(tally, 50, {}, {}, leads, {"hotspot": tenth})
    return " ".join(sentence for sentence, _ in verdict_sentences(90, 50, files, functions))


def test_a_lead_that_chance_could_give_is_not_called_one():
    assert "On files, defectscan clearly beat sorting by lines and the hotspot rule." in verdict()
    assert verdict(LUCKY, LUCKY) == verdict(UNLUCKY, UNLUCKY)
    assert not any(word in verdict(LUCKY, LUCKY) for word in ("beat", "ahead", "better", "lost"))
    assert "beat the hotspot rule, and clearly lost to sorting by lines." in verdict(lines=LOST)


def test_a_loss_in_a_tenth_of_the_lines_is_told_beside_a_win():
    assert "tenth of the lines, it clearly lost to the hotspot rule." in verdict(tenth=LOST)
    assert "tenth" not in verdict(tenth=UNLUCKY)


@pytest.mark.parametrize(
    ("expected", "fixed", "words"),
    [
        (20, 60, "far too low: they expected a fix in 20 files, and 60 got one."),
        (60, 20, "far too high: they expected a fix in 60 files, and 20 got one."),
        (60, 3, "The risks of files were far too high"),
        (19, 57, "functions were far too low: they expected a fix in 19 functions, and 57 got"),
    ],
)
def test_the_verdict_says_when_expected_and_real_are_far_apart(expected, fixed, words):
    assert words in verdict(fixed=fixed, expected=expected)


@pytest.mark.parametrize(("expected", "fixed"), [(100, 135), (4, 9), (0.1, 2)])
def test_a_modest_gap_or_one_that_chance_gives_is_not_far(expected, fixed):
    assert "far" not in verdict(fixed=fixed, expected=expected)
