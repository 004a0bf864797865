"""A label holds for the code that it judged, whatever git and people do around that code."""

import subprocess
import sys

import pytest

from defectscan.pipeline.project import open_project
from defectscan.pipeline.survey import survey
from defectscan.ranking.overlay import read_overlay

LABELS = ".defectscan/labels.csv"
TOTAL = "def total(items):\n    return sum(items) + 1\n"
RATE = "def rate(x):\n    return x / 5\n"
CART = "class Cart:\n    def size(self):\n        return len(self.items)\n"


@pytest.fixture
def shop(repo):
    repo.commit("Start", {"a.py": TOTAL + RATE, "cart.py": CART})
    return repo


def shown(project, revision=None, paths=None):
    with open_project(project.path, revision) as opened:
        words = read_overlay(opened, survey(opened, paths=paths).files, ()).labels
    return {f"{path}:{function.name}": word for (path, function), word in words.items()}


def listed(project, key):
    return [each[key] for each in project.run("label", "list", "--format", "json").json["labels"]]


@pytest.mark.parametrize("way", ["squash", "rebase"])
def test_a_branchs_labels_train_the_same_model_in_a_clone_without_its_commits(shop, clone, way):
    shop.git("switch", "--quiet", "--create", "topic")
    shop.commit("Add", {"b.py": TOTAL.replace("total", "old")})
    shop.commit("Fix", {"b.py": TOTAL.replace("total", "old").replace("+", "-")})
    shop.run("label", "add", "b.py:old", "defective", "--rev", "HEAD~1")
    shop.run("label", "add", "b.py:old", "clean")
    shop.run("label", "add", "a.py", "clean")
    shop.commit("Label")
    shop.git("switch", "--quiet", "main")
    shop.commit("Meanwhile", {"notes.txt": "Hello"})
    if way == "squash":
        shop.git("merge", "--squash", "topic")
        shop.commit("Add (#1)")
    else:
        shop.git("rebase", "main", "topic")
        shop.git("switch", "--quiet", "--force-create", "main")
    shop.git("branch", "-D", "topic")
    other = clone(shop, "--depth=1")
    for project in (shop, other):
        result = project.run("train", "--format", "json").json
        assert (result["labels"], result["warnings"]) == ({"defective": 1, "clean": 2}, [])
        assert (result["rows"]["labelled"], result["rows"]["unlabelled"]) == (4, 1)
    arrays = [(each.path / ".defectscan/model.npz").read_bytes() for each in (shop, other)]
    assert arrays[0] == arrays[1]
    assert shown(other) == dict.fromkeys(["a.py:total", "a.py:rate", "b.py:old"], "clean")


@pytest.mark.parametrize(
    ("target", "change", "now"),
    [
        ("a.py:total", {"a.py": None, "lib/b.py": RATE + TOTAL}, "lib/b.py:total"),
        ("a.py:total", {"a.py": RATE, "b.py": "# Moved.\n" + TOTAL}, "b.py:total"),
        ("a.py:total", {"a.py": "def total(x):\n    b.total(x)\n", "b.py": TOTAL}, "b.py:total"),
        ("cart.py:size", {"cart.py": CART.replace("Cart", "Bag")}, "cart.py:Bag.size"),
    ],
)
def test_a_label_follows_its_code_and_a_new_one_replaces_it_there(shop, target, change, now):
    shop.run("label", "add", target, "defective")
    shop.commit("Move", change)
    assert shown(shop) == {now: "defective"}
    assert listed(shop, "moved_to") == [now]
    assert "replaces the opposite" in shop.run("label", "add", now, "clean").out
    assert listed(shop, "label") == ["clean"]


def test_the_list_says_which_labels_no_longer_hold_for_todays_code(shop):
    for target in ("a.py:total", "a.py:rate", "cart.py:size"):
        shop.run("label", "add", target, "clean")
    assert listed(shop, "changed") == [False, False, False]
    shop.commit("Edit", {"a.py": TOTAL.replace("+", "-"), "b.py": RATE, "cart.py": None})
    assert shown(shop) == {"b.py:rate": "clean"}
    assert listed(shop, "changed") == [True, False, True]
    assert shop.run("label", "list").out.count("Changed since") == 2


