"""Pull requests: which commits a merge brought in, and what it calls them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from defectscan.git.log import Commit

# More commits than this are a line of development, whatever their branch is called.
MOST_COMMITS = 20
# People also open pull requests from the main branch of their fork.
_MOST_COMMITS_FROM_A_FORKS_MAIN = 3
_LONGEST_NAME = 300

# These merges have the title in the first line of the body. The owner of a fork, or the name of a
# remote, is no part of the branch's name.
_FROM_A_FORK = (
    re.compile(r"Merge pull request #\d+ from (?:[^/\s]+/)?(?P<branch>\S+)"),
    re.compile(r"Merge pull request #\d+ in \S+ from (?P<branch>\S+)"),
    re.compile(r"(?:Auto|Rollup) merge of #\d+ - (?:[^:\s]+:)?(?P<branch>[^,\s]+)"),
)
_GIT = re.compile(
    r"Merge (?:branch '|remote[- ]tracking branch '(?:[^/']+/)?)(?P<branch>[^']+)'"
    r"(?: of \S+)?(?: into '?(?P<into>[^'\s]+))?"
)
_BITBUCKET = re.compile(r"Merged in (?P<branch>\S+)")

_GITEA = re.compile(r"Merge pull request '(.*)' \([#!]\d+\) from (?:\S+:)?(\S+)")
# bors has the subject "Merge #12", and opens the body with "12: Title r=reviewer a=author".
_BORS = re.compile(r"Merge #(\d+)")
_TITLED = re.compile(r'(?:Merged PR \d+:|Merge pull request #\d+:?|Merge #\d+:) (.+)|Merge "(.*)"')
# Bitbucket, GitLab and Azure DevOps number their pull requests apart from their issues.
_NUMBER = re.compile(
    r"(?:Merge(?: pull request)?|(?:Auto|Rollup) merge of) #(\d{1,9})\b(?! in )"
    r"|Merge pull request '.*' \(#(\d{1,9})\)"
)
# GitHub words the merge of a security advisory's private fix in one of these ways.
_ADVISORY = re.compile(r"Merge (?:commit from fork|pull request from GHSA-)")
_SYNC = re.compile(r"(?i)(?:\S+: )?(?:\w*merg(?:e|ed|ing)|sync|release)\b")
_OTHER_BRANCH = re.compile(r"\b(?:with|from|into) ['`]?([^\s'`]+)['`]?$")
_MAIN = ("main", "master")
# What stands before a slash may be a remote, but `hotfix/1.2.1` and `feature/next` are topics.
_LONG_LIVED = re.compile(
    r"""(?ix) (?! (?:(?:hot|bug)?fix|bug|feat|feature|chore|docs?) / (?!.*\.x$) )
    (?:[^/]+[/:])? (?:
        main | master | trunk | dev | devel | develop(?:ment)? | next | (?:un)?stable | staging
      | prod(?:uction)? | features | (?:releases?|maint(?:enance)?|stable|support)(?:[-/_]v?\d.*)?
      | (?:releases?|maint(?:enance)?)/.* | (?:branch-)?v?\d+(?:\.[\dx]+)+(?:-\w+)? | v\d+(?:-dev)?
    )"""
)


class PullRequest(NamedTuple):
    merge: Commit
    title: str
    description: str
    branch: str
    # Its own commits, without merges, oldest first.
    commits: list[Commit]

    @property
    def ticket(self) -> str | None:
        """Its number as `#12`, where the host counts pull requests and issues in one sequence."""
        found = _NUMBER.match(self.merge.subject[:_LONGEST_NAME])
        return f"#{int(found[1] or found[2])}" if found else None


class _Names(NamedTuple):
    """What a merge's message calls the pull request, its branch, and the branch merged into."""

    title: str = ""
    description: str = ""
    branch: str = ""
    into: str = ""


def find_pull_requests(commits: Sequence[Commit]) -> Iterator[PullRequest]:
    """The merges of short-lived branches among `commits`. No commit belongs to two of them."""
    lines = _merged_lines(commits)
    for merge, line in lines.values():
        own = _own_commits(line, lines)
        if own and _is_short_lived(names := _names(merge), merge, own):
            yield PullRequest(merge, names.title, names.description, names.branch, own)


def as_squashed(commit: Commit) -> PullRequest | None:
    """Bitbucket words a squashed pull request as a merge, with its title in the body."""
    names = _names(commit) if commit.subject.startswith("Merge") else _Names()
    if not (names.branch and _is_short_lived(names, commit, [commit])):
        return None
    return PullRequest(commit, names.title, names.description, names.branch, [commit])


