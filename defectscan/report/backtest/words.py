"""A backtest's verdict in words. Only a lead that chance cannot explain is called one."""

from collections.abc import Iterator, Mapping

from defectscan.backtest.figures import Estimate, FunctionFigures, Tally
from defectscan.backtest.rankers import HOTSPOT, LINES
from defectscan.backtest.run import Backtest
from defectscan.backtest.verdict import (
    FEWEST,
    Verdict,
    file_verdict,
    function_verdict,
    lead_verdict,
    level_of,
)
from defectscan.wording import counted

_BASELINES = {LINES: "sorting by lines", HOTSPOT: "the hotspot rule"}
_PHRASES: Mapping[Verdict, str] = {
    "better": "clearly beat",
    "worse": "clearly lost to",
    "unclear": "could not be told apart from",
}


def verdict_sentences(result: Backtest) -> Iterator[tuple[str, Verdict]]:
    """Each with the kind of news that it brings."""
    if not result.commits:
        yield (
            "The sample is too small: no commit to source followed. Try more --months.",
            "too-small",
        )
        return
    if not result.fixes:
        yield (
            "The sample is too small: no commit that followed counts as a fix. "
            "Set 'fix-pattern' to the words that your fixes use, or try more --months.",
            "too-small",
        )
        return
    files, verdict = result.files, file_verdict(result.files)
    if verdict == "too-small":
        yield _too_few_files(files.tally), verdict
    else:
        yield f"On files, defectscan {_against(files.leads)}.", verdict
    yield from _of_functions(result.functions)
    yield from _if_far_off(files.tally, "file")
    if function_verdict(result.functions) != "too-small":
        yield from _if_far_off(result.functions.tally, "function")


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
