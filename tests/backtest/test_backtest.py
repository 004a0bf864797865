import pytest

from tests.samples import edit, function, twins

SMALL = [f"small/m{n}.py" for n in range(12)]
LARGE = [f"large/m{n}.py" for n in range(12)]


def history(repo, before, after):
    """Twelve small files and twelve a little larger. Fixes touch some, before day 435 and after."""
    large = {name: function(f"g{n}", 4) for n, name in enumerate(LARGE)}
    repo.commit("Start", twins(*SMALL) | large | {"flat.py": function(branches=0)}, day=0)
    edit(repo, "Add a rate", *SMALL, *LARGE, day=380)
    for day in (390, 400) if before else ():
        edit(repo, "Fix a crash", *before, day=day)
    if after:
        edit(repo, "Fix a leak", *after, day=600)
    repo.commit("Release", day=800)
    return repo


def judged(repo, *options):
    outcome = repo.run("backtest", "--format", "json", *options)
    assert outcome.code == 0, outcome.err
    return outcome.json


def by_ranker(report, key):
    return {row["ranker"]: row[key] for row in report["results"]}


def test_where_fixes_recur_in_small_files_we_beat_size(repo):
    report = judged(history(repo, before=SMALL, after=SMALL))
    assert (report["as_of"], report["files"], report["fixed_files"]) == ("2021-11-22", 24, 12)
    assert by_ranker(report, "auc") == {"defectscan": 1, "code-only": 0, "lines": 0, "hotspot": 1}
    # A fifth of 24 files is 4.8, of the 12 that were fixed.
    assert by_ranker(report, "top_fifth")["defectscan"] == pytest.approx(0.4)
    assert report["verdict"].startswith(
        "On files, defectscan clearly beat sorting by lines, and could not be told apart from the "
    )


def test_a_loss_is_called_a_loss(repo):
    history(repo, before=SMALL, after=LARGE)
    assert judged(repo)["outcome"] == "worse"
    table = repo.run("backtest").out
    assert "On files, defectscan clearly lost to sorting by lines" in table
    assert "Tri_SSDPM, bundled" in table


def test_a_few_fixes_give_figures_and_no_verdict(repo):
    report = judged(history(repo, before=SMALL, after=SMALL[:3]))
    assert report["outcome"] == "too-small"
    assert by_ranker(report, "auc")["lines"] == pytest.approx(4.5 / 21)


def test_no_fix_gives_no_figure(repo, tmp_path):
    history(repo, before=SMALL, after=[])
    assert set(by_ranker(judged(repo), "auc").values()) == {None}
    assert "no commit to source" in repo.run("backtest", "--plot", tmp_path / "empty.svg").out
    edit(repo, "Fehler behoben", SMALL[0])
    assert "fix-pattern" in repo.run("backtest").out


def test_a_fix_counts_for_the_file_as_it_was_called_then(repo):
    history(repo, before=[], after=[])
    repo.git("mv", "large", "moved")
    repo.commit("Move")
    repo.commit("Add", {"new.py": function("new", 50)})
    edit(repo, "Fix a leak", "moved/m1.py", "new.py")
    report = judged(repo)
    assert (report["files"], report["fixed_files"]) == (24, 1)


def test_a_fix_made_before_the_date_and_merged_after_it_is_the_future(repo):
    repo.commit("Start", twins("a.py", "b.py"), day=0)
    repo.git("switch", "--quiet", "--create", "topic")
    edit(repo, "Fix a crash", "a.py", day=10)
    repo.git("switch", "--quiet", "main")
    repo.commit("Release", day=20)
    repo.git("merge", "--quiet", "--no-commit", "topic")
    repo.commit("Merge", day=500)
    report = judged(repo)
    assert (report["history"]["fixes"], report["fixed_files"]) == (0, 1)


def test_mining_and_training_put_no_later_fix_into_the_ranking(repo):
    history(repo, before=[], after=[])
    repo.commit("Fix a leak", {name: function(salt=99) for name in SMALL[:5]})
    before = judged(repo)
    assert repo.run("label", "mine").code == repo.run("train").code == 0
    assert repo.run("scan", "--format", "json").json["model"]["rows"]["labelled"] >= 5
    for _ in ("stored", "committed"):
        after = judged(repo)
        assert after["model"]["origin"] == "bundled"
        assert (after["results"], after["calibration"]) == (
            before["results"],
            before["calibration"],
        )
        assert any("later fixes" in note for note in after["notes"])
        repo.commit("Train")


