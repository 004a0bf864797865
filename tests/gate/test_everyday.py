"""Changes as developers really write them, in files with recent fixes and without."""

import pytest

from tests.gate.samples import PYTHON, C, check, failing, passes, verdict

PATH, function = PYTHON.path, PYTHON.function


def test_a_flat_switch_is_a_table_and_one_of_tangled_cases_is_not(repo):
    def switch(body):
        cases = "".join(f"case {n}: {body} return {n};\n" for n in range(60))
        return {"a.c": f"int name(int k) {{ switch (k) {{\n{cases}}} }}\n"}

    assert passes(check(repo, switch("")))
    assert failing(check(repo, switch("if (k > g()) h();"))) == ["name"]


def test_a_table_may_grow_in_a_tangled_function(repo):
    def text(count):
        cases = "".join(f'case {n}: return f(total, "a", "b", {n});\n' for n in range(count))
        return {"a.c": C.function("f", 30, first=f"switch (total) {{\n{cases}}}\n")}

    repo.commit("Start", text(2))
    assert passes(check(repo, text(80)))


def test_one_if_around_a_whole_body_passes(repo):
    repo.commit("Start", {"a.c": C.function("f", 30)})
    wrapped = C.function("f", 0, first=f"if (order) {{\n{C.branches(30)}}}\n")
    assert passes(check(repo, {"a.c": wrapped}))


def test_deep_nesting_makes_a_tangle_of_fewer_branches(repo):
    def nested(depth):
        steps = "".join(f"{' ' * n}if x[{n}]:\n" for n in range(1, depth + 1))
        return {PATH: f"def f(x):\n{steps}{' ' * (depth + 1)}g()\n"}

    assert passes(check(repo, nested(9)))
    [finding] = check(repo, nested(10))["findings"]
    assert (finding["now"]["branches"], finding["now"]["tangle"]) == (10, sum(range(11)))


@pytest.mark.parametrize("name", ["p", "renamed"])
def test_a_functions_own_callbacks_may_become_await(repo, name):
    steps = [
        "".join(f"if (x === {n}) {{ y = step{n}(y); }}\n" for n in range(start, start + 14))
        for start in (0, 20, 40)
    ]
    chain = "".join(f".then(x => {{\n{part}return load(y); }})" for part in steps)
    repo.commit("Start", {"p.js": f"function p(x, y) {{\nreturn load(x){chain}; }}\n"})
    awaits = "".join(f"x = await load(y);\n{part}" for part in steps)
    assert passes(check(repo, {"p.js": f"async function {name}(x, y) {{\n{awaits}}}\n"}))


@pytest.mark.parametrize(("old", "new"), [("app.py.j2", "app.py"), ("tool", "tool.py")])
def test_code_under_a_new_suffix_is_compared_with_what_it_was(repo, old, new):
    first = "#!/usr/bin/env python3\n"
    repo.commit("Start", {old: first + function("f", 60)})
    assert passes(check(repo, {old: None, new: first + function("f", 60)}))
    assert passes(check(repo, {new: first + function("f", 61)}))
    assert failing(check(repo, {new: first + function("f", 75)})) == ["f"]


@pytest.mark.parametrize(("size", "expected"), [(30, ["f"]), (120, [])])
def test_branches_spread_thinly_over_a_far_larger_function_pass(repo, size, expected):
    def text(added):
        rows = (
            PYTHON.branches(1, n) + f"    if x{n}:\n        g()\n" * (n % 2 and n < 2 * added)
            for n in range(size)
        )
        return {PATH: function("f", 0, first="".join(rows))}

    repo.commit("Start", text(0))
    report = check(repo, text(15))
    assert failing(report) == expected
    assert all("starting at" in finding["remedy"] for finding in report["findings"])
    assert failing(check(repo, {PATH: function("f", size + 15)})) == ["f"]


@pytest.mark.parametrize(("size", "expected"), [(30, ["f"]), (120, [])])
def test_a_row_of_checks_passes_in_a_far_larger_function(repo, size, expected):
    checks = "".join(f"    if not order.part{n}:\n        raise Missing({n})\n" for n in range(15))
    repo.commit("Start", {PATH: function("f", size)})
    assert failing(check(repo, {PATH: function("f", size, first=checks)})) == expected


