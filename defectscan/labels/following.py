"""Following labelled code to where it stands now, after its file was renamed or it was moved."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from defectscan.change.matching import Matcher
from defectscan.labels.evidence import Match, spellings
from defectscan.pipeline.project import Project
from defectscan.pipeline.versions import measure_paths
from defectscan.records import Function, SourceFile

_Place = tuple[SourceFile, Function]


def follow(project: Project, matches: Sequence[Match], files: Iterable[SourceFile]) -> list[Match]:
    """Each match, under the path and name that its code has in `files` if that has moved there.

    Code that still stands where it was labelled keeps its label, and copies of it get none.
    """
    if not matches:
        return []
    present = {file.path: file for file in files}
    homes = {match.label.path for match in matches} - present.keys()
    measured = measure_paths(project, {path: path for path in homes if project.tree.has(path)})
    present |= {path: file for path, file in measured.items() if isinstance(file, SourceFile)}
    wanted = {function.digest for match in matches for function in match.functions}
    places: dict[int, list[_Place]] = defaultdict(list)
    for file in present.values():
        for function in file.functions:
            if function.digest in wanted:
                places[function.digest].append((file, function))
    return [
        _follow_function(match, places[match.functions[0].digest], present.get(match.label.path))
        if match.label.function
        else _follow_file(match, places, present)
        for match in matches
    ]


def _follow_function(match: Match, copies: Sequence[_Place], home: SourceFile | None) -> Match:
    label, [judged] = match
    found = [(file, function) for file, function in copies if function.answers_to(judged.name)]
    if not found and not (home and any(f.answers_to(judged.name) for f in home.functions)):
        # Its class was renamed, or it went into another. Without a name to go by, it must be the
        # only copy, and the count of tokens guards against two checksums that agree by chance.
        alike = [(file, f) for file, f in copies if f.counts.tokens == judged.counts.tokens]
        found = [place for place in alike if place[0] is home] or alike
        found = found if len(found) == 1 else []
    if not found:
        return match
    file, function = min(found, key=lambda place: _distance(place[0].path, label.path))
    if file is not home or function.name != judged.name:
        label = label._replace(path=file.path, function=spellings(file)[function])
    return Match(label, (function,))


def _follow_file(
    match: Match, places: dict[int, list[_Place]], present: dict[str, SourceFile]
) -> Match:
    """The file is the one with most of the labelled functions. Another path needs half of them."""
    home, digests = match.label.path, {function.digest for function in match.functions}
    held = Counter(path for digest in digests for path in {file.path for file, _ in places[digest]})
    candidates = [path for path in held if path == home or 2 * held[path] >= len(digests)]
    if not candidates:
        return match
    path = min(candidates, key=lambda path: (-held[path], _distance(path, home)))
    matcher = Matcher(match.functions, present[path].functions)
    matcher.match_equal(lambda function: function.digest)
    later = {old: new for new, old in matcher.earlier.items()}
    functions = tuple(later.get(function, function) for function in match.functions)
    return Match(match.label._replace(path=path), functions)


def _distance(path: str, home: str) -> tuple[bool, bool, bool, str]:
    (folder, name), (old_folder, old_name) = posixpath.split(path), posixpath.split(home)
    return path != home, name != old_name, folder != old_folder, path
