"""Swift. An accessor or an observer is a function, and a closure is part of its function."""

import re

import tree_sitter_swift
from tree_sitter import Node

from defectscan.metrics.flow import BlockKind, Jump
from defectscan.metrics.reading import Reading
from defectscan.metrics.trees import rules
from defectscan.metrics.trees.directives import note_lines, without_directives
from defectscan.metrics.trees.grammar import Grammar
from defectscan.metrics.trees.notes import Notes
from defectscan.metrics.trees.walk import read_text

_DIRECTIVE = re.compile(
    r'\s*#(if|elseif|else|endif|error|warning|sourceLocation)\b(?!.*(?:"""|\($))'
)
_ACCESSORS = {
    "computed_getter": "get",
    "computed_setter": "set",
    "computed_modify": "_modify",
    "willset_clause": "willSet",
    "didset_clause": "didSet",
}
_JUMPS = {
    "return": Jump.EXIT,
    "throw_keyword": Jump.EXIT,
    "break": Jump.BREAK,
    "continue": Jump.CONTINUE,
}
_RUNNING = frozenset(
    "call_expression assignment try_expression await_expression do_statement "
    "switch_statement".split()
)
# The grammar binds these more loosely than an operator: it takes `a && f()` for `(a && f)()`.
_SUFFIXED = ("call_expression", "navigation_expression", "postfix_expression")
# In `if await ready {`, the grammar takes the block for a closure that is passed to `ready`.
_EFFECT = re.compile(rb"(?<=\S )(?<!for )(?<!for try )(?:try[?!]?|await)(?= [^{}\n]{1,200}+\{)")
_KEYWORD_AS_LABEL = re.compile(rb"(?<=\} )(?:is|as|in|for|do|else|catch|where|while)(?=: \{)")
_FUNCTION_TYPE = re.compile(
    rb"(?:async |throws )*->(?=[^()\n]{1,200}+\)\.self)|@Sendable(?= .{1,200}\)\.self)"
)


def read(text: str, dialect: str) -> Reading:
    # In Swift, no branch of an `#if` may hold half a statement.
    code, blanked = without_directives(text, _DIRECTIVE, lambda branch: True)
    reading = read_text(code, _GRAMMAR, _disguised)
    note_lines(reading.tokens, blanked)
    return reading


def _disguised(data: bytes) -> bytes:
    """Operators and names in place of the keywords that the grammar does not expect."""
    data = _KEYWORD_AS_LABEL.sub(lambda found: found[0].upper(), data)
    for keyword in (_EFFECT, _FUNCTION_TYPE):
        data = keyword.sub(lambda found: b"+" * len(found[0]), data)
    return data


def _file(notes: Notes, node: Node) -> None:
    for statement in node.named_children:
        if statement.type in _RUNNING:
            notes.top_level.statements.append(statement.byte_range)
        elif statement.type == "property_declaration":
            notes.top_level.values.append(statement.byte_range)


def _type(notes: Notes, node: Node) -> None:
    """A type or an extension, which is named after its type without type arguments."""
    name = node.child_by_field_name("name")
    if name and name.type == "user_type":
        names = [part for part in name.named_children if part.type == "type_identifier"]
        notes.scope(node, ".".join(map(notes.name, names)))
    else:
        notes.scope(node, notes.text(name).strip("`"))


def _function(notes: Notes, node: Node) -> None:
    if node.child_by_field_name("body"):
        name = node.child_by_field_name("name") or rules.past(node, "modifiers")
        notes.function(node, notes.name(name), name, _first(node))


def _first(node: Node) -> Node | None:
    """Where a declaration starts, past the attributes that may stand on the lines above it."""
    first = rules.past(node, "attribute")
    if first and first.type == "modifiers":
        return rules.past(first, "attribute") or rules.past(node, "attribute", "modifiers")
    return first


def _accessors(notes: Notes, node: Node) -> None:
    """The braces of a property or a subscript. They hold accessors, or are the getter's body."""
    owner = notes.parent()
    if owner.type == "subscript_declaration":
        name = rules.child(owner, "subscript")
    else:
        name = _property_name(node)
    if any(part.type in _ACCESSORS for part in node.named_children):
        notes.scope(node, notes.name(name))
    else:
        notes.function(node, notes.name(name), name, _first(owner), node)


def _property_name(value: Node) -> Node | None:
    """One declaration may have several properties."""
    name = value.prev_named_sibling
    while name and name.type != "pattern":
        name = name.prev_named_sibling
    return name and name.child_by_field_name("bound_identifier")


