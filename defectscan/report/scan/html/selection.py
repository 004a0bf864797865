"""What the top of the page says of how much of the project it holds."""

from collections.abc import Iterator

from defectscan.ranking.records import Scan
from defectscan.wording import counted, listed

_MOST_PATHS = 3


def limits(scan: Scan) -> Iterator[str]:
    """Each way in which the scan was narrowed. There is none for a whole project."""
    if scan.paths:
        yield f"what lies in {listed(scan.paths, _MOST_PATHS)}"
    if scan.since:
        yield f"the functions that changed since {scan.since.ref}"
    if scan.budget:
        yield f"the functions that a budget of {counted(scan.budget.limit, 'line')} picks"
    rows, noun = (scan.files, "file") if scan.functions is None else (scan.functions, "function")
    if len(rows) < scan.total:
        yield f"the first {len(rows):,} of {counted(scan.total, noun)}"


def figures(scan: Scan) -> Iterator[tuple[str, str]]:
    """Numbers with their nouns. They count what the page holds, and nothing else of the project."""
    files = scan.files
    functions = [each for file in files for each in file.functions if each.is_listed]
    counts = [counted(len(files), "file"), counted(len(functions), "function")]
    if scan.budget or scan.since:
        counts.append(f"{counted(sum(each.lines for each in functions), 'line')} in them")
    else:
        counts.insert(1, counted(sum(file.lines for file in files), "line"))
    if scan.history and any(limits(scan)):
        held = functions if scan.budget or scan.since else files
        fixes = {fix.id for each in held for fix in each.past_fixes}
        counts.append(f"{counted(len(fixes), 'past fix', 'past fixes')} to them")
    elif scan.history:
        counts.append(counted(scan.history.fixes, "past fix", "past fixes"))
    for count in counts:
        number, _, noun = count.partition(" ")
        yield number, noun
