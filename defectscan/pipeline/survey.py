"""Measuring a project: which of its files are source, and what each one holds."""

from collections.abc import Iterable, Iterator

from defectscan.config import PYPROJECT_FILE
from defectscan.discovery.selection import LINK, Selection
from defectscan.discovery.trees import Tree
from defectscan.errors import UnmeasurableError
from defectscan.metrics.languages import Language, language_of_file
from defectscan.metrics.limits import MAX_BYTES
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
    languages: dict[str, Language] = {}
    skipped, left_out = [], []

    def contents() -> Iterator[tuple[str, bytes, Language]]:
        for path in paths:
            language = language_in(project.tree, path)
            if language is None or not project.tree.has(path):
                continue
            try:
                data = _read(project.tree, path, language, rules)
            except UnmeasurableError as error:
                skipped.append(Omission(path, str(error)))
                continue
            if isinstance(data, str):
                left_out.append(Omission(path, data))
            else:
                languages[path] = language
                yield path, data, language

    outcomes = measure_contents(project.cache, contents(), project.options.jobs, progress)
    files = []
    for path, outcome in outcomes.items():
        if isinstance(outcome, str):
            skipped.append(Omission(path, outcome))
        else:
            with_tests = rules is None or rules.includes_tests(path)
            files.append(_source_file(path, languages[path], outcome, with_tests))
    return Survey(tuple(files), tuple(sorted(skipped)), tuple(left_out))


def language_in(tree: Tree, path: str) -> Language | None:
    """The language of one of the tree's files, by its suffix or by its `#!` line."""

    def read() -> bytes:
        try:
            return tree.read(path, _MAX_SCRIPT_BYTES) if tree.has(path) else b""
        except UnmeasurableError:
            return b""

    return language_of_file(path, read)


def _read(tree: Tree, path: str, language: Language, rules: Selection | None) -> bytes | str:
    """The file's content, or the reason to leave it out."""
    if rules and (reason := rules.by_name(path) or (tree.is_link(path) and LINK)):
        return reason
    if not language.readable:
        raise UnmeasurableError(f"{language.name} is not supported")
    data = tree.read(path, MAX_BYTES)
    return (rules and rules.by_content(path, data)) or data


def _source_file(path: str, language: Language, found: Measurement, with_tests: bool) -> SourceFile:
    functions = tuple(f for f in found.functions if with_tests or not f.is_test)
    lines = found.lines - (0 if with_tests else found.test_lines)
    return SourceFile(path, language.name, lines, found.vocabulary, functions, found.doubt)
