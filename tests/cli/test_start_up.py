"""A run loads only what its command needs."""

import subprocess
import sys

import pytest

from tests.samples import edit, twins


@pytest.mark.parametrize("arguments", ["--help", "--version", "scan --help", "explain --help"])
def test_help_loads_nothing_of_the_analysis(arguments):
    code = (
        "import sys; from defectscan.cli.main import run; run(sys.argv[1:]); "
        "print(sorted({'numpy', 'msgspec', 'rich', 'sqlite3'} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, "-c", code, *arguments.split()], capture_output=True)
    assert done.stdout.splitlines()[-1] == b"[]"


def test_a_scan_that_the_cache_answers_loads_no_parser_and_no_rule_for_messages(repo):
    repo.commit("Start", twins("a.py", "b.py"))
    edit(repo, "Fix a crash", "a.py")
    unneeded = {f"defectscan.{name}" for name in ("metrics.measure", "history.fixes.message")}
    code = (
        "import sys; from defectscan.cli.main import run; run(['scan']); "
        f"print(sorted({unneeded} & set(sys.modules)))"
    )
    run = [sys.executable, "-c", code]
    first, second = (subprocess.run(run, cwd=repo.path, capture_output=True) for _ in range(2))
    assert b"fixes.message" in first.stdout.splitlines()[-1]
    assert second.stdout.splitlines()[-1] == b"[]"
