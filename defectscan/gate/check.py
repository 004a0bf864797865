"""Judging one change."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from defectscan.cache import open_cache
from defectscan.config import load_config
from defectscan.discovery.selection import Selection
from defectscan.discovery.trees import StoredTree, Tree, WorkTree
from defectscan.errors import UserError
from defectscan.gate.changed_files import ChangedFiles
from defectscan.gate.judge import judge
from defectscan.gate.past import GitPast
from defectscan.gate.range import Range, find_range, refuse_conflicts
from defectscan.gate.records import Verdict
from defectscan.gate.rule import Rule
from defectscan.gate.sources import Sources
from defectscan.git.changes import has_object, list_index, read_diff
from defectscan.git.log import Change
from defectscan.git.objects import BlobReader, list_revision
from defectscan.git.repository import Repository, find_repository
from defectscan.history.fixes.rule import FixRule
from defectscan.model.store import choose_model
from defectscan.storage import PROJECT_FOLDER

# Fewer files than this are measured here, which keeps their tokens at hand.
_MANY_FILES = 24
_NOTHING = (
    "nothing is staged, and neither pre-commit, GitHub nor GitLab names a base. "
    "Stage a change, or give --base"
)


class Gate:
    """A repository, and the configuration and the model by which its changes are judged."""

    def __init__(
        self,
        repository: Repository,
        sources: Sources,
        tree: Tree,
        read: Callable[[str], bytes | None],
    ) -> None:
        """`tree` holds the `.gitattributes`, and `read` gives the configuration and the model."""
        config = load_config(read)
        model = choose_model(read)
        self.repository = repository
        self.sources = sources
        self.rule = Rule(model, config.gate, config.include_tests)
        self._model = model
        self._selection = Selection(tree, config)
        self._fix_rule = FixRule(config.fix_pattern)

    def sort(self, diffs: Sequence[Sequence[Change]]) -> ChangedFiles:
        return ChangedFiles(diffs, self._selection, self.sources)

    def past(self, files: ChangedFiles, parents: Sequence[str]) -> GitPast:
        return GitPast(self.repository, parents, files.edits, self._fix_rule, files.open)

    def verdict(self, files: ChangedFiles, parents: Sequence[str], scope: str) -> Verdict:
        past = self.past(files, parents)
        findings = judge(files.views, self.rule, past)
        unpaired = files.unpaired
        return Verdict(
            scope=scope,
            model=self._model.summary(),
            files=sum(not source.failure for source in files.judged.values()),
            findings=tuple(f for f in findings if f.after.path not in unpaired),
            skipped=tuple(files.skipped),
            left_out=tuple(files.left_out),
            notes=(*self._model.notes, *past.notes),
        )


def check(folder: Path, staged: bool = False, base: str | None = None) -> Verdict:
    repository = require_repository(folder)
    index, conflicts = list_index(repository)
    refuse_conflicts(conflicts)
    change = find_range(repository, staged, base)
    with open_sources(repository) as (blobs, sources):
        if change and change.authority:
            gate = _gate_of_base(repository, sources, blobs, change.authority)
        else:
            gate = _gate_of_index(repository, sources, StoredTree(index, blobs))
        if change is None:
            return gate.verdict(gate.sort([()]), (), _NOTHING)._replace(judged=False)
        return _judge(gate, change)


def require_repository(folder: Path) -> Repository:
    repository = find_repository(folder)
    if repository is None:
        raise UserError(f"{folder} is not in a git repository, and check judges a change in one.")
    return repository


@contextmanager
def open_sources(repository: Repository) -> Iterator[tuple[BlobReader, Sources]]:
    with closing(BlobReader(repository)) as blobs, closing(open_cache()) as cache:
        yield blobs, Sources(blobs, cache)


def _gate_of_base(repository: Repository, sources: Sources, blobs: BlobReader, base: str) -> Gate:
    """A change cannot loosen its own gate, so the rules are those of its base."""
    tree = StoredTree(list_revision(repository, base), blobs)
    try:
        return Gate(repository, sources, tree, tree.read_project_file)
    except UserError as error:
        raise UserError(f"In the base, {base[:10]}: {error}") from error


def _gate_of_index(repository: Repository, sources: Sources, index: StoredTree) -> Gate:
    """The rules as pre-commit would leave them: staged if tracked, and else as they are on disk."""
    disk = WorkTree(repository.root, repository)

    def read(path: str) -> bytes | None:
        is_stored = index.has(path) and not index.is_link(path)
        return (index if is_stored else disk).read_project_file(path)

    return Gate(repository, sources, index, read)


def _judge(gate: Gate, change: Range) -> Verdict:
    diffs = [read_diff(gate.repository, p, change.commit) for p in change.parents or [None]]
    files = gate.sort(diffs)
    if len(files.judged) >= _MANY_FILES:
        gate.sources.measure_ahead(files.judged.values())
    verdict = gate.verdict(files, change.parents, change.scope)
    if change.commit is None and len(change.parents) > 1:
        refuse_conflicts(files.with_conflict_markers())
    for source in files.failed:
        if not has_object(gate.repository, source.blob):
            raise UserError(
                f"This partial clone lacks a version of {source.path}, and defectscan fetches "
                "nothing. Clone without --filter, or let 'git diff' of the change fetch it."
            )
    if change.authority and any(c.path.startswith(f"{PROJECT_FOLDER}/") for c in diffs[0]):
        note = f"The change edits {PROJECT_FOLDER}/, which takes effect once it is in the base."
        return verdict._replace(notes=(*verdict.notes, note))
    return verdict
