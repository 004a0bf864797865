import pytest

from tests.samples import by_path, edit, function


@pytest.fixture
def shop(repo):
    cart = function("total") + function("tax", salt=5)
    repo.commit("Start", {"src/cart.py": cart, "pay.py": function("pay", 4)})
    edit(repo, "Fix the total", "src/cart.py")
    repo.write({"src/cart.py": (repo.path / "src/cart.py").read_text().replace("= 5\n", "= 6\n")})
    repo.commit("Raise the tax")
    repo.git("checkout", "--quiet", "-b", "topic")
    repo.parts = [edit(repo, "Start on it", "pay.py"), edit(repo, "Address review", "pay.py")]
    repo.git("checkout", "--quiet", "main")
    repo.git("merge", "--no-ff", "--no-commit", "topic")
    repo.commit("Merge pull request #7 from shop/topic\n\nPaying hangs \x1b[2J[red]")
    return repo


def listed(repo, *arguments, **options):
    return repo.run("fixes", "list", "--format", "json", *arguments, **options).json["commits"]


def subjects(repo, *arguments, **options):
    return [each["subject"][:13] for each in listed(repo, *arguments, **options)]


def test_a_pull_request_is_one_entry_with_its_reason_and_its_functions(shop):
    assert listed(shop)[0] == {
        "commit": shop.git("rev-parse", "HEAD"),
        "date": "2020-09-19",
        "subject": "Paying hangs \x1b[2J[red]",
        "fix": True,
        "why": "its merge's title says 'hangs'",
        "parts": shop.parts,
        "functions": [{"path": "pay.py", "name": "pay"}],
        "tests": [],
    }


def test_a_fix_names_the_test_that_its_pull_request_brought_in_another_commit(shop):
    shop.git("checkout", "--quiet", "-b", "second")
    edit(shop, "Fix paying twice", "pay.py")
    shop.commit(
        "Add a test", {"tests/test_pay.py": "import pay\ndef test_once():\n    pay.pay()\n"}
    )
    shop.git("checkout", "--quiet", "main")
    shop.git("merge", "--no-ff", "--no-commit", "second")
    shop.commit("Merge pull request #8 from shop/second\n\nPay once")
    assert listed(shop)[0]["tests"] == [
        {"path": "tests/test_pay.py", "name": "test_once", "line": 2}
    ]
    text = shop.run("fixes", "list").out
    assert "Test: tests/test_pay.py:2  test_once" in text
    assert text.count("It came with no test.") == 2


def test_the_list_narrows_to_a_folder_a_file_or_a_function(shop):
    assert subjects(shop) == ["Paying hangs ", "Fix the total"]
    assert subjects(shop, "src") == subjects(shop, cwd="src") == ["Fix the total"]
    assert subjects(shop, "src/cart.py", "--all") == ["Raise the tax", "Fix the total", "Start"]
    assert subjects(shop, "src/cart.py:total") == ["Fix the total"]
    assert subjects(shop, "src/cart.py:tax") == []
    assert subjects(shop, "--rev", "HEAD~1") == ["Fix the total"]


def test_it_agrees_with_the_scan_after_a_move(shop):
    shop.git("mv", "pay.py", "src/billing.py")
    shop.commit("Move")
    for path, file in by_path(shop).items():
        assert len(listed(shop, path)) == file["fixes"] == 1


def test_the_table_shows_a_subject_as_text(shop):
    text = shop.run("fixes", "list").out
    assert "Paying hangs \\x1b[2J[red]\n" in text
    assert "A fix of 2 commits: its merge's title says 'hangs'." in text
    assert "2 fixes and 2 other commits" in text


def test_bad_targets_are_named(shop, folder):
    assert "no function 'totl'" in shop.run("fixes", "list", "src/cart.py:totl").err
    assert "does not exist" in shop.run("fixes", "list", "absent.py").err
    folder.write({"a.py": function()})
    assert "needs a git repository" in folder.run("fixes", "list").err
