"""Following labelled code to where it stands now, after its file was renamed or it was moved."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, partial

from defectscan.change.matching import Matcher
from defectscan.labels.copies import EarlierCopies, is_judged, path_likeness
from defectscan.labels.evidence import Match, spellings
from defectscan.pipeline.project import Project
from defectscan.pipeline.versions import measure_paths
from defectscan.records import Function, SourceFile

# A file's path, and one of its functions.
_Place = tuple[str, Function]


def follow(project: Project, matches: Sequence[Match], files: Iterable[SourceFile]) -> list[Match]:
    """Each match, under the path and name that its code has in `files` if that has moved there.

    A copy of the code gets no label, also once the original is changed or deleted.
    """
    if not matches:
        return []
    present = {file.path: file for file in files}
    homes = {match.label.path for match in matches} - present.keys()
    measured = measure_paths(project, {path: path for path in homes if project.tree.has(path)})
    present |= {path: file for path, file in measured.items() if isinstance(file, SourceFile)}
    follower = _Follower(project, present, {f.digest for match in matches for f in match.functions})
    return [follower.function(m) if m.label.function else follower.file(m) for m in matches]


class _Follower:
    def __init__(self, project: Project, present: dict[str, SourceFile], wanted: set[int]) -> None:
        self._present = present
        self._earlier_copies = EarlierCopies(project)
        self._spellings = cache(lambda path: spellings(present[path]))
        self._by_digest: dict[int, list[_Place]] = defaultdict(list)
        # Most labels are found here at once, however many copies their code has.
        self._by_place: dict[tuple[str, str, int], list[Function]] = defaultdict(list)
        for path, file in present.items():
            for function in file.functions:
                if function.digest in wanted:
                    self._by_digest[function.digest].append((path, function))
                    self._by_place[path, function.name, function.digest].append(function)

    def function(self, match: Match) -> Match:
        label, [judged] = match
        for function in self._by_place[label.path, judged.name, judged.digest]:
            if is_judged(function, judged):
                return Match(label, (function,))
        if not (place := self._new_place(match, judged)):
            return match
        path, function = place
        name = self._spellings(path)[function]
        return Match(label._replace(path=path, function=name), (function,))

    def _new_place(self, match: Match, judged: Function) -> _Place | None:
        home = self._present.get(match.label.path)
        is_edited = bool(home and any(each.answers_to(judged.name) for each in home.functions))
        alike = [place for place in self._by_digest[judged.digest] if is_judged(place[1], judged)]
        named = [place for place in alike if place[1].answers_to(judged.name)]
        if at_home := [place for place in named if place[0] == match.label.path]:
            return at_home[0]
        # Its class may have been renamed. Without a name to go by, the count of tokens guards
        # against two checksums that agree by chance.
        alike = [place for place in alike if place[1].counts.tokens == judged.counts.tokens]
        if not (places := named if is_edited else [*{*named, *alike}]):
            return None
        copies = self._earlier_copies.among(match.label, judged, {path for path, _ in places})
        if copies is None and is_edited:
            return None
        places = [(path, f) for path, f in places if (path, f.name) not in (copies or ())]
        places = [place for place in places if place[1].answers_to(judged.name)] or places
        nearest = _nearest({path for path, _ in places}, match.label.path)
        places = [place for place in places if place[0] == nearest]
        is_clear = len({function.name for _, function in places}) == 1
        return min(places, key=lambda place: place[1].start_line) if is_clear else None

    def file(self, match: Match) -> Match:
        """A file's label stays where half of its functions do, or else follows most of them."""
        home, judged = match.label.path, {f.digest: f for f in match.functions}
        path = home
        if 2 * len(judged.keys() & self._digests_in(home)) < len(judged):
            path = self._new_path(match, judged) or home
        if path not in self._present:
            return match
        matcher = Matcher(match.functions, self._present[path].functions)
        matcher.match_equal(lambda function: function.digest)
        later = {old: new for new, old in matcher.earlier.items() if is_judged(new, old)}
        functions = tuple(later.get(function, function) for function in match.functions)
        return Match(match.label._replace(path=path), functions)

    def _new_path(self, match: Match, judged: dict[int, Function]) -> str | None:
        home = match.label.path
        held = Counter(p for digest in judged for p in {p for p, _ in self._by_digest[digest]})
        if not (paths := {path for path, count in held.items() if 2 * count >= len(judged)}):
            return None
        # The longest function that left the file stands for all of them.
        left = [f for digest, f in judged.items() if self._by_digest[digest]]
        at_home = self._digests_in(home)
        sample = max((f for f in left if f.digest not in at_home), key=lambda f: f.counts.tokens)
        copies = self._earlier_copies.among(match.label, sample, paths)
        if copies is None and home in self._present:
            return None
        paths -= {path for path, _ in copies or ()}
        most = max((held[path] for path in paths), default=0)
        return _nearest({path for path in paths if held[path] == most}, home)

    def _digests_in(self, path: str) -> set[int]:
        file = self._present.get(path)
        return {function.digest for function in file.functions} if file else set()


def _nearest(paths: set[str], home: str) -> str | None:
    """The path that is most like `home`, by its end and then by its start. None if two tie."""
    likeness = partial(path_likeness, home)
    best = sorted(paths, key=likeness, reverse=True)[:2]
    return best[0] if len({*map(likeness, best)}) == len(best) > 0 else None
