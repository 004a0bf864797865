"""Measuring a project: which of its files are source, and what each one holds."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from msgspec import UNSET

from defectscan.config import PYPROJECT_FILE
from defectscan.discovery.selection import LINK, content_signs
from defectscan.discovery.trees import ABSENT, LINKED, Tree
from defectscan.errors import UnmeasurableError
from defectscan.metrics.languages import (
    Language,
    language_of,
    language_of_file,
    may_be_script,
    passed_over_as,
)
from defectscan.metrics.limits import MAX_BYTES
from defectscan.pipeline.known_choices import KnownChoices
from defectscan.pipeline.known_files import SCRIPTS, KnownFile, KnownFiles
from defectscan.pipeline.measuring import measure_contents
from defectscan.pipeline.project import Project, selection_of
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
    listed = project.tree.paths if paths is None else list(paths)
    scripts = script_languages(project, listed)
    languages = {p: scripts.get(p) if may_be_script(p) else language_of(p) for p in listed}
    choices, memory = KnownChoices(project), KnownFiles(project)
    found = _survey(project, languages, choices, memory, progress)
    choices.save()
    memory.save()
    unlisted = project.tree.unlisted if paths is None else []
    return found._replace(skipped=tuple(sorted([*found.skipped, *unlisted])))


def survey_named(project: Project, paths: Iterable[str]) -> Survey:
    """Files that the user named. No rule leaves them out."""
    languages = {path: language_in(project.tree, path) for path in sorted(paths)}
    return _survey(project, languages, None, KnownFiles(project), no_progress)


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
    languages: Mapping[str, Language | None],
    choices: KnownChoices | None,
    memory: KnownFiles,
    progress: Progress,
) -> Survey:
    tree = project.tree
    chosen: dict[str, tuple[Language, KnownFile]] = {}
    skipped, left_out = [], []

    def unmeasured() -> Iterator[tuple[str, bytes, Language]]:
        """Sort the files, and give the contents of those that need measuring."""
        for path, language in languages.items():
            if language is None:
                continue
            if choices and (reason := choices.by_name(path)):
                if tree.has(path):
                    left_out.append(Omission(path, reason))
                continue
            if (stamp := tree.stamp(path)) == ABSENT:
                continue
            if choices and stamp == LINKED:
                left_out.append(Omission(path, LINK))
                continue
            if not language.readable:
                skipped.append(Omission(path, f"{language.name} is not supported"))
                continue
            known, data = memory.of(path, stamp), None
            if may_be_script(path) and known.language != language:
                # Its `#!` line was read a moment earlier, and may have been another version's.
                known.language, known.measurement = language, None
            try:
                if known.signs is None:
                    data = tree.read(path, MAX_BYTES)
                    known.signs = content_signs(path, data)
                    memory.note_content(known, data)
                if choices and (reason := choices.rules.by_signs(path, known.signs)):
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
            with_tests = not (choices and outcome.test_lines) or choices.rules.includes_tests(path)
            files.append(_source_file(path, language, outcome, with_tests))
    return Survey(tuple(files), tuple(sorted(skipped)), tuple(left_out))


def script_languages(project: Project, paths: Iterable[str]) -> dict[str, Language]:
    """The language of each of these files that is a script, by its `#!` line."""
    tree, memory, found = project.tree, KnownFiles(project, SCRIPTS), {}
    for path in filter(may_be_script, paths):
        known = memory.of(path, tree.stamp(path))
        # A file that cannot be read today may be readable tomorrow, so that is not remembered.
        with suppress(UnmeasurableError):
            if known.language is UNSET:
                known.language = _script_language(tree, path)
            if known.language:
                found[path] = known.language
    memory.save()
    return found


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
