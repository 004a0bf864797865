"""Ruby. A block is part of the method that holds it."""

import tree_sitter_ruby
from tree_sitter import Node

from defectscan.metrics.flow import BlockKind
from defectscan.metrics.reading import Reading
from defectscan.metrics.trees import rules
from defectscan.metrics.trees.grammar import Grammar
from defectscan.metrics.trees.notes import Notes
from defectscan.metrics.trees.walk import read_text

_IMPORTS = frozenset(("require", "require_relative", "autoload", "load", "include", "using"))
_LOOPS = ("each", "reverse_each", "find_each", "times", "loop", "upto", "downto")


def read(text: str, dialect: str) -> Reading:
    reading = read_text(text, _GRAMMAR)
    words = reading.tokens.words
    # The grammar takes an `end` too many for a name.
    for at in [at for at, word in enumerate(words) if word == "`end`"]:
        if words[at - 1] not in (".", "&.", "::", "def", "alias") and words[at + 1 : at + 2] != [
            ":"
        ]:
            reading.tokens.question(reading.tokens.lines[at], "'end' closes nothing")
    # Both stand for a line break.
    words[:] = ["" if word in (";", "then") else word for word in words]
    return reading


def _program(notes: Notes, node: Node) -> None:
    top = notes.top_level
    for statement in node.named_children:
        if _imports(notes, statement):
            top.imports.append(statement.byte_range)
        elif statement.type in ("call", "identifier", "begin", "case", "case_match", "binary"):
            top.statements.append(statement.byte_range)
        elif statement.type == "assignment" and not notes.field(statement, "left")[0].isupper():
            top.values.append(statement.byte_range)


def _imports(notes: Notes, node: Node) -> bool:
    """Whether a statement only imports, be it under a condition or with a `rescue`."""
    if node.type in ("if_modifier", "unless_modifier"):
        inside = node.named_children[:1]
    elif node.type == "begin":
        inside = [part for part in rules.parts(node) if part.type != "rescue"]
    else:
        inside = [node]
    return bool(inside) and all(
        part.type == "call"
        and notes.field(part, "method") in _IMPORTS
        and not part.child_by_field_name("receiver")
        for part in inside
    )


def _method(notes: Notes, node: Node) -> None:
    notes.nest(node)
    name = notes.field(node, "name")
    # A module that holds methods itself is their class. Otherwise it is only a namespace.
    for level in range(2, min(7, len(notes.ancestors) + 1)):
        owner = notes.parent(level)
        if owner.type in ("class", "method", "singleton_method"):
            break
        if owner.type == "module":
            name = f"{_constant(notes, owner)}.{name}"
            break
    notes.function(node, name, None, None)


def _constant(notes: Notes, node: Node) -> str:
    return notes.field(node, "name").rpartition("::")[2]


def _class(notes: Notes, node: Node) -> None:
    notes.nest(node)
    notes.scope(node, _constant(notes, node), "::")


def _call(notes: Notes, node: Node) -> None:
    method = node.child_by_field_name("method")
    notes.flow.calls.append((method or node).start_byte)
    if method and method.start_byte == node.start_byte and notes.text(method) in ("raise", "fail"):
        rules.EXIT(notes, node)


def _block(notes: Notes, node: Node) -> None:
    # It decides nothing, but to jump out of it is to leave a loop.
    notes.nest(node)
    notes.flow.loops.append(node.byte_range)
    rules.lambda_(notes, node)
    # Ruby's loops are calls. v(g) does not count them, but they nest as any loop does.
    if notes.field(notes.parent(), "method").partition("_with")[0] in _LOOPS:
        notes.flow.blocks.append((*node.byte_range, BlockKind.LOOP))


def _case(notes: Notes, node: Node) -> None:
    notes.nest(node)
    rules.match(notes, node)


def _if(notes: Notes, node: Node) -> None:
    notes.nest(node)
    rules.branch(notes, node)


def _loop(notes: Notes, node: Node) -> None:
    notes.nest(node)
    rules.loop(notes, node)


def _case_in(notes: Notes, node: Node) -> None:
    _case(notes, node)
    arms = [child for child in node.named_children if child.type in ("in_clause", "else")]
    deciding = [arm for arm in arms if not _takes_all(arm)]
    rules.exhaustive(notes, deciding, has_catch_all=len(deciding) < len(arms))


def _takes_all(arm: Node) -> bool:
    pattern = arm.child_by_field_name("pattern")
    return pattern is None or (
        pattern.type == "identifier" and not arm.child_by_field_name("guard")
    )


def _rescue(notes: Notes, node: Node) -> None:
    rules.catch(notes, node.child_by_field_name("handler") or node)


_GRAMMAR = Grammar(
    tree_sitter_ruby.language(),
    {
        "program": _program,
        "method singleton_method": _method,
        "class": _class,
        "module begin singleton_class": Notes.nest,
        "case": _case,
        "case_match": _case_in,
        "block do_block": _block,
        "if unless": _if,
        "elsif if_modifier unless_modifier": rules.branch,
        "conditional": rules.conditional,
        "if_guard unless_guard": rules.guard,
        "while until for": _loop,
        "while_modifier until_modifier": rules.loop,
        "when": rules.choice,
        "rescue rescue_modifier": _rescue,
        "binary operator_assignment": rules.shortcut,
        "call": _call,
        "yield super": rules.call,
        "return": rules.EXIT,
        "break": rules.BREAK,
        "next redo": rules.CONTINUE,
        "retry": rules.GOTO,
    },
    names="identifier constant hash_key_symbol",
    strings="string regex subshell delimited_symbol heredoc_body bare_string bare_symbol",
    holes="interpolation",
    comments="comment uninterpreted",
    keywords="super",
)
