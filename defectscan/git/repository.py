"""Finding a repository and running git in it."""

import hashlib
import os
import re
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from defectscan.errors import UserError

# A scanned tree is not trusted: git may neither run the programs that its configuration names,
# nor fetch what a partial clone lacks.
_OPTIONS = ("--no-pager", "--no-replace-objects", "-c", "core.fsmonitor=")
_SET = {
    "GIT_ALLOW_PROTOCOL": "",
    # In a pipe, git would otherwise write each commit on its own.
    "GIT_FLUSH": "0",
    # Like a replacement, a graft would give a commit other parents in this clone alone.
    "GIT_GRAFT_FILE": "",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
    # glibc would give memory back after each diff and ask for it again, which costs a tenth more.
    "MALLOC_TOP_PAD_": str(16 << 20),
}
# GIT_INDEX_FILE stays: `git commit -a` stages into a temporary index.
_UNSET = (
    "GIT_DIFF_OPTS",
    "GIT_EXTERNAL_DIFF",
    "GIT_GLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
    "GIT_LITERAL_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
)
# These name parts of the user's repository, and would outrank the `--git-dir` of a temporary one.
_PARTS = ("GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_WORK_TREE", "GIT_INDEX_FILE")
# git is asked where all of these are at once, since each call to it costs a hook time.
_OWN_FILES = ("shallow", "objects", "info/attributes", "MERGE_HEAD")


class GitError(UserError):
    """git failed. `output` is what it had written by then."""

    def __init__(self, message: str, output: bytes = b"") -> None:
        super().__init__(message)
        self.output = output


@dataclass(frozen=True)
class Repository:
    root: Path

    def start(self, *arguments: str, quiet: bool = False) -> "subprocess.Popen[bytes]":
        """Start git with a pipe on each stream. `quiet` drops its messages."""
        unset = _UNSET + _PARTS if arguments[0].startswith("--git-dir=") else _UNSET
        environment = {key: value for key, value in os.environ.items() if key not in unset}
        # check-ignore refuses literal pathspecs, and takes plain names anyway.
        literal = () if arguments[0] == "check-ignore" else ("--literal-pathspecs",)
        return subprocess.Popen(
            [_program(), *_OPTIONS, *literal, *arguments],
            cwd=self.root,
            env=environment | _SET,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if quiet else subprocess.PIPE,
        )

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        return self.run_with_warnings(*arguments, stdin=stdin)[0]

    def run_with_warnings(self, *arguments: str, stdin: bytes = b"") -> tuple[bytes, bytes]:
        with self.start(*arguments) as process:
            try:
                output, messages = process.communicate(stdin)
            finally:
                process.kill()
        refuse_if_killed(process)
        if process.returncode:
            cause = " ".join(messages.decode(errors="replace").split()[:80])
            if b"promisor remote" in messages:
                cause = "this partial clone lacks a commit's files. Clone it without --filter."
            raise GitError(f"git {arguments[0]} failed in {self.root}: {cause}", output)
        return output, messages

    def line(self, *arguments: str) -> str:
        return from_git(self.run(*arguments).removesuffix(b"\n"))

    def git_version(self) -> tuple[int, ...]:
        """Such as (2, 39)."""
        return tuple(map(int, re.findall(r"\d+", self.line("version"))[:2]))

    def find_commit(self, reference: str) -> str | None:
        """The id of the commit that `reference` names, if there is one."""
        if reference.startswith(("-", "^")) or "\0" in reference:
            return None
        try:
            # `:/text` would take the suffix below for a part of its text.
            if reference.startswith(":"):
                reference = self.line("rev-parse", "--verify", "--quiet", reference)
            return self.line("rev-parse", "--verify", "--quiet", f"{reference}^{{commit}}")
        except GitError:
            return None

    def commit(self, reference: str) -> str:
        """As `find_commit`, for a reference that the user gave."""
        found = self.find_commit(reference)
        if found is None:
            raise UserError(
                f"'{reference}' names no commit in {self.root}. "
                "Check the spelling, or fetch it first."
            )
        return found

    def empty_tree(self) -> str:
        """Its id depends on the repository's hash function."""
        return self.line("hash-object", "-t", "tree", "--stdin")

    def git_path(self, name: str) -> Path:
        """Where git keeps one of its own files. In a linked worktree that is not `.git/name`."""
        return self.root / (self._own_files.get(name) or self.line("rev-parse", "--git-path", name))

    @cached_property
    def _own_files(self) -> dict[str, str]:
        options = [word for name in _OWN_FILES for word in ("--git-path", name)]
        paths = self.line("rev-parse", *options).split("\n")
        # A folder's name may hold a line break.
        return dict(zip(_OWN_FILES, paths, strict=True)) if len(paths) == len(_OWN_FILES) else {}

    @cached_property
    def settings(self) -> dict[str, str]:
        """git's configuration, which is read once. Sections and keys are in lower case."""
        entries = from_git(self.run("config", "-z", "--list")).split("\0")[:-1]
        parts = (entry.partition("\n") for entry in entries)
        return {key: value if has_value else "true" for key, has_value, value in parts}

    def refresh(self) -> None:
        """Ask git again for all that is read only once, when it is next needed."""
        for name in ("settings", "_own_files", "has_replacements"):
            vars(self).pop(name, None)

    def shallow_commits(self) -> frozenset[str]:
        """The commits whose parents a shallow clone lacks."""
        path = self.git_path("shallow")
        return frozenset(path.read_text().split()) if path.is_file() else frozenset()

    @cached_property
    def has_replacements(self) -> bool:
        """Whether `git replace` has been used here."""
        return bool(self.run("rev-parse", "--glob=refs/replace"))

    def is_sparse(self) -> bool:
        return self._is_set("core.sparsecheckout")

    def partial_clone_id(self) -> str:
        """A name for a clone that was made or fetched with `--filter`, or else ''.

        git marks each pack of such a fetch. While the oldest mark stays, the clone only gains
        objects. One that is made again in the same place has other marks, and may hold less.
        """
        marks = []
        for mark in self.git_path("objects").resolve().glob("pack/*.promisor"):
            # git may be repacking.
            with suppress(FileNotFoundError):
                marks.append((mark.stat().st_mtime_ns, str(mark)))
        return hashlib.sha256(ascii(min(marks)).encode()).hexdigest()[:24] if marks else ""

    def ignores_case(self) -> bool:
        return self._is_set("core.ignorecase")

    def _is_set(self, setting: str) -> bool:
        return self.settings.get(setting, "").lower() not in ("", "false", "no", "off", "0")

    def attribute_files(self) -> tuple[bytes, bytes]:
        """The attributes that no commit holds: the user's own, and this clone's."""
        home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        named = self.settings.get("core.attributesfile", f"{home}/git/attributes")
        users = self.root / os.path.expanduser(named)
        return _read_if_there(users), _read_if_there(self.git_path("info/attributes"))

    def ignores(self, path: str) -> bool:
        try:
            self.run("check-ignore", "-z", "--stdin", stdin=for_git(f"./{path}"))
        except GitError:
            return False
        return True


