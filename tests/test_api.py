"""`defectscan.api` gives what the commands' JSON does."""

import json
import subprocess
import sys

import msgspec
import pytest

from defectscan import api
from tests.samples import edit, function, twins


@pytest.fixture
def project(repo):
    repo.commit("Start", twins("a.py", "b.py", "lib/c.py"))
    for day in (100, 500, 600):
        edit(repo, "Fix a crash", "b.py", day=day)
    repo.commit("Add a tangle", {"d.py": function("route", 40)})
    return repo


@pytest.mark.parametrize(
    ("arguments", "keywords"),
    [
        ("scan", {}),
        (
            "scan --top 1 --exclude b.py --no-history",
            {"top": 1, "exclude": "b.py", "no_history": True},
        ),
        (
            "scan --budget 20 --rev HEAD~1 --folders",
            {"budget": 20, "rev": "HEAD~1", "folders": True},
        ),
        ("scan --since HEAD~2 --model NPE-SVM", {"since": "HEAD~2", "model": "NPE-SVM"}),
        ("check --base HEAD~1", {"base": "HEAD~1"}),
        ("check --replay 2", {"replay": 2}),
        ("review HEAD~1", {"commits": "HEAD~1"}),
        ("backtest --months 6", {"months": 6}),
    ],
)
def test_it_gives_the_commands_json_and_prints_nothing(project, capsys, arguments, keywords):
    command, *options = arguments.split()
    expected = project.run(command, *options, "--format", "json").json
    found = getattr(api, command)(project.path, **keywords)
    assert capsys.readouterr() == ("", "")
    assert json.loads(msgspec.json.encode(found)) == expected


def test_explain_takes_a_function_after_its_file(project):
    found = api.explain(f"{project.path / 'b.py'}:of_2")
    expected = project.run("explain", "b.py:of_2", "--format", "json").json
    assert json.loads(msgspec.json.encode(found)) == expected


@pytest.mark.parametrize(
    ("command", "path", "keywords"),
    [
        *(
            (command, "nowhere", {})
            for command in ("scan", "explain", "check", "review", "backtest")
        ),
        ("scan", ".", {"top": 0}),
        ("scan", ".", {"jobs": 0}),
        ("scan", ".", {"model": "forest"}),
        ("scan", ".", {"coverage": "nowhere.xml"}),
        ("check", ".", {"base": "nowhere"}),
        ("backtest", ".", {"months": 0}),
    ],
)
def test_what_exits_2_raises_a_user_error(project, command, path, keywords):
    with pytest.raises(api.UserError):
        getattr(api, command)(project.path / path, **keywords)


def test_a_script_with_no_guard_works_under_spawn_and_loads_no_scikit_learn(project, tmp_path):
    project.write({f"big{n}.py": function(f"f{n}") + "# filler\n" * 15_000 for n in range(2)})
    script = tmp_path / "script.py"
    script.write_text(
        "import multiprocessing, sys\n"
        "multiprocessing.set_start_method('spawn')\n"
        "from defectscan.api import scan\n"
        "print(len(scan(sys.argv[1], jobs=2).files), 'sklearn' in sys.modules)\n"
    )
    done = subprocess.run([sys.executable, script, project.path], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("6 False\n", "")
