"""What the commands on labels print."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from defectscan.labels.file import Label
from defectscan.labels.outcomes import Added, Listing, Mined
from defectscan.ranking.suggest import Suggestion
from defectscan.report.formats.machine import render_json
from defectscan.report.formats.terminal import Screen, bare_table, plain, render
from defectscan.report.formats.text import printable
from defectscan.report.scan.words import why
from defectscan.storage import LABEL_FILE
from defectscan.wording import counted, percent


def render_added(added: Added, in_repository: bool, elsewhere: Path | None) -> str:
    """`elsewhere` is the project's root if the user is not in it, as with a submodule."""
    label = added.label
    lines = [f"Labelled {label.target} {label.word}{_version(label)}."]
    if elsewhere:
        lines.append(f"It belongs to another project, so the label is in {elsewhere / LABEL_FILE}.")
    for old in added.replaced:
        if old.defective != label.defective:
            same = "" if old.path == label.path else f" of the same code as {old.target}"
            lines.append(f"That replaces the opposite label{same}.")
    if in_repository and not label.commit:
        lines.append(
            "This version is not committed. The label holds for it, and for no later one. "
            "To label the version before a fix, add --rev."
        )
    return _lines(lines)


def render_removed(labels: Sequence[Label]) -> str:
    """A user's labels are spelled out, since nothing but this could bring them back."""
    own = [f"  {each.target} {each.word}{_version(each)}" for each in labels if not each.mined]
    return _lines([f"Removed {counted(len(labels), 'label')}{':' if own else '.'}", *own])


def render_mined(mined: Mined) -> str:
    if not mined.fixes:
        return _lines(
            [
                "No commit looks like a fix of source code, so nothing was mined. If this project "
                "words its fixes another way, set 'fix-pattern' in .defectscan/config.toml."
            ]
        )
    read = f"Read {counted(mined.fixes, 'fix', 'fixes')}"
    if not mined.defective + mined.clean:
        return _lines([f"{read}, and found nothing new to label."])
    clean = (
        f"  {mined.clean:,} clean, from the functions untouched for {counted(mined.days, 'day')}"
        if mined.days
        else "  0 clean, since the history is too short to show what is sound"
    )
    return _lines(
        [
            f"{read}, and added to {LABEL_FILE}:",
            f"  {mined.defective:,} defective, each as it was before its fix",
            clean,
            "Run 'defectscan train' to learn from the labels.",
        ]
    )


def render_list(listing: Listing, screen: Screen) -> str:
    labels, unused = listing.labels, listing.unused
    if not labels:
        return "There are no labels yet. Start with 'defectscan label suggest'.\n"
    table = bare_table(">Line", "Label", "Source", "Commit", "Code")
    for column, width in zip(table.columns[1:], (9, 6, 8), strict=False):
        column.min_width = width
    for label in labels:
        code = plain(label.target)
        if label.line in listing.moved:
            code.append("\n").append_text(plain(f"Now {listing.moved[label.line]}"))
        if label.line in unused:
            code.append("\n").append_text(plain(f"Not used: {unused[label.line]}", "yellow"))
        elif label.line in listing.changed:
            code.append("\nChanged since, so only training uses it")
        word = plain(label.word, "red" if label.defective else "green")
        commit = label.commit if len(label.commit) < 40 else label.commit[:8]
        unpinned = "none" if label.fingerprint else "now"
        table.add_row(str(label.line), word, label.source, plain(commit or unpinned), code)
    defective = sum(label.defective for label in labels)
    clean = len(labels) - defective
    total = f"{counted(len(labels), 'label')}: {defective:,} defective, {clean:,} clean."
    return render(screen, table, "", total + (f" {len(unused):,} not used." if unused else ""))


def render_list_json(listing: Listing) -> str:
    rows = [
        {
            "line": label.line,
            "path": label.path,
            "function": label.function or None,
            "label": label.word,
            "commit": label.commit or None,
            "source": label.source,
            "unused": listing.unused.get(label.line),
            "moved_to": listing.moved.get(label.line),
            "changed": label.line in listing.changed,
        }
        for label in listing.labels
    ]
    return render_json({"labels": rows})


def render_suggestions(suggestions: Sequence[Suggestion]) -> str:
    if not suggestions:
        return "No function with a branch is left to label.\n"
    # A table would fold a long name, and the user has to copy it into a shell.
    lines = []
    for each in suggestions:
        details = f"line {each.ranked.start_line}, risk {percent(each.ranked.risk)}"
        lines += [shlex.quote(f"{each.file.path}:{each.name}"), f"  {details}: {why(each.ranked)}"]
    advice = "Label each with: defectscan label add PATH:FUNCTION defective|clean"
    return _lines([*lines, "", advice])


def render_suggestions_json(suggestions: Sequence[Suggestion]) -> str:
    rows = [
        {
            "path": each.file.path,
            "function": each.name,
            "start_line": each.ranked.start_line,
            "end_line": each.ranked.end_line,
            "risk": each.ranked.risk,
            "code_risk": each.ranked.code_risk,
            "reason": why(each.ranked),
        }
        for each in suggestions
    ]
    return render_json({"suggestions": rows})


def render_question(each: Suggestion, source: Sequence[str], place: str, screen: Screen) -> str:
    width = len(str(each.ranked.end_line))
    code = [
        plain("").append(f"{number:>{width}}  ", "dim").append_text(plain(line.expandtabs(4)))
        for number, line in enumerate(source, each.ranked.start_line)
    ]
    title = plain(f"{place}  {each.file.path}:{each.name}", "bold")
    verdict = f"Risk {percent(each.ranked.risk)}: {why(each.ranked)}."
    return render(screen, "", *code, "", title, verdict)


def _version(label: Label) -> str:
    return f" at commit {label.commit[:12]}" if label.commit else ""


def _lines(lines: Sequence[str]) -> str:
    return "".join(printable(line) + "\n" for line in lines)
