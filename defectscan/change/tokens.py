"""The tokens of one version of a file, and the rules for when two versions are the same code.

Comments, docstrings and layout are no tokens. Nor is what a formatter adds or drops: a trailing
comma, or parentheses round a whole value. A string is spelled in one way, whatever its quotes.
Python's indentation is code, since each of its blocks ends in a token. So is a line break that
changes the meaning, which is spelled as a semicolon.
"""

import re
import textwrap
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import compress, groupby
from operator import attrgetter
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from defectscan.metrics.languages import Language
from defectscan.metrics.line_breaks import telling_breaks
from defectscan.metrics.reading import UNQUOTED
from defectscan.records import TOP_LEVEL, Detail, Lexed

Kind = Literal["string", "name", "other"]

_SCRIPTS = frozenset(("javascript", "typescript", "tsx", "vue", "svelte"))
# In these dialects, a string means the same in single quotes as in double ones.
_EQUAL_QUOTES = _SCRIPTS | {"python", "dart", "lua", "r", "gd", "sol"}
# In these it does only if it has no escape or variable, which single quotes leave as they are.
_LITERAL_SINGLE_QUOTES = frozenset(("ruby", "php", "pl", "groovy"))
# These take the margin off a block of text or a here-document, so a formatter may indent it anew.
_STRINGS_WITH_MARGIN = frozenset("java csharp kotlin kotlin-script ruby php swift".split())
_TEXT_BLOCK = re.compile(r'[$#]*"""|<<<|\n')
# In these, text that is indented further than the closing quotes keeps those spaces.
_MARGIN_AT_CLOSING_QUOTES = frozenset(("java", "csharp", "swift"))
# Scala's `stripMargin` takes the margin off the lines that start with a bar.
_SCALA_MARGIN = re.compile(r"(?<=\n)[ \t]+(?=\|)")
# The words that start an import, where the reader notes none itself.
_IMPORT_WORDS = {
    "rust": ("use",),
    "csharp": ("using",),
    "pl": ("use",),
    "fs": ("open",),
    "shell": (),
}

_MOST_DECORATOR_TOKENS = 300

_STRING = re.compile(r"""([\w@$#]{0,4})(["'`]).""", re.DOTALL)
_ESCAPE = re.compile(r"""\\(["'`])|(\\.)""", re.DOTALL)
# Comments that the shell or the compiler acts on.
_INSTRUCTION = re.compile(r"#! ?/|//go:(?:build|embed|linkname)\b")
# The two slashes of a web address, and those of an instruction to Go, start no comment.
_COMMENT_OR_WORD = re.compile(
    r"""(?<![:(])//(?!go:)[^\n]*|/\*.*?(?:\*/|\Z)|<!--.*?-->|\\\n"""
    r"""|("(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|\w+|\S)""",
    re.DOTALL,
)
# A macro's parentheses hold its parameters only if they touch its name.
_SPACED_MACRO = re.compile(r"#(?:\s|\\\n)*+define(?:\s|\\\n)++\w++(?!(?:\\\n)*+\()")
_OPENERS = frozenset(("(", "[", "{", "${", "#{", "#["))
_CLOSERS = frozenset(")]}")
_BEFORE_VALUE = frozenset(
    "( [ , : ; <end> => -> = += -= *= /= %= |= &= return yield if elif while assert in except "
    "import with for del".split()
)
_INSIDE_VALUE = frozenset(", ; for and or if".split())
_AFTER_VALUE = _CLOSERS | {",", ";", ":", "="}
# Between these words of Python, a list with commas means the same without its parentheses.
_BEFORE_BARE_TUPLE = frozenset("; <end> = return yield import with del for".split())
_AFTER_BARE_TUPLE = frozenset((";", ":", "=", "in"))
# So does what a loop runs over, and what a block's first statement assigns to.
_AROUND_BARE_TUPLE = frozenset((("in", ":"), (":", "=")))


class Token(Struct, frozen=True, gc=False):
    # As it is compared, which is not always as it is written. A string keeps its quotes.
    text: str
    # In the file, from 1. A string of several lines is one token for each of them.
    line: int
    # Keywords, numbers and punctuation are 'other'.
    kind: Kind
    # The innermost function that it is in or decorates, as an index of `Measurement.functions`.
    function: int | None = None
    # Whether it belongs to an import that stands outside all functions.
    is_import: bool = False


def read_tokens(data: bytes, language: Language) -> list[Token]:
    """A file's tokens, in the order of their lines. Raises only UnmeasurableError."""
    # Imported here, since a run that finds everything in the cache needs no parser.
    from defectscan.metrics.measure import measure_in_detail

    return tokens_of(measure_in_detail(data, language))


