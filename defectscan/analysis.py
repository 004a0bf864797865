"""The one object that answers questions about a project, for the commands and for programs."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self, TypedDict, Unpack, overload

from defectscan.errors import CancelledError, UserError, describe_os_error
from defectscan.pipeline.project import Options, locate_project, require_path
from defectscan.pipeline.scope import common_path
from defectscan.ranking.workspace import Workspace
from defectscan.records import Progress, no_progress

# Each method imports what it alone needs, since a hook pays for every module that it loads.
if TYPE_CHECKING:
    from defectscan.backtest.records import Backtest
    from defectscan.gate.before_edit import Brief
    from defectscan.gate.records import Replay, Verdict
    from defectscan.gate.review.records import Briefing
    from defectscan.ranking.explanation import Explanation
    from defectscan.ranking.records import Scan

AnyPath = str | os.PathLike[str]
AnyPaths = AnyPath | Iterable[AnyPath]


class SharedOptions(TypedDict, total=False):
    """The options that hold for all that is read of a project."""

    include_tests: bool
    exclude: str | Iterable[str]
    no_cache: bool
    jobs: int | None


class ExplainKeywords(TypedDict, total=False):
    coverage: AnyPaths
    model: str | None
    no_history: bool


class Analysis:
    """A project's survey, history and ranking, held from one question to the next.

    Any thread may ask, and the questions take turns. Each method takes its command's options as
    keywords, returns records with the fields of the command's JSON, and raises UserError where
    the command exits 2. `progress` is called in the asking thread, with the name of a step and
    how many of how many of its parts are done.
    """

    def __init__(
        self, root: AnyPath, *, progress: Progress = no_progress, **shared: Unpack[SharedOptions]
    ) -> None:
        """Relative paths start at `root`."""
        require_path(Path(root))
        full = Path(os.path.abspath(root))
        self._open(full, full if full.is_dir() else full.parent, progress, shared)

    @classmethod
    def around(
        cls, paths: AnyPaths = (), progress: Progress = no_progress, **shared: Unpack[SharedOptions]
    ) -> Self:
        """Open the project that holds `paths`. Relative paths start at the current folder."""
        analysis = cls.__new__(cls)
        analysis._open(common_path(as_paths(paths)), Path(), progress, shared)
        return analysis

    def _open(self, path: Path, start: Path, progress: Progress, shared: SharedOptions) -> None:
        self._path, self._start, self._progress = Path(os.path.abspath(path)), start, progress
        self._turn = threading.RLock()
        # A question is cancelled once `cancel` has been called more often than when it was asked.
        self._cancellations = self._cancellations_when_asked = 0
        with _user_errors():
            self._workspace = Workspace(locate_project(path), _options(**shared), self._report)

    @property
    def root(self) -> Path:
        return self._workspace.root

    def scan(
        self,
        path: AnyPaths = ".",
        *,
        top: int | None = None,
        functions: bool = False,
        budget: int | None = None,
        since: str | None = None,
        coverage: AnyPaths = (),
        folders: bool = False,
        model: str | None = None,
        train: bool = False,
        rev: str | None = None,
        no_history: bool = False,
        riskiest_only: bool = False,
    ) -> Scan:
        """Rank files and their functions. With `functions` or `budget`, `top` counts functions.

        With `riskiest_only`, a file holds just the functions that a table names beside it.
        """
        from defectscan.ranking.scan import ScanOptions, scan

        require_positive(top=top, budget=budget)
        reports = as_paths(coverage)
        options = ScanOptions(
            revision=rev,
            method=_method(model),
            train=train,
            with_history=not no_history,
            top=top,
            functions=functions or budget is not None,
            budget=budget,
            since=since,
            coverage=self._paths(reports),
            typed_coverage=reports,
            folders=folders,
            riskiest_only=riskiest_only,
        )
        with self.asking() as workspace:
            return scan(workspace, self._paths(path) or [self._start], options)

    @overload
    def explain(
        self, path: AnyPath, *, brief: Literal[True], **options: Unpack[ExplainKeywords]
    ) -> Brief: ...
    @overload
    def explain(
        self, path: AnyPath, *, brief: Literal[False] = False, **options: Unpack[ExplainKeywords]
    ) -> Explanation: ...
    @overload
    def explain(
        self, path: AnyPath, *, brief: bool, **options: Unpack[ExplainKeywords]
    ) -> Explanation | Brief: ...
    def explain(
        self,
        path: AnyPath,
        *,
        brief: bool = False,
        coverage: AnyPaths = (),
        model: str | None = None,
        no_history: bool = False,
    ) -> Explanation | Brief:
        """Say why a file, or `FILE:FUNCTION`, ranks where it does, or what to know to edit it."""
        from defectscan.gate import before_edit
        from defectscan.pipeline.locate import split_target
        from defectscan.ranking.explain import explain
        from defectscan.ranking.target import ExplainOptions, Target

        file, name = split_target(os.fspath(path), lambda p: os.path.exists(self._start / p))
        options = ExplainOptions(_method(model), not no_history, self._paths(coverage))
        with self.asking() as workspace:
            target = Target(workspace, self._start / file, name, options)
            return before_edit.brief(target) if brief else explain(target)

    @overload
    def check(
        self, *, staged: bool = False, worktree: bool = False, base: str | None = None, replay: int
    ) -> Replay: ...
    @overload
    def check(
        self,
        *,
        staged: bool = False,
        worktree: bool = False,
        base: str | None = None,
        warn_only: bool = False,
        replay: None = None,
        environment: Mapping[str, str] = {},
    ) -> Verdict: ...
    def check(
        self,
        *,
        staged: bool = False,
        worktree: bool = False,
        base: str | None = None,
        warn_only: bool = False,
        replay: int | None = None,
        environment: Mapping[str, str] = {},
    ) -> Verdict | Replay:
        """Judge a change. A failed gate raises nothing, with `warn_only` or not: see `passed`.

        `environment` holds the variables by which pre-commit or a CI service names a change.
        """
        from defectscan.gate.check import check
        from defectscan.gate.range import Request

        require_positive(replay=replay)
        if replay is not None and (staged or worktree or base is not None):
            raise UserError(
                "--replay judges past commits, so it takes no --staged, --worktree or --base."
            )
        with self.asking() as workspace:
            if replay is not None:
                from defectscan.gate.replay import replay as replay_commits

                return replay_commits(workspace, replay)
            verdict = check(workspace, Request(staged, base, worktree, None, environment))
        verdict.warn_only = warn_only
        return verdict

    def review(
        self,
        commits: str | None = None,
        *,
        staged: bool = False,
        worktree: bool = False,
        base: str | None = None,
        coverage: AnyPaths = (),
        environment: Mapping[str, str] = {},
    ) -> Briefing:
        """Brief the reviewer of a change. `commits` is a commit, or `A..B`."""
        from defectscan.gate.range import Request
        from defectscan.gate.review.brief import review

        request = Request(staged, base, worktree, commits, environment)
        with self.asking() as workspace:
            return review(workspace, request, self._paths(coverage))

    def backtest(
        self,
        path: AnyPath = ".",
        *,
        months: int = 12,
        model: str | None = None,
        train: bool = False,
    ) -> Backtest:
        """Rank the project as it was `months` ago, and judge that on the fixes that followed."""
        from defectscan.backtest.run import BacktestOptions, backtest

        require_positive(months=months)
        options = BacktestOptions(months, _method(model), train)
        with self.asking() as workspace:
            return backtest(workspace, self._start / path, options)

    def refresh(self, paths: AnyPaths | None = None) -> None:
        """Take in what has changed on disk and in git.

        A changed file is noticed by its size and times. `paths` are read again in any case.
        """
        named = [Path(os.path.realpath(path)) for path in self._paths(paths or ())]
        with self._turn, _user_errors():
            # A deleted work tree must not be taken for a part of the project around it.
            require_path(root := self.root)
            inside = [path.relative_to(root) for path in named if path.is_relative_to(root)]
            self._workspace.refresh(locate_project(self._path), map(Path.as_posix, inside))

    def cancel(self) -> None:
        """From any thread, make the questions that run or wait now raise CancelledError."""
        self._cancellations += 1

    def close(self) -> None:
        """Cancel the questions of other threads, and give back the memory."""
        self.cancel()
        with self._turn:
            self._workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @contextmanager
    def asking(self) -> Iterator[Workspace]:
        """Give one question the workspace to itself. This is for defectscan's own commands."""
        asked = self._cancellations
        with self._turn, _user_errors():
            self._cancellations_when_asked = asked
            self._stop_if_cancelled()
            try:
                yield self._workspace
            finally:
                self._workspace.rest()

    def _report(self, task: str, done: int, total: int) -> None:
        self._stop_if_cancelled()
        self._progress(task, done, total)

    def _stop_if_cancelled(self) -> None:
        if self._cancellations > self._cancellations_when_asked:
            raise CancelledError("The question was cancelled.")

    def _paths(self, paths: AnyPaths) -> list[Path]:
        return [self._start / path for path in as_paths(paths)]


def require_positive(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and count < 1:
            raise UserError(f"{name} is {count}. Give 1 or more.")


def _options(
    include_tests: bool = False,
    exclude: str | Iterable[str] = (),
    no_cache: bool = False,
    jobs: int | None = None,
) -> Options:
    require_positive(jobs=jobs)
    patterns = (exclude,) if isinstance(exclude, str) else tuple(exclude)
    return Options(include_tests, patterns, not no_cache, jobs)


def _method(model: str | None) -> str | None:
    from defectscan.model.store import known_method

    return None if model is None else known_method(model.lower())


def as_paths(paths: AnyPaths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(p) for p in paths]


@contextmanager
def _user_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(describe_os_error(error)) from error