def test_training_as_of_then_mines_the_earlier_fixes_alone(repo):
    history(repo, before=[], after=[])
    repo.commit("Fix a leak", {name: function(salt=98) for name in SMALL[:2]}, day=810)
    repo.commit("Fix a crash", {name: function(salt=99) for name in LARGE[:5]}, day=1300)
    model = judged(repo, "--train")["model"]
    # Two functions were fixed by then, and as many lay untouched.
    assert (model["origin"], model["rows"]["labelled"]) == ("this run", 4)
    assert not (repo.path / ".defectscan").exists()


def test_a_model_that_was_committed_by_then_is_used(repo):
    repo.write(twins("a.py"))
    repo.run("train")
    assert judged(history(repo, before=[], after=SMALL))["model"]["origin"] == "project"


def test_a_path_narrows_what_is_judged(repo):
    assert judged(history(repo, before=[], after=SMALL[:4]), "small")["files"] == 12


def test_the_plot_shows_every_ranker_and_the_calibration(repo, tmp_path):
    history(repo, before=SMALL, after=SMALL)
    assert repo.run("backtest", "--plot", tmp_path / "b.svg").code == 0
    picture = (tmp_path / "b.svg").read_text()
    assert all(
        word in picture for word in ("defectscan: 40%", "lines: 0%", "hotspot", "Calibration")
    )
    assert repo.run("backtest", "--plot", tmp_path / "b.doc").code == 2


def test_too_little_history_is_refused_with_the_way_out(repo, folder, clone):
    def refusal(place, *options):
        outcome = place.run("backtest", *options)
        assert (outcome.code, outcome.out) == (2, "")
        return outcome.err

    folder.write(twins("a.py"))
    assert "needs a git repository" in refusal(folder)
    assert "no commit yet" in refusal(repo)
    repo.commit("Begin", {"README": ""}, day=-100)
    assert "less than a month" in refusal(repo)
    history(repo, before=[], after=SMALL)
    assert "it covers 29 months. Try --months 14" in refusal(repo, "--months", 36)
    assert "held no source file" in refusal(repo, "--months", 28)
    assert "git fetch --unshallow" in refusal(clone(repo, "--depth=2"))


def with_functions(repo):
    """Twenty files of a short function and a long one. The short one of twelve is fixed yearly."""
    names = [f"m{n}.py" for n in range(20)]
    files = {name: function(f"a{n}", 1) + function(f"b{n}", 20) for n, name in enumerate(names)}
    repo.commit("Start", files, day=0)
    for day in (300, 400, 600):
        for offset, name in enumerate(names[:12]):
            edit(repo, "Fix a crash", name, day=day + offset)
    repo.commit("Release", day=800)
    return repo


def test_functions_are_judged_beside_lines_and_the_hotspot(repo):
    report = judged(with_functions(repo))
    functions = report["functions"]
    assert [functions[key] for key in ("functions", "fixed_functions", "fixes")] == [40, 12, 12]
    aucs, found = by_ranker(functions, "auc"), by_ranker(functions, "tenth_of_lines")
    # A fixed function ties in lines with the eight other short ones, and loses to twenty.
    assert (aucs["lines"], aucs["hotspot"]) == (pytest.approx(4 / 28), 1)
    # The twelve have 60 of the 960 lines.
    assert [found[name] for name in ("defectscan", "hotspot", "lines")] == [1, 1, 0]
    assert "On functions, defectscan clearly beat sorting by lines" in report["verdict"]
    assert "Of 40 functions, a fix changed 12. The risks expected " in repo.run("backtest").out


def test_one_fix_of_many_functions_is_found_once_and_gives_no_verdict_on_them(repo):
    functions = judged(history(repo, before=SMALL, after=SMALL))["functions"]
    assert (functions["fixed_functions"], functions["fixes"]) == (12, 1)
    assert functions["outcome"] == "too-small"
    assert by_ranker(functions, "tenth_of_lines")["defectscan"] > 0.9
