"""Source text and histories that tests of the ranking share."""

import re
from itertools import count

_SALTS = count(100_000)


def function(name="settle", branches=3, salt=0):
    """A Python function with that many branches. Another `salt` changes one literal."""
    steps = "".join(
        f"    if order.kind == {n}:\n        total += rate(order, {n})\n" for n in range(branches)
    )
    return f"def {name}(order):\n    total = {salt}\n{steps}    return total\n"


def twins(*names):
    """Files that are alike in all that is counted, and that git does not take for copies."""
    return {name: function(f"of_{n}", salt=100 + n) for n, name in enumerate(names, 1)}


def edit(repo, subject, *paths, **options):
    """Commit a change to the first function of each path. It moves no count."""
    salt = f"total = {next(_SALTS)}"
    texts = {path: (repo.path / path).read_text() for path in paths}
    files = {path: re.sub(r"total = \d+", salt, text, count=1) for path, text in texts.items()}
    assert all(files[path] != texts[path] for path in paths)
    return repo.commit(subject, files, **options)


def by_path(repo, *arguments):
    outcome = repo.run("scan", "--format", "json", *arguments)
    assert outcome.code == 0, outcome.err
    return {file["path"]: file for file in outcome.json["files"]}


def risks(repo, *arguments):
    return {path: file["risk"] for path, file in by_path(repo, *arguments).items()}
