"""Which file of the project each name in a report stands for.

A name and its file end alike, and differ in how they start: `/ci/build/shop/cart.py` is
`src/shop/cart.py` if `/ci/build/` stands for `src/`. One report uses few such prefixes, so the more
of its names a prefix explains, the surer it is. A name that two files could answer to is left
unmatched, unless the rest of the report or the place where it lies rules one of them out.
"""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

# A name such as `index.js` may end thousands of paths. Past this many, only those are weighed that
# the commonest prefixes of the report's other names lead to.
_MOST_CANDIDATES = 50
# How many more names a prefix must explain than its rival, to settle a name that both could hold.
_MARGIN = 3
# The folder of someone else's package, or of a language's own library.
_LIBRARY = re.compile(
    r"""(?x) (?:^|/)
    (?: (?: (?:site|dist)-packages | node_modules | gems | vendor | _deps | third[-_]?party )/ [^/]+
      | \.cargo | \.rustup | rustc | \.conan2? | \.pub-cache | pkg/mod | usr/(?:local/)?include
      | lib/python[\d.]+ (?! [\d.]*/(?:site|dist)-packages/) )/"""
)


class Prefix(NamedTuple):
    """A folder as the report has it, and as the project does. Each ends in `/`, or is ''."""

    theirs: str
    ours: str


class _Candidate(NamedTuple):
    path: str
    prefix: Prefix
    # How many parts, from the end, the name and the path have in common.
    shared: int


class Matches(NamedTuple):
    paths: dict[str, str]
    # Names that more than one file could answer to.
    ambiguous: list[str]
    # How sure each matched name is. Where several stand for one file, the greatest is the surest.
    strengths: dict[str, tuple[bool, int]]


def spellings(name: str, roots: Sequence[str] = ()) -> list[str]:
    """The name from each of its roots, with `/` and without `.` and `..` where they can go."""
    name = name.removeprefix("file://").replace("\\", "/")
    starts = [""] if name[1:3] == ":/" or not roots else [r.replace("\\", "/") for r in roots]
    return list(dict.fromkeys(posixpath.normpath(posixpath.join(s, name)) for s in starts))


class PathIndex:
    """The project's files by how their paths end."""

    def __init__(self, paths: Iterable[str], known: Iterable[Prefix]) -> None:
        """`known` are prefixes that need no evidence: the project's own folder, and Go modules."""
        self._paths = set(paths)
        self._known = sorted(known, key=lambda prefix: -len(prefix.theirs))
        self._by_ending: dict[str, list[str]] = defaultdict(list)
        for path in sorted(self._paths):
            for ending in _endings(path):
                self._by_ending[ending].append(path)

    def namesakes(self, spelling: str) -> list[str]:
        """The files that have its name, in whichever folder."""
        return self._by_ending.get(posixpath.basename(spelling), [])

    def in_our_case(self, spelling: str) -> str:
        """Tools on Windows may write a path in lower case. It gets the case that it has here."""
        if spelling.islower() or spelling[1:3] == ":/":
            for ending in _endings(spelling):
                if ending in self._by_ending:
                    break
                if len(ours := self._by_folded_ending.get(ending.lower(), [])) == 1:
                    return spelling.removesuffix(ending) + ours[0]
        return spelling

    @cached_property
    def _by_folded_ending(self) -> dict[str, list[str]]:
        endings = defaultdict(list)
        for ending in self._by_ending:
            endings[ending.lower()].append(ending)
        return endings

    def folder_of_module(self, module: str) -> str:
        """The one folder that is named like a module, as `api` is like `shop-api`. Or else ''."""
        words = re.split(r"[^a-z0-9]+", module.lower())
        for start in range(len(words)):
            if folders := self._folders_by_words.get(tuple(words[start:])):
                return min(folders) if len(folders) == 1 else ""
        return ""

    @cached_property
    def _folders_by_words(self) -> dict[tuple[str, ...], set[str]]:
        """Each folder that holds a `src`, by the words of its path and by those of its ends."""
        folders = defaultdict(set)
        for folder in {path.partition("/src/")[0] for path in self._paths if "/src/" in path}:
            for ending in _endings(folder):
                folders[tuple(re.split(r"[^a-z0-9]+", ending.lower()))].add(folder)
        return folders

    def has(self, path: str) -> bool:
        return path in self._paths

    def known_paths(self, spelling: str) -> set[str]:
        """Most often one or none. Two where two Go modules have one name."""
        prefixes = [prefix for prefix in self._known if spelling.startswith(prefix.theirs)]
        nearest = [prefix for prefix in prefixes if prefix.theirs == prefixes[0].theirs]
        return {ours + spelling.removeprefix(theirs) for theirs, ours in nearest} & self._paths

    def likely_paths(self, spelling: str, common: Iterable[Prefix]) -> list[str]:
        """Those that end most like it, and those that it ends with in full."""
        endings = [ending for ending in _endings(spelling) if ending in self._by_ending]
        most_alike = self._by_ending[endings[0]] if endings else []
        if len(most_alike) > _MOST_CANDIDATES:
            # Two are kept, so that the name stays ambiguous unless something settles it.
            usual = (
                p.ours + spelling.removeprefix(p.theirs)
                for p in common
                if spelling.startswith(p.theirs)
            )
            most_alike = [*most_alike[:2], *filter(self.has, usual)]
        return sorted({*most_alike, *filter(self.has, endings)})


