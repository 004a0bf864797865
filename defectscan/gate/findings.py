"""Saying what grew, from what to what, where, and how to pass."""

from collections.abc import Container, Iterator

from defectscan.change.pairs import Pair
from defectscan.change.versions import FunctionVersion
from defectscan.gate.acceptance import acceptance
from defectscan.gate.blocks import find_growth
from defectscan.gate.records import Finding, GrownBlock
from defectscan.gate.rule import Bar, Rule, size_of
from defectscan.metrics.tangle import is_tangled
from defectscan.wording import counted


def describe(pair: Pair, added: Container[int], rule: Rule, bar: Bar) -> Finding:
    """`added` are the lines that the change added to the function's file."""
    function = pair.after.function
    is_straight = _is_straight(pair, bar)
    growth = None if is_straight else find_growth(pair)
    block = growth.block if growth else None
    reasons = [_growth(pair, rule, bar)]
    if block and not _is_whole(block, pair):
        reasons.append(_place(block, is_new=pair.before is None))
        remedy = _remedy(pair, block, bar)
    elif is_straight:
        remedy = "give the added code a function of its own"
    else:
        remedy = "split it into steps that each have a function of their own"
    reasons += _circumstances(pair, rule, bar)
    accepted = acceptance(pair.after)
    if accepted == "":
        reasons.append("its 'defectscan: accept' comment gives no reason")
        remedy += ", or write a reason after its 'defectscan: accept'"
    finding = Finding(
        path=pair.after.file.path,
        function=function.name,
        line=_changed_line(pair.after, added, block if pair.before else None),
        start_line=function.start_line,
        end_line=function.end_line,
        before=rule.risk(pair.before) if pair.before else None,
        after=rule.risk(pair.after),
        limit=bar.limit,
        was=rule.figures(pair.before) if pair.before else None,
        now=rule.figures(pair.after),
        block=block,
        reasons=reasons,
        remedy=remedy,
        accepted=accepted or None,
    )
    finding.margin, finding.fixes = bar.branch_margin, bar.fixes
    return finding


def _is_straight(pair: Pair, bar: Bar) -> bool:
    """Whether it fails for its length alone."""
    if pair.before is None:
        return False
    growth = size_of(pair.after).minus(size_of(pair.before))
    return min(growth.branches, growth.tangle) <= bar.branch_margin


def _growth(pair: Pair, rule: Rule, bar: Bar) -> str:
    now = size_of(pair.after)
    if pair.before is None:
        return f"new, with {now.branches} branches and a tangle of {now.tangle}"
    was = size_of(pair.before)
    if _is_straight(pair, bar):
        return (
            f"its names and literals grew from {was.operands} to {now.operands} at a tangle of "
            f"{now.tangle}, where one change may add {rule.limits.operand_margin}"
        )
    return (
        f"branches grew from {was.branches} to {now.branches}, and tangle from {was.tangle} to "
        f"{now.tangle}, where one change may add {bar.branch_margin}"
    )


def _circumstances(pair: Pair, rule: Rule, bar: Bar) -> Iterator[str]:
    before, after = pair
    if before and (before.file.path, before.function.name) != (
        after.file.path,
        after.function.name,
    ):
        yield f"compared with {before.function.name} in {before.file.path}, where its code was"
    if not is_tangled(after.function, rule.limits):
        yield "the model puts it above the limit that the project's configuration sets"
    if bar.fixes:
        fixes = counted(bar.fixes, "fix", "fixes")
        yield f"the gate is stricter with this function, which had {fixes} in the last year"


def _remedy(pair: Pair, block: GrownBlock, bar: Bar) -> str:
    """Promise a pass for moving the block only where that is enough."""
    if pair.before is None:
        return f"split it into smaller functions, starting at {block_lines(block)}"
    left = size_of(pair.after).tangle - block.tangle - size_of(pair.before).tangle
    if left <= bar.branch_margin:
        return f"give {block_lines(block)}, or a step in there, a function of its own"
    return f"move its new logic into other functions, starting at {block_lines(block)}"


def _is_whole(block: GrownBlock, pair: Pair) -> bool:
    return pair.before is None and block.tangle == pair.after.function.tangle


def _place(block: GrownBlock, is_new: bool) -> str:
    name = f"the {block.kind} at {block_lines(block)}"
    if block.was:
        return f"{name} grew from a tangle of {block.was} to {block.tangle}"
    one = block.kind != "blocks"
    if is_new:
        return f"{name} {'holds' if one else 'hold'} {block.tangle} of that tangle"
    return f"{name} {'is' if one else 'are'} new, with a tangle of {block.tangle}"


def block_lines(block: GrownBlock) -> str:
    first, last = block.start_line, block.end_line
    return f"line {first}" if first == last else f"lines {first}-{last}"


def _changed_line(version: FunctionVersion, added: Container[int], block: GrownBlock | None) -> int:
    """The first line of code that the change added to the block, or else to the function."""
    comments = version.file.detail.comments
    commented = {n for c in comments for n in range(c.start_line, c.end_line + 1)}
    start = version.function.start_line
    inside = range(block.start_line, block.end_line + 1) if block else ()
    lines = [n for n, text in enumerate(version.lines, start) if n in added and text.strip()]
    return min(lines, key=lambda n: (n in commented, n not in inside, n), default=start)
