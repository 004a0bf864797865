"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from contextlib import chdir
from pathlib import Path

import pytest

from tests.samples import edit, function

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
_BLOCK = re.compile(r"(?ms)^```(\w*)\n(.*?)^```")
_LINK = re.compile(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)")
CART = """class Cart:
    def total(self, items):
        return sum(item.price for item in items if item.price > {least})
"""


@pytest.fixture
def sample(repo):
    """Two years of a small shop, with a fix in every other month."""
    others = {f"src/part{n}.py": function(f"step{n}", n, n) for n in range(12)}
    repo.commit("Start", {"src/cart.py": CART.format(least=0), "src/tax.py": function(), **others})
    for month in range(1, 25):
        repo.write({"src/cart.py": CART.format(least=month)})
        subject = "Fix the total" if month % 2 == 0 else "Add a rate"
        edit(repo, subject, f"src/part{month % 12}.py", day=30 * month)
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD~1")
    return repo


def run_block(repo, kind, text, names):
    if kind == "python":
        with chdir(repo.path):
            exec(text, names)
    elif kind == "toml":
        repo.write({".defectscan/config.toml": text})
        assert (outcome := repo.run("scan")).code == 0, outcome.err
        repo.write({".defectscan/config.toml": None})
    else:
        for line in re.findall(r"(?m)^\$ (.*)", text):
            program, *arguments = shlex.split(line, comments=True)
            assert program == "defectscan"
            assert (outcome := repo.run(*arguments)).code == 0, (line, outcome.err)


def _name(page):
    return page.relative_to(ROOT).as_posix()


def examples(page):
    blocks = _BLOCK.findall(page.read_text())
    return [(kind, text) for kind, text in blocks if kind in ("console", "python", "toml")]


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=_name)
def test_a_pages_examples_run_in_their_order(sample, page):
    names = {"__name__": "example"}
    for kind, text in examples(page):
        run_block(sample, kind, text, names)


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "CHANGELOG.md", *ROOT.glob("models/**/*.md")], ids=_name
)
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in _LINK.findall(_BLOCK.sub("", page.read_text())):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_every_page_is_listed_in_the_readme_of_its_folder():
    indexes = [page for page in PAGES if page.name == "README.md"]
    listed = {p.parent / path for p in indexes for path, _ in _LINK.findall(p.read_text())}
    assert set(PAGES[1:]) <= listed


def test_the_manual_stays_short():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    words = sum(len(page.read_text().split()) for page in pages)
    assert words < 10_000, "move what a user seldom needs to docs/reference/"


def test_the_architecture_names_files_that_exist_and_every_version_of_the_cache():
    page = (ROOT / "docs/reference/architecture.md").read_text()
    package = ROOT / "defectscan"
    modules = {path.relative_to(package).as_posix(): path for path in package.rglob("*.py")}
    for name in re.findall(r"`([\w/]+\.py)`", page):
        assert any(f"/{module}".endswith(f"/{name}") for module in modules), name
    for module, path in modules.items():
        for version in re.findall(r"(?m)^(\w*VERSION) = \d", path.read_text(encoding="utf-8")):
            assert version == "FORMAT_VERSION" or f"`{version}` in `{module}`" in page
