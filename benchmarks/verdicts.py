"""How often `review` says that a change undoes a fix, and whether it is right.

python -m benchmarks.verdicts FOLDER NAME... [--read] [--losses]

It judges each repository's last 500 commits, and changes planted in today's code. `--read` goes
through all eight years, and lists each commit that undoes a fix and is no revert. `--losses`
judges ten commits that lost a fix which was later restored.
"""

import argparse
import gc
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from benchmarks.corpus import clones
from benchmarks.verdicts_planted import Site, find_patches, plant
from benchmarks.verdicts_sweep import Case, sweep
from defectscan.change.tokens import Token, is_same_code
from defectscan.change.versions import ChangedFile, Contents
from defectscan.errors import UnmeasurableError
from defectscan.git.log import Change, Commit, read_changes
from defectscan.git.objects import BlobReader, list_revision
from defectscan.history.fixes.message import is_revert, split_subject
from defectscan.history.log import CodePaths
from defectscan.history.reading import read_whole_history
from defectscan.history.verdicts.comparison import essential
from defectscan.history.verdicts.judge import FixLines, Judged, judge_fixes
from defectscan.metrics.limits import MAX_BYTES
from defectscan.pipeline.project import Options, Project, open_project
from defectscan.pipeline.survey import survey
from defectscan.records import TOP_LEVEL, SourceFile

COMMITS = 500
# A small fix changes one source file, and no more than this many of its lines.
SMALL_LINES = 12
SMALL_FIXES = 30
WORST_FIRST = ("undone", "partly-undone", "reworked", "gone", "kept")
# By repository: a fix, and the commit that lost it. A later commit restored each of them.
LOSSES = {
    "vite": {
        "60fe47663": "809d4bd3b",
        "a7a5c5bbd": "1629c5461",
        "bc4a96c88": "211f183ff",
        "6dde32a16": "f6633480e",
        "414bc4569": "62cbe68ab",
        "f1b0bc9b9": "1342108a0",
        "9ac507582": "d002e7d05",
    },
    "composer": {"2a731ef79": "86b4aa1b8"},
    "caddy": {"db3e19b7b": "e27699417"},
    "scrapy": {"9c514b976": "2f12f5c25"},
}


class Bench:
    def __init__(self, project: Project, blobs: BlobReader) -> None:
        self.project = project
        self.planted: dict[str, bytes] = {}
        self.contents = Contents(
            project, lambda blob: self.planted.get(blob) or blobs.read(blob, MAX_BYTES)
        )
        # Lexing is nine tenths of the work, and many commits touch the same fix.
        self.contents.tokens = lru_cache(1000)(self.contents.tokens.__wrapped__)
        self.is_source = CodePaths(project).follows

    def judge(
        self, changes: Sequence[Change], fixes: Mapping[Commit, Mapping[str, FixLines]]
    ) -> list[Judged]:
        open_ = self.contents.open
        files = [
            ChangedFile(open_(c.old_path, c.old_blob), open_(c.path, c.new_blob)) for c in changes
        ]
        return judge_fixes(self.project.repository, self.contents, files, fixes, self.is_source)

    def tokens(self, path: str, blob: str) -> Sequence[Token]:
        return self.contents.open(path, blob).tokens

    def judge_case(self, case: Case, leads: Mapping[str, Commit]) -> list[Judged]:
        changes = [change for change in case.changes if change.old_blob != change.new_blob]
        paths = {change.old_path for change in changes}
        fixes = {
            leads[fix]: {path: FixLines(*own) for path, own in files.items() if path in paths}
            for fix, files in case.fixes.items()
        }
        return self.judge(changes, fixes)

    def small_fixes(self) -> Iterator[tuple[Commit, str, str, FixLines, Site]]:
        """In the order of their ids, which is as good as random."""
        files = survey(self.project).files
        history = read_whole_history(self.project, files)
        places = defaultdict(list)
        for file in files:
            for touch in history.of_file(file.path).fixes:
                places[touch.edit.lead].append((file, FixLines(touch.wrote, touch.hit)))
        today = list_revision(self.project.repository, "HEAD")
        single = sorted(fix for fix, own in places.items() if len(own) == 1)
        for fix, (_, diff, _) in zip(
            single, read_changes(self.project.repository, single), strict=True
        ):
            [(file, lines)], own = places[fix], [c for c in diff if self.is_source(c.path)]
            if len(own) == 1 and own[0].status == "M" and lines.hit:
                with suppress(UnmeasurableError):
                    if site := self._site(own[0], file, today[file.path].blob):
                        yield fix, file.path, today[file.path].blob, lines, site

    def _site(self, fix: Change, file: SourceFile, blob: str) -> Site | None:
        before, after, lines = map(self.contents.lines, (fix.old_blob, fix.new_blob, blob))
        if len(set(before) ^ set(after)) > SMALL_LINES:
            return None
        patches = find_patches(before, after, lines)
        if not patches or sum(p.end - p.start + len(p.old) for p in patches) > SMALL_LINES:
            return None
        old, new = (self.tokens(fix.path, each) for each in (fix.old_blob, fix.new_blob))
        around = [
            range(function.start_line - 1, function.end_line)
            for function in file.functions
            if function.name != TOP_LEVEL
            if any(function.start_line <= patch.start < function.end_line for patch in patches)
        ]
        if not around or is_same_code(essential(old), essential(new)):
            return None
        tokens = self.tokens(file.path, blob)
        return Site(file.path.rpartition(".")[2], lines, tokens, patches, max(around, key=len))

    def judge_planted(self) -> Iterator[tuple[str, str, Commit, Change]]:
        """Each planted change's kind and its verdict, with the fix and the change."""
        for _, (fix, path, blob, lines, site) in zip(
            range(SMALL_FIXES), self.small_fixes(), strict=False
        ):
            for kind, text in plant(site, fix.id).items():
                if text:
                    data = "\n".join(text).encode()
                    self.planted[made := hashlib.sha1(data).hexdigest()] = data
                    change = Change("M", path, path, blob, made)
                    yield kind, worst(self.judge([change], {fix: {path: lines}})), fix, change


