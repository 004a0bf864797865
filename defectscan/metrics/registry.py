"""Every language that defectscan knows: how its files are told, and what reads them.

A reader is imported only when a file needs it, since a commit hook pays for each import.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

if TYPE_CHECKING:
    from defectscan.metrics.reading import Reading

# The dialect of a notebook, whose cells go to the reader of its kernel's language.
NOTEBOOK = "jupyter"


class Reader(Protocol):
    """A module that finds the tokens, functions and decisions of one or more dialects."""

    def read(self, text: str, dialect: str) -> "Reading":
        """Lines end in `\\n`. Raises UnmeasurableError for a text that it cannot read at all."""


class Notation(NamedTuple):
    """What a few lines of a diff show of a language. No reader can read so little of a file."""

    # The pattern that starts a comment which runs to the end of its line.
    comment: bytes = rb"//"
    # Whether `/*` and `*/` enclose a comment.
    has_block_comments: bool = True
    # Whether a string in triple quotes may stand as a comment.
    has_docstrings: bool = False
    # The quotes round a string of several lines, and the pattern that starts any other kind.
    long_quotes: tuple[bytes, ...] = (b'"""', b"'''", b"`")
    long_string: bytes | None = None
    # The pattern that starts a line which only imports something.
    imports: bytes = (
        rb"(?:import|package|use|require(?:_relative|_once)?)[ \t]|from[ \t]+[\w.]+[ \t]+import\b"
        rb"|\#[ \t]*(?:include|import)\b|using[ \t]+(?:static[ \t]+)?[\w.]+;"
    )
    # How a function starts: with a word such as `def`, with its type, or in any way of JavaScript.
    heads: Literal["keyword", "typed", "script"] = "typed"
    indents_matter: bool = False
    semicolons_matter: bool = True


# In Ruby `#{` starts an interpolation, and in PHP `#[` starts an attribute.
_HASH = rb"\#(?![{\[])"
# In some languages every string may run over several lines, or a `<<` may start one.
_ANY_STRING = rb"""["']|<<"""
_LIKE_C = Notation(long_quotes=())
_LIKE_CPP = Notation(long_quotes=(), long_string=rb'R"\w*\(')
_LIKE_CSHARP = Notation(long_string=rb'@\$?"')
_LIKE_GO = Notation(heads="keyword")
_LIKE_RUST = Notation(long_string=_ANY_STRING, heads="keyword")
_LIKE_PHP = _LIKE_RUST._replace(comment=rb"//|" + _HASH)
_LIKE_JS = Notation(heads="script", semicolons_matter=False)
# A component's script is read only with the tag round it, as if that were a string.
_LIKE_VUE = _LIKE_JS._replace(long_string=b"<")
_LIKE_RUBY = _LIKE_RUST._replace(comment=_HASH, has_block_comments=False, semicolons_matter=False)
_LIKE_PYTHON = _LIKE_RUBY._replace(
    has_docstrings=True, long_quotes=(b'"""', b"'''"), long_string=None, indents_matter=True
)
# Within a word, as in `${#items}`, a `#` starts no comment.
_LIKE_SHELL = Notation(
    rb"(?:(?<=\s)|(?<=\n[-+]))\#",
    has_block_comments=False,
    long_string=_ANY_STRING,
    imports=rb"(?:source|\.)[ \t]",
    heads="script",
)


class KnownLanguage(NamedTuple):
    name: str
    # Lists are words with spaces between them.
    suffixes: str
    # The programs that a script's `#!` line may name.
    interpreters: str = ""
    # What its reader is told. With none, its files are listed as skipped.
    dialect: str = ""
    reader: Callable[[], Reader] | None = None
    # The default is that of Java.
    notation: Notation = Notation()


def _python() -> Reader:
    from defectscan.metrics.python import reader

    return reader


def _c() -> Reader:
    from defectscan.metrics.braces import c

    return c


def _java() -> Reader:
    from defectscan.metrics.braces import java

    return java


def _go() -> Reader:
    from defectscan.metrics.braces import go

    return go


def _kotlin() -> Reader:
    from defectscan.metrics.braces import kotlin

    return kotlin


def _javascript() -> Reader:
    from defectscan.metrics.trees import javascript

    return javascript


def _rust() -> Reader:
    from defectscan.metrics.trees import rust

    return rust


def _csharp() -> Reader:
    from defectscan.metrics.trees import csharp

    return csharp


def _ruby() -> Reader:
    from defectscan.metrics.trees import ruby

    return ruby


def _php() -> Reader:
    from defectscan.metrics.trees import php

    return php


