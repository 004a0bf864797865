"""C#. An accessor with a body is a function, and a lambda is part of the function that holds it."""

import re

import tree_sitter_c_sharp
from tree_sitter import Node

from defectscan.metrics.reading import Reading
from defectscan.metrics.trees import rules
from defectscan.metrics.trees.directives import note_lines, without_directives
from defectscan.metrics.trees.grammar import Grammar
from defectscan.metrics.trees.notes import Notes
from defectscan.metrics.trees.walk import read_text

_DIRECTIVE = re.compile(
    r'\s*#\s*(if|elif|else|endif|define|undef|pragma|nullable|line|error|warning)\b[^"]*$'
)


def read(text: str, dialect: str) -> Reading:
    code, blanked = without_directives(text, _DIRECTIVE, _is_whole)
    reading = read_text(code, _GRAMMAR)
    if reading.tokens.doubt and blanked:
        del reading
        code, blanked = without_directives(text, _DIRECTIVE, lambda branch: False)
        reading = read_text(code, _GRAMMAR)
    note_lines(reading.tokens, blanked)
    return reading


def _is_whole(lines: list[str]) -> bool:
    code = "".join(line.partition("//")[0].strip() for line in lines)
    return code.count("{") == code.count("}") and code[-1:] in ";}" and not code.startswith("=>")


def _add(notes: Notes, node: Node, name: str, named_at: Node | None) -> None:
    notes.function(node, name, named_at, rules.past(node, "attribute_list"))


def _method(notes: Notes, node: Node) -> None:
    if node.child_by_field_name("body"):
        name = node.child_by_field_name("name")
        tilde = "~" if node.type == "destructor_declaration" else ""
        _add(notes, node, tilde + notes.text(name), name)


def _operator(notes: Notes, node: Node) -> None:
    if node.child_by_field_name("body"):
        name = node.child_by_field_name("operator") or node.child_by_field_name("type")
        _add(notes, node, f"operator {notes.text(name)}", name)


def _property(notes: Notes, node: Node) -> None:
    name = node.child_by_field_name("name")
    name = name or next((child for child in node.children if child.type == "this"), None)
    value = node.child_by_field_name("value")
    if value and value.type == "arrow_expression_clause":
        _add(notes, node, notes.text(name), name)
    else:
        notes.scope(node, notes.text(name))


def _switch_expression(notes: Notes, node: Node) -> None:
    rules.match(notes, node)
    arms = [child for child in node.named_children if child.type == "switch_expression_arm"]
    deciding = [arm for arm in arms if not _takes_all(notes, arm)]
    rules.exhaustive(notes, deciding, has_catch_all=len(deciding) < len(arms))


def _takes_all(notes: Notes, arm: Node) -> bool:
    pattern, *rest = rules.parts(arm)
    return all(part.type != "when_clause" for part in rest) and (
        pattern.type in ("discard", "var_pattern")
        or (pattern.type == "declaration_pattern" and notes.field(pattern, "type") == "var")
    )


def _runs(notes: Notes, node: Node) -> None:
    statement = node.named_child(0)
    if statement and statement.type != "local_function_statement":
        notes.top_level.statements.append(node.byte_range)


def _format(notes: Notes, node: Node) -> None:
    # The grammar has no token for the text after the colon of `{price:N2}`.
    notes.written[node.start_byte] = notes.data[node.start_byte : node.end_byte].decode()


_GRAMMAR = Grammar(
    tree_sitter_c_sharp.language(),
    {
        "global_statement": _runs,
        "class_declaration struct_declaration record_declaration": rules.named_scope,
        "interface_declaration": rules.named_scope,
        "method_declaration constructor_declaration destructor_declaration": _method,
        "local_function_statement accessor_declaration": _method,
        "operator_declaration conversion_operator_declaration": _operator,
        "property_declaration indexer_declaration event_declaration": _property,
        "interpolation_format_clause": _format,
        "if_statement": rules.branch,
        "conditional_expression": rules.conditional,
        "for_statement foreach_statement while_statement do_statement": rules.loop,
        "lambda_expression anonymous_method_expression": rules.lambda_,
        "catch_clause": rules.catch,
        "switch_expression": _switch_expression,
        "switch_body": rules.switch,
        "when_clause catch_filter_clause": rules.guard,
        "binary_expression assignment_expression": rules.shortcut,
        "invocation_expression object_creation_expression": rules.call,
        "implicit_object_creation_expression": rules.call,
        "return_statement throw_statement throw_expression": rules.EXIT,
        "break_statement": rules.BREAK,
        "continue_statement": rules.CONTINUE,
        "goto_statement": rules.GOTO,
    },
    names="identifier",
    strings="string_literal verbatim_string_literal raw_string_literal "
    "interpolated_string_expression",
    holes="interpolation",
    atoms="character_literal",
    comments="comment documentation_comment shebang_directive preproc_region preproc_endregion",
    keywords="bool byte char decimal double float int long nint nuint object sbyte short string "
    "uint ulong ushort void",
)
