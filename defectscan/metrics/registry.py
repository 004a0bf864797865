"""Every language that defectscan knows: how its files are told, and what reads them.

A reader is imported only when a file needs it, since a commit hook pays for each import.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from defectscan.metrics.reading import Reading

# The dialect of a notebook, whose cells go to the reader of its kernel's language.
NOTEBOOK = "jupyter"


class Reader(Protocol):
    """A module that finds the tokens, functions and decisions of one or more dialects."""

    def read(self, text: str, dialect: str) -> "Reading":
        """Lines end in `\\n`. Raises UnmeasurableError for a text that it cannot read at all."""


class KnownLanguage(NamedTuple):
    name: str
    # Lists are words with spaces between them.
    suffixes: str
    # The programs that a script's `#!` line may name.
    interpreters: str = ""
    # What its reader is told. With none, its files are listed as skipped.
    dialect: str = ""
    reader: Callable[[], Reader] | None = None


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


def _components() -> Reader:
    from defectscan.metrics import components

    return components


def _lizard() -> Reader:
    from defectscan.metrics.best_effort import reader

    return reader


LANGUAGES = (
    KnownLanguage(
        "Python", "py pyw pyi", "python pypy jython ipython uv uvx pipx", "python", _python
    ),
    KnownLanguage("C", "c", "", "c", _c),
    KnownLanguage("C/C++", "h", "", "header", _c),
    KnownLanguage(
        "C++", "cpp cc cxx c++ hpp hh hxx h++ ipp inl tpp tcc cppm ixx cu cuh ino", "", "cpp", _c
    ),
    KnownLanguage("Java", "java", "java", "java", _java),
    KnownLanguage(
        "JavaScript", "js mjs cjs jsx", "node nodejs zx qjs gjs", "javascript", _javascript
    ),
    KnownLanguage("TypeScript", "ts mts cts", "ts-node tsx deno bun", "typescript", _javascript),
    KnownLanguage("TypeScript", "tsx", "", "tsx", _javascript),
    KnownLanguage("Go", "go", "", "go", _go),
    KnownLanguage("Rust", "rs", "rust-script cargo", "rust", _rust),
    KnownLanguage("C#", "cs csx", "", "csharp", _csharp),
    KnownLanguage("Kotlin", "kt", "", "kotlin", _kotlin),
    KnownLanguage("Kotlin", "kts", "kotlin", "kotlin-script", _kotlin),
    KnownLanguage("Ruby", "rb rake gemspec ru", "ruby jruby truffleruby", "ruby", _ruby),
    KnownLanguage("PHP", "php phtml", "php", "php", _php),
    KnownLanguage("Jupyter", "ipynb", "", NOTEBOOK),
    KnownLanguage("Vue", "vue", "", "vue", _components),
    KnownLanguage("Svelte", "svelte", "", "svelte", _components),
    # Best effort. The dialect is a suffix by which lizard knows the language.
    KnownLanguage("COBOL", "cbl cob", "", "cbl", _lizard),
    KnownLanguage("Dart", "dart", "dart", "dart", _lizard),
    KnownLanguage("Erlang", "erl hrl escript", "escript", "erl", _lizard),
    KnownLanguage("F#", "fs fsx", "", "fs", _lizard),
    KnownLanguage("Fortran", "f90 f95 f03 f08 f for ftn fpp", "", "f90", _lizard),
    KnownLanguage("GDScript", "gd", "", "gd", _lizard),
    KnownLanguage("Groovy", "groovy", "groovy", "groovy", _lizard),
    KnownLanguage("Lua", "lua", "lua luajit", "lua", _lizard),
    KnownLanguage("Objective-C", "m mm", "", "m", _lizard),
    KnownLanguage("OCaml", "ml", "", "ml", _lizard),
    KnownLanguage("Perl", "pl pm", "perl", "pl", _lizard),
    KnownLanguage("PL/SQL", "pkb pks pls plb pck", "", "pkb", _lizard),
    KnownLanguage("R", "r", "rscript", "r", _lizard),
    KnownLanguage("Scala", "scala", "scala scala-cli", "scala", _lizard),
    KnownLanguage("Solidity", "sol", "", "sol", _lizard),
    KnownLanguage("Structured Text", "st", "", "st", _lizard),
    KnownLanguage("Swift", "swift", "swift", "swift", _lizard),
    KnownLanguage("TTCN-3", "ttcn ttcnpp", "", "ttcn", _lizard),
    KnownLanguage("Zig", "zig", "", "zig", _lizard),
    # Not read.
    KnownLanguage("Ada", "adb ads"),
    KnownLanguage("Assembly", "asm s"),
    KnownLanguage("AWK", "awk", "awk gawk mawk nawk"),
    KnownLanguage("Batch", "bat cmd"),
    KnownLanguage("Clojure", "clj cljs cljc"),
    KnownLanguage("CoffeeScript", "coffee"),
    KnownLanguage("Crystal", "cr"),
    KnownLanguage("Cython", "pyx"),
    KnownLanguage("Elixir", "ex exs", "elixir"),
    KnownLanguage("Elm", "elm"),
    KnownLanguage("Gleam", "gleam"),
    KnownLanguage("Glimmer", "gjs gts"),
    KnownLanguage("Haskell", "hs lhs"),
    KnownLanguage("Haxe", "hx"),
    KnownLanguage("Julia", "jl", "julia"),
    KnownLanguage("Lisp", "lisp el"),
    KnownLanguage("Nim", "nim"),
    KnownLanguage("Pascal", "pas"),
    KnownLanguage("PowerShell", "ps1 psm1", "pwsh"),
    KnownLanguage("PureScript", "purs"),
    KnownLanguage("R Markdown", "rmd qmd"),
    KnownLanguage("Racket", "rkt"),
    KnownLanguage("Scheme", "scm"),
    KnownLanguage("Shader code", "glsl hlsl wgsl metal vert frag"),
    KnownLanguage("Shell", "sh bash zsh", "sh bash zsh dash ksh ash csh tcsh fish"),
    KnownLanguage("SystemVerilog", "sv svh"),
    KnownLanguage("Tcl", "tcl", "tclsh wish expect"),
    KnownLanguage("Vala", "vala"),
    KnownLanguage("VHDL", "vhd vhdl"),
    KnownLanguage("Vim script", "vim"),
    KnownLanguage("Visual Basic", "vb vbs bas"),
    KnownLanguage("Yacc", "y yy"),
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