def tokens_of(detail: Detail) -> list[Token]:
    """The same, for a caller that has measured the file already."""
    lexed = detail.lexed
    tokens = _read_by_reader(lexed)
    tokens += _passed_over(detail)
    tokens.sort(key=attrgetter("line"))
    _mark_imports(tokens, lexed.dialect)
    _give_decorators_to_functions(tokens, lexed.dialect)
    if lexed.file_lines:
        return [replace(token, line=lexed.file_lines[token.line - 1]) for token in tokens]
    return tokens


def is_same_code(old: Iterable[Token], new: Iterable[Token]) -> bool:
    return code_of(old) == code_of(new)


def code_of(tokens: Iterable[Token]) -> str:
    """Text that is equal for the same code. A formatter may join strings that adjoin."""
    return "\0".join([token.text for token in tokens]).replace('"\0"', "")


def on_lines(tokens: Sequence[Token], first: int, last: int) -> Sequence[Token]:
    """Those of a file's tokens that stand from the line `first` to the line `last`."""
    line = attrgetter("line")
    return tokens[bisect_left(tokens, first, key=line) : bisect_right(tokens, last, key=line)]


def _read_by_reader(lexed: Lexed) -> list[Token]:
    """This works on whole columns, since a hook waits for it and a file has many tokens."""
    owners: list[int | None] = [None] * len(lexed.words)
    in_import = [False] * len(lexed.words)
    for index, ranges in enumerate(lexed.functions):
        for start, end in ranges:
            owners[start:end] = [index] * (end - start)
    for start, end in lexed.imports:
        # A reader also notes guards that choose between definitions, and those are code.
        holds_a_function = any(owner is not None for owner in owners[start:end])
        if not holds_a_function and {"class", "def", "function"}.isdisjoint(lexed.words[start:end]):
            in_import[start:end] = [True] * (end - start)
    written = [getattr(word, "written", word) for word in lexed.words]
    texts = list(filter(None, written))
    kinds = {text: _kind(text, lexed) for text in set(texts)}
    spellings = {text: _spelling(text, kind, lexed.dialect) for text, kind in kinds.items()}
    is_kept = [True] * len(texts)
    # In a shell script, parentheses make an array or a subshell, and a comma is a word.
    if lexed.dialect != "shell":
        shapes = {text: text if kind == "other" else "name" for text, kind in kinds.items()}
        for at in _formatting([*map(shapes.__getitem__, texts), ";"], lexed.dialect):
            is_kept[at] = False
    lines, functions = compress(lexed.lines, written), compress(owners, written)
    imports = compress(in_import, written)
    spelled, their_kinds = map(spellings.__getitem__, texts), map(kinds.__getitem__, texts)
    tokens = list(map(Token, spelled, lines, their_kinds, functions, imports))
    tokens = _with_line_breaks(tokens, is_kept, lexed)
    long_strings = {text for text in spellings.values() if "\n" in text}
    for at in reversed(_positions(tokens, long_strings)):
        first, parts = tokens[at], tokens[at].text.split("\n")
        tokens[at : at + 1] = [
            replace(first, text=text, line=n) for n, text in enumerate(parts, first.line)
        ]
    return tokens


def _with_line_breaks(tokens: list[Token], is_kept: list[bool], lexed: Lexed) -> list[Token]:
    """The tokens that are kept, with a semicolon for each line break that changes the meaning."""
    kept: list[Token] = []
    values = (token.kind != "other" or token.text[0].isdigit() for token in tokens)
    done = 0
    for at, is_after in telling_breaks(lexed, values, is_kept):
        kept += compress(tokens[done : at + is_after], is_kept[done : at + is_after])
        kept.append(replace(tokens[at], text=";", kind="other"))
        done = at + is_after
    kept += compress(tokens[done:], is_kept[done:])
    return kept


def _positions(tokens: list[Token], texts: Set[str]) -> list[int]:
    return [at for at, token in enumerate(tokens) if token.text in texts] if texts else []


def _spelling(text: str, kind: Kind, dialect: str) -> str:
    if kind == "string":
        return _in_double_quotes(text, dialect)
    return text.lower() if text[0].isdigit() else text


def _kind(text: str, lexed: Lexed) -> Kind:
    if text in lexed.operators:
        return "other"
    if lexed.dialect == "shell" and text.endswith(UNQUOTED):
        return "string"
    # In a shell script, quotes may stand anywhere in a word, and `10M` is no number.
    if lexed.dialect == "shell" and (text[0].isdigit() or '"' in text or "'" in text):
        return "other" if text.isdigit() else "string"
    # A reader puts backticks round a name that is spelled like a keyword.
    is_escaped = text[0] == "`" and text[1:-1] in lexed.operators
    if text.lstrip("$@").rstrip("?!").isidentifier() or is_escaped:
        return "name"
    is_lifetime = text[0] == "'" and text[1:].isidentifier()
    return "string" if "\n" in text or (_STRING.match(text) and not is_lifetime) else "other"


