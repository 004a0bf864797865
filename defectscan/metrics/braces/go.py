"""Go. A function literal is a function of its own."""

from collections.abc import Iterator

from defectscan.metrics.braces import lexing
from defectscan.metrics.braces.line_ends import mark_line_ends
from defectscan.metrics.braces.lizard_parts import lizard_part
from defectscan.metrics.braces.statements import JUMPS, note_calls
from defectscan.metrics.code import Code, is_name
from defectscan.metrics.flow import Jump
from defectscan.metrics.names import LITERAL, bounded, respelled
from defectscan.metrics.reading import ANONYMOUS, Reading, callback_of

function_signature = lizard_part("go_function").function_signature

_TOKEN = lexing.pattern(
    r"[(),;{}\[\]]",
    lexing.NAME,
    lexing.COMMENT,
    r"`[^`]*+`?",
    lexing.STRING,
    lexing.NUMBER,
    r":=|<-|&\^=?",
    lexing.SYMBOL,
)
_OPERATORS = lexing.PUNCTUATION | frozenset(
    ":= <- &^ &^= break case chan const continue default defer else fallthrough for func go goto "
    "if import interface map package range return select struct switch type var".split()
)
_GOES_ON = _OPERATORS - {"break", "continue", "fallthrough", "return", "++", "--"}
_JUMPS = {word: JUMPS[word] for word in ("return", "break", "continue", "goto")}
_DECIDING = frozenset("if for switch select case default && || panic".split()).union(_JUMPS)
_DECLARING = frozenset(("", ";", "package", "import", "const", "type", "var", "func"))
_OPERAND_ENDS = frozenset(("", ";", ",", ":", "{"))
_HEADER_ENDS = frozenset(("", "{", "if", "for"))


def read(text: str, dialect: str) -> Reading:
    tokens = lexing.gather(_TOKEN.findall(text))
    mark_line_ends(tokens, lambda words, at: words[at - 1] not in _GOES_ON)
    code = Code(tokens)
    bodies = _find_functions(code)
    for at in code.level(0, code.size):
        if code.words[at - 1] in ("", ";", "<end>") and code.words[at] not in _DECLARING:
            code.question_stray(at)
    separators = set(code.find(frozenset(";"))) - _note_flow(code, bodies)
    note_calls(code, _OPERATORS, generic=False)
    for at in separators:
        code.words[at] = ""
    return code.reading(_OPERATORS)


class _Match(str):
    """A token in the form that lizard reads."""

    def group(self, _: int) -> str:
        return str(self)


def _signature(code: Code, start: int) -> tuple[str, int]:
    """Whether `func` starts a declaration, a literal or a type, and the token after that."""
    words, position = code.words, start

    def matches() -> Iterator[_Match]:
        nonlocal position
        for position in code.level(start + 1, code.size):
            word = words[position]
            yield _Match({"": "\n", "<-": "*"}.get(word, word))
            if word in ("(", "[", "{"):
                yield _Match({"(": ")", "[": "]", "{": "}"}[word])

    return function_signature(matches())[0], position


def _find_functions(code: Code) -> set[int]:
    """Note each function, and give the positions at which bodies open."""
    words, bodies = code.words, set()
    parents: list[tuple[int, str]] = []
    signature_end = 0
    for at in code.find(frozenset(("func",))):
        if at < signature_end:
            continue
        while parents and parents[-1][0] < at:
            parents.pop()
        kind, brace = _signature(code, at)
        named_at = at
        if kind == "literal" and words[at - 1] not in ("]", "chan", "*"):
            name = _binding(code, at)
            name = f"{bounded(parents[-1][1])}.{name}" if parents else name
        elif kind != "type" and words[at - 1] in ("", ";", "<end>") and not parents:
            named_at = code.after(at + 1) if words[at + 1] == "(" else at + 1
            receiver = [words[i] for i in code.level(at + 2, named_at - 1) if is_name(words[i])]
            name = ".".join([*receiver[-1:], words[named_at]])
            brace = code.forward(named_at, _HEADER_ENDS | {";"}, {})
            while words[brace] == "{" and words[brace - 1] in ("struct", "interface"):
                brace = code.forward(code.after(brace), _HEADER_ENDS | {";"}, {})
        else:
            signature_end = brace
            continue
        signature_end = brace
        if words[brace] == "{":
            code.add_function(name, at, named_at, brace, code.mates[brace])
            parents.append((code.mates[brace], name))
            bodies.add(brace)
    return bodies


def _binding(code: Code, at: int) -> str:
    words = code.words
    if words[at - 1] in ("=", ":=", ":"):
        start = code.backward(at, ("", ";", "}"))
        name = words[start + 1] if words[start] == "var" else words[at - 2].strip('"')
        if words[start] != "var" and name.startswith("`"):
            return respelled(name, LITERAL)
        if not is_name(name):
            return ANONYMOUS
        return respelled(name, LITERAL) if words[at - 2] == f'"{name}"' else name
    if words[at - 1] in ("go", "defer"):
        return f"<{words[at - 1]}>"
    start = code.backward(at, ("", ";", "func", "}"))
    if words[start - 1] == "(" and is_name(words[start - 2]):
        return callback_of(words[start - 2])
    return ANONYMOUS


def _note_flow(code: Code, bodies: set[int]) -> set[int]:
    """Give the positions of the semicolons in the headers of statements."""
    words, flow = code.words, code.flow
    ends: dict[int, int] = {}
    operand_ends: dict[int, int] = {}
    semicolons: set[int] = set()
    for at in reversed(list(code.find(_DECIDING))):
        word = words[at]
        if word in _JUMPS:
            is_labelled = word == "break" and is_name(words[at + 1])
            flow.jumps.append((at, Jump.GOTO if is_labelled else _JUMPS[word]))
        elif word == "panic":
            if words[at + 1] == "(" and words[at - 1] != ".":
                flow.jumps.append((at, Jump.EXIT))
        elif word in ("&&", "||"):
            operand_ends[at] = code.forward(at + 1, _OPERAND_ENDS, operand_ends)
            flow.shortcuts.append((at, operand_ends[at]))
        elif word in ("case", "default"):
            end = code.forward(at + 1, ("case", "default"), {})
            flow.arms.append((at, end))
            if word == "case":
                flow.choice(at, end)
        elif word in ("switch", "select"):
            flow.switch(at, code.after(_block_of(code, at, bodies)))
        else:
            brace = _block_of(code, at, bodies)
            header = [inner for inner in code.level(at, brace) if words[inner] == ";"]
            semicolons.update(header)
            end = code.after(brace)
            if word == "for":
                flow.loop(at, end, at + 1, brace)
                continue
            if words[end] == "else":
                end = ends.get(end + 1) or code.after(end + 1)
            ends[at] = end
            flow.branch(at, end, at + 1, brace)
    return semicolons


def _block_of(code: Code, at: int, bodies: set[int]) -> int:
    """The brace that opens a statement's block, past those of literals in its header."""
    words = code.words
    while words[at := code.forward(at + 1, _HEADER_ENDS, {})] == "{":
        before = at - 1
        while is_name(words[before]) and words[before - 1] == ".":
            before -= 2
        is_typed = is_name(words[before]) and (
            words[before - 1] == "]" or words[before - 3 : before] == ["[", "]", "*"]
        )
        is_struct = words[at - 1] in ("struct", "interface") or (
            words[at - 1] == "}" and words[code.mates[at - 1] - 1] in ("struct", "interface")
        )
        if not (is_typed or is_struct or at in bodies):
            break
        at = code.mates[at]
    return at
