"""The project's configuration, from `.defectscan/config.toml` and `pyproject.toml`."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import webencodings

from defectscan.errors import UserError

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

CONFIG_FILE = ".defectscan/config.toml"
PYPROJECT_FILE = "pyproject.toml"
FORMAT_VERSION = 1

# Between double quotes TOML has already turned the `\t` of `src\tools` into a tab.
_WINDOWS_PATH = re.compile(r"\\(\w|$)|[\b\t\n\f\r]")

# From 1, so that 0.95, meant as a share, is refused and does not fail every change.
_Percentile = Annotated[float, msgspec.Meta(ge=1, le=100)]
_Count = Annotated[int, msgspec.Meta(ge=0)]


class GateLimits(msgspec.Struct, frozen=True, rename="kebab"):
    """The `gate` table."""

    # A function is tangled if both its branches and its tangle reach this, or its tangle twice it.
    risky_branches: _Count = 25
    # A function within McCabe's limit, a v(g) of 10, never fails.
    min_branches: _Count = 9
    # How much a tangled function may grow in one change.
    branch_margin: _Count = 10
    operand_margin: _Count = 200
    # The margin of a function that had, in the last year, a fix for every so many of its branches.
    branches_per_fix: _Count = 20
    branch_margin_after_fixes: _Count = 5
    # A function also counts as tangled above this percentile of the model. None is above 100.
    limit: _Percentile = 100.0
    limit_after_fixes: _Percentile = 100.0


class Config(msgspec.Struct, frozen=True, rename="kebab"):
    version: int = FORMAT_VERSION
    exclude: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    include_tests: bool = False
    fix_pattern: str | None = None
    # How far back functions are followed. Left out, it goes by how busy the project is.
    function_years: Annotated[int, msgspec.Meta(ge=1, le=8)] | None = None
    gate: GateLimits = GateLimits()


def load_config(read: Callable[[str], bytes | None]) -> Config:
    """`read` gives a project file's bytes. A key in config.toml wins over pyproject.toml's."""
    names = (PYPROJECT_FILE, CONFIG_FILE)
    return config_of([read_settings(name, read(name) or b"") for name in names])


def read_settings(name: str, data: bytes) -> dict[str, Any]:
    """The keys that one file sets, once they have proved valid."""
    if not data:
        return {}
    table: dict[str, Any] = _read_table(name, data)
    _validate(name, table)
    return table


def config_of(tables: Sequence[dict[str, Any]]) -> Config:
    """A later table's key wins."""
    settings: dict[str, Any] = {}
    for table in tables:
        settings |= table | {"gate": settings.get("gate", {}) | table.get("gate", {})}
    return msgspec.convert(settings, Config)


def compile_patterns(patterns: Sequence[str], place: str) -> "GitIgnoreSpec | None":
    """git matches nothing with `./old` or `src\\old`, but nobody who types them means that."""
    if not patterns:
        return None
    # Imported here, since most projects have no pattern.
    from pathspec import GitIgnoreSpec

    for pattern in patterns:
        if _WINDOWS_PATH.search(pattern):
            raise UserError(f"{place}: in '{pattern}', write / between folders, not a backslash.")
    try:
        return GitIgnoreSpec.from_lines(re.sub(r"^(!?)\./", r"\1/", each) for each in patterns)
    except (ValueError, re.error) as error:
        raise UserError(f"{place}: {error}. Write patterns as in .gitignore.") from error


def _read_table(name: str, data: bytes) -> Any:
    text, _ = webencodings.decode(data, "utf-8")
    # Another tool's broken pyproject.toml is no reason to refuse a scan.
    is_shared = name.endswith(PYPROJECT_FILE)
    if is_shared and "defectscan" not in text:
        return {}
    # Imported here, since most projects have no configuration.
    import tomllib

    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{name} is not valid TOML: {error}.{_quote(text, error)}") from error
    if not is_shared:
        return table
    tools = table.get("tool")
    return tools.get("defectscan", {}) if isinstance(tools, dict) else {}


def _quote(text: str, error: Exception) -> str:
    """The line at fault. A curly quote or a no-break space looks right, so it is named."""
    place = re.search(r"at line (\d+), column (\d+)", str(error))
    if not place:
        return ""
    line = text.split("\n")[int(place[1]) - 1].removesuffix("\r")
    quoted = f"\n    {line[:200]}"
    if not (found := line[int(place[2]) - 1 :][:1]).isascii():
        return f"{quoted}\nRetype the {unicodedata.name(found, 'character').lower()} there."
    return f"{quoted}\nPut text with a backslash in 'single quotes'." if "\\" in line else quoted


def _validate(name: str, table: Any) -> None:
    version = table.get("version") if isinstance(table, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise UserError(
            f"{name} has format version {version}, and this defectscan reads up to "
            f"{FORMAT_VERSION}. Upgrade defectscan."
        )
    try:
        config = msgspec.convert(table, Config)
    except (msgspec.ValidationError, UnicodeError) as error:
        cause = str(error).replace("`$.", "`").replace("`", "'")
        raise UserError(f"{name}: {cause}.") from error
    _refuse_unknown_keys(name, table, Config, "")
    _refuse_unknown_keys(name, table.get("gate", {}), GateLimits, "gate.")
    if "\ufffd" in "".join([*config.exclude, *config.include, config.fix_pattern or ""]):
        raise UserError(
            f"{name}: a pattern has letters that are not UTF-8. Save the file as UTF-8."
        )
    compile_patterns(config.exclude, f"{name}, 'exclude'")
    compile_patterns(config.include, f"{name}, 'include'")
    if config.fix_pattern is not None:
        _validate_fix_pattern(name, config.fix_pattern)


def _validate_fix_pattern(name: str, pattern: str) -> None:
    if not pattern:
        raise UserError(f"{name}: an empty 'fix-pattern' would call every commit a fix. Remove it.")
    if "\b" in pattern:
        raise UserError(
            f"{name}: between double quotes, the \\b in 'fix-pattern' is a backspace. "
            "Put the pattern in 'single quotes'."
        )
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise UserError(f"{name}: 'fix-pattern' is not a regular expression: {error}.") from error


def _refuse_unknown_keys(
    name: str, table: dict[str, Any], kind: type[msgspec.Struct], prefix: str
) -> None:
    known = [field.encode_name for field in msgspec.structs.fields(kind)]
    for key in table:
        if key not in known:
            import difflib

            close = difflib.get_close_matches(key.lower(), known, n=1)
            advice = f"Did you mean '{close[0]}'?" if close else f"Use {', '.join(known)}."
            raise UserError(f"{name}: '{prefix}{key}' is not a setting. {advice}")
