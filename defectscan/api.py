"""defectscan's commands, for Python programs.

Each function takes a path, and its command's options as keywords. It returns records with the
fields of the command's JSON, prints nothing, and raises UserError where the command exits 2.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypedDict, Unpack, overload

from defectscan.backtest import run as backtesting
from defectscan.errors import UserError, describe_os_error
from defectscan.gate import check as checking
from defectscan.gate import replay as replaying
from defectscan.gate.range import Request
from defectscan.gate.review import brief
from defectscan.model.store import known_method
from defectscan.pipeline.project import Options
from defectscan.ranking import explain as explaining
from defectscan.ranking import scan as scanning
from defectscan.records import no_progress
from defectscan.report.backtest import data as backtest_data
from defectscan.report.backtest.data import BacktestDocument
from defectscan.report.check import data as check_data
from defectscan.report.check.data import CheckDocument, ReplayDocument
from defectscan.report.explain import data as explain_data
from defectscan.report.explain.data import ExplainDocument
from defectscan.report.review import data as review_data
from defectscan.report.review.data import ReviewDocument
from defectscan.report.scan import data as scan_data
from defectscan.report.scan.data import ScanDocument

__all__ = [
    "BacktestDocument",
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

AnyPath = str | os.PathLike[str]
AnyPaths = AnyPath | Iterable[AnyPath]


class SharedOptions(TypedDict, total=False):
    """The keywords that every function takes."""

    include_tests: bool
    exclude: str | Iterable[str]
    no_cache: bool
    jobs: int | None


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
    """Rank files and their functions. As in JSON, `functions` changes nothing: both are there."""
    what = scanning.ScanOptions(
        revision=rev,
        method=_method(model),
        train=train,
        with_history=not no_history,
        top=top,
        budget=budget,
        since=since,
        coverage=_paths(coverage),
        folders=folders,
    )
    with _user_errors():
        return scan_data.document(scanning.scan(_paths(path), what, _options(**shared)))


def explain(
    path: AnyPath,
    *,
    coverage: AnyPaths = (),
    model: str | None = None,
    no_history: bool = False,
    **shared: Unpack[SharedOptions],
) -> ExplainDocument:
    """Say why a file, or `FILE:FUNCTION`, ranks where it does."""
    what = explaining.ExplainOptions(_method(model), not no_history, _paths(coverage))
    with _user_errors():
        return explain_data.document(explaining.explain(os.fspath(path), what, _options(**shared)))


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
    request, how = Request(staged, base, worktree), _options(**shared)
    with _user_errors():
        if replay is None:
            return check_data.document(checking.check(Path(path), request, how))
        if request != Request():
            raise UserError("replay judges past commits, so it takes no staged, worktree or base.")
        _require_positive("replay", replay)
        return check_data.replay_document(replaying.replay(Path(path), replay, how))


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
    request, how = Request(staged, base, worktree, commits), _options(**shared)
    with _user_errors():
        return review_data.document(brief.review(Path(path), request, _paths(coverage), how))


def backtest(
    path: AnyPath = ".",
    *,
    months: int = 12,
    model: str | None = None,
    train: bool = False,
    **shared: Unpack[SharedOptions],
) -> BacktestDocument:
    """Rank the project as it was `months` ago, and judge that on the fixes that followed."""
    _require_positive("months", months)
    what, how = backtesting.BacktestOptions(months, _method(model), train), _options(**shared)
    with _user_errors():
        return backtest_data.document(backtesting.backtest(Path(path), what, how, no_progress))


def _options(
    include_tests: bool = False,
    exclude: str | Iterable[str] = (),
    no_cache: bool = False,
    jobs: int | None = None,
) -> Options:
    _require_positive("jobs", jobs)
    patterns = [exclude] if isinstance(exclude, str) else list(exclude)
    return Options(include_tests, patterns, not no_cache, jobs)


def _paths(paths: AnyPaths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(p) for p in paths]


def _method(model: str | None) -> str | None:
    return None if model is None else known_method(model.lower())


def _require_positive(name: str, count: int | None) -> None:
    if count is not None and count < 1:
        raise UserError(f"{name} is {count}. Give 1 or more.")


@contextmanager
def _user_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(describe_os_error(error)) from error
