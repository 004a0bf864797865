"""For how many fixes that still stand, and that came with a test, a test is named.

python -m benchmarks.fix_tests FOLDER [NAME...] [--misses]

Which fixes came with a test is read from git's patches, without the code that finds tests.
"""

import re
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from benchmarks.corpus import Clone, clones
from defectscan.discovery.conventions import TEST, kind_by_name
from defectscan.history.guards.find import find_guards
from defectscan.history.reading import survey_with_history
from defectscan.metrics.languages import language_of
from defectscan.pipeline.project import open_project
from defectscan.records import no_progress

_TUNED_ON = ("scrapy", "libuv", "caddy")
_HELD_OUT = ("celery", "vite", "composer", "mybatis-3", "clap", "serilog", "rubocop", "detekt")
_CHECKS = re.compile(r"(?i)assert|expect|should|verify|require\.|\bt\.(error|fatal)|\.raises\b")
# A shorter line, or one that more places have, says nothing of where a test stands today.
_TELLING_LENGTH, _MOST_PLACES = 20, 2
_COLUMNS = "Stand | Added test code | Named | With a check | Named | Still there | Named | In it"


def main(folder: Path, names: tuple[str, ...], with_misses: bool) -> None:
    print(f"| Repository | {_COLUMNS} | CPU s |")
    for group in [names] if names else [_TUNED_ON, _HELD_OUT]:
        rows = [_measure(clone, with_misses) for clone in clones(folder, group)]
        _print("All", [sum(column) for column in zip(*rows, strict=True)])


def _measure(clone: Clone, with_misses: bool) -> list[float]:
    with open_project(clone.path) as project:
        history = survey_with_history(project, no_progress)[1]
        assert history
        fixes = (fix for file in history.files for fix in history.of_file(file.path).fixes)
        standing = {fix.edit.lead.id for fix in fixes if fix.wrote}
        start = time.process_time()
        guards = find_guards(project, history.edits, sorted(standing))
        seconds = time.process_time() - start
        places = _places(clone.path, project.tree.paths)
    leads = {edit.commit.id: edit.lead.id for edit in history.edits if edit.lead.id in standing}
    counts: Counter[str] = Counter()
    for fix, lines in sorted(_added_test_lines(clone.path, leads).items()):
        named = {test.path for test in guards[fix].tests}
        has_check = any(map(_CHECKS.search, lines))
        today = {
            path
            for line in lines
            if len(line) >= _TELLING_LENGTH and len(places.get(line, ())) <= _MOST_PLACES
            for path in places.get(line, ())
        }
        for kind, holds in (("code", True), ("check", has_check), ("today", has_check and today)):
            counts[kind] += bool(holds)
            counts[f"{kind} named"] += bool(holds and named)
        counts["there"] += bool(has_check and today & named)
        if with_misses and not named:
            print(f"  {fix[:10]} check={has_check} today={bool(today)} {guards[fix].why_none}")
    kinds = (f"{kind}{end}" for kind in ("code", "check", "today") for end in ("", " named"))
    row = [len(standing), *(counts[kind] for kind in kinds), counts["there"], seconds]
    _print(clone.name, row)
    return row


def _print(name: str, row: list[float]) -> None:
    cells = [f"{count:,.0f}" for count in row[:-1]]
    for column, whole in ((2, 1), (4, 3), (6, 5), (7, 5)):
        cells[column] = f"{row[column] / (row[whole] or 1):.1%}"
    print(f"| {name} |", " | ".join(cells), f"| {row[-1]:.1f} |", flush=True)


def _is_test_source(path: str) -> bool:
    language = language_of(path)
    return bool(language and language.readable) and kind_by_name(path) == TEST


def _added_test_lines(root: Path, leads: dict[str, str]) -> dict[str, list[str]]:
    """By fix, the lines that it added to the source files of tests, or to Rust's inline tests."""
    command = ["git", "diff-tree", "--stdin", "-p", "-M", "-w", "--unified=0", "--format=%x00%H"]
    requests = "\n".join([*leads, ""]).encode()
    output = subprocess.run(command, cwd=root, input=requests, capture_output=True).stdout
    added = defaultdict(list)
    for commit in output.decode(errors="replace").split("\n\0"):
        for patch in commit.split("\n+++ b/")[1:]:
            path, *lines = patch.partition("\ndiff --git ")[0].split("\n")
            lines = [line[1:].strip() for line in lines if line.startswith("+")]
            if lines and (_is_test_source(path) or (path.endswith(".rs") and "#[test]" in lines)):
                added[leads[commit.lstrip("\0")[:40]]] += lines
    return added


def _places(root: Path, paths: Iterable[str]) -> dict[str, list[str]]:
    """For each line of today's tests, the file of each place that has it."""
    places = defaultdict(list)
    for path in paths:
        if (_is_test_source(path) or path.endswith(".rs")) and (root / path).is_file():
            for line in (root / path).read_text(errors="replace").split("\n"):
                places[line.strip()].append(path)
    return places


if __name__ == "__main__":
    words = [word for word in sys.argv[1:] if word != "--misses"]
    main(Path(words[0]), tuple(words[1:]), "--misses" in sys.argv)
