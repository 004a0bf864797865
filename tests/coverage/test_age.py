"""A report that is older than an edit."""

import os

import pytest

from tests.conftest import DAY, START

OLD = "def f(a):\n    a.open()\n    a.read()\n    a.close()\n"
LONGER = OLD.replace("    a.read()", "    a.lock()\n    a.read()")
REPORT = "SF:a.py\nDA:1,1\nDA:2,1\nDA:3,1\nDA:4,0\nend_of_record\n"


@pytest.fixture
def tested(repo, tmp_path):
    """Gives the scan of a repository whose tests ran on the day after its first commit."""
    repo.commit("Add", {"a.py": OLD}, day=1)
    report = tmp_path / "lcov.info"

    def scan(text=REPORT, day=2):
        report.write_text(text)
        os.utime(report, (START + day * DAY,) * 2)
        found = repo.run("scan", "--no-history", "--coverage", report, "--format", "json").json
        return found["files"][0]["coverage"], " ".join(found["notes"])

    return scan


def test_a_fresh_checkout_is_no_edit(tested):
    coverage, notes = tested()
    assert coverage == 0.75 and "older" not in notes


@pytest.mark.parametrize("is_committed", [False, True])
def test_lines_that_moved_since_do_not_fit(repo, tested, is_committed):
    repo.write({"a.py": LONGER})
    if is_committed:
        repo.commit("Lock", day=3)
    coverage, notes = tested()
    assert coverage is None and "do not fit today's code" in notes


def test_an_edit_that_moves_no_line_is_told_of(repo, tested):
    repo.write({"a.py": OLD.replace("read", "peek")})
    coverage, notes = tested()
    assert coverage == 0.75 and "older than the last edit of a.py" in notes


def test_tests_that_ran_on_an_edit_before_its_commit(repo, tested):
    repo.commit("Lock", {"a.py": LONGER}, day=3)
    os.utime(repo.path / "a.py", (START + 1.5 * DAY,) * 2)
    assert tested()[0] == 0.75


def test_the_time_in_a_report_outranks_that_of_its_copy(repo, tested):
    repo.commit("Lock", {"a.py": LONGER}, day=3)
    lines = "".join(f'<line number="{number}" hits="1"/>' for number in range(1, 5))
    body = f'<class filename="a.py">{lines}</class>'
    report = f'<coverage timestamp="{(START + 2 * DAY) * 1000}">{body}</coverage>'
    assert tested(report, day=10_000)[0] is None