def test_a_moved_label_is_removed_under_either_name(shop):
    for name in ("total", "rate"):
        shop.run("label", "add", f"a.py:{name}", "clean")
    shop.commit("Rename", {"a.py": None, "b.py": TOTAL + RATE})
    assert [shop.run("label", "remove", t).code for t in ("a.py:total", "b.py:rate")] == [0, 0]
    assert listed(shop, "label") == []


def test_a_renamed_files_label_covers_the_functions_that_are_as_they_were(shop):
    shop.run("label", "add", "a.py", "clean")
    shop.commit("Rename", {"a.py": None, "b.py": TOTAL + RATE.replace("5", "6")})
    assert shown(shop) == {"b.py:total": "clean"}


def test_a_row_with_a_path_alone_follows_gits_renames(shop):
    shop.commit("Label", {LABELS: "path,function,label\na.py,total,defective\n"})
    shop.commit("Rename", {"a.py": None, "b.py": TOTAL + RATE})
    shop.git("mv", "b.py", "c.py")
    assert (shown(shop), listed(shop, "moved_to")) == ({"c.py:total": "defective"}, ["c.py:total"])
    shop.run("label", "add", "c.py:total", "clean")
    assert listed(shop, "label") == ["clean"]


def test_a_copy_gets_no_label_while_the_labelled_code_stands_and_cannot_contradict_it(shop):
    shop.commit("Copy", {"b.py": TOTAL})
    shop.run("label", "add", "a.py:total", "defective")
    assert (shown(shop), shown(shop, paths=["b.py"])) == ({"a.py:total": "defective"}, {})
    shop.run("label", "add", "b.py:total", "defective")
    assert listed(shop, "path") == ["a.py", "b.py"]
    assert "same code as a.py:total" in shop.run("label", "add", "b.py:total", "clean").out
    assert listed(shop, "label") == ["clean"]


@pytest.mark.parametrize("target", ["a.py:total", "a.py"])
@pytest.mark.parametrize("original", [TOTAL.replace("+", "-"), None], ids=["edited", "deleted"])
@pytest.mark.parametrize("is_copied_first", [True, False])
def test_a_label_never_passes_to_a_copy(shop, target, original, is_copied_first):
    copy = {"two/a.py": TOTAL + RATE}
    shop.commit("Before", copy if is_copied_first else {})
    shop.run("label", "add", target, "clean")
    shop.commit("After", copy)
    shop.write({"a.py": original})
    assert shown(shop) == {}
    shop.commit("Change the original")
    assert shown(shop) == {}


OTHER = "def other(x):\n    return [x, x + 1, x + 2, x + 3]\n"
COPIES_WAYS = {
    "its file is renamed": [{"b.py": None, "c.py": TOTAL + RATE + OTHER}],
    "it moves": [{"b.py": OTHER, "cart.py": CART + TOTAL + RATE}],
    "it moves twice": [
        {"b.py": None, "c.py": TOTAL + RATE + OTHER},
        {"c.py": TOTAL + RATE + CART},
        {"c.py": None, "lib/a.py": TOTAL + RATE},
    ],
}


@pytest.mark.parametrize("target", ["a.py:total", "a.py"])
@pytest.mark.parametrize("way", COPIES_WAYS)
def test_a_label_does_not_pass_to_a_copy_that_moves_once_the_original_is_gone(shop, target, way):
    shop.run("label", "add", target, "clean")
    shop.commit("Copy", {"b.py": TOTAL + RATE + OTHER})
    shop.commit("Delete the original", {"a.py": None})
    for change in COPIES_WAYS[way]:
        shop.write(change)
        assert shown(shop) == {}
        shop.commit("Move the copy")
        assert shown(shop) == {}


@pytest.mark.parametrize("is_copy", [True, False])
def test_where_one_commit_renames_one_file_and_deletes_the_other_the_rest_of_it_tells(
    shop, is_copy
):
    shop.run("label", "add", "a.py:total", "clean")
    shop.commit("Copy", {"b.py": TOTAL + OTHER})
    shop.commit("Tidy", {"a.py": None, "b.py": None, "c.py": TOTAL + (OTHER if is_copy else RATE)})
    assert shown(shop) == ({} if is_copy else {"c.py:total": "clean"})


