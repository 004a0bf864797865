"""Which commits are bug fixes. This is the event whose probability a risk states."""

import re
from collections.abc import Iterable
from functools import lru_cache

from defectscan.discovery.conventions import kind_by_name
from defectscan.git.log import Commit
from defectscan.metrics.languages import language_of

MOST_FILES_IN_A_FIX = 12

_FIX_WORD = re.compile(
    r"""(?ix) (?<![\w/.]) (
        (bug|hot|quick)?-?fix(es|ing)? | fixed(?![- ](size|length|width|point|rate|array)) | bugs?
      | crash(es|ed|ing)? | regressions? | (mem)?leak(s|ed|ing)? | (over|under)flows? | races?
      | deadlocks? | incorrect(ly)? | wrong(ly)? | broken | segfaults? | npe | use.after.free
    ) (?!\w)"""
)
_NOT_A_BUG = re.compile(
    r"""(?ix) (?<![a-z0-9_/]) (
        typos? | spelling | misspell\w* | grammar | wording | docs? | documentation | docstrings?
      | (java|k|go|rust|js|php)docs? | doxygen | readme | changelog | copyright | licen[sc]e
      | (fix\w*|in|in\ a|in\ the|code|wrong|incorrect)\ (some\ |a\ )?comments?
      | typings? | type[ -](hints?|annotations?|check\w*) | (fix\w*[ (:]+)types | mypy | pyright
      | phpstan | (unit)?tests? | testing | flaky | flakiness
      | lint(s|ers?|ing)? | flake8 | ruff | pep8 | clippy | checkstyle | clang-tidy | codespell
      | py(code|doc)style | (code|coding)\ style | style\ fix\w* | -w[a-z-]+\ warnings?
      | fix\w*\ (code\ )?(style|formatting|indentation|whitespaces?)
      | builds? | ci | cmake | makefile | compil(e|ation)\ (errors?|failures?|issues?)
      | (compiler?|compilation|analyzer|gcc|clang|msvc|unused\ \w+|fix\w*)\ (some\ |a\ )?warnings?
      | fix\w*\ compilation
    ) (?![a-z0-9_/])"""
)
# In a conventional subject, the type has the last word.
_OTHER_TYPE = re.compile(
    r"(?i)\s*(revert\b|(feat|docs?|tests?|chore|style|refactor|ci|build|release)(\([^)]*\))?!?:)"
)
# These parts tell when the bug shows, what it is called, or what came with the fix.
_ASIDE = re.compile(
    r"(?i)`[^`]*`|\b(when|while|if|unless)\b.*|(\band|\bwith|[,;+&]) (add\w* )?(\w+ ){0,2}tests?\b"
)
_LONGEST_SUBJECT = 300


class FixRule:
    def __init__(self, pattern: str | None = None) -> None:
        """`pattern` is the project's own, which then decides alone, in any letter case."""
        self.pattern = pattern
        self._pattern = re.compile(pattern, re.IGNORECASE) if pattern else None

    def matches(self, subject: str) -> bool:
        if self._pattern:
            return bool(self._pattern.search(subject))
        subject = subject[:_LONGEST_SUBJECT]
        return bool(_FIX_WORD.search(subject)) and not (
            _OTHER_TYPE.match(subject) or _NOT_A_BUG.search(_ASIDE.sub(" ", subject))
        )

    def is_fix(self, commit: Commit, paths: Iterable[str]) -> bool:
        """`paths` are all that the commit changed."""
        return (
            len(commit.parents) == 1
            and self.matches(commit.subject)
            and sum(map(is_product_source, paths)) <= MOST_FILES_IN_A_FIX
        )


@lru_cache(maxsize=1 << 16)
def is_product_source(path: str) -> bool:
    """By name alone, so that what counts as a fix does not move with a scan's options."""
    return language_of(path) is not None and kind_by_name(path) is None
