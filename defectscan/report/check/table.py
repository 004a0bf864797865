"""The gate's verdict for a terminal or a log."""

from defectscan.gate.records import Finding, Verdict
from defectscan.report.check.words import ACCEPT, omission_lines, summary
from defectscan.report.formats.terminal import Screen
from defectscan.report.formats.text import printable


def verdict_table(verdict: Verdict, screen: Screen) -> str:
    """No line is wrapped or starts with a name, which a CI log could take for a command."""
    lines, warn_only = [], verdict.warn_only
    for fault in verdict.broken:
        lines += [f"{_failure_label(warn_only, screen)}  {printable(fault)}", ""]
    for finding in verdict.findings:
        lines += [*_finding_lines(finding, warn_only, screen), ""]
    lines += map(printable, [*omission_lines(verdict), summary(verdict)])
    if verdict.failures:
        lines.append(f"To keep a function as it is, put the comment '{ACCEPT}' in or above it.")
    return "\n".join(lines) + "\n"


def _finding_lines(finding: Finding, warn_only: bool, screen: Screen) -> list[str]:
    place = f"{finding.path}:{finding.line}  {finding.function}"
    if finding.accepted is None:
        label, ending = _failure_label(warn_only, screen), f"To pass, {finding.remedy}."
    else:
        label, ending = styled("ACCEPTED", "green", screen), f"Accepted: {finding.accepted}"
    details = [*(f"- {reason}" for reason in finding.reasons), ending]
    return [f"{label}  {printable(place)}", *(f"  {printable(detail)}" for detail in details)]


def styled(text: str, colour: str | None, screen: Screen) -> str:
    if not screen.colour:
        return text
    # Imported here, since a hook's output is seldom a terminal, and Rich takes time to load.
    from rich.style import Style

    return Style(color=colour, bold=True).render(text)


def _failure_label(warn_only: bool, screen: Screen) -> str:
    return styled("WARN", "yellow", screen) if warn_only else styled("FAIL", "red", screen)
