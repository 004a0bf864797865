"""Which language a file is in. This is on the warm-cache path, so it imports no parser."""

from functools import lru_cache
from typing import NamedTuple


class Language(NamedTuple):
    name: str
    # Equal bytes in an equal dialect give an equal measurement.
    dialect: str
    readable: bool = True


# Name, dialect and suffixes.
_SUPPORTED = (
    ("Python", "python", "py pyw pyi"),
    ("C", "c", "c"),
    ("C/C++", "header", "h"),
    ("C++", "cpp", "cpp cc cxx c++ hpp hh hxx h++ ipp inl tpp tcc cppm ixx cu cuh ino"),
    ("Java", "java", "java"),
    ("JavaScript", "javascript", "js mjs cjs jsx"),
    ("TypeScript", "typescript", "ts mts cts"),
    ("TypeScript", "tsx", "tsx"),
    ("Go", "go", "go"),
    ("Rust", "rust", "rs"),
    ("C#", "csharp", "cs csx"),
    ("Kotlin", "kotlin", "kt"),
    ("Kotlin", "kotlin-script", "kts"),
    ("Ruby", "ruby", "rb rake gemspec ru"),
    ("PHP", "php", "php"),
    ("Jupyter", "jupyter", "ipynb"),
    ("Vue", "vue", "vue"),
    ("Svelte", "svelte", "svelte"),
)

# Read by lizard alone. The dialect is a suffix by which lizard knows the language.
_BEST_EFFORT = (
    ("COBOL", "cbl", "cbl cob"),
    ("Dart", "dart", "dart"),
    ("Erlang", "erl", "erl hrl escript"),
    ("F#", "fs", "fs fsx"),
    ("Fortran", "f90", "f90 f95 f03 f08 f for ftn fpp"),
    ("GDScript", "gd", "gd"),
    ("Groovy", "groovy", "groovy"),
    ("Lua", "lua", "lua"),
    ("Objective-C", "m", "m mm"),
    ("OCaml", "ml", "ml"),
    ("Perl", "pl", "pl pm"),
    ("PL/SQL", "pkb", "pkb pks pls plb pck"),
    ("R", "r", "r"),
    ("Scala", "scala", "scala"),
    ("Solidity", "sol", "sol"),
    ("Structured Text", "st", "st"),
    ("Swift", "swift", "swift"),
    ("TTCN-3", "ttcn", "ttcn ttcnpp"),
    ("Zig", "zig", "zig"),
)

_UNREADABLE = {
    "Ada": "adb ads",
    "Assembly": "asm s",
    "Clojure": "clj cljs cljc",
    "CoffeeScript": "coffee",
    "Crystal": "cr",
    "Cython": "pyx",
    "Elixir": "ex exs",
    "Elm": "elm",
    "Gleam": "gleam",
    "Haskell": "hs lhs",
    "Haxe": "hx",
    "Julia": "jl",
    "Lisp": "lisp el",
    "Nim": "nim",
    "Pascal": "pas",
    "PowerShell": "ps1 psm1",
    "PureScript": "purs",
    "Racket": "rkt",
    "Scheme": "scm",
    "Shell": "sh bash zsh",
    "Tcl": "tcl",
    "Visual Basic": "vb",
}

_BY_SUFFIX = {
    suffix: Language(name, dialect)
    for name, dialect, suffixes in _SUPPORTED + _BEST_EFFORT
    for suffix in suffixes.split()
} | {
    suffix: Language(name, "", readable=False)
    for name, suffixes in _UNREADABLE.items()
    for suffix in suffixes.split()
}


@lru_cache(maxsize=1 << 16)
def language_of(path: str) -> Language | None:
    """The language of the file at `path`, or None if it is not source."""
    stem, _, suffix = path.rpartition("/")[2].rpartition(".")
    if not stem or stem.lower().endswith(".blade"):
        return None
    # By Unix custom `.C` and `.H` are C++, and on other systems they are C.
    return _BY_SUFFIX.get("h" if suffix == "C" else suffix.lower())
