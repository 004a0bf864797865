"""Real temporary repositories, and the real program to run in them."""

import gc
import json
import os
import pkgutil
import re
import subprocess
import sys
from contextlib import chdir
from importlib import import_module
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import defectscan
from defectscan.cli.main import run

# As in the program's own `main`. Idle threads of these libraries spin, and every collection would
# walk through all that the tests have imported. The libraries read their variables as they load.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
gc.set_threshold(200_000, 50, 50)
# Many tests start the program, and each would otherwise compile it anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

START = 1_600_000_000
DAY = 86_400


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)


class Folder:
    """A folder to write in, and to run the program in."""

    def __init__(self, path, capture):
        self.path = path
        self._capture = capture
        path.mkdir(parents=True, exist_ok=True)

    def write(self, files):
        """`files` maps paths to text or bytes. None deletes."""
        for name, content in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(content.encode() if isinstance(content, str) else content)

    def run(self, *arguments, cwd="."):
        """The whole program from its arguments on, in this process, which saves its start-up."""
        self._capture.readouterr()
        with chdir(self.path / cwd):
            code = run([str(argument) for argument in arguments])
        return Outcome(code, *self._capture.readouterr())

    def spawn(self, *arguments, **options):
        """The program in a process of its own."""
        command = [sys.executable, "-m", "defectscan", *map(str, arguments)]
        done = subprocess.run(command, cwd=self.path, capture_output=True, text=True, **options)
        return Outcome(done.returncode, done.stdout, done.stderr)


class Repo(Folder):
    day = 0

    def git(self, *arguments, **environment):
        command = ["git", *map(str, arguments)]
        done = subprocess.run(
            command, cwd=self.path, capture_output=True, env=os.environ | environment
        )
        assert done.returncode == 0, done.stderr
        return os.fsdecode(done.stdout).strip()

    def commit(self, subject="Change", files=None, day=None, author="Tester"):
        """Commit all, `day` days after START or a day after the last commit. Gives the id."""
        self.write(files or {})
        self.day = self.day + 1 if day is None else day
        date = f"@{START + int(self.day * DAY)} +0000"
        self.git("add", "--all")
        dated = {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date, "GIT_AUTHOR_NAME": author}
        # These settings save two processes: one that tidies up, and one to ask for the full id.
        quickly = ("-c", "maintenance.auto=false", "-c", "core.abbrev=no")
        summary = self.git(*quickly, "commit", "--allow-empty", "--message", subject, **dated)
        return re.search(r" ([0-9a-f]{40,})\]", summary)[1]


def pytest_collection_finish():
    # Hypothesis draws on the constants of whichever modules are loaded. With all of them loaded
    # from the start, a test gets the same examples whatever ran before it.
    for module in pkgutil.walk_packages(defectscan.__path__, "defectscan."):
        import_module(module.name)
    gc.freeze()


@pytest.fixture(scope="session")
def _caches(tmp_path_factory):
    return tmp_path_factory.mktemp("caches")


@pytest.fixture(autouse=True)
def _apart_from_this_machine(tmp_path_factory, monkeypatch, _caches):
    for name in list(os.environ):
        if name.startswith(("GIT_", "GITHUB_", "CI_", "PRE_COMMIT")) or name.endswith("_COLOR"):
            monkeypatch.delenv(name)
    settings = {
        "COLUMNS": "100",
        "DEFECTSCAN_CACHE_DIR": mkdtemp(dir=_caches),
        "GIT_CEILING_DIRECTORIES": str(tmp_path_factory.getbasetemp()),
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        **dict.fromkeys(["GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"], "Tester"),
        **dict.fromkeys(["GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL"], "tester@example.invalid"),
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def folder(tmp_path, capsys):
    """A folder that git does not know."""
    return Folder(tmp_path / "folder", capsys)


@pytest.fixture
def repo(tmp_path, capsys):
    """A repository with no commit yet, on the branch `main`."""
    made = Repo(tmp_path / "repo", capsys)
    made.git("init", "--quiet", "--initial-branch=main")
    return made


@pytest.fixture
def clone(tmp_path, capsys):
    """`clone(repo, *options)` gives a clone of it, made with those options of `git clone`."""

    def make(origin, *options, name="clone"):
        origin.git("clone", "--quiet", *options, origin.path.as_uri(), tmp_path / name)
        return Repo(tmp_path / name, capsys)

    return make


@pytest.fixture(scope="session")
def shared():
    """The folder beside the checkout that holds data which is not ours to publish."""
    path = Path(__file__).parents[2] / "shared"
    if not path.is_dir():
        pytest.skip("needs NASA's files and the SARIF schema in ../shared")
    return path
