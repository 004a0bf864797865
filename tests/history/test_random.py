"""Random histories of edits, moves, splits and merges, in which the answers are known."""

from copy import deepcopy
from itertools import count
from random import Random

import pytest

from defectscan.history.later_fixes import read_later_fixes
from defectscan.pipeline.project import open_project
from defectscan.pipeline.survey import survey

SHAPES = {
    "py": ("def {}(x):", "    x.step_{0}(x.limit, {0})", "    return x\n", "# {}"),
    "c": (
        "int {}(struct job *x)\n{{",
        "\tstep_{0}(x->limit, {0});",
        "\treturn 0;\n}}\n",
        "/* {} */",
    ),
    "js": ("function {}(x) {{", "  x.step_{0}(x.limit, {0});", "  return x;\n}}\n", "// {}"),
}


class Project:
    """Files of functions of numbered statements. A function keeps its number through renames."""

    def __init__(self, repo, seed, suffix):
        self.repo, self.suffix, self.random, self.numbers = repo, suffix, Random(seed), count(100)
        self.files, self.names, self.bodies, self.notes = {}, {}, {}, {}
        self.commits, self.written = {}, []
        self.spacing = ", "
        for _ in range(3):
            self.files[self.new_path()] = [self.new_function() for _ in range(4)]
        self.commit("Start", list(self.names))

    def new_path(self):
        return f"src/part{next(self.numbers)}.{self.suffix}"

    def new_function(self):
        number = next(self.numbers)
        self.names[number], self.commits[number] = f"work_{number}", []
        self.bodies[number] = [next(self.numbers) for _ in range(self.random.randint(4, 8))]
        return number

    def text(self, functions):
        head, statement, end, comment = SHAPES[self.suffix]
        lines = []
        for function in functions:
            lines.append(head.format(self.names[function]))
            lines += [comment.format(note) for note in self.notes.get(function, ())]
            lines += [
                statement.format(n).replace(", ", self.spacing) for n in self.bodies[function]
            ]
            lines.append(end.format())
        return "\n".join(lines)

    def commit(self, subject, edited=()):
        old = {f"src/{path.name}": None for path in self.repo.path.glob("src/*")}
        new = {path: self.text(functions) for path, functions in self.files.items() if functions}
        self.written.append(self.repo.commit(f"{subject} {next(self.numbers)}", old | new))
        for function in edited:
            self.commits[function].append(self.written[-1])

    def pick(self, among=None):
        places = [(p, f) for p, own in self.files.items() for f in own if f in (among or own)]
        return self.random.choice(places)

    def edit(self, among=None):
        body = self.bodies[function := self.pick(among)[1]]
        at, (old, new) = (
            self.random.randrange(len(body)),
            self.random.choice([(1, 1), (0, 2), (1, 0)]),
        )
        body[at : at + old] = [next(self.numbers) for _ in range(new if len(body) > 4 else 2)]
        self.commit("Fix crash", [function])

    def move(self):
        path, function = self.pick()
        self.files[path].remove(function)
        target = self.files[self.random.choice(list(self.files))]
        target.insert(self.random.randint(0, len(target)), function)
        self.commit("Move")

    def split(self):
        own = self.files[self.pick()[0]]
        cut = self.random.randrange(len(own))
        self.files[self.new_path()], own[cut:] = own[cut:], []
        self.commit("Split")

    def rename(self):
        function = self.pick()[1]
        self.names[function] = f"task_{next(self.numbers)}"
        self.commit("Rename", [function])

    def add(self):
        own = self.files[self.pick()[0]]
        own.insert(self.random.randint(0, len(own)), function := self.new_function())
        self.commit("Add", [function])

    def delete(self):
        path, function = self.pick()
        self.files[path].remove(function)
        self.commit("Delete")

    def comment(self):
        self.notes.setdefault(self.pick()[1], []).append(f"Note {next(self.numbers)}")
        self.commit("Fix crash")

    def reformat(self):
        self.spacing = "," if self.spacing == ", " else ", "
        self.commit("Fix crash")

    def merge(self):
        """A branch edits two functions, while main splits a file and edits the others."""
        functions = [function for own in self.files.values() for function in own]
        theirs, before = self.random.sample(functions, 2), deepcopy(self.bodies)
        self.repo.git("switch", "--quiet", "-C", "topic")
        self.edit(theirs)
        self.edit(theirs)
        self.repo.git("switch", "--quiet", "main")
        on_branch, self.bodies = self.bodies, before
        self.edit([function for function in functions if function not in theirs])
        self.split()
        self.repo.git("merge", "--quiet", "--strategy=ours", "--no-commit", "topic")
        self.bodies |= {function: on_branch[function] for function in theirs}
        self.commit("Join")

    def live(self, steps):
        acts = [self.edit, self.move] * 3 + [self.split, self.rename, self.add, self.delete]
        for act in self.random.choices([*acts, self.comment, self.reformat, self.merge], k=steps):
            act()

    @property
    def present(self):
        return {self.names[f]: f for own in self.files.values() for f in own}


def touched(history):
    return {
        function.name: {t.edit.commit.id for t in history.of_function(file.path, function).touches}
        for file in history.files
        for function in file.functions
    }


@pytest.mark.parametrize(("seed", "suffix"), list(enumerate([*SHAPES] * 2)))
def test_each_function_has_its_own_commits_looking_back_and_looking_on(repo, pasts, seed, suffix):
    project = Project(repo, seed, suffix)
    project.live(8)
    middle, then, earlier = project.written[-1], project.present, set(project.written)
    project.live(14)
    assert touched(pasts(repo).history) == {
        name: set(project.commits[function]) for name, function in project.present.items()
    }
    with open_project(repo.path, middle) as past:
        future = touched(read_later_fixes(past, survey(past).files, project.written[-1]))
    survivors = {name: f for name, f in then.items() if f in project.present.values()}
    assert {name: future[name] for name in survivors} == {
        name: set(project.commits[function]) - earlier for name, function in survivors.items()
    }