def test_a_label_follows_the_original_when_it_and_its_copy_move_in_turn(shop):
    shop.run("label", "add", "a.py:total", "clean")
    shop.commit("Copy", {"b.py": TOTAL + RATE})
    for old, new in (("a.py", "c.py"), ("b.py", "lib/a.py"), ("c.py", "d.py")):
        shop.commit("Rename", {old: None, new: TOTAL + RATE})
    assert shown(shop) == {"d.py:total": "clean"}


def test_without_history_the_label_of_an_edited_function_ends(shop, clone):
    shop.run("label", "add", "a.py:total", "clean")
    shop.commit("Copy", {"b.py": TOTAL})
    shop.commit("Fix", {"a.py": TOTAL.replace("+", "-")})
    assert shown(clone(shop, "--depth=1")) == {}


def test_a_label_stays_with_its_own_copy_when_all_of_them_move(repo):
    repo.commit("Start", {"old/one/a.py": TOTAL, "old/two/a.py": TOTAL})
    repo.run("label", "add", "old/two/a.py:total", "clean")
    repo.git("mv", "old", "new")
    assert shown(repo) == {"new/two/a.py:total": "clean"}


def test_a_label_does_not_pass_to_the_same_method_of_another_class(shop):
    shop.commit("Copy", {"cart.py": CART + CART.replace("Cart", "Bag")})
    shop.run("label", "add", "cart.py:Cart.size", "clean")
    shop.commit("Remove", {"cart.py": CART.replace("Cart", "Bag")})
    assert shown(shop) == {}
    shop.commit("Rename", {"cart.py": CART.replace("Cart", "Sack")})
    assert shown(shop) == {}


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.py", "RATE = 5\n@app.route(\n  ONE)\n@cached\ndef f(x):\n    return x\n"),
        ("A.java", "class A { int r = 5; @Get(ONE) @Auth public int f(int x) { return x; } }"),
        ("a.ts", "class A { r = 5; @a.Get(ONE) f = (x) => { return x; }; }"),
        ("a.ts", "class A { @In() r = 5; @Get(ONE) private f: Fn<X> = (x) => { return x; }; }"),
        ("a.kt", "@Named val r = 5\n@get:Route(ONE)\nfun f(x: Int): Int { return x }\n"),
        ("a.cs", "class A { int r = 5; [Get(ONE)] [Auth] int f(int x) { return x; } }"),
        ("a.php", "<?php const R = 5; #[Get(ONE)] function f($x) { return $x; }"),
        ("a.swift", "let r = 5\n@Route(ONE)\nfunc f(x: Int) -> Int { return x }\n"),
        ("a.dart", "const r = 5;\n@Route(ONE)\nint f(int x) { return x; }\n"),
        ("a.scala", "val r = 5\n@Route(ONE)\ndef f(x: Int): Int = x\n"),
        ("a.rs", "const R: u8 = 5;\n#[get(ONE)]\n#[auth]\nfn f(x: u8) -> u8 { x }\n"),
    ],
)
def test_a_label_ends_when_a_decorator_changes(folder, path, code):
    folder.write({path: code})
    folder.run("label", "add", f"{path}:f", "clean")
    folder.write({path: code.replace("5", "6").replace("ONE", " ONE ")})
    assert list(shown(folder).values()) == ["clean"]
    folder.write({path: code.replace("ONE", "TWO")})
    assert shown(folder) == {}


@pytest.mark.parametrize("committed", [True, False])
def test_a_label_shows_until_its_code_changes_and_trains_after_that(shop, committed):
    code = TOTAL if committed else TOTAL.replace("1", "2")
    shop.write({"a.py": code})
    shop.run("label", "add", "a.py:total", "defective")
    shop.write({"a.py": "# Why.\n" + code.replace("(items)", "( items )")})
    assert shown(shop) == {"a.py:total": "defective"}
    shop.write({"a.py": code.replace("+", "-")})
    assert (shown(shop), listed(shop, "unused")) == ({}, [None])


