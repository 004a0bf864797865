"""What people call a function of JavaScript: its own name, or what it is bound or passed to."""

import re

from tree_sitter import Node

from defectscan.metrics.names import LITERAL, respelled
from defectscan.metrics.reading import ANONYMOUS, callback_of
from defectscan.metrics.trees import rules
from defectscan.metrics.trees.notes import Notes

# The field of each kind of parent that says what its value is bound to.
_BINDERS = {
    "variable_declarator": "name",
    "assignment_expression": "left",
    "augmented_assignment_expression": "left",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
    "pair": "key",
    "field_definition": "property",
    "public_field_definition": "name",
    "required_parameter": "pattern",
    "optional_parameter": "pattern",
}
_WRAPPERS = frozenset(
    ("parenthesized_expression", "as_expression", "satisfies_expression", "jsx_expression")
) | {"ternary_expression", "binary_expression"}
_MODULE_OBJECTS = frozenset(("module", "exports", "this", "prototype"))
# Their functions that take a function first give one back, as `React.memo` does.
_WRAPPING_LIBRARIES = ("React", "_", "lodash")
# Names, with dots or brackets between them. A number is a literal too.
_PLAIN = re.compile(r"(?:(?!\d)[\w$#]++|[.\[\]?!])++")


def own_name(notes: Notes, name: Node) -> str:
    """The name that a function or a method is declared with, which may be a string."""
    text = notes.text(name)
    return text if _PLAIN.fullmatch(text) else respelled(text.strip("'\""), LITERAL)


def binding_of(notes: Notes, level: int = 1) -> tuple[str | None, int]:
    """What the node in hand is bound to, and how far above it that is said."""
    while notes.parent(level).type in _WRAPPERS and level < 6:
        level += 1
    parent = notes.parent(level)
    if parent.type == "jsx_attribute":
        return notes.text(parent.child(0)), level
    if parent.type == "export_statement":
        return "default", level
    target = parent.child_by_field_name(_BINDERS.get(parent.type, "name"))
    if parent.type not in _BINDERS or target is None or target.type.endswith("_pattern"):
        return None, level
    text = notes.text(target)
    written = _without_module(text.strip("'\""))
    if _PLAIN.fullmatch(text):
        return written, level
    return respelled(written, _without_module(_last_names(notes, target))), level


def _without_module(path: str) -> str:
    return ".".join(part for part in path.split(".") if part not in _MODULE_OBJECTS) or "exports"


def _last_names(notes: Notes, target: Node) -> str:
    """The names that end a target: `onopen` of `open(url).onopen`, `cache[...]` of `cache['a']`."""
    path = ""
    node: Node | None = target
    while node and node.type in ("member_expression", "subscript_expression") and len(path) < 80:
        is_member = node.type == "member_expression"
        path = (f".{notes.field(node, 'property')}" if is_member else "[...]") + path
        node = node.child_by_field_name("object")
    if node and node.type == "identifier":
        return notes.text(node) + path
    return path.removeprefix(".") or LITERAL


def closure_name(notes: Notes, node: Node) -> str:
    name, level = binding_of(notes)
    if name or notes.parent(level).type != "arguments":
        return name or ANONYMOUS
    call = notes.parent(level + 1)
    callee = call.child_by_field_name("function") or call.child_by_field_name("constructor")
    if callee is None or callee.type not in ("identifier", "member_expression"):
        return ANONYMOUS
    # In `const save = debounce(() => ...)`, the closure is what people call `save`.
    while not name and _wraps(notes, node, level):
        node = notes.parent(level + 1)
        name, level = binding_of(notes, level + 2)
    is_member = callee.type == "member_expression"
    return name or callback_of(notes.field(callee, "property") if is_member else notes.text(callee))


def _wraps(notes: Notes, node: Node, level: int) -> bool:
    """Whether `node` comes first in the arguments at `level`, of a call that gives it back."""
    arguments = notes.parent(level)
    if arguments.type != "arguments" or rules.past(arguments, "(") != node:
        return False
    callee = notes.parent(level + 1).child_by_field_name("function")
    return callee is not None and (
        callee.type == "identifier" or notes.field(callee, "object") in _WRAPPING_LIBRARIES
    )
