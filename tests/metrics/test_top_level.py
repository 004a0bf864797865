"""The row `<top level>` holds the code that runs outside functions, and nothing that declares."""

import pytest

from defectscan.records import TOP_LEVEL

PYTHON_DECLARATIONS = '''\
"""About."""
import a, b
from c import (d, e)
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    Base = a.List[int]
else:
    Base = list
try:
    import fast
except ImportError:
    fast = None
if a.version > 3 and b:
    from new import f
else:
    class F: pass

__all__ = ["D"]
# A comment.
PATTERN = a.compile("x")
table = {1: 2, 3: 4}

@a.dataclass(frozen=True)
class D(Base):
    """Why."""

    e: int = a.field()
'''

# What opens a file, what only declares, and what runs.
FILES = [
    ("py", "", PYTHON_DECLARATIONS, "x = read()\nif x:\n    main(x)\n"),
    (
        "js",
        "",
        "'use strict';\nimport a from 'a';\nrequire('a');\nconst { d } = require('d').e;\n"
        "const SEEN = new Set([1]);\nclass E { f = 1 }\nmodule.exports = { b: c() };\n",
        "const x = read();\nif (x)\n  main(x);\n",
    ),
    (
        "ts",
        "",
        "import type { A } from 'a';\ninterface B { c?: A }\nexport const d = e();\nenum F { G }\n",
        "const x = read();\nif (x)\n  main(x);\n",
    ),
    (
        "rb",
        "",
        "require 'a'\nrequire 'b' if OLD\nbegin\n require 'c'\nrescue LoadError\nend\n"
        "NAMES = %w[a b].freeze\nclass B\n attr_reader :c\nend\n",
        "x = read()\nif x\n  main(x) end\n",
    ),
    (
        "php",
        "<?php\n",
        "use A\\B;\nrequire 'a';\n$b = [1];\nif (!defined('C')) define('C', 1);\n"
        "if (!class_exists('D')) { class D {} }\n",
        "$x = read();\nif ($x)\n  main($x);\n",
    ),
    ("cs", "", "using A;\nusing B.C;\n", "var x = Read();\nif (x)\n  Main(x);\n"),
    ("kts", "", "import a.b\nval c = d()\nclass E(val f: Int)\n", "read()\nif (x)\n  main(x)\n"),
    (
        "java",
        "",
        "import a.b;\nclass C { int d = e(); }\n",
        "class F { static {\nif (x)\n  main(x); } }\n",
    ),
    ("go", "package a\n", 'import "b"\ntype C struct{ d int }\n', "var e = f &&\n g(\n h)\n"),
    ("rs", "", "use a::b;\nstruct C { d: u8 }\n", "const E: u8 = if F {\n g()\n} else { 1 };\n"),
    ("swift", "", "import A\nenum B {\n case c\n}\nvar d: Int?\n", "if x {\n  main(x)\n}\n"),
    ("dart", "", "import 'a';\nclass B { final c = d(); }\n", "final e = () {\n if (x) f();\n};\n"),
    (
        "scala",
        "",
        "import a.b\ncase class C(d: Int) { val e = f() }\n",
        "object G extends App { read()\n if (x)\n  main(x) }\n",
    ),
    (
        "sh",
        "#!/bin/sh\n",
        'set -e\n. "$(dirname "$0")/a"\n[ -f b ] && source b\nexport C=1\nd=(e f)\n',
        "x=$(read)\nif [ $x ]; then\n  main $x; fi\n",
    ),
]


@pytest.mark.parametrize(
    ("suffix", "opening", "declares", "runs"), FILES, ids=[f[0] for f in FILES]
)
def test_imports_and_declarations_make_no_row_and_add_to_none(
    measured, suffix, opening, declares, runs
):
    assert measured(suffix, opening + declares).functions == ()
    (alone,) = measured(suffix, opening + runs).functions
    (among,) = measured(suffix, opening + declares + runs).functions
    assert (alone.name, alone.counts.cyclomatic_complexity, alone.counts.lines) == (TOP_LEVEL, 2, 3)
    assert (among.counts, among.digest) == (alone.counts, alone.digest)
    assert among.start_line == alone.start_line + declares.count("\n")


def test_only_the_comments_among_its_statements_are_the_top_levels(measured):
    text = "a()\n# ours\n\nb()\n\n# the class's\nclass C:\n    'Why.'\n    d = 1\n\ne()\n"
    (row,) = measured("py", text).functions
    assert (row.start_line, row.end_line, row.counts[3:7]) == (1, 11, (3, 1, 1, 0))


def test_a_guard_that_also_runs_something_counts_without_its_import(measured):
    (row,) = measured("py", "if __name__ == '__main__':\n import sys\n sys.exit()\n").functions
    assert (row.counts.cyclomatic_complexity, row.counts.lines) == (2, 2)