def _closure(notes: Notes, node: Node) -> None:
    """It is a function only as the value of a property, as in `lazy var label = { ... }()`."""
    is_called = notes.parent().type == "call_expression"
    value, level = (notes.parent(), 2) if is_called else (node, 1)
    owner, holder = notes.parent(level), notes.parent(level + 1)
    if owner.type == "property_declaration" and holder.type != "statements":
        name = _property_name(value)
        notes.function(value, notes.name(name), name, name, node)
    else:
        rules.lambda_(notes, node)


def _accessor(notes: Notes, node: Node) -> None:
    if body := rules.child(node, "{"):
        first = _first(node)
        notes.function(node, _ACCESSORS[node.type], first, first, body)


def _conditions(notes: Notes, node: Node) -> tuple[int, int]:
    """The range of a list of conditions. Each comma in it is a short-circuit operator."""
    parts = node.children_by_field_name("condition")
    if not parts:
        return node.start_byte, node.start_byte
    start, end = parts[0].start_byte, parts[-1].end_byte
    depth = 0
    for part in node.children:
        kind = part.type
        depth += (kind == "(") - (kind == ")")
        if kind == "," and not depth and part.start_byte < end:
            notes.flow.shortcuts.append((part.start_byte, end))
    return start, end


def _if(notes: Notes, node: Node) -> None:
    notes.flow.branch(*node.byte_range, *_conditions(notes, node))


def _while(notes: Notes, node: Node) -> None:
    notes.flow.loop(*node.byte_range, *_conditions(notes, node))


def _switch(notes: Notes, node: Node) -> None:
    rules.match(notes, node)
    arms = [part for part in node.named_children if part.type == "switch_entry"]
    rules.exhaustive(notes, arms, has_catch_all=False)
    for arm in arms:
        notes.flow.arms.append(arm.byte_range)
        rules.guards(notes, arm, "where_keyword", ":")


def _end(notes: Notes, node: Node) -> int:
    """Where an expression ends, with the calls and members that follow its last operand."""
    end = node.end_byte
    for outer in reversed(notes.ancestors):
        if outer.type not in _SUFFIXED or outer.start_byte != node.start_byte:
            break
        end = outer.end_byte
    return end


def _shortcut(notes: Notes, node: Node) -> None:
    if operator := rules.child(node, "&&", "||", "??"):
        notes.flow.shortcuts.append((operator.start_byte, _end(notes, node)))


def _ternary(notes: Notes, node: Node) -> None:
    if test := node.child_by_field_name("condition"):
        end = _end(notes, node)
        notes.flow.branch(node.start_byte, end, *test.byte_range, BlockKind.CONDITIONAL)


def _call(notes: Notes, node: Node) -> None:
    if not notes.data.startswith(b"[", node.start_byte):
        notes.flow.calls.append(node.start_byte)


def _jump(notes: Notes, node: Node) -> None:
    keyword = node.child(0)
    if keyword and (kind := _JUMPS.get(keyword.type)):
        is_labelled = kind is Jump.BREAK and node.child_by_field_name("result")
        notes.flow.jumps.append((node.start_byte, Jump.GOTO if is_labelled else kind))


_GRAMMAR = Grammar(
    tree_sitter_swift.language(),
    {
        "source_file": _file,
        "class_declaration protocol_declaration": _type,
        "function_declaration init_declaration deinit_declaration": _function,
        "computed_property willset_didset_block": _accessors,
        " ".join(_ACCESSORS): _accessor,
        "lambda_literal": _closure,
        "if_statement guard_statement": _if,
        "while_statement repeat_while_statement": _while,
        "for_statement": rules.loop,
        "switch_statement": _switch,
        "catch_block": rules.catch,
        "where_clause": rules.guard,
        "ternary_expression": _ternary,
        "conjunction_expression disjunction_expression nil_coalescing_expression": _shortcut,
        "call_suffix constructor_suffix": _call,
        "control_transfer_statement": _jump,
        "custom_operator": rules.operator,
    },
    names="simple_identifier type_identifier",
    strings="line_string_literal multi_line_string_literal raw_string_literal",
    holes="interpolated_expression raw_str_interpolation",
    atoms="regex_literal diagnostic directive special_literal statement_label",
    comments="comment multiline_comment shebang_line",
    keywords="else catch default throw throws rethrows where \\#(",
)
