"""The gate's verdict for a terminal and as JSON, and the wording that its formats share."""

from defectscan.discovery.conventions import TEST
from defectscan.gate.records import Finding, Risk, Verdict
from defectscan.report.formats.machine import omission_objects, render_json
from defectscan.report.formats.terminal import Screen
from defectscan.report.formats.text import printable
from defectscan.wording import counted

ACCEPT = "defectscan: accept <reason>"
_MOST_LEFT_OUT = 10


def headline(verdict: Verdict, warn_only: bool) -> str:
    """The outcome. It holds no text of other people's, so any format can show it as it is."""
    if not verdict.judged:
        return "Nothing was judged"
    failures = len(verdict.failures)
    parts = [f"{counted(verdict.files, 'changed source file')} judged"]
    if failures:
        parts.insert(0, f"{counted(failures, 'risky function')} added or made worse")
    extras = (
        (len(verdict.findings) - failures, "accepted"),
        (len(verdict.skipped), "not measured"),
        (len(verdict.left_out), "left out"),
    )
    parts += [f"{number} {words}" for number, words in extras if number]
    outcome = "Passed" if verdict.passed else "Would fail" if warn_only else "Failed"
    return f"{outcome}: {', '.join(parts)}"


def summary(verdict: Verdict, warn_only: bool) -> str:
    if not verdict.judged:
        return f"{headline(verdict, warn_only)}: {verdict.scope}."
    return f"{headline(verdict, warn_only)} ({verdict.scope})."


def render_table(verdict: Verdict, warn_only: bool, screen: Screen) -> str:
    """No line is wrapped or starts with a name, which a CI log could take for a command."""
    lines = []
    for finding in verdict.findings:
        place = f"{finding.after.path}:{finding.line}  {finding.after.function}"
        if finding.accepted is None:
            label = (
                _styled("WARN", "yellow", screen) if warn_only else _styled("FAIL", "red", screen)
            )
            ending = f"To pass, {finding.remedy}."
        else:
            label = _styled("ACCEPTED", "green", screen)
            ending = f"Accepted: {finding.accepted}"
        details = [*(f"- {reason}" for reason in finding.reasons), ending]
        lines += [f"{label}  {printable(place)}", *(f"  {printable(d)}" for d in details), ""]
    lines += [printable(f"Not measured: {path} ({why})") for path, why in verdict.skipped]
    surprising = [omission for omission in verdict.left_out if omission.reason != TEST]
    lines += [printable(f"Left out: {path} ({why})") for path, why in surprising[:_MOST_LEFT_OUT]]
    lines.append(printable(summary(verdict, warn_only)))
    if not verdict.passed:
        lines.append(f"To keep a function as it is, put the comment '{ACCEPT}' in or above it.")
    return "\n".join(lines) + "\n"


def _styled(text: str, colour: str, screen: Screen) -> str:
    if not screen.colour:
        return text
    # Imported here, since a hook's output is seldom a terminal, and Rich takes time to load.
    from rich.style import Style

    return Style(color=colour, bold=True).render(text)


def render_verdict_json(verdict: Verdict) -> str:
    return render_json(
        {
            "passed": verdict.passed,
            "judged": verdict.scope if verdict.judged else None,
            "files": verdict.files,
            "model": verdict.model,
            "findings": [finding_json(finding) for finding in verdict.findings],
            "skipped": omission_objects(verdict.skipped),
            "left_out": omission_objects(verdict.left_out),
            "notes": verdict.notes,
        }
    )


def finding_json(finding: Finding) -> dict[str, object]:
    before, after = finding.before, finding.after
    return {
        "path": after.path,
        "function": after.function,
        "line": finding.line,
        "start_line": finding.start_line,
        "end_line": finding.end_line,
        "before": before.risk if before else None,
        "after": after.risk,
        "limit": finding.bar.limit,
        "was": _figures(before) | {"path": before.path, "function": before.function}
        if before
        else None,
        "now": _figures(after),
        "reasons": finding.reasons,
        "remedy": finding.remedy,
        "accepted": finding.accepted,
    }


def _figures(standing: Risk) -> dict[str, object]:
    return {name: getattr(standing, name) for name in ("percentile", "branches", "operands")}
