"""A run loads only what its command needs."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize("arguments", ["--help", "--version", "scan --help", "explain --help"])
def test_help_loads_nothing_of_the_analysis(arguments):
    code = (
        "import sys; from defectscan.cli.main import run; run(sys.argv[1:]); "
        "print(sorted({'numpy', 'msgspec', 'rich', 'sqlite3'} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, "-c", code, *arguments.split()], capture_output=True)
    assert done.stdout.splitlines()[-1] == b"[]"
