"""Changes as developers really write them, in files with recent fixes and without."""

import pytest

from tests.gate.samples import PYTHON, check, failing, passes, verdict

PATH, function = PYTHON.path, PYTHON.function


@pytest.mark.parametrize(
    "guard",
    [
        "    if not order.items or any(i.count < 0 for i in order.items):\n        raise Bad()\n",
        "    for i in order.items:\n        if i is None or i.count < 0:\n            return 0\n",
        "    if not order or not order.items:\n        return 1 if order else 0\n",
        "    if not order or total < 0:\n        return 0\n    if order.done:\n        return 1\n",
    ],
)
def test_a_guard_passes_in_a_file_with_fixes_and_more_logic_does_not(repo, guard):
    repo.commit("Start", {PATH: function("settle", 29)})
    repo.commit("Fix a crash", {PATH: function("settle", 30)})
    assert passes(check(repo, {PATH: function("settle", 30, first=guard)}))
    assert failing(check(repo, {PATH: function("settle", 33, first=guard)})) == ["settle"]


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
    assert failing(check(repo, switch("other"))) == ["dispatch"]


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
