import pytest

from defectscan.git.repository import Repository
from defectscan.trend.points import choose_route


def chosen(repo):
    return " ".join(stop.name for stop in choose_route(Repository(repo.path), []).stops)


def tagged(repo, tags):
    """A commit for each word. `-` gets no tag."""
    for tag in tags.split():
        repo.commit(tag)
        if tag != "-":
            repo.git("tag", *(["--annotate", "--message", tag] if repo.day % 2 else []), tag)


@pytest.mark.parametrize(
    ("tags", "points"),
    [
        ("v1.9 v1.10 -", "v1.9 v1.10 HEAD"),
        ("1.0 v1.1", "1.0 v1.1"),
        ("v1 v2 v3 v4 v5 v6 v7 v8 v9", "v2 v3 v4 v5 v6 v7 v8 v9"),
        ("v1.0 v2.0b1 v2.0-rc.1 v2.0.dev0 rc-2_0-1 nightly v2.0", "v1.0 v2.0"),
        ("v1.0 v2.0 v1.1 v2.1", "v1.0 v2.0 v2.1"),
        ("v1.0 ui@3.0 ui@3.1 ui@3.2 v1.1", "v1.0 v1.1"),
        ("api/v1.0 ui/v3.0 api/v1.1", "api/v1.0 api/v1.1"),
        ("log4j-1_0.Final log4j-1_1.Final", "log4j-1_0.Final log4j-1_1.Final"),
        ("1.0.0+3 1.1.0+build.7 1.2.0-rc.1+9 1.2.0+k3s1", "1.0.0+3 1.1.0+build.7 1.2.0+k3s1"),
        ("v0.1.0 2025.02.0 v1.0.0 v1.1.0", "v0.1.0 v1.0.0 v1.1.0"),
        ("v1.0 2020-09-15 v1.1 2020-09-17 2020-09-18", "v1.0 v1.1 HEAD"),
        ("v1.0 v1.1 2020.9 2020.10", "v1.0 v1.1 2020.9 2020.10"),
        ("v1.0.0 v1.0.1 v1.1.0 v1.1.1", "v1.0.0 v1.0.1 v1.1.0 v1.1.1"),
        ("v1.0.0 v1.0.1 v1.1.0 v2.0.0 v2.0.1 v2.0.2 -", "v1.0.0 v1.1.0 v2.0.0 HEAD"),
        ("v1.0.0 v1.1.1 v1.1.2 v2.0.0 v2.0.1 v2.0.2", "v1.0.0 v1.1.1 v2.0.0 v2.0.2"),
        ("v1.0 v2234 v1.1", "v1.0 v1.1"),
        ("shop-1.0 deploy-7 deploy-8 deploy-9 shop-1.1", "shop-1.0 shop-1.1"),
        ("v1.0.0 v1.1.0-0 v1.1.0-1 v1.1.0", "v1.0.0 v1.1.0"),
        ("1.0.0-1 1.1.0-1", "1.0.0-1 1.1.0-1"),
    ],
)
def test_the_last_releases(repo, tags, points):
    tagged(repo, tags)
    assert chosen(repo) == points


def test_releases_on_branches_of_their_own_give_the_first_of_each(repo):
    for minor in (1, 2):
        repo.commit()
        repo.git("checkout", "--quiet", "--detach")
        tagged(repo, f"v1.{minor}.0 v1.{minor}.1")
        repo.git("checkout", "--quiet", "main")
    repo.commit()
    assert chosen(repo) == "v1.1.0 v1.2.0 HEAD"


def test_a_maintenance_branch_keeps_to_its_own_releases(repo):
    tagged(repo, "v1.0 v2.0")
    repo.git("checkout", "--quiet", "v1.0")
    tagged(repo, "v1.0.1")
    assert chosen(repo) == "v1.0 v1.0.1"


def test_without_recent_releases_each_quarter_gives_its_last_commit(repo):
    tagged(repo, "v0.1 v0.2")
    # Day 0 is 13 September 2020.
    ids = [repo.commit(day=day) for day in (20, 109, 110, 900)]
    assert chosen(repo) == "2020-Q3 2020-Q4 2021-Q1 HEAD"
    stops = choose_route(Repository(repo.path), []).stops
    assert [stop.commit.id for stop in stops[1:]] == ids[1:]


def test_a_project_in_its_first_quarter_is_compared_with_its_start(repo):
    first = repo.commit()
    repo.commit()
    assert chosen(repo) == f"{first[:10]} HEAD"