def _in_double_quotes(text: str, dialect: str) -> str:
    """A string in double quotes, if it has the same value in them."""
    if dialect == "shell":
        # The space keeps two words from being joined, as strings that adjoin are.
        return text + " "
    if dialect == "scala":
        return _SCALA_MARGIN.sub("", text)
    if "\n" in text and dialect in _STRINGS_WITH_MARGIN and _TEXT_BLOCK.match(text):
        first, _, rest = text.partition("\n")
        if dialect not in _MARGIN_AT_CLOSING_QUOTES:
            body, line_break, last = rest.rpartition("\n")
            rest = textwrap.dedent(body) + line_break + last.lstrip()
        text = f"{first}\n{textwrap.dedent(rest)}"
    if not (found := _STRING.match(text)):
        return text
    prefix, body = found[1], text[found.end(2) : -1]
    if dialect == "python":
        prefix = prefix.replace("u", "").replace("r", "r" if "\\" in body else "")
    if dialect in _EQUAL_QUOTES:
        body = body if "r" in prefix else _ESCAPE.sub(r"\1\2", body)
    elif dialect not in _LITERAL_SINGLE_QUOTES or found[2] != "'" or re.search(r"[\\$]|#\{", body):
        return text
    return f'{prefix}"{body}"'


def _formatting(words: list[str], dialect: str) -> Iterator[int]:
    """The positions of the punctuation that a formatter may add or drop."""
    # For each open bracket, its position and the words directly in it that bear on its parentheses.
    groups: list[tuple[int, list[str]]] = [(-1, [])]
    wanted = _OPENERS | _INSIDE_VALUE | {w for w in set(words) if w[-1] == "}"} | _CLOSERS
    wanted |= {">", "|"} if dialect in _SCRIPTS else {">"}
    for at in compress(range(len(words) - 1), map(wanted.__contains__, words)):
        word = words[at]
        if word in _OPENERS:
            groups.append((at, []))
        elif word == ";" and dialect == "python" and words[at - 1] in (";", ":"):
            yield at
        elif word == "|":
            # TypeScript's union of types may start with a bar.
            yield from [at] * (words[at - 1] in ("=", ":", "(", "<", ",", "=>", "as"))
        elif word in _INSIDE_VALUE:
            groups[-1][1].append(word)
            if word == "," and dialect == "rust" and _is_beside_block(words, at):
                yield at
        elif word == ">":
            yield from [at - 1] * _follows_trailing_comma(words, at)
        elif len(groups) > 1:
            opener, inside = groups.pop()
            if words[at - 1] == "," or (word == ")" and words[opener - 1] in _BEFORE_VALUE):
                yield from _spare_in_group(words, opener, inside, at, dialect)


def _is_beside_block(words: list[str], comma: int) -> bool:
    """As after an arm of Rust's `match`, or at the end of a `where` clause."""
    return (words[comma - 1] == "}" and words[comma + 1] != ")") or words[comma + 1] == "{"


def _follows_trailing_comma(words: list[str], closer: int) -> bool:
    """A comma with no item before it, as in C#'s `int[,]`, does not trail."""
    return words[closer - 1] == "," and words[closer - 2] not in ("[", "<", ",")


def _spare_in_group(
    words: list[str], opener: int, inside: list[str], closer: int, dialect: str
) -> Iterator[int]:
    """The positions of a pair of brackets and of their last comma, where those mean nothing."""
    before, after, commas = words[opener - 1], words[closer + 1], inside.count(",")
    if _follows_trailing_comma(words, closer):
        follows_value = before == "name" or before in _CLOSERS or (before, dialect) == (">", "rust")
        # `(x,)` and `table[x,]` hold a tuple, unlike `call(x,)` and `[x,]`.
        may_be_tuple = words[opener] == ("[" if follows_value else "(") and before != "import"
        if not (commas == 1 and may_be_tuple and dialect in ("python", "rust")):
            yield closer - 1
    if words[opener] != "(" or closer == opener + 1 or (before, words[opener + 1]) == ("=>", "{"):
        return
    is_clause = (before, after) in (("for", "in"), ("except", "as"), ("with", "as"))
    if not is_clause and (before not in _BEFORE_VALUE or after not in _AFTER_VALUE):
        return
    is_bare_tuple = dialect == "python" and (
        (before in _BEFORE_BARE_TUPLE and after in _AFTER_BARE_TUPLE)
        or (before, after) in _AROUND_BARE_TUPLE
    )
    binds_looser = {"for", ";", *(("and", "or", "if") if before == "in" else ())}
    if (is_bare_tuple or not commas) and binds_looser.isdisjoint(inside):
        yield from (opener, closer)


