"""The sentences that every readable form of a scan shares."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from defectscan.model.manifest import METHOD_NAMES
from defectscan.ranking.records import HistorySummary, Scan
from defectscan.records import Omission
from defectscan.wording import counted, percent

_MOST_LISTED = 5


def headline(scan: Scan) -> str:
    at = f" at {scan.revision[:10]}" if scan.revision else ""
    if scan.functions is not None:
        shown, noun = len(scan.functions), "function"
        meaning = "the chance of a defect, judged from the function's code alone"
    else:
        shown, noun = len(scan.files), "file"
        meaning = "the chance that a bug fix touches the file in the next 12 months"
    part = f"The riskiest {shown:,} of " if shown < scan.total else ""
    return f"{part}{counted(scan.total, noun)}{at}. Risk is {meaning}."


def facts(scan: Scan) -> Iterator[tuple[str, str]]:
    """What goes under a ranking, each with its heading."""
    if budget := scan.budget:
        yield (
            "Budget",
            f"{budget.lines:,} of {counted(budget.limit, 'line')}: "
            f"{percent(budget.share_of_lines)} of the code, and "
            f"{percent(budget.share_of_fixes)} of the fixes to expect",
        )
    yield "Model", model_words(scan.model)
    yield "History", history_words(scan.history)
    yield "Measured", _tally(scan.languages)
    yield "Left out", _tally(Counter(omission.reason for omission in scan.left_out))
    yield "Skipped", counted(len(scan.skipped), "file") if scan.skipped else "no file"
    if scan.partly_understood:
        yield "In part", f"{counted(len(scan.partly_understood), 'file')} only partly understood"


def unmeasured(skipped: Sequence[Omission], partly: Sequence[Omission]) -> list[str]:
    """Warnings of the files whose risk is unknown or may be too low."""
    kinds = (("Skipped", skipped), ("Partly understood", partly))
    return [f"{verb} {line}." for verb, omissions in kinds for line in first_omissions(omissions)]


def first_omissions(omissions: Sequence[Omission]) -> list[str]:
    # A script in a language that we do not read is no surprise, so each language takes one line.
    alike = Counter(reason for _, reason in omissions if reason.endswith("not supported"))
    lines = [f"{path}: {reason}" for path, reason in omissions if reason not in alike]
    if (more := len(lines) - _MOST_LISTED) > 0:
        lines[_MOST_LISTED:] = [f"{more:,} more, listed by --format json"]
    for reason, count in alike.most_common():
        first = next(path for path, why in omissions if why == reason)
        lines.append(f"{first}{f' and {count - 1:,} more' * (count > 1)}: {reason}")
    return lines


def model_words(model: Mapping[str, Any]) -> str:
    method, rows = METHOD_NAMES[model["method"]], model["rows"]
    if model["origin"] == "bundled":
        return f"{method}, bundled, trained on {counted(rows['nasa'], 'NASA function')}"
    whose = "the project's own" if model["origin"] == "project" else "trained for this run"
    return (
        f"{method}, {whose}, with {rows['labelled']:,} labelled and "
        f"{counted(rows['unlabelled'], 'unlabelled function')}"
    )


def history_words(history: HistorySummary | None) -> str:
    if history is None:
        return "none used, so risks rest on the code-only calibration"
    return (
        f"{counted(history.commits, 'commit')} to source from {history.since} to "
        f"{history.as_of}, with {counted(history.fixes, 'fix', 'fixes')}"
    )


def _tally(counts: Mapping[str, int]) -> str:
    ordered = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    if not ordered:
        return "no file"
    parts = ", ".join(f"{count:,} {kind}" for kind, count in ordered)
    return f"{counted(sum(counts.values()), 'file')} ({parts})"
