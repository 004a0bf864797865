"""`explain` advises from evidence."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from defectscan.ranking.advice.fixed_lines import busiest_lines
from tests.samples import function


def steps(name, count=30):
    """A function without branches, whose step N stands on line N + 1."""
    body = "".join(f"    {name}_{n} = load({name!r}, {n})\n" for n in range(1, count + 1))
    return f"def {name}():\n{body}"


def mend(repo, *places, test=False, subject="Fix a wrong value"):
    """One commit that changes each (file, function, step)."""
    for path, name, step in places:
        text, old = (repo.path / path).read_text(), f" {name}_{step} = "
        assert old in text
        repo.write({path: text.replace(old, f"{old}{repo.day} + ")})
    return repo.commit(subject, {f"tests/test_{repo.day}.py": "x = 1\n"} if test else {})


def advice(project, target, *options):
    found = project.run("explain", target, "--format", "json", *options).json["advice"]
    return {each["kind"]: each for each in found}


@pytest.fixture
def shop(repo):
    files = {"cart.py": steps("total"), "tax.py": steps("tax"), "mail.py": steps("mail")}
    repo.commit("Start", files)
    return repo


def test_the_lines_that_fixes_keep_hitting_are_named_where_they_stand_today(shop):
    fixes = [mend(shop, ("cart.py", "total", step)) for step in (20, 3, 22, 20)]
    shop.write({"cart.py": "import os\n" * 100 + (shop.path / "cart.py").read_text()})
    for target in ("cart.py:total", "cart.py"):
        found = advice(shop, target)["fixed-lines"]
        assert found["lines"] == [[121, 123]]
        assert found["commits"] == [fixes[3], fixes[2], fixes[0]]
        assert found["text"] == (
            "Read lines 121-123 of `total` closely. 3 of its 4 fixes changed the code there."
        )


def test_no_lines_are_named_for_two_fixes_or_for_a_minority_of_them(shop):
    for step in (20, 20):
        mend(shop, ("cart.py", "total", step))
    assert "fixed-lines" not in advice(shop, "cart.py:total")
    for step in (1, 1, 10, 30, 20):
        mend(shop, ("cart.py", "total", step))
    assert "fixed-lines" not in advice(shop, "cart.py:total")


def test_lines_that_have_not_been_fixed_for_a_year_are_not_named(shop):
    for _ in range(3):
        mend(shop, ("cart.py", "total", 20))
    assert "fixed-lines" in advice(shop, "cart.py:total")
    shop.commit("Add notes", {"notes.txt": "Hello"}, day=400)
    assert "fixed-lines" not in advice(shop, "cart.py:total")


def test_neighbouring_settings_are_no_place_to_read_and_need_no_test(repo):
    repo.commit("Start", {"settings.py": "".join(f"A{n} = env({n})\n" for n in range(30))})
    for n in (20, 21, 22):
        text = (repo.path / "settings.py").read_text().replace(f"({n})\n", f"({n}) or 1\n")
        repo.commit("Fix a wrong limit", {"settings.py": text})
    found = repo.run("explain", "settings.py:<top level>", "-f", "json").json
    assert (found["fix_count"], found["advice"]) == (3, [])


def test_scattered_fixes_and_commits_that_are_no_fixes_point_at_no_line(shop):
    for step in (2, 15, 29):
        mend(shop, ("cart.py", "total", step))
        mend(shop, ("cart.py", "total", 15), subject="Raise the rate")
    assert "fixed-lines" not in advice(shop, "cart.py:total")


@given(st.lists(st.lists(st.integers(1, 40), max_size=4), max_size=6), st.integers(1, 8))
def test_no_stretch_of_lines_was_hit_by_more_fixes_than_the_one_named(hits, widest):
    def count(first, last):
        return sum(any(first <= line <= last for line in lines) for lines in hits)

    most = max(count(first, first + widest - 1) for first in range(1, 41))
    found = busiest_lines(hits, widest)
    assert (found is None) == (most < 2)
    assert found is None or (count(*found) == most and found[1] - found[0] < widest)


def test_a_function_that_the_same_fixes_changed_is_named_and_a_chance_one_is_not(shop):
    mend(shop, ("cart.py", "total", 1), ("tax.py", "tax", 1))
    mend(shop, ("cart.py", "total", 15), ("tax.py", "tax", 9), ("mail.py", "mail", 1))
    mend(shop, ("cart.py", "total", 29))
    for step in (1, 2):
        mend(shop, ("cart.py", "total", step), ("mail.py", "mail", step), subject="Add a field")
    found = advice(shop, "cart.py:total")["fixed-together"]
    assert found["functions"] == [{"path": "tax.py", "name": "tax", "start_line": 1}]
    assert "`tax` (tax.py:1). 2 of its 3 fixes changed that too." in found["text"]


def test_the_fixes_that_added_no_test_are_counted_and_named(shop):
    mend(shop, ("cart.py", "total", 1), test=True)
    assert advice(shop, "cart.py:total") == {}
    bare = mend(shop, ("cart.py", "total", 15), subject="Fix the rounding")
    mend(shop, ("cart.py", "total", 29), test=True)
    found = advice(shop, "cart.py:total")["fixes-without-tests"]
    assert found["commits"] == [bare]
    assert found["text"] == (
        f'Write a test for line 16. The fix {bare[:8]}, "Fix the rounding", came with none.'
    )


def test_no_test_is_asked_for_a_function_that_a_broad_fix_changed_in_passing(shop):
    shop.commit("Add the post", {"post.py": steps("post")})
    mend(shop, ("cart.py", "total", 1), test=True)
    others = [(f"{name}.py", name, 1) for name in ("tax", "mail", "post")]
    mend(shop, ("cart.py", "total", 15), *others)
    assert advice(shop, "cart.py:total") == {}


def test_a_test_that_stands_among_the_source_counts_as_the_fixs_test(repo):
    def source(rate, *tests):
        cases = "".join(
            f"    #[test]\n    fn {t}() {{ assert!(tax({len(t)}) > 0); }}\n" for t in tests
        )
        body = f"    let net = price - {rate[0]};\n    let vat = 5;\n    net * vat / {rate[1]}\n"
        tax = f"pub fn tax(price: u32) -> u32 {{\n{body}}}\n"
        return {"src/lib.rs": f"{tax}\n#[cfg(test)]\nmod tests {{\n{cases}}}\n"}

    repo.commit("Start", source((1, 10), "works"))
    bare = repo.commit("Fix a wrong discount", source((2, 10), "works"))
    repo.commit("Fix a wrong rate", source((2, 100), "works", "is_in_percent"))
    found = repo.run("explain", "src/lib.rs:tax", "-f", "json").json
    assert [fix["changes_a_test"] for fix in found["recent_fixes"]] == [True, False]
    assert [each["commits"] for each in found["advice"]] == [[bare]]


def test_a_test_in_another_commit_of_the_pull_request_counts(shop):
    shop.git("checkout", "-qb", "topic")
    mend(shop, ("cart.py", "total", 1))
    shop.commit("Cover the total", {"tests/test_total.py": "x = 1\n"})
    shop.git("checkout", "-q", "main")
    shop.git("merge", "-q", "--no-ff", "--no-commit", "topic")
    shop.commit("Merge pull request #7 from shop/topic\n\nFix a wrong total")
    [fix] = shop.run("explain", "cart.py:total", "-f", "json").json["recent_fixes"]
    assert fix["changes_a_test"] and advice(shop, "cart.py:total") == {}


def test_a_split_is_advised_for_tangled_logic_and_names_the_block(folder):
    nested = "".join(f"        if item.kind == {n}:\n            pack({n})\n" for n in range(14))
    text = function("ship", 16) + f"    for item in order:\n{nested}"
    folder.write({"ship.py": text})
    for target in ("ship.py", "ship.py:ship"):
        found = advice(folder, target)["split"]
        assert found["lines"] == [[36, 64]]
        assert "the loop on lines 36-64" in found["text"]


def test_no_split_is_advised_where_no_one_block_holds_much_of_the_tangle(folder):
    case = "    case {0}:\n      if (a) {{ f({0}); }}\n      if (b) {{ g({0}); }}\n      break;\n"
    cases = "".join(map(case.format, range(20)))
    folder.write({"a.js": f"function act(k, a, b) {{\n  switch (k) {{\n{cases}  }}\n}}\n"})
    # The loop holds a sixth of the tangle.
    loop = "    for item in order:\n" + "        if item:\n            pack(item)\n" * 3
    folder.write({"ship.py": function("ship", 35) + loop})
    # This one holds nearly three quarters, so moving it would only move the problem.
    loop += "        if item:\n            pack(item)\n" * 12
    folder.write({"pack.py": function("ship", 12) + loop})
    assert advice(folder, "a.js") == advice(folder, "ship.py") == advice(folder, "pack.py") == {}


def test_a_settings_file_is_not_to_be_split_into_functions(folder):
    inner = "".join(f"    if env('B{n}'):\n        B{n} = 1\n" for n in range(10))
    flat = "".join(f"if env('A{n}'):\n    A{n} = 1\n" for n in range(20))
    folder.write({"settings.py": f"{flat}if DEBUG:\n{inner}"})
    assert advice(folder, "settings.py") == {}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("long.py", steps("load", 400)),
        ("small.py", function(branches=6)),
        ("urls.py", "".join(f"router.add('/page{n}', views.page{n})\n" for n in range(300))),
        (
            "routes.js",
            "function route(path) {\n  switch (path) {\n"
            + "".join(f"    case '/page{n}': return page{n}();\n" for n in range(80))
            + "  }\n}\n",
        ),
    ],
    ids=lambda value: value[:9],
)
def test_no_split_is_advised_for_length_or_for_a_table_of_routes(folder, name, text):
    folder.write({name: text})
    assert advice(folder, name) == {}
