"""Labels of 0.2.0 hold for code that is now read in another way, and still end with that code."""

import subprocess
from pathlib import Path

import pytest

HISTORY = Path(__file__).parent / "0.2.0/labelled-carts.fast-import"
UNCHANGED = {("Cart.swift", 4), ("Cart.swift", 8), ("Cart.scala", 8)}
# Each of these functions has the number 1.5.
CHANGED = {
    ("Cart.swift", 10),
    ("cart.dart", 3),
    ("Cart.scala", 2),
    ("Tax.scala", 2),
    ("cart.py", 2),
}


def labelled(project):
    files = project.run("scan", "--format", "json").json["files"]
    return {
        (file["path"], f["start_line"]) for file in files for f in file["functions"] if f["label"]
    }


@pytest.mark.parametrize("has_the_commit", [True, False])
def test_the_labels_show_until_their_code_changes(repo, clone, has_the_commit):
    stream = HISTORY.read_bytes()
    subprocess.run(["git", "fast-import", "--quiet"], cwd=repo.path, input=stream, check=True)
    repo.git("reset", "--hard", "--quiet")
    carts = repo if has_the_commit else clone(repo, "--depth=1")
    assert labelled(carts) == UNCHANGED | CHANGED
    assert "replaces the opposite" in carts.run("label", "add", "Cart.swift:8", "defective").out
    carts.write(
        {path: (carts.path / path).read_text().replace("1.5", "2.5") for path, _ in CHANGED}
    )
    assert labelled(carts) == UNCHANGED
    listed = carts.run("label", "list", "--format", "json").json["labels"]
    assert [label["unused"] for label in listed] == [None] * 8
