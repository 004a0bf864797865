"""The rule, applied to the files of one change."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from functools import partial

from defectscan.discovery.selection import Selection
from defectscan.discovery.trees import StoredTree, Tree
from defectscan.errors import UnmeasurableError
from defectscan.gate.changed_files import ChangedFiles
from defectscan.gate.disk import Disk
from defectscan.gate.judge import judge
from defectscan.gate.past import GitPast
from defectscan.gate.records import Verdict
from defectscan.gate.rule import Rule
from defectscan.gate.settings import Settings
from defectscan.gate.sources import Sources
from defectscan.git.changes import added_lines
from defectscan.git.log import Change
from defectscan.git.objects import BlobReader, list_revision
from defectscan.pipeline.project import Project


class Gate:
    def __init__(self, project: Project, settings: Settings, blobs: BlobReader, disk: Disk) -> None:
        """`project` holds the configuration and the `.gitattributes` by which to judge."""
        self.project = project
        self.repository = blobs.repository
        self.settings = settings
        self.disk = disk
        self.sources = Sources(project, disk.read)
        self._blobs = blobs
        rules = (
            project.tree,
            project.config,
            project.options.exclude,
            project.options.include_tests,
        )
        self._before, self._after = Selection(*rules), Selection(*rules)
        self.rule = Rule(settings.model, project.config.gate, self._after.includes_tests)

    def stored(self, commit: str | None) -> Tree:
        """A commit's files, or none."""
        return StoredTree(list_revision(self.repository, commit) if commit else {}, self._blobs)

    def sort(
        self, diffs: Sequence[Sequence[Change]], parents: Sequence[str], after: Callable[[], Tree]
    ) -> ChangedFiles:
        """Either side's tree is listed only if a file's name leaves a doubt."""
        self._before.look_at(partial(self.stored, next(iter(parents), None)))
        self._after.look_at(after)
        return ChangedFiles(diffs, self._before, self._after, self.sources)

    def past(self, files: ChangedFiles, parents: Sequence[str]) -> GitPast:
        return GitPast(self.project, parents, files, partial(self._added_lines, files))

    def verdict(self, files: ChangedFiles, parents: Sequence[str], scope: str | None) -> Verdict:
        past = self.past(files, parents)
        findings = judge(files.views, self.rule, past)
        unpaired = files.unpaired
        return Verdict(
            scope=scope,
            model=self.settings.model.summary(),
            files=sum(not source.failure for source in files.judged.values()),
            findings=tuple(f for f in findings if f.after.path not in unpaired),
            skipped=tuple(files.skipped),
            left_out=tuple(files.left_out),
            notes=(
                *self.settings.notes,
                *self.settings.model.notes,
                *self._after.notes(files.judged),
                *past.notes,
            ),
            broken=self.settings.broken,
        )

    def _added_lines(self, files: ChangedFiles, path: str) -> set[int]:
        change = files.edits[path]
        # An earlier version that cannot be read is reported where it is measured.
        with suppress(UnmeasurableError):
            if change.status != "A":
                old, new = map(self.sources.lines, (change.old_blob, change.new_blob))
                if not self.disk.holds(change.new_blob):
                    return added_lines(self.repository, change.old_blob, change.new_blob)
                edits = SequenceMatcher(None, old, new).get_opcodes()
                return {n + 1 for tag, _, _, a, b in edits if tag != "equal" for n in range(a, b)}
        return set()