def test_mined_labels_defective_files_and_later_labels_are_not_shown(shop):
    text = "path,function,label,source\na.py,total,clean,mined\ncart.py,,defective,\n"
    shop.commit("Label", {LABELS: text + "a.py,rate,clean,\n"})
    assert (shown(shop), shown(shop, "HEAD~1")) == ({"a.py:rate": "clean"}, {})


def test_a_row_that_was_copied_and_edited_means_what_it_says(shop):
    shop.run("label", "add", "a.py:total", "defective")
    text = (shop.path / LABELS).read_text()
    shop.write({LABELS: text + text.splitlines()[1].replace("total,defective", "rate,clean")})
    assert shown(shop) == {"a.py:total": "defective", "a.py:rate": "clean"}


def test_older_rows_get_their_fingerprint_with_the_next_label(shop, clone):
    old = f"a.py,total,yes,{shop.git('rev-parse', 'HEAD')},\ncart.py,size,no,,\n"
    shop.commit("Label", {LABELS: "path,function,label,commit,source\n" + old})
    assert "no commit" in listed(clone(shop, "--depth=1", name="before"), "unused")[0]
    shop.run("label", "add", "a.py:rate", "clean")
    shop.commit("Label more")
    assert listed(clone(shop, "--depth=1"), "unused") == [None, None, None]
    rows = (shop.path / LABELS).read_text().splitlines()
    assert (rows[1][:15], rows[2]) == ("a.py,total,yes,", "cart.py,size,no,,,")


@pytest.mark.parametrize(
    "text",
    [
        "path,Routine,label\ncart.py,gone,clean",
        "path,,label\ncart.py,size(self),clean",
        "path,Function name,function,label\ncart.py,size,,clean",
    ],
)
def test_functions_in_a_column_of_another_name_do_not_label_their_file(shop, text):
    shop.write({LABELS: text})
    for command in (["label", "list"], ["label", "add", "a.py:rate", "clean"], ["train"]):
        outcome = shop.run(*command)
        assert outcome.code == 2
        assert "line 2: column 2 names a function" in outcome.err
    with open_project(shop.path) as opened:
        words, _, [note] = read_overlay(opened, survey(opened).files, ())
    assert not words and "line 2" in note


def test_in_a_sparse_checkout_a_new_label_joins_the_teams(shop):
    shop.commit("Add", {"app/b.py": CART, "lib/c.py": RATE})
    shop.run("label", "add", "lib/c.py:rate", "defective")
    shop.commit("Label")
    shop.git("sparse-checkout", "set", "--cone", "app")
    assert "git add --sparse" in shop.run("label", "add", "app/b.py:size", "clean").err
    shop.git("add", "--sparse", ".defectscan")
    shop.git("commit", "--message", "Label")
    assert (listed(shop, "path"), listed(shop, "unused")) == (["lib/c.py", "app/b.py"], [None] * 2)


def test_showing_labels_needs_no_scikit_learn():
    code = "import sys, defectscan.labels.present; sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_name_that_held_a_string_still_matches_and_reaches_no_output(repo):
    code = 'cache["https://example.invalid/?key=SECRET"] = function (x) {\n  return x + 1;\n};\n'
    head = repo.commit("Start", {"a.js": code, "a.py": RATE})
    name = '"cache[""https://example.invalid/?key=SECRET""]"'
    repo.write({LABELS: f"path,function,label,commit\na.js,{name},defective,{head}\n"})
    assert (list(shown(repo).values()), listed(repo, "unused")) == (["defective"], [None])
    assert "SECRET" not in repo.run("label", "list").out
    repo.run("label", "add", "a.py:rate", "clean")
    assert "SECRET" not in (repo.path / LABELS).read_text()
    assert list(shown(repo).values()) == ["defective", "clean"]
    repo.write({LABELS: f"path,function,label\na.py,{name},defective\n"})
    assert "no function" in (out := repo.run("label", "list").out) and "SECRET" not in out
