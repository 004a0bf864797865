"""The sentences that every readable form of a scan shares."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from defectscan.metrics.registry import BEST_EFFORT
from defectscan.model.manifest import METHOD_NAMES, ModelSummary
from defectscan.ranking.records import (
    CoverageSummary,
    HistorySummary,
    RankedFile,
    RankedFunction,
    Scan,
)
from defectscan.records import Omission
from defectscan.report.scan.headline import opening
from defectscan.wording import counted, line_ranges, percent

_MOST_LISTED = 5
_MOST_RANGES = 6


def headline(scan: Scan, quoted: Callable[[str], str] = str) -> str:
    return " ".join(opening(scan, quoted))


def why(ranked: RankedFunction) -> str:
    return "; ".join(ranked.reasons)


def why_in_brief(ranked: RankedFunction) -> str:
    return ", ".join([*labelled(ranked), ranked.brief])


def labelled(ranked: RankedFunction) -> list[str]:
    return [f"labelled {ranked.label}"] if ranked.label else []


def tested(
    ranked: RankedFile | RankedFunction, most_ranges: int | None = _MOST_RANGES
) -> list[str]:
    """What the coverage reports say of it. Nothing, if none was given."""
    if ranked.untested_risk is None:
        return []
    if ranked.coverage is None:
        return ["not in the coverage report"]
    if ranked.coverage in (0, 1):
        return ["tests run every line" if ranked.coverage else "no test runs it"]
    share = f"{percent(ranked.coverage)} tested"
    if isinstance(ranked, RankedFile):
        return [share]
    return [f"{share}; no test runs {line_ranges(ranked.untested or (), most_ranges)}"]


def facts(scan: Scan) -> Iterator[tuple[str, str]]:
    """What goes under a ranking, each with its heading."""
    if (budget := scan.budget) and budget.functions:
        files = len({function.path for function in budget.functions})
        spent = f"{budget.lines:,} of {counted(budget.limit, 'line')}"
        yield "Budget", f"{spent}, in {counted(files, 'file')}"
    if since := scan.since:
        changed = f"{counted(since.functions, 'function')} in {counted(since.files, 'file')}"
        yield "Changed", f"{changed}, since commit {since.commit[:10]}"
    if scan.coverage:
        yield "Coverage", coverage_words(scan.coverage)
    yield "Model", model_words(scan.model)
    yield "History", history_words(scan.history)
    yield "Measured", _tally(scan.languages)
    if rough := sorted(BEST_EFFORT.intersection(scan.languages)):
        yield "Best effort", f"{', '.join(rough)}: functions may be missed, and counts are rough"
    yield "Left out", _tally(Counter(omission.reason for omission in scan.left_out))
    yield "Skipped", counted(len(scan.skipped), "file") if scan.skipped else "no file"
    if scan.passed_over:
        yield "Not read", _tally(scan.passed_over)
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
        first = next(path for path, cause in omissions if cause == reason)
        lines.append(f"{first}{f' and {count - 1:,} more' * (count > 1)}: {reason}")
    return lines


def model_words(model: ModelSummary) -> str:
    method, rows = METHOD_NAMES[model.method], model.rows
    if model.origin == "bundled":
        return f"{method}, bundled, trained on {counted(rows['nasa'], 'NASA function')}"
    whose = "the project's own" if model.origin == "project" else "trained for this run"
    return (
        f"{method}, {whose}, with {rows['labelled']:,} labelled and "
        f"{counted(rows['unlabelled'], 'unlabelled function')}"
    )


def history_words(history: HistorySummary | None) -> str:
    if history is None:
        return "none used, so risks rest on the code alone"
    words = (
        f"{counted(history.commits, 'commit')} to source from {history.since} to "
        f"{history.as_of}, with {counted(history.fixes, 'fix', 'fixes')}"
    )
    if history.functions_since > history.since:
        words += f". Those before {history.functions_since} count only for the risks of files"
    return words


def coverage_words(coverage: CoverageSummary) -> str:
    matched, unknown = coverage.matched_files, coverage.unknown_files
    words = f"known for {matched:,} of {counted(matched + unknown, 'file')}"
    return words + ("; the others are ordered as if half tested" if unknown else "")


def _tally(counts: Mapping[str, int]) -> str:
    ordered = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    if not ordered:
        return "no file"
    parts = ", ".join(f"{count:,} {kind}" for kind, count in ordered)
    return f"{counted(sum(counts.values()), 'file')} ({parts})"
