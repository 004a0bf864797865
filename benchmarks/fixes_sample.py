"""Commits to read: for each repository, 25 that the rule takes for fixes and 25 that it does not.

    python -m benchmarks.fixes_sample REPOSITORY...

Of the last three years' commits to the product's source, they are those with the lowest ids. That
is as good as a random draw, and a small change of the rule changes few of them.
"""

import argparse
from pathlib import Path

from defectscan.history.changed_files import read_changed_files
from defectscan.history.dates import DAY
from defectscan.history.fixes.decide import FixFinder
from defectscan.history.fixes.settings import FixSettings
from defectscan.history.log import changed_paths
from defectscan.history.timeline import read_timeline
from defectscan.pipeline.project import open_project, require_repository

_EACH, _DAYS = 25, 3 * 365


def print_sample(folder: Path) -> None:
    with open_project(folder) as project:
        timeline = read_timeline(require_repository(project, "Drawing commits"), "HEAD")[0]
        commits = [each for each in timeline if each.time > timeline[-1].time - _DAYS * DAY]
        paths = changed_paths(commits, read_changed_files(project, commits).by_commit)
        finder = FixFinder(FixSettings(project))
        decisions = finder.decide(commits, paths).by_commit
        of_source = [each for each in commits if any(map(finder.is_source, paths.get(each.id, ())))]
    for is_fix in (True, False):
        alike = [each for each in of_source if decisions[each.id].is_fix == is_fix]
        print(f"\n{folder.name}: {len(alike)} {'taken' if is_fix else 'passed over'}")
        for commit in sorted(alike, key=lambda each: each.id)[:_EACH]:
            print(commit.id[:7], commit.subject, "|", " ".join(commit.body.split())[:130])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", type=Path, nargs="+")
    for folder in parser.parse_args().repositories:
        print_sample(folder)


if __name__ == "__main__":
    main()
