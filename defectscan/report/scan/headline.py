"""The sentences above a ranking: what its rows are, how they were chosen, and what a risk means."""

from collections.abc import Callable, Iterator

from defectscan.ranking.records import Budget, Scan
from defectscan.report.scan.folders import folder_tree
from defectscan.wording import MOST_NAMED, counted, listed, percent


def opening(scan: Scan, quoted: Callable[[str], str] = str) -> list[str]:
    """Short paragraphs, of which the first says what is listed. `quoted` marks the user's words."""
    where = _where(scan, quoted)
    if scan.budget:
        paragraphs = [*_plan(scan, scan.budget, where), _meaning(scan)]
    elif scan.total:
        paragraphs = [f"{_rows(scan)}{where}.", _meaning(scan)]
    elif scan.since and not scan.since.functions:
        paragraphs = [_no_change(where)]
    else:
        paragraphs = [f"There is no {'file' if scan.functions is None else 'function'} to list."]
    if scan.folders is None and (hidden := hidden_note(scan)):
        paragraphs[0] += f" {hidden}"
    return list(filter(None, paragraphs))


def hidden_note(scan: Scan) -> str:
    """How many functions a list leaves out since they were reviewed, or '' for none."""
    hidden = counted(scan.reviewed, "function labelled clean is", "functions labelled clean are")
    return f"{hidden} hidden." if scan.reviewed else ""


def _rows(scan: Scan) -> str:
    if scan.folders is not None:
        total = len(folder_tree(scan.folders))
        part = f"The main {scan.top:,} of " if scan.top and scan.top < total else ""
        return f"{part}{counted(total, 'folder')}, with {counted(scan.total, 'file')}"
    shown, noun = (
        (len(scan.files), "file") if scan.functions is None else (len(scan.functions), "function")
    )
    if shown == scan.total:
        # A whole list ends with the functions labelled clean, which a reader is not shown.
        return counted(shown - sum(not each.is_listed for each in scan.functions or ()), noun)
    if scan.coverage:
        return f"The {shown:,} with the most untested risk, of {counted(scan.total, noun)}"
    return f"The riskiest {shown:,} of {counted(scan.total, noun)}"


def _where(scan: Scan, quoted: Callable[[str], str]) -> str:
    inside = f" in {listed(list(map(quoted, scan.paths)), MOST_NAMED)}" if scan.paths else ""
    at = f" at {scan.revision[:10]}" if scan.revision else ""
    return inside + at + (f" that changed since {quoted(scan.since.ref)}" if scan.since else "")


def _no_change(where: str) -> str:
    return f"There is no function{where}. Moves, comments and layout are no change."


def _plan(scan: Scan, budget: Budget, where: str) -> Iterator[str]:
    limit = counted(budget.limit, "line")
    if not budget.functions:
        yield f"The budget of {limit} picks no function."
        if scan.since and not scan.since.functions:
            yield _no_change(where)
        return
    verb, chosen = "read and test" if scan.coverage else "read", len(budget.functions)
    yield (
        f"{counted(chosen, 'function')} to {verb} in a budget of {limit}, "
        "the most worth reading first."
    )
    among = counted(scan.since.functions, "function") if scan.since else "functions"
    fixes = "fixes to expect in untested code" if scan.coverage else "fixes to expect"
    subject = f"Of the {among}{where}, that" if where else "That"
    yield (
        f"{subject} is {percent(budget.share_of_lines)} of the lines and "
        f"{percent(budget.share_of_fixes)} of the {fixes}."
    )
    if scan.functions is not None and len(scan.functions) < chosen:
        yield f"Shown: the first {len(scan.functions):,}."


def _meaning(scan: Scan) -> str:
    if scan.budget and not scan.budget.functions:
        return ""
    if scan.folders is not None:
        meaning = "Expected is how many of a folder's files will get a bug fix"
    else:
        noun = "file" if scan.functions is None else "function"
        meaning = f"Risk is the chance that a bug fix changes the {noun}"
    meaning += " in the next 12 months."
    if not scan.history:
        meaning += " With no history, it rests on the code alone."
    if scan.coverage:
        meaning += " Untested is the part of it that lies in lines which no test runs."
    return meaning
