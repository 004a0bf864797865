"""The wording that the briefing's formats share.

`quote` makes other people's text safe in the format at hand.
"""

from defectscan.gate.review.records import BriefedFunction, Briefing
from defectscan.report.check import words as gate_words
from defectscan.report.review.fixes import Quote
from defectscan.wording import counted, line_ranges, listed, percent

# A change of so few lines in a few functions is read sooner than a briefing on it.
_TRIVIAL_LINES = 10
_MOST_RANGES = 3
_MOST_NAMES = 3


def one_line(briefing: Briefing, quote: Quote) -> str | None:
    """All that a trivial change needs beside its earlier fixes, or None if there is more."""
    verdict, functions = briefing.verdict, edited(briefing)
    if verdict.findings or verdict.broken or untested(briefing):
        return None
    if functions[_MOST_NAMES:] or briefing.lines_changed > _TRIVIAL_LINES:
        return None
    if briefing.lines_changed:
        where = f" in {listed([_named(each, quote) for each in functions])}" * bool(functions)
        text = f"{_lines_of_code(briefing)}{where}. {_tests(briefing)}"
    elif verdict.why_not_judged:
        text = f"Nothing was judged: {quote(verdict.why_not_judged)}."
    elif briefing.skipped:
        text = f"The change could not be read in full ({quote(briefing.skipped[0].reason)})."
    else:
        text = "No code changed, but for moves, comments and layout."
    return " ".join([text, *omissions(briefing, quote)])


def headline(briefing: Briefing) -> str:
    share, text = briefing.larger_than, _lines_of_code(briefing)
    if share is not None and share >= 0.5:
        text += f", more than in {min(share, 0.99):.0%} of this project's commits"
    elif share is not None:
        text += ", no more than in most of this project's commits"
    where = "" if edited(briefing) else " It is all deleted code, or code outside functions."
    return f"{text}.{where} {_tests(briefing)}"


def edited(briefing: Briefing) -> list[BriefedFunction]:
    """The others are listed only for the lines of a fix that they lose."""
    return [function for function in briefing.functions if function.is_edited]


def untested(briefing: Briefing) -> list[BriefedFunction]:
    return [function for function in briefing.functions if function.untested]


def cells(function: BriefedFunction) -> tuple[str, str, str, str]:
    """Its lines changed, its branches, its risk and its fixes."""
    risk = "new" if function.new else "" if function.risk is None else percent(function.risk)
    return f"{function.lines_changed:,}", str(function.branches), risk, str(function.fixes or "")


def untested_lines(function: BriefedFunction) -> str:
    return line_ranges(function.untested, _MOST_RANGES)


def coverage_sentence(briefing: Briefing) -> str | None:
    """For a change with no untested line. What no report holds is unknown, and not tested."""
    functions = edited(briefing)
    if not briefing.has_coverage or not functions or untested(briefing):
        return None
    if unknown := sum(function.coverage is None for function in functions):
        return f"The coverage report says nothing of {counted(unknown, 'changed function')}."
    if unknown := sum(function.unknown_lines for function in functions):
        return f"The coverage report says nothing of {counted(unknown, 'changed line')}."
    if uncalled := sum(function.coverage == 0 for function in functions):
        return f"No test runs {counted(uncalled, 'changed function')}."
    return "Tests run every changed line of these functions."


def omissions(briefing: Briefing, quote: Quote) -> list[str]:
    verdict = briefing.verdict
    lists = {"Not measured": verdict.skipped, "Left out": gate_words.named_left_out(verdict)}
    return [
        f"{title}: {listed([quote(path) for path, _ in files], _MOST_NAMES)}."
        for title, files in lists.items()
        if files
    ]


def gate_sentence(briefing: Briefing) -> str:
    if briefing.verdict.passed:
        return "The gate passes it." if briefing.verdict.files else "The gate had nothing to judge."
    return "The gate would fail it." if briefing.verdict.warn_only else "The gate fails it."


def _named(function: BriefedFunction, quote: Quote) -> str:
    facts = [quote(f"{function.path}:{function.line}")]
    if function.risk is not None:
        facts.append(f"risk {percent(function.risk)}")
    if function.fixes:
        facts.append(f"{counted(function.fixes, 'fix', 'fixes')} in the last year")
    return f"{quote(function.name)} ({', '.join(facts)})"


def _lines_of_code(briefing: Briefing) -> str:
    return f"{counted(briefing.lines_changed, 'line')} of code changed"


def _tests(briefing: Briefing) -> str:
    return "Tests changed too." if briefing.tests_changed else "No test changed."
