import csv
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.samples import edit, function

LABELS = ".defectscan/labels.csv"
CART = """\
class Cart:
    def total(self):
        return sum(self.items)

    def empty(self):
        return not self.items


class Order:
    def total(self):
        return self.cart.total() + 1
"""
FIXED = CART.replace("sum(self.items)", "sum(self.items or [])")


@pytest.fixture
def shop(repo):
    repo.commit("Start", {"src/cart.py": CART, "src/tax.py": "def rate(x):\n    return x / 5\n"})
    return repo


def rows(project, *columns):
    with (project.path / LABELS).open(newline="") as stream:
        return [tuple(row[column] for column in columns) for row in csv.DictReader(stream)]


def unused(project):
    listed = project.run("label", "list", "--format", "json").json["labels"]
    return {label["line"]: label["unused"] for label in listed if label["unused"]}


def test_a_label_is_stored_from_the_root_and_pinned_to_head(shop):
    outcome = shop.run("label", "add", "cart.py:empty", "Buggy", cwd="src")
    head = shop.git("rev-parse", "HEAD")
    assert outcome.out == f"Labelled src/cart.py:Cart.empty defective at commit {head[:12]}.\n"
    assert (
        (shop.path / LABELS)
        .read_text()
        .startswith(
            "path,function,label,commit,source,fingerprint\n"
            f"src/cart.py,Cart.empty,defective,{head},user,v"
        )
    )


def test_labelling_the_same_code_again_replaces_the_label_also_after_other_commits(shop):
    shop.run("label", "add", "src/cart.py:Cart.empty", "defective")
    shop.commit("Fix the total", {"src/cart.py": FIXED})
    assert "replaces the opposite" in shop.run("label", "add", "src/cart.py:empty", "clean").out
    assert rows(shop, "function", "label") == [("Cart.empty", "clean")]


def test_the_versions_before_and_after_a_fix_each_keep_their_label(shop):
    before, after = shop.git("rev-parse", "HEAD"), shop.commit("Fix", {"src/cart.py": FIXED})
    shop.run("label", "add", "src/cart.py:Cart.total", "defective", "--rev", "HEAD~1")
    shop.run("label", "add", "src/cart.py:Cart.total", "clean")
    assert rows(shop, "label", "commit") == [("defective", before), ("clean", after)]
    assert unused(shop) == {}


def test_a_deleted_file_can_be_labelled_as_it_was_and_unlabelled_again(shop):
    shop.commit("Drop", {"src/cart.py": None, "src/tax.py": None})
    (shop.path / "src").rmdir()
    assert shop.run("label", "add", "src/tax.py:rate", "defective", "--rev", "HEAD~1").code == 0
    assert shop.run("label", "remove", "src/tax.py:rate").code == 0
    assert rows(shop, "path") == []


def test_only_code_that_differs_from_head_is_left_unpinned(shop):
    shop.write({"src/cart.py": "# A new line.\n" + FIXED})
    assert "not committed" in shop.run("label", "add", "src/cart.py:Cart.total", "clean").out
    shop.run("label", "add", "src/cart.py:Cart.empty", "clean")
    shop.run("label", "add", "src/cart.py", "clean")
    assert rows(shop, "commit") == [("",), (shop.git("rev-parse", "HEAD"),), ("",)]


def test_one_of_two_namesakes_is_stored_with_its_line_in_the_pinned_version(repo):
    twice = "def f(x):\n    return x\n\n\ndef f(x):\n    return -x\n"
    repo.commit("Start", {"a.py": twice})
    repo.write({"a.py": "\n" * 10 + twice})
    assert "Pick one of: f@11, f@15" in repo.run("label", "add", "a.py:f", "clean").err
    repo.run("label", "add", "a.py:f@15", "clean")
    assert rows(repo, "function") == [("f@5",)]


