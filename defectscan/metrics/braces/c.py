"""C and C++. A lambda is part of the function that holds it."""

from bisect import bisect_left

from defectscan.metrics.braces import lexing
from defectscan.metrics.braces.c_outline import Outline
from defectscan.metrics.braces.cpp_references import (
    TYPES,
    UNEVALUATED,
    label_addresses,
    references,
    unevaluated,
)
from defectscan.metrics.braces.directives import DIRECTIVE, LINE_COMMENT, Directives
from defectscan.metrics.braces.statements import DECIDING, Statements, note_calls
from defectscan.metrics.code import Code
from defectscan.metrics.reading import Reading

_RAW_STRING = r'(?:u8|[uUL])?R"([^\s()\\"]{0,16})\(.*?(?:\)\2"|\Z)'
_ALTERNATIVES = (
    r"[(),;{}\[\]]",
    r"""(?:u8|[uUL])(?=["'])(?:""" + lexing.STRING + ")",
    lexing.NAME,
    LINE_COMMENT,
    lexing.COMMENT,
    lexing.STRING,
    lexing.NUMBER,
    DIRECTIVE,
    r"\\\n",
    lexing.SYMBOL,
)
_TOKEN = lexing.pattern(*_ALTERNATIVES)

_C = (
    lexing.PUNCTUATION
    | TYPES
    | frozenset(
        "break case continue default do else enum extern for goto if inline register restrict "
        "return sizeof static struct switch typedef union volatile while _Alignof _Atomic _Bool "
        "_Generic _Static_assert alignof asm static_assert typeof __asm__ __attribute__ "
        "__typeof__".split()
    )
)
_CPP = _C | frozenset(
    "alignas and catch class co_await co_return co_yield concept const_cast consteval constexpr "
    "constinit decltype delete dynamic_cast explicit friend mutable namespace new noexcept not "
    "operator or private protected public reinterpret_cast requires static_cast template throw "
    "try typeid typename using virtual wchar_t".split()
)
_ONLY_CPP = frozenset(("try", "catch", "throw", "co_return", "and", "or"))
_SIGNS_OF_CPP = frozenset(("::", "namespace", "template", "class", "operator", "virtual", "this"))


def read(text: str, dialect: str) -> Reading:
    if 'R"' in text:
        raw = [word for word, _ in lexing.pattern(_RAW_STRING, *_ALTERNATIVES).findall(text)]
    else:
        raw = _TOKEN.findall(text)
    code = _code(raw, Directives())
    if code.tokens.doubt:
        code = _code(raw, Directives(is_one_build=True))
    is_cpp = dialect == "cpp" or (dialect == "header" and not _SIGNS_OF_CPP.isdisjoint(code.words))
    operators = _CPP if is_cpp else _C

    outline = Outline(code, is_cpp)
    outline.read()
    words = code.words
    found = list(
        code.find((DECIDING | _ONLY_CPP if is_cpp else DECIDING - _ONLY_CPP) | UNEVALUATED)
    )
    deciding = [at for at in found if words[at] not in UNEVALUATED]
    # Outside bodies, `&&` is a reference and `?` a constant.
    wanted: set[int] = set()
    for start, end in outline.bodies:
        wanted.update(deciding[bisect_left(deciding, start) : bisect_left(deciding, end)])
    never_run = unevaluated(code, [at for at in found if words[at] in UNEVALUATED])
    for start, end in outline.signatures + never_run:
        wanted.difference_update(
            deciding[bisect_left(deciding, start) : bisect_left(deciding, end)]
        )
    ands = [at for at in wanted if words[at] == "&&"]
    wanted -= label_addresses(code, ands)
    if is_cpp:
        wanted -= references(code, ands)
    Statements(code).read(sorted(wanted, reverse=True))
    note_calls(code, operators, generic=is_cpp)
    return code.reading(operators)


def _code(raw: list[str], directives: Directives) -> Code:
    tokens = lexing.gather(raw, directives)
    directives.finish(tokens)
    return Code(tokens)
