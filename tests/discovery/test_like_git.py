"""We read .gitignore and .gitattributes ourselves, and git says what is right."""

import os
import random
from itertools import islice, product

import pytest

from defectscan.discovery.attributes import Attributes
from defectscan.discovery.walk import walk
from defectscan.pipeline.project import open_project

FOLDERS = ["", "a/", "b/", "a/a/", "a/b/", "a/b/a/", "x.py/", "s p/"]
# Windows allows no line break in a name.
FOLDERS += ["s\np/"] * (os.name != "nt")
PATHS = sorted(map("".join, product(FOLDERS, ["m.py", "n.c", "é.py", "7].c"])))
STEPS = ["a", "a", "b", "*", "**", "*.py", "m.py", "[mn].*", "?", "é*", "s?p", "s p"]
STEPS += ["?.py", "??.py", "[!m].*", "[^a]", "[[:alpha:]]*", "[[:digit:]n]*", "[a-m]*", "*[]].c"]
STEPS += ["[z-a]", "[[:nothing:]]", "[a", "\\m.py", "M.PY"]


def pattern(pick):
    steps = "/".join(pick.choices(STEPS, k=pick.choice([1, 1, 2, 2, 3])))
    return pick.choice(["", "", "", "/"]) + steps + pick.choice(["", "", "", "/"])


def rule_files(name, line):
    pick = random.Random(0)
    for _ in range(150):
        yield {
            folder + name: "".join(line(pick) + "\n" for _ in range(pick.randint(*count)))
            for folder, count in (("", (1, 3)), ("a/", (0, 2)))
        }


def test_a_walk_lists_what_git_lists(repo):
    repo.write(dict.fromkeys(PATHS, ""))

    def line(pick):
        start, end = (
            pick.choice(["", "", "!", "!", "#"]),
            pick.choice(["", "", "", "  ", "\r", "\\"]),
        )
        return start + pattern(pick) + end

    for files in rule_files(".gitignore", line):
        repo.write(files)
        by_git = repo.git("ls-files", "-z", "--others", "--exclude-standard").split("\0")[:-1]
        assert walk(repo.path) == (sorted(by_git), []), files


@pytest.mark.parametrize("is_stored", [False, True], ids=["work tree", "commit"])
def test_attributes_hold_where_git_says(repo, tmp_path, is_stored):
    def line(pick):
        text = pick.choice([pattern(pick)] * 4 + ["[attr]ours", "[attr]theirs"])
        if " " in text or pick.random() < 0.2:
            text = '"' + text.replace("\\", "\\\\").replace("é", "\\303\\251") + '"'
        names = pick.choices(["linguist-vendored"] * 2 + ["ours", "theirs"], k=pick.randint(1, 2))
        forms = ["{}"] * 8 + ["-{}", "-{}", "!{}", "{}=false", "{}=true", "{} in/valid"]
        return " ".join([text, *(pick.choice(forms).format(name) for name in names)])

    meanings = {"set": True, "true": True, "unset": False, "false": False, "unspecified": None}
    repo.git("config", "core.attributesFile", tmp_path / "users")
    pick, seen = random.Random(is_stored), set()
    for turn, files in enumerate(
        islice(rule_files(".gitattributes", line), 40 if is_stored else 99)
    ):
        if turn % 20 == 0:
            repo.git("config", "core.ignoreCase", turn % 40 == 20)
        files |= {name: line(pick) for name in (".git/info/attributes", "../users")}
        repo.write(files)
        by_git = repo.git("check-attr", "-z", "linguist-vendored", *PATHS).split("\0")[2::3]
        with open_project(repo.path, repo.commit() if is_stored else None) as project:
            attributes = Attributes(project.tree)
            ours = [attributes.of(path).get("vendored") for path in PATHS]
        assert ours == [meanings[word] for word in by_git], files
        seen |= set(by_git)
    assert {"set", "unset", "unspecified"} <= seen
