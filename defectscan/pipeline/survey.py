"""Measuring a project: which files, what the cache knows of them, and the rest in the pool."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from defectscan.cache import Cache
from defectscan.discovery.selection import LINK, Selection
from defectscan.discovery.trees import Tree
from defectscan.errors import UnmeasurableError
from defectscan.metrics.languages import Language, language_of
from defectscan.metrics.limits import MAX_BYTES
from defectscan.metrics.version import measurement_key
from defectscan.pipeline.pool import Task, measure_all, unpack
from defectscan.pipeline.project import Project
from defectscan.records import Measurement, Omission, Progress, SourceFile, Survey, no_progress


class _Found(NamedTuple):
    language: Language
    key: str


def survey(
    project: Project,
    progress: Progress = no_progress,
    paths: Iterable[str] | None = None,
    meanwhile: Callable[[], object] = lambda: None,
) -> Survey:
    """Every source file of the project, or of `paths`. `meanwhile` runs while the pool works."""
    chosen = project.tree.paths if paths is None else paths
    found = _survey(project, chosen, selection_of(project), progress, meanwhile)
    return found._replace(skipped=tuple(sorted([*found.skipped, *project.tree.unlisted])))


def survey_named(project: Project, paths: Iterable[str]) -> Survey:
    """Files that the user named. No rule leaves them out."""
    return _survey(project, sorted(paths), None, no_progress, lambda: None)


def selection_of(project: Project) -> Selection:
    """The rules by which the project's configuration and options leave files out."""
    options = project.options
    return Selection(project.tree, project.config, options.exclude, options.include_tests)


def _survey(
    project: Project,
    paths: Iterable[str],
    rules: Selection | None,
    progress: Progress,
    meanwhile: Callable[[], object],
) -> Survey:
    tree, cache = project.tree, project.cache
    found: dict[str, _Found] = {}
    packed: dict[str, bytes] = {}
    tasks: dict[str, Task] = {}
    skipped, left_out = [], []
    for path in paths:
        language = language_of(path)
        if language is None or not tree.has(path):
            continue
        try:
            data = _read(tree, path, language, rules)
        except UnmeasurableError as error:
            skipped.append(Omission(path, str(error)))
            continue
        if isinstance(data, str):
            left_out.append(Omission(path, data))
            continue
        key = measurement_key(data, language.dialect)
        found[path] = _Found(language, key)
        if known := cache.get(key):
            packed[key] = known
        else:
            tasks[key] = Task(key, data, language)
    packed |= _measure(list(tasks.values()), cache, project.options.jobs, progress, meanwhile)
    files, failed = _unpack_all(found, packed, rules is None or rules.include_tests)
    return Survey(tuple(files), tuple(sorted(skipped + failed)), tuple(left_out))


def _read(tree: Tree, path: str, language: Language, rules: Selection | None) -> bytes | str:
    """The file's content, or the reason to leave it out."""
    if rules and (reason := rules.by_name(path) or (tree.is_link(path) and LINK)):
        return reason
    if not language.readable:
        raise UnmeasurableError(f"{language.name} is not supported")
    data = tree.read(path, MAX_BYTES)
    return (rules and rules.by_content(path, data)) or data


def _measure(
    tasks: Sequence[Task],
    cache: Cache,
    jobs: int | None,
    progress: Progress,
    meanwhile: Callable[[], object],
) -> dict[str, bytes]:
    # A connection to SQLite must not be carried across a fork.
    cache.close()
    results = []
    try:
        for result in measure_all(tasks, jobs, meanwhile):
            results.append(result)
            progress("Measuring", len(results), len(tasks))
    finally:
        cache.put({result.key: result.packed for result in results if result.lasting})
    return {result.key: result.packed for result in results}


def _unpack_all(
    found: Mapping[str, _Found], packed: Mapping[str, bytes], with_tests: bool
) -> tuple[list[SourceFile], list[Omission]]:
    files, failed = [], []
    for path, (language, key) in found.items():
        outcome = unpack(packed[key])
        if isinstance(outcome, str):
            failed.append(Omission(path, outcome))
        else:
            files.append(_source_file(path, language, outcome, with_tests))
    return files, failed


def _source_file(path: str, language: Language, found: Measurement, with_tests: bool) -> SourceFile:
    functions = tuple(f for f in found.functions if with_tests or not f.is_test)
    lines = found.lines - (0 if with_tests else found.test_lines)
    return SourceFile(path, language.name, lines, found.vocabulary, functions, found.doubt)
