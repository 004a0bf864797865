"""The names that functions are shown by: short, and free of the source's literals.

A name goes into reports that people pass on, and a string of the source may be a secret. Stored
labels may still hold the name as the source spells it, so a reader gives both spellings.
"""

import re

from defectscan.records import name_digest

LITERAL = "<literal>"
# The longest name of a closure, and of its own last part.
_LONGEST = 80
_LONGEST_PART = 40
# Each function's name repeats those around it, so without a bound they could fill the memory.
_LONGEST_PREFIX = 500
_GAP = "..."

# It parts the two spellings. No text that a reader is given holds one.
_MARK = "\r"
_QUOTED = re.compile(
    r"""(?x)
      \b[bc]?r(\#+)".*?(?:"\1|$)                    # Rust's raw string, which may hold quotes
    | ("{3}|'{3}).*?(?:\2|$)                        # Groovy's, which may too
    | (?<!operator)(?<!operator")"(?:\\.|[^"\\])*"?  # but not C++'s `operator""_km`
    | (?<![^:.])'(?:\\.|[^'\\])*'                   # but no apostrophe within a name
    """,
    re.DOTALL,
)
_SEPARATOR = re.compile(r"(?<!\.)\.(?!\.)|::")


def respelled(written: str, shown: str) -> str:
    """A part of a name that is shown otherwise than written. It can be joined to other parts."""
    return written if written == shown else _MARK.join(("", written, shown, ""))


def as_written(name: str) -> str:
    return "".join(part for index, part in enumerate(name.split(_MARK)) if index % 3 != 2)


def as_shown(name: str) -> str:
    return "".join(part for index, part in enumerate(name.split(_MARK)) if index % 3 != 1)


def bounded(prefix: str) -> str:
    """The name of a class or a function, to be put before those of the functions in it."""
    return prefix if len(prefix) <= _LONGEST_PREFIX else _GAP


def shown_name(name: str, is_closure: bool) -> tuple[str, int | None]:
    """The name to show, and the checksum of the written one if that differs."""
    shown = written = name
    if _MARK in name:
        shown, written = as_shown(name), as_written(name)
    if '"' in shown or "'" in shown:
        shown = _QUOTED.sub(LITERAL, shown)
    if is_closure and len(shown) > _LONGEST:
        shown = _shortened(shown)
    return shown, None if shown == written else name_digest(written)


def _shortened(name: str) -> str:
    """The outermost names, which say where it is, and its own: `Pool.drain...<map callback>`."""
    separators = list(_SEPARATOR.finditer(name))
    if not separators:
        return name[: _LONGEST - len(_GAP)] + _GAP
    own = name[separators[-1].end() :]
    if len(own) > _LONGEST_PART:
        own = own[: _LONGEST_PART - len(_GAP)] + _GAP
    room = _LONGEST - len(own) - len(_GAP)
    end = max((found.start() for found in separators if found.start() <= room), default=room)
    return name[:end] + _GAP + own