def test_callbacks_may_become_loops(repo):
    def text(step):
        return {"a.js": "function f(x) {\n" + "".join(step % (n, n) for n in range(14)) + "}\n"}

    repo.commit("Start", text("x.l%d.forEach(y => { if (y.a) go(y, %d) });\n"))
    assert passes(check(repo, text("for (const y of x.l%d) { if (y.a) go(y, %d) }\n")))


def test_rows_of_data_may_be_added_to_a_tangled_function(repo):
    def text(count):
        rows = "".join(f"        'k{n}': ({n}, 'v'),\n" for n in range(count))
        return {PATH: function("f", 30, first=f"    rates = {{\n{rows}    }}\n")}

    repo.commit("Start", text(5))
    assert passes(check(repo, text(120)))


def test_a_finding_names_the_block_that_grew(repo):
    def text(count):
        inner = "".join(f"        if item == {n}:\n            g({n})\n" for n in range(count))
        return {PATH: function("f", 30, first=f"    for item in order:\n{inner}")}

    repo.commit("Start", text(1))
    [finding] = check(repo, text(13))["findings"]
    # The loop counts 1, and each `if` in it 2.
    assert finding["reasons"][1] == "the loop at lines 2-28 grew from a tangle of 3 to 27"
    assert finding["block"] == {
        "kind": "loop",
        "start_line": 2,
        "end_line": 28,
        "tangle": 27,
        "was": 3,
    }


def test_a_function_may_become_a_method(repo):
    old = function("settle", 30)
    repo.commit("Start", {PATH: old})
    body = old.partition("\n")[2].replace("order", "self.order").replace("total", "self.total")
    method = "class Cart:\n  def settle(self):\n" + body
    assert passes(check(repo, {PATH: method}))
    copy = method + "  def again(self):\n" + body
    assert len(failing(check(repo, {PATH: copy}))) == 1


def test_a_chain_of_ifs_may_become_a_switch_under_a_new_name(repo):
    chain = "\nelse ".join(f"if (o.kind === 'k{n}') {{ h{n}(o); }}" for n in range(30))
    repo.commit("Start", {"a.js": f"function f(o) {{ {chain} }}"})

    def switch(letter):
        cases = "\n".join(f"case '{letter}{n}': h{n}(o); break;" for n in range(30))
        return {"a.js": f"function dispatch(o) {{ switch (o.kind) {{ {cases} }} }}"}

    assert passes(check(repo, switch("k")))


def test_one_more_small_handler_passes_in_a_file_with_fixes(repo):
    def routes(count):
        steps = "  halt 404 if a\n  log(b) if b\n  save(c, d, e, f, g, h, i, j, k, l, m, n) if c\n"
        return {"app.rb": "".join(f"get '/r{n}' do\n{steps}end\n" for n in range(count))}

    repo.commit("Start", routes(8))
    repo.commit("Fix a crash", routes(9))
    assert passes(check(repo, routes(10)))


def test_a_change_cannot_hide_growth_by_renaming_its_file_to_a_test(repo):
    repo.commit("Start", {"a.py": function("settle", 30)})
    repo.git("switch", "--quiet", "--create", "topic")
    repo.commit("Move", {"a.py": None, "a_test.py": function("settle", 45)})
    assert failing(verdict(repo, "--base", "main")) == ["settle"]


@pytest.mark.parametrize(
    ("path", "header"),
    [
        ("a.py", "# This file handles generated invoices. Do not edit prices by hand.\n"),
        ("src/dist/normal.py", ""),
        ("shop/vendors/views.py", ""),
    ],
)
def test_hand_written_code_is_judged_whatever_it_is_about(repo, path, header):
    assert failing(check(repo, {path: header + function("settle", 30)})) == ["settle"]


def test_the_table_names_what_it_left_out_but_for_tests(repo):
    check(repo, {"vendor/a.py": function("f", 30), "test_a.py": function("g", 30)})
    table = repo.run("check", "--staged").out
    assert "Left out: vendor/a.py (vendored)" in table
    assert "test_a.py" not in table
