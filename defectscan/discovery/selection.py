"""Deciding, file by file, what is measured and what is left out."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from defectscan.config import PYPROJECT_FILE, Config, compile_patterns
from defectscan.discovery.attributes import Attributes
from defectscan.discovery.conventions import GENERATED, TEST, sure_kind
from defectscan.discovery.copies import Copies
from defectscan.discovery.folders import Folders, folders_down_to
from defectscan.discovery.headers import kind_by_content
from defectscan.discovery.packages import Package, Read, package_of, read_package, unread_files
from defectscan.discovery.suites import Tests, is_test_by_content
from defectscan.discovery.trees import Tree

EXCLUDED = "excluded"
LINK = "link"


class ContentSigns(NamedTuple):
    """What a file's own text says of it, whatever the project's rules make of that."""

    # Whether a machine wrote or packed it.
    kind: str | None
    is_test: bool


def content_signs(path: str, data: bytes) -> ContentSigns:
    return ContentSigns(kind_by_content(path, data), is_test_by_content(path, data))


class Selection:
    """The rules for one project. `by_name` and `by_content` give the reason to leave a file out."""

    def __init__(
        self,
        tree: Tree,
        config: Config,
        exclude: Sequence[str] = (),
        include_tests: bool = False,
        read: Read | None = None,
    ) -> None:
        """`tree` holds the `.gitattributes`. `exclude` is the command line's, which beats all.

        `read` gives the packages' own configuration, where it is not to come from `tree`.
        """
        self._all_tests = include_tests
        self._read = read or tree.read_project_file
        self._attributes = Attributes(tree)
        self._exclude_now = compile_patterns(exclude, "--exclude")
        # For each folder, the packages that it is in, the nearest first.
        self._packages: dict[str, tuple[Package, ...]] = {"": (package_of("", config),)}
        self._notes: dict[str, list[str]] = {}
        self.look_at(lambda: tree)

    def look_at(self, open_tree: Callable[[], Tree]) -> None:
        """Take the evidence on doubtful names from another tree, such as that after a change.

        `open_tree` is called at the first doubt, if there is one. The rules stay as they are.
        """
        folders = Folders(open_tree)
        self._copies, self._tests = Copies(folders), Tests(folders)

    def by_name(self, path: str) -> str | None:
        """By the file's path and the files around it."""
        if self._exclude_now and self._exclude_now.match_file(path):
            return EXCLUDED
        return self._by_rules(path, self._packages_of(path))

    def by_content(self, path: str, data: bytes) -> str | None:
        return self.by_signs(path, content_signs(path, data))

    def by_signs(self, path: str, signs: ContentSigns) -> str | None:
        """As `by_content`, for a caller that has kept what the content said."""
        kind = signs.kind
        if kind and self._attributes.of(path).get(GENERATED) is False:
            kind = None
        if not kind and signs.is_test and not self.includes_tests(path):
            kind = TEST
        return None if kind is None or _is_chosen(path, self._packages_of(path)) else kind

    def includes_tests(self, path: str) -> bool:
        """Whether tests count where this file stands, those within a source file too."""
        return self._all_tests or self._packages_of(path)[0].include_tests

    def notes(self, paths: Iterable[str]) -> list[str]:
        """What is not read of the configuration of the packages that hold these files."""
        folders = {f"{parent}{name}/" for path in paths for parent, name in folders_down_to(path)}
        notes = []
        for folder in sorted(folders):
            self._packages_of(folder)
            found = self._notes[folder] + unread_files(folder, self._read)
            if found and self._is_ours(folder):
                notes += found
        return notes

    def _by_rules(self, path: str, packages: Sequence[Package]) -> str | None:
        if (is_chosen := _is_chosen(path, packages)) is not None:
            return None if is_chosen else EXCLUDED
        attributes = self._attributes.of(path)
        for kind, applies in attributes.items():
            if applies:
                return kind
        guess = self._guess(path)
        if guess is None or attributes.get(guess) is False:
            return None
        return None if guess == TEST and (self._all_tests or packages[0].include_tests) else guess

    def _guess(self, path: str) -> str | None:
        kind = sure_kind(path)
        if kind not in (None, TEST):
            return kind
        return self._copies.kind(path) or kind or (TEST if self._tests.holds(path) else None)

    def _packages_of(self, path: str) -> tuple[Package, ...]:
        folder = path[: path.rfind("/") + 1]
        if folder not in self._packages:
            for parent, name in folders_down_to(folder):
                if (own := f"{parent}{name}/") not in self._packages:
                    self._packages[own] = self._enter(own, self._packages[parent])
        return self._packages[folder]

    def _enter(self, folder: str, above: tuple[Package, ...]) -> tuple[Package, ...]:
        package, self._notes[folder] = read_package(folder, self._read, above[0])
        return (package, *above) if package and self._is_ours(folder) else above

    def _is_ours(self, folder: str) -> bool:
        """The configuration of a copied library or of a test's sample project is not the team's."""
        return not self._by_rules(folder + PYPROJECT_FILE, self._packages_of(folder[:-1]))


def _is_chosen(path: str, packages: Sequence[Package]) -> bool | None:
    """Whether `include` or `exclude` names the file, in the nearest package where either does."""
    for package in packages:
        within = path.removeprefix(package.folder)
        if package.include and package.include.match_file(within):
            return True
        if package.exclude and package.exclude.match_file(within):
            return False
    return None
