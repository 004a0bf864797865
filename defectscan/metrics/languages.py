"""Which language a file is in. This is on the warm-cache path, so it imports no parser."""

import re
from collections.abc import Callable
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
    ("PHP", "php", "php phtml"),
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
    # Templates that hold a program's own code.
    "ASP": "asp aspx ascx",
    "Astro": "astro",
    "Blade": "blade.php",
    "EEx": "eex heex leex",
    "EJS": "ejs",
    "ERB": "erb rhtml",
    "Go template": "gotmpl gohtml",
    "Haml": "haml",
    "Handlebars": "hbs handlebars",
    "Jinja": "j2 jinja jinja2 njk",
    "JSP": "jsp jspx jspf gsp",
    "Liquid": "liquid",
    "Mako": "mako",
    "Pug": "pug jade",
    "Razor": "cshtml razor vbhtml",
    "Slim": "slim",
    "Twig": "twig",
}

# The programs that a `#!` line may name, by the suffix of their language.
_INTERPRETERS = {
    "py": "python pypy jython ipython uv uvx pipx",
    "rb": "ruby jruby truffleruby",
    "js": "node nodejs zx qjs gjs",
    "ts": "ts-node tsx deno bun",
    "php": "php",
    "pl": "perl",
    "lua": "lua luajit",
    "r": "rscript",
    "escript": "escript",
    "groovy": "groovy",
    "kts": "kotlin",
    "java": "java",
    "scala": "scala scala-cli",
    "swift": "swift",
    "dart": "dart",
    "rs": "rust-script cargo",
    "sh": "sh bash zsh dash ksh ash csh tcsh fish",
    "ps1": "pwsh",
    "tcl": "tclsh wish expect",
    "exs": "elixir",
    "jl": "julia",
}
_SUFFIX_OF_INTERPRETER = {
    program: suffix for suffix, programs in _INTERPRETERS.items() for program in programs.split()
}
# Suffixes that say how a script is run, and not what it is written in.
_SCRIPT_SUFFIXES = frozenset(("cgi", "fcgi", "wsgi", "command"))
_SHEBANG = re.compile(rb"(?:\xef\xbb\xbf)?#![ \t]*([^\[\r\n][^\r\n]{0,200})")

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
    if not stem:
        return None
    if stem.lower().endswith(".blade"):
        suffix = f"blade.{suffix}"
    # By Unix custom `.C` and `.H` are C++, and on other systems they are C.
    return _BY_SUFFIX.get("h" if suffix == "C" else suffix.lower())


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
        if suffix := _SUFFIX_OF_INTERPRETER.get(program):
            return _BY_SUFFIX[suffix]
    return Language("This kind of script", "", readable=False)
