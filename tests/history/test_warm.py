"""Whatever a team has done to its repository, a warm answer is the cold one, byte for byte."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from itertools import count, islice
from random import Random

import msgspec
import pytest

from defectscan.api import Analysis, CancelledError
from tests.conftest import DAY, START, Repo

# More seeds make a longer search: WARM_SEEDS=100 pytest tests/history/test_warm.py
SEEDS = range(int(os.environ.get("WARM_SEEDS", 2)))
SUBJECTS = ["Fix a crash", "Fix a leak", "Add a step", "Change the total (#7)"]
SETTINGS = ["function-years = 1", 'exclude = ["part1*"]', 'fix-pattern = "step"', ""]


class Team:
    """Each method without arguments does one everyday thing to a work tree."""

    def __init__(self, repo, seed):
        self.repo, self.random, self.numbers = repo, Random(seed), count(1000)
        for _ in range(3):
            self.add_file()
        repo.commit("Start")
        # With fewer commits than these, the cache would not keep the list of them.
        empty = f"commit refs/heads/main\ncommitter T <t@t> {START + DAY} +0000\ndata 4\nTidy\n"
        stream = "reset refs/heads/main\nfrom refs/heads/main^0\n" + 50 * empty
        subprocess.run(["git", "fast-import", "--quiet"], cwd=repo.path, input=stream.encode())
        for _ in range(4):
            self.commit()

    def git(self, *arguments):
        """A conflict is settled for one side. A command with nothing to do may fail."""
        date = f"@{START + self.repo.day * DAY} +0000"
        with suppress(AssertionError):
            self.repo.git(*arguments, GIT_COMMITTER_DATE=date, GIT_AUTHOR_DATE=date)

    def branches(self, how_many):
        numbers = islice(self.numbers, how_many)
        return "".join(f"    if x.step({n}, x.limit):\n        x.go_{n}()\n" for n in numbers)

    def new_function(self):
        """With 19 branches, one fix is enough for the gate to be stricter, and to say so."""
        steps = self.branches(19)
        return f"def work_{next(self.numbers)}(x):\n{steps}    return x\n"

    def pick(self):
        return self.random.choice(sorted(self.repo.path.glob("*.py")))

    def add_file(self):
        text = "\n\n".join(self.new_function() for _ in range(3))
        self.repo.write({f"part{next(self.numbers) % 23}.py": text})

    def edit(self, path=None):
        """The file keeps its size."""
        text = (path := path or self.pick()).read_text()
        old = self.random.choice(re.findall(r"\(\d{4},", text) or ["none"])
        path.write_text(text.replace(old, f"({next(self.numbers)},"))

    def save_within_a_tick(self):
        status = (path := self.pick()).stat()
        self.edit(path)
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))

    def move_function(self):
        source, target = self.pick(), self.pick()
        moved, _, rest = source.read_text().partition("\n\n\n")
        source.write_text(rest or self.new_function())
        target.write_text(f"{target.read_text()}\n\n{moved.rstrip()}\n")

    def rename(self):
        self.pick().rename(self.repo.path / f"moved{next(self.numbers)}.py")

    def delete(self):
        self.pick().unlink()
        self.add_file()

    def stage(self):
        self.git("add", "--all")

    def commit(self):
        self.edit()
        day = self.repo.day + self.random.choice([1, 1, 20, 300])
        self.repo.commit(self.random.choice(SUBJECTS), day=day)

    def amend(self):
        self.edit()
        self.git("commit", "--all", "--amend", "--message", self.random.choice(SUBJECTS))
        self.git("reflog", "expire", "--expire=now", "--all")
        self.git("prune")

    def reword(self):
        """No file changes, but the last commit becomes a fix or stops being one."""
        was_fix = self.repo.git("log", "-1", "--format=%s").startswith("Fix")
        self.git("commit", "--amend", "--only", "--message", SUBJECTS[2 if was_fix else 0])

    def branch(self):
        """A branch from an earlier commit, with two commits of its own. Gives its name."""
        self.commit()
        here, name = self.repo.git("branch", "--show-current"), f"topic-{next(self.numbers)}"
        self.git("switch", "--create", name, "HEAD~2")
        self.commit()
        self.commit()
        self.git("switch", here)
        return name

    def merge(self):
        name = self.branch()
        self.git("merge", "--no-commit", "-X", "theirs", name)
        self.repo.commit(
            f"Merge pull request #7 from shop/{name}\n\n{self.random.choice(SUBJECTS)}"
        )

    def rebase(self):
        self.git("rebase", "-X", "theirs", self.branch())
        self.git("rebase", "--abort")

    def cherry_pick(self):
        name = self.branch()
        self.git("cherry-pick", "-X", "theirs", name)
        self.git("cherry-pick", "--abort")
        self.git("merge", "--strategy=ours", "--no-edit", name)

    def switch(self):
        self.git("switch", self.branch())

    def reset(self):
        self.git("reset", "HEAD~1")

    def stash(self):
        self.edit()
        self.git("stash", "--include-untracked")

    def configure(self):
        self.repo.write({".defectscan/config.toml": self.random.choice(SETTINGS)})

    def set_attributes(self):
        self.repo.write({".gitattributes": f"{self.pick().name} linguist-generated"})

    def import_tickets(self):
        is_bug = self.random.choice(["yes", "no"])
        self.repo.write({".defectscan/tickets.csv": f"ticket,bug\n#7,{is_bug}\n"})

    def ignore_commit(self):
        self.repo.write({".git-blame-ignore-revs": self.repo.git("rev-parse", "HEAD")})

    def acts(self):
        """Each of them once, in a random order."""
        acts = [self.add_file, self.edit, self.save_within_a_tick, self.move_function, self.rename]
        acts += [self.delete, self.stage, self.commit, self.amend, self.merge, self.rebase]
        acts += [self.cherry_pick, self.switch, self.reset, self.stash, self.configure]
        acts += [self.import_tickets, self.ignore_commit, self.reword, self.set_attributes]
        return self.random.sample(acts, len(acts))


def answer(repo, *arguments):
    outcome = repo.run(*arguments, "--format", "json")
    assert outcome.code == 0, outcome.err
    return outcome.out


@pytest.mark.parametrize("seed", SEEDS)
def test_commands_and_a_held_analysis_in_two_work_trees_answer_as_if_cold(
    repo, seed, tmp_path, capsys
):
    team, linked = Team(repo, seed), Repo(tmp_path / "linked", capsys)
    repo.git("worktree", "add", "--quiet", "-b", "linked", linked.path)
    linked.day = repo.day
    with Analysis(repo.path) as one, Analysis(linked.path) as other:
        for act in team.acts():
            team.repo, analysis = team.random.choice([(repo, one), (repo, one), (linked, other)])
            act()
            analysis.refresh()
            path = team.pick().name
            questions = [
                (["scan"], analysis.scan),
                (["review", "--worktree"], lambda: analysis.review(worktree=True)),  # noqa: B023
                (["explain", path], lambda: analysis.explain(path)),  # noqa: B023
            ]
            # A scan with other options must neither use this one's results nor spoil them.
            options = team.random.choice([["--exclude", path], ["--include-tests"]])
            if team.random.random() < 0.25:
                cold = answer(team.repo, "scan", *options, "--no-cache")
                assert answer(team.repo, "scan", *options) == cold, act.__name__
            for command, ask in (questions[0], team.random.choice(questions[1:])):
                cold = answer(team.repo, *command, "--no-cache")
                # Whichever is asked first has to bring the cache up to date.
                if team.random.random() < 0.5:
                    assert answer(team.repo, *command) == cold, act.__name__
                assert json.loads(msgspec.json.encode(ask())) == json.loads(cold), act.__name__


@pytest.mark.parametrize("seed", SEEDS)
def test_every_command_gives_a_function_the_same_count_of_fixes(repo, seed):
    team = Team(repo, seed)
    for act in (team.move_function, team.merge, team.rename, team.cherry_pick, team.commit):
        act()
        team.edit()
        repo.commit("Fix a crash")
    scan = json.loads(answer(repo, "scan"))
    counts = {(f["path"], g["name"]): g["fixes"] for f in scan["files"] for g in f["functions"]}
    assert any(counts.values())
    for (path, name), fixes in sorted(counts.items(), key=lambda each: -each[1])[:3]:
        assert json.loads(answer(repo, "explain", f"{path}:{name}"))["function"]["fixes"] == fixes
        text = (repo.path / path).read_text()
        head = f"def {name}(x):\n"
        repo.write({path: text.replace(head, head + team.branches(8))})
        [edited] = json.loads(answer(repo, "review", "--worktree"))["functions"]
        said = " ".join(repo.run("check", "--worktree").out.split())
        by_gate = re.search(r"(\d+) fix(?:es)? in the last year", said)
        assert (edited["fixes"], int(by_gate[1]) if by_gate else 0) == (fixes, fixes)
        repo.write({path: text})


KILLED = """
import os, sys
from defectscan.cache import Cache
from defectscan.cli.main import run

