"""Measuring a project: which of its files are source, and what each one holds."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import UNSET

from defectscan.config import PYPROJECT_FILE
from defectscan.discovery.selection import LINK, Selection, content_signs
from defectscan.discovery.trees import Tree
from defectscan.errors import UnmeasurableError
from defectscan.metrics.languages import (
    Language,
    language_of,
    language_of_file,
    may_be_script,
    passed_over_as,
)
from defectscan.metrics.limits import MAX_BYTES
from defectscan.pipeline.known_files import KnownFile, KnownFiles
from defectscan.pipeline.measuring import measure_contents
from defectscan.pipeline.project import Project
from defectscan.records import Measurement, Omission, Progress, SourceFile, Survey, no_progress
from defectscan.storage import PROJECT_FOLDER

# A larger file without a suffix is a program or data, and each scan would read it for nothing.
_MAX_SCRIPT_BYTES = 1 << 20


def survey(
    project: Project,
    progress: Progress = no_progress,
    paths: Iterable[str] | None = None,
) -> Survey:
    """Every source file of the project, or of `paths`."""
    chosen = project.tree.paths if paths is None else paths
    found = _survey(project, chosen, selection_of(project), progress)
    return found._replace(skipped=tuple(sorted([*found.skipped, *project.tree.unlisted])))


def survey_named(project: Project, paths: Iterable[str]) -> Survey:
    """Files that the user named. No rule leaves them out."""
    return _survey(project, sorted(paths), None, no_progress)


def selection_of(project: Project) -> Selection:
    """The rules by which the project's configuration and options leave files out."""
    options = project.options
    # Like the root's configuration, that of the packages is today's.
    read = project.work_tree.read_project_file
    return Selection(project.tree, project.config, options.exclude, options.include_tests, read)


def count_passed_over(project: Project, paths: Iterable[str]) -> Counter[str]:
    """The project's own code of the kinds that are never measured, by suffix or by name."""
    kinds = {path: kind for path in paths if (kind := passed_over_as(path))}
    if not kinds:
        return Counter()
    rules = selection_of(project)
    return Counter(
        kind
        for path, kind in kinds.items()
        if not language_in(project.tree, path) and not rules.by_name(path)
    )


def package_notes(project: Project) -> list[str]:
    """What the packages of a monorepo set in vain, since only the root's setting is read."""
    settings = [
        path
        for path in project.tree.paths
        if path.endswith(f"/{PYPROJECT_FILE}") or f"/{PROJECT_FOLDER}/" in path
        if project.tree.has(path)
    ]
    return selection_of(project).notes(settings) if settings else []


def _survey(
    project: Project,
    paths: Iterable[str],
    rules: Selection | None,
    progress: Progress,
) -> Survey:
    tree, memory = project.tree, KnownFiles(project)
    chosen: dict[str, tuple[Language, KnownFile]] = {}
    skipped, left_out = [], []

    def unmeasured() -> Iterator[tuple[str, bytes, Language]]:
        """Sort the files, and give the contents of those that need measuring."""
        for path in paths:
            language = _language(tree, path, memory)
            if language is None or not tree.has(path):
                continue
            if rules and (reason := rules.by_name(path) or (LINK if tree.is_link(path) else None)):
                left_out.append(Omission(path, reason))
                continue
            if not language.readable:
                skipped.append(Omission(path, f"{language.name} is not supported"))
                continue
            known, data = memory.of(path), None
            try:
                if known.signs is None:
                    data = tree.read(path, MAX_BYTES)
                    known.signs = content_signs(path, data)
                    memory.note_content(known, data)
                if rules and (reason := rules.by_signs(path, known.signs)):
                    left_out.append(Omission(path, reason))
                    continue
                if known.measurement is None:
                    yield path, tree.read(path, MAX_BYTES) if data is None else data, language
                chosen[path] = language, known
            except UnmeasurableError as error:
                skipped.append(Omission(path, str(error)))

    outcomes = measure_contents(project.cache, unmeasured(), project.options.jobs, progress)
    files = []
    for path, (language, known) in chosen.items():
        outcome = known.measurement or outcomes[path]
        if isinstance(outcome, str):
            skipped.append(Omission(path, outcome))
        else:
            memory.note_measurement(known, outcome)
            with_tests = rules is None or rules.includes_tests(path)
            files.append(_source_file(path, language, outcome, with_tests))
    if rules:
        memory.save()
    return Survey(tuple(files), tuple(sorted(skipped)), tuple(left_out))


def _language(tree: Tree, path: str, memory: KnownFiles) -> Language | None:
    if not may_be_script(path):
        return language_of(path)
    known = memory.of(path)
    if known.language is UNSET:
        # A file that cannot be read today may be readable tomorrow, so that is not remembered.
        try:
            known.language = _script_language(tree, path)
        except UnmeasurableError:
            return None
    return known.language


def language_in(tree: Tree, path: str) -> Language | None:
    """The language of one of the tree's files, by its suffix or by its `#!` line."""
    try:
        return _script_language(tree, path) if may_be_script(path) else language_of(path)
    except UnmeasurableError:
        return None


def _script_language(tree: Tree, path: str) -> Language | None:
    return language_of_file(
        path, lambda: tree.read(path, _MAX_SCRIPT_BYTES) if tree.has(path) else b""
    )


def _source_file(path: str, language: Language, found: Measurement, with_tests: bool) -> SourceFile:
    functions = found.functions
    if found.test_lines and not with_tests:
        functions = tuple(function for function in functions if not function.is_test)
    lines = found.lines - (0 if with_tests else found.test_lines)
    return SourceFile(path, language.name, lines, found.vocabulary, functions, found.doubt)
