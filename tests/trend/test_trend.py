import pytest

from defectscan.metrics.limits import MAX_BYTES
from tests.samples import edit, function


def rules(name, branches):
    """A function with words of its own, which nothing else resembles."""
    steps = "".join(
        f"    while {name}_{n}.is_due:\n        {name}_{n}.pay('{name} {n}')\n"
        for n in range(branches)
    )
    return f"def {name}():\n{steps}"


def trend(repo, *arguments):
    outcome = repo.run("trend", "--format", "json", *arguments)
    assert outcome.code == 0, outcome.err
    return outcome.json


def column(document, key):
    return [point[key] for point in document["points"]]


def movers(document, key):
    return [(m["name"], m["tangle_before"], m["tangle_after"]) for m in document[key]]


def release(repo, tag, subject, files):
    repo.commit(subject, files)
    repo.git("tag", tag)


@pytest.fixture
def shop(repo):
    files = {"cart.py": function("total", 4) + rules("ship", 30), "tax.py": rules("tax", 9)}
    release(repo, "v1.0", "Start", files)
    return repo


def test_size_tangle_fixes_and_movers(shop):
    edit(shop, "Fix the total", "cart.py")
    edit(shop, "Fix it for good", "cart.py")
    release(shop, "v1.1", "Add rules", {"tax.py": rules("tax", 40)})
    edit(shop, "Fix the sum", "cart.py")
    release(shop, "v1.2", "Ship less", {"cart.py": function("total", 4) + rules("ship", 2)})
    found = trend(shop)
    assert column(found, "revision") == ["v1.0", "v1.1", "v1.2"]
    assert column(found, "lines") == [11 + 61 + 19, 11 + 61 + 81, 11 + 5 + 81]
    assert column(found, "functions") == [3, 3, 3]
    assert column(found, "tangled_share") == pytest.approx([61 / 91, 142 / 153, 81 / 97], abs=1e-6)
    assert column(found, "fixes") == [None, 2, 1]
    assert (movers(found, "worse"), movers(found, "better")) == (
        [("tax", 9, 40)],
        [("ship", 30, 2)],
    )
    assert " ".join(shop.run("trend").out.split()).endswith(
        "From v1.0 to v1.2 the code grew by 7% and got more tangled: 83.5% of its lines are in "
        "tangled functions, up from 67.0%."
    )


def test_splitting_moving_and_renaming_move_nothing(shop):
    head = "import os\nimport sys\n\nLIMIT = len(sys.argv)\n\n"
    files = {
        "cart.py": None,
        "tax.py": None,
        "shop/sums.py": head + function("total", 4) + rules("tax", 9),
        "shop/post.py": head + rules("ship", 30).replace("def ship", "def send"),
    }
    release(shop, "v2.0", "Split the cart", files)
    found = trend(shop)
    for key in ("lines", "functions", "tangled_share"):
        assert len(set(column(found, key))) == 1
    assert (found["worse"], found["better"], column(found, "fixes")) == ([], [], [None, 0])


def test_a_function_that_was_renamed_moved_and_edited_is_the_same_one(shop):
    stub = "def ship():\n    return send()\n"
    files = {
        "cart.py": function("total", 4) + stub,
        "post.py": rules("ship", 33).replace("def ship", "def send"),
        "new.py": function("coupons", 35),
    }
    release(shop, "v2.0", "Rework", files)
    found = trend(shop)
    assert movers(found, "worse") == [("coupons", None, 35), ("send", 30, 33)]
    assert found["better"] == []


def test_a_fix_counts_where_it_was_merged_and_once(shop):
    shop.git("checkout", "--quiet", "-b", "fix-total")
    edit(shop, "Start on it", "cart.py")
    edit(shop, "Go on", "cart.py")
    shop.git("checkout", "--quiet", "main")
    release(shop, "v1.1", "Add a rule", {"tax.py": rules("tax", 10)})
    shop.git("merge", "--no-ff", "--no-commit", "fix-total")
    release(shop, "v1.2", "Merge branch 'fix-total'", {})
    assert column(trend(shop), "fixes") == [None, 0, 1]


def test_what_is_excluded_or_later_marked_as_vendored_counts_nowhere(shop):
    edit(shop, "Fix the total", "cart.py")
    excluded = trend(shop, "--exclude", "cart.py")
    shop.commit("Mark it", {".gitattributes": "cart.py linguist-vendored\n"})
    for found in (excluded, trend(shop)):
        assert (column(found, "lines"), column(found, "fixes")) == ([19, 19], [None, 0])