def match(
    names: Mapping[str, Sequence[str]],
    packaged: Mapping[str, Sequence[str]],
    folders: Counter[str],
    index: PathIndex,
    place: str,
) -> Matches:
    """`names` gives each name's spellings. For a name that starts with a Java package, `packaged`
    gives the files that declare it. `folders` counts all names of the report by their folder, and
    `place` is where in the project the report or its module lies, or ''."""
    candidates = _candidates(names, index, [])
    prefixes = Counter(each.prefix for found in candidates.values() for each in found)
    common = [prefix for prefix, _ in prefixes.most_common(_MOST_CANDIDATES)]
    candidates = _candidates(names, index, common)
    for name, declaring in packaged.items():
        candidates[name] = [
            # The package vouches for the file as a shared folder would.
            _Candidate(path, Prefix("", _pair(name, path).prefix.ours), shared=2)
            for path in declaring
        ]
    weighing = _Weighing(candidates, folders, place)
    matches = Matches({}, [], {})
    for name, spelled in names.items():
        known = {path for spelling in spelled for path in index.known_paths(spelling)}
        paths = known or weighing.paths_left(candidates[name])
        if len(paths) == 1:
            (matches.paths[name],) = paths
            own = (each.prefix for each in candidates[name] if each.path in paths)
            matches.strengths[name] = bool(known), max(map(weighing.votes, own), default=0)
        elif paths:
            matches.ambiguous.append(name)
    return matches


class _Weighing:
    """What the whole of one report says for and against each candidate."""

    def __init__(
        self, candidates: Mapping[str, Collection[_Candidate]], folders: Counter[str], place: str
    ) -> None:
        self._place = place
        self._explained: dict[Prefix, set[str]] = defaultdict(set)
        for name, found in candidates.items():
            for candidate in found:
                self._explained[candidate.prefix].add(name)
        self._strays = self._of_other_packages()
        self._explains_more = cache(lambda a, b: not self._explained[a] <= self._explained[b])
        kept = (prefix for prefix in self._explained if prefix not in self._strays)
        self._leading = max(
            kept,
            key=lambda p: (not _LIBRARY.search(p.theirs), self.votes(p)),
            default=Prefix("", ""),
        )
        self._names_under: Counter[str] = Counter()
        for folder, count in folders.items():
            parts = folder.split("/")
            for depth in range(1, len(parts) + 1):
                self._names_under["/".join(parts[:depth]) + "/"] += count

    def paths_left(self, candidates: Collection[_Candidate]) -> set[str]:
        """The likeliest path, with every other that it does not rule out."""
        candidates = [each for each in candidates if each.prefix not in self._strays]
        best = max(filter(self._is_credible, candidates), key=self._rank, default=None)
        if best is None:
            return set()
        rivals = (each for each in candidates if each.path != best.path)
        return {best.path} | {each.path for each in rivals if not self._rules_out(best, each)}

    def _of_other_packages(self) -> set[Prefix]:
        """A report that lies in one package is not of another for the sake of a single name."""
        relative = [prefix for prefix in self._explained if prefix.ours and not prefix.theirs]
        nearest = max(map(self._nearness, relative), default=0)
        far = {prefix for prefix in relative if self._nearness(prefix) < nearest}
        at_home = {name for p in relative if p not in far for name in self._explained[p]}
        return {prefix for prefix in far if len(self._explained[prefix] - at_home) <= 1}

    def votes(self, prefix: Prefix) -> int:
        return len(self._explained[prefix])

    def _nearness(self, prefix: Prefix) -> int:
        """How many folders the report and the prefix have in common, as in a monorepo's package."""
        return len(PurePosixPath(posixpath.commonpath([self._place, prefix.ours])).parts)

    def _rank(self, candidate: _Candidate) -> tuple[int, int, int, bool, str]:
        path, prefix, shared = candidate
        return self.votes(prefix), shared, self._nearness(prefix), not prefix.ours, path

    def _is_credible(self, candidate: _Candidate) -> bool:
        """False for a namesake: a library's `utils.py`, or a file that has been deleted since."""
        _, prefix, shared = candidate
        votes = self.votes(prefix)
        is_leading = votes == self.votes(self._leading)
        if not prefix.theirs:
            return is_leading or votes > 1 or shared > 1
        explains_most = 2 * votes > self._names_under[prefix.theirs]
        if _LIBRARY.search(prefix.theirs):
            # The project may itself be installed as a package, under a name that no folder has.
            return prefix == self._leading and votes > 1 and explains_most
        is_more_than_a_name = shared > 1 or not prefix.ours
        return (is_leading and is_more_than_a_name) or (explains_most and votes > 1)

    def _rules_out(self, best: _Candidate, rival: _Candidate) -> bool:
        lead = self.votes(best.prefix) - self.votes(rival.prefix)
        if best.shared > rival.shared or (not best.prefix.ours and (lead > 0 or rival.prefix.ours)):
            return True
        # One report of two modules: each has files of its own, and either may be meant.
        if self._explains_more(rival.prefix, best.prefix):
            return False
        return lead >= _MARGIN or self._nearness(best.prefix) > self._nearness(rival.prefix)


def _candidates(
    names: Mapping[str, Sequence[str]], index: PathIndex, common: Sequence[Prefix]
) -> dict[str, list[_Candidate]]:
    return {
        name: [_pair(each, path) for each in spelled for path in index.likely_paths(each, common)]
        for name, spelled in names.items()
    }


def _pair(spelling: str, path: str) -> _Candidate:
    theirs, ours = spelling.split("/"), path.split("/")
    shared = 0
    while theirs and ours and theirs[-1] == ours[-1]:
        del theirs[-1], ours[-1]
        shared += 1
    return _Candidate(path, Prefix("/".join([*theirs, ""]), "/".join([*ours, ""])), shared)


def _endings(path: str) -> Iterator[str]:
    """'a/b/c', 'b/c', 'c'."""
    while path:
        yield path
        path = path.partition("/")[2]
