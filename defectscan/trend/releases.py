"""Which of a repository's tags are the releases of its main line."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from defectscan.git.log import Commit
from defectscan.git.repository import GitError, Repository
from defectscan.history.dates import YEAR

# A pre-release has more after its numbers, such as `-rc1`, `b2` or `.dev0`. What follows a `+` only
# names the build.
_RELEASE = re.compile(
    r"(?i)(?P<series>.*?)v?(?P<version>\d{1,14}(?:[._-]\d{1,14})*)(?:[._-](?:final|release|ga))?"
    r"(?:\+[\w.-]+)?"
)
_NO_RELEASE = re.compile(
    r"(?i)(?<![a-z])(?:rc|alpha|beta|dev|pre|preview|snapshot|nightly|canary|backup)(?![a-z])"
    r"|\d[._]\d+[._+-]?[a-z]{1,9}[._-]?$|\d\+"
)
# `v2.0.0-1` is a pre-release, unless all of the project's tags are like it.
_NUMBERED_PRE_RELEASE = re.compile(r"\d\.\d+-\d+$")
# A series with no release for this long says nothing of the project as it is.
_STALE = 2 * YEAR
# With this many minor releases in this time, a trend needs no patch releases.
_ENOUGH_MINORS, _MINORS_SPAN = 3, 3 * YEAR
# A version that starts with a number from here on is a date.
_FIRST_YEAR = 1990


class ReleaseTag(NamedTuple):
    version: tuple[int, ...]
    time: int
    name: str
    commit: str


def last_releases(
    repository: Repository, timeline: Sequence[Commit], most: int
) -> list[ReleaseTag]:
    """Oldest first. Each is later than the one before it, both by version and in the history."""
    series = _main_series(_read_series(repository, timeline[-1].time), timeline[-1].time)
    places = {commit.id: place for place, commit in enumerate(timeline)}
    reached = [release for release in series if release.commit in places]
    chain = _without_backports(reached, lambda release: places[release.commit])
    chain = _without_patches(chain, timeline[-1])[-most:]
    if chain and not _skips_much(chain, series):
        return chain
    # Releases are tagged on branches of their own. The first of each is nearest to the main line.
    chain = _without_backports(_minors(series), lambda release: release.time)[-most:]
    return [r for r in chain if _is_related(repository, r.commit, timeline[-1].id)]


def _minors(releases: Iterable[ReleaseTag]) -> list[ReleaseTag]:
    """The first release of each minor version, the lowest first."""
    return sorted({each.version[:2]: each for each in sorted(releases, reverse=True)}.values())


def _without_patches(chain: list[ReleaseTag], head: Commit) -> list[ReleaseTag]:
    """Patch releases may follow each other within days. One at HEAD stays, to name HEAD."""
    minors = _minors(chain)
    if sum(head.time - each.time < _MINORS_SPAN for each in minors) < _ENOUGH_MINORS:
        return chain
    return [each for each in chain if each in minors or each.commit == head.id]


def _skips_much(chain: Sequence[ReleaseTag], series: Sequence[ReleaseTag]) -> bool:
    """Whether the releases that HEAD reaches stop long ago, or leave out many between them."""
    between = {r.version[:2] for r in series if chain[0].version < r.version < chain[-1].version}
    skipped = between - {release.version[:2] for release in chain}
    return len(skipped) > 1 or max(release.time for release in series) - chain[-1].time > YEAR


def _read_series(repository: Repository, now: int) -> dict[str, list[ReleaseTag]]:
    """The releases up to `now`, by what stands before their version, such as a package's name."""
    # A starred field is that of the commit behind an annotated tag, which has no committer itself.
    layout = "%(refname:lstrip=2) %(objectname) %(*objectname) %(committerdate:unix)"
    listed = repository.line(
        "for-each-ref", f"--format={layout}%(*committerdate:unix)", "refs/tags"
    )
    series = defaultdict(list)
    for line in filter(None, listed.split("\n")):
        name, own, behind, time = line.split(" ")
        found = _RELEASE.fullmatch(name)
        if (
            found
            and not _NO_RELEASE.search(found["series"])
            and time.isdigit()
            and int(time) <= now
        ):
            version = tuple(map(int, re.split("[._-]", found["version"])))
            series[found["series"]].append(ReleaseTag(version, int(time), name, behind or own))
    return series


def _main_series(series: dict[str, list[ReleaseTag]], now: int) -> list[ReleaseTag]:
    """In a monorepo: the tags that name no package, or else those of the busiest one.

    Versions such as `shop-1.2` come before the numbers or dates of builds, such as `deploy-104`.
    """
    recent = {name: [r for r in own if now - r.time < _STALE] for name, own in series.items()}

    def weight(name: str) -> tuple[bool, bool, int]:
        own = recent[name]
        versions = sum(len(r.version) > 1 and r.version[0] < _FIRST_YEAR for r in own)
        return name == "" and len(own) > 1, versions > 1, len(own)

    name = max(sorted(recent), key=weight, default=None)
    if name is None or not recent[name]:
        return []
    # Beside `v4.1.0`, a `v2234` is the number of a build.
    dotted = [release for release in series[name] if len(release.version) > 1] or series[name]
    final = [each for each in dotted if not _NUMBERED_PRE_RELEASE.search(each.name)]
    # A version from long ago does not outrank today's, if the project has started to count anew.
    own = _one_numbering(final if any(r in recent[name] for r in final) else dotted, now)
    highest = max((r.version for r in own if now - r.time < _STALE), default=())
    return [release for release in own if release.version <= highest]


def _one_numbering(releases: list[ReleaseTag], now: int) -> list[ReleaseTag]:
    """Beside numbered releases, dates are snapshots, unless the project has moved on to them."""
    numbered = [each for each in releases if each.version[0] < _FIRST_YEAR]
    dates = [each.time for each in releases if each.version[0] >= _FIRST_YEAR]
    if all(now - each.time >= _STALE for each in numbered):
        return releases
    has_moved_on = len(dates) > 1 and min(dates) > max(each.time for each in _minors(numbered))
    return releases if has_moved_on else numbered


def _without_backports(
    releases: Iterable[ReleaseTag], when: Callable[[ReleaseTag], int]
) -> list[ReleaseTag]:
    """Lowest version first, without those that came after a higher one."""
    kept: list[ReleaseTag] = []
    for release in sorted(releases, reverse=True):
        if not kept or when(release) < when(kept[-1]):
            kept.append(release)
    return kept[::-1]


def _is_related(repository: Repository, commit: str, head: str) -> bool:
    try:
        repository.run("merge-base", commit, head)
    except GitError:
        return False
    return True