def from_git(data: bytes) -> str:
    """As `os.fsdecode`, which on Windows refuses a name that was committed in another encoding."""
    return data.decode(sys.getfilesystemencoding(), "surrogateescape")


def for_git(text: str) -> bytes:
    """The bytes that `from_git` was given."""
    return text.encode(sys.getfilesystemencoding(), "surrogateescape")


def _program() -> str:
    """Windows looks for a bare name in the current folder first, which may be the scanned one."""
    if sys.platform == "win32":
        found = (Path(folder, "git.exe") for folder in os.get_exec_path() if os.path.isabs(folder))
        if program := next(filter(os.path.isfile, found), None):
            return str(program)
        raise FileNotFoundError("git is not on PATH")
    return "git"


def _read_if_there(path: Path) -> bytes:
    try:
        return path.read_bytes() if path.is_file() else b""
    except OSError:
        return b""


def refuse_if_killed(process: "subprocess.Popen[bytes]") -> None:
    """No GitError, since callers take that for git's answer: no such commit, or no such object."""
    if (code := process.wait()) < 0:
        raise UserError(
            f"git was stopped by signal {-code}, perhaps for lack of memory. Run the command again."
        )


def find_repository(folder: Path) -> Repository | None:
    """The repository that holds `folder`. Raises GitError if git refuses to open it."""
    # A hook may get GIT_DIR, and git then takes whichever folder it starts in for the root.
    if "GIT_DIR" in os.environ and folder.is_relative_to(Path.cwd()):
        folder = Path.cwd()
    try:
        return Repository(Path(Repository(folder).line("rev-parse", "--show-toplevel")).resolve())
    except FileNotFoundError as error:
        if any(os.path.exists(above / ".git") for above in (folder, *folder.parents)):
            raise GitError("git is not installed, or is not on PATH.") from error
        return None
    except GitError as error:
        if "not a git repository" in str(error):
            return None
        raise
