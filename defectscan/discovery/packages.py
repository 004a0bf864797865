"""The configuration of a package in a monorepo, which chooses among the files below it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from defectscan.config import (
    CONFIG_FILE,
    PYPROJECT_FILE,
    Config,
    compile_patterns,
    config_of,
    read_settings,
)
from defectscan.errors import UserError
from defectscan.storage import LABEL_FILE, MODEL_FILE

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

Read = Callable[[str], bytes | None]

_READ_IN_A_PACKAGE = ("version", "exclude", "include", "include-tests")


class Package(NamedTuple):
    """The root, or a folder with a configuration of its own. Its patterns start at `folder`."""

    folder: str
    include: "GitIgnoreSpec | None"
    exclude: "GitIgnoreSpec | None"
    include_tests: bool


def package_of(folder: str, config: Config) -> Package:
    include = compile_patterns(config.include, "include")
    exclude = compile_patterns(config.exclude, "exclude")
    return Package(folder, include, exclude, config.include_tests)


def read_package(folder: str, read: Read, above: Package) -> tuple[Package | None, list[str]]:
    """The folder's own rules if it has any, and a note on all of its settings that are not read."""
    notes, tables = [], []
    for name in (folder + PYPROJECT_FILE, folder + CONFIG_FILE):
        try:
            table = read_settings(name, read(name) or b"")
        except UserError as error:
            # One package's mistake must not stop the work on all the others.
            notes.append(f"{name} is not read. {error}")
            continue
        if unread := [f"'{key}'" for key in table if key not in _READ_IN_A_PACKAGE]:
            notes.append(
                f"{name}: {' and '.join(unread)} {'are' if unread[1:] else 'is'} not read. "
                "A package only chooses its files. Set the rest at the repository's root."
            )
        tables.append(table)
    if not any(tables):
        return None, notes
    return package_of(folder, config_of([{"include-tests": above.include_tests}, *tables])), notes


def unread_files(folder: str, read: Read) -> list[str]:
    """A note on the folder's own labels and on its own model, if it has them."""
    return [
        f"{folder}{name} is not read: only the one at the repository's root is."
        for name in (LABEL_FILE, MODEL_FILE)
        if _exists(read, folder + name)
    ]


def _exists(read: Read, path: str) -> bool:
    try:
        return read(path) is not None
    except UserError:
        return True
