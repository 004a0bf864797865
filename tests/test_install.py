"""The package as users get it. Building needs the package index, for setuptools."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
import venv
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from tests.gate.samples import PYTHON

CHECKOUT = Path(__file__).parents[1]
PACKAGES = {"defectscan": "defectscan", "models": "defectscan/bundled"}
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
SITE_PACKAGES = [path for path in sys.path if path.endswith("-packages")]


def run(*command, cwd=None):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def source(repo):
    """A repository of what the checkout holds now, so that no build leaves anything in it."""
    for name in PACKAGES:
        leave = shutil.ignore_patterns("__pycache__", ".*")
        shutil.copytree(CHECKOUT / name, repo.path / name, ignore=leave)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(CHECKOUT / name, repo.path)
    repo.commit()
    return repo


def install(target, place):
    """A new environment, which borrows our dependencies but not the hook of an editable install."""
    venv.create(place, symlinks=os.name != "nt")
    python = place / SCRIPTS / ("python.exe" if os.name == "nt" else "python")
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        "--no-compile",
        target,
    )
    [packages] = place.glob("[Ll]ib/**/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(SITE_PACKAGES))
    assert run(python, "-c", "import defectscan as d; print(d.__file__)", cwd=place).startswith(
        str(place)
    )
    return place / SCRIPTS / "defectscan"


def scan_and_train(program, folder):
    folder.write({f"f{n}.py": PYTHON.function("work", n) for n in range(5)})
    assert "f4.py" in run(program, "scan", "--format", "html", cwd=folder.path)
    run(program, "train", cwd=folder.path)
    found = json.loads(run(program, "scan", "--format", "json", cwd=folder.path))
    assert (found["model"]["origin"], found["files"][0]["path"]) == ("project", "f4.py")


def test_every_library_that_the_source_imports_is_a_dependency():
    """The tests that install defectscan borrow our libraries, so they would not miss one."""

    def name_of(requirement):
        return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")

    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    required = [*project["dependencies"], *project["optional-dependencies"]["mcp"]]
    declared, providers = set(map(name_of, required)), packages_distributions()
    imported = {
        name
        for path in (CHECKOUT / "defectscan").rglob("*.py")
        for name in re.findall(
            r"(?m)^ *(?:from(?= \S+ import )|import) (\w+)", path.read_text("utf-8")
        )
    }
    libraries = imported - {"defectscan", *sys.stdlib_module_names}
    assert "numpy" in libraries
    assert [name for name in libraries if declared.isdisjoint(map(name_of, providers[name]))] == []


def test_the_wheel_holds_every_file_and_works(source, folder, tmp_path):
    tracked = (path.partition("/") for path in source.git("ls-files").splitlines())
    expected = {f"{PACKAGES[top]}/{rest}" for top, _, rest in tracked if top in PACKAGES}
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, source.path)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected
    scan_and_train(install(wheel, tmp_path / "venv"), folder)


def test_an_install_from_a_git_url_works(source, folder, tmp_path):
    scan_and_train(install(f"git+{source.path.as_uri()}", tmp_path / "venv"), folder)
