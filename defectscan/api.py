"""defectscan's commands, for Python programs.

Each function takes a path, and its command's options as keywords. It returns records with the
fields of the command's JSON, prints nothing, and raises UserError where the command exits 2.
Each opens an `Analysis`, which a program with many questions should hold itself.
"""

import os
from pathlib import Path
from typing import Literal, Unpack, overload

from defectscan.analysis import (
    Analysis,
    AnyPath,
    AnyPaths,
    ExplainKeywords,
    SharedOptions,
    as_paths,
)
from defectscan.backtest.records import Backtest as BacktestDocument
from defectscan.errors import CancelledError, UserError
from defectscan.gate.before_edit import Brief as BriefDocument
from defectscan.gate.records import Replay as ReplayDocument
from defectscan.gate.records import Verdict as CheckDocument
from defectscan.gate.review.records import Briefing as ReviewDocument
from defectscan.pipeline.locate import split_target
from defectscan.pipeline.project import require_path
from defectscan.ranking.explanation import Explanation as ExplainDocument
from defectscan.ranking.records import Scan as ScanDocument

__all__ = [
    "Analysis",
    "BacktestDocument",
    "BriefDocument",
    "CancelledError",
    "CheckDocument",
    "ExplainDocument",
    "ReplayDocument",
    "ReviewDocument",
    "ScanDocument",
    "UserError",
    "backtest",
    "check",
    "explain",
    "review",
    "scan",
]


def scan(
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
    **shared: Unpack[SharedOptions],
) -> ScanDocument:
    """Rank files and their functions. With `functions` or `budget`, `top` counts functions."""
    paths = as_paths(path)
    return Analysis.around(paths, **shared).scan(
        paths,
        top=top,
        functions=functions,
        budget=budget,
        since=since,
        coverage=coverage,
        folders=folders,
        model=model,
        train=train,
        rev=rev,
        no_history=no_history,
    )


class _ExplainKeywords(ExplainKeywords, SharedOptions): ...


@overload
def explain(
    path: AnyPath, *, brief: Literal[True], **options: Unpack[_ExplainKeywords]
) -> BriefDocument: ...
@overload
def explain(
    path: AnyPath, *, brief: Literal[False] = False, **options: Unpack[_ExplainKeywords]
) -> ExplainDocument: ...
def explain(
    path: AnyPath,
    *,
    brief: bool = False,
    coverage: AnyPaths = (),
    model: str | None = None,
    no_history: bool = False,
    **shared: Unpack[SharedOptions],
) -> ExplainDocument | BriefDocument:
    """Say why a file, or `FILE:FUNCTION`, ranks where it does, or what to know to edit it."""
    analysis = Analysis.around(split_target(os.fspath(path))[0], **shared)
    return analysis.explain(
        path, brief=brief, coverage=coverage, model=model, no_history=no_history
    )


@overload
def check(
    path: AnyPath = ".", *, replay: int, **shared: Unpack[SharedOptions]
) -> ReplayDocument: ...
@overload
def check(
    path: AnyPath = ".",
    *,
    staged: bool = False,
    worktree: bool = False,
    base: str | None = None,
    warn_only: bool = False,
    **shared: Unpack[SharedOptions],
) -> CheckDocument: ...
def check(
    path: AnyPath = ".",
    *,
    staged: bool = False,
    worktree: bool = False,
    base: str | None = None,
    warn_only: bool = False,
    replay: int | None = None,
    **shared: Unpack[SharedOptions],
) -> CheckDocument | ReplayDocument:
    """Judge a change. A failed gate raises nothing, with `warn_only` or without: see `passed`."""
    require_path(Path(path))
    analysis = Analysis.around(path, **shared)
    if replay is None:
        return analysis.check(staged=staged, worktree=worktree, base=base, environment=os.environ)
    return analysis.check(staged=staged, worktree=worktree, base=base, replay=replay)


def review(
    path: AnyPath = ".",
    commits: str | None = None,
    *,
    staged: bool = False,
    worktree: bool = False,
    base: str | None = None,
    coverage: AnyPaths = (),
    **shared: Unpack[SharedOptions],
) -> ReviewDocument:
    """Brief the reviewer of a change. `commits` is a commit, or `A..B`."""
    require_path(Path(path))
    analysis = Analysis.around(path, **shared)
    return analysis.review(
        commits,
        staged=staged,
        worktree=worktree,
        base=base,
        coverage=coverage,
        environment=os.environ,
    )


def backtest(
    path: AnyPath = ".",
    *,
    months: int = 12,
    model: str | None = None,
    train: bool = False,
    **shared: Unpack[SharedOptions],
) -> BacktestDocument:
    """Rank the project as it was `months` ago, and judge that on the fixes that followed."""
    return Analysis.around(path, **shared).backtest(path, months=months, model=model, train=train)
