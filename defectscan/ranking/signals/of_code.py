"""The signals that need no history: the code's size, its score, its shape and its place."""

import re
from functools import lru_cache

import numpy as np

from defectscan.features import Floats
from defectscan.model.formula import probability
from defectscan.ranking.code import file_totals
from defectscan.ranking.facts import Facts
from defectscan.ranking.signals.signal import Signal, Words
from defectscan.wording import counted

# About the code risk of one small function. It keeps a file with none from being infinitely safe.
_LEAST_CODE_RISK = 0.02
_SIDE_FOLDER = re.compile(
    r"(?i)(^|/)([\w-]{0,40}[_.-])?(examples?|samples?|demos?|playground|bench(marks?|es)?)/"
    r"|(^|/)(microbench|docs?)/|^(scripts?|tools?)/"
)
# Folders that are a package's name, such as `com.example`.
_PACKAGES = re.compile(r"(?<=src/main/).*|\b(com|org|net|io)/example/", re.DOTALL)
# Two functions are alike if these agree. Names, comments and layout play no part.
_SHAPE = (
    "cyclomatic_complexity",
    "distinct_operators",
    "distinct_operands",
    "total_operators",
    "total_operands",
)


def function_size(facts: Facts, row: int) -> Words:
    counts = facts.functions[row].counts
    text = counted(counts.lines, "line")
    if branches := counts.cyclomatic_complexity - 1:
        text += f", {counted(branches, 'branch', 'branches')}"
    return Words(text, text)


def _file_size(facts: Facts, index: int) -> Words:
    file = facts.files[index]
    lines, functions = counted(file.lines, "line"), file.function_count
    return Words(f"{lines} in {functions:,} functions" if functions > 1 else lines, lines)


def _file_vocabulary(facts: Facts) -> Floats:
    """Distinct names measure size best. The words give lines, since people count those."""
    return np.log1p(np.array([file.vocabulary for file in facts.files], dtype=np.float64))


FILE_VOCABULARY = Signal("vocabulary", _file_vocabulary, _file_size)
SIZE = Signal("size", lambda facts: np.log1p(facts.count("distinct_operands")), function_size)


def _file_code(facts: Facts) -> Floats:
    totals = file_totals(probability(facts.code.levelled), facts.file_of, len(facts.files))
    return np.log(totals + _LEAST_CODE_RISK)


# The file's signal has no words, since a file's reasons name its riskiest function instead.
FILE_CODE = Signal("code", _file_code)
CODE = Signal("code", lambda facts: facts.code.levelled, function_size)


def _is_core(path: str) -> bool:
    return not _is_side_folder(path[: path.rfind("/") + 1])


@lru_cache(maxsize=1 << 14)
def _is_side_folder(folder: str) -> bool:
    return bool(_SIDE_FOLDER.search(_PACKAGES.sub("", folder)))


def _core(facts: Facts) -> Floats:
    """Whether a file is part of the product. Examples, documents and scripts get fewer fixes."""
    return np.array([_is_core(file.path) for file in facts.files], dtype=np.float64)


def _core_words(facts: Facts, index: int) -> Words | None:
    if _is_core(facts.files[index].path):
        return None
    return Words("among examples, documents or scripts, which get fewer fixes", "not the product")


FILE_CORE = Signal("core", _core, _core_words)


def _few_lookalikes(facts: Facts) -> Floats:
    """A function that has the same shape as many others is boilerplate, and is seldom fixed."""
    shapes = np.zeros(len(facts.functions), dtype=np.intp)
    # Numbering by one count after another is far quicker than sorting whole rows.
    for name in _SHAPE:
        keys = facts.count(name).astype(np.intp) * len(shapes) + shapes
        shapes = np.unique(keys, return_inverse=True)[1]
    alike = np.bincount(shapes[: facts.own_functions], minlength=len(shapes))[shapes]
    alike[facts.own_functions :] += 1
    return -np.log(alike)


FEW_LOOKALIKES = Signal("few_lookalikes", _few_lookalikes)


def _few_in_file(facts: Facts) -> Floats:
    """The fewer functions a file has, the more of the file's fixes fall to each of them."""
    return -np.log(np.bincount(facts.file_of)[facts.file_of])


FEW_IN_FILE = Signal("few_in_file", _few_in_file)
