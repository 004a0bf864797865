import time

import pytest

from tests.history.fixes.graphs import Graph, decision

FIXES = [
    "fix: rounding of totals",
    "fix(parser)!: handle an empty header",
    "fix(build): keep the assets' folder",
    "Fixed a crash on exit (#12)",
    "BUGFIX wrong sign",
    "Avoid a deadlock in the pool",
    "pool: plug a memory leak",
    "Fix the retry, and add a test",
    "Fix a crash when the docs folder is missing",
    "Fix `build` with no arguments",
    "Merged PR 12: fix: keep the last row",
    "[2.x] [SHOP-7] Fix the total",
    "🐛 Keep the last row",
    ":bug: Keep the last row",
    "Fix crash in license key parser",
    "Fix the test runner's exit code",
    "SHOP-7: NullPointerException in the order reader",
    "SHOP-8 Export doesn\u2019t work with an empty cart",
    "SHOP-9: Checkout hangs on a slow network",
    "SHOP-10: Update fails on Windows",
    "Add a lock to fix the count",
    "Add missing null check",
    "Round half up, fixes #12",
    "Take the lock earlier\n\nThe old order caused a deadlock on exit.",
    "Keep the last row\n\n- [x] Bug fix\n- [ ] Feature",
    "Skip empty rows\n\nFixes #12",
    "Bugfix/total rounding (#12)",
    "Hotfix/login (#14)",
    "Fix/cart total",
    "Alice/fix total (#3)",
    "Feature/fix total (#3)",
    "shop-4_fix_total",
    "shop-4-fix-total (#5)",
    "Export should keep the last row",
    "Guests should not be able to delete users",
    "The server should be able to start without a cache",
    "As a guest I cannot log in",
    "Offset fixed",
    "Fix comment deletion for anonymous users",
    "Fix license expiry check",
    "Fix test mode payments being charged",
    # A product has documents, styles, builds and tests of its own.
    "Fix: prevent deleting a note of another doc",
    "Fix: keep the page order in merged docs",
    "Fix: doc count of a tag",
    "Fix: allow sharing docs",
    "Fix sharing docs with a group",
    "Fix crash in the doc viewer",
    "Fix the thumbnail of a doc",
    "fix(fonts): apply the style of a heading to its number",
    "Fix heading style",
    "Fix formatting of negative amounts",
    "Fix comments being dropped on save",
    "fix: build the index before the first search",
    "fix: show the log of a failed build",
    "Fix the score of a test with no questions",
    "Fix typo tolerance in search",
    "Fix readme rendering",
    "Fix incorrect warning",
    "Fix a crash caused by a typo",
    "Steady CI, and fix two races in the retry queue",
    "Fix a typo and a crash",
    "Fix the docs, and fix the total",
    "fix(bookmark): keep its title",
    "Security: check the owner before an upload",
    "[SECURITY] Check the owner",
    ":lock: Check the owner",
    "Add a check of the owner (CVE-2024-12345)",
    "Check the owner\n\nSee GHSA-2222-3333-4444.",
    "Merge commit from fork",
    "Close a path traversal in uploads",
    "fix保留最后一行",
    "fix(cart)\uff1a保留最后一行",
    "【BUG】保留最后一行",
    "修复导出的bug",
    "Keep the last row (#31)\n\n* fix: keep the last row\n\n* address review",
    "Update the export (#31)\n\n* fix(export): keep the last row",
    "Last row (#31)\n\n* Fix the loss of the last row\n\n* feat: log it",
    "Update export.py (#31)\n\n* Fix the loss of the last row",
    "Merged PR 31: Last row\n\n- Fix the loss of the last row\n- lint",
    "Backport pull request #31 from shop/release-2\n\nFix the loss of the last row",
    "Merged in bugfix/last-row (pull request #31)\n\nLast row",
    "Merged in SHOP-7 (pull request #31)\n\nExport loses a row and crashes\n\n* work",
    "Fix a typo that broke the login",
    "Fix typo causing a NameError",
    "test runner: fix the exit code",
    "Fix a crash of pylint on an empty file",
]
OTHERS = [
    "Fix/typo (#12)",
    "fix/flaky_tests",
    "Feature/crash screen (#13)",
    "Docs/fix the install steps",
    "revert-12-fix-total",
    "Call fix_total earlier",
    "Users should be able to export as CSV",
    "SHOP-9 It should be possible to delete users",
    "SHOP-9 Admin should be able to delete users",
    "As a user I should see my orders",
    "Use fixed seed",
    "Draw with a fixed header",
    "Fix comment",
    "Fix comments in the reader (#4)",
    "Fix license header",
    "Add a prefix option",
    "Fix typo",
    "fix(docs): a link",
    "fix(deps): update poko to 0.18",
    "[mypy] Fix the return of main",
    "Fix CI pipeline",
    "Fix flaky test",
    "Fix a race in the pool's tests",
    "Fix the build on Windows",
    "Fix mypy errors",
    "Fix type warning",
    "Fix formatting",
    "Fix merge conflicts",
    "feat: report a wrong password",
    "Merged PR 13: feat: add a crash reporter",
    "✨ Show what is broken",
    'Revert "Fix a crash"',
    '[2.x] Revert "Fix wrong total"',
    "fixup! feat: add an overflow menu",
    "Use a fixed-size buffer",
    "Add debug output",
    "Update fixtures",
    "Add a shell integration. Fixes #302",
    "[Fix #12] Add a rule for empty classes",
    "Add a mode that does not write",
    "Sort by date\n\n- [ ] Bug fix\n- [x] Feature",
    "Sort by date\n\n<!-- Say if this fixes a bug. -->",
    "Sort by date\n\nFixes #12",
    "Sort by date (#9)\n\n* sort\n\n* fix a bug",
    "Version 1.5\n\nChanges: fix a leak",
    "fix: typo",
    "fix: flaky test",
    "fix: login test",
    "fix: failing unit tests on Windows",
    "fix: build errors",
    "fix: update docs",
    "fix: correct a typo in the reader",
    "fix: address review comments",
    "fix: race in the pool's tests",
    "Fix: style",
    "Fix the Android build",
    "Fix API docs",
    "Fix a wrong example in the docs",
    "Fix unit and integration tests",
    "Fix typos and grammar",
    "Fix typo, fixes #12",
    "Fix tests broken by the upgrade",
    "Fix -Wsign-compare warnings",
    "Typing fixes for the reader",
    "Round the total, and fix the tests",
    "feat(security): add passkeys",
    "Add a vulnerability scanner",
    "feat\uff1a新增 crash 列表",
    "feat新增 crash 列表",
    "Spreadsheets (#43)\n\n* feat: export to spreadsheets\n\n* fix: review remarks",
    "feat: spreadsheets (#43)\n\n* fix: keep the last row",
    "Add spreadsheets (#43)\n\n* fix: keep the last row",
    "Spreadsheets (#43)\n\n* fix: typo",
    "Spreadsheets (#43)\n\n* [ ] Bug fix\n* [x] Feature",
    "Spreadsheets\n\nFixes: #12",
    "Spreadsheets\n\n- Handle wide rows",
    "Merged in fix-docs (pull request #43)\n\ndocs: explain the export",
    "Pull request #43: feat: add a crash reporter",
    "Fix a typo that broke the build",
    "Fix eslint warnings",
    "Fix rubocop offenses",
    "Fix style violations",
    "Fix test_login on Windows",
    "Fix a race in CartTest",
    "unit tests: fix a race",
]


