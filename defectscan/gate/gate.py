"""The rule, applied to the files of one change."""

from collections.abc import Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from functools import partial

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
from defectscan.git.repository import Repository
from defectscan.history.fixes.rule import FixRule
from defectscan.pipeline.project import Project
from defectscan.pipeline.survey import selection_of


class Gate:
    def __init__(
        self, project: Project, repository: Repository, settings: Settings, disk: Disk
    ) -> None:
        """`project` holds the configuration and the `.gitattributes` by which to judge."""
        self.project = project
        self.repository = repository
        self.settings = settings
        self.disk = disk
        self.sources = Sources(project, disk.read)
        self.selection = selection_of(project)
        self.rule = Rule(settings.model, project.config.gate, self.selection.include_tests)

    def sort(self, diffs: Sequence[Sequence[Change]]) -> ChangedFiles:
        return ChangedFiles(diffs, self.selection, self.sources)

    def past(self, files: ChangedFiles, parents: Sequence[str]) -> GitPast:
        added = partial(self._added_lines, files)
        return GitPast(
            self.repository,
            parents,
            files.edits,
            FixRule(self.project.config.fix_pattern),
            files.open,
            added,
        )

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
            notes=(*self.settings.notes, *self.settings.model.notes, *past.notes),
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
