"""The gate's verdict in Markdown, for a comment on a pull request or a step's summary."""

from collections.abc import Sequence

from defectscan.gate.records import Finding, Verdict
from defectscan.report.check.table import ACCEPT, headline
from defectscan.report.formats.text import markdown_code
from defectscan.wording import counted

# A comment holds 65,536 characters, and a summary 1 MiB. No report has more than four lists.
_LIST_CHARACTERS = 15_000
_TEXT_CHARACTERS = 500
_COLUMNS = ("Function", "Place", "Branches", "Operands", "Risk percentile")


def render_markdown(verdict: Verdict, warn_only: bool) -> str:
    accepted = [finding for finding in verdict.findings if finding.accepted is not None]
    blocks = [
        f"### defectscan\n\n**{headline(verdict, warn_only)}.**",
        f"{'Judged' if verdict.judged else 'Cause'}: {code(verdict.scope)}",
    ]
    if verdict.failures:
        rows = [(*_cells(finding), finding.remedy) for finding in verdict.failures]
        blocks += [
            table((*_COLUMNS, "To pass"), rows),
            f"To keep a function as it is, put the comment `{ACCEPT}` in or above it.",
        ]
    if accepted:
        rows = [(*_cells(finding), code(finding.accepted or "")) for finding in accepted]
        blocks += ["#### Accepted", table((*_COLUMNS, "Reason"), rows)]
    if verdict.skipped:
        rows = [(code(path), code(why)) for path, why in verdict.skipped]
        blocks += ["#### Not measured", table(("File", "Reason"), rows)]
    if verdict.notes:
        blocks.append(table(("Notes",), [(code(note),) for note in verdict.notes]))
    return "\n\n".join(blocks) + "\n"


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """As many rows as fit."""
    text = f"| {' | '.join(header)} |\n{'|---' * len(header)}|"
    for shown, row in enumerate(rows):
        line = f"\n| {' | '.join(row)} |"
        if len(text) + len(line) > _LIST_CHARACTERS:
            left = counted(len(rows) - shown, "more row")
            return f"{text}\n\n{left} did not fit. `--format json` lists them all."
        text += line
    return text


def code(text: str) -> str:
    return markdown_code(text if len(text) <= _TEXT_CHARACTERS else f"{text[:_TEXT_CHARACTERS]}…")


def _cells(finding: Finding) -> tuple[str, ...]:
    before, after = finding.before, finding.after
    name = code(after.function)
    if before is None:
        name += " (new)"
    elif (before.path, before.function) != (after.path, after.function):
        name += f" (from {code(before.function)} in {code(before.path)})"
    fixes = "" if finding.bar.fixes is None else ", lowered by recent fixes"
    return (
        name,
        code(f"{after.path}:{finding.line}"),
        f"{before.branches} → {after.branches}" if before else str(after.branches),
        f"{before.operands} → {after.operands}" if before else str(after.operands),
        f"{after.shown_percentile} (limit {finding.bar.limit:g}{fixes})",
    )
