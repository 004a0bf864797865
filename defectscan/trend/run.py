"""`trend`: measure a project at several revisions, in ways that moving its code does not move."""

from collections.abc import Callable, Sequence
from functools import cache

from defectscan.discovery.trees import StoredTree
from defectscan.errors import UnmeasurableError, UserError
from defectscan.history.dates import day_of
from defectscan.metrics.languages import language_of
from defectscan.metrics.limits import MAX_BYTES
from defectscan.metrics.tangle import is_tangled
from defectscan.pipeline.project import Project, require_repository, selection_of
from defectscan.pipeline.survey import language_in, survey
from defectscan.ranking.workspace import Workspace
from defectscan.records import TOP_LEVEL, Function, Omission, Progress, SourceFile
from defectscan.trend.landed import count_fixes
from defectscan.trend.movers import Functions, Placed, find_movers
from defectscan.trend.points import Stop, choose_route
from defectscan.trend.records import Point, Trend
from defectscan.trend.summary import closing_sentence
from defectscan.wording import counted


def trend(workspace: Workspace, references: Sequence[str]) -> Trend:
    project, progress = workspace.project, workspace.progress
    repository = require_repository(project, "A trend")
    route = choose_route(repository, references)
    pasts = [workspace.at(stop.commit.id) for stop in route.stops]
    first, last = pasts[0], pasts[-1]
    # What is marked as vendored or generated at the end was that all along.
    rules = selection_of(last)
    is_counted = cache(lambda path: bool(language_in(last.tree, path)) and not rules.by_name(path))
    measurer = _Measurer(is_counted, progress)
    measured = list(map(measurer.measure, reversed(pasts), reversed(route.stops)))[::-1]
    if not any(measured):
        raise UserError(
            f"There is no function to measure in {route.stops[-1].name} or before it. "
            "Check that 'exclude' leaves source in a language that defectscan reads."
        )
    fixes, notes = count_fixes(last, route, is_counted, progress)
    ends = _functions(first, measured[0]), _functions(last, measured[-1])
    worse, better = find_movers(*ends, project.config.gate)
    if repository.shallow_commits():
        notes.append(
            "This is a shallow clone, so earlier points and fixes may be missing. "
            "Run 'git fetch --unshallow --tags'."
        )
    points = [_point(project, *each) for each in zip(route.stops, measured, fixes, strict=True)]
    result = Trend(points=points, worse=worse, better=better, summary=closing_sentence(points))
    result.project, result.notes = project.root.name, [*measurer.notes(), *notes]
    return result


class _Measurer:
    """Reads a version of a file once, however many of the revisions hold it."""

    def __init__(self, is_counted: Callable[[str], bool], progress: Progress) -> None:
        self._is_counted = is_counted
        self._progress = progress
        self._known: dict[tuple[str, str], SourceFile | None] = {}
        self._skipped: dict[str, tuple[Omission, str]] = {}

    def measure(self, past: Project, stop: Stop) -> list[Placed]:
        def progress(task: str, done: int, total: int) -> None:
            self._progress(f"{task} {stop.name}", done, total)

        assert isinstance(past.tree, StoredTree)
        entries = past.tree.entries
        keys = {p: (p, entries[p].blob) for p in past.tree.paths if self._is_counted(p)}
        new = [path for path, key in keys.items() if key not in self._known]
        found = survey(past, progress, new)
        self._known |= {keys[path]: None for path in new} | {keys[f.path]: f for f in found.files}
        for each in found.skipped:
            if "not in this clone" in each.reason:
                raise UserError(
                    f"This partial clone lacks {each.path} as it was in {stop.name}, so the "
                    "figures would be wrong. Clone it without --filter."
                )
            if (language := language_of(each.path)) and language.readable:
                self._skipped.setdefault(each.path, (each, stop.name))
        return [
            Placed(file.path, function)
            for file in filter(None, map(self._known.get, keys.values()))
            for function in file.functions
            if function.name != TOP_LEVEL
        ]

    def notes(self) -> list[str]:
        if not self._skipped:
            return []
        (path, reason), revision = self._skipped[min(self._skipped)]
        return [
            f"{counted(len(self._skipped), 'file')} could not be measured at every point, which "
            f"may move the figures. One is {path} in {revision}: {reason}."
        ]


def _functions(project: Project, placed: Sequence[Placed]) -> Functions:
    @cache
    def of_file(path: str) -> dict[Function, tuple[str, ...]]:
        # Imported here, since a trend that finds all in the cache may need no parser.
        from defectscan.metrics.measure import measure_in_detail

        language = language_in(project.tree, path)
        assert language
        try:
            detail = measure_in_detail(project.tree.read(path, MAX_BYTES), language)
        except UnmeasurableError:
            return {}
        return dict(zip(detail.measurement.functions, detail.tokens, strict=True))

    return Functions(placed, lambda each: of_file(each.path).get(each.function, ()))


def _point(project: Project, stop: Stop, placed: Sequence[Placed], fixes: int | None) -> Point:
    functions = [each.function for each in placed]
    tangled = [function for function in functions if is_tangled(function, project.config.gate)]
    lines, tangled_lines = (sum(f.counts.lines for f in each) for each in (functions, tangled))
    name, commit = stop
    date, share = day_of(commit.time), round(tangled_lines / max(lines, 1), 6)
    point = Point(name, commit.id, date, lines, len(functions), share, len(tangled), fixes)
    point.tangled_lines = tangled_lines
    return point
