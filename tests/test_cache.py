import os
import random
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from defectscan.cache import Cache
from defectscan.metrics import measure
from tests.gate.samples import PYTHON


@pytest.fixture
def stored():
    return Path(os.environ["DEFECTSCAN_CACHE_DIR"], "cache.sqlite3")


@pytest.fixture
def measured(monkeypatch):
    """The contents that the real reader is given."""
    seen, real = [], measure.measure
    monkeypatch.setattr(measure, "measure", lambda *given: seen.append(given[0]) or real(*given))
    return seen


@pytest.fixture
def project(repo):
    repo.commit("Start", {"a.py": PYTHON.function("a", 3), "b.py": PYTHON.function("b", 5)})
    repo.commit("Fix a", {"a.py": PYTHON.function("a", 4)})
    return repo


def scan(project, *options):
    outcome = project.run("scan", "--format", "json", *options)
    assert (outcome.code, outcome.err) == (0, "")
    return outcome.out


def test_a_second_scan_measures_nothing_and_says_the_same(project, measured):
    first = scan(project)
    assert len(measured) == 2
    assert (scan(project), len(measured)) == (first, 2)
    assert project.git("status", "--porcelain", "--ignored") == ""


def test_an_edit_that_keeps_size_and_time_is_measured_anew(project, measured):
    scan(project)
    before = (project.path / "b.py").stat()
    project.write({"b.py": PYTHON.function("z", 5)})
    os.utime(project.path / "b.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert '"name": "z"' in scan(project)
    assert len(measured) == 3


def test_the_same_bytes_in_another_language_or_extractor_are_measured_anew(
    project, measured, monkeypatch
):
    scan(project)
    project.write({"copy.py": PYTHON.function("b", 5), "copy.rb": PYTHON.function("b", 5)})
    # Once the clock has ticked, the files are also known by their times.
    time.sleep(0.11)
    scan(project)
    assert len(measured) == 3
    monkeypatch.setattr("defectscan.metrics.version.EXTRACTOR_VERSION", "next")
    scan(project)
    assert len(measured) == 6


def test_no_cache_neither_writes_nor_reads(project, measured, stored):
    first = scan(project, "--no-cache")
    assert not stored.exists()
    assert scan(project) == scan(project, "--no-cache") == first
    assert len(measured) == 6


def test_a_new_fix_pattern_is_not_answered_from_the_cache(project):
    assert '"fixes": 1' in scan(project)
    project.write({".defectscan/config.toml": 'fix-pattern = "Start"'})
    assert project.run("scan", "-f", "json").out == project.run("scan", "-fjson", "--no-cache").out


def test_a_lack_of_memory_is_not_remembered(project, monkeypatch):
    def run_out(*_):
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(measure, "tally", run_out)
        assert "memory" in scan(project)
    assert scan(project) == scan(project, "--no-cache")


def test_a_slow_machines_refusal_is_not_remembered(project, monkeypatch):
    project.write({"app.js": "function start() { run(); }"})
    with monkeypatch.context() as patch:
        patch.setattr("defectscan.metrics.limits.Allowance.is_spent", lambda _: True)
        assert "takes too long" in scan(project)
    assert scan(project) == scan(project, "--no-cache")


def other_table(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE entries (other)")


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b"not a database" * 100),
        lambda path: path.write_bytes(path.read_bytes()[:5000]),
        other_table,
    ],
    ids=["overwritten", "cut short", "another table"],
)
def test_a_damaged_cache_changes_nothing_and_is_replaced(project, stored, measured, damage):
    first = scan(project)
    damage(stored)
    assert scan(project) == scan(project) == first
    measured.clear()
    assert (scan(project), measured) == (first, [])


def test_a_cache_that_cannot_be_made_or_is_locked_changes_nothing(project, stored, monkeypatch):
    first = scan(project)
    monkeypatch.setattr("defectscan.cache._BUSY_SECONDS", 0.01)
    with closing(sqlite3.connect(stored)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert scan(project) == first
    assert stored.exists()
    monkeypatch.setenv("DEFECTSCAN_CACHE_DIR", str(project.path / "a.py" / "below a file"))
    assert scan(project) == first


def test_no_changed_byte_gives_a_wrong_value(tmp_path):
    path, entries = tmp_path / "cache", {f"key{n}": b"value%d" % n for n in range(6)}
    with closing(Cache(path)) as cache:
        cache.put(entries)
    whole, pick, lost = path.read_bytes(), random.Random(0), 0
    for place in (place for place, byte in enumerate(whole) if byte):
        for mask in (1, pick.randrange(2, 256)):
            path.write_bytes(whole[:place] + bytes([whole[place] ^ mask]) + whole[place + 1 :])
            with closing(Cache(path)) as cache:
                found = {key: value for key in entries if (value := cache.get(key)) is not None}
            assert found.items() <= entries.items()
            lost += found != entries
    assert lost > 100


MIB = 1 << 20


def entries(name, count, size=10_000):
    return {f"{name}{n}": random.Random(f"{name}{n}").randbytes(size) for n in range(count)}


def test_the_cache_keeps_its_size_and_what_was_used_last(stored):
    pick, often, once = random.Random(0), entries("often", 10), entries("once", 10)
    with closing(Cache(stored, MIB)) as cache:
        cache.put(often | once)
    for turn in range(40):
        count = pick.choice([1, 10, 300])
        new = entries(f"new{turn}-", count, pick.randrange(250_000 // count))
        with closing(Cache(stored, MIB)) as cache:
            assert cache.get_all(list(often)) == often
        with closing(Cache(stored, MIB)) as cache:
            cache.put(new)
            assert cache.get_all(list(new)) == new
        assert stored.stat().st_size <= MIB
    assert stored.stat().st_size > MIB / 2
    with closing(Cache(stored, MIB)) as cache:
        assert cache.get_all(list(once)) == {}


def test_more_than_fits_is_cut_and_one_huge_entry_pushes_out_nothing(stored):
    with closing(Cache(stored, MIB)) as cache:
        cache.put(entries("many", 300))
        cache.put(entries("huge", 1, 2 * MIB))
        assert list(cache.get_all(["many0", "many299", "huge0"])) == ["many299"]
    assert stored.stat().st_size <= MIB


def test_a_large_cache_of_an_earlier_version_shrinks(stored):
    with closing(sqlite3.connect(stored)) as connection, connection:
        connection.execute("CREATE TABLE entries (key TEXT PRIMARY KEY, value, checksum)")
        connection.executemany("INSERT INTO entries VALUES (?, ?, 0)", entries("old", 300).items())
    with closing(Cache(stored, MIB)) as cache:
        cache.put({"new": b"value"})
        assert cache.get("new") == b"value"
    assert stored.stat().st_size <= MIB


def test_a_second_scan_writes_nothing(project, stored):
    # Until the clock has ticked, the times of a new file prove nothing and are not kept.
    time.sleep(0.11)
    scan(project)
    before = stored.read_bytes()
    scan(project)
    assert stored.read_bytes() == before


def test_the_size_can_be_set(project, stored, monkeypatch):
    with closing(Cache(stored)) as cache:
        cache.put(entries("other", 300))
    monkeypatch.setenv("DEFECTSCAN_CACHE_MIB", "1")
    scan(project)
    assert stored.stat().st_size <= MIB
    monkeypatch.setenv("DEFECTSCAN_CACHE_MIB", "1 GB")
    assert "whole number of MiB" in project.run("scan").err
