"""The parsers of git's output, on any names, on output that stops short, and on noise."""

import os

from hypothesis import given
from hypothesis import strategies as st

from defectscan.git.log import Change, Commit, parse_commits, parse_diffs
from defectscan.git.objects import Entry, parse_tree
from defectscan.history.dates import day_of

OLD, NEW = "1" * 40, "2" * 40
PIECES = [b":", b" ", b"\t", b"\n", b"\xff", b"100644", b"R100", b"blob", b"commit ", b"9" * 11]
NAMES = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map(b"".join).map(os.fsdecode)
LINES = st.text(st.characters(exclude_characters="\0\n", exclude_categories=["Cs"]), max_size=20)
IDS = st.binary(min_size=20, max_size=20).map(bytes.hex)
COMMITS = st.builds(
    Commit,
    IDS,
    st.lists(IDS, max_size=3).map(tuple),
    st.integers(0, 2**33),
    LINES,
    LINES,
    body=st.text(st.characters(codec="utf-8", exclude_characters="\0")),
)
CHANGES = st.builds(
    lambda status, path, old: Change(status, path, old if status == "R" else path, OLD, NEW),
    st.sampled_from("ADMRT"),
    NAMES,
    NAMES,
)
DIFFS = st.lists(st.tuples(IDS, st.lists(CHANGES, max_size=3).map(tuple)), max_size=4)
RAW = b":100644 100644 1 2 "
NOISE = st.lists(st.sampled_from([*PIECES, *[b"\0"] * 5, RAW, b"-1", "²".encode()]), max_size=40)


def raw_diff(diffs):
    """As git-diff-tree(1) lays it out, under RAW OUTPUT FORMAT."""
    fields = []
    for commit, changes in diffs:
        fields.append(commit)
        for change in changes:
            status, *paths = ("R087", change.old_path) if change.status == "R" else (change.status,)
            fields += [f":100644 100755 {OLD} {NEW} {status}", *paths, change.path]
    return os.fsencode("".join(f"{field}\0" for field in fields))


@given(st.lists(COMMITS, max_size=4))
def test_commits_are_read_back(commits):
    output = "".join(
        f"commit {c.id}\n\0{c.id}\0{' '.join(c.parents)}\0{c.time}\0{c.author}\0{c.subject}"
        f"\0{c.body}\0\n"
        for c in commits
    )
    assert parse_commits(output.encode()) == commits


@given(DIFFS)
def test_diffs_are_read_back(diffs):
    assert parse_diffs(raw_diff(diffs)) == diffs


@given(DIFFS, st.floats(0, 1))
def test_output_that_stops_short_gives_a_start_of_the_truth(diffs, share):
    output = raw_diff(diffs)
    found = parse_diffs(output[: int(len(output) * share)])
    assert found[:-1] == diffs[: max(len(found) - 1, 0)]
    if found:
        commit, changes = diffs[len(found) - 1]
        assert found[-1] == (commit, changes[: len(found[-1][1])])


@given(st.sets(NAMES))
def test_a_tree_is_read_back(names):
    output = "".join(f"100755 blob {NEW}\t{name}\0" for name in names)
    found = parse_tree(os.fsencode(f"{output}160000 commit {OLD}\tsubmodule\0"))
    assert found == dict.fromkeys(names, Entry("100755", NEW))


@given(NOISE.map(b"".join) | st.binary())
def test_noise_gives_records_that_can_be_used(output):
    assert all(day_of(commit.time) >= "1970" for commit in parse_commits(output))
    assert all(change.path for _, changes in parse_diffs(output) for change in changes)
    assert all(parse_tree(output))
