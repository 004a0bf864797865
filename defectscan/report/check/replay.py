"""What the gate would have blocked."""

from defectscan.gate.records import Finding, Replay
from defectscan.report.check.data import replay_document
from defectscan.report.check.markdown import code, table
from defectscan.report.formats.machine import render_json
from defectscan.report.formats.text import printable
from defectscan.wording import counted


def render_replay_table(replay: Replay) -> str:
    lines = []
    for commit, subject, verdict in replay.blocked:
        lines.append(f"{commit[:10]}  {subject}")
        lines += [
            f"  - {f.after.path}:{f.line}  {f.after.function}: {_growth(f)}"
            for f in verdict.failures
        ]
    lines += [""] * bool(lines)
    return "".join(f"{printable(line)}\n" for line in [*lines, _summary(replay)])


def render_replay_markdown(replay: Replay) -> str:
    rows = [
        (commit[:10], code(subject), code(f.after.function), code(f.after.path), _growth(f))
        for commit, subject, verdict in replay.blocked
        for f in verdict.failures
    ]
    blocks = [f"### defectscan\n\n**{_summary(replay)}**"]
    if rows:
        blocks.append(table(("Commit", "Subject", "Function", "File", "Change"), rows))
    return "\n\n".join(blocks) + "\n"


def render_replay_json(replay: Replay) -> str:
    return render_json(replay_document(replay))


def _summary(replay: Replay) -> str:
    blocked, total = len(replay.blocked), len(replay.commits)
    text = (
        f"The gate would have blocked {blocked} of the last {counted(total, 'commit')} "
        f"({blocked / total:.1%})."
    )
    if partly := sum(bool(commit.verdict.skipped) for commit in replay.commits):
        text += f" {counted(partly, 'commit')} changed source that was not measured."
    return text


def _growth(finding: Finding) -> str:
    now = finding.after.size
    if finding.before is None:
        return f"new, {now.branches} branches, tangle {now.tangle}"
    if finding.block is None:
        return finding.reasons[0]
    was = finding.before.size
    return f"{was.branches} to {now.branches} branches, tangle {was.tangle} to {now.tangle}"
