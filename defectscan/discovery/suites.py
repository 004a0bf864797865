"""Tests that their paths do not give away, and product code that only sounds like a test."""

import re
from functools import cache

from defectscan.discovery.conventions import (
    TEST,
    is_likely_test,
    kind_of_folder,
    sure_kind,
    telling_folder,
)
from defectscan.discovery.folders import Folders, folders_down_to, sample_source

# `parser_tests` holds tests, and `ab_tests` is a feature. So are specifications and encryption.
_DOUBTFUL_FOLDER = re.compile(r"(?i:.+[-_.]tests?|specs?|e2e)|.*[a-z]Tests?")
_MODULE_MANIFESTS = ("pom.xml", "build.gradle", "build.gradle.kts", "Cargo.toml", "package.json")
# Compiled at its first use, which most runs never reach.
_USES_A_FRAMEWORK = r"""(?mx)
      \b( unittest | pytest | TestCase | junit | testng | kotest | scalatest | XCTest | RSpec
        | [Mm]initest | Xunit | NUnit | PHPUnit | gtest | vitest | testing\.(T|B|TB) | Test::More
        | munit | specs2 | scalacheck | utest | weaver | zio\.test | QuickSpec | shunit2
        | (EXPECT|ASSERT)_[A-Z]+ | assert(Equals?|True|That|_equal|_eq) )\b
    | \bTEST(_F|_P|_CASE)?\( | ^(int\ )?main\( | ^\#include\ ["<](\S+/)?test
    | @Test\b | \[(Test|Fact|Theory|TestMethod)\b | \#\[(\w+::)?test\b | \#\[cfg\(test\)
    | ^[\ \t]*(async\ )?def\ test_ | ^[\ \t]*(describe|it|test)(\.\w+)?[(\ ]\s*["'`]
    | ^[\ \t]*describe\ [A-Z] | ^Describe\ | \bexpect\(.*\)\.to
    | (from\ |require[(\ ])["']((node:)?(assert|test)|ava|tape?|chai|@playwright/test|\w+_helper)\b
    """
_TEST_IN_NAME = re.compile(r"^test[-_]|([-_](tests?|spec)|Test|IT|Spec|Suite)(?=\.\w+$)")

_ONLY_FOR_TESTS = r"cfg\(\s*(?:all\(\s*(?:[^()]*,\s*)?)?test\s*[,)]"
_RUST_TEST_MODULE = re.compile(
    rf"(?m)^[ \t]*#\[{_ONLY_FOR_TESTS}[^\]]*\]\s*((?:#\[[^\]]*\]\s*|//.*\s*)*)"
    r"(?:pub(?:\([^)]*\))?\s+)?mod\s+(\w+)\s*;"
)
_RUST_PATH = re.compile(r'#\[path\s*=\s*"(?:\./)?([^"]+)\.rs"')
_RUST_TEST_FILE = re.compile(rf"(?m)^#!\[{_ONLY_FOR_TESTS}".encode())
_GO_TEST_HELPER = re.compile(rb"(?m)^func .*\btesting\.(T|B|TB)\b")


class Tests:
    def __init__(self, folders: Folders) -> None:
        self._folders = folders
        self._is_below_tests = cache(self._find_below_tests)
        self._holds_tests = cache(self._find_tests)
        self._rust_test_modules = cache(self._find_rust_test_modules)

    def holds(self, path: str) -> bool:
        """Whether a file whose name is not enough proves to be a test."""
        return (
            self._is_below_tests(telling_folder(path))
            or (is_likely_test(path) and self._lives_up_to_its_name(path))
            or (path.endswith(".rs") and self._is_rust_test_module(path))
        )

    def _lives_up_to_its_name(self, path: str) -> bool:
        """It stands beside the file that it tests, or it uses a test framework."""
        folder, slash, name = path.rpartition("/")
        tested = _TEST_IN_NAME.sub("", name)
        if tested != name and self._folders.has(folder + slash + tested):
            return True
        text = self._folders.text(path)
        # Of a file that is gone, only the name is left to go by.
        return text is None or bool(re.search(_USES_A_FRAMEWORK, text))

    def _find_below_tests(self, folder: str) -> bool:
        return any(
            _DOUBTFUL_FOLDER.fullmatch(name) and self._holds_tests(parent, name)
            for parent, name in folders_down_to(folder)
        )

    def _find_tests(self, parent: str, name: str) -> bool:
        """Whether most of a folder's source is tests, so that the rest are their helpers."""
        if name == "e2e" and self._folders.has(f"{parent}package.json"):
            return True
        folder = f"{parent}{name}/"
        if self._is_test_module(parent, name):
            return True
        # A feature has tests of its own too, which say nothing of the folder around them.
        sample = sample_source(
            [
                path
                for path in self._folders.below(folder)
                if not kind_of_folder(telling_folder(path)) and not path.endswith("_test.go")
            ]
        )
        tests = sum(
            sure_kind(path) == TEST
            or bool(re.search(_USES_A_FRAMEWORK, self._folders.text(path) or ""))
            for path in sample
        )
        return 2 * tests > len(sample)

    def _is_test_module(self, parent: str, name: str) -> bool:
        """Whether it is built on its own, as `shop-test` beside `shop-core` is."""
        family = re.match(r"[^-_.]+[-_.]", name)
        if not family or not self._folders.holds_any(f"{parent}{name}/", _MODULE_MANIFESTS):
            return False
        return any(
            path.startswith((parent + family[0], f"{parent}{family[0][:-1]}/"))
            and not path.startswith(f"{parent}{name}/")
            for path in self._folders.below(parent)
        )

    def _is_rust_test_module(self, path: str) -> bool:
        """Whether `#[cfg(test)] mod name;` brings in the file, or a module above it."""
        modules = folders_down_to(path.removesuffix(".rs") + "/")
        return any(name in self._rust_test_modules(parent) for parent, name in modules)

    def _find_rust_test_modules(self, folder: str) -> set[str]:
        parents = [f"{folder}{name}.rs" for name in ("mod", "lib", "main")] + [f"{folder[:-1]}.rs"]
        return {
            moved[1] if (moved := _RUST_PATH.search(attributes)) else name
            for parent in parents
            for attributes, name in _RUST_TEST_MODULE.findall(self._folders.text(parent) or "")
        }


def is_test_by_content(path: str, data: bytes) -> bool:
    """Whether the file itself says that only tests use it."""
    if path.endswith(".rs"):
        return bool(_RUST_TEST_FILE.search(data))
    return path.endswith(".go") and "test" in path and bool(_GO_TEST_HELPER.search(data))
