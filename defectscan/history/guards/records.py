"""What is known of the tests of a fix."""

from typing import Literal, NamedTuple

from msgspec import Struct

Dropped = Literal["deleted", "skipped"]

NO_TEST = "It came with no test."
NOT_IN_CLONE = "Its tests are not in this clone."


class NamedTest(Struct, frozen=True):
    path: str
    # A function's name, or the string that names the test.
    name: str
    line: int


class Guards(NamedTuple):
    # Those that the fix added come before those that it changed.
    tests: tuple[NamedTest, ...]
    # If there is none, a whole sentence that says why.
    why_none: str | None = None

    @property
    def came_with_test(self) -> bool | None:
        """Whether the fix changed any test, even one that is gone. None if the clone cannot say."""
        return None if self.why_none == NOT_IN_CLONE else self.why_none != NO_TEST


class Definition(NamedTuple):
    """A test in one version of a file, or a group of tests such as a class or a `describe`."""

    name: str
    # The names of the groups around it, the outermost first.
    scope: tuple[str, ...]
    is_group: bool
    # The line of its name. Its text starts at `first`, with its decorators or annotations.
    line: int
    first: int
    last: int
    # A checksum of its code, which its name, its comments and its layout do not move.
    digest: int
    is_skipped: bool

    @property
    def key(self) -> tuple[str, ...]:
        return *self.scope, self.name


class StoredTest(NamedTuple):
    """A test as some commit has it."""

    path: str
    blob: str
    definition: Definition