def test_named_revisions_are_put_in_order_and_one_is_compared_with_head(shop):
    release(shop, "v1.1", "Add a rule", {"tax.py": rules("tax", 10)})
    edit(shop, "Go on", "cart.py")
    assert column(trend(shop, "v1.1", "v1.0"), "revision") == ["v1.0", "v1.1"]
    assert column(trend(shop, "v1.0..v1.1"), "revision") == ["v1.0", "v1.1"]
    assert column(trend(shop, "v1.1"), "revision") == ["v1.1", "HEAD"]


def test_the_plot_names_the_points(shop):
    release(shop, "v$1$.1", "Add a rule", {"tax.py": rules("tax", 10)})
    assert shop.run("trend", "v1.0", "v$1$.1", "--plot", "trend.svg").code == 0
    assert "<!-- v$1$.1 -->" in (shop.path / "trend.svg").read_text()


def test_one_commit_has_nothing_to_compare_with(shop):
    assert "no earlier commit" in shop.run("trend").out


def test_bad_input_is_named(shop, folder, clone):
    for outcome, said in [
        (shop.run("trend", "v9"), "'v9' names no commit"),
        (shop.run("trend", "v1.0"), "the same commit"),
        (shop.run("trend", "--plot", "trend.doc"), ".png"),
        (shop.run("trend", "--exclude", "*.py"), "no function to measure"),
        (folder.run("trend"), "needs a git repository"),
    ]:
        assert (outcome.code, said in outcome.err) == (2, True), outcome.err
    edit(shop, "Go on", "cart.py")
    assert "shallow" in clone(shop, "--depth=1").run("trend").err


def test_a_repository_without_commits_has_no_trend(repo):
    assert "no commit yet" in repo.run("trend").err


def test_a_backport_that_is_merged_back_is_not_counted_again(shop):
    shop.git("branch", "1.x")
    fix = edit(shop, "Fix the total", "cart.py")
    shop.git("tag", "v1.1")
    shop.git("checkout", "--quiet", "1.x")
    shop.git("cherry-pick", "--no-commit", fix)
    shop.commit("[1.x] Fix the total")
    shop.git("checkout", "--quiet", "main")
    shop.git("merge", "--no-ff", "--no-commit", "1.x")
    release(shop, "v1.2", "Merge branch '1.x'", {})
    assert column(trend(shop), "fixes") == [None, 1, 0]


def test_a_partial_clone_is_refused_rather_than_shown_as_growth(shop, clone):
    edit(shop, "Go on", "cart.py")
    shop.git("config", "uploadpack.allowFilter", "true")
    outcome = clone(shop, "--filter=blob:none").run("trend")
    assert (outcome.code, "lacks cart.py as it was in v1.0" in outcome.err) == (2, True)


def test_a_file_that_cannot_be_measured_at_one_point_is_named(shop):
    release(shop, "v1.1", "Add data", {"tax.py": "#" * (MAX_BYTES + 1)})
    assert "tax.py in v1.1" in shop.run("trend").err


def test_a_fix_that_changes_no_code_counts_in_no_command(shop):
    edit(shop, "Fix the total", "cart.py")
    shop.commit("Fix the tax", {"tax.py": "# By the day.\n" + rules("tax", 9)})
    shop.commit("Split, and fix the rules", {"tax.py": None, "rules/tax.py": rules("tax", 9)})
    assert column(trend(shop), "fixes") == [None, 1]
    assert shop.run("scan", "--format", "json").json["history"]["fixes"] == 1
    listed = shop.run("fixes", "list", "--all", "--format", "json").json["commits"]
    assert [each["fix"] for each in listed] == [False, False, True, False]
    assert "only moves code" in listed[0]["why"]


def test_a_fix_whose_lines_cannot_be_read_still_counts(shop):
    shop.commit("Add data", {"tax.py": "#" * (3 << 20)})
    shop.commit("Fix the tax", {"tax.py": rules("tax", 10)})
    assert column(trend(shop), "fixes") == [None, 1]
    assert shop.run("scan", "--format", "json").json["history"]["fixes"] == 1


@pytest.mark.parametrize(("words", "worse"), [("pay", [("run", 4, 6)]), ("mail", [])])
def test_a_common_name_follows_a_function_that_moved_if_its_code_is_alike(repo, words, worse):
    def run(own, branches):
        return rules(own, branches).replace(f"def {own}", "def run").replace(".pay", f".{own}")

    release(repo, "v1.0", "Start", {"b.py": run("pay", 4), "c.py": run("ship", 2)})
    release(repo, "v1.1", "Move", {"b.py": None, "jobs/daily.py": run(words, 6)})
    assert movers(trend(repo), "worse") == worse


def test_adding_plain_code_does_not_make_the_rest_less_tangled(shop):
    release(shop, "v1.1", "Add mail", {"mail.py": rules("mail", 9)})
    assert trend(shop)["summary"].endswith("but only because other code was added.")
