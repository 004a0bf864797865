"""Loading one of lizard's modules alone.

To import any of them the usual way loads all of lizard's readers and compiles its tokenizer, which
takes longer than measuring a large file. The readers here bring their own tokens.
"""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

_PACKAGE = "lizard_languages"
# A second name for that package, so that whoever imports lizard itself still gets all of it.
_ALIAS = f"{__name__}_package"


class _Tokenizer(ModuleType):
    """Stands in for lizard's tokenizer, and loads it if one of its functions is ever called."""

    def __getattr__(self, name: str) -> Callable[..., object]:
        if name.startswith("__"):
            raise AttributeError(name)
        return lambda *args, **keywords: getattr(import_module(self.__name__), name)(
            *args, **keywords
        )


def lizard_part(name: str) -> ModuleType:
    """The module `lizard_languages.<name>`."""
    if _ALIAS not in sys.modules:
        spec, package = find_spec(_PACKAGE), ModuleType(_ALIAS)
        assert spec and spec.submodule_search_locations
        package.__path__ = spec.submodule_search_locations
        sys.modules[f"{_ALIAS}.token_pattern"] = _Tokenizer(f"{_PACKAGE}.token_pattern")
        sys.modules[_ALIAS] = package
    return import_module(f"{_ALIAS}.{name}")
