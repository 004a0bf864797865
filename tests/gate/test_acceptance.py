import pytest

from tests.gate.samples import PYTHON, C, check

MARK = "defectscan: accept a table"
BIG, SMALL = PYTHON.function("big", 40), PYTHON.function("small", 1, 90)
BIG_C, SMALL_C = C.function("big", 40), C.function("small", 1, 90)


def accepted(repo, path, text):
    [finding] = check(repo, {path: text})["findings"]
    return finding["accepted"]


IFS = C.branches(40)
SPEAKS_FOR_IT = {
    "above decorators": ("a.py", f"# {MARK}\n@route(\n    path='/',\n)\n@cached\n{BIG}"),
    "above more comments": ("a.py", f"{SMALL}# {MARK}\n# and more\n\n{BIG}"),
    "on the first line": ("a.py", BIG.replace("):\n", f"):  # {MARK}\n", 1)),
    "on the last line": ("a.py", f"{BIG.rstrip()}\n    # {MARK}\n\n\n{SMALL}"),
    "in the docstring": ("a.py", PYTHON.function("big", 40, first=f'    """{MARK}"""\n')),
    "in a long docstring": (
        "a.py",
        PYTHON.function("big", 40, first=f'    """Settles.\n\n    {MARK}\n    More.\n    """\n'),
    ),
    "above a closure": (
        "a.py",
        PYTHON.function("big", 40, first=f"    # {MARK}\n    def inner():\n        return 1\n"),
    ),
    "in other case and spacing": ("a.py", f"#DefectScan:Accept: a table \r\n{BIG}"),
    "in a block comment": ("a.c", f"{SMALL_C}/* {MARK} */\n{BIG_C}"),
    "in a long comment": ("a.c", f"/**\n * Settles.\n * {MARK}\n */\n{BIG_C}"),
    "above the return type": ("a.c", f"// {MARK}\nstatic int\n{BIG_C.removeprefix('int ')}"),
    "above a template": ("a.cpp", f"// {MARK}\ntemplate <class T = int>\n{BIG_C}"),
    "above overloads": (
        "a.ts",
        f"// {MARK}\nfunction big(o: A): A;\nfunction big(o: B): B;\nfunction big(o) {{{IFS}}}",
    ),
    "above a wrapper": ("a.ts", f"// {MARK}\nconst big = debounce(\n  (o) => {{{IFS}}}\n);"),
    "above annotations": (
        "A.java",
        f'class A {{\n// {MARK}\n@Override\n@Named(value = "a")\n{BIG_C.replace("*", "[] ", 1)}}}',
    ),
}
DOES_NOT = {
    "in a string": ("a.py", PYTHON.function("big", 40, first=f'    text = "# {MARK}"\n')),
    "above another function": ("a.py", f"# {MARK}\n{SMALL}{BIG}"),
    "at the end of the one before": ("a.py", f"{SMALL.rstrip()}\n    # {MARK}\n\n\n{BIG}"),
    "after the brace of the one before": ("a.c", f"{SMALL_C.rstrip()} // {MARK}\n{BIG_C}"),
    "above the next": ("a.py", f"{BIG}# {MARK}\n{SMALL}"),
    "at the head of the file": ("a.py", f"# {MARK}\nimport os\n\n\n{BIG}"),
    "above a declaration": ("a.c", f"// {MARK}\nint count;\n{BIG_C}"),
    "inside a closure": (
        "a.py",
        PYTHON.function("big", 40, first=f"    def inner():\n        # {MARK}\n        return 1\n"),
    ),
    "with only the comment's end": ("a.c", f"/* defectscan: accept */\n{BIG_C}"),
    "with only punctuation": ("a.py", f"# defectscan: accept ...\n{BIG}"),
    "with the placeholder": ("a.py", f"# defectscan: accept <reason>\n{BIG}"),
    "as part of a word": ("a.py", f"# defectscan: acceptable enough\n{BIG}"),
}


@pytest.mark.parametrize("place", SPEAKS_FOR_IT)
def test_a_comment_accepts_its_function(repo, place):
    assert accepted(repo, *SPEAKS_FOR_IT[place]) == "a table"


@pytest.mark.parametrize("place", DOES_NOT)
def test_other_comments_accept_nothing(repo, place):
    assert accepted(repo, *DOES_NOT[place]) is None


def test_the_top_level_is_accepted_outside_its_functions(repo):
    script = "".join(f"{line[4:]}\n" for line in PYTHON.branches(40).splitlines())
    assert accepted(repo, "a.py", f"# {MARK}\n{script}") == "a table"
    assert accepted(repo, "a.py", f"{script}def f():\n    # {MARK}\n    return 1\n") is None
