"""Whether what comes before a brace is the head of a function, as lizard's reader of C judges it.

lizard is given one head at a time, with nothing between its brackets. So it is quick, and no fault
in one declaration can cost the functions that follow.
"""

from collections.abc import Iterable
from typing import NamedTuple

from defectscan.metrics.braces.lizard_parts import lizard_part
from defectscan.metrics.code import Code

CLikeStates = lizard_part("clike_states").CLikeStates


class Head(NamedTuple):
    name: str
    named_at: int


class Heads:
    """Also the context that lizard's state machine reports to."""

    def __init__(self, code: Code, is_cpp: bool = False) -> None:
        self._words = code.words
        self._is_cpp = is_cpp
        self._position = 0
        self._named_at = 0
        self._is_confirmed = False
        self.current_function = self
        self.long_name = ""

    def judge(self, positions: Iterable[int]) -> Head | None:
        """Judge the tokens at `positions`, each bracket standing for its whole group."""
        words = self._words
        self._is_confirmed = False
        feed = CLikeStates(self)
        for self._position in positions:
            word = words[self._position]
            is_misread = word[0] == "$" or (word == "operator" and not self._is_cpp)
            feed("_" if is_misread else word)
            if word in ("(", "["):
                feed(")" if word == "(" else "]")
        feed("{")
        return Head(self.long_name, self._named_at) if self._is_confirmed else None

    def try_new_function(self, name: str) -> None:
        self.long_name = self._words[self._position]
        self._named_at = self._position

    def add_to_function_name(self, part: str) -> None:
        self.long_name += part

    def confirm_new_function(self) -> None:
        self._is_confirmed = True

    def add_to_long_function_name(self, part: str) -> None:
        """Parameters and qualifiers are no part of a name."""

    def abandon_declaration(self) -> None:
        """The next name starts anew."""
