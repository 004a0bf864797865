"""What a backtest's figures allow us to say. Only a lead that chance cannot explain is one."""

from collections.abc import Iterator, Mapping
from typing import Literal

from defectscan.backtest.figures import Estimate, FileFigures, FunctionFigures, Tally
from defectscan.backtest.rankers import HOTSPOT, LINES
from defectscan.wording import counted

# Of those with a fix, and of the others. With fewer, an interval is itself unreliable.
FEWEST = 10
# A number of fixed files is far from the expected one if it is this many times as large or as
# small, and also further off than chance would put it, in standard deviations.
_FAR_RATIO = 1.5
_FAR_CHANCE = 3

Verdict = Literal["better", "worse", "unclear", "too-small"]
Level = Literal["too-high", "too-low", "near"]

_BASELINES = {LINES: "sorting by lines", HOTSPOT: "the hotspot rule"}
_PHRASES: Mapping[Verdict, str] = {
    "better": "clearly beat",
    "worse": "clearly lost to",
    "unclear": "could not be told apart from",
}


def file_verdict(figures: FileFigures) -> Verdict:
    return _verdict(figures.tally, figures.leads)


def function_verdict(figures: FunctionFigures) -> Verdict:
    """One sweeping fix changes many functions, and is still one trial."""
    return "too-small" if figures.fixes < FEWEST else _verdict(figures.tally, figures.leads)


def lead_verdict(lead: Estimate) -> Verdict:
    low, high = lead.interval
    return "better" if low > 0 else "worse" if high < 0 else "unclear"


def level_of(tally: Tally) -> Level:
    """Whether the stated risks, taken together, were far from what happened."""
    fewer, more = sorted((tally.expected, tally.fixed))
    if more < _FAR_RATIO * fewer or more - fewer <= _FAR_CHANCE * max(tally.chance, 1):
        return "near"
    return "too-high" if tally.expected > tally.fixed else "too-low"


def _verdict(tally: Tally, leads: Mapping[str, Estimate]) -> Verdict:
    if min(tally.fixed, tally.judged - tally.fixed) < FEWEST:
        return "too-small"
    each = {lead_verdict(lead) for lead in leads.values()}
    return "worse" if "worse" in each else "unclear" if "unclear" in each else "better"


def verdict_sentences(
    commits: int, fixes: int, files: FileFigures, functions: FunctionFigures
) -> Iterator[tuple[str, Verdict]]:
    """Each with the kind of news that it brings."""
    if not commits:
        yield (
            "The sample is too small: no commit to source followed. Try more --months.",
            "too-small",
        )
        return
    if not fixes:
        yield (
            "The sample is too small: no commit that followed counts as a fix. "
            "Set 'fix-pattern' to the words that your fixes use, or try more --months.",
            "too-small",
        )
        return
    verdict = file_verdict(files)
    if verdict == "too-small":
        yield _too_few_files(files.tally), verdict
    else:
        yield f"On files, defectscan {_against(files.leads)}.", verdict
    yield from _of_functions(functions)
    yield from _if_far_off(files.tally, "file")
    if function_verdict(functions) != "too-small":
        yield from _if_far_off(functions.tally, "function")


def _if_far_off(tally: Tally, noun: str) -> Iterator[tuple[str, Verdict]]:
    if (level := level_of(tally)) != "near":
        yield (
            f"The risks of {noun}s were far too {'high' if level == 'too-high' else 'low'}: they "
            f"expected a fix in {counted(round(tally.expected), noun)}, and {tally.fixed:,} "
            "got one.",
            "worse",
        )


def _against(leads: Mapping[str, Estimate]) -> str:
    groups = {
        phrase: [_BASELINES[name] for name, lead in leads.items() if lead_verdict(lead) == verdict]
        for verdict, phrase in _PHRASES.items()
    }
    return ", and ".join(
        f"{phrase} {(' or ' if phrase == _PHRASES['unclear'] else ' and ').join(names)}"
        for phrase, names in groups.items()
        if names
    )


def _too_few_files(tally: Tally) -> str:
    others = tally.judged - tally.fixed
    more = "more" if tally.fixed < FEWEST else "fewer"
    advice = f" Try {more} --months." if tally.judged >= 2 * FEWEST else ""
    return (
        f"The sample is too small for a verdict on files: it takes {FEWEST} with a fix and "
        f"{FEWEST} without, and there are {tally.fixed:,} and {others:,}.{advice}"
    )


def _of_functions(figures: FunctionFigures) -> Iterator[tuple[str, Verdict]]:
    verdict, tally = function_verdict(figures), figures.tally
    if verdict == "too-small":
        yield (
            f"The sample is too small for a verdict on functions: it takes {FEWEST} fixes, "
            f"{FEWEST} functions with one and {FEWEST} without, and there are {figures.fixes:,}, "
            f"{tally.fixed:,} and {tally.judged - tally.fixed:,}.",
            verdict,
        )
        return
    yield f"On functions, defectscan {_against(figures.leads)}.", verdict
    # The verdict goes by AUC, and must not hide a loss on the other figure.
    if lost := {name: x for name, x in figures.tenth_leads.items() if lead_verdict(x) == "worse"}:
        yield f"In a tenth of the lines, it {_against(lost)}.", "worse"
