"""The revisions at which a trend looks."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from defectscan.errors import UserError
from defectscan.git.log import Commit
from defectscan.git.repository import Repository
from defectscan.history.timeline import read_timeline
from defectscan.trend.releases import last_releases

MOST_POINTS = 8


class Stop(NamedTuple):
    """A revision, under the name that the user knows it by."""

    name: str
    commit: Commit


class Route(NamedTuple):
    # Oldest first.
    stops: list[Stop]
    # Every commit that a stop reaches, parents first.
    timeline: list[Commit]


def choose_route(repository: Repository, references: Sequence[str]) -> Route:
    """With one reference, HEAD is the other. With none: the last releases, or else quarters."""
    if references:
        return _route(repository, _named(repository, references))
    head = repository.find_commit("HEAD")
    if head is None:
        raise UserError(f"{repository.root} has no commit yet, so there is no trend to show.")
    timeline = read_timeline(repository, head)[0]
    names = {r.commit: r.name for r in last_releases(repository, timeline, MOST_POINTS)}
    names.setdefault(head, "HEAD")
    if len(names) < 2:
        names = _quarters(timeline)
    return _route(repository, dict(list(names.items())[-MOST_POINTS:]), timeline)


def _named(repository: Repository, references: Sequence[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    for reference in references:
        # No name of a tag or a branch holds two dots, so this is a range: its two ends.
        ends = reference.replace("...", "..").split("..", 1)
        for end in [each or "HEAD" for each in ends] if len(ends) > 1 else ends:
            names.setdefault(repository.commit(end), end)
    if len(references) == 1 and len(names) == 1:
        names.setdefault(repository.commit("HEAD"), "HEAD")
    if len(names) < 2:
        raise UserError(
            f"'{references[0]}' and '{references[-1] if references[1:] else 'HEAD'}' are the same "
            "commit, so there is nothing to compare. Give an earlier revision too."
        )
    return names


def _quarters(timeline: Sequence[Commit]) -> dict[str, str]:
    """The main line's last commit in each quarter that had one, and HEAD for the present one."""
    by_id = {commit.id: commit for commit in timeline}
    commit: Commit | None = timeline[-1]
    lasts: dict[str, str] = {}
    while commit:
        day = datetime.fromtimestamp(commit.time, UTC)
        lasts.setdefault(f"{day.year}-Q{(day.month + 2) // 3}", oldest := commit.id)
        commit = by_id.get(commit.parents[0]) if commit.parents else None
    names = {id_: name for name, id_ in reversed(lasts.items())} | {timeline[-1].id: "HEAD"}
    # A project in its first quarter is compared with how it began.
    return names if len(names) > 1 else {oldest: oldest[:10]} | names


def _route(repository: Repository, names: dict[str, str], known: Sequence[Commit] = ()) -> Route:
    timeline = list(known)
    if not names.keys() <= {commit.id for commit in timeline}:
        first, *others = names
        timeline = read_timeline(repository, first, *others)[0]
    return Route([Stop(names[c.id], c) for c in timeline if c.id in names], timeline)
