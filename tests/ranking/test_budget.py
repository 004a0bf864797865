"""`scan --budget` picks functions. No test depends on an exact risk."""

import csv
import io
import random

import pytest

from tests.samples import function


def plan(project, lines, *options):
    outcome = project.run("scan", "--budget", lines, "--format", "json", *options)
    assert outcome.code == 0, outcome.err
    return outcome.json


def names(found):
    return [each["name"] for each in found["budget"]["functions"]]


@pytest.mark.parametrize("seed", range(4))
def test_a_budget_is_kept_and_spent_and_files_hold_only_the_chosen(folder, seed):
    pick = random.Random(seed)
    sizes = {f"f{n}": pick.randint(1, 20) for n in range(24)}
    for part in range(6):
        own = list(sizes)[4 * part : 4 * part + 4]
        folder.write({f"p{part}.py": "".join(function(name, sizes[name]) for name in own)})
    lines = {name: 3 + 2 * branches for name, branches in sizes.items()}
    limit = pick.randint(20, 300)
    found = plan(folder, limit)
    spent = sum(lines[name] for name in names(found))
    assert found["budget"]["lines"] == spent <= limit
    assert all(spent + lines[name] > limit for name in lines.keys() - names(found))
    assert found["budget"]["share_of_lines"] == pytest.approx(spent / sum(lines.values()))
    held = [each["name"] for file in found["files"] for each in file["functions"]]
    assert sorted(held) == sorted(names(found))
    assert all(file["functions"] for file in found["files"])


def test_the_lines_of_a_nested_function_are_paid_for_once(folder):
    inner = "".join(f"    {line}\n" for line in function("inner", 4).splitlines())
    text = f"def outer(order):\n{inner}    if order:\n        return inner(order)\n"
    folder.write({"a.py": text})
    found = plan(folder, text.count("\n") + 1)
    assert len(names(found)) == 2
    assert found["budget"]["lines"] <= found["files"][0]["lines"] + 1


def test_one_liners_are_taken_only_once_all_logic_is(folder):
    getters = "".join(f"def get{n}(a, b, c): return a.x{n} + b.y + c.z\n" for n in range(9))
    folder.write({"getters.py": getters, "logic.py": function("one", 3) + function("two", 3)})
    assert names(plan(folder, 15)) in (["one"], ["two"])
    everything = names(plan(folder, 1000))
    assert (sorted(everything[:2]), len(everything)) == (["one", "two"], 11)


def test_every_format_lists_the_functions_in_one_order_and_the_first_line_says_so(folder):
    folder.write({f"p{n}.py": function(f"step{n}_", 2 + n * 7 % 9) for n in range(9)})
    chosen = names(plan(folder, 70))
    assert 1 < len(chosen) < 9
    for form in ("table", "markdown", "csv", "sarif", "gitlab"):
        text = folder.run("scan", "--budget", 70, "--format", form).out
        places = [text.index(name) for name in chosen]
        assert places == sorted(places), form
    first_line = folder.run("scan", "--budget", 70).out.splitlines()[0]
    assert first_line == (
        f"{len(chosen)} functions to read in a budget of 70 lines, the most worth reading first."
    )
    cut = folder.run("scan", "--budget", 70, "--top", 1, "--format", "csv").out
    assert [row["function"] for row in csv.DictReader(io.StringIO(cut))] == chosen[:1]


def test_a_budget_too_small_for_any_function_says_what_would_do(folder):
    folder.write({"a.py": function(branches=3)})
    outcome = folder.run("scan", "--budget", 2)
    assert (outcome.code, outcome.out.splitlines()[0]) == (
        0,
        "The budget of 2 lines picks no function.",
    )
    assert "The shortest has 9." in outcome.err


def test_a_function_that_keeps_being_fixed_comes_first_though_it_has_no_branch(repo):
    def files(salt):
        rate = f"def rate(order):\n    tax = order.tax\n    tax += {salt}\n    return tax\n"
        return {"a.py": function("calm", 6) + rate}

    repo.commit("Start", files(0) | {"b.py": function("other", 6, 50)})
    for salt in range(1, 7):
        repo.commit("Fix the rate", files(salt), day=400 + salt)
    assert names(plan(repo, 20))[0] == "rate"
