from tests.samples import by_path, edit, twins


def test_a_fix_of_thirteen_source_files_is_a_sweep(repo):
    names = [f"m{n}.py" for n in range(13)]
    repo.commit("Start", twins(*names))
    edit(repo, "Fix a crash", *names[:12])
    edit(repo, "Fix another", *names)
    files = by_path(repo)
    assert [files[name]["fixes"] for name in names] == [1] * 12 + [0]


def test_the_projects_pattern_decides_alone_in_any_language(repo):
    repo.commit("Start", twins("a.py", "b.py"))
    edit(repo, "修复 崩溃", "a.py")
    edit(repo, "Fix a crash", "b.py")
    repo.write({".defectscan/config.toml": "fix-pattern = '修复'"})
    files = by_path(repo)
    assert (files["a.py"]["fixes"], files["b.py"]["fixes"]) == (1, 0)


def test_a_subject_in_a_legacy_encoding_is_read_as_written(repo):
    repo.commit("Start", twins("a.py"))
    repo.git("config", "i18n.commitEncoding", "ISO-8859-1")
    edit(repo, "R\udce9paration du total", "a.py")
    repo.write({".defectscan/config.toml": "fix-pattern = 'réparation'"})
    [fix] = repo.run("explain", "a.py", "--format", "json").json["recent_fixes"]
    assert fix["subject"] == "Réparation du total"


def test_only_scan_tells_of_commits_that_were_passed_over(repo):
    repo.commit("Start", twins("a.py"))
    for _ in range(10):
        edit(repo, "Fix the docs", "a.py")
    note = "10 of the 10 commits that start like a fix"
    for command in ("scan", "explain a.py", "fixes list", "trend HEAD~10"):
        outcome = repo.run(*command.split())
        assert (outcome.code, note in outcome.out + outcome.err) == (0, command == "scan")
