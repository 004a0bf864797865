"""The tests that one commit added or changed."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from defectscan.errors import UnmeasurableError
from defectscan.git.log import Change
from defectscan.git.objects import is_absent
from defectscan.history.guards.outline import SuiteOutline, last_line, without_layout
from defectscan.history.guards.records import Definition, StoredTest
from defectscan.history.guards.versions import Versions, is_named_for_tests, is_test_path

# A table or a helper that more tests use is no sign of which of them is about the fix.
_MOST_USERS = 3
_IMPORT = re.compile(r"\s*(?:import|from|use|using|require\w*|package|#\s*include)\b")
# The name that a line defines, as in `rows = [`, `void on_read(` and `func (s *Suite) dial(`.
_DEFINED = re.compile(r"(?:func \([^)]*\))?[^(=]*?(\w+)(?:\[\w*\]|:[^(=]+)? ?(?:\(|:?=)")


class Written(NamedTuple):
    added: list[StoredTest]
    changed: list[StoredTest]
    # The files of tests that it added or edited, with or without a named test.
    paths: list[str]
    # False if the clone lacks a file that may hold a test.
    is_whole: bool


class _File(NamedTuple):
    change: Change
    old: SuiteOutline
    new: SuiteOutline

    def stored(self, definition: Definition) -> StoredTest:
        return StoredTest(self.change.path, self.change.new_blob, definition)


def written_tests(changes: Sequence[Change], versions: Versions) -> Written:
    files, is_whole = [], True
    for change in changes:
        try:
            new = versions.outline(change.path, change.new_blob)
            if new.definitions or is_absent(change.new_blob):
                files.append(_File(change, versions.outline(change.old_path, change.old_blob), new))
        except UnmeasurableError:
            is_whole = False
    added, changed = _compare(files)
    if not added and not changed:
        changed = [file.stored(each) for file in files for each in _through_their_data(file)]
    paths = [
        change.path
        for change in changes
        if is_test_path(change.path) and change.new_blob != change.old_blob and change.status != "D"
    ]
    return Written(added, changed, paths, is_whole)


def _compare(files: Sequence[_File]) -> tuple[list[StoredTest], list[StoredTest]]:
    """A test that only gets another name or place is neither added nor changed."""
    gone: Counter[int] = Counter()
    differing = []
    for file in files:
        old = Counter((each.key, each.digest) for each in _tests(file.old))
        for each in _tests(file.new):
            if old[each.key, each.digest]:
                old[each.key, each.digest] -= 1
            else:
                differing.append((file, each))
        gone.update(digest for _, digest in old.elements())
    added: list[StoredTest] = []
    changed: list[StoredTest] = []
    keys = {file.change.path: {each.key for each in file.old.definitions} for file in files}
    for file, each in differing:
        if gone[each.digest]:
            gone[each.digest] -= 1
        else:
            (changed if each.key in keys[file.change.path] else added).append(file.stored(each))
    return added, changed


def _tests(outline: SuiteOutline) -> list[Definition]:
    return [each for each in outline.definitions if not each.is_group]


def _through_their_data(file: _File) -> list[Definition]:
    """A case is often added outside any test: to a table, a callback, or a group's own code."""
    lines, statements = file.new.lines, list(_statements(file.new))
    old = Counter(map(without_layout, file.old.lines))
    written = set()
    for number, text in enumerate(map(without_layout, lines)):
        old[text] -= 1
        if old[text] < 0 and any(map(str.isalnum, text)):
            written.add(number)
    if not is_named_for_tests(file.change.path):
        # In a source file, what stands outside the tests' module is the code under test.
        spans = [_span(each) for each in file.new.definitions]
        written = {number for number in written if any(number in span for span in spans)}
    found = []
    for statement in statements:
        if not written.isdisjoint(statement) and not _IMPORT.match(lines[statement.start]):
            users = _users(file.new, statement, statements)
            groups = [each for each in file.new.definitions if statement.start in _span(each)]
            if 0 < len(users) <= _MOST_USERS:
                found += users
            elif groups and _stands_for_its_tests(groups[-1], file.new):
                found.append(groups[-1])
    return list(dict.fromkeys(found))


def _statements(outline: SuiteOutline) -> Iterator[range]:
    """The lines of each definition or statement that stands beside the tests."""
    tests = {each.first: each for each in _tests(outline)}
    number = 1
    while number < len(outline.lines):
        last = number
        if number in tests:
            last = tests[number].last
        elif outline.lines[number].strip():
            block = range(number, last_line(outline.lines, number) + 1)
            # A group or a namespace is entered, and any other block is one statement.
            if not any(each.line in block for each in outline.definitions):
                last = block[-1]
                yield block
        number = last + 1


def _users(outline: SuiteOutline, used: range, statements: Sequence[range]) -> list[Definition]:
    """The tests that name what a statement defines, be it through helpers of the same file."""
    users: dict[Definition, None] = {}
    pending, others = [used], set(statements) - {used}
    while pending and len(users) <= _MOST_USERS:
        if defined := _DEFINED.match(outline.lines[pending.pop().start].strip()[:200]):
            name = re.compile(rf"\b{defined[1]}\b")
            lines = {n for n, line in enumerate(outline.lines) if name.search(line)}
            users |= {each: None for each in _tests(outline) if not lines.isdisjoint(_span(each))}
            pending += sorted((s for s in others if not lines.isdisjoint(s)), key=min)
            others.difference_update(pending)
    return list(users)


def _stands_for_its_tests(group: Definition, outline: SuiteOutline) -> bool:
    """A small group does, and one whose tests are all inherited, shared or without a name."""
    return sum(each.line in _span(group) for each in _tests(outline)) <= _MOST_USERS


def _span(definition: Definition) -> range:
    return range(definition.first, definition.last + 1)
