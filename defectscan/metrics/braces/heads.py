"""Whether what comes before a brace is the head of a function, as lizard's reader of C judges it.

lizard is given one head at a time, with nothing between its brackets. So it is quick, and no fault
in one declaration can cost the functions that follow.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from defectscan.metrics.braces.lizard_parts import lizard_part
from defectscan.metrics.code import Code

CLikeStates = lizard_part("clike_states").CLikeStates


class Head(NamedTuple):
    name: str
    named_at: int


class Heads:
    def __init__(self, code: Code, is_cpp: bool = False) -> None:
        self._words = code.words
        self._is_cpp = is_cpp

    def judge(self, positions: Iterable[int]) -> Head | None:
        """Judge the tokens at `positions`, each bracket standing for its whole group."""
        places = list(positions)
        head = _judge(tuple(map(self._words.__getitem__, places)), self._is_cpp)
        return head and Head(head.name, places[head.named_at])


# Many methods of a project have the same head, such as `toString()`.
@lru_cache(maxsize=1 << 13)
def _judge(words: tuple[str, ...], is_cpp: bool) -> Head | None:
    context = _Context(words)
    feed = CLikeStates(context)
    for context.position, word in enumerate(words):
        is_misread = word[0] == "$" or (word == "operator" and not is_cpp)
        feed("_" if is_misread else word)
        if word in ("(", "["):
            feed(")" if word == "(" else "]")
    feed("{")
    return Head(context.long_name, context.named_at) if context.is_confirmed else None


class _Context:
    """What lizard's state machine reports to."""

    def __init__(self, words: tuple[str, ...]) -> None:
        self._words = words
        self.position = self.named_at = 0
        self.is_confirmed = False
        self.current_function = self
        self.long_name = ""

    def try_new_function(self, name: str) -> None:
        self.long_name = self._words[self.position]
        self.named_at = self.position

    def add_to_function_name(self, part: str) -> None:
        self.long_name += part

    def confirm_new_function(self) -> None:
        self.is_confirmed = True

    def add_to_long_function_name(self, part: str) -> None:
        """Parameters and qualifiers are no part of a name."""

    def abandon_declaration(self) -> None:
        """The next name starts anew."""
