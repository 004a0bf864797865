"""How the nodes of one language become tokens, and which rule each kind of node has."""

from collections.abc import Callable, Iterator, Mapping

from tree_sitter import Language, Node

from defectscan.metrics.reading import CLOSERS
from defectscan.metrics.trees.notes import Notes, Rule

# What the walk does with a node.
ENTER, NAME, ATOM, STRING, TEXT, COMMENT, STATEMENT, BLOCK, SKIP = range(9)

_VALUES = frozenset(("true", "false", "null", "nil", "undefined", "this", "self", "base", "_"))
# The symbol of ERROR, which is outside every grammar's own range.
_ERROR = 65535


class Grammar:
    """Kinds of node are given as words with spaces between them.

    - `names` are operands even when they are spelled like a keyword.
    - `atoms` are one token, whatever they hold.
    - `strings` are one operand, followed by the tokens of the `holes` in them.
    - `split_strings` is for a grammar that puts strings which adjoin into one node. It gives the
      children that make up each string, and each comment between them.
    - `texts` are prose, as in markup, which a formatter may wrap anew.
    - `statements` end in a semicolon, whether or not it is written.
    - `blocks` are made by indentation. Each gets a pair of braces, if `needs_braces` says so.
    - `keywords` are those that the grammar does not list as tokens of their own.
    """

    def __init__(
        self,
        language: object,
        rules: Mapping[str, Rule],
        *,
        names: str,
        strings: str,
        holes: str = "",
        split_strings: Callable[[Node], Iterator[list[Node]]] | None = None,
        atoms: str = "",
        texts: str = "",
        comments: str = "comment",
        statements: str = "",
        blocks: str = "",
        needs_braces: Callable[[Notes, Node], bool] = lambda notes, node: True,
        skipped: str = "",
        keywords: str = "",
        separator: str = ".",
    ) -> None:
        self.language = Language(language)
        self.separator = separator
        self.needs_braces = needs_braces
        self.split_strings = split_strings
        self.holes = frozenset(holes.split())
        rule_of = {kind: rule for kinds, rule in rules.items() for kind in kinds.split()}
        groups = {
            NAME: names,
            ATOM: atoms,
            STRING: strings,
            TEXT: texts,
            COMMENT: comments,
            STATEMENT: statements,
            BLOCK: blocks,
            SKIP: skipped,
        }
        action_of = {kind: action for action, kinds in groups.items() for kind in kinds.split()}

        # By the id of a kind: the word itself where it is always the same, or else an action.
        self.actions: list[str | int] = [ENTER] * (_ERROR + 1)
        self.rules: list[Rule | None] = [None] * (_ERROR + 1)
        operators = set(keywords.split())
        for symbol in range(self.language.node_kind_count):
            kind = self.language.node_kind_for_id(symbol) or ""
            if self.language.node_kind_is_named(symbol):
                self.actions[symbol] = action_of.get(kind, ENTER)
                self.rules[symbol] = rule_of.get(kind)
            elif self.language.node_kind_is_visible(symbol):
                self.actions[symbol] = kind
                operators.add(kind)
        self.operators = frozenset(operators - _VALUES - CLOSERS - {""})
