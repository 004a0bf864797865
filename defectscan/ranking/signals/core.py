"""Whether a file is part of the product. Examples, documents and scripts get fewer fixes."""

import re

import numpy as np

from defectscan.features import Floats
from defectscan.ranking.facts import Facts
from defectscan.ranking.signals.signal import Signal, Words

_SIDE_FOLDER = re.compile(
    r"(?i)(^|/)([\w-]{0,40}[_.-])?(examples?|samples?|demos?|playground|bench(marks?|es)?)/"
    r"|(^|/)(microbench|docs?)/|^(scripts?|tools?)/"
)
# Folders that are a package's name, such as `com.example`.
_PACKAGES = re.compile(r"(?<=src/main/).*|\b(com|org|net|io)/example/", re.DOTALL)


def _is_core(path: str) -> bool:
    return not _SIDE_FOLDER.search(_PACKAGES.sub("", path))


def _values(facts: Facts) -> Floats:
    return np.array([_is_core(file.path) for file in facts.files], dtype=np.float64)


def _words(facts: Facts, index: int) -> Words | None:
    if _is_core(facts.files[index].path):
        return None
    return Words("among examples, documents or scripts, which get fewer fixes", "not the product")


FILE_CORE = Signal("core", _values, _words)
