"""Functions with a known number of branches, in Python and in C."""

from typing import NamedTuple


class Dialect(NamedTuple):
    suffix: str
    remark: str
    opening: str
    branch: str
    guard: str
    step: str
    closing: str

    @property
    def path(self):
        return f"src/rates{self.suffix}"

    def branches(self, count, start=0):
        """Three lines and one decision each. No two numbers give the same code."""
        return "".join(
            self.branch.format(n=n, m=n * 7 + 3, sign="+-*"[n % 3], test=("==", ">", "<")[n % 3])
            for n in range(start, start + count)
        )

    def function(self, name, count, start=0, first="", above=""):
        body = first + self.branches(count, start)
        return f"{above}{self.opening.format(name=name)}{body}{self.closing}\n\n"

    def comment(self, text, indent=""):
        return f"{indent}{self.remark} {text}\n"


PYTHON = Dialect(
    suffix=".py",
    remark="#",
    opening="def {name}(order, total):\n",
    branch=(
        "    if order[{n}] {test} {m}:\n"
        "        total = total {sign} weigh(order, {n})\n"
        '        record("step {n}", total)\n'
    ),
    guard="    if order is None or total < 0:\n        return 0\n",
    step="    total = adjust(order, total, {n})\n",
    closing="    return total\n",
)
C = Dialect(
    suffix=".c",
    remark="//",
    opening="int {name}(int *order, int total) {{\n",
    branch=(
        "    if (order[{n}] {test} {m}) {{\n"
        "        total = total {sign} weigh(order, {n});\n"
        '        record("step {n}", total); }}\n'
    ),
    guard="    if (order == NULL || total < 0) {\n        return 0;\n    }\n",
    step="    total = adjust(order, total, {n});\n",
    closing="    return total;\n}\n",
)


def check(repo, files=None, *options):
    """Stage the files and judge them. The exit code must agree with the report."""
    repo.write(files or {})
    repo.git("add", "--all")
    return verdict(repo, "--staged", *options)


def verdict(repo, *options):
    outcome = repo.run("check", "--format", "json", *options)
    assert outcome.code == (0 if outcome.json["passed"] else 1), outcome.err
    return outcome.json


def failing(report):
    return sorted(f["function"] for f in report["findings"] if f["accepted"] is None)


def passes(report):
    """Passed on its merits: something was judged, and nothing was skipped or accepted."""
    return report["passed"] and report["judged"] and not report["findings"] + report["skipped"]
