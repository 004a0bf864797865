"""Which of a Python file's outermost statements run, and which only import or declare."""

from defectscan.metrics.code import Code
from defectscan.metrics.python.layout import Clause, Layout

_IMPORTS = ("import", "from")
_DECLARING = frozenset(("@", "pass", "...", "del", "global", "type", "__all__", *_IMPORTS))
_DEFINITIONS = ("def", "class")
_LATER_CLAUSES = ("elif", "else", "except", "finally")
_GUARDS = ("if", "try", *_LATER_CLAUSES)


def note_top_level(code: Code, layout: Layout) -> None:
    words, top = code.words, code.top_level
    # For each block outside every definition, the start of the outermost statement that holds it.
    roots: dict[int, int] = {}
    ends: dict[int, int] = {}
    declaring: set[int] = set()
    running: set[int] = set()
    root = 0
    for block in layout.blocks:
        if block.parent and block.parent.start not in roots:
            continue
        word = _keyword(code, block)
        if block.parent is None and word not in _LATER_CLAUSES:
            root = block.start
        if word in _DEFINITIONS or "TYPE_CHECKING" in words[block.start : block.colon]:
            declaring.add(root)
        if word not in _DEFINITIONS:
            roots[block.start] = root
            ends[root] = max(block.end, ends.get(root, 0))
            if word not in _GUARDS:
                running.add(root)

    for start, parent in layout.statements:
        if parent and parent.start not in roots:
            continue
        end = code.forward(start, ("",), {})
        is_import, runs = words[start] in _IMPORTS, _runs(code, start)
        if is_import:
            top.imports.append((start, end + 1))
        if parent:
            if is_import or runs:
                (running if runs else declaring).add(roots[parent.start])
        elif runs:
            top.statements.append((start, end))
        elif words[start] not in _DECLARING and not words[start].isupper():
            top.values.append((start, end))

    # A guard that only chooses between imports or definitions is itself a declaration.
    for root, end in ends.items():
        is_guard = root in declaring and root not in running
        (top.imports if is_guard else top.statements).append((root, end))


def _keyword(code: Code, block: Clause) -> str:
    return code.words[block.start + (code.words[block.start] == "async")]


def _runs(code: Code, start: int) -> bool:
    """Whether a statement does more than import, or give a name a value."""
    if code.words[start] in _DECLARING or code.words[start].startswith('"'):
        return False
    return code.words[code.forward(start, ("=", ":", ""), {})] not in ("=", ":")