def _swift() -> Reader:
    from defectscan.metrics.trees import swift

    return swift


def _dart() -> Reader:
    from defectscan.metrics.trees import dart

    return dart


def _scala() -> Reader:
    from defectscan.metrics.trees import scala

    return scala


def _shell() -> Reader:
    from defectscan.metrics.shell import reader

    return reader


def _components() -> Reader:
    from defectscan.metrics import components

    return components


def _lizard() -> Reader:
    from defectscan.metrics.best_effort import reader

    return reader


LANGUAGES = (
    KnownLanguage(
        "Python",
        "py pyw pyi",
        "python pypy jython ipython uv uvx pipx",
        "python",
        _python,
        _LIKE_PYTHON,
    ),
    KnownLanguage("C", "c", "", "c", _c, _LIKE_C),
    KnownLanguage("C/C++", "h", "", "header", _c, _LIKE_CPP),
    KnownLanguage(
        "C++",
        "cpp cc cxx c++ hpp hh hxx h++ ipp inl tpp tcc cppm ixx cu cuh ino",
        "",
        "cpp",
        _c,
        _LIKE_CPP,
    ),
    KnownLanguage("Java", "java", "java", "java", _java),
    KnownLanguage(
        "JavaScript",
        "js mjs cjs jsx",
        "node nodejs zx qjs gjs",
        "javascript",
        _javascript,
        _LIKE_JS,
    ),
    KnownLanguage(
        "TypeScript", "ts mts cts", "ts-node tsx deno bun", "typescript", _javascript, _LIKE_JS
    ),
    KnownLanguage("TypeScript", "tsx", "", "tsx", _javascript, _LIKE_JS),
    KnownLanguage("Go", "go", "", "go", _go, _LIKE_GO),
    KnownLanguage("Rust", "rs", "rust-script cargo", "rust", _rust, _LIKE_RUST),
    KnownLanguage("C#", "cs csx", "", "csharp", _csharp, _LIKE_CSHARP),
    KnownLanguage("Kotlin", "kt", "", "kotlin", _kotlin, _LIKE_GO),
    KnownLanguage("Kotlin", "kts", "kotlin", "kotlin-script", _kotlin, _LIKE_GO),
    KnownLanguage(
        "Ruby", "rb rake gemspec ru", "ruby jruby truffleruby", "ruby", _ruby, _LIKE_RUBY
    ),
    KnownLanguage("PHP", "php phtml", "php", "php", _php, _LIKE_PHP),
    KnownLanguage("Swift", "swift", "swift", "swift", _swift, _LIKE_GO),
    KnownLanguage("Dart", "dart", "dart", "dart", _dart),
    KnownLanguage("Scala", "scala", "scala scala-cli", "scala", _scala, _LIKE_GO),
    KnownLanguage("Shell", "sh bash", "sh bash dash ash", "shell", _shell, _LIKE_SHELL),
    KnownLanguage("Jupyter", "ipynb", "", NOTEBOOK, None, _LIKE_RUBY),
    KnownLanguage("Vue", "vue", "", "vue", _components, _LIKE_VUE),
    KnownLanguage("Svelte", "svelte", "", "svelte", _components, _LIKE_VUE),
    # Best effort. The dialect is a suffix by which lizard knows the language.
    KnownLanguage("COBOL", "cbl cob", "", "cbl", _lizard),
    KnownLanguage(
        "Erlang",
        "erl hrl escript",
        "escript",
        "erl",
        _lizard,
        Notation(rb"%", has_block_comments=False),
    ),
    KnownLanguage("F#", "fs fsx", "", "fs", _lizard),
    KnownLanguage(
        "Fortran",
        "f90 f95 f03 f08 f for ftn fpp",
        "",
        "f90",
        _lizard,
        Notation(rb"!", has_block_comments=False),
    ),
    KnownLanguage("GDScript", "gd", "", "gd", _lizard, _LIKE_PYTHON),
    KnownLanguage("Groovy", "groovy", "groovy", "groovy", _lizard),
    KnownLanguage(
        "Lua",
        "lua",
        "lua luajit",
        "lua",
        _lizard,
        Notation(rb"--", has_block_comments=False, heads="keyword"),
    ),
    KnownLanguage("Objective-C", "m mm", "", "m", _lizard),
    KnownLanguage("OCaml", "ml", "", "ml", _lizard),
    KnownLanguage("Perl", "pl pm", "perl", "pl", _lizard, _LIKE_RUBY),
    KnownLanguage("PL/SQL", "pkb pks pls plb pck", "", "pkb", _lizard, Notation(rb"--")),
    KnownLanguage("R", "r", "rscript", "r", _lizard, _LIKE_RUBY),
    KnownLanguage("Solidity", "sol", "", "sol", _lizard),
    KnownLanguage("Structured Text", "st", "", "st", _lizard),
    KnownLanguage("TTCN-3", "ttcn ttcnpp", "", "ttcn", _lizard),
    KnownLanguage("Zig", "zig", "", "zig", _lizard, _LIKE_GO),
    # Not read.
    KnownLanguage("Ada", "adb ads"),
    KnownLanguage("Assembly", "asm s"),
    KnownLanguage("AWK", "awk", "awk gawk mawk nawk"),
    KnownLanguage("Batch", "bat cmd"),
    KnownLanguage("C shell", "csh tcsh", "csh tcsh"),
    KnownLanguage("Clojure", "clj cljs cljc"),
    KnownLanguage("CoffeeScript", "coffee"),
    KnownLanguage("Crystal", "cr"),
    KnownLanguage("Cython", "pyx"),
    KnownLanguage("Elixir", "ex exs", "elixir"),
    KnownLanguage("Elm", "elm"),
    KnownLanguage("Fish", "fish", "fish"),
    KnownLanguage("Gleam", "gleam"),
    KnownLanguage("Glimmer", "gjs gts"),
    KnownLanguage("Haskell", "hs lhs"),
    KnownLanguage("Haxe", "hx"),
    KnownLanguage("Julia", "jl", "julia"),
    KnownLanguage("KornShell", "ksh", "ksh mksh"),
    KnownLanguage("Lisp", "lisp el"),
    KnownLanguage("Nim", "nim"),
    KnownLanguage("Pascal", "pas"),
    KnownLanguage("PowerShell", "ps1 psm1", "pwsh"),
    KnownLanguage("PureScript", "purs"),
    KnownLanguage("R Markdown", "rmd qmd"),
    KnownLanguage("Racket", "rkt"),
    KnownLanguage("Scheme", "scm"),
    KnownLanguage("Shader code", "glsl hlsl wgsl metal vert frag"),
    KnownLanguage("SystemVerilog", "sv svh"),
    KnownLanguage("Tcl", "tcl", "tclsh wish expect"),
    KnownLanguage("Vala", "vala"),
    KnownLanguage("VHDL", "vhd vhdl"),
    KnownLanguage("Vim script", "vim"),
    KnownLanguage("Visual Basic", "vb vbs bas"),
    KnownLanguage("Yacc", "y yy"),
    KnownLanguage("Zsh", "zsh", "zsh"),
    # Templates, which hold a program's own code. Not read either.
    KnownLanguage("ASP", "asp aspx ascx"),
    KnownLanguage("Astro", "astro"),
    KnownLanguage("Blade", "blade.php"),
    KnownLanguage("ColdFusion", "cfm cfc"),
    KnownLanguage("EEx", "eex heex leex"),
    KnownLanguage("EJS", "ejs"),
    KnownLanguage("ERB", "erb rhtml"),
    KnownLanguage("FreeMarker", "ftlh ftlx"),
    KnownLanguage("Go template", "gotmpl gohtml templ"),
    KnownLanguage("Haml", "haml"),
    KnownLanguage("Handlebars", "hbs handlebars"),
    KnownLanguage("Jbuilder", "jbuilder"),
    KnownLanguage("Jinja", "j2 jinja jinja2 njk"),
    KnownLanguage("JSP", "jsp jspx jspf gsp"),
    KnownLanguage("Latte", "latte"),
    KnownLanguage("Liquid", "liquid"),
    KnownLanguage("Mako", "mako"),
    KnownLanguage("Mustache", "mustache"),
    KnownLanguage("Pug", "pug jade"),
    KnownLanguage("Razor", "cshtml razor vbhtml"),
    KnownLanguage("Slim", "slim"),
    KnownLanguage("Twig", "twig"),
    KnownLanguage("Velocity", "vm"),
    # Several engines share these suffixes.
    KnownLanguage("This kind of template", "tmpl tpl ftl"),
)

BEST_EFFORT = frozenset(known.name for known in LANGUAGES if known.reader is _lizard)

# Builds, queries and set-up. They are code, but a change to one is no news, so these files are not
# listed as skipped. A scan only counts them, by these suffixes and names.
PASSED_OVER = frozenset(
    """.sql .gradle .sbt .sc .cmake .mk .m4 .bzl .tf .nix .bats CMakeLists.txt Makefile GNUmakefile
    Dockerfile Jenkinsfile Rakefile Fastfile Vagrantfile Dangerfile justfile""".split()
)
