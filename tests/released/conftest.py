import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def shop(repo):
    """The repository in which the stored files were made, with the same commit ids."""
    history = (Path(__file__).parent / "history.fast-import").read_bytes()
    subprocess.run(["git", "fast-import", "--quiet"], cwd=repo.path, input=history, check=True)
    repo.git("reset", "--hard", "--quiet")
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD~1")
    return repo