def _passed_over(detail: Detail) -> Iterator[Token]:
    """The code that a reader counts nothing in, such as C's directives and Vue's templates."""
    lexed = detail.lexed
    read = set(lexed.lines)
    noted: set[int] = set()
    for at, first, last in lexed.more_lines:
        is_long_token = at < len(lexed.lines) and lexed.lines[at] == first
        (read if is_long_token else noted).update(range(first, last + 1))
    lines = lexed.text.split("\n")
    for comment in lexed.comments:
        if not _INSTRUCTION.match(lines[comment.start_line - 1]):
            read.update(set(range(comment.start_line, comment.end_line + 1)) - noted)
    functions = [
        (index, range(function.start_line, function.end_line + 1))
        for index, function in enumerate(detail.measurement.functions)
        if function.name != TOP_LEVEL and not lexed.file_lines
    ]
    for is_read, group in groupby(enumerate(lines, 1), lambda each: each[0] in read):
        if is_read:
            continue
        numbers, texts = zip(*group, strict=True)
        text, line, counted = "\n".join(texts), numbers[0], 0
        owners = [index for index, span in functions if line in span] if text.strip() else []
        spaced = {found.end() for found in _SPACED_MACRO.finditer(text)}
        end = 0
        for found in _COMMENT_OR_WORD.finditer(text):
            if word := found[1]:
                line += text.count("\n", counted, found.start())
                counted = found.start()
                if word == "(" and end in spaced:
                    yield Token(" ", line, "other", owners[-1] if owners else None)
                end, kind = found.end(), _kind(word, lexed)
                word = _in_double_quotes(word, lexed.dialect) if kind == "string" else word
                yield Token(word, line, kind, owners[-1] if owners else None)


def _give_decorators_to_functions(tokens: list[Token], dialect: str) -> None:
    """Most readers start a function after its decorators or attributes, which are its code too."""
    sign = {"rust": "#", "php": "#[", "csharp": "["}.get(dialect, "@")
    if not _positions(tokens, {sign}):
        return
    backwards = map(attrgetter("function"), reversed(tokens))
    firsts = dict(zip(backwards, reversed(range(len(tokens))), strict=True))
    for function, first in sorted(firsts.items(), key=lambda each: each[1]):
        start, depth = first, 0
        for at in range(first - 1, max(first - _MOST_DECORATOR_TOKENS, -1), -1):
            text, line = tokens[at].text, tokens[at].line
            depth += (text in _CLOSERS) - (text in _OPENERS)
            if text == sign and not depth and (not at or tokens[at - 1].line < line):
                start = at
            elif depth < 0 or not (
                depth or text.isidentifier() or text in ".([" or (text, dialect) == (";", "python")
            ):
                break
        if function is not None:
            tokens[start:first] = [
                replace(token, function=function) if token.function is None else token
                for token in tokens[start:first]
            ]


def _mark_imports(tokens: list[Token], dialect: str) -> None:
    """Mark the statements outside functions that start with a word such as `import`."""
    first_words = _IMPORT_WORDS.get(dialect, ("import", "package"))
    for at in _positions(tokens, {*first_words, "#"}):
        start = bisect_left(tokens, tokens[at].line, key=attrgetter("line"))
        line = on_lines(tokens, tokens[at].line, tokens[at].line)
        depth, is_open = 0, line[0].function is None and _starts_import(line, first_words, dialect)
        while is_open:
            end = start + len(line)
            tokens[start:end] = [replace(t, is_import=t.function is None) for t in line]
            depth += sum((t.text in _OPENERS) - (t.text in _CLOSERS) for t in line)
            if is_open := depth > 0 and end < len(tokens):
                start, line = end, on_lines(tokens, tokens[end].line, tokens[end].line)


def _starts_import(line: Sequence[Token], first_words: Sequence[str], dialect: str) -> bool:
    if line[0].text in ("pub", "global"):
        line = line[1:]
    if len(line) < 2:
        return False
    first, second = line[:2]
    if first.text == "#":
        return second.text in ("include", "import")
    is_named = second.kind != "other" or second.text in ("static", "crate", "super", "{")
    return first.text in first_words and (is_named or (dialect, second.text) == ("go", "("))
