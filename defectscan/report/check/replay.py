"""What the gate would have blocked."""

from defectscan.gate.records import Finding, Replay
from defectscan.report.check.markdown import code, table
from defectscan.report.formats.terminal import Screen
from defectscan.report.formats.text import printable
from defectscan.wording import counted


def replay_table(replay: Replay, screen: Screen) -> str:
    lines = []
    for commit in (commit for commit in replay.commits if not commit.passed):
        lines.append(f"{commit.commit[:10]}  {commit.subject}")
        lines += [f"  - {f.path}:{f.line}  {f.function}: {_growth(f)}" for f in commit.failures]
    lines += [""] * bool(lines)
    return "".join(f"{printable(line)}\n" for line in [*lines, _summary(replay)])


def replay_markdown(replay: Replay) -> str:
    rows = [
        (commit.commit[:10], code(commit.subject), code(f.function), code(f.path), _growth(f))
        for commit in replay.commits
        for f in commit.failures
    ]
    blocks = [f"### defectscan\n\n**{_summary(replay)}**"]
    if rows:
        blocks.append(table(("Commit", "Subject", "Function", "File", "Change"), rows))
    return "\n\n".join(blocks) + "\n"


def _summary(replay: Replay) -> str:
    blocked, total = replay.blocked, len(replay.commits)
    text = (
        f"The gate would have blocked {blocked} of the last {counted(total, 'commit')} "
        f"({blocked / total:.1%})."
    )
    if partly := sum(bool(commit.skipped) for commit in replay.commits):
        text += f" {counted(partly, 'commit')} changed source that was not measured."
    return text


def _growth(finding: Finding) -> str:
    now = finding.now
    if finding.was is None:
        return f"new, {now.branches} branches, tangle {now.tangle}"
    if finding.block is None:
        return finding.reasons[0]
    was = finding.was
    return f"{was.branches} to {now.branches} branches, tangle {was.tangle} to {now.tangle}"