# By a merge's id: the merge, and the commits that it brought in, oldest first.
_Lines = dict[str, tuple[Commit, list[Commit]]]


def is_long_lived(branch: str) -> bool:
    """Whether a branch is named as one that pull requests go into, such as `develop`."""
    return _LONG_LIVED.fullmatch(branch) is not None


def merged_branch(merge: Commit) -> str:
    """The branch that a merge's message names, or ''."""
    return _names(merge).branch


def _merged_lines(commits: Sequence[Commit]) -> _Lines:
    """For each merge, the chain of first parents that ends in its second parent.

    A commit belongs to the first chain that reaches it. The main branch takes its commits first,
    and then its merges do, from old to new. So a merge of main into a topic brings in nothing, and
    each commit is visited once.
    """
    unclaimed = {commit.id: commit for commit in commits}
    lines: _Lines = {}

    def claim(tip: str) -> list[Commit]:
        line = []
        while commit := unclaimed.pop(tip, None):
            line.append(commit)
            tip = commit.parents[0] if commit.parents else ""
        return line

    for tip in reversed(commits):
        pending = claim(tip.id)
        while pending:
            commit = pending.pop()
            for parent in commit.parents[1:]:
                line = claim(parent)
                pending += line
                if line and len(commit.parents) == 2:
                    lines[commit.id] = commit, line[::-1]
    return lines


def _own_commits(line: list[Commit], lines: _Lines) -> list[Commit]:
    """A branch's commits without merges, or none if other topics were merged into it."""
    if len(line) > 2 * MOST_COMMITS or not line[0].parents:
        return []
    own = []
    for commit in line:
        if len(commit.parents) == 1:
            own.append(commit)
        elif commit.id in lines:
            names = _names(commit)
            if _is_git_pull(names):
                own += [each for each in lines[commit.id][1] if len(each.parents) == 1]
            elif _is_short_lived(names, commit, lines[commit.id][1]):
                return []
    return own


def _is_git_pull(names: _Names) -> bool:
    """Whether it is the merge that `git pull` makes of two copies of one topic."""
    same = bool(names.into) and names.branch in (names.into, f"origin/{names.into}")
    return same and not _LONG_LIVED.fullmatch(names.into)


def _is_short_lived(names: _Names, merge: Commit, own: Sequence[Commit]) -> bool:
    if len(own) > MOST_COMMITS or _is_git_pull(names):
        return False
    if not names.branch:
        return bool(names.title) and (
            bool(_ADVISORY.match(names.title)) or not _is_sync(names.title)
        )
    if names.branch in _MAIN and any(each.match(merge.subject) for each in _FROM_A_FORK):
        is_small = len(own) <= _MOST_COMMITS_FROM_A_FORKS_MAIN
        return is_small and len({c.author for c in own}) == 1 and not _is_sync(names.title)
    return not _LONG_LIVED.fullmatch(names.branch)


def _is_sync(title: str) -> bool:
    """For a title like 'chore: merge main', 'Fix conflicts with develop' or 'Release 2.1'."""
    other = _OTHER_BRANCH.search(title[:_LONGEST_NAME])
    return bool(_SYNC.match(title) or (other and _LONG_LIVED.fullmatch(other[1])))


def _names(merge: Commit) -> _Names:
    """As GitHub, GitLab, Bitbucket, Gitea, Azure DevOps, Gerrit, bors and git word a merge."""
    subject = merge.subject[:_LONGEST_NAME]
    if found := _GITEA.match(subject):
        return _Names(found[1], merge.body, found[2])
    title, _, description = merge.body.strip().partition("\n")
    if found := _BORS.fullmatch(subject):
        return _Names(title.removeprefix(f"{found[1]}: ").partition(" r=")[0], description)
    matches = (each.match(subject) for each in (*_FROM_A_FORK, _BITBUCKET, _GIT))
    if found := next(filter(None, matches), None):
        if title.startswith(("#", "* ", "Conflicts:", "See merge request", "Approved-by:")):
            # git's own list of conflicts or of commits, or a footer. "#12 Fix it" is a title.
            title, description = (title, description) if title[1:2].isdigit() else ("", "")
        return _Names(title, description, found["branch"], found.groupdict().get("into") or "")
    if found := _TITLED.match(subject):
        return _Names(found[1] or found[2], merge.body)
    return _Names(subject, merge.body)
