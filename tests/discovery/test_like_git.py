"""We read .gitignore and .gitattributes ourselves, and git says what is right."""

import random
from itertools import product

from defectscan.discovery.attributes import Attributes
from defectscan.discovery.trees import WorkTree
from defectscan.discovery.walk import walk

FOLDERS = ["", "a/", "b/", "a/a/", "a/b/", "a/b/a/", "x.py/", "s p/", "s\np/"]
PATHS = sorted(map("".join, product(FOLDERS, ["m.py", "n.c", "é.py"])))
STEPS = ["a", "a", "b", "*", "**", "*.py", "m.py", "[mn].*", "?", "é*", "s?p"]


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


def test_attributes_hold_where_git_says(repo):
    def line(pick):
        return f"{pattern(pick)} {pick.choice(['', '', '-', '!'])}linguist-vendored"

    meanings = {"set": True, "unset": False, "unspecified": None}
    for files in rule_files(".gitattributes", line):
        repo.write(files)
        by_git = repo.git("check-attr", "-z", "linguist-vendored", *PATHS).split("\0")[2::3]
        attributes = Attributes(WorkTree(repo.path, None))
        ours = [attributes.of(path).get("vendored") for path in PATHS]
        assert ours == [meanings[word] for word in by_git], files