@contextmanager
def open_bench(folder: Path) -> Iterator[Bench]:
    with (
        open_project(folder, options=Options(jobs=1)) as project,
        closing(BlobReader(project.repository)) as blobs,
    ):
        yield Bench(project, blobs)


def worst(judged: Sequence[Judged]) -> str:
    return min((each.verdict for each in judged), key=WORST_FIRST.index, default="untouched")


def is_a_revert(commit: Commit) -> bool:
    """A merge has the title of its pull request in its body."""
    lines = [commit.subject, commit.body.partition("\n")[0]]
    return any(is_revert(split_subject(line)) for line in lines) or "This reverts" in commit.body


def judge_losses(bench: Bench, name: str, cases: Sequence[Case], leads: dict[str, Commit]) -> None:
    for fix, commit in LOSSES.get(name, {}).items():
        case = next(case for case in cases if case.commit.id.startswith(commit))
        own = {id_: lines for id_, lines in case.fixes.items() if id_.startswith(fix)}
        print("Lost", name, fix, commit, worst(bench.judge_case(case._replace(fixes=own), leads)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="+")
    parser.add_argument("--read", action="store_true")
    parser.add_argument("--losses", action="store_true")
    options = parser.parse_args()
    gc.set_threshold(1_000_000, 20, 1000)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for clone in clones(options.folder, tuple(options.names)):
        with open_bench(clone.path) as bench:
            cases, leads = sweep(bench.project)
            if options.losses:
                judge_losses(bench, clone.name, cases, leads)
                continue
            last = {case.commit for case in cases[-COMMITS:]}
            for case in cases if options.read else cases[-COMMITS:]:
                judged = bench.judge_case(case, leads)
                counts["Merged commits"][worst(judged)] += case.commit in last
                undone = [each for each in judged if each.undoing]
                if undone and not is_a_revert(case.commit):
                    # The one that `review` shows first.
                    fix, verdict, _, (path, lines, *_) = max(undone, key=lambda each: each.fix.time)
                    found = clone.name, case.commit.id[:10], verdict, fix.id[:10], path, lines[0]
                    print("To read", *found, sep="\t", flush=True)
            for kind, verdict, *_ in bench.judge_planted():
                counts[f"Planted: {kind}"][verdict] += 1
        for title, own in counts.items():
            shares = (f"{name} {n} ({n / own.total():.1%})" for name, n in sorted(own.items()))
            print(f"With {clone.name}", f"{title} ({own.total()})", *shares, sep="\t", flush=True)


if __name__ == "__main__":
    main()