writes, put = int(sys.argv[1]), Cache.put

def put_and_die(cache, entries):
    global writes
    put(cache, entries)
    if entries and not (writes := writes - 1):
        os._exit(9)

Cache.put = put_and_die
sys.exit(run(["scan"]))
"""


def test_runs_that_are_killed_get_further_each_time_and_leave_nothing_false(repo):
    Team(repo, 0).merge()
    command = [sys.executable, "-c", KILLED, "3"]
    codes = (
        subprocess.run(command, cwd=repo.path, capture_output=True).returncode for _ in range(6)
    )
    assert next(codes) == 9
    assert 0 in codes
    assert answer(repo, "scan") == answer(repo, "scan", "--no-cache")


def test_a_scan_that_is_cancelled_at_any_step_leaves_nothing_false(repo):
    team = Team(repo, 0)
    for steps in range(6):
        team.commit()
        calls = count()

        def progress(*_, steps=steps, calls=calls):
            if next(calls) == steps:
                raise CancelledError

        with Analysis(repo.path, progress=progress) as analysis, suppress(CancelledError):
            analysis.scan()
        assert answer(repo, "scan") == answer(repo, "scan", "--no-cache")


def test_workers_give_the_answer_of_one_process(repo):
    """Enough files and commits that the log is read beside the survey, and traced in forks."""
    stream = []
    for number in range(80):
        stream.append(f"commit refs/heads/main\ncommitter T <t@t> {START + number * DAY} +0000")
        stream.append("data 11\nFix a crash" if number % 2 else "data 6\nChange")
        # A fix changes one file, and every other commit changes them all.
        for file in [number] if number % 2 else range(100):
            text = f"def work_{file}(x):\n    return x.step({number})\n"
            stream.append(f"M 644 inline part{file}.py\ndata {len(text)}\n{text}")
    subprocess.run(
        ["git", "fast-import", "--quiet"], cwd=repo.path, input="\n".join(stream).encode()
    )
    repo.git("checkout", "--quiet", "main")
    alone = answer(repo, "scan", "--no-cache", "--jobs", "1")
    assert '"fixes": 1' in alone
    assert repo.spawn("scan", "--jobs", "2", "--format", "json").out == alone
