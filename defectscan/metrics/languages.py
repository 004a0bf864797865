"""Which language a file is in. This is on the warm-cache path, so it imports no parser."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from defectscan.metrics.registry import LANGUAGES, PASSED_OVER, KnownLanguage


class Language(NamedTuple):
    name: str
    # Equal bytes in an equal dialect give an equal measurement.
    dialect: str
    readable: bool = True


def _language(known: KnownLanguage) -> Language:
    return Language(known.name, known.dialect, readable=known.dialect != "")


_BY_SUFFIX = {suffix: _language(known) for known in LANGUAGES for suffix in known.suffixes.split()}
_BY_INTERPRETER = {
    program: _language(known) for known in LANGUAGES for program in known.interpreters.split()
}
# Suffixes that say how a script is run, and not what it is written in.
_SCRIPT_SUFFIXES = frozenset(("cgi", "fcgi", "wsgi", "command"))
_SHEBANG = re.compile(rb"(?:\xef\xbb\xbf)?#![ \t]*([^\[\r\n][^\r\n]{0,200})")


@lru_cache(maxsize=1 << 16)
def language_of(path: str) -> Language | None:
    """The language of the file at `path`, or None if it is not source."""
    stem, _, suffix = path.rpartition("/")[2].rpartition(".")
    # `README.ru` is Russian, and `config.ru` is Ruby.
    if not stem or (suffix == "ru" and stem.isupper()):
        return None
    if stem.lower().endswith(".blade"):
        suffix = f"blade.{suffix}"
    # By Unix custom `.C` and `.H` are C++, and on other systems they are C.
    return _BY_SUFFIX.get("h" if suffix == "C" else suffix.lower())


def passed_over_as(path: str) -> str | None:
    """The name or the suffix by which a file is code of a kind that is never measured."""
    name = path.rpartition("/")[2]
    kind = name if name in PASSED_OVER else name[name.rfind(".") :].lower()
    return kind if kind in PASSED_OVER else None


def may_be_script(path: str) -> bool:
    """Whether only a `#!` line can tell the language of the file at `path`."""
    stem, dot, suffix = path.rpartition("/")[2].rpartition(".")
    return not dot or (stem != "" and (suffix.lower() in _SCRIPT_SUFFIXES or suffix.isdigit()))


def language_of_file(path: str, read: Callable[[], bytes]) -> Language | None:
    """As `language_of`, or else by the file's `#!` line.

    `read` gives the file's first 256 bytes or more. It is called only where `may_be_script`.
    """
    if not may_be_script(path):
        return language_of(path)
    if not (line := _SHEBANG.match(read())):
        return None
    # The interpreter may come after `env`, its options and its variables.
    for word in line[1].decode(errors="replace").lower().split():
        program = word.rpartition("/")[2].removesuffix(".exe").rstrip("0123456789.")
        if language := _BY_INTERPRETER.get(program):
            return language
    return Language("This kind of script", "", readable=False)