def test_without_git_labels_are_kept_in_the_current_folder(folder):
    folder.write({"src/cart.py": CART})
    assert folder.run("label", "add", "src/cart.py:Cart.total", "clean").code == 0
    assert rows(folder, "path", "commit") == [("src/cart.py", "")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["add", "src/cart.py:Cart.total", "maybe"], "'maybe' is not a label"),
        (["add", "src/cart.py:total", "clean"], "Cart.total@2, Order.total@10"),
        (["add", "src/cart.py:Cart.totl", "clean"], "Did you mean: Cart.total"),
        (["add", "src/none.py:f", "clean"], "src/none.py is not a file"),
        (["add", "src", "clean"], "src is not a file"),
        (["add", "src/tax.py", "clean", "--rev", "nowhere"], "'nowhere' names no commit"),
        (["remove", "src/cart.py:empty"], "has no label of src/cart.py:empty"),
        (["remove", "src/cart.py:total"], "Pick one of: Cart.total, Order.total"),
        (["remove", "--mined"], "has no mined label"),
        (["remove"], "Say which labels"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(shop, arguments, message):
    text = "path,function,label\nsrc/cart.py,Cart.total,clean\nsrc/cart.py,Order.total,clean\n"
    shop.write({LABELS: text})
    outcome = shop.run("label", *arguments)
    assert (outcome.code, outcome.err.count("\n")) == (2, 1)
    assert message in outcome.err
    assert (shop.path / LABELS).read_text() == text


def test_a_label_that_matches_nothing_is_reported_with_its_line_and_stays(shop):
    text = (
        "path,function,label,commit\n"
        "src/gone.py,f,clean,\n"
        "src/cart.py,gone,clean,\n"
        f"src/cart.py,Cart.total,clean,{'1' * 40}\n"
        "src/cart.py,total,clean,\n"
        "../outside.py,,clean,\n"
        "src/tax.py,rate,defective,\n"
        ".\\SRC\\Tax.py,RATE,clean,main\n"
    )
    shop.write({LABELS: text, "../outside.py": CART})
    causes = ["no file src/gone.py", "no function 'gone'", "no commit 1111", "2 functions called"]
    causes += ["no file ../outside.py", "Line 8 labels the same code"]
    found = unused(shop)
    assert list(found) == [2, 3, 4, 5, 6, 7]
    assert all(cause in reason for cause, reason in zip(causes, found.values(), strict=True))
    assert "7 labels: 1 defective, 6 clean. 6 not used." in shop.run("label", "list").out
    shop.run("label", "add", "src/cart.py:empty", "clean")
    assert len(rows(shop, "path")) == 8


def test_accents_match_however_they_are_encoded(folder):
    folder.write({"caf\u00e9.py": "def gr\u00f6\u00dfe(x):\n    return x\n"})
    folder.write({LABELS: "path,function,label\ncafe\u0301.py,gro\u0308\u00dfe,clean\n"})
    assert unused(folder) == {}


def test_removing_a_file_takes_its_own_label_first_and_then_its_functions(shop):
    for target in ("src/cart.py", "src/cart.py:empty", "src/cart.py:Order.total", "src/tax.py"):
        shop.run("label", "add", target, "clean")
    assert "1 label:\n  src/cart.py clean at" in shop.run("label", "remove", "src/cart.py").out
    assert "2 labels:\n  src/cart.py:Cart.empty" in shop.run("label", "remove", "src/cart.py").out
    assert rows(shop, "path") == [("src/tax.py",)]


def test_names_stay_text_in_the_list(shop):
    shop.write({LABELS: "path,label\n[red]\x1b[2J.py,clean\n"})
    assert "[red]\\x1b[2J.py" in shop.run("label", "list").out


def test_a_link_cannot_lead_the_labels_out_of_the_project(shop, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (shop.path / ".defectscan").symlink_to(tmp_path / "elsewhere")
    for command in (["label", "add", "src/tax.py", "clean"], ["train"]):
        assert "leads out of the project" in shop.run(*command).err
    assert not list((tmp_path / "elsewhere").iterdir())


def test_runs_at_the_same_time_lose_no_label(shop):
    targets = ["src/cart.py:Cart.total", "src/cart.py:empty", "src/cart.py:Order.total"]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda target: shop.spawn("label", "add", target, "clean"), targets))
    assert len(rows(shop, "function")) == 3


def suggested(project, count):
    found = project.run("label", "suggest", "-n", count, "--format", "json").json["suggestions"]
    return [each["function"] for each in found]


def test_suggestions_are_the_riskiest_functions_that_a_person_can_judge(repo):
    getters = "".join(f"def get{n}(x):\n    return x.f{n}\n" for n in range(20))
    files = {f"{name}.py": function(name, 4) for name in ("calm", "fixed", "reviewed")}
    repo.commit("Start", files | {"getters.py": getters, "huge.py": function("huge", 80)})
    edit(repo, "Fix a crash", "fixed.py", "reviewed.py")
    repo.run("label", "add", "reviewed.py:reviewed", "clean")
    assert suggested(repo, 10) == ["fixed", "calm", "huge"]
    listed = repo.run("label", "suggest", "-n", 1).out
    assert "fixed.py:fixed\n  line 1, risk " in listed
    assert "code risk" not in listed


def test_in_a_terminal_suggest_shows_each_function_and_saves_the_answers(shop):
    pty = pytest.importorskip("pty", reason="Windows has no pseudo-terminal")
    shop.commit("Add", {f"{name}.py": function(name, n) for n, name in enumerate("abcd", 1)})
    first, _, third, _ = suggested(shop, 4)
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "defectscan", "label", "suggest"]
    os.write(ours, b"what\nD\ns\nclean\nq\n")
    subprocess.run(command, cwd=shop.path, stdin=theirs, stdout=theirs, check=True, timeout=120)
    shown = ""
    while "Saved 2 labels" not in shown:
        shown += os.read(ours, 4096).decode()
    os.close(ours)
    os.close(theirs)
    assert "total += rate(order, 3)" in shown
    assert rows(shop, "function", "label") == [(first, "defective"), (third, "clean")]


def test_a_suggested_name_is_never_folded_and_label_add_takes_it(folder):
    path, name = "billing/" * 10 + "a.py", "settle" + "_the_account" * 4
    folder.write({path: function(name)})
    target = folder.run("label", "suggest").out.splitlines()[0]
    assert target == f"{path}:{name}"
    assert folder.run("label", "add", target, "clean").code == 0


def test_a_label_in_a_nested_repository_says_where_it_went(repo):
    repo.write({"a.py": "def f(x):\n    return x\n", "inner/b.py": "def g(x):\n    return x\n"})
    repo.git("init", "--quiet", "inner")
    stored = repo.path / "inner/.defectscan/labels.csv"
    assert f"the label is in {stored}" in repo.run("label", "add", "inner/b.py:g", "clean").out
    assert "b.py,g,clean" in stored.read_text()
    assert "another project" not in repo.run("label", "add", "a.py:f", "clean").out
