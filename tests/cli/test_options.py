"""The options that choose files and the cache hold for all that a command does."""

import os

from tests.samples import function


def test_backtest_train_learns_nothing_from_an_excluded_folder_and_caches_nothing(repo):
    files = {
        f"{top}/f{n}.py": function(f"{top}{n}", n + 1) for top in ("app", "old") for n in range(6)
    }
    repo.commit("Start", files)
    for month in range(1, 25):
        # Before the backtest's start, only the excluded folder has fixes.
        top, n = "old" if month < 14 else "app", month % 6
        text = function(f"{top}{n}", n + 1, salt=month)
        repo.commit("Fix the total", {f"{top}/f{n}.py": text}, day=31 * month - 20 * (month < 13))

    def model(*options):
        return repo.run("backtest", "--train", "--format", "json", *options).json["model"]

    without = model("--exclude", "old/", "--no-cache")
    assert os.listdir(os.environ["DEFECTSCAN_CACHE_DIR"]) == []
    assert without["rows"]["labelled"] == 0 < model()["rows"]["labelled"]