@pytest.mark.parametrize("message", FIXES)
def test_these_are_fixes(folder, message):
    assert decision(folder, message).is_fix


@pytest.mark.parametrize("message", OTHERS)
def test_these_are_not(folder, message):
    assert not decision(folder, message).is_fix


def test_the_reason_quotes_the_words(folder):
    assert decision(folder, "SHOP-9: Checkout hangs").why == "its subject says 'hangs'"
    assert "'typo'" in decision(folder, "Fix typo").why


@pytest.mark.parametrize(
    ("subject", "is_chore"),
    [
        ("Fix information leak", False),
        ("Start the docker daemon", False),
        ("Speed up the conversion", False),
        ("Fix the date format", False),
        ("Reformat the reader", True),
        ("chore: sort imports", True),
        ("Bump version", True),
    ],
)
def test_a_chore_is_told_by_whole_words(folder, subject, is_chore):
    assert decision(folder, subject).is_chore == is_chore


def test_a_release_note_for_a_bug_tells_of_a_fix_but_a_release_does_not(folder):
    one = ["app.py", "changelog/12.bugfix.rst"]
    assert decision(folder, "Sort by date", one).is_fix
    assert not decision(folder, "Prepare release 2.0", one).is_fix
    assert not decision(folder, "Sort by date", [*one, "changelog/13.bugfix.rst"]).is_fix
    assert not decision(folder, "Sort by date", ["app.py", "changelog/12.feature.rst"]).is_fix


def test_a_commit_without_source_is_no_fix(folder):
    assert not decision(folder, "Fix a crash", ["notes.txt"]).is_fix


def test_no_message_takes_long(folder):
    folder.write({".defectscan/tickets.csv": "ticket,bug\nSHOP-1,yes\n"})
    graph = Graph(folder)
    pieces = [
        "a",
        "a ",
        "fix ",
        "[",
        "`",
        "<!--",
        "a-",
        "- ",
        "a:",
        "avoid ",
        "#1 ",
        "see a-1 ",
        " ",
    ]
    for number, piece in enumerate(pieces):
        text = piece * 100_000
        graph.add(f"c{number}", "root", f"{text}\n\nfix {text}")
        graph.add(f"m{number}", f"root c{number}", f"Merge branch '{text}'\n\n{text}")
    start = time.process_time()
    graph.decide()
    assert time.process_time() - start < 2
