"""The gate's verdict in Markdown, for a comment on a pull request or a step's summary."""

from collections.abc import Sequence

from defectscan.gate.records import Finding, Verdict
from defectscan.report.check import words
from defectscan.report.formats.text import markdown_code
from defectscan.wording import counted, shortened

# A comment holds 65,536 characters, and a summary 1 MiB. No report has more than seven lists.
_LIST_BYTES = 8_000
_TEXT_CHARACTERS = 500
_COLUMNS = ("Function", "Place", "Branches", "Tangle")


def verdict_markdown(verdict: Verdict) -> str:
    is_unjudged = verdict.passed and verdict.why_not_judged
    blocks = [
        f"### defectscan\n\n**{words.headline(verdict)}.**",
        f"Cause: {code(words.why_not_judged(verdict))}"
        if is_unjudged
        else f"Judged: {code(verdict.judged or '')}",
        *finding_blocks(verdict),
        *_omission_blocks(verdict),
    ]
    if verdict.notes:
        blocks.append(table(("Notes",), [(code(note),) for note in verdict.notes]))
    return "\n\n".join(blocks) + "\n"


def finding_blocks(verdict: Verdict, most: int | None = None) -> list[str]:
    blocks = [code(fault) for fault in verdict.broken]
    findings = verdict.on_branch or verdict.findings
    if failures := [finding for finding in findings if finding.accepted is None]:
        rows = [(*_cells(finding), _advice(finding)) for finding in failures]
        blocks += [
            table((*_COLUMNS, "To pass"), rows, most),
            f"To keep a function as it is, put the comment `{words.ACCEPT}` in or above it.",
        ]
    if accepted := [finding for finding in findings if finding.accepted is not None]:
        rows = [(*_cells(finding), code(finding.accepted or "")) for finding in accepted]
        blocks += ["#### Accepted", table((*_COLUMNS, "Reason"), rows, most)]
    return blocks


def _omission_blocks(verdict: Verdict) -> list[str]:
    lists = {"Not measured": verdict.skipped, "Left out": words.named_left_out(verdict)}
    return [
        table((title, "Reason"), [(code(path), code(why)) for path, why in omissions])
        for title, omissions in lists.items()
        if omissions
    ]


def table(header: Sequence[str], rows: Sequence[Sequence[str]], most: int | None = None) -> str:
    """As many rows as fit."""
    text = f"| {' | '.join(header)} |\n{'|---' * len(header)}|"
    for shown, row in enumerate(rows):
        line = "\n| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |"
        if shown == most or len((text + line).encode()) > _LIST_BYTES:
            left = counted(len(rows) - shown, "more row")
            return f"{text}\n\nAnd {left}. `--format json` lists them all."
        text += line
    return text


def code(text: str) -> str:
    """`table` escapes a `|`, since outside a table the backslash would show."""
    return markdown_code(shortened(text, _TEXT_CHARACTERS), in_table=False)


def _cells(finding: Finding) -> tuple[str, ...]:
    before, after = finding.was, finding.now
    name = code(after.function)
    if before is None:
        name += " (new)"
    elif (before.path, before.function) != (after.path, after.function):
        name += f" (from {code(before.function)} in {code(before.path)})"
    was = [f"{count} → " for count in (before.branches, before.tangle)] if before else ["", ""]
    return (
        name,
        code(f"{finding.path}:{finding.line}"),
        f"{was[0]}{after.branches}",
        f"{was[1]}{after.tangle}",
    )


def _advice(finding: Finding) -> str:
    advice = f"{finding.remedy[0].upper()}{finding.remedy[1:]}."
    if finding.was and finding.block is None:
        advice += f" {finding.reasons[0].capitalize()}."
    if fixes := finding.fixes:
        advice += (
            f" After {counted(fixes, 'fix', 'fixes')} in a year, one change may add only "
            f"{finding.margin}."
        )
    return advice
